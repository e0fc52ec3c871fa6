"""What the worst cases of a class say about a mend: whether it can hold, how sharp it is, and the best constant."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from fractions import Fraction

from numpy.random import Generator

from proofcheck.budgets.hints import ClassHints
from proofcheck.core.terms import Term
from proofcheck.search.mends.fitting import constant_for, with_constants
from proofcheck.search.tables.refuting import search_for
from proofcheck.semantics.goal import Goal

_LIMIT_DENOMINATOR, _LIMIT_ERROR = 12, 0.01
"""A limit that is forecast from short horizons is taken for a fraction that is this plain and this near."""
_NOISE, _CLEAR_EXCESS = 0.001, 0.1
"""In a ratio that was measured, and in one that is forecast."""
_RESCALINGS = (16, 1 / 16)


class Outlook(Enum):
    FAILS = auto()
    """A worst case breaks the mend, or is on course to at some horizon."""
    HOLDS = auto()
    """None does, and they range over its whole class."""
    STILL_RISING = auto()
    """None does. But the ratio of its sides still rises, and a logarithm would overtake any constant."""
    OPEN = auto()


class WorstCases:
    """Of a claim that fails. All its answers are in floats, and only choose what is then checked."""

    def __init__(self, goal: Goal, rng: Generator) -> None:
        self.goal, self.rng = goal, rng
        search = search_for(goal, rng)
        self.is_linear = search.covers_goal
        self.trends = sorted(search.outlook(ClassHints.HORIZON), key=lambda trend: (-trend.worst, trend.crossing))
        self._hardest = tuple(trend.setting for trend in self.trends[: ClassHints.SETTINGS])
        # An edit may break the balance of units, which shows only away from a constant of 1.
        self._hardest += tuple(
            replace(setting, parameters={name: factor * value for name, value in setting.parameters.items()})
            for setting in self._hardest[:1]
            for factor in _RESCALINGS
        )

    def sharpness(self, goal: Goal) -> tuple[float, float]:
        """The largest and the least ratio of its sides over the horizons, where the claim is at its worst."""
        trends = search_for(goal, self.rng).outlook(ClassHints.HORIZON_AT_A_GLANCE, only=self._hardest[:1])
        return max(((trend.supremum()[0], min(trend.ratios.values())) for trend in trends), default=(0, 0))

    def outlook(self, goal: Goal) -> Outlook:
        search = search_for(goal, self.rng)
        if not search.covers_goal:
            # An edit that makes a linear claim nonlinear has changed a power, and with it the result.
            return Outlook.FAILS if self.is_linear else Outlook.OPEN
        if next(search.violations(ClassHints.HORIZON, self._hardest), None) is not None:
            return Outlook.FAILS
        if not search.trends:  # No parameters met its hypotheses.
            return Outlook.FAILS
        longest = max(max(trend.ratios) for trend in search.trends)
        worst = max(trend.worst for trend in search.trends)
        # Where both sides vanish, a ratio is the solver's noise.
        followed = [trend for trend in search.trends if max(trend.ratios) == longest and trend.worst >= _NOISE * worst]
        forecasts = [trend.supremum() for trend in followed]
        if worst > 1 + _NOISE or any(estimate > 1 + _CLEAR_EXCESS for estimate, _ in forecasts):
            return Outlook.FAILS
        if any(trend.may_cross for trend in followed) or any(_keeps_rising(*pair) for pair in forecasts):
            return Outlook.STILL_RISING
        return Outlook.HOLDS if search.is_exhaustive else Outlook.OPEN

    def with_best_constant(self) -> Iterator[Term]:
        if not self.trends or not all(min(trend.ratios.values()) > 0 for trend in self.trends):
            return
        ratio, drift = max(trend.supremum() for trend in self.trends)
        if _keeps_rising(ratio, drift) or (constant := constant_for(self.goal.statement, ratio)) is None:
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


def _keeps_rising(estimate: float, drift: float) -> bool:
    """Such an estimate of a limit may belong to a ratio that grows slowly and without bound."""
    return drift > _LIMIT_ERROR * estimate
