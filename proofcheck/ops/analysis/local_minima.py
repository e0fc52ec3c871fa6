"""Whether a function has a local minimum at a point.

Many things propose curves, and `curves.trend` alone accepts one, by the first term of the Taylor series.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import chain, combinations, islice, product
from math import prod
from typing import Any

import numpy as np
from flint import fmpq

from proofcheck.core.meaning.calculus import grad
from proofcheck.core.signature import Unsupported, lower
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import is_exact, midpoint
from proofcheck.numbers.forms import (
    Polynomial,
    inverse,
    negative_direction,
    null_space,
    quadratic_form,
    rises_from_zero,
    rounded,
    zeros,
)
from proofcheck.numbers.jets.series import Ring
from proofcheck.numbers.system import Unable, entrywise, objects, product_that_may_raise
from proofcheck.numbers.values import Array
from proofcheck.ops.analysis.bounds import least_at_origin
from proofcheck.ops.analysis.curves import Curve, Trend, trend
from proofcheck.ops.analysis.space import Space
from proofcheck.ops.analysis.subgradients import KinkModel

_WIDEST_VALLEY = 4
_MOST_LINES = 24
_WALKS = 6


def gradients(space: Space, function: Term) -> list[Term] | None:
    try:
        return [lower(grad(function, matrix)) for matrix in space.matrices]
    except Unsupported:
        return None


class Landscape:
    """A function around the origin of its space."""

    def __init__(self, space: Space, function: Term) -> None:
        self.space, self.function = space, function
        self.least_everywhere = cache(partial(least_at_origin, space, function))
        self._rng = np.random.default_rng(0)

    def descent(self, sign: int, hints: Sequence[Curve] = ()) -> Curve | bool:
        """A curve along which the sign times the function falls; else whether it is shown that there is none."""
        if not self.space.count:
            return True
        found = self._first_fall(sign, chain(hints, self._by_slope(sign), self._by_curvature(sign)))
        if found is not None:
            return found
        form = self._quadratic
        if form is not None and self._flat and self._definite(form[1:, 1:] * sign):
            return True
        if self.least_everywhere(sign):
            return True
        if self.space.count == 1 and (settled := self._by_both_sides(sign)) is not False:
            return settled
        if form is None and (settled := self._by_kinks(sign)) is not False:
            return settled
        if form is None or not self._flat or not is_exact(form[1:]):
            found = self._first_fall(sign, rounded(self.space.probes(2 * _MOST_LINES)[1:, None]))
            return False if found is None else found
        found = self._first_fall(sign, self._level_walks(sign))
        return self._by_valleys(sign) if found is None else found

    def _first_fall(self, sign: int, curves: Iterable[Curve]) -> Curve | None:
        return next((curve for curve in curves if trend(self.space, self.function, sign, curve) is Trend.FALLS), None)

    def _by_both_sides(self, sign: int) -> Curve | bool:
        """In one variable, two half-lines hold all points nearby."""
        sides = {trend(self.space, self.function, sign, line): line for line in (zeros(1, 1) - 1, zeros(1, 1) + 1)}
        return sides.get(Trend.FALLS, Trend.UNCLEAR not in sides)

    def _by_kinks(self, sign: int) -> Curve | bool:
        model = KinkModel.of(self.space, self.function, sign, order=2)
        if model is None:
            return False
        if model.is_minimum():
            return True
        found = self._first_fall(sign, model.proposals)
        return False if found is None else found

    @cached_property
    def _slope(self) -> Array | None:
        series = self.space.expand(self.function, 1)
        return None if series is None else quadratic_form(series.entries[0], self.space.count)[:1, 1:]

    @cached_property
    def _quadratic(self) -> Array | None:
        """Half the gradient in the first row, after the value; half the Hessian below it."""
        series = self.space.expand(self.function, 2)
        return None if series is None else quadratic_form(series.entries[0], self.space.count)

    @cached_property
    def _flat(self) -> bool:
        return self._slope is not None and all(entry == 0 for entry in self._slope.flat)

    @cached_property
    def _null(self) -> tuple[Array, list[int]]:
        assert self._quadratic is not None
        return null_space(self._quadratic[1:, 1:])

    def _definite(self, hessian: Array) -> bool:
        if is_exact(hessian):
            return not len(self._null[0]) and negative_direction(hessian) is None
        return bool(self.space.evaluate.system.eigenvalues(hessian[None])[0, -1, 0] > 0)

    def _by_slope(self, sign: int) -> list[Curve]:
        return [] if self._slope is None or self._flat else [entrywise(midpoint, self._slope) * -sign]

    def _by_curvature(self, sign: int) -> list[Curve]:
        if not self._flat or self._quadratic is None:
            return []
        form = entrywise(midpoint, self._quadratic) * sign
        direction = negative_direction(form[1:, 1:])
        if direction is not None:
            return [direction[None]]
        if not is_exact(self._quadratic[1:]) or not len(self._null[0]):
            return []
        line = self._mixed(self._null[0])[None]
        return [line, -line]

    def _mixed(self, basis: Array) -> Array:
        weights = self._rng.integers(1, 10, len(basis)) * self._rng.choice([-1, 1], len(basis))
        mixed: Array = weights.astype(object) @ basis
        return mixed

    # Where the Hessian is semidefinite.

    def _level_walks(self, sign: int) -> Iterator[Curve]:
        """Move one matrix after another in ways that leave the value alone, until a slope appears.

        That finds the flat saddles of products, at which many factors must move before anything changes.
        """
        spans = [span for span, _ in self.space.blocks.values()]
        for walk in range(_WALKS if len(spans) > 1 else 0):
            order = [spans, spans[::-1]][walk] if walk < 2 else [spans[k] for k in self._rng.permutation(len(spans))]
            line = zeros(self.space.count)
            for span in order + order:
                width = span.stop - span.start
                series = self.space.in_ring(partial(self._beside_line, line, span), 1 + width, 2 * len(spans) + 2)
                if series is None:
                    return
                by_power: dict[int, Polynomial] = {}
                for (power, *monomial), coefficient in series.entries[0].items():
                    by_power.setdefault(power, {})[tuple(monomial)] = midpoint(coefficient)
                forms = {power: quadratic_form(by_power[power], width) for power in sorted(by_power)}
                sloped = [power for power, form in forms.items() if form[0, 1:].any()]
                if sloped:
                    curve = zeros(sloped[0] + 1, self.space.count)
                    curve[0] += line
                    curve[-1, span] -= forms[sloped[0]][0, 1:] * sign
                    yield curve
                    break
                level = null_space(np.vstack([zeros(1, width), *[form[1:, 1:] for form in forms.values()]]))[0]
                if len(level):
                    line[span] += self._mixed(level)

    def _beside_line(self, line: Array, span: slice, ring: Ring) -> list[Any]:
        along, *across = ring.variables
        offsets = objects([along * entry if entry else entry for entry in line], len(line))
        offsets[span] += objects(across, len(across))
        return self.space.jets([self.function], list(offsets))

    def _by_valleys(self, sign: int) -> Curve | bool:
        """Follow the floor of the valley over the Hessian's null space, where the other coordinates are at their best.

        By the splitting lemma, the point is a local minimum if and only if it is one on that floor.
        """
        assert self._quadratic is not None
        basis = self._null[0]
        if negative_direction(self._quadratic[1:, 1:] * sign) is not None:
            return False
        if len(basis) <= _WIDEST_VALLEY:
            valleys = [(basis, order) for order in (4, 8, 16)[: 2 + (len(basis) == 1)]]
        else:
            pairs = (a + side * b for a, b in combinations(basis, 2) for side in (1, -1))
            lines = [*basis[:_MOST_LINES], *islice(pairs, _MOST_LINES), *[self._mixed(basis) for _ in range(8)]]
            valleys = [(line[None], 4) for line in lines]
        for directions, order in valleys:
            series = self.space.in_ring(partial(self._floor, directions), len(directions), order)
            if series is None:
                break
            height = {monomial: sign * value for monomial, value in series.entries[0].items() if any(monomial)}
            if len(directions) == len(basis) and rises_from_zero(height, len(basis)):
                return True
            curves = (_composed(series.entries[1:], *path) for path in _falling_paths(height, len(directions)))
            found = self._first_fall(sign, islice(curves, 4))
            if found is not None:
                return found
        return False

    def _floor(self, directions: Array, ring: Ring) -> list[Any]:
        """The function on the floor, and then the floor's coordinates. Each Newton step gains two orders."""
        assert self._quadratic is not None
        offsets = product_that_may_raise(objects(ring.variables, 1, -1), directions)[0]
        steep = self._null[1]
        if steep:
            slopes = gradients(self.space, self.function)
            if slopes is None:
                raise Unable("a gradient")
            step = inverse(2 * self._quadratic[1:, 1:][np.ix_(steep, steep)])
            for _ in range(ring.order // 2 - 1):
                gradient = objects(self.space.jets(slopes, list(offsets)), -1, 1)
                offsets[steep] -= product_that_may_raise(step, gradient[steep])[:, 0]
        return [*self.space.jets([self.function], list(offsets)), *offsets]


def _substituted(polynomial: Polynomial, factors: Sequence[Any], powers: Sequence[int]) -> dict[int, Any]:
    """In t, with a factor times a power of t for each variable."""
    total: dict[int, Any] = {}
    for monomial, coefficient in polynomial.items():
        order = sum(a * b for a, b in zip(monomial, powers, strict=True))
        value = midpoint(coefficient) * prod(a**b for a, b in zip(factors, monomial, strict=True))
        total[order] = total.get(order, 0) + value
    return {order: value for order, value in total.items() if value}


def _falling_paths(height: Polynomial, count: int) -> Iterator[tuple[Sequence[Any], Sequence[int]]]:
    """Lines, and then curves such as (t, t ** 2), along which a polynomial starts below zero."""
    if not height:
        return
    rng = np.random.default_rng(0)
    for powers in sorted(product((1, 2, 3), repeat=count), key=sum)[:27]:
        plain = np.array(list(product((0, 1, -1), repeat=count)), dtype=float)
        trials = np.vstack([plain, np.round(rng.normal(size=(2000 if count > 1 else 0, count)) * 64) / 64])
        exponents = np.array(list(height))
        values = (trials[:, None, :] ** exponents).prod(axis=2) * [float(c) for c in height.values()]
        orders = exponents @ powers
        by_order = np.stack([values[:, orders == order].sum(axis=1) for order in np.unique(orders)], axis=1)
        leading = by_order[np.arange(len(trials)), (by_order != 0).argmax(axis=1)]
        for row in np.flatnonzero(leading < 0)[:1]:
            yield list(rounded(trials[row])), powers


def _composed(coordinates: list[Polynomial], factors: Sequence[fmpq], powers: Sequence[int]) -> Curve:
    columns = [_substituted(coordinate, factors, powers) for coordinate in coordinates]
    curve = zeros(max((order for column in columns for order in column), default=1), len(columns))
    for place, column in enumerate(columns):
        for order, value in column.items():
            if order:
                curve[order - 1, place] = value
    return curve
