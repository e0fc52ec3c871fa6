"""Instances for the lecture: factors with their best rotation, certified isometries, and critical points."""

from fractions import Fraction

import numpy as np
from exact_matrices import (
    between,
    diagonal,
    exact,
    floats,
    identity,
    integers,
    inverse,
    of_full_rank,
    pick,
    rotation,
    rounded,
    zero,
)
from solver import exact_zero_of


def aligned_factors(rng):
    """U, V and the R that minimises ‖V - UR‖, at every rank; now and then with a wrong R, as a near miss."""
    return _aligned(rng, between(rng, 1, 4), pick(rng, [1, 1, 2, 3]))


def _aligned(rng, n, r):
    least = min(n, r)
    kind = pick(rng, ["general", "general", "singular", "orthogonal columns", "wrong rotation"])
    values = rng.integers(0 if kind == "singular" else 1, 4, least)
    # In these bases U is diagonal, and V'U is positive semidefinite when V's top is such a matrix over diag(values).
    root = integers(rng, least, between(rng, 1, least) if kind == "singular" else least, bound=2)
    U, V = diagonal(values.tolist(), n, r), diagonal([], n, r)
    scales = exact(np.maximum(values, 1))[:, None]
    kept = exact((values > 0).astype(int))[:, None] * root
    V[:least, :least] = kept @ kept.T / scales / 2
    if kind == "orthogonal columns":
        # With one column each, these lengths of V give equality, or nearly, in the two parts of the helper lemma.
        V, length = zero(n, r), exact(pick(rng, [Fraction(1), Fraction(9, 14)])) * U[0, 0]
        V[least:] = diagonal([length] * min(n - least, r), n - least, r)
    else:
        V[least:] = integers(rng, n - least, r) / 2
        V[:least][values == 0] = integers(rng, int((values == 0).sum()), r) / 2
    left, right, R = rotation(rng, n), rotation(rng, r), rotation(rng, r)
    # A wrong rotation meets the hypotheses only if V'U is zero.
    sign = -1 if kind == "wrong rotation" else 1
    return {
        "U": left @ U @ right @ R.T,
        "V": left @ V @ right,
        "R": sign * R,
        "kind": kind.replace("wrong rotation", "singular"),
    }


def equal_grams(rng):
    """V = UR, for a U of any rank."""
    n, r = between(rng, 1, 4), between(rng, 1, 3)
    inner = between(rng, 1, r)
    U = integers(rng, n, inner) @ integers(rng, inner, r, bound=1)
    R = rotation(rng, r)
    return {"U": U, "V": U @ R, "R": R, "C": of_full_rank(rng, r, r, bound=9)}


def isometry(rng, n, delta):
    """n² matrices with orthogonal directions, and squared lengths within n² (1 ± delta)."""
    stretch = 1 + integers(rng, n * n, 1, bound=4) * exact(delta) / 10
    return list((n * stretch * rotation(rng, n * n)).reshape(-1, n, n))


def isometries(rng):
    """Any V with its best rotation, under an operator whose constant is certified at every rank."""
    n, delta = between(rng, 1, 3), pick(rng, [Fraction(0), Fraction(1, 20), Fraction(1, 6), Fraction(1, 2)])
    return _aligned(rng, n, between(rng, 1, n)) | {"A": isometry(rng, n, delta), "delta": delta}


def _blind_to(error, outside):
    """An operator near an isometry for which V is exactly critical.

    It measures the error E only through `outside`, the part of E that lies off the columns of V on both sides.
    """
    n, e, f = len(error), error.reshape(-1, 1), outside.reshape(1, -1)
    length = rounded(1 / np.linalg.norm(floats(f), axis=1), 256)
    lines = np.vstack([identity(n * n) - e @ e.T / (e.T @ e), length * f, zero(2 * n, n * n)])
    return list((lines * (n + 1)).reshape(-1, n, n))


def _saddle(rng, kind):
    """U has orthogonal columns, and V keeps only some of them; they may be nudged, if the operator is bent to suit."""
    n = between(rng, 2, 3)
    r = between(rng, 1 + (kind != "V = 0"), n)
    kept = 0 if kind == "V = 0" else between(rng, 1, r - 1)
    lengths = rng.integers(2, 5, r).tolist()
    U, V, outside = (
        diagonal(lengths, n, r),
        diagonal(lengths[:kept], n, r),
        diagonal([0] * kept + [1] * (n - kept), n, n),
    )
    if kind == "saddle, inexact isometry":
        V[range(kept), range(kept)] += exact(rng.choice([-1, 1], kept)) / 256
    left, right, R = rotation(rng, n), rotation(rng, r), rotation(rng, r)
    U, V, outside = left @ U @ right @ R.T, left @ V @ right, left @ outside @ left.T
    error = V @ V.T - U @ U.T
    if kind == "saddle, inexact isometry":
        return {"U": U, "V": V, "R": R, "A": _blind_to(error, outside @ error @ outside)}
    return {"U": U, "V": V, "R": R, "A": isometry(rng, n, Fraction(kind == "V = 0", 20))}


def _solved(rng):
    """Wherever Newton's method ends from a random start, if that point is rational.

    It moves only a lower triangle of V, which rules out the rotations: they would make most points irrational.
    """
    n = between(rng, 2, 3)
    r = between(rng, 1, 2)
    lower, A = np.tril_indices(n, 0, r), isometry(rng, n, Fraction(1, 20))
    U = np.tril(integers(rng, n, r)) * (1 - identity(n, r)) + diagonal(rng.integers(1, 4, r).tolist(), n, r)

    def factors(points):
        V = np.zeros((len(points), n, r), dtype=points.dtype)
        V[:, *lower] = points
        return V

    def gradients(points):
        V, (truth, measures) = factors(points), (x if points.dtype == object else floats(x) for x in (U @ U.T, A))
        errors = (V @ V.transpose(0, 2, 1) - truth).reshape(len(V), -1)
        flat = np.reshape(measures, (n * n, -1))
        slopes = (errors @ flat.T @ flat).reshape(-1, n, n)
        return ((slopes + slopes.transpose(0, 2, 1)) @ V).reshape(len(V), -1)

    point = exact_zero_of(gradients, 2 * rng.standard_normal(len(lower[0])))
    if point is None:
        return None
    V = exact(factors(point[None])[0]) @ rotation(rng, r)
    R = inverse(U.T @ U) @ U.T @ V if V.any() else identity(r)
    return {"U": U, "V": V, "R": R, "A": A, "delta": Fraction(1, 20), "kind": "found by a solver"}


def spurious_minimum(rng):
    """An operator with constant 9/16, for which V = (0, 3/4) is a strict local minimum and the truth is e1."""
    first, second, corner = (exact(entries) for entries in ([[1, 0], [0, 0]], [[0, 0], [0, 1]], [[0, 1], [0, 0]]))
    A = [3 * identity(2), *[c * a for a in (first, second) for c in (2, 1, 1, 1)], 5 * corner, 5 * corner.T]
    turn, scale = rotation(rng, 2), between(rng, 1, 4)
    U, V = scale * turn[:, :1], scale * turn[:, 1:] * 3 / 4
    A = [turn @ a @ turn.T for a in A] + [zero(2, 2)] * 5
    return {"A": A, "U": U, "V": V, "R": [[1]], "delta": Fraction(9, 16), "kind": "spurious minimum"}


def critical_points(minima):
    """Critical points of f1 under a constant of 1/20, with this share of global minima; and a few spurious ones."""

    def draw(rng):
        if rng.random() < 0.12:
            return spurious_minimum(rng)
        if rng.random() >= minima:
            kind = pick(rng, ["V = 0", "saddle, exact isometry", "saddle, inexact isometry"])
            return _saddle(rng, kind) | {"delta": Fraction(1, 20), "kind": kind}
        if rng.random() < 0.5:
            return _solved(rng)
        n = between(rng, 1, 3)
        r = between(rng, 1, n)
        U, R = integers(rng, n, r), rotation(rng, r)
        A = isometry(rng, n, Fraction(1, 20))
        return {"U": U, "V": U @ R, "R": R, "A": A, "delta": Fraction(1, 20), "kind": "global minimum"}

    return draw


def symmetric_targets(rng):
    """V = 0 is a strict minimum when M is negative definite and the operator keeps inner products."""
    n = between(rng, 1, 2)
    return {"A": isometry(rng, n, 0), "M": -between(rng, 1, 3) * identity(n), "V": zero(n, 1)}


def gaussian_operators(c, smallest):
    """m = c (n1 + n2) r Gaussian matrices, handed on as n1 n2 matrices with the same Gram matrix.

    The restricted isometry property depends on nothing else.
    """

    def draw(rng):
        n1, n2, r = between(rng, smallest, 3), between(rng, smallest, 3), 1
        stacked = rng.standard_normal((c * (n1 + n2) * r, n1 * n2))
        root = np.linalg.cholesky(stacked.T @ stacked / len(stacked) * (n1 * n2))
        return {"A": list(rounded(root.T, 2**30).reshape(-1, n1, n2)), "r": r}

    return draw


def vector_isometries(rng):
    """The rows of a rotation, scaled: the mean square of the products with x is exactly ‖x‖²."""
    a = 2 * rotation(rng, 4)[:, :2]
    return {"a": list(a[:, :, None]), "A": [diagonal(row, 2, 2) for row in a], "delta": Fraction(1, 2)}


def single_entries(rng):
    """Matrix completion, with some entry never seen."""
    n = between(rng, 2, 3)
    seen = rng.permutation(n * n)[: between(rng, 1, n * n - 1)]
    A = list(identity(n * n)[seen].reshape(-1, n, n) * n)
    return {"A": A, "delta": Fraction(between(rng, 0, 9), 10)}
