"""Bounds between the means of a spectrum: its norms, its partial sums and its determinant."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, le, pd, psd
from proofcheck.core.terms import ONE, ZERO, Term, node
from proofcheck.lemmas.families.order import frobenius
from proofcheck.lemmas.families.places import split_sum
from proofcheck.lemmas.families.singular_vectors import LEAST_SIDE
from proofcheck.lemmas.notation import (
    A,
    B,
    In,
    M,
    N,
    det,
    eigenvalue,
    eye,
    fro,
    inner,
    inv,
    k,
    m,
    n,
    nuclear,
    polar,
    power,
    product,
    rank,
    sigma,
    sqrt,
    sqrtm,
    total,
    trace,
    vector,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed


def _root(we: Proof, a: Term) -> list[Fact]:
    """The square of `sqrtm(a.T @ a)`, and that it is semidefinite."""
    return we.use("sqrtm", a.T @ a, by=we.square(a)).parts()


@lemma(
    "the nuclear norm of orthogonal parts",
    eq(M @ N.T, zeros(m, m)),
    eq(M.T @ N, zeros(n, n)),
    eq(nuclear(M + N), nuclear(M) + nuclear(N)),
)
def nuclear_orthogonal(we: Proof) -> Reasons:
    rows, columns = assumed(eq(M @ N.T, zeros(m, m))).gap, assumed(eq(M.T @ N, zeros(n, n))).gap
    first, second = (we.use("polar", a).part(1).gap for a in (M, N))
    roots = sqrtm(M.T @ M), sqrtm(N.T @ N)
    apart = polar(M).T @ rows @ polar(N) - first @ N.T @ polar(N) - roots[0] @ second.T
    by = _root(we, M), _root(we, N), apart, apart.T, columns, columns.T
    is_root = we.use("sqrtm_unique", (M + N).T @ (M + N), roots[0] + roots[1], by=by)
    return trace(is_root.gap), [we.use("nuclear_trace", a) for a in (M, N, M + N)]


@lemma(
    "the tail of a spectrum",
    le(k * total(LEAST_SIDE, lambda r: power(sigma(M, r), 2), first=k + 1), nuclear(M) * nuclear(M)),
    where=[le(1, k), le(k, m), le(k, n)],
)
def tail_by_nuclear(we: Proof) -> Reasons:
    def sign(place: Term) -> Term:
        return we.use("sigma", M, place).part(1).gap

    count = we.have(le(0, k)).gap
    rest = total(k, sign) - split_sum(we, LEAST_SIDE, k, lambda r: sigma(M, r)) + we.use("singular_sums", M).part(0).gap
    return (
        count * total(LEAST_SIDE, lambda r: we.use("sigma_order", M, k, r).gap * sign(r), first=k + 1),
        count * sign(k) * rest,
        we.use("sigma_by_norms", M, k).part(0).gap * we.use("nuclear_attained", M).part(1).gap,
    )


@lemma("the determinant near the identity", psd(A), le(1 + trace(A), det(A + In)), where=[le(1, n)])
def det_above_trace(we: Proof) -> Reasons:
    def whole(last: Term) -> Term:
        return product(last, lambda r: eigenvalue(A, r) + 1, name="l")

    def partial_trace(last: Term) -> Term:
        return total(last, lambda r: eigenvalue(A, r), name="l")

    def one_more(we: Proof, r: Term, before: Fact) -> Reasons:
        sign = we.use("eigenvalue_psd", A, r + 1).gap
        earlier = total(r, lambda place: we.use("eigenvalue_psd", A, place).gap, name="l")
        return before, sign * (before.gap + earlier), [we.use("last_term", f(r + 1)) for f in (whole, partial_trace)]

    first = (
        we.use("last_term", whole(ONE)),
        (eigenvalue(A, 1) + 1) * we.use("empty_product", *whole(ZERO).args, ONE).gap,
    )
    shown = we.induction(lambda r: le(1 + partial_trace(r + 1), whole(r + 1)), n - 1, first, one_more)
    return shown, we.use("det_shifted", A, ONE), we.use("spectrum", A).part(0)


@lemma("a larger matrix by its determinant", pd(B), psd(A), psd(det(A + B) * B - det(B) * (A + B)), where=[le(1, n)])
def det_ratio(we: Proof) -> Reasons:
    """It is `det_above_trace` for A whitened by B, between two roots of B."""
    root, whitening = sqrtm(B), inv(sqrtm(B))
    white, semidefinite = whitening @ A @ whitening, we.form(whitening, assumed(psd(A)))
    room = we.use("det_above_trace", white, by=semidefinite).gap * In + we.use("psd_trace", white, by=semidefinite).gap
    squared, positive = we.use("sqrtm", B).part(0), we.use("pd_det", B).part(0)
    of_square = we.under(det, root @ root, B, squared), we.use("det_product", root, root), positive
    left, right = we.use("inverse", root, by=we.use("factor", det(root), det(root), by=of_square)).parts()
    same = we.under(det, whitening @ (A + B) @ whitening, white + In, we.use("whitening", A, B).part(0)).gap
    return (
        positive.gap * node("sandwich", root, room),
        (we.use("whitening", A + B, B).part(2).gap - det(B) * same) * B,
        det(B) * ((det(white + In) - 1) * squared.gap - right.gap @ A @ whitening @ root - A @ left.gap),
    )


@lemma("the nuclear norm by the rank", le(nuclear(M), sqrt(rank(M)) * fro(M)))
def nuclear_by_rank(we: Proof) -> Reasons:
    count = trace(we.use("polar", M).part(2).gap), we.use("rank_trace", M)
    length = fro(M) * we.under(sqrt, inner(polar(M), polar(M)), rank(M), count).gap
    return we.use("nuclear_attained", M), we.use("inner_bound", polar(M), M), length


@lemma(
    "the head of a spectrum",
    le(total(k, lambda r: sigma(M, r)), sqrt(k) * fro(M)),
    where=[le(0, k), le(k, m), le(k, n)],
)
def head_by_frobenius(we: Proof) -> Reasons:
    (of_count, count_sign), (squared, sign) = we.use("sqrt", k).parts(), frobenius(we, M).parts()
    rest = total(LEAST_SIDE, lambda r: we.square(sigma(M, r)), first=k + 1)
    by = (
        total(k, lambda r: total(k, lambda other: we.square(sigma(M, r) - sigma(M, other)), name="l")),
        [we.have(le(0, k)).gap * rest, k * split_sum(we, LEAST_SIDE, k, lambda r: power(sigma(M, r), 2))],
        [k * we.use("singular_sums", M).part(1).gap, k * squared.gap, fro(M) * fro(M) * of_count.gap],
        count_sign.gap * sign.gap,
    )
    return we.use("squares", *we.goal.args, by=by)


@lemma("the Frobenius norm by the rank", le(inner(M, M), rank(M) * sigma(M, 1) * sigma(M, 1)))
def frobenius_by_rank(we: Proof) -> Reasons:
    factor, (_, _, projects, _, _) = polar(M), we.use("polar", M).parts()
    return (
        trace(we.form(factor.T, we.use("sigma_bound", M))),
        sigma(M, 1) * sigma(M, 1) * (trace(projects.gap) - we.use("rank_trace", M).gap),
        [trace(M.T @ M @ projects.gap), trace(M.T @ we.use("penrose", M).part(0).gap)],
    )


@lemma(
    "the determinant by the ends of the spectrum",
    psd(A),
    all_of(le(power(eigenvalue(A, n), n), det(A)), le(det(A), power(eigenvalue(A, 1), n))),
)
def det_between(we: Proof) -> Reasons:
    values = vector(n, lambda r: eigenvalue(A, r))
    first, last = vector(n, lambda r: eigenvalue(A, 1)), vector(n, lambda r: eigenvalue(A, n))

    def in_order(r: Term) -> Reasons:
        order = we.use("eigenvalue_order", A, ONE, r), we.use("eigenvalue_order", A, r, n)
        return order, we.use("eigenvalue_psd", A, n)

    return (
        [we.use_for_each("product_monotone", *pair, by=[in_order]) for pair in ((last, values), (values, first))],
        [we.use("det_diagonal", constant) for constant in (first, last)],
        [we.use("det_identity", eigenvalue(A, end), n) for end in (ONE, n)],
        we.use("spectrum", A).part(2),
    )


@lemma("the nuclear norm by the rank", le(nuclear(M), rank(M) * sigma(M, 1)))
def nuclear_by_sigma(we: Proof) -> Reasons:
    count = we.use("rank_sides", M).part(0).gap
    projects = trace(we.use("polar", M).part(2).gap) - we.use("rank_trace", M).gap
    attained = we.use("nuclear_attained", M).part(0).gap
    by = (
        we.use("cauchy_schwarz", eye(m), polar(M), M),
        [inner(M, M) * projects, (nuclear(M) + inner(polar(M), M)) * attained],
        [count * we.use("frobenius_by_rank", M).gap, count * we.use("sigma", M, ONE).part(1).gap],
    )
    return we.use("squares", *we.goal.args, by=by)
