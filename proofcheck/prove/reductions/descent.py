"""Chains of steps, each of which takes a function or a sum out of an inequality between scalars."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.formulas import le, not_
from proofcheck.core.kernel.rules import Context
from proofcheck.core.terms import Term
from proofcheck.prove.facts import Fact, by_cases, combined
from proofcheck.prove.logic.cases import may_assume_more
from proofcheck.prove.reductions.estimates import estimable, estimates, has_unspoken_function, may_be_sharpened
from proofcheck.prove.reductions.exponents import (
    by_clearing,
    by_dividing,
    by_exponentials,
    by_logarithms,
    by_rewriting,
)
from proofcheck.prove.reductions.extremes import by_extremes, by_sign, has_extreme
from proofcheck.prove.reductions.forms import by_cauchy_schwarz, by_discriminant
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
Attempt = Callable[[], Fact | None]

_LOSSLESS = (by_sign, by_rewriting, by_logarithms, by_dividing, by_exponentials, by_clearing, by_discriminant)
"""Each leads to goals that hold if the goal does, so it does not count as a step."""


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
            if fact := self._by_a_step(steps, (), scope, goal):
                return fact
            if not self._was_cut:
                break
        self._is_thorough, self._steps_tried = True, {}
        return self._by_a_step(Reductions.DEEPEST, (), scope, goal)

    def _onward(self, steps: int, above: tuple[Place, ...], scope: Scope, goal: Term) -> Fact | None:
        """A goal that may be false, since an estimate led to it."""
        return scope.show(goal) or self._by_short_search(scope, goal) or self._by_a_step(steps, above, scope, goal)

    def _by_short_search(self, scope: Scope, goal: Term) -> Fact | None:
        """Once for each goal. At first it waits until the functions are gone that no hypothesis speaks of."""
        key = scope.context, scope.algebra.tidy_any(goal)
        if key not in self._searched and (self._is_thorough or not has_unspoken_function(scope, margin(goal))):
            self._searched[key] = within(scope, Reductions.SHORT_SEARCH, partial(shortly, scope, goal))
        found = self._searched.get(key)
        return None if found is None else combined(goal, found.gap)

    def _by_a_step(self, steps: int, above: tuple[Place, ...], scope: Scope, goal: Term) -> Fact | None:
        place = scope.context, scope.algebra.tidy(margin(goal))
        # A step may only write a goal anew, but taking logarithms and exponentials in turn would go round.
        is_going_round = place in above[:-1] or len(above) > Reductions.LONGEST_CHAIN
        if is_going_round or self._steps_tried.get((place, goal), -1) >= steps:
            return None
        self._steps_tried[place, goal] = steps
        freely, at_a_cost = (partial(self._onward, left, (*above, place)) for left in (steps, steps - 1))
        if (above or has_exponential(goal)) and has_extreme(scope, goal):
            return by_extremes(scope, goal, freely)
        attempts: Iterable[Attempt] = [partial(method, scope, goal, freely) for method in _LOSSLESS]
        if steps:
            attempts = chain(attempts, _lossy_attempts(scope, goal, at_a_cost, is_first=not above))
        self._was_cut |= not steps
        for attempt in attempts:
            with scope.tentatively():
                if fact := attempt():
                    return fact
        return None


def _lossy_attempts(scope: Scope, goal: Term, onward: Onward, *, is_first: bool) -> Iterator[Attempt]:
    """Whole methods first, then sums term by term, then estimates, and last cases for them."""
    for series in () if is_first else SERIES:
        if scope.first_time(series, goal):
            yield partial(scope.with_share, Reductions.TAIL_SHARE, partial(series, scope, goal))
    if is_first and scope.first_time("self bounds"):
        yield partial(_by_self_bounds, scope, goal)
    yield partial(by_cauchy_schwarz, scope, goal, onward)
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
    if len(parts) != 1 or not may_assume_more(scope) or not may_be_sharpened(scope, parts[0].args[0], goal):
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
