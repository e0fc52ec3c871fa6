"""Quantifiers. Over an index they are finite; `semantics.quantified` frees the others where the logic allows."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from proofcheck.budgets.analysis import ForAll
from proofcheck.core.conditions import AT_ZERO, conditions_of, is_total
from proofcheck.core.meaning.logic import for_all, not_
from proofcheck.core.signature import lower, unfold
from proofcheck.core.symbols import is_size_symbol
from proofcheck.core.terms import Term, apart, bind, instantiate
from proofcheck.numbers.forms import rounded
from proofcheck.numbers.values import (
    DOUBTFUL,
    FALSE,
    MALFORMED,
    TIE_TRUE,
    TRUE,
    UNDEFINED,
    UNKNOWN,
    Array,
    Open,
    Value,
)
from proofcheck.ops.analysis.elimination import by_elimination
from proofcheck.ops.analysis.everywhere import always, trial_points
from proofcheck.ops.analysis.exact_instances import Finding, row_by_row
from proofcheck.ops.analysis.pieces import piece_by_piece
from proofcheck.ops.analysis.space import Space
from proofcheck.ops.irrational.existence import has_solution
from proofcheck.ops.logic import conjunction
from proofcheck.ops.registry import Evaluation, computed_by_definition, implement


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

    def is_defined_at(points: Array) -> bool:
        state = space.at(points)(body).state
        return state is None or bool((state <= DOUBTFUL).any())

    if is_total(body) or any(is_defined_at(point[None]) for point in rounded(space.probes(ForAll.SCREENED_POINTS))):
        return True
    return is_defined_at(trial_points(space, body))


def at_every_point(evaluate: Evaluation, term: Term) -> Finding:
    """Whether a `for_all` over matrices holds, at an exact instance."""
    space, body = _space_and_body(evaluate, term)
    is_defined = _is_defined_somewhere(space, body)
    if not is_defined and any(always(space, condition, False) for condition in _side_conditions(body)):
        return Finding(UNDEFINED)
    if is_defined and always(space, body):
        scattered = rounded(space.probes(ForAll.SCREENED_POINTS)[-2:-1])
        return Finding(TRUE, evidence=[(body, space.values(scattered))])
    if finding := _failing(space, body, trial_points(space, body)):
        return finding
    if (solved := by_elimination(space, not_(body))) and (finding := _failing(space, body, np.array(solved))):
        return finding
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


def _failing(space: Space, body: Term, points: Array) -> Finding | None:
    for row in np.flatnonzero(space.at(points)(body).outcome() == FALSE)[:1]:
        return Finding(FALSE, evidence=[(not_(body), space.values(points[row : row + 1]))])
    return None


def _side_conditions(term: Term, bound: frozenset[Term] = frozenset()) -> Iterator[Term]:
    """Those that mention no symbol bound inside the term. Branches are left out, since one may not be reached."""
    if term.op == "bind":
        yield from _side_conditions(term.args[1], bound | {term.args[0]})
    elif term.op != "cases" and term.op not in AT_ZERO and not is_total(term):
        for part in (lower(unfold(term)),) if computed_by_definition(term.op) else term.args:
            yield from _side_conditions(part, bound)
        stated = (condition.statement for condition in conditions_of(term) if not condition.required)
        yield from (statement for statement in stated if bound.isdisjoint(statement.free))


def _undefined_everywhere(space: Space, body: Term, unseen: Array) -> Array:
    """Of the instances at which no probe was defined, those where a condition without the bound symbols fails."""
    failing = np.array([False])
    for condition in dict.fromkeys(_side_conditions(body) if unseen.any() else ()):
        if not space.varies(condition):
            failing = failing | (space.evaluate(condition).outcome() == FALSE)
    blamed: Array = unseen & failing
    return blamed


def _for_all(evaluate: Evaluation, term: Term) -> Value:
    symbol, body = term.args[0].args
    if is_size_symbol(symbol):
        return conjunction((inner(body) for inner in evaluate.over(symbol)), guarded=False)
    space, body = _space_and_body(evaluate, term)
    system, screening = evaluate.system, evaluate.system.measures_margins
    points = space.probes(ForAll.SCREENED_POINTS)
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
