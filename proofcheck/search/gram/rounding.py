"""From a point in floats to rational vectors and scalars that meet the constraints exactly."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement
from math import floor, isqrt, log10

import numpy as np
from flint import fmpq

from proofcheck.numbers.meter import METER
from proofcheck.numbers.values import Array
from proofcheck.search.gram.problem import (
    CONSTANT,
    Combination,
    Constraint,
    Monomial,
    Problem,
    Solution,
    combined,
    eliminated,
    inner_product,
    value_of,
)
from proofcheck.search.gram.program import Point

_DIGITS = (1, 2, 3, 4, 5, 6, 8, 10, 13)
"""Significant digits of the largest entry, tried in this order."""
_NEGLIGIBLE_EIGENVALUES = (1e-3, 1e-6, 1e-10)
"""Shares of the largest eigenvalue below which a direction is left out, tried in this order."""

Vectors = dict[str, list[fmpq]]


class Rounder:
    """Rounding keeps the inequalities, which have slack. Each equation is solved exactly for one of its monomials."""

    def __init__(self, problem: Problem, constraints: list[Constraint]) -> None:
        self.problem, self.constraints = problem, constraints
        self._pairs = list(combinations_with_replacement(range(len(problem.basis)), 2))
        self._products = [tuple(sorted((problem.basis[i], problem.basis[j]))) for i, j in self._pairs]
        self._scalars: list[Monomial] = [(name,) for name in problem.scalars]
        equations = [self._in_basis(form) for form, relation in constraints if relation == "=="]
        # A scalar is solved for where there is one, since it can take any value.
        self._solved = eliminated(equations, [*self._products, *self._scalars])
        self._is_homogeneous = all(CONSTANT not in form or len(form) == 1 for form, _ in constraints)

    def _in_basis(self, form: Combination) -> Combination:
        return combined(
            (factor, inner_product(*map(self.problem.in_basis, monomial)) if len(monomial) == 2 else {monomial: 1})
            for monomial, factor in form.items()
        )

    def __call__(self, point: Point, most_dimensions: float, least_digits: int = 1) -> Solution | None:
        """With as few dimensions and digits as will do. With the fewest digits, in integers if the scale is free."""
        if not (np.isfinite(point.gram).all() and np.isfinite(point.scalars).all()):
            return None
        if self._is_homogeneous:
            # Just below 1, so that no digit is spent on a leading 1.
            largest = 1.1 * abs(point.gram if point.gram.size else point.scalars).max(initial=0) or 1
            point = Point(point.gram / largest, point.scalars / largest)
        for basis, digits in self._bases(point.gram):
            if max(map(len, basis.values()), default=0) <= most_dimensions and digits >= least_digits:
                solution = self._completed(basis, _decimals(point.scalars, digits + 1))
                if solution is not None:
                    return _scaled(solution, 10**digits) if self._is_homogeneous and least_digits == 1 else solution
        return None

    def _bases(self, gram: Array) -> Iterator[tuple[Vectors, int]]:
        """Rational vectors with nearly this Gram matrix, and the digits that they were rounded to."""
        # The first vector has one coordinate, so an equation such as `norm(x) == 1` has the best chance there.
        in_equations = {name for monomial in self._solved if len(monomial) == 2 for name in monomial}
        order = sorted(range(len(gram)), key=lambda k: self.problem.basis[k] not in in_equations)
        for factor in _factors(gram[np.ix_(order, order)]):
            for digits in _DIGITS:
                rows = _decimals(factor, digits).tolist()
                yield {self.problem.basis[k]: row for k, row in zip(order, rows, strict=True)}, digits
        # An equation between inner products alone, such as that of a unit vector, rarely survives the rounding of
        # vectors. So round the Gram matrix, mend that, and factor it exactly, which takes more dimensions.
        for digits in _DIGITS if any(len(monomial) == 2 for monomial in self._solved) else ():
            entries = _decimals(gram, digits)
            values = {CONSTANT: fmpq(1)} | dict(zip(self._products, map(entries.__getitem__, self._pairs), strict=True))
            for (i, j), product in zip(self._pairs, self._products, strict=True):
                if product in self._solved:
                    entries[i, j] = entries[j, i] = value_of(self._solved[product], values)
            if (exact := _exact_factor(entries)) is not None:
                yield dict(zip(self.problem.basis, exact.tolist(), strict=True)), digits

    def _completed(self, basis: Vectors, scalars: Array) -> Solution | None:
        """With the vectors and scalars that the equations determine, if that meets every constraint."""
        dimension = max(map(len, basis.values()), default=0)
        vectors = {
            name: [
                sum((factor * basis[free][k] for (free,), factor in self.problem.in_basis(name).items()), fmpq(0))
                for k in range(dimension)
            ]
            for name in self.problem.vectors
        }
        values = _Values(vectors)
        values.update(zip(self._scalars, scalars, strict=True))
        values.update({scalar: value_of(form, values) for scalar, form in self._solved.items() if len(scalar) == 1})
        METER.work += 1 + len(self.constraints) // 4
        if not all(constraint.holds(values) for constraint in self.constraints):
            return None
        return Solution(vectors, {name: values[name,] for name in self.problem.scalars})


class _Values(dict[Monomial, fmpq]):
    """The values of monomials. An inner product is computed when it is first asked for."""

    def __init__(self, vectors: Vectors) -> None:
        super().__init__({CONSTANT: fmpq(1)})
        self.vectors = vectors

    def __missing__(self, monomial: Monomial) -> fmpq:
        first, second = (self.vectors[name] for name in monomial)
        return self.setdefault(monomial, sum((a * b for a, b in zip(first, second, strict=True)), fmpq(0)))


def _scaled(solution: Solution, factor: int) -> Solution:
    return Solution(
        {name: [entry * factor for entry in vector] for name, vector in solution.vectors.items()},
        {name: value * factor**2 for name, value in solution.scalars.items()},
    )


def _factors(gram: Array) -> Iterator[Array]:
    """Matrices whose rows nearly have this Gram matrix, narrow ones first. They are triangular, to have more zeros."""
    values, vectors = np.linalg.eigh(gram)
    top = values.max(initial=0)
    for rank in dict.fromkeys(int((values > share * top).sum()) for share in _NEGLIGIBLE_EIGENVALUES):
        kept = slice(len(values) - rank, None)
        triangle = np.linalg.qr((vectors[:, kept] * np.sqrt(values[kept])).T).R.T
        yield triangle * np.where(triangle.diagonal() < 0, -1, 1)


def _decimals(array: Array, digits: int) -> Array:
    """Rounded to a power of ten that leaves the largest entry with that many digits."""
    exponent = floor(log10(abs(array).max(initial=0) or 1)) + 1 - digits
    unit = fmpq(10) ** exponent
    rounded = [round(entry / 10.0**exponent) * unit for entry in array.ravel().tolist()]
    return np.fromiter(rounded, dtype=object).reshape(array.shape)


def _exact_factor(gram: Array) -> Array | None:
    """A rational V with `V @ V.T == gram`, or None if that is not semidefinite.

    Cholesky's method would take the root of each pivot. Writing the pivot as a sum of squares avoids that.
    """
    columns = []
    for k in range(len(gram)):
        pivot, column = gram[k, k], gram[:, k]
        if pivot < 0 or (pivot == 0 and any(column)):
            return None
        if pivot > 0:
            columns += [column * (root / pivot) for root in _roots_of_squares(pivot)]
            gram = gram - np.outer(column, column) / pivot
    return np.array(columns, dtype=object).reshape(len(columns), len(gram)).T


def _roots_of_squares(value: fmpq) -> Iterator[fmpq]:
    """Rationals whose squares add up to the value. Each step halves the digits of what is left."""
    left = int(value.p * value.q)
    while left:
        root = isqrt(left)
        left -= root * root
        yield fmpq(root, value.q)
