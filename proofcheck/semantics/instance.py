"""An instance: sizes, and an exact value for every symbol."""

from __future__ import annotations

import re
from array import array
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from proofcheck.core.signature import shape
from proofcheck.core.symbols import depth_of, has_members, kind_of, member
from proofcheck.core.terms import Term
from proofcheck.numbers.system import objects
from proofcheck.numbers.values import Array
from proofcheck.ops.irrational.point import Point
from proofcheck.ops.sizes import Sizes, size_value, slots_of
from proofcheck.semantics.models.model import is_parameter
from proofcheck.semantics.outcomes.layout import Layout
from proofcheck.semantics.points import point_from_json, point_to_json
from proofcheck.semantics.tables.interpolation import Table, table_from_json, table_to_json

_address = object.__hash__
"""It tells live objects apart as `id` does, without calling the audit hooks of a process that loads claim files."""
_FLOAT_DIGITS = 15
_MOST_SHOWN = 64
"""Sizes, matrices, and entries of one matrix."""


@dataclass(frozen=True, eq=False)
class Instance:
    sizes: dict[str, int]
    values: dict[str, Array]
    """Two-dimensional arrays of `fmpq`, by slot."""
    kind: tuple[str, ...] = ()
    """The labels that a claim's own generator gave it."""
    irrational: Point | None = None
    """The entries that are not rational. For those, `values` holds only a rational nearby."""
    tables: Mapping[str, Table] = field(default_factory=dict)
    """For unknown functions and sets, by names such as `"f"` and `"ell[2]"`."""
    layout: Layout | None = None
    """For random symbols: how the tables and probabilities among the values make a distribution."""

    @property
    def own_values(self) -> dict[str, Array]:
        """Without the parameters of models."""
        return {slot: matrix for slot, matrix in self.values.items() if not is_parameter(slot)}

    def as_batch(self) -> dict[str, Array]:
        return {slot: matrix[None] for slot, matrix in self.values.items()}

    def key(self) -> tuple[Any, ...]:
        """To tell instances apart. FLINT's rationals are slow to hash, and their floats are not."""
        entries = [entry for matrix in self.values.values() for entry in matrix.ravel().tolist()]
        besides = tuple(self.irrational.entries) if self.irrational else tuple(self.tables.values())
        try:
            return (*self.sizes.items(), besides, array("d", map(float, entries)).tobytes())
        except OverflowError:
            return (*self.sizes.items(), besides, *entries)

    def __str__(self) -> str:
        """For a message. An irrational entry is a decimal, and a large instance is cut short."""
        shown = [f"{name} = {size}" for name, size in islice(self.sizes.items(), _MOST_SHOWN)]
        for slot, matrix in islice(self.values.items(), _MOST_SHOWN):
            if matrix.size > _MOST_SHOWN:
                shown.append(f"{slot} = ({len(matrix)} x {matrix.shape[1]})")
            else:
                rows = [f"[{', '.join(row)}]" for row in self._as_text(slot)]
                shown.append(f"{slot} = {rows[0][1:-1] if matrix.size == 1 else '[' + ', '.join(rows) + ']'}")
        return ", ".join(shown)

    def _as_text(self, slot: str) -> list[list[str]]:
        rows: list[list[str]] = _once_each(str, self.values[slot], key=_address).tolist()
        for place in self.irrational.entries if self.irrational else ():
            if place.slot == slot:
                nearby = float(self.values[slot][place.row, place.column])
                rows[place.row][place.column] = f"{nearby:#.{_FLOAT_DIGITS}g}"
        return rows

    def to_json(self) -> dict[str, Any]:
        """An irrational entry is a decimal in `values`, and exact under `irrational`."""
        values = {slot: self._as_text(slot) for slot in self.values}
        stored: dict[str, Any] = {"sizes": dict(self.sizes), "values": values}
        if self.irrational is not None:
            stored["irrational"] = point_to_json(self.irrational)
        if self.tables:
            stored["tables"] = {name: table_to_json(table) for name, table in self.tables.items()}
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Instance:
        sizes = {name: int(size) for name, size in stored["sizes"].items()}
        values = {slot: rationals(rows) for slot, rows in stored["values"].items()}
        point = point_from_json(stored["irrational"]) if stored.get("irrational") else None
        for slot, row, column in point.entries if point else ():
            if not (0 <= row < len(values[slot]) and 0 <= column < values[slot].shape[1]):
                raise ValueError(f"{slot} has no entry at row {row + 1}, column {column + 1}")
        tables = {name: table_from_json(table, rational) for name, table in stored.get("tables", {}).items()}
        return cls(sizes, values, irrational=point, tables=tables)


def by_sizes(instances: Iterable[Instance]) -> list[list[Instance]]:
    """In groups that can each be one batch."""
    groups: dict[tuple[object, ...], list[Instance]] = {}
    for instance in instances:
        groups.setdefault((instance.layout, *instance.sizes.items()), []).append(instance)
    return list(groups.values())


def rational(value: Any) -> fmpq:
    """A float counts as the binary fraction that it is."""
    if isinstance(value, fmpq):
        return value
    if isinstance(value, float):
        return fmpq(*value.as_integer_ratio())
    if isinstance(value, str):
        if fraction := re.fullmatch(r"(-?[0-9]+)(?:/([0-9]+))?", value):  # Python's `int` refuses very long ones.
            return fmpq(fmpz(fraction[1]), fmpz(fraction[2] or 1))
        value = Fraction(value)
    return fmpq(int(value.numerator), int(value.denominator))


def rationals(matrix: Any) -> Array:
    return _once_each(rational, np.asarray(matrix, dtype=object), key=lambda x: x if type(x) is str else _address(x))


def _once_each(convert: Callable[[Any], Any], entries: Array, key: Callable[[Any], Hashable]) -> Array:
    """A large matrix mostly repeats a few entries, and converting one is dearer than looking it up."""
    flat = entries.ravel().tolist()
    keys = list(map(key, flat))
    converted = {name: convert(entry) for name, entry in dict(zip(keys, flat, strict=True)).items()}
    return objects([converted[name] for name in keys], *entries.shape)


def slots(symbols: Iterable[Term], sizes: Sizes) -> dict[str, tuple[int, int]]:
    """The matrices that an instance needs, such as `"A"` and `"W[2]"`, with their shapes."""
    found: dict[str, tuple[int, int]] = {}
    for symbol in symbols:
        if alike := alike_members(symbol, sizes):
            positions, sides = alike
            found |= {f"{symbol.data}[{k}]": sides for k in positions}
        else:
            found |= {slot: concrete_shape(term, sizes) for slot, term in slots_of(symbol, sizes).items()}
    return found


def has_alike_members(symbol: Term) -> bool:
    return has_members(symbol) and shape(member(symbol, 1)) == shape(member(symbol, 2))


def alike_members(symbol: Term, sizes: Sizes) -> tuple[range, tuple[int, int]] | None:
    """The positions and the shape of a symbol's members, if they share one. It spares a term for each member."""
    if not has_alike_members(symbol):
        return None
    positions = range(kind_of(symbol).first, size_value(depth_of(symbol), sizes) + 1)
    return positions, concrete_shape(member(symbol, 1), sizes)


def slot_terms(symbols: Iterable[Term], sizes: Sizes) -> dict[str, Term]:
    return {slot: term for symbol in symbols for slot, term in slots_of(symbol, sizes).items()}


def concrete_shape(term: Term, sizes: Sizes) -> tuple[int, int]:
    height, width = shape(term)
    return size_value(height, sizes), size_value(width, sizes)
