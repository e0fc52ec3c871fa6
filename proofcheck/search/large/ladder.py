"""Breeding recipes at small sizes, and following the best of them up a ladder of sizes.

A rung that costs little is always climbed. A dear one is climbed only with a recipe whose gap is on course to close,
so that a true claim pays little for all this.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from math import ceil, inf, isfinite, isqrt
from typing import NamedTuple

from proofcheck.budgets.search import Ladder
from proofcheck.core.terms import subterms
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.meter import METER, within
from proofcheck.search.large.gaps import BOUNDLESS, clearly_failing, gaps
from proofcheck.search.large.recipes import Cook, Recipe
from proofcheck.search.margins.trends import expected_crossing
from proofcheck.search.sampling.batches import Batch, screen_with
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.search.sampling.sizes import symbol_behind
from proofcheck.semantics.cost import CostModel
from proofcheck.semantics.indexwise import IndexwiseEvaluator

_STEP = 4
"""From rung to rung. Powers of 4 have Hadamard matrices and whole square roots."""
_PLAINNESS = 1e-7
"""Added to a gap for each choice that is not the plainest, so that of equal recipes the plain one wins."""


class _Direction(NamedTuple):
    """Which sizes grow. The others stay as small as the hypotheses allow."""

    growing: frozenset[str]
    """Names of sizes, or of the widths of a chain."""
    others: int = 1
    indices_at_end: bool = True


class _Rung(NamedTuple):
    size: int
    """The largest of the sizes that grow."""
    sizes: dict[str, int]


@dataclass(eq=False)
class _Climber:
    """A recipe, with its gaps on the rungs so far."""

    recipe: Recipe
    sizes: list[int] = field(default_factory=list)
    gaps: list[float] = field(default_factory=list)
    shortfall: float = 0
    fails: bool = False

    @property
    def gap(self) -> float:
        return self.gaps[-1] + _PLAINNESS * self.recipe.complexity

    @property
    def crossing(self) -> float:
        return expected_crossing(self.sizes, self._measurable)

    @property
    def change(self) -> float:
        """How much the last step moved the gap, either way."""
        before, last = self._measurable[-2:]
        return abs(last - before) if isfinite(last - before) else 0

    @property
    def _measurable(self) -> list[float]:
        """A side that underflows makes the gap boundless at once, which is no trend."""
        return [gap if gap < BOUNDLESS else inf for gap in self.gaps]


class LadderSearch:
    def __init__(self, proposer: Proposer, effort: int, work: int = Ladder.WORK) -> None:
        self.work = work * effort
        self.goal, self.space, self.rng, self.effort = proposer.goal, proposer.space, proposer.rng, effort
        self.cook = Cook(self.goal, self.rng)
        self.cost = CostModel(self.goal.conclusion, *self.goal.hypotheses, batched=True)
        self._alarms = Ladder.ALARMS * effort
        self._spent_on_trends = 0

    def counterexamples(self) -> Iterator[Batch]:
        """Batches of one exact instance each, which fails in floats."""
        parts = subterms(self.goal.conclusion, *self.goal.hypotheses)
        # Floats cannot tell whether a statement about all matrices holds, so it has no gap to follow.
        if any(part.op == "bind" and part.args[0].op != "index" for part in parts):
            return
        start = METER.work
        for direction in self._directions():
            if METER.work - start - self._spent_on_trends < self.work:
                yield from self._climb(direction)

    def _directions(self) -> list[_Direction]:
        names = [*self.space.dims, *self.space.widths]
        # Horizons and depths first: they are the cheapest to grow, and where claims most often break.
        names.sort(key=lambda name: name not in self.space.counts)
        found = [_Direction(frozenset([name])) for name in names[: Ladder.SIZES_GROWN_ALONE]]
        if len(names) > 1:
            found.insert(1, _Direction(frozenset(names)))
            found.append(found[0]._replace(others=2))
        if len(names) > 2:
            found.append(_Direction(frozenset(names) - set(self.space.counts) or frozenset(names[1:])))
        if found and self.space.indices:
            found.append(found[0]._replace(indices_at_end=False))
        return list(dict.fromkeys(found))

    def _rung(self, direction: _Direction, size: int) -> _Rung | None:
        def grows(name: str) -> bool:
            return symbol_behind(name) in direction.growing

        indices = dict.fromkeys(self.space.indices, 2**62 if direction.indices_at_end else -(2**62))
        sizes = self.space.near(lambda name: size if grows(name) else direction.others, indices)
        return None if sizes is None else _Rung(max(value for name, value in sizes.items() if grows(name)), sizes)

    def _rungs(self, direction: _Direction) -> Iterator[_Rung]:
        """Rising, as far as the hypotheses allow and an instance can be decided. The last step may be a short one."""
        size, reached = _STEP, 0
        while size <= Ladder.LARGEST_SIZE:
            rung = self._rung(direction, size)
            if rung is not None and self._is_within_reach(rung):
                if rung.size > reached:
                    reached = rung.size
                    yield rung
                if rung.size < size - 1:
                    return  # The hypotheses bound it.
            elif reached and rung is not None:
                shorter = (self._rung(direction, size * eighths // 8) for eighths in range(7, 2, -1))
                yield from islice((r for r in shorter if r and r.size > reached and self._is_within_reach(r)), 1)
                return
            elif size > _STEP:
                return
            size *= _STEP

    def _is_within_reach(self, rung: _Rung) -> bool:
        if any(rung.sizes[depth] > Ladder.DEEPEST_CHAIN for depth in self.space.depths):
            return False
        matrices, entries = self.cook.extent(rung.sizes)
        cost = self.cost(rung.sizes)
        return (
            entries + Ladder.ENTRIES_PER_MATRIX * matrices <= Ladder.MOST_ENTRIES
            and cost.entries <= Ladder.MOST_COMPUTED_ENTRIES
            and cost.calls <= Ladder.WORK_ON_TRENDS * self.effort
        )

    def _price(self, rung: _Rung, recipes: Sequence[Recipe]) -> int:
        """The work of measuring these recipes together."""
        (matrices, entries), cost = self.cook.extent(rung.sizes), self.cost(rung.sizes)
        calls = cost.calls + matrices // 2 + max(self.cook.calls(recipe, rung.sizes) for recipe in recipes)
        return calls + len(recipes) * (cost.entries + entries) // FLOATS.entries_per_call

    def _measure(self, climbers: Sequence[_Climber], rung: _Rung) -> None:
        values = self.cook.floats([climber.recipe for climber in climbers], rung.sizes, rung.size)
        evaluate = IndexwiseEvaluator(FLOATS, rung.sizes, values)
        screening = screen_with(evaluate, self.goal, len(climbers))
        found = zip(gaps(self.goal.conclusion, evaluate, screening), clearly_failing(screening), strict=True)
        for climber, (gap, fails), shortfall in zip(climbers, found, screening.shortfall, strict=True):
            climber.sizes.append(rung.size)
            climber.gaps.append(float(gap))
            climber.fails, climber.shortfall = bool(fails), float(shortfall)

    def _climb(self, direction: _Direction) -> Iterator[Batch]:
        rungs = self._rungs(direction)
        population = [*dict.fromkeys(islice(self.cook.first_recipes(), Ladder.POPULATION))]
        base = list(islice(rungs, 2))
        if len(base) < 2 or self._price(base[-1], population) > Ladder.DEAREST_GENERATION * self.effort:
            return
        climbers = self._bred(population, base)
        yield from self._failures(climbers, direction, base[-1])
        while (climbers := [c for c in climbers if isfinite(c.gap) and not c.fails]) and (rung := next(rungs, None)):
            climbers = self._cheap_to_follow(climbers, rung) or self._on_course(climbers, direction, rung)
            if not climbers:
                return
            leader = _best(climbers, 1)[0]
            was_to_fail = leader.crossing < rung.size
            self._measure(climbers, rung)
            yield from self._failures(climbers, direction, rung)
            if was_to_fail and leader.gap == inf and not leader.fails:
                yield from self._short_of(leader, direction)

    def _short_of(self, lost: _Climber, direction: _Direction) -> Iterator[Batch]:
        """The last rung was too far, as when floats overflow. Look for a failure between it and the one before."""
        probe, (low, high) = _Climber(lost.recipe, lost.sizes[:-1], lost.gaps[:-1]), lost.sizes[-2:]
        for _ in within(Ladder.WORK_ON_OVERSHOOTS * self.effort, range(Ladder.LOOKS_AFTER_OVERSHOOTING)):
            middle = isqrt(low * high)
            if (rung := self._rung(direction, middle)) is None:
                return
            self._measure([probe], rung)
            if probe.fails:
                yield from self._failures([probe], direction, rung)
                return
            low, high = (middle, high) if isfinite(probe.gap) else (low, middle)

    def _bred(self, recipes: list[Recipe], base: list[_Rung]) -> list[_Climber]:
        """A few generations of varying the best. Until some meet the hypotheses, the best are those that come near."""
        climbers: dict[Recipe, _Climber] = {}
        best: list[_Climber] = []
        # An equation has no gap to breed for, and breeding would only find where floats lose their accuracy.
        for generation in range(1 if self.goal.conclusion.op == "eq" else Ladder.GENERATIONS * self.effort):
            young = [_Climber(recipe) for recipe in dict.fromkeys(recipes) if recipe not in climbers]
            for rung in base if young else ():
                self._measure(young, rung)
            climbers |= {climber.recipe: climber for climber in young}
            earlier, best = best, _best(list(climbers.values()), Ladder.PARENTS)
            if not young or best[0].fails or (best[:2] == earlier[:2] and generation > 1):
                break
            recipes = [self.cook.varied(best[k % len(best)].recipe) for k in range(Ladder.POPULATION)]
        return list(climbers.values())

    def _cheap_to_follow(self, climbers: list[_Climber], rung: _Rung) -> list[_Climber]:
        """As many of the best as cost little."""
        best = _best(climbers, Ladder.FOLLOWED)
        # A gap may widen before it closes, so the recipe on which the size has most effect comes along.
        best = list(dict.fromkeys([best[0], max(climbers, key=lambda climber: climber.change), *best]))
        # Two gaps cannot tell exponential growth from slow growth, so a falling gap is worth a third look.
        needs_third = len(best[0].gaps) < 3 and isfinite(best[0].crossing)
        cheap = (Ladder.DEAREST_GENERATION if needs_third else Ladder.CHEAP_RUNG) * self.effort
        while best and self._price(rung, [climber.recipe for climber in best]) > cheap:
            best = best[: len(best) // 2]
        return best

    def _on_course(self, climbers: list[_Climber], direction: _Direction, rung: _Rung) -> list[_Climber]:
        """The one whose gap will close soonest, if that is about as far as the work that is left can reach."""
        leaders = [climber for climber in _best(climbers, 1) if climber.crossing <= Ladder.LARGEST_SIZE]
        if not leaders:
            return []
        recipes, left = [leaders[0].recipe], Ladder.WORK_ON_TRENDS * self.effort - self._spent_on_trends
        for ahead in self._rungs(direction):
            if ahead.size >= rung.size and self._price(ahead, recipes) > left:
                break
            if ahead.size >= rung.size and leaders[0].crossing <= Ladder.FORESIGHT * ahead.size:
                price = self._price(rung, recipes)
                self._spent_on_trends += price
                # Where calls and not entries make the price, as for a recurrence, the runners-up come almost free.
                several = _best(climbers, Ladder.FOLLOWED // 2)
                return several if self._price(rung, [c.recipe for c in several]) < 2 * price else leaders
        return []

    def _failures(self, climbers: list[_Climber], direction: _Direction, rung: _Rung) -> Iterator[Batch]:
        """The worst failure at its least size. If the search goes on after that, floats have raised a false alarm."""
        for worst in sorted((climber for climber in climbers if climber.fails), key=lambda climber: climber.gap)[:2]:
            if self._alarms > 0:
                self._alarms -= 1
                least = self._least_failing(worst, direction, rung)
                if (instance := self.cook.instance(worst.recipe, least.sizes, least.size)) is not None:
                    yield Batch.of([instance]).screened(self.goal)

    def _least_failing(self, climber: _Climber, direction: _Direction, failing: _Rung) -> _Rung:
        """Narrow the sizes between one that holds and one that fails, while the budget for that lasts."""
        held = [(size, gap) for size, gap in zip(climber.sizes, climber.gaps, strict=True) if 0 < gap < inf]
        (low, low_gap), high, high_gap = held[-1] if held else (0, inf), failing.size, climber.gaps[-1]
        for step in within(Ladder.WORK_ON_BISECTION * self.effort, count()):
            if high - low <= 1:
                break
            middle = (low + high) // 2
            # Interpolating is far quicker than halving where the gap is smooth, and halving is safe where it is not.
            if step % 3 < 2 and low and isfinite(low_gap - high_gap):
                middle = min(max(ceil(low * (high / low) ** (low_gap / (low_gap - high_gap))), low + 1), high - 1)
            probe = _Climber(climber.recipe, gaps=[inf])
            if (rung := self._rung(direction, middle)) is not None and rung.size < failing.size:
                self._measure([probe], rung)
                failing = rung if probe.fails else failing
            if probe.fails:
                high, high_gap = middle, probe.gaps[-1]
            else:
                low, low_gap = middle, probe.gaps[-1] if probe.gaps[-1] > 0 else inf
        return failing


def _best(climbers: list[_Climber], most: int) -> list[_Climber]:
    """In turn those whose gap will close soonest and those whose gap is least, none with the gaps of another."""
    distinct: dict[tuple[float, ...], _Climber] = {}
    for climber in sorted(climbers, key=lambda climber: (climber.gap, climber.shortfall)):
        distinct.setdefault(_outline(climber), climber)
    by_gap = list(distinct.values())
    by_crossing = sorted(by_gap, key=lambda climber: 0 if climber.fails else climber.crossing)
    return list(dict.fromkeys(climber for pair in zip(by_crossing, by_gap, strict=True) for climber in pair))[:most]


def _outline(climber: _Climber) -> tuple[float, ...]:
    return tuple(round(value, 6) for value in (*climber.gaps, climber.shortfall))
