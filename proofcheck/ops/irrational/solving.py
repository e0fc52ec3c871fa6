"""Floats that meet some demands, with as many of their coordinates as possible at plain rationals."""

from __future__ import annotations

from collections.abc import Mapping
from math import prod

import numpy as np
from numpy.random import Generator

from proofcheck.core.signature import shape
from proofcheck.core.terms import Term
from proofcheck.numbers import newton
from proofcheck.numbers.floats import Floats
from proofcheck.numbers.system import transposed
from proofcheck.numbers.values import FALSE, SOUND, TRUE, Array
from proofcheck.ops.irrational.demands import Demands
from proofcheck.ops.irrational.point import Place
from proofcheck.ops.registry import Evaluation

_ROUNDS, _PINNING_ROUNDS = 40, 12
_SCALES = (1, 3, 0.4, 1, 3, 2, 8, 1, 3, 2, 40)
"""Of the random starts, in turn. There are 11, so that each meets each slack."""
_SLACKS = (0.1, 1e-3, 1e-6)
"""By how much a start tries to meet the strict inequalities. Only the first keeps off the edge of the others."""
_APART = 0.01
"""Matrices that must differ are kept this far apart, since a multiple root is blurred by nearly as much."""
_SOLVED, _STILL_SOLVED = 1e-11, 1e-14
"""The misfit of a solution. After rounding it must be less, or a decimal would pass for a double root beside it."""
FINEST_GRID = 1000
_GRIDS = (1, 2, 4, 10, 100, FINEST_GRID)
"""A coordinate is pinned to a multiple of one over the first of these that works."""
_FREE = 1e-5
"""A direction is free if the equations change by less than this share of their steepest slope along it."""


class _Unrounded(Floats):
    """Newton's method needs the small residuals that screening clears away."""

    noise = 0.0


class _Lenient(Floats):
    """For statements at a solution, which is known to fewer digits than a drawn instance."""

    noise = 1e-8


class Solver:
    """A point is a row: the entries of the unknown matrices, and last its slack, which no step changes."""

    def __init__(
        self,
        evaluate: Evaluation,
        known: Mapping[str, Array],
        unknown: Mapping[str, tuple[int, ...]],
        demands: Demands,
        rng: Generator,
    ) -> None:
        self.evaluate, self.known, self.shapes, self.demands, self.rng = evaluate, known, unknown, demands, rng
        self.places = [Place(slot, *entry) for slot, size in unknown.items() for entry in np.ndindex(*size)]

    def _at(self, points: Array, system: Floats) -> Evaluation:
        ends = np.cumsum([height * width for height, width in self.shapes.values()])
        blocks = zip(self.shapes.items(), np.split(points, ends, axis=1), strict=False)
        values = {slot: block.reshape(len(points), *size) for (slot, size), block in blocks}
        return self.evaluate.restarted(system, {**self.known, **values})

    def _residuals(self, points: Array) -> tuple[Array, Array]:
        """The equations' entries come first. An inequality's residual is by how much it falls short."""
        evaluate, demands, slack = self._at(points, _Unrounded()), self.demands, points[:, -1:]
        parts = [_entries(evaluate, term, len(points)) for term in demands.zero]
        for terms, least in ((demands.positive, slack), (demands.nonnegative, np.where(slack < _SLACKS[0], 0, slack))):
            for entries, scale in (_entries(evaluate, term, len(points)) for term in terms):
                parts.append((np.maximum(least - entries, 0), scale))
        for entries, scale in (_entries(evaluate, term, len(points)) for term in demands.nonzero):
            length = np.linalg.norm(entries, axis=1, keepdims=True)
            parts.append((np.maximum(np.maximum(slack, _APART) - length, 0), scale[:, :1]))
        return np.hstack([entries for entries, _ in parts]), np.hstack([scale for _, scale in parts])

    def are_affine(self, terms: list[Term]) -> bool:
        """Whether each, at two random points and halfway between them, looks like a linear function plus a constant."""
        ends = abs(self.rng.standard_normal((2, len(self.places) + 1))) * [[1], [-1]]
        evaluate = self._at(np.vstack([ends, ends.mean(axis=0)]), _Unrounded())
        for term in terms:
            (first, second, middle), scale = _entries(evaluate, term, 3)
            if not (abs(first + second - 2 * middle) <= _Lenient.noise * scale.max()).all():
                return False
        return True

    def solutions(self, starts: int, most: int, coarsest: int = 1) -> list[dict[Place, float]]:
        """Distinct ones. None is pinned to a grid coarser than one over `coarsest`."""
        size = len(self.places)
        points = self.rng.standard_normal((starts, size)) * np.resize(_SCALES, starts)[:, None]
        points[::4] = abs(points[::4])  # where logarithms and roots are defined
        points = np.column_stack([points, np.resize(_SLACKS, starts)])
        movable = np.broadcast_to(np.arange(size + 1) < size, points.shape)
        found = newton.solve(self._residuals, points, movable, _ROUNDS)
        points = found.points[found.misfit < _SOLVED]
        if not len(points):
            return []
        points = points[self._meet_the_rest(points)]
        # Small ones are plainer, and those with more slack can be pinned to plainer values.
        points = _distinct(points[np.lexsort((-points[:, -1], abs(points).max(axis=1) // 4))])[:most]
        entries = _distinct(self._pinned(points, coarsest))[:, :-1].tolist()
        return [dict(zip(self.places, row, strict=True)) for row in entries]

    def _meet_the_rest(self, points: Array) -> Array:
        allowed = np.ones(len(points), dtype=bool)
        evaluate = self._at(points, _Lenient())
        for statement in self.demands.other:
            outcome = evaluate(statement).outcome()
            allowed &= (outcome != FALSE) & (outcome <= TRUE)
        return allowed

    def _pinned(self, points: Array, coarsest: int) -> Array:
        """Round one coordinate after another that the equations leave free, and solve for the others again."""
        count, size = len(points), len(self.places)
        if not count:
            return points
        grids = np.array([grid for grid in _GRIDS if grid >= coarsest])
        movable = np.tile(np.arange(size + 1) < size, (count, 1))
        untried = movable.copy()
        while (freedom := np.where(untried, self._freedom(points, movable), 0)).max() > _FREE:
            rows = np.flatnonzero(freedom.max(axis=1) > _FREE)
            chosen = freedom[rows].argmax(axis=1)
            untried[rows, chosen] = False
            # One trial for each row and grid.
            trials, still_movable = points[rows].repeat(len(grids), axis=0), movable[rows].repeat(len(grids), axis=0)
            pinned = np.arange(len(trials)), chosen.repeat(len(grids))
            trials[pinned] = (np.rint(points[rows, chosen][:, None] * grids) / grids).ravel()
            still_movable[pinned] = False
            found = newton.solve(self._residuals, trials, still_movable, _PINNING_ROUNDS)
            works = ((found.misfit < _STILL_SOLVED) & self._meet_the_rest(found.points)).reshape(len(rows), len(grids))
            first = (np.arange(len(rows)) * len(grids) + works.argmax(axis=1))[works.any(axis=1)]
            rows = rows[works.any(axis=1)]
            points[rows], movable[rows] = found.points[first], still_movable[first]
        return points

    def _freedom(self, points: Array, movable: Array) -> Array:
        """For each coordinate, from 0 to 1, how far it can move along the solutions of the equations."""
        equations = sum(prod(map(self.evaluate.size, shape(term))) for term in self.demands.zero)
        if not equations:
            return movable.astype(float)
        slopes = transposed(newton.solve(self._residuals, points, movable, rounds=0).slopes)
        _, steepness, directions = np.linalg.svd(slopes[:, :equations])
        steepness = np.pad(steepness, ((0, 0), (0, points.shape[1] - steepness.shape[1])))
        is_free = steepness < _FREE * (1 + steepness[:, :1])
        freedom: Array = (is_free[:, :, None] * directions**2).sum(axis=1)
        return freedom


def _entries(evaluate: Evaluation, term: Term, count: int) -> tuple[Array, Array]:
    """A row of entries for each point, NaN where the term has no value, and their scale beside each."""
    value = evaluate(term)
    if value.data is None:
        height, width = map(evaluate.size, shape(term))
        return np.full((count, height * width), np.nan), np.ones((count, height * width))
    entries = np.broadcast_to(value.data.reshape(len(value.data), -1), (count, value.data[0].size))
    if value.state is not None:
        entries = np.where((value.state > SOUND)[:, None], np.nan, entries)
    return entries, np.broadcast_to(value.scale[:, None], entries.shape)


def _distinct(points: Array) -> Array:
    _, firsts = np.unique(points[:, :-1].round(4) + 0.0, axis=0, return_index=True)
    return points[np.sort(firsts)]
