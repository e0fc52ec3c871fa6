"""Which of two monomials is the simpler one."""

from __future__ import annotations

from typing import Any

from proofcheck.budgets.prover import Rewriting
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.words import Monomial, Number, magnitude, upright
from proofcheck.core.terms import Term, fingerprint, memoised
from proofcheck.prove.kinds import is_matrix_symbol

_ABOVE_ANY_DEPTH = 1000
"""The rank of a trace among atoms, which are otherwise ranked by how deeply they nest."""


class Order:
    """A key to sort monomials by: longer words are larger.

    It need not be a term order, because a rule is applied only where it makes things smaller.
    """

    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._keys: dict[Monomial, Any] = {}
        self._atom_weights: dict[Term, Number] = {}

    def __call__(self, monomial: Monomial) -> Any:
        key = self._keys.get(monomial)
        if key is None:
            letters = [_rank(letter) for letter in monomial.word]
            scalars = sorted(((_rank(atom), abs(e), e) for atom, e in monomial.scalars), reverse=True)
            key = self._keys[monomial] = self.weight(monomial), len(letters), len(monomial.bound), letters, scalars
        return key

    def weight(self, monomial: Monomial) -> Number:
        """The first criterion: about the number of matrix letters, with scalars to break ties."""
        of_scalars = sum(self._atom_weight(atom) * magnitude(exponent) for atom, exponent in monomial.scalars)
        return sum(map(_letter_weight, monomial.word)) + of_scalars

    def _atom_weight(self, atom: Term) -> Number:
        """A trace weighs what its letters do. A root or a rank outweighs its argument, to be rewritten into that."""
        if atom not in self._atom_weights:
            weight: Number = 1
            if atom.op == "loop":
                weight = sum(map(_letter_weight, atom.args))
            elif atom.op in ("sqrt", "abs", "rank", "eigenvalue"):
                inside = self._algebra.normal(atom.args[0]).terms
                weight += max(map(self.weight, inside), default=Rewriting.LETTER_WEIGHT)
            self._atom_weights[atom] = weight
        return self._atom_weights[atom]


def _letter_weight(letter: Term) -> int:
    """A letter that stands for any number of factors is the heavier."""
    is_long = upright(letter).op in ("power", "chain_product", "product")
    return Rewriting.LONG_LETTER_WEIGHT if is_long else Rewriting.LETTER_WEIGHT


@memoised
def _rank(letter: Term) -> Any:
    """Breaks ties, the same way in every process: symbols first, then by depth; a transpose after its letter."""
    if letter.op == "loop":
        ranks = [_rank(part) for part in letter.args]
        return _ABOVE_ANY_DEPTH, "", sorted(ranks, reverse=True), ranks
    core = upright(letter)
    return 0 if is_matrix_symbol(core) else core.depth, fingerprint(core), [], [letter is not core]
