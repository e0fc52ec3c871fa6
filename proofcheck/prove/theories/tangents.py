"""Convexity: the exponential lies above its tangents, and log det below its own."""

from __future__ import annotations

from itertools import combinations

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import pd
from proofcheck.core.kernel.words import Monomial, Poly, Terms
from proofcheck.core.terms import Term
from proofcheck.prove.notation import eye
from proofcheck.prove.polynomials import same_shape
from proofcheck.prove.scope import Scope


def gather_tangents(scope: Scope, goal: Poly) -> None:
    """1 + t <= exp(t) at the logarithms, the exponents and their differences; and the same for log det."""
    letters = scope.letters
    if not letters.named("exp", "log") or not scope.first_time("tangents", scope.algebra.term(goal)):
        return
    logarithms = letters.named("log")[: TheoremLimits.TANGENT_POINTS]
    points = [letter.args[0] for letter in letters.named("exp")][: TheoremLimits.TANGENT_POINTS]
    if logarithms and not scope.claim.terms("det"):
        points = logarithms + points
    points += [a - b for a, b in combinations(points, 2)][: TheoremLimits.TANGENT_DIFFERENCES]
    if scope.may_cite("exp"):
        for point in _weighted_logarithms(scope, goal):
            scope.add(scope.theorem("exp", -point).part(1))
        for point in points:
            scope.add(scope.theorem("exp", point).part(1))
            scope.add(scope.theorem("exp", -point).part(1))
    if logarithms:
        _gather_log_det(scope)


def _weighted_logarithms(scope: Scope, goal: Poly) -> list[Term]:
    """For Jensen's inequality with weights w[i] that sum to 1: all that the goal multiplies one weight by, with the
    logarithms that stand outside the sum."""
    algebra = scope.algebra
    outside = {m: value for m, value in goal.terms.items() if not m.bound and [a.op for a, _ in m.scalars] == ["log"]}
    cofactors: dict[Term, Terms] = {}
    for monomial, value in goal.terms.items():
        if len(monomial.bound) == 1 and not monomial.word:
            for weight, exponent in monomial.scalars:
                if exponent == 1 and weight.op != "log" and monomial.bound[0] in weight.free:
                    rest = tuple(pair for pair in monomial.scalars if pair[0] is not weight)
                    cofactors.setdefault(weight, dict(outside))[Monomial((), rest)] = value
    points = [algebra.term(Poly(terms)) for terms in cofactors.values() if outside and len(terms) > len(outside) + 1]
    return points[: TheoremLimits.TANGENT_POINTS]


def _gather_log_det(scope: Scope) -> None:
    """Between each two definite matrices whose determinants the claim takes, and between each and the identity."""
    definite = [a for a in scope.claim.arguments("det") if scope.show(pd(a))][: TheoremLimits.MATRICES_COMPARED]
    for a in definite:
        for b in [eye(scope.algebra.shape(a)[0]), *definite]:
            if a is not b and same_shape(scope.algebra, a, b):
                scope.learn("log_det_tangent", a, b)
                if b.op == "eye":
                    scope.learn("log_det_tangent", b, a)
