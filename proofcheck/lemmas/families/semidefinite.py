"""Definite and semidefinite matrices, and their square roots."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, invertible, le, lt, pd, psd
from proofcheck.lemmas.notation import (
    A,
    B,
    D,
    In,
    M,
    det,
    diag,
    hadamard,
    index,
    inv,
    kron,
    n,
    over,
    pinv,
    sqrtm,
    trace,
    unit,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import assumed


@lemma("a semidefinite matrix", psd(A), all_of(le(0, det(A)), psd(inv(A)), psd(pinv(A))))
def psd_det(we: Proof) -> Reasons:
    root, given = sqrtm(A), assumed(psd(A))
    square = we.under(det, root @ root, A, we.use("sqrtm", A))
    determinant = we.have(le(0, det(A)), square, we.use("det_product", root, root), we.square(det(root)))
    of_inverse = we.cases(
        eq(det(A), 0),
        lambda we: we.use("inverse_singular", A),
        lambda we: [we.use("inverse", A), we.form(inv(A), given)],
        goal=psd(inv(A)),
    )
    return determinant, of_inverse, we.use("penrose", A), we.form(pinv(A), given)


@lemma("a definite matrix", pd(A), all_of(lt(0, det(A)), pd(inv(A))))
def pd_det(we: Proof) -> Reasons:
    regular, signs = we.use("pd_part", A), we.use("psd_det", A)
    inverse_regular = we.use("one_sided", inv(A), A, by=we.use("inverse", A, by=regular))
    positive = we.use("pd_invertible", det(A), by=[signs, regular])
    return positive, we.use("pd_invertible", inv(A), by=[signs, inverse_regular])


@lemma("a definite form on independent columns", pd(D), invertible(M.T @ M), pd(M.T @ D @ M))
def pd_congruence(we: Proof) -> Reasons:
    form = M.T @ D @ M
    null = In - pinv(form) @ form
    on_null = trace(null.T @ we.use("penrose", form).part(0).gap)
    weighted = we.use("psd_null", D, M @ null, by=on_null)
    image = inv(D) @ weighted.gap - we.use("inverse", D, by=we.use("pd_part", D)).part(0).gap @ M @ null
    none = inv(M.T @ M) @ M.T @ image - we.use("inverse", M.T @ M).part(0).gap @ null
    return we.use("pd_invertible", form, by=[we.use("injective", form, by=none), we.form(M, assumed(pd(D)))])


@lemma("inversion reverses the order", pd(B), psd(A - B), psd(inv(B) - inv(A)))
def inverse_order(we: Proof) -> Reasons:
    def with_both_definite(we: Proof) -> Reasons:
        inverses = [we.use("inverse", a, by=we.use("pd_part", a)) for a in (A, B)]
        return we.form(inv(A), assumed(psd(A - B))), we.form(inv(B) - inv(A), assumed(pd(B))), *inverses

    return we.granting(we.have(pd(A)), with_both_definite)


@lemma(
    "semidefinite matrices pass through with their squares", psd(A), psd(D), eq(D @ D @ M, M @ A @ A), eq(D @ M, M @ A)
)
def squares_through(we: Proof) -> Reasons:
    """The difference X has `D X + X A == 0`, so both semidefinite forms vanish on it."""
    difference = D @ M - M @ A
    both_forms = trace(difference.T @ assumed(eq(D @ D @ M, M @ A @ A)).gap)
    left = we.use("psd_null", D, difference, by=[both_forms, trace(we.form(difference.T, assumed(psd(A))))])
    right = we.use("psd_null", A, difference.T, by=[both_forms, trace(we.form(difference, assumed(psd(D))))])
    return we.use("length_zero", difference, by=[trace(M.T @ left.gap), trace(M @ right.gap)])


@lemma("the root passes through", eq(D @ M, M @ A), psd(D), psd(A), eq(sqrtm(D) @ M, M @ sqrtm(A)))
def sqrtm_through(we: Proof) -> Reasons:
    return we.use("squares_through", sqrtm(A), sqrtm(D), M, by=[we.use("sqrtm", A), we.use("sqrtm", D)])


@lemma("the semidefinite root is unique", psd(B), eq(B @ B, A), eq(sqrtm(A), B))
def sqrtm_unique(we: Proof) -> Reasons:
    return we.use("squares_through", B, sqrtm(A), In, by=we.use("sqrtm", A, by=we.square(B)))


@lemma("a product of commuting semidefinite matrices", psd(A), psd(B), eq(A @ B, B @ A), psd(A @ B))
def psd_commuting(we: Proof) -> Reasons:
    commutes = sqrtm(A) @ we.use("sqrtm_through", A, A, B).gap
    return we.form(sqrtm(A), assumed(psd(B))), commutes, we.use("sqrtm", A).part(0).gap @ B


@lemma("Schur's product theorem", psd(A), psd(B), psd(hadamard(A, B)))
def schur_product(we: Proof) -> Reasons:
    root, column = sqrtm(A), index("column", n)
    squared = we.under(lambda a: hadamard(a, B), root @ root, A, we.use("sqrtm", A))
    return squared, over(column, we.form(diag(root @ unit(n, column)), assumed(psd(B))))


@lemma("a Kronecker product of semidefinite matrices", psd(A), psd(D), psd(kron(A, D)))
def psd_kron(we: Proof) -> Reasons:
    first, second = sqrtm(A), sqrtm(D)
    return (
        we.square(kron(first, second)),
        we.under(lambda a: kron(a, second @ second), first @ first, A, we.use("sqrtm", A)),
        we.under(lambda d: kron(A, d), second @ second, D, we.use("sqrtm", D)),
    )
