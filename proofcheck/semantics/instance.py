"""An instance: sizes, and a rational value for every symbol."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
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


@dataclass(frozen=True, eq=False)
class Instance:
    sizes: dict[str, int]
    values: dict[str, Array]
    """Two-dimensional arrays of `fmpq`, by slot."""
    kind: tuple[str, ...] = ()
    """The labels that a claim's own generator gave it."""

    def key(self) -> tuple[Any, ...]:
        """To tell instances apart. FLINT's rationals are slow to hash, and their floats are not."""
        entries = [entry for matrix in self.values.values() for entry in matrix.ravel().tolist()]
        try:
            return (*self.sizes.items(), array("d", map(float, entries)).tobytes())
        except OverflowError:
            return (*self.sizes.items(), *entries)

    def __str__(self) -> str:
        shown = {name: a.item() if a.size == 1 else a.tolist() for name, a in self.values.items()}
        return ", ".join(f"{name} = {value}" for name, value in (self.sizes | shown).items())

    def to_json(self) -> dict[str, Any]:
        return {
            "sizes": dict(self.sizes),
            "values": {name: entrywise(str, a).tolist() for name, a in self.values.items()},
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Instance:
        return cls(dict(stored["sizes"]), {name: rationals(rows) for name, rows in stored["values"].items()})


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
