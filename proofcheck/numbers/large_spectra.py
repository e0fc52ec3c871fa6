"""Eigenvalues of large rational symmetric matrices, for which the characteristic polynomial would take minutes."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mat, fmpq_poly, fmpz_mat

from proofcheck.numbers.values import Array

LARGE = 40
"""From this many rows on, the methods here are tried first."""
_TOO_LARGE_FOR_A_POLYNOMIAL = 128
_FEW_EIGENVALUES = 3
_BASIS_BITS = 50
_CLEARLY_NONZERO = 1e-9

Spectrum = list[tuple[Any, int]]


def large_spectrum(symmetric: Array) -> Spectrum | None:
    """Falling, with multiplicities; None if the characteristic polynomial would say more and is still affordable."""
    size = len(symmetric)
    if np.count_nonzero(symmetric) == np.count_nonzero(symmetric.diagonal()):
        return sorted(Counter(symmetric.diagonal()).items(), reverse=True)
    matrix = fmpq_mat(size, size, symmetric.ravel().tolist())
    return _few_and_rational(matrix) or _enclosed(matrix, symmetric)


def _few_and_rational(matrix: fmpq_mat) -> Spectrum | None:
    """As for a multiple of the identity plus a matrix of rank 1. One vector suggests the roots, and all is checked."""
    size = matrix.nrows()
    images = [fmpq_mat(size, 1, np.random.default_rng(0).integers(1, 1000, size).tolist())]
    for _ in range(_FEW_EIGENVALUES):
        images.append(matrix * images[-1])
    echelon, degree = fmpq_mat([image.entries() for image in images]).transpose().rref()
    if degree > _FEW_EIGENVALUES:
        return None
    # The first image that depends on those before it gives the least polynomial that takes the vector to zero.
    polynomial = fmpq_poly([*[-echelon[k, degree] for k in range(degree)], 1])
    roots = sorted((root for root, _ in polynomial.roots()), reverse=True)
    if len(roots) < degree:
        return None
    powers = [fmpq_mat(size, size), matrix]
    for k in range(size):
        powers[0][k, k] = 1
    while len(powers) <= degree:
        powers.append(powers[-1] * matrix)
    if sum((powers[k] * polynomial[k] for k in range(degree)), powers[degree]) != fmpq_mat(size, size):
        return None
    # So every eigenvalue is one of the roots, and the traces of the powers count them.
    traces = fmpq_mat([[sum(power[k, k] for k in range(size))] for power in powers[:degree]])
    counts = fmpq_mat([[root**k for root in roots] for k in range(degree)]).solve(traces).entries()
    return [(root, int(count)) for root, count in zip(roots, counts, strict=True)]


def _enclosed(matrix: fmpq_mat, symmetric: Array) -> Spectrum | None:
    """Balls of about 11 digits, from the eigenvectors that floats find.

    For any Q, each eigenvalue of `Q.T @ S @ Q` is that of S times a factor within the spectrum of `Q.T @ Q`
    (Ostrowski), and lies within the norm of the off-diagonal part of a diagonal entry, in order (Weyl).
    """
    size, top = len(symmetric), abs(symmetric).max()
    guesses, vectors = np.linalg.eigh((symmetric / top).astype(float))
    # A ball cannot show that an eigenvalue is zero.
    if size < _TOO_LARGE_FOR_A_POLYNOMIAL and abs(guesses).min() < _CLEARLY_NONZERO * abs(guesses).max():
        return None
    basis = fmpz_mat(np.rint(vectors * 2.0**_BASIS_BITS).astype(np.int64).tolist())
    integers, denominator = matrix.numer_denom()
    square = fmpq(4) ** _BASIS_BITS
    lengths, skew = _split(basis.transpose() * basis)
    stretch = (skew + arb(max(abs(length - square) for length in lengths))) / square
    if not stretch < 1:
        return None
    diagonal, rest = _split(basis.transpose() * (integers * basis))
    divisor = arb(1, stretch.upper()) * square * denominator
    return [((entry + arb(0, rest.upper())) / divisor, 1) for entry in sorted(diagonal, reverse=True)]


def _split(matrix: fmpz_mat) -> tuple[list[Any], arb]:
    """The diagonal, and the Frobenius norm of the rest."""
    diagonal = [matrix[k, k] for k in range(matrix.nrows())]
    return diagonal, arb(sum(entry * entry for entry in matrix.entries()) - sum(d * d for d in diagonal)).sqrt()
