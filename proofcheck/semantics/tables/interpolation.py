"""Tables of points, each of which stands for one function or set on the whole space.

Only sufficient conditions are checked here, in exact arithmetic. `docs/functions.md` gives the theorems.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations
from typing import Any, NamedTuple

from flint import fmpq

Vector = tuple[fmpq, ...]
"""The entries of a matrix, row by row."""


def dot(first: Vector, second: Vector) -> fmpq:
    return sum((a * b for a, b in zip(first, second, strict=True)), fmpq(0))


def moved(start: Vector, factor: fmpq | int, direction: Vector) -> Vector:
    """`start + factor * direction`."""
    return tuple(a + factor * b for a, b in zip(start, direction, strict=True))


def squared_length(vector: Vector) -> fmpq:
    return dot(vector, vector)


class Row(NamedTuple):
    point: Vector
    value: fmpq
    slope: Vector
    """The gradient, or a subgradient of a function that is not smooth."""


@dataclass(frozen=True)
class FunctionTable:
    """A real function f for which `f - low / 2 * |x|²` and `high / 2 * |x|² - f` are convex."""

    rows: tuple[Row, ...]
    low: fmpq
    high: fmpq | None
    """None for no bound, and then the function may have kinks."""
    steepest: fmpq | None = None
    """A Lipschitz constant of the function itself."""

    @cached_property
    def exists(self) -> bool:
        if not self.rows or (self.high is not None and self.high < self.low):
            return False
        if self.steepest is not None:
            is_gentle = all(squared_length(row.slope) <= self.steepest**2 for row in self.rows)
            if not (self.low == 0 and self.steepest >= 0 and is_gentle):
                return False
        return all(self._fit(row, other) for row, other in permutations(self.rows, 2))

    def _fit(self, row: Row, other: Row) -> bool:
        height, turn = above_lower_model(row, other, self.low)
        if self.high is None:
            return bool(height >= 0)
        if self.high == self.low:
            return bool(height == 0 and turn == 0)
        return bool(2 * (self.high - self.low) * height >= turn)

    @property
    def is_convex(self) -> bool:
        return bool(self.low >= 0)

    @property
    def smoothness(self) -> fmpq | None:
        """A Lipschitz constant of the gradient."""
        return None if self.high is None else max(self.high, -self.low)

    def at(self, point: Vector) -> list[Row]:
        return [row for row in self.rows if row.point == point]

    def floor(self) -> fmpq | None:
        """A number that the function never falls below."""
        if self.is_convex:
            return next((row.value for row in self.rows if not any(row.slope)), None)
        if self.high is None or self.high <= 0:
            return None
        # The function is an envelope of the rows' upper parabolas, and stays above the lowest of their vertices.
        return min(row.value - squared_length(row.slope) / (2 * self.high) for row in self.rows)


def above_lower_model(row: Row, other: Row, low: fmpq) -> tuple[fmpq, fmpq]:
    """How far a row lies above the other's parabola of that curvature, and the squared gap between their slopes."""
    step = moved(row.point, -1, other.point)
    height = row.value - other.value - dot(other.slope, step) - low / 2 * squared_length(step)
    return height, squared_length(moved(moved(row.slope, -1, other.slope), -low, step))


@dataclass(frozen=True)
class MapTable:
    """A Lipschitz map that takes each point to its image. It exists by Kirszbraun's theorem."""

    rows: tuple[tuple[Vector, Vector], ...]
    steepest: fmpq

    @cached_property
    def exists(self) -> bool:
        stretches = (
            squared_length(moved(image, -1, other_image)) - self.steepest**2 * squared_length(moved(point, -1, other))
            for (point, image), (other, other_image) in combinations(self.rows, 2)
        )
        return bool(self.rows) and bool(self.steepest >= 0) and all(stretch <= 0 for stretch in stretches)


@dataclass(frozen=True)
class SetTable:
    """The convex hull of the points."""

    points: tuple[Vector, ...]

    @property
    def exists(self) -> bool:
        return bool(self.points)

    def is_normal(self, direction: Vector, point: Vector) -> bool:
        """Whether the point is listed, and none of the set lies beyond it in that direction."""
        return point in self.points and all(dot(direction, moved(other, -1, point)) <= 0 for other in self.points)

    def projection(self, outside: Vector) -> Vector | None:
        """None unless it is a listed point."""
        return next((point for point in self.points if self.is_normal(moved(outside, -1, point), point)), None)


Table = FunctionTable | MapTable | SetTable


def table_to_json(table: Table) -> dict[str, Any]:
    def texts(vector: Vector) -> list[str]:
        return list(map(str, vector))

    if isinstance(table, SetTable):
        return {"kind": "set", "rows": [{"point": texts(point)} for point in table.points]}
    if isinstance(table, MapTable):
        images = [{"point": texts(point), "image": texts(image)} for point, image in table.rows]
        return {"kind": "map", "lipschitz": str(table.steepest), "rows": images}
    bounds = {"least_curvature": table.low, "greatest_curvature": table.high, "lipschitz": table.steepest}
    rows = [{"point": texts(point), "value": str(value), "slope": texts(slope)} for point, value, slope in table.rows]
    return {"kind": "function", **{key: str(bound) for key, bound in bounds.items() if bound is not None}, "rows": rows}


def table_from_json(stored: Mapping[str, Any], rational: Callable[[Any], fmpq]) -> Table:
    """It is not checked. Raises KeyError, TypeError or ValueError if it is no table."""

    def column(key: str) -> list[Vector]:
        vectors = [tuple(map(rational, row[key])) for row in stored["rows"]]
        if len(set(map(len, vectors))) != 1:
            raise ValueError(f"the rows of a table differ in the length of their {key}")
        return vectors

    def bound(key: str) -> fmpq | None:
        return rational(stored[key]) if key in stored else None

    if stored["kind"] == "set":
        return SetTable(tuple(column("point")))
    if stored["kind"] == "map":
        return MapTable(tuple(zip(column("point"), column("image"), strict=True)), rational(stored["lipschitz"]))
    rows = tuple(map(Row, column("point"), [rational(row["value"]) for row in stored["rows"]], column("slope")))
    return FunctionTable(rows, rational(stored["least_curvature"]), bound("greatest_curvature"), bound("lipschitz"))
