"""Norms and absolute values. A comparison of two is squared, which leaves inner products."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from proofcheck.core.kernel.formulas import gap, le
from proofcheck.core.terms import ONE, ZERO, Term, instantiate, node, subterms
from proofcheck.prove.classes.atoms import is_root
from proofcheck.prove.classes.region import Region
from proofcheck.prove.classes.rows import NOUGHT, Key, Polynomial, times
from proofcheck.prove.classes.vectors import squared_length
from proofcheck.prove.facts import Fact, combined, total


class Root(NamedTuple):
    """A nonnegative term and its square, with the witnesses of `term ** 2 - square == 0` and of its sign."""

    term: Term
    square: Term
    law: Term
    sign: Term


class Side(NamedTuple):
    """A multiple of a root."""

    coefficient: Polynomial
    root: Root


_UNIT = Root(ONE, ONE, ZERO, ONE)


class Norms:
    def __init__(self, region: Region) -> None:
        self._region, self._reader, self._scope = region, region.reader, region.scope
        self._vectors: dict[Term, Term] = {}

    def roots_in(self, relation: Term) -> list[Term]:
        """The roots of unknowns in a relation."""
        for part in subterms(relation):
            if part.op == "call" and part.args[0].op == "function_of" and part.free <= self._scope.symbols:
                self.roots_in(le(0, node("inner", *[instantiate(part.args[0].args[0], part.args[1])] * 2)))
            elif part.op == "fro" and part.free <= self._scope.symbols:
                self._vectors[self._scope.algebra.tidy(part)] = part.args[0]
        atoms = [atom for key in self._reader.form(gap(relation)) for atom in key.atoms]
        return list(dict.fromkeys(filter(is_root, atoms)))

    def among_parameters(self) -> list[Term]:
        """The norms that count as parameters, as one that divides does."""
        return [atom for atom in self._reader.parameters if atom in self._vectors]

    def scalar_in(self, atom: Term) -> Term | None:
        """The scalar of which a root is the absolute value, if there is one."""
        inside = atom.args[0] if atom.op == "abs" else self._vectors.get(atom)
        return inside if inside and self._scope.algebra.shape(inside) == (ONE, ONE) else None

    def at_most(self, atom: Term, sign: Fact) -> Fact:
        """That an absolute value is at most what the fact shows to be nonnegative: its argument, or the negative."""
        root = self.root(atom)
        assert root
        rule = self._scope.theorem("squares", atom, sign.formula.args[1])
        return rule.applied(sign, combined(rule.formula.args[0].args[1], node("neg", root.law)))

    def vanishing(self, fact: Fact) -> Fact | None:
        """That a vector is zero, if the fact bounds its squared length by 0, as where a constant is 0."""
        if fact.formula.op != "le":
            return None
        length, bound = fact.formula.args
        if length.op != "inner" or length.args[0] is not length.args[1] or (row := self._region.row(bound)).form:
            return None
        rule = self._scope.theorem("length_zero", length.args[0])
        witness = total([fact.gap, node("neg", self._region.vanishing(row, bound))])
        return rule.applied(combined(rule.formula.args[0], witness))

    def root(self, atom: Term) -> Root | None:
        scope, (inside,) = self._scope, atom.args
        if atom.op == "abs":
            law, above, below = scope.theorem("abs", inside).parts()
            return Root(atom, node("inner", inside, inside), law.gap, Fraction(1, 2) * total([above.gap, below.gap]))
        if atom in self._vectors:
            vector = self._vectors[atom]
            inside = node("inner", vector, vector)
            facts = scope.theorem("sqrt", inside).applied(combined(le(0, inside), squared_length(scope, vector)))
        elif known := scope.conclude("sqrt", inside):
            facts = known
        else:
            return None
        return Root(atom, inside, facts.part(0).gap, facts.part(1).gap)

    def _sides(self, relation: Term) -> Iterator[tuple[Side, Side]]:
        """The ways to read it as `small <= large`, where each is a multiple of a root or of 1."""
        form = self._reader.form(gap(relation))
        roots = {Key((atom,)): self.root(atom) for atom in self.roots_in(relation)}
        sides = [Side(value, root) for key, value in form.items() if (root := (roots | {Key(): _UNIT}).get(key))]
        if relation.op in ("le", "lt") and roots and len(sides) == len(form) <= 2:
            first, second = sorted([*sides, Side(NOUGHT, _UNIT)][:2], key=lambda side: side.root is _UNIT)
            yield Side(-first.coefficient, first.root), second
            yield Side(-second.coefficient, second.root), first

    def _term(self, side: Side) -> Term:
        return times(self._reader.term(side.coefficient), side.root.term)

    def _squares(self, small: Side, large: Side) -> tuple[Term, Term]:
        """The comparison of the squares, and the witness by which its gap exceeds `large ** 2 - small ** 2`."""
        low, high = (self._reader.term(side.coefficient**2) for side in (small, large))
        excess = total([times(low, small.root.law), node("neg", times(high, large.root.law))])
        return le(times(low, small.root.square), times(high, large.root.square)), excess

    def squared(self, fact: Fact) -> list[Fact]:
        """What follows from a comparison of norms: that of their squares, and that a constant bound is nonnegative."""
        for small, large in sorted(self._sides(fact.formula), key=lambda sides: sides[0].coefficient.total_degree()):
            if coefficient := self._region.shown(small.coefficient):
                sign = times(coefficient, small.root.sign)
                relation, excess = self._squares(small, large)
                found = [combined(relation, total([times(fact.gap, total([fact.gap, sign, sign])), excess]))]
                if large.root is _UNIT:
                    found.append(combined(le(0, self._term(large)), total([fact.gap, sign])))
                return found
        return []

    def squared_goal(self, goal: Term) -> tuple[Term, Callable[[Fact], Fact]] | None:
        """The comparison of the squares, and how the goal follows from that."""
        self._reader.form(gap(goal))
        self._region.settle()
        for small, large in self._sides(goal):
            if self._region.samples.sign(small.coefficient) > 0 and (sign := self._region.shown(large.coefficient)):
                break
        else:
            return None
        relation, excess = self._squares(small, large)
        rule = self._scope.theorem("squares", self._term(small), self._term(large))
        first, second = rule.formula.args[0].args

        def conclude(fact: Fact) -> Fact:
            squares = combined(second, total([fact.gap, node("neg", excess)]))
            return combined(goal, rule.applied(combined(first, times(sign, large.root.sign)), squares).gap)

        return relation, conclude

    def describing(self, atoms: list[Term]) -> Iterator[Fact]:
        """The signs and squares of roots, and the inequalities of Cauchy and Schwarz and of the triangle for norms."""
        for root in filter(None, map(self.root, atoms)):
            yield combined(le(0, root.term), root.sign)
            yield combined(node("eq", root.term * root.term, root.square), root.law)
            if scalar := self.scalar_in(root.term):
                for inside in (scalar, -scalar):
                    rule = self._scope.theorem("squares", inside, root.term)
                    first, second = rule.formula.args[0].args
                    yield rule.applied(combined(first, root.sign), combined(second, root.law))
        vectors = [self._vectors[atom] for atom in atoms if atom in self._vectors]
        for place, first in enumerate(vectors):
            for second in vectors[:place]:
                if self._scope.algebra.shape(first) == self._scope.algebra.shape(second):
                    yield from (self._scope.theorem("inner_bound", first, other) for other in (second, -second))
                    yield from self._triangles(first, second, atoms)

    def _triangles(self, first: Term, second: Term, atoms: list[Term]) -> Iterator[Fact]:
        """The triangle inequality, where the norm of the sum or the difference is among the roots."""
        for other in (second, -second):
            if self._scope.algebra.tidy(node("fro", first + other)) in atoms:
                yield self._scope.theorem("fro_sum", first, other)
