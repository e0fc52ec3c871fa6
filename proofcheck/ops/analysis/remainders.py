"""Whether a remainder has an order, along the line from 0 to the instance's value of the small symbol."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from flint import fmpq

from proofcheck.budgets.analysis import Series
from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.meaning.entrywise import fro
from proofcheck.core.meaning.logic import eq
from proofcheck.core.meaning.orders import exponent_of, taylor_coefficients
from proofcheck.core.meaning.structure import above
from proofcheck.core.signature import Unsupported
from proofcheck.core.terms import Term, apart, instantiate, memoised
from proofcheck.numbers.jets.one_sided import FractionalPower, OneSidedRing
from proofcheck.numbers.jets.series import Ring, certain_sign
from proofcheck.numbers.system import Unable
from proofcheck.numbers.values import FALSE, TIE_TRUE, TRUE, UNKNOWN, Array, Value
from proofcheck.ops.analysis.exact_instances import Finding, holds
from proofcheck.ops.analysis.space import Expansion, Space
from proofcheck.ops.registry import Evaluation

_NOT_SMALL = (
    "the hypotheses could not be shown to hold for small values of {}, all else fixed, and an order speaks only of "
    "those; write what depends on {} into the statement"
)
_SMALLEST_SHOWN = 1e-25
"""A coefficient whose ball holds 0 and is narrower than this is taken for a tie."""


class Line:
    """The points t times the small symbol's value, for small t > 0."""

    def __init__(self, evaluate: Evaluation, term: Term) -> None:
        remainder, order, point, hypotheses = term.args
        self.name, (small, self.remainder) = remainder.args[0].data, apart(remainder, order, point, hypotheses)
        self.order, self.hypotheses = instantiate(order, small), instantiate(hypotheses, small)
        self.space, self.direction = Space(evaluate, [small]), evaluate(point).data.ravel()

    def _expansion(self, compute: Callable[[Array], list[Any]]) -> Expansion:
        def along(root: int, ring: Ring) -> list[Any]:
            assert isinstance(ring, OneSidedRing)
            return compute(self.direction * ring.shifted(fmpq(1), root))

        for root in Series.ROOTS:
            try:
                ring = partial(OneSidedRing, self.space.system, Series.REMAINDER_ORDER * root)
                return self.space.expansion(ring, partial(along, root))
            except FractionalPower:
                continue
        raise Unable("a series in a high root")

    def meets_hypotheses(self) -> bool:
        met = []

        def look(offsets: Array) -> list[Any]:
            met.append(holds(self.space.moved(list(offsets)), self.hypotheses))
            return []

        if self.space.varies(self.hypotheses):
            self._expansion(look)
        return all(met)

    def by_series(self) -> int:
        """Whether the remainder over the order stays bounded. Raises `Unable` if their series do not tell."""
        (small,), errors = self.space.symbols, list[float]()
        # A power of a length may have no series, where the length has.
        exponent = exponent_of(self.order, small)
        gauge = self.order if exponent is None else fro(small)

        def both(offsets: Array) -> list[Any]:
            entries = self.space.jets([gauge, self.remainder], list(offsets))
            errors[:] = [getattr(entry, "error", float("inf")) for entry in entries[1:]]
            return entries

        order, *entries = self._expansion(both).entries
        if not order or certain_sign(order[min(order)]) not in (-1, 1):
            raise Unable("the first term of an order")
        wanted = min(order)[0] * (1 if exponent is None else exponent)
        lower_terms = [c for entry in entries for (power,), c in entry.items() if power < wanted]
        if any(certain_sign(coefficient) in (-1, 1) for coefficient in lower_terms):
            return FALSE
        if min(errors) < wanted or not all(abs(c) < _SMALLEST_SHOWN for c in lower_terms):
            raise Unable("enough terms of a series")
        return TIE_TRUE if lower_terms else TRUE


@memoised
def _taylor_equation(term: Term) -> Term | None:
    """One for all coefficients, since one that is not 0 says nothing unless all are defined."""
    try:
        stacked = above(*taylor_coefficients(term))
    except Unsupported:
        return None
    return eq(stacked, zeros_like(stacked))


def by_closed_forms(evaluate: Evaluation, term: Term) -> Value:
    equation = _taylor_equation(term)
    return Value(np.array([UNKNOWN])) if equation is None else evaluate(equation)


def has_order(evaluate: Evaluation, term: Term) -> Finding:
    """For `along_a_line`. Taylor's closed forms settle it where they are defined, and else series do."""
    line, outcome = Line(evaluate, term), int(by_closed_forms(evaluate, term).outcome()[0])
    if outcome in (TRUE, TIE_TRUE):
        return Finding(outcome)
    if not any(line.direction):
        raise Unable("a line through 0 alone")
    if not line.meets_hypotheses():
        return Finding(UNKNOWN, _NOT_SMALL.format(line.name, line.name))
    outcome = outcome if outcome == FALSE else line.by_series()
    if outcome != FALSE and line.space.count > 1:
        raise Unable("one constant for all directions, where the remainder has a kink")
    return Finding(outcome)
