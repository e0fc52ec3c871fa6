"""A jet is a function near zero: a polynomial, and the order of what it leaves out.

Each variable carries a factor of one grading variable, so that truncation is a remainder. An irrational constant
becomes a further indeterminate, so that what cancels in algebra cancels here too.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from math import ceil, factorial, inf
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mpoly_ctx

from proofcheck.numbers.certified import Certified
from proofcheck.numbers.forms import Polynomial
from proofcheck.numbers.meter import spend
from proofcheck.numbers.system import NARROW, NOT_NEGATIVE, WIDE, Unable
from proofcheck.numbers.values import Array

EXACT = inf
"""The error order of a jet that is its function, near zero."""

# The series of exp and its like never end, and each further order costs a product of ever longer polynomials.
_SERIES_ORDER = 10
# In pairs of terms: up to the first, a product is formed whole and then cut; beyond the second, not at all.
_PLAIN_PRODUCT, _LARGEST_PRODUCT = 2_000, 3_000_000
# Powers of irrational indeterminates never merge, so such products go on growing.
_LARGEST_IRRATIONAL_PRODUCT = 100_000
_PAIRS_PER_UNIT_OF_WORK = 50
_NOT_SMOOTH = "a series at a kink or at the edge of its domain"


class NoRoom(Exception):
    """The ring has no spare indeterminate left. A larger ring may do."""


class Ring:
    """The jets of smooth functions of `count` variables, up to the degree `order`."""

    def __init__(self, system: Certified, count: int, order: int, spare: int = 0) -> None:
        self.system, self.count, self.order = system, count, order
        self.context = fmpq_mpoly_ctx.get(("x", 1 + count + spare), "lex")
        self.grade, *self._indeterminates = self.context.gens()
        self.variables = [Jet(self, self.grade * variable, 1) for variable in self._indeterminates[:count]]
        self.width = count
        """The length of a monomial: the variables, and then what `new_unknown` has added."""
        self.polynomials_only = False
        """Whether to refuse every step after which a jet would be its function only near zero."""
        self.has_jumped = False
        """Whether some operation took another value near zero than at zero."""
        self._irrationals: list[arb] = []
        """They take the spare indeterminates from the end."""
        self._constants: dict[Hashable, Any] = {}

    def localise(self) -> None:
        if self.polynomials_only:
            raise Unable("a polynomial")

    def before_sign_test(self, jet: Jet) -> None:
        """What follows from the sign of a jet holds only as far as that sign does."""
        self.localise()

    def _check_room(self) -> None:
        if self.width + len(self._irrationals) == len(self._indeterminates):
            raise NoRoom

    def new_unknown(self) -> Any:
        self._check_room()
        self.width += 1
        return self._indeterminates[self.width - 1]

    def lifted(self, value: Any) -> Any:
        """A rational as it is, and a ball as an indeterminate."""
        if type(value) is not arb:
            return value
        if value == 0:
            return fmpq(0)
        # By identity: two equal balls may hold different numbers.
        place = next((k for k, known in enumerate(self._irrationals) if known is value), len(self._irrationals))
        if place == len(self._irrationals):
            self._check_room()
            self._irrationals.append(value)
        return self._indeterminates[-1 - place]

    def constant(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        """Computed once, so that the same irrational number is always the same ball."""
        if key not in self._constants:
            self._constants[key] = compute()
        return self._constants[key]

    def remainder(self, error: float) -> Jet:
        """A function of which nothing is known but that it is O(|x| ** error)."""
        return Jet(self, self.context.constant(0), 0, error)

    def truncated(self, polynomial: Any, order: int) -> Any:
        return polynomial % self.grade ** max(order + 1, 0)

    def product(self, left: Any, right: Any) -> Any:
        if len(left) * len(right) > (_LARGEST_IRRATIONAL_PRODUCT if self._irrationals else _LARGEST_PRODUCT):
            raise Unable("so long a series")
        product = left * right
        if len(product) > 1:
            words = 1 + product.coefficient(0).height_bits() // 64
            spend(len(left) * len(right) * words // _PAIRS_PER_UNIT_OF_WORK)
        return product

    def terms(self, value: Any) -> Polynomial:
        """The coefficients of a jet or a constant, as far as they are right; each is rational or a ball."""
        if type(value) is not Jet:
            return {} if value == 0 else {(0,) * self.width: value}
        found: Polynomial = {}
        for exponents, coefficient in value.known().terms():
            monomial = tuple(map(int, exponents[1 : 1 + self.width]))
            for irrational, exponent in zip(self._irrationals, reversed(exponents), strict=False):
                for _ in range(exponent):
                    coefficient = coefficient * irrational
            found[monomial] = found[monomial] + coefficient if monomial in found else coefficient
        return found

    # Where an operation is not smooth. Each gets jets that are zero at zero, and other rings know more.

    def sign_near_zero(self, jet: Jet) -> int:
        """As `System.signs` answers."""
        if jet.squares is not None:
            return NOT_NEGATIVE
        return NARROW if jet.known().is_zero() else WIDE

    def jump(self, jet: Jet) -> Any:
        """The sign function of the jet."""
        raise Unable(_NOT_SMOOTH)

    def absolute(self, jet: Jet) -> Any:
        raise Unable(_NOT_SMOOTH)

    def root(self, jet: Jet) -> Jet:
        """Of a jet that is known not to be negative."""
        raise Unable(_NOT_SMOOTH)

    def reciprocal(self, jet: Jet) -> Any:
        raise Unable(_NOT_SMOOTH)

    def eigenvalue_changes(self, projector: Array, change: Array, count: int) -> list[Any]:
        """To first order, how an eigenvalue of that multiplicity, with that projector, splits; falling."""
        if count > 1:
            raise Unable(_NOT_SMOOTH)
        return [(projector * change).sum()]

    def singular_values(self, matrix: Array, count: int) -> list[Any]:
        """The greatest ones, falling."""
        raise Unable(_NOT_SMOOTH)


class Jet:
    __slots__ = ("degree", "error", "polynomial", "radicand", "ring", "squares")

    def __init__(self, ring: Ring, polynomial: Any, degree: int, error: float = EXACT) -> None:
        self.ring, self.polynomial = ring, polynomial
        self.degree = degree
        """At least that of the polynomial."""
        self.error = error
        """The function is the polynomial plus O(|x| ** error). Terms of that degree and above mean nothing."""
        self.squares: tuple[tuple[Any, Jet], ...] | None = None
        """If it was built as a sum of squares: each positive weight, with what is squared."""
        self.radicand: Jet | None = None
        """If it was built as a square root: of what."""

    def known(self) -> Any:
        """The part of the polynomial that is right."""
        return self.polynomial if self.error == EXACT else self.ring.truncated(self.polynomial, ceil(self.error) - 1)

    def is_zero(self) -> bool:
        return self.error == EXACT and bool(self.polynomial.is_zero())

    def valuation(self) -> float:
        """The function is O(|x| ** valuation)."""
        count = len(self.polynomial)
        # The grade is the first indeterminate, so the last term is among the lowest.
        return min(int(self.polynomial.monomial(count - 1)[0]), self.error) if count else self.error

    def __add__(self, other: Any) -> Jet:
        if type(other) is Jet:
            degree, error = max(self.degree, other.degree), min(self.error, other.error)
            total = Jet(self.ring, self.polynomial + other.polynomial, degree, error)
            if self.squares is not None and other.squares is not None:
                total.squares = self.squares + other.squares
            return total
        if not is_constant(other):
            return NotImplemented
        if other == 0:
            return self
        return Jet(self.ring, self.polynomial + self.ring.lifted(other), self.degree, self.error)

    __radd__ = __add__

    def __neg__(self) -> Jet:
        return Jet(self.ring, -self.polynomial, self.degree, self.error)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        if other is self:
            return self._square()
        if type(other) is Jet:
            return self._times(other)
        if not is_constant(other):
            return NotImplemented
        if other == 0:
            return fmpq(0)
        multiple = Jet(self.ring, self.polynomial * self.ring.lifted(other), self.degree, self.error)
        if self.squares is not None and other > 0:
            multiple.squares = tuple((weight * other, jet) for weight, jet in self.squares)
        return multiple

    __rmul__ = __mul__

    def _square(self) -> Jet:
        if self.radicand is not None:
            return self.radicand
        square = self._times(self)
        square.squares = ((fmpq(1), self),)
        return square

    def _times(self, other: Jet) -> Jet:
        ring, left, right = self.ring, self.polynomial, other.polynomial
        degree, error = self.degree + other.degree, min(self.error, other.error)
        if error <= ring.order:
            # A small factor makes up for an error in the other one.
            error = min(self.error + other.valuation(), other.error + self.valuation())
        order = ring.order if error > ring.order else ceil(error) - 1
        if degree <= order:
            return Jet(ring, ring.product(left, right), degree, error)
        ring.localise()
        if len(left) * len(right) <= _PLAIN_PRODUCT:
            total = ring.truncated(ring.product(left, right), order)
        else:
            total = below = ring.context.constant(0)
            for grade in range(order + 1):
                upto = ring.truncated(left, grade)
                total, below = total + ring.product(upto - below, ring.truncated(right, order - grade)), upto
        return Jet(ring, total, max(order, 0), min(error, order + 1))

    def __truediv__(self, other: Any) -> Any:
        return self * (fmpq(1) / other)

    def __rtruediv__(self, other: Any) -> Any:
        return self.power(fmpq(-1)) * other

    def start(self) -> Any:
        """The limit at zero, a rational or a ball."""
        terms = self.ring.terms(Jet(self.ring, self.ring.truncated(self.polynomial, 0), 0))
        if self.error <= 0 or any(map(any, terms)):
            raise Unable("a series of a function that may jump")
        return next(iter(terms.values()), fmpq(0))

    def rest(self) -> Jet:
        """Without the limit at zero."""
        return Jet(self.ring, self.polynomial - self.ring.truncated(self.polynomial, 0), self.degree, self.error)

    def sign(self) -> int:
        """The sign at all points near zero, as `System.signs` answers."""
        if self.is_zero():
            return 0
        self.ring.before_sign_test(self)
        start = self.start()
        return self.ring.sign_near_zero(self) if start == 0 else certain_sign(start)

    def _of_start(self, name: Hashable, compute: Callable[[Array], Array]) -> Any:
        """A function of the limit at zero."""
        key = name, str(self.ring.truncated(self.polynomial, 0))
        return self.ring.constant(key, lambda: compute(np.array([self.start()], dtype=object))[0])

    def _at_start(self, name: str) -> Any:
        return self._of_start(name, lambda start: self.ring.system.function(name, start))

    def _relative_change(self) -> Jet:
        """The u with self = start * (1 + u)."""
        change: Jet = self.rest() * self._of_start("reciprocal", lambda start: 1 / start)
        return change

    def _series(self, coefficient: Callable[[int], Any]) -> Any:
        """A power series in this jet, which is zero at zero."""
        ring = self.ring
        ring.localise()
        if self.is_zero():
            return coefficient(0)
        ring.order = min(ring.order, _SERIES_ORDER)
        total = coefficient(ring.order)
        for order in reversed(range(ring.order)):
            total = self * total + coefficient(order)
        return total + ring.remainder((ring.order + 1) * min(self.valuation(), 1))

    def power(self, exponent: fmpq) -> Any:
        start = self.start()
        if exponent == -1 and start == 0:
            return self.ring.reciprocal(self)
        if not (start > 0 or (exponent.q == 1 and start < 0)):
            raise Unable(_NOT_SMOOTH)

        def binomial(order: int) -> fmpq:
            return binomial(order - 1) * (exponent - order + 1) / order if order else fmpq(1)

        if exponent == -1:
            factor = self._of_start("reciprocal", lambda start: 1 / start)
        else:
            factor = self._of_start(str(exponent), lambda start: self.ring.system.power(start, np.array([exponent])))
        return self._relative_change()._series(binomial) * factor

    def _sqrt(self) -> Any:
        if self.is_zero():
            return fmpq(0)
        self.ring.localise()
        root = self.ring.root(self) if self.start() == 0 else self.power(fmpq(1, 2))
        if type(root) is Jet:
            # A copy, since the ring may have handed back a jet that others hold.
            root = Jet(self.ring, root.polynomial, root.degree, root.error)
            root.radicand = self
        return root

    def function(self, name: str) -> Any:
        """One of those that `System.function` names, or `sign`, inside its domain."""
        if name in ("abs", "sign"):
            return self._by_sign(name)
        if name == "sqrt":
            return self._sqrt()
        if name == "tanh":
            return 1 - fmpq(2) / ((self * 2).function("exp") + 1)
        if name == "erfc":
            raise Unable("a series of the error function")
        if name == "log":
            if not self.start() > 0:
                raise Unable(_NOT_SMOOTH)
            series = self._relative_change()._series(lambda k: fmpq((-1) ** (k + 1), k) if k else fmpq(0))
            return series + self._at_start("log")
        rest = self.rest()
        if name == "exp":
            return rest._series(lambda k: fmpq(1, factorial(k))) * self._at_start("exp")
        cosine = rest._series(lambda k: fmpq((1, 0, -1, 0)[k % 4], factorial(k)))
        sine = rest._series(lambda k: fmpq((0, 1, 0, -1)[k % 4], factorial(k)))
        if name == "sin":
            return cosine * self._at_start("sin") + sine * self._at_start("cos")
        return cosine * self._at_start("cos") - sine * self._at_start("sin")

    def _by_sign(self, name: str) -> Any:
        if self.is_zero():
            return fmpq(0)
        self.ring.before_sign_test(self)
        start = self.start()
        if start == 0:
            return self.ring.absolute(self) if name == "abs" else self.ring.jump(self)
        sign = certain_sign(start)
        if sign == WIDE:
            raise Unable(_NOT_SMOOTH)
        return self * sign if name == "abs" else fmpq(sign)


def is_constant(value: Any) -> bool:
    return type(value) in (fmpq, arb, int)


def certain_sign(value: Any) -> int:
    """Of a rational or a ball: -1, 0, 1, or WIDE for a ball around zero."""
    if value > 0:
        return 1
    if value < 0:
        return -1
    return 0 if value == 0 else WIDE


def error_of(value: Any) -> float:
    return EXACT if is_constant(value) else float(value.error)


def valuation_of(matrix: Array) -> float:
    """Of a matrix of jets and zeros."""
    return min((entry.valuation() for entry in matrix.flat if type(entry) is Jet), default=EXACT)
