"""Showing that a polynomial is nonnegative: a positive multiple of it is a sum of products of known bounds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import fmpq_mat

from proofcheck.budgets.functions import OneStep
from proofcheck.core.terms import ONE, ZERO, Term, number
from proofcheck.prove.classes.rows import UNITY, Polynomial, fraction, times, variables_of
from proofcheck.prove.facts import total
from proofcheck.prove.squares.floats import Unknown, approximate_solution

_NOISE = 1e-7
"""A weight below this share of the largest is left out."""


class Bound(NamedTuple):
    """A polynomial that is nonnegative, or positive if strict, and a witness of that value and sign."""

    poly: Polynomial
    witness: Term
    strict: bool

    def times(self, other: Bound) -> Bound:
        return Bound(self.poly * other.poly, times(self.witness, other.witness), self.strict and other.strict)


ONE_BOUND = Bound(UNITY, ONE, True)


def as_quotient(
    target: Polynomial, bounds: Sequence[Bound], spend: Callable[[int], None], *, strict: bool
) -> tuple[Bound, Bound] | None:
    """Two bounds, of which the second is strict, whose quotient is the target."""
    tried = set[tuple[int, int]]()
    for extra in range(OneStep.MOST_EXTRA_DEGREE + 1):
        for relevant in _neighbourhoods(target, bounds):
            products = _products(target, relevant, extra)
            if products is None or (len(products), extra) in tried:
                continue
            tried.add((len(products), extra))
            spend(OneStep.PRICE_OF_A_PROGRAM + OneStep.PRICE_OF_A_PRODUCT * len(products))
            divisors = [each for each in products if each.strict and each.poly.total_degree() <= extra]
            if found := _solved(target, products, divisors, strict):
                return found
    return None


def _neighbourhoods(target: Polynomial, bounds: Sequence[Bound]) -> Iterator[list[Bound]]:
    """The bounds on the target's own variables; then also on those that share a bound with these; and so on."""
    own = [set(variables_of(bound.poly)) for bound in bounds]
    reached, before = set(variables_of(target)) or set().union(*own), None
    while reached != before:
        yield [bound for bound, variables in zip(bounds, own, strict=True) if variables <= reached]
        reached, before = reached.union(*[variables for variables in own if variables & reached]), reached


def _products(target: Polynomial, bounds: Sequence[Bound], extra: int) -> list[Bound] | None:
    """All whose degree exceeds the target's by at most so much, or None if they are too many."""
    polys = [target, *[bound.poly for bound in bounds]]
    most = max(poly.total_degree() for poly in polys) + extra
    each_most = np.max([list(map(int, poly.degrees())) for poly in polys], axis=0) + (extra + 1) // 2
    found = [(ONE_BOUND, np.zeros_like(each_most), 0)]
    for bound in bounds:
        own, own_total = np.array(list(map(int, bound.poly.degrees()))), bound.poly.total_degree()
        # The list grows while it is read, which gives the powers of the bound too.
        for product, degrees, degree in found:
            if own_total and degree + own_total <= most and (degrees + own <= each_most).all():
                found.append((product.times(bound), degrees + own, degree + own_total))
            if len(found) > OneStep.MOST_PRODUCTS:
                return None
    return [product for product, _, _ in found]


def _solved(
    target: Polynomial, products: list[Bound], divisors: list[Bound], strict: bool
) -> tuple[Bound, Bound] | None:
    """By a linear program. Two more equations, each with a slack, keep the divisors and the strict part from 0."""
    columns = [{**each.poly.to_dict(), "strict": int(each.strict and strict)} for each in products]
    columns += [{**(-target * each.poly).to_dict(), "divisor": 1} for each in divisors]
    columns += [{"strict": -1}, {"divisor": -1}, {"strict": int(strict), "divisor": 1}]
    keys = {key: place for place, key in enumerate(dict.fromkeys(key for column in columns for key in column))}
    table = np.zeros((len(keys), len(columns)))
    for place, column in enumerate(columns):
        table[[keys[key] for key in column], place] = [float(value) for value in column.values()]
    count = len(columns) - 1
    blocks = approximate_solution(table, [Unknown(place, 0, 0) for place in range(count)], [1] * count, sparse=True)
    if blocks is None:
        return None
    values = np.array([block.item() for block in blocks])
    support = [place for place in np.argsort(-values, kind="stable") if values[place] > _NOISE * values.max()]
    exact, rank = fmpq_mat([[columns[place].get(key, 0) for place in (*support, count)] for key in keys]).rref()
    weights = dict[int, Fraction]()
    for row in exact.tolist()[:rank]:
        pivot = next(place for place, value in enumerate(row) if value)
        if pivot == len(support) or row[-1] < 0:
            return None
        weights[support[pivot]] = fraction(row[-1])
    return _weighted(products, weights, 0), _weighted(divisors, weights, len(products))


def _weighted(bounds: list[Bound], weights: dict[int, Fraction], offset: int) -> Bound:
    used = [(weights[place], bound) for place, bound in enumerate(bounds, offset) if weights.get(place)]
    poly = sum((bound.poly * weight.numerator / weight.denominator for weight, bound in used), 0 * UNITY)
    witness = total([times(number(weight), bound.witness) for weight, bound in used] or [ZERO])
    return Bound(poly, witness, any(bound.strict for _, bound in used))
