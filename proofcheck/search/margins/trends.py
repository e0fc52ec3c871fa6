"""Where a gap that shrinks with the size will close."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, inf, isfinite, log, log1p

_OVERSHOOT = 0.05
"""A gap that only tends to zero, as that of a sharp and true bound does, must not count as closing. So the forecast
is for the size at which it is this share of the last gap below zero."""
_FARTHEST = 500
"""In powers of e, so that the forecast stays a float."""


def expected_crossing(sizes: Sequence[float], gaps: Sequence[float]) -> float:
    """The size at which the gap turns negative, by the last two or three measurements; infinite if it never does.

    The model lets the slope of the gap against the logarithm of the size change by a constant factor. That covers
    sides that grow like powers (a constant slope), exponentially (a steepening one), and toward a limit.
    """
    known = [(log(size), gap) for size, gap in zip(sizes[-3:], gaps[-3:], strict=True) if isfinite(gap)]
    if len(known) < 2 or not isfinite(gaps[-1]):
        return inf
    (before, gap_before), (last, gap) = known[-2:]
    slope = (gap - gap_before) / (last - before)
    if slope >= 0:
        return inf
    bending = 0.0
    if len(known) == 3:
        first, gap_first = known[0]
        earlier_slope = (gap_before - gap_first) / (before - first)
        if earlier_slope < 0:
            bending = log(slope / earlier_slope) / ((last - first) / 2)
    to_fall = max(gap, 0) * (1 + _OVERSHOOT)
    if abs(bending) < 1e-6:
        return exp(min(last + to_fall / -slope, _FARTHEST))
    # The gap is `gap + height * (exp(bending * distance) - 1)`, through both of the last measurements.
    height = (gap_before - gap) / (exp(bending * (before - last)) - 1)
    share = -to_fall / height
    return exp(min(last + log1p(share) / bending, _FARTHEST)) if share > -1 else inf
