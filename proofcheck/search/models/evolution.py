"""Driving the margin down by mutation and selection, at few variables and longer and longer horizons.

The margin of a method on a piecewise function has many kinks and flat parts, where a descent along gradients stalls.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from numpy.random import Generator

from proofcheck.budgets.functions import Models
from proofcheck.core.signature import is_scalar
from proofcheck.core.symbols import has_members
from proofcheck.core.terms import Term, names_in
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.meter import within
from proofcheck.numbers.values import Array
from proofcheck.search.sampling.batches import TIE, Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.indexwise import IndexwiseEvaluator
from proofcheck.semantics.instance import slots

_TIED, _OUTSIDE = 2.0, 3.0
"""The heights of a row whose sides agree, which is mostly degenerate, and of one that is not usable."""
_CLEAR_VIOLATION = -1e-6
_SPREADS = (0.02, 0.1, 0.3, 1.0)
_SHARES_CHANGED = (0.1, 0.3, 1.0)
_BITS = 10
"""Of a mutated draw, so that exact instances stay short."""


def evolutions(proposer: Proposer, effort: int, far: bool) -> Iterator[Batch]:
    """The last generation at each set of sizes. Unless it goes `far`, it keeps to the first horizons."""
    for sizes in islice(_rising_horizons(proposer, 1), Models.SWEPT_HORIZONS if far else 0):
        # Selection is drawn to the ties of a sharp bound, and can miss a violation that plain luck finds.
        yield from (proposer.batch(sizes, Models.ROWS_OF_A_SWEEP, proposer.domain) for _ in range(effort))
    for width in Models.WIDTHS:
        horizons = list(islice(_rising_horizons(proposer, width), None if far else Models.SHORT_HORIZONS))
        starts = effort * (Models.STARTS_WITHOUT_A_HORIZON if len(horizons) == 1 else Models.STARTS if far else 1)
        # A claim that fixes a long horizon pays for each step.
        steps = max((proposer.goal.recurrences.long_run(sizes) for sizes in horizons[:1]), default=0)
        work = max(Models.WORK_AT_A_WIDTH, Models.WORK_FOR_A_STEP * steps)
        yield from within(work * effort // width**2, _followed(proposer, horizons, starts))
    for name in _widths(proposer) if len(_widths(proposer)) > 1 else ():
        # A claim may hold for square and tall matrices, and fail for wide ones.
        for sizes in islice(_rising_horizons(proposer, 1, wider=name), 1):
            yield _evolved(proposer, _seeded(proposer, sizes, {}))


def _followed(proposer: Proposer, horizons: Iterable[dict[str, int]], starts: int) -> Iterator[Batch]:
    """Each horizon starts from the best rows of the one before, and the last is where the margin stops falling."""
    best: dict[str, Array] = {}
    lows: list[float] = []
    for sizes in horizons:
        for _ in range(starts if len(lows) < Models.SHORT_HORIZONS else 1):
            batch = _evolved(proposer, _seeded(proposer, sizes, best))
            yield batch
        heights = _heights(proposer.goal, batch)
        best = {name: array[np.argsort(heights)[: Models.PARENTS]] for name, array in batch.raws.items()}
        lows.append(float(heights.min()))
        recent, earlier = lows[-Models.IDLE_HORIZONS :], lows[: -Models.IDLE_HORIZONS]
        if len(earlier) >= Models.SHORT_HORIZONS and min(recent) >= max(min(earlier[1:]), Models.NARROW_MARGIN):
            return


def toward_hypotheses(proposer: Proposer, effort: int) -> Iterator[Batch]:
    """The same at short horizons, for hypotheses that steering leaves to luck."""
    for width in (*Models.WIDTHS, Models.WIDTHS[-1] + 1):
        for sizes in islice(_rising_horizons(proposer, width), 2 * effort):
            yield _evolved(proposer, _seeded(proposer, sizes, {}), until_met=True)


def _horizons(proposer: Proposer) -> set[str]:
    lengths = [symbol.args[0] for symbol in proposer.goal.symbols if has_members(symbol)]
    return {*names_in(*lengths), *proposer.space.counts}


def _widths(proposer: Proposer) -> list[str]:
    return [name for name in proposer.space.dims if name not in _horizons(proposer)]


def _rising_horizons(proposer: Proposer, width: int, wider: str | None = None) -> Iterator[dict[str, int]]:
    space, horizons = proposer.space, _horizons(proposer)
    seen = []
    for horizon in Models.HORIZONS if horizons else Models.HORIZONS[:1]:
        # A free index is mostly worst at its end.
        chosen = {name: horizon if name in horizons else width + (name == wider) for name in space.dims}
        sizes = space.near(space.between(width, width), chosen | dict.fromkeys(space.indices, horizon + width))
        if sizes is not None and sizes not in seen:
            seen.append(sizes)
            yield sizes


def _seeded(proposer: Proposer, sizes: dict[str, int], earlier: dict[str, Array]) -> Batch:
    # Each step of a run costs about the same for one row as for all, as long as its vectors are short.
    is_narrow = all(max(sides) <= Models.LONGEST_NARROW_SIDE for sides in slots(proposer.goal.symbols, sizes).values())
    batch = proposer.batch(sizes, Models.ROWS, proposer.domain, fewest_rows=Models.ROWS if is_narrow else 2)
    shared = [name for name in earlier if name in batch.raws and earlier[name].shape[1:] == batch.raws[name].shape[1:]]
    for name in shared:
        count = min(len(earlier[name]), batch.count)
        batch.raws[name][-count:] = earlier[name][:count]
    return batch.screened(proposer.goal) if shared else batch


def _heights(goal: Goal, batch: Batch) -> Array:
    found = batch.screening
    margin = np.where(found.margin > 0, np.fmax(found.margin, _room(goal.conclusion, batch)), found.margin)
    inside = np.where(abs(found.margin) < TIE, _TIED, np.minimum(margin, _TIED))
    return np.where(found.usable, inside, _OUTSIDE + found.shortfall)


def _room(statement: Term, batch: Batch) -> Array | float:
    """The gap between two scalars, as a share of their sizes.

    A margin is a share of all that was added and cancelled on the way. So it also falls if the points merely move away
    from the origin together, and selection would go there.
    """
    if statement.op not in ("le", "lt", "ge", "gt") or not all(map(is_scalar, statement.args)):
        return 0
    evaluate = IndexwiseEvaluator(FLOATS, batch.sizes, batch.values)
    left, right = (evaluate(side).data for side in statement.args)
    return 0 if left is None or right is None else (abs(left - right) / (abs(left) + abs(right)))[:, 0, 0]


def _evolved(proposer: Proposer, batch: Batch, until_met: bool = False) -> Batch:
    lowest, idle = np.inf, 0
    for _ in range(Models.GENERATIONS if batch.raws and batch.count > 2 * Models.PARENTS else 0):
        heights = _heights(proposer.goal, batch)
        low = float(heights.min())
        idle = 0 if low < lowest - Models.PROGRESS * abs(low % _OUTSIDE) else idle + 1
        lowest = min(low, lowest)
        if low < (_TIED if until_met else _CLEAR_VIOLATION) or idle == Models.IDLE_GENERATIONS:
            break
        parents = np.resize(np.argsort(heights, kind="stable")[: Models.PARENTS], batch.count)
        batch = batch.with_raws(mutated(batch.raws, parents, proposer.rng)).screened(proposer.goal)
    return batch


def mutated(raws: dict[str, Array], parents: Array, rng: Generator) -> dict[str, Array]:
    """The first rows are the parents themselves. Each other row has its own spread, and changes some of its entries."""
    count = len(parents)
    spread = np.where(np.arange(count) < Models.PARENTS, 0, rng.choice(_SPREADS, count))[:, None, None]
    share = rng.choice(_SHARES_CHANGED, count)[:, None, None]
    children = {}
    for name, array in raws.items():
        old = array[parents]
        factor, shift = spread * rng.standard_normal((2, *old.shape))
        # A factor suits draws of any scale, and a shift lets them change sign or leave zero.
        new = np.where(rng.random(old.shape) < 0.5, old * np.exp(factor), old + shift)
        mantissa, exponent = np.frexp(new)
        short = np.ldexp(np.rint(np.ldexp(mantissa, _BITS)), exponent - _BITS)
        children[name] = np.where((rng.random(old.shape) < share) & (spread > 0), short, old)
    return children
