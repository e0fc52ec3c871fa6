"""How the worst case of a bound moves with the horizon."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise
from math import inf, log

import numpy as np

from proofcheck.budgets.functions import Tables
from proofcheck.numbers.values import Array
from proofcheck.search.gram.search import Setting
from proofcheck.search.margins.trends import expected_crossing

_SAME_RATIO = 4
"""Digits."""


@dataclass
class Trend:
    """At one setting of the parameters. The bound fails where the ratio of its sides is above 1."""

    setting: Setting
    is_geometric: bool
    """Whether the claim has the horizon in an exponent."""
    ratios: dict[int, float] = field(default_factory=dict)
    """By horizon; 0 where the sides have no such ratio."""
    reach: int = 0
    """About the longest horizon whose program is affordable."""

    @property
    def worst(self) -> float:
        return max(self.ratios.values(), default=0)

    @property
    def fails(self) -> bool:
        return self.worst > 1 + Tables.NOISE_OF_A_RATIO

    @property
    def outline(self) -> tuple[float, ...]:
        return tuple(round(ratio, _SAME_RATIO) for ratio in self.ratios.values())

    @property
    def crossing(self) -> float:
        """The horizon at which the bound is on course to fail. One that is attained is not."""
        horizons = sorted(self.ratios)[-3:]
        if len(horizons) < 2 or not all(self.ratios[horizon] > 0 for horizon in horizons):
            return inf
        gaps = [-log(self.ratios[horizon]) for horizon in horizons]
        if max(gaps) - min(gaps) < Tables.NOISE_OF_A_RATIO:
            return inf
        return min(expected_crossing(horizons, gaps), _overtaking(horizons, gaps) if self.is_geometric else inf)

    @property
    def may_cross(self) -> bool:
        """Whether either forecast sees it fail, at a horizon however long."""
        estimate, drift = self.supremum()
        rises_past_one = estimate + Tables.DRIFTS_TO_COME * drift > 1 + Tables.ERROR_OF_A_LIMIT
        return rises_past_one or (self.is_geometric and self.crossing < inf)

    def supremum(self) -> tuple[float, float]:
        """Of the ratio over all horizons, and by how much that estimate has risen with the last of them."""
        measured = sorted(self.ratios.items())[-3:]
        limits = [_limit(*earlier, *later) for earlier, later in pairwise(measured)] or [self.worst]
        estimate = max(limits[-1], self.worst)
        return estimate, 0 if estimate in (self.worst, inf) else max(estimate - limits[0], 0)


def _limit(early: int, before: float, late: int, last: float) -> float:
    """A ratio that still rises is taken to near its limit as `limit / (1 + c / T)` does."""
    if not 0 < before < last - Tables.NOISE_OF_A_RATIO:
        return last
    reciprocal = (late / last - early / before) / (late - early)
    return 1 / reciprocal if reciprocal > 0 else inf


def _overtaking(horizons: list[int], gaps: list[float]) -> float:
    """Where a geometric bound falls below a power of the horizon. Their gap may well widen at first."""
    if len(horizons) < 3:
        return inf

    def terms(at: list[int] | range) -> Array:
        return np.column_stack([np.ones(len(at)), np.log(at), at])

    ahead = range(horizons[-1], horizons[-1] * Tables.FARTHEST_FORECAST)
    forecast = terms(ahead) @ np.linalg.solve(terms(horizons), gaps)
    return next((horizon for horizon, gap in zip(ahead, forecast, strict=True) if gap < 0), inf)
