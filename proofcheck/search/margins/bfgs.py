"""Driving the margin down from several starts at once, through the plan and so staying on the hypotheses.

This is BFGS. SciPy's would call the evaluator once for each point; here one call serves every start, every
finite difference and every step length.
"""

from __future__ import annotations

import numpy as np

from proofcheck.budgets.search import Descent
from proofcheck.numbers.meter import within
from proofcheck.numbers.system import largest, transposed
from proofcheck.numbers.values import Array
from proofcheck.search.hypotheses.packing import Packing
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.semantics.goal import Goal

_STEP_LENGTHS = np.array([16, 4, 2, 1, 0.5, 0.2, 0.05, 0.01, 1e-3, 1e-5])
"""The multiples of the step that the line search tries, all at once."""
_OUTSIDE = 10.0
"""Added to the height outside the hypotheses, so that any point inside is lower. Margins are at most 1."""
_CLEAR_VIOLATION = -1e-3
_NUDGE = 0.03
"""Structured points are often stationary, so each start is moved by about this share of its largest entry."""
_FARTHEST = 1e9
_FINEST_DIFFERENCE, _COARSEST_DIFFERENCE = 1e-8, 1e-5
"""Finite differences shrink with the steps, between these bounds."""
_FIRST_STEP, _STEP_AFTER_RESTART = 0.25, 0.01
_PROGRESS = 1e-3
"""A step that lowers the height by a smaller share has stalled."""
_STALLS = 3


def descended(proposer: Proposer, batch: Batch, rows: Array, share: float) -> list[Batch]:
    """One batch of the lowest points reached, or none if that share of the budget pays for too few rounds."""
    cost, variables = proposer.cost(batch.sizes), batch.variables
    if not 0 < variables <= Descent.MOST_VARIABLES:
        return []
    # A round evaluates twice: two differences for each variable, and then the step lengths.
    entries_per_round = cost.entries * (2 * variables + len(_STEP_LENGTHS))
    rounds_of_one_start = int(Descent.ENTRIES * share) // entries_per_round
    starts = min(rounds_of_one_start // Descent.ROUNDS_WORTH_A_START, Descent.VARIABLES_OF_ALL_STARTS // variables)
    rows = rows[: max(1, starts)]
    rounds = min(Descent.ROUNDS, int(Descent.CALLS * share) // (2 * cost.calls + 1), rounds_of_one_start // len(rows))
    if rounds < Descent.FEWEST_ROUNDS:
        return []
    landscape = _Landscape(proposer.goal, batch, rows)
    nudged = landscape.starts + _NUDGE * proposer.rng.standard_normal(landscape.starts.shape)
    return [landscape.batch_at(_minimised(landscape, nudged, rounds)[:, None])]


class _Landscape:
    """The height over a batch's draws. Arrays run over starts, then trial points, then variables."""

    def __init__(self, goal: Goal, batch: Batch, rows: Array) -> None:
        self.goal, self.batch = goal, batch
        draws = {name: array[rows] for name, array in batch.raws.items()}
        self.packing = Packing(draws)
        tops = {name: np.broadcast_to(largest(array)[:, None, None], array.shape) for name, array in draws.items()}
        magnitudes = self.packing.pack(tops)
        self.units = np.where(magnitudes > 0, magnitudes, 1)
        """Each matrix is measured by its own largest entry, so that one step suits all."""
        self.starts = self.packing.pack(draws) / self.units

    def batch_at(self, trials: Array) -> Batch:
        points = (trials * self.units[:, None]).reshape(-1, self.packing.size)
        return self.batch.with_raws(self.packing.unpack(points)).screened(self.goal)

    def heights(self, trials: Array) -> Array:
        """The margin; outside the hypotheses, how far they are from holding, so that a descent heads for them first."""
        found = self.batch_at(trials).screening
        inside = np.minimum(found.margin, _OUTSIDE / 2)
        return np.where(found.met, inside, _OUTSIDE + found.shortfall).reshape(len(trials), -1)

    def slopes(self, points: Array, heights: Array, difference: Array) -> Array:
        """One-sided at the edge of the hypotheses, where they then point along the edge or inward."""
        offsets = difference[:, None, None] * np.eye(self.packing.size)
        changes = self.heights(points[:, None] + np.hstack([offsets, -offsets])) - heights[:, None]
        up, down = np.split(changes, 2, axis=1)
        leaves_up, leaves_down = up > 1, down > 1
        one_sided = np.where(leaves_up, np.where(leaves_down, 0, np.maximum(-down, 0)), np.minimum(up, 0))
        return np.where(leaves_up | leaves_down, one_sided, (up - down) / 2) / difference[:, None]


def _minimised(landscape: _Landscape, points: Array, rounds: int) -> Array:
    count = len(points)
    heights = landscape.heights(points[:, None])[:, 0]
    gradients = landscape.slopes(points, heights, np.full(count, _COARSEST_DIFFERENCE))
    inverse_hessians = _for_steps_of(_FIRST_STEP, gradients)
    stalls = np.zeros(count)
    for _ in within(Descent.WORK, range(rounds)):
        directions = -(inverse_hessians @ gradients[:, :, None])[:, :, 0]
        trials = np.clip(points[:, None] + _STEP_LENGTHS[:, None] * directions[:, None], -_FARTHEST, _FARTHEST)
        found = landscape.heights(trials)
        best, lowest = trials[np.arange(count), found.argmin(axis=1)], found.min(axis=1)
        is_lower = lowest < heights
        stalls = np.where(heights - lowest > _PROGRESS * abs(heights % _OUTSIDE) + 1e-16, 0, stalls + 1)
        moves = np.where(is_lower[:, None], best - points, 0)
        points, heights = points + moves, np.minimum(heights, lowest)
        if heights.min() < _CLEAR_VIOLATION or (stalls >= _STALLS).all():
            break
        difference = np.clip(abs(moves).max(axis=1) / 100, _FINEST_DIFFERENCE, _COARSEST_DIFFERENCE)
        previous, gradients = gradients, landscape.slopes(points, heights, difference)
        updated = _updated(inverse_hessians, moves[:, :, None], (gradients - previous)[:, :, None])
        is_useful = is_lower & np.isfinite(updated).all(axis=(1, 2))
        inverse_hessians = np.where(is_useful[:, None, None], updated, _for_steps_of(_STEP_AFTER_RESTART, gradients))
    return points


def _for_steps_of(length: float, gradients: Array) -> Array:
    """Inverse Hessians that make the next step one of that length, straight downhill."""
    lengths: Array = np.linalg.norm(gradients, axis=1)[:, None, None]
    return np.eye(gradients.shape[1]) * length / (lengths + 1e-13)


def _updated(inverse_hessians: Array, s: Array, y: Array) -> Array:
    """The BFGS formula, for the move s and the change y of the gradient. It is skipped where the height bends down."""
    bend = transposed(s) @ y
    is_convex = bend > 1e-10 * np.linalg.norm(s, axis=1, keepdims=True) * np.linalg.norm(y, axis=1, keepdims=True)
    rho, hy = np.where(is_convex, 1 / np.where(is_convex, bend, 1), 0), inverse_hessians @ y
    change = (1 + rho * (transposed(y) @ hy)) * (s @ transposed(s)) - hy @ transposed(s) - s @ transposed(hy)
    return inverse_hessians + rho * change
