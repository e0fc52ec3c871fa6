"""How far eigenvalues, eigenvectors and roots move with their matrix, and some sharper bounds between norms."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, invertible, le, lt, pd, psd
from proofcheck.core.terms import ONE, ZERO, Term, node
from proofcheck.lemmas.families.eigenvectors import Eigenpair, along, eigenpair_of, on_each_eigenvector
from proofcheck.lemmas.families.entry_norms import modulus_of
from proofcheck.lemmas.families.order import frobenius
from proofcheck.lemmas.families.places import split_sum
from proofcheck.lemmas.families.singular_vectors import LEAST_SIDE
from proofcheck.lemmas.notation import (
    A,
    B,
    In,
    M,
    N,
    abs_,
    det,
    eigenvalue,
    fro,
    i,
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
    s,
    sigma,
    sqrt,
    sqrtm,
    symmetric,
    t,
    total,
    trace,
    vector,
    x,
    y,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed, both

_DISTANCE = sigma(A - B, 1)


@lemma(
    "Weyl's inequality",
    symmetric(A),
    symmetric(B),
    all_of(le(eigenvalue(A, i), eigenvalue(B, i) + _DISTANCE), le(eigenvalue(B, i), eigenvalue(A, i) + _DISTANCE)),
)
def eigenvalue_perturbed(we: Proof) -> Reasons:
    return [
        we.use("eigenvalue_monotone", a, b, _DISTANCE, i, by=we.use("sigma_symmetric", a - b))
        for a, b in ((A, B), (B, A))
    ]


_FIRST, _SECOND = eigenvalue(A, 1), eigenvalue(A, 2)
_GAP, _LEADS = _FIRST - _SECOND, [symmetric(A), eq(x.T @ x, 1), le(_FIRST, x.T @ A @ x)]


@lemma("the gap below a top eigenvector", *_LEADS, psd(_SECOND * In + _GAP * (x @ x.T) - A))
def eigenvector_gap(we: Proof) -> Reasons:
    def with_a_gap(we: Proof) -> Reasons:
        top = eigenpair_of(we, A, ONE)
        same = we.use("ky_fan_unique", A, x, n, ONE)
        return we.use("eigenvalue_cut", A, ONE).part(1), top.stretched.gap @ top.vector.T, _GAP * same.gap

    def without(we: Proof) -> Reasons:
        tied = we.use("not_lt", _SECOND, _FIRST), we.use("eigenvalue_order", A, ONE, ONE + 1)
        return we.use("rayleigh", A).part(0), we.use("antisymmetry", _FIRST, _SECOND, by=tied).gap * (In - x @ x.T)

    return we.cases(lt(_SECOND, _FIRST), with_a_gap, without)


_SINE = 1 - power(inner(x, y), 2)
"""The square of the sine of the angle between two vectors of length 1."""


@lemma(
    "the Davis-Kahan theorem",
    *_LEADS,
    eq(y.T @ y, 1),
    le(x.T @ B @ x, y.T @ B @ y),
    symmetric(B),
    le(_GAP * _GAP * _SINE, 4 * _DISTANCE * _DISTANCE),
)
def davis_kahan(we: Proof) -> Reasons:
    """The gap times the square of the sine is at most `(y - x).T @ (B - A) @ (y + x)`."""
    of_x, of_y = assumed(eq(x.T @ x, 1)).gap, assumed(eq(y.T @ y, 1)).gap
    near, far, cosine = y - x, y + x, inner(x, y)
    moved, order = inner(near, (B - A) @ far), we.use("eigenvalue_order", A, ONE, ONE + 1).gap
    below = we.have(le(_GAP * _SINE, moved), we.form(y, we.use("eigenvector_gap", A, x)), _SECOND * of_y).gap
    bound = we.use("cauchy_schwarz", In, near, (B - A) @ far).gap + we.length(near) * we.form(
        far, we.use("sigma_bound", A - B)
    )
    lengths = (of_x + of_y) * (inner(far, far) + 2 - 2 * cosine)

    def if_larger(we: Proof) -> Reasons:
        excess = we.use("not_le", _GAP * _GAP * _SINE, 4 * _DISTANCE * _DISTANCE).gap
        sine = we.contradiction(
            lt(0, _SINE), lambda we: [excess, we.square(_DISTANCE), we.square(_GAP) * we.use("not_lt", ZERO, _SINE).gap]
        ).gap
        return excess * sine, below * (below + 2 * (order * sine)), bound, _DISTANCE * _DISTANCE * lengths

    return we.contradiction(we.goal, if_larger)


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


@lemma("the modulus of a symmetric matrix", symmetric(A), psd(sqrtm(A @ A) - A))
def modulus_above(we: Proof) -> Reasons:
    def is_above(pair: Eigenpair) -> Term:
        value, vector, stretched = pair.value, pair.vector, pair.stretched.gap
        by = A @ stretched + value * stretched, we.square(A), we.square(value)
        passes = we.use("sqrtm_through", value * value, A @ A, vector, by=by)
        larger = we.use("squares", value, sqrtm(value * value), by=we.use("sqrtm", value * value, by=we.square(value)))
        return along(vector, larger) + (passes.gap - stretched) @ vector.T

    return on_each_eigenvector(we, A, sqrtm(A @ A) - A, is_above)


@lemma("the Powers-Stormer inequality", psd(A), psd(B), le(inner(A - B, A - B), nuclear(A @ A - B @ B)))
def powers_stormer(we: Proof) -> Reasons:
    """The polar factor of the difference turns it into its modulus, which is above it and its negative."""
    change, factor = A - B, polar(A - B)
    gives_modulus = we.use("polar", change).part(1).gap

    def above(signed: Term) -> Term:
        return we.use("modulus_above", signed).gap

    return (
        we.use("nuclear_bound", A @ A - B @ B, factor, ONE, by=we.use("polar_contracts", change)),
        [node("pairing", above(change), assumed(psd(A)).gap), node("pairing", above(-change), assumed(psd(B)).gap)],
        trace((A + B) @ gives_modulus),
    )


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


_ROOTS_APART = sqrtm(A) - sqrtm(B)


@lemma(
    "the square root moves slowly",
    le(0, s),
    le(0, t),
    psd(A - s * In),
    psd(B - t * In),
    le((sqrt(s) + sqrt(t)) * sigma(_ROOTS_APART, 1), _DISTANCE),
)
def sqrtm_perturbed(we: Proof) -> Reasons:
    """On an eigenvector of the difference of the roots, the form of A - B is its eigenvalue times that of their sum."""
    weight, norm = sqrt(s) + sqrt(t), sigma(_ROOTS_APART, 1)

    def root_above(we: Proof, a: Term, level: Term) -> tuple[Term, Term]:
        """The witnesses for `sqrtm(a) - sqrt(level) * I`, and for the square of the root less `a`."""
        sign, (squared, root_sign) = assumed(le(0, level)).gap, we.use("sqrt", level).parts()
        of_level = we.use("sqrtm_unique", level * In, sqrt(level) * In, by=[squared.gap * In, root_sign.gap * In])
        above = we.use("sqrtm_monotone", a, level * In, by=sign * In)
        return above.gap + of_level.gap, we.use("sqrtm", a, by=sign * In).part(0).gap

    def at_an_end(we: Proof, end: Term) -> Reasons:
        (first, of_a), (second, of_b) = root_above(we, A, s), root_above(we, B, t)
        pair = eigenpair_of(we, _ROOTS_APART, end)
        vector, size = pair.vector, abs_(pair.value)
        excess = node("sandwich", vector, first + second) + weight * pair.length.gap
        form = inner(vector, (sqrtm(A) + sqrtm(B)) @ vector)
        crossed = vector.T @ (sqrtm(A) + sqrtm(B)) @ pair.stretched.gap, vector.T @ (of_a - of_b) @ vector
        sides = [we.form(vector, we.use("sigma_symmetric", a)) for a in (A - B, B - A)], _DISTANCE * pair.length.gap
        signs = [we.use("sqrt", level).part(1) for level in (s, t)]
        return (
            we.use("modulus_at_most", _DISTANCE, pair.value * form, by=[crossed, sides]),
            [
                we.use("modulus_product", pair.value, form),
                size * we.use("abs_unique", form, form, by=[excess, signs]).gap,
            ],
            modulus_of(we, pair.value) * excess,
        )

    def if_it_is(we: Proof, end: Term, modulus: Fact) -> Reasons:
        value = eigenvalue(_ROOTS_APART, end)
        reached = we.have(le(norm, abs_(value)), we.use("sigma_by_ends", _ROOTS_APART), modulus, we.use("abs", value))
        return at_an_end(we, end), [we.use("sqrt", level).part(1).gap * reached.gap for level in (s, t)]

    def by_the_larger_end(we: Proof) -> Reasons:
        ends = eigenvalue(_ROOTS_APART, 1) + eigenvalue(_ROOTS_APART, n)
        return we.cases(
            le(0, ends),
            lambda we: if_it_is(we, ONE, we.use("abs_unique", ends, ends)),
            lambda we: if_it_is(we, n, we.use("abs_unique", -ends, ends, by=we.use("not_le", ZERO, ends))),
        )

    symmetries = [we.have(psd(a), assumed(le(0, level)).gap * In) for a, level in ((A, s), (B, t))]
    return we.granting(both(*symmetries), by_the_larger_end)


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
    "inverses reverse the order",
    lt(0, s),
    le(0, t),
    psd(B),
    psd(s * A - t * B),
    symmetric(A),
    invertible(A),
    invertible(B),
    psd(s * inv(B) - t * inv(A)),
)
def inverse_order_scaled(we: Proof) -> Reasons:
    whole = s * inv(B) - t * inv(A)
    (left_a, _), (left_b, right_b) = ([part.gap for part in we.use("inverse", a).parts()] for a in (A, B))
    squares = we.form(whole, assumed(psd(B))), assumed(le(0, t)).gap * we.form(inv(A), assumed(psd(s * A - t * B)))
    cancelling = s * left_b @ whole - (s * t) * (inv(A) @ right_b) + (s * t) * (left_a @ inv(A))
    scaled = we.have(psd(s * whole), squares, cancelling)
    return we.use("pd_det", s).part(1).gap * scaled.gap, we.use("inverse", s).part(0).gap * whole


@lemma(
    "the determinant by the ends of the spectrum",
    psd(A),
    all_of(le(power(eigenvalue(A, n), n), det(A)), le(det(A), power(eigenvalue(A, 1), n))),
)
def det_between(we: Proof) -> Reasons:
    values = vector(n, lambda r: eigenvalue(A, r))
    first, last = vector(n, lambda r: _FIRST), vector(n, lambda r: eigenvalue(A, n))

    def in_order(r: Term) -> Reasons:
        order = we.use("eigenvalue_order", A, ONE, r), we.use("eigenvalue_order", A, r, n)
        return order, we.use("eigenvalue_psd", A, n)

    return (
        [we.use_for_each("product_monotone", *pair, by=[in_order]) for pair in ((last, values), (values, first))],
        [we.use("det_diagonal", constant) for constant in (first, last)],
        [we.use("det_identity", eigenvalue(A, end), n) for end in (ONE, n)],
        we.use("spectrum", A).part(2),
    )
