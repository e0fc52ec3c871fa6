"""Where to start descents on the margin: from the tightest rows and from random ones, at several sizes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np

from proofcheck.budgets.search import Descent, Pursuit
from proofcheck.search.margins.bfgs import descended
from proofcheck.search.sampling.batches import TIE, Batch
from proofcheck.search.sampling.proposals import Proposer

_SIZE_CLASSES = (1, 2, 3, 5)
"""The largest size in each class of batches but the last."""
_LARGEST_SURVEYED = 8
_HANDICAP = 1e3
"""A batch without Gaussian rows counts as this much less tight, since its rows tend to be stationary already."""


def descents(proposer: Proposer, earlier: list[Batch], effort: int) -> Iterator[Batch]:
    """Screened batches of the lowest points reached."""
    margins = []
    for batch in _starting_batches(proposer, earlier, effort):
        for lowest in _descent(proposer, batch, Descent.USUAL_SHARE):
            margins.append(lowest.least_margin if lowest.screening.margin.min() > TIE else 0)
            yield lowest
    # Where the least margin still falls with the size, follow it.
    for size in Pursuit.LARGER_SIZES:
        if len(margins) < 3 or not 0 < margins[-1] < Pursuit.FALLING_MARGIN * min(margins[:-1]):
            return
        sizes = proposer.space.near(proposer.space.between(size, size))
        if sizes is None or proposer.cost(sizes).entries >= Pursuit.MOST_ENTRIES * effort:
            return
        start = proposer.batch(sizes, Pursuit.ROWS_AT_A_LARGE_SIZE)
        reached = _descent(proposer, start, Descent.SHARE_AT_A_LARGE_SIZE)
        margins.append(min((lowest.least_margin for lowest in reached), default=0))
        yield from reached


def _starting_batches(proposer: Proposer, earlier: list[Batch], effort: int) -> list[Batch]:
    """From each class of sizes, and each kind that a generator names, the tightest batch. The smallest come first."""
    movable = [batch for batch in earlier if batch.least_margin < 1 and 0 < batch.variables <= Descent.MOST_VARIABLES]
    small = [batch for batch in movable if batch.fixed or max(batch.sizes.values(), default=1) <= _LARGEST_SURVEYED]
    classes: dict[tuple[int, bool, tuple[str, ...]], list[Batch]] = defaultdict(list)
    for batch in small or movable:
        sizes = proposer.space.free(batch.sizes).values()
        size_class = int(np.searchsorted(_SIZE_CLASSES, max(sizes, default=1)))
        is_thin = size_class > 0 and min(sizes) == 1
        classes[size_class, is_thin, batch.kind].append(batch)
    from_each = (2 if len(classes) <= 2 else 1) * effort
    chosen: list[Batch] = []
    for (_, is_thin, _), members in classes.items():
        tightest = min(members, key=lambda batch: batch.least_margin * (1 if batch.generic else _HANDICAP))
        shuffled = [members[k] for k in proposer.rng.permutation(len(members))]
        if not is_thin or len(chosen) < Descent.BATCHES * effort // 2:
            chosen += list(dict.fromkeys([tightest, *shuffled]))[:from_each]
    return sorted(chosen, key=lambda batch: batch.variables)[: Descent.BATCHES * effort]


def _descent(proposer: Proposer, batch: Batch, share: float) -> list[Batch]:
    """From the tightest Gaussian rows and the tightest of all, in turn."""
    margins = batch.clear_margins()
    tightest, gaussian = np.argsort(margins)[:2], np.argsort(margins[: batch.generic])[: Descent.GAUSSIAN_STARTS]
    in_turn = list(chain.from_iterable(zip(gaussian, [*tightest, *gaussian], strict=False))) or list(tightest)
    rows = [row for row in dict.fromkeys(in_turn) if np.isfinite(margins[row])] or [tightest[0]]
    return descended(proposer, batch, np.array(rows), share)
