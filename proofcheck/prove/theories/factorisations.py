"""The factors of a matrix. A claim that speaks of them is rewritten into them, and then multiplies out."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq, gap
from proofcheck.core.kernel.words import Poly
from proofcheck.core.terms import ONE, Term
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import inv
from proofcheck.prove.polynomials import diagonal_entries, upright_letters, zero_like
from proofcheck.prove.rewriting.rewriter import Reduced, Rewriter
from proofcheck.prove.scope import Scope
from proofcheck.prove.theories import inverses
from proofcheck.prove.theories.rotations import FACTORS, complete_rotations, factors_in

_SPECTRA = ("eigenvalues", "singular_values")
_OF_THE_WHOLE = frozenset({*FACTORS, "eigenvectors", "top_left", "eigenvalue", "sigma", "norm_nuclear", "rank"})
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
    complete_rotations(scope)
    _rewrite_into_factors(scope, decomposed)


def _rewrite_into_factors(scope: Scope, decomposed: Fact) -> None:
    """Make `matrix == product of its factors` the rule that removes the largest word of the matrix."""
    algebra = scope.algebra
    reduced = scope.simplify(algebra.normal(gap(decomposed.formula)))
    words = [m for m in reduced.poly.terms if m.word and not m.bound and not factors_in(*m.word)]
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


def rewritten_argument(scope: Scope, letter: Term, argument: Poly) -> Reduced:
    """An argument of a letter, rewritten. A decomposition is made of some letters, so it must stay out of those."""
    reduced = scope.simplify(argument)
    if reduced.steps and letter in upright_letters(reduced.poly):
        # The rule for the square of a root may run towards the root.
        return Reduced(argument, [])
    if not reduced.steps or letter.op not in _OF_THE_WHOLE:
        return reduced
    present = factors_in(*letter.args)
    if factors_in(scope.algebra.term(reduced.poly)) <= present:
        return reduced
    plain = Rewriter(scope.algebra, scope.symbols)
    plain.rules = [rule for rule in scope.rewriter.rules if factors_in(rule.fact.formula) <= present]
    return plain.reduce(argument)


def describe_inverse(scope: Scope, letter: Term, a: Term) -> None:
    """As any inverse, once it is known that an invertible diagonal of a spectrum has no zero."""
    if scope.claim.mentions(*_SPECTRA) and (entries := diagonal_entries(scope.algebra, a)):
        scope.learn("diagonal_regular", entries)
        scope.known.take_universals_at()
    inverses.describe_inverse(scope, letter, a)


def describe_columns(scope: Scope, letter: Term, whole: Term, offset: Term, count: Term) -> None:
    """Beside a spectrum, which is a sum over basis vectors, some columns of the identity are such a sum too."""
    if scope.claim.mentions(*FACTORS, *_SPECTRA):
        scope.define(letter, scope.conclude("slot_sum", offset, count, whole))


def describe_cholesky(scope: Scope, letter: Term, matrix: Term) -> None:
    """It is a lower triangular root, whose diagonal gives the determinant."""
    scope.learn("cholesky", matrix)
    if scope.claim.mentions("det") and (facts := scope.conclude("det_cholesky", matrix)):
        for fact in facts.parts():
            scope.add(fact)
