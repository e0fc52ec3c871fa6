"""Exact zeros of a polynomial map, from Newton's method in floats."""

from fractions import Fraction

import numpy as np
from exact_matrices import exact

_IMAGINARY_STEP = 1e-30


def _newton(function, point, free, steps):
    """Levenberg and Marquardt's damping lets it converge to zeros that are not isolated."""
    nudges = 1j * _IMAGINARY_STEP * np.eye(len(point))[free]
    for _ in range(steps):
        values = function(point + nudges)
        residual, jacobian = values[0].real, values.imag.T / _IMAGINARY_STEP
        size = np.linalg.norm(residual)
        left, scales, right = np.linalg.svd(jacobian, full_matrices=False)
        point[free] -= right.T @ (scales / (scales**2 + size / 8 + 1e-20) * (left.T @ residual))
        if size < 1e-11:
            return right[scales < 1e-7]
    return None


def exact_zero_of(function, start, preference=1):
    """A rational zero near the one that Newton's method finds, or None. The function takes points as rows.

    Along the set of zeros, as many coordinates as it has dimensions are pinned to halves. The others are then
    determined, and are read off as fractions. A coordinate with a larger preference is pinned sooner.
    """
    point, free = start.copy(), np.ones(len(start), dtype=bool)
    tangents = _newton(function, point, free, 30)
    if tangents is None or len(tangents) == len(point):
        return None
    for place, tangent in enumerate(tangents):
        pinned = np.abs(tangent * preference).argmax()
        tangents[place + 1 :] -= np.outer(tangents[place + 1 :, pinned] / tangent[pinned], tangent)
        point[pinned], free[pinned] = np.round(2 * point[pinned]) / 2 or 0.5, False
    if _newton(function, point, free, 15) is None:
        return None
    rational = exact([Fraction(entry).limit_denominator(200_000) for entry in point])
    return None if function(rational[None]).any() else rational
