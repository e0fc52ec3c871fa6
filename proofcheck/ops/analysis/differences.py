"""A guess in floats at derivatives at kinks, by finite differences. It only chooses the instances to decide exactly."""

from __future__ import annotations

from math import factorial
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.analysis import Kinks, Series
from proofcheck.core.terms import Term
from proofcheck.numbers.system import largest
from proofcheck.numbers.values import SOUND, UNABLE, UNDEFINED, Array, Value
from proofcheck.ops.analysis.differentiability import generic_direction
from proofcheck.ops.analysis.exact_instances import at_rows, values_in
from proofcheck.ops.analysis.space import Space

# The step to the power of the order, which divides the rounding error. A step four times as long gives the accuracy.
_STEP, _COARSER = 2.0**-14, 4
# A stencil has this many points more than the order needs.
_SPARE_POINTS = 3
_ROUNDING = 4 * np.finfo(float).eps
# A quotient that grows by this factor as the step shrinks has no limit. That of a square root doubles.
_DIVERGING = 1.5


class _Estimates(NamedTuple):
    """By instance, direction and entry of the function."""

    values: Array
    errors: Array
    states: Array
    """By instance; UNDEFINED where a quotient diverges or leaves the domain."""


def _one_sided(space: Space, binder: Term, rows: Array, directions: Array, order: int) -> _Estimates | None:
    nodes = np.arange(order + _SPARE_POINTS + 1)
    weights = factorial(order) * np.linalg.inv(np.vander(nodes, increasing=True))[order]
    steps = _STEP ** (1 / order) * np.array([1, _COARSER])
    points = (directions[:, None, None] * np.outer(steps, nodes)[..., None]).reshape(-1, space.count)
    evaluate = at_rows(space.evaluate, binder, rows.repeat(len(points)))
    value = evaluate.binding(space.values(np.tile(points, (len(rows), 1))))(binder.args[1])
    if value.data is None:
        return None
    layout, total = (len(rows), len(directions), len(steps), len(nodes)), len(rows) * len(points)
    samples = np.broadcast_to(value.data, (total, *value.data.shape[1:])).reshape(*layout, -1)
    quotients = np.einsum("rdsne,n,s->srde", samples, weights, steps**-order)
    scales = np.broadcast_to(value.scale, total).reshape(len(rows), -1).max(axis=1)
    rounding = (scales * _ROUNDING * np.abs(weights).sum() / _STEP)[:, None, None]
    fine, coarse = quotients
    diverges = (np.abs(fine) > _DIVERGING * np.abs(coarse) + 100 * rounding).any(axis=(1, 2))
    states = np.broadcast_to(SOUND if value.state is None else value.state, total).reshape(len(rows), -1).max(axis=1)
    return _Estimates(fine, 2 * np.abs(fine - coarse) + rounding, np.where(diverges, UNDEFINED, states))


def guessed_derivatives(space: Space, binder: Term, rows: Array, order: int, entries: int) -> Value:
    """For those rows of a batch, as `derivative_at_origin` lays them out. Their scale covers their error.

    A row is UNDEFINED if its two sides clearly differ, and UNABLE if the budget did not reach it.
    """
    states = np.full(len(rows), UNABLE)
    data, errors = np.zeros((len(rows), entries, space.count)), np.zeros(len(rows))
    size = space.count + entries + sum(array[0].size for array in values_in(space.evaluate, binder).values())

    def affordable(directions: int) -> int:
        return max(Kinks.GUESSED_ENTRIES // (size * directions * 2 * (order + _SPARE_POINTS + 1)), 1)

    line = generic_direction(space.count).astype(float)
    first = np.arange(len(rows))[: affordable(2)]
    sides = _one_sided(space, binder, rows[first], np.array([line, -line]) / np.abs(line).max(), order)
    if sides is None:
        return Value(data, states, scale=errors)
    gaps = np.abs(sides.values[:, 0] - (-1) ** order * sides.values[:, 1]) - sides.errors.sum(axis=1)
    clear = (sides.states == UNDEFINED) | ((sides.states == SOUND) & (gaps > 0).any(axis=1))
    states[first[clear]] = UNDEFINED
    smooth = first[~clear & (sides.states == SOUND)][: affordable(space.count)]
    if len(smooth) and space.count <= Series.COORDINATES:
        slopes = _one_sided(space, binder, rows[smooth], np.eye(space.count), order)
        if slopes is not None:
            data[smooth] = np.where(np.abs(slopes.values) > slopes.errors, slopes.values, 0).swapaxes(1, 2)
            errors[smooth], states[smooth] = largest(slopes.errors), slopes.states
    return Value(data, states, scale=np.maximum(largest(data), errors / space.evaluate.system.noise))
