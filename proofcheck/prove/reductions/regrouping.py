"""Writing a sum of matrices so that the triangle inequality loses little."""

from __future__ import annotations

from proofcheck.core.terms import Term
from proofcheck.prove.polynomials import length, same_shape, same_value
from proofcheck.prove.scope import Scope
from proofcheck.prove.theories.factors import left_factors


def measured_part(scope: Scope, kind: str, matrix: Term) -> tuple[Term, Term] | None:
    """A sum as a matrix whose norm the claim takes and a rest, which is shorter than the sum or is measured too."""
    algebra = scope.algebra
    measured = [a for a in scope.claim.arguments(kind) if same_shape(algebra, a, matrix)]
    signed = [b for a in measured for b in (a, -a) if length(algebra, matrix - a) and length(algebra, matrix + a)]
    is_measured = any(same_value(algebra, a, matrix) for a in measured)
    for part in signed if is_measured else ():
        rest = algebra.tidy(matrix - part)
        if same := next((other for other in signed if same_value(algebra, other, rest)), None):
            return part, same
    for part in signed:
        if length(algebra, matrix - part) + length(algebra, part) == length(algebra, matrix):
            return part, algebra.tidy(matrix - part)
    return None


def regrouped(scope: Scope, kind: str, matrix: Term) -> Term:
    """An equal matrix that is written with the parts which the claim measures, or with common factors taken out."""
    if split := measured_part(scope, kind, matrix):
        return split[0] + split[1]
    if difference := _of_two_products(scope, matrix):
        return difference
    for head, rest in left_factors(scope, scope.algebra.normal(matrix)):
        return head @ scope.algebra.term(rest)
    return matrix


def _of_two_products(scope: Scope, matrix: Term) -> Term | None:
    """A B - C D, with one factor changed at a time. Those that stay are the ones that the claim measures."""
    first, second = matrix.args[0], matrix.args[-1]
    if (
        len(matrix.args) != 2
        or second.op != "neg"
        or first.op != second.args[0].op
        or first.op not in ("matmul", "mul")
    ):
        return None
    (a, b), (c, d), times = first.args, second.args[0].args, first.with_args
    if not same_shape(scope.algebra, a, c):
        return None
    if a is c or b is d:
        return times(a, b - d) if a is c else times(a - c, b)
    measured = {factor for factor in scope.claim.arguments("fro", "abs", "sigma")}
    if len({b, c} & measured) > len({a, d} & measured):
        return times(c, b - d) + times(a - c, b)
    return times(a, b - d) + times(a - c, d)
