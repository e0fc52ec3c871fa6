"""Powers whose exponent may or may not be an integer."""

from __future__ import annotations

from math import floor
from typing import Any

import numpy as np
from flint import arb, fmpq

from proofcheck.core.signature import rows
from proofcheck.numbers.certified import midpoint
from proofcheck.numbers.system import NARROW, System, Unable, entrywise, largest
from proofcheck.numbers.values import Array
from proofcheck.ops.matrix_functions import NUMPY_SPECTRAL, definite_power
from proofcheck.ops.registry import implement

_LARGEST_MULTIPLIED_OUT = 1_000
"""Exact powers beyond this grow too long. A scalar's then goes through the logarithm."""


def _rounded(entry: Any) -> int:
    """The nearest integer, or one of the two. For a ball, that of its midpoint."""
    try:
        if hasattr(entry, "context"):  # One of mpmath's numbers, which `floor` would round to a float.
            return int(entry.context.nint(entry))
        return int(floor(2 * (midpoint(entry) if type(entry) is arb else entry) + 1)) // 2
    except (TypeError, ValueError, OverflowError) as error:
        raise Unable("the integer nearest to a number that varies") from error


def _nearest_integer(system: System, a: Array) -> Array:
    return np.rint(a) if a.dtype == float else system.lift(entrywise(lambda entry: fmpq(_rounded(entry)), a))


def _integer_power(system: System, a: Array, count: int) -> Array:
    result = system.eye(a.shape[1])
    factor = a if count >= 0 else system.solve(a, result)
    for bit in f"{abs(count):b}":
        result = system.matmul(result, result)
        if bit == "1":
            result = system.matmul(result, factor)
    return result


def _power_of_scalars(system: System, base: Array, exponent: Array) -> Array:
    """Inside the domain, where a base that is not positive has an integer for its exponent."""
    signs = system.signs(base)
    if (signs == 1).all():
        return system.power(base, exponent)
    if (signs >= NARROW).any():
        return _power_of_matrices(system, base, exponent)
    counts = np.rint(exponent) if exponent.dtype == float else entrywise(_rounded, exponent)
    size = system.power(np.where(signs == 0, system.scalar(1), system.function("abs", base)), exponent)
    signed = np.where((signs < 0) & (counts % 2 == 1), -size, size)
    return np.where((signs == 0) & (counts != 0), system.scalar(0), signed)


def _power_of_matrices(system: System, a: Array, exponent: Array) -> Array:
    """Inside the domain, where a matrix is definite unless its exponent is an integer."""
    count = max(len(a), len(exponent))
    a, exponent = (np.broadcast_to(array, (count, *array.shape[1:])) for array in (a, exponent))
    scale = None if system.noise is None else largest(exponent)
    signs = system.compare(exponent, _nearest_integer(system, exponent), scale)[:, 0, 0]
    if (signs >= NARROW).any():
        raise Unable("an answer to whether its exponent is an integer")
    result, real = np.empty(a.shape, dtype=system.dtype), signs != 0
    if real.any():
        result[real] = definite_power(system, a[real], exponent[real])
    for row in np.flatnonzero(~real):
        whole = _rounded(exponent[row, 0, 0])
        if abs(whole) > _LARGEST_MULTIPLIED_OUT:
            raise Unable(f"an integer power above {_LARGEST_MULTIPLIED_OUT}")
        result[row] = _integer_power(system, a[row : row + 1], whole)[0]
    return result


def _any_power(system: System, a: Array, exponent: Array) -> Array:
    # A product of series is a series even at 0, where the base has no one sign.
    first = exponent.flat[0]
    is_small_integer = type(first) is fmpq and first.q == 1 and abs(first) <= _LARGEST_MULTIPLIED_OUT
    if a.shape[1] > 1 or (exponent.size == 1 and is_small_integer):
        return _power_of_matrices(system, a, exponent)
    return _power_of_scalars(system, a, exponent)


implement("nearest_integer", value=_nearest_integer, numpy="np.rint(<0>)")
implement("whole", r"r;<0:s> \in \mathbb{Z}")
implement(
    "any_power",
    "e;<0:a>^{<1>}",
    irrational=True,
    value=_any_power,
    loops=lambda s, exponent: [rows(s)],
    numpy=NUMPY_SPECTRAL
    + """def any_power(a, p):
    whole = round(p.item())
    if abs(p.item() - whole) <= TOL:
        return np.linalg.matrix_power(a.astype(float), whole)
    return spectral(lambda w: w ** p.item(), a).real""",
)
