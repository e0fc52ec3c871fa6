"""Reaching thin sets: hypotheses that draws do not meet, and boundaries of the conclusion."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from proofcheck.core.meaning.arithmetic import inner
from proofcheck.core.signature import shape
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.numbers.meter import within
from proofcheck.numbers.system import largest
from proofcheck.search.evidence.findings import Findings
from proofcheck.search.hypotheses.equations import MOST_UNKNOWNS, Solver
from proofcheck.search.hypotheses.forms import atoms, residuals
from proofcheck.search.hypotheses.similar_solutions import direct_sum, disguises
from proofcheck.search.margins.bfgs import climbed
from proofcheck.search.sampling.batches import Batch, screen
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.semantics.certifier import Ruling, decide
from proofcheck.semantics.conditions import evaluated_parts
from proofcheck.semantics.instance import Instance

_SOLVING_WORK = 50_000


class Reaching:
    """Each public method yields screened batches, and stops when its consumer does."""

    def __init__(self, proposer: Proposer, findings: Findings, effort: int) -> None:
        self.proposer, self.findings, self.effort = proposer, findings, effort
        self.goal, self.space, self.rng = proposer.goal, proposer.space, proposer.rng
        self.inexact: list[dict[str, int]] = []
        """Sizes at which floats solved the hypotheses with no matrix zero."""

    def _small_sizes(self) -> list[dict[str, int]]:
        """Sizes from 2 up that are cheap to solve at, equal and unequal, with chains of depth 2 and 3."""
        space = self.space
        found: list[dict[str, int]] = []
        spans = [(2, 2), (3, 3), (2, 3), (4, 4), (1, 3)] * self.effort
        choices = [
            (span, {name: int(self.rng.integers(1, 4)) + (span[0] == 2) for name in space.depths}) for span in spans
        ]
        choices += [((2, 2), {name: 1}) for name in space.dims[:4] if len(space.dims) > 1]
        for span, chosen in choices:
            sizes = space.near(space.between(*span), chosen)
            if sizes is not None and (sizes not in found or (space.is_fixed and len(found) < 2)):
                found.append(sizes)
        return found

    def is_rich(self) -> bool:
        """Whether Gaussian draws, after their plan, meet the hypotheses at sizes above 1."""
        return any(
            (batch.screening.usable & batch.nonzero())[: batch.generic].any()
            for batch in self.findings.batches
            if min(self.space.free(batch.sizes).values(), default=2) >= 2
        )

    def toward_hypotheses(self) -> Iterator[Batch]:
        if self.is_rich():
            return
        for sizes in self._small_sizes():
            yield self.proposer.batch(sizes, 2048, plain=True)
            # In case the plans take a wrong turn.
            yield self.proposer.batch(sizes, 1024, plain=True, planned=False)
            if not self._vanishing(self.proposer.needs, sizes, only_equations=True):
                batch = self.proposer.batch(sizes, 128)
                yield from climbed(self.proposer, batch, np.argsort(batch.screening.shortfall[: batch.generic])[:6], 6)

    def _vanishing(self, statements: list[Term], sizes: dict[str, int], only_equations: bool = False) -> list[Term]:
        simple = [atom for part in self.proposer.grounded(statements, sizes) for atom in atoms(part, self.rng)]
        return residuals([atom for atom in simple if atom.op in ("eq", "orthogonal") or not only_equations])

    def _solved(self, sizes: dict[str, int], further: list[Term], extra: dict[str, int]) -> Iterator[Batch]:
        start = self.proposer.batch(sizes, 48, [])
        count = min(start.generic, 12)
        starts = {name: np.broadcast_to(a, (start.count, *a.shape[1:]))[:count] for name, a in start.values.items()}
        starts = {name: a + 0.3 * self.rng.standard_normal(a.shape) for name, a in starts.items()}
        starts |= {name: self.rng.standard_normal((count, size, 1)) for name, size in extra.items()}
        vanishing = self._vanishing(self.proposer.needs, sizes) + further
        unknowns = sum(array[0].size for array in starts.values())
        if not vanishing or not start.values or unknowns > MOST_UNKNOWNS or self.proposer.cost(sizes).calls > 400:
            return
        solver = Solver(vanishing, sizes, starts, self.rng)
        if len(solver.points):
            values = {name: array for name, array in solver.solutions().items() if name in start.values}
            clear = np.all([largest(array) > 0.05 for array in values.values()], axis=0)
            if not further and (screen(self.goal, sizes, values, len(clear)).shortfall < 1e-7)[clear].any():
                self.inexact.append(sizes)
        if found := solver.rounded():
            yield Batch.of(found).screened(self.goal)

    def solutions(self, digits: int) -> Iterator[Batch]:
        """Rational solutions of the equations among the hypotheses, and dense disguises of the sparse ones."""
        if not any(self._vanishing(self.proposer.needs, s, only_equations=True) for s in self._small_sizes()[:1]):
            return
        if self.is_rich() and any(
            min(self.space.free(i.sizes).values(), default=2) > 1 for i in self._seeds(4, digits, True)
        ):
            return
        for sizes in within(_SOLVING_WORK * self.effort, self._small_sizes()):
            yield from self._solved(sizes, [], {})
        seeds = self._seeds(16 * self.effort, digits)
        yield from self.disguised(seeds + self._stacked(seeds))

    def disguised(self, seeds: list[Instance]) -> Iterator[Batch]:
        for seed in seeds:
            if seed.values:
                yield Batch.of([seed, *disguises(seed, self.goal.symbols, self.rng, 8)]).screened(self.goal)

    def _stacked(self, seeds: list[Instance]) -> list[Instance]:
        """Direct sums of two to four small solutions, often of one with itself."""
        small = [seed for seed in seeds if max(seed.sizes.values(), default=9) <= 4]
        found = []
        for _ in range(12 * self.effort if small else 0):
            first = total = small[self.rng.integers(len(small))]
            for _ in range(self.rng.integers(1, 4)):
                other = first if self.rng.random() < 0.6 else small[self.rng.integers(len(small))]
                total = (max(total.sizes.values()) <= 6 and direct_sum(total, other, self.space)) or total
            found += [total] * (total is not first)
        return found

    def _seeds(self, count: int, digits: int, generic: bool = False) -> list[Instance]:
        """Exact instances with no zero matrix, from as many batches as can be."""
        seeds: list[Instance] = []
        batches = [b for b in self.findings.batches if max(b.sizes.values(), default=2) > 1 and b.values]
        batches = [b for b in batches if sum(a[0].size for a in b.values.values()) <= 4 * MOST_UNKNOWNS]
        for k in [*self.rng.permutation(len(batches))] * 2:
            batch = batches[k]
            rows = np.flatnonzero((batch.screening.met & batch.nonzero())[: batch.generic if generic else None])
            if len(rows) and len(seeds) < count:
                found = batch.instances(self.rng.permutation(rows)[:3])
                decisions = decide(self.goal, found, digits)
                seeds += [one for one, d in zip(found, decisions, strict=True) if d.ruling is not Ruling.UNMET][:1]
        return seeds

    def boundaries(self) -> Iterator[Batch]:
        """Solve for the thin sets where a statement may turn: an equality case, a premise, a drop in rank."""
        parts = evaluated_parts(self.goal.conclusion)
        matrices = [part.args[0] for part in parts if part.op in ("rank", "pinv", "pd_form") and part.free]
        matrices = [matrix for matrix in dict.fromkeys(matrices) if any(part.op == "add" for part in subterms(matrix))]
        if not (self.proposer.thin or matrices):
            return
        for sizes in [self.space.near(self.space.between(1, 1)), *self._small_sizes()[: 2 * self.effort]]:
            if sizes is None:
                continue
            yield self.proposer.batch(sizes, 1024, plain=True)
            for wish in self.proposer.thin[:3]:
                if further := self._vanishing([wish], sizes):
                    yield from self._solved(sizes, further, {})
            few = self.space.is_fixed or max(sizes.values()) <= self.effort + 1
            known = [matrix for matrix in matrices if matrix.free <= set(self.goal.symbols)]
            for matrix in self.proposer.grounded(known[: 2 * self.effort] if few else [], sizes):
                height, width = shape(matrix)
                null = var(" null", min(height, width, key=lambda side: side.data), ONE)
                further = [(matrix if height.data >= width.data else matrix.T) @ null, inner(null, null) - 1]
                yield from self._solved(sizes, further, {null.data: int(null.args[0].data)})
