"""mpmath at a chosen number of digits. It shares no arithmetic with FLINT, and so checks it."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import mpmath
import numpy as np
from mpmath.libmp import from_man_exp, from_rational

from proofcheck.numbers.system import System, Unable, each, entrywise, largest, objects
from proofcheck.numbers.values import Array

_LARGEST_EXPONENT = 10**15
_WIDEST_SPREAD = 4
"""Of the exponents in a batch that is multiplied at once, as a multiple of the precision."""


class _Dense(np.ndarray):
    """What `svd_r` asks of a matrix, indexed several times faster than mpmath's own."""

    rows = property(lambda self: self.shape[0])
    cols = property(lambda self: self.shape[1])


class Multiprecision(System):
    takes_any_batch = True

    def __init__(self, digits: int, guard: int) -> None:
        self.mp = mpmath.mp.clone()
        self.mp.dps = digits + guard
        self.noise = self.mp.mpf(10) ** -digits
        self._bits, self._zero, self._order_of_noise = self.mp.prec, self.mp.zero, int(self.mp.mag(self.noise))

    def number(self, value: Any) -> Any:
        numerator, denominator = int(value.numerator), int(value.denominator)
        if denominator.bit_count() == 1:
            return self._rounded(numerator, 1 - denominator.bit_length())
        return self.mp.make_mpf(from_rational(numerator, denominator, self._bits, "n"))

    def _rounded(self, mantissa: int, exponent: int) -> Any:
        return self.mp.make_mpf(from_man_exp(mantissa, exponent, self._bits, "n")) if mantissa else self._zero

    def _parts(self, array: Array) -> list[tuple[int, int, int, int]]:
        """Of each entry: its sign, mantissa, exponent and the mantissa's length. Operators on them are far slower."""
        try:
            return [entry._mpf_ for entry in array.ravel().tolist()]
        except AttributeError:  # An empty sum is a plain 0.
            return [self.mp.convert(entry)._mpf_ for entry in array.flat]

    def _orders(self, array: Array) -> Array:
        """For each entry, the least power of 2 above it."""
        orders = [exponent + length if mantissa else -math.inf for _, mantissa, exponent, length in self._parts(array)]
        return np.array(orders, dtype=float).reshape(array.shape)

    def magnitudes(self, matrices: Array) -> Array:
        """Within a factor of 2, which is all that a scale needs."""
        flat = matrices.reshape(len(matrices), -1)
        if flat.shape[1] < 2:
            return largest(matrices)
        return abs(flat[np.arange(len(flat)), self._orders(flat).argmax(axis=1)])

    def denoised(self, array: Array, scale: Any) -> Array:
        is_noise = self._orders(array) < (self._orders(scale) + self._order_of_noise)[:, None, None]
        return np.where(is_noise, self._zero, array)

    def _matrix(self, array: Array) -> Any:
        return self.mp.matrix(array.tolist())

    @staticmethod
    def _array(matrix: Any) -> Array:
        return objects(list(matrix), matrix.rows, matrix.cols)

    def _on_one_exponent(self, array: Array) -> tuple[Array, int] | None:
        """Mantissas that share an exponent, unless the entries lie so far apart that those would be long."""
        parts = self._parts(array)
        exponents = [exponent for _, mantissa, exponent, _ in parts if mantissa] or [0]
        least = min(exponents)
        if max(exponents) - least > _WIDEST_SPREAD * self._bits:
            return None
        shifted = [m and (-m if sign else m) << (exponent - least) for sign, m, exponent, _ in parts]
        return objects(shifted, *array.shape), least

    def matmul(self, left: Array, right: Array) -> Array:
        """As `fdot` does for each entry: exact products and their exact sum, rounded once."""
        if left.shape[2] < 2:
            return left * right if left.shape[2] else super().matmul(left, right)
        first, second = self._on_one_exponent(left), self._on_one_exponent(right)
        if first is None or second is None:
            return np.asarray(self._by_dots(left, right))
        sums, exponent = first[0] @ second[0], first[1] + second[1]
        return objects([self._rounded(total, exponent) for total in sums.ravel().tolist()], *sums.shape)

    @each
    def _by_dots(self, left: Array, right: Array) -> Array:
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

    @each
    def rank(self, matrix: Array) -> int:
        """By elimination with complete pivoting, until what is left is noise beside the largest entry."""
        rest, floor = matrix, self._orders(matrix).max(initial=-math.inf) + self._order_of_noise
        while rest.size and (orders := self._orders(rest)).max() > floor:
            row, column = divmod(int(orders.argmax()), rest.shape[1])
            others = np.delete(rest, row, 0)
            factors = others[:, column : column + 1] / rest[row, column]
            rest = np.delete(others, column, 1) - factors * np.delete(rest[row], column)
        return len(matrix) - len(rest)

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
        signs = [1 - 2 * sign if mantissa else 0 for sign, mantissa, _, _ in self._parts(array)]
        return np.array(signs, dtype=np.int8).reshape(array.shape)


@lru_cache(maxsize=16)
def multiprecision(digits: int, guard: int = 10) -> Multiprecision:
    """Rounding errors may grow through the guard digits before they count."""
    return Multiprecision(digits, guard)
