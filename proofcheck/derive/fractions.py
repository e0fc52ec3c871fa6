"""Quotients of SymPy's polynomials as a number system. Nothing is cancelled, so no domain is lost."""

from __future__ import annotations

from fractions import Fraction
from math import gcd, lcm
from typing import Any

import numpy as np
import sympy

from proofcheck.derive.rings import TooLarge, integer_ring
from proofcheck.derive.unknowns import Partial
from proofcheck.numbers.system import System, Unable, entrywise, objects
from proofcheck.numbers.values import Array

# What work on monomials costs, in products of two short ones.
_SUMS_PER_PRODUCT, _DERIVATIVES_PER_PRODUCT, _GENERATORS_PER_UNIT = 4, 8, 64


class Quotient:
    """An integer polynomial over a positive integer and powers of polynomials."""

    __slots__ = ("below", "field", "scale", "top")

    def __init__(self, field: Polynomials, top: Any, scale: int = 1, below: dict[Any, int] | None = None) -> None:
        self.field, self.top, self.scale, self.below = field, top, scale, (below or {}) if top else {}

    def _over(self, scale: int, below: dict[Any, int]) -> Any:
        """The numerator over a larger denominator."""
        top = self.top if scale == self.scale else self.top.mul_ground(scale // self.scale)
        for factor, power in below.items():
            for _ in range(power - self.below.get(factor, 0)):
                top = self.field.times(top, factor)
        return top

    def __add__(self, other: Quotient) -> Quotient:
        if not (self.top and other.top):
            return self if self.top else other
        scale = lcm(self.scale, other.scale)
        below = {f: max(self.below.get(f, 0), other.below.get(f, 0)) for f in self.below | other.below}
        self.field.spend((len(self.top) + len(other.top)) // _SUMS_PER_PRODUCT)
        # SymPy copies the first summand, and walks through the second.
        short, long = sorted((self._over(scale, below), other._over(scale, below)), key=len)
        return Quotient(self.field, long + short, scale, below)

    def __neg__(self) -> Quotient:
        return Quotient(self.field, -self.top, self.scale, self.below)

    def __sub__(self, other: Quotient) -> Quotient:
        if self.scale == other.scale and self.below == other.below and dict.__eq__(self.top, other.top):
            return self.field.number(0)
        return self + -other

    def __mul__(self, other: Quotient) -> Quotient:
        below = {f: self.below.get(f, 0) + other.below.get(f, 0) for f in self.below | other.below}
        return Quotient(self.field, self.field.times(self.top, other.top), self.scale * other.scale, below)

    def __truediv__(self, other: Quotient) -> Quotient:
        if not other.top:
            raise Unable("a divisor that is zero at these sizes")
        content, factor = other.top.primitive()
        if factor.LC < 0:
            content, factor = -content, -factor
        top = Quotient(self.field, self.field.ring(other.scale if content > 0 else -other.scale))._over(1, other.below)
        return self * Quotient(self.field, top, abs(int(content)), {} if factor == 1 else {factor: 1})

    def diff(self, place: int) -> Quotient:
        """The partial derivative in one generator, by SymPy's `diff` and the quotient rule."""
        slope = self.field.slope(self.top, place) * Quotient(self.field, self.field.ring.one, self.scale, self.below)
        for factor, power in self.below.items():
            change = self.field.slope(factor, place)
            if change.top:
                slope -= change * self * Quotient(self.field, self.field.ring(power), 1, {factor: 1})
        return slope

    def expression(self) -> Any:
        common = gcd(int(self.top.content()), self.scale)
        quotient = self.top.quo_ground(common).as_expr() / (self.scale // common)
        for factor, power in self.below.items():
            quotient /= factor.as_expr() ** power
        return quotient.xreplace(self.field.meanings)


class Polynomials(System):
    """Each value of an elementary function is a further generator, with the derivative that SymPy gives it."""

    def __init__(self, names: list[str], spare: int, budget: int) -> None:
        symbols = [sympy.Symbol(name) for name in names] + [sympy.Dummy() for _ in range(spare)]
        self.ring = integer_ring(symbols)
        self.used, self.budget = len(names), budget
        self.atoms: list[tuple[int, str, Quotient]] = []
        """For each value of a function: the place of its generator, the function and the argument."""
        self.unknowns: list[tuple[int, Partial, list[Quotient]]] = []
        """The same for each value of an unknown function or of a derivative of it, with the entries of the point."""
        self.meanings: dict[Any, Any] = {}
        self.relations: list[Any] = []
        """Polynomials that vanish, such as the square of a root minus its argument."""

    def spend(self, work: int) -> None:
        # A monomial has a place for every generator.
        self.budget -= work * (1 + self.ring.ngens // _GENERATORS_PER_UNIT)
        if self.budget < 0:
            raise TooLarge

    def times(self, left: Any, right: Any) -> Any:
        for factor, other in ((left, right), (right, left)):
            if len(factor) <= 1 and factor.is_ground:
                return other if factor.is_one else other.mul_ground(factor.LC)
        self.spend(len(left) * len(right) // 2 if left is right else len(left) * len(right))
        return left.square() if left is right else left * right

    def generator(self, place: int) -> Quotient:
        return Quotient(self, self.ring.gens[place])

    def number(self, value: Any) -> Quotient:
        return Quotient(self, self.ring(int(value.numerator)), int(value.denominator))

    def adjugate_and_det(self, matrices: Array) -> tuple[Array, Array]:
        """By minors, each computed once: polynomials swell less than in the powers that Faddeev and LeVerrier take."""
        matrix, size = matrices[0], matrices.shape[1]
        minors: dict[tuple[tuple[int, ...], tuple[int, ...]], Quotient] = {((), ()): self.number(1)}

        def minor(rows: tuple[int, ...], columns: tuple[int, ...]) -> Quotient:
            if (rows, columns) not in minors:
                self.spend(len(rows))
                total = self.number(0)
                for k, column in enumerate(columns):
                    if matrix[rows[0], column].top:
                        term = matrix[rows[0], column] * minor(rows[1:], columns[:k] + columns[k + 1 :])
                        total = total - term if k % 2 else total + term
                minors[rows, columns] = total
            return minors[rows, columns]

        whole = tuple(range(size))
        without = [whole[:k] + whole[k + 1 :] for k in whole]
        cofactors = [self.number((-1) ** (r + c)) * minor(without[c], without[r]) for r in whole for c in whole]
        return objects(cofactors, 1, size, size), objects([minor(whole, whole)], 1, 1, 1)

    def function(self, name: str, array: Array) -> Array:
        if name == "abs":
            return self.function("sqrt", array * array)
        return entrywise(lambda argument: self._atom(name, argument), array)

    def _atom(self, name: str, argument: Quotient) -> Quotient:
        if name == "exp" and argument.top and argument.top.LC < 0:
            return self.number(1) / self._atom(name, -argument)
        if name == "erfc" and (not argument.top or argument.top.LC < 0):
            return self.number(2) - self._atom(name, -argument) if argument.top else self.number(1)
        for place, other, known in self.atoms:
            if other == name and not (known - argument).top:
                return self.generator(place)
        place = self._spare_place()
        self.atoms.append((place, name, argument))
        self.meanings[self.ring.symbols[place]] = getattr(sympy, name)(argument.expression(), evaluate=False)
        atom = self.generator(place)
        if name == "sqrt":
            self.relations.append((atom * atom - argument).top)
        elif name == "sin":
            partner = self._atom("cos", argument)
            self.relations.append((atom * atom + partner * partner - self.number(1)).top)
        return atom

    def _spare_place(self) -> int:
        if self.used == self.ring.ngens:
            raise TooLarge
        self.used += 1
        return self.used - 1

    def unknown(self, partial: Partial, point: list[Quotient]) -> Quotient:
        for place, other, known in self.unknowns:
            if other == partial and not any((a - b).top for a, b in zip(known, point, strict=True)):
                return self.generator(place)
        place = self._spare_place()
        self.unknowns.append((place, partial, point))
        self.meanings[self.ring.symbols[place]] = sympy.Function(str(partial))(*[entry.expression() for entry in point])
        return self.generator(place)

    def slope(self, polynomial: Any, place: int) -> Quotient:
        self.spend(len(polynomial) // _DERIVATIVES_PER_PRODUCT)
        slope = Quotient(self, polynomial.diff(int(place)))
        for own, name, argument in list(self.atoms):
            outer = polynomial.diff(own)
            if outer and (inner := argument.diff(place)).top:
                x = sympy.Dummy()
                slope += Quotient(self, outer) * self._translated(getattr(sympy, name)(x).diff(x), argument) * inner
        for own, partial, point in list(self.unknowns):
            outer = polynomial.diff(own)
            for variable, entry in enumerate(point if outer else ()):
                if (inner := entry.diff(place)).top:
                    slope += Quotient(self, outer) * self.unknown(partial.further(variable), point) * inner
        return slope

    def _translated(self, expression: Any, argument: Quotient) -> Quotient:
        """A derivative from SymPy's tables, such as 1 - tanh(x)**2, at the argument."""
        if expression.is_Symbol:
            return argument
        if expression is sympy.pi:
            return self.pi()
        if expression.is_Rational:
            return self.number(Fraction(expression.p, expression.q))
        if expression.is_Pow:
            base, exponent = self._translated(expression.base, argument), expression.exp
            base = self._atom("sqrt", base) if exponent.q == 2 else base
            power = np.multiply.reduce(objects([base] * abs(exponent.p), -1))
            return power if exponent > 0 else self.number(1) / power
        parts = objects([self._translated(arg, argument) for arg in expression.args], -1)
        if expression.is_Add or expression.is_Mul:
            return (np.add if expression.is_Add else np.multiply).reduce(parts)
        return self._atom(type(expression).__name__, parts[0])
