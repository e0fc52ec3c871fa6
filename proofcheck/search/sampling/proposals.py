"""Proposing batches for a goal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from numpy.random import Generator

from proofcheck.budgets.functions import Runs
from proofcheck.budgets.search import Planning, Survey
from proofcheck.core.conditions import conditions_of
from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.meaning.logic import eq
from proofcheck.core.signature import OPS, is_scalar
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import Term, bind, free_symbols, names_in, node, subterms
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.meter import METER
from proofcheck.numbers.values import Array
from proofcheck.ops import IMPLEMENTATIONS
from proofcheck.ops.sizes import Sizes
from proofcheck.search.hypotheses.grounding import OutOfReach, ground
from proofcheck.search.hypotheses.kinks import kink_equations
from proofcheck.search.hypotheses.plans import Plan, Planner
from proofcheck.search.hypotheses.rolling import RollingPlanner
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.draws import Draws
from proofcheck.search.sampling.sizes import SizeSpace, symbol_behind
from proofcheck.semantics.conditions import evaluated_parts
from proofcheck.semantics.cost import CostModel
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.goal import Goal, about_sizes
from proofcheck.semantics.instance import slots
from proofcheck.semantics.models.model import is_parameter

_SHARE_IN_THE_DOMAIN, _SHARE_ON_A_BOUNDARY = 0.6, 0.4
"""Of the plans, those that also aim at the side conditions, and at a boundary. The others find what those exclude."""
_SHARE_ROLLED = 0.8
_EXPONENTS = (-2, -1, -0.5, 0.5, 1, 2, 3, 4)
"""A power of a negative number is defined only at an integer, and draws rarely multiply to one."""
_SUGGESTION_GRID = 4096
_GENERIC = frozenset({"ne", "invertible", "full_rank", "entries_nonzero"})
"""Statements that almost every draw meets."""
_CONNECTIVES = frozenset({"and", "or", "not", "implies", "iff"})


class Proposer:
    """Draws batches for a goal, with a plan that makes them meet its hypotheses."""

    def __init__(self, goal: Goal, rng: Generator) -> None:
        self.goal, self.rng = goal, rng
        self.space = SizeSpace(goal.symbols, goal.hypotheses, rng)
        self.suggestions = [rule(*part.args) for part in goal.hypotheses if (rule := IMPLEMENTATIONS[part.op].suggests)]
        self.space.preferred = [condition for conditions, _ in self.suggestions for condition in conditions]
        self.cost = CostModel(goal.conclusion, *goal.hypotheses)
        stated = [hypothesis for hypothesis in goal.hypotheses if not about_sizes(hypothesis)]
        # A hypothesis is met only where it is defined.
        implied = [condition.statement for part in evaluated_parts(*stated) for condition in conditions_of(part)]
        self.needs = stated + self._closed(implied)
        """What an instance must meet, apart from the hypotheses on sizes."""
        self.domain = self._closed(goal.side_conditions)
        """Where the conclusion is defined."""
        jumps = [eq(part.args[0], zeros_like(part)) for part in evaluated_parts(goal.conclusion) if part.op == "sign"]
        kinks = kink_equations(goal.conclusion, *stated)
        self.thin = self._closed([*_boundaries(goal.conclusion, top=True), *jumps, *kinks])
        """Statements that random instances rarely meet, and where the conclusion may turn."""
        powers = [part for part in subterms(goal.conclusion, *stated) if part.op == "any_power"]
        self._in_exponents = names_in(*[power.args[1] for power in powers])
        self._has_models = any(is_parameter(symbol.data) for symbol in goal.symbols)
        self._has_sequences = any(symbol.op == "sequence" for symbol in goal.symbols)
        self._grounded: dict[tuple[object, ...], Term | None] = {}

    def _closed(self, statements: Iterable[Term]) -> list[Term]:
        """Those worth planning for, each for all values of the indices that were bound around it."""
        closed = []
        for statement in statements:
            bound = [symbol for symbol in free_symbols(statement) if symbol not in self.goal.symbols]
            bound = [symbol for symbol in bound if symbol.op != "outcome"]
            if statement.op not in _GENERIC and not about_sizes(statement) and all(s.op == "index" for s in bound):
                for index in reversed(bound):
                    statement = node("for_all", bind(index, statement))
                closed.append(statement)
        return list(dict.fromkeys(closed))

    def grounded(self, statements: Iterable[Term], sizes: Sizes, longest: int = Planning.LONGEST_RANGE) -> list[Term]:
        """Written out at these sizes and split at each "and", without those that cannot be."""
        found = []
        for statement in statements:
            key = (statement, longest, *sizes.items())
            if key not in self._grounded:
                self._grounded[key] = None
                with suppress(OutOfReach):
                    self._grounded[key] = ground(statement, sizes, longest)
            if (term := self._grounded[key]) is not None:
                found += conjuncts(term)
        return found

    def wishes(self) -> list[Term]:
        """Mostly the side conditions, and now and then a boundary."""
        wished = self.domain if self.domain and self.rng.random() < _SHARE_IN_THE_DOMAIN else []
        if self.thin and self.rng.random() < _SHARE_ON_A_BOUNDARY:
            wished = [*wished, self.thin[self.rng.integers(len(self.thin))]]
        return wished

    def batch(
        self,
        sizes: dict[str, int],
        rows: int,
        wishes: Sequence[Term] | None = None,
        plain: bool = False,
        planned: bool = True,
        fixed: dict[str, Array] | None = None,
        fewest_rows: int = 2,
    ) -> Batch:
        """A screened batch of up to that many rows.

        The plan aims at the hypotheses and the `wishes`, which are chosen at random if not given. `plain` draws small
        integers only. The `fixed` matrices are not drawn.
        """
        fixed = fixed or {}
        shapes = slots(self.goal.symbols, sizes)
        drawn = {name: shape for name, shape in shapes.items() if name not in fixed}
        plan = Plan()
        if drawn and planned:
            plan = self._plan([*self.needs, *(self.wishes() if wishes is None else wishes)], sizes, set(drawn))
        draws = Draws(self.rng, max(fewest_rows, self._affordable_rows(rows, sizes, plan)) if drawn else 1, plain)
        raws = draws.matrices(drawn | plan.extras)
        for name in drawn:
            if symbol_behind(name) in self._in_exponents:
                every_other = raws[name][draws.generic :: 2]
                every_other[:] = self.rng.choice(_EXPONENTS, every_other.shape)
        self._take_suggestions(raws, fixed, sizes, draws.count)
        return Batch(sizes, list(shapes), draws.count, raws, plan, fixed, draws.generic).screened(self.goal)

    def _plan(self, aims: list[Term], sizes: Sizes, drawn: set[str]) -> Plan:
        """Only a plan can run a method on a model, however many steps that takes."""
        statements = self.grounded(aims, sizes, Runs.LONGEST_ON_A_MODEL if self._has_models else Planning.LONGEST_RANGE)
        plan = self._planner()(drawn, self.rng)(statements) if statements else Plan()
        if self.goal.recurrences.long_run(sizes):
            plan.exact_bits = Runs.EXACT_BITS
        return plan

    def _planner(self) -> type[Planner]:
        """Models need their steering. A sequence is mostly rolled forward, but its ends may be given too."""
        if self._has_models or (self._has_sequences and self.rng.random() < _SHARE_ROLLED):
            return RollingPlanner
        return Planner

    def _affordable_rows(self, wanted: int, sizes: Sizes, plan: Plan) -> int:
        entries = self.cost(sizes).entries
        if terms := [term for step in plan.steps for _, term in step]:
            # Building a term costs about twice as much as evaluating it. A step, with its pseudo-inverses and
            # reflections, costs about four times what its entries say.
            METER.work += 2 * sum(1 for _ in subterms(*terms))
            entries += 4 * CostModel(*terms)(sizes).entries
        return min(wanted, Survey.ENTRIES_PER_BATCH * max(1, wanted // 256) // entries)

    def _take_suggestions(self, raws: dict[str, Array], fixed: dict[str, Array], sizes: Sizes, count: int) -> None:
        """A statement that random values never meet may suggest others. Each suggestion serves several rows."""
        for _, suggest in self.suggestions:
            given = {name: FLOATS.lift(array) for name, array in fixed.items()}
            for row in range(min(count, Survey.SUGGESTIONS)):
                values = {name: array[[row]] for name, array in raws.items()} | given
                for name, matrix in suggest(self.rng, Evaluator(FLOATS, sizes, values)).items():
                    if name in raws:
                        raws[name][row :: Survey.SUGGESTIONS] = np.rint(matrix * _SUGGESTION_GRID) / _SUGGESTION_GRID


def _boundaries(statement: Term, top: bool = False) -> list[Term]:
    """The equality case of each strict part, and each part under a connective. `top` says that all of it must hold."""
    op, args = statement.op, statement.args
    if op in _CONNECTIVES:
        return [found for arg in args for found in _boundaries(arg, top and op == "and")]
    if op == "for_all":
        return _boundaries(args[0].args[1], top)
    if op in ("ne", "lt", "gt"):
        return [eq(*args)]
    if op in ("invertible", "full_rank", "pd"):
        return [node("not", node("full_rank", *args))]
    plain = OPS[op].sort == "statement" and not (args and all(is_size(arg) and is_scalar(arg) for arg in args))
    return [statement] if plain and not top else []
