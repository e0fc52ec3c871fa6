"""Random draws beyond the survey. Each function yields screened batches, and stops when its consumer does."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from proofcheck.budgets.search import Pursuit
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.search.sampling.sizes import SizeSpace, landmarks, symbol_behind


def more_rows(proposer: Proposer, earlier: list[Batch], effort: int) -> Iterator[Batch]:
    """A rare structure needs many rows, and rows are cheap beside batches."""
    fruitful = [batch.sizes for batch in earlier if batch.screening.usable.any() and batch.raws and not batch.kind]
    cheap = [sizes for sizes in fruitful if proposer.cost(sizes).calls < Pursuit.MOST_CALLS_FOR_MORE_ROWS]
    if not cheap:
        return
    # The survey went from small to large, and has nearly exhausted the first quarter.
    for place in np.linspace(len(cheap) // 4, len(cheap) - 1, Pursuit.LONG_BATCHES * effort):
        yield proposer.batch(cheap[round(place)], Pursuit.ROWS_OF_A_LONG_BATCH)


def more_sizes(proposer: Proposer, earlier: list[Batch], effort: int) -> Iterator[Batch]:
    """With no matrices to draw, there is time for every size up to a few dozen, and for many mixed ones."""
    space = proposer.space
    if space.is_fixed:
        return
    picks = [space.between(size, size) for size in range(1, Pursuit.EVERY_SIZE_UP_TO + 1)]
    picks += [space.between(1, Pursuit.MIXED_SIZES_UP_TO) for _ in range(Pursuit.MIXED_SIZES * effort)]
    seen = [batch.sizes for batch in earlier]
    for pick in picks:
        if (sizes := space.near(pick)) is not None and sizes not in seen:
            seen.append(sizes)
            yield proposer.batch(sizes, 1)


def larger_sizes(proposer: Proposer, effort: int) -> Iterator[Batch]:
    """Up the sizes for as long as the margin falls, and just past the numbers in the claim whatever it does."""
    marks = landmarks(proposer.goal.conclusion, *proposer.goal.hypotheses)
    batches_per_size = Pursuit.PLANS_AT_A_LARGE_SIZE if proposer.needs else 1
    for growing, others in _ways_to_grow(proposer.space):
        least_margin, disappointments = np.inf, 0
        for size in sorted({*Pursuit.LARGER_SIZES, *marks}):
            sizes = proposer.space.near(lambda name: size if symbol_behind(name) in growing else others)  # noqa: B023
            if sizes is None and size <= Pursuit.LARGER_SIZES[0]:
                continue
            if sizes is None or not is_affordable(proposer, sizes, effort):
                break
            if disappointments >= effort and size not in marks:
                continue
            batches = [proposer.batch(sizes, Pursuit.ROWS_AT_A_LARGE_SIZE) for _ in range(batches_per_size)]
            yield from batches
            margin = min(batch.least_margin for batch in batches)
            has_fallen = margin < min(Pursuit.FALLING_MARGIN * least_margin, 1)
            is_cheap = proposer.cost(sizes).entries <= Pursuit.CHEAP_ENTRIES
            if not has_fallen and (margin >= 1 or not is_cheap):
                disappointments += 1
            least_margin = min(least_margin, margin)


def is_affordable(proposer: Proposer, sizes: dict[str, int], effort: int) -> bool:
    cost = proposer.cost(sizes)
    return cost.entries <= Pursuit.MOST_ENTRIES * effort and cost.calls <= Pursuit.MOST_CALLS * effort


def _ways_to_grow(space: SizeSpace) -> Iterator[tuple[list[str], int]]:
    """The symbols that grow, and the value of the other sizes."""
    if space.dims:
        yield space.dims, 2
    if len(space.dims) > 1:
        yield from (([name], 2) for name in space.dims[: Pursuit.SIZES_GROWN_ALONE])
    if space.widths:
        yield space.widths, 2
    if space.depths:
        yield space.depths, 1
