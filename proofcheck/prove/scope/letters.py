"""The letters that a scope has met. A letter is a term that the normal form does not look into, such as `inv(A)`.

Each is described once, when it first appears: the facts that define it are taken in.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofcheck.budgets.prover import ProofPrices
from proofcheck.core.kernel.sums import letters_of
from proofcheck.core.kernel.words import Monomial, Poly, digits_of, upright
from proofcheck.core.terms import ONE, Term
from proofcheck.prove.kinds import is_chain, is_index, is_matrix_symbol, is_small
from proofcheck.prove.polynomials import base_and_count

if TYPE_CHECKING:
    from proofcheck.prove.scope.scope import Scope


class Letters:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.seen: dict[Term, None] = {}
        """In the order of their appearance."""
        self._waiting: list[Poly] = []
        self._is_describing = False

    def __contains__(self, letter: Term) -> bool:
        return letter in self.seen

    def named(self, *ops: str) -> list[Term]:
        """The letters with one of these operations."""
        return [letter for letter in self.seen if letter.op in ops]

    def symbols(self) -> list[Term]:
        """The letters that are symbols for a matrix or a scalar."""
        return [letter for letter in self.seen if is_matrix_symbol(letter)]

    def meet_later(self, poly: Poly) -> None:
        """Put its letters off until the next `meet`, when the facts that come with it are in too."""
        self._waiting.append(poly)

    def meet(self, poly: Poly) -> None:
        """Describe the new letters of a polynomial, those that this brings in, and those that were put off."""
        was_describing = self._is_describing
        # In the middle of describing one letter, those that wait behind it are left to wait.
        left_waiting = len(self._waiting) if was_describing else 0
        self._waiting.append(poly)
        self._is_describing = True
        try:
            while len(self._waiting) > left_waiting:
                for monomial in list(self._waiting.pop().terms):
                    self._meet_monomial(monomial)
        finally:
            self._is_describing = was_describing

    def _meet_monomial(self, monomial: Monomial) -> None:
        """Describe its letters and atoms, and take the facts about all indices at the positions that they name."""
        scope = self._scope
        if monomial.bound and is_small(monomial.bound[0].args[1]):
            self._write_out(monomial)
        atoms = [base_and_count(atom, exponent)[0] for atom, exponent in monomial.scalars]
        for letter in [*map(upright, letters_of(monomial)), *atoms]:
            if letter in self.seen:
                continue
            self.seen[letter] = None
            scope.spend(ProofPrices.NEW_LETTER + letter.depth)
            if positions := _positions_in(letter):
                scope.known.take_universals_at(*positions)
            with scope.tentatively():
                scope.search.describe(scope, letter)

    def _write_out(self, monomial: Monomial) -> None:
        """Split the last term off a short sum."""
        scope = self._scope
        rows = scope.algebra.shapes[monomial.word[0]][0] if monomial.word else ONE
        whole = scope.algebra.monomial_term(monomial, rows)
        if scope.first_time("short sum", whole):
            scope.define(whole, scope.conclude("last_term", whole))


def _positions_in(letter: Term) -> list[Term]:
    """The values of an index that a letter is about: an entry, a member, a layer, or a place in a spectrum."""
    if letter.op == "unit":
        return [position for _, position in digits_of(letter)]
    if letter.op in ("member", "chain_product"):
        collection, top, bottom = letter.args[0], letter.args[1], letter.args[-1]
        return [top, bottom, top - ONE] if is_chain(collection) else [top, bottom]
    if letter.op in ("sigma", "eigenvalue"):
        return [letter.args[1]]
    return [letter] if is_index(letter) else []
