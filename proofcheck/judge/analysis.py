"""For a claim that passes: which hypotheses it needs, and how sharp its constant is."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from proofcheck.core.printing import text
from proofcheck.judge.checking import working
from proofcheck.judge.examination import Examination
from proofcheck.judge.result import Options
from proofcheck.language.claims import Claim
from proofcheck.search.fitting import best_constant, closed_forms, with_constants
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance

_SHARP = 1e-3


def analyse(claim: Claim, options: Options, key: str = "") -> list[str]:
    """Sentences for `proofcheck show`."""
    options, names = replace(options, engines=("test",), replay=()), claim.names()
    goal = (claim.goal.lines() or [claim.goal])[-1]
    sentences = []
    with working():
        for k, hypothesis in enumerate(goal.given if claim.probability is None else ()):
            weaker = Goal(goal.statement, goal.given[:k] + goal.given[k + 1 :])
            result, shown = Examination(weaker, options, key, claim.instances).result(), text(hypothesis, names)
            if result.counterexample:
                sentences.append(
                    f"{shown} is needed: without it the claim fails at {Instance.from_json(result.counterexample)}"
                )
            elif result.verdict == "malformed":
                sentences.append(f"{shown} is needed: without it {result.reason.partition('; add')[0]}")
            elif result.passed:
                sentences.append(f"{shown} may not be needed: no counterexample was found without it")
            else:
                sentences.append(f"whether {shown} is needed is undecided: {result.reason}")
        if claim.probability is None:
            sentences += _sharpness(Examination(goal, options, key, claim.instances), names)
    return sentences


def _sharpness(examination: Examination, names: Any) -> list[str]:
    goal = examination.goal
    constant = best_constant(goal, examination.rng, examination.draw)
    if constant is None:
        return []
    if abs(constant.best / constant.written - 1) < _SHARP:
        return [f"the constant {constant.written} is sharp: an instance reaches {constant.best:.4g}"]
    form = next((f" = {text(form)}" for form in closed_forms(constant.best) if form.op != "number"), "")
    reached = f"the best that an instance reaches is {constant.best:.4g}{form}"
    for statement in with_constants(goal.statement, constant):
        if replace(examination, goal=Goal(statement, goal.given), shrink=False).result().passed:
            return [
                f"the constant {constant.written} is not sharp: {reached}",
                f"it also holds as {text(statement, names)}",
            ]
    return [f"the constant {constant.written} may not be sharp: {reached}"]
