"""Irrational numbers that can be proved equal: each is a quotient of polynomials in generators, with a ball around it.

A generator may range over an interval. Then a number stands for a smooth function on that box, its ball holds all
its values, its slope holds all its gradients, and "zero" means zero throughout the box.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, arb_mat, fmpq, fmpq_mpoly

from proofcheck.numbers.certified import midpoint
from proofcheck.numbers.relations import Relations
from proofcheck.numbers.system import WIDE, Unable

Slope: TypeAlias = arb_mat | None
"""A row of partial derivatives, or None for a constant."""

_PLAIN_DENOMINATOR = 10**6


class Real:
    """The denominator's value is never zero. Arithmetic whose result is seen to be rational returns an `fmpq`."""

    __slots__ = ("ball", "denominator", "numerator", "relations", "slope")

    def __init__(
        self, relations: Relations, numerator: fmpq_mpoly, denominator: fmpq_mpoly, ball: arb, slope: Slope = None
    ) -> None:
        self.relations, self.numerator, self.denominator = relations, numerator, denominator
        self.ball, self.slope = ball, slope

    @classmethod
    def generator(cls, relations: Relations, ball: arb, slope: Slope = None) -> Real:
        """A new number, of which nothing is known but its ball and its slope."""
        if not ball.is_finite():
            raise Unable("a value from so wide a ball")
        return cls(relations, relations.generator(ball), relations.ring.constant(1), ball, slope)

    def _like(self, other: Any) -> Real:
        if type(other) is Real:
            return other
        ring = self.relations.ring
        return Real(self.relations, ring.constant(other), ring.constant(1), arb(other))

    def _result(self, numerator: fmpq_mpoly, denominator: fmpq_mpoly, ball: arb, slope: Slope) -> Any:
        numerator, denominator = self.relations.reduced(numerator), self.relations.reduced(denominator)
        if numerator.is_zero():
            return fmpq(0)
        if not denominator.is_one():
            common = numerator.gcd(denominator) * denominator.leading_coefficient()
            numerator, denominator = numerator / common, denominator / common
        if numerator.is_constant() and denominator.is_one():
            return numerator.leading_coefficient()
        return Real(self.relations, numerator, denominator, ball, slope)

    def __add__(self, other: Any) -> Any:
        other = self._like(other)
        numerator = self.numerator * other.denominator + other.numerator * self.denominator
        slope = combined((self, 1), (other, 1))
        return self._result(numerator, self.denominator * other.denominator, self.ball + other.ball, slope)

    def __mul__(self, other: Any) -> Any:
        other = self._like(other)
        numerator, denominator = self.numerator * other.numerator, self.denominator * other.denominator
        slope = combined((self, other.ball), (other, self.ball))
        return self._result(numerator, denominator, self.ball * other.ball, slope)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Real:
        return Real(self.relations, -self.numerator, self.denominator, -self.ball, combined((self, -1)))

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (fmpq(1) / other)

    def __rtruediv__(self, other: Any) -> Any:
        if self.ball.contains(0):
            raise Unable("a quotient by a number so near zero")
        inverse = 1 / self.ball
        slope = combined((self, -inverse * inverse))
        return Real(self.relations, self.denominator, self.numerator, inverse, slope) * other

    def __abs__(self) -> Any:
        sign = sign_of(self)
        if sign == WIDE:
            raise Unable("the sign of a number so near zero")
        return self * sign

    # As between FLINT's balls, these mean "certainly".

    def __ge__(self, other: Any) -> bool:
        return bool(self.ball >= ball_of(other))

    def __le__(self, other: Any) -> bool:
        return bool(self.ball <= ball_of(other))


def ball_of(value: Any) -> Any:
    """A rational stays as it is."""
    return value.ball if type(value) is Real else value


def combined(*parts: tuple[Any, Any]) -> Slope:
    """The sum of the slopes of some numbers, each times its factor."""
    rows = [value.slope * factor for value, factor in parts if type(value) is Real and value.slope is not None]
    return sum(rows[1:], rows[0]) if rows else None


def is_zero(value: Any) -> bool:
    """True only if that is proved."""
    if type(value) is not Real:
        return bool(value == 0)
    return bool(value.ball.contains(0)) and value.relations.vanishes(value.numerator)


def sign_of(value: Any) -> int:
    if ball_of(value) > 0:
        return 1
    if ball_of(value) < 0:
        return -1
    return 0 if is_zero(value) else WIDE


def plain_fraction_in(ball: arb) -> fmpq | None:
    centre = midpoint(ball)
    plain = Fraction(int(centre.p), int(centre.q)).limit_denominator(_PLAIN_DENOMINATOR)
    fraction = fmpq(plain.numerator, plain.denominator)
    return fraction if ball.overlaps(arb(fraction)) else None


def simplified(value: Any) -> Any:
    """The plain fraction that the number is proved to be, or else the number."""
    fraction = plain_fraction_in(value.ball) if type(value) is Real else None
    return fraction if fraction is not None and is_zero(value - fraction) else value
