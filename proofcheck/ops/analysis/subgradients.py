"""Whether a function has a minimum at a kink, by subgradients and multipliers.

Near the point, the function is a polynomial in the coordinates x and in unknowns z, each the magnitude of some h that
is zero there: an absolute value, a length or a singular value. Take multipliers y, one for each entry of each h, that
cancel the slope in x. Then, with weights w that follow from y,

    f - f(0) = the sum over the kinks of (w z - <y, h>) + terms of second order.

A summand is not negative if y lies within w, as |y| <= w does for an absolute value; zero is then a subgradient.
If y lies strictly within, the summand outweighs all of second order wherever h is not zero. So the second order only
has to be positive where all those h are zero.

Where no multipliers serve, each side of an absolute value is taken in turn. On the side z = h it is enough that y <= w.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from proofcheck.budgets.analysis import Kinks
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import is_exact, midpoint
from proofcheck.numbers.forms import (
    Polynomial,
    identity,
    is_nonnegative,
    minus,
    negative_direction,
    null_projector,
    null_space,
    quadratic_form,
    zeros,
)
from proofcheck.numbers.jets.kinked import KinkedRing
from proofcheck.numbers.jets.series import EXACT, certain_sign
from proofcheck.numbers.meter import METER
from proofcheck.numbers.system import WIDE, entrywise, objects
from proofcheck.numbers.values import Array
from proofcheck.ops.analysis.curves import Curve
from proofcheck.ops.analysis.multipliers import Ball, Guess, by_linear_program, by_projections
from proofcheck.ops.analysis.space import Expansion, Space

Sides = dict[int, int]
"""By the number of an absolute value: the sign that its argument is taken to have."""


class _Kink(NamedTuple):
    rows: slice
    """Of its entries among all those of the h, and so of its multipliers."""
    shape: tuple[int, ...]
    places: range
    """Of its unknowns in a monomial."""
    is_barrier: bool
    """Whether the function jumps up wherever h is not zero, which is as good as an infinite weight."""


def _linear_part(polynomial: Polynomial, width: int) -> Array:
    row = zeros(width)
    for monomial, coefficient in polynomial.items():
        if sum(monomial) == 1:
            row[monomial.index(1)] = coefficient
    return row


def _curved_part(polynomial: Polynomial) -> Polynomial:
    return {monomial: coefficient for monomial, coefficient in polynomial.items() if sum(monomial) > 1}


def _places_in(*polynomials: Polynomial) -> set[int]:
    return {place for terms in polynomials for monomial in terms for place, power in enumerate(monomial) if power}


def _without(polynomial: Polynomial, places: set[int]) -> Polynomial:
    """With zero for those unknowns."""
    return {monomial: value for monomial, value in polynomial.items() if not any(monomial[k] for k in places)}


def _jumps_up(series: Polynomial, signs: set[int]) -> bool:
    """Whether each of these signs raises the limit of the function, on either side and whatever the others do."""
    steps: dict[tuple[int, int], Any] = {(place, side): fmpq(0) for place in signs for side in (1, -1)}
    for monomial, coefficient in series.items():
        places = _places_in({monomial: coefficient})
        if places and places <= signs:
            if len(places) > 1:
                return False
            (place,) = places
            for side in (1, -1):
                steps[place, side] += coefficient * side ** monomial[place]
    return all(step > 0 for step in steps.values())


class KinkModel:
    """The sign times a function, at the origin of its space."""

    @classmethod
    def of(cls, space: Space, function: Term, sign: int, order: int) -> KinkModel | None:
        """None unless it has kinks there, and only such as this argument covers."""
        expansion = space.expand_through_kinks(function, order)
        if expansion is None:
            return None
        ring = expansion.ring
        assert isinstance(ring, KinkedRing)
        series = {monomial: sign * coefficient for monomial, coefficient in expansion.entries[0].items()}
        arguments = [ring.terms(entry) for kink in ring.kinks for entry in kink.argument.flat]
        signs = set(ring.jumps)
        understood = signs.union(range(space.count), *[kink.places for kink in ring.kinks])
        if not ring.kinks or not _places_in(series, *arguments) <= understood or not _jumps_up(series, signs):
            return None
        model = cls(space, expansion, _without(series, signs), [_without(terms, signs) for terms in arguments])
        return model if is_exact(model._slopes) else None

    def __init__(self, space: Space, expansion: Expansion, series: Polynomial, arguments: list[Polynomial]) -> None:
        ring = expansion.ring
        assert isinstance(ring, KinkedRing)
        self._system, self._count, self._width = space.system, space.count, ring.width
        self._series, self._error, self._arguments = series, expansion.error, arguments
        self._slope = _linear_part(series, ring.width)
        self._slopes = np.array([_linear_part(terms, ring.width) for terms in arguments])
        """A row for each entry of each h."""
        barriers = [kink.places for kink in ring.jumps.values()]
        ends = accumulate(kink.argument.size for kink in ring.kinks)
        self._kinks = [
            _Kink(slice(end - kink.argument.size, end), kink.argument.shape, kink.places, kink.places in barriers)
            for kink, end in zip(ring.kinks, ends, strict=True)
        ]
        self._cases_left = Kinks.CASES
        self.proposals: list[Curve] = []
        """Curves along which the function may fall, from where the argument failed."""

    def has_no_slope_down(self) -> bool:
        """Whether it is shown that no one-sided slope is negative. For a convex function, that makes a minimum."""
        return self._holds({}, to_second_order=False)

    def is_minimum(self) -> bool:
        """Whether it is shown that no point nearby is lower."""
        return self._holds({}, to_second_order=True)

    def _holds(self, sides: Sides, to_second_order: bool) -> bool:
        self._cases_left -= 1
        METER.work += Kinks.WORK_PER_CASE
        if self._cases_left < 0 or not self._can_cancel_slope():
            return False
        strict: list[int] = []
        for multipliers in self._candidates(sides):
            slacks = [self._slack(number, multipliers, sides) for number in range(len(self._kinks))]
            if all(slack in (0, 1) for slack in slacks):
                strict = [number for number, slack in enumerate(slacks) if slack]
                if not to_second_order or self._curves_up(multipliers, strict, sides):
                    return True
        undecided = [k for k, kink in enumerate(self._kinks) if kink.shape == (1, 1) and not kink.is_barrier]
        undecided = [number for number in undecided if number not in sides and number not in strict]
        if not undecided:
            return False
        number = min(undecided, key=lambda k: midpoint(self._slope[self._kinks[k].places[0]]))
        return all(self._holds(sides | {number: side}, to_second_order) for side in (1, -1))

    # First order.

    def _can_cancel_slope(self) -> bool:
        """Along the directions in which no h changes, the function is smooth and must be flat."""
        along_kinks = null_projector(self._slopes[:, : self._count]) @ self._slope[: self._count]
        if all(entry == 0 for entry in along_kinks):
            return True
        self.proposals.append(entrywise(midpoint, -along_kinks)[None])
        return False

    def _cancelling(self, guess: Array) -> Array:
        """The multipliers nearest to a guess that cancel the slope in x."""
        equations = self._slopes[:, : self._count].T
        excess = self._slope[: self._count] + equations @ guess
        nearest: Array = guess - self._system.pinv(equations[None])[0] @ excess
        return nearest

    def _candidates(self, sides: Sides) -> Iterator[Array]:
        # On a side, the multiplier at its bound amounts to writing h for z.
        plain = zeros(len(self._slopes))
        for number, side in sides.items():
            plain[self._kinks[number].rows] = side * midpoint(self._slope[self._kinks[number].places[0]])
        yield self._cancelling(plain)
        slope = entrywise(midpoint, self._slope)
        balls = [
            Ball(kink.rows, kink.shape, kink.places, sides.get(number))
            for number, kink in enumerate(self._kinks)
            if not kink.is_barrier
        ]
        is_polyhedral = all(ball.shape == (1, 1) for ball in balls)
        search = by_linear_program if is_polyhedral else by_projections
        guess: Guess = search(slope, self._slopes, self._count, balls)
        if guess.multipliers is not None:
            yield self._cancelling(guess.multipliers)
        if guess.descent is not None:
            self._propose(guess.descent)

    def _propose(self, direction: Array) -> None:
        """It must not cross a barrier, however slightly."""
        barriers = [self._slopes[kink.rows, : self._count] for kink in self._kinks if kink.is_barrier]
        line = null_projector(np.vstack(barriers)) @ direction if barriers else direction
        self.proposals += [line[None], -line[None]]

    def _slack(self, number: int, multipliers: Array, sides: Sides) -> int:
        """1 if a kink's multipliers are certainly strictly within its weights, 0 if within, and else -1 or WIDE."""
        kink = self._kinks[number]
        if kink.is_barrier:
            return 1
        weights = self._slope[kink.places] + multipliers @ self._slopes[:, kink.places]
        own = multipliers[kink.rows].reshape(kink.shape)
        if kink.shape == (1, 1):
            signs = [certain_sign(weights[0] - side * own[0, 0]) for side in (1, -1) if sides.get(number, side) == side]
        else:
            # By von Neumann's trace inequality, sums of the greatest singular values must not exceed those of weights.
            values = self._system.singular_values(own[None])[0, : len(weights), 0]
            signs = list(map(certain_sign, accumulate(weights - values)))
        return WIDE if WIDE in signs else min(signs)

    # Second order.

    def _curves_up(self, multipliers: Array, strict: list[int], sides: Sides) -> bool:
        rest = _curved_part(self._series)
        for multiplier, argument in zip(multipliers, self._arguments, strict=True):
            rest = minus(rest, _curved_part(argument), -multiplier)
        if self._error == EXACT and is_nonnegative(rest):
            return True
        basis = self._free_directions(strict, sides, _places_in(rest))
        if not len(basis):
            return True
        if self._error <= 2:
            return False
        form = basis @ quadratic_form(rest, self._width)[1:, 1:] @ basis.T
        if self._system.eigenvalues(((form + form.T) / 2)[None])[0, -1, 0] > 0:
            return True
        rough = entrywise(midpoint, form)
        falling = negative_direction((rough + rough.T) / 2)
        for weights in null_space(rough)[0][: Kinks.FLAT_DIRECTIONS] if falling is None else [falling]:
            self.proposals += [self._along_kinks(side * weights @ basis, strict) for side in (1, -1)]
        return False

    def _free_directions(self, strict: list[int], sides: Sides, in_use: set[int]) -> Array:
        """A basis, in x and z, of where every strict kink has h = 0 and z = 0, and z = side * h on the sides taken."""
        unit = identity(self._width)
        equations = [zeros(0, self._width)]
        for number in strict:
            equations += [self._slopes[self._kinks[number].rows], unit[self._kinks[number].places]]
        for number, side in sides.items():
            equations.append(unit[self._kinks[number].places] - side * self._slopes[self._kinks[number].rows])
        stacked = np.vstack(equations)
        # An unknown that nothing here mentions would only be a direction in which the form is zero.
        idle = [k for k in range(self._count, self._width) if k not in in_use and not stacked[:, k].any()]
        return null_space(np.vstack([stacked, unit[idle]]))[0]

    def _along_kinks(self, direction: Array, strict: list[int]) -> Curve:
        """The line, bent so that the h of strict kinks stay zero to second order."""
        rows = [row for number in strict for row in range(len(self._slopes))[self._kinks[number].rows]]
        if not rows:
            return direction[None, : self._count]
        forms = [quadratic_form(self._arguments[row], self._width)[1:, 1:] for row in rows]
        bends = objects([midpoint(direction @ form @ direction) for form in forms], len(rows))
        correction = self._system.pinv(self._slopes[None, rows, : self._count])[0] @ bends
        return np.array([direction[: self._count], -correction])
