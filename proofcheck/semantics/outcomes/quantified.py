"""A quantifier over matrices around an expectation. With the sum written out, it is an ordinary one."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from operator import mul

import numpy as np

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.meaning.arithmetic import total
from proofcheck.core.signature import shape
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, Term, memoised, rewrite, subterms
from proofcheck.numbers.system import Unable
from proofcheck.numbers.values import Array
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.semantics.goal import speaks_of_chance
from proofcheck.semantics.outcomes.integration import unrolled
from proofcheck.semantics.outcomes.layout import Layout, die_name, slots_of_source, table_name


@memoised
def quantifies_over_chance(term: Term) -> bool:
    """The matrix of a linear map binds a symbol too, and only needs values for it."""
    binders = [arg for arg in term.args if arg.op == "bind" and arg.args[0].op == "var"]
    return term.op != "linear_map" and any(map(speaks_of_chance, binders))


class Sums:
    """Writes expectations out. `values` gains a matrix for each probability and each cell of a table that it uses."""

    def __init__(self, layout: Layout, sizes: Sizes, values: Mapping[str, Array]) -> None:
        self.layout, self.sizes, self.values = layout, sizes, dict(values)

    def __call__(self, term: Term) -> Term:
        written = rewrite(
            unrolled(term, self.sizes), lambda part: self._sum(part) if part.op == "expectation" else part
        )
        if speaks_of_chance(written):
            raise Unable("a statement about all matrices at each outcome")
        return written

    def _sum(self, expectation: Term) -> Term:
        (outcome, body), known = expectation.args[0].args, expectation.args[1]
        slots = {
            part: slots_of_source(part.args[0], self.sizes)[0]
            for part in subterms(body)
            if part.op == "drawn" and part.args[1] is outcome
        }
        dice = self.layout.dice_of(slots.values())
        is_plain = known.op == "nothing" and self.layout.dice.keys() >= set(slots.values())
        if not is_plain or self.layout.cells(dice) > Outcomes.FEW_CELLS:
            raise Unable("an expectation under a quantifier that is conditional or has many outcomes")
        terms = []
        for cell in np.ndindex(*[self.layout.faces[die] for die in dice]):
            faces = dict(zip(dice, cell, strict=True))
            there = {part: self._value(part, slot, faces) for part, slot in slots.items()}
            value = rewrite(body, lambda part, there=there: there.get(part, part))  # type: ignore[misc]
            terms.append(reduce(mul, [*map(self._probability, dice, cell), value]))
        return total(terms)

    def _probability(self, die: int, face: int) -> Term:
        self.values[name := f"{die_name(die)} {face}"] = self.values[die_name(die)][:, :, [face]]
        return var(name, ONE, ONE)

    def _value(self, drawn: Term, slot: str, faces: Mapping[int, int]) -> Term:
        cell = reduce(lambda before, die: before * self.layout.faces[die] + faces[die], self.layout.dice[slot], 0)
        sides = [size_value(side, self.sizes) for side in shape(drawn)]
        self.values[name := f"{table_name(slot)} {cell}"] = self.values[table_name(slot)][:, :, cell].reshape(
            -1, *sides
        )
        return var(name, *shape(drawn))
