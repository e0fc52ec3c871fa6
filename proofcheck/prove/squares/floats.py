"""The part of a semidefinite program that is done in floats: asking Clarabel, and reading a range off its answer."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from proofcheck.budgets.prover import GramSolver

Floats = NDArray[np.float64]

_SMALLEST_SCALE = 1e-12
"""So that an equation without unknowns is not divided by zero."""
_COST_STRIDE, _COST_PERIOD, _COST_STEP = 7, 11, 1 / 16
"""Costs that differ from block to block, in a fixed irregular pattern, leave a linear program one best corner."""
_PIVOT_DIGITS = 2
"""Entries that agree to these digits count as equal, so that noise does not choose the pivot."""


class Unknown(NamedTuple):
    """An entry of a Gram matrix, on or above its diagonal."""

    block: int
    row: int
    column: int

    @property
    def is_diagonal(self) -> bool:
        """Any other stands in its matrix twice."""
        return self.row == self.column


def approximate_solution(
    augmented: Floats, unknowns: list[Unknown], sizes: list[int], *, sparse: bool
) -> list[Floats] | None:
    """Semidefinite matrices of these sizes that solve linear equations, given with their right side as last column.

    For a sparse solution the sum of the traces is minimised. The unknowns go column by column, as Clarabel wants them.
    """
    # They are slow to load, and an identity needs neither.
    import clarabel
    from scipy.sparse import csc_matrix

    height, width = len(augmented), len(unknowns)
    # Clarabel holds an entry off the diagonal times the root of 2.
    stretch = np.array([1.0 if unknown.is_diagonal else 2**0.5 for unknown in unknowns])
    left = augmented[:, :width] / stretch
    scale = np.abs(left).max(axis=1, initial=_SMALLEST_SCALE)
    left, right = left / scale[:, None], augmented[:, width] / scale
    # Below the equations stands minus the identity, which puts the unknowns themselves into the cones.
    rows, columns = np.nonzero(left)
    positions = np.r_[rows, height + np.arange(width)], np.r_[columns, np.arange(width)]
    constraints = csc_matrix((np.r_[left[rows, columns], -np.ones(width)], positions))
    cones = [clarabel.ZeroConeT(height)]
    cones += [clarabel.PSDTriangleConeT(size) if size > 1 else clarabel.NonnegativeConeT(1) for size in sizes if size]
    costs = np.array([_cost(unknown, sizes) for unknown in unknowns]) if sparse else np.zeros(width)

    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, GramSolver.MOST_ITERATIONS
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = GramSolver.TOLERANCE
    no_quadratic_cost, bounds = csc_matrix((width, width)), np.r_[right, np.zeros(width)]
    answer = clarabel.DefaultSolver(no_quadratic_cost, costs, constraints, bounds, cones, settings).solve()

    status, values = clarabel.SolverStatus, np.array(answer.x)
    infeasible = (status.PrimalInfeasible, status.DualInfeasible)
    almost_infeasible = (status.AlmostPrimalInfeasible, status.AlmostDualInfeasible)
    is_close = np.abs(left @ values - right).max() < GramSolver.LARGEST_RESIDUAL
    if answer.status in infeasible + almost_infeasible or not is_close:
        return None
    matrices = [np.zeros((size, size)) for size in sizes]
    for (block, row, column), value in zip(unknowns, values / stretch, strict=True):
        matrices[block][row, column] = matrices[block][column, row] = value
    return matrices


def _cost(unknown: Unknown, sizes: list[int]) -> float:
    """The trace, with ties between blocks of size 1 broken."""
    if not unknown.is_diagonal:
        return 0.0
    if sizes[unknown.block] > 1:
        return 1.0
    return 1 + (_COST_STRIDE * unknown.block % _COST_PERIOD) * _COST_STEP


def rounded_range(matrix: Floats, negligible: float) -> list[list[Fraction]] | None:
    """Rows in echelon form that span the range of a symmetric matrix; None unless they are near simple fractions."""
    values, vectors = np.linalg.eigh(matrix)
    rows = vectors[:, values > negligible].T.copy()
    if len(rows) == len(matrix):
        return [[Fraction(i == j) for j in range(len(rows))] for i in range(len(rows))]
    for k in range(len(rows)):
        pivot = int(np.abs(rows[k]).round(_PIVOT_DIGITS).argmax())
        rows[k] /= rows[k, pivot]
        others = np.arange(len(rows)) != k
        rows[others] -= np.outer(rows[others, pivot], rows[k])
    rounded = [[_simple_fraction(value) for value in row] for row in rows]
    largest = GramSolver.FACE_DENOMINATORS[-1]
    return None if any(value.denominator > largest for row in rounded for value in row) else rounded


def _simple_fraction(value: float) -> Fraction:
    """The simplest fraction that is nearer than chance would bring it; otherwise the float itself."""
    for largest in GramSolver.FACE_DENOMINATORS:
        guess = Fraction(value).limit_denominator(largest)
        if abs(guess - value) < GramSolver.FACE_TOLERANCE / guess.denominator**2:
            return guess
    return Fraction(value)
