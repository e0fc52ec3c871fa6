"""Random matrices with the structure that breaks claims. Every entry is a short binary fraction."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from proofcheck.numbers.values import Array

_GRID = 256
"""Gaussian entries are multiples of one over this."""


class _Entries:
    GAUSSIAN, INTEGERS, SIGNS, ONES, POSITIVE = range(5)
    WEIGHTS = np.array([3, 4, 3, 2.5, 1.5])
    SPREADS = np.array([1, 1.7, 0, 0, 1.7])
    """The standard deviation of the Gaussian that is rounded. With 1.7, a quarter of the integers are 0."""


class _Support:
    """Where a matrix may be nonzero."""

    FULL, DIAGONAL, UPPER, NILPOTENT, SHIFT, PERMUTATION, HALF = range(7)
    SPARSE, FEW, SINGLE, COLUMN, ROW, CORANK_ONE, EMPTY = range(7, 14)
    WEIGHTS = np.array([16, 6, 2, 2, 1.5, 2, 5, 5, 3, 1.5, 1, 1, 1.5, 0.7])


class _Share:
    """Of the rows that are not plain Gaussian. The traits are independent, so that every mixture occurs."""

    ONE_THEME = 0.6
    """All matrices of the row have the same kind of entries, support and scale."""
    LOW_RANK = 0.25
    RELATED = 0.3
    """A matrix copies an earlier one of its shape."""
    SCALED = 0.3
    BLURRED = 0.1
    BLURRED_IF_LOW_RANK = 0.3
    """A little noise is added, for hypotheses that exclude the degenerate matrix itself."""
    FULL_IF_LOW_RANK = 0.8
    """Most supports would raise the rank again."""
    NUDGED_IF_RELATED = 0.35
    GRADED_IF_SCALED = 0.4
    """The columns have different scales."""


# In powers of 2.
_BLURS, _NUDGES, _SCALES = (-6, -9, -14), (0, -3, -6, -12, -20), (2, 4, 7, 14, 32)
_COMMON_SCALES = np.array([3, 10, 17, 24, 31])

_VARIANTS, _VARIANTS_IF_LARGE, _LARGE = 24, 2, 400
"""Masks are kept for reuse, so a matrix with more entries than that gets fewer."""


@lru_cache(maxsize=512)
def _masks(rows: int, columns: int) -> Array:
    """By support and variant. Those that are random by entry are drawn afresh, and stand here as full."""
    rng = np.random.default_rng([rows, columns])
    variants = _VARIANTS if rows * columns <= _LARGE else _VARIANTS_IF_LARGE
    r, c = np.indices((rows, columns))
    masks = np.ones((len(_Support.WEIGHTS), variants, rows, columns), dtype=bool)
    masks[_Support.DIAGONAL] = (r == c) | (columns == 1)
    masks[_Support.UPPER], masks[_Support.NILPOTENT], masks[_Support.SHIFT] = r <= c, r < c, r + 1 == c
    masks[_Support.EMPTY] = False
    for k in range(variants):
        masks[_Support.PERMUTATION, k] = rng.permutation(max(rows, columns))[r] == c
        masks[_Support.SINGLE, k] = (r == rng.integers(rows)) & (c == rng.integers(columns))
        masks[_Support.COLUMN, k] = c == (columns - 1 if k % 2 else 0)
        masks[_Support.ROW, k] = r == (rows - 1 if k % 2 else 0)
        masks[_Support.CORANK_ONE, k] = (r == c) & (r != rng.integers(min(rows, columns)))
    return masks


def _by_row(array: Array) -> Array:
    return array[:, None, None]


class Draws:
    """The first `generic` rows are plain Gaussian, and the others have structure. `plain` means small integers only."""

    def __init__(self, rng: Generator, count: int, plain: bool = False) -> None:
        self.rng, self.count, self.plain = rng, count, plain
        self.generic = 0 if plain else max(1, count // 4)
        self._is_structured = np.arange(count) >= self.generic
        # The theme of each row.
        self._entries, self._support = self._kinds_of_entries(), self._weighted(_Support.WEIGHTS)
        self._scale = rng.integers(-1, 2, count) * _COMMON_SCALES[np.arange(count) % len(_COMMON_SCALES)]
        self._has_one_theme, self._is_low_rank = self._some(_Share.ONE_THEME), self._some(_Share.LOW_RANK)
        self._is_related, self._is_scaled = self._some(_Share.RELATED), self._some(_Share.SCALED)
        is_blurred = self._some(np.where(self._is_low_rank, _Share.BLURRED_IF_LOW_RANK, _Share.BLURRED))
        self._blur = np.where(is_blurred, np.exp2(self._one_of(_BLURS)), 0)

    def _some(self, share: float | Array) -> Array:
        """That share of the structured rows."""
        return self._is_structured & (self.rng.random(self.count) < share)

    def _one_of(self, options: tuple[int, ...]) -> Array:
        return np.array(options)[self.rng.integers(len(options), size=self.count)]

    def _weighted(self, weights: Array) -> Array:
        return np.searchsorted(weights.cumsum(), self.rng.random(self.count) * weights.sum())

    def _kinds_of_entries(self) -> Array:
        kinds = self._weighted(_Entries.WEIGHTS)
        if self.plain:
            return np.where(kinds == _Entries.GAUSSIAN, _Entries.INTEGERS, kinds)
        return np.where(self._is_structured, kinds, _Entries.GAUSSIAN)

    def matrices(self, shapes: Mapping[str, tuple[int, int]]) -> dict[str, Array]:
        drawn: dict[str, Array] = {}
        last: dict[tuple[int, int], Array] = {}
        for name, (rows, columns) in shapes.items():
            matrix = self._fresh(rows, columns)
            if (rows, columns) in last or (columns, rows) in last:
                matrix = self._related(matrix, last.get((rows, columns)), last.get((columns, rows)))
            last[rows, columns] = matrix
            drawn[name] = matrix if self.plain else self._rescaled(matrix)
        return drawn

    def _dense(self, kinds: Array, rows: int, columns: int) -> Array:
        normal = self.rng.standard_normal((self.count, rows, columns))
        grid = _by_row(np.where(kinds == _Entries.GAUSSIAN, _GRID, 1))
        entries = np.rint(normal * grid * _by_row(_Entries.SPREADS[kinds])) / grid
        entries = np.where(_by_row(kinds == _Entries.SIGNS), np.sign(normal), entries)
        return np.where(_by_row((kinds == _Entries.ONES) | (kinds == _Entries.POSITIVE)), abs(entries) + 1, entries)

    def _fresh(self, rows: int, columns: int) -> Array:
        rng, count = self.rng, self.count
        kinds = np.where(self._has_one_theme, self._entries, self._kinds_of_entries())
        support = np.where(self._has_one_theme, self._support, self._weighted(_Support.WEIGHTS))
        support = np.where(self._is_structured, support, _Support.FULL)
        matrix = self._dense(kinds, rows, columns)
        if rows * columns == 1:
            return np.where(_by_row(support == _Support.EMPTY), 0, matrix)
        if min(rows, columns) > 1 and self._is_low_rank.any():
            most = min(rows, columns) - 1
            ranks = np.minimum(rng.integers(1, most + 1, count), self._one_of((2, most)))
            left = np.where(np.arange(most) < _by_row(ranks), self._dense(kinds, rows, most), 0)
            matrix = np.where(_by_row(self._is_low_rank), left @ matrix[:, :most], matrix)
            support = np.where(self._is_low_rank & self._some(_Share.FULL_IF_LOW_RANK), _Support.FULL, support)
        masks, density = _masks(rows, columns), np.ones(len(_Support.WEIGHTS))
        density[[_Support.HALF, _Support.NILPOTENT]] = 0.6
        density[_Support.SPARSE], density[_Support.FEW] = 0.35, 1 / max(rows, columns)
        allowed = masks[support, rng.integers(masks.shape[1], size=count)]
        matrix = np.where(allowed & (rng.random(matrix.shape) < _by_row(density[support])), matrix, 0)
        return matrix if self.plain else matrix + _by_row(self._blur) * np.rint(4 * rng.standard_normal(matrix.shape))

    def _related(self, matrix: Array, alike: Array | None, flipped: Array | None) -> Array:
        """In some rows: the previous matrix of this shape, or its transpose, times a factor, perhaps nudged."""
        sources = [] if alike is None else [alike]
        if flipped is not None:
            sources.append(flipped.swapaxes(1, 2))
        source = np.where(_by_row(~self._has_one_theme & self._some(0.5)), sources[-1], sources[0])
        factor = np.where(self._has_one_theme, 1, self._one_of((1, 1, -1, -1, 2, -2)))
        nudge = np.where(self._some(_Share.NUDGED_IF_RELATED), 1 if self.plain else np.exp2(self._one_of(_NUDGES)), 0)
        return np.where(_by_row(self._is_related), source * _by_row(factor) + matrix * _by_row(nudge), matrix)

    def _rescaled(self, matrix: Array) -> Array:
        """From tiny to huge: all matrices together, each alone, or its columns apart."""
        reach = self._one_of(_SCALES)
        whole = np.where(self._has_one_theme, self._scale, self.rng.integers(-reach, reach + 1))
        drop = np.where(self._some(_Share.GRADED_IF_SCALED), reach, 0)
        by_column = _by_row(whole) - self.rng.integers(0, 2, (self.count, 1, matrix.shape[2])) * _by_row(drop)
        return matrix * np.exp2(np.where(_by_row(self._is_scaled), by_column, 0))
