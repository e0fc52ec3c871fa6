"""A recipe gives each symbol a pattern, and so describes an instance at every size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from proofcheck.core.signature import is_scalar
from proofcheck.core.symbols import has_matrices, has_members
from proofcheck.core.terms import Term, subterms
from proofcheck.numbers.certified import certified
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.meter import METER
from proofcheck.numbers.system import System, Unable
from proofcheck.numbers.values import Array
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.search.large.definitions import Definition, carry_out, definitions_in
from proofcheck.search.large.patterns import CURVES, FORMS, SCALINGS, Pattern, Profile
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance, alike_members, slots

_AMPLITUDES = tuple(map(Fraction, ("1", "1", "1", "-1", "0", "1/2", "2", "1/10", "10", "1/1000", "1000")))
_FACTORS = tuple(map(Fraction, ("-1", "1/2", "2", "9/10", "11/10", "99/100", "1/10", "10")))
_RATES = (0.5, 0.5, 1, 1, 2, 0.25)
_FIRST_PATTERNS = (
    Pattern(),
    Pattern(form="outer"),
    Pattern(form="hadamard", profile=Profile("alternating")),
    Pattern(profile=Profile("power", 0.5), members=Profile("power", 0.5)),
    Pattern(profile=Profile("power", 1), members=Profile("power", 1)),
    Pattern(form="outer", scaling="unit sum"),
    Pattern(form="outer", scaling="unit length"),
    Pattern(form="hadamard", scaling="1 / root"),
    Pattern(profile=Profile("first")),
)
"""The usual extremes, which every search starts from."""
_DIGITS = 30
"""To which an irrational value at the boundary of an inequality is known before it is rounded."""

T = TypeVar("T")


class Recipe(NamedTuple):
    patterns: tuple[Pattern, ...]
    """One for each of the cook's symbols."""
    tight: frozenset[Definition]
    """The inequalities that it meets at their boundary."""

    @property
    def complexity(self) -> int:
        return sum(pattern.complexity for pattern in self.patterns)


class Cook:
    """Makes up recipes for a goal, and builds their values."""

    def __init__(self, goal: Goal, rng: Generator) -> None:
        self.rng = rng
        self.symbols = list(filter(has_matrices, goal.symbols))
        self.definitions = definitions_in(goal.hypotheses)
        self._inequalities = [definition for definition in self.definitions if not definition.is_equation]
        self._bounds = [_numbers_beside(symbol, goal.hypotheses) for symbol in self.symbols]

    def _one_of(self, options: Sequence[T]) -> T:
        return options[int(self.rng.integers(len(options)))]

    def first_recipes(self) -> Iterator[Recipe]:
        """The same usual pattern for all symbols, at 1 and at the bounds that the hypotheses name; then others."""
        recurrences = frozenset(definition for definition in self._inequalities if definition.index is not None)
        for pattern in _FIRST_PATTERNS:
            yield Recipe((pattern,) * len(self.symbols), recurrences | self._some_inequalities())
        for pattern in _FIRST_PATTERNS[:5]:
            at_bounds = [pattern._replace(amplitude=self._one_of(bounds or [Fraction(1)])) for bounds in self._bounds]
            yield Recipe(tuple(at_bounds), recurrences)
        # A bound on a norm holds for either sign.
        yield Recipe(tuple(Pattern(-self._one_of(bounds or [Fraction(1)])) for bounds in self._bounds), recurrences)
        while True:
            patterns = tuple(self._changed(k, self._one_of(_FIRST_PATTERNS)) for k in range(len(self.symbols)))
            yield Recipe(patterns, self._some_inequalities())

    def _some_inequalities(self) -> frozenset[Definition]:
        return frozenset(definition for definition in self._inequalities if self.rng.random() < 0.5)

    def varied(self, recipe: Recipe) -> Recipe:
        """With one or a few choices changed."""
        patterns, tight = list(recipe.patterns), recipe.tight
        for _ in range(self._one_of((1, 1, 2, 3)) if patterns else 0):
            k = int(self.rng.integers(len(patterns)))
            patterns[k] = self._one_of(patterns) if self.rng.random() < 0.1 else self._changed(k, patterns[k])
        if self._inequalities and self.rng.random() < 0.25:
            tight ^= {self._one_of(self._inequalities)}
        return Recipe(tuple(patterns), tight)

    def _changed(self, k: int, pattern: Pattern) -> Pattern:
        symbol, one_of = self.symbols[k], self._one_of
        is_single = not has_members(symbol)
        choices = ["amplitude", "factor", "scaling"]
        if not (is_single and is_scalar(symbol)):
            choices += ["profile", "profile", "rate", "form", "ridge" if is_single else "members"]
        change: dict[str, Any]
        match one_of(choices):
            case "amplitude":
                bounds = self._bounds[k]
                change = {"amplitude": one_of(bounds if bounds and self.rng.random() < 0.5 else _AMPLITUDES)}
            case "factor":
                change = {"amplitude": pattern.amplitude * one_of(_FACTORS)}
            case "scaling":
                change = {"scaling": one_of(SCALINGS)}
            case "form":
                change = {"form": one_of(FORMS)}
            case "ridge":
                change = {"form": one_of(FORMS), "ridge": one_of((-1, 0, 1))}
            case "rate":
                rate = round(pattern.profile.rate * one_of((0.8, 0.9, 1.1, 1.25)), 2)
                change = {"profile": pattern.profile._replace(rate=rate)}
            case field:
                change = {field: Profile(one_of(CURVES), one_of(_RATES), self.rng.random() < 0.2)}
        return pattern._replace(**change)

    def floats(self, recipes: Sequence[Recipe], sizes: Sizes, size: int) -> dict[str, Array]:
        """A row for each recipe. `size` is the size that grows."""
        return self._values(recipes, FLOATS, sizes, size)

    def instance(self, recipe: Recipe, sizes: dict[str, int], size: int) -> Instance | None:
        """None if an inequality leaves the rationals, or makes them too long. An equation's values may be rounded."""
        with certified(_DIGITS) as system:
            try:
                return Instance(sizes, {slot: a[0] for slot, a in self._values([recipe], system, sizes, size).items()})
            except Unable:
                return None

    def _values(self, recipes: Sequence[Recipe], system: System, sizes: Sizes, size: int) -> dict[str, Array]:
        values: dict[str, Array] = {}
        for k, symbol in enumerate(self.symbols):
            patterns = [recipe.patterns[k] for recipe in recipes]
            for (rows, columns), (count, members) in _members_by_shape(symbol, sizes).items():
                built = {p: p.values(count, rows, columns, size, system is not FLOATS) for p in dict.fromkeys(patterns)}
                stacked = np.stack([built[pattern] for pattern in patterns], axis=1)
                values |= {slot: stacked[place] for slot, place in members.items()}
                METER.work += 2 * len(built) + len(members) // 4 + stacked.size // system.entries_per_call
        rows_by_definition = {
            definition: np.array([definition.is_equation or definition in recipe.tight for recipe in recipes])
            for definition in self.definitions
        }
        carry_out({d: wanted for d, wanted in rows_by_definition.items() if wanted.any()}, system, sizes, values)
        return values

    def extent(self, sizes: Sizes) -> tuple[int, int]:
        """How many matrices an instance has, and how many entries."""
        matrices = entries = 0
        for symbol in self.symbols:
            if alike := alike_members(symbol, sizes):
                positions, (rows, columns) = alike
                matrices, entries = matrices + len(positions), entries + len(positions) * rows * columns
            else:
                shapes = slots([symbol], sizes).values()
                matrices, entries = matrices + len(shapes), entries + sum(r * c for r, c in shapes)
        return matrices, entries

    def calls(self, recipe: Recipe, sizes: Sizes) -> int:
        """The operations that its recurrences take, one position after another."""
        return sum(
            (size_value(d.index.args[1] - d.index.args[0], sizes) + 1) * sum(1 for _ in subterms(d.value))
            for d in self.definitions
            if d.index is not None and (d.is_equation or d in recipe.tight)
        )


def _members_by_shape(symbol: Term, sizes: Sizes) -> dict[tuple[int, int], tuple[int, dict[str, int]]]:
    """For each shape among the symbol's matrices: their number in all, and the place of each one of that shape."""
    if alike := alike_members(symbol, sizes):
        positions, sides = alike
        return {sides: (len(positions), {f"{symbol.data}[{k}]": place for place, k in enumerate(positions)})}
    shapes = slots([symbol], sizes)
    found: dict[tuple[int, int], tuple[int, dict[str, int]]] = {}
    for place, (slot, sides) in enumerate(shapes.items()):
        found.setdefault(sides, (len(shapes), {}))[1][slot] = place
    return found


def _numbers_beside(symbol: Term, hypotheses: list[Term]) -> list[Fraction]:
    """The numbers that the hypotheses compare something of the symbol with."""
    comparisons = [part for part in subterms(*hypotheses) if part.op in ("eq", "le", "lt", "ge", "gt")]
    found = []
    for comparison in comparisons:
        for side in comparison.args if symbol in comparison.free else ():
            if side.op == "number" and side.data:
                # A strict bound is approached from either side, since which one is allowed depends on the rest.
                is_strict = comparison.op in ("lt", "gt")
                found += [side.data * Fraction(k, 1000) for k in (999, 1001)] if is_strict else [side.data]
    return found
