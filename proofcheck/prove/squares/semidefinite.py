"""Semidefinite Gram matrices with given sums, exactly. A solver in floats only suggests where to look.

A tight inequality has singular Gram matrices, and rounding would leave the cone. So the range of the solver's answer
is rounded first, and the problem is solved again on that face of the cone.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from proofcheck.budgets.prover import GramSolver, ProofPrices
from proofcheck.core.kernel.formulas import Meter
from proofcheck.prove.squares.floats import Floats, Unknown, approximate_solution, rounded_range

Sums = Mapping[Any, Fraction | int]
"""A coefficient for each monomial."""
Gram = list[list[Sums]]
"""What each entry of a symmetric matrix adds to the sums."""
Vector = dict[int, Fraction]
"""A combination of the rows of a Gram matrix."""
Face = list[list[Vector]]
"""For each Gram matrix, vectors that span the range that it may have."""


class Square(NamedTuple):
    """The summand `coefficient * vector @ vector.T` of a Gram matrix."""

    coefficient: Fraction
    vector: Vector


Solution = list[list[Square]]
"""The squares of each Gram matrix."""


def solutions(grams: list[Gram], target: Sums, meter: Meter) -> Iterator[Solution]:
    """Solutions with few squares first. The last use all that can be used, as a strict inequality needs."""
    face = _pruned(grams, target)
    if face is None or sum(len(vectors) ** 2 for vectors in face) > 2 * GramSolver.MOST_UNKNOWNS:
        return
    system = _LinearSystem(grams, face, target, meter)
    yield from system.basic_solution()
    if not system.is_consistent or system.is_determined:
        return
    for sparse in (True, False):
        matrices = system.approximate(sparse=sparse)
        if matrices is None:
            return
        yield from _rounded(system, matrices, sparse=sparse)


def _rounded(system: _LinearSystem, matrices: list[Floats], *, sparse: bool) -> Iterator[Solution]:
    """Move to the face that the floats lie on, until they lie well inside it; then round them."""
    for faces_left in reversed(range(GramSolver.MOST_FACES)):
        face = _face_of(system.face, matrices)
        if face is None:
            return
        if sum(map(len, face)) == sum(map(len, system.face)):
            for denominator in GramSolver.DENOMINATORS:
                yield from system.solution_near(matrices, denominator)
            return
        system = _LinearSystem(system.grams, face, system.target, system.meter)
        yield from system.basic_solution()
        if system.is_determined or not system.is_consistent or not faces_left:
            return
        again = system.approximate(sparse=sparse)
        if again is None:
            return
        matrices = again


def _pruned(grams: list[Gram], target: Sums) -> Face | None:
    """Without the rows that must be zero: their diagonal adds to a sum that nothing else could take back.

    None if nothing could give a monomial of the target its sign.
    """
    kept = [list(range(len(gram))) for gram in grams]
    while True:
        cancellable = _with_both_signs(grams, kept, target)
        if not target.keys() <= cancellable:
            return None
        fewer = [[i for i in rows if gram[i][i].keys() <= cancellable] for gram, rows in zip(grams, kept, strict=True)]
        if fewer == kept:
            return [[{i: Fraction(1)} for i in rows] for rows in kept]
        kept = fewer


def _with_both_signs(grams: list[Gram], kept: list[list[int]], target: Sums) -> set[Hashable]:
    """The monomials that the kept rows, less the target, can add to and take from."""
    added = {key for key, value in target.items() if value < 0}
    taken = {key for key, value in target.items() if value > 0}
    for gram, rows in zip(grams, kept, strict=True):
        for place, i in enumerate(rows):
            for key, value in gram[i][i].items():
                (added if value > 0 else taken).add(key)
            for j in rows[place + 1 :]:
                added.update(gram[i][j])
                taken.update(gram[i][j])
    return added & taken


class _LinearSystem:
    """The equations for Gram matrices on a face, one for each monomial, in exact echelon form."""

    def __init__(self, grams: list[Gram], face: Face, target: Sums, meter: Meter) -> None:
        self.grams, self.face, self.target, self.meter = grams, face, target, meter
        self._unknowns = [
            Unknown(block, row, column)
            for block, vectors in enumerate(face)
            for column in range(len(vectors))
            for row in range(column + 1)
        ]
        self._height, self._coefficients = self._augmented_matrix()
        width = len(self._unknowns)
        meter.spend(len(self._coefficients) + ProofPrices.elimination(self._height, width))
        matrix = fmpq_mat(self._height, width + 1)
        for position, value in self._coefficients.items():
            matrix[position] = fmpq(value.numerator, value.denominator)
        self._echelon, rank = matrix.rref()
        self._pivots: list[int] = []
        column = 0
        for row in range(rank):
            while not self._echelon[row, column]:
                column += 1
            self._pivots.append(column)
        self.is_consistent = width not in self._pivots
        self.is_determined = rank == width

    def _augmented_matrix(self) -> tuple[int, dict[tuple[int, int], Fraction | int]]:
        """Its height, and its entries. The target is the last column."""
        rows: dict[Hashable, int] = {key: row for row, key in enumerate(self.target)}
        entries: dict[tuple[int, int], Fraction | int] = {}
        for column, unknown in enumerate(self._unknowns):
            gram, vectors = self.grams[unknown.block], self.face[unknown.block]
            copies = 1 if unknown.is_diagonal else 2
            for i, x in vectors[unknown.row].items():
                for j, y in vectors[unknown.column].items():
                    # Nearly all are 1, and multiplying fractions is slow.
                    factor = copies if x == y == 1 else copies * x * y
                    for key, value in gram[i][j].items():
                        position = rows.setdefault(key, len(rows)), column
                        entries[position] = entries.get(position, 0) + factor * value
        entries |= {(rows[key], len(self._unknowns)): value for key, value in self.target.items()}
        return len(rows), entries

    def basic_solution(self) -> Iterator[Solution]:
        """The solution whose free unknowns are zero, if it is semidefinite."""
        if self.is_consistent:
            yield from self._completed({})

    def solution_near(self, matrices: list[Floats], denominator: int) -> Iterator[Solution]:
        """The solution whose free unknowns are those of the floats, rounded, if it is semidefinite."""
        pivots = set(self._pivots)
        free = {
            place: fmpq(round(matrices[block][row, column] * denominator), denominator)
            for place, (block, row, column) in enumerate(self._unknowns)
            if place not in pivots
        }
        yield from self._completed(free)

    def approximate(self, *, sparse: bool) -> list[Floats] | None:
        """A semidefinite solution in floats: a sparse one, or else one in the middle of all."""
        sizes = [len(vectors) for vectors in self.face]
        self.meter.spend(ProofPrices.solver(len(self._unknowns), sizes))
        augmented = np.zeros((self._height, len(self._unknowns) + 1))
        for position, value in self._coefficients.items():
            augmented[position] = value
        return approximate_solution(augmented, self._unknowns, sizes, sparse=sparse)

    def _completed(self, free: dict[int, Any]) -> Iterator[Solution]:
        """Solve for the pivots, and yield the squares if every matrix is semidefinite."""
        width = len(self._unknowns)
        values = fmpq_mat(width + 1, 1)
        values[width, 0] = -1
        for place, value in free.items():
            values[place, 0] = value
        residuals = self._echelon * values
        for row, place in enumerate(self._pivots):
            values[place, 0] = -residuals[row, 0]
        matrices = [[[Fraction()] * len(vectors) for _ in vectors] for vectors in self.face]
        for place, (block, row, column) in enumerate(self._unknowns):
            entry = Fraction(int(values[place, 0].p), int(values[place, 0].q))
            matrices[block][row][column] = matrices[block][column][row] = entry
        solution = []
        for matrix, vectors in zip(matrices, self.face, strict=True):
            factors = _cholesky(matrix)
            if factors is None:
                return
            solution.append([Square(pivot, _combination(vectors, line)) for pivot, line in factors])
        yield solution


def _combination(vectors: list[Vector], factors: list[Fraction]) -> Vector:
    """The sum of the vectors, each times its factor."""
    total: Vector = {}
    for vector, factor in zip(vectors, factors, strict=True):
        if factor:
            for place, value in vector.items():
                total[place] = total.get(place, 0) + factor * value
    return {place: value for place, value in total.items() if value}


def _cholesky(matrix: list[list[Fraction]]) -> list[tuple[Fraction, list[Fraction]]] | None:
    """Pivots d and lines l whose d l l' add up to the matrix, without roots; None if it is not semidefinite."""
    factors = []
    for k in range(len(matrix)):
        pivot = matrix[k][k]
        if pivot < 0 or (pivot == 0 and any(matrix[k])):
            return None
        if pivot > 0:
            line = [value / pivot for value in matrix[k]]
            factors.append((pivot, line))
            matrix = [[x - row[k] * y for x, y in zip(row, line, strict=True)] if row[k] else row for row in matrix]
    return factors


def _face_of(face: Face, matrices: list[Floats]) -> Face | None:
    """The part of a face that a solution in floats lies on; None unless simple fractions describe it."""
    largest = max(np.abs(matrix).max(initial=0) for matrix in matrices)
    negligible = GramSolver.NEGLIGIBLE_EIGENVALUE * min(largest, GramSolver.LARGEST_SCALE)
    smaller: Face = []
    for vectors, matrix in zip(face, matrices, strict=True):
        rows = rounded_range(matrix, negligible)
        if rows is None:
            return None
        smaller.append(vectors if len(rows) == len(vectors) else [_combination(vectors, row) for row in rows])
    return smaller
