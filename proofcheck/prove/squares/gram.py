"""A goal as a sum of squares with known bounds as weights, once the monomials that may be squared are chosen.

A sum of squares of combinations of some monomials is given by a semidefinite Gram matrix with a row for each. Its value
is linear in the entries, so finding it is a semidefinite program.
"""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from proofcheck.core.kernel.rules import Sign
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Number, Poly, Scalars, Terms, add_to, power_term
from proofcheck.core.terms import ONE, Term
from proofcheck.prove.facts import total
from proofcheck.prove.notation import pairing, sandwich, sum_over, trace, zeros
from proofcheck.prove.polynomials import Shape, identity, scaled
from proofcheck.prove.scope import Scope
from proofcheck.prove.squares.semidefinite import Gram, solutions
from proofcheck.prove.squares.weights import weights_for
from proofcheck.prove.strategy.signs import sign_of_atom

_HALF = Fraction(1, 2)


class Block(NamedTuple):
    """One Gram matrix: the squares `sum(atoms * factors * trace(W' inner W outer))` for W of one shape.

    For a goal that is a matrix there is no trace. Weights are named by their places in the problem's list.
    """

    shape: Shape
    inner: int | None = None
    outer: int | None = None
    factors: tuple[int, ...] = ()
    """Scalar weights."""
    atoms: Scalars = ()
    """Each is evidently nonnegative."""
    bound: tuple[Term, ...] = ()
    """The indices of the sum."""

    @property
    def weights(self) -> list[int]:
        """All that it uses."""
        return [weight for weight in (*self.factors, self.inner, self.outer) if weight is not None]


class GramProblem:
    def __init__(self, scope: Scope, goal: Poly) -> None:
        self.scope, self.algebra, self.goal = scope, scope.algebra, goal
        self.weights = weights_for(scope, goal)
        self.unbound = [scope.unbound_indices(weight.bound.witness) for weight in self.weights]
        """For each weight, the indices that a block must sum over to use it."""
        self.bases: dict[Block, dict[Monomial, None]] = {}
        """For each block, the monomials of W."""
        self._entries: dict[tuple[Block, Monomial, Monomial], Terms] = {}
        self._atom_witnesses: dict[Term, Term | None] = {}

    def size(self) -> int:
        """The number of rows of all Gram matrices together."""
        return sum(map(len, self.bases.values()))

    def monomials(self) -> list[Monomial]:
        """Those of the goal, and of the entries that have been computed."""
        in_entries = [monomial for entry in self._entries.values() for monomial in entry]
        return list(dict.fromkeys([*self.goal.terms, *in_entries]))

    def atom_witness(self, atom: Term, exponent: Number) -> Term | None:
        """The witness that a power of an atom is nonnegative, if that is evident."""
        term = power_term(atom, exponent)
        if term not in self._atom_witnesses:
            sign = sign_of_atom(self.scope, term)
            self._atom_witnesses[term] = None if sign is None else sign.witness
        return self._atom_witnesses[term]

    def entry(self, block: Block, row: Monomial, column: Monomial) -> Terms:
        """What one entry of a Gram matrix adds to the sum, rewritten."""
        key = block, row, column
        entry = self._entries.get(key)
        if entry is None:
            poly = Poly(self._multiplied_out(block, row, column), *self.goal.shape)
            entry = self._entries[key] = self.scope.rewriter.reduce(poly).poly.terms
        return entry

    def witness(self, strict: bool) -> Term | None:
        """Solve with the present bases. The witness has the goal as its value."""
        bases = {block: list(basis) for block, basis in self.bases.items() if basis}
        grams = [self._gram(block, basis) for block, basis in bases.items()]
        for solution in solutions(grams, self.goal.terms, self.algebra.meter):
            parts = [
                scaled(coefficient, self._square(block, {basis[row]: value for row, value in vector.items()}))
                for (block, basis), squares in zip(bases.items(), solution, strict=True)
                for coefficient, vector in squares
            ]
            witness = total(parts) if parts else zeros(*self.goal.shape)
            sign, value = self.scope.context.signed(witness)
            # The entries were rewritten, so the sum is the goal only up to the rules.
            difference = add_to(dict(self.goal.terms), self.algebra.normal(value).terms, -1)
            rest = self.scope.rewriter.reduce(Poly(difference, *self.goal.shape))
            if not rest.poly.terms and (sign is Sign.DEFINITE or not strict):
                return witness + rest.witness
        return None

    def _gram(self, block: Block, basis: list[Monomial]) -> Gram:
        """All entries of a block. Those below the diagonal mirror those above."""
        gram: Gram = []
        for i, row in enumerate(basis):
            gram.append([above[i] for above in gram] + [self.entry(block, row, column) for column in basis[i:]])
        return gram

    def _multiplied_out(self, block: Block, row: Monomial, column: Monomial) -> Terms:
        """The formula of the block, with the row for W' and the column for W. A matrix is made symmetric."""
        algebra, size = self.algebra, block.shape[1]
        terms = algebra.transposed(Poly({row: 1}, *block.shape)).terms
        if block.inner is not None:
            terms = algebra.times(terms, self.weights[block.inner].poly.terms)
        terms = algebra.times(terms, {column: 1})
        if block.outer is not None:
            terms = algebra.times(terms, self.weights[block.outer].poly.terms)
        if self.goal.shape == SCALAR:
            terms = algebra.trace(Poly(terms, size, size))
        elif row != column:
            terms = add_to(add_to({}, terms, _HALF), algebra.transposed(Poly(terms, size, size)).terms, _HALF)
        for factor in block.factors:
            terms = algebra.times(self.weights[factor].poly.terms, terms)
        return algebra.summed(block.bound, algebra.times({Monomial((), block.atoms): 1}, terms))

    def _square(self, block: Block, root: Terms) -> Term:
        """The formula of the block as a witness, with this polynomial for W."""
        inner = identity(block.shape[0]) if block.inner is None else self.weights[block.inner].witness
        if root.keys() == {UNIT}:
            square = scaled(root[UNIT] ** 2, inner)
        else:
            square = sandwich(self.algebra.term(Poly(root, *block.shape)), inner)
        if block.outer is not None:
            square = pairing(square, self.weights[block.outer].witness)
        elif self.goal.shape == SCALAR and block.shape[1] is not ONE:
            square = trace(square)
        factors = [self.weights[factor].witness for factor in block.factors]
        factors += [witness for atom, exponent in block.atoms if (witness := self.atom_witness(atom, exponent))]
        for factor in factors:
            square = factor if square is ONE else factor * square
        for index in reversed(block.bound):
            square = sum_over(index, square)
        return square
