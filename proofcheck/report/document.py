"""The record of a whole run, and the files that show it."""

from __future__ import annotations

import json
import platform
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import proofcheck
from proofcheck.judge.result import Options
from proofcheck.report.fields import VERDICTS, Record, completed

FORMAT = 1
_LIBRARIES = ("sympy", "numpy", "mpmath", "python-flint")
_SIGNATURES = {
    ".json": rb'\{\s*("format":\s*\d+,\s*"generator":\s*"proofcheck"|"[^"]*proofcheck[^"]*":|"\w+":\s*"proofcheck)',
    ".md": rb"<!-- Written by proofcheck\b",
    ".html": rb"<!doctype html>\s*<!-- Written by proofcheck\b",
}


class Unreadable(ValueError):
    """The file is no report that this release can open."""


def build(
    records: Iterable[Record],
    errors: Iterable[Mapping[str, Any]],
    *,
    options: Options | Mapping[str, Any],
    origin: str,
    partial: str | None,
) -> Record:
    claims = [completed(record) for record in records]
    settings = asdict(options) if isinstance(options, Options) else dict(options)
    settings.pop("replay", None)
    verdicts, statuses = (Counter(claim[key] for claim in claims) for key in ("verdict", "status"))
    return {
        "format": FORMAT,
        "generator": "proofcheck",
        "versions": {"proofcheck": getattr(proofcheck, "__version__", ""), "python": platform.python_version()}
        | {name: version(name) for name in _LIBRARIES},
        "seed": settings.get("seed", 0),
        "options": json.loads(json.dumps(settings)),
        "origin": str(origin),
        "partial": partial,
        "counts": {
            "verdicts": {verdict: verdicts[verdict] for verdict in VERDICTS},
            "statuses": {status: statuses[status] for status in ("pass", "known-false", "fail")},
        },
        "errors": [dict(error) for error in errors],
        "claims": claims,
    }


def files(document: Record) -> dict[str, str]:
    """The content of each file of the report, by its path inside the output folder."""
    return {
        "report.json": json.dumps(document),
        "README.md": "<!-- Written by proofcheck -->\n",
        "index.html": "<!doctype html>\n<!-- Written by proofcheck -->\n",
    }


def is_ours(path: str | PathLike[str]) -> bool:
    """Whether proofcheck wrote the file, and so may replace it."""
    path = Path(path)
    if path.suffix not in _SIGNATURES or not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(256).removeprefix(b"\xef\xbb\xbf")
    return re.match(_SIGNATURES[path.suffix], start) is not None


def read(path: str | PathLike[str]) -> Record:
    """A stored report.json."""
    try:
        document = json.loads(Path(path).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise Unreadable(f"{path} cannot be read as a report: {error}") from error
    return document | {"claims": [completed(claim) for claim in document["claims"]]}
