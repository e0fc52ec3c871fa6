"""Roots, logarithms, real powers and exponentials of matrices, and Lyapunov's equation."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from itertools import permutations, product

import numpy as np

from proofcheck.core.signature import rows
from proofcheck.numbers.system import NARROW, System, Unable, largest, transposed
from proofcheck.numbers.values import Array
from proofcheck.ops.registry import implement
from proofcheck.ops.relations import symmetric_part
from proofcheck.ops.spellings import Spelling, called, is_matrix
from proofcheck.ops.structure import kronecker, stacked_columns, unstacked

Taylor = Callable[[Array, int], Array]
"""The k-th Taylor coefficient of a scalar function, at each of some points."""

NUMPY_SPECTRAL = """def spectral(f, s, *directions):
    if directions:  # the derivative of f(s), by Cauchy's formula
        radius = np.linalg.norm(s, -2) / (5 * np.linalg.norm(directions[0]) + TOL)
        circle = radius * np.exp(2j * np.pi * np.arange(20) / 20)
        return sum(spectral(f, s + z * directions[0], *directions[1:]) / z for z in circle) / 20
    w, v = np.linalg.eig(s)
    return v * f(w) @ np.linalg.inv(v)

"""


def _spectral(system: System, s: Array, taylor: Taylor, directions: tuple[Array, ...] = ()) -> Array:
    """f(S), or its derivative in the directions by the divided differences of Daleckii and Krein."""
    values, vectors = system.eigh(symmetric_part(system, s))
    if not directions:
        return system.matmul(vectors, taylor(values, 0) * transposed(vectors))
    size = s.shape[1]
    turned = [system.matmul(system.matmul(transposed(vectors), change), vectors) for change in directions]
    coefficients = [taylor(values, order) for order in range(len(directions) + 1)]

    @cache
    def divided(path: tuple[int, ...]) -> Array:
        first, last = values[:, path[0], 0], values[:, path[-1], 0]
        confluent: Array = coefficients[len(path) - 1][:, path[0], 0]
        if path[0] == path[-1]:
            return confluent
        signs = system.compare(first[:, None, None], last[:, None, None], abs(first) * 10**5)[:, 0, 0]
        if (signs >= NARROW).any():
            raise Unable("a derivative at eigenvalues that cannot be told apart")
        gap = np.where(signs == 0, system.number(1), first - last)
        return np.where(signs == 0, confluent, (divided(path[:-1]) - divided(path[1:])) / gap)

    count = max(map(len, [*turned, *coefficients]))
    result = system.full(size, size).repeat(count, axis=0)
    for path in product(range(size), repeat=len(directions) + 1):
        for order in permutations(turned):
            walk = reduce(np.multiply, [change[:, path[k], path[k + 1]] for k, change in enumerate(order)])
            result[:, path[0], path[-1]] += divided(tuple(sorted(path))) * walk
    return system.matmul(system.matmul(vectors, result), transposed(vectors))


def definite_power(system: System, s: Array, exponent: Array, *directions: Array) -> Array:
    def taylor(values: Array, order: int) -> Array:
        result = system.power(values, exponent - system.scalar(order))
        for k in range(order):
            result = result * (exponent - system.scalar(k)) / system.scalar(k + 1)
        return result

    return taylor(s, 0) if s.shape[1] == 1 and not directions else _spectral(system, s, taylor, directions)


def _logm(system: System, s: Array, *directions: Array) -> Array:
    def taylor(values: Array, order: int) -> Array:
        if not order:
            return system.function("log", values)
        return system.scalar(Fraction((-1) ** (order + 1), order)) / reduce(np.multiply, [values] * order)

    return _spectral(system, s, taylor, directions)


def _lyapunov(system: System, a: Array, q: Array) -> Array:
    size = a.shape[1]
    solution = system.solve(system.eye(size * size) - kronecker(system, a, a), stacked_columns(system, q))
    return unstacked(system, solution, size, size)


implement(
    "real_power",
    "e;<0:a>^{<1>}",
    irrational=True,
    value=definite_power,
    loops=lambda s, exponent, *directions: [rows(s)] * (1 + len(directions)),
    numpy=NUMPY_SPECTRAL
    + "def real_power(s, p, *directions):\n    return spectral(lambda w: w ** p.item(), s, *directions).real",
)
implement(
    "logm",
    r"\operatorname{Log}\left(<0>\right)",
    reads=[Spelling(r"\log(<0>)", is_matrix), *called("logm")],
    irrational=True,
    value=_logm,
    loops=lambda s, *directions: [rows(s)] * (1 + len(directions)),
    magnitude=lambda result, s, *directions: largest(result) + (0 if directions else 1),
    numpy=NUMPY_SPECTRAL + "def logm(s, *directions):\n    return spectral(np.log, s, *directions).real",
)
implement(
    "sqrtm",
    "e;<0:a>^{1/2}",
    reads=[Spelling(r"\sqrt{<0>}", is_matrix), *called("sqrtm")],
    irrational=True,
    loops=lambda s: [rows(s)],
    value=lambda system, s: _spectral(
        system, s, lambda values, order: system.function("sqrt", system.denoised(values, largest(values)))
    ),
    numpy="""def sqrtm(s):
    w, v = np.linalg.eigh(s)
    return v * np.sqrt(np.where(w > TOL, w, 0)) @ v.T""",
)
implement(
    "expm",
    "e;e^{<0>}",
    reads=[Spelling(r"\exp(<0>)", is_matrix), *called("expm")],
    irrational=True,
    value=lambda system, a: system.expm(a),
    magnitude=lambda result, a: largest(result) * (1 + a.scale),
    numpy="""def expm(a):
    halvings = int(np.log2(1 + np.linalg.norm(a))) + 2
    series = np.eye(len(a))
    for k in range(20, 0, -1):
        series = np.eye(len(a)) + a @ series / (k * 2.0**halvings)
    return np.linalg.matrix_power(series, 2**halvings)""",
)
implement(
    "lyapunov",
    r"\operatorname{lyap}\left(<0>, <1>\right)",
    value=_lyapunov,
    loops=lambda a, q: [rows(a)] * 4,
    magnitude=lambda result, a, q: largest(result) * (1 + a.scale * a.scale) + q.scale,
    numpy="""def lyapunov(a, q):
    return np.linalg.solve(np.eye(a.size) - np.kron(a, a), q.ravel()).reshape(q.shape)""",
)
