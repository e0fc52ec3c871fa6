"""Critical points of a smooth function at which the Hessian is semidefinite, and so does not decide."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice, product
from math import prod
from typing import Any

import numpy as np
from flint import fmpq

from proofcheck.budgets.analysis import Minima
from proofcheck.core.meaning.calculus import grad
from proofcheck.core.signature import Unsupported, lower
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import midpoint
from proofcheck.numbers.forms import Polynomial, inverse, null_space, quadratic_form, rises_from_zero, rounded, zeros
from proofcheck.numbers.jets.series import Ring
from proofcheck.numbers.meter import unless_dear
from proofcheck.numbers.system import Unable, objects, product_that_may_raise
from proofcheck.numbers.values import Array
from proofcheck.ops.analysis.curves import Curve
from proofcheck.ops.analysis.space import Space

# Trial directions are multiples of 2 ** -this, which keeps the exact series along them short.
_DIRECTION_BITS = 6


def gradients(space: Space, function: Term) -> list[Term] | None:
    """One for each matrix of the space, or None if some operation has no derivative."""
    try:
        return [lower(grad(function, matrix)) for matrix in space.matrices]
    except Unsupported:
        return None


def mixed(basis: Array, rng: np.random.Generator) -> Array:
    """A combination of all the rows, with small integer weights."""
    weights = rng.integers(1, 10, len(basis)) * rng.choice([-1, 1], len(basis))
    combination: Array = weights.astype(object) @ basis
    return combination


def level_walks(space: Space, function: Term, sign: int, rng: np.random.Generator) -> Iterator[Curve]:
    """Move one matrix after another in ways that leave the value alone, until a slope appears.

    That finds the flat saddles of products, at which many factors must move before anything changes.
    """

    def beside_line(line: Array, span: slice, ring: Ring) -> list[Any]:
        along, *across = ring.variables
        offsets = line * along
        offsets[span] += objects(across, len(across))
        return space.jets([function], list(offsets))

    spans = [span for span, _ in space.blocks.values()]
    if len(spans) < 2:
        return
    # The square of a product of all the matrices has this degree, with two to spare for the matrix that moves.
    degree = 2 * len(spans) + 2
    for walk in range(Minima.WALKS):
        order = [spans, spans[::-1]][walk] if walk < 2 else [spans[k] for k in rng.permutation(len(spans))]
        line = zeros(space.count)
        for span in order + order:
            width = span.stop - span.start
            series = space.in_ring(partial(beside_line, line, span), 1 + width, degree)
            if series is None:
                return
            forms = _forms_by_power(series.entries[0], width)
            sloped = [power for power, form in forms.items() if form[0, 1:].any()]
            if sloped:
                curve = zeros(sloped[0] + 1, space.count)
                curve[0] += line
                curve[-1, span] -= forms[sloped[0]][0, 1:] * sign
                yield curve
                break
            level = null_space(np.vstack([zeros(1, width), *[form[1:, 1:] for form in forms.values()]]))[0]
            if len(level):
                line[span] += mixed(level, rng)


def _forms_by_power(polynomial: Polynomial, width: int) -> dict[int, Array]:
    """For each power of the first variable, rising: the quadratic form in the others that goes with it."""
    by_power: dict[int, Polynomial] = {}
    for (power, *monomial), coefficient in polynomial.items():
        by_power.setdefault(power, {})[tuple(monomial)] = midpoint(coefficient)
    return {power: quadratic_form(by_power[power], width) for power in sorted(by_power)}


class Valley:
    """The floor over the Hessian's null space, on which the other coordinates are at their best.

    By the splitting lemma, the point is a local minimum if and only if it is one on that floor.
    """

    def __init__(self, space: Space, function: Term, hessian: Array) -> None:
        self.space, self.function, self._hessian = space, function, hessian
        self.basis, self._steep = null_space(hessian)

    def sections(self, rng: np.random.Generator) -> list[tuple[Array, int]]:
        """Directions to follow the floor along, each time with an order: the whole if it is narrow, else lines."""
        basis = self.basis
        if len(basis) <= Minima.WIDEST_VALLEY:
            return [(basis, order) for order in (Minima.LINE_ORDERS if len(basis) == 1 else Minima.VALLEY_ORDERS)]
        pairs = (a + side * b for a, b in combinations(basis, 2) for side in (1, -1))
        mixtures = [mixed(basis, rng) for _ in range(Minima.MIXED_LINES)]
        lines = [*basis[: Minima.LINES], *islice(pairs, Minima.LINES), *mixtures]
        return [(line[None], Minima.VALLEY_ORDERS[0]) for line in lines]

    def follow(self, sign: int, directions: Array, order: int) -> tuple[bool, Iterator[Curve]] | None:
        """Whether the sign times the function is shown to rise on the whole floor, and curves on which it may fall."""
        expand = partial(self.space.in_ring, partial(self._floor, directions), len(directions), order)
        series = unless_dear(Minima.WORK_ON_A_FLOOR, expand)
        if series is None:
            return None
        function, *coordinates = series.entries
        height = {monomial: sign * value for monomial, value in function.items() if any(monomial)}
        rises = len(directions) == len(self.basis) and rises_from_zero(height, len(directions))
        curves = (_composed(coordinates, *path) for path in _falling_paths(height, len(directions)))
        return rises, islice(curves, Minima.CURVES_ON_A_FLOOR)

    def _floor(self, directions: Array, ring: Ring) -> list[Any]:
        """The function on the floor, and then the floor's coordinates. Each Newton step gains two orders."""
        offsets, steep = product_that_may_raise(objects(ring.variables, 1, -1), directions)[0], self._steep
        if steep:
            slopes = gradients(self.space, self.function)
            if slopes is None:
                raise Unable("a gradient")
            step = inverse(self._hessian[np.ix_(steep, steep)])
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
    for powers in sorted(product((1, 2, 3), repeat=count), key=sum)[: Minima.CURVE_SHAPES]:
        plain = np.array(list(product((0, 1, -1), repeat=count)), dtype=float)
        scattered = rng.normal(size=(Minima.FLOOR_TRIALS if count > 1 else 0, count))
        trials = np.vstack([plain, np.round(scattered * 2**_DIRECTION_BITS) / 2**_DIRECTION_BITS])
        exponents = np.array(list(height))
        values = (trials[:, None, :] ** exponents).prod(axis=2) * [float(c) for c in height.values()]
        orders = exponents @ powers
        by_order = np.stack([values[:, orders == order].sum(axis=1) for order in np.unique(orders)], axis=1)
        leading = by_order[np.arange(len(trials)), (by_order != 0).argmax(axis=1)]
        for row in np.flatnonzero(leading < 0)[:1]:
            yield list(rounded(trials[row])), powers


def _composed(coordinates: list[Polynomial], factors: Sequence[fmpq], powers: Sequence[int]) -> Curve:
    """The curve in the whole space that lies over such a path on the floor."""
    columns = [_substituted(coordinate, factors, powers) for coordinate in coordinates]
    curve = zeros(max((order for column in columns for order in column), default=1), len(columns))
    for place, column in enumerate(columns):
        for order, value in column.items():
            if order:
                curve[order - 1, place] = value
    return curve
