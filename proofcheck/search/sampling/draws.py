"""Random matrices with the structure that breaks claims. Every entry is a short binary fraction."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from proofcheck.numbers.values import Array

GRID = 256
GAUSSIAN, INTEGERS, SIGNS, ONES, POSITIVE = range(5)
FULL, DIAGONAL, UPPER, NILPOTENT, SHIFT, PERMUTATION, HALF, SPARSE, FEW, SINGLE, COLUMN, ROW, CORANK_ONE, EMPTY = range(
    14
)
_PATTERN_WEIGHTS = np.array([16, 6, 2, 2, 1.5, 2, 5, 5, 3, 1.5, 1, 1, 1.5, 0.7])
_BASE_WEIGHTS = np.array([3, 4, 3, 2.5, 1.5])
_VARIANTS = 24


@lru_cache(maxsize=512)
def _patterns(rows: int, columns: int) -> Array:
    """Masks by pattern and variant. Those that are random by entry are drawn afresh and stand here as full."""
    rng = np.random.default_rng([rows, columns])
    variants = _VARIANTS if rows * columns <= 400 else 2
    r, c = np.indices((rows, columns))
    masks = np.ones((EMPTY + 1, variants, rows, columns), dtype=bool)
    for k in range(variants):
        masks[DIAGONAL, k] = (r == c) | (columns == 1)
        masks[UPPER, k], masks[NILPOTENT, k], masks[SHIFT, k] = r <= c, r < c, r + 1 == c
        masks[PERMUTATION, k] = rng.permutation(max(rows, columns))[r] == c
        masks[SINGLE, k] = (r == rng.integers(rows)) & (c == rng.integers(columns))
        masks[COLUMN, k], masks[ROW, k] = c == k % 2 * (columns - 1), r == k % 2 * (rows - 1)
        masks[CORANK_ONE, k] = (r == c) & (r != rng.integers(min(rows, columns)))
    masks[EMPTY] = False
    return masks


def _choose(rng: Generator, weights: Array, count: int) -> Array:
    return np.searchsorted(weights.cumsum(), rng.random(count) * weights.sum())


def _by_row(array: Array) -> Array:
    return array[:, None, None]


class Draws:
    """Rows below `generic` are plain Gaussian. In each of the others the matrices tend to share one theme."""

    def __init__(self, rng: Generator, count: int, plain: bool = False) -> None:
        self.rng, self.count, self.plain = rng, count, plain
        self.generic = 0 if plain else max(1, count // 4)
        self.themed = np.arange(count) >= self.generic
        self.base = self._bases()
        self.pattern = _choose(rng, _PATTERN_WEIGHTS, count)
        self.shared, self.low_rank, self.related, self.scaled = (
            self.themed & (rng.random(count) < share) for share in (0.6, 0.25, 0.3, 0 if plain else 0.3)
        )
        blurred = self.themed & (rng.random(count) < np.where(self.low_rank, 0.3, 0.1))
        self.blur = blurred * np.exp2(-rng.choice([6, 9, 14], count))
        self.exponent = rng.integers(-1, 2, count)

    def _bases(self) -> Array:
        bases = _choose(self.rng, _BASE_WEIGHTS, self.count)
        return np.where(bases == GAUSSIAN, INTEGERS, bases) if self.plain else bases * self.themed

    def matrices(self, shapes: Mapping[str, tuple[int, int]]) -> dict[str, Array]:
        drawn: dict[str, Array] = {}
        last: dict[tuple[int, int], Array] = {}
        for name, shape in shapes.items():
            matrix = self._fresh(*shape)
            if shape in last or shape[::-1] in last:
                matrix = self._relative(matrix, last)
            last[shape] = matrix
            drawn[name] = matrix if self.plain else self._rescaled(matrix)
        return drawn

    def _entries(self, base: Array, rows: int, columns: int) -> Array:
        normal = self.rng.standard_normal((self.count, rows, columns))
        grid = _by_row(np.where(base == GAUSSIAN, GRID, 1))
        entries = np.rint(normal * grid * _by_row(np.array([1, 1.7, 0, 0, 1.7])[base])) / grid
        entries += np.sign(normal) * _by_row(base == SIGNS)
        return np.where(_by_row(base >= ONES), abs(entries) + 1, entries)

    def _fresh(self, rows: int, columns: int) -> Array:
        rng, count = self.rng, self.count
        base = np.where(self.shared, self.base, self._bases())
        pattern = np.where(self.shared, self.pattern, _choose(rng, _PATTERN_WEIGHTS, count)) * self.themed
        matrix = self._entries(base, rows, columns)
        if rows * columns == 1:
            return matrix * _by_row(pattern != EMPTY)
        if min(rows, columns) > 1 and self.low_rank.any():
            most = min(rows, columns) - 1
            ranks = np.minimum(rng.integers(1, most + 1, count), rng.choice([2, most], count))
            left = self._entries(base, rows, most) * (np.arange(most) < _by_row(ranks))
            matrix = np.where(_by_row(self.low_rank), left @ matrix[:, :most], matrix)
            pattern = np.where(self.low_rank & (rng.random(count) < 0.8), FULL, pattern)
        masks = _patterns(rows, columns)
        density = np.ones(EMPTY + 1)
        density[[HALF, SPARSE, FEW, NILPOTENT]] = 0.6, 0.35, 1 / max(rows, columns), 0.6
        kept = masks[pattern, rng.integers(masks.shape[1], size=count)]
        matrix = matrix * (kept & (rng.random(matrix.shape) < _by_row(density[pattern]))) + 0.0
        if self.plain:
            return matrix
        # Just off a degenerate matrix, for hypotheses that exclude the matrix itself.
        return matrix + _by_row(self.blur) * np.rint(4 * rng.standard_normal(matrix.shape))

    def _relative(self, matrix: Array, last: Mapping[tuple[int, int], Array]) -> Array:
        """In some rows: the previous matrix of this shape, or its transpose, times a factor, perhaps nudged."""
        rng, count, shape = self.rng, self.count, (matrix.shape[1], matrix.shape[2])
        straight = last[shape] if shape in last else last[shape[::-1]].swapaxes(1, 2)
        turned = last[shape[::-1]].swapaxes(1, 2) if shape[::-1] in last else straight
        source = np.where(_by_row(~self.shared & (rng.random(count) < 0.5)), turned, straight)
        factor = np.where(self.shared, 1, rng.choice([1, 1, -1, -1, 2, -2], count))
        nudge = (rng.random(count) < 0.35) * (1 if self.plain else np.exp2(-rng.choice([0, 3, 6, 12, 20], count)))
        return np.where(_by_row(self.related), source * _by_row(factor) + matrix * _by_row(nudge), matrix)

    def _rescaled(self, matrix: Array) -> Array:
        """From tiny to huge: all matrices together, each alone, or its columns apart."""
        rng, count = self.rng, self.count
        reach = rng.choice([2, 4, 7, 14, 32], count)
        whole = np.where(self.shared, self.exponent * (3 + 7 * (np.arange(count) % 5)), rng.integers(-reach, reach + 1))
        graded = rng.integers(0, 2, (count, 1, matrix.shape[2])) * _by_row(reach * (rng.random(count) < 0.4))
        return matrix * np.exp2((_by_row(whole) - graded) * _by_row(self.scaled))
