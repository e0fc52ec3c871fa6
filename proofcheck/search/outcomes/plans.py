"""A plan for a distribution as it is being written: its dice, its tables and its steps."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import TypeVar

from numpy.random import Generator

from proofcheck.core.meaning.arithmetic import hadamard, ones, ones_like
from proofcheck.core.meaning.chance import NOTHING, drawn, expectation
from proofcheck.core.meaning.entrywise import abs_, sign
from proofcheck.core.meaning.structure import beside
from proofcheck.core.signature import shape
from proofcheck.core.symbols import OUTCOME, var
from proofcheck.core.terms import ONE, Term, bind, names_in, node, number
from proofcheck.numbers.values import Array
from proofcheck.search.hypotheses.isolation import Update
from proofcheck.search.outcomes.batches import Assignment, Projection, Step, Write
from proofcheck.semantics.instance import concrete_shape, rationals
from proofcheck.semantics.models.model import SEPARATOR, least_entry
from proofcheck.semantics.outcomes.layout import Dice, Layout, die_name, table_name
from proofcheck.semantics.outcomes.reach import reach, varies

T = TypeVar("T")
Shape = tuple[int, int]


def slot_term(name: str, sides: Sequence[Term]) -> Term:
    """A random slot in a plan, which knows no families."""
    return drawn(node("random", *sides, data=name), OUTCOME)


def name_of(slot: Term) -> str:
    return str(slot.args[0].data)


def mean_of(term: Term) -> Term:
    return expectation(bind(OUTCOME, term), NOTHING) if varies(term) else term


def nonzero(term: Term) -> Term:
    """With 1 for each entry that is 0."""
    return term + ones_like(term) - hadamard(sign(term), sign(term))


class DistributionPlan:
    def __init__(self, rng: Generator, most_cells: int) -> None:
        self.rng, self.most_cells = rng, most_cells
        self.faces: list[int] = []
        self.dice: dict[str, Dice] = {}
        self.steps: list[Step] = []
        self.draws: dict[str, Shape] = {}
        """The random matrices that the steps start from, beside the fixed symbols."""
        self.constants: dict[str, Array] = {}
        self.read: set[str] = set()
        """The fixed symbols that a step has used. Changing one later would undo that step."""
        self._count = 0

    def happens(self, chance: float) -> bool:
        return self.rng.random() < chance

    def one_of(self, options: Sequence[T]) -> T:
        return options[int(self.rng.integers(len(options)))]

    @property
    def layout(self) -> Layout:
        return Layout(tuple(self.faces), dict(self.dice))

    def cells(self, dice: Iterable[int]) -> int:
        return prod(self.faces[die] for die in dice)

    def room(self) -> int:
        """The most faces that one more die may have."""
        return self.most_cells // prod(self.faces)

    def dice_of(self, term: Term) -> Dice:
        return tuple(sorted({die for _, slot in reach(term, {}) for die in self.dice.get(slot, ())}))

    # Matrices of its own.

    def new_name(self) -> str:
        self._count += 1
        return f"{SEPARATOR}{self._count}"

    def draw(self, height: int, width: int) -> Term:
        self.draws[name := self.new_name()] = height, width
        return var(name, number(height), number(width))

    def constant(self, matrix: Array) -> Term:
        self.constants[name := self.new_name()] = rationals(matrix.astype(object))
        return var(name, *map(number, matrix.shape))

    def kept(self, term: Term) -> Term:
        """A symbol or a slot with the value that the term has now."""
        name, sides = self.new_name(), shape(term)
        holder = slot_term(name, sides) if varies(term) else var(name, *sides)
        self.assign([(holder, term)])
        return holder

    def extreme(self, term: Term, highest: bool) -> Term:
        """Of a scalar, over all outcomes."""
        if not varies(term):
            return term
        values = self.table_of(self.kept(term)).T
        return -least_entry(-values) if highest else least_entry(values)

    # Dice and tables.

    def new_die(self, faces: int, probabilities: Term | None = None) -> int:
        """Without probabilities, they are drawn."""
        if probabilities is None:
            weights = nonzero(abs_(self.draw(1, faces)))
            probabilities = weights / (weights @ ones(faces, 1))
        self.faces.append(faces)
        self.assign([(self.die(len(self.faces) - 1), probabilities)])
        return len(self.faces) - 1

    def fair_die(self, faces: int) -> int:
        return self.new_die(faces, Fraction(1, faces) * ones(1, faces))

    def die(self, die: int) -> Term:
        return var(die_name(die), ONE, number(self.faces[die]))

    def table_of(self, slot: Term) -> Term:
        entries = prod(concrete_shape(slot, {}))
        return var(table_name(name_of(slot)), number(entries), number(self.cells(self.dice[name_of(slot)])))

    def tabulate(self, slot: Term, dice: Iterable[int], table: Term | None = None) -> Term:
        """Give a slot these dice, and that table or else a drawn one."""
        self.dice[name_of(slot)] = tuple(sorted(dice))
        holder = self.table_of(slot)
        if table is None:
            self.draws[holder.data] = concrete_shape(holder, {})
        else:
            self.assign([(holder, table)])
        return slot

    def new_slot(self, sides: Sequence[Term], dice: Iterable[int], table: Term | None = None) -> Term:
        return self.tabulate(slot_term(self.new_name(), sides), dice, table)

    def coin(self) -> Term:
        """A fair sign on a die of its own."""
        return self.new_slot((ONE, ONE), [self.fair_die(2)], beside(ONE, -ONE))

    def weigh(self, coin: Term, variance: Term) -> None:
        """Give a coin the mean 0 and that variance. Its sides are a and -variance / a, so no root is needed."""
        (die,), side = self.dice[name_of(coin)], nonzero(self.draw(1, 1))
        spread = nonzero(abs_(variance))
        odds = beside(spread, side * side) / (spread + side * side)
        self.assign([(self.die(die), odds), (self.table_of(coin), sign(variance) * beside(side, -spread / side))])

    # Steps.

    def assign(self, updates: Sequence[Update]) -> None:
        """All at once. A random slot comes to depend on the dice of its new value."""
        writes, layout = [], self.layout
        dice = [self.dice_of(value) if target.op == "drawn" else None for target, value in updates]
        for (target, value), own in zip(updates, dice, strict=True):
            if own is not None:
                self.dice[name_of(target)] = own
            holder = target if own is None else self.table_of(target)
            writes.append(Write(holder.data, concrete_shape(holder, {}), value, own))
            self.read |= names_in(value) - {holder.data}
        self.steps.append(Assignment(writes, layout))

    def project(self, matrix: Term, residuals: list[Term]) -> None:
        self.read |= names_in(*residuals)
        self.steps.append(Projection(matrix.data, residuals, self.layout))
