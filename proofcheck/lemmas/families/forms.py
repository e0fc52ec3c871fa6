"""Quadratic forms, Lyapunov's theorem for an inequality, and matrices with one more row and column."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.core.kernel.formulas import eq, for_all, implies, le, lt, pd, psd
from proofcheck.core.terms import ONE, Term, bind
from proofcheck.lemmas.notation import (
    A,
    C,
    In,
    M,
    adjugate,
    block,
    det,
    eigenvalue,
    eigenvectors,
    inner,
    inv,
    n,
    pinv,
    radius,
    symmetric,
    t,
    unit,
    x,
    y,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import assumed


def _on_sphere(relation: Callable[..., Term]) -> Term:
    return for_all(bind(y, implies(eq(inner(y, y), 1), relation(0, inner(y, A @ y)))))


def _by_least_eigenvalue(we: Proof, relation: Callable[..., Term]) -> Reasons:
    pair = we.use("eigenpair", A, n, n)
    least = we.apply(assumed(_on_sphere(relation)).at(eigenvectors(A) @ unit(n, n)), pair)
    return we.use("rayleigh", A).part(1), we.have(relation(0, eigenvalue(A, n)), least, pair).gap * In


@lemma("a nonnegative form", symmetric(A), _on_sphere(le), psd(A), where=[le(1, n)])
def psd_on_sphere(we: Proof) -> Reasons:
    return _by_least_eigenvalue(we, le)


@lemma("a positive form", symmetric(A), _on_sphere(lt), pd(A), where=[le(1, n)])
def pd_on_sphere(we: Proof) -> Reasons:
    return _by_least_eigenvalue(we, lt)


@lemma("Lyapunov's theorem", lt(radius(A), 1), psd(C - A @ C @ A.T), psd(C))
def stein(we: Proof) -> Reasons:
    rest = C - A @ C @ A.T
    return we.use("lyapunov_unique", A, rest, C), we.use("lyapunov_psd", A, rest)


@lemma("the pseudo-inverse of a vector", eq(pinv(x), inv(inner(x, x)) * x.T))
def pinv_vector(we: Proof) -> Reasons:
    length = inner(x, x)

    def unique(we: Proof, *reasons: Reasons) -> Reasons:
        return we.use("penrose_unique", x, inv(length) * x.T, by=reasons)

    return we.cases(
        eq(length, 0),
        lambda we: unique(we, we.use("length_zero", x)),
        lambda we: unique(we, we.use("inverse", length)),
    )


@lemma("the pseudo-inverse of a Gram matrix", eq(pinv(M.T @ M), pinv(M) @ pinv(M).T))
def pinv_gram(we: Proof) -> Reasons:
    return we.use("penrose_unique", M.T @ M, pinv(M) @ pinv(M).T, by=we.use("penrose", M))


def _bordered(corner: Term) -> Term:
    return block(A, x, y.T, corner)


@lemma("the determinant with a border", eq(det(_bordered(t)), (t + 1) * det(A) - det(A + x @ y.T)))
def det_border(we: Proof) -> Reasons:
    """It is affine in the corner, and at 1 and -1 it is that of a Schur complement."""
    last, basis = unit(n + 1, n + 1), we.use("identity_split", n + 1, n)

    def moved(corner: Term) -> Reasons:
        return we.use("cofactors", _bordered(0 * t), corner * last, last)

    def by_complement(sign: Term) -> Reasons:
        complement = A - sign * (x @ y.T)
        upper, lower = block(complement, x, zeros(1, n), sign), block(In, zeros(n, 1), sign * y.T, ONE)
        value = we.have(
            eq(det(_bordered(sign)), sign * det(complement)),
            we.under(det, _bordered(sign), upper @ lower, basis),
            we.use("det_product", upper, lower),
            we.use("det_block", complement, sign, x),
            we.use("det_block", In, ONE, sign * y),
            we.use("det_one", n),
        )
        return value, moved(sign), we.use("cofactors", A, -sign * x, y)

    slope = last.T @ adjugate(_bordered(0 * t)) @ last
    ends = [by_complement(ONE), by_complement(-ONE)]
    return moved(t), ends, t * we.have(eq(slope, det(A)), ends).gap
