"""Whether a function has an extremum at a point, at each instance of a batch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from flint import fmpq

from proofcheck.core.meaning.landscape import at_point, bound_function, critical, listed_places, point_of
from proofcheck.core.meaning.logic import le
from proofcheck.core.signature import lower, unfold
from proofcheck.core.terms import Term, substitute
from proofcheck.numbers.certified import midpoint
from proofcheck.numbers.forms import zeros
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import FALSE, TRUE, UNKNOWN, Array, Value, worst
from proofcheck.ops.analysis.bounds import is_convex
from proofcheck.ops.analysis.curvatures import curvatures
from proofcheck.ops.analysis.curves import Curve
from proofcheck.ops.analysis.exact_instances import Finding, row_by_row
from proofcheck.ops.analysis.local_minima import Landscape
from proofcheck.ops.analysis.space import Space, matrices_of
from proofcheck.ops.quantifiers import at_every_point
from proofcheck.ops.registry import Evaluation, implement

EXTREMA = frozenset({"least_nearby", "greatest_nearby", "no_extremum", "least_anywhere"})
"""The lowered forms, whose arguments are a bound function and its point."""

# How far along a curve mpmath compares the function with its value at the point.
_SMALL_STEP = fmpq(1, 2**12)
# A scale-free curvature by differences in floats is good to about a hundredth of this.
_CLEAR_CURVATURE = 1e-4


def stationary_at(binder: Term, *places: Term) -> Term:
    """That the gradient of a bound function is zero at the point, lowered."""
    symbols, function = bound_function(binder, *places)
    return substitute(lower(critical(function, *symbols)), dict(zip(symbols, map(point_of, places), strict=True)))


def _coordinates(evaluate: Evaluation, values: Sequence[Term]) -> Array | None:
    """For a batch, a row for each instance; None unless all are defined."""
    parts = [evaluate(matrix) for value in values for matrix in matrices_of(evaluate, value)]
    if any(part.data is None for part in parts):
        return None
    if not parts:
        # A family may have no members.
        return np.zeros((1, 0), dtype=evaluate.system.dtype)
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
    symbols, function = bound_function(binder, *places)
    origin = _coordinates(evaluate, list(map(point_of, places)))
    assert origin is not None
    return Landscape(Space(evaluate, symbols, origin[0]), function)


def _extremum(landscape: Landscape, term: Term, sign: int) -> Finding:
    """Whether the sign times the function has a local minimum."""
    space = landscape.space
    answer = landscape.local_minimum(sign, _hints(space.evaluate, term.args[1:]))
    if answer is None:
        return Finding(
            UNKNOWN,
            f"at an instance, no curve of {'descent' if sign > 0 else 'ascent'} was found and no bound shows that "
            "there is none; give the direction of one as witness=",
        )
    # At a minimum, any direction serves for the second arithmetic to look along.
    curve = zeros(1, space.count) + 1 if answer.descent is None else answer.descent
    step = sum(row * _SMALL_STEP ** (k + 1) for k, row in enumerate(curve))
    here, there = sign * at_point(*term.args), sign * landscape.function
    truth, comparison = (TRUE, le(here, there)) if answer.is_minimum else (FALSE, le(there, here))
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
    if nearby.truth == TRUE and is_convex(landscape.space, landscape.function):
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
        symbols, function = bound_function(binder, *places)
        margins = margin(*curvatures(Space(evaluate, symbols), function, origins))
        truth = np.select([margins > _CLEAR_CURVATURE, margins < -_CLEAR_CURVATURE], [TRUE, FALSE], UNKNOWN)
        return Value(truth, state, margin=margins, cause=cause)

    return evaluate_at_points


def _lowered_form(name: str, words: str, evaluate: Callable[[Evaluation, Term], Value]) -> None:
    def typeset(binder: Term, *places: Term) -> str:
        return rf"l;{listed_places(places, '()')} \text{{ is {words} of }} <0{'.1' * len(places)}:s>"

    implement(name, typeset, evaluate=evaluate)


def _written_form(name: str, words: str) -> None:
    said = rf"\text{{ is {words} of }} <0:s>"
    implement(name, lambda function, *places: f"r;{listed_places(places, '()')} {said}", reads=[f"<1> {said}"])


implement("path", "<0:a>")
_lowered_form("least_nearby", "a local minimum", _evaluation(partial(_local, 1), lambda low, high: low))
_lowered_form("greatest_nearby", "a local maximum", _evaluation(partial(_local, -1), lambda low, high: -high))
_lowered_form("no_extremum", "no local extremum", _evaluation(_neither, lambda low, high: np.minimum(-low, high)))
_lowered_form("least_anywhere", "a global minimum", _evaluation(_global, lambda low, high: np.minimum(low, 0)))
_written_form("critical", "a critical point")
_written_form("local_minimum", "a local minimum")
_written_form("local_maximum", "a local maximum")
_written_form("global_minimum", "a global minimum")
_written_form("saddle", "a saddle")
