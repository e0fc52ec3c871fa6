"""Making a counterexample small and plain enough to check by hand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count, islice
from math import lcm, log10
from typing import NamedTuple

import numpy as np
from flint import fmpq

from proofcheck.budgets.search import Descent, Shrinking
from proofcheck.numbers.meter import METER, within
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import Array
from proofcheck.search.margins.bfgs import descended
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.semantics.instance import Instance, rational, slots

_ZERO, _ONE = fmpq(0), fmpq(1)
_LEVELS = (1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 256, 4096, 2**16, 2**24)
"""The numbers of steps that draws are rounded to, between zero and their largest entry."""
_WORTH_A_DESCENT = 0.2
"""The margin below which a smaller size that holds in every row may still fail nearby."""


class Bulk(NamedTuple):
    """Compared in this order, the lesser is the plainer counterexample."""

    entries: int
    sizes: int
    extra_characters: int
    """Beyond the one that each nonzero entry needs."""
    nonzero: int
    magnitude: int


def _length(entry: fmpq) -> int:
    """In characters; for an entry too long to print cheaply, in bits."""
    bits = entry.height_bits()
    return len(str(abs(entry))) if bits < 200 else bits


def bulk(instance: Instance) -> Bulk:
    nonzero = [entry for matrix in instance.values.values() for entry in matrix.flat if entry]
    extra_characters = sum(_length(entry) - 1 for entry in nonzero)
    magnitude = sum(int(min(abs(entry.p) + entry.q, 99)) + (1 if entry < 0 else 0) for entry in nonzero)
    return Bulk(_entry_count(instance), sum(instance.sizes.values()), extra_characters, len(nonzero), magnitude)


def _entry_count(instance: Instance) -> int:
    return sum(matrix.size for matrix in instance.values.values())


def _longest(instance: Instance) -> int:
    return max((_length(entry) for matrix in instance.values.values() for entry in matrix.flat), default=0)


def _rounded(entry: fmpq, grid: fmpq) -> fmpq:
    return fmpq((entry / grid + fmpq(1, 2)).floor()) * grid


def _decade(entry: fmpq) -> fmpq:
    """About the power of ten below a nonzero number."""
    return fmpq(10) ** int((entry.p.bit_length() - entry.q.bit_length()) * log10(2) // 1)


def _plainer(entry: fmpq) -> list[fmpq]:
    """Small integers, near fractions, roundings and powers of ten, if they are shorter or smaller."""
    unit = _ONE if entry > 0 else -_ONE
    near = [rational(Fraction(int(entry.p), int(entry.q)).limit_denominator(limit)) for limit in (1, 3, 9, 99)]
    digits = [_rounded(entry, _decade(entry) / 10**k) for k in (0, 1, 3, 6)]
    digits += [unit * _decade(entry) * fmpq(10) ** k for k in (-4, -1, 0, 1, 4)]
    options = dict.fromkeys([_ZERO, _ONE, unit, 2 * unit, unit / 2, *near, *digits, entry - unit, abs(entry)])
    return [
        option
        for option in options
        if (_length(option), abs(option), option < 0) < (_length(entry), abs(entry), entry < 0)
    ]


def _wholes(values: dict[str, Array]) -> Iterator[dict[str, Array]]:
    """Changes of whole matrices: all together, and each alone."""
    alone = [[name] for name in list(values)[: Shrinking.MATRICES_CHANGED_ALONE]]
    for names in [list(values), *alone] if len(values) > 1 else alone:
        entries = [abs(entry) for name in names for entry in values[name].flat if entry]
        if not entries:
            continue
        top, least = max(entries), min(entries)
        yield values | {name: values[name] * 0 for name in names}
        for factor in dict.fromkeys([1 / least, 1 / top, fmpq(lcm(*[int(entry.q) for entry in entries])), -_ONE]):
            yield values | {name: values[name] * factor for name in names}
        for power in (1, 2, 4, 8, 16) if top < fmpq(1, 99) or least > 999 else ():
            yield values | {name: values[name] * fmpq(10) ** (power if top < 1 else -power) for name in names}
        for steps in (1, 2, 3, 5, 9, 30, 99, 999, 10**5):
            yield values | {name: entrywise(_rounded, values[name] * (steps / top), np.array(_ONE)) for name in names}
        for grid in (_ONE, fmpq(1, 2), *[_decade(top) / 10**k for k in (0, 1, 2, 4, 7)]):
            yield values | {name: entrywise(_rounded, values[name], np.array(grid)) for name in names}
        if len(names) == 1:
            yield values | {names[0]: np.where(np.eye(len(values[names[0]]), values[names[0]].shape[1]), _ONE, _ZERO)}


def _entries(values: dict[str, Array]) -> Iterator[dict[str, Array]]:
    """Changes of one entry, of it and its mirror image, and of all entries of its size."""
    places = [(name, place) for name, matrix in values.items() for place in zip(*np.nonzero(matrix != 0), strict=True)]
    for name, (r, c) in sorted(places, key=lambda place: -_length(values[place[0]][place[1]])):
        matrix = values[name]
        entry = matrix[r, c]
        mirrored = r != c and matrix.shape[0] == matrix.shape[1] and abs(matrix[c, r]) == abs(entry)
        for plain in _plainer(entry):
            changed = matrix.copy()
            changed[r, c] = plain
            yield values | {name: changed}
            if mirrored:
                changed = changed.copy()
                changed[c, r] = plain * matrix[c, r] / entry
                yield values | {name: changed}
            if _length(entry) > 1:
                yield {key: np.where(abs(a) == abs(entry), a * (plain / entry), a) for key, a in values.items()}


class Shrinker:
    """Proposals are screened in floats, and one is kept only if `fails` certifies it."""

    def __init__(self, proposer: Proposer, fails: Callable[[Instance], bool]) -> None:
        self.proposer, self.fails, self.rng = proposer, fails, proposer.rng

    def __call__(self, instance: Instance, origin: Batch | None = None, row: int = 0) -> Instance:
        was_drawn = origin is not None and bool(origin.raws)
        if not was_drawn and _entry_count(instance) > Shrinking.LARGEST_BUILT:
            return instance
        if origin is not None and was_drawn and origin.plan.steps:
            instance = self._best_of(self._rounded_draws(origin, row), instance)
        for _ in within(Shrinking.WORK_ON_SIZES, count()):
            instance, before = self._smaller(instance), instance
            if instance is before:
                break
        for attempt in within(Shrinking.WORK_ON_DRAWS, range(Shrinking.DRAWS)):
            # Two looks for entries of one digit are worth it; more only while the entries are long.
            if bulk(instance).extra_characters and (attempt < 2 or _longest(instance) > 3):
                instance = self._best_of(
                    self.proposer.batch(instance.sizes, Shrinking.ROWS_OF_INTEGERS, plain=True), instance
                )
        return self._polished(instance)

    def _best_of(self, batch: Batch, best: Instance) -> Instance:
        """The plainest failing row, if it is plainer than the best so far and certified."""
        rows = np.flatnonzero(batch.screening.failing)
        if not len(rows):
            return best
        plainest = rows[np.argsort(batch.roughness()[rows], kind="stable")[: 2 * Shrinking.TRIES]]
        bar = bulk(best)
        better = sorted((one for one in batch.instances(plainest) if bulk(one) < bar), key=bulk)
        return next(filter(self.fails, better[: Shrinking.TRIES]), best)

    def _among(self, instances: list[Instance], best: Instance) -> Instance:
        if not (instances and best.values):
            return best
        METER.work += len(instances) * _entry_count(best) // Shrinking.ENTRIES_PER_WORK
        return self._best_of(Batch.of(instances).screened(self.proposer.goal), best)

    def _rounded_draws(self, origin: Batch, row: int) -> Batch:
        """Rounding before the plan keeps the hypotheses that rounding after it would break."""
        steps = np.array(_LEVELS, dtype=float)[:, None, None]
        raws = {}
        for name, array in origin.raws.items():
            top = np.exp2(np.ceil(np.log2(abs(array[row]).max() or 1)))
            whole = np.rint(array[row] / top * steps)
            raws[name] = np.vstack([whole, whole * top / np.exp2(np.rint(np.log2(steps)))])
        return origin.with_raws(raws, row).screened(self.proposer.goal)

    def _smaller(self, instance: Instance) -> Instance:
        """One size less: by leaving out a row or column, or by a fresh look at the smaller sizes."""
        space, sizes = self.proposer.space, instance.sizes
        names = [name for name, value in sizes.items() if value > 1]
        moves = [{name: sizes[name] // 2} for name in names if sizes[name] > 8]
        if len(names) > 1:
            moves.append({name: sizes[name] - 1 for name in names})
        moves += [{name: sizes[name] - 1} for name in names]
        for move in moves[: Shrinking.SMALLER_SIZES]:
            smaller = space.completed(sizes | move, space.between(1, 1))
            if smaller is None or smaller == sizes or not space.allows(smaller):
                continue
            found = self._among(self._cuts(instance, smaller), instance)
            if found is instance:
                batch = self.proposer.batch(smaller, Shrinking.ROWS)
                found = self._best_of(batch, instance)
                if found is instance and max(move.values()) > 3:
                    found = self._after_a_descent(batch, instance)
            if found is not instance:
                return found
        return instance

    def _after_a_descent(self, batch: Batch, best: Instance) -> Instance:
        if batch.least_margin < _WORTH_A_DESCENT and batch.variables <= Shrinking.MOST_VARIABLES:
            starts = np.argsort(batch.clear_margins())[: Shrinking.STARTS]
            for lowest in descended(self.proposer, batch, starts, Descent.SHARE_WHEN_SHRINKING):
                best = self._best_of(lowest, best)
        return best

    def _cuts(self, instance: Instance, sizes: dict[str, int]) -> list[Instance]:
        """The instance at smaller sizes, without a block of rows and columns that starts at one of the first."""
        shapes = slots(self.proposer.goal.symbols, sizes)
        if any(
            name not in instance.values or np.greater(s, instance.values[name].shape).any()
            for name, s in shapes.items()
        ):
            return []
        cuts = []
        for first in range(min(max(instance.sizes.values()), Shrinking.CUTS)):

            def kept(old: int, new: int, first: int = first) -> list[int]:
                start = min(first, new)
                return [*range(start), *range(start + old - new, old)]

            picks = {name: np.ix_(*map(kept, instance.values[name].shape, shape)) for name, shape in shapes.items()}
            cuts.append(Instance(sizes, {name: instance.values[name][pick] for name, pick in picks.items()}))
        return cuts

    def _polished(self, instance: Instance) -> Instance:
        for changes in (_wholes, _entries, _wholes):
            for _ in within(Shrinking.WORK_ON_ENTRIES, range(Shrinking.ROUNDS)):
                proposals = [Instance(instance.sizes, v) for v in islice(changes(instance.values), Shrinking.PROPOSALS)]
                plainer = self._among(proposals, instance)
                if plainer is instance:
                    break
                instance = plainer
        return instance
