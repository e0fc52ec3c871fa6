"""Random matrices of exact rationals, for instances that must meet an equation to the last digit."""

from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat


def exact(array):
    """Integers, fractions or floats as an array of rationals."""
    return np.frompyfunc(lambda x: x if type(x) is fmpq else fmpq(*Fraction(x).as_integer_ratio()), 1, 1)(
        np.array(array, dtype=object)
    )


def floats(array):
    return np.array(array, dtype=float)


def rounded(array, denominator):
    return exact(np.rint(array * denominator).astype(int)) / denominator


def identity(height, width=None):
    return exact(np.eye(height, width, dtype=int))


def zero(height, width):
    return exact(np.zeros((height, width), dtype=int))


def integers(rng, *shape, bound=3):
    return exact(rng.integers(-bound, bound + 1, shape))


def _flint(matrix):
    return fmpq_mat(*matrix.shape, list(matrix.flat))


def inverse(matrix):
    return np.array(_flint(matrix).inv().tolist(), dtype=object).reshape(matrix.shape)


def rank_of(matrix):
    return _flint(matrix).rank()


def of_full_rank(rng, height, width, bound=2):
    while True:
        matrix = integers(rng, height, width, bound=bound)
        if rank_of(matrix) == min(height, width):
            return matrix


def rotation(rng, size):
    """Cayley's transform of a skew matrix, with random reflections: an orthogonal matrix of either determinant."""
    upper = exact(np.triu(rng.integers(-1, 2, (size, size)), 1))
    skew = upper - upper.T
    return (identity(size) - skew) @ inverse(identity(size) + skew) * exact(rng.choice([-1, 1], size))


def diagonal(values, height, width):
    matrix = zero(height, width)
    for place, value in enumerate(values):
        matrix[place, place] += value
    return matrix


def pick(rng, options):
    return options[rng.integers(len(options))]


def between(rng, low, high):
    """Both ends included."""
    return int(rng.integers(low, high + 1))


def one_of(*generators):
    """A generator that draws from one of these at random. Name one twice to double its share."""
    return lambda rng: pick(rng, generators)(rng)
