"""The search for one goal: a survey of sizes and structures, then the pursuit of whatever looks weak."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from proofcheck.numbers.meter import within
from proofcheck.search.evidence.deciding import Decider
from proofcheck.search.evidence.definedness import equal_sizes
from proofcheck.search.evidence.findings import Findings
from proofcheck.search.gram.search import GramSearch
from proofcheck.search.hypotheses.solving import Reaching
from proofcheck.search.large.ladder import LadderSearch
from proofcheck.search.large.scales import at_extreme_scales
from proofcheck.search.margins.descents import Pursuits
from proofcheck.search.margins.newton import polished
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.generators import BadGenerator, Draw, drawn, instance_of
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.search.sampling.sizes import landmarks
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance

BATCHES, ROWS, DRAWS = 32, 128, 40
_CALLS, _MOST_ENTRIES = 12_000, 1_000_000
_SURVEY_WORK, _PURSUIT_WORK, _CLOSE = 1_000, 15_000, 1e-9


class Hunt:
    def __init__(
        self, goal: Goal, rng: Generator, digits: int, effort: int = 1, refute: bool = True, shrink: bool = True
    ) -> None:
        self.goal, self.rng, self.digits, self.effort = goal, rng, digits, effort
        self.findings = Findings()
        self.proposer = Proposer(goal, rng)
        self.space = self.proposer.space
        self.generated = False
        self.decider = Decider(self.proposer, self.findings, digits, refute, shrink)
        self.reaching = Reaching(self.proposer, self.findings, effort)
        self.pursuits = Pursuits(self.proposer, self.findings, effort)
        self.gram = GramSearch(self.proposer, effort)

    def examine(self, batches: Iterable[Batch]) -> list[Batch]:
        """Keep the batches and decide their suspects, one batch at a time."""
        seen = []
        waiting = iter(batches)
        while not self.findings.is_closed and (batch := next(waiting, None)) is not None:
            self.findings.batches.append(batch)
            self.decider.suspects([batch])
            seen.append(batch)
        return seen

    def replay(self, stored: Iterable[dict[str, Any]]) -> None:
        """A counterexample that no longer fits the claim is passed over."""
        for point in stored:
            try:
                self._take(instance_of({**point["values"], **point["sizes"]}, self.space))
            except (BadGenerator, KeyError, TypeError, ValueError):
                continue

    def _take(self, instance: Instance | None) -> None:
        """Floats may misjudge a hypothesis at a point that was built to meet it, so FLINT always has a look."""
        if instance is not None and not self.findings.is_closed:
            fixed = {name: matrix[None] for name, matrix in instance.values.items()}
            batch = self.proposer.batch(instance.sizes, 32, fixed=fixed)
            batch.kind = instance.kind
            self.examine([batch])
            self.decider.rows([(batch, int(batch.screening.usable.argmax()))])

    def generate(self, draw: Draw, count: int = DRAWS) -> None:
        for _ in range(count * self.effort):
            if not self.findings.is_closed:
                self._take(drawn(draw, self.space, self.rng))
        self.generated = self.findings.defined

    def _sizes(self, count: int) -> Iterator[dict[str, int]]:
        """Within the budget, which the small sizes get first."""
        space, calls = self.space, _CALLS * self.effort
        picks = list(islice(space.picks(), BATCHES * self.effort))
        picks = [picks[round(k)] for k in np.linspace(0, len(picks) - 1, count)]
        if not space.is_fixed:
            picks += [space.between(size, size) for size in landmarks(self.goal.conclusion, *self.goal.hypotheses)[:1]]
        found = [sizes for pick in picks if (sizes := space.near(pick)) is not None]
        costs = [self.proposer.cost(sizes) for sizes in found]
        least = min(costs, default=None)
        for k in sorted(range(len(found)), key=lambda k: costs[k].entries):
            assert least is not None
            if costs[k].entries <= max(_MOST_ENTRIES, min(least.entries, 50 * _MOST_ENTRIES)):
                yield found[k]
                calls -= costs[k].calls
                if calls < 0:
                    calls, count = costs[k].calls * 3, count // 8
                    if not count:
                        return

    def survey(self, count: int = BATCHES) -> None:
        """A malformed claim must not be called refuted, so all sizes are screened before any suspect is decided."""
        if self.findings.malformed:
            return
        batches = []
        planned = self._sizes(count * self.effort if self.has_matrices or not self.space.is_fixed else 1)
        for sizes in within(_SURVEY_WORK * count * self.effort // (4 if self.gram.covers_goal else 1), planned):
            batches.append(self.proposer.batch(sizes, ROWS))
            if self.proposer.needs and not (batches[-1].screening.usable & batches[-1].nonzero()).any():
                batches.append(self.proposer.batch(sizes, ROWS))
        self.findings.batches += batches
        earlier, self.findings.counterexample = self.findings.counterexample, None
        self.findings.equal_sizes = equal_sizes(self.proposer, batches, self.digits)
        refute, self.decider.refute = self.decider.refute, self.decider.refute and not earlier
        self.decider.suspects(batches)
        self.decider.refute = refute
        self.findings.counterexample = earlier or self.findings.counterexample

    @property
    def has_matrices(self) -> bool:
        return any(symbol.op in ("var", "family", "chain") for symbol in self.goal.symbols)

    def reach_hypotheses(self) -> None:
        """Where draws and plans met the hypotheses only trivially or by luck: climb to them, or solve them."""
        if self.findings.is_closed or not self.proposer.needs:
            return
        if self.reaching.is_rich() or not self.examine(self.gram.instances()):
            self.examine(self.reaching.toward_hypotheses())
            self.examine(self.reaching.solutions(self.digits))

    def pursue(self) -> None:
        """Where a generator builds the instances and draws do not, only its instances are worth pursuing."""
        drawn_too = any(
            b.screening.usable[: b.generic].any() and not b.fixed and max(b.sizes.values(), default=2) > 1
            for b in self.findings.batches
        )
        budget = _PURSUIT_WORK * self.effort // (4 if self.generated else 1)
        self.examine(self.gram.counterexamples())
        if self.gram.covers_goal and not drawn_too:
            # Draws have not met these hypotheses so far, and the programs have ranged over all that they could find.
            self.examine(LadderSearch(self.proposer, self.effort).counterexamples())
            return
        if drawn_too or not self.generated:
            self.examine(within(budget, self.reaching.boundaries()))
            more = self.pursuits.more_draws() if self.has_matrices else self.pursuits.sweep()
            self.examine(within(budget // 2, more))
            self.examine(LadderSearch(self.proposer, self.effort).counterexamples())
            self.examine(within(budget // 2, self.pursuits.growth()))
        if drawn_too and self.goal.statement.op in ("le", "lt", "ge", "gt"):
            budget = _PURSUIT_WORK * self.effort
        descents = self.examine(within(2 * budget, self.pursuits.descents()))
        ties = [batch for batch in descents if abs(batch.screening.margin.min()) < _CLOSE]
        self.decider.tightest(ties)
        for batch in ties[: 2 * self.effort]:
            if not self.findings.is_closed:
                self._take(polished(self.goal, batch, int(batch.screening.margin.argmin()), self.digits))
        for found in (
            () if self.findings.is_closed else at_extreme_scales(self.proposer, self.findings.batches, self.effort)
        ):
            if isinstance(found, Batch):
                self.examine([found])
            else:
                self.decider.consider(found)

    def confirm(self, count: int) -> None:
        """Decide that many instances, or all there are."""
        findings, stalled = self.findings, False
        self.decider.limit = count
        self.decider.tightest(findings.batches)
        for attempt in within(count * 2000, range(20 + count // 16)):
            before = len(findings.held)
            self.decider.fill(count)
            fruitful = [batch for batch in findings.batches if batch.screening.usable.any() and batch.raws]
            if len(findings.held) == count or findings.is_closed or (len(findings.held) == before and stalled):
                break
            stalled = len(findings.held) == before
            if fruitful:
                again = [fruitful[k].sizes for k in self.rng.integers(len(fruitful), size=4)]
            else:
                # With nothing to draw, only other sizes give other instances.
                picks = [self.space.between(1, 4 + attempt * 2)] * 16 * (not self.space.is_fixed)
                again = [sizes for pick in picks if (sizes := self.space.near(pick)) is not None]
            self.examine(self.proposer.batch(sizes, max(ROWS, min(count, 1024))) for sizes in again)
            if self.proposer.needs and 2 * (len(findings.held) - before) < count - before:
                self.examine(self.reaching.disguised(findings.held[-8:]))

    def witness(self) -> None:
        """One instance that meets the hypotheses, and at which the statement has a value if there is one."""
        for defined in (True, False):
            for batch in sorted(self.findings.batches, key=lambda batch: max(batch.sizes.values(), default=2) == 1):
                rows = np.flatnonzero(batch.screening.usable if defined else batch.screening.met)
                if len(rows) and not (self.findings.defined if defined else self.findings.met):
                    self.decider.rows((batch, int(row)) for row in dict.fromkeys([rows[0], rows[-1]]))
