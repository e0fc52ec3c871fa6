"""What the norm of a difference says of two spectra, of their top eigenvectors, and of two roots."""

from __future__ import annotations

from itertools import permutations

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import eq, le
from proofcheck.core.kernel.words import Poly
from proofcheck.core.terms import ONE, ZERO, Term, node, number
from proofcheck.prove.facts import combined
from proofcheck.prove.notation import sandwich
from proofcheck.prove.polynomials import multiple_of_identity, same_shape, written_summands
from proofcheck.prove.scope import Scope
from proofcheck.prove.theories.rotations import orthonormal_words


def gather_perturbations(scope: Scope, goal: Poly) -> None:
    """At each sum or difference whose norm the claim takes."""
    if not scope.claim.mentions("eigenvalue", "sigma", "norm_nuclear") or not scope.first_time("perturbations"):
        return
    for matrix in dict.fromkeys(scope.claim.arguments("fro", "norm_nuclear")):
        if compare_spectra(scope, matrix):
            scope.learn("norms_ordered", matrix)
    for norm in scope.claim.terms("sigma") if scope.claim.mentions("eigenvalue") else ():
        if norm.args[1] is ONE:
            compare_spectra(scope, norm.args[0])
    for matrix in scope.claim.arguments("norm_nuclear"):
        # The change of a trace or of log det is an inner product with an inverse.
        for inverse in [letter for letter in scope.letters.named("inv") if same_shape(scope.algebra, letter, matrix)]:
            scope.learn("nuclear_dual", matrix, inverse)
            scope.learn("nuclear_dual", -matrix, inverse)
        parts = list(written_summands(matrix))
        if len(parts) == 2:
            scope.learn("nuclear_orthogonal", *parts)
    for a, b in permutations(scope.letters.named("sqrtm")[: TheoremLimits.MATRICES_COMPARED], 2):
        if scope.claim.mentions("norm_nuclear"):
            scope.learn("powers_stormer", a, b)
        if scope.claim.mentions("sigma") and a.args[1:] == b.args[1:] == ():
            scope.learn("sqrtm_perturbed", *a.args, *b.args, _floor(scope, *a.args), _floor(scope, *b.args))
    for value in scope.claim.terms("eigenvalue"):
        if value.args[1] is number(2):
            _bound_angles(scope, value.args[0])


def _floor(scope: Scope, matrix: Term) -> Term:
    """A t for which a hypothesis says that the matrix is above t I; or else its last eigenvalue."""
    for hypothesis in scope.known.facts:
        if (
            hypothesis in scope.context.parts
            and hypothesis.op in ("psd", "pd")
            and same_shape(scope.algebra, hypothesis.args[0], matrix)
        ):
            level = multiple_of_identity(scope.algebra, scope.algebra.normal(matrix - hypothesis.args[0]))
            if level and level is not ZERO:
                return level
    scope.learn("rayleigh", matrix)
    return node("eigenvalue", matrix, scope.algebra.shape(matrix)[0])


def compare_spectra(scope: Scope, change: Term) -> bool:
    """Weyl's inequality, where the change is that between a matrix with a spectral value and a simpler one."""
    algebra, is_found = scope.algebra, False
    values = scope.claim.terms("eigenvalue", "sigma")[: TheoremLimits.SPECTRAL_VALUES]
    for a, place in [value.args for value in values if value.op == "sigma"]:
        values += [node("eigenvalue", gram, place) for gram in (a.T @ a, a @ a.T)]
    for value, signed in [(value, signed) for value in values for signed in (change, -change)]:
        matrix, place = value.args
        if not same_shape(algebra, matrix, change):
            continue
        other = algebra.normal(matrix - signed)
        has_value = any(
            same_shape(algebra, each.args[0], matrix) and algebra.normal(each.args[0]) == other for each in values
        )
        if not has_value and any(monomial.word for monomial in other.terms):
            continue
        if value.op == "eigenvalue":
            is_found |= scope.learn("eigenvalue_perturbed", matrix, algebra.term(other), place)
        else:
            is_found |= scope.learn("sigma_sum", algebra.term(other), signed, place, ONE)
            scope.learn("sigma_sum", matrix, -signed, place, ONE)
    return is_found


def _bound_angles(scope: Scope, matrix: Term) -> None:
    """Below a top eigenvector lies the gap; so that of a matrix nearby is near it."""
    shape = scope.algebra.shape(matrix)[0], ONE
    vectors = [vector for vector in orthonormal_words(scope) if scope.algebra.shape(vector) == shape]
    others = [
        other
        for other in dict.fromkeys(scope.claim.arguments("eigenvalue"))
        if same_shape(scope.algebra, other, matrix)
    ]
    tops = [(other, vector) for other in others for vector in vectors if _note_top_form(scope, other, vector)]
    for top in [vector for other, vector in tops if other is matrix]:
        scope.learn("eigenvector_gap", matrix, top)
        for other, vector in tops:
            if other is not matrix and _note_smaller_form(scope, other, top, vector):
                scope.learn("davis_kahan", matrix, other, top, vector)
                scope.learn("norms_ordered", matrix - other)


def _note_top_form(scope: Scope, matrix: Term, vector: Term) -> bool:
    """Take in that the form of a unit vector reaches the first eigenvalue, if it evidently does."""
    value = node("eigenvalue", matrix, ONE)
    reaches = le(value, vector.T @ matrix @ vector)
    stretched, length = scope.show(eq(matrix @ vector, value * vector)), scope.show(eq(vector.T @ vector, 1))
    if stretched and length:
        scope.add(combined(reaches, vector.T @ stretched.gap + value * length.gap))
    return scope.show(reaches) is not None


def _note_smaller_form(scope: Scope, matrix: Term, vector: Term, top: Term) -> bool:
    """Take in that no unit vector has a larger form than a top eigenvector."""
    value = node("eigenvalue", matrix, ONE)
    bounds, length = scope.conclude("rayleigh", matrix), scope.show(eq(vector.T @ vector, 1))
    reaches = scope.show(le(value, top.T @ matrix @ top))
    if bounds and length and reaches:
        witness = sandwich(vector, bounds.part(0).gap) - value * length.gap + reaches.gap
        scope.add(combined(le(vector.T @ matrix @ vector, top.T @ matrix @ top), witness))
    return bool(bounds and length and reaches)
