"""Multiplying a polynomial by what is inverted in it, so that the inverse cancels."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from proofcheck.budgets import EquationSearch
from proofcheck.core.kernel.words import Number, Poly, Terms, add_to
from proofcheck.core.terms import Term
from proofcheck.prove.polynomials import atoms_of, zero_like
from proofcheck.prove.rewriting.matching import divided
from proofcheck.prove.rewriting.rewriter import Reduced
from proofcheck.prove.scope import Scope

Undo = Callable[[Term], Term]
"""From a witness for a changed polynomial to one for the original."""


class Cleared(NamedTuple):
    """The original is a reciprocal times `poly`, plus the witness `remainder`, which is zero."""

    poly: Poly
    remainder: Term


class Multiplied(NamedTuple):
    """A polynomial times a scalar or a matrix that has an inverse."""

    poly: Poly
    undo: Undo
    by_matrix: bool


def reciprocals(scope: Scope, poly: Poly) -> list[Term]:
    """The inverses of scalars in a polynomial, the most deeply nested first."""
    found = dict.fromkeys(atom for atom in atoms_of(poly) if atom.op == "inv" and not scope.unbound_indices(atom))
    return sorted(found, key=lambda atom: -atom.depth)


def cleared(scope: Scope, poly: Poly, reciprocal: Term) -> Cleared | None:
    """The polynomial times a denominator, if that is evidently not zero."""
    algebra, (denominator,) = scope.algebra, reciprocal.args
    inverse = scope.conclude("inverse", denominator)
    if inverse is None:
        return None
    cancelled: Terms = {}
    others: Terms = {}
    for monomial, value in poly.terms.items():
        scalars = divided(monomial.scalars, ((reciprocal, 1),))
        if scalars is None:
            add_to(others, {monomial: value})
        else:
            add_to(cancelled, {monomial._replace(scalars=scalars): value})
    terms = add_to(cancelled, algebra.times(algebra.normal(denominator).terms, others))
    return Cleared(Poly(terms, *poly.shape), -(inverse.part(0).gap * algebra.term(Poly(others, *poly.shape))))


def multiplications(scope: Scope, poly: Poly, *, by_matrices: bool) -> Iterator[Multiplied]:
    """By one denominator, if there is any; otherwise by each matrix whose inverse begins or ends a monomial."""
    for reciprocal in reciprocals(scope, poly):
        if product := cleared(scope, poly, reciprocal):
            yield _by_scalar(reciprocal, product)
            return
    if not by_matrices:
        return
    term = scope.algebra.term(poly)
    words = [monomial.word for monomial in poly.terms if monomial.word]
    for multiply, letters in ((_on_left, [word[0] for word in words]), (_on_right, [word[-1] for word in words])):
        for letter in dict.fromkeys(letters):
            if letter.op != "inv" or scope.unbound_indices(letter):
                continue
            if inverse := scope.conclude("inverse", letter.args[0]):
                yield multiply(scope, term, letter, inverse.part(0).gap, inverse.part(1).gap)


def _by_scalar(reciprocal: Term, product: Cleared) -> Multiplied:
    """A cleared polynomial, with the way back."""
    return Multiplied(product.poly, lambda witness: reciprocal * witness + product.remainder, by_matrix=False)


def _on_left(scope: Scope, term: Term, inverse: Term, left_law: Term, right_law: Term) -> Multiplied:
    """A times the term. The laws are the witnesses inv(A) A - I and A inv(A) - I."""
    product = scope.algebra.normal(inverse.args[0] @ term)
    return Multiplied(product, lambda witness: inverse @ witness - left_law @ term, by_matrix=True)


def _on_right(scope: Scope, term: Term, inverse: Term, left_law: Term, right_law: Term) -> Multiplied:
    """The term times A."""
    product = scope.algebra.normal(term @ inverse.args[0])
    return Multiplied(product, lambda witness: witness @ inverse - term @ right_law, by_matrix=True)


def by_multiplying(scope: Scope, poly: Poly, most_matrices: int) -> Term | None:
    """A witness that the polynomial is zero, if some multiple of it rewrites to zero. Light multiples go first."""
    serials = count()
    queue: list[tuple[Number, int, Poly, Undo]] = [(0, next(serials), poly, lambda witness: witness)]
    seen = {frozenset(poly.terms.items())}
    matrices_left, scalars_left = most_matrices, EquationSearch.MOST_DENOMINATORS
    while queue and matrices_left >= 0 and scalars_left >= 0:
        _, _, current, undo_current = heappop(queue)
        for product in multiplications(scope, current, by_matrices=matrices_left > 0):
            if product.by_matrix:
                matrices_left -= 1
            else:
                scalars_left -= 1
            reduced = scope.simplify(product.poly)
            undo = _undoing_all(undo_current, product.undo, reduced)
            if not reduced.poly.terms:
                return undo(zero_like(product.poly))
            key = frozenset(reduced.poly.terms.items())
            if key not in seen and len(key) < EquationSearch.LONGEST_MULTIPLE:
                seen.add(key)
                weight = sum(map(scope.rewriter.order.weight, reduced.poly.terms))
                heappush(queue, (weight, next(serials), reduced.poly, undo))
    return None


def _undoing_all(earlier: Undo, multiplication: Undo, rewriting: Reduced) -> Undo:
    """The way back through a rewriting, the multiplication before it, and all before that."""
    return lambda witness: earlier(multiplication(witness + rewriting.witness))
