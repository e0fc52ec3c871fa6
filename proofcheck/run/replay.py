"""The counterexamples of a stored report, by the claims that they belong to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from proofcheck.errors import WrongCall
from proofcheck.report.document import Unreadable, read
from proofcheck.run.messages import key_of

Stored = dict[str, list[dict[str, Any]]]


def stored_counterexamples(reports: Iterable[Path]) -> Stored:
    """By key, not by id: the report may be of a run from another root, and a counterexample is checked anew."""
    stored: Stored = defaultdict(list)
    for report in reports:
        try:
            records = read(report / "report.json" if report.is_dir() else report)["claims"]
        except Unreadable as error:
            raise WrongCall(f"--replay: {error}") from error
        for record in records:
            for part in (record, *record.get("steps", ())):
                found = part.get("counterexample")
                if found and found not in stored[key_of(record["id"])]:
                    stored[key_of(record["id"])].append(found)
    return dict(stored)
