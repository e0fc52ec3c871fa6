"""Writing a term as one sum."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.core.kernel.words import Monomial, Poly, Terms, add_to, upright
from proofcheck.core.terms import ONE, Term, fresh, instantiate, node
from proofcheck.prove.notation import unit
from proofcheck.prove.polynomials import atoms_of, product_of
from proofcheck.prove.scope import Scope


class Opened(NamedTuple):
    """A term is the sum of the summand over the index, plus the rest."""

    position: Term
    summand: Term
    rest: Term


def lengths_of_sums(scope: Scope, term: Term) -> list[Term]:
    """The numbers of terms of the outermost sums in its normal form."""
    return list(dict.fromkeys(m.bound[0].args[1] for m in scope.algebra.normal(term).terms if m.bound))


def new_index(scope: Scope, length: Term) -> Term:
    """An index from 1 that the scope does not have."""
    return fresh(node("index", ONE, length, data="~k"), *scope.symbols)


def opened(scope: Scope, term: Term, length: Term) -> Opened:
    """With all sums of that length as one. An inner product of vectors that long is such a sum too."""
    algebra, index, poly = scope.algebra, new_index(scope, length), scope.algebra.normal(term)
    summand: Terms = {}
    rest: Terms = {}
    for monomial, value in poly.terms.items():
        if monomial.bound and monomial.bound[0].args[1] is length:
            whole = algebra.monomial_term(monomial, poly.rows)
            add_to(summand, algebra.normal(instantiate(whole.args[0], index)).terms, value)
        elif entry := _one_product(scope, monomial, index, poly.rows):
            add_to(summand, algebra.normal(entry).terms, value)
        else:
            rest[monomial] = value
    return Opened(index, *[algebra.term(Poly(terms, *poly.shape)) for terms in (summand, rest)])


def _one_product(scope: Scope, monomial: Monomial, index: Term, rows: Term) -> Term | None:
    """The monomial with `u[i] * v[i]` in the place of its only inner product of two vectors of that length."""
    length = index.args[1]
    cuts = {atom: cut for atom, _ in monomial.scalars if (cut := _cuts(scope, atom).get(length))}
    if monomial.bound or len(cuts) != 1:
        return None
    ((atom, cut),) = cuts.items()
    if (atom, 1) not in monomial.scalars:
        return None
    factor = monomial._replace(scalars=tuple(pair for pair in monomial.scalars if pair[0] is not atom))
    product = (product_of(atom.args[:cut]) @ unit(length, index)) * (
        unit(length, index).T @ product_of(atom.args[cut:])
    )
    return product * scope.algebra.monomial_term(factor, rows)


def _cuts(scope: Scope, atom: Term) -> dict[Term, int]:
    """For an inner product: a place between two letters, neither a basis vector, for each inner size."""
    shapes = scope.algebra.shapes
    if atom.op != "loop" or shapes[atom.args[0]][0] is not ONE:
        return {}
    is_unit = [upright(letter).op == "unit" for letter in atom.args]
    return {shapes[atom.args[k]][0]: k for k in range(1, len(atom.args)) if not is_unit[k - 1] and not is_unit[k]}


def lengths_of_products(scope: Scope, term: Term) -> list[Term]:
    """The lengths of the vectors whose inner products it has."""
    return list(dict.fromkeys(size for atom in atoms_of(scope.algebra.normal(term)) for size in _cuts(scope, atom)))


def as_sum(scope: Scope, term: Term) -> tuple[Term, Term] | None:
    """An index and a summand, if the term is one sum."""
    for length in lengths_of_sums(scope, term):
        index, summand, rest = opened(scope, term, length)
        if not scope.algebra.normal(rest).terms:
            return index, summand
    return None


def is_one_sum(scope: Scope, term: Term) -> bool:
    """Whether each of its monomials is a sum over an index."""
    return all(monomial.bound for monomial in scope.algebra.normal(term).terms)
