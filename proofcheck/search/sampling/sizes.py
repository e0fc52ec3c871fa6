"""Choosing sizes, depths, widths and free indices that meet the hypotheses about them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from math import ceil

from numpy.random import Generator

from proofcheck.core.terms import Term, subterms
from proofcheck.language.slips import LARGEST_SIZE
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.semantics.goal import about_sizes
from proofcheck.semantics.shapes import holds_at

Pick = Callable[[str], int]
"""From the name of a size to a value for it."""

_REPAIRS = 24
_LARGEST = 200_000


class SizeSpace:
    def __init__(self, symbols: list[Term], hypotheses: list[Term], rng: Generator) -> None:
        self.symbols, self.rng = symbols, rng
        self.conditions = [hypothesis for hypothesis in hypotheses if about_sizes(hypothesis)]
        self.dims = [symbol.data for symbol in symbols if symbol.op == "dim"]
        self.indices = [symbol.data for symbol in symbols if symbol.op == "index"]
        self.has_widths = any(symbol.op == "widths" for symbol in symbols)
        self.depths = sorted({d.data for s in symbols if s.op == "chain" for d in s.args[0].free if d.op == "dim"})
        sides = {size for s in symbols if s.op in ("var", "family") for side in s.args[-2:] for size in side.free}
        self.counts = [symbol.data for symbol in symbols if symbol.op == "dim" and sides and symbol not in sides]
        """Sizes that are no side of a matrix, such as ranks, powers and the lengths of families."""
        self.is_fixed = not (self.dims or self.indices or self.has_widths)
        self.shapeless: tuple[Term, Sizes] | None = None
        """A symbol whose shape names a width beyond its chain, at sizes that the hypotheses allow."""
        self.preferred: list[Term] = []
        """Conditions that the picks are mended toward, though other sizes are allowed."""
        self._known: dict[tuple[tuple[str, int], ...], bool] = {}

    def free(self, sizes: Sizes) -> dict[str, int]:
        """The sizes without the indices."""
        return {name: value for name, value in sizes.items() if name not in self.indices}

    def completed(self, chosen: Sizes, pick: Pick) -> dict[str, int] | None:
        """Keeps what is chosen where it can. None if a range is empty or a shape is not positive."""
        sizes: dict[str, int] = {}
        try:
            for symbol in self.symbols:
                name = symbol.data
                if symbol.op == "dim":
                    sizes[name] = chosen.get(name) or pick(name)
                elif symbol.op == "widths":
                    depth = size_value(symbol.args[0], sizes)
                    if depth > LARGEST_SIZE:
                        return None
                    for key in (f"{name}({layer})" for layer in range(depth + 1)):
                        sizes[key] = chosen.get(key) or pick(key)
                elif symbol.op == "index":
                    low, high = (size_value(bound, sizes) for bound in symbol.args)
                    if low > high:
                        return None
                    ends = (low, high, int(self.rng.integers(low, high + 1)), int(self.rng.integers(low, high + 1)))
                    sizes[name] = min(max(chosen[name], low), high) if name in chosen else ends[self.rng.integers(4)]
        except KeyError:
            return None
        for symbol in self.symbols:
            sides = [side for side in symbol.args if side.op != "widths" and symbol.op != "index"]
            try:
                if any(size_value(side, sizes) < 1 for side in sides):
                    return None
            except KeyError:
                if self.shapeless is None and self.allows(sizes):
                    self.shapeless = symbol, sizes
                return None
        return sizes

    def allows(self, sizes: Sizes) -> bool:
        key = tuple(sizes.items())
        if key not in self._known:
            self._known[key] = all(holds_at(condition, sizes) for condition in self.conditions)
        return self._known[key]

    def near(self, pick: Pick, chosen: Sizes | None = None) -> dict[str, int] | None:
        """Sizes as picked, then mended one at a time until the hypotheses hold."""
        current = dict(chosen or {})
        for attempt in range(_REPAIRS):
            sizes = self.completed(current, pick)
            if sizes is None:
                if not self.dims:
                    return None
                name = self.dims[self.rng.integers(len(self.dims))]
                current = {**current, name: (current.get(name) or pick(name)) + 1}
            elif self.allows(sizes) and (attempt > 6 or all(holds_at(wish, sizes) for wish in self.preferred)):
                return sizes
            elif self.is_fixed:
                return sizes if self.allows(sizes) else None
            else:
                current = dict(sizes)
                for condition in self.conditions + self.preferred * (attempt <= 6):
                    self._mend(condition, current, {})
        return None

    def _mend(self, condition: Term, sizes: dict[str, int], bound: dict[str, int]) -> None:
        here = sizes | bound
        try:
            if condition.op != "for_all" and holds_at(condition, here):
                return
            if condition.op == "for_all":
                index, body = condition.args[0].args
                for position in range(size_value(index.args[0], here), size_value(index.args[1], here) + 1):
                    self._mend(body, sizes, bound | {index.data: position})
            elif condition.op in ("and", "or", "implies"):
                self._mend(condition.args[self.rng.integers(2)], sizes, bound)
            elif condition.op in ("eq", "le", "lt", "ge", "gt"):
                self._mend_comparison(condition, sizes, bound)
            else:
                name = list(sizes)[self.rng.integers(len(sizes))]
                sizes[name] = max(1, sizes[name] + int(self.rng.choice([-1, 1, 2])))
        except KeyError:
            return

    def _mend_comparison(self, condition: Term, sizes: dict[str, int], bound: dict[str, int]) -> None:
        """One secant step in one size that matters, or in all widths of a chain."""
        left, right = condition.args[:: -1 if condition.op in ("ge", "gt") else 1]
        difference = right - left - int(condition.op in ("lt", "gt"))
        gap = size_value(difference, sizes | bound)
        mentioned = {symbol.data for symbol in difference.free}
        single = [name for name in sizes if name not in bound and name.partition("(")[0] in mentioned]
        single = single if len(single) <= 12 else [single[0], single[-1], *self.rng.choice(single, 4)]
        groups = [[name] for name in single] + [[name for name in sizes if "(" in name]]
        moves = []
        for names, step in product(groups, (1, -1)):
            moved = {name: sizes[name] + step for name in names}
            try:
                gain = size_value(difference, sizes | moved | bound) - gap
            except KeyError:
                continue
            if gain * gap < 0:
                moves.append({name: sizes[name] + step * ceil(-gap / gain) for name in names})
        moves = [move for move in moves if all(1 <= value <= _LARGEST for value in move.values())]
        if moves:
            sizes.update(moves[self.rng.integers(len(moves))])

    def between(self, low: int, high: int) -> Pick:
        return lambda name: int(self.rng.integers(low, high + 1))

    def picks(self) -> Iterator[Pick]:
        """An endless round of sizes: equal and unequal, from 1 to 8, with chains both deep and wide."""

        def uniform(size: int, depth: int | None = None) -> Pick:
            return lambda name: depth if depth and name in self.depths + self.counts else size

        while True:
            for size in (1, 2, 3):
                yield uniform(size, min(size, 2))
            yield from [self.between(1, 2)] * 4
            yield from [self.between(2, 3)] * 4
            yield from [self.between(1, 3)] * 3
            yield from (uniform(2, 3), uniform(4, 2), uniform(3, 4), uniform(5, 1), uniform(2, 6), uniform(4, 6))
            yield from [self.between(1, 5)] * 3
            yield from [self.between(2, 5)] * 3
            yield from (
                self.between(1, 8),
                uniform(6, 6 if self.depths else 2),
                self.between(4, 7),
                uniform(7, 3),
                self.between(6, 8),
            )
            yield uniform(8, 2)


def landmarks(*terms: Term) -> list[int]:
    """Sizes just past the numbers that a claim mentions, and past their squares, where bounds tend to break."""
    numbers = {abs(part.data) for part in subterms(*terms) if part.op == "number"}
    return sorted({int(value**power) + 1 for value in numbers for power in (1, 2) if 8 <= value**power <= 2000})
