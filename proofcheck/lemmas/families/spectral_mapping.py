"""What makes a number an eigenvalue, and the spectra of multiples, shifts and inverses."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, invertible, lt, nonzero, not_, pd, psd
from proofcheck.core.terms import ONE
from proofcheck.lemmas.families.eigenvectors import eigenpair_of
from proofcheck.lemmas.families.entry_norms import modulus_of
from proofcheck.lemmas.families.singular_vectors import LEAST_SIDE
from proofcheck.lemmas.notation import (
    A,
    In,
    M,
    V,
    W,
    abs_,
    adjugate,
    det,
    each,
    eigenvalue,
    eye,
    i,
    index,
    inner,
    inv,
    log,
    n,
    nuclear,
    over,
    p,
    pinv,
    power,
    product,
    sigma,
    sqrtm,
    symmetric,
    t,
    total,
    trace,
    x,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import assumed, refuted, supposing


@lemma("an eigenvalue is a root", symmetric(A), eq(det(A - eigenvalue(A, i) * In), 0))
def eigenvalue_root(we: Proof) -> Reasons:
    pair = eigenpair_of(we, A, i)
    shifted = A - pair.value * In
    return (
        pair.vector.T @ we.use("adjugate", shifted).part(0).gap @ pair.vector,
        pair.vector.T @ adjugate(shifted) @ pair.stretched.gap,
        det(shifted) * pair.length.gap,
    )


_NO_EIGENVALUE = each(n, lambda r: not_(eq(eigenvalue(A, r), t)))


@lemma("every eigenvalue has a place", symmetric(A), eq(A @ x, t * x), lt(0, inner(x, x)), not_(_NO_EIGENVALUE))
def eigenvalue_found(we: Proof) -> Reasons:
    """Otherwise x would be orthogonal to every eigenvector."""
    we, place = we.assuming(_NO_EIGENVALUE), index("place", n)
    pair = eigenpair_of(we, A, place)
    differs = we.have(nonzero(pair.value - t), assumed(_NO_EIGENVALUE).at(place))
    by = differs, x.T @ pair.stretched.gap, pair.vector.T @ assumed(eq(A @ x, t * x)).gap
    orthogonal = we.use("cancel", pair.value - t, inner(x, pair.vector), by=by)
    no_length = over(place, inner(x, pair.vector) * orthogonal.gap), x.T @ we.use("spectral", A).part(1).gap @ x
    return supposing(_NO_EIGENVALUE, we.have(lt(0, 0), no_length))


@lemma("the eigenvalues of a shift", eq(eigenvalue(A + t * In, i), eigenvalue(A, i) + t))
def eigenvalue_shifted(we: Proof) -> Reasons:
    sides = we.use("eigenvalue_monotone", A + t * In, A, t, i), we.use("eigenvalue_monotone", A, A + t * In, -t, i)
    return we.use("antisymmetry", *we.goal.args, by=sides)


@lemma("the singular values of a multiple", eq(sigma(t * M, i), abs_(t) * sigma(M, i)))
def sigma_scaled(we: Proof) -> Reasons:
    squared, sign = we.use("sigma", M, i).parts()
    by = (
        [we.use("sigma", t * M, i), we.use("eigenvalue_scaled", M.T @ M, t * t, i, by=we.square(t))],
        [t * t * squared.gap, sigma(M, i) * sigma(M, i) * we.use("abs", t).part(0).gap],
        modulus_of(we, t) * sign.gap,
    )
    return we.use("equal_squares", *we.goal.args, by=by)


@lemma("the norm of a multiple", eq(nuclear(t * M), abs_(t) * nuclear(M)))
def nuclear_scaled(we: Proof) -> Reasons:
    return (
        [we.use("singular_sums", t * M).part(0), abs_(t) * we.use("singular_sums", M).part(0).gap],
        total(LEAST_SIDE, lambda r: we.use("sigma_scaled", M, t, r).gap),
    )


_SHIFTED = A + t * In


@lemma(
    "a shift by the eigenvalues",
    symmetric(A),
    pd(_SHIFTED),
    all_of(
        eq(trace(inv(_SHIFTED)), total(n, lambda r: inv(eigenvalue(A, r) + t))),
        eq(log(det(_SHIFTED)), total(n, lambda r: log(eigenvalue(A, r) + t))),
    ),
)
def resolvent_spectrum(we: Proof) -> Reasons:
    regular, resolvent = we.use("pd_det", _SHIFTED).part(0), inv(_SHIFTED)
    pair = eigenpair_of(we, A, index("place", n))
    value, vector = pair.value + t, pair.vector
    positive = we.use("eigenvalue_sign", _SHIFTED, pair.place), we.use("eigenvalue_shifted", A, t, pair.place)
    form = (
        inv(value) * (vector.T @ we.use("inverse", _SHIFTED, by=regular).part(0).gap @ vector + pair.length.gap)
        - inv(value) * (vector.T @ resolvent @ pair.stretched.gap)
        - inner(vector, resolvent @ vector) * we.use("inverse", value, by=positive).part(0).gap
    )
    values, determinant = product(n, lambda r: eigenvalue(A, r) + t), we.use("det_shifted", A, t)
    return (
        [over(pair.place, form), trace(resolvent @ we.use("spectral", A).part(1).gap)],
        we.under(log, det(_SHIFTED), values, determinant),
        we.use("log_of_product", *values.args, by=[determinant, regular]),
    )


@lemma("the singular values of the identity", eq(sigma(In, i), 1))
def sigma_identity(we: Proof) -> Reasons:
    return we.use("sigma_psd", In, i), we.use("eigenvalue_scalar", ONE, i, n)


@lemma("the nuclear norm of a semidefinite matrix", psd(A), eq(nuclear(A), trace(A)))
def nuclear_psd(we: Proof) -> Reasons:
    return we.use("nuclear_trace", A), trace(we.use("sqrtm_unique", A @ A, A).gap)


_ORTHONORMAL = eq(V.T @ V, eye(p))


@lemma("a rotation keeps the singular values", _ORTHONORMAL, eq(sigma(V @ W, i), sigma(W, i)))
def sigma_rotated(we: Proof) -> Reasons:
    same = we.under(lambda a: eigenvalue(a, i), W.T @ V.T @ V @ W, W.T @ W, W.T @ assumed(_ORTHONORMAL).gap @ W)
    return we.use("equal_squares", *we.goal.args, by=[same, we.use("sigma", V @ W, i), we.use("sigma", W, i)])


@lemma("a rotation keeps the nuclear norm", _ORTHONORMAL, eq(nuclear(V @ W), nuclear(W)))
def nuclear_rotated(we: Proof) -> Reasons:
    same = we.under(lambda a: trace(sqrtm(a)), W.T @ V.T @ V @ W, W.T @ W, W.T @ assumed(_ORTHONORMAL).gap @ W)
    return same, we.use("nuclear_trace", V @ W), we.use("nuclear_trace", W)


@lemma(
    "an eigenvector of an inverse",
    invertible(A),
    eq(A @ x, t * x),
    eq(inner(x, x), 1),
    all_of(nonzero(t), eq(inv(A) @ x, inv(t) * x)),
)
def inverse_eigenvector(we: Proof) -> Reasons:
    shrunk = we.use("inverse", A).part(0).gap @ x - inv(A) @ assumed(eq(A @ x, t * x)).gap
    vanishes = inner(x, inv(A) @ x) * assumed(eq(t, 0)).gap
    regular = refuted(eq(t, 0), ONE + x.T @ shrunk + assumed(eq(inner(x, x), 1)).gap - vanishes)
    return regular, inv(t) * shrunk, we.use("inverse", t, by=regular).part(0).gap * (inv(A) @ x)


@lemma("the singular values of a pseudo-inverse", invertible(M.T @ M), eq(sigma(pinv(M), i) * sigma(M, n + 1 - i), 1))
def sigma_pinv(we: Proof) -> Reasons:
    gram, mirrored = M.T @ M, n + 1 - i
    cancels, (restores, _, symmetric_, _) = we.use("inverse", gram).part(0).gap, we.use("penrose", M).parts()
    closed = inv(gram) @ M.T @ symmetric_.gap + inv(gram) @ restores.gap.T - cancels @ pinv(M)
    same = closed @ pinv(M).T + inv(gram) @ M.T @ closed.T + cancels @ inv(gram)
    first, second = we.use("sigma", pinv(M).T, i), we.use("sigma", M, mirrored)
    value = eigenvalue(gram, mirrored)
    by = (
        we.use("eigenvalue_inverse", gram, i, by=we.use("pd_invertible", gram, by=we.square(M))),
        value * we.under(lambda a: eigenvalue(a, i), pinv(M) @ pinv(M).T, inv(gram), same).gap,
        [value * first.part(0).gap, power(sigma(pinv(M), i), 2) * second.part(0).gap],
        first.part(1).gap * second.part(1).gap,
    )
    return we.use("equal_squares", *we.goal.args, by=by)
