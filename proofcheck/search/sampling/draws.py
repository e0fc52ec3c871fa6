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
    SPREADS = np.array([_GRID, 1.7, 0, 0, 1.7])
    """The standard deviation of the Gaussian that is rounded. With 1.7, a quarter of the integers are 0."""
    STEPS = np.array([1 / _GRID, 1, 1, 1, 1])


class _Support:
    """Where a matrix may be nonzero."""

    FULL, DIAGONAL, UPPER, NILPOTENT, SHIFT, PERMUTATION, HALF = range(7)
    SPARSE, FEW, SINGLE, COLUMN, ROW, CORANK_ONE, EMPTY = range(7, 14)
    WEIGHTS = np.array([16, 6, 2, 2, 1.5, 2, 5, 5, 3, 1.5, 1, 1, 1.5, 0.7])
    DENSITIES = np.ones(len(WEIGHTS))
    DENSITIES[[HALF, NILPOTENT, SPARSE]] = 0.6, 0.6, 0.35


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


_BLURS, _NUDGES = np.exp2([-6, -9, -14]), np.exp2([0, -3, -6, -12, -20])
_FACTORS = np.array([1, 1, -1, -1, 2, -2])
# As exponents of 2.
_SCALES, _COMMON_SCALES = np.array([2, 4, 7, 14, 32]), np.outer([-1, 0, 1], [3, 10, 17, 24, 31]).ravel()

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


def _table(weights: Array) -> Array:
    """Each choice as many times as its weight says, so that a uniform place in it is a weighted choice."""
    return np.arange(len(weights)).repeat(np.rint(10 * weights).astype(int))


_KINDS, _SUPPORTS = _table(_Entries.WEIGHTS), _table(_Support.WEIGHTS)
_PLAIN_KINDS = np.where(_KINDS == _Entries.GAUSSIAN, _Entries.INTEGERS, _KINDS)


def _one_of(options: Array, uniform: Array) -> Array:
    """A choice for each number in [0, 1). The generator's own methods for this cost several times as much."""
    return options[(uniform * len(options)).astype(np.intp)]


class Draws:
    """The first `generic` rows are plain Gaussian, and the others have structure. `plain` means small integers only.

    A trait of the rows has the shape (count, 1, 1). Matrices of one shape are drawn together, along a first axis.
    """

    def __init__(self, rng: Generator, count: int, plain: bool = False) -> None:
        self.rng, self.count, self.plain = rng, count, plain
        self.generic = 0 if plain else max(1, count // 4)
        self._kinds = _PLAIN_KINDS if plain else _KINDS
        entries, support, scale, blur = rng.random((4, count, 1, 1))
        shares = rng.random((5, count, 1, 1))
        shares[:, : self.generic] = 1
        self._has_one_theme, self._is_low_rank = shares[0] < _Share.ONE_THEME, shares[1] < _Share.LOW_RANK
        self._is_related, self._is_scaled = shares[2] < _Share.RELATED, shares[3] < _Share.SCALED
        is_blurred = shares[4] < np.where(self._is_low_rank, _Share.BLURRED_IF_LOW_RANK, _Share.BLURRED)
        self._blur = is_blurred * _one_of(_BLURS, blur)
        # The theme of each row. That of a generic row is a full Gaussian matrix.
        self._entries, self._support = _one_of(self._kinds, entries), _one_of(_SUPPORTS, support)
        self._scale = _one_of(_COMMON_SCALES, scale)
        self._entries[: self.generic], self._support[: self.generic] = _Entries.GAUSSIAN, _Support.FULL
        self._has_one_theme[: self.generic] = True

    def _uniform(self, choices: int, matrices: int) -> Array:
        return self.rng.random((choices, matrices, self.count, 1, 1))

    def matrices(self, shapes: Mapping[str, tuple[int, int]]) -> dict[str, Array]:
        names: dict[tuple[int, int], list[str]] = {}
        for name, shape in shapes.items():
            names.setdefault(shape, []).append(name)
        drawn: dict[str, Array] = {}
        last: dict[tuple[int, int], Array] = {}
        for (rows, columns), alike in names.items():
            matrices = self._fresh(len(alike), rows, columns)
            if len(alike) > 1 or (columns, rows) in last:
                self._relate(matrices, last.get((columns, rows)))
            last[rows, columns] = matrices[-1]
            drawn.update(zip(alike, matrices if self.plain else self._rescaled(matrices), strict=True))
        return {name: drawn[name] for name in shapes}

    def _dense(self, kinds: Array, rows: int, columns: int) -> Array:
        normal = self.rng.standard_normal((len(kinds), self.count, rows, columns))
        entries = np.rint(normal * _Entries.SPREADS[kinds]) * _Entries.STEPS[kinds]
        return np.where(
            kinds == _Entries.SIGNS, np.sign(normal), np.where(kinds > _Entries.SIGNS, abs(entries) + 1, entries)
        )

    def _fresh(self, number: int, rows: int, columns: int) -> Array:
        kind, support, rank, cap, is_full, variant = self._uniform(6, number)
        kinds = np.where(self._has_one_theme, self._entries, _one_of(self._kinds, kind))
        support = np.where(self._has_one_theme, self._support, _one_of(_SUPPORTS, support))
        matrices = self._dense(kinds, rows, columns)
        if rows * columns == 1:
            return np.where(support == _Support.EMPTY, 0, matrices)
        if min(rows, columns) > 1 and self._is_low_rank.any():
            most = min(rows, columns) - 1
            ranks = np.minimum(1 + (rank * most).astype(int), np.where(cap < 0.5, 2, most))
            left = self._dense(kinds, rows, most) * (np.arange(most) < ranks)
            matrices = np.where(self._is_low_rank, left @ matrices[:, :, :most], matrices)
            support = np.where(self._is_low_rank & (is_full < _Share.FULL_IF_LOW_RANK), _Support.FULL, support)
        masks = _masks(rows, columns)
        allowed = masks[support[..., 0, 0], (variant[..., 0, 0] * masks.shape[1]).astype(np.intp)]
        density = np.where(support == _Support.FEW, 1 / max(rows, columns), _Support.DENSITIES[support])
        matrices = np.where(allowed & (self.rng.random(matrices.shape) < density), matrices, 0)
        if not self.plain and len(blurred := self._blur.nonzero()[0]):
            noise = np.rint(4 * self.rng.standard_normal((number, len(blurred), rows, columns)))
            matrices[:, blurred] += self._blur[blurred] * noise
        return matrices

    def _relate(self, matrices: Array, flipped: Array | None) -> None:
        """In some rows: the previous matrix of this shape, or a transposed one, times a factor, perhaps nudged."""
        turn, factor, is_nudged, nudge = self._uniform(4, len(matrices))
        is_turned = ~self._has_one_theme & (turn < 0.5)
        factors = self._is_related * np.where(self._has_one_theme, 1, _one_of(_FACTORS, factor))
        nudges = (is_nudged < _Share.NUDGED_IF_RELATED) * (1 if self.plain else _one_of(_NUDGES, nudge))
        kept = np.where(self._is_related, nudges, 1)
        for k, matrix in enumerate(matrices):
            alike = matrices[k - 1] if k else None
            flipped = alike if matrix.shape[1] == matrix.shape[2] else flipped
            if flipped is not None:
                turned = flipped.swapaxes(1, 2)
                alike = turned if alike is None else np.where(is_turned[k], turned, alike)
            if alike is not None:
                matrices[k] = alike * factors[k] + matrix * kept[k]

    def _rescaled(self, matrices: Array) -> Array:
        """From tiny to huge: all matrices together, each alone, or its columns apart."""
        reach, own, is_graded = self._uniform(3, len(matrices))
        reach = _one_of(_SCALES, reach)
        whole = np.where(self._has_one_theme, self._scale, (own * (2 * reach + 1)).astype(int) - reach)
        drops = self.rng.random((*reach.shape[:-1], matrices.shape[-1])) < 0.5
        return matrices * np.exp2(self._is_scaled * (whole - drops * (reach * (is_graded < _Share.GRADED_IF_SCALED))))
