"""The entries of some bound symbols as the coordinates of one space, and terms as functions on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from proofcheck.budgets.analysis import Series
from proofcheck.core.signature import shape
from proofcheck.core.symbols import has_members
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import Certified
from proofcheck.numbers.forms import Polynomial, zeros
from proofcheck.numbers.jets.kinked import KinkedRing
from proofcheck.numbers.jets.series import EXACT, NoRoom, Ring, error_of
from proofcheck.numbers.jets.system import Jets
from proofcheck.numbers.system import Unable, objects
from proofcheck.numbers.values import SOUND, UNDEFINED, Array
from proofcheck.ops.registry import Evaluation
from proofcheck.ops.sizes import slots_of

# Mostly near 1, where claims turn; then far and near enough for the highest and the lowest terms to decide.
_PROBE_SCALES = (1, 1 / 4, 1, 64, 1 / 1024, 2**20)


class Expansion(NamedTuple):
    entries: list[Polynomial]
    error: float
    """Each is right but for O(|x| ** error)."""
    ring: Ring


class OutsideDomain(Unable):
    """The term is undefined at all points near the origin that the jets describe."""


def matrices_of(evaluate: Evaluation, value: Term) -> list[Term]:
    """A matrix itself, or the members of a family or chain."""
    return list(slots_of(value, evaluate.sizes).values()) if has_members(value) else [value]


class Space:
    def __init__(self, evaluate: Evaluation, symbols: Sequence[Term], origin: Array | None = None) -> None:
        self.evaluate, self.symbols = evaluate, symbols
        slots = {slot: m for symbol in symbols for slot, m in slots_of(symbol, evaluate.sizes).items()}
        self.matrices = list(slots.values())
        self.blocks: dict[str, tuple[slice, tuple[int, ...]]] = {}
        """By slot: where the entries of that matrix lie among the coordinates, row by row, and its shape."""
        self.count = 0
        for slot, matrix in slots.items():
            height, width = map(evaluate.size, shape(matrix))
            self.blocks[slot] = slice(self.count, self.count + height * width), (height, width)
            self.count += height * width
        self.origin = zeros(self.count) if origin is None else origin
        """The point that series start from."""
        self.has_long_series = False
        """Whether one has needed indeterminates for irrational numbers or kinks, which make high orders dear."""

    def varies(self, term: Term) -> bool:
        return any(symbol in term.free for symbol in self.symbols)

    def values(self, points: Array) -> dict[str, Array]:
        """The matrices for a batch of points, which are rows of coordinates."""
        return {slot: points[:, span].reshape(len(points), *size) for slot, (span, size) in self.blocks.items()}

    def at(self, points: Array) -> Evaluation:
        return self.evaluate.binding(self.values(points))

    @cached_property
    def centre(self) -> Evaluation:
        return self.at(self.origin[None])

    def inside(self, evaluate: Evaluation) -> Space:
        """The same space, under a binder of an index."""
        return Space(evaluate, self.symbols, self.origin)

    @property
    def system(self) -> Certified:
        """Series are formed at exact instances only."""
        assert isinstance(self.evaluate.system, Certified)
        return self.evaluate.system

    @cached_property
    def _jets(self) -> Evaluation:
        return self.evaluate.restarted(Jets(self.system), self.evaluate.values)

    def moved(self, offsets: Sequence[Any]) -> Evaluation:
        """An evaluator at the origin plus offsets that are jets."""
        return self._jets.binding(self.values((self.origin + objects(list(offsets), self.count))[None]))

    def jets(self, terms: Sequence[Term], offsets: Sequence[Any]) -> list[Any]:
        """The entries of the terms at the origin plus offsets that are jets. Raises `Unable` if one has no series."""
        values = list(map(self.moved(offsets), terms))
        state = max((value.state.max() for value in values if value.state is not None), default=SOUND)
        if state != SOUND:
            raise (OutsideDomain if state == UNDEFINED else Unable)("a Taylor series")
        return [entry for value in values for entry in value.data.flat]

    def expansion(self, new_ring: Callable[[int], Ring], compute: Callable[[Ring], list[Any]]) -> Expansion:
        """What is computed in a ring with enough spare indeterminates. Raises `Unable` if it has no series."""
        for spare in Series.SPARE_INDETERMINATES:
            self.has_long_series |= spare > 0
            ring = new_ring(spare)
            try:
                entries = compute(ring)
            except NoRoom:
                continue
            return Expansion(list(map(ring.terms, entries)), min(map(error_of, entries), default=EXACT), ring)
        raise Unable("a series with so many kinks and irrational numbers")

    def in_ring(
        self, compute: Callable[[Ring], list[Any]], count: int, order: int, kind: type[Ring] = Ring
    ) -> Expansion | None:
        """What is computed from the variables of a new ring, or None if it has no series."""
        if self.count > Series.COORDINATES:
            raise Unable(f"a statement about all values of more than {Series.COORDINATES} entries")
        try:
            return self.expansion(partial(kind, self.system, count, order), compute)
        except Unable:
            return None

    def expand(self, term: Term, order: int) -> Expansion | None:
        """Each entry's Taylor polynomial at the origin, in all coordinates, if it is smooth and known to that order."""
        found = self.in_ring(lambda ring: self.jets([term], ring.variables), self.count, order)
        return found if found is not None and found.error > order else None

    def expand_through_kinks(self, term: Term, order: int) -> Expansion | None:
        """The same with unknowns for what is not smooth, if it is known to first order at least."""
        found = self.in_ring(lambda ring: self.jets([term], ring.variables), self.count, order, KinkedRing)
        return found if found is not None and found.error > 1 else None

    def polynomials(self, term: Term, order: int = Series.WHOLE_ORDER) -> list[Polynomial] | None:
        """The entries, if they are polynomials of at most that degree."""

        def whole(ring: Ring) -> list[Any]:
            ring.polynomials_only = True
            return self.jets([term], ring.variables)

        expansion = self.in_ring(whole, self.count, order)
        return None if expansion is None else expansion.entries

    def probes(self, count: int) -> Array:
        """Plain points and scattered ones at several scales, as floats; the same in every run."""
        rng = np.random.default_rng(0)
        # At most a quarter lie on the axes.
        axes = np.eye(min(self.count, count // 8), self.count)
        plain = np.vstack([np.zeros(self.count), np.ones(self.count), -np.ones(self.count), axes, -axes])
        scales = np.resize(_PROBE_SCALES, count - len(plain))[:, None]
        return np.vstack([plain, rng.integers(-4, 5, (len(scales), self.count)) * scales])
