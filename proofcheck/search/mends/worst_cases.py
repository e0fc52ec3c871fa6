"""What the worst cases of a class say about a mend: whether it can hold, how sharp it is, and the best constant."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import inf

from numpy.random import Generator

from proofcheck.budgets import ClassHints
from proofcheck.core.terms import Term
from proofcheck.search.mends.fitting import constant_for, with_constants
from proofcheck.search.tables.refuting import search_for
from proofcheck.search.tables.trends import Trend
from proofcheck.semantics.goal import Goal

_LIMIT_DENOMINATOR, _LIMIT_ERROR = 12, 0.01
"""A limit that is forecast from short horizons is taken for a fraction that is this plain and this near."""


class WorstCases:
    """Of a claim that fails. All its answers are in floats, and only choose what is then checked."""

    def __init__(self, goal: Goal, rng: Generator) -> None:
        self.goal, self.rng = goal, rng
        search = search_for(goal, rng)
        self.is_linear = search.covers_goal
        self.trends = sorted(search.outlook(ClassHints.HORIZON), key=lambda trend: (-trend.worst, trend.crossing))
        self._hardest = tuple(trend.setting for trend in self.trends[: ClassHints.SETTINGS])

    def sharpness(self, goal: Goal) -> float:
        """The largest ratio of its sides where the claim is at its worst; 0 if there is none."""
        trends = search_for(goal, self.rng).outlook(ClassHints.HORIZON_AT_A_GLANCE, only=self._hardest[:1])
        return max(map(_supremum, trends), default=0)

    def may_hold(self, goal: Goal) -> bool:
        """Whether no worst case breaks it, or is on course to at any horizon."""
        search = search_for(goal, self.rng)
        if not search.covers_goal:
            return not self.is_linear
        if next(search.violations(ClassHints.HORIZON, self._hardest), None) is not None:
            return False
        followed = [trend for trend in search.trends if max(trend.ratios) >= ClassHints.HORIZON_AT_A_GLANCE]
        return all(trend.crossing == inf for trend in followed) and not any(trend.fails for trend in search.trends)

    def with_best_constant(self) -> Iterator[Term]:
        if not self.trends or not all(min(trend.ratios.values()) > 0 for trend in self.trends):
            return
        ratio = max(map(_supremum, self.trends))
        if (constant := constant_for(self.goal.statement, ratio)) is None:
            return
        if ratio > self.trends[0].worst:
            plain = Fraction(constant.best).limit_denominator(_LIMIT_DENOMINATOR)
            if abs(plain - constant.best) < _LIMIT_ERROR * constant.best:
                constant = constant._replace(best=float(plain))
        *closed, rounded = with_constants(self.goal.statement, constant)
        yield from closed
        # Where the parameters matter, digits would only describe the best of the settings that were drawn.
        if len(self.trends) == 1:
            yield rounded


def _supremum(trend: Trend) -> float:
    """A ratio that still rises is taken to near its limit as `limit / (1 + c / T)` does."""
    if len(trend.ratios) < 2:
        return trend.worst
    (early, before), (late, last) = sorted(trend.ratios.items())[-2:]
    if not 0 < before < last == trend.worst:
        return trend.worst
    reciprocal = (late / last - early / before) / (late - early)
    return 1 / reciprocal if reciprocal > 0 else inf
