"""Semidefinite Gram matrices with given sums, exactly. A solver in floats only suggests where to look.

A tight inequality has singular Gram matrices, and rounding would leave the cone. So the range of the solver's answer
is rounded first, and the problem is solved again on that face.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from proofcheck.core.kernel.formulas import Meter

Column = Mapping[Any, Fraction | int]
Gram = list[list[Column]]
"""What each entry of a symmetric matrix adds to the sums."""
Vector = dict[int, Fraction]
Squares = list[list[tuple[Fraction, Vector]]]
"""For each Gram matrix, the weights and vectors of its squares."""
Face = list[list[Vector]]

_MOST_UNKNOWNS, _SIMPLE = 1_500, 64
_DENOMINATORS = (1, 2, 12, 720, 10**6)


def solve(grams: list[Gram], target: Column, meter: Meter) -> Iterator[Squares]:
    """Solutions with few squares first. The last use all that can be used."""
    face = _pruned(grams, target)
    if face is None or sum(len(vectors) ** 2 for vectors in face) > 2 * _MOST_UNKNOWNS:
        return
    system = _System(grams, face, target, meter)
    if system.consistent and (found := system.exact(None, 1)) is not None:
        yield found
    if not system.consistent or system.determined:
        return
    for sparse in (True, False):
        current = system
        for _ in range(4):
            matrices = current.approximate(sparse) if current.consistent else None
            if matrices is None:
                if current is system:
                    return
                break
            smaller = _ranges(current.face, matrices)
            if smaller is None:
                break
            if sum(map(len, smaller)) == sum(map(len, current.face)):
                yield from (found for scale in _DENOMINATORS if (found := current.exact(matrices, scale)) is not None)
                break
            current = _System(grams, smaller, target, meter)
            if current.consistent and (found := current.exact(None, 1)) is not None:
                yield found
            if current.determined:
                break


def _pruned(grams: list[Gram], target: Column) -> Face | None:
    """Without the rows that must be zero: their diagonal adds to a sum that nothing else could take back."""
    kept = [list(range(len(gram))) for gram in grams]
    while True:
        signs: dict[Hashable, set[bool]] = {key: {value < 0} for key, value in target.items()}
        for gram, rows in zip(grams, kept, strict=True):
            for k, i in enumerate(rows):
                for j in rows[k:]:
                    for key, value in gram[i][j].items():
                        signs.setdefault(key, set()).update((value > 0,) if i == j else (True, False))
        if any(len(signs[key]) == 1 for key in target):
            return None
        fewer = [
            [i for i in rows if all(len(signs[key]) == 2 for key in gram[i][i])]
            for gram, rows in zip(grams, kept, strict=True)
        ]
        if fewer == kept:
            return [[{i: Fraction(1)} for i in rows] for rows in kept]
        kept = fewer


class _System:
    def __init__(self, grams: list[Gram], face: Face, target: Column, meter: Meter) -> None:
        self.face, self.meter = face, meter
        self.unknowns = [(k, a, b) for k, vectors in enumerate(face) for b in range(len(vectors)) for a in range(b + 1)]
        rows: dict[Hashable, int] = {key: place for place, key in enumerate(target)}
        self.entries: dict[tuple[int, int], Any] = {}
        for column, (k, a, b) in enumerate(self.unknowns):
            for i, x in face[k][a].items():
                for j, y in face[k][b].items():
                    factor = (1 + (a != b)) * (1 if x == y == 1 else x * y)
                    for key, value in grams[k][i][j].items():
                        place = rows.setdefault(key, len(rows)), column
                        self.entries[place] = self.entries.get(place, 0) + factor * value
        self.height, width = len(rows), len(self.unknowns)
        self.entries |= {(rows[key], width): value for key, value in target.items()}
        meter.spend(len(self.entries) + self.height * width * (20 + min(self.height, width)) // 1_000)
        matrix = fmpq_mat(self.height, width + 1)
        for place, value in self.entries.items():
            matrix[place] = fmpq(value.numerator, value.denominator)
        self.echelon, rank = matrix.rref()
        self.pivots: list[int] = []
        for row in range(rank):
            column = self.pivots[-1] + 1 if self.pivots else 0
            while not self.echelon[row, column]:
                column += 1
            self.pivots.append(column)
        self.consistent, self.determined = width not in self.pivots, rank == width

    def exact(self, guess: list[Any] | None, denominator: int) -> Squares | None:
        """The free unknowns are rounded, and the others follow."""
        width, pivots = len(self.unknowns), set(self.pivots)
        values = fmpq_mat(width + 1, 1)
        values[width, 0] = -1
        for column, (k, a, b) in enumerate(self.unknowns):
            if guess and column not in pivots:
                values[column, 0] = fmpq(round(guess[k][a, b] * denominator), denominator)
        rest = self.echelon * values
        for row, column in enumerate(self.pivots):
            values[column, 0] = -rest[row, 0]
        matrices = [[[Fraction()] * len(vectors) for _ in vectors] for vectors in self.face]
        for column, (k, a, b) in enumerate(self.unknowns):
            matrices[k][a][b] = matrices[k][b][a] = Fraction(int(values[column, 0].p), int(values[column, 0].q))
        squares = []
        for matrix, vectors in zip(matrices, self.face, strict=True):
            if (own := _squares(matrix)) is None:
                return None
            squares.append([(weight, _mixed(vectors, row)) for weight, row in own])
        return squares

    def approximate(self, sparse: bool) -> list[Any] | None:
        import clarabel
        from scipy.sparse import csc_matrix

        width = len(self.unknowns)
        self.meter.spend(500 + 10 * width + width * width // 20 + sum(len(vectors) ** 4 for vectors in self.face) // 10)
        stretch = np.array([1.0 if a == b else 2**0.5 for _, a, b in self.unknowns])
        dense = np.zeros((self.height, width + 1))
        for place, value in self.entries.items():
            dense[place] = value
        dense[:, :width] /= stretch
        dense /= np.abs(dense[:, :width]).max(axis=1, keepdims=True, initial=1e-12)
        rows, columns = np.nonzero(dense[:, :width])
        places = np.r_[rows, self.height + np.arange(width)], np.r_[columns, np.arange(width)]
        constraints = csc_matrix((np.r_[dense[rows, columns], -np.ones(width)], places))
        cones = [clarabel.ZeroConeT(self.height)]
        cones += [
            clarabel.PSDTriangleConeT(len(v)) if len(v) > 1 else clarabel.NonnegativeConeT(1) for v in self.face if v
        ]
        costs = np.array(
            [
                sparse * (a == b) * (1 + (7 * k + 3 * a) % 11 / 16 * (len(self.face[k]) == 1))
                for k, a, b in self.unknowns
            ],
            dtype=float,
        )
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
        settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-10
        wanted = np.r_[dense[:, width], np.zeros(width)]
        solution = clarabel.DefaultSolver(
            csc_matrix((width, width)), costs, constraints, wanted, cones, settings
        ).solve()
        values = np.array(solution.x)
        if "Infeasible" in str(solution.status) or not np.abs(dense[:, :width] @ values - dense[:, width]).max() < 1e-4:
            return None
        matrices = [np.zeros((len(vectors),) * 2) for vectors in self.face]
        for (k, a, b), value in zip(self.unknowns, values / stretch, strict=True):
            matrices[k][a, b] = matrices[k][b, a] = value
        return matrices


def _mixed(vectors: list[Vector], factors: list[Fraction]) -> Vector:
    total: Vector = {}
    for vector, factor in zip(vectors, factors, strict=True):
        for place, value in vector.items() if factor else ():
            total[place] = total.get(place, 0) + factor * value
    return {place: value for place, value in total.items() if value}


def _squares(matrix: list[list[Fraction]]) -> list[tuple[Fraction, list[Fraction]]] | None:
    """By Cholesky's method without roots; None if it is not semidefinite."""
    found = []
    for k in range(len(matrix)):
        line = matrix[k]
        if line[k] < 0 or (not line[k] and any(line)):
            return None
        if line[k]:
            found.append((line[k], [value / line[k] for value in line]))
            matrix = [
                [x - row[k] * y for x, y in zip(row, found[-1][1], strict=True)] if row[k] else row for row in matrix
            ]
    return found


def _ranges(face: Face, matrices: list[Any]) -> Face | None:
    """The ranges, in echelon form; None unless that has simple fractions."""
    largest = max(np.abs(matrix).max(initial=0) for matrix in matrices)
    smaller: Face = []
    for vectors, matrix in zip(face, matrices, strict=True):
        values, basis = np.linalg.eigh(matrix) if vectors else (np.zeros(0), np.zeros((0, 0)))
        rows = basis[:, values > 1e-4 * min(largest, 10)].T.copy()
        if len(rows) == len(vectors):
            smaller.append(vectors)
            continue
        for k in range(len(rows)):
            pivot = int(np.abs(rows[k]).round(2).argmax())
            rows[k] /= rows[k, pivot]
            rows -= np.outer(rows[:, pivot] * (np.arange(len(rows)) != k), rows[k])
        rounded = [[*map(_simple, row)] for row in rows]
        if any(value.denominator > _SIMPLE for row in rounded for value in row):
            return None
        smaller.append([_mixed(vectors, row) for row in rounded])
    return smaller


def _simple(value: float) -> Fraction:
    guesses = (Fraction(value).limit_denominator(most) for most in (1, 4, 16, _SIMPLE))
    return next((guess for guess in guesses if abs(guess - value) < 2e-2 / guess.denominator**2), Fraction(value))
