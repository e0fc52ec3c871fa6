"""The inequalities of determinants: Hadamard's, Minkowski's, and the concavity of the logarithm."""

from __future__ import annotations

from itertools import permutations

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.words import SCALAR, Poly
from proofcheck.core.terms import Term
from proofcheck.prove.notation import eye, inv
from proofcheck.prove.polynomials import atoms_of, is_symmetric, ratio, same_shape, same_value, scaled
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.theories.factors import coefficient_of_word


def gather_volumes(scope: Scope, goal: Poly) -> None:
    """At the matrices whose determinants the claim takes, where it has a product, a root or a logarithm too."""
    if not scope.claim.mentions("det") or not scope.first_time("volumes"):
        return
    algebra, matrices = scope.algebra, scope.claim.arguments("det")[: TheoremLimits.MATRICES_COMPARED]
    has_root = scope.claim.mentions("real_power", "any_power")
    for a in matrices:
        if scope.claim.mentions("product", "sum"):
            for gram in [a] if is_symmetric(algebra, algebra.normal(a)) else [a.T @ a, a @ a.T]:
                scope.learn("hadamard_determinant", gram)
        if scope.claim.mentions("trace") and (rest := algebra.tidy(a - eye(algebra.shape(a)[0]))).op != "add":
            scope.learn("det_above_trace", rest)
        if scope.claim.mentions("trace") and _has_size(scope, a) and (facts := scope.conclude("det_by_trace", a)):
            scope.add(facts.part(1 if scope.claim.mentions("log") else 2))
        if scope.claim.mentions("eigenvalue", "sigma") and scope.claim.mentions("power"):
            scope.learn("det_between", a)
        if has_root:
            scope.learn("det_root_tangent", a, eye(algebra.shape(a)[0]))
    for larger, smaller in permutations(matrices, 2) if not scope.claim.mentions("log") else ():
        has_form = goal.shape != SCALAR or any(atom.op == "loop" for atom in atoms_of(goal))
        if has_form and same_shape(algebra, larger, smaller):
            scope.learn("det_ratio", larger - smaller, smaller)
    for a, b, between in permutations(matrices, 3):
        if not (same_shape(algebra, a, b) and same_shape(algebra, a, between)):
            continue
        if has_root and same_value(algebra, a + b, between):
            scope.learn("minkowski_determinant", a, b)
        if scope.claim.mentions("log") and (weight := _weight(scope, between - b, a - b)):
            scope.learn("log_det_concave", a, b, weight, effort=Effort.TRY)


def _has_size(scope: Scope, a: Term) -> bool:
    """Whether the claim divides by the side of the matrix, as a mean of its eigenvalues does."""
    return inv(scope.algebra.shape(a)[0]) in scope.letters


def _weight(scope: Scope, part: Term, whole: Term) -> Term | None:
    """The scalar that the whole is multiplied by to give the part, if one plain word of it shows that."""
    algebra = scope.algebra
    for word, value in algebra.normal(whole).terms.items():
        if not word.scalars and not word.bound:
            weight = scaled(ratio(1, value), coefficient_of_word(scope, part, word.word))
            return weight if same_value(algebra, weight * whole, part) else None
    return None
