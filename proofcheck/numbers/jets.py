"""Truncated Taylor series in several variables, as a number system with exact coefficients.

Each variable carries a factor of one grading variable, so that truncation is a remainder. An irrational constant
becomes a further indeterminate, so that what cancels in algebra cancels here too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import wraps
from math import factorial
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mpoly_ctx

from proofcheck.numbers.certified import Certified
from proofcheck.numbers.system import System, Unable, entrywise
from proofcheck.numbers.values import Array

Polynomial = dict[tuple[int, ...], Any]
"""Nonzero coefficients by their exponents."""

_SERIES_ORDER = 10
_PLAIN_PRODUCT = 2_000
_LARGEST_PRODUCT = 3_000_000


class NoRoom(Exception):
    """The ring has no indeterminate left for an irrational constant."""


class Ring:
    """If `one_sided`, the series describe the positive side of a single variable, and so pass through kinks."""

    def __init__(self, system: Certified, count: int, order: int, spare: int = 0, one_sided: bool = False) -> None:
        self.system, self.count, self.order, self.one_sided = system, count, order, one_sided
        self.context = fmpq_mpoly_ctx.get(("x", 1 + count + spare), "lex")
        self.grade, *others = self.context.gens()
        self.variables = [Jet(self, self.grade * variable, 1) for variable in others[:count]]
        self._spare = others[count:]
        self._irrationals: list[arb] = []
        self.whole = True
        """Whether every jet so far is its function everywhere, and not just near zero."""
        self.polynomials_only = False

    def localise(self) -> None:
        if self.polynomials_only:
            raise Unable("a polynomial")
        self.whole = False

    def lifted(self, value: Any) -> Any:
        if type(value) is not arb:
            return value
        if value == 0:
            return fmpq(0)
        # By identity: two equal balls may hold different numbers.
        place = next((k for k, known in enumerate(self._irrationals) if known is value), len(self._irrationals))
        if place == len(self._spare):
            raise NoRoom
        self._irrationals[place : place + 1] = [value]
        return self._spare[place]

    def truncated(self, polynomial: Any, order: int) -> Any:
        return polynomial % self.grade ** (order + 1)

    def terms(self, value: Any) -> Polynomial:
        """The coefficients of a jet or a constant, as far as they are right; each is rational or a ball."""
        if type(value) is not Jet:
            return {} if value == 0 else {(0,) * self.count: value}
        found: Polynomial = {}
        for exponents, coefficient in self.truncated(value.polynomial, self.order).terms():
            monomial = tuple(map(int, exponents[1 : 1 + self.count]))
            for irrational, exponent in zip(self._irrationals, exponents[1 + self.count :], strict=False):
                for _ in range(exponent):
                    coefficient = coefficient * irrational
            found[monomial] = found[monomial] + coefficient if monomial in found else coefficient
        return found


class Jet:
    __slots__ = ("degree", "polynomial", "ring")

    def __init__(self, ring: Ring, polynomial: Any, degree: int) -> None:
        self.ring, self.polynomial, self.degree = ring, polynomial, degree

    def __add__(self, other: Any) -> Jet:
        if type(other) is Jet:
            return Jet(self.ring, self.polynomial + other.polynomial, max(self.degree, other.degree))
        return Jet(self.ring, self.polynomial + self.ring.lifted(other), self.degree)

    __radd__ = __add__

    def __neg__(self) -> Jet:
        return Jet(self.ring, -self.polynomial, self.degree)

    def __sub__(self, other: Any) -> Jet:
        return self + -other

    def __rsub__(self, other: Any) -> Jet:
        return -self + other

    def __mul__(self, other: Any) -> Jet:
        ring = self.ring
        if type(other) is not Jet:
            return Jet(ring, self.polynomial * ring.lifted(other), self.degree)
        left, right, degree = self.polynomial, other.polynomial, self.degree + other.degree
        if degree <= ring.order:
            return Jet(ring, _product(left, right), degree)
        ring.localise()
        if len(left) * len(right) <= _PLAIN_PRODUCT:
            return Jet(ring, ring.truncated(left * right, ring.order), ring.order)
        total = below = ring.context.constant(0)
        for order in range(ring.order + 1):
            upto = ring.truncated(left, order)
            total, below = total + _product(upto - below, ring.truncated(right, ring.order - order)), upto
        return Jet(ring, total, ring.order)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Jet:
        return self * (other.power(fmpq(-1)) if type(other) is Jet else 1 / other)

    def __rtruediv__(self, other: Any) -> Any:
        return self.power(fmpq(-1)) * other

    def split(self) -> tuple[Any, Jet]:
        """The value at zero, and the rest."""
        start = self.ring.truncated(self.polynomial, 0)
        value = next(iter(self.ring.terms(Jet(self.ring, start, 0)).values()), fmpq(0))
        return value, Jet(self.ring, self.polynomial - start, self.degree)

    def sign(self) -> int:
        """The sign at all points near zero. Raises `Unable` if there may be none."""
        ring = self.ring
        if ring.whole and self.polynomial.is_zero():
            return 0
        ring.localise()
        leading = self.split()[0]
        if ring.one_sided and leading == 0:
            leading = min(ring.terms(self).items(), default=((), 0))[1]
        if leading > 0 or leading < 0:
            return 1 if leading > 0 else -1
        raise Unable("a series at a kink or at the edge of its domain")

    def _series(self, coefficient: Callable[[int], Any]) -> Any:
        """For a jet that is zero at zero."""
        ring = self.ring
        ring.localise()
        ring.order = min(ring.order, _SERIES_ORDER)
        total = coefficient(ring.order)
        for order in reversed(range(ring.order)):
            total = self * total + coefficient(order)
        return total

    def _at(self, name: str, value: Any) -> Any:
        return self.ring.system.function(name, np.array([value], dtype=object))[0]

    def power(self, exponent: fmpq) -> Any:
        start, rest = self.split()
        if not (start > 0 or (exponent == -1 and start < 0)):
            raise Unable("a series at a kink or at the edge of its domain")

        def binomial(order: int) -> fmpq:
            return binomial(order - 1) * (exponent - order + 1) / order if order else fmpq(1)

        base, power = np.array([start], dtype=object), np.array([exponent], dtype=object)
        factor = 1 / start if exponent == -1 else self.ring.system.power(base, power)[0]
        return (rest / start)._series(binomial) * factor

    def _root(self) -> Any:
        ring = self.ring
        lowest = min(ring.terms(self), default=(0,))[0] if ring.one_sided else 0
        if lowest % 2 or not lowest:
            return self.power(fmpq(1, 2))
        half = ring.variables[0].polynomial ** (lowest // 2)
        inner = Jet(ring, ring.truncated(self.polynomial, ring.order) / half**2, self.degree)
        ring.order -= lowest // 2
        return inner.power(fmpq(1, 2)) * Jet(ring, half, lowest // 2)

    def function(self, name: str) -> Any:
        if name == "abs":
            return self * self.sign()
        if name == "sqrt":
            return self._root()
        if name == "tanh":
            return 1 - fmpq(2) / ((self * 2).function("exp") + 1)
        start, rest = self.split()
        if name == "exp":
            return rest._series(lambda k: fmpq(1, factorial(k))) * self._at(name, start)
        if name == "log":
            return (rest / start)._series(lambda k: fmpq(k and -((-1) ** k), k or 1)) + self._at(name, start)
        cosine = rest._series(lambda k: fmpq((1, 0, -1, 0)[k % 4], factorial(k)))
        sine = rest._series(lambda k: fmpq((0, 1, 0, -1)[k % 4], factorial(k)))
        if name == "sin":
            return cosine * self._at("sin", start) + sine * self._at("cos", start)
        return cosine * self._at("cos", start) - sine * self._at("sin", start)


def _product(left: Any, right: Any) -> Any:
    if len(left) * len(right) > _LARGEST_PRODUCT:
        raise Unable("so long a series")
    return left * right


def _varies(arrays: Iterable[Any]) -> bool:
    return any(isinstance(array, np.ndarray) and Jet in set(map(type, array.flat)) for array in arrays)


def _unless_constant(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def dispatch(self: Jets, *args: Any) -> Any:
        return method(self, *args) if _varies(args) else getattr(self.plain, method.__name__)(*args)

    return dispatch


def _constants_only(name: str) -> Callable[..., Any]:
    def refuse(self: Jets, *args: Any) -> Any:
        if _varies(args):
            raise Unable(f"a series of {name}")
        return getattr(self.plain, name)(*args)

    return refuse


class Jets(System):
    """Entries are jets, rationals or balls. What holds no jet is left to the certified system."""

    def __init__(self, plain: Certified) -> None:
        self.plain = plain

    def number(self, value: Any) -> fmpq:
        return self.plain.number(value)

    def pi(self) -> arb:
        return self.plain.pi()

    matmul = _unless_constant(System.matmul)
    det = _unless_constant(System.det)
    solve = _unless_constant(System.solve)
    singular_values = _constants_only("singular_values")
    eigenvalues = _constants_only("eigenvalues")
    eigh = _constants_only("eigh")
    spectral_radius = _constants_only("spectral_radius")
    expm = _constants_only("expm")

    @_unless_constant
    def rank(self, matrices: Array) -> Array:
        for entry in matrices.flat:
            if type(entry) is Jet:
                entry.ring.localise()
        ranks: Array = self.plain.rank(entrywise(lambda x: x.split()[0] if type(x) is Jet else x, matrices))
        if (ranks < min(matrices.shape[1:])).any():
            raise Unable("a series where the rank may change")
        return ranks

    @_unless_constant
    def pinv(self, matrices: Array) -> Array:
        self.rank(matrices)
        wide = matrices.shape[1] < matrices.shape[2]
        flat = matrices if wide else matrices.swapaxes(1, 2)
        result: Array = self.solve(self.matmul(flat, flat.swapaxes(1, 2)), flat)
        return result.swapaxes(1, 2) if wide else result

    @_unless_constant
    def function(self, name: str, array: Array) -> Array:
        def apply(entry: Any) -> Any:
            return entry.function(name) if type(entry) is Jet else self.plain.function(name, np.array([entry]))[0]

        return entrywise(apply, array)

    @_unless_constant
    def power(self, base: Array, exponent: Array) -> Array:
        if base.size == exponent.size == 1 and type(exponent.item()) is fmpq:
            return entrywise(Jet.power, base, exponent)
        return super().power(base, exponent)

    @_unless_constant
    def signs(self, array: Array) -> Array:
        def sign(entry: Any) -> int:
            return entry.sign() if type(entry) is Jet else int(self.plain.signs(np.array([entry]))[0])

        return entrywise(sign, array).astype(np.int8)

    @_unless_constant
    def compare(self, left: Array, right: Array, scale: Any) -> Array:
        return self.signs(left - right)
