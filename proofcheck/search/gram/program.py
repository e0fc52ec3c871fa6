"""A problem as a semidefinite program in floats. Its answers only propose.

A point lists the constant 1, the scalars, and the upper triangle of the Gram matrix of the basis. The constant is an
unknown too, which makes every constraint homogeneous; so a point can be held within a bounded set without excluding
any solution, and is divided by its first entry afterwards.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from proofcheck.budgets.search import Gram
from proofcheck.numbers.meter import METER
from proofcheck.numbers.values import Array
from proofcheck.search.gram.problem import CONSTANT, Bound, Combination, Constraint, Problem

_NOISE = 1e-8
"""The solver's error in a constraint of length 1, on the bounded set of points."""
_LEAST_WEIGHT = 1e-3
"""The share of the largest multiplier from which an inequality counts as one that leaves no slack."""
_RIDGE = 1e-3
"""Added to the Gram matrix, relative to its trace, before it is inverted to weigh the next round of rank reduction."""
_LARGEST = 10**100
"""A long run raises its parameters beyond the range of floats. The program only proposes, so it may cut them off."""


def _as_float(coefficient: Any) -> float:
    return float(max(-_LARGEST, min(coefficient, _LARGEST)))


class Point(NamedTuple):
    gram: Array
    """Of the problem's basis."""
    scalars: Array


class _Answer(NamedTuple):
    point: Array
    value: float
    multipliers: Array
    """Of the inequalities."""


class Program:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.rank = problem, len(problem.basis)
        self._scalar_place = {name: 1 + k for k, name in enumerate(problem.scalars)}
        self._gram_start = 1 + len(problem.scalars)
        # Clarabel reads the upper triangle by columns, with the entries off the diagonal stretched by sqrt(2).
        self._columns, self._rows = np.tril_indices(self.rank)
        self._stretch = np.where(self._rows == self._columns, 1, np.sqrt(2))
        self.width = self._gram_start + len(self._rows)
        self._coordinates = {name: np.array(problem.coordinates(name)) for name in problem.vectors}
        self.constraints: list[Constraint] = []
        """The problem's, without those that always hold; an inequality found to have no slack becomes an equation."""
        rows = []
        for constraint in [Constraint({CONSTANT: 1}, ">"), *problem.constraints]:
            row = self._row(constraint.form)
            if row.any() or constraint.relation == ">":
                self.constraints.append(constraint)
                rows.append(_unit_length(row))
        self._matrix = np.array(rows)

    def _row(self, form: Combination) -> Array:
        row, square = np.zeros(self.width), np.zeros((self.rank, self.rank))
        for monomial, coefficient in form.items():
            if len(monomial) == 2:
                square += _as_float(coefficient) * np.outer(*[self._coordinates[name] for name in monomial])
            else:
                row[self._scalar_place[monomial[0]] if monomial else 0] = _as_float(coefficient)
        METER.work += 1 + len(form) // 2
        return row + self._inner_product_with((square + square.T) / 2)

    def _inner_product_with(self, symmetric: Array) -> Array:
        """The row that takes a point to the inner product of its Gram matrix with this one."""
        return np.concatenate([np.zeros(self._gram_start), symmetric[self._rows, self._columns] * self._stretch])

    def _gram(self, point: Array) -> Array:
        gram = np.zeros((self.rank, self.rank))
        gram[self._rows, self._columns] = gram[self._columns, self._rows] = point[self._gram_start :] / self._stretch
        return gram

    def _unpacked(self, point: Array) -> Point:
        return Point(self._gram(point) / point[0], point[1 : self._gram_start] / point[0])

    @property
    def _is_equation(self) -> Array:
        return np.array([constraint.relation == "==" for constraint in self.constraints])

    @property
    def price(self) -> int:
        """The work of one solution, which goes into factoring a matrix with a dense block for the Gram entries."""
        dense = len(self._rows)
        entries = int(np.count_nonzero(self._matrix)) + self.width
        return Gram.SOLVER_WORK + (dense + 1) * (dense * dense + entries) // Gram.PRODUCTS_PER_WORK + entries // 2

    def worst_ratio(self, bound: Bound) -> float | None:
        """The supremum of `low / high` where `high` is positive, if the solver finds it to be finite."""
        low, high = self._row(bound.low), self._row(bound.high)
        length = np.linalg.norm(high)
        answer = self._maximise(low / length, normalised=high / length) if length else None
        return answer.value if answer else None

    def violating(self, bound: Bound) -> Iterator[Point]:
        """Points that break the bound, strictly inside the inequalities: at a low rank, and then at the highest."""
        violation = _unit_length(self._row(bound.violation().form))
        worst = self._maximise(violation)
        if worst is None or worst.value < 10 * _NOISE:
            return
        # Half of the violation is given up for slack, and most of that slack for the freedom to lower the rank.
        inside = self._most_slack([(violation, worst.value / 2)])
        if inside is not None:
            floors, slack = [(violation, worst.value / 4)], inside.value / 20
            if self.price <= Gram.DEAREST_RANK_REDUCTION:
                yield self._unpacked(self._low_rank(inside.point, floors, slack))
            yield self._unpacked(inside.point)
            if centre := self._maximise(np.zeros(self.width), floors, slack):
                yield self._unpacked(centre.point)

    def typical(self, bound: Bound | None, count: int, rng: Generator) -> list[Point]:
        """Points in general position strictly inside, from the middle to near where the bound is tightest."""
        inside = self._most_slack([])
        centre = inside and self._maximise(np.zeros(self.width), slack=inside.value / 4)
        if centre is None:
            return []
        direction = rng.standard_normal(self.width)
        if bound is not None:
            direction = _unit_length(direction) / 10 + _unit_length(self._row(bound.violation().form))
        edge = self._maximise(direction) or centre
        shares = rng.uniform(0, 0.95, count)
        return [self._unpacked((1 - share) * centre.point + share * edge.point) for share in shares]

    def _most_slack(self, floors: list[tuple[Array, float]]) -> _Answer | None:
        """The point with the most slack in its tightest inequality, after those with none have become equations."""
        for _ in range(Gram.ROUNDS_OF_TIGHTENING):
            answer = self._maximise(None, floors)
            if answer is None or answer.value < -_NOISE:
                return None
            if answer.value > _NOISE:
                return answer
            inequalities = np.flatnonzero(~self._is_equation)
            for k in inequalities[answer.multipliers > _LEAST_WEIGHT * answer.multipliers.max()]:
                if self.constraints[k].relation == ">":
                    return None
                self.constraints[k] = Constraint(self.constraints[k].form, "==")
        return None

    def _low_rank(self, point: Array, floors: list[tuple[Array, float]], slack: float) -> Array:
        """The log-determinant heuristic: weigh each direction by the inverse of its share, and minimise again."""
        for _ in range(Gram.ROUNDS_OF_RANK_REDUCTION if self.rank > 1 else 0):
            gram = self._gram(point)
            weights = np.linalg.inv(gram + (_RIDGE * np.trace(gram) + _NOISE) * np.eye(self.rank))
            answer = self._maximise(-_unit_length(self._inner_product_with(weights)), floors, slack)
            if answer is None:
                break
            point = answer.point
            *_, second, first = np.linalg.eigvalsh(self._gram(point))
            if second < 100 * _NOISE * first:
                break
        return point

    def _maximise(
        self,
        objective: Array | None,
        floors: list[tuple[Array, float]] | None = None,
        slack: float = 0,
        normalised: Array | None = None,
    ) -> _Answer | None:
        """Over the points that have this slack in each inequality, and at which each row reaches its floor.

        Without an objective it maximises the slack. The points are those of the bounded set, or else those at which
        the `normalised` row is 1.
        """
        import clarabel
        from scipy import sparse

        METER.work += self.price
        is_equation, identity = self._is_equation, sparse.identity(self.width, format="csr")
        # Each block says that `rows @ point - least` lies in a cone.
        equations = [(self._matrix[is_equation], 0.0)]
        inequalities = [(self._matrix[~is_equation], slack), *[(row[None], floor) for row, floor in floors or []]]
        if normalised is None:
            scalars, trace = identity[: self._gram_start], self._inner_product_with(np.eye(self.rank))
            inequalities += [(scalars, -1.0), (-scalars, -1.0), (-trace[None], -1.0)]
        else:
            equations.append((normalised[None], 1.0))
        blocks = [*equations, *inequalities, (identity[self._gram_start :], 0.0)]
        matrix = sparse.vstack([sparse.csr_matrix(rows) for rows, _ in blocks])
        least = np.concatenate([np.full(rows.shape[0], floor) for rows, floor in blocks])
        first = sum(rows.shape[0] for rows, _ in equations)
        slackened = slice(first, first + int((~is_equation).sum()))
        if objective is None:
            column = np.zeros((len(least), 1))
            column[slackened] = -1
            matrix, objective = sparse.hstack([matrix, column]), np.append(np.zeros(self.width), 1)
        if not (np.isfinite(matrix.data).all() and np.isfinite(objective).all()):
            return None
        cones = [clarabel.ZeroConeT(first), clarabel.NonnegativeConeT(len(least) - first - len(self._rows))]
        if self.rank:
            cones.append(clarabel.PSDTriangleConeT(self.rank))
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads, settings.max_iter = False, 1, Gram.SOLVER_ITERATIONS
        settings.direct_solve_method = "faer"  # The default is slow on the dense block of the Gram matrix.
        settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = _NOISE / 10
        no_squares = sparse.csc_matrix((len(objective), len(objective)))
        found = clarabel.DefaultSolver(no_squares, -objective, -matrix.tocsc(), -least, cones, settings).solve()
        if found.status not in (clarabel.SolverStatus.Solved, clarabel.SolverStatus.AlmostSolved):
            return None
        return _Answer(np.array(found.x[: self.width]), -found.obj_val, np.array(found.z[slackened]))


def _unit_length(row: Array) -> Array:
    return row / (np.linalg.norm(row) or 1)
