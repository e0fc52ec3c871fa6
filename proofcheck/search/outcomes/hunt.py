"""The search for one goal with random symbols. The judge calls its steps in the order in which they stand here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

import numpy as np
from numpy.random import Generator

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.budgets.search import Survey
from proofcheck.core.terms import subterms
from proofcheck.numbers.meter import within
from proofcheck.numbers.values import Array
from proofcheck.search.evidence.deciding import Decider
from proofcheck.search.evidence.findings import Findings
from proofcheck.search.outcomes.batches import OutcomeBatch
from proofcheck.search.outcomes.coverage import Aim, aims
from proofcheck.search.outcomes.evolution import evolved, heights
from proofcheck.search.outcomes.proposals import OutcomeProposer
from proofcheck.search.outcomes.shrinking import OutcomeShrinker
from proofcheck.search.sampling.generators import Draw, drawn
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.outcomes.evaluation import LAWFUL


class OutcomeHunt:
    """Every step adds to `findings`, and does nothing once those hold a counterexample or show a malformed claim."""

    def __init__(
        self, goal: Goal, rng: Generator, digits: int, effort: int = 1, refute: bool = True, shrink: bool = True
    ) -> None:
        self.goal, self.rng, self.digits, self.effort = Goal(goal.statement, (LAWFUL, *goal.given)), rng, digits, effort
        self.findings = Findings()
        self.proposer = OutcomeProposer(self.goal, rng)
        self.decider = Decider(self.proposer, self.findings, digits, refute, shrink)
        self.decider.shrinker = OutcomeShrinker
        self.batches: list[OutcomeBatch] = []
        self._has_a_run = any(part.op == "upto" for part in subterms(*goal.hypotheses))
        self._sizes = self.proposer.small_sizes()

    def examine(self, batches: Iterable[OutcomeBatch | None]) -> None:
        """Keep the batches and decide their suspects. No further batch is asked for once the search is closed."""
        waiting = filter(None, batches)
        while not self.findings.is_closed and (batch := next(waiting, None)) is not None:
            self._keep(batch)
            self.decider.suspects([batch])

    def _keep(self, batch: OutcomeBatch) -> None:
        self.batches.append(batch)
        self.findings.batches.append(batch)

    def _new_plans(self, count: int, work: int) -> Iterator[OutcomeBatch | None]:
        return (self.proposer.batch(sizes) for sizes in within(work, islice(self._sizes, count)))

    # 1. A first look, for what is malformed or plainly false, and for an instance that meets the hypotheses.

    def glance(self, draw: Draw | None = None) -> None:
        """A malformed claim must not be called refuted, so several sizes are screened before a suspect is decided."""
        first = list(filter(None, self._new_plans(Outcomes.PLANS_BESIDE_A_PROOF, Outcomes.SURVEY_WORK)))
        first += filter(None, self._generated(draw)) if draw else []
        for batch in first:
            self._keep(batch)
        if self.findings.counterexample is None:
            self.decider.suspects(first)
        else:
            self.decider.only_malformed(first)
        self._witness(first)
        for batch in filter(
            None, self._new_plans(Outcomes.PLANS_TO_MEET * self.effort, Outcomes.SURVEY_WORK * self.effort)
        ):
            if self.findings.is_closed or self._has_a_witness():
                return
            self.examine([batch])
            self._witness([batch])
        self._toward_hypotheses()

    def _generated(self, draw: Draw) -> Iterator[OutcomeBatch | None]:
        """A claim's own generator gives fixed symbols, and the distributions are built beside them."""
        for _ in within(Outcomes.SURVEY_WORK * self.effort, range(Survey.GENERATOR_DRAWS * self.effort)):
            if (point := drawn(draw, self.proposer.space, self.rng)) is not None:
                fixed = {name: matrix[None] for name, matrix in point.values.items()}
                yield self.proposer.batch(point.sizes, Survey.ROWS_BESIDE_A_POINT, fixed=fixed)

    def _has_a_witness(self) -> bool:
        return self.findings.defined and any(batch.informative().any() for batch in self.batches)

    def _witness(self, batches: list[OutcomeBatch]) -> None:
        """Decide one instance at which the statement has a value; failing that, one that meets the hypotheses."""
        findings = self.findings
        stages: tuple[tuple[Callable[[OutcomeBatch], Array], Callable[[], bool]], ...] = (
            (OutcomeBatch.informative, lambda: findings.defined),
            (lambda batch: batch.screening.usable, lambda: findings.defined),
            (lambda batch: batch.screening.met, lambda: findings.met),
        )
        for rows_of, is_done in stages:
            for batch in batches:
                rows = np.flatnonzero(rows_of(batch)).tolist()
                if not is_done():
                    self.decider.rows((batch, row) for row in dict.fromkeys(rows[:1] + rows[-1:]))

    def _toward_hypotheses(self) -> None:
        """For those that plans leave to luck."""
        nearest = sorted(self.batches, key=lambda batch: heights(self.goal, batch).min())[: Outcomes.EVOLUTIONS]
        for batch in within(Outcomes.PURSUIT_WORK * self.effort, nearest):
            if not (self.findings.is_closed or self._has_a_witness()):
                self.examine([found := evolved(self.goal, batch, self.rng, until_met=True)])
                self._witness([found])

    # 2. Counterexamples. A proved claim skips this.

    def survey(self, share: float = 1) -> None:
        self.examine(
            self._new_plans(
                round(share * Outcomes.PLANS * self.effort), round(share * Outcomes.SURVEY_WORK * self.effort)
            )
        )

    def pursue(self, share: float = 1) -> None:
        """Move the values and the probabilities, from the plans that came nearest to failing."""
        best = sorted(self.batches, key=lambda batch: heights(self.goal, batch).min())
        starts = within(round(share * Outcomes.PURSUIT_WORK * self.effort), best[: Outcomes.EVOLUTIONS * self.effort])
        self.examine(evolved(self.goal, batch, self.rng) for batch in starts)
        self.lengthen(share)

    def lengthen(self, share: float = 1) -> None:
        if self.proposer.lengths:
            self.examine(within(round(share * Outcomes.LONG_WORK * self.effort), self._long()))

    def _long(self) -> Iterator[OutcomeBatch]:
        """Many members and long horizons, in one variable."""
        seen = []
        for sizes in filter(None, (self.proposer.sizes(length, 1) for length in Outcomes.LENGTHS)):
            if sizes in seen:  # The hypotheses allow no more.
                return
            seen.append(sizes)
            new = partial(self.proposer.batch, sizes, most_cells=max(Outcomes.CELLS))
            tries = [new(is_comb=True) if self._has_a_run else new(copies=True), new()]
            if found := list(filter(None, tries)):
                best = min(found, key=lambda batch: heights(self.goal, batch).min())
                yield evolved(self.goal, best, self.rng, work=Outcomes.WORK_AT_A_LENGTH)

    # 3. The instances that a pass rests on.

    def cover(self) -> list[Aim]:
        """Confirm an instance of each kind that a pass needs, and return the kinds of which there is none."""
        missing = list(aims(self.proposer))
        usable = [batch for batch in self.batches if batch.screening.usable.any()]
        for batch in sorted(usable, key=lambda batch: (not batch.has_a_size_above_one, batch.entries_computed)):
            reached = [np.broadcast_to(aim.rows(batch), batch.count) & batch.screening.usable for aim in missing]
            row = int(np.argmax(np.sum(reached, axis=0))) if missing else 0
            if any(rows[row] for rows in reached) and not self.findings.is_closed and self._holds(batch, row):
                missing = [aim for aim, rows in zip(missing, reached, strict=True) if not rows[row]]
        return missing

    def _holds(self, batch: OutcomeBatch, row: int) -> bool:
        """If so, it is among the instances that are counted."""
        (instance,) = batch.instances([row])
        self.decider.limit = len(self.findings.held) + 1
        self.decider.consider(instance)
        return instance.key() in [held.key() for held in self.findings.held]

    def confirm(self, count: int) -> None:
        """Decide that many instances, or all there are."""
        findings, decider = self.findings, self.decider
        decider.limit = max(count, len(findings.held))
        decider.tightest(self.batches)
        decider.fill(decider.limit)
        if not findings.is_closed:
            decider.consult_mpmath()
