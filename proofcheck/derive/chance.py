"""Distributions with symbolic values and probabilities. An expectation is then a polynomial.

Each independent part of a claim gets dice of its own, and each random slot a symbol for each cell of its dice. Where
that would be a special case of what the hypotheses allow, as for independence in pairs, nothing is derived.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import pairwise, product
from typing import NamedTuple, Self

import numpy as np

from proofcheck.core.terms import Term, subterms
from proofcheck.derive.differentiation import Differentiator, Underivable
from proofcheck.derive.fractions import Polynomials
from proofcheck.numbers.values import UNABLE, Array, Value
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.outcomes.layout import random_slots, slots_of_source
from proofcheck.semantics.outcomes.reach import reach, varies

Slots = frozenset[str]
Cell = Mapping[str, int]
"""A face for each of some dice."""


class Die(NamedTuple):
    name: str
    faces: int
    is_fair: bool = False


class SymbolicDistribution:
    """Raises `Underivable` if no layout of dice is as general as the hypotheses."""

    def __init__(self, goal: Goal, sizes: Sizes, faces: int) -> None:
        self.shapes = random_slots(goal.symbols, sizes)
        self._sizes, self._faces = sizes, faces
        stated = [pair for hypothesis in goal.hypotheses for pair in _stated(hypothesis, sizes)]
        self.originals = {slot: slot for slot in self.shapes}
        """For identically distributed members, the first. They share its symbols."""
        for law, at in stated:
            members = slots_of_source(law.args[0], at) if law.op == "iid" else []
            self.originals |= {slot: members[0] for slot in members}
        signs = [self._slot(law.args[0].args[1], at) for law, at in stated if law.op == "rademacher"]
        self.signs = {slot for slot, original in self.originals.items() if original in map(self.originals.get, signs)}
        """The slots whose entries are fair signs."""
        self._known = self._filtration(goal)
        if self._known and any(_restricts_values(statement) for statement, _ in stated):
            raise Underivable  # Two symbols may then be one value, which conditioning must not tell apart.
        self.dice: dict[str, list[Die]] = {}
        self._deal(self._independent_parts(stated))

    def _slot(self, value: Term, sizes: Sizes) -> str:
        if value.op != "drawn":
            raise Underivable
        return slots_of_source(value.args[0], sizes)[0]

    def _filtration(self, goal: Goal) -> list[Slots]:
        """What is conditioned on, rising."""
        found = {known for root in (goal.conclusion, *goal.hypotheses) for known in _known_in(root, self._sizes)}
        rising = sorted(found - {frozenset()}, key=len)
        if not all(less < more for less, more in pairwise(rising)):
            raise Underivable
        return rising

    def _independent_parts(self, stated: list[tuple[Term, Sizes]]) -> list[Slots]:
        """Each statement of independence must split one part of those before it."""
        splits = []
        for law, at in stated:
            if law.op == "independent":
                splits.append([frozenset(slots_of_source(source, at)) for source in law.args])
            elif law.op in ("independent_members", "iid"):
                splits.append([frozenset([slot]) for slot in slots_of_source(law.args[0], at)])
        parts: list[Slots] = []
        for split in sorted(splits, key=lambda split: -sum(map(len, split))):
            whole = frozenset[str]().union(*split)
            if (parts and whole not in parts) or len(whole) < sum(map(len, split)) or not whole <= self.shapes.keys():
                raise Underivable
            parts = [part for part in parts if part != whole] + split
        return parts

    def _deal(self, parts: list[Slots]) -> None:
        """A slot that nothing calls independent depends on all dice, which must then be general and unknown."""
        rest = frozenset(self.shapes).difference(*parts)
        if parts and rest and (self.signs or any(known & rest for known in self._known)):
            raise Underivable
        for part in parts or [rest]:
            self._deal_within(part)
        every_die = list(dict.fromkeys(die for dice in self.dice.values() for die in dice))
        for slot in sorted(rest - self.dice.keys()):
            self.dice[slot] = every_die

    def _deal_within(self, part: Slots) -> None:
        """One more die for each step of the filtration."""
        dice: list[Die] = []
        for known in (*self._known, part):
            if new := sorted(part & known - self.dice.keys()):
                signs = [slot for slot in new if slot in self.signs]
                if signs and (len(new) > 1 or dice):
                    raise Underivable
                faces = 2 ** int(np.prod(self.shapes[signs[0]])) if signs else self._faces
                dice = [*dice, Die(new[0], faces, is_fair=bool(signs))]
                self.dice |= dict.fromkeys(new, dice)

    def dice_of(self, slots: Slots) -> list[Die]:
        return sorted({die for slot in slots for die in self.dice.get(slot, ())})

    def symbols(self) -> Iterator[tuple[str, tuple[int, int]]]:
        """The matrices of symbols, with their shapes. A die has a probability for each face but the last."""
        for slot, dice in self.dice.items():
            if self.originals[slot] == slot and slot not in self.signs:
                yield from ((self.value_name(slot, cell), self.shapes[slot]) for cell in cells(dice))
        for die in self.dice_of(frozenset(self.dice)):
            if self.originals[die.name] == die.name and not die.is_fair:
                yield self.probabilities_name(die), (1, die.faces - 1)

    def value_name(self, slot: str, cell: Cell) -> str:
        return f"{self.originals[slot]}({', '.join(str(cell[die.name] + 1) for die in self.dice[slot])})"

    def probabilities_name(self, die: Die) -> str:
        return f"p({self.originals[die.name]})"


def cells(dice: list[Die]) -> Iterator[Cell]:
    names = [die.name for die in dice]
    return (dict(zip(names, faces, strict=True)) for faces in product(*[range(die.faces) for die in dice]))


def _positions(index: Term, sizes: Sizes) -> Iterator[Sizes]:
    low, high = (size_value(end, sizes) for end in index.args)
    return ({**sizes, index.data: position} for position in range(low, high + 1))


def _stated(statement: Term, sizes: Sizes) -> Iterator[tuple[Term, Sizes]]:
    if statement.op == "and":
        yield from (pair for part in statement.args for pair in _stated(part, sizes))
    elif statement.op == "for_all" and (binder := statement.args[0]).args[0].op == "index":
        yield from (pair for at in _positions(binder.args[0], sizes) for pair in _stated(binder.args[1], at))
    else:
        yield statement, sizes


def _known_in(term: Term, sizes: Sizes) -> Iterator[Slots]:
    if term.op == "knowing":
        yield frozenset(slot for source in term.args[1:] for slot in slots_of_source(source, sizes))
    elif any(part.op == "knowing" for part in subterms(term)):
        is_loop = term.op == "bind" and term.args[0].op == "index"
        for at in _positions(term.args[0], sizes) if is_loop else [sizes]:
            yield from (known for arg in term.args for known in _known_in(arg, at))


def _restricts_values(statement: Term) -> bool:
    return statement.op == "eq" and varies(statement) and all(side.op != "expectation" for side in statement.args)


class Averager(Differentiator):
    """It knows a cell for each free outcome."""

    def __init__(
        self,
        system: Polynomials,
        sizes: Sizes,
        positions: dict[str, Array],
        positive_bases: bool,
        distribution: SymbolicDistribution,
    ) -> None:
        super().__init__(system, sizes, positions, positive_bases)
        self.distribution = distribution
        self.cells: Mapping[Term, Cell] = {}

    def _dice(self, term: Term, outcome: Term) -> list[Die]:
        return self.distribution.dice_of(frozenset(slot for at, slot in reach(term, self.sizes) if at is outcome))

    def _at(self, outcome: Term, cell: Cell) -> Self:
        self.system.spend(1)
        inner = self._inside(frozenset([outcome.data]), self.sizes, self.values)
        inner.cells = {**self.cells, outcome: cell}
        return inner

    def at_outcomes(self, term: Term) -> Iterator[Self]:
        outcome = next((symbol for symbol in term.free if symbol.op == "outcome"), None)
        return iter([self]) if outcome is None else (self._at(outcome, c) for c in cells(self._dice(term, outcome)))

    def compute(self, term: Term) -> Value:
        if term.op == "drawn":
            return self._drawn(*term.args)
        if term.op != "expectation":
            return super().compute(term)
        outcome, body = term.args[0].args
        return self._expectation(outcome, body, term.args[1])

    def _drawn(self, source: Term, outcome: Term) -> Value:
        distribution, cell = self.distribution, self.cells[outcome]
        (slot,) = slots_of_source(source, self.sizes)
        if slot not in distribution.dice:
            raise Underivable
        if slot not in distribution.signs:
            return Value(self.values[distribution.value_name(slot, cell)])
        height, width = distribution.shapes[slot]
        bits = cell[distribution.dice[slot][0].name] >> np.arange(height * width) & 1
        ones = self.system.integers(bits.reshape(1, height, width))
        return Value(ones + ones - self.system.scalar(1))

    def _expectation(self, outcome: Term, body: Term, known: Term) -> Value:
        """Symbols are unequal, so to know a slot is to know its dice."""
        slots = frozenset(slot for source in known.args[1:] for slot in slots_of_source(source, self.sizes))
        seen = {die.name: self.cells[known.args[0]][die.name] for die in self.distribution.dice_of(slots)}
        thrown = [die for die in self._dice(body, outcome) if die.name not in seen]
        return self._averaged(outcome, body, seen, thrown)

    def _averaged(self, outcome: Term, body: Term, cell: Cell, dice: list[Die]) -> Value:
        """One die at a time, so that no product of all their probabilities is expanded."""
        if not dice:
            return self._at(outcome, cell)(body)
        die, *others = dice
        values = [self._averaged(outcome, body, {**cell, die.name: face}, others).data for face in range(die.faces)]
        if any(value is None for value in values):
            return Value(None, np.array([UNABLE]))
        if die.is_fair:
            return Value(reduce(np.add, values) / self.system.scalar(die.faces))
        *first, last = values
        chances = self.values[self.distribution.probabilities_name(die)]
        return Value(reduce(np.add, [chances[:, :, [k]] * (value - last) for k, value in enumerate(first)], last))
