"""Values of the parameters that meet their bounds. They only guide the search."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from proofcheck.budgets.functions import OneStep
from proofcheck.prove.classes.rows import VARIABLES, Polynomial, by_powers, fraction, variables_of
from proofcheck.prove.squares.floats import Floats

_ROUNDING = 1e-10
"""A sum counts as zero below this share of the size of its terms."""


class Samples:
    """Points, with a column for each variable."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        self._monomials: dict[tuple[int, ...], Floats] = {}

    def __len__(self) -> int:
        return len(self.points)

    def values(self, poly: Polynomial) -> Floats:
        return sum(self._summands(poly), np.zeros(len(self)))

    def shares(self, poly: Polynomial) -> Floats:
        """The values, as shares of what they would be if nothing cancelled."""
        summands = np.array([np.zeros(len(self)), *self._summands(poly)])
        return np.asarray(summands.sum(axis=0) / np.maximum(np.abs(summands).sum(axis=0), np.finfo(float).tiny))

    def sign(self, poly: Polynomial) -> int:
        """1 if it is nowhere negative, else -1 if it is nowhere positive, and else 0."""
        shares = self.shares(poly)
        return 1 if (shares > -_ROUNDING).all() else -1 if (shares < _ROUNDING).all() else 0

    def _summands(self, poly: Polynomial) -> list[Floats]:
        found = []
        for exponents, value in poly.terms():
            if exponents not in self._monomials:
                factors = [self.points[:, place] ** int(power) for place, power in enumerate(exponents) if power]
                self._monomials[exponents] = np.prod([np.ones(len(self)), *factors], axis=0)
            found.append(int(value.p) / int(value.q) * self._monomials[exponents])
        return found


def drawn(bounds: Sequence[Polynomial], solved: Sequence[tuple[int, Polynomial]]) -> Samples:
    """Points at which each bound is positive. Each solved variable is the root of its linear equation."""
    generator = np.random.default_rng(0)
    for count, spread in OneStep.DRAWS:
        sizes = spread ** generator.uniform(-1, 1, (count, len(VARIABLES)))
        points = sizes * generator.choice([-1, 1], sizes.shape)
        for variable, (low, high) in _intervals(bounds).items():
            if np.isfinite(high - low):
                points[:, variable] = low + (high - low) * sizes[:, variable] / (1 + sizes[:, variable])
            else:
                points[:, variable] = low + sizes[:, variable] if np.isfinite(low) else high - sizes[:, variable]
        for bound in bounds:
            points = points[Samples(points).shares(bound) > OneStep.LEAST_SLACK / spread]
        if len(points) >= OneStep.FEWEST_SAMPLES:
            break
    return with_solved(points[: OneStep.MOST_SAMPLES], solved)


def with_solved(points: Floats, solved: Sequence[tuple[int, Polynomial]]) -> Samples:
    """The points, in which each solved variable is set to the root of its linear equation."""
    for variable, equation in reversed(solved):
        rest, slope = map(Samples(points).values, by_powers(equation, variable))
        points[:, variable] = np.divide(-rest, slope, out=np.zeros(len(points)), where=slope != 0)
    return Samples(points)


def _intervals(bounds: Sequence[Polynomial]) -> dict[int, tuple[float, float]]:
    """What the linear bounds on single variables say."""
    found: dict[int, tuple[float, float]] = {}
    for bound in bounds:
        if bound.total_degree() == 1 and len(variables_of(bound)) == 1:
            (variable,) = variables_of(bound)
            rest, slope = (float(fraction(part.leading_coefficient())) for part in by_powers(bound, variable))
            low, high = found.get(variable, (-np.inf, np.inf))
            found[variable] = (max(low, -rest / slope), high) if slope > 0 else (low, min(high, -rest / slope))
    return found
