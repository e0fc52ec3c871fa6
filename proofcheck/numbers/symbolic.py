"""SymPy's exact expressions, to settle the ties that balls leave at small, plain instances.

SymPy is trusted for algebra alone. Its numerics bound no error, so every sign comes from a ball of FLINT's.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
import sympy

from proofcheck.numbers.certified import certified
from proofcheck.numbers.elimination import Eliminating
from proofcheck.numbers.exact import Exact
from proofcheck.numbers.system import NARROW, WIDE, System, Unable, each, entrywise, objects
from proofcheck.numbers.values import Array

_MOST_OPERATIONS = 200
_LARGEST_EXPONENT = 1000
_DIGITS = 300
_PLAIN_DIGITS = 20
"""A sign that shows at so few digits is one that SymPy's own estimate gets right."""
_FUNCTIONS = {sympy.exp: "exp", sympy.sin: "sin", sympy.cos: "cos", sympy.tanh: "tanh", sympy.Abs: "abs"}
_FUNCTIONS[sympy.erfc] = "erfc"


def _tidy(value: Any) -> Any:
    if value.is_Rational:
        return value
    if sympy.count_ops(value) > _MOST_OPERATIONS:
        raise Unable("so long an exact expression")
    return sympy.expand(value)


def _value_in(system: System, expression: Any) -> Array:
    """A real expression as one of the system's numbers, computed without SymPy."""
    if expression.is_Rational:
        return system.scalar(Fraction(expression.p, expression.q))
    if expression is sympy.pi:
        return system.scalar(1) * system.pi()
    if expression is sympy.E:
        return system.function("exp", system.scalar(1))
    parts = [_value_in(system, part) for part in expression.args]
    if expression.is_Add or expression.is_Mul:
        return reduce(np.add if expression.is_Add else np.multiply, parts)
    if expression.is_Pow and expression.exp.is_Integer and abs(expression.exp) <= _LARGEST_EXPONENT:
        raised: Array = reduce(np.multiply, [parts[0]] * abs(int(expression.exp)))
        if expression.exp > 0:
            return raised
        if system.signs(raised).item() in (-1, 1):
            return system.scalar(1) / raised
    elif expression.is_Pow or expression.func is sympy.log:
        if system.signs(parts[0]).item() == 1:
            return system.power(*parts) if expression.is_Pow else system.function("log", parts[0])
    elif expression.func in _FUNCTIONS:
        return system.function(_FUNCTIONS[expression.func], parts[0])
    raise Unable("an enclosure of an exact expression")


def _sign(value: Any) -> int:
    """A sign is read from a ball. Zero is proved by algebra, and only where the ball allows it."""
    value = _tidy(value)
    if value.is_Rational:
        return int(sympy.sign(value))
    with certified(_DIGITS) as balls:
        sign = int(balls.signs(_value_in(balls, value)).item())
        if sign != WIDE:
            return sign
        with suppress(Unable):  # Too long for `Exact`; SymPy may still cancel it.
            exact = Exact(balls)
            if exact.signs(_value_in(exact, value)).item() == 0:
                return 0
    numerator = sympy.together(sympy.expand_log(value.rewrite(sympy.exp), factor=True)).as_numer_denom()[0]
    return 0 if _tidy(numerator) == 0 else WIDE


def _argument(value: Any) -> Any:
    """The number, fit to be given to one of SymPy's functions.

    Those simplify by a sign that they estimate in floating point, so a number must be plain zero or plainly not.
    """
    value = _tidy(value)
    if value.is_Rational:
        return value
    with certified(_PLAIN_DIGITS) as balls:
        if balls.signs(_value_in(balls, value)).item() in (-1, 1):
            return value
    if _sign(value) != 0:
        raise Unable("a function of a number so near zero")
    return sympy.S.Zero


def _absolute(value: Any) -> Any:
    return value * _sign(value)


class Symbolic(Eliminating):
    def number(self, value: Any) -> Any:
        return sympy.Rational(int(value.numerator), int(value.denominator))

    def matmul(self, left: Array, right: Array) -> Array:
        return self.tidied(super().matmul(left, right))

    def tidied(self, array: Array) -> Array:
        return entrywise(_tidy, array)

    def _roots(self, matrix: Array) -> dict[Any, int]:
        roots: dict[Any, int] = {}
        matrix = entrywise(_argument, matrix)
        explicit = sympy.Matrix(matrix)
        if explicit.is_upper or explicit.is_lower:
            found = [(entry, 1) for entry in matrix.diagonal()]
        elif not all(entry.is_Rational or (len(matrix) == 2 and entry.is_algebraic) for entry in matrix.flat):
            raise Unable("the exact eigenvalues of an irrational matrix")
        else:
            found = list(sympy.roots(explicit.charpoly(), cubics=False, quartics=False).items())
        for root, count in found:
            roots[_tidy(root)] = roots.get(_tidy(root), 0) + count
        if sum(roots.values()) < len(matrix):
            raise Unable("eigenvalues beyond square roots")
        return roots

    def _falling(self, values: list[Any]) -> list[Any]:
        ordered = sorted(values, key=self.approximate, reverse=True)
        if any(_sign(high - low) not in (0, 1) for high, low in zip(ordered, ordered[1:], strict=False)):
            raise Unable("the order of eigenvalues")
        return ordered

    def spectrum(self, symmetric: Array) -> list[tuple[Any, int]]:
        roots = self._roots(symmetric)
        return [(root, roots[root]) for root in self._falling(list(roots))]

    @each
    def spectral_radius(self, matrix: Array) -> Array:
        return objects(self._falling([abs(root) for root in self._roots(matrix)])[:1], 1, 1)

    @each
    def expm(self, matrix: Array) -> Array:
        if not all(root.is_Rational or (root.is_real and len(matrix) <= 2) for root in self._roots(matrix)):
            raise Unable("an exponential with such eigenvalues")
        result = self.tidied(objects(list(sympy.Matrix(entrywise(_argument, matrix)).exp()), *matrix.shape))
        # SymPy finds the Jordan form by zero tests that are not rigorous.
        with certified(_DIGITS) as balls:
            given, found = (entrywise(lambda entry: _value_in(balls, entry).item(), a) for a in (matrix, result))
            if not np.isin(balls.compare(balls.expm(given[None]), found[None], None), (0, NARROW)).all():
                raise Unable("an exact exponential that balls confirm")
        return result

    def pi(self) -> Any:
        return sympy.pi

    def function(self, name: str, array: Array) -> Array:
        return entrywise(_absolute if name == "abs" else getattr(sympy, name), entrywise(_argument, array))

    def power(self, base: Array, exponent: Array) -> Array:
        return entrywise(_argument, base) ** entrywise(_argument, exponent)

    def signs(self, array: Array) -> Array:
        return entrywise(_sign, array).astype(np.int8)

    def approximate(self, value: Any) -> Any:
        """It only proposes an order or a pivot."""
        return sympy.re(value.evalf(30))
