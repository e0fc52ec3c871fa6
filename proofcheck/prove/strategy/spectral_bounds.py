"""Bounding an eigenvalue through the Loewner order, and a singular value through its Gram matrix."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import le
from proofcheck.core.kernel.words import SCALAR, Monomial, Number, Poly, magnitude
from proofcheck.core.terms import ONE, ZERO, Term
from proofcheck.prove.facts import combined
from proofcheck.prove.notation import eye
from proofcheck.prove.polynomials import atoms_of, is_symmetric, ratio, same_shape, scaled
from proofcheck.prove.scope import Effort, Scope, if_available


def by_loewner_order(scope: Scope, poly: Poly) -> Term | None:
    """A witness that a scalar is nonnegative, by solving it for an eigenvalue or a singular value."""
    whole = scope.algebra.term(poly)
    if poly.shape != SCALAR:
        return None
    coefficients = _eigenvalue_coefficients(poly)
    for eigenvalue, value in coefficients.items():
        for other in [*_larger_eigenvalues(scope, eigenvalue, coefficients), None]:
            if witness := _eigenvalue_bound(scope, whole, eigenvalue, value, other):
                return witness
    for atom in dict.fromkeys(atoms_of(poly)):
        if atom.op == "sigma" and (witness := _solved_for_singular_value(scope, poly, whole, atom)):
            return witness
    return None


def _eigenvalue_coefficients(poly: Poly) -> dict[Term, Number]:
    """The eigenvalues that are monomials by themselves, with their coefficients."""
    found = {}
    for monomial, value in poly.terms.items():
        if len(monomial.scalars) == 1 and not monomial.bound:
            ((atom, exponent),) = monomial.scalars
            if atom.op == "eigenvalue" and exponent == 1:
                found[atom] = value
    return found


def _larger_eigenvalues(scope: Scope, eigenvalue: Term, coefficients: dict[Term, Number]) -> list[Term]:
    """If it is subtracted: the eigenvalues at the same place of other matrices that are added as often."""
    (matrix, place), value = eigenvalue.args, coefficients[eigenvalue]
    opposite = [other for other in coefficients if value < 0 and coefficients[other] == -value]
    return [other for other in opposite if other.args[1] is place and same_shape(scope.algebra, other.args[0], matrix)]


@if_available
def _eigenvalue_bound(scope: Scope, whole: Term, eigenvalue: Term, value: Number, other: Term | None) -> Term | None:
    """A <= B + t I gives the same for their eigenvalues. B is the other's matrix or 0, and t the rest of the whole."""
    matrix, place = eigenvalue.args
    size, is_subtracted = scope.algebra.shape(matrix)[0], value < 0
    other_matrix, other_value = (ZERO * eye(size), ZERO) if other is None else (other.args[0], other)
    low, high, sign = (matrix, other_matrix, 1) if is_subtracted else (other_matrix, matrix, -1)
    slack = scope.algebra.tidy(ratio(1, magnitude(value)) * whole + sign * (eigenvalue - other_value))
    fact = scope.conclude("eigenvalue_monotone", low, high, slack, place, effort=Effort.ALL)
    if fact is None:
        return None
    zero = scope.theorem("eigenvalue_scalar", ZERO, place, size).gap if other is None else ZERO
    return scaled(magnitude(value), fact.gap + (-zero if is_subtracted else zero))


def _solved_for_singular_value(scope: Scope, poly: Poly, whole: Term, sigma: Term) -> Term | None:
    """Where the singular value, or its square, is one monomial and occurs in no other."""
    algebra = scope.algebra
    for exponent, value in ((1, sigma), (2, sigma * sigma)):
        own = Monomial((), ((sigma, exponent),))
        if own not in poly.terms or any(m != own and sigma in dict(m.scalars) for m in poly.terms):
            continue
        coefficient = poly.terms[own]
        bound = algebra.tidy(algebra.tidy(value) - ratio(1, coefficient) * whole)
        if witness := _singular_value_bound(scope, sigma, bound, is_squared=exponent == 2, is_upper=coefficient < 0):
            return scaled(magnitude(coefficient), witness)
    return None


@if_available
def _singular_value_bound(scope: Scope, sigma: Term, bound: Term, *, is_squared: bool, is_upper: bool) -> Term | None:
    """The witness that the largest singular value is at most the bound, or the least at least; or their squares."""
    a, place = sigma.args
    is_norm = is_upper and place is ONE and not is_squared
    if is_norm and is_symmetric(scope.algebra, scope.algebra.normal(a)):
        between = scope.conclude("sigma_between", a, bound, effort=Effort.ALL)
        if between is not None:
            return between.gap
    square = bound if is_squared else bound * bound
    for matrix in (a, a.T):
        size, gram = scope.algebra.shape(matrix)[1], matrix.T @ matrix
        if place is not (ONE if is_upper else size):
            continue
        compared = (gram, ZERO * eye(size), square) if is_upper else (ZERO * eye(size), gram, -square)
        fact = scope.conclude("eigenvalue_monotone", *compared, place, effort=Effort.ALL)
        if fact is None:
            continue
        definition, nonnegative = scope.theorem("sigma", matrix, place).parts()
        zero = definition.gap - scope.theorem("eigenvalue_scalar", ZERO, place, size).gap
        witness = fact.gap + (zero if is_upper else -zero)
        if is_squared:
            return witness
        sign = scope.show(le(0, bound), Effort.TRY) if is_upper else combined(le(0, sigma), nonnegative.gap)
        theorem = scope.theorem("squares", sigma, bound) if is_upper else scope.theorem("squares", bound, sigma)
        return None if sign is None else theorem.applied(sign, combined(theorem.formula.args[0].args[1], witness)).gap
    return None
