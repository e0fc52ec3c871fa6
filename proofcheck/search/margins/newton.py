"""Finishing a descent in high precision, for violations far below the rounding error of floats."""

from __future__ import annotations

import numpy as np
from flint import fmpq

from proofcheck.budgets.search import Descent
from proofcheck.numbers.certified import certified, midpoint
from proofcheck.numbers.system import Unable, entrywise
from proofcheck.numbers.values import Array
from proofcheck.search.hypotheses.packing import Packing
from proofcheck.search.sampling.batches import Batch
from proofcheck.semantics.certifier import evaluator_for
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance, rational

_FLOAT_STEP = 1e-4
"""Of the second differences, relative to the largest entry: the fourth root of the precision of floats."""
_NEVER_ZERO = fmpq(1, 2**300)


def polished(goal: Goal, batch: Batch, row: int, digits: int) -> Instance | None:
    """Newton's method on the gap of an inequality. Floats suffice for its Hessian; its gradient is exact."""
    if goal.conclusion.op not in ("le", "lt", "ge", "gt"):
        return None
    low, high = goal.conclusion.args if goal.conclusion.op in ("le", "lt") else reversed(goal.conclusion.args)
    start = {name: array[[row]] for name, array in batch.raws.items()}
    packing = Packing(start)
    centre, size = packing.pack(start)[0], packing.size
    unit = abs(centre).max()
    if size > Descent.MOST_VARIABLES_FOR_NEWTON or not unit:
        return None

    def at(points: Array) -> Batch:
        return batch.with_raws(packing.unpack(points), row)

    def gaps(points: Array) -> Array:
        instances = at(points).instances(range(len(points)))
        with certified(2 * digits) as system:
            evaluate = evaluator_for(system, instances)
            small, large = evaluate(low), evaluate(high)
            if small.state is not None or large.state is not None:
                raise Unable("a gap")
            a, b = (np.broadcast_to(entrywise(midpoint, side.data).ravel(), len(points)) for side in (small, large))
            return (b - a) / (abs(a) + abs(b) + _NEVER_ZERO)

    steps = _FLOAT_STEP * unit * np.eye(size)
    corners = [centre + a * steps[:, None] + b * steps[None] for a in (1, -1) for b in (1, -1)]
    margins = at(np.reshape(corners, (-1, size))).screened(goal).screening.margin.reshape(4, size, size)
    if not np.isfinite(margins).all():
        return None
    hessian = (margins[0] - margins[1] - margins[2] + margins[3]) / (2 * _FLOAT_STEP * unit) ** 2
    # A margin is scale-free, so its Hessian is singular along the point itself.
    inverse = np.linalg.pinv(hessian, rcond=1e-5, hermitian=True)
    point, nudge = entrywise(rational, centre), rational(float(unit)) / 2 ** (2 * digits)
    offsets = np.vstack([np.zeros(size, dtype=int), np.eye(size, dtype=int)]).astype(object) * nudge
    try:
        for _ in range(Descent.NEWTON_ROUNDS):
            found = gaps(point + offsets)
            if found[0] < 0:
                break
            gradient = entrywise(float, (found[1:] - found[0]) / nudge).astype(float)
            point = point - entrywise(rational, inverse @ gradient)
    except (Unable, OverflowError, ValueError):
        return None
    return at(point[None]).instances([0])[0]
