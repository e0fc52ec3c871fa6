"""Driving the margin down by mutation and selection. A probability has jumps and flat parts, where a descent stalls."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.numbers.meter import within
from proofcheck.numbers.values import Array
from proofcheck.search.models.evolution import mutated
from proofcheck.search.outcomes.batches import OutcomeBatch
from proofcheck.search.sampling.batches import TIE
from proofcheck.semantics.goal import Goal

_TIED, _OUTSIDE = 2.0, 3.0
"""The heights of a row whose sides agree, which is mostly degenerate, and of one that is not usable."""
_CLEAR_VIOLATION = -1e-6


def heights(goal: Goal, batch: OutcomeBatch) -> Array:
    found = batch.screening
    inside = np.where(abs(found.margin) < TIE, _TIED, np.minimum(found.margin, 1))
    return np.where(found.usable, inside, _OUTSIDE + found.shortfall)


def evolved(
    goal: Goal, batch: OutcomeBatch, rng: Generator, until_met: bool = False, work: int = Outcomes.WORK_OF_AN_EVOLUTION
) -> OutcomeBatch:
    """The last generation."""
    lowest, idle = np.inf, 0
    for _ in within(work, range(Outcomes.GENERATIONS if batch.raws else 0)):
        current = heights(goal, batch)
        low = float(current.min())
        idle = 0 if low < lowest - Outcomes.PROGRESS * abs(low % _OUTSIDE) else idle + 1
        lowest = min(low, lowest)
        if low < (_OUTSIDE if until_met else _CLEAR_VIOLATION) or idle == Outcomes.IDLE_GENERATIONS:
            break
        parents = np.resize(
            np.argsort(current, kind="stable")[: Outcomes.PARENTS], max(batch.count, 4 * Outcomes.PARENTS)
        )
        batch = batch.with_raws(mutated(batch.raws, parents, rng)).screened(goal)
    return batch
