"""Guesses in floats at the multipliers of `subgradients`, or else at a direction of descent. They settle nothing.

Each search gets the function's slope in the coordinates and then the unknowns, the slopes of the kinks' arguments as
rows, and the number of coordinates. Multipliers y must make `slope + y @ slopes` zero in the coordinates; in the
unknowns, that sum gives the weights.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from proofcheck.budgets.analysis import Kinks
from proofcheck.numbers.forms import null_space, rounded, zeros
from proofcheck.numbers.values import Array

# Relative to the greatest slope. The solver's own tolerance is 1e-7.
_CLEAR_MARGIN = 1e-6
# Projections aim this far inside the weights, so that they arrive within them after finitely many steps.
_SHRINKAGE = 1 - 2**-12
_BITS = 50


class Ball(NamedTuple):
    """Where the multipliers of one kink must lie."""

    rows: slice
    shape: tuple[int, ...]
    places: range
    """Of its weights."""
    side: int | None
    """For an absolute value, the sign that its argument is taken to have."""


class Guess(NamedTuple):
    multipliers: Array | None = None
    descent: Array | None = None
    """Up to its sign."""


def by_linear_program(slope: Array, slopes: Array, count: int, balls: list[Ball]) -> Guess:
    """For absolute values: as far within the bounds as can be. Bounds that must be met with equality are, exactly."""
    from scipy.optimize import linprog

    scale = abs(slope).max() or 1
    # A row r stands for r @ (y, 1), which is zero in an equation and not positive in a bound.
    table = np.vstack([slopes, slope / scale]).T
    equations, bounds = table[:count], zeros(0, len(slopes) + 1)
    for ball in balls:
        for side in (1, -1) if ball.side is None else (ball.side,):
            row = -table[ball.places[0]]
            row[ball.rows] += side
            bounds = np.vstack([bounds, row])
    while len(bounds):
        equal, below = equations.astype(float), bounds.astype(float)
        # The last variable is the margin, which is made as large as it can be.
        found = linprog(
            np.r_[np.zeros(len(slopes)), -1],
            A_ub=np.c_[below[:, :-1], np.ones(len(below))],
            b_ub=-below[:, -1],
            A_eq=np.c_[equal[:, :-1], np.zeros(len(equal))],
            b_eq=-equal[:, -1],
            bounds=[(None, None)] * len(slopes) + [(None, 1)],
        )
        if not found.success:
            return Guess()
        if found.x[-1] > _CLEAR_MARGIN:
            return Guess(_solution_near(equations, rounded(found.x[:-1], _BITS), scale))
        descent = rounded(found.eqlin.marginals[:count], _BITS)
        if found.x[-1] < -_CLEAR_MARGIN:
            return Guess(descent=descent)
        binding = np.abs(found.ineqlin.marginals) > _CLEAR_MARGIN
        equations, bounds = np.vstack([equations, bounds[binding]]), bounds[~binding]
        if not binding.any() or _solution_near(equations, zeros(len(slopes)), scale) is None:
            # The margin was too small for floats, and on the wrong side if these equations contradict each other.
            return Guess(descent=descent)
    return Guess(_solution_near(equations, zeros(len(slopes)), scale))


def _solution_near(equations: Array, guess: Array, scale: Any) -> Array | None:
    """An exact solution, times the scale, that keeps the entries of the guess that the equations leave free."""
    basis, pivots = null_space(equations)
    if len(guess) in pivots:
        return None
    solution: Array = np.delete(np.append(guess, 1), pivots) @ basis
    return solution[:-1] * scale


def by_projections(slope: Array, slopes: Array, count: int, balls: list[Ball]) -> Guess:
    """Project onto the balls and onto the equations in turn. If they do not meet, the gap shows a way down."""
    scale = abs(slope).max() or 1
    rough, rows = (slope / scale).astype(float), slopes.astype(float)
    inverse = np.linalg.pinv(rows[:, :count])
    within = np.zeros(len(rows))
    for _ in range(Kinks.PROJECTIONS):
        cancelling = within - (rough[:count] + within @ rows[:, :count]) @ inverse
        weights = (rough + cancelling @ rows) * _SHRINKAGE
        within = cancelling.copy()
        for ball in balls:
            within[ball.rows] = _projected(cancelling[ball.rows].reshape(ball.shape), weights[ball.places]).ravel()
        if np.abs(within - cancelling).max() < _CLEAR_MARGIN:
            break
    gap = inverse @ (cancelling - within)
    return Guess(rounded(cancelling, _BITS) * scale, rounded(gap / (np.abs(gap).max() or 1), _BITS))


def _projected(matrix: Array, weights: Array) -> Array:
    """The nearest matrix none of whose sums of greatest singular values exceeds that of the weights."""
    if min(matrix.shape) == 1:
        length = np.linalg.norm(matrix)
        return matrix if length <= weights[0] or not length else matrix * max(weights[0], 0) / length
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    top = len(weights)
    values[:top] -= np.maximum(_nearest_decreasing(values[:top] - weights), 0)
    nearest: Array = (left * values) @ right
    return nearest


def _nearest_decreasing(values: Array) -> Array:
    """Isotonic regression, by its formula in means of runs. SciPy has it only from 1.12."""
    places, sums = range(len(values)), [0.0, *np.cumsum(values)]

    def greatest_mean(start: int, reaching: int) -> float:
        return max((sums[end + 1] - sums[start]) / (end + 1 - start) for end in places[reaching:])

    return np.array([min(greatest_mean(start, place) for start in places[: place + 1]) for place in places])
