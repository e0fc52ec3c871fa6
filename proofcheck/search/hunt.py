"""The search for one goal. The judge calls its steps in the order in which they stand here."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from proofcheck.budgets.evidence import Confirming, Deciding
from proofcheck.budgets.search import Glance, Ladder, Pursuit, Survey
from proofcheck.core.symbols import has_matrices
from proofcheck.numbers.meter import within
from proofcheck.numbers.values import MALFORMED
from proofcheck.search.evidence.deciding import Decider
from proofcheck.search.evidence.definedness import equal_sizes, shows_free_sizes
from proofcheck.search.evidence.findings import Findings
from proofcheck.search.gram.search import GramSearch
from proofcheck.search.hypotheses.solving import HypothesisSolver
from proofcheck.search.large.ladder import LadderSearch
from proofcheck.search.large.scales import at_extreme_scales
from proofcheck.search.margins.boundaries import on_boundaries
from proofcheck.search.margins.descents import descents
from proofcheck.search.margins.newton import polished
from proofcheck.search.sampling import further_draws
from proofcheck.search.sampling.batches import TIE, Batch
from proofcheck.search.sampling.generators import BadGenerator, Draw, drawn, instance_of
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.search.sampling.sizes import landmarks
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance, by_sizes, slots


class Hunt:
    """Every step adds to `findings`, and does nothing once those hold a counterexample or show a malformed claim."""

    def __init__(
        self, goal: Goal, rng: Generator, digits: int, effort: int = 1, refute: bool = True, shrink: bool = True
    ) -> None:
        self.goal, self.rng, self.digits, self.effort = goal, rng, digits, effort
        self.findings = Findings()
        self.proposer = Proposer(goal, rng)
        self.space = self.proposer.space
        self.decider = Decider(self.proposer, self.findings, digits, refute, shrink)
        self.solver = HypothesisSolver(self.proposer, self.findings.batches, digits, effort)
        self.gram = GramSearch(self.proposer, effort)
        self.generated = False
        """Whether the claim's own generator gave an instance at which the statement has a value."""
        self.is_surveyed = False
        self._glanced: list[Batch] = []
        """Their suspects are not yet decided."""
        self._put_off: list[Instance] = []
        """Points of the generator that only a claim without a proof needs screened."""

    def examine(self, batches: Iterable[Batch]) -> list[Batch]:
        """Keep the batches and decide their suspects. No further batch is asked for once the search is closed."""
        seen = []
        waiting = iter(batches)
        while not self.findings.is_closed and (batch := next(waiting, None)) is not None:
            self.findings.batches.append(batch)
            self.decider.suspects([batch])
            seen.append(batch)
        return seen

    # 1. Points that the user supplies.

    def replay(self, stored: Iterable[dict[str, Any]]) -> None:
        """A counterexample that no longer fits the claim is passed over."""
        for point in stored:
            try:
                instance = instance_of({**point["values"], **point["sizes"]}, self.space)
            except (BadGenerator, KeyError, TypeError, ValueError):
                continue
            self._try_point(instance)

    def generate(self, draw: Draw, count: int = Survey.GENERATOR_DRAWS, until_enough: bool = False) -> None:
        for _ in range(count * self.effort):
            if not self.findings.is_closed and not (until_enough and len(self.findings.held) >= self.decider.limit):
                self._try_point(drawn(draw, self.space, self.rng))
        self.generated = self.findings.defined

    def skim(self, draw: Draw, count: int) -> None:
        """Draw as many points, and look at the cheapest and at one of each kind until there are enough instances."""
        points = list(filter(None, (drawn(draw, self.space, self.rng) for _ in range(count * self.effort))))
        points.sort(key=lambda point: self.proposer.cost(point.sizes).entries)
        of_each_kind = {point.kind: point for point in reversed(points)}.values()
        points.sort(key=lambda point: point not in of_each_kind)
        whole = [point for point in points if self._is_whole_and_small(point)]
        partial = [point for point in points if point not in whole]
        screened = [point for point in whole if max(point.sizes.values(), default=2) > 1][: Glance.POINTS_SCREENED]
        screened += partial[: max(Glance.POINTS_COMPLETED, len(of_each_kind))]
        for point in screened:
            self._try_point(point)
        self._put_off += [point for point in points if point not in screened]
        self._decide_enough([point for point in whole if point not in screened])
        self.generated = self.findings.defined

    def _is_whole_and_small(self, point: Instance) -> bool:
        is_whole = point.values.keys() == slots(self.goal.symbols, point.sizes).keys()
        return is_whole and self.proposer.cost(point.sizes).entries <= Survey.LARGE_POINT

    def _decide_enough(self, waiting: list[Instance]) -> None:
        findings = self.findings
        while waiting and not findings.is_closed and (missing := Deciding.MPMATH_INSTANCES - len(findings.held)) > 0:
            for alike in by_sizes(waiting[:missing]):
                for doubtful in self.decider.those_that_hold(alike):
                    self._put_off.remove(doubtful)
                    self._try_point(doubtful)
            waiting = waiting[missing:]

    def _try_point(self, point: Instance | None) -> None:
        """Symbols that the point leaves out are drawn."""
        if point is None or self.findings.is_closed:
            return
        fixed = {name: matrix[None] for name, matrix in point.values.items()}
        batch = self.proposer.batch(point.sizes, Survey.ROWS_BESIDE_A_POINT, fixed=fixed)
        batch.kind = point.kind
        self.examine([batch])
        row = int(batch.screening.usable.argmax())
        is_large = self.proposer.cost(point.sizes).entries > Survey.LARGE_POINT
        # Floats may misjudge a hypothesis at a point that was built to meet it, so FLINT has a look too.
        if not (is_large and batch.screening.usable[row] and TIE < batch.screening.margin[row] < np.inf):
            self.decider.rows([(batch, row)])

    # 2. Random draws at small sizes.

    def glance(self) -> bool:
        """A few cheap batches. Whether they give a proof the instances that it needs, and nothing looks wrong."""
        batches, proposer = self._glanced, self.proposer
        fewest = 1 if self.generated else Glance.FEWEST_BATCHES
        for place, pick in enumerate(islice(self.space.cheap_picks(), Glance.MOST_BATCHES), 1):
            sizes = self.space.near(pick)
            if sizes is not None and not any(batch.sizes == sizes and batch.informative().any() for batch in batches):
                if self.findings.is_closed or proposer.cost(sizes).entries > Survey.MOST_ENTRIES:
                    return False
                batches.append(batch := proposer.batch(sizes, Glance.ROWS))
                self.findings.batches.append(batch)
                if self._looks_wrong(batch):
                    return False
            if place >= fewest and self._has_instances():
                are_varied = place >= Glance.VARIED_BATCHES
                if shows_free_sizes(proposer, self.findings.batches, self.digits, are_varied):
                    return True
        return False

    def _looks_wrong(self, batch: Batch) -> bool:
        """Floats raise false alarms at extreme scales, so FLINT has a look before the whole survey is paid for."""
        screening = batch.screening
        if (screening.met & (screening.outcome == MALFORMED)).any():
            return True
        return bool(screening.failing.any()) and self.decider.refute and not self.decider.are_false_alarms(batch)

    def _has_instances(self) -> bool:
        if self.generated:
            return True
        fruitful = [batch for batch in self._glanced if batch.has_a_size_above_one and batch.informative().any()]
        if len(fruitful) < (Glance.FRUITFUL_BATCHES if self.space.dims else 1):
            return False
        return not self.proposer.needs or self.solver.draws_suffice()

    def survey(self, count: int = Survey.BATCHES) -> None:
        """A malformed claim must not be called refuted, so all sizes are screened before any suspect is decided."""
        while self._put_off:
            self._try_point(self._put_off.pop(0))
        self.is_surveyed = True
        if self.findings.malformed:
            return
        work = (Survey.WORK_PER_BATCH_BESIDE_GRAM if self.gram.covers_goal else Survey.WORK_PER_BATCH) * count
        batches = []
        for sizes in within(work * self.effort, self._survey_sizes(count * self.effort)):
            batches.append(self.proposer.batch(sizes, Survey.ROWS))
            # A plan makes random choices, and another may do better.
            if self.proposer.needs and not batches[-1].informative().any():
                batches.append(self.proposer.batch(sizes, Survey.ROWS))
            if self._is_enough_to_refute(batches):
                self.findings.batches += batches
                return
        self.findings.batches += batches
        batches, self._glanced = self._glanced + batches, []
        self.findings.equal_sizes = equal_sizes(self.proposer, batches, self.digits)
        if self.findings.counterexample is None:
            self.decider.suspects(batches)
        else:
            self.decider.only_malformed(batches)

    def _is_enough_to_refute(self, batches: list[Batch]) -> bool:
        """Where no plain counterexample is wanted, the first will do whose sizes would show a malformed claim."""
        batch = batches[-1]
        if self.decider.shrink or not (self.decider.refute and batch.screening.failing.any()):
            return False
        sizes = [batch.sizes[name] for name in self.space.dims]
        are_general = min(sizes, default=2) > 1 and len(set(sizes)) == len(sizes)
        if are_general and not any((own.screening.outcome == MALFORMED).any() for own in batches):
            self.decider.suspects([batch])
        return self.findings.is_closed

    def _survey_sizes(self, count: int) -> list[dict[str, int]]:
        """That many from the usual round, the cheapest first, without those that are far too large."""
        space = self.space
        usual = list(islice(space.picks(), Survey.BATCHES * self.effort))
        if space.is_fixed and not self._has_matrices:
            count = 1
        picks = [usual[round(place)] for place in np.linspace(0, len(usual) - 1, count)]
        if not space.is_fixed:
            picks += [space.between(size, size) for size in landmarks(self.goal.conclusion, *self.goal.hypotheses)[:1]]
        allowed = [sizes for sizes in map(space.near, picks) if sizes is not None]
        found = sorted(((self.proposer.cost(sizes).entries, sizes) for sizes in allowed), key=lambda pair: pair[0])
        if not found:
            return []
        # Where the hypotheses force large sizes, the least of those are tried all the same.
        most = max(Survey.MOST_ENTRIES, min(found[0][0], Survey.MOST_FORCED_ENTRIES))
        return [sizes for entries, sizes in found if entries <= most]

    @property
    def _has_matrices(self) -> bool:
        return any(map(has_matrices, self.goal.symbols))

    def witness(self) -> None:
        """Decide one instance at which the statement has a value; failing that, one that meets the hypotheses."""
        findings = self.findings
        batches = sorted(findings.batches, key=lambda batch: not batch.has_a_size_above_one)
        for batch in batches:
            if not findings.defined:
                self._decide_first_and_last(batch, np.flatnonzero(batch.screening.usable).tolist())
        for batch in batches:
            if not findings.met:
                self._decide_first_and_last(batch, np.flatnonzero(batch.screening.met).tolist())

    def _decide_first_and_last(self, batch: Batch, rows: list[int]) -> None:
        """The first rows of a batch are plain Gaussian, and the last have structure."""
        self.decider.rows((batch, row) for row in dict.fromkeys(rows[:1] + rows[-1:]))

    # 3. Hypotheses that draws do not meet.

    def reach_hypotheses(self) -> None:
        """Where draws and plans met the hypotheses only trivially or by luck, solve for instances."""
        if self.findings.is_closed or not self.proposer.needs:
            return
        if not self.solver.draws_suffice() and self.examine(self.gram.instances()):
            return
        self.examine(self.solver.by_draws_and_descent())
        self.examine(self.solver.by_equations())

    # 4. Counterexamples that draws do not find. A proved claim skips this.

    def pursue(self) -> None:
        draws_meet_hypotheses = any(
            batch.screening.usable[: batch.generic].any() and not batch.fixed and batch.has_a_size_above_one
            for batch in self.findings.batches
        )
        self.examine(self.gram.counterexamples())
        if self.gram.covers_goal and not draws_meet_hypotheses:
            # At small sizes, the programs have ranged over all that draws and descents could find.
            self.examine(LadderSearch(self.proposer, self.effort).counterexamples())
            return
        work = (Pursuit.WORK_BESIDE_A_GENERATOR if self.generated else Pursuit.WORK) * self.effort
        # Where only a generator builds instances, only its instances are worth pursuing.
        if draws_meet_hypotheses or not self.generated:
            self._draw_further(work)
        if draws_meet_hypotheses and self.goal.statement.op in ("le", "lt", "ge", "gt"):
            work = Pursuit.WORK * self.effort
        self._descend(2 * work)
        self._scale()

    def _draw_further(self, work: int) -> None:
        proposer, earlier, effort = self.proposer, self.findings.batches, self.effort
        ladder_work = Ladder.WORK_BESIDE_A_GENERATOR if self.generated else Ladder.WORK
        self.examine(within(work, on_boundaries(self.solver)))
        more = further_draws.more_rows if self._has_matrices else further_draws.more_sizes
        self.examine(within(work // 2, more(proposer, earlier, effort)))
        self.examine(LadderSearch(proposer, effort, ladder_work).counterexamples())
        self.examine(within(work // 2, further_draws.larger_sizes(proposer, effort)))

    def _descend(self, work: int) -> None:
        lowest = self.examine(within(work, descents(self.proposer, self.findings.batches, self.effort)))
        # A descent that ends in a tie may have found a violation below the noise of floats.
        ties = [batch for batch in lowest if abs(batch.screening.margin.min()) < TIE]
        self.decider.tightest(ties)
        for batch in ties[: Pursuit.TIES_POLISHED * self.effort]:
            if not self.findings.is_closed:
                self._try_point(polished(self.goal, batch, int(batch.screening.margin.argmin()), self.digits))

    def _scale(self) -> None:
        if self.findings.is_closed:
            return
        for found in at_extreme_scales(self.proposer, self.findings.batches, self.effort):
            if isinstance(found, Batch):
                self.examine([found])
            else:
                self.decider.consider(found)

    # 5. The instances that a pass rests on.

    def confirm(self, count: int, tightest: bool = True) -> None:
        """Decide that many instances, or all there are; the closest calls first, unless a proof makes them idle."""
        findings = self.findings
        self.decider.limit = count
        if tightest:
            self.decider.tightest(findings.batches)
        idle_rounds = 0
        rounds = range(Confirming.ROUNDS + count // Confirming.INSTANCES_PER_FURTHER_ROUND)
        for attempt in within(count * Confirming.WORK_PER_INSTANCE, rounds):
            before = len(findings.held)
            self.decider.fill(count)
            gained = len(findings.held) - before
            idle_rounds = 0 if gained else idle_rounds + 1
            if len(findings.held) == count or findings.is_closed or idle_rounds == Confirming.IDLE_ROUNDS:
                break
            rows = max(Survey.ROWS, min(count, Confirming.MOST_ROWS))
            self.examine(self.proposer.batch(sizes, rows) for sizes in self._sizes_to_draw_again(attempt, gained > 0))
            if self.proposer.needs and 2 * gained < count - before:
                self.examine(self.solver.similar_to(findings.held[-Confirming.INSTANCES_VARIED :]))

    def _sizes_to_draw_again(self, attempt: int, has_gained: bool) -> list[dict[str, int]]:
        fruitful = [batch.sizes for batch in self.findings.batches if batch.screening.usable.any() and batch.raws]
        if fruitful and (has_gained or self.space.is_fixed or self.generated):
            return [fruitful[k] for k in self.rng.integers(len(fruitful), size=Confirming.BATCHES_PER_ROUND)]
        if self.space.is_fixed:
            return []
        # With nothing new to draw, only other sizes give other instances, from a range that widens with each attempt.
        pick = self.space.between(1, 4 + 2 * attempt)
        return [sizes for _ in range(Confirming.SIZES_PER_ROUND) if (sizes := self.space.near(pick)) is not None]
