"""Following a gap that shrinks as the entries grow huge or tiny, as that of `log(t) <= 100` does.

Rounding error rules at such scales, so a failure counts only where the gaps before it pointed to one.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from flint import fmpq

from proofcheck.budgets.search import Ladder
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.values import Array
from proofcheck.search.large.gaps import BOUNDLESS, clearly_failing, gaps, summands
from proofcheck.search.margins.trends import expected_crossing
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.search.sampling.sizes import symbol_behind
from proofcheck.semantics.indexwise import IndexwiseEvaluator
from proofcheck.semantics.instance import Instance

_EXPONENTS = np.array([7, 15, 30, 60, 120, 240, 470])
"""Of 2. Floats are set aside as overflowed from 2 ** 480 on, so that a product of two is finite."""
_BEYOND_FLOATS = (940, 3000, 12_000)
"""The last has 3,600 digits, and Python refuses to read an integer of more than 4,300."""
_STARTS = 6
"""Rows of each batch that are scaled."""


def at_extreme_scales(proposer: Proposer, batches: list[Batch], effort: int) -> Iterator[Batch | Instance]:
    """Screened batches that fail in floats, and instances beyond the range of floats that are expected to fail."""
    if not summands(proposer.goal.conclusion):
        return
    usable = [batch for batch in batches if batch.raws and not batch.fixed and batch.screening.usable.any()]
    usable = [batch for batch in usable if proposer.cost(batch.sizes).entries <= Ladder.MOST_ENTRIES_TO_SCALE]
    for batch in usable[:: len(usable) // (2 * effort) + 1]:
        rows = np.flatnonzero(batch.informative())
        if len(rows):
            starts = proposer.rng.choice(rows, _STARTS)
            yield from _followed(proposer, batch, starts)
            if batch.plan.steps:
                # A plan keeps equations, but may undo the scaling, as by moving a value onto its bound.
                yield from _followed(proposer, Batch(batch.sizes, batch.names, batch.count, batch.values), starts)


def _followed(proposer: Proposer, batch: Batch, rows: Array) -> Iterator[Batch | Instance]:
    """From each row, along each path: all symbols together and each alone, up and down."""
    goal = proposer.goal
    symbols = list(dict.fromkeys(symbol_behind(slot) for slot in batch.names))
    groups = [symbols, *[[symbol] for symbol in symbols[: Ladder.SIZES_GROWN_ALONE] if len(symbols) > 1]]
    paths = [(row, group, sign) for row in rows for group in groups for sign in (1, -1)]
    signs = {
        slot: np.array([sign if symbol_behind(slot) in group else 0 for _, group, sign in paths]) for slot in batch.raws
    }
    starts = [row for row, _, _ in paths]
    raws = {
        slot: (array[starts, None] * np.exp2(np.outer(signs[slot], _EXPONENTS))[:, :, None, None]).reshape(
            -1, *array.shape[1:]
        )
        for slot, array in batch.raws.items()
    }
    scaled = batch.with_raws(raws).screened(goal)
    evaluate = IndexwiseEvaluator(FLOATS, batch.sizes, scaled.values)
    found = gaps(goal.conclusion, evaluate, scaled.screening).reshape(len(paths), -1)
    failing = clearly_failing(scaled.screening).reshape(len(paths), -1)
    forecasts = []
    for path, line in enumerate(found):
        # The exponent plays the part of the size. `held` counts the scales, from the first, at which it holds.
        held = int(np.argmin(np.append((line > 0) & (line < BOUNDLESS), False)))
        crossing = expected_crossing(_EXPONENTS[:held].tolist(), line[:held].tolist()) if held else np.inf
        if held < len(line) and failing[path, held] and crossing < 4 * _EXPONENTS[held]:
            row = path * len(_EXPONENTS) + held
            yield batch.with_raws({slot: array[[row]] for slot, array in raws.items()}).screened(goal)
            return
        if held >= 3:
            forecasts.append((crossing, path))
    crossing, path = min(forecasts, default=(np.inf, 0))
    for exponent in [exponent for exponent in _BEYOND_FLOATS if exponent > crossing][:2]:
        (start,) = batch.instances([starts[path]])
        factors = {slot: fmpq(10) ** int(signs[slot][path] * exponent * 0.3) for slot in start.values}
        yield Instance(start.sizes, {slot: value * factors[slot] for slot, value in start.values.items()})
