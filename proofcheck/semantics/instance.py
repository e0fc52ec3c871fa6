"""An instance: sizes, and an exact value for every symbol."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from proofcheck.core.signature import shape
from proofcheck.core.sizes import Sizes, size_value
from proofcheck.core.symbols import depth_of, member
from proofcheck.core.terms import Term
from proofcheck.numbers.system import entrywise, objects
from proofcheck.numbers.values import Array
from proofcheck.ops.irrational.point import Point
from proofcheck.semantics.points import point_from_json, point_to_json
from proofcheck.semantics.spelling import in_one_line

_FLOAT_DIGITS = 15


@dataclass(frozen=True, eq=False)
class Instance:
    sizes: dict[str, int]
    values: dict[str, Array]
    """Two-dimensional arrays of `fmpq`, by slot."""
    kind: tuple[str, ...] = ()
    """The labels that a claim's own generator gave it."""
    irrational: Point | None = None
    """The entries that are not rational. For those, `values` holds only a rational nearby."""

    def as_batch(self) -> dict[str, Array]:
        return {slot: matrix[None] for slot, matrix in self.values.items()}

    def key(self) -> tuple[Any, ...]:
        """To tell instances apart. FLINT's rationals are slow to hash, and their floats are not."""
        entries = [entry for matrix in self.values.values() for entry in matrix.ravel().tolist()]
        places = tuple(self.irrational.entries) if self.irrational else ()
        try:
            return (*self.sizes.items(), places, array("d", map(float, entries)).tobytes())
        except OverflowError:
            return (*self.sizes.items(), places, *entries)

    def __str__(self) -> str:
        return in_one_line(self.to_json())

    def to_json(self) -> dict[str, Any]:
        """An irrational entry is a decimal in `values`, and exact under `irrational`."""
        values = {slot: entrywise(str, matrix).tolist() for slot, matrix in self.values.items()}
        if self.irrational is None:
            return {"sizes": dict(self.sizes), "values": values}
        for slot, row, column in self.irrational.entries:
            values[slot][row][column] = f"{float(self.values[slot][row, column]):#.{_FLOAT_DIGITS}g}"
        return {"sizes": dict(self.sizes), "values": values, "irrational": point_to_json(self.irrational)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Instance:
        sizes = {name: int(size) for name, size in stored["sizes"].items()}
        values = {slot: rationals(rows) for slot, rows in stored["values"].items()}
        point = point_from_json(stored["irrational"]) if stored.get("irrational") else None
        for slot, row, column in point.entries if point else ():
            if not (0 <= row < len(values[slot]) and 0 <= column < values[slot].shape[1]):
                raise ValueError(f"{slot} has no entry at row {row + 1}, column {column + 1}")
        return cls(sizes, values, irrational=point)


def rational(value: Any) -> fmpq:
    """A float counts as the binary fraction that it is."""
    if isinstance(value, fmpq):
        return value
    if isinstance(value, float):
        return fmpq(*value.as_integer_ratio())
    if isinstance(value, str):
        value = Fraction(value)
    return fmpq(int(value.numerator), int(value.denominator))


def rationals(matrix: Any) -> Array:
    entries = np.asarray(matrix, dtype=object)
    return objects([rational(entry) for entry in entries.flat], *entries.shape)


def slots(symbols: Iterable[Term], sizes: Sizes) -> dict[str, tuple[int, int]]:
    """The matrices that an instance needs, such as `"A"` and `"W[2]"`, with their shapes."""
    return {name: concrete_shape(term, sizes) for name, term in slot_terms(symbols, sizes).items()}


def slot_terms(symbols: Iterable[Term], sizes: Sizes) -> dict[str, Term]:
    found = {}
    for symbol in symbols:
        if symbol.op == "var":
            found[symbol.data] = symbol
        elif symbol.op in ("family", "chain"):
            count = size_value(depth_of(symbol), sizes)
            found.update({f"{symbol.data}[{k}]": member(symbol, k) for k in range(1, count + 1)})
    return found


def concrete_shape(term: Term, sizes: Sizes) -> tuple[int, int]:
    height, width = shape(term)
    return size_value(height, sizes), size_value(width, sizes)
