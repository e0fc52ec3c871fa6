"""Pursuing a weak margin. Each method yields screened batches, and stops when its consumer does."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from proofcheck.search.evidence.findings import Findings
from proofcheck.search.margins.bfgs import MOST_VARIABLES, climbed
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.search.sampling.sizes import landmarks

_LADDER = (12, 18, 27, 40, 60, 100, 160, 260, 420, 700, 1100)
_CHEAP_ENTRIES, _LARGE_ENTRIES, _LARGE_CALLS = 600, 60_000, 1_500
_TIE = 1e-9


def _lowest(batch: Batch) -> float:
    """The least margin, ties aside: those are in every batch, and say nothing of a trend."""
    found = batch.screening
    return float(found.margin[found.usable & (found.margin > _TIE)].min(initial=np.inf))


class Pursuits:
    def __init__(self, proposer: Proposer, findings: Findings, effort: int) -> None:
        self.proposer, self.findings, self.effort = proposer, findings, effort
        self.goal, self.space, self.rng = proposer.goal, proposer.space, proposer.rng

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
            for summit in self._descent(batch):
                reached.append(_lowest(summit) if summit.screening.margin.min() > _TIE else 0)
                yield summit
        # Where the least margin still falls with the size, follow it up the ladder.
        size = 8
        while len(reached) > 2 and 0 < reached[-1] < 0.98 * min(reached[:-1]) and size < _LADDER[-1]:
            size = next(rung for rung in _LADDER if rung > size)
            sizes = self.space.near(self.space.between(size, size))
            reached.append(0)
            if sizes is not None and self.proposer.cost(sizes).entries < _LARGE_ENTRIES * self.effort:
                for summit in self._descent(self.proposer.batch(sizes, 64), share=2):
                    reached[-1] = _lowest(summit)
                    yield summit

    def _descent(self, batch: Batch, share: int = 6) -> Iterator[Batch]:
        found = batch.screening
        margins = np.where(found.usable & (found.margin > _TIE), found.margin, np.inf)
        best, typical = np.argsort(margins)[:2], np.argsort(margins[: batch.generic])[:4]
        rows = [row for pair in zip(typical, [*best, *typical], strict=False) for row in pair] or list(best)
        rows = [row for row in dict.fromkeys(rows) if np.isfinite(margins[row])] or [best[0]]
        return climbed(self.proposer, batch, np.array(rows), share)
