"""Hints for a failing claim about random quantities. Each has passed as a claim of its own, and not vacuously."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from proofcheck.budgets.hints import ChanceHints, Hints
from proofcheck.core.terms import Term
from proofcheck.judge.chance import ChanceExamination
from proofcheck.judge.chance_trials import fails_at
from proofcheck.judge.examination import Examination
from proofcheck.judge.malformations import misshapen
from proofcheck.judge.proving import Task
from proofcheck.judge.ranked_mends import RankedMender
from proofcheck.judge.step_mends import Step
from proofcheck.numbers.meter import unless_dear, within
from proofcheck.search.mends import chance, edits
from proofcheck.search.mends.worth import Loss, Mend
from proofcheck.semantics.goal import Goal, needs_models
from proofcheck.semantics.outcomes.reach import varies


class ChanceMender(RankedMender):
    """A variant must survive the counterexamples to all before it, which is far cheaper than a search."""

    def __init__(
        self,
        failed: Examination,
        counterexample: dict[str, Any] | None,
        names: Mapping[Term, str],
        step: Step | None = None,
    ) -> None:
        super().__init__(failed, names, step)
        self.counterexamples = [counterexample] if counterexample else []
        self._full_checks_left = ChanceHints.FULL_CHECKS * self.effort
        self._proofs_left = Hints.PROOFS * self.effort

    def mends(self) -> list[Mend | None]:
        if (malformation := self.failed.malformation) is not None:
            return [self._assume([[malformation.mend]] if malformation.mend else [])]
        assumed = self._assume(chance.missing_laws(self.goal))
        edited = self._edit(self.by_statements(chance.other_constants(self.goal)))
        # A run whose constant is mended is not worth a second proof, for a smaller step that may do as well.
        if assumed is None and (edited is None or not edits.bounds_a_run(self.goal)):
            assumed = self._assume(chance.missing_conditions(self.goal))
        if assumed is None and edited is None:
            edited = self._edit(self.by_statements(chance.other_relations(self.goal)))
        if assumed is None and self.opposite is None and (edited is None or edited.loss is Loss.THE_FORM):
            slips = (edit for edit in self.slips.beyond_plain(self.goal.statement) if edit.kind != edits.LESS)
            # A bound has no measure of sharpness here, and a large enough factor would mend any.
            is_equation = self.goal.statement.op == "eq"
            kept = (edit for edit in slips if is_equation or edit.place.is_an_index or edit.kind == "square")
            edited = self._edit(self.by_edits(kept)) or edited
        return [assumed, edited]

    def _assume(self, candidates: Iterable[list[Term]]) -> Mend | None:
        return self.first(within(ChanceHints.WORK * self.effort, map(self.assuming, candidates)))

    def _edit(self, mends: Iterable[Mend]) -> Mend | None:
        """An author who leaves out independence has mostly assumed it, so an edit comes after that."""
        found = self.first(within(ChanceHints.WORK * self.effort, mends))
        return found and found._replace(loss=max(found.loss, Loss.SHARPNESS))

    def holds(self, goal: Goal) -> bool:
        if min(self._full_checks_left, self._proofs_left) <= 0:
            return False
        if any(fails_at(goal, stored, self.options.digits) for stored in reversed(self.counterexamples)):
            return False
        if misshapen(goal, self.failed.rng):
            return False
        examination = self._examination(goal)
        if not _soon(partial(examination.survives_a_survey, self._excused)):
            self.counterexamples += filter(None, [examination.counterexample()])
            return False
        trivial = chance.with_a_trivial_probability(goal.statement)
        if trivial is not None and not _soon(self._examination(Goal(trivial, goal.given)).is_refuted_by_a_survey):
            return False
        self._full_checks_left -= 1
        # A larger constant for a run often just puts off the first failure, so only a proof will do.
        if edits.bounds_a_run(goal):
            survives = examination.survives_long_runs()
            self.counterexamples += filter(None, [examination.counterexample()])
            self._proofs_left -= survives
            return survives and self.failed.proves(goal)
        if needs_models(goal) or (goal.statement.op == "eq" and not varies(goal.statement)):
            # Here a proof is mostly quicker than the search. Elsewhere, an attempt that fails costs far more.
            examination.options = replace(self.options, engines=("prove", "test"))
        result = examination.result(Task(goal))
        self.counterexamples += filter(None, [result.counterexample])
        return result.passed and self._excused.issuperset(examination.findings.lacking)

    @cached_property
    def _excused(self) -> set[str]:
        """What the claim's own hypotheses force, such as "w constant". A mend must force nothing more."""
        return self._examination(self.goal).ruled_out()

    def _examination(self, goal: Goal) -> ChanceExamination:
        failed = self.failed
        return ChanceExamination(
            Examination(goal, self.options, failed.key, failed.draw, shrink=False, proofs=failed.proofs)
        )


def _soon(question: Callable[[], bool]) -> bool:
    """No, if it takes long. Hypotheses that are hard to meet mostly contradict each other."""
    return bool(unless_dear(ChanceHints.WORK_OF_A_SURVEY, question))
