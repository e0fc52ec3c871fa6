"""Proposing batches for a goal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from numpy.random import Generator

from proofcheck.core.conditions import conditions_of
from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.meaning.logic import eq
from proofcheck.core.signature import OPS, is_scalar
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import Term, bind, free_symbols, node, subterms
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.meter import METER
from proofcheck.numbers.values import Array
from proofcheck.ops import IMPLEMENTATIONS
from proofcheck.ops.sizes import Sizes
from proofcheck.search.hypotheses.grounding import OutOfReach, ground
from proofcheck.search.hypotheses.kinks import kink_equations
from proofcheck.search.hypotheses.plans import Plan, Planner
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.draws import Draws
from proofcheck.search.sampling.sizes import SizeSpace
from proofcheck.semantics.conditions import evaluated_parts
from proofcheck.semantics.cost import CostModel
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.goal import Goal, about_sizes
from proofcheck.semantics.instance import slots

_ENTRIES_PER_BATCH, _SUGGESTED = 300_000, 6
_GENERIC = frozenset({"ne", "invertible", "full_rank", "entries_nonzero"})
_CONNECTIVES = frozenset({"and", "or", "not", "implies", "iff"})


class Proposer:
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
        self.domain = self._closed(goal.side_conditions)
        jumps = [eq(part.args[0], zeros_like(part)) for part in evaluated_parts(goal.conclusion) if part.op == "sign"]
        kinks = kink_equations(goal.conclusion, *stated)
        self.thin = self._closed([*_boundaries(goal.conclusion, top=True), *jumps, *kinks])
        """Statements that random instances rarely meet, and where the conclusion may turn."""
        self._grounded: dict[tuple[object, ...], Term | None] = {}

    def _closed(self, statements: Iterable[Term]) -> list[Term]:
        """Those worth planning for, each for all values of the indices that were bound around it."""
        closed = []
        for statement in statements:
            loose = [symbol for symbol in free_symbols(statement) if symbol not in self.goal.symbols]
            if statement.op not in _GENERIC and not about_sizes(statement) and all(s.op == "index" for s in loose):
                for index in reversed(loose):
                    statement = node("for_all", bind(index, statement))
                closed.append(statement)
        return list(dict.fromkeys(closed))

    def grounded(self, statements: Iterable[Term], sizes: Sizes) -> list[Term]:
        found = []
        for statement in statements:
            key = (statement, *sizes.items())
            if key not in self._grounded:
                self._grounded[key] = None
                with suppress(OutOfReach):
                    self._grounded[key] = ground(statement, sizes)
            if (term := self._grounded[key]) is not None:
                found += conjuncts(term)
        return found

    def wishes(self) -> list[Term]:
        """Mostly the side conditions, and now and then a boundary."""
        wished = self.domain if self.domain and self.rng.random() < 0.6 else []
        if self.thin and self.rng.random() < 0.4:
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
    ) -> Batch:
        fixed = fixed or {}
        shapes = slots(self.goal.symbols, sizes)
        drawn = {name: shape for name, shape in shapes.items() if name not in fixed}
        plan = Plan()
        if drawn and planned:
            statements = self.grounded([*self.needs, *(self.wishes() if wishes is None else wishes)], sizes)
            plan = Planner(set(drawn), self.rng)(statements) if statements else plan
        entries = self.cost(sizes).entries
        if plan.steps:
            # Building a term costs about as much as evaluating it.
            METER.work += 2 * sum(1 for _ in subterms(*[term for step in plan.steps for _, term in step]))
            entries += 4 * CostModel(*[term for step in plan.steps for _, term in step])(sizes).entries
        count = max(2, min(rows, _ENTRIES_PER_BATCH * max(1, rows // 256) // entries)) if drawn else 1
        draws = Draws(self.rng, count, plain)
        raws = draws.matrices(drawn | plan.extras)
        for _, suggest in self.suggestions:
            for row in range(min(count, _SUGGESTED)):
                values = {name: array[[row]] for name, array in raws.items()} | {
                    n: FLOATS.lift(a) for n, a in fixed.items()
                }
                for name, matrix in suggest(self.rng, Evaluator(FLOATS, sizes, values)).items():
                    if name in raws:
                        raws[name][row::_SUGGESTED] = np.rint(matrix * 4096) / 4096
        return Batch(sizes, list(shapes), count, raws, plan, fixed, draws.generic).screened(self.goal)


def _boundaries(statement: Term, top: bool = False) -> list[Term]:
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
