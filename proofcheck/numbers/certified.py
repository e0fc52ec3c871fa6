"""FLINT: each entry is an exact rational until an irrational appears, and a ball from then on.

A comparison of balls means "certainly", so none is ever negated here.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from math import ceil, log2
from operator import gt
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from proofcheck.numbers import enclosures
from proofcheck.numbers.large_spectra import LARGE, large_spectrum
from proofcheck.numbers.spectra import Spectral
from proofcheck.numbers.system import NARROW, WIDE, Unable, each, entrywise, objects
from proofcheck.numbers.values import Array

_GUARD_BITS = 64
_EXACT_AT_ZERO = {"exp": 1, "sin": 0, "cos": 1, "tanh": 0, "erfc": 1}
_LARGEST_EXACT_POWER = 1000
_SHOWN_DIGITS = 20
_FEW_PRODUCTS = 48
"""Up to this, and for a product with a vector, converting to FLINT's matrices and back costs more than it saves."""
_LARGEST_BINARY_EXPONENT = 100_000
"""A fraction for a larger or smaller number would be too long to work with."""


def is_exact(array: Array) -> bool:
    return arb not in set(map(type, array.flat))


def midpoint(value: Any) -> fmpq:
    if type(value) is not arb:
        return value
    mantissa, exponent = value.mid().man_exp()
    if abs(exponent) > _LARGEST_BINARY_EXPONENT:
        raise Unable("a number of that magnitude")
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _matrix(array: Array) -> Any:
    return _matrices(array[None])[0]


def _matrices(batch: Array) -> list[Any]:
    _, height, width = batch.shape
    lines = batch.reshape(len(batch), height * width).tolist()
    return [(arb_mat if arb in set(map(type, line)) else fmpq_mat)(height, width, line) for line in lines]


def _is_transpose(left: Array, right: Array) -> bool:
    """Whether the two are views of the same entries."""
    return left.shape[1] == right.shape[2] and left.swapaxes(1, 2).__array_interface__ == right.__array_interface__


def _alike(first: Any, second: Any) -> tuple[Any, Any]:
    return (first, second) if type(first) is type(second) else (arb_mat(first), arb_mat(second))


def _array(matrix: Any) -> Array:
    return objects(matrix.entries(), matrix.nrows(), matrix.ncols())


def _finite(value: Any) -> Any:
    if not value.is_finite():
        raise Unable("a value from so wide a ball")
    return value


def _root(value: Any, degree: int) -> Any:
    if type(value) is arb:
        return _finite(value.nonnegative_part().sqrt() if degree == 2 else value.root(degree))
    exact = fmpq(value.p.root(degree), value.q.root(degree))
    return exact if exact**degree == value else arb(value).root(degree)


def _sign(value: Any) -> int:
    if value > 0:
        return 1
    if value < 0:
        return -1
    return 0 if value == 0 else WIDE


class Certified(Spectral):
    """Use it inside `certified`, which sets FLINT's precision."""

    takes_any_batch = True

    def __init__(self, digits: int) -> None:
        self.narrow = arb(10) ** -digits

    def number(self, value: Any) -> fmpq:
        return fmpq(value.numerator, value.denominator)

    def lift(self, rationals: Array) -> Array:
        return rationals

    def matmul(self, left: Array, right: Array) -> Array:
        (_, height, inner), width = left.shape, right.shape[2]
        if height * inner * width <= max(_FEW_PRODUCTS, height * inner + inner * width + height * width):
            return super().matmul(left, right)
        count, firsts = max(len(left), len(right)), _matrices(left)
        seconds = [first.transpose() for first in firsts] if _is_transpose(left, right) else _matrices(right)
        entries = []
        for row in range(count):
            first, second = _alike(firsts[row % len(firsts)], seconds[row % len(seconds)])
            entries += (first * second).entries()
        return objects(entries, count, height, width)

    @each
    def det(self, matrix: Array) -> Array:
        return objects([_matrix(matrix).det()], 1, 1)

    @each
    def solve(self, matrix: Array, right: Array) -> Array:
        first, second = _alike(_matrix(matrix), _matrix(right))
        try:
            return _array(first.solve(second))
        except ZeroDivisionError as error:
            raise Unable("an inverse") from error

    @each
    def rank(self, matrix: Array) -> int:
        entries = _matrix(matrix)
        if type(entries) is fmpq_mat:
            return int(entries.rank())
        tall = entries if matrix.shape[0] >= matrix.shape[1] else entries.transpose()
        if _sign((tall if matrix.shape[0] == matrix.shape[1] else tall.transpose() * tall).det()) in (-1, 1):
            return int(min(matrix.shape))
        if all(entry == 0 for entry in matrix.flat):
            return 0
        raise Unable("the rank of an irrational matrix")

    @each
    def pinv(self, matrix: Array) -> Array:
        rank = int(self.rank(matrix[None])[0])
        if not rank:
            return self.full(*matrix.T.shape)[0]
        if rank < min(matrix.shape):
            # With bases R of the rows and C of the columns, the pseudo-inverse is R'(C'AR')^-1 C'.
            rows, columns = (_matrix(_array(_matrix(side).rref()[0])[:rank]) for side in (matrix, matrix.T))
            return _array(rows.transpose() * (columns * _matrix(matrix) * rows.transpose()).solve(columns))
        wide = matrix.shape[0] < matrix.shape[1]
        flat = (matrix if wide else matrix.T)[None]
        result: Array = self.solve(self.matmul(flat, flat.swapaxes(1, 2)), flat)[0]
        return result.T if wide else result

    def spectrum(self, symmetric: Array) -> list[tuple[Any, int]]:
        if len(symmetric) == 1:
            return [(symmetric[0, 0], 1)]
        if is_exact(symmetric):
            if len(symmetric) >= LARGE and (found := large_spectrum(symmetric)):
                return found
            if len(symmetric) > 2 and (found := enclosures.by_newton(_matrix(symmetric))):
                return found
            roots = [(root if type(root) is fmpq else root.real, count) for root, count in self._roots(symmetric)]
            roots.sort(key=lambda pair: midpoint(pair[0]), reverse=True)
            if all(high > low for (high, _), (low, _) in pairwise(roots)):
                return roots
            # The roots of different factors were isolated apart, so their balls may overlap.
            repeated = [root for root, count in roots for _ in range(count)]
            return [(ball, 1) for ball in enclosures.in_falling_order(repeated)]
        return [(value, 1) for value in enclosures.by_jacobi(symmetric)]

    def with_eigenvectors(self, symmetric: Array, spectrum: list[tuple[Any, int]]) -> tuple[Array, Array]:
        """The quick way would lose the exact entries that rational eigenvalues or blocks give."""
        size, values = len(symmetric), [value for value, _ in spectrum]
        are_simple = len(values) == size > 1 and set(map(type, values)) == {arb} and all(map(gt, values, values[1:]))
        is_dense = are_simple and is_exact(symmetric) and (size <= 3 or all(symmetric.flat))
        if is_dense and (vectors := enclosures.simple_eigenvectors(_matrix(symmetric), values)):
            return objects(values, size, 1), objects(vectors, size, size).T
        return super().with_eigenvectors(symmetric, spectrum)

    @staticmethod
    def _roots(matrix: Array) -> Iterator[tuple[Any, int]]:
        """The eigenvalues of a rational matrix with their multiplicities; the rational ones are exact."""
        for factor, count in _matrix(matrix).charpoly().numer().factor()[1]:
            if factor.degree() == 1:
                yield fmpq(-factor[0], factor[1]), count
            else:
                yield from ((root, count) for root, _ in factor.complex_roots())

    @each
    def spectral_radius(self, matrix: Array) -> Array:
        if not is_exact(matrix):
            return objects([_finite(enclosures.spectral_radius(_matrix(matrix)))], 1, 1)
        top = fmpq(0)
        for radius in (abs(root) for root, _ in self._roots(matrix)):
            if radius > top:
                top = radius
            elif not radius <= top:
                top = arb(top).max(radius)
        return objects([top], 1, 1)

    @each
    def expm(self, matrix: Array) -> Array:
        entries = _matrix(matrix)
        size = len(matrix)
        if type(entries) is fmpq_mat and not any((entries**size).entries()):
            total = identity = _matrix(self.eye(size)[0])
            for term in range(size - 1, 0, -1):
                total = identity + entries * total / term
            return _array(total)
        return entrywise(_finite, _array(arb_mat(entries).exp()))

    def pi(self) -> arb:
        return arb.pi()

    def function(self, name: str, array: Array) -> Array:
        def apply(value: Any) -> Any:
            if name == "sqrt":
                return _root(value, 2)
            if value == (1 if name == "log" else 0):
                return fmpq(_EXACT_AT_ZERO.get(name, 0))
            return _finite(getattr(arb(value), name)())

        return abs(array) if name == "abs" else entrywise(apply, array)

    def power(self, base: Array, exponent: Array) -> Array:
        def apply(value: Any, power: Any) -> Any:
            if type(power) is fmpq and max(abs(power.p), power.q) <= _LARGEST_EXACT_POWER:
                value, power = _root(value, int(power.q)), int(power.p)
                if type(value) is fmpq:
                    return value**power
            return _finite(arb(value) ** power)

        return entrywise(apply, base, exponent)

    def signs(self, array: Array) -> Array:
        # Large matrices are mostly zero, and this test is far quicker than a comparison. Every ball passes it.
        signs, nonzero = np.zeros(array.shape, dtype=np.int8), array.astype(bool)
        signs[nonzero] = entrywise(_sign, array[nonzero])
        return signs

    def compare(self, left: Array, right: Array, scale: Any) -> Array:
        difference = left - right
        signs = self.signs(difference)
        for place in zip(*np.nonzero(signs == WIDE), strict=True):
            entry = np.broadcast_to(left, signs.shape)[place]
            if difference[place].rad() < self.narrow * (1 + abs(arb(entry).mid())):
                signs[place] = NARROW
        return signs

    def approximate(self, value: Any) -> Any:
        return midpoint(value)

    def text(self, value: Any) -> str:
        if type(value) is not arb:
            return str(value)
        return "0" if _sign(value) == WIDE else str(value.str(_SHOWN_DIGITS, radius=False))


@contextmanager
def certified(digits: int, spare_bits: int = 0) -> Iterator[Certified]:
    with ctx.workprec(ceil(digits * log2(10)) + _GUARD_BITS + spare_bits):
        yield Certified(digits)
