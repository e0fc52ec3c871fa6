"""Through the singular value decomposition: sums of singular values, von Neumann's inequality, and Procrustes."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.core.kernel.formulas import all_of, eq, le, psd
from proofcheck.core.meaning.factors import left_factor, right_factor
from proofcheck.core.terms import ONE, Term, node
from proofcheck.lemmas.notation import (
    A,
    B,
    In,
    M,
    N,
    P,
    V,
    entry,
    eye,
    i,
    inner,
    j,
    m,
    matrix,
    minimum,
    n,
    nuclear,
    p,
    polar,
    power,
    sigma,
    sqrtm,
    total,
    trace,
    unit,
    vector,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import assumed

LEAST_SIDE = minimum(m, n)
NOT_EMPTY = [le(1, m), le(1, n)]


class Decomposition(NamedTuple):
    """`left @ values @ right.T`, with the witnesses for the three parts of the axiom `svd`."""

    left: Term
    values: Term
    right: Term
    left_orthonormal: Term
    right_orthonormal: Term
    restored: Term


def decomposition_of(we: Proof, a: Term, guide: Term | None = None) -> Decomposition:
    rows, columns = we.algebra.shape(a)
    side = we.algebra.sizes.canonical(minimum(rows, columns))
    guide = guide or zeros(rows + columns, side)
    values = total(side, lambda r: sigma(a, r) * (unit(side, r) @ unit(side, r).T), name="value")
    witnesses = [part.gap for part in we.use("svd", a, guide).parts()]
    return Decomposition(left_factor(a, guide), values, right_factor(a, guide), *witnesses)


@lemma("singular values fall", le(i, j), le(sigma(M, j), sigma(M, i)))
def sigma_order(we: Proof) -> Reasons:
    by = we.use("eigenvalue_order", M.T @ M, i, j), we.use("sigma", M, i), we.use("sigma", M, j)
    return we.use("squares", *we.goal.args, by=by)


def _weighted_squares(we: Proof, a: Term, columns: Term) -> Term:
    """The witness that `columns @ diag(singular values) @ columns.T` is semidefinite."""
    side = we.algebra.shape(columns)[1]
    return total(side, lambda r: node("sandwich", (columns @ unit(side, r)).T, we.use("sigma", a, r).part(1).gap))


@lemma(
    "the norms by the singular values",
    all_of(
        eq(nuclear(M), total(LEAST_SIDE, lambda r: sigma(M, r))),
        eq(inner(M, M), total(LEAST_SIDE, lambda r: power(sigma(M, r), 2))),
    ),
)
def singular_sums(we: Proof) -> Reasons:
    left, values, right, of_left, of_right, restored = decomposition_of(we, M)
    root, scaled = right @ values @ right.T, values @ right.T
    gram = M.T @ restored + restored.T @ left @ scaled + scaled.T @ of_left @ scaled
    is_root = we.use(
        "sqrtm_unique", M.T @ M, root, by=[_weighted_squares(we, M, right), gram, scaled.T @ of_right @ scaled]
    )
    return (
        [we.use("nuclear_trace", M), trace(is_root.gap), trace(values @ of_right)],
        [trace(gram), trace(values @ values @ of_right)],
    )


@lemma("interlacing", eq(V.T @ V, eye(p)), le(sigma(M @ V, i), sigma(M, i)), where=[le(p, n)])
def sigma_compressed(we: Proof) -> Reasons:
    by = we.use("interlacing", M.T @ M, V, i).part(0), we.use("sigma", M @ V, i), we.use("sigma", M, i)
    return we.use("squares", *we.goal.args, by=by)


@lemma(
    "Ky Fan's principle",
    eq(P.T @ P, eye(p)),
    eq(V.T @ V, eye(p)),
    le(trace(P.T @ M @ V), total(p, lambda r: sigma(M, r))),
    where=[le(p, m), le(p, n)],
)
def ky_fan_singular(we: Proof) -> Reasons:
    core = P.T @ M @ V
    return (
        we.use("nuclear_bound", core, eye(p), ONE),
        we.use("singular_sums", core).part(0),
        total(p, lambda r: we.use("sigma_compressed", P.T @ M, V, r).gap + we.use("sigma_compressed", M.T, P, r).gap),
    )


@lemma(
    "von Neumann's trace inequality",
    le(inner(M, N), total(LEAST_SIDE, lambda r: sigma(M, r) * sigma(N, r))),
    where=NOT_EMPTY,
)
def von_neumann(we: Proof) -> Reasons:
    """By parts: between the singular vectors of M, the forms of N never get ahead of its singular values."""
    left, _, right, of_left, of_right, restored = decomposition_of(we, M)
    values = vector(LEAST_SIDE, lambda r: sigma(M, r))
    ahead = vector(LEAST_SIDE, lambda r: sigma(N, r) - entry(left.T @ N @ right, r, r))

    def never_behind(count: Term) -> Reasons:
        first = total(count, lambda place: unit(LEAST_SIDE, place) @ unit(count, place).T, name="l")
        by = [first.T @ witness @ first for witness in (of_left, of_right)]
        return we.use("ky_fan_singular", N, left @ first, right @ first, by=by)

    def falling(place: Term) -> Reasons:
        return we.use("sigma_order", M, place, place + 1)

    in_all = we.use("ky_fan_singular", N, left, right, by=[of_left, of_right])
    return (
        we.use_for_each("summation_by_parts", values, ahead, by=[falling, never_behind]),
        we.use("sigma", M, LEAST_SIDE).part(1).gap * in_all.gap,
        trace(N.T @ restored),
    )


@lemma(
    "Mirsky's inequality",
    le(total(LEAST_SIDE, lambda r: power(sigma(M, r) - sigma(N, r), 2)), inner(M - N, M - N)),
    where=NOT_EMPTY,
)
def mirsky(we: Proof) -> Reasons:
    return we.use("von_neumann", M, N), [we.use("singular_sums", a).part(1) for a in (M, N)]


@lemma("a square matrix with orthonormal columns", eq(A.T @ A, In), eq(A @ A.T, In))
def orthogonal_rows(we: Proof) -> Reasons:
    orthonormal = assumed(eq(A.T @ A, In)).gap
    return we.use("length_zero", A @ A.T - In, by=trace(orthonormal @ orthonormal))


_GUIDE = matrix("guide", n + n, n)
_ROTATION = left_factor(A, _GUIDE) @ right_factor(A, _GUIDE).T


@lemma(
    "the orthogonal Procrustes problem",
    all_of(
        eq(_ROTATION.T @ _ROTATION, In),
        eq(_ROTATION @ _ROTATION.T, In),
        psd(_ROTATION.T @ A),
        eq(inner(_ROTATION, A), nuclear(A)),
    ),
)
def procrustes(we: Proof) -> Reasons:
    left, values, right, of_left, of_right, restored = decomposition_of(we, A, _GUIDE)
    columns = right @ of_left @ right.T + we.use("orthogonal_rows", right, by=of_right).gap
    turned = _ROTATION.T @ restored + right @ of_left @ values @ right.T
    return (
        [columns, we.use("orthogonal_rows", _ROTATION, by=columns)],
        [turned, _weighted_squares(we, A, right)],
        [trace(turned), trace(values @ of_right), we.use("singular_sums", A).part(0)],
    )


_ROOT = sqrtm(M.T @ M)


@lemma(
    "the best rotation",
    eq(N.T @ N, In),
    le(nuclear(M), inner(M, N)),
    all_of(eq(N.T @ M, _ROOT), psd(N.T @ M), eq(N @ N.T @ M, M)),
)
def procrustes_reached(we: Proof) -> Reasons:
    """N differs from the polar factor only where the root vanishes."""
    orthonormal, factor = assumed(eq(N.T @ N, In)).gap, polar(M)
    semidefinite, recovers = we.use("sqrtm", M.T @ M, by=we.square(M)).part(1), we.use("polar", M).part(0).gap
    form = trace((2 * N - factor).T @ recovers), trace(_ROOT @ orthonormal), we.use("nuclear_attained", M)
    same = we.use("psd_null", _ROOT, (N - factor).T, by=[semidefinite, form, we.use("nuclear_trace", M)])
    restores = same.gap.T + recovers
    is_root = orthonormal @ _ROOT - N.T @ restores
    return is_root, semidefinite, N @ is_root + restores


@lemma("an aligned rotation is the best", eq(B.T @ B, In), psd(B.T @ A), eq(inner(B, A), nuclear(A)))
def procrustes_aligned(we: Proof) -> Reasons:
    symmetric = we.use("psd_symmetric", B.T @ A).gap
    squared = symmetric @ B.T @ A, A.T @ we.use("orthogonal_rows", B).gap @ A
    return we.use("nuclear_trace", A), trace(we.use("sqrtm_unique", A.T @ A, B.T @ A, by=squared).gap)
