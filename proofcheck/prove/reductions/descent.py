"""Chains of steps, each of which takes a function or a sum out of an inequality between scalars."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.formulas import le, not_
from proofcheck.core.kernel.rules import Context
from proofcheck.core.terms import Term
from proofcheck.prove.facts import Fact, by_cases, combined
from proofcheck.prove.logic.cases import may_assume_more
from proofcheck.prove.reductions.estimates import estimable, estimates, has_unspoken_function
from proofcheck.prove.reductions.exponents import (
    by_clearing,
    by_dividing,
    by_exponentials,
    by_logarithms,
    by_real_powers,
)
from proofcheck.prove.reductions.extremes import by_extremes, by_sign, has_extreme
from proofcheck.prove.reductions.forms import by_discriminant
from proofcheck.prove.reductions.goals import (
    Estimate,
    Onward,
    briefly,
    has_exponential,
    in_case,
    margin,
    scalars_in,
    shortly,
    with_margin,
    within,
)
from proofcheck.prove.reductions.norms import NORMS, self_bound
from proofcheck.prove.reductions.series import SERIES
from proofcheck.prove.reductions.termwise import termwise
from proofcheck.prove.scope import Effort, Scope

Place = tuple[Context, Term]
"""Some assumptions, and a normal form under them."""


class Descent:
    """A search for a chain of steps from an inequality between scalars to one that is plain. Short chains go first."""

    def __init__(self) -> None:
        self._searched: dict[tuple[Context, Term], Fact | None] = {}
        self._steps_tried: dict[tuple[Place, Term], int] = {}
        self._was_cut = False
        self._is_thorough = False

    def search(self, scope: Scope, goal: Term) -> Fact | None:
        self._searched[scope.context, scope.algebra.tidy_any(goal)] = None
        for steps in range(1, Reductions.DEEPEST + 1):
            self._was_cut, self._steps_tried = False, {}
            fact = self._by_a_step(steps, (), scope, goal)
            if fact:
                return fact
            if not self._was_cut:
                break
        self._is_thorough, self._steps_tried = True, {}
        return self._by_a_step(Reductions.DEEPEST, (), scope, goal)

    def _onward(self, steps: int, above: tuple[Place, ...], scope: Scope, goal: Term) -> Fact | None:
        """A goal that may be false, since an estimate led to it."""
        if fact := scope.show(goal) or self._by_short_search(scope, goal):
            return fact
        if steps == 0:
            self._was_cut = True
            return None
        return self._by_a_step(steps, above, scope, goal)

    def _by_short_search(self, scope: Scope, goal: Term) -> Fact | None:
        """Once for each goal. At first it waits until the functions are gone that no hypothesis speaks of."""
        key = scope.context, scope.algebra.tidy_any(goal)
        if key not in self._searched and (self._is_thorough or not has_unspoken_function(scope, margin(goal))):
            self._searched[key] = within(scope, Reductions.SHORT_SEARCH, partial(shortly, scope, goal))
        found = self._searched.get(key)
        return None if found is None else combined(goal, found.gap)

    def _by_a_step(self, steps: int, above: tuple[Place, ...], scope: Scope, goal: Term) -> Fact | None:
        place = scope.context, scope.algebra.tidy(margin(goal))
        if above[:-1].count(place):
            # A step may only write a goal anew, but taking logarithms and exponentials in turn would go round.
            return None
        if self._steps_tried.get((place, goal), 0) >= steps:
            return None
        self._steps_tried[place, goal] = steps
        for attempt in _attempts(scope, goal, partial(self._onward, steps - 1, (*above, place)), is_first=not above):
            with scope.tentatively():
                if fact := attempt():
                    return fact
        return None


def _attempts(scope: Scope, goal: Term, onward: Onward, *, is_first: bool) -> Iterator[Callable[[], Fact | None]]:
    """What loses nothing first, then estimates, and last cases for them."""
    if (not is_first or has_exponential(goal)) and has_extreme(scope, goal):
        yield partial(by_extremes, scope, goal, onward)
        return
    for method in (by_sign, by_real_powers, by_logarithms, by_dividing, by_exponentials, by_clearing, by_discriminant):
        yield partial(method, scope, goal, onward)
    for series in () if is_first else SERIES:
        if scope.first_time(series, goal):
            yield partial(scope.with_share, Reductions.TAIL_SHARE, partial(series, scope, goal))
    if is_first and scope.first_time("self bounds"):
        yield partial(_by_self_bounds, scope, goal)
    yield from termwise(scope, goal, onward)
    for estimate in estimates(scope, margin(goal)):
        yield partial(_by_estimate, scope, goal, estimate, onward)
    yield partial(_by_side, scope, goal, onward)


def _by_estimate(scope: Scope, goal: Term, estimate: Estimate, onward: Onward) -> Fact | None:
    shown = onward(scope, with_margin(goal, estimate.value))
    return None if shown is None else combined(goal, shown.gap + estimate.witness)


def _by_side(scope: Scope, goal: Term, onward: Onward) -> Fact | None:
    """The sharper bounds on exp and log differ on the two sides of 0 and 1."""
    parts = [part for part in estimable(scope, margin(goal)) if part.op in ("exp", "log")]
    if len(parts) != 1 or not may_assume_more(scope):
        return None
    case = le(0 if parts[0].op == "exp" else 1, parts[0].args[0])
    if briefly(scope, case) or briefly(scope, le(*case.args[::-1])):
        return None
    holds = onward(in_case(scope, case), goal)
    fails = holds and onward(in_case(scope, not_(case)), goal)
    return by_cases(case, holds, fails) if holds and fails else None


def _by_self_bounds(scope: Scope, goal: Term) -> Fact | None:
    """With the bounds that the goal's norms have in terms of themselves. They cannot be put in their place."""
    bounds = [fact for norm in scalars_in(scope, margin(goal), *NORMS) if (fact := self_bound(scope, norm))]
    if not bounds:
        return None
    inner = scope.afresh()
    inner.known.given += bounds
    return within(scope, 2 * Reductions.SHORT_SEARCH, partial(inner.show, goal, Effort.TRY))
