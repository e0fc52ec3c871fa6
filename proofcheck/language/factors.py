"""The factors of a matrix."""

from __future__ import annotations

from typing import Any

from proofcheck.core.terms import node
from proofcheck.language.expressions import Expr, term_of
from proofcheck.language.functions import public
from proofcheck.language.slips import written

cholesky = public("cholesky", "cholesky(S) is the lower triangular L with a positive diagonal and L @ L.T == S.")
tril = public("tril", "tril(A) is the lower triangle, with the diagonal.")
triu = public("triu", "triu(A) is the upper triangle, with the diagonal.")


def _factors(matrix: Any, *ops: str) -> tuple[Expr, ...]:
    return tuple(Expr(node(op, term_of(matrix))) for op in ops)


@written("U, s, V = svd(A); it is always thin, and A == U @ diag(s) @ V.T")
def svd(a: Any) -> tuple[Expr, ...]:
    """U, s and V, with min(m, n) columns and `A == U @ diag(s) @ V.T`. A claim must hold for each choice of them."""
    return _factors(a, "svd_left", "svd_values", "svd_right")


@written("Q, lam = eigh(S)")
def eigh(s: Any) -> tuple[Expr, ...]:
    """Q and the falling eigenvalues, with `S == Q @ diag(lam) @ Q.T`. A claim must hold for each choice of Q."""
    return _factors(s, "eigh_vectors", "eigh_values")


@written("Q, R = qr(A); it is always thin")
def qr(a: Any) -> tuple[Expr, ...]:
    """Q with orthonormal columns, and the upper triangular R with a positive diagonal, for independent columns."""
    return _factors(a, "qr_basis", "qr_triangle")
