"""The inequalities without a horizon that a rate comes down to."""

from __future__ import annotations

from functools import reduce

from proofcheck.budgets import Rates
from proofcheck.core.kernel.formulas import le, lt
from proofcheck.core.terms import ONE, Term, apart, subterms
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import sum_over
from proofcheck.prove.rates.timeline import Timeline
from proofcheck.prove.scope import Effort, Scope


def show_step(scope: Scope, goal: Term) -> Fact | None:
    """A relation about a few steps, within a bounded share of the work."""
    share = min(Rates.STEP_SHARE, Rates.STEP_WORK / max(scope.search.meter.left, 1))
    return scope.with_share(share, lambda: _show_step(scope, goal))


def _show_step(scope: Scope, goal: Term) -> Fact | None:
    if goal.op == "le" and not scope.algebra.normal(goal.args[1] - goal.args[0]).terms:
        return combined(goal, 0 * ONE)
    return scope.show(goal, Effort.ALL)


def show_nonnegative(timeline: Timeline, time: Term, scalar: Term, *, earlier: int = 0) -> Fact | None:
    """That a scalar about that time is nonnegative, by the facts about its members and so many steps before them."""
    tidy = timeline.tidy(scalar)
    scope = timeline.around(time, tidy, earlier=earlier)
    add_signs(timeline, scope, tidy)
    shown = show_step(scope, le(0, tidy))
    return None if shown is None else combined(le(0, scalar), shown.gap)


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
    if scalar.op == "mul":
        factors = [sign for factor in scalar.args if (sign := show_sign(scope, factor, strict=strict))]
        if len(factors) == len(scalar.args):
            return combined(goal, reduce(Term.__mul__, [sign.gap for sign in factors]))
    return show_step(scope, goal)


def sign_of_sum(timeline: Timeline, whole: Term) -> Fact | None:
    """That a sum is nonnegative, if a look shows it of each term."""
    index, body = apart(whole.args[0], *timeline.scope.symbols)
    each = timeline.around(index, body).show(le(0, body))
    return None if each is None else combined(le(0, whole), sum_over(index, each.gap))
