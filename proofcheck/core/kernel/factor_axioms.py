"""The axioms that define the factors of a matrix and the p-norm. They join the table when one is first cited."""

from proofcheck.core.kernel.axioms import HALF, A, B, In, M, _axiom, _index, _var, exp, eye, log, m, n, sign, t, x
from proofcheck.core.kernel.formulas import all_of, eq, for_all, le, lt, pd
from proofcheck.core.meaning.algebra import least_side
from proofcheck.core.meaning.factors import cholesky, eigenbasis, left_factor, norm_p, right_factor, sum_of_powers, tril
from proofcheck.core.meaning.spectra import eigenvalues, singular_values
from proofcheck.core.meaning.structure import diag, entry
from proofcheck.core.terms import ONE, bind

_Q = eigenbasis(A, B)
_axiom(
    "eigh",
    "the eigenvalue decomposition",
    all_of(eq(_Q.T @ _Q, In), eq(_Q @ _Q.T, In), eq(HALF * (A + A.T), _Q @ diag(eigenvalues(A)) @ _Q.T)),
)

_GUIDE, _Ik = _var("N", m + n, least_side(M)), eye(least_side(M))
_U, _V = left_factor(M, _GUIDE), right_factor(M, _GUIDE)
_axiom(
    "svd",
    "the singular value decomposition",
    all_of(eq(_U.T @ _U, _Ik), eq(_V.T @ _V, _Ik), eq(M, _U @ diag(singular_values(M)) @ _V.T)),
)

_L, _place = cholesky(A), _index(ONE, n)
_axiom(
    "cholesky",
    "the Cholesky factor",
    pd(A),
    all_of(eq(_L @ _L.T, A), eq(tril(_L), _L), for_all(bind(_place, lt(0, entry(_L, _place, _place))))),
)

_TOTAL = sum_of_powers(x, t)
_axiom("norm_p", "the p-norm", le(1, t), eq(norm_p(x, t), sign(_TOTAL) * exp(log(_TOTAL) / t)))
