"""mpmath at a chosen number of digits. It shares no arithmetic with FLINT, and so checks it."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import mpmath
import numpy as np

from proofcheck.numbers.system import System, Unable, each, entrywise, objects
from proofcheck.numbers.values import Array

_LARGEST_EXPONENT = 10**15


class _Dense(np.ndarray):
    """What `svd_r` asks of a matrix, indexed several times faster than mpmath's own."""

    rows = property(lambda self: self.shape[0])
    cols = property(lambda self: self.shape[1])


class Multiprecision(System):
    def __init__(self, digits: int, guard: int) -> None:
        self.mp = mpmath.mp.clone()
        self.mp.dps = digits + guard
        self.noise = self.mp.mpf(10) ** -digits

    def number(self, value: Any) -> Any:
        numerator, denominator = int(value.numerator), int(value.denominator)
        return self.mp.make_mpf(mpmath.libmp.from_rational(numerator, denominator, self.mp.prec, "n"))

    def _matrix(self, array: Array) -> Any:
        return self.mp.matrix(array.tolist())

    @staticmethod
    def _array(matrix: Any) -> Array:
        return objects(list(matrix), matrix.rows, matrix.cols)

    @each
    def matmul(self, left: Array, right: Array) -> Array:
        columns = right.T.tolist()
        products = [self.mp.fdot(row, column) for row in left.tolist() for column in columns]
        return objects(products, len(left), len(columns))

    def _factored(self, matrix: Array) -> tuple[list[list[Any]], list[int], Any]:
        """LU in one table, the order of its rows, and the determinant.

        mpmath's own LU calls small pivots singular, and fails on zero ones.
        """
        rows, order, det = matrix.tolist(), list(range(len(matrix))), self.mp.one
        for k in order[:]:
            above: list[Any] = []
            for i, row in enumerate(rows):
                row[k] -= self.mp.fdot(row, above) if above else 0
                if i < k:
                    above.append(row[k])
            pivot = max(range(k, len(rows)), key=[abs(row[k]) for row in rows].__getitem__)
            rows[k], rows[pivot], order[k], order[pivot] = rows[pivot], rows[k], order[pivot], order[k]
            det *= rows[k][k] if pivot == k else -rows[k][k]
            for row in rows[k + 1 :] if det else ():
                row[k] /= rows[k][k]
        return rows, order, det

    @each
    def det(self, matrix: Array) -> Array:
        return objects([self._factored(matrix)[2]], 1, 1)

    @each
    def solve(self, matrix: Array, right: Array) -> Array:
        rows, order, det = self._factored(matrix)
        if not det:
            raise Unable("an inverse")
        columns = right[order].T.tolist()
        for x in columns:
            for i, row in enumerate(rows):
                x[i] -= self.mp.fdot(row[:i], x[:i])
            for i, row in reversed(list(enumerate(rows))):
                x[i] = (x[i] - self.mp.fdot(row[i + 1 :], x[i + 1 :])) / row[i]
        return objects([entry for x in columns for entry in x], len(columns), -1).T

    @each
    def singular_values(self, matrix: Array) -> Array:
        if min(matrix.shape) == 1:
            return objects([self.mp.norm(list(matrix.flat))], 1, 1)
        tall = matrix if matrix.shape[0] >= matrix.shape[1] else matrix.T
        return self._array(self._converged(self.mp.svd_r, tall.copy().view(_Dense), compute_uv=False, overwrite_a=True))

    @each
    def eigenvalues(self, symmetric: Array) -> Array:
        return self._array(self._converged(self.mp.eigsy, self._matrix(symmetric), eigvals_only=True))[::-1]

    @each
    def eigh(self, symmetric: Array) -> tuple[Array, Array]:
        values, vectors = self._converged(self.mp.eigsy, self._matrix(symmetric))
        return self._array(values)[::-1], self._array(vectors)[:, ::-1]

    @each
    def spectral_radius(self, matrix: Array) -> Array:
        if not (np.triu(matrix, 1).any() and np.tril(matrix, -1).any()):
            return objects([abs(matrix.diagonal()).max()], 1, 1)
        if (matrix == matrix.T).all():
            return objects([abs(self.eigenvalues(matrix[None])).max()], 1, 1)
        top, *others = sorted(self._converged(self.mp.eig, self._matrix(matrix), right=False), key=abs, reverse=True)
        # An eigenvalue in a Jordan block of size k keeps only a k-th of the digits, however many there are.
        if min(abs(top - other) for other in others) < abs(matrix).max() * self.mp.root(self.noise, len(matrix) + 1):
            raise Unable("a repeated eigenvalue of a matrix that is not symmetric")
        return objects([abs(top)], 1, 1)

    @staticmethod
    def _converged(routine: Any, matrix: Any, **options: bool) -> Any:
        try:
            return routine(matrix, **options)
        except RuntimeError as error:
            raise Unable("a spectrum that mpmath's iteration did not reach") from error

    def rank(self, matrices: Array) -> Array:
        if not matrices.size:
            return np.zeros(len(matrices), dtype=int)
        values = self.singular_values(matrices)[:, :, 0]
        return (values > values[:, :1] * self.noise).sum(axis=1)

    @each
    def pinv(self, matrix: Array) -> Array:
        # mpmath's U is not always orthogonal for a wide matrix.
        wide = matrix.shape[0] < matrix.shape[1]
        factors = self._converged(self.mp.svd_r, self._matrix(matrix.T if wide else matrix))
        left, values, right = map(self._array, factors)
        inverted = entrywise(lambda value: 1 / value if value > values[0, 0] * self.noise else self.mp.zero, values)
        result: Array = self.matmul(right.T[None], (inverted * left.T)[None])[0]
        return result.T if wide else result

    @each
    def expm(self, matrix: Array) -> Array:
        self._refuse_huge(matrix)
        return self._array(self.mp.expm(self._matrix(matrix)))

    @staticmethod
    def _refuse_huge(array: Array) -> None:
        if (abs(array) > _LARGEST_EXPONENT).any():
            raise Unable("a function of so large a number")

    def pi(self) -> Any:
        return +self.mp.pi

    def function(self, name: str, array: Array) -> Array:
        if name == "abs":
            return abs(array)
        if name == "sqrt":
            return entrywise(lambda value: self.mp.sqrt(max(value, 0)), array)
        if name == "log":
            if (array <= 0).any():
                raise Unable("the logarithm of a rounded zero")
        elif name in ("exp", "tanh", "erfc") or (abs(array) * self.noise > 1).any():
            # The sine of a number with more digits than the precision would be noise.
            self._refuse_huge(array)
        return entrywise(getattr(self.mp, name), array)

    def signs(self, array: Array) -> Array:
        return (array > 0).astype(np.int8) - (array < 0)


@lru_cache(maxsize=16)
def multiprecision(digits: int, guard: int = 10) -> Multiprecision:
    """Rounding errors may grow through the guard digits before they count."""
    return Multiprecision(digits, guard)
