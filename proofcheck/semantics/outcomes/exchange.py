"""Many identically distributed members, without listing every joint outcome.

If a term treats all members alike, only the number of members at each value matters. One cell then stands for all its
rearrangements, and a thousand members with two values each need 1,001 cells.
"""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import TYPE_CHECKING

import numpy as np

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.signature import is_scalar
from proofcheck.core.symbols import depth_of, first_of
from proofcheck.core.terms import Term, memoised
from proofcheck.numbers.values import Array
from proofcheck.semantics.outcomes.grids import Grid
from proofcheck.semantics.outcomes.laws import are_copies
from proofcheck.semantics.outcomes.layout import Dice, slots_of_source
from proofcheck.semantics.outcomes.reach import varies

if TYPE_CHECKING:
    from proofcheck.semantics.outcomes.evaluation import OutcomeEvaluator

_IN_ANY_ORDER = frozenset({"sum", "mean", "max", "min", "for_all", "exists"})


class _Unequal(Exception):
    """The term may tell the members apart."""


@memoised
def families_treated_alike(term: Term) -> list[Term]:
    """All that it draws from, if it keeps its value when their members are rearranged together; else none.

    It may speak of them only through indices that run over all of them, and that serve as nothing else.
    """
    families: dict[Term, None] = {}

    def visit(part: Term, indices: frozenset[Term]) -> None:
        op, args = part.op, part.args
        if not varies(part) and indices.isdisjoint(part.free):
            return
        if op == "drawn" and args[0].op == "random":
            return
        if op == "drawn":
            family, position = args[0].args
            if position not in indices or position.args != (first_of(family), depth_of(family)):
                raise _Unequal
            families[family] = None
        elif (op in _IN_ANY_ORDER or (op == "product" and is_scalar(part))) and args[0].args[0].op == "index":
            index, body = args[0].args
            if not indices.isdisjoint(index.free - {index}):
                raise _Unequal
            visit(body, indices | {index} if _is_a_position(index, body) else indices - {index})
        elif op in ("index", "knowing", "upto", "nth_random"):
            raise _Unequal
        elif not (op in ("eq", "ne") and set(args) <= indices):
            for arg in args[1:] if op == "bind" and args[0].op == "outcome" else args:
                visit(arg, indices)

    try:
        visit(term, frozenset())
    except _Unequal:
        return []
    are_alike = len({(first_of(family), depth_of(family)) for family in families}) == 1
    return list(families) if are_alike else []


def _is_a_position(index: Term, term: Term) -> bool:
    if term.op == "nth_random":
        return term.args[1] is index
    return index in term.free and any(_is_a_position(index, arg) for arg in term.args)


def _blocks(evaluate: OutcomeEvaluator, families: list[Term]) -> list[Dice] | None:
    """For each position, the dice of its members, if all positions are independent copies of the first."""
    layout = evaluate.layout
    positions = list(zip(*[slots_of_source(family, evaluate.sizes) for family in families], strict=True))
    blocks = [layout.dice_of(slots) for slots in positions]

    def pattern(slots: tuple[str, ...], block: Dice) -> list[list[int]]:
        return [[block.index(die) for die in layout.dice[slot]] for slot in slots]

    for slots, block in zip(positions, blocks, strict=True):
        same_dice = pattern(slots, block) == pattern(positions[0], blocks[0])
        if not (same_dice and all(are_copies(evaluate, *pair) for pair in zip(positions[0], slots, strict=True))):
            return None
    dice = [die for block in blocks for die in block]
    # Only slots that are no members can stand beside the families, in a term that treats their members alike.
    besides = layout.dice_of(slot for slot in layout.dice if not slot.endswith("]"))
    return blocks if dice and len(set(dice)) == len(dice) and set(dice).isdisjoint(besides) else None


@lru_cache(maxsize=32)
def _rearrangements(members: int, states: int) -> tuple[Array, list[int]]:
    """For each count of the members in each state: one way to have it, and how many ways there are."""
    ways = list(combinations_with_replacement(range(states), members))
    return np.array(ways), [factorial(members) // prod(map(factorial, Counter(way).values())) for way in ways]


def reduced_grid(evaluate: OutcomeEvaluator, term: Term, outcome: Term, dice: Dice) -> Grid | None:
    """For a term with one free outcome, which depends on those dice."""
    families, layout = families_treated_alike(term), evaluate.layout
    blocks = _blocks(evaluate, families) if families else None
    if blocks is None:
        return None
    others = [die for die in dice if not any(die in block for block in blocks)]
    sides = [layout.faces[die] for die in blocks[0]]
    if comb(len(blocks) + prod(sides) - 1, len(blocks)) * layout.cells(others) > Outcomes.MOST_CELLS:
        return None
    ways, counts = _rearrangements(len(blocks), prod(sides))
    rest = Grid.full([(outcome, die) for die in others], layout)
    faces = {axis: np.tile(shown, len(ways)) for axis, shown in rest.faces.items()}
    for block, states in zip(blocks, ways.T, strict=True):
        for die, shown in zip(block, np.unravel_index(states, sides), strict=True):
            faces[outcome, die] = shown.repeat(rest.count)
    return Grid(len(ways) * rest.count, faces, [count for count in counts for _ in range(rest.count)])
