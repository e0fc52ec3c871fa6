"""Bounds that may be sharper than the claim's, and are in a form that an induction can keep."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.core.kernel.words import Poly
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.terms import ONE, ZERO, Term, substitute, subterms
from proofcheck.prove.notation import fro, inner, power, sum_over
from proofcheck.prove.polynomials import is_scalar, same_shape
from proofcheck.prove.rates.induction import stays_nonnegative
from proofcheck.prove.rates.steps import show_sign
from proofcheck.prove.rates.timeline import Timeline, is_about_all_steps, members, mentions, offset_of, replaced


class Sharper(NamedTuple):
    bound: Term
    reserve: Term
    """A term in time, on the scale of the bound."""


def squared(term: Term) -> Term:
    """The square, without the roots and norms that are factors."""
    if term.op == "fro":
        return inner(term.args[0], term.args[0])
    if term.op in ("mul", "div"):
        return term.with_args(*map(squared, term.args))
    return term.args[0] if term.op == "sqrt" else power(term, 2)


def has_roots_of_time(bound: Term) -> bool:
    """Whether it has a root or a logarithm of the horizon, as the bounds of tuned and shrinking steps do."""
    return any(part.op in ("sqrt", "log") and is_size(part.args[0]) and part.free for part in subterms(bound))


def with_first_values(timeline: Timeline, bound: Term) -> Term:
    """The bound with what it stands for in the place of each constant, as `norm(x[0] - z)` for D."""
    limits = [formula for formula in _at_first_step(timeline) if members(formula.args[0])]
    values = {formula.args[1]: formula.args[0] for formula in limits if formula.args[1].free}
    constants = [limit for limit in values if not members(limit) and timeline.horizon not in limit.free]
    return replaced(bound, {limit: values[limit] for limit in constants})


def with_powers(timeline: Timeline, bound: Term) -> Term:
    """The bound with `(1 + u) ** T` for each `exp(u * T)`, if the timeline learns that it is less."""
    horizon, values = timeline.horizon, {}
    for part in subterms(bound):
        if part.op == "exp" and horizon in part.free and not members(part):
            smaller = power(1 + timeline.tidy(substitute(part.args[0], {horizon: ONE})), horizon)
            if fact := stays_nonnegative(timeline, timeline.in_time(part - smaller)):
                timeline.facts.append(fact)
                values[part] = smaller
    return replaced(bound, values)


def _at_first_step(timeline: Timeline) -> list[Term]:
    """The inequalities that are assumed of the first members alone."""
    formulas = [fact.formula for fact in timeline.facts if fact.formula.op in ("le", "lt")]
    return [formula for formula in formulas if all(canonical(each.args[1]).op == "number" for each in members(formula))]


class Descent(NamedTuple):
    """A recurrence that moves `point` by `step` times some direction, at each value of the counter."""

    counter: Term
    point: Term
    step: Term


def regret_bounds(timeline: Timeline, loss: Term, bound: Term) -> Iterator[Sharper]:
    """The bounds of a method that steps against a bounded subgradient, before its step size is tuned.

    With V the squared distance from the point of comparison, each step pays its loss out of `V / (2 * step)` and
    `step * G ** 2 / 2`. A step that shrinks needs a bound on V, or strong convexity.
    """
    descent, slopes = descent_of(timeline), _length_bounds(timeline)
    algebra = timeline.scope.algebra
    anchors = anchors_of(timeline, loss)
    if descent is None or not anchors or not same_shape(algebra, descent.point, anchors[0]):
        return
    index, point, step = descent
    low, high = index.args
    if index not in step.free and mentions(step, timeline.horizon):
        timeline.summaries.append(step)
    if index not in step.free:
        # It may be given by an equation, whose sign is better settled once.
        positive = show_sign(timeline.around(ZERO, step), step, strict=True)
        if positive is None:
            return
        timeline.facts.append(positive)

    def distance(time: Term) -> Term:
        return power(fro(substitute(point, {index: canonical(low + time)}) - anchors[0]), 2)

    def in_time(term: Term) -> Term:
        return substitute(term, {index: canonical(low + timeline.now - 1)})

    count, so_far = (ONE, ONE) if is_total(timeline, loss) else (canonical(high - low + 1), timeline.now)
    reserve = distance(timeline.now) / (2 * in_time(step)) / so_far
    if members(step):
        yield Sharper(bound, reserve)
    for slope in slopes[:2]:
        paid = power(slope, 2) / 2 * sum_over(index, step)
        if index not in step.free:
            yield Sharper((distance(ZERO) / (2 * step) + paid) / count, reserve)
            continue
        yield Sharper(paid / count, reserve)
        for radius in [other for other in slopes if other is not slope]:
            yield Sharper((power(radius, 2) / (2 * substitute(step, {index: high})) + paid) / count, reserve)


def anchors_of(timeline: Timeline, loss: Term) -> list[Term]:
    """The points that the loss may compare the iterates with."""
    anchors = [part.args[1] for part in subterms(loss) if part.op == "call" and not _has_members(part.args[1])]
    return anchors + [
        part for part in subterms(loss) if part.op == "var" and not is_scalar(timeline.scope.algebra, part)
    ]


def _has_members(term: Term) -> bool:
    return any(part.op == "member" for part in subterms(term))


def is_total(timeline: Timeline, loss: Term) -> bool:
    """A loss that is a plain sum is a total; any other is an average or a best one."""
    return any(monomial.bound for monomial in timeline.scope.algebra.normal(loss).terms) and not _divides_by(
        timeline, loss
    )


def _divides_by(timeline: Timeline, term: Term) -> bool:
    return any(part.op == "inv" and timeline.horizon in part.free for part in subterms(timeline.tidy(term)))


def descent_of(timeline: Timeline) -> Descent | None:
    """The first recurrence that has a term `x[j] - step * direction`."""
    algebra = timeline.scope.algebra
    for index, fact in timeline.about_each_step():
        sums = [part for part in subterms(fact.formula) if part.op == "add" and part.args[0].op == "member"]
        for whole in sums if fact.formula.op == "eq" else []:
            point = whole.args[0]
            move = algebra.normal(point - whole).terms
            if len({monomial.word for monomial in move}) == 1 and offset_of(point.args[1], index) is not None:
                step = algebra.term(Poly({monomial._replace(word=()): value for monomial, value in move.items()}))
                return Descent(index, point, step)
    return None


def _length_bounds(timeline: Timeline) -> list[Term]:
    """The Lipschitz constants, and the constants that bound a length at each step; those of slopes first."""
    about_all = [fact.formula for fact in timeline.facts if is_about_all_steps(fact) or fact.formula.op == "lipschitz"]
    bounds = [part for part in subterms(*about_all) if part.op == "lipschitz" or _bounds_a_length(part)]
    bounds.sort(key=lambda bound: bound.args[0].op == "fro" and bound.args[0].args[0].op == "add")
    return list(dict.fromkeys(bound.args[1] for bound in bounds if bound.args[1].free <= timeline.scope.symbols))


def _bounds_a_length(formula: Term) -> bool:
    return formula.op == "le" and formula.args[0].op == "fro" and not members(formula.args[1])
