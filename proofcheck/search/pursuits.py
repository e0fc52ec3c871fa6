"""The costlier parts of the search. Each yields screened batches, and stops when its consumer does."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from proofcheck.numbers.system import largest
from proofcheck.numbers.values import Array
from proofcheck.ops.arithmetic import inner
from proofcheck.ops.registry import shape
from proofcheck.ops.symbols import var
from proofcheck.search.batches import Batch, screen
from proofcheck.search.climbing import MOST_VARIABLES, climb
from proofcheck.search.equations import MOST_UNKNOWNS, Solver, direct_sum, disguises
from proofcheck.search.findings import Findings
from proofcheck.search.plans import atoms, residuals
from proofcheck.search.proposals import Proposer
from proofcheck.search.sizes import landmarks
from proofcheck.semantics.certifier import Finding, decide
from proofcheck.semantics.conditions import evaluated_parts
from proofcheck.semantics.cost import within
from proofcheck.semantics.instance import Instance
from proofcheck.terms import ONE, Term, subterms

_LADDER = (12, 18, 27, 40, 60, 100, 160, 260, 420, 700, 1100)
_CHEAP_ENTRIES, _LARGE_ENTRIES, _LARGE_CALLS = 600, 60_000, 1_500
_CLIMB_ENTRIES, _CLIMB_CALLS = 30_000_000, 25_000
_SOLVING_WORK, _TIE = 50_000, 1e-9


def _lowest(batch: Batch) -> float:
    """The least margin, ties aside: those are in every batch, and say nothing of a trend."""
    found = batch.screening
    return float(found.margin[found.usable & (found.margin > _TIE)].min(initial=np.inf))


class Pursuits:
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

    def _climbed(self, batch: Batch, rows: Array, share: int) -> Iterator[Batch]:
        cost, size = self.proposer.cost(batch.sizes), batch.variables
        per_round = cost.entries * (2 * size + 10)
        rounds = min(60, _CLIMB_CALLS // share // (2 * cost.calls + 1))
        rows = rows[: max(1, min(_CLIMB_ENTRIES // share // (per_round * 30), 200 // max(size, 1)))]
        rounds = min(rounds, _CLIMB_ENTRIES // share // (per_round * len(rows)))
        if 0 < size <= MOST_VARIABLES and rounds >= 3:
            yield climb(self.goal, batch, rows, rounds, self.rng)

    def _is_rich(self, largest_size: int = 2) -> bool:
        """Whether Gaussian draws, after their plan, meet the hypotheses at sizes above 1."""
        return any(
            (batch.screening.usable & batch.nonzero())[: batch.generic].any()
            for batch in self.findings.batches
            if min(self.space.free(batch.sizes).values(), default=2) >= largest_size
        )

    def toward_hypotheses(self) -> Iterator[Batch]:
        if self._is_rich():
            return
        for sizes in self._small_sizes():
            batch = self.proposer.batch(sizes, 2048, plain=True)
            yield batch
            if not self._vanishing(self.proposer.needs, sizes, only_equations=True):
                batch = self.proposer.batch(sizes, 128)
                yield from self._climbed(batch, np.argsort(batch.screening.shortfall[: batch.generic])[:6], 6)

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
        if self._is_rich() and any(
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
                seeds += [one for one, d in zip(found, decisions, strict=True) if d.finding is not Finding.UNMET][:1]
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

    def more_draws(self) -> Iterator[Batch]:
        """A rare structure needs many rows, and rows are cheap beside batches."""
        sizes = [b.sizes for b in self.findings.batches if b.screening.usable.any() and b.raws and not b.kind]
        sizes = [found for found in sizes if self.proposer.cost(found).calls < _LARGE_CALLS // 8]
        for k in np.linspace(len(sizes) // 4, len(sizes) - 1, 10 * self.effort if sizes else 0):
            yield self.proposer.batch(sizes[round(k)], 500)

    def sweep(self) -> Iterator[Batch]:
        """With no matrices to draw, there is time for many more sizes."""
        space, calls = self.space, 8 * _LARGE_CALLS * self.effort
        picks = [space.between(size, size) for size in range(1, 65)] + [space.between(1, 40)] * 200 * self.effort
        seen = [batch.sizes for batch in self.findings.batches]
        for pick in picks if not space.is_fixed else ():
            if calls > 0 and (sizes := space.near(pick)) is not None and sizes not in seen:
                seen.append(sizes)
                calls -= self.proposer.cost(sizes).calls + self.proposer.cost(sizes).entries // 200 + 20
                yield self.proposer.batch(sizes, 1)

    def growth(self) -> Iterator[Batch]:
        """Follow a margin that falls as sizes grow: all sizes together, and each alone."""
        space = self.space
        marks = landmarks(self.goal.conclusion, *self.goal.hypotheses)
        groups = [space.dims, *[[name] for name in space.dims[:5] if len(space.dims) > 1]] if space.dims else []
        rungs = [(names, 2) for names in groups + [["("]] * space.has_widths]
        for names, others in rungs + [(space.depths, 1)] * bool(space.depths):
            previous, strikes = np.inf, 0
            for size in sorted({*_LADDER, *marks}):

                def pick(name: str, names: list[str] = names, size: int = size, others: int = others) -> int:
                    return size if name in names or ("(" in name and names == ["("]) else others

                sizes = space.near(pick)
                if sizes is None:
                    if size > _LADDER[0]:
                        break
                    continue
                cost = self.proposer.cost(sizes)
                if cost.entries > _LARGE_ENTRIES * self.effort or cost.calls > _LARGE_CALLS * self.effort:
                    break
                if strikes < self.effort or size in marks:
                    batches = [self.proposer.batch(sizes, 64) for _ in range(1 + 2 * bool(self.proposer.needs))]
                    yield from batches
                    lowest = min(map(_lowest, batches))
                    strikes += not lowest < min(0.98 * previous, 1) and (lowest >= 1 or cost.entries > _CHEAP_ENTRIES)
                    previous = min(previous, lowest)

    def descents(self) -> Iterator[Batch]:
        """Minimise the margin from the tightest rows and from random ones, at small, middling and large sizes."""
        batches = [b for b in self.findings.batches if _lowest(b) < 1 and 0 < b.variables <= MOST_VARIABLES]
        batches = [b for b in batches if b.fixed or max(b.sizes.values(), default=1) <= 8] or batches
        classes: dict[tuple[int, bool, tuple[str, ...]], list[Batch]] = {}
        for batch in batches:
            free = self.space.free(batch.sizes).values()
            level = int(np.searchsorted([1, 2, 3, 5], max(free, default=1)))
            classes.setdefault((level, level > 0 and min(free) == 1, batch.kind), []).append(batch)
        chosen: list[Batch] = []
        for (_, has_one, _), members in classes.items():
            tightest = min(members, key=lambda batch: _lowest(batch) * (1 if batch.generic else 1e3))
            picks = list(dict.fromkeys([tightest, *[members[k] for k in self.rng.permutation(len(members))]]))
            if not has_one or len(chosen) < 4 * self.effort:
                chosen += picks[: (2 if len(classes) <= 2 else 1) * self.effort]
        reached = []
        for batch in sorted(chosen, key=lambda batch: batch.variables)[: 8 * self.effort]:
            for climbed in self._descent(batch):
                reached.append(_lowest(climbed) if climbed.screening.margin.min() > _TIE else 0)
                yield climbed
        # Where the least margin still falls with the size, follow it up the ladder.
        size = 8
        while len(reached) > 2 and 0 < reached[-1] < 0.98 * min(reached[:-1]) and size < _LADDER[-1]:
            size = next(rung for rung in _LADDER if rung > size)
            sizes = self.space.near(self.space.between(size, size))
            reached.append(0)
            if sizes is not None and self.proposer.cost(sizes).entries < _LARGE_ENTRIES * self.effort:
                for climbed in self._descent(self.proposer.batch(sizes, 64), share=2):
                    reached[-1] = _lowest(climbed)
                    yield climbed

    def _descent(self, batch: Batch, share: int = 6) -> Iterator[Batch]:
        found = batch.screening
        margins = np.where(found.usable & (found.margin > _TIE), found.margin, np.inf)
        best, typical = np.argsort(margins)[:2], np.argsort(margins[: batch.generic])[:4]
        rows = [row for pair in zip(typical, [*best, *typical], strict=False) for row in pair] or list(best)
        rows = [row for row in dict.fromkeys(rows) if np.isfinite(margins[row])] or [best[0]]
        return self._climbed(batch, np.array(rows), share)
