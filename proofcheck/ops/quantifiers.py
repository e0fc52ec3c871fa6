"""Quantifiers. Over an index they are finite; `semantics.quantified` frees the others where the logic allows."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from proofcheck.core.conditions import is_total
from proofcheck.core.meaning.logic import for_all, not_
from proofcheck.core.signature import sort_of
from proofcheck.core.symbols import is_size_symbol
from proofcheck.core.terms import SYMBOLS, Term, apart, bind, instantiate
from proofcheck.numbers.forms import rounded
from proofcheck.numbers.values import FALSE, MALFORMED, TIE_TRUE, TRUE, UNDEFINED, UNKNOWN, Array, Open, Value, worst
from proofcheck.ops.analysis.everywhere import always, trial_points
from proofcheck.ops.analysis.exact_instances import Finding, holds, row_by_row
from proofcheck.ops.analysis.pieces import piece_by_piece
from proofcheck.ops.analysis.space import Space
from proofcheck.ops.irrational.existence import has_solution
from proofcheck.ops.logic import conjunction
from proofcheck.ops.registry import Evaluation, implement

# Each costs an evaluation of the body on the whole batch.
_SCREENED_POINTS = 12


def _space_and_body(evaluate: Evaluation, term: Term) -> tuple[Space, Term]:
    """Quantifiers that follow each other make one space."""
    symbols: list[Term] = []
    while True:
        if term.op == "not" and term.args[0].op == "exists":
            symbol, body = term.args[0].args[0].args
            term = term if is_size_symbol(symbol) else for_all(bind(symbol, not_(body)))
        if term.op != "for_all" or is_size_symbol(term.args[0].args[0]):
            return Space(evaluate, symbols), term
        symbol, term = apart(term.args[0], *symbols)
        symbols.append(symbol)


def _is_defined_somewhere(space: Space, body: Term) -> bool:
    """Like a claim, a `for_all` speaks of the points where it is defined. It is not true for want of any."""
    if is_total(body) or any(holds(space.at(point[None]), body) for point in rounded(space.probes(_SCREENED_POINTS))):
        return True
    return bool(np.isin(space.at(trial_points(space, body))(body).outcome(), (TRUE, TIE_TRUE)).any())


def at_every_point(evaluate: Evaluation, term: Term) -> Finding:
    """Whether a `for_all` over matrices holds, at an exact instance."""
    space, body = _space_and_body(evaluate, term)
    if always(space, body) and _is_defined_somewhere(space, body):
        scattered = rounded(space.probes(_SCREENED_POINTS)[-2:-1])
        return Finding(TRUE, evidence=[(body, space.values(scattered))])
    points = trial_points(space, body)
    for row in np.flatnonzero(space.at(points)(body).outcome() == FALSE)[:1]:
        return Finding(FALSE, evidence=[(not_(body), space.values(points[row : row + 1]))])
    if space.count == 1 and (finding := piece_by_piece(space, body)) is not None:
        return finding
    if has_solution(evaluate, {slot: size for slot, (_, size) in space.blocks.items()}, not_(body)):
        return Finding(FALSE)
    names = " and ".join(symbol.data for symbol in space.symbols)
    return Finding(
        UNKNOWN,
        f"no bound and no value of {names} settled the statement about all or some {names} at an instance; "
        "an exists takes its value as witness=",
    )


def _fixed_parts(space: Space, term: Term, bound: frozenset[Term] = frozenset()) -> Iterator[Term]:
    """The greatest matrices in a term that depend on no bound symbol. Branches may not fit, and are left out."""
    if term.op == "bind":
        yield from _fixed_parts(space, term.args[1], bound | {term.args[0]})
    elif sort_of(term) == "matrix" and not space.varies(term) and bound.isdisjoint(term.free):
        yield term
    elif term.op != "cases" and term.op not in SYMBOLS:
        for arg in term.args:
            yield from _fixed_parts(space, arg, bound)


def _undefined_everywhere(space: Space, body: Term, unseen: Array) -> Array:
    """Of the instances at which no probe was defined, those where a part without the bound symbols is to blame."""
    if not unseen.any():
        return unseen
    state, _ = worst(*map(space.evaluate, dict.fromkeys(_fixed_parts(space, body))))
    blamed: Array = unseen & (False if state is None else state == UNDEFINED)
    return blamed


def _for_all(evaluate: Evaluation, term: Term) -> Value:
    symbol, body = term.args[0].args
    if is_size_symbol(symbol):
        return conjunction((inner(body) for inner in evaluate.over(symbol)), guarded=False)
    space, body = _space_and_body(evaluate, term)
    system, screening = evaluate.system, evaluate.system.measures_margins
    points = space.probes(_SCREENED_POINTS)
    least, malformed, cause = np.array([UNDEFINED]), np.array([False]), None
    for point in points if screening else system.lift(rounded(points)):
        value = space.at(point[None])(body)
        outcome = value.outcome()
        least, malformed = np.minimum(least, outcome), malformed | (outcome == MALFORMED)
        if value.state is not None and (cause is None or outcome.max() == MALFORMED):
            cause = value.cause
        # Zero is symmetric and much else, so only another point shows that the body is well formed.
        if not screening and least.max() <= TRUE and point.any():
            break
    undefined = _undefined_everywhere(space, body, least == UNDEFINED)
    faults = Value.of_outcome(np.where(malformed, MALFORMED, np.where(undefined, UNDEFINED, TRUE)), cause=cause)
    if screening:
        truth = np.where(least == FALSE, FALSE, UNKNOWN)
        return Value(truth, faults.state, margin=np.where(least == FALSE, -1.0, 0.0), cause=faults.cause)
    return row_by_row(evaluate, term, at_every_point, faults)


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
