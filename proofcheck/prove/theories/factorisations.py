"""The defining facts of the factors of a matrix."""

from __future__ import annotations

from proofcheck.core.terms import Term
from proofcheck.prove.scope import Scope


def describe_eigenbasis(scope: Scope, letter: Term, matrix: Term, guide: Term) -> None:
    """It is orthogonal, and makes the matrix diagonal."""
    scope.learn("eigh", matrix, guide)


def describe_singular_factor(scope: Scope, letter: Term, matrix: Term, guide: Term) -> None:
    """Both factors have orthonormal columns, and with the singular values they make up the matrix."""
    if scope.first_time("svd", matrix, guide):
        scope.learn("svd", matrix, guide)


def describe_cholesky(scope: Scope, letter: Term, matrix: Term) -> None:
    """It is a lower triangular root."""
    scope.learn("cholesky", matrix)
