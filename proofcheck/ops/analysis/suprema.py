"""Whether a supremum reaches a level, at an exact instance: by a point, or not, by a bound with a margin."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from proofcheck.budgets.analysis import Suprema
from proofcheck.core.kernel.formulas import TRUE as NO_CONDITION
from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.meaning.calculus import grad
from proofcheck.core.meaning.logic import and_, ge, implies, le
from proofcheck.core.signature import columns, is_scalar, lower, unfold
from proofcheck.core.terms import ONE, Term, apart, instantiate, node, number
from proofcheck.numbers.certified import midpoint
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.forms import degree, is_nonnegative, is_rational, minus, quadratic_form, rounded
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import FALSE, TIE_TRUE, TRUE, UNKNOWN, Array
from proofcheck.ops.analysis.bounds import never_negative
from proofcheck.ops.analysis.everywhere import always, squared, trial_points
from proofcheck.ops.analysis.exact_instances import Finding, holds, values_in
from proofcheck.ops.analysis.maximising import Maximiser
from proofcheck.ops.analysis.space import Space
from proofcheck.ops.registry import Evaluation

_DUALS = {"fro": "fro", "abs": "fro", "sigma_max": "norm_nuclear", "norm_nuclear": "sigma_max"}
_DUALS_OF_VECTORS = _DUALS | {"norm_1": "norm_inf", "norm_inf": "norm_1"}


def reaching(term: Term) -> tuple[Term, Term]:
    """For `approached`: its symbol, and that this meets the condition and has a value of at least the level."""
    value, condition, level, *witness = term.args
    x, body = apart(value, condition, level, *witness)
    return x, and_(instantiate(condition, x), le(level, body))


def _floats(array: Array) -> Array:
    return entrywise(lambda entry: float(midpoint(entry)), array).astype(float)


def is_approached(evaluate: Evaluation, term: Term) -> Finding:
    x, reaches = reaching(term)
    condition, (level, value) = reaches.args[0], reaches.args[1].args
    space = Space(evaluate, [x])
    wanted = _floats(evaluate(level).data).item()
    enough = wanted - Suprema.TOLERANCE * (abs(wanted) or Suprema.SCALE_OF_ZERO)
    in_floats = evaluate.restarted(FLOATS, {slot: _floats(a) for slot, a in values_in(evaluate, term).items()})
    best = Maximiser(Space(in_floats, [x]), value, condition).best(enough)
    if _reached_at(space, reaches, rounded(best.point[None])) or _reached_at(
        space, reaches, trial_points(space, reaches)
    ):
        return Finding(TRUE)
    if best.value >= enough:
        return Finding(TIE_TRUE)
    bound = number(Fraction((max(best.value, wanted - 1 - abs(wanted)) + wanted) / 2))
    if holds(evaluate, le(level, bound), FALSE) and _stays_below(space, value, condition, bound):
        return Finding(FALSE)
    return Finding(
        UNKNOWN,
        f"at an instance, no {x.data} was found that reaches the extremum, and no bound shows that there is none; "
        "Sup and Inf take that point as at=",
    )


def _reached_at(space: Space, reaches: Term, points: Array) -> bool:
    return bool((space.at(points)(reaches).outcome() == TRUE).any())


def _stays_below(space: Space, value: Term, condition: Term, bound: Term) -> bool:
    below = le(value, bound)
    if always(space, below if condition is NO_CONDITION else implies(condition, below)):
        return True
    demands = [lower(unfold(part)) if part.op in ("ge", "gt") else part for part in conjuncts(condition)]
    demands = [part for part in demands if part.op in ("le", "lt", "eq") and is_scalar(part.args[0])]
    gaps = list(_gaps(space, value, bound))
    return any(always(space, ge(gap, 0)) for gap in gaps) or any(
        _by_a_dual_norm(space, value, demand, bound) or any(_by_a_multiplier(space, gap, demand) for gap in gaps)
        for demand in demands
    )


def _gaps(space: Space, low: Term, high: Term) -> Iterator[Term]:
    """Terms that are not negative only where `low <= high`, or where one of them is undefined."""
    yield high - low
    if low.op == "neg":
        yield from _gaps(space, -high, low.args[0])
    elif low.op == "div" and never_negative(space, low.args[1]):
        yield from _gaps(space, low.args[0], high * low.args[1])
    elif high.op == "div" and never_negative(space, high.args[1]):
        yield from _gaps(space, low * high.args[1], high.args[0])
    elif never_negative(space, high):
        yield squared(high) - squared(low)


def _by_a_multiplier(space: Space, gap: Term, demand: Term) -> bool:
    """The S-lemma: the gap, less a multiple of what the demand makes 0 or positive, is a sum of squares."""
    low, high = demand.args
    slacks = [high - low]
    if never_negative(space, low):
        slacks.append(squared(high) - squared(low))
    wanted = space.polynomials(gap, 2)
    slack = next(filter(None, (space.polynomials(each, 2) for each in slacks)), None)
    if not (wanted and slack and is_rational(wanted[0]) and is_rational(slack[0])):
        return False
    first, second = (_floats(quadratic_form(each[0], space.count)) for each in (wanted, slack))
    # The least eigenvalue is concave in the multiplier, so a grid can close in on the best.
    reach = Suprema.LARGEST_MULTIPLIER * abs(first).max() / (abs(second).max() or 1)
    start, end = -reach if demand.op == "eq" else 0, reach
    for _ in range(Suprema.REFINEMENTS):
        grid = np.linspace(start, end, 9)
        place = int(np.linalg.eigvalsh(first - grid[:, None, None] * second)[:, 0].argmax())
        start, end = grid[max(place - 1, 0)], grid[min(place + 1, 8)]
    return is_nonnegative(minus(wanted[0], slack[0], rounded(np.array([end]), bits=60)[0]))


def _by_a_dual_norm(space: Space, value: Term, demand: Term, bound: Term) -> bool:
    """On the ball of a norm, a linear function rises by at most the radius times the dual norm of its gradient."""
    (x,), (length, radius) = space.symbols, demand.args
    duals = _DUALS_OF_VECTORS if columns(x) is ONE else _DUALS
    if length.args[:1] != (x,) or space.varies(radius) or length.op not in (*duals, "norm_p"):
        return False
    linear = space.polynomials(value, 1)
    if not linear or degree(linear[0]) > 1 or (length.op == "abs" and not is_scalar(x)):
        return False
    slope, p = lower(grad(value, x)), length.args[-1]
    dual = node("norm_p", slope, p / (p - 1)) if length.op == "norm_p" else node(duals[length.op], slope)
    return (length.op != "norm_p" or not space.varies(p)) and holds(space.centre, le(value + radius * dual, bound))
