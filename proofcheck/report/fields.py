"""The fields of a claim's record, with the values that stand for "nothing to say"."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

Record = dict[str, Any]

VERDICTS = ("proved", "derived", "tested", "refuted", "malformed", "undecided")
"""From the strongest pass down."""
STATUSES = ("pass", "known-false", "open", "fail")
OF_PAPERS = ("papers", "notices", "unread", "context")
"""The lists of a report that come from reading its papers."""

_BLANK: Record = {
    "id": "",
    "name": "",
    "verdict": "undecided",
    "status": "fail",
    "reason": "",
    "seconds": 0.0,
    "file": "",
    "line": None,
    "section": "",
    "title": "",
    "source": "",
    "note": "",
    "covers": "",
    "printed": "",
    "role": "",
    "expect": None,
    "uses": [],
    "lemmas": [],
    "corrects": None,
    "statement": None,
    "given": [],
    "symbols": [],
    "definitions": [],
    "side_conditions": [],
    "held_fixed": [],
    "instances": {"screened": 0, "precise": 0, "mpmath": 0},
    "counterexample": None,
    "reproduction": None,
    "hints": [],
    "derivation": None,
    "proof": None,
    "follows_from": [],
    "conditional_proof": None,
    "steps": [],
}


def completed(record: Record) -> Record:
    """The record with every field, in the documented order."""
    return {key: record[key] if key in record else deepcopy(blank) for key, blank in _BLANK.items()} | record


def faults(record: Any) -> list[str]:
    """What is plainly wrong with a stored record."""
    if not isinstance(record, dict) or "id" not in record or record.get("verdict") not in VERDICTS:
        return ["has no id or no known verdict"]
    kinds = {key: type(blank) for key, blank in _BLANK.items() if isinstance(blank, str | list | dict)}
    kinds |= {
        key: dict
        for key in ("statement", "counterexample", "reproduction", "derivation", "proof", "conditional_proof")
        if record.get(key)
    }
    return [
        f"has a {key!r} of the wrong type"
        for key, kind in kinds.items()
        if not isinstance(record.get(key, kind()), kind)
    ]
