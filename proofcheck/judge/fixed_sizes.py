"""Examining a claim with large fixed sizes through a stand-in, whose sizes are free and so can be small."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from proofcheck.budgets.search import FixedSizes
from proofcheck.judge.examination import Examination
from proofcheck.judge.malformations import misshapen
from proofcheck.judge.proving import Task
from proofcheck.judge.result import Result
from proofcheck.judge.verdicts import Evidence
from proofcheck.search.hunt import Hunt
from proofcheck.search.large.stand_ins import StandIn, embeddings, stand_ins
from proofcheck.semantics.goal import needs_models, needs_outcomes
from proofcheck.semantics.instance import Instance


@dataclass
class AtAnySize(Examination):
    """The proof and the counterexample are those of the claim itself. Without either, it is examined as it stands."""

    refuted: tuple[StandIn, Examination] | None = None
    """The stand-in that its counterexample came from."""

    def _result(self, task: Task) -> Result:
        return self.by_a_stand_in(task) or super()._result(task)

    def by_a_stand_in(self, task: Task) -> Result | None:
        goal = self.goal
        for stand_in in stand_ins(goal) if self.tests and self.draw is None and not self.options.replay else ():
            if misshapen(goal, self.rng) or needs_outcomes(goal) or needs_models(goal):
                break
            if result := self._by(stand_in, task):
                return result
        return None

    def _by(self, stand_in: StandIn, task: Task) -> Result | None:
        small = Examination(stand_in.goal, self.options, self.key, proofs=self.proofs)
        lemma = Task(stand_in.goal, task.lemmas)
        result = small.result(lemma)
        if result.verdict == "refuted" and small.findings.counterexample is not None:
            hunt = self._embedded([small.findings.counterexample], until_refuted=True)
            if hunt.findings.counterexample is None:
                return None
            self.findings, self.refuted = hunt.findings, (stand_in, small)
            return self.judged(hunt, Evidence(hunt.findings, self.tests))
        if not result.passed or "prove" not in self.options.engines or self.options.instances:
            return None
        attempt = self.proofs.attempt(task)
        if not attempt.proof and result.proof:
            attempt = self.proofs.attempt(replace(task, general=(lemma,)))
        return self._proved(stand_in, small, result, attempt.proof) if attempt.proof else None

    def _proved(self, stand_in: StandIn, small: Examination, result: Result, proof: dict[str, Any]) -> Result | None:
        """Hypotheses that small sizes can meet may be contradictory at large ones, so one instance must be large."""
        hunt = self._embedded(small.findings.held[: FixedSizes.INSTANCES_EMBEDDED], until_refuted=False)
        if not hunt.findings.held:
            return None
        self.findings = hunt.findings
        proved = self.judged(hunt, Evidence(hunt.findings, self.tests, proof=proof, derivation=result.derivation))
        numbers = " and ".join(str(value.data) for value in stand_in.sizes.values())
        reason = f"{proved.reason}; all instances but one have small sizes in the place of {numbers}"
        return replace(proved, reason=reason, instances=result.instances)

    def _embedded(self, instances: Iterable[Instance], until_refuted: bool) -> Hunt:
        hunt = Hunt(self.goal, self.rng, self.options.digits, shrink=False)
        findings = hunt.findings
        for instance in instances:
            sizes = hunt.space.near(hunt.space.between(1, 2), instance.sizes)
            for large in embeddings(instance, self.goal, sizes) if sizes is not None else ():
                if findings.is_closed or (findings.held and not until_refuted):
                    return hunt
                hunt.decider.consider(large)
        return hunt
