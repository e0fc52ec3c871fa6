"""Constraints that are linear in unknown scalars and in the inner products of unknown vectors."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from flint import fmpq

Monomial = tuple[str, ...]
"""No name for the constant 1, one name for an unknown, two sorted names for the inner product of those vectors."""
Combination = dict[Monomial, fmpq]
"""Monomials with their nonzero coefficients. In one that stands for a vector, each monomial is a vector's name."""

CONSTANT: Monomial = ()


def unknown(name: str) -> Combination:
    return {(name,): fmpq(1)}


def combined(parts: Iterable[tuple[fmpq | int, Combination]]) -> Combination:
    """The sum of the combinations, each times its factor."""
    total: Combination = {}
    for factor, combination in parts:
        for monomial, coefficient in combination.items():
            total[monomial] = total.get(monomial, 0) + factor * coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def difference(first: Combination, second: Combination) -> Combination:
    return combined([(1, first), (-1, second)])


def inner_product(first: Combination, second: Combination) -> Combination:
    return combined(
        (factor, {tuple(sorted(left + right)): coefficient for right, coefficient in second.items()})
        for left, factor in first.items()
    )


def value_of(combination: Combination, values: Mapping[Monomial, fmpq]) -> fmpq:
    return sum((coefficient * values[monomial] for monomial, coefficient in combination.items()), fmpq(0))


def eliminated(equations: Iterable[Combination], order: list[Monomial]) -> dict[Monomial, Combination]:
    """Solve combinations that must vanish, each for its monomial that comes last in the order.

    The solved monomials are given in terms of the others. An equation that says nothing new is passed over, and so
    is one that contradicts the others, so the caller checks the result.
    """
    place = {monomial: k for k, monomial in enumerate(order)}
    solved: dict[Monomial, Combination] = {}

    def substituted(combination: Combination) -> Combination:
        return combined((factor, solved.get(part, {part: fmpq(1)})) for part, factor in combination.items())

    for equation in map(substituted, equations):
        candidates = [monomial for monomial in equation if monomial != CONSTANT]
        if candidates:
            pivot = max(candidates, key=place.__getitem__)
            solved[pivot] = combined([(-1 / equation.pop(pivot), equation)])
            solved |= {earlier: substituted(value) for earlier, value in solved.items() if pivot in value}
    return solved


class Constraint(NamedTuple):
    """The form is zero, at least zero, or above zero."""

    form: Combination
    relation: Literal["==", ">=", ">"]

    def holds(self, values: Mapping[Monomial, fmpq]) -> bool:
        value = value_of(self.form, values)
        return bool({"==": value == 0, ">=": value >= 0, ">": value > 0}[self.relation])


class Bound(NamedTuple):
    """The claim that `low <= high`."""

    low: Combination
    high: Combination

    def violation(self) -> Constraint:
        return Constraint(difference(self.low, self.high), ">")


@dataclass
class Problem:
    """Fill it in before asking for `basis` or `in_basis`. The dimension of the vectors is left open."""

    vectors: list[str] = field(default_factory=list)
    scalars: list[str] = field(default_factory=list)
    vector_equations: list[Combination] = field(default_factory=list)
    """Combinations of vectors that are zero, such as the steps of a recurrence."""
    constraints: list[Constraint] = field(default_factory=list)

    @cached_property
    def _solved(self) -> dict[Monomial, Combination]:
        return eliminated(self.vector_equations, [(name,) for name in self.vectors])

    @cached_property
    def basis(self) -> list[str]:
        """The vectors that the equations leave free."""
        return [name for name in self.vectors if (name,) not in self._solved]

    def in_basis(self, name: str) -> Combination:
        return self._solved.get((name,), unknown(name))

    def coordinates(self, name: str) -> list[float]:
        """Of a vector, in the basis."""
        return [float(self.in_basis(name).get((free,), 0)) for free in self.basis]


class Solution(NamedTuple):
    """Exact values. All vectors have the same number of coordinates, which may be 0."""

    vectors: dict[str, list[fmpq]]
    scalars: dict[str, fmpq]

    @property
    def dimension(self) -> int:
        return max(map(len, self.vectors.values()), default=0)
