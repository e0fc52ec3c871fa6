"""Instances for the lecture: factors with their best rotation, certified isometries, and critical points."""

import numpy as np
from exact_matrices import between, diagonal, exact, integers, pick, rotation


def aligned_factors(rng):
    """U, V and the R that minimises ‖V - UR‖, at every rank; now and then with a wrong R, as a near miss."""
    n, r = between(rng, 1, 4), between(rng, 1, 3)
    return _aligned(rng, n, r)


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
        V = V * 0
    V[least:] = integers(rng, n - least, r) / 2
    V[:least][values == 0] = integers(rng, int((values == 0).sum()), r) / 2
    left, right, R = rotation(rng, n), rotation(rng, r), rotation(rng, r)
    sign = exact(-1 if kind == "wrong rotation" else 1)
    return {"U": left @ U @ right @ R.T, "V": left @ V @ right, "R": sign * R, "kind": kind}
