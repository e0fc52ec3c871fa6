"""Roots, logarithms, real powers and exponentials of matrices, and Lyapunov's equation."""

from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any

from proofcheck.core.elaboration import translated
from proofcheck.core.meaning.algebra import DIRECTIONS, invertible
from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.meaning.entrywise import log
from proofcheck.core.meaning.logic import and_, eq, ge, implies, is_positive, lt, or_, psd, statement, symmetric
from proofcheck.core.meaning.spectra import spectral_radius, symmetric_change
from proofcheck.core.meaning.structure import block, column_range, row_range
from proofcheck.core.signature import Kink, Op, alike, is_scalar, like_first, rough_kink, rows, scalar, scalars, square
from proofcheck.core.terms import Term, number


def _of_definite(name: str, fixed: int, takes: str, **rules: Any) -> Op:
    """A function of a positive definite matrix. Arguments after the fixed ones are directions of its derivative."""
    places = range(fixed, fixed + DIRECTIONS)
    op: Op = Op(
        name,
        f"{takes} matrix*",
        written=lambda *args: len(args) == fixed,
        shape=like_first,
        fits=lambda s, *others: square(s) + scalars(*others[: fixed - 1]) + alike(s, *others[fixed - 1 :]),
        requires=lambda s, *others: [] if is_scalar(s) else [symmetric(s)],
        domain=lambda s, *others: [is_positive(s)],
        linear=tuple(places),
        adjoint={k: lambda gradient, *args, k=k: op(*args[:k], gradient, *args[k + 1 :]) for k in places},
        **rules,
    )
    return op


def _base_change(change: Term, s: Term, exponent: Term, *directions: Term) -> Term:
    if is_scalar(s) and not directions:
        return exponent * (real_power(s, exponent - 1) * change)
    return real_power(s, exponent, *directions, symmetric_change(change))


def _exponent_change(change: Term, s: Term, exponent: Term, *directions: Term) -> Term:
    """The change times log(S) S^p, or times its derivative in the directions, by Leibniz' rule."""
    if not directions:
        return change * ((log(s) if is_scalar(s) else logm(s)) @ real_power(s, exponent))
    summands = []
    for to_power in product((False, True), repeat=len(directions)):
        left, right = ([z for z, to in zip(directions, to_power, strict=True) if to is side] for side in (False, True))
        summands.append(logm(s, *left) @ real_power(s, exponent, *right))
    return change * reduce(Term.__add__, summands)


def _any_base_change(change: Term, s: Term, exponent: Term) -> Term:
    return exponent * (any_power(s, exponent - 1) * change) if is_scalar(s) else _base_change(change, s, exponent)


def _any_exponent_change(change: Term, s: Term, exponent: Term) -> Term:
    return change * (log(s) @ any_power(s, exponent)) if is_scalar(s) else _exponent_change(change, s, exponent)


def _real_where_positive(power: Term) -> list[Term]:
    """All that the kernel is told of `any_power`."""
    return [implies(translated(is_positive(power.args[0])), eq(translated(power), real_power(*translated(power).args)))]


def _expm_slope(a: Term, change: Term) -> Term:
    """The upper right block of the exponential of [[A, change], [0, A]]."""
    size = rows(a)
    return column_range(row_range(expm(block([a, change], [zeros_like(a), a])), 1, size), size + 1, 2 * size)


def _lyapunov_change(change: Term, a: Term, q: Term) -> Term:
    p = lyapunov(a, q)
    return lyapunov(a, change @ p @ a.T + a @ p @ change.T)


real_power = _of_definite(
    "real_power", 2, "matrix matrix", text="e;<0:a> ** <1:u>", derivative={0: _base_change, 1: _exponent_change}
)
"""For a base that is known to be positive, or an exponent that is known to be no integer."""
any_power = Op(
    "any_power",
    "matrix matrix",
    "e;<0:a> ** <1:u>",
    shape=like_first,
    fits=lambda s, exponent: square(s) + scalars(exponent),
    requires=lambda s, exponent: [] if is_scalar(s) else [or_(symmetric(s), whole(exponent))],
    domain=lambda s, exponent: [or_(is_positive(s), and_(whole(exponent), or_(ge(exponent, 0), invertible(s))))],
    derivative={0: _any_base_change, 1: _any_exponent_change},
    facts=_real_where_positive,
    # The scalar rules fail only at a base of 0 or below, and there the factor that they lack is multiplied by 0.
    kink=lambda s, exponent: Kink.EVEN if is_scalar(s) else Kink.ROUGH,
)
"""The integer power wherever the exponent is an integer, and the real power elsewhere."""
nearest_integer = Op("nearest_integer", internal=True, shape=scalar)
whole = statement(
    "whole", text="r;<0:s> is an integer", internal=True, define=lambda a: eq(a, nearest_integer(a)), primitive=True
)
logm = _of_definite("logm", 1, "matrix", derivative={0: lambda change, *args: logm(*args, symmetric_change(change))})
sqrtm = Op(
    "sqrtm",
    shape=like_first,
    fits=square,
    requires=lambda s: [symmetric(s)],
    domain=lambda s: [psd(s)],
    derivative={0: lambda change, s: _base_change(change, s, number(Fraction(1, 2)))},
    kink=rough_kink,
)
expm = Op("expm", shape=like_first, fits=square, derivative={0: lambda change, a: expm_slope(a, change)})
expm_slope = Op(
    "expm_slope",
    "matrix matrix",
    internal=True,
    shape=like_first,
    fits=lambda a, change: square(a) + alike(a, change),
    define=_expm_slope,
    primitive=True,
    linear=(1,),
    adjoint={1: lambda gradient, a, change: expm_slope(a.T, gradient)},
)
"""The derivative of the exponential at the first argument, in the direction of the second."""
lyapunov = Op(
    "lyapunov",
    "matrix matrix",
    shape=like_first,
    fits=lambda a, q: square(a) + alike(a, q),
    domain=lambda a, q: [lt(spectral_radius(a), 1)],
    linear=(1,),
    derivative={0: _lyapunov_change},
    adjoint={1: lambda gradient, a, q: lyapunov(a.T, gradient)},
)
