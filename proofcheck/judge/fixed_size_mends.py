"""Hints for a claim with large fixed sizes: those of its stand-in, if they are proved at the claim's sizes too."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from proofcheck.core.terms import Term
from proofcheck.judge.examination import Examination
from proofcheck.judge.fixed_sizes import AtAnySize
from proofcheck.judge.mends import Mender
from proofcheck.judge.proving import Task
from proofcheck.judge.ranked_mends import RankedMender
from proofcheck.judge.step_mends import Step
from proofcheck.search.large.stand_ins import StandIn
from proofcheck.search.mends.worth import Mend
from proofcheck.semantics.goal import Goal


class FixedSizeMender(RankedMender):
    def __init__(
        self, failed: Examination, stand_in: StandIn, small: Examination, names: Mapping[Term, str], step: Step | None
    ) -> None:
        super().__init__(failed, names, step)
        self._stand_in = stand_in
        self._inner = Mender(small, {stand_in.generalised(term): name for term, name in names.items()})

    def mends(self) -> Iterator[Mend | None]:
        stand_in = self._stand_in
        for mend in filter(None, self._inner.mends()):
            if not any(new.free <= stand_in.sizes.keys() for new in mend.assumed):
                yield self.first([self._specialised(mend)])
        if self._inner.opposite is not None:
            self.first([self.edited(stand_in.specialised(self._inner.opposite))])

    def _specialised(self, mend: Mend) -> Mend:
        stand_in, back = self._stand_in, self._stand_in.specialised
        given = tuple(back(term) for term in mend.goal.given if term not in stand_in.least)
        redefined = mend.redefined and (back(mend.redefined[0]), back(mend.redefined[1]))
        goal, dropped = Goal(back(mend.goal.statement), given), mend.dropped and back(mend.dropped)
        return Mend(goal, mend.loss, tuple(map(back, mend.assumed)), dropped, redefined)

    def holds(self, goal: Goal) -> bool:
        options = replace(self.options, engines=("prove", "test"), instances=None)
        examination = AtAnySize(goal, options, self.failed.key, shrink=False, proofs=self.failed.proofs)
        result = examination.by_a_stand_in(Task(goal))
        return result is not None and result.passed
