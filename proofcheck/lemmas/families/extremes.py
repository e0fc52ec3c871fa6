"""The points of a ball at which a linear function reaches the dual norm."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, le, psd
from proofcheck.core.terms import ONE, ZERO, Term
from proofcheck.lemmas.families.entry_norms import at_the_largest, max_norm, sum_norm
from proofcheck.lemmas.families.order import frobenius
from proofcheck.lemmas.notation import (
    In,
    M,
    abs_,
    entry,
    fro,
    inner,
    inv,
    n,
    nuclear,
    polar,
    sigma,
    sign,
    t,
    total,
    x,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import assumed

_RADIUS = le(0, t)


@lemma("a bound on the Gram matrix", _RADIUS, psd((t * t) * In - M.T @ M), le(sigma(M, 1), t))
def sigma_at_most(we: Proof) -> Reasons:
    by = (
        we.use("eigenvalue_monotone", M.T @ M, ZERO * In, t * t, ONE),
        we.use("eigenvalue_scalar", ZERO, ONE, n),
        we.use("sigma", M, ONE),
    )
    return we.use("squares", sigma(M, 1), t, by=by)


_ALONG = (t / fro(M)) * M


@lemma("the Euclidean norm is its own dual", _RADIUS, all_of(le(fro(_ALONG), t), eq(inner(M, _ALONG), t * fro(M))))
def dual_euclidean(we: Proof) -> Reasons:
    length, squared = fro(M), frobenius(we, M).part(0).gap

    def if_zero(we: Proof) -> Reasons:
        return length * length * inv(length) * assumed(eq(length, 0)).gap, assumed(eq(length, 0))

    def if_not_zero(we: Proof) -> Reasons:
        return length * we.use("inverse", length).part(0).gap

    kept = we.cases(eq(length, 0), if_zero, if_not_zero, goal=eq(length * length * inv(length), length)).gap
    short = (
        we.square(t * (1 - length * inv(length))),
        t * t * inv(length) * kept,
        t * t * inv(length) * inv(length) * squared,
    )
    return we.use("squares", fro(_ALONG), t, by=[short, frobenius(we, _ALONG)]), t * kept, t * inv(length) * squared


_CORNER = t * sign(x)


@lemma(
    "the norm 1 is dual to the largest entry",
    _RADIUS,
    all_of(le(max_norm(_CORNER), t), eq(inner(x, _CORNER), t * sum_norm(x, n))),
    where=[le(1, n)],
)
def dual_largest(we: Proof) -> Reasons:
    def at_an_entry(we: Proof, top: Term, reached: Term) -> Reasons:
        own = sign(entry(x, top))
        room = assumed(_RADIUS).gap * we.use("sign_at_most_one", entry(x, top)).gap
        return reached, room, we.use("modulus_product", t, own), abs_(own) * we.use("abs_unique", t, t).gap

    moduli = total(n, lambda r: t * we.use("sign", entry(x, r)).part(0).gap)
    return at_the_largest(we, max_norm(_CORNER), we.goal.args[0], at_an_entry), moduli


_TURN = t * polar(M)


@lemma(
    "the nuclear norm is dual to the spectral",
    _RADIUS,
    all_of(le(sigma(_TURN, 1), t), eq(inner(M, _TURN), t * nuclear(M))),
)
def dual_spectral(we: Proof) -> Reasons:
    bounded = we.use("sigma_at_most", _TURN, t, by=we.square(t) * we.use("polar_contracts", M).gap)
    return bounded, t * we.use("nuclear_attained", M).part(0).gap
