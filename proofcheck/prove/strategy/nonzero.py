"""Showing that a scalar is not zero, and that a matrix is invertible."""

from __future__ import annotations

from proofcheck.budgets.prover import ProofShares
from proofcheck.core.kernel.formulas import eq, pd
from proofcheck.core.kernel.words import Poly
from proofcheck.core.symbols import has_matrices
from proofcheck.core.terms import ONE, Term, number
from proofcheck.prove.facts import Fact, assumed, combined, refuted, supposing
from proofcheck.prove.notation import det, inv, power
from proofcheck.prove.polynomials import base_and_count, is_scalar, is_symmetric, same_value
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.scope.knowledge import Nonzero


def evidently_nonzero(scope: Scope, scalar: Term) -> Fact | None:
    """Without search: from what is known not to be zero, from a strict sign, or factor by factor."""
    poly, vanishes = scope.algebra.normal(scalar), eq(scalar, 0)
    for known in scope.known.nonzeros:
        if known.poly.terms.keys() == poly.terms.keys() and (fact := scope.known.nonzero_multiple(known, scalar)):
            return fact
    if scalar.op == "det" and not is_scalar(scope.algebra, scalar.args[0]):
        if positive := _positive_determinant(scope, scalar.args[0]):
            return refuted(vanishes, positive.gap - assumed(vanishes).gap)
        if not _may_be_known_invertible(scope, scalar.args[0]):
            return None
    if fact := _of_free_power(scope, scalar, poly):
        return fact
    for sign in (1, -1):
        if positive := scope.show_positive(sign * scalar):
            return refuted(vanishes, positive.gap - sign * assumed(vanishes).gap)
    for known in list(scope.known.nonzeros):
        if not scope.unbound_indices(known.fact.proof) and (fact := scope.known.nonzero_multiple(known, scalar)):
            return fact
    return _by_reciprocal(scope, scalar)


def _of_free_power(scope: Scope, scalar: Term, poly: Poly) -> Fact | None:
    """If it is a power, with an exponent that is no number, of a scalar that is not zero."""
    atom = scope.algebra.term(poly)
    if atom.op != "power" or atom.args[1].op == "number":
        return None
    fact = scope.conclude("power_nonzero", *atom.args)
    return None if fact is None else scope.known.nonzero_multiple(Nonzero(poly, fact), scalar)


@if_available
def _positive_determinant(scope: Scope, matrix: Term) -> Fact | None:
    """If the matrix is evidently definite."""
    if not is_symmetric(scope.algebra, scope.algebra.normal(matrix)):
        return None
    definite = scope.show(pd(matrix))
    return None if definite is None else scope.theorem("pd_det", matrix).applied(definite).part(0)


def _may_be_known_invertible(scope: Scope, matrix: Term) -> bool:
    """Expanding a determinant is dear, and in vain unless something that could help is known of each symbol in it."""
    sources = [known.fact.formula for known in scope.known.nonzeros]
    sources += [formula for formula in scope.context.parts if formula.op in ("pd", "eq")]
    constrained = {symbol for source in sources for symbol in source.free}
    return set(filter(has_matrices, matrix.free)) <= constrained or bool(scope.letters.named("expm"))


def _by_reciprocal(scope: Scope, scalar: Term) -> Fact | None:
    """If no factor is zero, the product of their reciprocals times the scalar is 1."""
    algebra, reduced = scope.algebra, scope.simplify(scope.algebra.normal(scalar)).poly
    if not reduced.terms:
        return None
    coefficient, common, rest = algebra.content(reduced.terms)
    reciprocal = inv(number(coefficient))
    for factor, count in [*[base_and_count(*pair) for pair in common.scalars], (algebra.term(Poly(rest)), 1)]:
        base = factor.args[0] if factor.op == "inv" else factor
        is_never_zero = base is ONE or base.op == "exp"
        if not is_never_zero and (same_value(algebra, base, scalar) or not scope.show_nonzero(base)):
            return None
        reciprocal *= power(inv(factor), count)
    is_one, vanishes = scope.show(eq(scalar * reciprocal, 1)), eq(scalar, 0)
    return None if is_one is None else refuted(vanishes, ONE + is_one.gap - reciprocal * assumed(vanishes).gap)


def nonsingular(scope: Scope, matrix: Term, effort: Effort) -> Fact | None:
    """That a determinant is not zero: by the rank, or by a definite symmetric part."""
    if is_scalar(scope.algebra, matrix):
        return None
    if scope.claim.mentions("rank", "sigma") and (fact := _by_full_rank(scope, matrix)):
        return fact
    if effort is Effort.ALL and not same_value(scope.algebra, matrix, matrix.T):
        return scope.with_share(ProofShares.DEFINITE_PART, lambda: scope.conclude("pd_part", matrix, effort=effort))
    return None


@if_available
def _by_full_rank(scope: Scope, matrix: Term) -> Fact | None:
    """Full rank makes M' M invertible, and its determinant is a multiple of that of M."""
    gram_is_invertible = scope.discharged(scope.theorem("rank_full", matrix).part(0), Effort.TRY)
    if gram_is_invertible is None:
        return None
    vanishes = eq(det(matrix), 0)
    witness = scope.theorem("det_product", matrix.T, matrix).gap + det(matrix) * assumed(vanishes).gap
    return supposing(vanishes, gram_is_invertible.applied(combined(gram_is_invertible.formula.args[0], witness)))
