"""How a term changes along a curve from the origin of a space, for small t > 0: through kinks, jumps and edges."""

from __future__ import annotations

from enum import Enum, auto
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from flint import fmpq

from proofcheck.budgets.analysis import Series
from proofcheck.core.terms import Term
from proofcheck.numbers.forms import zeros
from proofcheck.numbers.jets.one_sided import FractionalPower, OneSidedRing
from proofcheck.numbers.jets.series import EXACT, Ring, certain_sign
from proofcheck.numbers.system import WIDE, Unable
from proofcheck.numbers.values import Array
from proofcheck.ops.analysis.space import Expansion, OutsideDomain, Space

Curve = Array
"""Row k is the coefficient of t ** (k + 1)."""


class Change(NamedTuple):
    """Of each entry from its value at the origin. A jump has the power 0, and a pole a negative one."""

    entries: list[dict[Fraction, Any]]
    """Coefficients by their power of t."""
    error: float
    """Each is right but for O(t ** error)."""


class Trend(Enum):
    FALLS = auto()
    RISES = auto()
    LEVEL = auto()
    OUTSIDE = auto()
    """The function is not defined there."""
    UNCLEAR = auto()


def change_along(space: Space, term: Term, curve: Curve, order: int) -> Change:
    """For a term that is defined at the origin. Raises `OutsideDomain`, or `Unable` if it has no series there."""

    def along(root: int, ring: Ring) -> list[Any]:
        assert isinstance(ring, OneSidedRing)
        step, offsets = ring.shifted(fmpq(1), root), zeros(space.count)
        for row in curve[::-1]:
            offsets = (offsets + row) * step
        return space.jets([term], list(offsets))

    for root in Series.ROOTS:
        try:
            series = space.expansion(partial(OneSidedRing, space.system, order * root), partial(along, root))
        except FractionalPower:
            continue
        return _from_origin(series, space.centre(term).data.ravel(), root)
    raise Unable("a series in a high root")


def _from_origin(series: Expansion, at_origin: Array, root: int) -> Change:
    entries = []
    for terms, value in zip(series.entries, at_origin, strict=True):
        entry = {Fraction(power, root): coefficient for (power,), coefficient in terms.items()}
        jump = entry.pop(Fraction(0), 0) - value
        # Balls cannot show that a limit is the value. That no operation has jumped shows it.
        continuous = jump == 0 or (certain_sign(jump) == WIDE and not series.ring.has_jumped)
        if series.error > 0 and not continuous:
            entry[Fraction(0)] = jump
        entries.append(entry)
    return Change(entries, series.error / root)


def trend(space: Space, function: Term, sign: int, curve: Curve) -> Trend:
    """What the sign times a scalar function is certain to do at first, by the first term of its change."""
    for order in (*Series.LOW_ORDERS, Series.WHOLE_ORDER) if space.has_long_series else (Series.WHOLE_ORDER,):
        try:
            (terms,), error = change_along(space, function, curve, order)
        except OutsideDomain:
            return Trend.OUTSIDE
        except Unable:
            continue
        if terms:
            return {1: Trend.RISES, -1: Trend.FALLS}.get(certain_sign(sign * terms[min(terms)]), Trend.UNCLEAR)
        if error == EXACT:
            return Trend.LEVEL
    return Trend.UNCLEAR
