"""The sizes and values of a counterexample as lines of a NumPy program, short however large they are."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Context, Decimal
from itertools import groupby, islice
from typing import Any

from proofcheck.core.signature import is_scalar
from proofcheck.core.symbols import depth_of, has_members, kind_of
from proofcheck.core.terms import Term
from proofcheck.ops.sizes import size_value, slots_of
from proofcheck.report.numpy_source import NumpySource
from proofcheck.semantics.models.model import is_parameter

Rows = list[list[str]]

_MOST_WRITTEN = 400
"""Numbers for one symbol. More are written by their pattern, or else read from the report."""
_LONGEST_FRACTION = 60
_FLOAT_DIGITS = 20
_READER = """import json
from fractions import Fraction

with open("report.json") as file:  # It holds the values that are too many to write here.
    STORED = next(c for c in json.load(file)["claims"] if c["id"] == {id!r})["counterexample"]["values"]

def stored(name):
    return np.array([[float(Fraction(entry)) for entry in row] for row in STORED[name]])"""


class NumpyValues:
    def __init__(self, write: NumpySource, sizes: Mapping[str, int], values: Mapping[str, Any], claim_id: str) -> None:
        self.write, self.sizes, self.values, self.claim_id = write, sizes, values, claim_id

    def assignment(self, symbol: Term) -> str:
        name, variable = symbol.data, self.write.name(symbol.data)
        if kind_of(symbol).sort == "widths":
            layers = range(size_value(depth_of(symbol), self.sizes) + 1)
            return f"{variable} = {_integers([self.sizes[f'{name}({layer})'] for layer in layers])}"
        if kind_of(symbol).is_size:
            value = str(self.sizes[name])
        else:
            value = self._members(symbol) if has_members(symbol) else self._matrix(name, symbol)
        return (
            f"{variable} = {value}" if variable == name or is_parameter(name) else f"{variable} = {value}  # {name!r}"
        )

    def _matrix(self, slot: str, term: Term) -> str:
        rows: Rows = self.values[slot]
        if is_scalar(term):
            return in_full(rows, term)
        if not rows or not rows[0]:
            return f"np.zeros(({len(rows)}, 0))"
        height, width = len(rows), len(rows[0])
        if height * width <= _MOST_WRITTEN:
            return in_full(rows, term)
        if height == width and all({*row[:k], *row[k + 1 :]} == {"0"} for k, row in enumerate(rows)):
            diagonal = _by_pattern([row[k] for k, row in enumerate(rows)])
            if diagonal is not None:
                return f"np.diag({diagonal})"
        flat = _by_pattern([entry for row in rows for entry in row])
        return self._read(repr(slot)) if flat is None else f"{flat}.reshape({height}, {width})"

    def _members(self, symbol: Term) -> str:
        """A dictionary by position."""
        first, slots = kind_of(symbol).first, slots_of(symbol, self.sizes)
        members: list[Rows] = [self.values[slot] for slot in slots]
        entries = [entry for rows in members for row in rows for entry in row]
        if len(entries) <= _MOST_WRITTEN or len(members) == 1:
            lines = [f"    {k}: {self._matrix(*pair)},\n" for k, pair in enumerate(slots.items(), first)]
            return "{\n" + "".join(lines) + "}"
        are_scalars = is_scalar(next(iter(slots.values())))
        shapes = {(len(rows), len(rows[0])) for rows in members}
        if len(shapes) == 1 and (flat := _by_pattern(entries)) is not None:
            stacked = flat if are_scalars else f"{flat}.reshape{(len(members), *shapes.pop())}"
            return f"dict(enumerate({stacked}, {first}))"
        member = self._read(f"{symbol.data!r} + f'[{{k}}]'") + (".item()" if are_scalars else "")
        return f"{{k: {member} for k in range({first}, {first + len(members)})}}"

    def _read(self, slot: str) -> str:
        self.write.helpers[_READER.format(id=self.claim_id)] = None
        return f"stored({slot})"


def in_full(rows: Rows, term: Term) -> str:
    """The value of that term."""
    if not is_scalar(term):
        return f"np.array([{', '.join(map(listed, rows))}], dtype=float)"
    number = written_number(rows[0][0])
    return f"{number}.0" if number.lstrip("-").isdigit() else number


def written_number(entry: str) -> str:
    above, slash, below = entry.partition("/")
    if len(entry) > _LONGEST_FRACTION:
        return f"{Context(prec=_FLOAT_DIGITS).divide(Decimal(above), Decimal(below or 1)):e}"
    return f"{above} / {below}" if slash else entry


def listed(entries: list[str]) -> str:
    return f"[{', '.join(map(written_number, entries))}]"


def _integers(widths: list[int]) -> str:
    pattern = _by_pattern(list(map(str, widths))) if len(widths) > _MOST_WRITTEN else None
    return str(widths) if pattern is None else f"{pattern}.astype(int).tolist()"


def _by_pattern(entries: list[str]) -> str | None:
    """A flat array of floats, if the entries come in a few runs or repeat with a short period."""
    runs = [(entry, sum(1 for _ in run)) for entry, run in islice(groupby(entries), _MOST_WRITTEN // 2 + 1)]
    if len(runs) == 1:
        return f"np.full({len(entries)}, {written_number(entries[0])}, dtype=float)"
    if len(runs) <= _MOST_WRITTEN // 2:
        return f"np.repeat({listed([entry for entry, _ in runs])}, {[count for _, count in runs]}).astype(float)"
    start = entries[: 4 * _MOST_WRITTEN]
    for period in range(2, _MOST_WRITTEN + 1):
        if start[period:] == start[:-period] and entries[period:] == entries[:-period]:
            return f"np.resize({listed(entries[:period])}, {len(entries)}).astype(float)"
    return None
