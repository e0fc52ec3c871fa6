"""The protocol of a number system. Matrices are arrays of shape (instances, rows, columns)."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import wraps
from typing import Any

import numpy as np

from proofcheck.numbers.values import Array

# What `signs` answers besides -1, 0 and 1, for a ball around zero.
NARROW, WIDE = 2, 3
# And for a series, such as that of a sum of squares, which is zero at some points and positive at the others.
NOT_NEGATIVE = 4
_SHORT_ROW = 32


class Unable(Exception):
    """This system cannot compute that value, at least at this precision. It says nothing of the mathematics."""


class System:
    dtype: Any = object
    noise: Any = None
    """In rounded systems, the share of a magnitude below which a result counts as zero."""
    measures_margins = False
    arithmetic_may_raise = False
    """Whether a sum or product of two entries may raise, as when it grows too long."""
    takes_any_batch = False
    """Whether a batch may hold more rows than there are instances, as one for each direction of a derivative."""
    entries_per_call = 8
    """How many entries cost as much as the fixed overhead of one operation."""

    def number(self, value: Any) -> Any:
        """A rational number, given as anything with a numerator and a denominator."""
        raise NotImplementedError

    def lift(self, rationals: Array) -> Array:
        return entrywise(self.number, rationals).astype(self.dtype)

    def integers(self, array: Array) -> Array:
        table = np.array([self.number(k) for k in range(int(array.max(initial=0)) + 1)], dtype=self.dtype)
        lifted: Array = table[array.astype(int)]
        return lifted

    def scalar(self, value: int | Fraction) -> Array:
        return self.full(1, 1, value)

    def full(self, rows: int, columns: int, value: int | Fraction = 0) -> Array:
        array = np.empty((1, rows, columns), dtype=self.dtype)
        array.fill(self.number(value))
        return array

    def eye(self, size: int) -> Array:
        array = self.full(size, size)
        array.reshape(-1)[:: size + 1].fill(self.number(1))
        return array

    def matmul(self, left: Array, right: Array) -> Array:
        if not left.shape[2]:
            return self.full(left.shape[1], right.shape[2])
        return product_that_may_raise(left, right) if self.arithmetic_may_raise else left @ right

    def adjugate_and_det(self, matrices: Array) -> tuple[Array, Array]:
        """By Faddeev and LeVerrier, which divides by integers only and so serves singular matrices and balls."""
        size = matrices.shape[1]
        identity = self.eye(size)
        adjugate, coefficient = identity, self.scalar(1)
        for step in range(1, size + 1):
            product = self.matmul(matrices, adjugate) if step > 1 else matrices
            coefficient = trace(product) * self.scalar(Fraction(1, step))
            if step < size:
                adjugate = coefficient * identity - product
        return adjugate, coefficient

    def det(self, matrices: Array) -> Array:
        return self.adjugate_and_det(matrices)[1]

    def solve(self, matrices: Array, right: Array) -> Array:
        adjugate, det = self.adjugate_and_det(matrices)
        return self.matmul(adjugate, right) / det

    def singular_values(self, matrices: Array) -> Array:
        """A column, falling."""
        tall = matrices if matrices.shape[1] >= matrices.shape[2] else transposed(matrices)
        return self.function("sqrt", self.eigenvalues(self.matmul(transposed(tall), tall)))

    def eigenvalues(self, symmetric: Array) -> Array:
        """A column, falling."""
        return self.eigh(symmetric)[0]

    def eigh(self, symmetric: Array) -> tuple[Array, Array]:
        """The eigenvalues, and an orthogonal matrix with the eigenvectors as its columns."""
        raise Unable("eigenvalues")

    def right_singular(self, matrices: Array) -> tuple[Array, Array]:
        """A column that falls and ties as the singular values do, and as many right singular vectors."""
        values, vectors = self.eigh(self.matmul(transposed(matrices), matrices))
        return values[:, : matrices.shape[1]], vectors[:, :, : matrices.shape[1]]

    def spectral_radius(self, matrices: Array) -> Array:
        raise Unable("a spectral radius")

    def rank(self, matrices: Array) -> Array:
        """Plain integers, one for each instance."""
        raise Unable("a rank")

    def pinv(self, matrices: Array) -> Array:
        raise Unable("a pseudo-inverse")

    def expm(self, matrices: Array) -> Array:
        raise Unable("a matrix exponential")

    def pi(self) -> Any:
        raise Unable("pi")

    def function(self, name: str, array: Array) -> Array:
        """`abs`, `sqrt`, `exp`, `log`, `sin`, `cos`, `tanh` or `erfc`, by entries. A root of noise below 0 is 0."""
        raise Unable(name)

    def power(self, base: Array, exponent: Array) -> Array:
        """A real power of positive numbers."""
        return self.function("exp", exponent * self.function("log", base))

    def signs(self, array: Array) -> Array:
        raise Unable("an order test")

    def sign(self, array: Array) -> Array:
        """The sign function: -1, 0 or 1 as numbers of this system."""
        signs = self.signs(array)
        if (signs >= NARROW).any():
            raise Unable("the sign of a number so near zero")
        return self.integers(signs + 1) - self.scalar(1)

    def compare(self, left: Array, right: Array, scale: Any) -> Array:
        """The signs of left minus right; in a rounded system, 0 where the difference is noise at that scale."""
        return self.signs(self.denoised(left - right, scale))

    def denoised(self, array: Array, scale: Any) -> Array:
        """In a rounded system, with zeros for the entries that are noise at the scale of their matrix."""
        return array

    def magnitudes(self, matrices: Array) -> Array:
        """In a rounded system, the largest in each matrix."""
        return largest(matrices)

    def overflowed(self, scale: Any) -> Array | None:
        """Which instances have left the range of this system, or None if none has."""
        return None


def product_that_may_raise(left: Array, right: Array) -> Array:
    """`left @ right`, for entries whose arithmetic may raise.

    NumPy's own product of objects then frees an entry twice, which corrupts the heap. Its entrywise loops do not.
    """
    total: Array = left[..., :1] * right[..., :1, :]
    for k in range(1, left.shape[-1]):
        total = total + left[..., k : k + 1] * right[..., k : k + 1, :]
    return total


def transposed(matrices: Array) -> Array:
    return matrices.swapaxes(1, 2)


def trace(matrices: Array) -> Array:
    total: Array = matrices.diagonal(axis1=1, axis2=2).sum(axis=1)[:, None, None]
    return total


def largest(matrices: Array) -> Array:
    """The largest magnitude in each matrix."""
    count = len(matrices)
    if matrices.size == count:
        return abs(matrices).reshape(count)
    flat = matrices.reshape(count, -1)
    # NumPy reduces a few long rows several times faster than many short ones.
    if flat.shape[1] < min(count, _SHORT_ROW):
        return np.maximum.reduce(np.abs(flat.T, order="C"), 0, initial=0)
    return np.maximum.reduce(abs(flat), 1, initial=0)


def entrywise(function: Callable[..., Any], *arrays: Array) -> Array:
    result: Array = np.frompyfunc(function, len(arrays), 1)(*arrays)
    return result


def objects(entries: list[Any], *shape: int) -> Array:
    """An array of the entries as they are; `np.array` would look inside those that resemble sequences."""
    return np.fromiter(entries, dtype=object, count=len(entries)).reshape(shape)


def each(method: Callable[..., Any]) -> Callable[..., Any]:
    """Turn a method on single matrices into one on batches."""

    @wraps(method)
    def batched(self: System, *batches: Array) -> Any:
        count = max(map(len, batches))
        if count == 1:
            result = method(self, *[batch[0] for batch in batches])
            return tuple(part[None] for part in result) if type(result) is tuple else np.asarray(result)[None]
        results = [method(self, *[batch[row % len(batch)] for batch in batches]) for row in range(count)]
        if isinstance(results[0], tuple):
            return tuple(np.array(part) for part in zip(*results, strict=True))
        return np.array(results)

    return batched
