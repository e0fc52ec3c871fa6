"""Critical points, extrema and saddles.

As written, each takes the function and then its variables. Lowered, the function is bound over new symbols and the
variables have become its point, so that substitution moves the point and leaves the function alone.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
from flint import fmpq

from proofcheck.numbers.certified import midpoint
from proofcheck.numbers.forms import zeros
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import FALSE, TRUE, UNKNOWN, Array, Value, worst
from proofcheck.ops.arithmetic import zeros_like
from proofcheck.ops.calculus import grad
from proofcheck.ops.derivatives import owner
from proofcheck.ops.establishing.instances import Finding, row_by_row
from proofcheck.ops.establishing.nearby import Curve, Landscape
from proofcheck.ops.establishing.screening import curvatures
from proofcheck.ops.establishing.space import Space, matrices_of
from proofcheck.ops.indexed import over
from proofcheck.ops.logic import and_, every
from proofcheck.ops.quantifiers import at_every_point, fits_as_value, for_all
from proofcheck.ops.registry import Evaluation, Op, like_first, lower, scalars, shape, unfold
from proofcheck.ops.relations import eq, le
from proofcheck.ops.substitution import subs
from proofcheck.ops.symbols import depth_of, member, var
from proofcheck.terms import ONE, Term, apart, bind, fresh, substitute

_SMALL_STEP = fmpq(1, 2**12)
_CLEAR_CURVATURE = 1e-4


def point_of(place: Term) -> Term:
    return place.args[0] if place.op == "path" else place


def at_point(binder: Term, *places: Term) -> Term:
    symbols, function = _function(binder, *places)
    return substitute(function, dict(zip(symbols, map(point_of, places), strict=True)))


def _stationary(function: Term, *places: Term) -> Term:
    def flat(matrix: Term) -> Term:
        return eq(grad(function, matrix), zeros_like(matrix))

    def equations(target: Term) -> Term:
        if target.op not in ("family", "chain"):
            return flat(target)
        return for_all(over("l", ONE, depth_of(target), lambda at: flat(member(target, at)), function, target))

    return every(equations(point_of(place)) for place in places)


def stationary_at(binder: Term, *places: Term) -> Term:
    """That the gradient of a bound function is zero at the point, lowered."""
    symbols, function = _function(binder, *places)
    return substitute(lower(critical(function, *symbols)), dict(zip(symbols, map(point_of, places), strict=True)))


def _bound(function: Term, *places: Term) -> Term:
    symbols: list[Term] = []
    for target in map(point_of, places):
        model = var(f"{owner(target).data}'", *shape(target)) if target.op == "member" else target
        symbols.append(fresh(model, function, *places, *symbols))
    pairs = [part for place, symbol in zip(places, symbols, strict=True) for part in (point_of(place), symbol)]
    return reduce(lambda body, symbol: bind(symbol, body), reversed(symbols), lower(subs(function, *pairs)))


def _function(binder: Term, *places: Term) -> tuple[list[Term], Term]:
    """The bound symbols, renamed away from those of the point, and the function of them."""
    symbols: list[Term] = []
    while binder.op == "bind":
        symbol, binder = apart(binder, *places, *symbols)
        symbols.append(symbol)
    return symbols, binder


def _no_lower_point(*args: Term) -> Term:
    symbols, function = _function(*args)
    return reduce(lambda body, symbol: for_all(bind(symbol, body)), reversed(symbols), le(at_point(*args), function))


def _coordinates(evaluate: Evaluation, values: Sequence[Term]) -> Array | None:
    """For a batch, a row for each instance; None unless all are defined."""
    parts = [evaluate(matrix) for value in values for matrix in matrices_of(evaluate, value)]
    if any(part.data is None for part in parts):
        return None
    count = max(len(part.data) for part in parts)
    return np.hstack([np.broadcast_to(p.data.reshape(len(p.data), -1), (count, p.data[0].size)) for p in parts])


def _hints(evaluate: Evaluation, places: Sequence[Term]) -> list[Curve]:
    """The user's curve, for positive and for negative t."""
    if any(place.op != "path" for place in places):
        return []
    rows = [_coordinates(evaluate, row) for row in zip(*[place.args[1:] for place in places], strict=True)]
    known = [row for row in rows if row is not None]
    if len(known) < len(rows):
        return []
    curve = entrywise(midpoint, np.vstack(known))
    return [curve, curve * np.resize([-1, 1], (len(curve), 1)).astype(object)]


def _landscape(evaluate: Evaluation, term: Term) -> Landscape:
    binder, *places = term.args
    symbols, function = _function(binder, *places)
    origin = _coordinates(evaluate, list(map(point_of, places)))
    assert origin is not None
    return Landscape(Space(evaluate, symbols, origin[0]), function)


def _extremum(landscape: Landscape, term: Term, sign: int) -> Finding:
    """Whether the sign times the function has a local minimum."""
    space = landscape.space
    found = landscape.descent(sign, _hints(space.evaluate, term.args[1:]))
    if found is False:
        return Finding(
            UNKNOWN,
            f"at an instance, no curve of {'de' if sign > 0 else 'a'}scent was found and no bound shows that there "
            "is none; give the direction of one as witness=",
        )
    curve = zeros(1, space.count) + 1 if found is True else found
    step = sum(row * _SMALL_STEP ** (k + 1) for k, row in enumerate(curve))
    here, there = sign * at_point(*term.args), sign * landscape.function
    truth, comparison = (TRUE, le(here, there)) if found is True else (FALSE, le(there, here))
    return Finding(truth, evidence=[(comparison, space.values((space.origin + step)[None]))])


def _local(sign: int, evaluate: Evaluation, term: Term) -> Finding:
    return _extremum(_landscape(evaluate, term), term, sign)


def _neither(evaluate: Evaluation, term: Term) -> Finding:
    landscape, findings = _landscape(evaluate, term), []
    for sign in (1, -1):
        findings.append(_extremum(landscape, term, sign))
        if findings[-1].truth == TRUE:
            return findings[-1]._replace(truth=FALSE)
    proofs = [proof for finding in findings for proof in finding.evidence]
    return next((finding for finding in findings if finding.truth == UNKNOWN), Finding(TRUE, evidence=proofs))


def _global(evaluate: Evaluation, term: Term) -> Finding:
    landscape = _landscape(evaluate, term)
    nearby = _extremum(landscape, term, 1)
    if nearby.truth == FALSE or landscape.least_everywhere(1):
        return nearby
    finding = at_every_point(evaluate, lower(unfold(term)))
    return finding._replace(why="at an instance, no lower point was found and no bound shows that there is none")


def _evaluation(
    decide: Callable[[Evaluation, Term], Finding], margin: Callable[[Array, Array], Array]
) -> Callable[[Evaluation, Term], Value]:
    """In floats, the margin comes from the least and the greatest curvature."""

    def evaluate_at_points(evaluate: Evaluation, term: Term) -> Value:
        binder, *places = term.args
        points = list(map(point_of, places))
        parts = [evaluate(at_point(*term.args)), *[evaluate(x) for p in points for x in matrices_of(evaluate, p)]]
        if not evaluate.system.measures_margins:
            return row_by_row(evaluate, term, decide, *parts)
        state, cause = worst(*parts)
        origins = _coordinates(evaluate, points)
        if origins is None or parts[0].data is None:
            return Value(None, state, cause=cause)
        symbols, function = _function(binder, *places)
        margins = margin(*curvatures(Space(evaluate, symbols), function, origins))
        truth = np.select([margins > _CLEAR_CURVATURE, margins < -_CLEAR_CURVATURE], [TRUE, FALSE], UNKNOWN)
        return Value(truth, state, margin=margins, cause=cause)

    return evaluate_at_points


def _nearby(name: str, word: str, latex: str, **rules: Any) -> Op:
    def text(binder: Term, *places: Term) -> str:
        return f"{word}(<0{'.1' * len(places)}>, {_listed(places)})"

    def typeset(binder: Term, *places: Term) -> str:
        return rf"l;{_listed(places, '()')} \text{{ is {latex} of }} <0{'.1' * len(places)}:s>"

    return Op(name, text, typeset, "statement", fits=lambda binder, *places: scalars(binder), **rules)


def _listed(places: Sequence[Term], brackets: str = "[]", part: str = "") -> str:
    listed = ", ".join(f"<{k}{part}>" for k in range(1, len(places) + 1))
    return listed if len(places) == 1 else brackets[0] + listed + brackets[1]


def _written(name: str, latex: str, define: Callable[..., Term]) -> Op:
    def text(function: Term, *places: Term) -> str:
        rows = [_listed(places, part=f".{k}") for k in range(1, len(places[0].args)) if places[0].op == "path"]
        curve = "" if not rows else f", witness={rows[0]}" if len(rows) == 1 else f", witness=[{', '.join(rows)}]"
        return f"{name}(<0>, {_listed(places)}{curve})"

    def typeset(function: Term, *places: Term) -> str:
        return rf"r;{_listed(places, '()')} \text{{ is {latex} of }} <0:s>"

    def fits(function: Term, *places: Term) -> list[tuple[Term, Term]]:
        return scalars(function)

    return Op(name, text, typeset, "statement", fits=fits, define=define, lowered=True)


def _of_bound(op: Op) -> Callable[..., Term]:
    return lambda function, *places: op(_bound(function, *places), *places)


path = Op(
    "path",
    "<0:a>",
    "<0:a>",
    shape=like_first,
    fits=lambda point, *terms: [pair for term in terms for pair in fits_as_value(point, term)],
)
"""A variable, and then the coefficients of t, t ** 2, ... in a curve from it that is worth trying."""

least_nearby = _nearby(
    "least_nearby", "local_minimum", "a local minimum", evaluate=_evaluation(partial(_local, 1), lambda low, high: low)
)
greatest_nearby = _nearby(
    "greatest_nearby",
    "local_maximum",
    "a local maximum",
    evaluate=_evaluation(partial(_local, -1), lambda low, high: -high),
)
no_extremum = _nearby(
    "no_extremum",
    "no_local_extremum",
    "no local extremum",
    evaluate=_evaluation(_neither, lambda low, high: np.minimum(-low, high)),
)
least_anywhere = _nearby(
    "least_anywhere",
    "global_minimum",
    "a global minimum",
    define=_no_lower_point,
    evaluate=_evaluation(_global, lambda low, high: np.minimum(low, 0)),
)

critical = _written("critical", "a critical point", _stationary)
local_minimum = _written("local_minimum", "a local minimum", _of_bound(least_nearby))
local_maximum = _written("local_maximum", "a local maximum", _of_bound(greatest_nearby))
global_minimum = _written("global_minimum", "a global minimum", _of_bound(least_anywhere))
saddle = _written("saddle", "a saddle", lambda *args: and_(critical(*args), _of_bound(no_extremum)(*args)))
