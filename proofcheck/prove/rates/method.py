"""The order of attempts at a relation with a horizon.

An inequality is proved by keeping its margin above a *reserve*: the part that the steps to come will need. The margin
less the reserve is a potential, which never becomes negative; and the reserve is nonnegative in the end.
"""

from __future__ import annotations

from collections.abc import Iterable

from proofcheck.core.kernel.formulas import RELATIONS, gap, le
from proofcheck.core.terms import ZERO, Term, subterms
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.rates.averages import jensen
from proofcheck.prove.rates.induction import always_holds, stays_nonnegative
from proofcheck.prove.rates.invariants import add_invariants
from proofcheck.prove.rates.margins import Margin
from proofcheck.prove.rates.searching import fitted_reserves
from proofcheck.prove.rates.sharper import Sharper, regret_bounds, with_first_values
from proofcheck.prove.rates.steps import like, show_at, show_step
from proofcheck.prove.rates.telescoping import by_given_potential
from proofcheck.prove.rates.timeline import Timeline, horizons, replaced
from proofcheck.prove.scope import Scope


def by_rate(scope: Scope, goal: Term) -> Fact | None:
    """A relation about any number of steps of a recurrence."""
    for horizon in horizons(scope, goal)[:1] if goal.op in RELATIONS else []:
        with scope.tentatively():
            timeline = Timeline(scope, goal, horizon)
            add_invariants(timeline)
            if fact := _inequality(timeline, goal) if goal.op == "le" else _as_it_stands(timeline, goal):
                # Normal forms are not unique, so a step may be lost on the way; then other methods get their turn.
                scope.context.proves(fact.proof)
                return fact
    return None


def _as_it_stands(timeline: Timeline, goal: Term) -> Fact | None:
    """By an induction on the relation itself, without its denominators."""
    margin = Margin(timeline, goal)
    fact = always_holds(timeline, like(timeline.scope, goal, margin.term))
    return None if fact is None else margin.concluded(fact.gap)


def _inequality(timeline: Timeline, goal: Term) -> Fact | None:
    """With guessed reserves; from a given potential; through a sharper bound; with a reserve that is searched for."""
    if averages := [part for part in subterms(goal) if part.op == "call" and part in timeline.summaries]:
        return _at_average(timeline, goal, averages[0])
    if fact := _by_guesses(timeline, goal) or by_given_potential(timeline, goal):
        return fact
    loss, bound = goal.args
    first = with_first_values(timeline, bound)
    for sharper in [*([Sharper(first)] if first is not bound else []), *regret_bounds(timeline, loss)]:
        with timeline.scope.tentatively():
            if fact := _through(timeline, goal, sharper):
                return fact
    return _by_template(timeline, goal) or (_through(timeline, goal, Sharper(first), _by_template) if first is not bound else None)


def _by_template(timeline: Timeline, goal: Term, reserve: Term | None = None) -> Fact | None:
    margin = Margin(timeline, goal)
    return _with_reserves(margin, fitted_reserves(margin))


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


def _through(timeline: Timeline, goal: Term, sharper: Sharper, method=None) -> Fact | None:
    """The goal, from the same with a sharper bound."""
    loss, bound = goal.args
    shown = (method or _by_guesses)(timeline, le(loss, sharper.bound), sharper.reserve)
    if shown is None:
        return None
    link = le(timeline.tidy(sharper.bound), bound)
    has_sums = any(part.op == "sum" for part in subterms(link))
    looser = _by_guesses(timeline, link) if has_sums else show_at(timeline, ZERO, link)
    return None if looser is None else combined(goal, shown.gap + looser.gap)


def _by_guesses(timeline: Timeline, goal: Term, reserve: Term | None = None) -> Fact | None:
    """With that reserve; or else with what the claim says if it starts now and makes no step, or with none.

    For `t * gap <= R ** 2` the former is the present squared distance, and for `gap <= q ** t * R ** 2` that distance
    less the gap.
    """
    margin = Margin(timeline, goal)
    if reserve is not None:
        return _with_reserves(margin, [margin.scaled(reserve)])
    reserves = [ZERO]
    with timeline.scope.tentatively():
        reserves.insert(0, margin.without_steps())
    return _with_reserves(margin, dict.fromkeys(reserves))


def _with_reserves(margin: Margin, reserves: Iterable[Term]) -> Fact | None:
    """The goal, by the first reserve that the margin never falls below and that is nonnegative in the end."""
    timeline, horizon = margin.timeline, margin.timeline.horizon
    for reserve in reserves:
        with timeline.scope.tentatively():
            left = show_at(timeline, horizon, le(0, timeline.tidy(timeline.at(reserve, horizon))))
            if left and (kept := stays_nonnegative(timeline, timeline.tidy(margin.term - reserve))):
                return margin.concluded(left.gap + kept.gap)
    return None
