"""For a claim that passes: which hypotheses it needs, and how sharp its constant is."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from proofcheck.core.printing import text
from proofcheck.core.terms import Term
from proofcheck.display.counterexamples import in_one_line
from proofcheck.judge.checking import working
from proofcheck.judge.digests import goal_digest
from proofcheck.judge.examination import Examination
from proofcheck.judge.result import Options
from proofcheck.language.claims import Claim
from proofcheck.search.mends.fitting import best_constant, closed_forms, with_constants
from proofcheck.semantics.goal import Goal

_SHARP = 1e-3
"""A constant is sharp if an instance comes this close to it, relatively."""


def analyse(claim: Claim, options: Options) -> list[str]:
    """Sentences for `proofcheck show`."""
    if claim.probability is not None:
        return []
    options, names = replace(options, engines=("test",), replay=()), claim.names()
    goal = (claim.goal.lines() or [claim.goal])[-1]
    key, sentences = goal_digest(goal), []
    with working():
        for k, hypothesis in enumerate(goal.given):
            weaker = Goal(goal.statement, goal.given[:k] + goal.given[k + 1 :])
            sentences.append(_need(text(hypothesis, names), Examination(weaker, options, key, claim.instances)))
        return sentences + _sharpness(Examination(goal, options, key, claim.instances), names)


def _need(hypothesis: str, without_it: Examination) -> str:
    result = without_it.result()
    if result.counterexample:
        return f"{hypothesis} is needed: without it the claim fails at {in_one_line(result.counterexample)}"
    if without_it.malformation:
        return f"{hypothesis} is needed: without it {without_it.malformation.cause}"
    if result.passed:
        return f"{hypothesis} may not be needed: no counterexample was found without it"
    return f"whether {hypothesis} is needed is undecided: {result.reason}"


def _sharpness(examination: Examination, names: Mapping[Term, str]) -> list[str]:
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
