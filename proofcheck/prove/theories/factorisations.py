"""The factors of a matrix. A claim that speaks of them is rewritten into them, and then multiplies out."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq, gap
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import inv
from proofcheck.prove.polynomials import zero_like
from proofcheck.prove.scope import Scope

_FACTORS = ("eigenbasis", "left_factor", "right_factor")
_OF_THE_WHOLE = frozenset({*_FACTORS, "eigenvectors", "top_left", "eigenvalue", "sigma", "norm_nuclear", "rank"})
"""The letters that a decomposition is made of, or whose theorems are about the matrix as the claim wrote it."""


def describe_eigenbasis(scope: Scope, letter: Term, matrix: Term, guide: Term) -> None:
    """It is orthogonal, and makes the matrix diagonal."""
    columns, rows, decomposed = scope.theorem("eigh", matrix, guide).parts()
    scope.add(columns)
    scope.add(rows)
    _rewrite_into_factors(scope, decomposed)


def describe_singular_factor(scope: Scope, letter: Term, matrix: Term, guide: Term) -> None:
    """Both factors have orthonormal columns, and with the singular values they make up the matrix."""
    if not scope.first_time("svd", matrix, guide):
        return
    *orthonormal, decomposed = scope.theorem("svd", matrix, guide).parts()
    for fact in orthonormal:
        scope.add(fact)
        scope.learn("orthogonal_rows", fact.formula.args[0].args[1])
    _rewrite_into_factors(scope, decomposed)


def _rewrite_into_factors(scope: Scope, decomposed: Fact) -> None:
    """Make `matrix == product of its factors` the rule that removes the largest word of the matrix."""
    algebra = scope.algebra
    reduced = scope.rewriter.reduce(algebra.normal(gap(decomposed.formula)))
    words = [m for m in reduced.poly.terms if m.word and not m.bound and not _factors_in(*m.word)]
    if not words:
        scope.add(decomposed)
        return
    largest = max(words, key=scope.rewriter.order)
    term, witness = algebra.term(reduced.poly), decomposed.gap - reduced.witness
    scale = algebra.monomial_term(largest._replace(word=()), ONE)
    if largest.scalars and scope.show_nonzero(scale):
        largest = largest._replace(scalars=())
        divided = scope.simplify(algebra.normal(inv(scale) * term))
        term, witness = algebra.term(divided.poly), inv(scale) * witness - divided.witness
    equation = combined(eq(term, zero_like(reduced.poly)), witness)
    scope.define(algebra.monomial_term(largest, reduced.poly.rows), equation)


def _factors_in(*terms: Term) -> set[Term]:
    return {part for part in subterms(*terms) if part.op in _FACTORS}


def would_bring_in_factors(letter: Term, argument: Term) -> bool:
    """Whether the letter must keep its argument, which rewriting would otherwise decompose again and again."""
    return letter.op in _OF_THE_WHOLE and not _factors_in(argument) <= _factors_in(*letter.args)


def describe_columns(scope: Scope, letter: Term, whole: Term, offset: Term, count: Term) -> None:
    """Beside a spectrum, which is a sum over basis vectors, some columns of the identity are such a sum too."""
    if scope.claim.mentions(*_FACTORS, "eigenvalues", "singular_values"):
        scope.define(letter, scope.conclude("slot_sum", offset, count, whole))


def describe_cholesky(scope: Scope, letter: Term, matrix: Term) -> None:
    """It is a lower triangular root, whose diagonal gives the determinant."""
    scope.learn("cholesky", matrix)
    if scope.claim.mentions("det") and (facts := scope.conclude("det_cholesky", matrix)):
        for fact in facts.parts():
            scope.add(fact)
