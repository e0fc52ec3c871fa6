"""Ways to take a matrix apart, which several subjects share: into a product, and into blocks."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.words import Poly, Terms, Word, add_to
from proofcheck.core.terms import ONE, ZERO, Term
from proofcheck.prove.kinds import is_free_size
from proofcheck.prove.notation import slot
from proofcheck.prove.polynomials import has_sums, product_of, with_word
from proofcheck.prove.scope import Scope


def left_factors(scope: Scope, poly: Poly) -> Iterator[tuple[Term, Poly]]:
    """Each word that all monomials begin with, the shortest first, and what it multiplies."""
    algebra, words = scope.algebra, [monomial.word for monomial in poly.terms]
    for size in range(1, min(map(len, words), default=0) + 1):
        head = words[0][:size]
        if any(word[:size] != head for word in words):
            return
        if has_sums(poly) and any(scope.unbound_indices(letter) for letter in head):
            return
        rest: Terms = {}
        for monomial, value in poly.terms.items():
            add_to(rest, with_word(algebra, monomial, value, monomial.word[size:]))
        yield product_of(head), Poly(rest, algebra.shapes[head[-1]][1], poly.columns)


def coefficient_of_word(scope: Scope, matrix: Term, word: Word) -> Term:
    """The scalar that a word is multiplied by in the normal form of a matrix."""
    terms = scope.algebra.normal(matrix).terms.items()
    return scope.algebra.term(
        Poly({m._replace(word=()): value for m, value in terms if m.word == word and not m.bound})
    )


def first_block(scope: Scope, size: Term) -> Term | None:
    """The size of the first block, if the claim cuts this size into blocks."""
    for letter in scope.letters.named("slot", "unit"):
        if letter.args[0] is not size:
            continue
        if letter.op == "slot":
            _, offset, width = letter.args
        elif letter.args[1].op == "digits":
            continue
        else:
            # A block of size 1 is a basis vector. In a plain size, that is more likely to pick an entry.
            offset, width = scope.sizes.canonical(letter.args[1] - 1), ONE
            if offset.op != "number" or is_free_size(size):
                continue
        return width if offset is ZERO else offset
    return None


def block_columns(size: Term, first: Term) -> tuple[Term, Term]:
    """The first columns of the identity, and the others. They pick the blocks of a matrix."""
    return slot(size, ZERO, first), slot(size, first, size - first)
