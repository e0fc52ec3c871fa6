"""Eigenvectors for the systems that get eigenvalues from the characteristic polynomial."""

from __future__ import annotations

from functools import reduce
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np

from proofcheck.numbers.system import System, Unable, each, objects
from proofcheck.numbers.values import Array


class Spectral(System):
    def spectrum(self, symmetric: Array) -> list[tuple[Any, int]]:
        """The eigenvalues of one matrix, falling, with their multiplicities."""
        raise NotImplementedError

    def approximate(self, value: Any) -> Any:
        """Something near the value that is totally ordered, to choose pivots by."""
        raise NotImplementedError

    @each
    def eigenvalues(self, symmetric: Array) -> Array:
        return objects([value for value, count in self.spectrum(symmetric) for _ in range(count)], -1, 1)

    @each
    def eigh(self, symmetric: Array) -> tuple[Array, Array]:
        return self.with_eigenvectors(symmetric, self.spectrum(symmetric))

    def with_eigenvectors(self, symmetric: Array, spectrum: list[tuple[Any, int]]) -> tuple[Array, Array]:
        """Lagrange's formula gives each eigenspace's projector, and Gram-Schmidt on its columns a basis."""
        distinct = objects([value for value, _ in spectrum], 1, -1, 1)
        if (self.signs(distinct[:, :-1] - distinct[:, 1:]) != 1).any():
            raise Unable("eigenvectors for eigenvalues that cannot be told apart")
        identity = self.eye(len(symmetric))
        shifted = [symmetric[None] - identity * value for value, _ in spectrum]
        # The products of all factors but one, from the running products at either end.
        before, after = ([None, *accumulate(part, self.matmul)] for part in (shifted[:-1], shifted[:0:-1]))
        values, vectors = [], []
        for k, (value, count) in enumerate(spectrum):
            ends = [end for end in (before[k], after[-1 - k]) if end is not None]
            divisor = prod((value - other for j, (other, _) in enumerate(spectrum) if j != k), start=self.number(1))
            rest = reduce(self.matmul, ends or [identity])[0] / divisor
            for taken in range(count):
                pivot = max(range(len(rest)), key=[self.approximate(entry) for entry in rest.diagonal()].__getitem__)
                length = self.function("sqrt", rest[None, pivot : pivot + 1, pivot : pivot + 1])
                if self.signs(length).item() != 1:
                    raise Unable("eigenvectors at this precision")
                vectors.append(rest[:, pivot] / length.item())
                values.append(value)
                if taken + 1 < count:
                    rest = rest - np.outer(vectors[-1], vectors[-1])
        return objects(values, -1, 1), np.stack(vectors, axis=1)
