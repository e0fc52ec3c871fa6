"""Connectives, and values under a condition."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from proofcheck.core.terms import Term
from proofcheck.numbers.values import FALSE, MALFORMED, SOUND, TIE_TRUE, TRUE, UNABLE, UNDEFINED, UNKNOWN, Value
from proofcheck.ops.registry import Evaluation, carried, implement


def negated(value: Value) -> Value:
    truth = None if value.data is None else TRUE - value.data
    return Value(truth, value.state, margin=None if value.margin is None else -value.margin, cause=value.cause)


def _both(left: int, right: int, guarded: bool) -> int:
    """The outcome of a conjunction. Either part makes it false, even where the other is undefined."""
    if left == MALFORMED or (right == MALFORMED and (left == TRUE or not guarded)):
        return MALFORMED
    if FALSE in (left, right):
        return FALSE
    if max(left, right) <= TRUE:
        return min(left, right)
    # One part has no value, so the whole is false or undefined, and it is unknown which if the other may be false.
    is_surely_reached = left >= TRUE or not guarded
    return UNDEFINED if min(left, right) >= TIE_TRUE and is_surely_reached else UNKNOWN


_OUTCOMES = range(MALFORMED + 1)
_BOTH = {
    guarded: np.array([[_both(left, right, guarded) for right in _OUTCOMES] for left in _OUTCOMES])
    for guarded in (False, True)
}
_REACHES_FURTHER = np.array([outcome not in (FALSE, MALFORMED) for outcome in _OUTCOMES])


def conjunction(values: Iterable[Value], guarded: bool = True) -> Value:
    """If guarded, a false value hides those after it, and they are not computed when it hides them all."""
    outcome, margin, cause, unsure = np.array([TRUE]), None, None, None
    for value in values:
        following = value.outcome()
        outcome = _BOTH[guarded][outcome, following]
        if value.state is not None:
            doubt = np.where(value.state > UNABLE, SOUND, value.state)
            unsure = doubt if unsure is None else np.maximum(unsure, doubt)
        if value.cause is not None and (cause is None or following.max() == MALFORMED):
            cause = value.cause
        if value.margin is not None:
            own = value.margin if value.state is None else np.where(following > TRUE, 1, value.margin)
            margin = own if margin is None else np.minimum(margin, own)
        if guarded and not np.count_nonzero(_REACHES_FURTHER[outcome]):
            break
    whole = Value.of_outcome(outcome, margin, cause)
    if unsure is not None:
        # What could not be computed may be undefined, and then so is the whole, unless another part is false.
        unsure = np.where(outcome == FALSE, SOUND, unsure)
        whole.state = unsure if whole.state is None else np.maximum(whole.state, unsure)
    return whole


def _cases(evaluate: Evaluation, term: Term) -> Value:
    condition, then, otherwise = term.args
    return evaluate(then if evaluate(condition).outcome()[0] == TRUE else otherwise)


def _iff(evaluate: Evaluation, term: Term) -> Value:
    left, right = map(evaluate, term.args)
    one_way = [negated(conjunction([a, negated(b)], guarded=False)) for a, b in ((left, right), (right, left))]
    return conjunction(one_way, guarded=False)


implement("not", r"u;\neg <0:u>", evaluate=lambda evaluate, term: negated(evaluate(term.args[0])))
implement("and", r"l;<0:r> \;\text{and}\; <1:r>", evaluate=lambda evaluate, term: conjunction(map(evaluate, term.args)))
implement("or", r"l;<0:r> \;\text{or}\; <1:r>")
implement("implies", r"l;<0:r> \implies <1:r>")
implement("iff", r"l;<0:r> \iff <1:r>", evaluate=_iff)
implement("has_value", r"r;<0:s> \text{ exists}")
implement("cases", r"\begin{cases} <1> & <0> \\ <2> & \text{otherwise} \end{cases}", evaluate=_cases)
for name in ("where", "after", "through_kinks", "symmetric_change", "covariance", "exchanged"):
    implement(name, "<0:a>", value=lambda system, a, *others: a, magnitude=carried, numpy="<0:a>")
