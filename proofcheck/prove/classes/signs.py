"""The ways to show the sign of a polynomial in the parameters. Each gives a witness whose value is the polynomial."""

from __future__ import annotations

from functools import reduce
from math import prod
from typing import TYPE_CHECKING

from proofcheck.budgets.functions import OneStep
from proofcheck.core.kernel.formulas import le
from proofcheck.core.terms import ONE, Term, number
from proofcheck.prove.classes.positivity import ONE_BOUND, Bound, as_quotient
from proofcheck.prove.classes.rows import (
    UNITY,
    VARIABLES,
    Polynomial,
    by_powers,
    divided_out,
    fraction,
    times,
    variables_of,
)
from proofcheck.prove.facts import total
from proofcheck.prove.notation import sandwich
from proofcheck.prove.scope import Effort

if TYPE_CHECKING:
    from proofcheck.prove.classes.region import Region


class Signs:
    def __init__(self, region: Region) -> None:
        self._region, self._reader, self._scope = region, region.reader, region.scope
        self._divisions_left = 0

    def nonnegative(self, poly: Polynomial) -> Term | None:
        """The cheap ways first."""
        self._divisions_left = OneStep.MOST_DIVISIONS
        witness = self._by_division(poly) or self.by_products(poly, strict=False)
        return witness or self._by_square(poly) or self._by_prover(poly)

    def by_factors(self, poly: Polynomial, strict: bool) -> Term | None:
        factors = poly.factor()[1]
        if len(factors) == 1 and factors[0][1] == 1:
            return None
        product = ONE_BOUND
        for factor, count in factors:
            if not strict and count > 1:
                square = Bound(factor**2, sandwich(self._reader.term(factor), ONE), False)
                product = reduce(Bound.times, [square] * (count // 2), product)
            if strict or count % 2:
                signed = (self._region.samples.sign(factor) or 1) * factor
                if not (witness := self._region.shown(signed, strict=strict)):
                    return None
                product = reduce(Bound.times, [Bound(signed, witness, strict)] * (count if strict else 1), product)
        rest = self._region.shown(poly / product.poly, strict=True)
        return rest and times(rest, product.witness)

    def as_factor_of_bound(self, poly: Polynomial, strict: bool) -> Term | None:
        """As `1 - s` is of `1 - s ** 2`, where the other factor is positive."""
        for bound in self._region.bounds:
            rest, remainder = divmod(bound.poly, poly)
            if not remainder and bound.strict >= strict and (positive := self._region.shown(rest, strict=True)):
                return self._region.divided(bound.witness, Bound(rest, positive, True), self._reader.term(poly))
        return None

    def as_square(self, poly: Polynomial) -> Term | None:
        size = poly.leading_coefficient()
        root = square_root(poly / size) if size > 0 else None
        return root and times(number(fraction(size)), sandwich(self._reader.term(root), ONE))

    def _by_division(self, poly: Polynomial) -> Term | None:
        """As a multiple of a bound plus a remainder, where the samples say that both are nonnegative."""
        if poly.is_constant():
            return self._region.shown(poly)
        if square := self.as_square(poly):
            return square
        for variable in sorted(variables_of(poly), key=lambda variable: poly.degrees()[variable]):
            for bound in sorted(self._region.bounds, key=lambda bound: len(variables_of(bound.poly))):
                if bound.poly.degrees()[variable] != 1 or self._divisions_left <= 0:
                    continue
                self._scope.spend(OneStep.PRICE_OF_A_MINOR)
                line = bound.poly * (self._region.samples.sign(bound.poly.derivative(variable)) or 1)
                scale, rest = divided_out(poly, line, variable, int(poly.degrees()[variable]))
                multiple = (scale * poly - rest) / bound.poly
                if self._region.samples.sign(rest) < 1 or self._region.samples.sign(multiple) < 1:
                    continue
                self._divisions_left -= 1
                second = self._by_division(rest)
                first = second and self._by_division(multiple)
                if first and second and (divisor := self._region.shown(scale, strict=True)):
                    witness = total([times(first, bound.witness), second])
                    return self._region.divided(witness, Bound(scale, divisor, True), self._reader.term(poly))
        return None

    def by_products(self, poly: Polynomial, *, strict: bool) -> Term | None:
        signed = {variable for variable in variables_of(poly) if self._has_own_bound(variable)}
        unsigned = [VARIABLES[variable] for variable in variables_of(poly) if variable not in signed]
        squares = [Bound(each**2, sandwich(self._reader.term(each), ONE), False) for each in unsigned]
        found = as_quotient(
            poly, [*self._region.bounds, *map(self._region.sharpened, squares)], self._scope.spend, strict=strict
        )
        return None if found is None else self._region.divided(found[0].witness, found[1], self._reader.term(poly))

    def _has_own_bound(self, variable: int) -> bool:
        return any(
            bound.poly.total_degree() == 1 and variables_of(bound.poly) == [variable] for bound in self._region.bounds
        )

    def _by_square(self, poly: Polynomial) -> Term | None:
        """By completing the square in one variable."""
        for variable in variables_of(poly):
            if poly.degrees()[variable] == 2:
                c, b, a = by_powers(poly, variable)
                if (rest := self._region.shown(4 * a * c - b * b)) and (
                    divisor := self._region.shown(4 * a, strict=True)
                ):
                    square = sandwich(self._reader.term(2 * a * VARIABLES[variable] + b), ONE)
                    return self._region.divided(
                        total([square, rest]), Bound(4 * a, divisor, True), self._reader.term(poly)
                    )
        return None

    def _by_prover(self, poly: Polynomial) -> Term | None:
        relation = le(0, self._reader.term(poly))
        fact = self._scope.with_share(OneStep.SHARE_OF_A_SIGN, lambda: self._scope.show(relation, Effort.TRY))
        return fact and fact.gap


def square_root(poly: Polynomial) -> Polynomial | None:
    """The polynomial with leading coefficient 1 of whose square this is a multiple, if there is one."""
    factors = poly.factor_squarefree()[1]
    if any(count % 2 for _, count in factors):
        return None
    root = prod((factor ** (count // 2) for factor, count in factors), start=UNITY)
    return root / root.leading_coefficient()
