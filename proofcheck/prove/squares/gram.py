"""Sums of squares with known bounds as weights.

The squares are chosen backwards from the goal: each of its monomials must come from the diagonal of some Gram matrix,
and so must the other monomials of that diagonal entry, with the opposite sign.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from proofcheck.core.kernel.rules import Sign
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Poly, Scalars, Terms, Word, add_to, joined, power_term
from proofcheck.core.terms import ONE, Term, bind, fingerprint, node
from proofcheck.prove.facts import total
from proofcheck.prove.rewriting.matching import occurrences, places, stems, without
from proofcheck.prove.rewriting.rewriter import scaled
from proofcheck.prove.scope import Scope
from proofcheck.prove.squares.grading import Grading, pool
from proofcheck.prove.squares.semidefinite import solve
from proofcheck.prove.squares.weights import Weight, weights_for
from proofcheck.prove.strategy.signs import of_atom, product_of

_WIDEST = 16


class Block(NamedTuple):
    """The squares `sum(atoms * factors * trace(W' inner W outer))`, or without the trace, for W of one shape."""

    bound: tuple[Term, ...]
    atoms: Scalars
    factors: tuple[int, ...]
    inner: int | None
    outer: int | None
    shape: tuple[Term, Term]


class Squares:
    def __init__(self, scope: Scope, goal: Poly, linear: bool = False) -> None:
        """If linear, only products of scalar bounds are tried."""
        self.linear = linear
        self.scope, self.algebra, self.goal = scope, scope.algebra, goal
        self.bounds = weights_for(scope, goal)
        self.patterns = [
            (k, m, value > 0, stems(m)) for k, b in enumerate(self.bounds) for m, value in b.poly.terms.items()
        ]
        self.patterns = [pattern for pattern in self.patterns if not _is_atom(self.bounds[pattern[0]].poly)]
        self._matrices = [pattern for pattern in self.patterns if self.bounds[pattern[0]].poly.shape != SCALAR]
        self._present = {atom for monomial in goal.terms for atom, _ in monomial.scalars}
        self.loose = [scope.rewriter.loose(bound.original) for bound in self.bounds]
        self.blocks: dict[Block, dict[Monomial, None]] = {}
        self._entries: dict[tuple[Block, Monomial, Monomial], Terms] = {}
        self._signs: dict[Term, tuple[Term, bool] | None] = {}
        self._needs = deque((m, value > 0, 0) for m, value in goal.terms.items())
        self._asked = {(m, value > 0) for m, value in goal.terms.items()}
        polys = [goal, *[bound.poly for bound in self.bounds]]
        self._heaviest = max(scope.rewriter.order.weight(m) for poly in polys for m in poly.terms) + 45

    def size(self) -> int:
        return sum(map(len, self.blocks.values()))

    def monomials(self) -> list[Monomial]:
        return list(dict.fromkeys([*self.goal.terms, *[m for entry in self._entries.values() for m in entry]]))

    def grow(self, depth: int, most: int) -> None:
        while self._needs and self._needs[0][2] < depth and self.size() < most:
            monomial, positive, level = self._needs.popleft()
            with self.scope.trying():
                for block, first, second, sign in list(self._sources(monomial, level)):
                    if first != second or sign == positive:
                        for element in (first, second, *self._swapped(block, first)):
                            self._include(block, element, level)

    def _swapped(self, block: Block, element: Monomial) -> Terms:
        """In a double sum, the same with the two indices exchanged."""
        if len(block.bound) != 2 or block.bound[0].args != block.bound[1].args or block.factors:
            return {}
        return self.algebra.substituted(element, dict(zip(block.bound, block.bound[::-1], strict=True)))

    def _include(self, block: Block, element: Monomial, level: int) -> None:
        if (
            block.inner is block.outer is None
            and self.goal.shape == SCALAR
            and fingerprint(block.shape[0]) < fingerprint(block.shape[1])
        ):
            block, element = (
                block._replace(shape=block.shape[::-1]),
                element._replace(word=self.algebra.reversed(element.word)),
            )
        if element in self.blocks.get(block, ()) or len(self.blocks.get(block, ())) >= _WIDEST:
            return
        diagonal = self._entry(block, element, element)
        if any(self.scope.rewriter.order.weight(monomial) > self._heaviest for monomial in diagonal):
            return
        self.blocks.setdefault(block, {})[element] = None
        for monomial, value in diagonal.items():
            if (monomial, value < 0) not in self._asked:
                self._asked.add((monomial, value < 0))
                self._needs.append((monomial, value < 0, level + 1))

    def _sources(self, monomial: Monomial, level: int) -> Iterator[tuple[Block, Monomial, Monomial, bool]]:
        for factors, rest, sign in self._divisions(monomial, (), True):
            crossing = not factors and level < 2 and not self.linear
            for scalars, inner, outer, halves, shape, turned in self._halves(rest, crossing):
                used = [k for k in (*factors, inner, outer) if k is not None]
                if len(used) > 2 or any(not self.loose[k] <= set(rest.bound) for k in used):
                    continue
                for atoms, left, right in self._shares(scalars, crossing):
                    block = Block(rest.bound, atoms, factors, inner, outer, shape)
                    yield block, Monomial((), left, halves[0]), Monomial((), right, halves[1]), sign == turned

    def _divisions(
        self, monomial: Monomial, factors: tuple[int, ...], sign: bool
    ) -> Iterator[tuple[tuple[int, ...], Monomial, bool]]:
        """By a monomial of each of up to two scalar bounds."""
        yield factors, monomial, sign
        present = stems(monomial)
        self.algebra.meter.spend(1 + len(self.patterns) // 24)
        for k, pattern, positive, needs in self.patterns if len(factors) < 2 else ():
            bound = self.bounds[k]
            if bound.poly.shape != SCALAR or not needs <= present or (factors and k < factors[-1]):
                continue
            if pattern == UNIT and not self._may_multiply(bound, monomial, factors):
                continue
            for place in places(self.algebra, pattern, SCALAR, monomial, self.goal.rows):
                self.algebra.meter.spend(1)
                yield from self._divisions(
                    Monomial(place.bound, place.scalars, monomial.word), (*factors, k), sign == positive
                )

    def _may_multiply(self, bound: Weight, monomial: Monomial, factors: tuple[int, ...]) -> bool:
        """A bound such as 1 - t >= 0 would fit every monomial, so its atoms must be ones that the goal has."""
        if monomial == UNIT and not factors:
            return True
        if self.linear and factors and len(monomial.scalars) > 2:
            return False
        atoms = [atom for part in bound.poly.terms for atom, _ in part.scalars]
        return len(bound.poly.terms) == 2 and any(atom in self._present or atom.op == "delta" for atom in atoms)

    def seed(self, matrices: list[Term]) -> None:
        """The monomials of matrices that the claim squares, alone and with each semidefinite weight."""
        for matrix in matrices if self.goal.shape == SCALAR else ():
            poly = self.scope.rewriter.reduce(self.algebra.normal(matrix)).poly
            for side in (poly, self.algebra.transposed(poly)) if len(poly.terms) <= 6 else ():
                weights = [
                    k for k, b in enumerate(self.bounds) if b.poly.rows is side.rows is not ONE and not self.loose[k]
                ]
                for inner, monomial in product([None, *weights[:5]], side.terms):
                    self._include(Block((), (), (), inner, None, side.shape), monomial, 1)

    def _weights(
        self, scalars: Scalars, word: Word, rows: Term, cyclic: bool
    ) -> Iterator[tuple[int | None, Scalars, Word, Word, bool]]:
        """A semidefinite bound or the identity, the scalars left, the words before and after it, and its sign."""
        shapes = self.algebra.shapes
        self.algebra.meter.spend(2 + len(word) // 2 + len(self._matrices) // 2)
        gaps = [
            (word[:k], word[k:], shapes[word[k]][0] if k < len(word) else shapes[word[-1]][1] if word else rows)
            for k in range(len(word) + (not cyclic))
        ]
        yield from ((None, scalars, before, after, True) for before, after, _ in gaps)
        for k, pattern, positive, _ in self._matrices:
            size = self.bounds[k].poly.rows
            if size is not ONE and not pattern.bound and (left := without(scalars, pattern.scalars)) is not None:
                found = (
                    occurrences(self.algebra, pattern.word, word, cyclic)
                    if pattern.word
                    else [(b, a) for b, a, side in gaps if side is size]
                )
                yield from ((k, left, before, after, positive) for before, after in found)

    def _halves(
        self, monomial: Monomial, crossing: bool
    ) -> Iterator[tuple[Scalars, int | None, int | None, tuple[Word, Word], tuple[Term, Term], bool]]:
        algebra, size = self.algebra, self.goal.rows
        if size is not ONE:
            for inner, scalars, before, after, sign in self._weights(monomial.scalars, monomial.word, size, False):
                first = algebra.reversed(before)
                if first == after or (crossing and abs(len(first) - len(after)) <= 1 + (inner is not None)):
                    yield (
                        scalars,
                        inner,
                        None,
                        (first, after),
                        (algebra.shapes[after[0]][0] if after else size, size),
                        sign,
                    )
            return
        yield monomial.scalars, None, None, ((), ()), SCALAR, True
        for atom, _ in monomial.scalars:
            if atom.op != "loop" or self.linear:
                continue
            others = without(monomial.scalars, ((atom, 1),)) or ()
            for word in dict.fromkeys((atom.args, algebra.reversed(atom.args))):
                for inner, scalars, before, after, sign in self._weights(others, word, ONE, True):
                    around = after + before
                    rows = algebra.shapes[around[0]][0] if inner is None else self.bounds[inner].poly.rows
                    for outer, left, second, back, turned in self._weights(scalars, around, rows, False):
                        algebra.meter.spend(1)
                        if (outer is not None and (inner is None or outer < inner)) or abs(len(back) - len(second)) > 1:
                            continue
                        first = algebra.reversed(back)
                        if first == second or (crossing and outer is None):
                            yield (
                                left,
                                inner,
                                outer,
                                (first, second),
                                (rows, algebra.shapes[second[-1]][1] if second else rows),
                                sign == turned,
                            )

    def _shares(self, scalars: Scalars, crossing: bool) -> Iterator[tuple[Scalars, Scalars, Scalars]]:
        """Atoms that are known to be nonnegative, and two halves."""
        half = tuple((atom, e // 2) for atom, e in scalars if atom.op != "exp" and e > 1)
        odd = [(atom, e if atom.op == "exp" else 1) for atom, e in scalars if atom.op == "exp" or e % 2]
        if odd and all(atom.op == "exp" for atom, _ in odd):
            roots = joined(half, tuple((atom, Fraction(e) / 2) for atom, e in odd))
            yield (), roots, roots
        choices = [[0] * bool(self._sign(*pair)) + [1, 2] * (crossing and len(odd) <= 4) for pair in odd]
        for choice in product(*choices):
            atoms, left, right = (
                tuple(pair for pair, side in zip(odd, choice, strict=True) if side == k) for k in range(3)
            )
            if abs(len(left) - len(right)) <= 1:
                yield atoms, joined(half, left), joined(half, right)

    def _sign(self, atom: Term, exponent: Fraction | int) -> tuple[Term, bool] | None:
        term = power_term(atom, exponent)
        if term not in self._signs:
            self._signs[term] = of_atom(self.scope, term)
        return self._signs[term]

    def widen(self) -> None:
        """Add the words of the claim and their products, wherever their degree fits."""
        grading, elements = Grading(self.scope, [self.goal, *[b.poly for b in self.bounds]]), pool(self.scope)
        weights = [
            None,
            *[k for k, bound in enumerate(self.bounds) if bound.poly.shape != SCALAR and not self.loose[k]],
        ]
        for shape, inner in product(elements, weights):
            fits = (inner is None or self.bounds[inner].poly.rows is shape[0]) and self.goal.rows in (ONE, shape[1])
            if fits and (
                inner is not None or self.goal.rows is not ONE or fingerprint(shape[0]) >= fingerprint(shape[1])
            ):
                self.blocks.setdefault(Block((), (), (), inner, None, shape), {})
        for inner, outer in product(weights[1:], repeat=2) if self.goal.shape == SCALAR else ():
            if inner <= outer and (shape := self.bounds[inner].poly.shape) == self.bounds[outer].poly.shape:  # type: ignore[index,operator]
                self.blocks.setdefault(Block((), (), (), inner, outer, shape), {})
        factors = [
            ((atom, 1),)
            for atom in self.scope.named("var")
            if self.algebra.shape(atom) == SCALAR and self._sign(atom, 1)
        ]
        for block, atoms in product(
            [b for b in self.blocks if b == Block((), (), (), b.inner, None, b.shape)], factors[:2]
        ):
            self.blocks.setdefault(block._replace(atoms=atoms), {})
        fitting: dict[object, list[Monomial]] = {}
        for shape, monomials in elements.items():
            self.algebra.meter.spend(3 * len(monomials))
            for element in monomials:
                fitting.setdefault((shape, grading.key(2 * grading.of(element))), []).append(element)
        self.algebra.meter.spend(5 * len(self.blocks))
        room = 2_500
        for block in sorted(
            self.blocks, key=lambda b: len(b.atoms) + len(b.factors) + (b.inner is not None) + (b.outer is not None)
        ):
            used = [self.bounds[k].poly for k in (*block.factors, block.inner, block.outer) if k is not None]
            wanted = grading.of(next(iter(self.goal.terms))) - grading.of(Monomial((), block.atoms))
            wanted = wanted - sum(grading.of(next(iter(poly.terms))) for poly in used)
            basis, widest = self.blocks[block], _WIDEST if len(used) + len(block.atoms) < 2 else _WIDEST // 2
            for element in fitting.get((block.shape, grading.key(wanted)), []) if not block.bound and room > 0 else ():
                if len(basis) < widest:
                    basis[element] = None
            room -= len(basis) ** 2 // 2

    def _entry(self, block: Block, first: Monomial, second: Monomial) -> Terms:
        key = block, first, second
        if key not in self._entries:
            algebra, size = self.algebra, block.shape[1]
            terms = algebra.transposed(Poly({first: 1}, *block.shape)).terms
            for factor in (block.inner, {second: 1}, block.outer):
                if factor is not None:
                    terms = algebra.times(terms, self.bounds[factor].poly.terms if isinstance(factor, int) else factor)  # type: ignore[arg-type]
            if self.goal.shape == SCALAR:
                terms = algebra.trace(Poly(terms, size, size))
            elif first != second:
                terms = add_to(
                    add_to({}, terms, Fraction(1, 2)), algebra.transposed(Poly(terms, size, size)).terms, Fraction(1, 2)
                )
            for k in block.factors:
                terms = algebra.times(self.bounds[k].poly.terms, terms)
            terms = algebra.summed(block.bound, algebra.times({Monomial((), block.atoms): 1}, terms))
            self._entries[key] = self.scope.rewriter.reduce(Poly(terms, *self.goal.shape)).poly.terms
        return self._entries[key]

    def witness(self, strict: bool) -> Term | None:
        if strict:
            self._add_strict_parts()
        blocks = [(block, list(basis)) for block, basis in self.blocks.items() if basis]
        grams = [
            [
                [self._entry(block, basis[min(i, j)], basis[max(i, j)]) for j in range(len(basis))]
                for i in range(len(basis))
            ]
            for block, basis in blocks
        ]
        for solution in solve(grams, self.goal.terms, self.algebra.meter):  # type: ignore[arg-type]
            parts = [
                scaled(weight, self._square(block, {basis[k]: value for k, value in vector.items()}))
                for (block, basis), squares in zip(blocks, solution, strict=True)
                for weight, vector in squares
            ]
            witness = total(parts or [node("zeros", *self.goal.shape)])
            sign, value = self.scope.context.signed(witness)
            rest = self.scope.rewriter.reduce(
                Poly(add_to(dict(self.goal.terms), self.algebra.normal(value).terms, -1), *self.goal.shape)
            )
            if not rest.poly.terms and (sign is Sign.DEFINITE or not strict):
                return witness + rest.witness
        return None

    def _add_strict_parts(self) -> None:
        for k, bound in enumerate(self.bounds):
            if bound.strict and not self.loose[k] and bound.poly.shape in (SCALAR, self.goal.shape):
                scalar = bound.poly.shape == SCALAR
                self._include(Block((), (), (k,) * scalar, None if scalar else k, None, self.goal.shape), UNIT, 0)

    def _square(self, block: Block, terms: Terms) -> Term:
        inner = product_of((), block.shape[0]) if block.inner is None else self.bounds[block.inner].witness
        if terms.keys() == {UNIT}:
            square = scaled(terms[UNIT] ** 2, inner)
        else:
            square = node("sandwich", self.algebra.term(Poly(terms, *block.shape)), inner)
        if block.outer is not None:
            square = node("pairing", square, self.bounds[block.outer].witness)
        elif self.goal.shape == SCALAR and block.shape[1] is not ONE:
            square = node("trace", square)
        for factor in [self.bounds[k].witness for k in block.factors] + [
            sign[0] for pair in block.atoms if (sign := self._sign(*pair))
        ]:
            square = factor if square is ONE else factor * square
        for index in reversed(block.bound):
            square = node("sum", bind(index, square))
        return square


def _is_atom(poly: Poly) -> bool:
    """Such a bound is found again as the sign of the atom."""
    (monomial, value), *others = poly.terms.items()
    return (
        poly.shape == SCALAR
        and not others
        and value > 0
        and not monomial.bound
        and [*dict(monomial.scalars).values()] == [1]
    )
