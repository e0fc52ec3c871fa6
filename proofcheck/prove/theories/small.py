"""Matrices of a small fixed size, written out in their entries."""

from __future__ import annotations

from itertools import product

from proofcheck.core.kernel.formulas import eq
from proofcheck.core.kernel.words import upright
from proofcheck.core.terms import ONE, ZERO, Term, node, number
from proofcheck.prove.facts import Fact, combined, inside, total
from proofcheck.prove.kinds import is_small
from proofcheck.prove.notation import det, eye, slot, unit, zeros
from proofcheck.prove.scope import Scope


def basis(size: Term) -> list[Term]:
    """The basis vectors of a small size."""
    return [ONE] if size is ONE else [unit(size, place + 1) for place in range(int(size.data))]


def completeness(scope: Scope, size: Term) -> Term:
    """The witness, zero by its form, whose value is the sum of the e e' less the identity."""
    if size is ONE:
        return zeros(ONE, ONE)
    fewer = number(size.data - 1)
    first = slot(size, ZERO, fewer)
    return scope.theorem("identity_split", size, fewer).gap + first @ completeness(scope, fewer) @ first.T


def entries(scope: Scope, matrix: Term) -> list[tuple[Term, Term, Term]]:
    """Each entry of a small matrix, with the basis vectors of its row and its column."""
    rows, columns = scope.algebra.shape(matrix)
    return [(row.T @ matrix @ column, row, column) for row, column in product(basis(rows), basis(columns))]


def from_entries(scope: Scope, matrix: Term, witnesses: list[Term]) -> Term:
    """From witnesses for all entries less some values, one for the matrix less the matrix of these values."""
    rows, columns = scope.algebra.shape(matrix)
    places = [row @ column.T for _, row, column in entries(scope, matrix)]
    left, right = completeness(scope, rows), completeness(scope, columns)
    all_rows = total([row @ row.T for row in basis(rows)])
    parts = [witness * place for witness, place in zip(witnesses, places, strict=True)]
    return total(parts) - left @ matrix - all_rows @ matrix @ right


def is_written_out(scope: Scope, matrix: Term) -> bool:
    """Whether a small square matrix is a sum of scalars times basis matrices, and perhaps the identity."""
    poly = scope.algebra.normal(matrix)
    if poly.rows is ONE or not is_small(poly.rows) or not scope.may_cite("det_border"):
        return False
    letters = [upright(letter) for monomial in poly.terms for letter in monomial.word]
    is_fixed = all(letter.op in ("unit", "slot") and not letter.free for letter in letters)
    return bool(letters) and is_fixed and not any(monomial.bound for monomial in poly.terms)


def determinant_by_border(scope: Scope, matrix: Term) -> Fact:
    """The determinant of a small matrix, in two determinants of the next smaller size."""
    algebra, size = scope.algebra, scope.algebra.shape(matrix)[0]
    fewer = number(size.data - 1)
    first, last = slot(size, ZERO, fewer), unit(size, size)
    blocks = first.T @ matrix @ first, last.T @ matrix @ last, first.T @ matrix @ last, first.T @ matrix.T @ last
    law = scope.theorem("det_border", *map(algebra.tidy, blocks))
    split = scope.theorem("identity_split", size, fewer).gap
    bordered = law.formula.args[0].args[0]
    same = combined(eq(bordered, matrix), split @ matrix @ (eye(size) + split) + matrix @ split)
    return combined(eq(det(matrix), law.formula.args[1]), law.gap - inside(det, same, (size, size)).gap)


def adjugate_by_cofactors(scope: Scope, matrix: Term) -> Fact:
    """Each entry of the adjugate of a small matrix is a difference of two determinants."""
    adjugate = node("adjugate", matrix)
    places = [(row, column) for _, row, column in entries(scope, adjugate)]
    laws = [scope.theorem("cofactors", matrix, column, row) for row, column in places]
    value = total([law.formula.args[1] * (row @ column.T) for law, (row, column) in zip(laws, places, strict=True)])
    return combined(eq(adjugate, value), from_entries(scope, adjugate, [law.gap for law in laws]))
