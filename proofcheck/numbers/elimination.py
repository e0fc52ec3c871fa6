"""Ranks and pseudo-inverses for the systems that can prove an irrational entry zero."""

from __future__ import annotations

import numpy as np

from proofcheck.numbers.spectra import Spectral
from proofcheck.numbers.system import WIDE, Unable, each
from proofcheck.numbers.values import Array


class Eliminating(Spectral):
    def tidied(self, array: Array) -> Array:
        """The same numbers, in a form that keeps later arithmetic short."""
        return array

    def _row_basis(self, matrix: Array) -> Array:
        rows, basis = list(matrix), []
        for column in range(matrix.shape[1]):
            signs = [int(self.signs(row[column : column + 1])[0]) for row in rows]
            nonzero = [k for k, sign in enumerate(signs) if sign in (-1, 1)]
            if nonzero:
                pivot = rows.pop(nonzero[0])
                rows = [self.tidied(row * pivot[column] - pivot * row[column]) for row in rows]
                basis.append(pivot)
            elif WIDE in signs:
                raise Unable("a rank")
        return np.array(basis, dtype=object).reshape(len(basis), matrix.shape[1])

    @each
    def rank(self, matrix: Array) -> int:
        return len(self._row_basis(matrix))

    @each
    def pinv(self, matrix: Array) -> Array:
        """With bases R of the rows and C of the columns, it is R'(C A R')^-1 C."""
        rows, columns = self._row_basis(matrix).T[None], self._row_basis(matrix.T)[None]
        if not rows.size:
            return self.full(*matrix.T.shape)[0]
        core = self.matmul(self.matmul(columns, matrix[None]), rows)
        return self.matmul(rows, self.solve(core, columns))[0]
