"""Using the bounds on moments one after another. The goal is linear in each, with a coefficient of evident sign."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import gap, le, lt
from proofcheck.core.kernel.words import SCALAR, Poly
from proofcheck.core.terms import ONE, Term
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.polynomials import coefficient_of
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.squares.weights import linear_witness


def by_elimination(scope: Scope, goal: Term, moments: Sequence[Term]) -> Fact | None:
    """For a comparison of scalars. The moments are symbols, in the order in which they should go."""
    scope.known.load()
    if goal.op != "le":
        return None
    witness = _nonnegative(scope, scope.algebra.normal(gap(goal)), moments, Moments.MOST_ELIMINATED)
    return None if witness is None else combined(goal, witness)


def _nonnegative(scope: Scope, poly: Poly, moments: Sequence[Term], depth: int) -> Term | None:
    reduced = scope.simplify(poly)
    value = scope.algebra.term(reduced.poly)
    if fact := scope.show(le(0, value)):
        return fact.gap + reduced.witness
    if reduced.poly.terms and (linear := linear_witness(scope, reduced.poly, strict=False)):
        return linear + reduced.witness
    for moment in moments if depth else ():
        others = [other for other in moments if other is not moment]
        for factor, multiple, rest in _without(scope, value, moment):
            if witness := _nonnegative(scope, scope.algebra.normal(rest), others, depth - 1):
                theorem = scope.theorem("positive_factor", factor.formula.args[1], value)
                scaled = combined(theorem.formula.args[0].args[1], witness + multiple)
                return theorem.applied(factor, scaled).gap + reduced.witness
        if moment in value.free and _slope(scope, value, moment) is not None:
            break
    if depth == Moments.MOST_ELIMINATED:
        return None
    fact = scope.with_share(Moments.SHARE_OF_A_REST, lambda: scope.show(le(0, value), Effort.TRY))
    return fact and fact.gap + reduced.witness


def _slope(scope: Scope, value: Term, moment: Term) -> Term | None:
    """What the moment is multiplied by, if it occurs, and only so."""
    if moment not in value.free:
        return None
    slope = coefficient_of(scope.algebra, value, moment)
    return None if moment in scope.algebra.tidy(value - slope * moment).free | slope.free else slope


def _positive(scope: Scope, slope: Term) -> Fact | None:
    """A look does not see a product of known bounds that has been multiplied out, such as a variance over a level."""
    if fact := scope.show(lt(0, slope)):
        return fact
    terms = scope.algebra.normal(slope).terms
    if len(terms) < 2:
        return None
    lead, common, rest = scope.algebra.content(terms)
    for sign in (1, -1):
        first = scope.show(lt(0, sign * lead * scope.algebra.monomial_term(common, ONE)))
        if first and (second := scope.show(lt(0, sign * scope.algebra.term(Poly(rest))))):
            return combined(lt(0, slope), first.gap * second.gap)
    return None


def _without(scope: Scope, value: Term, moment: Term) -> Iterator[tuple[Fact, Term, Term]]:
    """A positive factor, a witness, and a rest without the moment: the factor times the value is their sum."""
    slope = _slope(scope, value, moment)
    for sign in (1, -1) if slope is not None else ():
        weight = slope and scope.show(le(0, sign * slope))
        # The latest bounds are the sharpest: signs come first.
        for bound in [each for each in scope.known.bounds[::-1] if each.poly.shape == SCALAR] if weight else ():
            reduced = scope.rewriter.reduce(bound.poly)
            known = scope.algebra.term(reduced.poly)
            own = None if scope.unbound_indices(bound.witness) else _slope(scope, known, moment)
            if weight and own and (factor := _positive(scope, sign * own)):
                multiple = weight.gap * (bound.witness - reduced.witness)
                yield factor, multiple, factor.formula.args[1] * value - weight.formula.args[1] * known
        if weight:
            return
