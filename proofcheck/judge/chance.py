"""Examining a claim with random symbols, in one setting after another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from proofcheck.budgets.evidence import Deciding
from proofcheck.budgets.hints import ChanceHints
from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.meaning.logic import le
from proofcheck.core.signature import Unsupported
from proofcheck.derive import may_be_derived
from proofcheck.display.latex import latex
from proofcheck.judge.chance_trials import OnOutcomes, Trial, replayed, settings, trial_of
from proofcheck.judge.examination import Examination, is_ordered
from proofcheck.judge.function_words import partial_function
from proofcheck.judge.malformations import found_malformation
from proofcheck.judge.notes import held_fixed
from proofcheck.judge.proving import Task
from proofcheck.judge.result import Result
from proofcheck.judge.trials import each_trial
from proofcheck.judge.verdicts import Evidence, verdict
from proofcheck.search.evidence.doubts import Concern, Doubt
from proofcheck.search.outcomes.coverage import aims
from proofcheck.search.outcomes.proposals import OutcomeProposer
from proofcheck.search.sampling.sizes import SizeSpace
from proofcheck.semantics.goal import Goal, needs_models
from proofcheck.semantics.models.translation import lowered
from proofcheck.semantics.outcomes.normals import Coupling
from proofcheck.semantics.outcomes.settings import Setting
from proofcheck.semantics.outcomes.stored import with_distribution
from proofcheck.semantics.outcomes.sub_gaussian import by_boundedness


class ChanceExamination:
    """It fills in the findings and the malformation of the examination that it serves."""

    def __init__(self, whole: Examination) -> None:
        self.whole, self.goal, self.options, self.findings = whole, whole.goal, whole.options, whole.findings
        self.trials: list[Trial] = []
        self._obstacles: list[str] = []
        """Why settings could not serve."""
        self._is_witnessed = False
        """Whether the hypotheses alone have an instance, where no setting can evaluate the statement."""
        self._waiting = self._new_trials()

    def result(self, task: Task) -> Result:
        whole, options = self.whole, self.options
        if whole.probability is not None:
            raise Unsupported("probability= counts the draws of a generator; with random symbols, write Prob(p) >= c")
        if needs_models(self.goal) and (reason := partial_function(self.goal, whole.proves)):
            return Result(self.goal, "undecided", reason)
        evidence = Evidence(self.findings, whole.tests)
        first = self._first_trial()
        if "prove" in options.engines and not self._is_closed():
            attempt = whole.attempt(task)
            evidence.proof, evidence.obstacle = attempt.proof, attempt.obstacle
        if evidence.proof and not self.trials and not self.goal.side_conditions:
            self._witness_hypotheses()
        if whole.tests and evidence.proof and first is not None:
            first.cover()
            first.confirm(options.instances or Outcomes.INSTANCES_BESIDE_A_PROOF, beside_a_proof=True)
        elif whole.tests:
            self._test_thoroughly()
        if "derive" in options.engines and first is not None and not self._is_closed() and may_be_derived(self.goal):
            evidence.derivation = self._derivation(first, briefly=bool(evidence.proof))
        self._gather()
        malformations = (found_malformation(trial.setting.goal, trial.findings) for trial in self.trials)
        evidence.malformation = whole.malformation = next(filter(None, malformations), None)
        return self._judged(evidence)

    def is_refuted_by_a_survey(self) -> bool:
        """A short one, in the first setting that has an instance."""
        if (first := self._first_trial()) is not None:
            first.survey(ChanceHints.SURVEY_SHARE)
        return self._is_closed()

    def survives_a_survey(self, excused: set[str]) -> bool:
        """Whether a short search finds no fault, and instances that are as varied as a pass needs, but for those."""
        first = None if self.is_refuted_by_a_survey() else self._first_trial()
        return first is not None and all(aim.instead in excused for aim in first.cover()) and not self._is_closed()

    def ruled_out(self) -> set[str]:
        """What every instance has instead of some variety, because the hypotheses say so outright."""
        first = next((found for found in settings(self.whole) if isinstance(found, Setting)), None)
        wanted = aims(OutcomeProposer(first.goal, self.whole.rng)) if first else ()
        return {aim.instead for aim in wanted if aim.is_ruled_out}

    def survives_long_runs(self) -> bool:
        """This is far cheaper than to fail at proving a bound that breaks late."""
        if isinstance(first := self._first_trial(), OnOutcomes):
            first.hunt.survey()
            first.hunt.lengthen(ChanceHints.SURVEY_SHARE)
        return not self._is_closed()

    def counterexample(self) -> dict[str, Any] | None:
        for trial in self.trials:
            if (instance := trial.findings.counterexample) is not None:
                return with_distribution(trial.setting, instance, self.options.digits, latex)
        return None

    def _witness_hypotheses(self) -> None:
        """A proved statement needs no exact value. It only remains to show that the hypotheses can be met."""
        whole = replace(self.whole, goal=Goal(le(0, 0), self.goal.given))
        trials = (trial_of(whole, found) for found in settings(whole) if isinstance(found, Setting))
        self._is_witnessed = any(trial.findings.defined for trial in trials)

    def _derivation(self, trial: Trial, briefly: bool) -> dict[str, Any] | None:
        # SymPy loads only when there is an identity to derive.
        from proofcheck.derive.derivation import derive

        goal, integrated = self.goal, trial.setting.integrated
        if integrated is not None:
            if integrated.may_depend or integrated.is_weaker or integrated.sizes or trial.setting.modelled:
                return None  # This setting is a special case.
            goal = integrated.goal
        near = SizeSpace(goal.symbols, goal.hypotheses, self.whole.rng).near
        found = derive(goal, near, briefly, alone=not self.whole.tests) if may_be_derived(goal) else None
        return found if isinstance(found, dict) else None

    # The trials.

    def _new_trials(self) -> Iterator[Trial]:
        yield from replayed(self.whole)
        for found in settings(self.whole):
            if isinstance(found, Setting):
                yield trial_of(self.whole, found)
            else:
                self._obstacles.append(str(found))

    def _each_trial(self) -> Iterator[Trial]:
        return each_trial(self.trials, self._waiting, self._is_closed)

    def _first_trial(self) -> Trial | None:
        return next((trial for trial in self._each_trial() if trial.findings.defined), None)

    def _is_closed(self) -> bool:
        return any(trial.findings.is_closed for trial in self.trials)

    def _while_open(self, trials: list[Trial]) -> Iterator[tuple[int, Trial]]:
        return ((place, trial) for place, trial in enumerate(trials) if not self._is_closed())

    def _test_thoroughly(self) -> None:
        """All settings are surveyed before any is searched at length. The first gets most of the work."""
        usable = [trial for trial in list(self._each_trial()) if trial.findings.met]
        shares = [1 / len(usable) if place else len(usable) ** -0.5 for place in range(len(usable))]
        for place, trial in self._while_open(usable):
            trial.survey(shares[place])
        for place, trial in self._while_open(usable):
            trial.pursue(shares[place])
        self._cover(usable)
        instances = self.options.instances or Deciding.INSTANCES * self.options.effort
        for place, trial in self._while_open(usable):
            trial.confirm(len(range(place, instances, len(usable))) or 1)

    def _cover(self, trials: list[Trial]) -> None:
        """A kind of instance that is missing in all settings needs evidence that the hypotheses leave none."""
        missing = [{aim.instead: aim for aim in trial.cover()} for _, trial in self._while_open(trials)]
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

    # What they show together.

    def _gather(self) -> None:
        """That the instances of one setting said little matters only if those of all did."""
        findings, parts = self.findings, [trial.findings for trial in self.trials]
        findings.counterexample = next(filter(None, (part.counterexample for part in parts)), None)
        findings.met = self._is_witnessed or any(part.met for part in parts)
        findings.defined = self._is_witnessed or any(part.defined for part in parts)
        findings.unable = next(filter(None, (part.unable for part in parts)), None)
        full = [
            part for part in parts if part.held and all(doubt.concern is not Concern.HOLLOW for doubt in part.doubts)
        ]
        findings.doubts += [d for part in parts for d in part.doubts if d.concern is not Concern.HOLLOW or not full]
        findings.held = [instance for part in parts for instance in part.held]
        findings.mpmath = sum(part.mpmath for part in parts)
        findings.lacking += min(full, key=lambda part: len(part.lacking)).lacking if full else []
        if self.trials and (integrated := self.trials[0].setting.integrated) and integrated.is_weaker:
            sentence = "the first four moments agree with the law that it concludes, and no more of that can be tested"
            findings.doubts.append(Doubt(Concern.OPEN_STATEMENT, sentence))

    def _judged(self, evidence: Evidence) -> Result:
        goal, findings, digits = self.goal, self.findings, self.options.digits
        found, reason = verdict(evidence)
        if found == "undecided" and not self.trials and self._obstacles:
            reason = self._obstacles[0]
        if found == "tested":
            reason = "; ".join([reason, *self._what_was_tried()])
        result = Result(goal, found, reason, held_fixed=held_fixed(goal), conditions=goal.side_conditions)
        screened = replace(findings, batches=[batch for trial in self.trials for batch in trial.findings.batches])
        indices = [symbol.data for symbol in goal.symbols if symbol.op == "index"]
        result.instances = screened.summary(digits, indices, is_ordered(goal))
        if found == "refuted":
            result.counterexample = self.counterexample()
        if result.passed:
            result.derivation, result.proof = evidence.derivation, evidence.proof
        return result

    def _what_was_tried(self) -> Iterator[str]:
        tested = [trial for trial in self.trials if trial.findings.held]
        integrated = [trial.setting.integrated for trial in tested if trial.setting.integrated]
        if any(isinstance(trial, OnOutcomes) for trial in tested):
            besides = "beside the Gaussian symbols, " if integrated else ""
            yield f"{besides}only distributions with finitely many outcomes were tried"
        if any(by_boundedness(each) is not each for each in lowered(self.goal).given):
            yield "what is sub-Gaussian was tried only as bounded by the root of its variance proxy"
        if integrated and all(each.coupling is Coupling.NONE for each in integrated) and integrated[0].may_depend:
            yield "the Gaussian symbols were tried only as independent ones"
        models = [
            model for trial in tested if trial.setting.modelled for model in trial.setting.modelled.models.values()
        ]
        if models:
            yield f"the functions and sets tried were of the kinds {', '.join(dict.fromkeys(m.kind for m in models))}"
