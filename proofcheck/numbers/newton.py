"""Solving equations in floats, from many starts at once. It proposes, and decides nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from proofcheck.numbers.meter import METER
from proofcheck.numbers.system import transposed
from proofcheck.numbers.values import Array

Residuals = Callable[[Array], tuple[Array, Array]]
"""From points as rows: what must vanish at each (NaN where it has no value), and the magnitudes that cancel in it."""

_STEP, _NEAR_ZERO = 1e-7, 0.01
"""A difference quotient steps by the first times the coordinate, which counts as at least the second."""
_CONVERGED = 1e-15
"""A point with this misfit is left alone."""
_LEAST_MAGNITUDE = 1e-6
"""Lets a residual count as small where all of its parts vanish together."""
_FIRST_DAMPING, _LEAST_DAMPING, _STUCK_DAMPING = 1e-2, 1e-13, 1e3
_WORK_OF_A_ROUND, _ENTRIES_PER_WORK = 20, 50
"""What a round costs on the meter, beside the evaluation of its residuals."""
_LONGEST_STEP, _SHORTENING = 3, 3
"""Relative to the point, and divided by the second for each round without progress. A far root takes several."""
_EASING, _TIGHTENING = 10, 30
"""The damping is divided by the first after a step that helps, and multiplied by the second after any other."""
_PROGRESS, _PATIENCE = 0.9, 5
"""A point is given up after so many rounds in a row that took less than a tenth off its residual."""


class Solutions(NamedTuple):
    points: Array
    misfit: Array
    """The largest residual, relative to its magnitude."""
    slopes: Array
    """For each point, a row for each coordinate with the derivatives of all residuals."""


def solve(residuals: Residuals, starts: Array, movable: Array, rounds: int) -> Solutions:
    """By Levenberg and Marquardt's method. `movable` says which coordinates of each start may change."""
    points = starts.copy()
    errors, misfit, slopes = _linearised(residuals, points, movable)
    damping, slow = np.full(len(points), _FIRST_DAMPING), np.zeros(len(points))
    for _ in range(rounds):
        rows = np.flatnonzero(
            (misfit > _CONVERGED) & np.isfinite(misfit) & (damping < _STUCK_DAMPING) & (slow < _PATIENCE)
        )
        if not len(rows):
            break
        normal = slopes[rows] @ transposed(slopes[rows])
        ridge = damping[rows] * abs(normal).max(axis=(1, 2)) + np.finfo(float).tiny
        move = np.linalg.solve(
            normal + ridge[:, None, None] * np.eye(points.shape[1]), slopes[rows] @ errors[rows, :, None]
        )
        longest = _LONGEST_STEP * (1 + abs(points[rows]).max(axis=1)) / _SHORTENING ** slow[rows]
        overshoot = abs(move).max(axis=(1, 2)) / longest
        trial = points[rows] - move[:, :, 0] / np.maximum(overshoot, 1)[:, None]
        new_errors, new_misfit, new_slopes = _linearised(residuals, trial, movable[rows])
        ratio = np.linalg.norm(new_errors, axis=1) / np.linalg.norm(errors[rows], axis=1)
        better = (ratio < 1) & np.isfinite(new_misfit)
        damping[rows] = np.where(
            better, np.maximum(damping[rows] / _EASING, _LEAST_DAMPING), damping[rows] * _TIGHTENING
        )
        slow[rows] = np.where(better & ((ratio < _PROGRESS) | (overshoot > 1)), 0, slow[rows] + 1)
        moved = rows[better]
        points[moved], errors[moved] = trial[better], new_errors[better]
        misfit[moved], slopes[moved] = new_misfit[better], new_slopes[better]
    return Solutions(points, misfit, slopes)


def _linearised(residuals: Residuals, points: Array, movable: Array) -> tuple[Array, Array, Array]:
    """The residuals, the largest of them relative to its magnitude (infinite if one has no value), and their slopes."""
    count, size = points.shape
    METER.work += _WORK_OF_A_ROUND + count * size * size // _ENTRIES_PER_WORK
    steps = _STEP * (abs(points) + _NEAR_ZERO)
    offsets = np.vstack([np.zeros(size), np.eye(size)]) * steps[:, None]
    found, magnitudes = (
        part.reshape(count, size + 1, -1) for part in residuals((points[:, None] + offsets).reshape(-1, size))
    )
    errors = found[:, 0]
    slopes = np.nan_to_num((found[:, 1:] - found[:, :1]) / steps[:, :, None], posinf=0, neginf=0) * movable[:, :, None]
    misfit = (abs(errors) / (_LEAST_MAGNITUDE + magnitudes[:, 0])).max(axis=1)
    # Larger slopes would overflow when they are squared.
    usable = np.isfinite(misfit) & (abs(slopes).max(axis=(1, 2)) < 1e100)
    return errors, np.where(usable, misfit, np.inf), slopes
