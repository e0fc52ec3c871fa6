"""Balls that are certain to hold the eigenvalues of a symmetric matrix, or the spectral radius of any."""

from __future__ import annotations

from functools import reduce
from itertools import combinations, dropwhile
from math import ceil, log2
from operator import gt, mul, not_, sub
from typing import Any

import numpy as np
from flint import acb_mat, arb, arb_mat, arb_poly, ctx, fmpq, fmpq_mat

from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import Array

_SPARE_BITS = 32
_MOST_SWEEPS = 40
_FLOAT_RANGE_BITS = 900
"""Larger integers would overflow in the guess that floats make."""
_SEPARATION = 1e-9
"""Guesses must be this far from each other and from zero, relative to the largest."""
_GUESSED_BITS = 30
"""So many of a guess are right, and each step of Newton's method doubles them."""


def by_newton(symmetric: fmpq_mat) -> list[tuple[Any, int]] | None:
    """The spectrum, falling, by Newton's method; None unless all but its zeros are seen to be distinct and irrational.

    A polynomial of degree n has a root within n |p(x) / p'(x)| of any x, so n disjoint such balls hold one each.
    """
    integers, denominator = symmetric.numer_denom()
    size, entries = integers.nrows(), integers.entries()
    if max(map(abs, entries)).bit_length() > min(ctx.prec // 2, _FLOAT_RANGE_BITS):
        return None
    coefficients = list(dropwhile(not_, integers.charpoly().coeffs()))
    degree = len(coefficients) - 1
    if degree < 2:
        return None
    guesses = np.linalg.eigvalsh(np.array(list(map(float, entries))).reshape(size, size)).tolist()
    guesses = sorted(sorted(guesses, key=abs)[-degree:], reverse=True)
    if min(*map(abs, guesses), *map(sub, guesses, guesses[1:])) <= _SEPARATION * max(map(abs, guesses)):
        return None
    polynomial = arb_poly(coefficients)
    slope, roots = polynomial.derivative(), list(map(arb, guesses))
    for _ in range(ceil(log2(ctx.prec / _GUESSED_BITS))):
        roots = [(x - polynomial(x) / slope(x)).mid() for x in roots]
    balls = [arb(x, (degree * polynomial(x) / slope(x)).abs_upper()) for x in roots]
    if any(ball.contains_integer() or ball.rel_accuracy_bits() < ctx.prec - _SPARE_BITS for ball in balls):
        return None
    spectrum: list[tuple[Any, int]] = [(ball / denominator, 1) for ball in balls]
    if degree < size:
        spectrum.insert(sum(ball > 0 for ball in balls), (fmpq(0), size - degree))
    return spectrum if all(map(gt, balls, balls[1:])) else None


def simple_eigenvectors(symmetric: fmpq_mat, eigenvalues: list[arb]) -> list[arb] | None:
    """Unit vectors for distinct eigenvalues, one after another; None if they do not come out to nearly all digits.

    The product of all `S - other * I` takes any vector into the eigenspace. Only its coefficients are balls.
    """
    size = len(eigenvalues)
    image = fmpq_mat(1, size, [(k + 2) ** 3 % 101 + 1 for k in range(size)])
    powers = image.entries()
    for _ in range(size - 1):
        image *= symmetric
        powers += image.entries()
    factors = [arb_poly.from_roots(eigenvalues[:k] + eigenvalues[k + 1 :]).coeffs() for k in range(size)]
    vectors = []
    for vector in (arb_mat(factors) * arb_mat(size, size, powers)).tolist():
        square: arb = sum(map(mul, vector, vector), arb(0))
        if square.rel_accuracy_bits() < ctx.prec - _SPARE_BITS - size:
            return None
        # As elsewhere, the largest entry is positive.
        factor = square.rsqrt() if max(map(float, vector), key=abs) > 0 else -square.rsqrt()
        vectors += [entry * factor for entry in vector]
    return vectors


def by_jacobi(symmetric: Array) -> list[arb]:
    """Eigenvalues of a symmetric matrix of balls, falling. Unlike root finding, it does not slow down at clusters.

    Each rotation encloses an exactly orthogonal one, and Weyl's bound covers what is left off the diagonal.
    """
    matrix, size = entrywise(arb, symmetric), len(symmetric)
    pairs = list(combinations(range(size), 2))
    floor = sum(abs(entry.mid()) for entry in matrix.flat) * arb(2) ** -ctx.prec
    for _ in range(_MOST_SWEEPS):
        turned = False
        for p, q in pairs:
            off = matrix[p, q].mid()
            if abs(off) > floor + 2 * matrix[p, q].rad():
                slope = ((matrix[q, q].mid() - matrix[p, p].mid()) / (2 * off)).mid()
                tangent = ((-1 if slope < 0 else 1) / (abs(slope) + (slope * slope + 1).sqrt())).mid()
                cosine = (tangent * tangent + 1).rsqrt()
                sine, turned = tangent * cosine, True
                for lines in (matrix, matrix.T):
                    lines[p], lines[q] = lines[p] * cosine - lines[q] * sine, lines[p] * sine + lines[q] * cosine
        if not turned:
            break
    error: Any = sum(2 * abs(matrix[pair]) for pair in pairs) + sum(entry.rad() for entry in matrix.diagonal())
    return [centre + arb(0, error.upper()) for centre in sorted((x.mid() for x in matrix.diagonal()), reverse=True)]


def in_falling_order(values: list[Any]) -> list[Any]:
    """The k-th result holds the k-th greatest of the numbers, also where their balls overlap."""
    lowers = sorted((arb(value).lower() for value in values), reverse=True)
    uppers = sorted((arb(value).upper() for value in values), reverse=True)
    return [lower.union(upper) for lower, upper in zip(lowers, uppers, strict=True)]


def spectral_radius(matrix: arb_mat) -> arb:
    try:
        eigenvalues = acb_mat(matrix).eig(multiple=True)
    except ValueError:  # FLINT could not isolate the clusters.
        return _radius_by_powers(matrix)
    return reduce(arb.max, map(abs, eigenvalues))


def _radius_by_powers(matrix: arb_mat) -> arb:
    """For every k, |trace(A^k)| / n <= radius^k <= the sum of the magnitudes of the entries of A^k."""
    lower, upper = arb(0), arb.pos_inf()
    for squarings in range(ctx.prec):
        least = (matrix.trace() / matrix.nrows()).abs_lower()
        most = sum(map(abs, matrix.entries()), arb(0)).upper()
        if most == 0:
            return arb(0)
        upper = upper.min((most.log() / 2**squarings).exp().upper())
        if least > 0:
            lower = lower.max((least.log() / 2**squarings).exp().lower())
        matrix = matrix * matrix
    return lower.union(upper)
