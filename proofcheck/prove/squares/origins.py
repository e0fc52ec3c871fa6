"""The entries of Gram matrices that a monomial could come from: each way to read it as weights times two halves."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from proofcheck.budgets.prover import ProofPrices, SquareSearch
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Number, Poly, Scalars, Word, joined
from proofcheck.core.terms import ONE, Term
from proofcheck.prove.polynomials import Shape, atoms_of, only_monomial
from proofcheck.prove.rewriting.matching import divided, occurrences, places, stems
from proofcheck.prove.squares.gram import Block, GramProblem


class Origin(NamedTuple):
    """An entry that has the monomial, with a positive or a negative coefficient."""

    block: Block
    row: Monomial
    column: Monomial
    is_positive: bool


class _Pattern(NamedTuple):
    """One monomial of a weight."""

    weight: int
    monomial: Monomial
    is_positive: bool
    stems: frozenset[Hashable]


class _Quotient(NamedTuple):
    """What is left of a monomial without a monomial of each of some scalar weights."""

    factors: tuple[int, ...]
    rest: Monomial
    is_positive: bool


class _Cut(NamedTuple):
    """A word as `before`, a monomial of a semidefinite weight (or nothing), and `after`; with the scalars left."""

    weight: int | None
    scalars: Scalars
    before: Word
    after: Word
    is_positive: bool


class _Halves(NamedTuple):
    """The words of a row and a column, with the matrix weights between them and the scalars left."""

    scalars: Scalars
    row: Word
    column: Word
    shape: Shape
    inner: int | None = None
    outer: int | None = None
    is_positive: bool = True


_AS_FACTOR, _IN_ROW, _IN_COLUMN = range(3)
"""Where an atom with an odd exponent may go."""


class Origins:
    def __init__(self, problem: GramProblem, *, only_scalar_bounds: bool) -> None:
        self._problem, self._algebra = problem, problem.algebra
        self._only_scalar_bounds = only_scalar_bounds
        self._patterns = [
            _Pattern(place, monomial, value > 0, stems(monomial))
            for place, weight in enumerate(problem.weights)
            if not _is_one_atom(weight.poly)
            for monomial, value in weight.poly.terms.items()
        ]
        self._scalar_patterns = [p for p in self._patterns if problem.weights[p.weight].poly.shape == SCALAR]
        self._matrix_patterns = [p for p in self._patterns if problem.weights[p.weight].poly.shape != SCALAR]
        self._goal_atoms = set(atoms_of(problem.goal))

    def of(self, monomial: Monomial, level: int) -> Iterator[Origin]:
        """Entries off the diagonal count only near the goal, at a low level, and without scalar weights."""
        unbound = self._problem.unbound
        for factors, rest, is_positive in self._quotients(_Quotient((), monomial, True)):
            off_diagonal = not factors and level < SquareSearch.OFF_DIAGONAL_LEVELS and not self._only_scalar_bounds
            for halves in self._halves(rest, off_diagonal):
                block = Block(halves.shape, halves.inner, halves.outer, factors, bound=rest.bound)
                used = block.weights
                if len(used) > SquareSearch.MOST_WEIGHTS or any(not unbound[k] <= set(rest.bound) for k in used):
                    continue
                for atoms, in_row, in_column in self._shared_out(halves.scalars, off_diagonal):
                    row, column = Monomial((), in_row, halves.row), Monomial((), in_column, halves.column)
                    yield Origin(block._replace(atoms=atoms), row, column, is_positive == halves.is_positive)

    def _quotients(self, quotient: _Quotient) -> Iterator[_Quotient]:
        """This one, and those with further scalar weights, which are taken in rising order."""
        yield quotient
        factors, monomial, is_positive = quotient
        self._algebra.meter.spend(1 + len(self._patterns) // ProofPrices.PATTERNS_SCANNED_PER_UNIT)
        if len(factors) >= SquareSearch.MOST_WEIGHTS:
            return
        present = self._problem.scope.rewriter.stems(monomial)
        for pattern in self._scalar_patterns:
            if not pattern.stems <= present or (factors and pattern.weight < factors[-1]):
                continue
            weight = self._problem.weights[pattern.weight].poly
            if pattern.monomial == UNIT and not self._constant_may_divide(weight, quotient):
                continue
            for place in places(self._algebra, pattern.monomial, SCALAR, monomial, self._problem.goal.rows):
                self._algebra.meter.spend(1)
                rest = Monomial(place.bound, place.scalars, monomial.word)
                yield from self._quotients(
                    _Quotient((*factors, pattern.weight), rest, is_positive == pattern.is_positive)
                )

    def _constant_may_divide(self, weight: Poly, quotient: _Quotient) -> bool:
        """A bound such as 1 - t >= 0 would fit every monomial, so its atoms must be ones that the goal has."""
        if quotient.rest == UNIT and not quotient.factors:
            return True
        is_long = len(quotient.rest.scalars) > SquareSearch.MOST_ATOMS_BESIDE_TWO_BOUNDS
        if self._only_scalar_bounds and quotient.factors and is_long:
            return False
        is_binomial = len(weight.terms) == 2
        return is_binomial and any(atom in self._goal_atoms or atom.op == "delta" for atom in atoms_of(weight))

    def _halves(self, monomial: Monomial, off_diagonal: bool) -> Iterator[_Halves]:
        """The ways to halve the word of a matrix; for a scalar, no word at all, or that of one of its traces."""
        if self._problem.goal.rows is not ONE:
            yield from self._halves_of_word(monomial, off_diagonal)
            return
        yield _Halves(monomial.scalars, (), (), SCALAR)
        if self._only_scalar_bounds:
            return
        for atom, _ in monomial.scalars:
            if atom.op == "loop" and (others := divided(monomial.scalars, ((atom, 1),))) is not None:
                for word in dict.fromkeys((atom.args, self._algebra.reversed(atom.args))):
                    yield from self._halves_of_trace(others, word, off_diagonal)

    def _halves_of_word(self, monomial: Monomial, off_diagonal: bool) -> Iterator[_Halves]:
        """U' inner V, where U and V are equal, or off the diagonal about as long."""
        algebra, size = self._algebra, self._problem.goal.rows
        for cut in self._cuts(monomial.scalars, monomial.word, size, cyclic=False):
            row, column = algebra.reversed(cut.before), cut.after
            may_differ_by = 1 if cut.weight is None else 2
            if row == column or (off_diagonal and abs(len(row) - len(column)) <= may_differ_by):
                rows = algebra.shapes[column[0]][0] if column else size
                yield _Halves(cut.scalars, row, column, (rows, size), cut.weight, is_positive=cut.is_positive)

    def _halves_of_trace(self, scalars: Scalars, word: Word, off_diagonal: bool) -> Iterator[_Halves]:
        """trace(inner V outer U'): the cycle is cut at the inner weight, and what is left at the outer."""
        algebra = self._algebra
        for first in self._cuts(scalars, word, ONE, cyclic=True):
            inner, around = first.weight, first.after + first.before
            rows = algebra.shapes[around[0]][0] if inner is None else self._problem.weights[inner].poly.rows
            for second in self._cuts(first.scalars, around, rows, cyclic=False):
                algebra.meter.spend(1)
                outer, column = second.weight, second.before
                # The two weights can change places, so one order is enough.
                if outer is not None and (inner is None or outer < inner):
                    continue
                if abs(len(second.after) - len(column)) > 1:
                    continue
                row = algebra.reversed(second.after)
                if row == column or (off_diagonal and outer is None):
                    shape = rows, algebra.shapes[column[-1]][1] if column else rows
                    is_positive = first.is_positive == second.is_positive
                    yield _Halves(second.scalars, row, column, shape, inner, outer, is_positive)

    def _cuts(self, scalars: Scalars, word: Word, rows: Term, *, cyclic: bool) -> Iterator[_Cut]:
        """At each gap between letters, and at each occurrence of a monomial of a semidefinite weight."""
        algebra = self._algebra
        per_unit = ProofPrices.CUTS_PER_UNIT
        algebra.meter.spend(ProofPrices.CUTTING + len(word) // per_unit + len(self._matrix_patterns) // per_unit)
        # The size at each gap, from before the first letter on. In a cycle the last gap is the first.
        sizes = [algebra.shapes[letter][0] for letter in word]
        if not cyclic:
            sizes.append(algebra.shapes[word[-1]][1] if word else rows)
        for gap in range(len(sizes)):
            yield _Cut(None, scalars, word[:gap], word[gap:], True)
        for weight, pattern, is_positive, _ in self._matrix_patterns:
            size, left = self._problem.weights[weight].poly.rows, divided(scalars, pattern.scalars)
            if size is ONE or pattern.bound or left is None:
                continue
            if pattern.word:
                found = occurrences(algebra, pattern.word, word, cyclic=cyclic)
            else:
                found = ((word[:gap], word[gap:]) for gap, there in enumerate(sizes) if there is size)
            for before, after in found:
                yield _Cut(weight, left, before, after, is_positive)

    def _shared_out(self, scalars: Scalars, off_diagonal: bool) -> Iterator[tuple[Scalars, Scalars, Scalars]]:
        """Scalars as nonnegative factors, a part of the row and a part of the column. Even powers are halved."""
        half = tuple((atom, e // 2) for atom, e in scalars if atom.op != "exp" and e > 1)
        odd = [(atom, e if atom.op == "exp" else 1) for atom, e in scalars if atom.op == "exp" or e % 2]
        if odd and all(atom.op == "exp" for atom, _ in odd):
            root = joined(half, tuple((atom, Fraction(e) / 2) for atom, e in odd))
            yield (), root, root
        may_be_uneven = off_diagonal and len(odd) <= SquareSearch.MOST_ODD_ATOMS
        for choice in product(*[self._destinations(atom, e, may_be_uneven) for atom, e in odd]):
            factors, in_row, in_column = (
                tuple(power for power, chosen in zip(odd, choice, strict=True) if chosen == destination)
                for destination in (_AS_FACTOR, _IN_ROW, _IN_COLUMN)
            )
            if abs(len(in_row) - len(in_column)) <= 1:
                yield factors, joined(half, in_row), joined(half, in_column)

    def _destinations(self, atom: Term, exponent: Number, may_be_uneven: bool) -> list[int]:
        """Where one atom that is left over may go."""
        destinations = [_AS_FACTOR] if self._problem.atom_witness(atom, exponent) else []
        return [*destinations, _IN_ROW, _IN_COLUMN] if may_be_uneven else destinations


def _is_one_atom(poly: Poly) -> bool:
    """Whether a weight is a positive multiple of one atom. It is then found again as the sign of that atom."""
    monomial = only_monomial(poly)
    if monomial is None or poly.shape != SCALAR or monomial.bound:
        return False
    return poly.terms[monomial] > 0 and [exponent for _, exponent in monomial.scalars] == [1]
