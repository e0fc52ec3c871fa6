"""The outcomes that a term has to be evaluated at, and which of them agree on what is known.

An array on a grid has the row `cell * instances + k` for instance k, or one row for all.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod

import numpy as np
from flint import arb

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.terms import Term
from proofcheck.numbers.system import Unable
from proofcheck.numbers.values import Array
from proofcheck.semantics.outcomes.layout import Layout

Axis = tuple[Term, int]
"""An outcome and a die. A term with two free outcomes throws the same dice twice."""

_WIDEST_LABEL = 2**40
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(eq=False)
class Grid:
    count: int
    """Of cells."""
    faces: Mapping[Axis, Array]
    """The face that each die shows in each cell."""
    multiplicities: Sequence[int] = field(default=())
    """If a cell stands for several that are equally likely and give the same value, their number."""

    @classmethod
    def full(cls, axes: Sequence[Axis], layout: Layout) -> Grid:
        sides = [layout.faces[die] for _, die in axes]
        if prod(sides) > Outcomes.MOST_CELLS:
            raise Unable(f"more than {Outcomes.MOST_CELLS} joint outcomes")
        return cls(prod(sides), dict(zip(axes, np.indices(sides).reshape(len(sides), prod(sides)), strict=True)))

    def cells_in(self, axes: Iterable[Axis], layout: Layout) -> Array:
        """For each cell, the one of the full grid on those axes. A die that this grid lacks shows its first face."""
        cells = np.zeros(self.count, dtype=int)
        for axis in axes:
            cells = cells * layout.faces[axis[1]] + self.faces.get(axis, 0)
        return cells


def numbered(keys: Array) -> Array:
    """Integers from 0 in the same places, equal where the keys are."""
    return np.unique(keys, return_inverse=True)[1].reshape(keys.shape)


def labels_of(table: Array) -> Array:
    """By cell and instance, integers that are equal where the columns of a batch of tables are."""
    if table.dtype != object:
        # Floats only screen, so a hash of their bits will do. Adding zero turns -0.0 into 0.0.
        keys = np.zeros((len(table), table.shape[2]), dtype=np.uint64)
        for row in (table + 0.0).view(np.uint64).swapaxes(0, 1):
            keys = (keys ^ (keys >> np.uint64(29))) * _MIXER + row
        return numbered(keys.T)
    if arb in set(map(type, table.flat)):
        raise Unable("a decision whether two irrational values are equal")
    seen: dict[tuple[object, ...], int] = {}
    columns = table.transpose(2, 0, 1).tolist()
    return np.array([[seen.setdefault(tuple(column), len(seen)) for column in cell] for cell in columns])


def combined(labels: Iterable[Array], cells: int, instances: int) -> Array:
    """By row, the number of its class: rows of one instance share a class if they share every label."""
    keys, width = np.broadcast_to(np.arange(instances), (cells, instances)), instances
    for label in labels:
        if width > _WIDEST_LABEL:
            keys, width = numbered(keys), keys.size
        most = int(label.max()) + 1
        keys, width = keys * most + label, width * most
    return numbered(keys).ravel()


class Classes:
    """A partition of the rows of a grid."""

    def __init__(self, numbers: Array) -> None:
        self.numbers = numbers
        self._order = np.argsort(numbers, kind="stable")
        counts = np.bincount(numbers)
        self._starts = counts.cumsum() - counts

    def totals(self, rows: Array) -> Array:
        """For each row, the sum over its class."""
        sums: Array = np.add.reduceat(rows[self._order], self._starts)[self.numbers]
        return sums
