"""The lines of a shown proof as JSON, and their words."""

from __future__ import annotations

from typing import Any

from proofcheck.display.markup import listed

Shown = dict[str, Any]
"""A line, as `docs/report-format.md` describes it."""


def citations(line: Shown) -> list[str]:
    """Such as `(2)` and `(4)-(7)`, in order."""
    spans = sorted([*[[number] for number in line["from"]], *line.get("closes", ())])
    return ["-".join(f"({number})" for number in span) for span in spans]


def why(line: Shown) -> str:
    words = listed(reason["words"] for reason in line["by"])
    return f"{words}, from {', '.join(cited)}" if (cited := citations(line)) else words


def as_text(lines: list[Shown]) -> list[str]:
    """With a bar for each open case or supposition. Lines of earlier reports have only `text` and `why`."""
    found = []
    for number, line in enumerate(lines, 1):
        label = f"({number})".ljust(len(f"({len(lines)})"))
        bars = "| " * line.get("depth", 0)
        lead = f"{line['opens']}{':' if line['opens'].startswith('Case') else ''} " if "opens" in line else ""
        found.append(f"{label} {bars}{lead}{line['text']}   [{line['why']}]")
    return found
