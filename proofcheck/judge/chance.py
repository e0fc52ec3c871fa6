"""Examining a claim with random symbols: on finite distributions, for each choice of explicit functions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from proofcheck.budgets.evidence import Deciding
from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.signature import Unsupported
from proofcheck.display.latex import latex
from proofcheck.judge.examination import Examination, is_ordered
from proofcheck.judge.malformations import found_malformation
from proofcheck.judge.notes import held_fixed
from proofcheck.judge.proving import Task
from proofcheck.judge.result import Result
from proofcheck.judge.verdicts import Evidence, verdict
from proofcheck.search.evidence.doubts import Concern, Doubt
from proofcheck.search.models.choices import rounds
from proofcheck.search.outcomes.hunt import OutcomeHunt
from proofcheck.semantics.counterexample import described
from proofcheck.semantics.goal import Goal, needs_models
from proofcheck.semantics.models.stored import with_functions
from proofcheck.semantics.models.translation import Modelled, lowered
from proofcheck.semantics.outcomes.stored import tables_of


@dataclass
class _Trial:
    hunt: OutcomeHunt
    modelled: Modelled | None


class ChanceExamination:
    """It fills in the findings and the malformation of the examination that it serves."""

    def __init__(self, whole: Examination) -> None:
        self.whole, self.goal, self.options, self.findings = whole, whole.goal, whole.options, whole.findings
        self.trials: list[_Trial] = []
        self._waiting = self._new_trials()

    def result(self, task: Task) -> Result:
        whole, options = self.whole, self.options
        evidence = Evidence(self.findings, whole.tests)
        first = next((trial for trial in self._each_trial() if trial.hunt.findings.defined), None)
        if "prove" in options.engines and not self._is_closed():
            attempt = whole.attempt(task)
            evidence.proof, evidence.obstacle = attempt.proof, attempt.obstacle
        if whole.tests and evidence.proof and first is not None:
            first.hunt.cover()
            first.hunt.confirm(options.instances or Outcomes.INSTANCES_BESIDE_A_PROOF)
        elif whole.tests:
            self._test_thoroughly()
        self._gather()
        malformations = (found_malformation(trial.hunt.goal, trial.hunt.findings) for trial in self.trials)
        evidence.malformation = whole.malformation = next(filter(None, malformations), None)
        return self._judged(evidence)

    def _new_trials(self) -> Iterator[_Trial]:
        options = self.options
        for found in rounds(self.goal) if needs_models(self.goal) else [None]:
            if isinstance(found, Unsupported):
                continue
            goal = found.goal if found else lowered(self.goal)
            hunt = OutcomeHunt(goal, self.whole.rng, options.digits, options.effort, options.engines != ("prove",))
            hunt.glance()
            yield _Trial(hunt, found.modelled if found else None)

    def _each_trial(self) -> Iterator[_Trial]:
        """Each is started when it is first asked for, and none once the claim is refuted or malformed."""
        place = 0
        while not self._is_closed():
            if place == len(self.trials):
                if (trial := next(self._waiting, None)) is None:
                    return
                self.trials.append(trial)
            if not self._is_closed():
                yield self.trials[place]
            place += 1

    def _is_closed(self) -> bool:
        return any(trial.hunt.findings.is_closed for trial in self.trials)

    def _test_thoroughly(self) -> None:
        hunts = [trial.hunt for trial in list(self._each_trial()) if trial.hunt.findings.met]
        instances = self.options.instances or Deciding.INSTANCES * self.options.effort
        for step in (OutcomeHunt.survey, OutcomeHunt.pursue):
            for hunt in hunts:
                if not self._is_closed():
                    step(hunt, len(hunts) ** -0.5)
        self._cover(hunts)
        for place, hunt in enumerate(hunts):
            if not self._is_closed():
                hunt.confirm(len(range(place, instances, len(hunts))) or 1)

    def _cover(self, hunts: list[OutcomeHunt]) -> None:
        """A kind of instance that is missing for all functions needs evidence that the hypotheses leave none."""
        missing = [{aim.instead: aim for aim in hunt.cover()} for hunt in hunts if not self._is_closed()]
        given = lowered(self.goal).given
        for aim in missing[0].values() if missing and not self._is_closed() else ():
            if not all(aim.instead in others for others in missing):
                continue
            if aim.is_ruled_out or (aim.denial is not None and self.whole.proves(Goal(aim.denial, given))):
                self.findings.lacking.append(aim.instead)
            else:
                sentence = f"every instance that could be decided had {aim.instead}, where the claim says little"
                self.findings.doubts.append(Doubt(Concern.HOLLOW, f"{sentence}, though the hypotheses may allow more"))
                return

    def _gather(self) -> None:
        findings, parts = self.findings, [trial.hunt.findings for trial in self.trials]
        findings.counterexample = next(filter(None, (part.counterexample for part in parts)), None)
        findings.met, findings.defined = any(part.met for part in parts), any(part.defined for part in parts)
        findings.unable = next(filter(None, (part.unable for part in parts)), None)
        findings.doubts += [doubt for part in parts for doubt in part.doubts]
        findings.held = [instance for part in parts for instance in part.held]
        findings.mpmath = sum(part.mpmath for part in parts)

    def _judged(self, evidence: Evidence) -> Result:
        goal, findings, digits = self.goal, self.findings, self.options.digits
        found, reason = verdict(evidence)
        if found == "tested":
            reason += "; only distributions with finitely many outcomes were tried"
        result = Result(goal, found, reason, held_fixed=held_fixed(goal), conditions=goal.side_conditions)
        screened = replace(findings, batches=[batch for trial in self.trials for batch in trial.hunt.batches])
        indices = [symbol.data for symbol in goal.symbols if symbol.op == "index"]
        result.instances = screened.summary(digits, indices, is_ordered(goal))
        if found == "refuted":
            result.counterexample = self._described(next(t for t in self.trials if t.hunt.findings.counterexample))
        if result.passed:
            result.proof = evidence.proof
        return result

    def _described(self, trial: _Trial) -> dict[str, Any]:
        hunt = trial.hunt
        instance = hunt.findings.counterexample
        assert instance is not None
        found = described(hunt.goal, instance, self.options.digits) | {"distribution": tables_of(hunt.goal, instance)}
        if trial.modelled:
            return with_functions(found, trial.modelled, latex)
        return found | {"values": {slot: found["values"][slot] for slot in instance.own_values}}
