"""The number system of `Real`s. It is slow, and settles the ties that balls leave at irrational points.

The value of a function is a new generator, with the relations that define it. Equal arguments give the same one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz_poly
from flint.utils.flint_exceptions import DomainError

from proofcheck.numbers.certified import Certified, midpoint
from proofcheck.numbers.elimination import Eliminating
from proofcheck.numbers.reals import Real, Slope, ball_of, combined, is_zero, plain_fraction_in, sign_of, simplified
from proofcheck.numbers.relations import Relations
from proofcheck.numbers.system import NARROW, Unable, each, entrywise, objects, trace
from proofcheck.numbers.values import Array

_HIGHEST_ROOT = 12
"""A power with a larger denominator goes through exp and log."""
_FINEST_TURN = 120
"""The cosine of a turn with a larger denominator is not treated as algebraic."""


def balls_of(array: Array) -> Array:
    return entrywise(ball_of, array)


def polynomial_at(coefficients: Sequence[Any], value: Any) -> Any:
    """The coefficients are rising."""
    return reduce(lambda total, coefficient: total * value + coefficient, reversed(coefficients), fmpq(0))


class Exact(Eliminating):
    """Entries are rationals and `Real`s. Use it inside the `certified` block of its plain system."""

    entries_per_call = 1
    arithmetic_may_raise = True

    def __init__(self, plain: Certified) -> None:
        self.plain, self.relations = plain, Relations()
        self._known: dict[str, list[tuple[Sequence[Any], Any]]] = {}

    def number(self, value: Any) -> fmpq:
        return self.plain.number(value)

    def lift(self, rationals: Array) -> Array:
        """A ball becomes a number of which nothing more is known."""
        return entrywise(lambda entry: self.generator(entry) if type(entry) is arb else entry, rationals)

    def generator(self, ball: arb, slope: Slope = None) -> Real:
        return Real.generator(self.relations, ball, slope)

    def root_of(self, coefficients: Sequence[Any], ball: arb, slope: Slope = None) -> Real:
        """A number that the caller knows to lie in the ball, and to be a root of the polynomial."""
        root = self.generator(ball, slope)
        self.relations.define(polynomial_at(coefficients, root).numerator)
        return root

    def assume_zero(self, value: Any) -> None:
        if type(value) is Real:
            self.relations.assume(value.numerator)

    def _once(self, name: str, arguments: Sequence[Any], make: Callable[[], Any]) -> Any:
        """What the named function gave at arguments that are proved equal to these, or else what `make` gives."""
        known = self._known.setdefault(name, [])
        for earlier, result in known:
            if len(earlier) == len(arguments) and all(map(_equal, earlier, arguments)):
                return result
        result = make()
        known.append((arguments, result))
        return result

    # Order

    def signs(self, array: Array) -> Array:
        return entrywise(sign_of, array).astype(np.int8)

    def compare(self, left: Array, right: Array, scale: Any) -> Array:
        signs = self.plain.compare(balls_of(left), balls_of(right), scale)
        left, right = np.broadcast_arrays(left, right)
        for place in zip(*np.nonzero(signs >= NARROW), strict=True):
            if is_zero(left[place] - right[place]):
                signs[place] = 0
        return signs

    def approximate(self, value: Any) -> Any:
        return midpoint(ball_of(value))

    # Functions of one number

    def pi(self) -> Any:
        return self._once("pi", [], lambda: self.generator(arb.pi()))

    def function(self, name: str, array: Array) -> Array:
        functions: dict[str, Callable[[Any], Any]] = {
            "abs": abs,
            "sqrt": lambda value: self._radical(value, 2),
            "exp": self._exp,
            "log": self._log,
            "cos": lambda value: self._on_circle(value)[0],
            "sin": lambda value: self._on_circle(value)[1],
            "tanh": lambda value: 1 - fmpq(2) / (self._exp(2 * value) + 1),
            "erfc": self._erfc,
        }
        return entrywise(lambda value: functions[name](simplified(value)), array)

    def power(self, base: Array, exponent: Array) -> Array:
        def apply(value: Any, power: Any) -> Any:
            if type(power) is not fmpq or max(abs(power.p), power.q) > _HIGHEST_ROOT:
                return self._exp(simplified(power * self._log(value)))
            raised = polynomial_at([0] * abs(int(power.p)) + [1], self._radical(value, int(power.q)))
            return raised if power >= 0 else 1 / raised

        return entrywise(apply, entrywise(simplified, base), entrywise(simplified, exponent))

    def _radical(self, value: Any, degree: int) -> Any:
        if degree == 1 or is_zero(value):
            return value
        if not ball_of(value) > 0:
            raise Unable("a root of a number so near zero")
        ball = self.plain.power(objects([ball_of(value)], 1), objects([fmpq(1, degree)], 1))[0]
        if type(ball) is fmpq:
            return ball
        slope = combined((value, ball / (degree * ball_of(value))))
        if degree == 2 and type(value) is Real:
            with suppress(DomainError):  # It is no square of a quotient of polynomials.
                above, below = value.numerator.sqrt(), value.denominator.sqrt()
                signed = self.relations.enclosure(above * below)
                if not signed.contains(0):
                    return Real(self.relations, above if signed > 0 else -above, below, ball, slope)
        return self._once(
            f"root {degree}", [value], lambda: self.root_of([-value, *[0] * (degree - 1), 1], ball, slope)
        )

    def _preimage(self, name: str, value: Any) -> Any:
        """The argument at which the named function has given this value, or None."""
        return next((given[0] for given, result in self._known.get(name, []) if _equal(result, value)), None)

    def _exp(self, value: Any) -> Any:
        if is_zero(value):
            return fmpq(1)
        if ball_of(value) < 0:
            return 1 / self._exp(-value)
        if (inverse := self._preimage("log", value)) is not None:
            return inverse
        ball = arb(ball_of(value)).exp()
        return self._once("exp", [value], lambda: self.generator(ball, combined((value, ball))))

    def _erfc(self, value: Any) -> Any:
        if is_zero(value):
            return fmpq(1)
        if ball_of(value) < 0:
            return 2 - self._erfc(-value)
        ball = arb(ball_of(value))
        slope = -2 * (-ball * ball).exp() / arb.pi().sqrt()
        return self._once("erfc", [value], lambda: self.generator(ball.erfc(), combined((value, slope))))

    def _log(self, value: Any) -> Any:
        if is_zero(value - 1):
            return fmpq(0)
        if not ball_of(value) > 0:
            raise Unable("the logarithm of a number so near zero")
        if ball_of(value) < 1:
            return -self._log(1 / value)
        if (inverse := self._preimage("exp", value)) is not None:
            return inverse
        ball = arb(ball_of(value))
        return self._once("log", [value], lambda: self.generator(ball.log(), combined((value, 1 / ball))))

    def _on_circle(self, angle: Any) -> tuple[Any, Any]:
        """The cosine and the sine."""
        turns = simplified(angle / (2 * self.pi()))
        if type(turns) is fmpq and turns.q <= _FINEST_TURN:
            return self._cosine_of_turns(turns), self._cosine_of_turns(fmpq(1, 4) - turns)
        if turns := self._turns_in(angle):
            cosine, sine = self._on_circle(angle - 2 * turns * self.pi())
            turned_cosine, turned_sine = self._on_circle(2 * turns * self.pi())
            return cosine * turned_cosine - sine * turned_sine, sine * turned_cosine + cosine * turned_sine
        if ball_of(angle) < 0:
            cosine, sine = self._on_circle(-angle)
            return cosine, -sine

        def new_pair() -> tuple[Any, Any]:
            sine_ball, cosine_ball = arb(ball_of(angle)).sin_cos()
            cosine = self.generator(cosine_ball, combined((angle, -sine_ball)))
            return cosine, self.root_of([cosine * cosine - 1, 0, 1], sine_ball, combined((angle, cosine_ball)))

        pair: tuple[Any, Any] = self._once("circle", [angle], new_pair)
        return pair

    def _turns_in(self, angle: Any) -> fmpq | None:
        """For a sum of a plain multiple of 2 pi and something else, that multiple."""
        if type(angle) is not Real or not angle.denominator.is_one():
            return None
        turns = angle.numerator[self.pi().numerator.monomial(0)] / 2
        return turns if turns.q <= _FINEST_TURN else None

    def _cosine_of_turns(self, turns: fmpq) -> Any:
        minimal = fmpz_poly.cos_minpoly(int(turns.q))  # of twice the cosine
        if minimal.degree() == 1:
            return fmpq(-minimal[0], 2)
        doubled = 2 * arb.cos_pi_fmpq(2 * turns)
        return self._once("turns", [turns], lambda: self.root_of(minimal.coeffs(), doubled) / 2)

    # Functions of a matrix

    def spectrum(self, symmetric: Array) -> list[tuple[Any, int]]:
        if len(symmetric) == 1:
            return [(symmetric[0, 0], 1)]
        characteristic = self._characteristic(symmetric)
        found: list[tuple[Any, int]] = self._once(
            "spectrum", characteristic, lambda: self._eigenvalues(symmetric, characteristic)
        )
        return found

    def _characteristic(self, matrix: Array) -> list[Any]:
        """The rising coefficients of det(z I - A), by Faddeev and LeVerrier."""
        identity = self.eye(len(matrix))
        falling, product = [fmpq(1)], matrix[None] * 0
        for step in range(1, len(matrix) + 1):
            product = self.matmul(matrix[None], product + identity * falling[-1])
            falling.append(-trace(product).item() / step)
        return falling[::-1]

    def _eigenvalues(self, symmetric: Array, characteristic: list[Any]) -> list[tuple[Any, int]]:
        # The k-th ball holds the k-th eigenvalue.
        balls = [arb(ball) for ball in self.plain.eigenvalues(balls_of(symmetric)[None]).flat]
        found: list[tuple[Any, int]] = []
        while (done := sum(count for _, count in found)) < len(balls):
            found.append(self._eigenvalue(symmetric, characteristic, balls[done], balls))
        return found

    def _eigenvalue(self, symmetric: Array, characteristic: list[Any], ball: arb, balls: list[arb]) -> tuple[Any, int]:
        """The eigenvalue in that one of the balls, and its multiplicity."""
        for guess in self._guesses(symmetric, ball):
            # An eigenvalue fills as many balls as its multiplicity. If it meets no more, it is the one in each.
            count = sum(other.overlaps(arb(ball_of(guess))) for other in balls)
            shifted = symmetric[None] - self.eye(len(symmetric)) * guess
            with suppress(Unable):
                if len(symmetric) - self.rank(shifted)[0] == count:
                    return guess, count
        if sum(other.overlaps(ball) for other in balls) > 1:
            raise Unable("eigenvalues that cannot be told apart")
        # A simple root moves smoothly with the coefficients.
        derivative = polynomial_at([k * ball_of(value) for k, value in enumerate(characteristic)][1:], ball)
        powers = [polynomial_at([0] * k + [1], ball) for k in range(len(characteristic))]
        slope = combined(*[(value, -power / derivative) for value, power in zip(characteristic, powers, strict=True)])
        return self.root_of(characteristic, ball, slope), 1

    def _guesses(self, symmetric: Array, ball: arb) -> list[Any]:
        """Numbers in the ball that may be eigenvalues: plain fractions, diagonal entries, and roots of factors."""
        guesses = [plain_fraction_in(ball), *symmetric.diagonal()]
        if all(type(entry) is fmpq for entry in symmetric.flat):
            for factor, _ in fmpq_mat(symmetric.tolist()).charpoly().numer().factor()[1]:
                roots = [root.real for root, _ in factor.complex_roots() if root.real.overlaps(ball)]
                guesses += [self.root_of(factor.coeffs(), root) for root in roots if factor.degree() > 1]
        return [guess for guess in guesses if guess is not None and ball.overlaps(arb(ball_of(guess)))]

    @each
    def spectral_radius(self, matrix: Array) -> Array:
        if all(map(_equal, matrix.flat, matrix.T.flat)):
            (top, _), *_, (bottom, _) = self.spectrum(matrix) * 2
            return objects([(top - bottom + abs(top + bottom)) / 2], 1, 1)
        if combined(*[(entry, 1) for entry in matrix.flat]) is not None:
            raise Unable("the slope of a spectral radius")
        radius: Array = self._once(
            "radius", list(matrix.flat), lambda: self.lift(self.plain.spectral_radius(balls_of(matrix)[None])[0])
        )
        return radius

    @each
    def expm(self, matrix: Array) -> Array:
        if all(map(is_zero, matrix[~np.eye(len(matrix), dtype=bool)])):
            return self.eye(len(matrix))[0] * self.function("exp", matrix.diagonal())
        result: Array = self._once("expm", list(matrix.flat), lambda: self._new_expm(matrix))
        return result

    def _new_expm(self, matrix: Array) -> Array:
        size = len(matrix)
        directions = [entry.slope.ncols() for entry in matrix.flat if type(entry) is Real and entry.slope is not None]
        if (rotation := self._scaled_rotation(matrix)) is not None:
            return rotation
        balls = balls_of(matrix)
        # The upper right block of exp([[A, E], [0, A]]) is the derivative of exp at A in the direction E.
        corners = []
        for direction in range(directions[0] if directions else 0):
            change = entrywise(lambda entry, k=direction: _partial(entry, k), matrix)
            corners.append(self.plain.expm(np.block([[balls, change], [balls * 0, balls]])[None])[0, :size, size:])
        values = self.plain.expm(balls[None])[0]
        if not corners:
            return self.lift(values)
        slopes = [arb_mat([[corner[place] for corner in corners]]) for place in np.ndindex(size, size)]
        return objects(
            [self.generator(arb(v), slope) for v, slope in zip(values.flat, slopes, strict=True)], size, size
        )

    def _scaled_rotation(self, matrix: Array) -> Array | None:
        """Rodrigues' formula, if N^3 = -w^2 N for the part N without a trace; None otherwise."""
        identity = self.eye(len(matrix))[0]
        mean = matrix.diagonal().sum() / len(matrix)
        part = matrix - identity * mean
        square = self.matmul(part[None], part[None])[0]
        cube = self.matmul(square[None], part[None])[0]
        squared_angle = -square.diagonal().sum() / 2
        if not ball_of(squared_angle) > 0 or not all(map(is_zero, (cube + part * squared_angle).flat)):
            return None
        angle = self._radical(simplified(squared_angle), 2)
        cosine, sine = self._on_circle(angle)
        rotation: Array = identity + part * (sine / angle) + square * ((1 - cosine) / squared_angle)
        return rotation * self._exp(simplified(mean))


def _equal(first: Any, second: Any) -> bool:
    return first is second or (arb(ball_of(first)).overlaps(arb(ball_of(second))) and is_zero(first - second))


def _partial(value: Any, direction: int) -> Any:
    return value.slope[0, direction] if type(value) is Real and value.slope is not None else fmpq(0)
