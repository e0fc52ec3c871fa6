"""Matrices that keep the orientation."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import le, lt, pd
from proofcheck.core.terms import ZERO
from proofcheck.lemmas.notation import A, In, det, sigma, sqrtm
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import assumed


@lemma("a definite symmetric part", pd(A + A.T), lt(0, det(A)))
def det_definite_part(we: Proof) -> Reasons:
    """With the root R of A' A, the invertible B = A + R has A' B = B' R. So A has the determinant of R."""
    root = sqrtm(A.T @ A)
    squared, semidefinite = we.use("sqrtm", A.T @ A, by=we.square(A)).parts()
    symmetric = we.use("psd_symmetric", root, by=semidefinite)
    shifted = A + root
    regular = we.use("pd_part", shifted, by=[assumed(pd(A + A.T)), semidefinite, semidefinite.gap.T])
    products = we.use("det_product", A.T, shifted), we.use("det_product", shifted.T, root)
    equal = we.under(det, A.T @ shifted, shifted.T @ root, squared, symmetric.gap @ root)
    same_det = we.use("cancel", det(shifted), det(A) - det(root), by=[regular, equal, *products])
    not_negative = we.use("psd_det", root, by=semidefinite).part(0)
    signed = we.have(le(0, det(A)), same_det, not_negative)

    def at_most_zero(we: Proof) -> Reasons:
        return we.use("pd_part", A), we.use("antisymmetry", det(A), ZERO, by=[signed, we.use("not_lt", ZERO, det(A))])

    return we.contradiction(we.goal, at_most_zero)


@lemma("a small change of the identity", lt(sigma(A, 1), 1), lt(0, det(In + A)))
def det_near_identity(we: Proof) -> Reasons:
    room = assumed(lt(sigma(A, 1), 1)).gap * In
    return we.use("det_definite_part", In + A, by=[we.use("sigma_symmetric", -A), room])
