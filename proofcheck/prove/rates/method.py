"""The order of attempts at a relation with a horizon.

An inequality is proved by keeping its margin above a *reserve*: the part that the steps to come will need. The margin
less the reserve is a potential, which never becomes negative; and the reserve is nonnegative in the end.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from proofcheck.budgets.functions import Rates
from proofcheck.budgets.prover import Prover
from proofcheck.core.kernel.formulas import FALSE, RELATIONS, gap, le, not_
from proofcheck.core.terms import ZERO, Term, subterms
from proofcheck.prove.classes.hypotheses import has_unknowns
from proofcheck.prove.facts import Fact, by_cases, combined, total
from proofcheck.prove.kinds import is_index
from proofcheck.prove.polynomials import is_scalar, written_summands
from proofcheck.prove.rates.accuracy import rates_behind, without_logarithms
from proofcheck.prove.rates.averages import jensen
from proofcheck.prove.rates.extremes import by_best_step, by_each_term, by_least_square
from proofcheck.prove.rates.induction import always_holds, by_two_steps, stays_nonnegative
from proofcheck.prove.rates.invariants import add_invariants
from proofcheck.prove.rates.margins import Margin
from proofcheck.prove.rates.searching import fitted_reserves
from proofcheck.prove.rates.sharper import has_roots_of_time, regret_bounds, squared, with_first_values, with_powers
from proofcheck.prove.rates.steps import add_signs, like, show_at, show_sign, show_step
from proofcheck.prove.rates.tails import tails
from proofcheck.prove.rates.telescoping import by_given_potential
from proofcheck.prove.rates.timeline import Timeline, horizon_of, members, mentions, replaced, tidied
from proofcheck.prove.rates.tuning import tuned_bounds
from proofcheck.prove.scope import Scope

Reserves = Callable[[Margin], Iterable[Term]]


def by_rate(scope: Scope, goal: Term) -> Fact | None:
    """A relation about any number of steps of a recurrence."""
    if goal is FALSE:
        return by_best_step(scope, by_rate)
    horizon = horizon_of(scope, goal) if goal.op in RELATIONS else None
    if horizon is None:
        return None
    fact = scope.with_share(Rates.SHARE, lambda: _checked(scope, goal, horizon))
    if fact is None:
        # The other methods would only spend the larger budget in vain.
        scope.spend(max(scope.search.meter.left - Prover.WORK, 0))
    return fact


def _checked(scope: Scope, goal: Term, horizon: Term) -> Fact | None:
    """Normal forms are not unique, so the kernel may refuse a proof. Then other methods get their turn."""
    timeline = Timeline(scope, goal, horizon)
    fact = _without_the_past(timeline, goal) or _by_sign_of_base(timeline, goal) or _by_induction(timeline, goal)
    if fact is not None:
        scope.replay(fact)
    return fact


def _without_the_past(timeline: Timeline, goal: Term) -> Fact | None:
    """A goal about one step, such as that a potential falls, may need no induction."""
    is_local = all(mentions(member.args[1], timeline.horizon) for member in members(goal))
    if is_index(timeline.horizon) and is_local and all(part.op != "bind" for part in subterms(goal)):
        return show_at(timeline, timeline.horizon, goal)
    return None


def _by_induction(timeline: Timeline, goal: Term) -> Fact | None:
    add_invariants(timeline)
    fact = _inequality(timeline, goal) if goal.op == "le" else _as_it_stands(timeline, goal)
    return fact or by_two_steps(timeline, goal)


def _by_sign_of_base(timeline: Timeline, goal: Term) -> Fact | None:
    """Where the factor of a linear rate may be negative, the hypotheses may leave so little that no step is needed."""
    scope, horizon = timeline.scope, timeline.horizon
    powers = [part for part in subterms(goal) if part.op == "power" and mentions(part.args[1], horizon)]
    if goal.op != "le" or len(powers) != 1 or not has_unknowns(scope) or not powers[0].free <= scope.symbols:
        return None
    base = powers[0].args[0]
    if not is_scalar(scope.algebra, base) or show_sign(timeline.around(ZERO), base):
        return None
    negative = Timeline(scope.assuming(not_(le(0, base))), goal, horizon).around(horizon, goal)
    sign = le(0, tidied(scope, powers[0]))
    above = show_step(negative.assuming(sign), goal)
    below = above and show_step(negative.assuming(not_(sign)), goal)
    usual = below and _by_induction(Timeline(scope.assuming(le(0, base)), goal, horizon), goal)
    return above and below and usual and by_cases(le(0, base), usual, by_cases(sign, above, below))


def _as_it_stands(timeline: Timeline, goal: Term) -> Fact | None:
    """By an induction on the relation itself, without its denominators."""
    margin = Margin(timeline, goal)
    fact = always_holds(timeline, like(timeline.scope, goal, margin.term))
    return None if fact is None else margin.concluded(fact.gap)


def _inequality(timeline: Timeline, goal: Term) -> Fact | None:
    if averages := [part for part in subterms(goal) if part.op == "call" and part in timeline.summaries]:
        return _at_average(timeline, goal, averages[0])
    for attempt in _attempts(timeline, goal):
        with timeline.scope.tentatively():
            if fact := attempt():
                return fact
    return None


def _attempts(timeline: Timeline, goal: Term) -> Iterator[Callable[[], Fact | None]]:
    """Other forms of the claim; guessed reserves; sharper bounds; and last a reserve that is searched for."""
    loss, bound = goal.args
    yield partial(by_each_term, timeline, goal, by_rate)
    for rate in rates_behind(timeline, bound):
        yield partial(_by_smaller_bound, timeline, goal, rate)
    # About a function, an inequality between two steps is most likely a lemma that is meant for this goal.
    is_meant = has_unknowns(timeline.scope)
    yield from [partial(by_given_potential, timeline, goal)] if is_meant else []
    first = with_first_values(timeline, bound)
    forms = [goal if first is bound else le(loss, first)]
    forms += [le(square, squared(forms[0].args[1]))] if (square := squared(loss)).op == "inner" else []
    if not (has_roots_of_time(bound) and has_unknowns(timeline.scope) and len(forms) == 1):
        for form in dict.fromkeys([*forms, goal]):
            yield partial(_through, timeline, goal, form, _guessed)
    yield from [] if is_meant else [partial(by_given_potential, timeline, goal)]
    for tail in tails(timeline, gap(goal)):
        yield partial(_through, timeline, goal, goal, partial(_scaled, tail))
    yield partial(_by_powers, timeline, goal)
    for sharper in regret_bounds(timeline, loss, bound):
        yield partial(_through, timeline, goal, le(loss, sharper.bound), partial(_scaled, sharper.reserve))
    for sharper in tuned_bounds(timeline, loss, bound):
        yield partial(_through, timeline, goal, le(loss, sharper.bound), partial(_scaled, sharper.reserve))
    yield partial(by_least_square, timeline, goal, by_rate)
    yield partial(_through, timeline, goal, forms[-1], fitted_reserves)
    if any(summary.op == "max" for summary in timeline.summaries):
        # The best step is no worse than any average, and that with growing weights can have the better rate.
        yield partial(_with_reserves, Margin(timeline, goal, weighted=True), fitted_reserves)


def _by_powers(timeline: Timeline, goal: Term) -> Fact | None:
    bound = with_powers(timeline, goal.args[1])
    return None if bound is goal.args[1] else _by_smaller_bound(timeline, goal, bound)


def _by_smaller_bound(timeline: Timeline, goal: Term, bound: Term) -> Fact | None:
    link = le(bound, goal.args[1])
    scope = timeline.around(ZERO, link)
    add_signs(timeline, scope, link)
    scope.known.given += list(without_logarithms(scope, link))
    smaller = show_step(scope, link)
    shown = smaller and _inequality(timeline, le(goal.args[0], bound))
    return smaller and shown and combined(goal, shown.gap + smaller.gap)


def _at_average(timeline: Timeline, goal: Term, value: Term) -> Fact | None:
    """The goal, from the same with the average of the values in the place of the value at the average."""
    below = jensen(timeline, value)
    if below is None:
        return None
    averaged = replaced(goal, {value: below.formula.args[1]})
    if shown := _inequality(timeline, averaged):
        scope = timeline.around(timeline.horizon)
        scope.known.given += [below, shown]
        is_plain = not scope.algebra.normal(gap(goal) - gap(averaged) - gap(below.formula)).terms
        return combined(goal, shown.gap + below.gap) if is_plain else show_step(scope, goal)
    return None


def _through(timeline: Timeline, goal: Term, sharper: Term, reserves: Reserves) -> Fact | None:
    """The goal, from an inequality that may be sharper: with another bound, or with both sides squared."""
    shown = _with_reserves(Margin(timeline, sharper), reserves)
    if shown is None or sharper is goal:
        return shown
    if sharper.args[0] is not goal.args[0]:
        scope = timeline.around(ZERO, goal)
        scope.known.given.append(shown)
        add_signs(timeline, scope, goal)
        return show_step(scope, goal)
    link = le(sharper.args[1], goal.args[1])
    if any(monomial.bound for monomial in timeline.scope.algebra.normal(gap(link)).terms):
        looser = _with_reserves(Margin(timeline, link), lambda margin: [ZERO])
    else:
        looser = show_at(timeline, ZERO, le(0, timeline.tidy(gap(link))))
    return None if looser is None else combined(goal, shown.gap + looser.gap)


def _guessed(margin: Margin) -> list[Term]:
    """What the claim says if it starts now and makes no step; and nothing.

    For `t * gap <= R ** 2` the former is the present squared distance, and for `gap <= q ** t * R ** 2` that distance
    less the gap. A constant in it may be needed to pay for a sum, so it is also tried without.
    """
    with margin.timeline.scope.tentatively():
        restarted = margin.without_steps()
        moving = [part for part in written_summands(restarted) if members(part)]
        if moving:
            return list(dict.fromkeys([restarted, ZERO, *([total(moving)] if margin.has_sums else [])]))
        return list(dict.fromkeys([ZERO, restarted]))
    return [ZERO]


def _scaled(reserve: Term, margin: Margin) -> list[Term]:
    return [margin.scaled(reserve)]


def _with_reserves(margin: Margin, reserves: Reserves) -> Fact | None:
    """The goal, by the first reserve that the margin never falls below and that is nonnegative in the end."""
    timeline = margin.timeline
    for reserve in reserves(margin):
        with timeline.scope.tentatively():
            left = margin.nonnegative_in_the_end(reserve)
            if left and (kept := stays_nonnegative(timeline, timeline.tidy(margin.term - reserve))):
                return margin.concluded(left.gap + kept.gap)
    return None
