"""Connectives, which read from the left, and values under a condition."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np

from proofcheck.numbers.values import FALSE, MALFORMED, SOUND, TRUE, UNABLE, UNKNOWN, Array, Value
from proofcheck.ops.registry import Evaluation, Op, carried, like_first, shape
from proofcheck.terms import Term, node


def negated(value: Value) -> Value:
    truth = None if value.data is None else TRUE - value.data
    return Value(truth, value.state, margin=None if value.margin is None else -value.margin, cause=value.cause)


def conjunction(values: Iterable[Value], guarded: bool = True) -> Value:
    """If guarded, a false value hides those after it, and they are not computed when it hides them all."""
    outcome, margin, cause, unsure = np.array([TRUE]), None, None, None
    for value in values:
        following = value.outcome()
        if value.state is not None:
            doubt = np.where((value.state > UNABLE) | (guarded & (outcome == FALSE)), SOUND, value.state)
            unsure = doubt if unsure is None else np.maximum(unsure, doubt)
        if guarded:
            # Behind an unsettled guard, a fault may or may not be reached.
            reached = np.where((following > TRUE) & (outcome != TRUE), UNKNOWN, following)
            joined = np.where(reached > TRUE, reached, np.minimum(outcome, reached))
            outcome = np.where((outcome == FALSE) | (outcome > TRUE), outcome, joined)
        else:
            faulty = (outcome > TRUE) | (following > TRUE)
            outcome = np.where(faulty, np.maximum(outcome, following), np.minimum(outcome, following))
        if value.cause is not None and (cause is None or following.max() == MALFORMED):
            cause = value.cause
        if value.margin is not None:
            margin = value.margin if margin is None else np.minimum(margin, value.margin)
        if guarded and ((outcome == FALSE) | (outcome > TRUE)).all():
            break
    # What could not be computed may be undefined, and then so is the whole.
    return Value.of_outcome(outcome, margin, cause) if unsure is None else _hedged(outcome, unsure, margin, cause)


def _hedged(outcome: Array, unsure: Array, margin: Any, cause: Any) -> Value:
    value = Value.of_outcome(outcome, margin, cause)
    value.state = unsure if value.state is None else np.maximum(value.state, unsure)
    return value


def every(statements: Iterable[Term]) -> Term:
    return reduce(and_, statements)


def _cases(evaluate: Evaluation, term: Term) -> Value:
    condition, then, otherwise = term.args
    return evaluate(then if evaluate(condition).outcome()[0] == TRUE else otherwise)


def _iff(evaluate: Evaluation, term: Term) -> Value:
    left, right = map(evaluate, term.args)
    one_way = [negated(conjunction([a, negated(b)], guarded=False)) for a, b in ((left, right), (right, left))]
    return conjunction(one_way, guarded=False)


not_ = Op(
    "not",
    "u;~<0:a>",
    r"u;\neg <0:u>",
    "statement",
    evaluate=lambda evaluate, term: negated(evaluate(term.args[0])),
)

and_ = Op(
    "and",
    lambda p, q: "s;<0:s> & <1:u>" if p.op == "and" else "s;<0:u> & <1:u>",
    r"l;<0:r> \;\text{and}\; <1:r>",
    "statement",
    evaluate=lambda evaluate, term: conjunction(evaluate(part) for part in term.args),
)

or_ = Op(
    "or",
    "s;<0:u> | <1:u>",
    r"l;<0:r> \;\text{or}\; <1:r>",
    "statement",
    define=lambda p, q: not_(and_(not_(p), not_(q))),
)

implies = Op("implies", latex=r"l;<0:r> \implies <1:r>", kind="statement", define=lambda p, q: not_(and_(p, not_(q))))

iff = Op("iff", latex=r"l;<0:r> \iff <1:r>", kind="statement", evaluate=_iff)

steps = Op("steps", kind="statement", define=lambda *lines: every(lines), lowered=True)
"""A displayed derivation: each argument is a relation, whose right side is the next one's left."""

cases = Op(
    "cases",
    "l;<1:r> if <0:r> else <2:r>",
    r"\begin{cases} <1> & <0> \\ <2> & \text{otherwise} \end{cases}",
    shape=lambda condition, then, otherwise: shape(otherwise),
    evaluate=_cases,
    additive=True,
    pull=lambda pull, gradient, condition, *branches: cases(condition, *[pull(part, gradient) for part in branches]),
)
"""One of two values, by a condition on sizes alone. The other is not evaluated, and need not fit."""

where = Op(
    "where",
    "<0:a>",
    "<0:a>",
    shape=like_first,
    domain=lambda a, *conditions: list(conditions),
    value=lambda system, a, *conditions: a,
    magnitude=carried,
    linear=(0,),
    adjoint={0: lambda gradient, a, *conditions: node("where", gradient, *conditions)},
    numpy="<0:a>",
)
"""The first argument, defined only where the statements after it hold."""

after = Op(
    "after",
    "<0:a>",
    "<0:a>",
    shape=like_first,
    value=lambda system, a, original: a,
    magnitude=carried,
    linear=(0,),
    adjoint={0: lambda gradient, a, original: node("after", gradient, original)},
    numpy="<0:a>",
)
"""The first argument, defined only where the second is: a derivative keeps the domain of its function."""
