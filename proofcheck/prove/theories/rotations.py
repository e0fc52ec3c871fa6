"""Matrices with orthonormal columns, and the theorems of the Procrustes problem."""

from __future__ import annotations

from itertools import product

from proofcheck.core.kernel.formulas import le
from proofcheck.core.kernel.words import SCALAR, UNIT, Poly
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.prove.facts import combined
from proofcheck.prove.notation import nuclear
from proofcheck.prove.polynomials import (
    is_square,
    product_of,
    same_shape,
    same_value,
)
from proofcheck.prove.scope import Scope
from proofcheck.prove.theories.factors import left_factors

FACTORS = ("eigenbasis", "left_factor", "right_factor")


def factors_in(*terms: Term) -> set[Term]:
    """The orthonormal factors of decompositions among their parts."""
    return {part for part in subterms(*terms) if part.op in FACTORS}


def orthonormal_words(scope: Scope) -> list[Term]:
    """Each word V for which a rule says that V' V is the identity."""
    found = []
    for rule in scope.rewriter.current_rules():
        word, terms = rule.lead.word, rule.poly.terms
        if rule.poly.shape == SCALAR and len(rule.lead.scalars) == 1 and rule.lead.scalars[0][0].op == "loop":
            word = rule.lead.scalars[0][0].args
        half = word[len(word) // 2 :]
        is_gram = bool(word) and scope.algebra.reversed(half) + half == word
        if is_gram and len(terms) == 2 and terms.get(UNIT) == -terms[rule.lead]:
            found.append(product_of(half))
    return [columns for columns in found if not scope.unbound_indices(columns)]


def gather_rotations(scope: Scope, goal: Poly) -> None:
    """The inner product with orthonormal columns is at most the nuclear norm; to reach that, they must be aligned."""
    for letter in scope.letters.named("norm_nuclear"):
        if scope.unbound_indices(letter) or not scope.first_time("rotations", letter):
            continue
        complete_rotations(scope)
        written = [columns for columns in orthonormal_words(scope) if not factors_in(columns)]
        for columns, matrix in product(written, (letter.args[0], letter.args[0].T)):
            _bound_projection(scope, columns, matrix)
            if same_shape(scope.algebra, columns, matrix):
                for signed in (matrix, -matrix):
                    scope.learn("nuclear_bound", signed, columns, ONE)
                    scope.learn("procrustes_aligned", signed, columns)
                    scope.learn("procrustes_reached", signed, columns)


def _bound_projection(scope: Scope, columns: Term, matrix: Term) -> None:
    """The nuclear norm of V' X is at most that of X."""
    for head, rest in left_factors(scope, scope.algebra.normal(matrix)):
        if same_value(scope.algebra, head, columns.T) and (short := scope.conclude("sigma_at_most", columns, ONE)):
            whole = scope.algebra.term(rest)
            sign, bound = (
                scope.theorem("nuclear_attained", whole).part(1),
                scope.theorem("nuclear_product", head, whole),
            )
            scope.add(combined(le(nuclear(matrix), nuclear(whole)), bound.gap + short.gap * sign.gap))


def complete_rotations(scope: Scope) -> None:
    """A square matrix with orthonormal columns has orthonormal rows."""
    for columns in orthonormal_words(scope):
        if is_square(scope.algebra, columns) and scope.first_time("rows", columns):
            scope.learn("orthogonal_rows", columns)
