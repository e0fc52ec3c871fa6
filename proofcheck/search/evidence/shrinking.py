"""Making a counterexample small and plain enough to check by hand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count, islice
from math import lcm

import numpy as np
from flint import fmpq

from proofcheck.budgets import Shrinking
from proofcheck.numbers.meter import METER, within
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import Array
from proofcheck.search.margins.bfgs import climbed
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.semantics.instance import Instance, rational, slots

_ROUNDS, _TRIES, _MOST_PROPOSALS = 40, 4, 400
_ZERO, _ONE = fmpq(0), fmpq(1)

Order = tuple[int, int, int, int, float]


def _length(entry: fmpq) -> int:
    bits = entry.height_bits()
    return len(str(abs(entry))) if bits < 200 else bits


def order(instance: Instance) -> Order:
    """Smaller sizes, then shorter entries, then fewer and smaller ones."""
    entries = [entry for matrix in instance.values.values() for entry in matrix.flat]
    nonzero = [entry for entry in entries if entry]
    weight = sum(min(abs(entry.p) + entry.q, 99) + (entry < 0) for entry in nonzero)
    return (
        len(entries),
        sum(instance.sizes.values()),
        sum(map(_length, nonzero)) - len(nonzero),
        len(nonzero),
        int(weight),
    )


def _entry_count(instance: Instance) -> int:
    return sum(matrix.size for matrix in instance.values.values())


def _longest(instance: Instance) -> int:
    return max((_length(entry) for matrix in instance.values.values() for entry in matrix.flat), default=0)


def _rounded(entry: fmpq, grid: fmpq) -> fmpq:
    return fmpq((entry / grid + fmpq(1, 2)).floor()) * grid


def _decade(entry: fmpq) -> fmpq:
    """About the power of ten below a nonzero number."""
    return fmpq(10) ** int((entry.p.bit_length() - entry.q.bit_length()) * 0.30103 // 1)


def _plainer(entry: fmpq) -> list[fmpq]:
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
    for names in ([list(values)] if len(values) > 1 else []) + [[name] for name in list(values)[:12]]:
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
            if order(instance)[2] and (attempt < 2 or _longest(instance) > 3):
                instance = self._best_of(self.proposer.batch(instance.sizes, 512, plain=True), instance)
        return self._polished(instance)

    def _best_of(self, batch: Batch, best: Instance) -> Instance:
        """The plainest failing row, if it is plainer than the best so far and certified."""
        rows = np.flatnonzero(batch.screening.failing)
        found = (
            batch.instances(rows[np.argsort(batch.roughness()[rows], kind="stable")[: 2 * _TRIES]]) if len(rows) else []
        )
        bar = order(best)
        better = sorted((one for one in found if order(one) < bar), key=order)
        return next(filter(self.fails, better[:_TRIES]), best)

    def _among(self, instances: list[Instance], best: Instance) -> Instance:
        if not (instances and best.values):
            return best
        METER.work += len(instances) * _entry_count(best) // Shrinking.ENTRIES_PER_WORK
        return self._best_of(Batch.of(instances).screened(self.proposer.goal), best)

    def _rounded_draws(self, origin: Batch, row: int) -> Batch:
        """Rounding before the plan keeps the hypotheses that rounding after it would break."""
        steps = np.array([1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 256, 4096, 2**16, 2**24], dtype=float)[:, None, None]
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
        moves += [{name: sizes[name] - 1 for name in names}] * (len(names) > 1) + [
            {name: sizes[name] - 1} for name in names
        ]
        for move in moves[:24]:
            smaller = space.completed(sizes | move, space.between(1, 1))
            if smaller is None or smaller == sizes or not space.allows(smaller):
                continue
            found = self._among(self._cuts(instance, smaller), instance)
            if found is instance:
                batch = self.proposer.batch(smaller, 256)
                found = self._best_of(batch, instance)
                if found is instance and max(move.values()) > 3:
                    found = self._climbed(batch, instance)
            if found is not instance:
                return found
        return instance

    def _climbed(self, batch: Batch, best: Instance) -> Instance:
        margins = np.where(batch.screening.usable & (batch.screening.margin > 1e-9), batch.screening.margin, np.inf)
        if margins.min() < 0.2 and batch.variables <= 64:
            for summit in climbed(self.proposer, batch, np.argsort(margins)[:3], 12):
                best = self._best_of(summit, best)
        return best

    def _cuts(self, instance: Instance, sizes: dict[str, int]) -> list[Instance]:
        shapes = slots(self.proposer.goal.symbols, sizes)
        if any(
            name not in instance.values or np.greater(s, instance.values[name].shape).any()
            for name, s in shapes.items()
        ):
            return []
        cuts = []
        for first in range(min(max(instance.sizes.values()), 12)):

            def kept(old: int, new: int, first: int = first) -> list[int]:
                start = min(first, new)
                return [*range(start), *range(start + old - new, old)]

            picks = {name: np.ix_(*map(kept, instance.values[name].shape, shape)) for name, shape in shapes.items()}
            cuts.append(Instance(sizes, {name: instance.values[name][pick] for name, pick in picks.items()}))
        return cuts

    def _polished(self, instance: Instance) -> Instance:
        for changes in (_wholes, _entries, _wholes):
            for _ in within(Shrinking.WORK_ON_ENTRIES, range(_ROUNDS)):
                proposals = [Instance(instance.sizes, v) for v in islice(changes(instance.values), _MOST_PROPOSALS)]
                plainer = self._among(proposals, instance)
                if plainer is instance:
                    break
                instance = plainer
        return instance
