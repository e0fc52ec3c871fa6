"""Irrational numbers that a few rationals name exactly, and guesses at which of them a float is."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import exp, floor, log, log10, pi
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq, fmpz, fmpz_mat, fmpz_poly

from proofcheck.numbers.exact import Exact
from proofcheck.numbers.system import Unable, objects
from proofcheck.numbers.values import Array

_PLAIN_DENOMINATOR = 60
_QUADRATIC_HEIGHT = 40
"""Guesses are roots of a z^2 + b z + c with a and |b| up to this."""
_FLUKE = 1e-5
"""An integer relation counts if one so plain would arise by chance less often than this."""
_LARGEST_EXPONENT = 12
"""Beyond exp of this, a float is near some integer by chance."""


@dataclass(frozen=True)
class Interval:
    low: fmpq
    high: fmpq

    @classmethod
    def around(cls, value: float, digits: int) -> Interval:
        """Between two decimals with that many digits, with room on both sides."""
        unit = fmpq(10) ** (floor(log10(abs(value))) + 1 - digits)
        steps = round(value / float(unit))
        return cls((steps - 1) * unit, (steps + 1) * unit)

    def ball(self) -> arb:
        """It holds the interval, and may be a little wider."""
        return arb(self.low).union(self.high)

    def holds(self, ball: arb) -> bool:
        return bool(self.low < ball < self.high)


@dataclass(frozen=True)
class Root:
    """The only root of a polynomial in an interval."""

    coefficients: tuple[int, ...]
    """Rising."""
    interval: Interval

    @classmethod
    def square(cls, radicand: int) -> Root:
        whole = fmpq(fmpz(radicand).isqrt())
        return cls((-radicand, 0, 1), Interval(whole, whole + 1))

    def value(self, system: Exact) -> Any:
        # FLINT gives a real root an imaginary part of exactly zero.
        roots = [root.real for root, _ in fmpz_poly(list(self.coefficients)).complex_roots() if root.imag == 0]
        inside = [root for root in roots if not (root < self.interval.low or root > self.interval.high)]
        if len(inside) != 1 or not self.interval.holds(inside[0]):
            raise Unable("an interval that holds just one root")
        return system.root_of(self.coefficients, inside[0])


@dataclass(frozen=True)
class Pi:
    squared: bool = False
    """The entries of a matrix whose exponential turns by a multiple of pi have its square in them."""

    def value(self, system: Exact) -> Any:
        return system.pi() * system.pi() if self.squared else system.pi()


@dataclass(frozen=True)
class FunctionValue:
    function: str
    """`exp` or `log`."""
    argument: fmpq

    def value(self, system: Exact) -> Any:
        return system.function(self.function, objects([self.argument], 1))[0]


Constant = Root | Pi | FunctionValue


class ClosedForm(NamedTuple):
    """The offset plus the factor times the constant; without a constant, a rational."""

    offset: fmpq
    factor: fmpq = fmpq(0)
    constant: Constant | None = None


def plain_fraction(value: float, tolerance: float, denominator: int = _PLAIN_DENOMINATOR) -> fmpq | None:
    fraction = Fraction(value).limit_denominator(denominator)
    return fmpq(fraction.numerator, fraction.denominator) if abs(fraction - value) <= tolerance else None


def closed_form(value: float, tolerance: float) -> ClosedForm | None:
    """The plainest that lies so near the value. It is a guess."""
    ranked = sorted(_closed_forms(value, tolerance), key=lambda pair: pair[0])
    return ranked[0][1] if ranked else None


def _closed_forms(value: float, tolerance: float) -> Iterator[tuple[float, ClosedForm]]:
    """Each with about how many forms of its kind near the value are as plain, which is how likely a fluke is."""
    zero, one = fmpq(0), fmpq(1)
    if (fraction := plain_fraction(value, tolerance)) is not None:
        yield float(fraction.q) ** 2, ClosedForm(fraction)
    if multiple := plain_fraction(value / pi, tolerance / pi):
        yield 2 * float(multiple.q) ** 2, ClosedForm(zero, multiple, Pi())
    for squared in (False, True):
        own, whole, of_pi = _integer_relation([value, 1, pi * pi if squared else pi], tolerance)
        if own and of_pi and (height := abs(own * of_pi) * (1 + abs(whole))) * tolerance < _FLUKE:
            yield 8.0 * height, ClosedForm(fmpq(-whole, own), fmpq(-of_pi, own), Pi(squared))
    if 0 < abs(value) < _LARGEST_EXPONENT and (power := plain_fraction(exp(value), tolerance * exp(value))):
        yield 4 * float(power.p * power.q), ClosedForm(zero, one, FunctionValue("log", power))
    if value > tolerance and (exponent := plain_fraction(log(value), tolerance / value)):
        yield 4 * float(exponent.q) ** 2 / min(value, 1), ClosedForm(zero, one, FunctionValue("exp", exponent))
    leading, middle = _quadratics()
    exact_last = -(leading * value + middle) * value
    last, slope = np.rint(exact_last), 2 * leading * value + middle
    for k in np.flatnonzero(abs(exact_last - last) < tolerance * abs(slope))[:4]:
        form = nearest_root([int(last[k]), int(middle[k]), int(leading[k])], value)
        if form is not None and form.constant is not None:
            yield float(4 * leading[k] * (1 + abs(middle[k])) * (1 + abs(slope[k]))), form


def _integer_relation(values: list[float], tolerance: float) -> list[int]:
    """Small integers with which the values sum to about the tolerance, by lattice reduction."""
    lattice = [
        [*axis, round(value / tolerance)]
        for axis, value in zip(np.eye(len(values), dtype=int).tolist(), values, strict=True)
    ]
    return [int(entry) for entry in fmpz_mat(lattice).lll().tolist()[0][:-1]]


@cache
def _quadratics() -> tuple[Array, Array]:
    """The two leading coefficients of each, plainest first."""
    height = _QUADRATIC_HEIGHT
    leading, middle = (grid.ravel() for grid in np.meshgrid(np.arange(1, height + 1), np.arange(-height, height + 1)))
    order = np.argsort(leading * (leading + abs(middle)) * (1 + abs(middle)), kind="stable")
    return leading[order], middle[order]


def nearest_root(coefficients: list[Any], value: float) -> ClosedForm | None:
    """The real root nearest to the value, of the polynomial with these rising integer coefficients."""
    roots = [
        (abs(float(root.real) - value), factor, float(root.real))
        for factor, _ in fmpz_poly(coefficients).factor()[1]
        for root, _ in factor.complex_roots()
        if root.imag == 0
    ]
    if not roots:
        return None
    _, factor, root = min(roots, key=lambda found: found[0])
    if factor.degree() == 1:
        return ClosedForm(fmpq(-factor[0], factor[1]))
    if factor.degree() > 2:
        return ClosedForm(fmpq(0), fmpq(1), Root(tuple(map(int, factor.coeffs())), Interval.around(root, 6)))
    last, middle, leading = factor.coeffs()
    outside, radicand = _without_squares(int(middle * middle - 4 * leading * last))
    centre, half_gap = fmpq(-middle, 2 * leading), abs(fmpq(outside, 2 * leading))
    return ClosedForm(centre, half_gap if root > float(centre) else -half_gap, Root.square(radicand))


def _without_squares(number: int) -> tuple[int, int]:
    """An a and a b with a * a * b the number. Only small squares are looked for, since factoring is slow."""
    outside = 1
    for divisor in range(2, 200):
        while number % divisor**2 == 0:
            outside, number = outside * divisor, number // divisor**2
    return outside, number
