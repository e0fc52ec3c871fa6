"""Rational solutions of any equations among the hypotheses: solve in floats, round, and leave the check to FLINT."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.random import Generator

from proofcheck.core.terms import Term
from proofcheck.numbers.floats import Floats
from proofcheck.numbers.meter import within
from proofcheck.numbers.system import transposed
from proofcheck.numbers.values import Array
from proofcheck.ops.sizes import Sizes
from proofcheck.search.hypotheses.forms import stacked
from proofcheck.search.hypotheses.packing import Packing
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.instance import Instance, rationals

MOST_UNKNOWNS = 60
_STEP, _SOLVED = 1e-6, 1e-11
_LARGEST_DENOMINATOR, _ROUNDING_WORK = 5000, 12_000


class _Unrounded(Floats):
    """Newton's method needs the small residuals that screening clears away."""

    noise = 0.0


Residual = Callable[[Array], Array]


def _newton(residual: Residual, points: Array, movable: Array, rounds: int) -> tuple[Array, Array, Array]:
    """Damped Gauss-Newton on all points at once. Returns them, which are solved, and their Jacobians."""
    count, size = points.shape
    offsets = np.vstack([np.zeros(size), _STEP * np.eye(size)])
    for step in range(rounds + 1):
        found = residual((points[:, None] + offsets).reshape(-1, size)).reshape(count, size + 1, -1)
        errors, slopes = found[:, 0], (found[:, 1:] - found[:, :1]) / _STEP * movable[:, :, None]
        lengths = abs(errors).max(axis=1)
        if step == rounds or (lengths < _SOLVED * 1e-2).all():
            break
        normal = slopes @ transposed(slopes)
        damping = 0.05 * np.minimum(lengths, 1) ** 2 + 1e-11 * (1 + abs(normal).max(axis=(1, 2)))
        move = np.linalg.solve(normal + damping[:, None, None] * np.eye(size), slopes @ errors[:, :, None])
        points = np.clip(points - move[:, :, 0], -1e4, 1e4)
    return points, lengths < _SOLVED, slopes


class Solver:
    """Names that start with a space are auxiliary: they are solved for, but need not be rational."""

    def __init__(self, vanishing: list[Term], sizes: Sizes, starts: dict[str, Array], rng: Generator) -> None:
        self.term, self.sizes, self.rng = stacked(vanishing), sizes, rng
        self.packing = Packing(starts)
        points = self.packing.pack(starts)
        points, solved, self.slopes = _newton(self._residual, points, np.ones(points.shape, dtype=bool), 30)
        self.points, self.slopes = points[solved], self.slopes[solved]

    def _residual(self, points: Array) -> Array:
        value = Evaluator(_Unrounded(), self.sizes, self.packing.unpack(points))(self.term)
        if value.data is None:
            return np.ones((len(points), 1))
        found = np.broadcast_to(value.data[:, :, 0], (len(points), value.data.shape[1]))
        return np.clip(found if value.state is None else found + 1e3 * value.state[:, None], -1e12, 1e12)

    def solutions(self) -> dict[str, Array]:
        return self.packing.unpack(self.points)

    def rounded(self) -> list[Instance]:
        """Pin one free coordinate after another to a plain value. What is then isolated is often rational."""
        rng, points, slopes = self.rng, self.points.copy(), self.slopes.copy()
        count, size = points.shape
        if not count:
            return []
        wanted = self.packing.pack({name: np.full((1, *s), name[0] != " ") for name, s in self.packing.shapes.items()})
        movable, refused = np.ones(points.shape, dtype=bool), np.zeros(points.shape)
        # Fifths and thirds lie on the small rational circles and spheres.
        rows, grids = np.arange(count), rng.choice([1, 1, 2, 3, 5, 5], count)
        for _ in within(_ROUNDING_WORK, range(size + size // 2)):
            _, values, right = np.linalg.svd(transposed(slopes))
            values = np.pad(values, ((0, 0), (0, size - values.shape[1])))
            freedom = ((values < 1e-4 * (1e-2 + values[:, :1]))[:, :, None] * right**2).sum(axis=1)
            open_ = movable & (freedom > 1e-3) & (refused < 2) & (wanted > 0)
            if not open_.any():
                break
            merit = rng.random(points.shape) + 1.5 * (abs(points - np.rint(points)) < 1e-3) - refused
            chosen = np.where(open_, merit, -np.inf).argmax(axis=1)
            current, again = points[rows, chosen], refused[rows, chosen] > 0
            grid = np.where(again, 5, grids)
            plain = np.rint(current * grid) / grid
            trial, pinned = points.copy(), movable.copy()
            trial[rows, chosen], pinned[rows, chosen] = plain, False
            trial, solved, new_slopes = _newton(self._residual, trial, pinned, 9)
            solved &= open_.any(axis=1)
            points[solved], movable[solved], slopes[solved] = trial[solved], pinned[solved], new_slopes[solved]
            refused[rows, chosen] += ~solved
        return [found for point in points if (found := self._rational(point[None]))]

    def _rational(self, point: Array) -> Instance | None:
        values = {name: array[0] for name, array in self.packing.unpack(point).items() if name[0] != " "}
        plain = {name: np.frompyfunc(plainest, 1, 1)(array) for name, array in values.items()}
        if any(entry is None for array in plain.values() for entry in array.flat):
            return None
        return Instance(dict(self.sizes), {name: rationals(array) for name, array in plain.items()})


def plainest(value: float) -> Fraction | None:
    """A double root is known to half the digits, so a very plain fraction may be further off."""
    for denominator, tolerance in ((12, 2e-5), (_LARGEST_DENOMINATOR, 2e-10)):
        fraction = Fraction(value).limit_denominator(denominator)
        if abs(fraction - value) <= tolerance:
            return fraction
    return None
