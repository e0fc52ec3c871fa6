"""The number system whose entries are jets, rationals or balls. What holds no jet is left to the certified system."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce, wraps
from itertools import accumulate
from typing import Any

import numpy as np
from flint import arb, fmpq

from proofcheck.numbers.certified import Certified, is_exact
from proofcheck.numbers.forms import identity, null_projector
from proofcheck.numbers.jets.series import Jet, Ring, certain_sign, is_constant, valuation_of
from proofcheck.numbers.system import System, Unable, each, entrywise, objects, product_that_may_raise
from proofcheck.numbers.values import Array

_CONSTANTS = {fmpq, arb, int}


def _varies(arrays: Iterable[Any]) -> bool:
    return any(isinstance(array, np.ndarray) and not set(map(type, array.flat)) <= _CONSTANTS for array in arrays)


def _unless_constant(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def dispatch(self: Jets, *args: Any) -> Any:
        return method(self, *args) if _varies(args) else getattr(self.plain, method.__name__)(*args)

    return dispatch


def _constants_only(name: str) -> Callable[..., Any]:
    def refuse(self: Jets, *args: Any) -> Any:
        if _varies(args):
            raise Unable(f"a series of {name}")
        return getattr(self.plain, name)(*args)

    return refuse


def _split(matrix: Array) -> tuple[Ring, Array, Array]:
    """For a step that is right only near zero: the ring, the limit at zero, and the change from there."""
    if not all(type(entry) is Jet or is_constant(entry) for entry in matrix.flat):
        raise Unable("a series at infinity")
    ring: Ring = next(entry.ring for entry in matrix.flat if type(entry) is Jet)
    ring.localise()
    start = entrywise(lambda entry: entry.start() if type(entry) is Jet else entry, matrix)
    return ring, start, entrywise(lambda entry: entry.rest() if type(entry) is Jet else fmpq(0), matrix)


def _tall(matrix: Array) -> Array:
    return matrix if matrix.shape[0] >= matrix.shape[1] else matrix.T


def _gram(tall: Array) -> Array:
    return product_that_may_raise(tall.T, tall)


class Jets(System):
    """A batch holds one instance."""

    arithmetic_may_raise = True

    def __init__(self, plain: Certified) -> None:
        self.plain = plain
        self._decomposed: dict[tuple[fmpq, ...], list[tuple[Any, int, Array]]] = {}
        """Every curve from a point asks for the same eigenspaces."""

    def number(self, value: Any) -> fmpq:
        return self.plain.number(value)

    def lift(self, rationals: Array) -> Array:
        return rationals

    def pi(self) -> arb:
        return self.plain.pi()

    matmul = _unless_constant(System.matmul)
    det = _unless_constant(System.det)
    eigh = _constants_only("eigh")
    spectral_radius = _constants_only("spectral_radius")
    expm = _constants_only("expm")

    @_unless_constant
    def solve(self, matrices: Array, right: Array) -> Array:
        adjugate, det = self.adjugate_and_det(matrices)
        return self.matmul(adjugate, right) * (1 / det)

    @_unless_constant
    def rank(self, matrices: Array) -> Array:
        tall = _tall(matrices[0])
        ring, start, _ = _split(tall)
        if self.plain.rank(start[None])[0] < tall.shape[1]:
            square = tall if tall.shape[0] == tall.shape[1] else _gram(tall)
            if self.signs(self.det(square[None])).item() not in (-1, 1):
                raise Unable("a series where the rank may change")
            ring.has_jumped = True
        return np.array([tall.shape[1]])

    @_unless_constant
    def pinv(self, matrices: Array) -> Array:
        self.rank(matrices)
        height, width = matrices.shape[1:]
        if height == width:
            inverse: Array = self.solve(matrices, self.eye(height))
            return inverse
        tall = _tall(matrices[0])
        result: Array = self.solve(_gram(tall)[None], tall.T[None])
        return result if height > width else result.swapaxes(1, 2)

    def _eigenspaces(self, symmetric: Array) -> list[tuple[Any, int, Array]]:
        """Of a constant matrix: each eigenvalue, falling, with its multiplicity and its projector."""
        if not is_exact(symmetric):
            return self._decomposition(symmetric)
        key = tuple(symmetric.flat)
        if key not in self._decomposed:
            self._decomposed[key] = self._decomposition(symmetric)
        return self._decomposed[key]

    def _decomposition(self, symmetric: Array) -> list[tuple[Any, int, Array]]:
        spectrum, size = self.plain.spectrum(symmetric), len(symmetric)
        values, counts = [value for value, _ in spectrum], [count for _, count in spectrum]
        if is_exact(symmetric) and all(type(value) is fmpq for value in values):
            return [(value, count, null_projector(symmetric - identity(size) * value)) for value, count in spectrum]
        # This refuses unless the eigenvalues that `spectrum` lists apart are certainly distinct.
        vectors = self.plain.eigh(symmetric[None])[1][0]
        bases = np.split(vectors, list(accumulate(counts[:-1])), axis=1)
        return [(value, count, basis @ basis.T) for value, count, basis in zip(values, counts, bases, strict=True)]

    def _moved_eigenvalues(self, symmetric: Array, without_zero: bool = False) -> list[Any]:
        """To first order."""
        ring, start, change = _split(symmetric)
        if not any(map(ring.terms, change.flat)):
            values = self.plain.eigenvalues(start[None]).ravel()
            remainder = ring.remainder(valuation_of(change))
            return [value + remainder for value in values if not (without_zero and value == 0)]
        remainder = ring.remainder(2 * valuation_of(change))
        return [
            value + shift + remainder
            for value, count, projector in self._eigenspaces(start)
            if not (without_zero and value == 0)
            for shift in ring.eigenvalue_changes(projector, change, count)
        ]

    @_unless_constant
    @each
    def eigenvalues(self, symmetric: Array) -> Array:
        return symmetric if len(symmetric) == 1 else objects(self._moved_eigenvalues(symmetric), -1, 1)

    @_unless_constant
    @each
    def singular_values(self, matrix: Array) -> Array:
        tall = _tall(matrix)
        gram = _gram(tall)
        if len(gram) == 1:
            length: Array = self.function("sqrt", gram)
            return length
        ring, start, change = _split(tall)
        rank = int(self.plain.rank(start[None])[0])
        values = list(self.function("sqrt", objects(self._moved_eigenvalues(gram, True), -1))) if rank else []
        if rank == len(gram):
            return objects(values, -1, 1)
        if not rank:
            return objects(ring.singular_values(change, len(gram)), -1, 1)
        # To first order, those that start at zero are the singular values of the change between the null spaces.
        between = reduce(product_that_may_raise, [null_projector(start.T), change, null_projector(start)])
        remainder = ring.remainder(2 * valuation_of(change))
        return objects(values + [value + remainder for value in ring.singular_values(between, len(gram) - rank)], -1, 1)

    @_unless_constant
    def function(self, name: str, array: Array) -> Array:
        def apply(entry: Any) -> Any:
            return self.plain.function(name, objects([entry], 1))[0] if is_constant(entry) else entry.function(name)

        return entrywise(apply, array)

    @_unless_constant
    def sign(self, array: Array) -> Array:
        def apply(entry: Any) -> Any:
            return self.plain.sign(objects([entry], 1))[0] if is_constant(entry) else entry.function("sign")

        return entrywise(apply, array)

    @_unless_constant
    def power(self, base: Array, exponent: Array) -> Array:
        if base.size == exponent.size == 1 and type(base.item()) is Jet and type(exponent.item()) is fmpq:
            return entrywise(Jet.power, base, exponent)
        if (self.signs(base) != 1).any():
            raise Unable("a series of a power of a base that may not be positive")
        return super().power(base, exponent)

    @_unless_constant
    def signs(self, array: Array) -> Array:
        signs = entrywise(lambda entry: certain_sign(entry) if is_constant(entry) else entry.sign(), array)
        return signs.astype(np.int8)

    @_unless_constant
    def compare(self, left: Array, right: Array, scale: Any) -> Array:
        signs: Array = self.signs(left - right)
        return signs
