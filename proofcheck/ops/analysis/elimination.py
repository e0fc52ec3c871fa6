"""A rational solution of polynomial equations that can be solved one unknown after another, as for L and U."""

from __future__ import annotations

from math import prod

from flint import fmpq

from proofcheck.core.terms import Term
from proofcheck.numbers.forms import Polynomial, is_rational, zeros
from proofcheck.numbers.values import Array
from proofcheck.ops.analysis.space import Space
from proofcheck.ops.irrational.demands import ways

Equation = list[tuple[fmpq, tuple[int, ...]]]
"""Monomials whose sum is zero: each a coefficient, and the coordinates that it multiplies."""


def by_elimination(space: Space, statement: Term) -> list[Array]:
    """Points that meet the equations which the statement demands. They are only proposed."""
    points = []
    for demands in ways(space.evaluate, [statement]):
        matrices = [space.polynomials(term) for term in demands.zero]
        entries = [entry for matrix in matrices for entry in matrix or ()]
        if entries and None not in matrices and all(map(is_rational, entries)):
            point = zeros(space.count)
            for coordinate, value in _forced(list(map(_monomials, entries))).items():
                point[coordinate] = value
            points.append(point)
    return points


def _monomials(polynomial: Polynomial) -> Equation:
    return [
        (coefficient, tuple(place for place, power in enumerate(powers) for _ in range(power)))
        for powers, coefficient in polynomial.items()
    ]


def _forced(equations: list[Equation]) -> dict[int, fmpq]:
    """The values that follow while some equation is linear in its only unknown."""
    known: dict[int, fmpq] = {}
    while True:
        count = len(known)
        for equation in equations:
            terms = _at(equation, known)
            unknown = [places for places in terms if places]
            if len(unknown) == 1 and len(unknown[0]) == 1:
                known[unknown[0][0]] = -terms.get((), fmpq(0)) / terms[unknown[0]]
        if len(known) == count:
            return known


def _at(equation: Equation, known: dict[int, fmpq]) -> dict[tuple[int, ...], fmpq]:
    """The coefficients that are not zero, once the known values are written in."""
    terms: dict[tuple[int, ...], fmpq] = {}
    for coefficient, places in equation:
        rest = tuple(place for place in places if place not in known)
        terms[rest] = terms.get(rest, fmpq(0)) + coefficient * prod(known[place] for place in places if place in known)
    return {places: value for places, value in terms.items() if value}
