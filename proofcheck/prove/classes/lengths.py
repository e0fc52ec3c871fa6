"""The triangle inequality, for a vector that is a sum of multiples of others."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.core.kernel.formulas import le
from proofcheck.core.terms import ZERO, Term
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import eye, fro, inner, sandwich, trace
from proofcheck.prove.scope import Scope

Sign = Callable[[Scope, Term], Fact | None]
"""Shows that a scalar is nonnegative."""


def triangle(scope: Scope, vector: Term, parts: list[tuple[Term, Term]], sign: Sign) -> Term | None:
    """A witness for the sum of `abs(c) * fro(y)` over the parts, less the length of the vector that they add up to."""
    witness, rest = ZERO, vector
    for place, (factor, other) in enumerate(parts, 1):
        size = scope.show(le(0, -factor)) or sign(scope, factor) or sign(scope, -factor)
        if size is None:
            return None
        witness += _scaled_length(scope, factor * other, size, other).gap
        if place < len(parts):
            witness += scope.theorem("fro_sum", factor * other, rest - factor * other).gap
            rest -= factor * other
    return witness


def _scaled_length(scope: Scope, multiple: Term, size: Fact, vector: Term) -> Fact:
    """That the length of a multiple of a vector is at most the size of the factor times its length."""
    factor = size.formula.args[1]
    (long_square, _), (square, nonnegative) = (root_of(scope, each).parts() for each in (multiple, vector))
    rule = scope.theorem("squares", fro(multiple), factor * fro(vector))
    signed, squared = rule.formula.args[0].args
    difference = factor * factor * square.gap - long_square.gap
    return rule.applied(combined(signed, size.gap * nonnegative.gap), combined(squared, difference))


def root_of(scope: Scope, vector: Term) -> Fact:
    """That a length has the inner product as its square, and is nonnegative."""
    square, witness = inner(vector, vector), trace(sandwich(vector, eye(scope.algebra.shape(vector)[0])))
    return scope.theorem("sqrt", square).applied(combined(le(0, square), witness))
