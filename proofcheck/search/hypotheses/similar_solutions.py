"""New solutions from a known one. They are proposals, checked like any others."""

from __future__ import annotations

import numpy as np
from flint import fmpq
from numpy.random import Generator

from proofcheck.core.signature import shape
from proofcheck.core.symbols import depth_of, has_members
from proofcheck.core.terms import Term, names_in
from proofcheck.numbers.certified import certified
from proofcheck.numbers.system import System, transposed
from proofcheck.numbers.values import Array
from proofcheck.search.hypotheses.plans import reflected
from proofcheck.search.sampling.sizes import SizeSpace
from proofcheck.semantics.instance import Instance, rationals, slot_terms, slots

_FACTORS = [*map(fmpq, (1, 1, 1, 2, 16)), fmpq(1, 2), fmpq(-3, 2), fmpq(1, 16)]
_SHARE_SKEW = 0.35
"""Of bases that are not orthogonal. They keep equations without a transpose, and only those."""
_SHARE_BY_VALUE = 0.3
"""Of changes in which two sizes share a basis if they are equal, and not only if they are the same size."""


def direct_sum(first: Instance, second: Instance, space: SizeSpace) -> Instance | None:
    """Two solutions side by side on the diagonal, as a solution at sizes too large to solve at."""
    kept = {*space.depths, *space.indices}
    kept |= names_in(*[depth_of(symbol) for symbol in space.symbols if has_members(symbol)])
    if first.sizes.keys() != second.sizes.keys() or first.values.keys() != second.values.keys():
        return None
    sizes = {name: value if name in kept else value + second.sizes[name] for name, value in first.sizes.items()}
    if not space.allows(sizes):
        return None
    values = {}
    for name, (height, width) in slots(space.symbols, sizes).items():
        a, b = first.values[name], second.values[name]
        if height < b.shape[0] or width < b.shape[1]:
            return None
        values[name] = np.full((height, width), fmpq(0))
        values[name][height - b.shape[0] :, width - b.shape[1] :] = b
        values[name][: a.shape[0], : a.shape[1]] = a
    return Instance(sizes, values) if values else None


def _basis(system: System, size: int, skew: bool, rng: Generator) -> tuple[Array, Array]:
    """A rational change of basis and its inverse: orthogonal, or of integers with determinant 1."""
    integers = rng.integers(-2, 3, (1, size, size)) if size > 1 else np.zeros((1, 1, 1), dtype=int)
    if skew:
        identity = np.eye(size, dtype=int)
        basis = rationals(((np.triu(integers, 1) + identity) @ (np.tril(integers, -1) + identity)).tolist())
        return basis, system.solve(basis, system.eye(size))
    basis = reflected(system, rationals(integers[:, :, : 2 + size // 4].tolist()))
    return basis, transposed(basis)


def in_other_bases(instance: Instance, symbols: list[Term], rng: Generator, count: int) -> list[Instance]:
    """The instance in other bases and at other scales. Many equations survive that, and sparse solutions turn dense."""
    sides = {name: shape(term) for name, term in slot_terms(symbols, instance.sizes).items()}
    found = []
    with certified(20) as system:
        for _ in range(count):
            skew, by_value = rng.random() < _SHARE_SKEW, rng.random() < _SHARE_BY_VALUE
            factor = _FACTORS[rng.integers(len(_FACTORS))]
            bases: dict[Term | int, tuple[Array, Array]] = {}
            values = {}
            for name, matrix in instance.values.items():
                keys = matrix.shape if by_value else sides[name]
                for key, size in zip(keys, matrix.shape, strict=True):
                    bases[key] = bases.get(key) or _basis(system, size, skew, rng)
                turned = system.matmul(system.matmul(bases[keys[0]][0], matrix[None]), bases[keys[1]][1])
                values[name] = turned[0] * factor
            found.append(Instance(instance.sizes, values))
    return found
