"""Hints for a claim that fails. Each has passed as a claim of its own, and not vacuously."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

import numpy as np

from proofcheck.budgets.hints import Hints
from proofcheck.core.printing import text
from proofcheck.core.signature import Unsupported, lower
from proofcheck.core.terms import Term, subterms
from proofcheck.judge.examination import Examination
from proofcheck.judge.malformations import misshapen
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.meter import METER, within
from proofcheck.numbers.values import FALSE, MALFORMED, TRUE
from proofcheck.search.evidence.findings import Findings
from proofcheck.search.hunt import Hunt
from proofcheck.search.mends import edits
from proofcheck.search.mends.fitting import best_constant, fitted, with_constants
from proofcheck.search.sampling.sizes import symbol_behind
from proofcheck.semantics.goal import Goal, about_sizes
from proofcheck.semantics.indexwise import IndexwiseEvaluator
from proofcheck.semantics.shapes import may_misfit

_NOISY_SHARE = 0.25
"""Floats may misjudge this share of the rows on which the claim failed."""
_CLEAR_FAILURE = -1e-6
"""A margin below this is no rounding error."""


class Mender:
    """Tries one edit of the statement, and one more hypothesis, until a variant passes."""

    def __init__(self, failed: Examination, names: Mapping[Term, str]) -> None:
        self.failed, self.goal, self.names, self.rng = failed, failed.goal, names, failed.rng
        self.options = replace(failed.options, engines=("test",), instances=Hints.INSTANCES, replay=(), effort=1)
        self.budget = Hints.WORK * failed.options.effort
        batches = [batch for batch in failed.findings.batches if batch.screening.failing.any()]
        batches.sort(key=lambda batch: -batch.screening.failing[: batch.generic or None].mean())
        self.batches = batches[: Hints.FAILING_BATCHES]
        """Those in which plain draws failed most often."""
        self._evaluators = [IndexwiseEvaluator(FLOATS, batch.sizes, batch.values) for batch in self.batches]
        self.length = _length(self.goal.statement)
        """Building and looking over an edit is work too."""
        self._tried: set[Goal] = {self.goal}
        self.mended: Term | None = None
        self.missing: tuple[Term, ...] = ()

    def hints(self) -> list[str]:
        malformation = self.failed.malformation
        if malformation is None:
            start = METER.work
            edited = self._edited(self._statements()) or self._edited(self._proved_constants())
            if edited:
                # With one hint in hand, the other gets only the work that is left.
                self.budget -= METER.work - start
            assumed = self._assumed(self._hypotheses())
        else:
            editable = malformation.editable and may_misfit(self.goal.statement)
            edited = self._edited(edits.edits(self.goal, bold=False)) if editable else None
            assumed = self._assumed([([malformation.mend], self.goal.given)]) if malformation.mend else None
        return [hint for hint in (edited, assumed) if hint]

    def _statements(self) -> Iterator[Term]:
        statement = self.goal.statement
        plain = list(islice(edits.edits(self.goal, bold=False), Hints.EDITS))
        # An equation that survives as an inequality says little, so that comes last.
        weaker = [new for new in plain if statement.op == "eq" and new.op in edits.ORDERS]
        yield from (new for new in plain if new not in weaker)
        if statement.op == "eq":
            usable = [batch for batch in self.failed.findings.batches if batch.screening.usable.any()]
            yield from fitted(statement, [*self.batches, *usable[len(usable) // 2 :][: Hints.FAILING_BATCHES]])
        elif constant := best_constant(self.goal, self.rng, self.failed.draw):
            yield from with_constants(statement, constant)
        bold = islice(edits.edits(self.goal, bold=True), min(Hints.EDITS, self.budget // self.length))
        yield from sorted(bold, key=lambda new: _length(new) >= self.length)
        yield from weaker

    def _proved_constants(self) -> Iterator[Term]:
        """The best constant of a run may show only in the limit, where no search finds it."""
        changed = edits.constants_changed(self.goal.statement) if edits.bounds_a_run(self.goal) else []
        goals = (Goal(edits.tidied(statement), self.goal.given) for statement in changed)
        hopeful = islice(filter(self._survives, goals), Hints.PROOFS)
        yield from (goal.statement for goal in hopeful if self.failed.proves(goal))

    def _edited(self, statements: Iterable[Term]) -> str | None:
        """The first that passes."""
        for statement in within(self.budget, statements):
            goal = Goal(statement, self.goal.given)
            METER.work += self.length
            if goal in self._tried or edits.is_idle(statement) or statement.free != self.goal.statement.free:
                continue
            self._tried.add(goal)
            if not self._misfits(goal) and self._survives(goal) and self.passes(goal):
                self.mended = statement
                return f"holds as {text(statement, self.names)}"
        return None

    def _misfits(self, goal: Goal) -> bool:
        if not may_misfit(goal.statement):
            return False
        return not any(map(about_sizes, goal.given)) or bool(misshapen(goal, self.rng))

    def _survives(self, goal: Goal) -> bool:
        """Whether it holds, but for noise, on the rows that broke the claim."""
        try:
            if self.batches and goal.symbols != self.goal.symbols:
                return False
            for batch, evaluate in zip(self.batches, self._evaluators, strict=True):
                outcome = np.broadcast_to(evaluate(goal.conclusion).outcome(), batch.count)[batch.screening.failing]
                if ((outcome == FALSE) | (outcome == MALFORMED)).mean() > _NOISY_SHARE or (outcome > TRUE).all():
                    return False
        except Unsupported:
            return False
        return True

    def _assumed(self, rungs: Iterable[tuple[list[Term], tuple[Term, ...]]]) -> str | None:
        """The first new hypotheses that mend the claim, each with the old ones that stay beside them."""
        for rung, kept in within(self.budget, rungs) if self.budget > 0 else ():
            new = [statement for statement in rung if statement not in (*self.goal.given, self.goal.statement)]
            if new and self._excludes_failures(new) and self.passes(Goal(self.goal.statement, (*kept, *new))):
                self.missing = tuple(new)
                return f"holds if {', '.join(text(statement, self.names) for statement in new)}"
        return None

    def _hypotheses(self) -> Iterator[tuple[list[Term], tuple[Term, ...]]]:
        """Another number in a bound, and then one more hypothesis."""
        given = self.goal.given
        for k, bound in enumerate(given):
            if bound.op in edits.ORDERS and not about_sizes(bound):
                yield from (([new], given[:k] + given[k + 1 :]) for new in edits.numbers_changed(bound))
        yield from ((rung, given) for ladder in edits.hypotheses(self.goal) for rung in ladder)

    def _excludes_failures(self, hypotheses: list[Term]) -> bool:
        for batch, evaluate in zip(self.batches, self._evaluators, strict=True):
            left = batch.screening.failing & (batch.screening.margin < _CLEAR_FAILURE)
            for hypothesis in hypotheses:
                left = left & (evaluate(lower(hypothesis)).outcome() == TRUE)
            if left.sum() > 1 or left[: batch.generic].any():
                return False
        return True

    def passes(self, goal: Goal) -> bool:
        if misshapen(goal, self.rng):
            return False
        try:
            glance = Hunt(goal, self.rng, self.options.digits, shrink=False)
            if (counterexample := self.failed.findings.counterexample) is not None:
                glance.replay([counterexample.to_json()])
            if not glance.findings.is_closed:
                glance.survey(Hints.GLANCE_BATCHES)
            if glance.findings.is_closed or not (
                self.failed.draw or any(b.screening.usable.any() for b in glance.findings.batches)
            ):
                return False
        except Unsupported:
            return False
        examination = Examination(goal, self.options, self.failed.key, self.failed.draw, shrink=False)
        result = examination.result()
        return result.passed and not examination.findings.lacking and _leaves_freedom(examination.findings)


def _length(term: Term) -> int:
    return sum(1 for _ in subterms(term))


def _leaves_freedom(findings: Findings) -> bool:
    """A hypothesis that pins a matrix down, as `pd` and `orthogonal` do together, mends nothing."""
    seen: dict[tuple[str, tuple[int, ...]], list[tuple[object, ...]]] = {}
    for instance in findings.held:
        for name, matrix in instance.values.items():
            seen.setdefault((symbol_behind(name), matrix.shape), []).append(tuple(abs(matrix).flat))
    varied = {name for (name, _), values in seen.items() if len(set(values)) > 1}
    return all(name in varied for name, _ in seen)
