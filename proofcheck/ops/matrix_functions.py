"""Roots, logarithms, real powers and exponentials of matrices, and Lyapunov's equation."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from itertools import permutations, product
from typing import Any

import numpy as np

from proofcheck.numbers.system import NARROW, System, Unable, largest, transposed
from proofcheck.numbers.values import Array
from proofcheck.ops.arithmetic import zeros_like
from proofcheck.ops.entrywise import log
from proofcheck.ops.properties import pd, psd, symmetric, symmetric_part
from proofcheck.ops.registry import Op, alike, is_scalar, like_first, rows, scalars, square
from proofcheck.ops.relations import gt, lt
from proofcheck.ops.spectra import spectral_radius, symmetric_change
from proofcheck.ops.structure import block, column_range, kron, row_range, unvec, vec
from proofcheck.terms import Term, number

Taylor = Callable[[Array, int], Array]
"""The k-th Taylor coefficient of a scalar function, at each of some points."""

_MOST_DIRECTIONS = 6
_NUMPY_SPECTRAL = """def spectral(f, s, *directions):
    if directions:  # the derivative of f(s), by Cauchy's formula
        radius = np.linalg.svdvals(s)[-1] / (5 * np.linalg.norm(directions[0]) + TOL)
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


def _real_power(system: System, s: Array, exponent: Array, *directions: Array) -> Array:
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


def _with_directions(name: str, fixed: int, **rules: Any) -> Op:
    """A function of a positive definite matrix. Arguments after the fixed ones are directions of its derivative."""
    places = range(fixed, fixed + _MOST_DIRECTIONS)
    rules.setdefault("derivative", {})[0] = rules.pop("slope")
    op: Op = Op(
        name,
        irrational=True,
        shape=like_first,
        requires=lambda s, *others: [] if is_scalar(s) else [symmetric(s)],
        domain=lambda s, *others: [gt(s, 0) if is_scalar(s) else pd(s)],
        loops=lambda s, *others: [rows(s)] * (len(others) + 2 - fixed),
        linear=tuple(places),
        adjoint={k: lambda gradient, *args, k=k: op(*args[:k], gradient, *args[k + 1 :]) for k in places},
        **rules,
    )
    return op


def _power_change(change: Term, s: Term, exponent: Term, *directions: Term) -> Term:
    if is_scalar(s):
        return exponent * (real_power(s, exponent - 1) * change)
    return real_power(s, exponent, *directions, symmetric_change(change))


def _exponent_change(change: Term, s: Term, exponent: Term, *directions: Term) -> Term:
    if directions:
        return change * exponent_slope(s, exponent, *directions)
    return change * ((log(s) if is_scalar(s) else logm(s)) @ real_power(s, exponent))


def exponent_slope(s: Term, exponent: Term, *directions: Term) -> Term:
    """The derivative of log(S) S^p in the directions, by Leibniz' rule."""
    shares = list(product((0, 1), repeat=len(directions)))
    parts = [[[z for z, side in zip(directions, share, strict=True) if side == k] for k in (0, 1)] for share in shares]
    return reduce(Term.__add__, [logm(s, *left) @ real_power(s, exponent, *right) for left, right in parts])


def _expm_slope(a: Term, change: Term) -> Term:
    size = rows(a)
    return column_range(row_range(expm(block([a, change], [zeros_like(a), a])), 1, size), size + 1, 2 * size)


def _lyapunov(system: System, a: Array, q: Array) -> Array:
    assert kron.value and vec.value and unvec.value
    size = a.shape[1]
    solution = system.solve(system.eye(size * size) - kron.value(system, a, a), vec.value(system, q))
    return unvec.value(system, solution, size, size)


def _lyapunov_change(change: Term, a: Term, q: Term) -> Term:
    p = lyapunov(a, q)
    return lyapunov(a, change @ p @ a.T + a @ p @ change.T)


real_power = _with_directions(
    "real_power",
    2,
    text="e;<0:a> ** <1:u>",
    latex="e;<0:a>^{<1>}",
    fits=lambda s, exponent, *directions: square(s) + scalars(exponent),
    value=_real_power,
    slope=_power_change,
    derivative={1: _exponent_change},
    numpy=_NUMPY_SPECTRAL
    + "def real_power(s, p, *directions):\n    return spectral(lambda w: w ** p.item(), s, *directions).real",
)

logm = _with_directions(
    "logm",
    1,
    latex=r"\operatorname{Log}\left(<0>\right)",
    fits=square,
    value=_logm,
    magnitude=lambda result, *values: largest(result) + (len(values) == 1),
    slope=lambda change, *args: logm(*args, symmetric_change(change)),
    numpy=_NUMPY_SPECTRAL + "def logm(s, *directions):\n    return spectral(np.log, s, *directions).real",
)

sqrtm = Op(
    "sqrtm",
    latex="e;<0:a>^{1/2}",
    irrational=True,
    shape=like_first,
    fits=square,
    requires=lambda s: [symmetric(s)],
    domain=lambda s: [psd(s)],
    loops=lambda s: [rows(s)],
    value=lambda system, s: _spectral(
        system, s, lambda values, order: system.function("sqrt", system.denoised(values, largest(values)))
    ),
    derivative={0: lambda change, s: _power_change(change, s, number(Fraction(1, 2)))},
    numpy="""def sqrtm(s):
    w, v = np.linalg.eigh(s)
    return v * np.sqrt(np.where(w > TOL, w, 0)) @ v.T""",
)

expm = Op(
    "expm",
    latex="e;e^{<0>}",
    irrational=True,
    shape=like_first,
    fits=square,
    value=lambda system, a: system.expm(a),
    magnitude=lambda result, a: largest(result) * (1 + a.scale),
    derivative={0: lambda change, a: expm_slope(a, change)},
    numpy="""def expm(a):
    halvings = int(np.log2(1 + np.linalg.norm(a))) + 2
    series = np.eye(len(a))
    for k in range(20, 0, -1):
        series = np.eye(len(a)) + a @ series / (k * 2.0**halvings)
    return np.linalg.matrix_power(series, 2**halvings)""",
)

expm_slope = Op(
    "expm_slope",
    shape=like_first,
    define=_expm_slope,
    linear=(1,),
    adjoint={1: lambda gradient, a, change: expm_slope(a.T, gradient)},
)
"""The derivative of the exponential at the first argument, in the direction of the second."""

lyapunov = Op(
    "lyapunov",
    latex=r"\operatorname{lyap}\left(<0>, <1>\right)",
    shape=like_first,
    fits=lambda a, q: square(a) + alike(a, q),
    domain=lambda a, q: [lt(spectral_radius(a), 1)],
    value=_lyapunov,
    loops=lambda a, q: [rows(a)] * 4,
    magnitude=lambda result, a, q: largest(result) * (1 + a.scale * a.scale) + q.scale,
    linear=(1,),
    derivative={0: _lyapunov_change},
    adjoint={1: lambda gradient, a, q: lyapunov(a.T, gradient)},
    numpy="""def lyapunov(a, q):
    return np.linalg.solve(np.eye(a.size) - np.kron(a, a), q.ravel()).reshape(q.shape)""",
)
