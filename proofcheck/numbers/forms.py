"""Signs of quadratic forms and of polynomials, in exact arithmetic. A True is a certificate; a False says nothing."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx, fmpq_poly

from proofcheck.numbers.system import entrywise, objects
from proofcheck.numbers.values import Array

Polynomial = dict[tuple[int, ...], Any]
"""Nonzero coefficients by their exponents."""

# Exact elimination on more monomials than this takes seconds.
_LARGEST_GRAM = 150
# Above this size, a guess in floats is tried before exact elimination.
_ELIMINATED_AT_ONCE = 6
# The multiples of a floor that `exceeds` tries: one with short digits, and one that misses next to nothing.
_SLACKS = (fmpq(1, 2**8), fmpq(1, 2**64))


def zeros(*shape: int) -> Array:
    return np.full(shape, fmpq(0), dtype=object)


def identity(size: int) -> Array:
    matrix = zeros(size, size)
    np.fill_diagonal(matrix, fmpq(1))
    return matrix


def rounded(array: Any, bits: int = 30) -> Array:
    """Floats as rationals with that many bits after the point."""
    return entrywise(lambda value: fmpq(round(float(value) * 2**bits), 2**bits), np.asarray(array))


def _matrix(array: Array) -> fmpq_mat:
    return fmpq_mat(*array.shape, array.ravel().tolist())


def _array(matrix: fmpq_mat) -> Array:
    return objects(matrix.entries(), matrix.nrows(), matrix.ncols())


def inverse(matrix: Array) -> Array:
    return _array(_matrix(matrix).inv())


def null_space(matrix: Array) -> tuple[Array, list[int]]:
    """A basis as rows, and the pivot columns. Each row of the basis has a 1 in its own free column."""
    echelon, rank = _matrix(matrix).rref()
    reduced = _array(echelon)[:rank]
    pivots = [next(k for k, entry in enumerate(row) if entry) for row in reduced]
    free = [k for k in range(matrix.shape[1]) if k not in pivots]
    basis = zeros(len(free), matrix.shape[1])
    basis[range(len(free)), free] = fmpq(1)
    basis[:, pivots] = -reduced[:, free].T
    return basis, pivots


def null_projector(matrix: Array) -> Array:
    """The orthogonal projector onto the null space of a rational matrix."""
    basis = _matrix(null_space(matrix)[0])
    return _array(basis.transpose() * (basis * basis.transpose()).solve(basis))


def negative_direction(symmetric: Array) -> Array | None:
    """A vector on which the form is negative; None if and only if it is positive semidefinite."""
    if len(symmetric) > _ELIMINATED_AT_ONCE and (top := abs(symmetric).max()):
        guess = rounded(np.linalg.eigh((symmetric / top).astype(float))[1][:, 0], 12)
        line = _matrix(guess[None])
        if (line * _matrix(symmetric) * line.transpose())[0, 0] < 0:
            return guess
    return _by_elimination(symmetric)


def _by_elimination(symmetric: Array) -> Array | None:
    size, rest = len(symmetric), _matrix(symmetric)
    direction, eliminated = zeros(size), []
    while True:
        diagonal = [rest[k, k] for k in range(size)]
        if min(diagonal, default=0) < 0:
            direction[diagonal.index(min(diagonal))] = fmpq(1)
            break
        pivot = next((k for k in range(size) if diagonal[k]), None)
        if pivot is None:
            place = next((k for k, entry in enumerate(rest.entries()) if entry), None)
            if place is None:
                return None
            row, column = divmod(place, size)
            direction[row], direction[column] = fmpq(1), fmpq(-1 if rest[row, column] > 0 else 1)
            break
        line = fmpq_mat(1, size, [rest[pivot, k] for k in range(size)])
        rest -= line.transpose() * (line / diagonal[pivot])
        eliminated.append((pivot, line))
    for pivot, line in reversed(eliminated):
        direction[pivot] = -(_array(line)[0] @ direction) / line[0, pivot]
    return direction / abs(direction).max()


def is_rational(polynomial: Polynomial) -> bool:
    return all(type(coefficient) is fmpq for coefficient in polynomial.values())


def degree(polynomial: Polynomial) -> int:
    return max(map(sum, polynomial), default=0)


def quadratic_form(polynomial: Polynomial, count: int) -> Array:
    """The symmetric Q with (1, x)' Q (1, x) equal to the terms up to degree 2."""
    form = zeros(count + 1, count + 1)
    for monomial, coefficient in polynomial.items():
        if sum(monomial) <= 2:
            first, second, *_ = [k for k, power in enumerate(monomial, 1) for _ in range(power)] + [0, 0]
            form[first, second] = form[second, first] = coefficient if first == second else coefficient / 2
    return form


def minus(polynomial: Polynomial, other: Polynomial, factor: Any = 1) -> Polynomial:
    difference = dict(polynomial)
    for monomial, coefficient in other.items():
        difference[monomial] = difference.get(monomial, 0) - factor * coefficient
    return {monomial: coefficient for monomial, coefficient in difference.items() if not coefficient == 0}  # noqa: SIM201


def _has_gram_matrix(polynomial: Polynomial) -> bool:
    """A sum of squares by one guess at its Gram matrix, which is the only one for a quadratic."""
    basis = [tuple(k // 2 for k in monomial) for monomial in polynomial if not any(k % 2 for k in monomial)]
    if len(basis) > _LARGEST_GRAM:
        return False
    places = defaultdict(list)
    for (row, first), (column, second) in product(enumerate(basis), repeat=2):
        places[tuple(a + b for a, b in zip(first, second, strict=True))].append((row, column))
    gram = zeros(len(basis), len(basis))
    for monomial, coefficient in polynomial.items():
        if monomial not in places:
            return False
        chosen = [(a, b) for a, b in places[monomial] if (a == b) == (coefficient > 0)] or places[monomial]
        for place in chosen:
            gram[place] = coefficient / len(chosen)
    return negative_direction(gram) is None


def is_nonnegative(polynomial: Polynomial) -> bool:
    """Everywhere. It misses none of degree 2, in one variable, or homogeneous in two."""
    if not is_rational(polynomial):
        return all(value > 0 and not any(k % 2 for k in monomial) for monomial, value in polynomial.items())
    if _has_gram_matrix(polynomial):
        return True
    if degree(polynomial) <= 2:
        return False
    content, factors = fmpq_mpoly_ctx.get(("x", len(next(iter(polynomial))))).from_dict(polynomial).factor_squarefree()
    odd = factors[0][0] ** 0 * content
    for factor, power in factors:
        odd *= factor ** (power % 2)
    rest = {tuple(map(int, monomial)): coefficient for monomial, coefficient in odd.terms()}
    used = [k for k, power in enumerate(odd.degrees()) if power]
    if degree(rest) % 2 == 0 and (len(used) == 1 or (len(used) == 2 and len(set(map(sum, rest))) == 1)):
        line = fmpq_poly(0)
        for monomial, coefficient in rest.items():
            line[monomial[used[0]]] = coefficient
        return bool(line(0) > 0) and not any(root.imag == 0 for root, _ in line.complex_roots())
    return _has_gram_matrix(rest)


def exceeds(polynomial: Polynomial, floor: Polynomial) -> bool:
    """Whether it is at least some positive multiple of the floor, everywhere."""
    return any(is_nonnegative(minus(polynomial, floor, slack)) for slack in _SLACKS)


def rises_from_zero(series: Polynomial, count: int) -> bool:
    """Whether every function with this Taylor polynomial, and no constant term, has a strict minimum at zero.

    Weigh each variable by its lowest pure power: the terms of weight 1 then outweigh all the heavier ones.
    """
    pure = [min((m for m in series if m[k] == sum(m)), default=None) for k in range(count)]
    axes = {monomial: series[monomial] for monomial in pure if monomial is not None}
    if len(axes) < count or not is_nonnegative(axes):
        return False
    weights = {m: sum(Fraction(k, sum(axis)) for k, axis in zip(m, axes, strict=True)) for m in series}
    principal = {monomial: series[monomial] for monomial in series if weights[monomial] == 1}
    return min(weights.values()) == 1 and exceeds(principal, axes)
