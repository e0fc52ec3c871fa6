"""Checking the readings of a paper's links, each once and within a budget."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from proofcheck.budgets.links import Links
from proofcheck.errors import OUR_FAULT
from proofcheck.judge.checking import TOO_DEAR, examine
from proofcheck.judge.proving import Proofs
from proofcheck.judge.result import Options, Result
from proofcheck.language.claims import Claim
from proofcheck.language.latex.links import Link, Outcome, judge_link
from proofcheck.numbers.meter import METER, at_most


class _Answer(NamedTuple):
    result: Result
    work: int


class LinkChecker:
    """It keeps its results, since one link may ask about another. No outcome depends on which link came first."""

    def __init__(self, options: Options, proofs: Proofs | None = None) -> None:
        self._options, self._proofs = options, proofs or Proofs()
        self._brief_proofs = self._proofs.with_a_share(Links.BRIEF_SHARE_OF_THE_PROVER)
        self._answers: dict[object, _Answer] = {}

    def outcome(self, link: Link) -> Outcome:
        left = Links.WORK * self._options.effort

        @cache
        def once(claim: Claim, hints: bool, briefly: bool) -> Result:
            nonlocal left
            if left < 0:
                return Result(claim.goal, "undecided", TOO_DEAR)
            work = Links.BRIEF_WORK if briefly else Links.WORK
            answer = self._answer(claim, replace(self._options, hints=hints), work)
            left -= answer.work * Links.BRIEF_PRICE if briefly else answer.work
            return answer.result

        def examined(claim: Claim, hints: bool = True, briefly: bool = False) -> Result:
            return once(claim, hints, briefly)

        try:
            return judge_link(link, examined, self.glance)
        except Exception as error:
            claim, reason = link.plain[0].claim, f"judging it broke, which is {OUR_FAULT}: {error!r}"
            return Outcome("fail" if link.is_strict else "open", claim, Result(claim.goal, "undecided", reason))

    def glance(self, claim: Claim, hints: bool = True, briefly: bool = False) -> Result:
        options = replace(self._options, hints=hints, engines=("test",), instances=Links.INSTANCES_OF_A_GLANCE)
        work = Links.BRIEF_WORK if briefly else Links.WORK if hints else Links.WORK_OF_A_GLANCE
        return self._answer(claim, options, work).result

    def _answer(self, claim: Claim, options: Options, work: int) -> _Answer:
        key = (claim.goal, tuple(claim.parts.items()), claim.uses, replace(options, replay=()), work)
        if key not in self._answers:
            start = METER.work
            proofs = self._brief_proofs if work == Links.BRIEF_WORK and options.effort == 1 else self._proofs
            with at_most(work * options.effort):
                # Only a link that may fail gets hints, and only its counterexample need be plain.
                result = examine(claim, options, proofs, shrink=options.hints)
            self._answers[key] = _Answer(result, METER.work - start)
        else:
            METER.work += self._answers[key].work  # A budget must end at the same place with or without the cache.
        return self._answers[key]
