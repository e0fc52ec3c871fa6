"""Proposing batches of distributions for a goal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from math import prod

from numpy.random import Generator

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.symbols import depth_of, has_members, is_random
from proofcheck.core.terms import Term, names_in, number, subterms
from proofcheck.numbers.meter import METER
from proofcheck.numbers.values import Array
from proofcheck.ops.sizes import Sizes
from proofcheck.search.hypotheses.plans import Plan
from proofcheck.search.outcomes.batches import OutcomeBatch
from proofcheck.search.outcomes.building import Builder
from proofcheck.search.outcomes.demands import Demands, slots_in, with_slots
from proofcheck.search.outcomes.plans import slot_term
from proofcheck.search.sampling.draws import Draws
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import slots
from proofcheck.semantics.outcomes.layout import Layout, die_name, random_slots, table_name

_WORK_OF_A_STEP = 15
"""To write it."""
_UNEVEN, _UNEVEN_EVERY = (2, 4), 8


class OutcomeProposer(Proposer):
    def __init__(self, goal: Goal, rng: Generator) -> None:
        super().__init__(goal, rng)
        self.needs = [need for need in self.needs if need.op != "lawful"]
        numbered = [
            symbol for symbol in goal.symbols if has_members(symbol) or (is_random(symbol) and symbol.op != "random")
        ]
        self.lengths = names_in(*map(depth_of, numbered)) & set(self.space.dims)
        """The sizes that count members."""

    def sizes(self, length: int | None, width: int | None) -> dict[str, int] | None:
        """With families of that length and sides of that width, if the hypotheses allow; None leaves one to chance."""
        space, rng = self.space, self.rng
        chosen = {
            name: (length or int(rng.integers(1, 5))) if name in self.lengths else width or int(rng.integers(1, 4))
            for name in space.dims
        }
        return space.near(space.between(1, 2), chosen)

    def small_sizes(self) -> Iterator[dict[str, int]]:
        """An endless round, the smallest first. Most counterexamples have one variable, and two or three members."""
        rounds = [(2, 1), (2, 2), (1, 1), (3, 1), (None, None), (3, 2), (1, 2), (2, 1), (None, None), (4, 1), (2, 3)]
        failures = 0
        for turn in count():
            sizes = self._uneven_sizes() if turn % _UNEVEN_EVERY == _UNEVEN_EVERY - 1 else None
            sizes = sizes or self.sizes(*rounds[turn % len(rounds)])
            failures = 0 if sizes is not None else failures + 1
            if failures == len(rounds):
                return
            yield from [] if sizes is None else [sizes]

    def _uneven_sizes(self) -> dict[str, int] | None:
        """None is 1 and no two are neighbours, since a wrong count such as (m - 1) / n for m - n is right there."""
        names = self.space.dims
        if len(names) < 2:
            return None
        tries = (dict(zip(names, self.rng.choice(_UNEVEN, len(names)).tolist(), strict=True)) for _ in range(8))
        found = (self.space.near(self.space.between(1, 2), chosen) for chosen in tries)
        return next((sizes for sizes in found if sizes and {sizes[name] for name in names} == set(_UNEVEN)), None)

    def batch(  # type: ignore[override]
        self,
        sizes: dict[str, int],
        rows: int = Outcomes.ROWS,
        wishes: Sequence[Term] | None = None,
        plain: bool = False,
        fixed: dict[str, Array] | None = None,
        most_cells: int | None = None,
        copies: bool = False,
        is_comb: bool = False,
    ) -> OutcomeBatch | None:
        """A screened batch with a new plan, or None if that came out too large. The last two are for `Builder`."""
        fixed = fixed or {}
        shapes = slots(self.goal.symbols, sizes)
        drawn = {name: shape for name, shape in shapes.items() if name not in fixed}
        random = {
            name: slot_term(name, [*map(number, sides)])
            for name, sides in random_slots(self.goal.symbols, sizes).items()
        }
        aims = [*self.needs, *(self.wishes() if wishes is None else wishes)]
        statements = [
            part for each in self.grounded(aims, sizes, max(Outcomes.LENGTHS)) for part in conjuncts(with_slots(each))
        ]
        most_cells = most_cells or Outcomes.CELLS[self.rng.integers(len(Outcomes.CELLS))]
        builder = Builder(
            Demands(statements, random, self.rng),
            self._used(statements, sizes, set(random)),
            sizes,
            self.rng,
            most_cells,
            is_comb,
        )

        def plan_fixed(statements: list[Term]) -> Plan:
            return self._planner()(set(drawn), self.rng)(statements) if statements and drawn else Plan()

        plan = builder(set(drawn), plan_fixed, copies)
        METER.work += _WORK_OF_A_STEP * len(plan.steps)
        layout = Layout(tuple(plan.faces), {name: plan.dice[name] for name in random})
        names = [*shapes, *map(table_name, random), *map(die_name, range(len(plan.faces)))]
        batch = OutcomeBatch(sizes, names, 0, fixed=fixed, layout=layout, steps=plan.steps, constants=plan.constants)
        cells = prod(plan.faces)
        if cells > Outcomes.FEW_CELLS:
            # Its terms may need far fewer, or too many. Only an evaluation tells.
            cells = self._drawn(batch, drawn | plan.draws, 1, plain=True).cells_evaluated(self.goal)
        batch.entries_computed = self.cost(sizes).entries * cells
        if batch.entries_computed > Outcomes.MOST_ENTRIES or cells > Outcomes.MOST_CELLS:
            return None
        rows = max(Outcomes.FEWEST_ROWS, min(rows, Outcomes.ENTRIES_PER_BATCH // batch.entries_computed))
        return self._drawn(batch, drawn | plan.draws, rows, plain).screened(self.goal)

    def _drawn(self, batch: OutcomeBatch, shapes: dict[str, tuple[int, int]], rows: int, plain: bool) -> OutcomeBatch:
        draws = Draws(self.rng, rows if shapes else 1, plain)
        return replace(batch, count=draws.count, raws=draws.matrices(shapes), generic=draws.generic)

    def _used(self, statements: list[Term], sizes: Sizes, everything: set[str]) -> set[str]:
        """A member that nothing mentions, such as the noise after the last step, would only waste a die."""
        conclusion = self.grounded([self.goal.conclusion], sizes)
        if not conclusion:
            return everything
        said = [each for each in statements if each.op not in ("iid", "independent_members")]
        unsure = any(part.op == "index" for part in subterms(*conclusion))
        return everything if unsure else set().union(*[slots_in(with_slots(each)) for each in (*conclusion, *said)])
