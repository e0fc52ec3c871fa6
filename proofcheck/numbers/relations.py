"""Polynomials in a few real numbers, the relations known between those, and proofs that a polynomial is zero."""

from __future__ import annotations

from math import lcm, prod
from operator import is_
from typing import Any

from flint import arb, arb_poly, fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx, fmpz_mpoly_ctx, fmpz_mpoly_vec

from proofcheck.numbers.meter import METER
from proofcheck.numbers.system import Unable

MOST_GENERATORS = 48
MOST_TERMS = 600
_GROEBNER_LIMITS = (32, 150, 800)
"""Buchberger's algorithm stops at so many polynomials, terms in one, or bits in a coefficient."""
_HIGHEST_DEGREE = 24
"""Of the minimal polynomials that the zero test looks for."""


class Relations:
    """A generator is an indeterminate that stands for one real number, which lies in a known ball."""

    def __init__(self) -> None:
        self.ring = fmpq_mpoly_ctx.get(("g", MOST_GENERATORS), "lex")
        self._balls: dict[int, arb] = {}
        self._definitions: list[fmpq_mpoly] = []
        self._equations: list[fmpq_mpoly] = []
        self._bases: dict[tuple[int, ...], list[fmpq_mpoly]] = {}

    def generator(self, ball: arb) -> fmpq_mpoly:
        if len(self._balls) == MOST_GENERATORS:
            raise Unable("exact arithmetic with so many irrational numbers")
        # A later generator comes first in the order, so that its definition lowers its own degree.
        place = MOST_GENERATORS - 1 - len(self._balls)
        self._balls[place] = ball
        return self.ring.gen(place)

    def define(self, polynomial: fmpq_mpoly) -> None:
        """Record that the polynomial is zero, and use that to keep all others short."""
        self._definitions.append(polynomial)
        self.assume(polynomial)

    def assume(self, polynomial: fmpq_mpoly) -> None:
        """Record that the polynomial is zero."""
        self._equations.append(polynomial)

    def reduced(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        """A polynomial with the same value."""
        for definition in reversed(self._definitions):
            polynomial %= definition
        METER.work += 1 + len(polynomial) // 16
        if len(polynomial) > MOST_TERMS:
            raise Unable("so long an exact expression")
        return polynomial

    def enclosure(self, polynomial: fmpq_mpoly) -> arb:
        total = arb(0)
        for exponents, coefficient in polynomial.terms():
            factors = [self._balls[place] for place, power in enumerate(exponents) for _ in range(power)]
            total += prod(factors, start=arb(coefficient))
        return total

    def vanishes(self, polynomial: fmpq_mpoly) -> bool:
        """True only if the relations prove that the polynomial's value is zero."""
        linked = self._linked(polynomial)
        if not linked:
            return bool(polynomial.is_zero())
        if any((polynomial % self._equations[k]).is_zero() for k in linked):
            return True
        equations = [self._equations[k] for k in linked]
        if linked not in self._bases:
            self._bases[linked] = self._local_basis(equations)
        basis = self._bases[linked]
        coefficients = _annihilator(polynomial.project_to_context(basis[0].context()), basis)
        if coefficients is None:
            return False
        # The value is a root of z^k q(z). If it is no root of q, it is zero.
        while not coefficients[0]:
            del coefficients[0]
        return not arb_poly(coefficients)(self.enclosure(polynomial)).contains(0)

    def _local_basis(self, equations: list[fmpq_mpoly]) -> list[fmpq_mpoly]:
        """A basis, without the factors that belong to other solutions of the equations than ours."""
        basis = _groebner_basis([self._vanishing_part(equation) for equation in equations])
        parts = [self._vanishing_part(member) for member in basis]
        return basis if all(map(is_, parts, basis)) else _groebner_basis(parts)

    def _vanishing_part(self, zero: fmpq_mpoly) -> fmpq_mpoly:
        """The product of those factors of a vanishing polynomial that may vanish, each taken once."""
        factors = zero.factor()[1]
        METER.work += len(zero)
        if len(factors) == 1 and factors[0][1] == 1:
            return zero
        kept = [factor for factor, _ in factors if self.enclosure(factor).contains(0)]
        return zero if len(kept) == sum(power for _, power in factors) else prod(kept[1:], start=kept[0])

    def _linked(self, polynomial: fmpq_mpoly) -> tuple[int, ...]:
        """The equations that share a generator with the polynomial, or with another of these."""
        places = [set(places_in(equation)) for equation in self._equations]
        reached, linked = set(places_in(polynomial)), set[int]()
        while further := {k for k, own in enumerate(places) if k not in linked and own & reached}:
            linked |= further
            reached.update(*[places[k] for k in further])
        return tuple(sorted(linked))


def places_in(polynomial: fmpq_mpoly) -> list[int]:
    """Which generators it mentions."""
    return [place for place, degree in enumerate(polynomial.degrees()) if degree > 0]


def _groebner_basis(equations: list[fmpq_mpoly]) -> list[fmpq_mpoly]:
    """Polynomials that are zero wherever the equations are. At the limits it may fall short of a Groebner basis."""
    names = equations[0].context().names()
    integral, rational = (kind.get(names, "degrevlex") for kind in (fmpz_mpoly_ctx, fmpq_mpoly_ctx))
    cleared = []
    for equation in equations:
        denominator = lcm(*[int(coefficient.q) for coefficient in equation.coeffs()])
        cleared.append(integral.from_dict({powers: (value * denominator).p for powers, value in equation.terms()}))
    basis, _ = fmpz_mpoly_vec(cleared, integral).buchberger_naive(limits=_GROEBNER_LIMITS)
    METER.work += len(basis) * sum(map(len, basis))
    return [rational.from_dict(member.to_dict()) for member in basis]


def _remainder(polynomial: fmpq_mpoly, basis: list[fmpq_mpoly]) -> fmpq_mpoly:
    before = None
    while before is None or (polynomial != before and len(polynomial) <= MOST_TERMS):
        before = polynomial
        for member in basis:
            polynomial %= member
        METER.work += len(basis) * (1 + len(polynomial) // 64)
    return polynomial


def _annihilator(polynomial: fmpq_mpoly, basis: list[fmpq_mpoly]) -> list[Any] | None:
    """The coefficients, rising, of a nonzero m such that m(polynomial) is zero wherever the basis is."""
    polynomial = _remainder(polynomial, basis)
    powers = [polynomial.context().constant(1)]
    while len(powers) <= _HIGHEST_DEGREE and len(powers[-1]) * len(polynomial) <= 16 * MOST_TERMS:
        powers.append(_remainder(powers[-1] * polynomial, basis))
        columns = [power.to_dict() for power in powers]
        monomials = list(dict.fromkeys(monomial for column in columns for monomial in column))
        if len(monomials) > 4 * _HIGHEST_DEGREE:
            return None  # Probably transcendental: the powers keep bringing new monomials.
        echelon, rank = fmpq_mat([[column.get(monomial, 0) for column in columns] for monomial in monomials]).rref()
        METER.work += len(monomials) * len(powers) // 4
        if rank < len(powers):
            # The earlier powers were independent, so the last column gives the last power in terms of them.
            return [-echelon[k, rank] for k in range(rank)] + [fmpq(1)]
    return None
