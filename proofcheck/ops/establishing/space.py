"""The entries of some bound symbols as the coordinates of one space, and terms as functions on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from proofcheck.core.signature import shape
from proofcheck.core.symbols import depth_of, member
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import Certified
from proofcheck.numbers.forms import zeros
from proofcheck.numbers.jets import Jets, NoRoom, Polynomial, Ring
from proofcheck.numbers.system import Unable, objects
from proofcheck.numbers.values import SOUND, Array
from proofcheck.ops.registry import Evaluation

MOST_COORDINATES = 120
WHOLE_ORDER = 48
_SPARE = 64


class Expansion(NamedTuple):
    entries: list[Polynomial]
    order: int
    """Up to which degree they are right."""


def matrices_of(evaluate: Evaluation, value: Term) -> list[Term]:
    """A matrix itself, or the members of a family or chain."""
    if value.op not in ("family", "chain"):
        return [value]
    return [member(value, position) for position in range(1, evaluate.size(depth_of(value)) + 1)]


class Space:
    def __init__(self, evaluate: Evaluation, symbols: Sequence[Term], origin: Array | None = None) -> None:
        self.evaluate, self.symbols = evaluate, symbols
        self.matrices = [matrix for symbol in symbols for matrix in matrices_of(evaluate, symbol)]
        self.blocks: dict[str, tuple[slice, tuple[int, ...]]] = {}
        self.count = 0
        for matrix in self.matrices:
            slot = matrix.data if matrix.op == "var" else f"{matrix.args[0].data}[{matrix.args[1].data}]"
            height, width = map(evaluate.size, shape(matrix))
            self.blocks[slot] = slice(self.count, self.count + height * width), (height, width)
            self.count += height * width
        self.origin = zeros(self.count) if origin is None else origin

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

    @cached_property
    def _jets(self) -> Evaluation:
        assert isinstance(self.evaluate.system, Certified)
        return self.evaluate.restarted(Jets(self.evaluate.system), self.evaluate.values)

    def jets(self, terms: Sequence[Term], offsets: Sequence[Any]) -> list[Any]:
        """The entries of the terms at the origin plus offsets that are jets. Raises `Unable` if one has no series."""
        moved = self._jets.binding(self.values((self.origin + objects(list(offsets), self.count))[None]))
        values = [moved(term) for term in terms]
        if any(value.state is not None and value.state.max() > SOUND for value in values):
            raise Unable("a Taylor series")
        return [entry for value in values for entry in value.data.flat]

    def in_ring(
        self, compute: Callable[[Ring], list[Any]], count: int, order: int, one_sided: bool = False
    ) -> Expansion | None:
        """What is computed from the variables of a new ring, or None if it has no series."""
        assert isinstance(self.evaluate.system, Certified)
        if self.count > MOST_COORDINATES:
            raise Unable(f"a statement about all values of more than {MOST_COORDINATES} entries")
        for spare in (0, _SPARE):
            ring = Ring(self.evaluate.system, count, order, spare, one_sided)
            try:
                return Expansion([ring.terms(entry) for entry in compute(ring)], ring.order)
            except NoRoom:
                continue
            except Unable:
                break
        return None

    def expand(self, term: Term, order: int) -> Expansion | None:
        """Each entry's Taylor polynomial at the origin, in all coordinates."""
        return self.in_ring(lambda ring: self.jets([term], ring.variables), self.count, order)

    def polynomials(self, term: Term, order: int = WHOLE_ORDER) -> list[Polynomial] | None:
        """The entries, if they are polynomials of at most that degree."""

        def whole(ring: Ring) -> list[Any]:
            ring.polynomials_only = True
            return self.jets([term], ring.variables)

        expansion = self.in_ring(whole, self.count, order)
        return None if expansion is None else expansion.entries

    def probes(self, count: int) -> Array:
        """Plain points and scattered ones at several scales, as floats; the same in every run."""
        rng = np.random.default_rng(0)
        axes = np.eye(min(self.count, count // 8), self.count)
        plain = np.vstack([np.zeros(self.count), np.ones(self.count), -np.ones(self.count), axes, -axes])
        scales = np.resize([1, 1 / 4, 1, 64, 1 / 1024, 2**20], count - len(plain))[:, None]
        return np.vstack([plain, rng.integers(-4, 5, (len(scales), self.count)) * scales])
