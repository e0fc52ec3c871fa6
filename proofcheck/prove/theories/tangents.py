"""Convexity: the exponential lies above its tangents, and log det below its own."""

from __future__ import annotations

from itertools import combinations

from proofcheck.budgets import TheoremLimits
from proofcheck.core.kernel.formulas import pd
from proofcheck.core.kernel.words import Poly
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
        for point in points:
            scope.add(scope.theorem("exp", point).part(1))
            scope.add(scope.theorem("exp", -point).part(1))
    if logarithms:
        _gather_log_det(scope)


def _gather_log_det(scope: Scope) -> None:
    """Between each two definite matrices whose determinants the claim takes, and between each and the identity."""
    definite = [a for a in scope.claim.arguments("det") if scope.show(pd(a))][: TheoremLimits.MATRICES_COMPARED]
    for a in definite:
        for b in [eye(scope.algebra.shape(a)[0]), *definite]:
            if a is not b and same_shape(scope.algebra, a, b):
                scope.learn("log_det_tangent", a, b)
                if b.op == "eye":
                    scope.learn("log_det_tangent", b, a)
