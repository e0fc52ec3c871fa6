"""The defining facts of inverses, pseudo-inverses and adjugates."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq, gap, invertible
from proofcheck.core.kernel.words import SCALAR, Poly, power_term
from proofcheck.core.terms import ONE, Term, node
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import eye, inner, inv, pinv, power
from proofcheck.prove.polynomials import diagonal_entries, is_square, is_symmetric
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.theories.small import adjugate_by_cofactors, is_written_out

_CRAMER = ("adjugate", "adjugate_slope", "adjugate_curvature")
"""Cramer's rule, by how often it is differentiated."""
_SIGN_PARTS = {"det": 0, "inv": 1, "pinv": 2}
"""Which part of `pd_det` and `psd_det` speaks of each function. `pd_det` has none for `pinv`."""


def inherit_sign(scope: Scope, function: str, a: Term) -> None:
    """Take in that the determinant, the inverse or the pseudo-inverse has the evident sign of the matrix."""
    if not is_symmetric(scope.algebra, scope.algebra.normal(a)):
        return
    facts = None if function == "pinv" else scope.conclude("pd_det", a)
    if facts is None:
        facts = scope.conclude("psd_det", a)
    if facts is not None:
        scope.add(facts.part(_SIGN_PARTS[function]))


def describe_inverse(scope: Scope, letter: Term, a: Term) -> None:
    """It cancels a matrix that is evidently invertible. That of a diagonal matrix is taken entry by entry."""
    if is_written_out(scope, a):
        scope.define(letter, scope.conclude("inverse_quotient", a))
        return
    laws, poly = scope.conclude("inverse", a), scope.algebra.normal(a)
    if a.op == "inv" and (facts := scope.conclude("one_sided", a, a.args[0])):
        scope.define(letter, facts.part(1))
        return
    if poly.shape != SCALAR and (entries := diagonal_entries(scope.algebra, a)):
        facts = scope.conclude("one_sided", a, node("diag", node("reciprocal", entries)))
        if facts is not None:
            scope.define(letter, facts.part(1))
    if laws is not None:
        scope.add(laws)
        if poly.shape == SCALAR:
            _cancel_against_negative_exponents(scope, letter, poly, laws.part(0))
        elif a.op == "power":
            _commute_with_base(scope, letter, laws)
    inherit_sign(scope, "inv", a)


def _cancel_against_negative_exponents(scope: Scope, letter: Term, denominator: Poly, law: Fact) -> None:
    """The rule for 1 / (1 + exp(t)) removes exp(t) beside it. Its multiple by exp(-t) removes that too."""
    for monomial in denominator.terms:
        if len(monomial.scalars) == 1 and monomial.scalars[0][0].op == "exp" and not monomial.bound:
            reciprocal = inv(power_term(*monomial.scalars[0]))
            scope.add(combined(eq(reciprocal * (letter * letter.args[0]), reciprocal), reciprocal * law.gap))


def _commute_with_base(scope: Scope, letter: Term, laws: Fact) -> None:
    """inv(A ** k) commutes with A, and is inv(A) ** k if that has come up."""
    base, exponent = letter.args[0].args
    witness = laws.part(0).gap @ base @ letter - letter @ base @ laws.part(1).gap
    scope.add(combined(eq(letter @ base, base @ letter), witness))
    if of_base := scope.conclude("inverse", base):
        all_but_one = letter @ power(base, exponent - 1)
        with scope.tentatively():
            cancelled = laws.part(0).gap @ inv(base) - all_but_one @ of_base.part(1).gap
            if scope.sizes.nonnegative(exponent - 1) and base in scope.algebra.shapes:
                scope.add(combined(eq(all_but_one, inv(base)), cancelled))
    if power(inv(base), exponent) in scope.letters:
        scope.learn("power_inverse", base, exponent)


def describe_pseudo_inverse(scope: Scope, letter: Term, a: Term) -> None:
    """The Penrose equations; and where the claim may imply a full rank, that it is an inverse on one side."""
    if scope.claim.mentions("rank", "det", "pd", "sigma"):
        scope.add(left_inverse(scope, a))
        scope.add(left_inverse(scope, a.T))
    scope.learn("penrose", a)
    inherit_sign(scope, "pinv", a)


def describe_vector_inverse(scope: Scope, letter: Term, a: Term) -> bool:
    """The pseudo-inverse of a column or a row that is evidently not zero is its transpose over its squared length."""
    rows, columns = scope.algebra.shape(a)
    if ONE not in (rows, columns) or not scope.may_cite("pinv_vector"):
        return False
    if not scope.show_nonzero(inner(a, a)):
        scope.progress.suggest_case(eq(inner(a, a), 0))
        return False
    fact = scope.conclude("pinv_vector", a if columns is ONE else a.T)
    if fact is not None and rows is ONE:
        fact = combined(eq(letter, fact.formula.args[1].T), fact.gap.T)
    return scope.define(letter, fact)


@if_available
def left_inverse(scope: Scope, a: Term, effort: Effort = Effort.LOOK) -> Fact | None:
    """That pinv(A) A = I, if A has full column rank: multiply A pinv(A) A = A by any left inverse of A."""
    height, width = scope.algebra.shape(a)
    laws, any_left_inverse = (scope.conclude("inverse", a) if height is width else None), inv(a)
    if laws is None:
        gram = a.T @ a
        if not scope.show(invertible(gram)) and not scope.sizes.rising(height + 1, width):
            scope.add(_invertible_gram(scope, a, effort))
        laws, any_left_inverse = scope.conclude("inverse", gram), inv(gram) @ a.T
    if laws is None:
        return None
    projector = pinv(a) @ a
    witness = any_left_inverse @ scope.theorem("penrose", a).part(0).gap - laws.part(0).gap @ (projector - eye(width))
    return combined(eq(projector, eye(width)), witness)


@if_available
def _invertible_gram(scope: Scope, a: Term, effort: Effort) -> Fact | None:
    """That A' A is invertible, from the rank of A."""
    if not scope.claim.mentions("rank", "sigma"):
        return None
    return scope.discharged(scope.theorem("rank_full", a).part(0), effort)


def describe_adjugate(scope: Scope, letter: Term, a: Term, *directions: Term) -> None:
    """Cramer's rule, which is solved for the letter if A is invertible. Further arguments make it a derivative."""
    if len(directions) >= len(_CRAMER):
        return
    if not directions and is_written_out(scope, a):
        scope.define(letter, adjugate_by_cofactors(scope, a))
        return
    cramer = scope.theorem(_CRAMER[len(directions)], a, *directions)
    if laws := scope.conclude("inverse", a):
        equation = cramer.parts()[0]
        value = (letter @ a - gap(equation.formula)) @ inv(a)
        scope.define(letter, combined(eq(letter, value), equation.gap @ inv(a) - letter @ laws.part(1).gap))
    elif not directions and a.op == "matmul" and is_square(scope.algebra, a.args[0]):
        scope.define(letter, scope.conclude("adjugate_product", *a.args))
    else:
        scope.add(cramer)
