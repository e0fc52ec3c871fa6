"""The order of attempts at a relation with a horizon."""

from __future__ import annotations

from collections.abc import Iterable

from proofcheck.core.kernel.formulas import le
from proofcheck.core.terms import Term
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.rates.induction import stays_nonnegative
from proofcheck.prove.rates.invariants import add_invariants
from proofcheck.prove.rates.margins import Margin
from proofcheck.prove.rates.potentials import guessed_reserves
from proofcheck.prove.rates.steps import show_nonnegative
from proofcheck.prove.rates.timeline import Timeline, horizons
from proofcheck.prove.scope import Scope


def by_rate(scope: Scope, goal: Term) -> Fact | None:
    """A relation about any number of steps of a recurrence."""
    if goal.op != "le":
        return None
    for horizon in horizons(scope, goal)[:1]:
        with scope.tentatively():
            if fact := _up_to(Timeline(scope, goal, horizon), goal):
                # Normal forms are not unique, so a step may be lost on the way; then other methods get their turn.
                scope.context.proves(fact.proof)
                return fact
    return None


def _up_to(timeline: Timeline, goal: Term) -> Fact | None:
    add_invariants(timeline)
    margin = Margin(timeline, goal)
    return _with_reserves(margin, guessed_reserves(margin))


def _with_reserves(margin: Margin, reserves: Iterable[Term]) -> Fact | None:
    """The goal, by the first reserve that the margin never falls below and that is nonnegative in the end."""
    timeline, horizon = margin.timeline, margin.timeline.horizon
    tried: set[Term] = set()
    for reserve in reserves:
        with timeline.scope.tentatively():
            surplus = timeline.tidy(margin.term - reserve)
            if surplus in tried:
                continue
            tried.add(surplus)
            left = show_nonnegative(timeline, horizon, timeline.at(reserve, horizon))
            if left and (kept := stays_nonnegative(timeline, surplus)):
                return margin.concluded(combined(le(0, timeline.at(margin.term, horizon)), left.gap + kept.gap))
    return None
