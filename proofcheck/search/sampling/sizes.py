"""Choosing sizes, depths, widths and free indices that meet the hypotheses about them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import cycle, product, repeat
from math import ceil

from numpy.random import Generator

from proofcheck.budgets.search import Survey
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import Chain, Dim, Index, Widths, depth_of, is_size_symbol, kind_of
from proofcheck.core.terms import Term, names_in, subterms
from proofcheck.language.slips import LARGEST_SIZE
from proofcheck.numbers.meter import METER
from proofcheck.ops.sizes import NoSuchWidth, Sizes, size_value
from proofcheck.semantics.goal import about_sizes
from proofcheck.semantics.shapes import holds_at

Pick = Callable[[str], int]
"""From the name of a size to a value for it."""

_SIZES_TRIED_ALONE = 12
"""Of more widths than this, a repair tries only the ends and a few others."""


class SizeSpace:
    """The sizes of a goal. A set of them maps names such as `"n"`, `"i"` and `"W.width(0)"` to integers."""

    def __init__(self, symbols: list[Term], hypotheses: list[Term], rng: Generator) -> None:
        self.symbols, self.rng = symbols, rng
        self.conditions = [hypothesis for hypothesis in hypotheses if about_sizes(hypothesis)]
        self.dims = [symbol.data for symbol in symbols if isinstance(kind_of(symbol), Dim)]
        self.indices = [symbol.data for symbol in symbols if isinstance(kind_of(symbol), Index)]
        self.widths = [symbol.data for symbol in symbols if isinstance(kind_of(symbol), Widths)]
        in_depths = names_in(*[depth_of(symbol) for symbol in symbols if isinstance(kind_of(symbol), Chain)])
        self.depths = sorted(in_depths.intersection(self.dims))
        in_sides = names_in(*[side for symbol in symbols for side in kind_of(symbol).sides(symbol)])
        self.counts = [name for name in self.dims if in_sides and name not in in_sides]
        """Beside sizes that are sides of matrices, those that are not: ranks, powers and the lengths of families."""
        self.is_fixed = not (self.dims or self.indices or self.widths)
        self.shapeless: tuple[Term, Sizes] | None = None
        """A symbol whose shape names a width beyond its chain, at sizes that the hypotheses allow."""
        self.preferred: list[Term] = []
        """Conditions that the picks are mended toward, though other sizes are allowed."""
        self._known: dict[tuple[tuple[str, int], ...], bool] = {}

    def free(self, sizes: Sizes) -> dict[str, int]:
        """The sizes without the indices."""
        return {name: value for name, value in sizes.items() if name not in self.indices}

    def allows(self, sizes: Sizes) -> bool:
        key = tuple(sizes.items())
        if key not in self._known:
            self._known[key] = all(holds_at(condition, sizes) for condition in self.conditions)
        return self._known[key]

    def between(self, low: int, high: int) -> Pick:
        return lambda name: int(self.rng.integers(low, high + 1))

    def _equal(self, size: int, depth: int) -> Pick:
        return lambda name: depth if name in self.depths + self.counts else size

    def _in_turn(self, *values: int) -> Pick:
        """Each size gets the next of the values, so that neighbours differ."""
        following, chosen = cycle(values), dict[str, int]()
        return lambda name: chosen.get(name) or chosen.setdefault(name, next(following))

    def cheap_picks(self) -> Iterator[Pick]:
        """An endless round of sizes up to 3, of which the first few differ most."""
        yield from (self._equal(2, depth=2), self._equal(1, depth=1))
        yield from (self._in_turn(3, 2, 1), self._in_turn(2, 3), self._in_turn(1, 2, 2, 3))
        while True:
            yield from (self.between(2, 3), self.between(1, 3), self._equal(2, depth=2))

    def picks(self) -> Iterator[Pick]:
        """An endless round of sizes: equal and unequal, from 1 to 8, with chains both deep and wide."""
        equal = self._equal
        while True:
            yield from (equal(1, depth=1), equal(2, depth=2), equal(3, depth=2))
            yield from repeat(self.between(1, 2), 4)
            yield from repeat(self.between(2, 3), 4)
            yield from repeat(self.between(1, 3), 3)
            yield from (equal(2, depth=3), equal(4, depth=2), equal(3, depth=4))
            yield from (equal(5, depth=1), equal(2, depth=6), equal(4, depth=6))
            yield from repeat(self.between(1, 5), 3)
            yield from repeat(self.between(2, 5), 3)
            yield from (self.between(1, 8), equal(6, depth=6 if self.depths else 2), self.between(4, 7))
            yield from (equal(7, depth=3), self.between(6, 8), equal(8, depth=2))

    def completed(self, chosen: Sizes, pick: Pick) -> dict[str, int] | None:
        """Keeps what is chosen where it can. None if a range is empty or a shape is not positive."""
        sizes: dict[str, int] = {}
        for symbol in filter(is_size_symbol, self.symbols):
            try:
                values = self._values_of(symbol, sizes, chosen, pick)
            except NoSuchWidth:
                return None
            if values is None:
                return None
            sizes |= values
        return sizes if all(self._has_a_shape(symbol, sizes) for symbol in self.symbols) else None

    def _values_of(self, symbol: Term, earlier: Sizes, chosen: Sizes, pick: Pick) -> dict[str, int] | None:
        name = symbol.data
        if name in self.indices:
            low, high = (size_value(bound, earlier) for bound in symbol.args)
            if low > high:
                return None
            if name in chosen:
                return {name: min(max(chosen[name], low), high)}
            # Half the time an end, where claims tend to break.
            options = (low, high, *self.rng.integers(low, high + 1, 2).tolist())
            return {name: options[self.rng.integers(len(options))]}
        names = [name]
        if name in self.widths:
            depth = size_value(depth_of(symbol), earlier)
            if depth > LARGEST_SIZE:
                return None
            names = [f"{name}({layer})" for layer in range(depth + 1)]
        return {name: chosen.get(name) or pick(name) for name in names}

    def _has_a_shape(self, symbol: Term, sizes: Sizes) -> bool:
        if symbol.data in self.indices:
            return True
        try:
            return all(size_value(side, sizes) >= 1 for side in symbol.args if is_size(side))
        except NoSuchWidth:
            if self.shapeless is None and self.allows(sizes):
                self.shapeless = symbol, sizes
            return False

    def near(self, pick: Pick, chosen: Sizes | None = None) -> dict[str, int] | None:
        """Sizes as picked, then mended one at a time until the hypotheses hold."""
        current = dict(chosen or {})
        for attempt in range(Survey.SIZE_REPAIRS):
            preferred = self.preferred if attempt < Survey.REPAIRS_TOWARD_PREFERENCES else []
            sizes = self.completed(current, pick)
            if sizes is None:
                if not self.dims:
                    return None
                name = self.dims[self.rng.integers(len(self.dims))]
                current = {**current, name: (current.get(name) or pick(name)) + 1}
            elif self.allows(sizes) and all(holds_at(condition, sizes) for condition in preferred):
                return sizes
            elif self.is_fixed:
                return sizes if self.allows(sizes) else None
            else:
                current = dict(sizes)
                for condition in [*self.conditions, *preferred]:
                    self._mend(condition, current, {})
        return None

    def _mend(self, condition: Term, sizes: dict[str, int], bound: dict[str, int]) -> None:
        """Change the sizes toward the condition, at these values of its bound indices."""
        here = sizes | bound
        # An earlier repair may have deepened a chain. Its new widths are picked in the next round.
        with suppress(KeyError):
            if condition.op == "for_all":
                index, body = condition.args[0].args
                for position in range(size_value(index.args[0], here), size_value(index.args[1], here) + 1):
                    self._mend(body, sizes, bound | {index.data: position})
            elif holds_at(condition, here):
                return
            elif condition.op in ("and", "or", "implies"):
                self._mend(condition.args[self.rng.integers(2)], sizes, bound)
            elif condition.op in ("eq", "le", "lt", "ge", "gt"):
                self._mend_comparison(condition, sizes, bound)
            else:
                name = list(sizes)[self.rng.integers(len(sizes))]
                sizes[name] = max(1, sizes[name] + int(self.rng.choice([-1, 1, 2])))

    def _mend_comparison(self, condition: Term, sizes: dict[str, int], bound: dict[str, int]) -> None:
        """One secant step in one size that matters, or in all widths of the chains."""
        low, high = reversed(condition.args) if condition.op in ("ge", "gt") else condition.args
        slack = high - low - (1 if condition.op in ("lt", "gt") else 0)
        gap = size_value(slack, sizes | bound)
        mentioned = [name for name in sizes if name not in bound and symbol_behind(name) in names_in(slack)]
        if len(mentioned) > _SIZES_TRIED_ALONE:
            mentioned = [mentioned[0], mentioned[-1], *self.rng.choice(mentioned, 4)]
        groups = [*[[name] for name in mentioned], [name for name in sizes if symbol_behind(name) in self.widths]]
        METER.work += len(groups) // 2
        moves = []
        for names, step in product(groups, (1, -1)):
            with suppress(KeyError):
                gain = size_value(slack, sizes | {name: sizes[name] + step for name in names} | bound) - gap
                if gain * gap < 0:
                    moves.append({name: sizes[name] + step * ceil(-gap / gain) for name in names})
        moves = [move for move in moves if all(1 <= value <= Survey.LARGEST_REPAIRED_SIZE for value in move.values())]
        if moves:
            sizes.update(moves[self.rng.integers(len(moves))])


def symbol_behind(name: str) -> str:
    """The symbol behind the name of a size or a matrix: `W.width` for `W.width(2)`, and `W` for `W[2]`."""
    return name.partition("(")[0].partition("[")[0]


def landmarks(*terms: Term) -> list[int]:
    """Sizes just past the numbers that a claim mentions, and past their squares, where bounds tend to break."""
    least, most = Survey.LANDMARKS
    numbers = {abs(part.data) for part in subterms(*terms) if part.op == "number"}
    return sorted({int(value) + 1 for number in numbers for value in (number, number**2) if least <= value <= most})
