"""Factors of a matrix, from the methods that every number system has.

Where a factor is not unique, a guide picks one: each vector is the guide's column, projected on its eigenspace and made
orthonormal to those before it. So all systems pick the same, and each valid factor is picked by some guide.
"""

from __future__ import annotations

import numpy as np

from proofcheck.numbers.system import NARROW, System, Unable, largest, transposed
from proofcheck.numbers.values import Array

NUMPY_FACTORS = """def orthonormalised(columns):
    q, r = np.linalg.qr(columns)
    return q * np.sign(np.diag(r))

def leaning(guide):
    i, j = np.indices(guide.shape)
    return guide + (i == j) + 1 / (2 + i + 3 * j)

def eigenbasis(s, guide):
    values, vectors = (part[..., ::-1] for part in np.linalg.eigh(s))
    tied = np.isclose(values[:, None], values[: guide.shape[1]], rtol=0, atol=1e-10 * abs(values).max())
    return vectors @ orthonormalised(tied * (vectors.T @ leaning(guide)))

def right_factor(a, guide):
    return eigenbasis(a.T @ a, guide[len(a) :])

def left_factor(a, guide):
    in_range = np.arange(guide.shape[1]) < np.linalg.matrix_rank(a)
    return orthonormalised(np.where(in_range, a @ right_factor(a, guide), leaning(guide[: len(a)])))"""
"""The same in NumPy, each function after those that it calls."""


def _leaning(system: System, guide: Array) -> Array:
    """Plus a matrix without structure, so that a plain guide such as 0 is orthogonal to no eigenspace."""
    i, j = np.indices(guide.shape[1:])[:, None]
    return guide + system.integers(i == j) + system.scalar(1) / system.integers(2 + i + 3 * j)


def _root_of_positive(system: System, square: Array) -> Array:
    # Floats divide by 0 and lose that instance alone, which is far quicker than picking it out of the batch.
    if not system.measures_margins and (system.signs(square) != 1).any():
        raise Unable("a factor of a matrix so near a singular one")
    return system.function("sqrt", square)


def orthonormalised(system: System, columns: Array) -> Array:
    """Gram and Schmidt's process, for independent columns."""
    done = columns[:, :, :0]
    for k in range(columns.shape[2]):
        column = columns[:, :, k : k + 1]
        # A rounded system needs a second pass to be orthogonal to its own precision.
        for _ in range(0 if not k else 1 if system.noise is None else 2):
            column = column - system.matmul(done, system.matmul(transposed(done), column))
        length = _root_of_positive(system, system.matmul(transposed(column), column))
        done = np.concatenate([done, column / length], axis=2)
    return done


def _projected(system: System, values: Array, vectors: Array, guide: Array) -> Array:
    """Each column of the guide, projected on the vectors that have the same value as that column's own."""
    scale = None if system.noise is None else largest(values)
    # An exact system has told all different eigenvalues apart, so a ball around 0 is one of them less itself.
    signs = system.compare(values, transposed(values), scale)
    along = system.matmul(transposed(vectors), guide)
    return system.matmul(vectors, np.where((signs == 0) | (signs >= NARROW), along, system.number(0)))


def eigenbasis(system: System, symmetric: Array, guide: Array) -> Array:
    return orthonormalised(system, _projected(system, *system.eigh(symmetric), _leaning(system, guide)))


def _completed(system: System, a: Array, vectors: Array, guide: Array) -> Array:
    """Beyond the rank, any vectors will do that are orthogonal to the others."""
    in_range = np.arange(guide.shape[2]) < system.rank(a)[:, None, None]
    return orthonormalised(system, np.where(in_range, vectors, guide))


def right_factor(system: System, a: Array, guide: Array) -> Array:
    own = _leaning(system, guide[:, a.shape[1] :])
    return _completed(system, a, _projected(system, *system.right_singular(a), own), own)


def left_factor(system: System, a: Array, guide: Array) -> Array:
    images = system.matmul(a, right_factor(system, a, guide))
    return _completed(system, a, images, _leaning(system, guide[:, : a.shape[1]]))


def lower_triangle(system: System, a: Array) -> Array:
    return np.where(np.tri(a.shape[1], a.shape[2], dtype=np.bool_), a, system.number(0))


def cholesky(system: System, definite: Array) -> Array:
    """Eliminates without roots, which only scale the columns at the end."""
    rest, columns = definite, []
    for k in range(definite.shape[1]):
        column, pivot = rest[:, :, k : k + 1], rest[:, k : k + 1, k : k + 1]
        columns.append(column / (_root_of_positive(system, pivot) if system.noise else system.function("sqrt", pivot)))
        rest = rest - column * transposed(column / pivot)
    return lower_triangle(system, np.concatenate(columns, axis=2)) if columns else definite
