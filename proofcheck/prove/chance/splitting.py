"""Writing a monomial as a fixed linear map of one random *atom*, so that an expectation can pass through the map."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.words import SCALAR, Monomial, Word, power_term
from proofcheck.core.meaning.arithmetic import summed_over
from proofcheck.core.terms import ONE, Term, fingerprint, node, rewrite, substitute
from proofcheck.prove.chance.terms import blurred
from proofcheck.prove.notation import trace, unit
from proofcheck.prove.polynomials import identity, product_of, scalar_product

Varies = Callable[[Term], bool]


class Split(NamedTuple):
    """The form has the hole once, where the atom belongs."""

    form: Term
    hole: Term
    atom: Term

    def filled(self, value: Term) -> Term:
        return substitute(self.form, {self.hole: value})


class _Chain(NamedTuple):
    """The word of a monomial or one of its traces, cut into runs of letters that all vary or are all fixed."""

    runs: list[Word]
    is_trace: bool


def hole_for(algebra: Algebra, atom: Term) -> Term:
    return node("var", *algebra.shape(atom), data="(atom)")


def splits(algebra: Algebra, monomial: Monomial, rows: Term, varies: Varies) -> Iterator[Split]:
    """The ways to split the body of a monomial, the one with the smallest atom first."""
    fine, coarse = finest_split(algebra, monomial, rows, varies), _outer_split(algebra, monomial, rows, varies)
    if fine is not None:
        yield upright(algebra, fine)
    if fine is None or fine.atom is not coarse.atom:
        yield upright(algebra, coarse)


def upright(algebra: Algebra, split: Split) -> Split:
    """With the same atom for a matrix and its transpose: a column if it is a vector."""

    def preference(atom: Term) -> tuple[bool, bool, str, str]:
        rows, columns = algebra.shape(atom)
        return columns is not ONE, rows is ONE, blurred(atom), fingerprint(atom)

    flipped = algebra.tidy(split.atom.T)
    if preference(split.atom) <= preference(flipped):
        return split
    hole = hole_for(algebra, flipped)
    return Split(split.filled(hole.T), hole, flipped)


def _outer_split(algebra: Algebra, monomial: Monomial, rows: Term, varies: Varies) -> Split:
    """Only the fixed scalars, and the fixed ends of the word, stay outside."""
    factors, word = [power_term(*pair) for pair in monomial.scalars], monomial.word
    inside = [factor for factor in factors if varies(factor)]
    places = [place for place, letter in enumerate(word) if varies(letter)]
    start, end = (places[0], places[-1] + 1) if places else (0, 0)
    atom = algebra.tidy(scalar_product([*inside, product_of(word[start:end])]))
    hole = hole_for(algebra, atom)
    rest = product_of((*word[:start], hole, *word[end:])) if places else hole * product_of(word, rows)
    return Split(scalar_product([*[factor for factor in factors if not varies(factor)], rest]), hole, atom)


def finest_split(algebra: Algebra, monomial: Monomial, rows: Term, varies: Varies) -> Split | None:
    """With no fixed letter left in the atom. That is possible for one run of varying letters, or for two vectors."""
    fixed, varying, chains = list[Term](), list[Term](), [_Chain(_runs(monomial.word, varies), is_trace=False)]
    for atom, exponent in monomial.scalars:
        if atom.op == "loop" and varies(atom) and not all(map(varies, atom.args)):
            chains += [_Chain(_runs(_from_fixed_letter(atom.args, varies), varies), is_trace=True)] * int(exponent)
        else:
            (varying if varies(atom) else fixed).append(power_term(atom, exponent))
    pieces = [product_of(run) for chain in chains for run in chain.runs if varies(run[0])]

    def with_pieces(*values: Term) -> Term:
        pending, products = list(values), []
        for runs, is_trace in chains[::-1]:
            whole = product_of(tuple(pending.pop() if varies(run[0]) else product_of(run) for run in runs[::-1])[::-1])
            products.append(trace(whole) if is_trace else whole if runs else identity(rows))
        return scalar_product([*fixed, *products])

    if len(pieces) == 1:
        atom = algebra.tidy(scalar_product([*varying, *pieces]))
        hole = hole_for(algebra, atom)
        return Split(with_pieces(hole), hole, atom)
    if len(pieces) != 2 or not all(ONE in algebra.shape(piece) for piece in pieces):
        return None
    is_row = [algebra.shape(piece)[0] is ONE for piece in pieces]
    first, second = (piece.T if row else piece for piece, row in zip(pieces, is_row, strict=True))
    atom = algebra.tidy(scalar_product([*varying, first @ second.T]))
    hole = hole_for(algebra, atom)

    def by_entries(i: Term, j: Term) -> Term:
        basis = [unit(hole.args[0], i), unit(hole.args[1], j)]
        placed = with_pieces(*[vector.T if row else vector for vector, row in zip(basis, is_row, strict=True)])
        return (basis[0].T @ hole @ basis[1]) * placed

    form = algebra.tidy(summed_over(hole.args, by_entries, with_pieces(*pieces)))
    return Split(
        rewrite(form, lambda part: trace(product_of(part.args)) if _is_loop_of(part, hole) else part), hole, atom
    )


def _is_loop_of(term: Term, hole: Term) -> bool:
    return term.op == "loop" and hole in term.free


def _runs(word: Word, varies: Varies) -> list[Word]:
    return [tuple(run) for _, run in groupby(word, varies)]


def _from_fixed_letter(word: Word, varies: Varies) -> Word:
    """The word of a trace, turned so that no run of varying letters goes round its end."""
    start = next(place for place, letter in enumerate(word) if not varies(letter))
    return word[start:] + word[:start]


def is_matrix(algebra: Algebra, term: Term) -> bool:
    """Whether it is neither a vector nor a scalar."""
    return ONE not in algebra.shape(term)


def opened_trace(algebra: Algebra, monomial: Monomial) -> Term | None:
    """For a scalar with exactly one trace among its factors, a matrix whose trace it is."""
    loops = [(atom, exponent) for atom, exponent in monomial.scalars if atom.op == "loop"]
    if monomial.word or monomial.bound or len(loops) != 1 or loops[0][1] != 1:
        return None
    word = loops[0][0].args
    others = [power_term(*pair) for pair in monomial.scalars if pair[0].op != "loop"]
    is_inner_product = algebra.shape(product_of(word)) == SCALAR
    return scalar_product([*others, product_of(word[1:] + word[:1] if is_inner_product else word)])
