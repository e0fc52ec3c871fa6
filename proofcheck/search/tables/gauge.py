"""Most claims do not change when all points are shifted, or a constant is added to a function.

Fixing these makes the program smaller and the table easier to read: a minimiser lies at 0, and has the value 0.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from proofcheck.search.gram.problem import Combination, Constraint, Problem

_MIXTURES = 3
"""A direction that this many random sums of the forms ignore is ignored by each of them."""
_NEGLIGIBLE = 1e-10


def free_origin(problem: Problem, forms: list[Combination], points: list[Combination]) -> list[Combination]:
    """The first of the points that can be moved to 0 without a change in any form, if there is one."""
    place = {name: k for k, name in enumerate(problem.vectors)}
    coordinates = np.array([problem.coordinates(name) for name in problem.vectors])
    if not coordinates.size:
        return []
    rng, mixtures = np.random.default_rng(0), np.zeros((_MIXTURES, len(place), len(place)))
    for form in forms:
        products = [(monomial, float(factor)) for monomial, factor in form.items() if len(monomial) == 2]
        weights = rng.standard_normal(_MIXTURES) / max((abs(factor) for _, factor in products), default=1)
        for (first, second), factor in products:
            mixtures[:, place[first], place[second]] += factor * weights
    stacked = np.vstack(coordinates.T @ (mixtures + mixtures.transpose(0, 2, 1)) @ coordinates)
    if not np.isfinite(stacked).all():
        return []
    _, singular, directions = np.linalg.svd(stacked, full_matrices=False)
    ignored = directions[singular <= _NEGLIGIBLE * singular.max()]
    for point in points:
        position = np.zeros(len(problem.basis))
        for (name,), factor in point.items():
            position += float(factor) * coordinates[place[name]]
        if np.linalg.norm(ignored @ position) > np.sqrt(_NEGLIGIBLE) * np.linalg.norm(position):
            return [point]
    return []


def free_constants(forms: list[Combination], values: list[list[Combination]]) -> Iterator[Constraint]:
    """That the first value of a function is 0, for each function whose values count only by their differences."""
    for some in filter(any, values):
        names = {monomial for value in some for monomial in value}
        if all(sum(factor for monomial, factor in form.items() if monomial in names) == 0 for form in forms):
            yield Constraint(some[0], "==")
