"""Rational solutions of any equations among the hypotheses: solve in floats, round, and leave the check to FLINT."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from numpy.random import Generator

from proofcheck.budgets.search import Solving
from proofcheck.core.terms import Term
from proofcheck.numbers.floats import Floats
from proofcheck.numbers.meter import within
from proofcheck.numbers.system import transposed
from proofcheck.numbers.values import Array
from proofcheck.ops.sizes import Sizes
from proofcheck.search.hypotheses.forms import stacked
from proofcheck.search.hypotheses.packing import Packing
from proofcheck.semantics.indexwise import IndexwiseEvaluator
from proofcheck.semantics.instance import Instance, rationals

AUXILIARY = " "
"""The names of auxiliary unknowns start so, as no name of a user can. They need not be rational."""
_STEP = 1e-6
"""Of the finite differences."""
_SOLVED = 1e-11
_FARTHEST, _LARGEST_RESIDUAL, _UNDEFINED_RESIDUAL = 1e4, 1e12, 1e3
"""These keep a point that runs away, or leaves the domain, from spoiling the arithmetic of the others."""
_GRIDS = (1, 1, 2, 3, 5, 5)
"""The denominators that coordinates are pinned to. Fifths and thirds lie on the small rational circles and spheres."""
_TRIES_PER_COORDINATE = 2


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
        errors, slopes = found[:, 0], (found[:, 1:] - found[:, :1]) / _STEP
        slopes = np.where(movable[:, :, None], slopes, 0)
        lengths = abs(errors).max(axis=1)
        if step == rounds or (lengths < _SOLVED * 1e-2).all():
            break
        normal = slopes @ transposed(slopes)
        # Levenberg and Marquardt: cautious far from a solution, and never quite singular.
        damping = 0.05 * np.minimum(lengths, 1) ** 2 + 1e-11 * (1 + abs(normal).max(axis=(1, 2)))
        move = np.linalg.solve(normal + damping[:, None, None] * np.eye(size), slopes @ errors[:, :, None])
        points = np.clip(points - move[:, :, 0], -_FARTHEST, _FARTHEST)
    return points, lengths < _SOLVED, slopes


class EquationSolver:
    """Solves from each start as it is made, and keeps the points at which all the terms vanish."""

    def __init__(self, vanishing: list[Term], sizes: Sizes, starts: dict[str, Array], rng: Generator) -> None:
        self.term, self.sizes, self.rng = stacked(vanishing), sizes, rng
        self.packing = Packing(starts)
        points = self.packing.pack(starts)
        points, solved, slopes = _newton(self._residual, points, np.full(points.shape, True), Solving.NEWTON_ROUNDS)
        self.points, self.slopes = points[solved], slopes[solved]

    def _residual(self, points: Array) -> Array:
        value = IndexwiseEvaluator(_Unrounded(), self.sizes, self.packing.unpack(points))(self.term)
        if value.data is None:
            return np.ones((len(points), 1))
        found = np.broadcast_to(value.data[:, :, 0], (len(points), value.data.shape[1]))
        if value.state is not None:
            found = found + _UNDEFINED_RESIDUAL * value.state[:, None]
        return np.clip(found, -_LARGEST_RESIDUAL, _LARGEST_RESIDUAL)

    def solutions(self) -> dict[str, Array]:
        return self.packing.unpack(self.points)

    def rounded(self) -> list[Instance]:
        """Pin one free coordinate after another to a plain value. What is then isolated is often rational."""
        rng, points, slopes = self.rng, self.points.copy(), self.slopes.copy()
        count, size = points.shape
        if not count:
            return []
        flags = {name: np.full((1, *shape), name.startswith(AUXILIARY)) for name, shape in self.packing.shapes.items()}
        is_auxiliary = self.packing.pack(flags) > 0
        movable, failures = np.full(points.shape, True), np.zeros(points.shape)
        rows, grids = np.arange(count), rng.choice(_GRIDS, count)
        for _ in within(Solving.WORK_ON_ROUNDING, range(size + size // 2)):
            candidates = movable & _are_free(slopes) & (failures < _TRIES_PER_COORDINATE) & ~is_auxiliary
            if not candidates.any():
                break
            # At random, but first those that are integers already, and last those that have failed.
            merit = rng.random(points.shape) + np.where(abs(points - np.rint(points)) < 1e-3, 1.5, 0) - failures
            chosen = np.where(candidates, merit, -np.inf).argmax(axis=1)
            grid = np.where(failures[rows, chosen] > 0, max(_GRIDS), grids)
            trial, still_movable = points.copy(), movable.copy()
            trial[rows, chosen], still_movable[rows, chosen] = np.rint(points[rows, chosen] * grid) / grid, False
            trial, solved, new_slopes = _newton(self._residual, trial, still_movable, Solving.ROUNDS_AFTER_PINNING)
            solved &= candidates.any(axis=1)
            points[solved], movable[solved], slopes[solved] = trial[solved], still_movable[solved], new_slopes[solved]
            failures[rows[~solved], chosen[~solved]] += 1
        return [found for point in points if (found := self._rational(point[None]))]

    def _rational(self, point: Array) -> Instance | None:
        values = {name: a[0] for name, a in self.packing.unpack(point).items() if not name.startswith(AUXILIARY)}
        plain = {name: np.frompyfunc(plainest, 1, 1)(array) for name, array in values.items()}
        if any(entry is None for array in plain.values() for entry in array.flat):
            return None
        return Instance(dict(self.sizes), {name: rationals(array) for name, array in plain.items()})


def _are_free(slopes: Array) -> Array:
    """Whether each coordinate can move along the solutions, which is along the null space of the Jacobian."""
    _, values, directions = np.linalg.svd(transposed(slopes))
    values = np.pad(values, ((0, 0), (0, slopes.shape[1] - values.shape[1])))
    # Finite differences give about five digits.
    is_null = values < 1e-4 * (1e-2 + values[:, :1])
    weights: Array = np.where(is_null[:, :, None], directions**2, 0).sum(axis=1)
    return weights > 1e-3


def plainest(value: float) -> Fraction | None:
    """A double root is known to half the digits, so a very plain fraction may be further off."""
    for denominator, tolerance in ((12, 2e-5), (Solving.LARGEST_DENOMINATOR, 2e-10)):
        fraction = Fraction(value).limit_denominator(denominator)
        if abs(fraction - value) <= tolerance:
            return fraction
    return None
