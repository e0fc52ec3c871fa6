"""Bounds on absolute values and largest terms at one entry, and their sums over all entries."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import le
from proofcheck.core.kernel.words import Poly
from proofcheck.core.terms import ONE, Term
from proofcheck.prove.facts import Fact, combined, generalised
from proofcheck.prove.notation import abs_, sum_over
from proofcheck.prove.scope import Scope, if_available


def gather_entries(scope: Scope, goal: Poly) -> None:
    """The triangle inequality wherever all three of its terms occur, and the bounds by each largest term."""
    scalars = [letter.args[0] for letter in scope.letters.named("abs")]
    for a, b in combinations(scalars[: TheoremLimits.ABSOLUTE_VALUES], 2):
        for other in (b, -b):
            if scope.algebra.tidy(abs_(a + other)) in scope.letters:
                scope.add(_triangle(scope, a, other))
    for letter in scope.letters.named("max"):
        if not scope.unbound_indices(letter) and scope.first_time("entries", letter):
            _below_the_largest(scope, letter)


@if_available
def _triangle(scope: Scope, a: Term, b: Term) -> Fact:
    """|a + b| <= |a| + |b|, by comparing their squares."""
    (_, above_a, above_minus_a), (_, above_b, above_minus_b) = (scope.theorem("abs", t).parts() for t in (a, b))
    same_square = scope.theorem("abs", a + b).part(0)
    above_sum, above_minus_sum = above_a.gap + above_b.gap, above_minus_a.gap + above_minus_b.gap
    squares = scope.theorem("squares", abs_(a + b), abs_(a) + abs_(b))
    is_nonnegative, has_larger_square = squares.formula.args[0].args
    return squares.applied(
        combined(is_nonnegative, Fraction(1, 2) * (above_sum + above_minus_sum)),
        combined(has_larger_square, above_sum * above_minus_sum - same_square.gap),
    )


@if_available
def _below_the_largest(scope: Scope, largest: Term) -> None:
    """Each term is at most the largest, and so is its square if it is nonnegative; and the sums of these."""
    (binder,) = largest.args
    index, body = binder.args
    below = scope.theorem("largest", binder).part(0).at(index)
    bounds = [below]
    if nonnegative := scope.show(le(0, body)):
        bounds.append(combined(le(body * body, largest * largest), below.gap * (below.gap + 2 * nonnegative.gap)))
        if scope.sizes.rising(ONE, index.args[1]):
            scope.add(generalised(index, combined(le(0, largest), below.gap + nonnegative.gap)).at(ONE))
    for bound in bounds:
        scope.add(bound)
        smaller, larger = bound.formula.args
        scope.add(combined(le(sum_over(index, smaller), sum_over(index, larger)), sum_over(index, bound.gap)))
