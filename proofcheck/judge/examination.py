"""Running the engines on one goal, in the order that wastes least."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any
from zlib import crc32

import numpy as np

from proofcheck.derive import may_be_derived
from proofcheck.judge.faults import Fault, found_fault, held_fixed, shape_fault
from proofcheck.judge.proving import Proofs, Task
from proofcheck.judge.result import Options, Result
from proofcheck.judge.verdicts import Evidence, verdict
from proofcheck.ops import Unsupported
from proofcheck.ops.relations import SIGNS
from proofcheck.search.coverage import note_trivial
from proofcheck.search.deciding import MPMATH_SHARE
from proofcheck.search.doubts import Concern, Doubt
from proofcheck.search.findings import Findings
from proofcheck.search.generators import BadGenerator, Draw
from proofcheck.search.hunt import BATCHES, DRAWS, Hunt
from proofcheck.search.probability import estimate
from proofcheck.semantics.certifier import shown
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance
from proofcheck.terms import subterms

INSTANCES = 40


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
        self.findings = Findings()
        self.fault: Fault | None = None

    def result(self, lemmas: tuple[Task, ...] = ()) -> Result:
        try:
            return self._result(lemmas)
        except (Unsupported, BadGenerator) as error:
            return Result(self.goal, "undecided", str(error))

    def _result(self, lemmas: tuple[Task, ...]) -> Result:
        goal, options = self.goal, self.options
        self.fault = shape_fault(goal, self.rng)
        if self.fault:
            return Result(goal, *verdict(Evidence(self.findings, False, self.fault.message)))
        tests = "test" in options.engines
        hunt = self._hunt(tests)
        findings = self.findings = hunt.findings
        evidence = Evidence(findings, tests)
        if self.probability is not None and self.draw is not None:
            estimate(hunt, self.draw, self.probability)
        else:
            if not findings.is_closed and "prove" in options.engines:
                attempt = self.proofs.attempt(Task(goal, lemmas))
                evidence.proof, evidence.obstacle = attempt.proof, attempt.obstacle
                findings.doubts += attempt.refusals
            if tests and not findings.is_closed:
                self._test(hunt, thoroughly=not evidence.proof)
            if not findings.is_closed and findings.defined and "derive" in options.engines and may_be_derived(goal):
                evidence.derivation = self._derivation(hunt, briefly=bool(evidence.proof))
        if findings.counterexample is not None and hunt.goal != goal.assuming_premises() and hunt.goal != goal:
            self._restore_definitions(findings.counterexample)
        self.fault = found_fault(goal, findings)
        evidence.fault = self.fault.message if self.fault else ""
        result = Result(goal, *verdict(evidence), conditions=goal.side_conditions, held_fixed=held_fixed(goal))
        ordered = any(part.op in ("le", "lt", "ge", "gt", "psd", "pd") for part in subterms(goal.statement))
        result.instances = findings.summary(options.digits, hunt.space.indices, ordered)
        if result.verdict == "refuted" and findings.counterexample is not None:
            result.counterexample = _described(goal, findings.counterexample, options.digits)
        if result.passed:
            result.derivation, result.proof = evidence.derivation, evidence.proof
        return result

    def _derivation(self, hunt: Hunt, briefly: bool) -> dict[str, Any] | None:
        # SymPy loads only when there is an identity to derive.
        from proofcheck.derive.derivation import derive
        from proofcheck.derive.remainder import Remainder

        found = derive(self.goal, hunt.space.near, briefly, alone="test" not in self.options.engines)
        if isinstance(found, Remainder):
            hunt.decider.consult_sympy(found.sizes, found.is_nonzero_at)
            return None
        return found

    def _hunt(self, tests: bool) -> Hunt:
        """Premises are searched as hypotheses, since nothing is tested elsewhere, and definitions are written in."""
        hunt = self._search(self.goal, tests)
        assumed = self.goal.assuming_premises()
        for goal in dict.fromkeys([assumed, assumed.inlining_definitions()]):
            if goal != self.goal and not hunt.findings.is_closed:
                inner = self._search(goal, tests)
                hunt = inner if inner.findings.met else hunt
        if assumed != self.goal == hunt.goal:
            hunt.findings.doubts.append(Doubt(Concern.HOLLOW, "no instance met the premise of the implication"))
        return hunt

    def _restore_definitions(self, partial: Instance) -> None:
        """A counterexample has a rational value for every symbol, those that were written in too."""
        whole = Hunt(self.goal, self.rng, self.options.digits, shrink=False)
        whole.replay([partial.to_json()] * 4)
        self.findings.counterexample = whole.findings.counterexample
        defined = " and ".join(s.data for s in self.goal.symbols if s.op == "var" and s.data not in partial.values)
        sentence = (
            f"the statement fails at {partial}, but {defined} is irrational there, and a counterexample must be "
            "rational; write its definition in its place"
        )
        self.findings.doubts.append(Doubt(Concern.UNCERTIFIED_VIOLATION, sentence))

    def _search(self, goal: Goal, tests: bool) -> Hunt:
        """Far enough to find what is malformed or plainly false, and an instance that meets the hypotheses."""
        options = self.options
        hunt = Hunt(goal, self.rng, options.digits, options.effort, options.engines != ("prove",), self.shrink)
        if self.probability is not None:
            return hunt
        hunt.decider.limit = self.options.instances or INSTANCES * self.options.effort + DRAWS * bool(self.draw)
        hunt.replay(self.options.replay)
        if self.draw is not None:
            hunt.generate(self.draw, min(DRAWS, 2 * (self.options.instances or DRAWS)) if tests else 4)
        brief = hunt.space.is_fixed and not tests
        hunt.survey(1 if brief else BATCHES // 5 if hunt.generated else BATCHES)
        hunt.witness()
        if not (hunt.findings.defined and (self.draw or not tests)):
            hunt.reach_hypotheses()
            hunt.witness()
        return hunt

    def _test(self, hunt: Hunt, thoroughly: bool) -> None:
        if thoroughly:
            hunt.pursue()
        hunt.confirm(
            self.options.instances
            or max(INSTANCES * self.options.effort if thoroughly else MPMATH_SHARE + 4, len(hunt.findings.held))
        )
        if self.draw is not None and len(hunt.findings.held) < min(hunt.decider.limit, MPMATH_SHARE):
            hunt.generate(self.draw, 2 * DRAWS)
        if not hunt.findings.is_closed:
            note_trivial(hunt)
            hunt.decider.consult_mpmath()


def _described(goal: Goal, instance: Instance, digits: int) -> dict[str, Any]:
    described = instance.to_json() | {"arithmetic": "interval"}
    statement = goal.conclusion
    while statement.op == "implies":
        statement = statement.args[1]
    if statement.op in SIGNS:
        left, right = (shown(side, instance, digits) for side in statement.args)
        if left and right:
            described["sides"] = {"left": left[0], "right": right[0], "relation": SIGNS[statement.op]}
            described["arithmetic"] = "exact" if left[1] and right[1] else "interval"
    return described
