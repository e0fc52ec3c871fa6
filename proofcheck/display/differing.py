"""Where the two sides of a refuted equation between matrices differ, in words."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from decimal import Decimal
from itertools import accumulate
from typing import Any

from proofcheck.display.entries import is_large, is_scalar, shortened
from proofcheck.display.markup import listed

Place = tuple[int, int]

_MOST_PLACES = 4
_ROUNDING = Decimal("1e-15")
"""Decimals that are closer than this, beside 1 or beside themselves, may stand for equal numbers."""


def on_differences(sides: Mapping[str, Any] | None) -> Iterator[str]:
    if not sides or sides["relation"] != "==":
        return
    left, right = sides["left"], sides["right"]
    if is_scalar(left):
        return
    places = [
        (row, column)
        for row, pair in enumerate(zip(left, right, strict=True), 1)
        for column, entries in enumerate(zip(*pair, strict=True), 1)
        if _differ(*entries)
    ]
    if not places:
        return
    blocks = sides.get("blocks")
    where = _in_blocks(places, **blocks) if blocks else _in_entries(places, len(left), len(left[0]))
    yield f"Here the sides differ {where}."
    if is_large(left):
        # The corners that are shown may well agree.
        row, column = places[0]
        on_left, on_right = (shortened(side[row - 1][column - 1]) for side in (left, right))
        yield f"In row {row:,} and column {column:,}, the left side has {on_left} and the right {on_right}."


def _differ(left: str, right: str) -> bool:
    if left == right or not any(mark in left + right for mark in ".e"):
        return left != right
    first, second = _value(left), _value(right)
    return abs(first - second) > _ROUNDING * max(Decimal(1), abs(first), abs(second))


def _value(entry: str) -> Decimal:
    above, _, below = entry.partition("/")
    return Decimal(above) / Decimal(below or 1)


def _in_blocks(places: list[Place], heights: list[int], widths: list[int]) -> str:
    last_rows, last_columns = list(accumulate(heights)), list(accumulate(widths))
    blocks = sorted(
        {(bisect_left(last_rows, row) + 1, bisect_left(last_columns, column) + 1) for row, column in places}
    )
    if len(blocks) == len(heights) * len(widths):
        return "in every block"
    return _listed(blocks, "block", "blocks", len(heights), len(widths))


def _in_entries(places: list[Place], rows: int, columns: int) -> str:
    if len(places) == rows * columns:
        return "in every entry"
    if len(places) > _MOST_PLACES and min(rows, columns) > 1 and (pattern := _pattern(places)):
        return f"in {len(places):,} entries, all {pattern}"
    return _listed(places, "entry", "entries", rows, columns)


def _pattern(places: list[Place]) -> str | None:
    rows, columns = map(set, zip(*places, strict=True))
    if len(rows) == 1 or len(columns) == 1:
        return f"in row {min(rows):,}" if len(rows) == 1 else f"in column {min(columns):,}"
    sides = {"on" if row == column else "above" if row < column else "below" for row, column in places}
    if len(sides) == 1:
        return f"{min(sides)} the diagonal"
    return None if "on" in sides else "off the diagonal"


def _listed(places: list[Place], one: str, many: str, rows: int, columns: int) -> str:
    names = [
        f"({row}, {column})" if min(rows, columns) > 1 else str(max(row, column))
        for row, column in places[:_MOST_PLACES]
    ]
    names += [f"{len(places) - _MOST_PLACES:,} more"] * (len(places) > _MOST_PLACES)
    return f"in {one if len(places) == 1 else many} {listed(names)}"
