"""Jets in one variable t that describe t > 0 only. There every jet has a sign, so they pass through kinks and jumps.

The constant term is the limit from that side, which need not be the value at 0: see `Ring.has_jumped`.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import fmpq

from proofcheck.numbers.certified import Certified, midpoint
from proofcheck.numbers.forms import Polynomial, identity
from proofcheck.numbers.jets.series import EXACT, Jet, Ring, certain_sign, is_constant, valuation_of
from proofcheck.numbers.system import NARROW, WIDE, Unable, entrywise
from proofcheck.numbers.values import Array

_UNCLEAR = "the sign of a series whose first term is not clear"


class FractionalPower(Exception):
    """The function starts like a root of t. In terms of that root it has a series."""


class OneSidedRing(Ring):
    def __init__(self, system: Certified, order: int, spare: int = 0) -> None:
        super().__init__(system, 1, order, spare)

    def terms(self, value: Any) -> Polynomial:
        if type(value) is not Pole:
            return super().terms(value)
        return {(power - value.order,): coefficient for (power,), coefficient in self.terms(value.numerator).items()}

    def shifted(self, value: Any, power: int) -> Jet:
        """Times t ** power. A negative power must divide it."""
        jet = value if type(value) is Jet else self.remainder(EXACT) + value
        factor = self.variables[0].polynomial ** abs(power)
        polynomial = jet.known() * factor if power >= 0 else jet.known() / factor
        return Jet(self, polynomial, max(jet.degree + power, 0), jet.error + power)

    def sign_near_zero(self, jet: Jet) -> int:
        terms = self.terms(jet)
        sign = certain_sign(terms[min(terms)]) if terms else WIDE
        return super().sign_near_zero(jet) if sign == WIDE else sign

    def _clear_sign(self, jet: Jet) -> int:
        sign = jet.sign()
        if sign >= NARROW:
            raise Unable(_UNCLEAR)
        return sign

    def jump(self, jet: Jet) -> fmpq:
        self.has_jumped = True
        return fmpq(self._clear_sign(jet))

    def absolute(self, jet: Jet) -> Any:
        sign = jet.sign()
        return jet * sign if sign < NARROW else self.remainder(jet.valuation())

    def root(self, jet: Jet) -> Jet:
        lowest = jet.valuation()
        if jet.sign() != 1:
            return self.remainder(lowest / 2)
        if lowest % 2:
            raise FractionalPower("a series of a root")
        return self.shifted(self.shifted(jet, -int(lowest)).power(fmpq(1, 2)), int(lowest) // 2)

    def reciprocal(self, jet: Jet) -> Any:
        if not self._clear_sign(jet):
            raise Unable("a quotient by zero")
        self.has_jumped = True
        lowest = int(jet.valuation())
        return self.over_power(1 / self.shifted(jet, -lowest), lowest)

    def over_power(self, numerator: Any, power: int) -> Any:
        """The numerator over t ** power: a jet if that cancels, and else a pole."""
        jet = self.shifted(numerator, 0)
        cancelled = int(min(power, jet.valuation()))
        reduced = self.shifted(jet, -cancelled)
        return reduced if cancelled == power else Pole(self, reduced, power - cancelled)

    def _leading(self, matrix: Array) -> tuple[int, Array]:
        """The lowest power of t in a matrix, and its coefficients."""
        power = valuation_of(matrix)
        if any(type(entry) is Jet and entry.error < power + 1 for entry in matrix.flat):
            raise Unable(_UNCLEAR)
        return int(power), entrywise(lambda entry: self.terms(entry).get((int(power),), fmpq(0)), matrix)

    def _multiples(self, slopes: Array, power: int) -> list[Any]:
        return [self.shifted(slope, power) + self.remainder(power + 1) for slope in slopes]

    def eigenvalue_changes(self, projector: Array, change: Array, count: int) -> list[Any]:
        """By Rellich: the eigenvalues of the change within the eigenspace."""
        if count == 1:
            return super().eigenvalue_changes(projector, change, count)
        power, leading = self._leading(change)
        # This puts the eigenvalues outside the eigenspace below all those within it.
        depth = 1 + 2 * sum(abs(midpoint(entry)) for entry in leading.flat)
        within = projector @ leading @ projector - (identity(len(projector)) - projector) * depth
        return self._multiples(self.system.eigenvalues(((within + within.T) / 2)[None])[0, :count, 0], power)

    def singular_values(self, matrix: Array, count: int) -> list[Any]:
        if not any(map(self.terms, matrix.flat)):
            return [self.remainder(valuation_of(matrix))] * count
        power, leading = self._leading(matrix)
        return self._multiples(self.system.singular_values(np.array([leading]))[0, :count, 0], power)


class Pole:
    """A jet over a positive power of t, as the pseudo-inverse gives where the rank jumps."""

    def __init__(self, ring: OneSidedRing, numerator: Jet, order: int) -> None:
        self.ring, self.numerator, self.order = ring, numerator, order

    @property
    def error(self) -> float:
        return self.numerator.error - self.order

    def __add__(self, other: Any) -> Any:
        ring, (numerator, order) = self.ring, _parts(other)
        common = max(self.order, order)
        total = ring.shifted(self.numerator, common - self.order) + ring.shifted(numerator, common - order)
        return ring.over_power(total, common)

    __radd__ = __add__

    def __neg__(self) -> Pole:
        return Pole(self.ring, -self.numerator, self.order)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        numerator, order = _parts(other)
        return self.ring.over_power(self.numerator * numerator, self.order + order)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        return self * (fmpq(1) / other)

    def __rtruediv__(self, other: Any) -> Any:
        return self.ring.shifted(self.numerator.power(fmpq(-1)), self.order) * other

    def sign(self) -> int:
        return self.numerator.sign()

    def function(self, name: str) -> Any:
        if name == "sign":
            return self.numerator.function(name)
        if name == "abs":
            return self.ring.over_power(self.numerator.function(name), self.order)
        if name != "sqrt":
            raise Unable(f"a series of {name} at infinity")
        if self.order % 2:
            raise FractionalPower("a series of a root")
        return self.ring.over_power(self.numerator.function(name), self.order // 2)


def _parts(value: Any) -> tuple[Any, int]:
    return (value, 0) if type(value) is Jet or is_constant(value) else (value.numerator, value.order)
