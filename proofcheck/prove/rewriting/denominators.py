"""Multiplying a polynomial by what is inverted in it, so that the inverse cancels."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from proofcheck.budgets.prover import EquationSearch
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.words import Number, Poly, Terms, Word, add_to
from proofcheck.core.terms import Term
from proofcheck.prove.facts import Fact
from proofcheck.prove.polynomials import atoms_of, with_word, zero_like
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


def times_denominator(scope: Scope, poly: Poly, reciprocal: Term) -> tuple[Poly, Poly]:
    """The polynomial times a denominator, and its monomials without the reciprocal."""
    algebra, (denominator,) = scope.algebra, reciprocal.args
    cancelled: Terms = {}
    others: Terms = {}
    for monomial, value in poly.terms.items():
        scalars = divided(monomial.scalars, ((reciprocal, 1),))
        if scalars is None:
            add_to(others, {monomial: value})
        else:
            add_to(cancelled, {monomial._replace(scalars=scalars): value})
    terms = add_to(cancelled, algebra.times(algebra.normal(denominator).terms, others))
    return Poly(terms, *poly.shape), Poly(others, *poly.shape)


def cleared(scope: Scope, poly: Poly, reciprocal: Term) -> Cleared | None:
    """The polynomial times a denominator, if that is evidently not zero."""
    inverse = scope.conclude("inverse", reciprocal.args[0])
    if inverse is None:
        return None
    product, others = times_denominator(scope, poly, reciprocal)
    return Cleared(product, -(inverse.part(0).gap * scope.algebra.term(others)))


def multiplications(scope: Scope, poly: Poly, *, by_matrices: bool) -> Iterator[Multiplied]:
    """By one denominator, if there is any; otherwise by each matrix whose inverse begins or ends a monomial."""
    for reciprocal in reciprocals(scope, poly):
        if product := cleared(scope, poly, reciprocal):
            yield _by_scalar(reciprocal, product)
            return
    if not by_matrices:
        return
    words = [monomial.word for monomial in poly.terms if monomial.word]
    for multiply, letters in ((_on_left, [word[0] for word in words]), (_on_right, [word[-1] for word in words])):
        for letter in dict.fromkeys(letters):
            if letter.op != "inv" or scope.unbound_indices(letter):
                continue
            if laws := scope.conclude("inverse", letter.args[0]):
                yield multiply(scope.algebra, poly, letter, laws)


def _by_scalar(reciprocal: Term, product: Cleared) -> Multiplied:
    """A cleared polynomial, with the way back."""
    return Multiplied(product.poly, lambda witness: reciprocal * witness + product.remainder, by_matrix=False)


def _on_left(algebra: Algebra, poly: Poly, inverse: Term, laws: Fact) -> Multiplied:
    """inv(A) X + Y becomes X + A Y. Rewriting might not cancel A inv(A) once a long A is multiplied out."""
    x, y = _split_at(algebra, poly, lambda word: word[1:] if word[:1] == (inverse,) else None)
    product = Poly(add_to(x, algebra.normal(inverse.args[0] @ y).terms), *poly.shape)
    return Multiplied(product, lambda witness: inverse @ witness - laws.part(0).gap @ y, by_matrix=True)


def _on_right(algebra: Algebra, poly: Poly, inverse: Term, laws: Fact) -> Multiplied:
    """X inv(A) + Y becomes X + Y A."""
    x, y = _split_at(algebra, poly, lambda word: word[:-1] if word[-1:] == (inverse,) else None)
    product = Poly(add_to(x, algebra.normal(y @ inverse.args[0]).terms), *poly.shape)
    return Multiplied(product, lambda witness: witness @ inverse - y @ laws.part(1).gap, by_matrix=True)


def _split_at(algebra: Algebra, poly: Poly, shortened: Callable[[Word], Word | None]) -> tuple[Terms, Term]:
    """The monomials whose words can be shortened, shortened; and the sum of the others."""
    short: Terms = {}
    others: Terms = {}
    for monomial, value in poly.terms.items():
        word = shortened(monomial.word)
        if word is None:
            others[monomial] = value
        else:
            add_to(short, with_word(algebra, monomial, value, word))
    return short, algebra.term(Poly(others, *poly.shape))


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
