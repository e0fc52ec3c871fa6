"""Batched float64. It screens instances and decides nothing."""

from __future__ import annotations

from typing import Any

import numpy as np

from proofcheck.numbers.system import System, Unable, largest
from proofcheck.numbers.values import Array

RANK_TOLERANCE = 1e-12
"""Singular values below this share of the largest count as zero."""
_LARGEST = 1e145
"""A larger value is set aside as overflowed, so that a product of two, and a sum of such products, is finite."""
_EXPM_TERMS = 14
"""Of Taylor's series, which gives every digit once the norm is below 1/2."""
_MOST_HALVINGS = 40
"""Each squaring doubles the error, so more would leave no digits."""


class Floats(System):
    dtype = float
    noise = 3e-14
    measures_margins = True
    takes_any_batch = True
    entries_per_call = 1000

    def number(self, value: Any) -> float:
        try:
            return int(value.numerator) / int(value.denominator)
        except OverflowError:
            return np.inf

    def integers(self, array: Array) -> Array:
        return array.astype(float)

    def det(self, matrices: Array) -> Array:
        return np.asarray(np.linalg.det(matrices))[:, None, None]

    def solve(self, matrices: Array, right: Array) -> Array:
        try:
            return np.linalg.solve(matrices, right)
        except np.linalg.LinAlgError as error:
            raise Unable("an inverse") from error

    def singular_values(self, matrices: Array) -> Array:
        if min(matrices.shape[1:]) == 1:
            return np.hypot.reduce(matrices.reshape(len(matrices), -1), axis=1, initial=0)[:, None, None]
        return np.linalg.svd(matrices, compute_uv=False)[:, :, None]

    def eigenvalues(self, symmetric: Array) -> Array:
        return np.linalg.eigvalsh(symmetric)[:, ::-1, None]

    def eigh(self, symmetric: Array) -> tuple[Array, Array]:
        values, vectors = np.linalg.eigh(symmetric)
        return values[:, ::-1, None], vectors[:, :, ::-1]

    def right_singular(self, matrices: Array) -> tuple[Array, Array]:
        """Squaring the matrix would lose the small ones."""
        _, values, vectors = np.linalg.svd(matrices, full_matrices=False)
        return values[:, :, None], vectors.swapaxes(1, 2)

    def spectral_radius(self, matrices: Array) -> Array:
        return np.abs(np.linalg.eigvals(matrices)).max(axis=1)[:, None, None]

    def rank(self, matrices: Array) -> Array:
        values = self.singular_values(matrices)[:, :, 0]
        return (values > RANK_TOLERANCE * values[:, :1]).sum(axis=1)

    def pinv(self, matrices: Array) -> Array:
        return np.linalg.pinv(matrices, rcond=RANK_TOLERANCE)

    def expm(self, matrices: Array) -> Array:
        """Taylor's series after halving, then squaring. SciPy's would loop over the batch in Python."""
        size = matrices.shape[1]
        halvings = np.clip(np.frexp(largest(matrices) * size)[1] + 1, 0, _MOST_HALVINGS)
        small = matrices / np.exp2(halvings)[:, None, None]
        result = identity = np.eye(size)
        for term in range(_EXPM_TERMS, 0, -1):
            result = identity + small @ result / term
        for step in range(halvings.max()):
            rows = halvings > step
            result[rows] = result[rows] @ result[rows]
        return np.where((halvings < _MOST_HALVINGS)[:, None, None], result, np.inf)

    def pi(self) -> float:
        return np.pi

    def function(self, name: str, array: Array) -> Array:
        if name == "erfc":
            from scipy.special import erfc  # Slow to load, and rarely needed.

            return erfc(array)
        return getattr(np, name)(np.maximum(array, 0) if name == "sqrt" else array)

    def power(self, base: Array, exponent: Array) -> Array:
        return base**exponent

    def signs(self, array: Array) -> Array:
        return (array > 0).view(np.int8) - (array < 0).view(np.int8)

    def compare(self, left: Array, right: Array, scale: Any) -> Array:
        difference, noise = left - right, (scale * self.noise)[:, None, None]
        return (difference > noise).view(np.int8) - (difference < -noise).view(np.int8)

    def denoised(self, array: Array, scale: Any) -> Array:
        # A product with the mask is quicker than `np.where`, and this runs after most operations.
        return array * (abs(array) > (scale * self.noise)[:, None, None])

    def overflowed(self, scale: Any) -> Array | None:
        # One product tells the usual case, and a NaN fails every comparison.
        if scale.dot(scale) < _LARGEST**2:
            return None
        lost: Array = ~(scale < _LARGEST)
        return lost if lost.any() else None


FLOATS = Floats()
