"""Examining a claim about unknown functions or sets: on explicit ones, one family after another, and then on tables."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from proofcheck.budgets.evidence import Deciding
from proofcheck.budgets.functions import Models
from proofcheck.core.signature import Unsupported
from proofcheck.core.terms import Term, names_in, subterms
from proofcheck.derive import may_be_derived
from proofcheck.display.latex import latex
from proofcheck.judge.examination import Examination, is_ordered
from proofcheck.judge.function_words import partial_function, prox_without_convexity
from proofcheck.judge.malformations import Malformation, found_malformation
from proofcheck.judge.narrowness import Tried, narrowness
from proofcheck.judge.notes import held_fixed
from proofcheck.judge.proving import Task
from proofcheck.judge.result import Result
from proofcheck.judge.thinness import forced_equation
from proofcheck.judge.trials import each_trial
from proofcheck.judge.verdicts import Evidence, verdict
from proofcheck.search.evidence.doubts import Concern, Doubt
from proofcheck.search.hunt import Hunt
from proofcheck.search.models.choices import Round, rounds
from proofcheck.search.models.evolution import evolutions, toward_hypotheses
from proofcheck.search.sampling.sizes import SizeSpace
from proofcheck.search.tables import refuting as tables
from proofcheck.semantics.counterexample import described
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.models.model import SEPARATOR, Unfit, is_parameter
from proofcheck.semantics.models.piecewise import Folded, PiecewiseQuadratic
from proofcheck.semantics.models.stored import restored, with_functions
from proofcheck.semantics.models.translation import Modelled


@dataclass
class OnModels(Examination):
    """The search on one choice of models. Its goal is about matrices, and is neither proved nor derived."""

    is_most_general: bool = False
    """Whether its models are those that are followed to long horizons."""

    def proves(self, goal: Goal) -> bool:
        """Only what does not depend on the models, of which the prover knows nothing."""
        given = tuple(hypothesis for hypothesis in goal.given if not _is_of_a_model(hypothesis))
        return not _is_of_a_model(goal.statement) and super().proves(Goal(goal.statement, given))

    def _reach_hypotheses(self, hunt: Hunt) -> None:
        """Steering meets most hypotheses. The general solvers would face all the parameters, so they come last."""
        if not hunt.solver.draws_suffice():
            hunt.examine(toward_hypotheses(hunt.proposer, hunt.effort))
        hunt.witness()
        if not hunt.findings.defined:
            hunt.examine(hunt.solver.by_equations())
            hunt.witness()

    def _pursue(self, hunt: Hunt) -> None:
        hunt.examine(evolutions(hunt.proposer, hunt.effort, far=self.is_most_general))


class _Trial:
    """One round, as far as it has been searched."""

    def __init__(self, whole: Examination, modelled: Modelled, goal: Goal, replay: tuple[dict[str, Any], ...] = ()):
        self.modelled = modelled
        options = replace(whole.options, replay=replay)
        self.examination = OnModels(goal, options, whole.key, whole.draw, shrink=whole.shrink, proofs=whole.proofs)
        self.examination.batches = Models.BATCHES
        self.hunt = self.examination.hunt()
        self.findings = self.hunt.findings

    @property
    def is_piecewise(self) -> bool:
        return any(isinstance(model, PiecewiseQuadratic | Folded) for model in self.modelled.models.values())

    def counterexample(self, digits: int) -> dict[str, Any]:
        assert self.findings.counterexample is not None
        found = described(self.examination.goal, self.findings.counterexample, digits)
        return with_functions(found, self.modelled, latex)


class FunctionExamination:
    """It fills in the findings and the malformation of the examination that it serves."""

    def __init__(self, whole: Examination) -> None:
        self.whole, self.goal, self.options = whole, whole.goal, whole.options
        self.findings = whole.findings
        self.trials: list[_Trial] = []
        self._obstacle = ""
        """Why a choice of models could not serve."""
        self._waiting = self._new_trials()

    def result(self, task: Task) -> Result:
        whole, goal = self.whole, self.goal
        if whole.probability is not None:
            raise Unsupported("probability= needs a generator for every symbol, and none draws a function or a set")
        if reason := partial_function(goal, whole.proves):
            return Result(goal, "undecided", reason)
        evidence = Evidence(self.findings, whole.tests)
        whole.malformation = prox_without_convexity(goal, self._is_refuted)
        if whole.malformation is None:
            self._run_engines(evidence, task)
            whole.malformation = self._malformation()
        evidence.malformation = whole.malformation
        return self._judged(evidence)

    def _is_refuted(self, goal: Goal) -> bool:
        options = replace(self.options, engines=("test",), replay=())
        return Examination(goal, options, self.whole.key, shrink=False).result().verdict == "refuted"

    # The rounds.

    def _new_trials(self) -> Iterator[_Trial]:
        for stored in self.options.replay:
            try:
                modelled, point = restored(self.goal, stored)
                replayed = _Trial(self.whole, modelled, modelled.goal, (point,))
            except (KeyError, TypeError, ValueError, Unfit):
                continue  # It has no models, or they no longer fit the claim.
            if replayed.findings.is_closed:
                yield replayed
        for found in rounds(self.goal):
            if isinstance(found, Round):
                yield _Trial(self.whole, found.modelled, found.goal)
            else:
                self._obstacle = str(found)

    def _each_trial(self) -> Iterator[_Trial]:
        return each_trial(self.trials, self._waiting, self._is_closed)

    def _is_closed(self) -> bool:
        return self.findings.is_closed or any(trial.findings.is_closed for trial in self.trials)

    def _run_engines(self, evidence: Evidence, task: Task) -> None:
        whole, options = self.whole, self.options
        self.findings.counterexample = tables.replayed(self.goal, options.replay, whole.rng, options.digits)
        first = next((trial for trial in self._each_trial() if trial.findings.defined), None)
        if "prove" in options.engines and not self._is_closed():
            attempt = whole.attempt(task)
            evidence.proof, evidence.obstacle = attempt.proof, attempt.obstacle
        if whole.tests and evidence.proof and first is not None:
            first.examination.test(first.hunt, thoroughly=False)
        elif whole.tests:
            self._test_thoroughly()
        self._gather()
        if not self.findings.defined and not self._is_closed():
            self.findings.held = tables.witnesses(self.goal, whole.rng, options.digits)
            self.findings.defined = bool(self.findings.held)
            self.findings.met |= self.findings.defined
        if "derive" in options.engines and not self._is_closed() and self.findings.defined:
            evidence.derivation = self._derivation(briefly=bool(evidence.proof))
        if not (evidence.proof or evidence.derivation or self._is_closed()):
            self._doubt_narrow_models()

    def _doubt_narrow_models(self) -> None:
        tried = [Tried(trial.modelled, trial.hunt) for trial in self.trials if trial.findings.held]
        if tried and (doubt := narrowness(tried)):
            self.findings.doubts.append(doubt)

    def _test_thoroughly(self) -> None:
        """All families are surveyed before any is searched at length."""
        usable = [trial for trial in list(self._each_trial()) if trial.findings.met]
        usable.sort(key=lambda trial: not trial.is_piecewise)
        instances = self.options.instances or Deciding.INSTANCES * self.options.effort
        for place, trial in enumerate(usable):
            if not self._is_closed():
                examination = trial.examination
                examination.is_most_general = place == 0 or trial.is_piecewise
                examination.options = replace(
                    examination.options, instances=len(range(place, instances, len(usable))) or 1
                )
                examination.test(trial.hunt, thoroughly=True)
        if not self._is_closed():
            options = self.options
            self.findings.counterexample = tables.counterexample(
                self.goal, self.whole.rng, options.digits, options.effort
            )

    def _derivation(self, briefly: bool) -> dict[str, Any] | None:
        if not may_be_derived(self.goal):
            return None
        # SymPy loads only when there is an identity to derive.
        from proofcheck.derive.derivation import derive

        space = SizeSpace(self.goal.symbols, self.goal.hypotheses, self.whole.rng)
        found = derive(self.goal, space.near, briefly, alone=not self.whole.tests)
        return found if isinstance(found, dict) else None

    # What the rounds show together.

    def _gather(self) -> None:
        """A doubt about one family stands. But that its instances said little matters only if those of all did."""
        findings, parts = self.findings, [trial.findings for trial in self.trials]
        findings.counterexample = next(filter(None, (part.counterexample for part in (findings, *parts))), None)
        findings.met = findings.is_closed or any(part.met for part in parts)
        findings.defined = findings.is_closed or any(part.defined for part in parts)
        findings.unable = next(filter(None, (part.unable for part in parts)), None)
        tested = [part for part in parts if part.held]
        full = [part for part in tested if not any(doubt.concern is Concern.HOLLOW for doubt in part.doubts)]
        for doubt in (doubt for part in parts for doubt in part.doubts):
            if doubt.concern is not Concern.HOLLOW or not full:
                findings.doubts.append(_without_parameters(doubt))
        findings.held = [instance for part in tested for instance in part.held]
        findings.mpmath = sum(part.mpmath for part in parts)
        findings.lacking = min((part.lacking for part in full), key=len, default=[])

    def _malformation(self) -> Malformation | None:
        for trial in self.trials:
            if found := found_malformation(trial.examination.goal, trial.findings):
                return Malformation(found.cause) if found.mend and _is_of_a_model(found.mend) else found
        return self._hidden_equation()

    def _hidden_equation(self) -> Malformation | None:
        """One that is forced in the parameters of a model may not be for other functions, and is only a doubt."""
        trial = next((trial for trial in self.trials if trial.findings.defined), None)
        if trial is None or all(condition.op == "differentiable" for condition in self.goal.side_conditions):
            return None
        found = forced_equation(trial.hunt, trial.examination.proves)
        if isinstance(found, Malformation) and found.mend is not None and not _is_of_a_model(found.mend):
            return found
        if found is not None:
            sentence = "the statement seems to be defined only where an equation holds that the hypotheses do not give"
            self.findings.doubts.append(Doubt(Concern.THIN_DOMAIN, sentence))
        return None

    def _judged(self, evidence: Evidence) -> Result:
        goal, findings, digits = self.goal, self.findings, self.options.digits
        found, reason = verdict(evidence)
        if found == "undecided" and not self.trials and not findings.met:
            reason = f"no explicit function could stand in, since {self._obstacle}"
        if found == "tested" and (kinds := self._kinds_tested()):
            reason += f"; the functions and sets tried were of the kinds {', '.join(kinds)}"
        result = Result(goal, found, _in_the_claims_names(reason), held_fixed=held_fixed(goal))
        result.conditions = goal.side_conditions
        screened = replace(findings, batches=[batch for trial in self.trials for batch in trial.findings.batches])
        indices = [symbol.data for symbol in goal.symbols if symbol.op == "index"]
        result.instances = screened.summary(digits, indices, is_ordered(goal))
        if found == "refuted":
            assert findings.counterexample is not None
            source = next((one for one in self.trials if one.findings.counterexample is findings.counterexample), None)
            result.counterexample = (
                source.counterexample(digits) if source else described(goal, findings.counterexample, digits)
            )
        if result.passed:
            result.derivation, result.proof = evidence.derivation, evidence.proof
        return result

    def _kinds_tested(self) -> list[str]:
        tested = [trial for trial in self.trials if trial.findings.held]
        return list(dict.fromkeys(model.kind for trial in tested for model in trial.modelled.models.values()))


def _is_of_a_model(term: Term) -> bool:
    return any(map(is_parameter, names_in(term))) or any(part.op == "steer" for part in subterms(term))


def _without_parameters(doubt: Doubt) -> Doubt:
    """They mean nothing to a reader."""
    if doubt.concern is not Concern.UNCERTIFIED_VIOLATION or SEPARATOR not in doubt.sentence:
        return doubt
    sentence = "the statement fails for an explicit function, and whether that meets the hypotheses is not settled"
    return Doubt(doubt.concern, sentence)


def _in_the_claims_names(sentence: str) -> str:
    """A position that is out of range for a parameter of `f[k]` is so for `f[k]`."""
    return re.sub(rf"{SEPARATOR}\w+(?=\[)", "", sentence)
