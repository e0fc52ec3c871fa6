"""From a solution in floats to the exact points that it may stand for, plainest first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_poly

from proofcheck.core.terms import Term
from proofcheck.numbers.constants import ClosedForm, Interval, closed_form, nearest_root, plain_fraction
from proofcheck.numbers.reals import Real
from proofcheck.numbers.relations import MOST_GENERATORS, places_in
from proofcheck.numbers.system import Unable
from proofcheck.numbers.values import Array
from proofcheck.ops.irrational.point import BoxedPoint, ClosedPoint, Entry, Equation, Place, Point, defined_value
from proofcheck.ops.irrational.solving import FINEST_GRID
from proofcheck.ops.registry import Evaluation

_SIMPLE_ROOT, _MULTIPLE_ROOT = 1e-11, 3e-5
"""How far from a root of each kind Newton's method may stop."""
_PLAIN_DENOMINATOR = 200
_BOX_DIGITS = 9
_LONGEST_POLYNOMIAL = 80
"""In characters. A root of a longer one is better read as a box."""
_INDEPENDENT = 1e-7
"""The least part of a unit gradient that must lie outside the span of those already chosen."""


class Proposal(NamedTuple):
    values: dict[str, Array]
    """Rationals, as a batch of one. Those at the point's entries are only near it."""
    point: Point | None
    """None if all entries are rational."""


def proposals(
    evaluate: Evaluation,
    unknown: Mapping[str, tuple[int, ...]],
    solution: Mapping[Place, float],
    equations: Sequence[Term],
) -> Iterator[Proposal]:
    """The solution gives the entries of the unknown matrices, and the certified evaluator the sizes and the rest."""
    pinned = {place: _pinned_fraction(value) for place, value in solution.items()}
    rough = {place: solution[place] for place, fraction in pinned.items() if fraction is None}
    near = {place: fmpq(*value.as_integer_ratio()) for place, value in rough.items()}
    blank = {slot: np.empty((1, *size), dtype=object) for slot, size in unknown.items()}
    evaluate = evaluate.restarted(evaluate.system, _with_entries({**evaluate.values, **blank}, pinned | near))
    if not rough:
        yield Proposal(dict(evaluate.values), None)
        return
    closed = _recognised(evaluate, rough, _SIMPLE_ROOT)
    if closed is not None:
        yield closed
    boxed = _boxed(rough)
    with suppress(Unable):  # The equations are not smooth in the box, or are singular there.
        candidates = _candidates(evaluate, boxed, equations)
        yield from _algebraic(evaluate, boxed, candidates)
        yield Proposal(dict(evaluate.values), _with_independent(boxed, candidates))
    if (blurred := _recognised(evaluate, rough, _MULTIPLE_ROOT)) is not None and not _same(blurred, closed):
        yield blurred


def with_equations(evaluate: Evaluation, boxed: BoxedPoint, equations: Sequence[Term]) -> BoxedPoint:
    """The box with entries of these terms that may single out a point in it. Raises `Unable` if too few may."""
    return _with_independent(boxed, _candidates(evaluate, boxed, equations))


def _pinned_fraction(value: float) -> fmpq | None:
    """A short decimal, or a fraction too plain to be so near by chance."""
    tolerance = _SIMPLE_ROOT * max(abs(value), 0.01)
    decimal = fmpq(round(value * FINEST_GRID), FINEST_GRID)
    return decimal if abs(float(decimal) - value) <= tolerance else plain_fraction(value, tolerance, _PLAIN_DENOMINATOR)


def has_closed_form(solution: Mapping[Place, float]) -> bool:
    """Such a point is the easiest to certify and to read."""
    return all(
        _pinned_fraction(value) is not None or closed_form(value, _SIMPLE_ROOT * max(abs(value), 1)) is not None
        for value in solution.values()
    )


def _with_entries(values: Mapping[str, Array], entries: Mapping[Place, Any]) -> dict[str, Array]:
    changed = {slot: array.copy() for slot, array in values.items()}
    for (slot, row, column), entry in entries.items():
        changed[slot][0, row, column] = entry
    return changed


def _recognised(evaluate: Evaluation, rough: Mapping[Place, float], tolerance: float) -> Proposal | None:
    forms = {}
    for place, value in rough.items():
        if (form := closed_form(value, tolerance * max(abs(value), 1))) is None:
            return None
        forms[place] = form
    return _closed(evaluate, forms)


def _same(first: Proposal, second: Proposal | None) -> bool:
    return second is not None and None not in (first.point, second.point) and vars(first.point) == vars(second.point)


def _closed(evaluate: Evaluation, forms: Mapping[Place, ClosedForm]) -> Proposal:
    constants = list(dict.fromkeys(form.constant for form in forms.values() if form.constant is not None))
    rational = {place: form.offset for place, form in forms.items() if form.constant is None}
    entries = {
        place: Entry(offset, factor, constants.index(constant))
        for place, (offset, factor, constant) in forms.items()
        if constant is not None
    }
    point = ClosedPoint(entries, tuple(constants)) if constants else None
    return Proposal(_with_entries(evaluate.values, rational), point)


def _boxed(rough: Mapping[Place, float]) -> BoxedPoint:
    """Entries that look equal or opposite share one unknown, which keeps a symmetric matrix exactly so."""
    unknowns: list[float] = []
    entries = {}
    for place, value in rough.items():
        alike = [k for k, known in enumerate(unknowns) if abs(abs(value / known) - 1) < _SIMPLE_ROOT]
        if not alike:
            unknowns.append(value)
        number = alike[0] if alike else len(unknowns) - 1
        entries[place] = Entry(fmpq(0), fmpq(1 if value / unknowns[number] > 0 else -1), number)
    return BoxedPoint(entries, tuple(Interval.around(value, _BOX_DIGITS) for value in unknowns))


def _candidates(evaluate: Evaluation, boxed: BoxedPoint, equations: Sequence[Term]) -> dict[Equation, Real]:
    """The entries of the equations that depend on the unknowns, as functions on the box."""
    over_box = boxed.over(evaluate, [side.ball() for side in boxed.box])
    found: dict[Equation, Real] = {}
    for term in equations:
        with suppress(Unable):  # The other equations may suffice.
            for (row, column), entry in np.ndenumerate(defined_value(over_box, term)):
                if type(entry) is Real and entry.slope is not None:
                    found[Equation(term, row, column)] = entry
    return found


def _algebraic(evaluate: Evaluation, boxed: BoxedPoint, candidates: Mapping[Equation, Real]) -> Iterator[Proposal]:
    """One unknown that is a root of a polynomial, however often it is repeated."""
    if len(boxed.box) > 1:
        return
    place, centre = MOST_GENERATORS - 1, float(boxed.box[0].low)
    for residual in candidates.values():
        if places_in(residual.numerator) == [place] and abs(float(residual.ball)) < _MULTIPLE_ROOT:
            polynomial = fmpq_poly(0)
            for powers, coefficient in residual.numerator.terms():
                polynomial[int(powers[place])] = coefficient
            root = nearest_root(polynomial.numer().coeffs(), centre)
            if root is not None and len(str(getattr(root.constant, "coefficients", ""))) <= _LONGEST_POLYNOMIAL:
                signs = {place: entry.factor for place, entry in boxed.entries.items()}
                forms = {at: ClosedForm(k * root.offset, k * root.factor, root.constant) for at, k in signs.items()}
                yield _closed(evaluate, forms)
                return


def _has_slope(residual: Real) -> bool:
    """Whether its gradient is certainly nonzero, unlike that of an equation which the others make singular."""
    return residual.slope is not None and not all(partial.contains(0) for partial in residual.slope.entries())


def _with_independent(boxed: BoxedPoint, candidates: Mapping[Equation, Real]) -> BoxedPoint:
    """Among the equations that may hold in the box, as many as it has sides, by Gram-Schmidt on their gradients."""
    gradients = {
        equation: np.array([float(partial) for partial in residual.slope.entries()])
        for equation, residual in candidates.items()
        if residual.slope is not None and residual.ball.contains(0) and _has_slope(residual)
    }
    gradients = {equation: row / np.linalg.norm(row) for equation, row in gradients.items()}
    chosen = []
    for _ in boxed.box:
        best = max(gradients, key=lambda equation: float(np.linalg.norm(gradients[equation])), default=None)
        if best is None or not np.linalg.norm(gradients[best]) > _INDEPENDENT:
            raise Unable("independent equations")
        chosen.append(best)
        direction = gradients[best] / np.linalg.norm(gradients.pop(best))
        gradients = {equation: rest - (rest @ direction) * direction for equation, rest in gradients.items()}
    return replace(boxed, equations=tuple(chosen))
