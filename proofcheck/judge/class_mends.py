"""Hints for a refuted claim about unknown functions or sets. Each has passed as a claim of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from proofcheck.budgets.hints import ClassHints, Hints
from proofcheck.core.printing import text
from proofcheck.core.signature import Unsupported
from proofcheck.core.terms import Term
from proofcheck.judge.examination import Examination
from proofcheck.judge.malformations import misshapen
from proofcheck.numbers.meter import within
from proofcheck.search.mends import edits
from proofcheck.search.mends.classes import missing_hypotheses
from proofcheck.search.mends.worst_cases import Outlook, WorstCases
from proofcheck.search.tables.refuting import witnesses
from proofcheck.semantics.goal import Goal

_SHARPNESS_DIGITS = 2
"""Mends whose sides come equally near to this many digits are equally sharp, and the plainer is shown."""
_BLUNTEST = 0.25
"""A bound with more room than this ratio of its sides leaves is another result, and no mend."""


class ClassMender:
    """It keeps the result: a missing class or step size, and the sharpest constant, come before any other edit."""

    def __init__(self, failed: Examination, counterexample: dict[str, Any], names: Mapping[Term, str]) -> None:
        self.failed, self.goal, self.names = failed, failed.goal, names
        changes: dict[str, Any] = {"engines": ("test",), "instances": Hints.INSTANCES, "effort": 1}
        self.options = replace(failed.options, replay=(counterexample,), **changes)
        self.worst_cases = WorstCases(self.goal, failed.rng)
        self._proofs_left = Hints.PROOFS * failed.options.effort
        self.mended: Term | None = None
        self.missing: tuple[Term, ...] = ()

    def hints(self) -> list[str]:
        statement, given = self.goal.statement, self.goal.given
        hints = []
        if assumed := self._first_to_pass(Goal(statement, (*given, new)) for new in missing_hypotheses(self.goal)):
            self.missing = assumed.given[-1:]
            hints.append(f"holds if {text(assumed.given[-1], self.names)}")
        if edited := self._first_to_pass(
            Goal(new, given) for new in self._statements(boldly=not assumed or statement.op == "eq")
        ):
            self.mended = edited.statement
            hints.append(f"holds as {text(edited.statement, self.names)}")
        return hints

    def _statements(self, boldly: bool) -> Iterator[Term]:
        statement = self.goal.statement
        changed = chain(
            edits.constants_changed(statement),
            edits.halved_or_doubled(statement),
            edits.scalars_exchanged(self.goal),
            edits.shortened(statement),
            # What speaks only of inner products does not depend on the dimension.
            () if self.worst_cases.is_linear else edits.times_a_size(self.goal),
        )
        numbers = list(islice(dict.fromkeys(map(edits.tidied, changed)), ClassHints.EDITS))
        plain = list(islice(edits.edits(self.goal, bold=False), ClassHints.EDITS))
        if statement.op in edits.ORDERS and self.worst_cases.is_linear:
            yield from self._sharpest_first([*numbers, *self.worst_cases.with_best_constant()])
            numbers = []
        if boldly:
            yield from (new for new in plain if new.op == statement.op)
            yield from numbers
            # A bound that is turned around keeps nothing of the result, and an equation that becomes one keeps little.
            yield from (new for new in plain if new.op != statement.op)

    def _sharpest_first(self, statements: list[Term]) -> list[Term]:
        goals = [goal for new in statements if self._is_a_claim(goal := Goal(new, self.goal.given))]
        ratios = {
            goal.statement: [round(ratio, _SHARPNESS_DIGITS) for ratio in self.worst_cases.sharpness(goal)]
            for goal in goals
        }
        # Where the claim's own sides have no ratio, that of a mend does not measure its room either.
        least = _BLUNTEST if any(trend.fails for trend in self.worst_cases.trends) else 0
        kept = [new for new, (largest, _) in ratios.items() if least <= largest <= 1]
        return sorted(kept, key=ratios.__getitem__, reverse=True)

    def _is_a_claim(self, goal: Goal) -> bool:
        try:
            return (
                goal != self.goal
                and not edits.is_idle(goal.statement)
                and not misshapen(goal, self.failed.rng)
                and set(goal.symbols) == set(self.goal.symbols)
            )
        except Unsupported:
            return False

    def _first_to_pass(self, goals: Iterable[Goal]) -> Goal | None:
        affordable = within(ClassHints.WORK * self.failed.options.effort, goals)
        return next((goal for goal in affordable if self._is_a_claim(goal) and self._passes(goal)), None)

    def _passes(self, goal: Goal) -> bool:
        outlook = self.worst_cases.outlook(goal)
        if outlook is Outlook.FAILS:
            return False
        # No formula can be worse than the worst case. Then it only remains to show that the mend is not vacuous.
        if not ((outlook is not Outlook.OPEN and self._has_tables(goal)) or self._is_tested(goal)):
            return False
        may_fail_later = outlook is Outlook.STILL_RISING or (outlook is Outlook.OPEN and edits.bounds_a_run(goal))
        return not may_fail_later or self._is_proved(goal)

    def _has_tables(self, goal: Goal) -> bool:
        return len(witnesses(goal, self.failed.rng, self.options.digits, Hints.INSTANCES)) == Hints.INSTANCES

    def _is_tested(self, goal: Goal) -> bool:
        examination = Examination(goal, self.options, self.failed.key, shrink=False)
        return examination.result().passed and not examination.findings.lacking

    def _is_proved(self, goal: Goal) -> bool:
        self._proofs_left -= 1
        return self._proofs_left >= 0 and self.failed.proves(goal)
