"""A finite distribution as independent dice. A random *slot*, such as `X` or `w[2]`, is a function of some of them.

The numbers are among the values of an instance. A die has a row of probabilities. A slot has a table with one column
for each *cell*, which is a choice of a face for each of its dice, the last die changing fastest. A column holds the
slot's entries row by row.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import prod

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.symbols import depth_of, is_random, kind_of
from proofcheck.core.terms import Term
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.semantics.models.model import SEPARATOR

Dice = tuple[int, ...]
"""Their numbers, rising."""


@dataclass(frozen=True, eq=False)
class Layout:
    faces: tuple[int, ...]
    """Of each die."""
    dice: Mapping[str, Dice]
    """Of each slot. One that has none is constant."""

    def dice_of(self, slots: Iterable[str]) -> Dice:
        """A position that is out of range has none. Evaluation reports it."""
        return tuple(sorted({die for slot in slots for die in self.dice.get(slot, ())}))

    def cells(self, dice: Iterable[int]) -> int:
        return prod(self.faces[die] for die in dice)

    def has_few_cells(self, dice: Iterable[int]) -> bool:
        """Whether a term can be evaluated at all of them."""
        return self.cells(dice) <= Outcomes.MOST_CELLS

    def components(self) -> list[tuple[Dice, list[str]]]:
        """The slots in as many groups as possible that share no die, each with its dice."""
        groups: list[tuple[set[int], list[str]]] = []
        for slot, dice in self.dice.items():
            joined = [group for group in groups if not group[0].isdisjoint(dice)]
            groups = [group for group in groups if group not in joined]
            groups.append((set(dice).union(*[g[0] for g in joined]), [s for g in joined for s in g[1]] + [slot]))
        return [(tuple(sorted(dice)), slots) for dice, slots in groups]


def table_name(slot: str) -> str:
    return f"{slot}{SEPARATOR}table"


def die_name(die: int) -> str:
    return f"{SEPARATOR}die {die}"


def slots_of_source(source: Term, sizes: Sizes) -> list[str]:
    """Those of a random symbol, a member, a family, its members up to a position, or several of these."""
    op, args = source.op, source.args
    if op == "random":
        return [source.data]
    if op == "nth_random":
        return [f"{args[0].data}[{size_value(args[1], sizes)}]"]
    if op == "jointly":
        return [slot for each in args for slot in slots_of_source(each, sizes)]
    members, last = (args[0], args[1]) if op == "upto" else (source, depth_of(source))
    return [f"{members.data}[{k}]" for k in range(kind_of(members).first, size_value(last, sizes) + 1)]


def random_slots(symbols: Iterable[Term], sizes: Sizes) -> dict[str, tuple[int, int]]:
    """All that an instance needs a table for, with their shapes."""
    return {
        slot: (size_value(symbol.args[-2], sizes), size_value(symbol.args[-1], sizes))
        for symbol in filter(is_random, symbols)
        for slot in slots_of_source(symbol, sizes)
    }
