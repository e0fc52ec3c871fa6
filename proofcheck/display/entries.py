"""Stored numbers and matrices as text and as LaTeX, short however large they are."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from decimal import ROUND_DOWN, Context, Decimal

from proofcheck.display.markup import matrix_latex

Rows = list[list[str]]

_SHOWN_DIGITS = 10
LONGEST_SIDE, CORNER = 12, 3
"""A matrix with more rows or columns is cut to so many at the start, and the last."""
MOST_MEMBERS = 8
LONGEST_ENTRY = 60
GAP = "…"
TEXT_GAPS, LATEX_GAPS = (GAP, GAP, GAP), (r"\vdots", r"\cdots", r"\ddots")
"""For rows that are left out, for columns, and for both."""


def is_scalar(rows: Rows) -> bool:
    return len(rows) == 1 and len(rows[0]) == 1


def is_large(rows: Rows) -> bool:
    return bool(rows) and max(len(rows), len(rows[0])) > LONGEST_SIDE


def shown_places(count: int) -> list[int | None]:
    """None stands for those that are left out."""
    return list(range(count)) if count <= LONGEST_SIDE else [*range(CORNER), None, count - 1]


def cut(rows: Rows, write: Callable[[str], str], exact: Mapping[tuple[int, int], str], gaps: tuple[str, ...]) -> Rows:
    down, across, diagonal = gaps

    def cell(row: int | None, column: int | None) -> str:
        if row is None:
            return diagonal if column is None else down
        return across if column is None else exact.get((row, column)) or write(rows[row][column])

    columns = shown_places(len(rows[0])) if rows else []
    return [[cell(row, column) for column in columns] for row in shown_places(len(rows))]


def as_tuple(entries: list[str], write: Callable[[str], str], gap: str) -> str:
    kept = entries if len(entries) <= CORNER + 1 else [*entries[:CORNER], None]
    written = ", ".join(gap if entry is None else write(entry) for entry in kept)
    return written if len(entries) == 1 else f"({written})"


def shortened(entry: str) -> str:
    """A very long fraction as a decimal."""
    if len(entry) <= LONGEST_ENTRY or "." in entry:
        return entry
    above, _, below = entry.partition("/")
    return f"{Context(prec=2 * _SHOWN_DIGITS).divide(Decimal(above), Decimal(below or 1)):g}"


def text_entry(entry: str) -> str:
    """A decimal is cut off, and says so."""
    entry = shortened(entry)
    if "." not in entry:
        return entry
    digits, mark, exponent = f"{Context(_SHOWN_DIGITS, ROUND_DOWN).create_decimal(entry):g}".partition("e")
    return f"{digits}{GAP}{mark}{exponent}"


def latex_entry(entry: str) -> str:
    digits, gap, exponent = text_entry(entry).partition(GAP)
    if not gap:
        return matrix_latex([[digits]])
    return matrix_latex([[digits]]) + r"\ldots" + (rf" \cdot 10^{{{int(exponent[1:])}}}" if exponent else "")


def in_brackets(rows: Rows) -> str:
    return rows[0][0] if is_scalar(rows) else f"[{', '.join('[' + ', '.join(row) + ']' for row in rows)}]"
