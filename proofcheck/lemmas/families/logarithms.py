"""The exponential and the logarithm of symmetric matrices, and the inequalities of determinants."""

from __future__ import annotations

from fractions import Fraction

from proofcheck.core.kernel.formulas import all_of, eq, le, nonzero, pd, psd
from proofcheck.core.terms import Term
from proofcheck.lemmas.families.eigenvectors import Eigenpair, along, eigenpair_of, on_each_eigenvector
from proofcheck.lemmas.notation import (
    A,
    B,
    D,
    In,
    M,
    det,
    eigenvectors,
    exp,
    expm,
    index,
    inv,
    log,
    logm,
    m,
    matrix,
    n,
    over,
    s,
    sqrtm,
    symmetric,
    t,
    trace,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons, Script
from proofcheck.prove.facts import assumed

_WEIGHT = matrix("w")


@lemma("the exponential lies above its tangent", symmetric(A), psd(expm(A) - In - A))
def expm_tangent(we: Proof) -> Reasons:
    def above_tangent(pair: Eigenpair) -> Term:
        exponential = we.use("expm_through", pair.value, A, pair.vector, by=pair.stretched)
        tangent = along(pair.vector, we.use("exp", pair.value).part(1))
        return tangent + (exponential.gap - pair.stretched.gap) @ pair.vector.T

    return on_each_eigenvector(we, A, expm(A) - In - A, above_tangent)


@lemma("the exponential of a symmetric matrix", symmetric(A), pd(expm(A)))
def expm_definite(we: Proof) -> Reasons:
    half = Fraction(1, 2) * A
    semidefinite = we.use("expm_sum", half, half), we.square(expm(half))
    return we.use("pd_invertible", expm(A), by=[semidefinite, we.use("expm_det", A), we.use("exp", trace(A))])


@lemma("the exponential takes no value twice", eq(exp(s) * _WEIGHT, exp(t) * _WEIGHT), eq(s * _WEIGHT, t * _WEIGHT))
def exp_injective_weighted(we: Proof) -> Reasons:
    def if_weighty(we: Proof) -> Reasons:
        equal = we.use("cancel", _WEIGHT, exp(s) - exp(t))
        return _WEIGHT * we.use("exp_injective", s, t, by=equal).gap

    return we.cases(eq(_WEIGHT, 0), lambda we: (s - t) * assumed(eq(_WEIGHT, 0)).gap, if_weighty)


@lemma(
    "symmetric matrices pass through with their exponentials",
    symmetric(A),
    symmetric(D),
    eq(expm(D) @ M, M @ expm(A)),
    eq(D @ M, M @ A),
)
def exponentials_through(we: Proof) -> Reasons:
    """Between an eigenvector of each, M vanishes or the two eigenvalues are equal."""
    of_d, of_a = eigenpair_of(we, D, index("row", m)), eigenpair_of(we, A, index("column", n))
    left, right = of_d.vector, of_a.vector
    exponentials = (
        left.T @ assumed(eq(expm(D) @ M, M @ expm(A))).gap @ right,
        we.use("expm_through", of_d.value, D, left, by=of_d.stretched).gap.T @ M @ right,
        left.T @ M @ we.use("expm_through", of_a.value, A, right, by=of_a.stretched).gap,
    )
    equal = we.use("exp_injective_weighted", of_d.value, of_a.value, left.T @ M @ right, by=exponentials)
    entry = equal.gap + of_d.stretched.gap.T @ M @ right - left.T @ M @ of_a.stretched.gap
    difference, vectors = D @ M - M @ A, eigenvectors(A)
    return (
        over(of_d.place, over(of_a.place, entry * (left @ right.T))),
        we.use("spectral", D).part(1).gap @ difference @ vectors @ vectors.T,
        difference @ we.use("spectral", A).part(1).gap,
    )


@lemma("the logarithm passes through", eq(D @ M, M @ A), pd(D), pd(A), eq(logm(D) @ M, M @ logm(A)))
def logm_through(we: Proof) -> Reasons:
    undone = we.use("expm_logm", D).gap @ M, M @ we.use("expm_logm", A).gap
    return we.use("exponentials_through", logm(A), logm(D), M, by=undone)


@lemma("the exponential of a symmetric matrix", symmetric(A), all_of(pd(expm(A)), eq(logm(expm(A)), A)))
def expm_symmetric(we: Proof) -> Reasons:
    definite = we.use("expm_definite", A)
    return definite, we.use("exponentials_through", A, logm(expm(A)), In, by=we.use("expm_logm", expm(A), by=definite))


@lemma("the logarithm", pd(A), all_of(eq(expm(logm(A)), A), eq(trace(logm(A)), log(det(A)))))
def logm_(we: Proof) -> Reasons:
    undone, total = we.use("expm_logm", A), trace(logm(A))
    determinants = we.under(det, expm(logm(A)), A, undone), we.use("expm_det", logm(A))
    return undone, we.under(log, exp(total), det(A), determinants), we.use("log_exp", total)


@lemma("the power one half", pd(A), eq(expm(Fraction(1, 2) * logm(A)), sqrtm(A)))
def real_power_half(we: Proof) -> Reasons:
    half = Fraction(1, 2) * logm(A)
    by = we.use("expm_definite", half), we.use("expm_sum", half, half), we.use("expm_logm", A)
    return we.use("sqrtm_unique", A, expm(half), by=by)


_WHITENING = inv(sqrtm(B))


@lemma(
    "whitening by the inverse root",
    pd(B),
    all_of(
        eq(_WHITENING @ B @ _WHITENING, In),
        eq(_WHITENING @ _WHITENING, inv(B)),
        eq(det(_WHITENING @ A @ _WHITENING) * det(B), det(A)),
    ),
)
def whitening(we: Proof) -> Reasons:
    root, squared = sqrtm(B), we.use("sqrtm", B).part(0)
    of_square = we.have(
        eq(det(root) * det(root), det(B)), we.under(det, root @ root, B, squared), we.use("det_product", root, root)
    )
    regular = we.use("factor", det(root), det(root), by=[of_square, we.use("pd_part", B)])
    left, right = we.use("inverse", root, by=regular).parts()
    white = _WHITENING @ A @ _WHITENING
    return (
        [_WHITENING @ squared.gap @ _WHITENING, left.gap @ root @ _WHITENING, right],
        [we.under(inv, root @ root, B, squared), we.use("inverse_product", root, root)],
        we.under(det, root @ white @ root, A, right.gap @ A @ _WHITENING @ root, A @ left.gap),
        we.use("det_product", root @ white, root),
        det(root) * we.use("det_product", root, white).gap,
        det(white) * of_square.gap,
    )


@lemma("log det lies below its tangents", pd(A), pd(B), le(log(det(A)) + n, log(det(B)) + trace(inv(B) @ A)))
def log_det_tangent(we: Proof) -> Reasons:
    """It is the trace of `expm_tangent`, at the logarithm of A whitened by B."""
    white = _WHITENING @ A @ _WHITENING
    _, squared, determinants = we.use("whitening", A, B).parts()
    product = we.have(nonzero(det(white) * det(B)), determinants, we.use("pd_part", A))
    regular = we.use("factor", det(white), det(B), by=product)
    definite = we.use("pd_invertible", white, by=[we.form(_WHITENING, assumed(pd(A))), regular])
    undone, logarithms = we.use("logm", white, by=definite).parts()
    return (
        [trace(we.use("expm_tangent", logm(white)).gap), trace(undone.gap), logarithms, trace(squared.gap @ A)],
        we.use("log_product", det(white), det(B), by=product),
        we.under(log, *determinants.formula.args, determinants),
    )


@lemma("the determinant is superadditive", psd(A), pd(B), le(1, n), le(det(A) + det(B), det(A + B)))
def det_sum_definite(we: Proof) -> Reasons:
    white = _WHITENING @ A @ _WHITENING
    identity, _, of_a = we.use("whitening", A, B).parts()
    bound = we.use("det_plus_identity", white, by=we.form(_WHITENING, assumed(psd(A))))
    return (
        bound.gap * we.use("psd_det", B).part(0).gap,
        det(B) * we.under(det, _WHITENING @ (A + B) @ _WHITENING, white + In, identity).gap,
        we.use("whitening", A + B, B).part(2),
        of_a,
    )


@lemma("the determinant is superadditive", psd(A), psd(B), le(1, n), le(det(A) + det(B), det(A + B)))
def det_sum(we: Proof) -> Reasons:
    def if_regular(definite: Term, other: Term) -> Script:
        return lambda we: we.use("det_sum_definite", other, definite, by=we.use("pd_invertible", definite))

    def if_singular(we: Proof) -> Reasons:
        return we.cases(eq(det(B), 0), lambda we: we.use("psd_det", A + B), if_regular(B, A))

    return we.cases(eq(det(A), 0), if_singular, if_regular(A, B))
