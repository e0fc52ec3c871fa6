"""Instances at which the statement is false and a hypothesis is not settled. One may be a counterexample."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.signature import lower
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import certified
from proofcheck.numbers.values import FALSE, TIE_FALSE, TIE_TRUE, TRUE, UNKNOWN, Open
from proofcheck.semantics.certifier import evaluator_for
from proofcheck.semantics.evaluator import Cause, Evaluator
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance

_SMALLEST, _LARGEST = 1 / 64, 8


def is_moderate(instance: Instance) -> bool:
    """Whether no entry is so large or so small as to hide a true difference beyond all digits."""
    entries = (entry for matrix in instance.values.values() for entry in matrix.flat if entry)
    return all(entry.height_bits() < 1000 and _SMALLEST <= abs(float(entry)) <= _LARGEST for entry in entries)


def open_hypothesis(goal: Goal, instance: Instance, digits: int) -> Term | None:
    """A hypothesis that may hold, as written, at an instance where none fails and the statement certainly does."""
    with certified(digits) as system:
        evaluate = evaluator_for(system, [instance])
        if evaluate(goal.conclusion).outcome()[0] != FALSE:
            return None
        unsettled = [hypothesis for hypothesis in goal.hypotheses if evaluate(hypothesis).outcome()[0] != TRUE]
        if unsettled and all(_may_hold(evaluate, hypothesis, instance) for hypothesis in unsettled):
            return next((one for one in goal.given if unsettled[0] in conjuncts(lower(one))), unsettled[0])
    return None


def _may_hold(evaluate: Evaluator, hypothesis: Term, instance: Instance) -> bool:
    """A tie leans the way that equality would decide, unless a saturated function, such as tanh(1000), explains it."""
    value = evaluate(hypothesis)
    outcome = value.outcome()[0]
    if outcome == UNKNOWN and isinstance(value.cause, Open):
        return True
    if outcome == UNKNOWN and isinstance(value.cause, Cause) and isinstance(value.cause.reason, Term):
        condition = value.cause.reason
        # A divisor that agrees with zero to every digit most likely leaves the hypothesis undefined.
        if condition.free <= hypothesis.free and evaluate(condition).outcome()[0] == TIE_FALSE:
            return False
    return outcome in (UNKNOWN, TIE_TRUE) and is_moderate(instance)
