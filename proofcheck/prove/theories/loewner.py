"""The theorems that make a matrix semidefinite, taken at the terms of a claim."""

from __future__ import annotations

from itertools import permutations

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import eq, psd
from proofcheck.core.kernel.words import SCALAR, UNIT, Poly
from proofcheck.core.terms import ZERO, Term
from proofcheck.prove.facts import combined
from proofcheck.prove.notation import eye, sandwich
from proofcheck.prove.polynomials import is_scalar, is_square, length, only_word, same_shape, same_value
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.theories.factors import coefficient_of_word

_PRODUCTS = {"hadamard": "schur_product", "kron": "psd_kron"}
_MONOTONE = {"sqrtm": "sqrtm_monotone", "logm": "logm_monotone", "det": "det_sum"}


def gather_loewner(scope: Scope, goal: Poly) -> None:
    """Products of semidefinite matrices, functions that keep or reverse the order, and projectors."""
    algebra = scope.algebra
    for term in scope.claim.terms(*_PRODUCTS):
        if all(is_square(algebra, factor) for factor in term.args) and scope.first_time("product", term):
            scope.learn(_PRODUCTS[term.op], *term.args)
    for function in _MONOTONE:
        _compare_values(scope, function)
    for root in [a for a in scope.claim.arguments("trace") if a.op == "sqrtm"]:
        identity = eye(algebra.shape(root)[0])
        scope.learn("cauchy_schwarz", identity, identity, root)
    for a in scope.claim.arguments("expm"):
        scope.learn("expm_tangent", a)
    if len(word := only_word(goal)) == 2:
        scope.learn("psd_commuting", *word)
    inverted = [term.args[0] for term in scope.claim.terms("inv") if not is_scalar(algebra, term)]
    for a, b in permutations(inverted[: TheoremLimits.MATRICES_COMPARED], 2):
        if same_shape(algebra, a, b) and length(algebra, a) > 1:
            scope.learn("inverse_order", a, b)
        elif same_shape(algebra, a, b):
            _reverse_multiples(scope, a, b)
    for letter in scope.letters.named("pinv"):
        if scope.first_time("projectors", letter):
            for projector in (letter.args[0] @ letter, letter @ letter.args[0]):
                add_if_projector(scope, eye(algebra.shape(projector)[0]) - projector)


def _reverse_multiples(scope: Scope, a: Term, b: Term) -> None:
    """Where a hypothesis compares multiples of two matrices, the same multiples of their inverses compare."""
    algebra = scope.algebra
    for hypothesis in [
        formula for formula in scope.known.facts if formula.op == "psd" and formula in scope.context.parts
    ]:
        (whole,) = hypothesis.args
        larger, smaller = (coefficient_of_word(scope, whole, only_word(algebra.normal(each))) for each in (a, b))
        if (
            same_shape(algebra, whole, a)
            and same_value(algebra, larger * a + smaller * b, whole)
            and larger is not ZERO
        ):
            scope.learn("inverse_order_scaled", a, b, larger, -smaller, effort=Effort.TRY)


def _compare_values(scope: Scope, function: str) -> None:
    """Of a monotone function, at each two of the claim's arguments and the identity whose order can be shown."""
    algebra, name = scope.algebra, _MONOTONE[function]
    matrices = scope.claim.arguments(function)[: TheoremLimits.MATRICES_COMPARED]
    if matrices:
        matrices.append(eye(algebra.shape(matrices[0])[0]))
    for larger, smaller in permutations(matrices, 2):
        is_comparable = same_shape(algebra, larger, smaller) and same_value(algebra, larger, larger.T)
        if is_comparable and scope.first_time(name, larger, smaller):
            # The theorem on determinants speaks of two summands.
            scope.learn(name, larger - smaller if function == "det" else larger, smaller, effort=Effort.TRY)


def add_if_projector(scope: Scope, matrix: Term) -> None:
    """Take in that a matrix is semidefinite, if it equals its own Gram matrix."""
    if same := scope.show(eq(matrix, matrix.T @ matrix), Effort.TRY):
        scope.add(combined(psd(matrix), sandwich(matrix, eye(scope.algebra.shape(matrix)[0])) + same.gap))


def gather_commuting_products(scope: Scope) -> None:
    """Products of semidefinite polynomials in one matrix, such as (λ I - A)(A - μ I) / A."""
    algebra = scope.algebra
    polys = [bound.poly for bound in scope.known.bounds if bound.poly.shape != SCALAR]
    matrices = dict.fromkeys(algebra.term(poly) for poly in polys if poly.terms.keys() != {UNIT})
    shifted = [a for a in matrices if any(not monomial.word for monomial in algebra.normal(a).terms)]
    shifted = shifted[: TheoremLimits.SHIFTED_BOUNDS]
    plain = [a for a in matrices if length(algebra, a) == 1][: TheoremLimits.MATRICES_COMPARED]
    for place, a in enumerate(shifted):
        for b in shifted[place + 1 :] + plain:
            if not same_shape(algebra, a, b) or not scope.first_time("commuting", a, b):
                continue
            if scope.learn("psd_commuting", a, b) and b in shifted:
                for c in plain:
                    if c.op == "inv" and same_shape(algebra, c, a):
                        scope.learn("psd_commuting", a @ b, c)
