"""Driving the margin down from several starts at once, through the plan and so staying on the hypotheses.

This is BFGS. SciPy's would call the evaluator once for each point; here one call serves every start, every
finite difference and every step length.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from proofcheck.numbers.meter import within
from proofcheck.numbers.system import largest, transposed
from proofcheck.numbers.values import Array
from proofcheck.search.hypotheses.packing import Packing
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.semantics.goal import Goal

MOST_VARIABLES = 300
_LENGTHS = np.array([16, 4, 2, 1, 0.5, 0.2, 0.05, 0.01, 1e-3, 1e-5])
_OUTSIDE, _WORK = 10.0, 10_000
_ENTRIES, _CALLS = 30_000_000, 25_000
_CLEAR_VIOLATION = -1e-3


def climbed(proposer: Proposer, batch: Batch, rows: Array, share: int) -> Iterator[Batch]:
    """As many starts and rounds as one share of the budget pays for, which may be none."""
    cost, size = proposer.cost(batch.sizes), batch.variables
    per_round = cost.entries * (2 * size + 10)
    rounds = min(60, _CALLS // share // (2 * cost.calls + 1))
    rows = rows[: max(1, min(_ENTRIES // share // (per_round * 30), 200 // max(size, 1)))]
    rounds = min(rounds, _ENTRIES // share // (per_round * len(rows)))
    if 0 < size <= MOST_VARIABLES and rounds >= 3:
        yield _climb(proposer.goal, batch, rows, rounds, proposer.rng)


def _climb(goal: Goal, batch: Batch, rows: Array, rounds: int, rng: Generator) -> Batch:
    """The best point reached from each row, screened. Outside the hypotheses it heads for them first."""
    starts = {name: array[rows] for name, array in batch.raws.items()}
    packing = Packing(starts)
    magnitudes = packing.pack({name: np.broadcast_to(largest(a)[:, None, None], a.shape) for name, a in starts.items()})
    units = np.where(magnitudes > 0, magnitudes, 1)
    count, size = units.shape
    # Structured points are often stationary, so they get a nudge.
    points = packing.pack(starts) / units + 0.03 * rng.standard_normal(units.shape)

    def at(trials: Array) -> Batch:
        return batch.with_raws(packing.unpack((trials * units[:, None]).reshape(-1, size))).screened(goal)

    def height(trials: Array) -> Array:
        found = at(trials).screening
        inside = np.minimum(found.margin, _OUTSIDE / 2)
        return np.where(found.met, inside, _OUTSIDE + found.shortfall).reshape(count, -1)

    def slope(centres: Array, heights: Array, step: Array) -> Array:
        """One-sided at the edge of the hypotheses, where it then points along the edge or inward."""
        offsets = step[:, None, None] * np.eye(size)
        up, down = np.split(height(centres[:, None] + np.hstack([offsets, -offsets])) - heights[:, None], 2, axis=1)
        blocked_up, blocked_down = up > 1, down > 1
        one_sided = np.where(blocked_up, np.maximum(-down, 0) * ~blocked_down, np.minimum(up, 0))
        return np.where(blocked_up | blocked_down, one_sided, (up - down) / 2) / step[:, None]

    heights, step = height(points[:, None])[:, 0], np.full(count, 1e-5)
    gradients = slope(points, heights, step)
    identity = np.eye(size)
    curvature = identity / (1e-12 + 4 * np.linalg.norm(gradients, axis=1))[:, None, None]
    stalls = np.zeros(count)
    for _ in within(_WORK, range(rounds)):
        directions = -(curvature @ gradients[:, :, None])[:, :, 0]
        trials = np.clip(points[:, None] + _LENGTHS[:, None] * directions[:, None], -1e9, 1e9)
        found = height(trials)
        best, lowest = found.argmin(axis=1), found.min(axis=1)
        better = lowest < heights
        stalls = np.where(heights - lowest > 1e-3 * abs(heights % _OUTSIDE) + 1e-16, 0, stalls + 1)
        moves = (trials[np.arange(count), best] - points) * better[:, None]
        points, heights = points + moves, np.minimum(heights, lowest)
        if heights.min() < _CLEAR_VIOLATION or (stalls >= 3).all():
            break
        step = np.clip(abs(moves).max(axis=1) * 1e-2, 1e-8, 1e-5)
        previous, gradients = gradients, slope(points, heights, step)
        s, y = moves[:, :, None], (gradients - previous)[:, :, None]
        bend = transposed(s) @ y
        convex = bend > 1e-10 * np.linalg.norm(s, axis=1, keepdims=True) * np.linalg.norm(y, axis=1, keepdims=True)
        rho, hy = convex / np.where(convex, bend, 1), curvature @ y
        curvature += rho * (
            (1 + rho * (transposed(y) @ hy)) * (s @ transposed(s)) - hy @ transposed(s) - s @ transposed(hy)
        )
        restart = identity / (1e-12 + 100 * np.linalg.norm(gradients, axis=1))[:, None, None]
        curvature = np.where((better & np.isfinite(curvature).all(axis=(1, 2)))[:, None, None], curvature, restart)
    return at(points[:, None])
