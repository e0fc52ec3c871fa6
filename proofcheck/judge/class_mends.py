"""Hints for a refuted claim about unknown functions or sets. Each has passed as a claim of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import Any

from proofcheck.budgets.hints import ClassHints, Hints
from proofcheck.core.signature import Unsupported
from proofcheck.core.terms import Term
from proofcheck.judge.examination import Examination
from proofcheck.judge.malformations import misshapen
from proofcheck.judge.ranked_mends import RankedMender
from proofcheck.judge.step_mends import Step
from proofcheck.numbers.meter import METER, within
from proofcheck.search.hunt import Hunt
from proofcheck.search.mends import edits
from proofcheck.search.mends.classes import missing_hypotheses
from proofcheck.search.mends.places import ORDERS, length
from proofcheck.search.mends.slips import LETTER, twice
from proofcheck.search.mends.worst_cases import Outlook, WorstCases
from proofcheck.search.mends.worth import Loss, Mend, is_idle
from proofcheck.search.tables.refuting import replayed, witnesses
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.models.model import Unfit
from proofcheck.semantics.models.stored import restored

_SHARPNESS_DIGITS = 2
"""Mends whose sides come equally near to this many digits are equally sharp, and the plainer is shown."""
_BLUNTEST = 0.25
"""A bound with more room than this ratio of its sides leaves is another result, and no mend."""


class ClassMender(RankedMender):
    """It keeps the result: a missing class or step size, and the sharpest constant, come before any other edit."""

    def __init__(
        self, failed: Examination, counterexample: dict[str, Any], names: Mapping[Term, str], step: Step | None = None
    ) -> None:
        super().__init__(failed, names, step)
        self.counterexample = counterexample
        self.options = replace(self.options, replay=(counterexample,))
        self.worst_cases = WorstCases(self.goal, failed.rng)
        self._proofs_left = Hints.PROOFS * self.effort

    def mends(self) -> Iterator[Mend | None]:
        work, statement = ClassHints.WORK * self.effort, self.goal.statement
        assumed = self.first(within(work, (self.assuming([new]) for new in missing_hypotheses(self.goal))))
        yield assumed
        boldly = not assumed or statement.op == "eq"
        edited = self.first(within(work, self._statements(boldly)))
        if edited is None and boldly:
            edited = self.first(self._slips())
        if edited is None and not assumed:
            yield self.first(self._afforded(self.in_hypotheses()))
        if edited is None and boldly:
            edited = self.first(within(work, (mend for mend in self._plain if mend.goal.statement.op != statement.op)))
        is_looser = edited is not None and statement.op in ORDERS
        yield edited._replace(loss=max(edited.loss, Loss.SHARPNESS)) if edited and is_looser else edited

    @cached_property
    def _plain(self) -> list[Mend]:
        return list(self.by_edits(islice(edits.plain(self.goal.statement), ClassHints.EDITS)))

    def _statements(self, boldly: bool) -> Iterator[Mend]:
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
        if self._has_a_sharpness:
            yield from self._sharpest_first(map(self.edited, [*numbers, *self.worst_cases.with_best_constant()]))
            numbers = []
        if boldly:
            yield from (mend for mend in self._plain if mend.goal.statement.op == statement.op)
            yield from map(self.edited, numbers)

    @property
    def _has_a_sharpness(self) -> bool:
        return self.goal.statement.op in ORDERS and self.worst_cases.is_linear

    def _slips(self) -> Iterator[Mend]:
        """A wrong index or letter, a lost factor, a bracket, a slip in a definition, and last one made twice."""
        statement = self.goal.statement
        singles = [edit for edit in self.slips.single(statement) if edit.kind != edits.LESS]
        singles.sort(key=lambda edit: not (edit.place.is_an_index or edit.kind.startswith(LETTER)))
        # One factor on each term of a rate makes a rate of another order.
        doubles = () if edits.bounds_a_run(self.goal) else twice(singles)
        for mends in (self.by_edits(singles), chain(self.in_definitions(), self.by_statements(doubles))):
            kept = (mend for mend in mends if mend.goal.statement.op == statement.op and mend.loss is Loss.NOTHING)
            for mend in self._afforded(kept):
                yield from self._sharpest_first([mend], _BLUNTEST) if self._has_a_sharpness else [mend]

    def _afforded(self, mends: Iterable[Mend]) -> Iterator[Mend]:
        for mend in within(ClassHints.WORK_ON_SLIPS * self.effort, mends):
            METER.work += length(mend.goal.statement)
            yield mend

    def _sharpest_first(self, mends: Iterable[Mend], least_at_any_horizon: float = 0) -> list[Mend]:
        ratios = {
            mend: [round(ratio, _SHARPNESS_DIGITS) for ratio in self.worst_cases.sharpness(mend.goal)]
            for mend in mends
            if not is_idle(self.goal.statement, mend.goal.statement) and self._is_hopeful(mend.goal)
        }
        # Where the claim's own sides have no ratio, that of a mend does not measure its room either.
        has_a_ratio = any(trend.fails for trend in self.worst_cases.trends)
        kept = [
            mend
            for mend, (largest, least) in ratios.items()
            if largest <= 1 and (not has_a_ratio or (largest >= _BLUNTEST and least >= least_at_any_horizon))
        ]
        return sorted(kept, key=ratios.__getitem__, reverse=True)

    def _is_hopeful(self, goal: Goal) -> bool:
        try:
            is_a_claim = goal != self.goal and set(goal.symbols) == set(self.goal.symbols)
            return is_a_claim and not misshapen(goal, self.failed.rng) and not self._fails_as_the_claim_did(goal)
        except Unsupported:
            return False

    def _fails_as_the_claim_did(self, goal: Goal) -> bool:
        rng, digits = self.failed.rng, self.options.digits
        try:
            modelled, point = restored(goal, self.counterexample)
        except (KeyError, TypeError, ValueError, Unfit):
            return replayed(goal, [self.counterexample], rng, digits) is not None
        hunt = Hunt(modelled.goal, rng, digits, shrink=False)
        hunt.replay([point])
        return hunt.findings.is_closed

    def holds(self, goal: Goal) -> bool:
        if not self._is_hopeful(goal):
            return False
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
