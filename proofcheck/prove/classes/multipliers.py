"""Multipliers that are rational in the parameters.

The linear equations leave a few of them free. Each is then fixed by a condition that a tight proof would meet, such as
that an entry or a minor of the Gram matrix vanishes or is largest. The samples tell which conditions can be met.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations
from math import prod
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.functions import OneStep
from proofcheck.prove.classes.program import RIGHT, Condition, Program
from proofcheck.prove.classes.region import Region
from proofcheck.prove.classes.rows import (
    NOUGHT,
    UNITY,
    VARIABLES,
    Polynomial,
    by_powers,
    combination,
    common_factor,
    common_multiple,
    constant,
    variables_of,
)

Matrix = list[list[Polynomial]]


class Solution(NamedTuple):
    """The multiplier of each column, over one denominator. They are linear in the variables of the free columns."""

    values: dict[int, Polynomial]
    denominator: Polynomial
    free: dict[int, int]

    def meeting(self, condition: Polynomial) -> Solution:
        """With one free variable less, where a polynomial that is linear in them vanishes."""
        slopes = {v: by_powers(condition, v)[1] for v in variables_of(condition) if v in self.free}
        variable = min(slopes, key=lambda v: (slopes[v].total_degree(), len(slopes[v])))
        values = {c: slopes[variable] * v - v.derivative(variable) * condition for c, v in self.values.items()}
        free = {v: column for v, column in self.free.items() if v != variable}
        return _in_lowest_terms(Solution(values, self.denominator * slopes[variable], free))

    def condition(self, poly: Polynomial) -> Condition:
        slopes = {column: poly.derivative(variable) for variable, column in self.free.items()}
        return {**slopes, RIGHT: poly.subs(dict.fromkeys(self.free, 0))}

    def degree(self, poly: Polynomial) -> int:
        """In the free variables."""
        return max((sum(exponents[variable] for variable in self.free) for exponents in poly.monoms()), default=0)


def _in_lowest_terms(solution: Solution) -> Solution:
    shared = common_factor([solution.denominator, *solution.values.values()])
    shared *= solution.denominator.leading_coefficient()
    values = {column: value / shared for column, value in solution.values.items()}
    return Solution(values, solution.denominator / shared, solution.free)


class Chooser:
    """Chooses the multipliers of some facts."""

    def __init__(self, program: Program, region: Region, facts: Sequence[int]) -> None:
        self._program, self._region, self._facts = program, region, facts
        self._signed = [fact for fact in facts if fact not in program.layout.equations]
        self._vectors = program.vectors(facts)
        self._trials = OneStep.MOST_CONDITIONS

    def solutions(self) -> Iterator[Solution]:
        """Without free variables. They may still have a wrong sign somewhere."""
        if general := self._general():
            yield from self._completed(general, [])

    def matrices(self, solution: Solution) -> list[tuple[list[int], Matrix]]:
        """The vectors and the numerators of each Gram matrix."""
        return [
            (used, [[solution.values[block[min(i, j), max(i, j)]] for j in used] for i in used])
            for block, used in zip(self._program.layout.blocks, self._vectors, strict=True)
        ]

    def _general(self) -> Solution | None:
        """All solutions of the linear equations, by elimination without fractions."""
        layout = self._program.layout
        blocks = zip(layout.blocks, self._vectors, strict=True)
        entries = [column for block, used in blocks for pair, column in block.items() if set(pair) <= set(used)]
        columns = [*entries, *[fact for fact in self._facts if fact not in self._signed], *self._signed]
        by_key: dict[object, Condition] = {key: {RIGHT: -value} for key, value in layout.goal.items()}
        for column in columns:
            for key, value in layout.columns[column].items():
                by_key.setdefault(key, {})[column] = value
        pending, solved = list(by_key.values()), dict[int, Condition]()
        for column in columns:
            if having := [row for row in pending if column in row]:
                pivot = min(having, key=lambda row: (row[column].total_degree(), len(row)))
                pending = [_without(row, pivot, column) for row in pending if row is not pivot]
                solved = {other: _without(row, pivot, column) for other, row in solved.items()} | {column: pivot}
        free = [column for column in columns if column not in solved]
        if any(pending) or len(free) > OneStep.MOST_FREE_MULTIPLIERS:
            return None
        variables = dict(enumerate(free, OneStep.MOST_PARAMETERS))
        known = {RIGHT: UNITY} | {column: VARIABLES[variable] for variable, column in variables.items()}
        denominator = common_multiple(row[column] for column, row in solved.items())
        values = {column: denominator * known[column] for column in free}
        for column, row in solved.items():
            rest = sum((value * known[other] for other, value in row.items() if other != column), NOUGHT)
            values[column] = -rest * (denominator / row[column])
        return _in_lowest_terms(Solution(values, denominator, variables))

    def _completed(self, solution: Solution, conditions: list[Condition]) -> Iterator[Solution]:
        if not solution.free:
            yield solution
            return
        if forced := self._forced(solution):
            yield from self._completed(solution.meeting(forced), [*conditions, solution.condition(forced)])
            return
        seen = set[str]()
        for candidate in self._candidates(solution, conditions):
            for factor, _ in candidate.factor()[1] if solution.degree(candidate) else ():
                if solution.degree(factor) == 1 and str(factor) not in seen and self._trials > 0:
                    seen.add(str(factor))
                    self._trials -= 1
                    more = [*conditions, solution.condition(factor)]
                    if self._program.is_feasible(self._facts, more):
                        yield from self._completed(solution.meeting(factor), more)
            if self._trials <= 0:
                return

    def _forced(self, solution: Solution) -> Polynomial | None:
        """An entry beside a zero on the diagonal."""
        rows = [row for _, matrix in self.matrices(solution) for place, row in enumerate(matrix) if not row[place]]
        return next((entry for row in rows for entry in row if solution.degree(entry)), None)

    def _candidates(self, solution: Solution, conditions: list[Condition]) -> Iterator[Polynomial]:
        """Polynomials of which a factor may vanish, the simplest first."""
        matrices = [self._independent(matrix, solution) for _, matrix in self.matrices(solution)]
        yield from (row[place] for matrix in matrices for place, row in enumerate(matrix))
        yield from (solution.values[fact] for fact in self._signed)
        for matrix in [matrix for _, matrix in self.matrices(solution)]:
            # Where only the difference of two vectors matters, their rows cancel.
            yield from (
                matrix[i][i] + matrix[i][j]
                for i, j in permutations(range(len(matrix)), 2)
                if _cancel(matrix, i, j, solution)
            )
        for size in range(2, OneStep.LARGEST_MINOR + 1):
            for matrix in matrices:
                for places in combinations(range(len(matrix)), size):
                    self._region.scope.spend(OneStep.PRICE_OF_A_MINOR)
                    minor = _determinant([[matrix[i][j] for j in places] for i in places])
                    for factor, _ in minor.factor()[1] if solution.degree(minor) else ():
                        yield from map(factor.derivative, solution.free)
                        yield factor
            if size == 2:
                yield from (entry for matrix in matrices for row in matrix for entry in row)
                if self._program.is_feasible(self._facts, conditions):
                    yield from [self._rounded(variable, column) for variable, column in solution.free.items()]
        for variable in solution.free:
            yield from (VARIABLES[variable], VARIABLES[variable] - 1)

    def _rounded(self, variable: int, column: int) -> Polynomial:
        """That a multiplier is the simple multiple of a product of powers of parameters that it is at the samples."""
        values, points = self._program.found[:, column], self._program.samples.points
        varying = sorted({v for form in self._program.layout.columns for p in form.values() for v in variables_of(p)})
        if not values.all() or not points[:, varying].all():
            return NOUGHT
        logarithms = np.c_[np.ones(len(points)), np.log(np.abs(points[:, varying]))]
        powers = np.linalg.lstsq(logarithms, np.log(np.abs(values)), rcond=None)[0][1:].round().astype(int).tolist()
        if max(map(abs, powers), default=0) > OneStep.MOST_PARAMETERS:
            return NOUGHT
        factor = Fraction(float(np.mean(values / np.prod(points[:, varying] ** np.array(powers), axis=1))))
        fractions = (factor.limit_denominator(most) for most in range(1, OneStep.GUESSED_DENOMINATOR))
        simple = next((each for each in fractions if abs(each - factor) < OneStep.GUESSED_ACCURACY * abs(factor)), None)
        if not simple:
            return NOUGHT
        top, bottom = (
            prod((VARIABLES[v] ** max(side * power, 0) for v, power in zip(varying, powers, strict=True)), start=UNITY)
            for side in (1, -1)
        )
        return bottom * VARIABLES[variable] - constant(simple) * top

    def _independent(self, matrix: Matrix, solution: Solution) -> Matrix:
        """Without the rows that depend on others whatever the free variables are, as where only differences matter."""
        samples, kept = self._program.samples, list[int]()
        parts = [[part for entry in row for part in solution.condition(entry).values()] for row in matrix]
        rows = np.array([[samples.values(part)[0] for part in row] for row in parts])
        for place in range(len(matrix)):
            together = rows[[*kept, place]]
            if np.linalg.matrix_rank(together, OneStep.NEGLIGIBLE * np.linalg.norm(together, 2)) > len(kept):
                kept.append(place)
        return [[matrix[i][j] for j in kept] for i in kept]


def _cancel(matrix: Matrix, first: int, second: int, solution: Solution) -> bool:
    """Whether two rows are opposite in all entries that have no free variable."""
    sums = [a + b for a, b in zip(matrix[first], matrix[second], strict=True)]
    return all(solution.degree(each) or not each for each in sums)


def _without(row: Condition, pivot: Condition, column: int) -> Condition:
    if column not in row:
        return row
    found = combination((pivot[column], row), (-row[column], pivot))
    shared = common_factor(found.values()) * pivot[column].leading_coefficient()
    return {other: value / shared for other, value in found.items()}


def _determinant(matrix: Matrix) -> Polynomial:
    """By Bareiss' elimination. It is taken as 0 where a leading minor is."""
    previous = UNITY
    while len(matrix) > 1 and matrix[0][0]:
        (pivot, *top), *rest = matrix
        matrix = [[(pivot * a - row[0] * b) / previous for a, b in zip(row[1:], top, strict=True)] for row in rest]
        previous = pivot
    return matrix[0][0]
