"""Quantifiers. Over an index they are finite; `semantics.quantified` frees the others where the logic allows."""

from __future__ import annotations

import numpy as np

from proofcheck.core.meaning.logic import for_all, not_
from proofcheck.core.terms import Term, apart, bind, instantiate
from proofcheck.numbers.forms import rounded
from proofcheck.numbers.values import FALSE, MALFORMED, TIE_TRUE, TRUE, UNDEFINED, UNKNOWN, Open, Value
from proofcheck.ops.establishing.everywhere import always, trial_points
from proofcheck.ops.establishing.instances import Finding, row_by_row
from proofcheck.ops.establishing.space import Space
from proofcheck.ops.logic import conjunction
from proofcheck.ops.registry import Evaluation, implement

_SCREENED_POINTS = 12


def _space_and_body(evaluate: Evaluation, term: Term) -> tuple[Space, Term]:
    """Quantifiers that follow each other make one space."""
    symbols: list[Term] = []
    while True:
        if term.op == "not" and term.args[0].op == "exists":
            symbol, body = term.args[0].args[0].args
            term = for_all(bind(symbol, not_(body))) if symbol.op != "index" else term
        if term.op != "for_all" or term.args[0].args[0].op == "index":
            return Space(evaluate, symbols), term
        symbol, term = apart(term.args[0], *symbols)
        symbols.append(symbol)


def at_every_point(evaluate: Evaluation, term: Term) -> Finding:
    space, body = _space_and_body(evaluate, term)
    if always(space, body):
        return Finding(TRUE, evidence=[(body, space.values(rounded(space.probes(_SCREENED_POINTS)[-2:-1])))])
    points = trial_points(space, body)
    for row in np.flatnonzero(space.at(points)(body).outcome() == FALSE)[:1]:
        return Finding(FALSE, evidence=[(not_(body), space.values(points[row : row + 1]))])
    names = " and ".join(symbol.data for symbol in space.symbols)
    return Finding(
        UNKNOWN,
        f"no bound and no value of {names} settled the statement about all or some {names} at an instance; "
        "an exists takes its value as witness=",
    )


def _for_all(evaluate: Evaluation, term: Term) -> Value:
    symbol, body = term.args[0].args
    if symbol.op == "index":
        return conjunction((inner(body) for inner in evaluate.over(symbol)), guarded=False)
    space, body = _space_and_body(evaluate, term)
    system, screening = evaluate.system, evaluate.system.measures_margins
    points = space.probes(_SCREENED_POINTS)
    least, fault, cause = np.array([UNDEFINED]), np.array([False]), None
    for point in points if screening else system.lift(rounded(points)):
        value = space.at(point[None])(body)
        outcome = value.outcome()
        least, fault = np.minimum(least, outcome), fault | (outcome == MALFORMED)
        cause = value.cause if value.state is not None and (cause is None or outcome.max() == MALFORMED) else cause
        if not screening and least.max() <= TRUE and point.any():
            break
    # Like a claim, it speaks of the points where it is defined; where none was seen, it is not met.
    faults = Value.of_outcome(np.where(fault, MALFORMED, np.where(least > TRUE, least, TRUE)), cause=cause)
    if screening:
        truth = np.where(least == FALSE, FALSE, UNKNOWN)
        return Value(truth, faults.state, margin=np.where(least == FALSE, -1.0, 0.0), cause=faults.cause)
    return row_by_row(evaluate, term, at_every_point, *[faults] * (faults.state is not None))


def _witnessed(evaluate: Evaluation, term: Term) -> Value:
    """A witness can only show that there is one. Where it fails or is undefined, the statement is open."""
    binder, witness = term.args
    value = evaluate(instantiate(binder, witness))
    outcome = value.outcome()
    works = (outcome == TRUE) | (outcome == TIE_TRUE)
    if works.all():
        return Value(outcome, margin=value.margin)
    if evaluate.system.measures_margins:
        margin = None if value.margin is None else np.where(outcome > TRUE, -1, value.margin)
        return Value(np.where(works, TRUE, np.where(outcome == UNKNOWN, UNKNOWN, FALSE)), margin=margin)
    if not ((outcome == FALSE) | (outcome > TRUE)).any():
        return value
    fault = "fails" if (outcome == FALSE).any() else "is not defined"
    why = f"the witness for {binder.args[0].data} {fault} at an instance, which leaves open whether another value works"
    return Value(np.where(works, outcome, UNKNOWN), cause=Open(why))


implement("for_all", r"l;\forall <0.0>:\ <0.1:l>", evaluate=_for_all)
implement("exists", r"l;\exists <0.0>:\ <0.1:l>")
implement("witnessed", r"l;\exists <0.0>:\ <0.1:l> \quad \left(\text{take } <0.0> = <1>\right)", evaluate=_witnessed)
