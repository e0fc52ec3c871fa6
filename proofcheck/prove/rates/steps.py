"""The inequalities without a horizon that a rate comes down to."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from proofcheck.budgets.functions import Rates
from proofcheck.core.kernel.formulas import eq, gap, le, lt
from proofcheck.core.terms import ONE, ZERO, Term, apart, subterms
from proofcheck.prove.classes.hypotheses import has_unknowns
from proofcheck.prove.classes.step import one_step
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import inv, sum_over
from proofcheck.prove.polynomials import zero_like
from proofcheck.prove.rates.relaxing import relaxed
from proofcheck.prove.rates.timeline import Timeline, members
from proofcheck.prove.scope import Effort, Scope


def show_step(scope: Scope, goal: Term) -> Fact | None:
    """A relation about a few steps, within a bounded share of the work."""
    return _within(scope, Rates.STEP_WORK, lambda: _show_step(scope, goal))


def _within(scope: Scope, work: int, attempt: Callable[[], Fact | None]) -> Fact | None:
    return scope.with_share(min(Rates.STEP_SHARE, work / max(scope.search.meter.left, 1)), attempt)


def _show_step(scope: Scope, goal: Term) -> Fact | None:
    if goal.op == "le" and (lower := relaxed(scope, gap(goal), show_sign)):
        simpler = le(0, lower.formula.args[0])
        if fact := scope.with_share(Rates.RELAXED_SHARE, lambda: _directly(_without_definitions(scope), simpler)):
            return combined(goal, lower.gap + fact.gap)
    return _directly(scope, goal)


def _without_definitions(scope: Scope) -> Scope:
    """Without the equations that have a root, by which rewriting would take the root out of the goal again."""
    given = [
        fact
        for fact in scope.known.given
        if fact.formula.op != "eq" or all(part.op != "sqrt" or not members(part) for part in subterms(fact.formula))
    ]
    return Scope(scope.search, scope.context, scope.symbols, given, scope.claim.targets, scope.counters)


def _directly(scope: Scope, goal: Term) -> Fact | None:
    if goal.op == "le" and not scope.algebra.normal(gap(goal)).terms:
        return combined(goal, ZERO)
    if fact := scope.show(goal):
        return fact
    if goal.op in ("le", "lt", "eq") and (fact := one_step(scope, goal)):
        return fact
    # The general methods know nothing of classes, and take long to fail.
    if has_unknowns(scope):
        return None
    return _within(scope, Rates.GENERAL_WORK, lambda: scope.show(goal, Effort.ALL))


def show_at(timeline: Timeline, time: Term, relation: Term, *, earlier: int = 0) -> Fact | None:
    """A relation about that time, by the facts about its members and so many steps before them."""
    scope = timeline.around(time, relation, earlier=earlier)
    add_signs(timeline, scope, relation)
    return show_step(scope, relation)


def like(scope: Scope, relation: Term, difference: Term) -> Term:
    """The relation of the same kind whose gap is that difference."""
    if relation.op == "eq":
        return eq(difference, zero_like(scope.algebra.normal(difference)))
    return relation.with_args(*[ZERO, difference][-len(relation.args) :])


def add_signs(timeline: Timeline, scope: Scope, term: Term) -> None:
    """Tell the scope which of the powers and sums in a term are nonnegative."""
    for part in subterms(term):
        if part.free <= scope.symbols and (part.op == "sum" or (part.op == "power" and part.args[1].op != "number")):
            sign = show_sign(scope, part) if part.op == "power" else sign_of_sum(timeline, part)
            scope.known.given += [sign] if sign else []


def show_sign(scope: Scope, scalar: Term, *, strict: bool = False) -> Fact | None:
    """That a scalar is nonnegative, or positive: factor by factor, or else as a whole."""
    goal = lt(0, scalar) if strict else le(0, scalar)
    if scope.algebra.shape(scalar) != (ONE, ONE):
        return None
    if fact := scope.show(goal):
        return fact
    if scalar.op == "power" and scalar.args[1].op != "number":
        base = show_sign(scope, scalar.args[0], strict=strict)
        if base is None:
            return None
        theorem = scope.theorem("power_pd" if strict else "power_psd", *scalar.args)
        return combined(goal, theorem.applied(combined(theorem.formula.args[0], base.gap)).gap)
    if scalar.op in ("mul", "div"):
        parts = scalar.args if scalar.op == "mul" else (scalar.args[0], inv(scalar.args[1]))
        factors = [sign for factor in parts if (sign := show_sign(scope, factor, strict=strict))]
        if len(factors) == len(scalar.args):
            return combined(goal, reduce(Term.__mul__, [sign.gap for sign in factors]))
    return scope.with_share(Rates.SIGN_SHARE, lambda: _directly(scope, goal))


def sign_of_sum(timeline: Timeline, whole: Term) -> Fact | None:
    """That a sum is nonnegative, if a look shows it of each term."""
    index, body = apart(whole.args[0], *timeline.scope.symbols)
    each = timeline.around(index, body).show(le(0, body))
    return None if each is None else combined(le(0, whole), sum_over(index, each.gap))
