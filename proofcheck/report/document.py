"""The record of a whole run, and the files that show it."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import proofcheck
from proofcheck.cache.release import versions
from proofcheck.judge.result import PASSES, Options
from proofcheck.report.fields import OF_PAPERS, STATUSES, VERDICTS, Record, completed, faults
from proofcheck.report.migration import FORMAT, READABLE, migrated
from proofcheck.report.outline import slugs

_PARTS = {"versions": dict, "seed": int, "options": dict, "counts": dict, "errors": list, "claims": list}
_SIGNATURES = {
    ".json": rb'\{\s*("format":\s*\d+,\s*"generator":\s*"proofcheck"|"kind":\s*"proofcheck certificate")',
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
    papers: Sequence[Mapping[str, list[Record]]] = (),
) -> Record:
    """Each of the `papers` has its share of the lists in `OF_PAPERS`."""
    claims = [completed(record) for record in records]
    failed = {claim["id"] for claim in claims if claim["verdict"] not in PASSES}
    for claim, slug in zip(claims, slugs(claims), strict=True):
        # A premise's own check, with another seed or a replayed point, may find what the one for this claim did not.
        if not failed.isdisjoint(claim["follows_from"]):
            claim |= {"follows_from": [], "conditional_proof": None}
        for path, part, key in proofs_in(claim, slug):
            part[key] = part[key] | {"file": path}
    settings = asdict(options) if isinstance(options, Options) else dict(options)
    settings.pop("replay", None)
    verdicts, statuses = (Counter(claim[key] for claim in claims) for key in ("verdict", "status"))
    return {
        "format": FORMAT,
        "generator": "proofcheck",
        "versions": {"proofcheck": getattr(proofcheck, "__version__", "")} | versions(),
        "seed": settings.get("seed", 0),
        "options": json.loads(json.dumps(settings)),
        "origin": str(origin),
        "partial": partial,
        "counts": {
            "verdicts": {verdict: verdicts[verdict] for verdict in VERDICTS},
            "statuses": {status: statuses[status] for status in STATUSES},
        },
        "errors": [dict(error) for error in errors],
        **{key: [entry for paper in papers for entry in paper[key]] for key in OF_PAPERS},
        "claims": claims,
    }


def files(document: Record) -> dict[str, str]:
    """The content of each file of the report, by its path inside the output folder."""
    from proofcheck.report import views  # Jinja and latex2mathml are slow to load, and only this needs them.

    found = {
        "report.json": _json(document),
        **views.markdown(document),
        "index.html": views.html(document),
    }
    for claim, slug in zip(document["claims"], slugs(document["claims"]), strict=True):
        found |= {path: json.dumps(part[key]["certificate"]) + "\n" for path, part, key in proofs_in(claim, slug)}
    return found


def _json(document: Record) -> str:
    """Each entry of a long list has one line."""
    long = (*OF_PAPERS, "claims")
    head = json.dumps({key: value for key, value in document.items() if key not in long}, indent=1)
    parts = [head.removesuffix("}").rstrip()]
    for key in (key for key in long if key in document):
        entries = ",\n  ".join(map(json.dumps, document[key]))
        parts.append(f' "{key}": [\n  {entries}\n ]' if entries else f' "{key}": []')
    return ",\n".join(parts) + "\n}\n"


def proofs_in(claim: Record, slug: str) -> list[tuple[str, Record, str]]:
    """For each certificate of the claim and its steps: the path of its file, the record that has it, and its key."""
    parts = {slug: claim} | {f"{slug}.step{k}": step for k, step in enumerate(claim["steps"], 1)}
    places = [(name, part, "proof") for name, part in parts.items()] + [(slug, claim, "conditional_proof")]
    return [(f"certificates/{name}.json", part, key) for name, part, key in places if part.get(key)]


def is_ours(path: str | PathLike[str]) -> bool:
    """Whether proofcheck wrote the file, and so may replace it."""
    path = Path(path)
    if path.suffix not in _SIGNATURES or not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(256).removeprefix(b"\xef\xbb\xbf")
    return re.match(_SIGNATURES[path.suffix], start) is not None


def read(path: str | PathLike[str]) -> Record:
    """A stored report.json of any format so far, in the present one."""
    try:
        document = json.loads(Path(path).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise Unreadable(f"{path} cannot be read as a report: {error}") from error
    if not isinstance(document, dict) or document.get("generator") != "proofcheck":
        raise Unreadable(f"{path} is not a report of proofcheck")
    if document.get("format") not in READABLE:
        found = document.get("format")
        raise Unreadable(f"{path} has format {found!r}, and this release reads those up to {FORMAT}; upgrade it")
    for key, kind in _PARTS.items():
        if not isinstance(document.get(key), kind):
            raise Unreadable(f"{path} is damaged: its {key!r} is missing or of the wrong type")
    for position, claim in enumerate(document["claims"], 1):
        for fault in faults(claim):
            raise Unreadable(f"{path} is damaged: claim {position} {fault}")
    return migrated(document | {"claims": [completed(claim) for claim in document["claims"]]})
