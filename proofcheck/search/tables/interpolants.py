"""The rows of a table while they are still unknown, and the constraints under which they can be interpolated."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, permutations
from typing import NamedTuple

from flint import fmpq

from proofcheck.budgets.functions import Tables
from proofcheck.search.gram.problem import CONSTANT, Combination, Constraint, combined, difference, inner_product
from proofcheck.search.gram.unrolling import NoInstance
from proofcheck.semantics.tables.interpolation import (
    FunctionTable,
    MapTable,
    Row,
    SetTable,
    Vector,
    above_lower_model,
)


class Values(NamedTuple):
    """What a solution makes of a combination."""

    scalar: Callable[[Combination], fmpq]
    point: Callable[[Combination], Vector]
    image: Callable[[Combination], Vector]


@dataclass(eq=False)
class OpenRow:
    point: Combination
    vector: Combination
    """A function's slope, a map's image, or a direction in which the point is the farthest of a set."""
    value: Combination = field(default_factory=dict)
    has_spare_slope: bool = False
    """Whether the goal asks only for the value, unless it takes gradients of the function."""


Coincide = Callable[[OpenRow, OpenRow], bool]
"""Whether the equations of the problem put two rows at one point."""


def _squared(vector: Combination) -> Combination:
    return inner_product(vector, vector)


@dataclass
class OpenFunction:
    """Where no theorem covers a mix of hypotheses, the class is narrowed, which can only lose a counterexample."""

    rows: list[OpenRow] = field(default_factory=list)
    least: fmpq | None = None
    greatest: fmpq | None = None
    """The bounds on the curvature that the hypotheses give."""
    steepest: fmpq | None = None
    is_differentiable: bool = False
    is_taken_convex: bool = False
    """Whether some hypothesis has interpolation conditions for convex functions only."""
    minima: list[OpenRow] = field(default_factory=list)

    def narrow(self, least: fmpq | None = None, greatest: fmpq | None = None, steepest: fmpq | None = None) -> None:
        self.least = max((bound for bound in (self.least, least) if bound is not None), default=None)
        self.greatest = min((bound for bound in (self.greatest, greatest) if bound is not None), default=None)
        self.steepest = min((bound for bound in (self.steepest, steepest) if bound is not None), default=None)
        self.is_taken_convex |= steepest is not None

    @property
    def is_narrowed(self) -> bool:
        return self.least is None or (self.is_taken_convex and bool(self.least < 0))

    @property
    def curvatures(self) -> tuple[fmpq, fmpq | None]:
        """A function that may bend down without bound is taken among those that bend a lot."""
        if self.is_taken_convex and self.is_narrowed:
            return fmpq(0), self.greatest
        if self.least is not None:
            return self.least, self.greatest
        return -fmpq(Tables.STEEP_BEND), fmpq(Tables.STEEP_BEND) if self.greatest is None else self.greatest

    @property
    def has_one_slope(self) -> bool:
        return self.is_differentiable or self.curvatures[1] is not None

    def equations(self) -> Iterator[Combination]:
        """Between vectors. With one curvature the function is a paraboloid."""
        low, high = self.curvatures
        for row in self.rows[1:] if low == high else ():
            yield self._turn(row, self.rows[0])

    def _turn(self, row: OpenRow, other: OpenRow) -> Combination:
        low = self.curvatures[0]
        return combined([(1, row.vector), (-1, other.vector), (-low, row.point), (low, other.point)])

    def _height(self, row: OpenRow, other: OpenRow) -> Combination:
        step = difference(row.point, other.point)
        mean_slope = combined([(1, other.vector), (self.curvatures[0] / 2, step)])
        return combined([(1, row.value), (-1, other.value), (-1, inner_product(mean_slope, step))])

    def constraints(self, coincide: Coincide) -> Iterator[Constraint]:
        low, high = self.curvatures
        if (high is not None and high < low) or (self.steepest is not None and (low != 0 or self.steepest < 0)):
            raise NoInstance
        if low == high:
            yield from (Constraint(self._height(row, self.rows[0]), "==") for row in self.rows[1:])
        for row, other in permutations(self.rows, 2) if low != high else ():
            if coincide(row, other):
                yield Constraint(difference(row.value, other.value), "==")
            elif high is None:
                yield Constraint(self._height(row, other), ">=")
            else:
                bend = _squared(self._turn(row, other))
                yield Constraint(combined([(2 * (high - low), self._height(row, other)), (-1, bend)]), ">=")
        if self.steepest is not None:
            most = combined([(self.steepest**2, {CONSTANT: fmpq(1)})])
            yield from (Constraint(difference(most, _squared(row.vector)), ">=") for row in self.rows)
        for lowest in self.minima if low < 0 else ():
            if high is None or high <= 0:
                raise NoInstance
            for row in self.rows:
                parts = [(2 * high, row.value), (-2 * high, lowest.value), (-1, _squared(row.vector))]
                yield Constraint(combined(parts), ">=")

    def table(self, values: Values) -> FunctionTable:
        rows = [Row(values.point(row.point), values.scalar(row.value), values.point(row.vector)) for row in self.rows]
        low, high = self.curvatures
        if high is None and self.is_differentiable:
            high = low + _range_of_curvature(rows, low)
        return FunctionTable(tuple(dict.fromkeys(rows)), low, high, self.steepest)


def _range_of_curvature(rows: list[Row], low: fmpq) -> int:
    """Rows that lie strictly above each other's lower models fit a smooth function, if its constant is large enough."""
    pairs = (above_lower_model(row, other, low) for row, other in permutations(rows, 2))
    return max([1, *[int((turn / (2 * height)).ceil()) for height, turn in pairs if height > 0]])


@dataclass
class OpenMap:
    rows: list[OpenRow] = field(default_factory=list)
    steepest: fmpq | None = None
    has_one_slope = True

    @property
    def is_narrowed(self) -> bool:
        return self.steepest is None

    @property
    def _constant(self) -> fmpq:
        return fmpq(Tables.STEEP_BEND) if self.steepest is None else self.steepest

    def equations(self) -> Iterator[Combination]:
        return (difference(row.vector, self.rows[0].vector) for row in self.rows[1:] if self._constant == 0)

    def constraints(self, coincide: Coincide) -> Iterator[Constraint]:
        if self._constant < 0:
            raise NoInstance
        for row, other in combinations(self.rows, 2):
            step, change = difference(row.point, other.point), difference(row.vector, other.vector)
            yield Constraint(combined([(self._constant**2, _squared(step)), (-1, _squared(change))]), ">=")

    def table(self, values: Values) -> MapTable:
        rows = [(values.point(row.point), values.image(row.vector)) for row in self.rows]
        return MapTable(tuple(dict.fromkeys(rows)), self._constant)


@dataclass
class OpenSet:
    rows: list[OpenRow] = field(default_factory=list)
    has_one_slope = is_narrowed = False

    def equations(self) -> Iterator[Combination]:
        return iter(())

    def constraints(self, coincide: Coincide) -> Iterator[Constraint]:
        for row, other in permutations(self.rows, 2):
            if row.vector and not coincide(row, other):
                yield Constraint(inner_product(row.vector, difference(row.point, other.point)), ">=")

    def table(self, values: Values) -> SetTable:
        return SetTable(tuple(dict.fromkeys(values.point(row.point) for row in self.rows)))


Interpolant = OpenFunction | OpenMap | OpenSet
