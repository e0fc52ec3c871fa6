"""The derivative of a function at a point where one of its operations has a kink, at an exact instance.

Along a line, the sum g(t d) + g(-t d) and the difference g(t d) - g(-t d) have series for t > 0. A function of one
variable is k times differentiable just if, up to t ** k, the sum has only even powers and the difference only odd ones.
In several variables a line can only show that it is not differentiable. That it is, jets through the kinks show:
their unknowns must cancel to first order.
"""

from __future__ import annotations

from math import factorial
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from proofcheck.budgets.analysis import Kinks, Series
from proofcheck.core.meaning.structure import above
from proofcheck.core.terms import Term, substitute
from proofcheck.numbers.forms import identity, zeros
from proofcheck.numbers.jets.kinked import KinkedRing
from proofcheck.numbers.jets.series import Ring
from proofcheck.numbers.system import Unable, objects
from proofcheck.numbers.values import Array
from proofcheck.ops.analysis.curves import change_along
from proofcheck.ops.analysis.space import OutsideDomain, Space


class NotDifferentiable(Exception):
    """It is certain that there is no such derivative."""


class _Line(NamedTuple):
    derivative: Array | None
    """Of each entry, if both sides are known to that order."""
    is_certain: bool
    """Whether the sides are certain to agree, and not just as far as balls can tell."""


def _is_nonzero(value: Any) -> bool:
    return bool(value > 0 or value < 0)


def _along(space: Space, function: Term, direction: Array, order: int) -> _Line:
    mirrored = substitute(function, {symbol: -symbol for symbol in space.symbols})
    both = above(function + mirrored, function - mirrored)
    try:
        entries, error = change_along(space, both, direction[None], order + Kinks.SPARE_ORDERS)
    except OutsideDomain:
        raise NotDifferentiable from None
    except Unable:
        return _Line(None, False)
    parts = entries[: len(entries) // 2], entries[len(entries) // 2 :]
    stray = [
        coefficient
        for parity, part in enumerate(parts)
        for terms in part
        for power, coefficient in terms.items()
        if power <= order and (power <= 0 or power % 2 != parity)
    ]
    if any(map(_is_nonzero, stray)):
        raise NotDifferentiable
    if error <= order:
        return _Line(None, False)
    coefficients = [terms.get(order, fmpq(0)) for terms in parts[order % 2]]  # type: ignore[call-overload]
    return _Line(objects(coefficients, -1) * fmpq(factorial(order), 2), is_certain=not stray)


def _through_kinks(space: Space, function: Term, order: int) -> Array | None:
    def first_order(ring: Ring) -> list[Any]:
        return [entry + ring.remainder(2) for entry in space.jets([function], ring.variables)]

    series = space.in_ring(first_order, space.count, order, KinkedRing)
    if series is None or series.error <= 1:
        return None
    slopes = zeros(len(series.entries), space.count)
    for row, terms in zip(slopes, series.entries, strict=True):
        for monomial, coefficient in terms.items():
            if any(monomial[space.count :]):
                return None
            if any(monomial):
                row[monomial.index(1)] = coefficient
    return slopes


def _check_additive(space: Space, function: Term, direction: Array) -> None:
    """Raises `NotDifferentiable` if the slope along a direction is not the sum of those along its parts."""
    groups = np.array_split(np.arange(space.count), min(space.count, Kinks.AXES))
    parts = [direction * identity(space.count)[group].sum(axis=0) for group in groups]
    whole, *slopes = [_along(space, function, part, 1).derivative for part in (direction, *parts)]
    known = [slope for slope in slopes if slope is not None]
    if whole is not None and len(known) == len(parts) and any(map(_is_nonzero, sum(known) - whole)):
        raise NotDifferentiable


def generic_direction(count: int) -> Array:
    """Integers with no pattern, the same in every run."""
    rng = np.random.default_rng(0)
    direction: Array = rng.integers(16, 128, count) * rng.choice([-1, 1], count)
    return direction


def derivative_at_origin(space: Space, function: Term, order: int = 1) -> Array:
    """A row for each entry of the function and a column for each coordinate. Higher orders need a single coordinate.

    The function is defined at the origin, which is zero. Raises `NotDifferentiable`, or `Unable` if it cannot be told.
    """
    direction = zeros(space.count) + (1 if space.count == 1 else generic_direction(space.count).tolist())
    line = _along(space, function, direction, order)
    if space.count == 1 and line.derivative is not None and line.is_certain:
        return line.derivative[:, None]
    if order == 1 and space.count <= Series.COORDINATES:
        for known_order in (1, 2) if space.count <= Kinks.COORDINATES_FOR_SECOND_ORDER else (1,):
            if (slopes := _through_kinks(space, function, known_order)) is not None:
                return slopes
        if space.count > 1:
            # Kinks often lie between the orthants, so the signs of the direction matter.
            for mixed in (direction, abs(direction)):
                _check_additive(space, function, mixed)
    raise Unable("a derivative at a kink, where the rules cannot tell whether there is one")
