"""Derivatives of the exponential, the logarithm and real powers of a matrix.

Each is known on the directions that commute with the matrix and on commutators, and at a symmetric matrix every
direction is a sum of the two.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from proofcheck.core.kernel.formulas import eq, pd
from proofcheck.core.terms import Term, number
from proofcheck.lemmas.notation import (
    A,
    B,
    C,
    In,
    Z,
    above,
    block,
    expm,
    expm_slope,
    index,
    inv,
    kron,
    logm,
    matrix,
    n,
    over,
    pinv,
    real_power,
    slot,
    sqrtm,
    symmetric,
    t,
    trace,
    unit,
    unvec,
    vec,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed, inside


def _commutator(a: Term, b: Term) -> Term:
    return a @ b - b @ a


def _by_traces(against: Callable[[Term], Term]) -> Term:
    """A witness that a matrix Y is zero, from one that `trace(basis @ Y)` is, for each matrix of the basis."""
    row, column = index("row", n), index("column", n)
    basis = unit(n, row) @ unit(n, column).T
    return over(row, over(column, against(basis) * basis.T))


@lemma("the derivative is additive", eq(expm_slope(A, B + C), expm_slope(A, B) + expm_slope(A, C)))
def expm_additive(we: Proof) -> Reasons:
    def against(basis: Term) -> Term:
        whole, first, second = (we.use("expm_adjoint", A, basis, direction).gap for direction in (B + C, B, C))
        return whole - first - second

    return _by_traces(against)


@lemma(
    "the exponential, differentiated",
    eq(A @ C, C @ A),
    eq(expm_slope(A, C + _commutator(A, B)), expm(A) @ C + _commutator(expm(A), B)),
)
def expm_split(we: Proof) -> Reasons:
    """The block triangle with a commutator in its corner acts like A on the columns of `[-B; I]`."""
    corner, columns, top = _commutator(A, B), above(-B, In), slot(n + n, 0, n).T
    through = we.use("expm_through", A, block(A, corner, zeros(n, n), A), columns)
    along_commutator = top @ (we.use("expm_block", A, corner).gap @ columns - through.gap)
    return along_commutator, we.use("expm_along", A, C), we.use("expm_additive", A, C, corner)


@lemma("the derivative is self-adjoint", pd(A), eq(trace(B @ logm(A, Z)), trace(Z @ logm(A, B))))
def logm_adjoint(we: Proof) -> Reasons:
    return (
        we.use("expm_adjoint", logm(A), logm(A, B), logm(A, Z)),
        trace(we.use("logm_slope", A, B).gap @ logm(A, Z)),
        trace(we.use("logm_slope", A, Z).gap @ logm(A, B)),
    )


@lemma("the logarithm, differentiated", pd(A), eq(expm_slope(logm(A), B), Z), eq(logm(A, Z), B))
def logm_slope_unique(we: Proof) -> Reasons:
    def against(basis: Term) -> Term:
        reasons = (
            we.use("logm_adjoint", A, basis, Z),
            we.use("expm_adjoint", logm(A), B, logm(A, basis)),
            trace(assumed(eq(expm_slope(logm(A), B), Z)).gap @ logm(A, basis)),
            trace(we.use("logm_slope", A, basis).gap @ B),
        )
        return we.have(eq(trace(basis @ logm(A, Z)), trace(basis @ B)), reasons).gap

    return _by_traces(against)


def _inverse(we: Proof) -> Fact:
    return we.use("inverse", A, by=we.use("pd_part", A))


def _commutes_with_log(we: Proof, other: Term) -> Fact:
    """What commutes with A commutes with `logm(A)`."""
    return we.use("logm_through", A, A, other, by=_inverse(we))


@lemma(
    "the logarithm, differentiated",
    pd(A),
    eq(A @ C, C @ A),
    eq(logm(A, C + _commutator(A, B)), inv(A) @ C + _commutator(logm(A), B)),
)
def logm_split(we: Proof) -> Reasons:
    direction, value = C + _commutator(A, B), inv(A) @ C + _commutator(logm(A), B)
    undone = we.use("expm_split", logm(A), B, inv(A) @ C, by=_commutes_with_log(we, inv(A) @ C))
    return we.use("logm_slope_unique", A, value, direction, by=[undone, we.use("logm", A).part(0), _inverse(we)])


@lemma("a derivative in a commuting direction", eq(A @ Z, Z @ A), pd(A), eq(logm(A, Z), inv(A) @ Z))
def logm_along(we: Proof) -> Reasons:
    return we.use("logm_split", A, zeros(n, n), Z)


def _slope_of_power(commuting: Term, other: Term) -> Term:
    return t * (inv(A) @ real_power(A, t)) @ commuting + _commutator(real_power(A, t), other)


@lemma(
    "a real power, differentiated",
    pd(A),
    eq(A @ C, C @ A),
    eq(real_power(A, t, C + _commutator(A, B)), _slope_of_power(C, B)),
)
def real_power_split(we: Proof) -> Reasons:
    exponent, of_log = t * logm(A), we.use("logm_split", A, B, C)
    power_ = we.use("real_power", A, t).gap
    commutes = we.use("expm_through", exponent, exponent, inv(A), by=t * _commutes_with_log(we, inv(A)).gap)
    return (
        we.use("real_power_slope", A, C + _commutator(A, B), t),
        inside(lambda z: expm_slope(exponent, t * z), of_log, (n, n)),
        we.use("expm_split", exponent, B, t * (inv(A) @ C), by=t * (t * _commutes_with_log(we, inv(A) @ C).gap)),
        t * (commutes.gap @ C),
        t * (inv(A) @ power_ @ C),
        _commutator(power_, B),
    )


@lemma(
    "a derivative in a commuting direction",
    eq(A @ Z, Z @ A),
    pd(A),
    eq(real_power(A, t, Z), t * (inv(A) @ real_power(A, t)) @ Z),
)
def real_power_along(we: Proof) -> Reasons:
    return we.use("real_power_split", A, zeros(n, n), Z, t)


_COMMUTATORS = kron(In, A) - kron(A, In)
"""It takes `vec(B)` to `vec(A @ B - B @ A)`, for a symmetric A."""


def _nearest(direction: Term) -> Term:
    """The matrix whose commutator with A is nearest to the direction."""
    return unvec(pinv(_COMMUTATORS) @ vec(direction), n, n)


def _rest(direction: Term) -> Term:
    return direction - _commutator(A, _nearest(direction))


@lemma("the projector of a symmetric matrix", symmetric(A), eq(A @ A @ pinv(A), A))
def pinv_symmetric(we: Proof) -> Reasons:
    return we.use("penrose", A)


@lemma("what is left beside the commutators", symmetric(A), eq(A @ _rest(Z), _rest(Z) @ A))
def commutant(we: Proof) -> Reasons:
    return inside(lambda a: unvec(a @ vec(Z), n, n), we.use("pinv_symmetric", _COMMUTATORS), (n * n, n * n))


_J, _K = matrix("J", n, n), matrix("K", n, n)


@lemma(
    "the derivative is self-adjoint",
    pd(A),
    eq(A @ B, B @ A),
    eq(A @ C, C @ A),
    eq(
        trace((B + _commutator(A, _J)) @ real_power(A, t, C + _commutator(A, _K))),
        trace((C + _commutator(A, _K)) @ real_power(A, t, B + _commutator(A, _J))),
    ),
)
def real_power_adjoint_split(we: Proof) -> Reasons:
    exponent = t * logm(A)

    def commutes_with_power(other: Term) -> Fact:
        through = we.use("expm_through", exponent, exponent, other, by=t * _commutes_with_log(we, other).gap)
        return we.have(eq(real_power(A, t) @ other, other @ real_power(A, t)), through, we.use("real_power", A, t))

    return (
        we.use("real_power_split", A, _J, B, t),
        we.use("real_power_split", A, _K, C, t),
        _inverse(we),
        [commutes_with_power(other) for other in (A, B, C, inv(A))],
        [we.have(eq(inv(A) @ other, other @ inv(A)), _inverse(we)) for other in (B, C)],
    )


@lemma("the derivative is self-adjoint", pd(A), eq(trace(B @ real_power(A, t, Z)), trace(Z @ real_power(A, t, B))))
def real_power_adjoint(we: Proof) -> Reasons:
    rests = we.use("commutant", A, B), we.use("commutant", A, Z)
    return we.use("real_power_adjoint_split", A, _rest(B), _rest(Z), _nearest(B), _nearest(Z), t, by=rests)


_HALF = Fraction(1, 2)


@lemma(
    "the root, differentiated", pd(A), eq(real_power(A, _HALF, Z) @ sqrtm(A) + sqrtm(A) @ real_power(A, _HALF, Z), Z)
)
def sqrtm_slope(we: Proof) -> Reasons:
    """The product rule is the corner of `expm(T + T) == expm(T) @ expm(T)`, for a block triangle T."""
    exponent, direction = _HALF * logm(A), _HALF * logm(A, Z)
    triangle = block(exponent, direction, zeros(n, n), exponent)
    top, right = slot(n + n, 0, n).T, slot(n + n, n, n)
    product_rule = we.have(
        eq(
            expm_slope(logm(A), logm(A, Z)),
            expm(exponent) @ expm_slope(exponent, direction) + expm_slope(exponent, direction) @ expm(exponent),
        ),
        top @ we.use("expm_sum", triangle, triangle).gap @ right,
        top @ we.use("expm_block", logm(A), logm(A, Z)).gap @ right,
        top @ inside(lambda a: a @ a, we.use("expm_block", exponent, direction), (n + n, n + n)).gap @ right,
    )
    return (
        product_rule,
        we.use("logm_slope", A, Z),
        we.use("real_power_slope", A, Z, number(_HALF)),
        we.use("real_power_half", A),
    )
