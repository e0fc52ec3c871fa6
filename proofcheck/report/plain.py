"""One record as text for a terminal."""

from __future__ import annotations

from proofcheck.report.fields import Record


def printable(words: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in words)


def caveats(record: Record) -> list[str]:
    return [f"where {c['text']}" for c in record["side_conditions"]] + record["held_fixed"]


def describe(record: Record) -> str:
    return "\n".join(map(printable, [f"{record['name']}: {record['verdict']}", record["reason"], *caveats(record)]))
