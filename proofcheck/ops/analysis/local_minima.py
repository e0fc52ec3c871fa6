"""Whether a function has a local minimum at a point.

Many things propose curves, and `curves.trend` alone accepts one, by the first term of the function's change along it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.analysis import Minima
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import is_exact, midpoint
from proofcheck.numbers.forms import negative_direction, quadratic_form, rounded, zeros
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import Array
from proofcheck.ops.analysis.bounds import least_at_origin
from proofcheck.ops.analysis.curves import Curve, Trend, trend
from proofcheck.ops.analysis.space import Space
from proofcheck.ops.analysis.subgradients import KinkModel
from proofcheck.ops.analysis.valleys import Valley, level_walks, mixed


class Answer(NamedTuple):
    is_minimum: bool
    descent: Curve | None = None
    """If it is none, a curve along which the function falls."""


class Landscape:
    """A function around the origin of its space. A method that takes a sign speaks of that sign times the function."""

    def __init__(self, space: Space, function: Term) -> None:
        self.space, self.function = space, function
        self.least_everywhere = cache(partial(least_at_origin, space, function))
        self._rng = np.random.default_rng(0)

    def local_minimum(self, sign: int, hints: Sequence[Curve] = ()) -> Answer | None:
        """None if it cannot be told. The cheap arguments come first."""
        if not self.space.count:
            return Answer(True)
        return (
            self._first_fall(sign, chain(hints, self._down_the_slope(sign), self._down_the_curvature(sign)))
            or self._by_bounds(sign)
            or self._by_both_sides(sign)
            or self._by_kinks(sign)
            or self._by_higher_orders(sign)
        )

    def _first_fall(self, sign: int, curves: Iterable[Curve]) -> Answer | None:
        falling = (curve for curve in curves if trend(self.space, self.function, sign, curve) is Trend.FALLS)
        return next((Answer(False, curve) for curve in falling), None)

    # The series at the origin. Each is None where the function is not smooth.

    @cached_property
    def _gradient(self) -> Array | None:
        series = self.space.expand(self.function, 1)
        return None if series is None else 2 * quadratic_form(series.entries[0], self.space.count)[0, 1:]

    @cached_property
    def _hessian(self) -> Array | None:
        """None also where the point is not certain to be critical, since it then shows nothing."""
        if self._gradient is None or not all(entry == 0 for entry in self._gradient):
            return None
        series = self.space.expand(self.function, 2)
        return None if series is None else 2 * quadratic_form(series.entries[0], self.space.count)[1:, 1:]

    @cached_property
    def _valley(self) -> Valley | None:
        """It needs a rational Hessian, whose null space is exact."""
        hessian = self._hessian
        return Valley(self.space, self.function, hessian) if hessian is not None and is_exact(hessian) else None

    # The arguments.

    def _down_the_slope(self, sign: int) -> list[Curve]:
        if self._gradient is None or all(entry == 0 for entry in self._gradient):
            return []
        return [entrywise(midpoint, self._gradient[None]) * -sign]

    def _down_the_curvature(self, sign: int) -> list[Curve]:
        """A direction of negative curvature, or else one without curvature, where the third order may fall."""
        if self._hessian is None:
            return []
        direction = negative_direction(entrywise(midpoint, self._hessian) * sign)
        if direction is not None:
            return [direction[None]]
        if self._valley is None or not len(self._valley.basis):
            return []
        line = mixed(self._valley.basis, self._rng)[None]
        return [line, -line]

    def _is_definite(self, sign: int) -> bool:
        if self._hessian is None:
            return False
        if self._valley is not None:
            return not len(self._valley.basis) and negative_direction(self._hessian * sign) is None
        return bool(self.space.system.eigenvalues(self._hessian[None] * sign)[0, -1, 0] > 0)

    def _by_bounds(self, sign: int) -> Answer | None:
        return Answer(True) if self._is_definite(sign) or self.least_everywhere(sign) else None

    def _by_both_sides(self, sign: int) -> Answer | None:
        """In one variable, two half-lines hold all points nearby."""
        if self.space.count > 1:
            return None
        sides = {trend(self.space, self.function, sign, line): line for line in (zeros(1, 1) - 1, zeros(1, 1) + 1)}
        if Trend.FALLS in sides:
            return Answer(False, sides[Trend.FALLS])
        return None if Trend.UNCLEAR in sides else Answer(True)

    def _by_kinks(self, sign: int) -> Answer | None:
        model = KinkModel.of(self.space, self.function, sign, order=2) if self._gradient is None else None
        if model is None:
            return None
        return Answer(True) if model.is_minimum() else self._first_fall(sign, model.proposals)

    def _by_higher_orders(self, sign: int) -> Answer | None:
        valley = self._valley
        if valley is None or self._hessian is None:
            # The first probe is the origin itself.
            return self._first_fall(sign, rounded(self.space.probes(Minima.PROBED_LINES)[1:, None]))
        answer = self._first_fall(sign, level_walks(self.space, self.function, sign, self._rng))
        if answer is not None or negative_direction(self._hessian * sign) is not None:
            return answer
        for directions, order in valley.sections(self._rng):
            followed = valley.follow(sign, directions, order)
            if followed is None:
                break
            rises, curves = followed
            if answer := Answer(True) if rises else self._first_fall(sign, curves):
                return answer
        return None
