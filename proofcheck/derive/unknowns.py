"""Unknown functions on symbolic entries. Each value and each partial derivative at a point is a further variable."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from proofcheck.core.meaning.functions import argument_shapes
from proofcheck.core.signature import shape
from proofcheck.core.terms import Term
from proofcheck.numbers.values import Array
from proofcheck.semantics.models.translation import underived


class Partial(NamedTuple):
    function: str
    entry: int | None
    """Of its value, counted from 0, if that has several."""
    variables: tuple[int, ...] = ()
    """Entries of the stacked arguments, counted from 0. They are sorted, since continuous derivatives commute."""

    def further(self, variable: int) -> Partial:
        return Partial(self.function, self.entry, tuple(sorted((*self.variables, variable))))

    def __str__(self) -> str:
        name = self.function if self.entry is None else f"{self.function}[{self.entry + 1}]"
        return "".join(f"D{variable + 1}" for variable in self.variables) + name


def partials(function: Term, name: str, size: Callable[[Term], int]) -> Array:
    """The entries of an unknown function, or of a derivative of it. Matrices are stacked column by column."""
    base, derivatives = underived(function)
    height, width = map(size, shape(base))
    entries = _matrix([Partial(name, k if height * width > 1 else None) for k in range(height * width)], height, width)
    shapes = [(size(rows), size(columns)) for rows, columns in argument_shapes(base)]
    for derivative in derivatives:
        place = int(derivative.args[1].data) - 1
        start, count = sum(rows * columns for rows, columns in shapes[:place]), shapes[place][0] * shapes[place][1]
        slopes = [entry.further(start + k) for k in range(count) for entry in entries.T.flat]
        entries = _matrix(slopes, *(shapes[place] if derivative.op == "gradient_of" else (entries.size, count)))
    return entries


def _matrix(by_column: list[Partial], height: int, width: int) -> Array:
    """NumPy would take each entry, which is a tuple, for a row."""
    return np.fromiter(by_column, dtype=object).reshape(width, height).T
