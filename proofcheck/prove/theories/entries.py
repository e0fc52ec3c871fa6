"""Bounds on absolute values and largest terms at one entry, and their sums over all entries."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations

from proofcheck.core.kernel.formulas import le, maker
from proofcheck.core.kernel.words import Poly
from proofcheck.core.terms import ONE, Term, bind, node
from proofcheck.prove.facts import Fact, combined, generalised
from proofcheck.prove.scope import Scope, if_available

abs_ = maker("abs")


def gather_entries(scope: Scope, goal: Poly) -> None:
    for a, b in combinations([letter.args[0] for letter in scope.named("abs")][:5], 2):
        for other in (b, -b):
            if scope.algebra.tidy(abs_(a + other)) in scope.letters:
                scope.add(_triangle(scope, a, other))
    for letter in scope.named("max"):
        if not scope.rewriter.loose(letter) and scope.once("entries", letter):
            _below_the_largest(scope, letter)


@if_available
def _triangle(scope: Scope, a: Term, b: Term) -> Fact:
    first, second, whole = (scope.theorem("abs", t) for t in (a, b, a + b))
    above, below = (first.part(k).gap + second.part(k).gap for k in (1, 2))
    squares = scope.theorem("squares", abs_(a + b), abs_(a) + abs_(b))
    sign, order = squares.formula.args[0].args
    return squares.applied(
        combined(sign, Fraction(1, 2) * (above + below)), combined(order, above * below - whole.part(0).gap)
    )


@if_available
def _below_the_largest(scope: Scope, largest: Term) -> None:
    index, body = largest.args[0].args
    bounds = [scope.theorem("largest", largest.args[0]).part(0).at(index)]
    if sign := scope.show(le(0, body)):
        gap = bounds[0].gap
        bounds.append(combined(le(body * body, largest * largest), gap * (gap + 2 * sign.gap)))
        if scope.sizes.rising(ONE, index.args[1]):
            scope.add(generalised(index, combined(le(0, largest), gap + sign.gap)).at(ONE))
    for bound in bounds:
        scope.add(bound)
        sides = [node("sum", bind(index, side)) for side in bound.formula.args]
        scope.add(combined(le(*sides), node("sum", bind(index, bound.gap))))
