"""A cheap look in floats at the shape of a function near a batch of points. It settles nothing."""

from __future__ import annotations

import numpy as np

from proofcheck.budgets.analysis import Minima
from proofcheck.core.terms import Term
from proofcheck.numbers.system import largest
from proofcheck.numbers.values import SOUND, Array
from proofcheck.ops.analysis.exact_instances import values_in
from proofcheck.ops.analysis.space import Space
from proofcheck.ops.analysis.valleys import gradients
from proofcheck.ops.registry import Evaluation

# Central differences of the gradient at this step keep about ten digits.
_STEP = 1e-6
# A gradient below this share of its scale may be zero but for rounding.
_FLAT = 1e-9
# Keeps a scale of zero out of a divisor.
_TINY = 1e-300


def _slopes(evaluate: Evaluation, terms: list[Term], count: int) -> tuple[Array, Array] | None:
    """The gradient as rows, NaN where it is undefined, and its scale."""
    values = [evaluate(term) for term in terms]
    if any(value.data is None for value in values):
        return None
    rows = np.hstack([np.broadcast_to(v.data.reshape(len(v.data), -1), (count, v.data[0].size)) for v in values])
    for value in values:
        if value.state is not None:
            rows = np.where((value.state > SOUND)[:, None], np.nan, rows)
    return rows, np.broadcast_to(sum(value.scale for value in values), count) + _TINY


def curvatures(space: Space, function: Term, origins: Array) -> tuple[Array, Array]:
    """The least and greatest eigenvalues of the Hessian, scale-free; both 0 where it is not known.

    On a slope the function falls one way and rises the other, so there the slope's size stands for both.
    """
    values = values_in(space.evaluate, function)
    count = max([len(origins), *map(len, values.values())])
    origins, terms = np.broadcast_to(origins, (count, space.count)), gradients(space, function)
    found = None if not terms else _slopes(space.at(origins), terms, count)
    if terms is None or found is None:
        return np.zeros(count), np.zeros(count)
    steepness = np.abs(found[0]).max(axis=1, initial=0) / found[1]
    high = np.where(steepness > _FLAT, steepness, 0)
    low = -high
    flat = np.flatnonzero(steepness <= _FLAT)[: Minima.SCREENED_HESSIANS]
    if len(flat) and space.count <= Minima.SCREENED_COORDINATES:
        rows = flat.repeat(2 * space.count)
        steps = _STEP * np.vstack([np.eye(space.count), -np.eye(space.count)])
        moved = space.values((origins[flat, None] + steps).reshape(len(rows), -1))
        others = {slot: array if len(array) == 1 else array[rows] for slot, array in values.items()}
        near = _slopes(space.evaluate.restarted(space.evaluate.system, others | moved), terms, len(rows))
        if near is not None:
            sides = np.nan_to_num(near[0]).reshape(len(flat), 2, space.count, -1)
            hessians = (sides[:, 0] - sides[:, 1]) / (2 * _STEP)
            # The scale of the gradient stands in the divisor too, or rounding alone would pass for curvature.
            scale = largest(hessians) + found[1][flat] + _STEP
            spectra = np.linalg.eigvalsh((hessians + hessians.swapaxes(1, 2)) / (2 * scale[:, None, None]))
            low[flat], high[flat] = spectra[:, 0], spectra[:, -1]
    return low, high
