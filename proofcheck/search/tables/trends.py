"""How the worst case of a bound moves with the horizon."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf, log

import numpy as np

from proofcheck.budgets import Tables
from proofcheck.numbers.values import Array
from proofcheck.search.gram.search import Setting
from proofcheck.search.margins.trends import expected_crossing

_SAME_RATIO = 4
"""Digits."""


@dataclass
class Trend:
    """At one setting of the parameters. The bound fails where the ratio of its sides is above 1."""

    setting: Setting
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
        return min(expected_crossing(horizons, gaps), _overtaking(horizons, gaps))


def _overtaking(horizons: list[int], gaps: list[float]) -> float:
    """Where a geometric bound falls below a power of the horizon. Their gap may well widen at first."""
    if len(horizons) < 3:
        return inf

    def terms(at: list[int] | range) -> Array:
        return np.column_stack([np.ones(len(at)), np.log(at), at])

    ahead = range(horizons[-1], horizons[-1] * Tables.FARTHEST_FORECAST)
    forecast = terms(ahead) @ np.linalg.solve(terms(horizons), gaps)
    return next((horizon for horizon, gap in zip(ahead, forecast, strict=True) if gap < 0), inf)
