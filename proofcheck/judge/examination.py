"""Running the engines on one goal, in the order that wastes least."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any
from zlib import crc32

import numpy as np

from proofcheck.budgets.evidence import Coverage, Deciding
from proofcheck.budgets.prover import Prover
from proofcheck.budgets.search import Survey
from proofcheck.core.signature import Unsupported
from proofcheck.core.terms import subterms
from proofcheck.derive import may_be_derived
from proofcheck.judge.cases import CaseSearch
from proofcheck.judge.malformations import Malformation, found_malformation, misshapen
from proofcheck.judge.negation import refutation
from proofcheck.judge.notes import held_fixed
from proofcheck.judge.proving import Attempt, Proofs, Task
from proofcheck.judge.result import Options, Result
from proofcheck.judge.thinness import forced_equation
from proofcheck.judge.verdicts import Evidence, verdict
from proofcheck.numbers.meter import METER
from proofcheck.search.evidence.coverage import cover, vary
from proofcheck.search.evidence.doubts import Concern, Doubt
from proofcheck.search.evidence.findings import Findings
from proofcheck.search.evidence.probability import estimate
from proofcheck.search.hunt import Hunt
from proofcheck.search.hypotheses import irrational
from proofcheck.search.sampling.generators import BadGenerator, Draw
from proofcheck.semantics.counterexample import described
from proofcheck.semantics.goal import Goal, needs_models, needs_outcomes


def is_ordered(goal: Goal) -> bool:
    """Whether the statement has margins worth reporting."""
    return any(part.op in ("le", "lt", "ge", "gt", "psd", "pd") for part in subterms(goal.statement))


@dataclass
class Examination:
    goal: Goal
    options: Options
    key: str = ""
    draw: Draw | None = None
    probability: Fraction | None = None
    shrink: bool = True
    proofs: Proofs = field(default_factory=Proofs)

    def __post_init__(self) -> None:
        self.rng = np.random.default_rng([self.options.seed % 2**64, crc32(self.key.encode(errors="replace"))])
        self.tests = "test" in self.options.engines
        self.findings = Findings()
        self.malformation: Malformation | None = None
        self.batches = Survey.BATCHES
        self._hunts: dict[Goal, Hunt] = {}

    def result(self, task: Task | None = None) -> Result:
        try:
            return self._result(task or Task(self.goal))
        except (Unsupported, BadGenerator) as error:
            return Result(self.goal, "undecided", str(error))

    def _result(self, task: Task) -> Result:
        goal = self.goal
        self.malformation = misshapen(goal, self.rng)
        if self.malformation:
            return Result(goal, *verdict(Evidence(self.findings, False, self.malformation)))
        if needs_outcomes(goal):
            # Only a claim with random symbols loads the search for distributions.
            from proofcheck.judge.chance import ChanceExamination

            return ChanceExamination(self).result(task)
        if needs_models(goal):
            # Only a claim about functions or sets loads their models.
            from proofcheck.judge.functions import FunctionExamination

            return FunctionExamination(self).result(task)
        hunt, attempt = self._hunt_and_attempt(task)
        findings = self.findings
        evidence = Evidence(findings, self.tests, proof=attempt.proof, obstacle=attempt.obstacle)
        if self.probability is not None and self.draw is not None:
            estimate(hunt, self.draw, self.probability)
        else:
            self._run_engines(hunt, evidence)
        evidence.malformation = self.malformation = found_malformation(goal, findings) or self._hidden_equation(hunt)
        return self.judged(hunt, evidence)

    def judged(self, hunt: Hunt, evidence: Evidence) -> Result:
        goal, options, findings = self.goal, self.options, evidence.findings
        result = Result(goal, *verdict(evidence), conditions=goal.side_conditions, held_fixed=held_fixed(goal))
        result.instances = findings.summary(options.digits, hunt.space.indices, is_ordered(goal))
        if result.verdict == "refuted" and findings.counterexample is not None:
            result.counterexample = described(goal, findings.counterexample, options.digits)
        if result.passed:
            result.derivation, result.proof = evidence.derivation, evidence.proof
        return result

    def _hunt_and_attempt(self, task: Task) -> tuple[Hunt, Attempt]:
        """The prover comes after a glance, and only a claim that it does not prove is surveyed."""
        may_prove = "prove" in self.options.engines and self.probability is None
        hunt, attempt = self.hunt(briefly=may_prove), Attempt()
        if may_prove and not hunt.findings.is_closed:
            attempt = self._charged(task)
            if not attempt.proof:
                hunt = self.hunt()
        self.findings = hunt.findings
        self.findings.doubts += attempt.refusals
        return hunt, attempt

    def _run_engines(self, hunt: Hunt, evidence: Evidence) -> None:
        """Each runs only while the claim is neither refuted nor malformed."""
        findings, engines = self.findings, self.options.engines
        if self.tests and not findings.is_closed:
            self.test(hunt, thoroughly=not evidence.proof)
        if findings.open and not findings.is_closed and not evidence.proof and engines != ("prove",):
            proves = self.proves if "prove" in engines else lambda goal: False
            if found := refutation(hunt.goal, findings.open, self.options.digits, proves):
                findings.counterexample, evidence.negation_proved = found
        if "derive" in engines and not findings.is_closed and findings.defined and may_be_derived(self.goal):
            evidence.derivation = self._derivation(hunt, briefly=bool(evidence.proof))

    def attempt(self, task: Task) -> Attempt:
        attempt = self._charged(task)
        self.findings.doubts += attempt.refusals
        return attempt

    def _charged(self, task: Task) -> Attempt:
        """A failed attempt counts toward the budget of a paper's link, but takes nothing from this reading's tests."""
        attempt = self.proofs.attempt(task)
        charge = 0 if attempt.proof else attempt.work // Prover.UNITS_PER_EVALUATION
        METER.work, METER.limit = METER.work + charge, METER.limit + charge
        return attempt

    def proves(self, goal: Goal) -> bool:
        """For a fact about the claim, such as that one of its premises cannot be met."""
        return self.attempt(Task(goal)).proof is not None

    def _hidden_equation(self, hunt: Hunt) -> Malformation | None:
        found = forced_equation(hunt, self.proves)
        if found is not None and not hunt.is_surveyed and self.probability is None:
            # More draws may find room in a domain that looked thin at a glance.
            self._survey(hunt)
            found = found_malformation(self.goal, self.findings) or forced_equation(hunt, self.proves)
        if isinstance(found, Doubt):
            self.findings.doubts.append(found)
            return None
        return found

    def _derivation(self, hunt: Hunt, briefly: bool) -> dict[str, Any] | None:
        # SymPy loads only when there is an identity to derive.
        from proofcheck.derive.derivation import derive
        from proofcheck.derive.remainder import Remainder

        found = derive(self.goal, hunt.space.near, briefly, alone=not self.tests)
        if isinstance(found, Remainder):
            hunt.decider.consult_sympy(found.sizes, found.is_nonzero_at)
            return None
        return found

    def hunt(self, briefly: bool = False) -> Hunt:
        """Premises are searched as hypotheses, since nothing is tested elsewhere, and definitions are written in.

        Briefly: only as far as a proved claim needs. A later call goes on from there.
        """
        hunt = self._search(self.goal, briefly)
        assumed = self.goal.assuming_premises()
        for goal in dict.fromkeys([assumed, assumed.inlining_definitions()]):
            if goal != self.goal and not hunt.findings.is_closed:
                inner = self._search(goal, briefly)
                hunt = inner if inner.findings.met else hunt
        if assumed != self.goal == hunt.goal and not briefly:
            hunt.findings.doubts.append(Doubt(Concern.HOLLOW, "no instance met the premise of the implication"))
        return hunt

    def _search(self, goal: Goal, briefly: bool) -> Hunt:
        """Far enough to find what is malformed or plainly false, and an instance that meets the hypotheses."""
        if goal not in self._hunts:
            self._hunts[goal] = self._started(goal, briefly)
        hunt = self._hunts[goal]
        if self.probability is not None or hunt.is_surveyed:
            return hunt
        if briefly and hunt.glance():
            hunt.witness()
            if hunt.findings.defined and not hunt.findings.is_closed:
                return hunt
        self._survey(hunt)
        return hunt

    def _started(self, goal: Goal, briefly: bool = False) -> Hunt:
        """With the points that the user supplies."""
        options = self.options
        hunt = Hunt(goal, self.rng, options.digits, options.effort, options.engines != ("prove",), self.shrink)
        if self.probability is not None:
            return hunt
        hunt.decider.limit = options.instances or Deciding.INSTANCES * options.effort + (
            Survey.GENERATOR_DRAWS if self.draw else 0
        )
        hunt.replay(options.replay)
        irrational.replay(hunt, options.replay)
        if self.draw is not None:
            usual = Survey.GENERATOR_DRAWS
            count = min(usual, 2 * (options.instances or usual)) if self.tests else Deciding.DRAWS_WITHOUT_TESTS
            (hunt.skim if briefly and not options.instances else hunt.generate)(self.draw, count)
        return hunt

    def _survey(self, hunt: Hunt) -> None:
        if hunt.space.is_fixed and not self.tests:
            hunt.survey(1)
        else:
            hunt.survey(Deciding.BATCHES_BESIDE_A_GENERATOR if hunt.generated else self.batches)
        hunt.witness()
        if not (hunt.findings.defined and (self.draw or not self.tests)):
            self._reach_hypotheses(hunt)

    def _reach_hypotheses(self, hunt: Hunt) -> None:
        hunt.reach_hypotheses()
        hunt.witness()
        irrational.meet_hypotheses(hunt)

    def _pursue(self, hunt: Hunt) -> None:
        hunt.pursue()
        irrational.refute(hunt)

    def test(self, hunt: Hunt, thoroughly: bool) -> None:
        findings, options = hunt.findings, self.options
        if thoroughly:
            self._pursue(hunt)
        usual = Deciding.INSTANCES * options.effort if thoroughly else Deciding.INSTANCES_BESIDE_A_PROOF
        if hunt.generated and not thoroughly:
            usual = Deciding.MPMATH_INSTANCES
        hunt.confirm(options.instances or max(usual, len(findings.held)), tightest=thoroughly)
        if self.draw is not None and len(findings.held) < min(hunt.decider.limit, Deciding.MPMATH_INSTANCES):
            hunt.generate(self.draw, 2 * Survey.GENERATOR_DRAWS, until_enough=True)
        if not thoroughly:
            vary(hunt)
        elif findings.held and not findings.doubts:
            irrational.top_up(hunt)
            cover(hunt)
            CaseSearch(hunt, self._test_case, self.proves).run()
        if not findings.is_closed:
            hunt.decider.consult_mpmath()

    def _test_case(self, goal: Goal) -> Findings:
        hunt = self._started(goal)
        self._survey(hunt)
        hunt.confirm(max(Coverage.INSTANCES_OF_A_CASE, len(hunt.findings.held)))
        cover(hunt)
        return hunt.findings
