"""Hints for a failing claim about random quantities. Each has passed as a claim of its own, and not vacuously."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from proofcheck.budgets.hints import ChanceHints, Hints
from proofcheck.core.printing import text
from proofcheck.core.signature import Unsupported
from proofcheck.core.terms import Term
from proofcheck.judge.chance import ChanceExamination
from proofcheck.judge.chance_trials import fails_at
from proofcheck.judge.examination import Examination
from proofcheck.judge.malformations import misshapen
from proofcheck.judge.proving import Task
from proofcheck.numbers.meter import OutOfWork, at_most, within
from proofcheck.search.mends import chance, edits
from proofcheck.semantics.goal import Goal, needs_models
from proofcheck.semantics.outcomes.reach import varies


class ChanceMender:
    """A variant must survive the counterexamples to all before it, which is far cheaper than a search."""

    def __init__(self, failed: Examination, counterexample: dict[str, Any] | None, names: Mapping[Term, str]) -> None:
        self.failed, self.goal, self.names = failed, failed.goal, names
        self.options = replace(failed.options, engines=("test",), instances=Hints.INSTANCES, replay=(), effort=1)
        self.counterexamples = [counterexample] if counterexample else []
        self._tried = {self.goal}
        self._full_checks_left = ChanceHints.FULL_CHECKS * failed.options.effort
        self._proofs_left = Hints.PROOFS * failed.options.effort
        self.mended: Term | None = None
        self.missing: tuple[Term, ...] = ()

    def hints(self) -> list[str]:
        if (malformation := self.failed.malformation) is not None:
            self._assume([[malformation.mend]] if malformation.mend else [])
        else:
            self._assume(chance.missing_laws(self.goal))
            self._edit(chance.other_constants(self.goal))
            # A run whose constant is mended is not worth a second proof, for a smaller step that may do as well.
            if not self.missing and (self.mended is None or not edits.bounds_a_run(self.goal)):
                self._assume(chance.missing_conditions(self.goal))
            if not self.missing and self.mended is None:
                self._edit(chance.other_relations(self.goal))
        hints = [f"holds if {', '.join(text(new, self.names) for new in self.missing)}"] if self.missing else []
        return hints if self.mended is None else [*hints, f"holds as {text(self.mended, self.names)}"]

    def _assume(self, candidates: Iterable[list[Term]]) -> None:
        given = self.goal.given
        if found := self._first_to_pass(Goal(self.goal.statement, (*given, *new)) for new in candidates):
            self.missing = found.given[len(given) :]

    def _edit(self, statements: Iterable[Term]) -> None:
        kept = (new for new in statements if not edits.is_idle(new) and new.free == self.goal.statement.free)
        if found := self._first_to_pass(Goal(new, self.goal.given) for new in kept):
            self.mended = found.statement

    def _first_to_pass(self, goals: Iterable[Goal]) -> Goal | None:
        for goal in within(ChanceHints.WORK * self.failed.options.effort, goals):
            is_new = goal not in self._tried
            self._tried.add(goal)
            try:
                if is_new and min(self._full_checks_left, self._proofs_left) > 0 and self._passes(goal):
                    return goal
            except Unsupported:
                continue
        return None

    def _passes(self, goal: Goal) -> bool:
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
    try:
        with at_most(ChanceHints.WORK_OF_A_SURVEY):
            return question()
    except OutOfWork:
        return False
