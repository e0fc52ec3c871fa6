"""From facts to a proof of the goal: lay out the program, choose multipliers, and write the witness."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.functions import OneStep
from proofcheck.core.kernel.formulas import extent, gap
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.terms import ZERO, Term, node, number
from proofcheck.prove.classes.equations import Equations
from proofcheck.prove.classes.families import Summed
from proofcheck.prove.classes.multipliers import Chooser, Matrix, Solution
from proofcheck.prove.classes.program import Entries, Layout, Program
from proofcheck.prove.classes.region import NeedsCase, Region
from proofcheck.prove.classes.rows import (
    Key,
    Polynomial,
    Row,
    Stuck,
    combination,
    common_factor,
    common_multiple,
    fraction,
    times,
)
from proofcheck.prove.classes.sampling import Samples
from proofcheck.prove.classes.vectors import squared_length, vectors_in
from proofcheck.prove.facts import Fact, combined, total
from proofcheck.prove.notation import inner, sum_over, trace
from proofcheck.prove.polynomials import Shape


class Summand(NamedTuple):
    """A quotient of polynomials, times a witness of this value."""

    top: Polynomial
    bottom: Polynomial
    witness: Term
    value: Term
    is_signed: bool = True


class Block(NamedTuple):
    """Vectors whose combinations may be squared. With a counter, the squares are summed over its range."""

    basis: list[Key]
    counter: Term | None = None

    def whole(self, term: Term) -> Term:
        return term if self.counter is None else sum_over(self.counter, term)


class Combiner:
    """Looks for one weak inequality among the sums of multiples of some relations, and of squares."""

    def __init__(
        self, region: Region, equations: Equations, goal: Term, facts: Sequence[Fact], summed: Summed | None = None
    ) -> None:
        self._region, self._reader, self._scope, self._goal = region, region.reader, region.scope, goal
        self._equations = Equations(region)
        bases = vectors_in(self._reader, self._scope, [goal, *[fact.formula for fact in facts]])
        self._sources = self._with_products(facts, bases, set(equations.pivots))
        kept = {shape: [key for key in basis if key not in equations.pivots] for shape, basis in bases.items()}
        self._blocks = []
        if summed:
            # A square that is summed need not depend on the index, so these take the place of the plain blocks.
            self._blocks += [Block(own + kept.pop(shape, []), summed.counter) for shape, own in summed.vectors.items()]
        self._blocks += [Block(basis) for basis in kept.values() if basis]

    def row(self, term: Term) -> Row:
        """The term, without what the equations remove."""
        return self._equations.row(term)

    def layout(self) -> Layout:
        """The goal and the columns of its program."""
        return self._laid_out(self.row(gap(self._goal)), [self.row(value) for _, value, _ in self._sources])[0]

    def _with_products(
        self, facts: Sequence[Fact], bases: dict[Shape, list[Key]], solved: set[Key]
    ) -> list[tuple[Term, Term, bool]]:
        """The witness and the value of each scalar fact, and whether it is an inequality.

        The products of an equation with the vectors are solved where they can be, and are facts where not.
        """
        pairs = [(key, other) for basis in bases.values() for key in basis if key in solved for other in basis]
        gone = {each for key, other in pairs for each in self._reader.form(inner(key.term, other.term))}
        sources = []
        for fact in facts:
            value, is_equation = gap(fact.formula), fact.formula.op == "eq"
            shape = self._scope.algebra.shape(value)
            if shape == SCALAR:
                sources.append((fact.gap, value, not is_equation))
            for key in bases[shape] if is_equation and self._reader.form(value).keys() <= set(bases[shape]) else ():
                witness, product = trace(node("matmul", key.term.T, fact.gap)), inner(key.term, value)
                if self._equations.add(self._region.row(product, witness), (), gone):
                    sources.append((witness, product, False))
        return sources

    def proof(self) -> Fact | None:
        """Raises `NeedsCase` if the only multipliers that it finds divide by what may be zero."""
        target = self._equations.row(gap(self._goal))
        rows = [self._equations.row(value) for _, value, _ in self._sources]
        layout, scales = self._laid_out(target, rows)
        program = Program(layout, self._telling_samples(), self._scope.spend)
        facts = [*program.layout.inequalities, *program.layout.equations]
        facts.sort(key=lambda fact: fact in program.layout.inequalities)
        tried, cases = list[set[int]](), list[NeedsCase]()
        for order in (facts, facts[::-1]):
            kept = program.pruned(order)
            if kept is None:
                break
            if set(kept) in tried:
                continue
            tried.append(set(kept))
            chooser = Chooser(program, self._region, kept)
            for solution in islice(chooser.solutions(), OneStep.MOST_SOLUTIONS):
                try:
                    return self._written(target.scale, list(self._summands(chooser, solution, kept, rows, scales)))
                except NeedsCase as needed:
                    cases.append(needed)
                except Stuck:
                    continue
        if cases:
            raise min(cases, key=lambda needed: extent(needed.case))
        return None

    def _laid_out(self, target: Row, rows: list[Row]) -> tuple[Layout, list[Polynomial]]:
        """The program, and the scale that the inner products of each block have in it."""
        columns, blocks, scales = [row.form for row in rows], list[Entries](), []
        for block in self._blocks:
            basis = block.basis
            pairs = [(i, j) for j in range(len(basis)) for i in range(j + 1)]
            products = [self.row(block.whole(inner(basis[i].term, basis[j].term))) for i, j in pairs]
            scales.append(common_multiple(row.scale for row in products))
            scales[-1] *= self._region.strict_sign(scales[-1])
            blocks.append({pair: place for place, pair in enumerate(pairs, len(columns))})
            for (i, j), row in zip(pairs, products, strict=True):
                columns.append(combination(((1 if i == j else 2) * scales[-1] / row.scale, row.form)))
        useful = [place for place, row in enumerate(rows) if row.form]
        inequalities = [place for place in useful if self._sources[place][2]]
        equations = [place for place in useful if place not in inequalities]
        return Layout(target.form, columns, inequalities, equations, blocks), scales

    def _telling_samples(self) -> Samples:
        """A few, and for each bound one that is near it."""
        samples = self._region.samples
        near = [int(np.argmin(samples.shares(bound.poly))) for bound in self._region.bounds if len(bound.poly) > 1]
        plain = range(min(len(samples), OneStep.PLAIN_SAMPLES if self._reader.parameters else 1))
        return Samples(samples.points[list(dict.fromkeys([*plain, *near]))])

    def _summands(
        self, chooser: Chooser, solution: Solution, kept: list[int], rows: list[Row], scales: list[Polynomial]
    ) -> Iterator[Summand]:
        for fact in kept:
            yield self._checked(solution.values[fact] * rows[fact].scale, solution.denominator, *self._sources[fact])
        for block, scale, (used, matrix) in zip(self._blocks, scales, chooser.matrices(solution), strict=True):
            for top, bottom, coefficients in self._squares(matrix, solution.denominator):
                form = {block.basis[place]: value for place, value in zip(used, coefficients, strict=True) if value}
                vector = self._reader.form_term(form)
                square = block.whole(squared_length(self._scope, vector))
                yield self._checked(top * scale, bottom, square, block.whole(inner(vector, vector)), True)

    def _checked(self, top: Polynomial, bottom: Polynomial, witness: Term, value: Term, is_signed: bool) -> Summand:
        shared = top.gcd(bottom)
        if is_signed and self._region.samples.sign((top / shared) * (bottom / shared)) < 1:
            raise Stuck("a multiplier is negative somewhere")
        return Summand(top / shared, bottom / shared, witness, value, is_signed)

    def _squares(self, matrix: Matrix, bottom: Polynomial) -> Iterator[tuple[Polynomial, Polynomial, list[Polynomial]]]:
        """A Gram matrix as weighted squares. The pivots are those that are least likely to divide by zero."""
        while any(map(any, matrix)):
            contents = {place: common_factor(row) for place, row in enumerate(matrix) if row[place]}
            if not contents:
                raise Stuck("a Gram matrix is not semidefinite")
            place = min(contents, key=lambda place: self._risk(matrix[place][place] / contents[place]))
            content = contents[place] * matrix[place][place].leading_coefficient()
            vector = [entry / content for entry in matrix[place]]
            bottom *= vector[place]
            yield content, bottom, vector
            matrix = [
                [vector[place] * entry - content * left * right for entry, right in zip(row, vector, strict=True)]
                for row, left in zip(matrix, vector, strict=True)
            ]
            shared = common_factor([bottom, *[entry for row in matrix for entry in row]])
            matrix, bottom = [[entry / shared for entry in row] for row in matrix], bottom / shared

    def _risk(self, divisor: Polynomial) -> tuple[int, int]:
        weak = [bound.poly for bound in self._region.bounds if not bound.strict]
        return sum(not divmod(divisor, poly)[1] for poly in weak), sum(f.total_degree() for f, _ in divisor.factor()[1])

    def _written(self, scale: Polynomial, summands: list[Summand]) -> Fact:
        """The goal, whose gap times the scale is the sum of the summands but for multiples of equations."""
        region, reader = self._region, self._reader
        summands = [summand for summand in summands if summand.top]
        denominator = common_multiple(summand.bottom for summand in summands)
        weights = [summand.top * (denominator / summand.bottom) for summand in summands]
        shared = common_factor([denominator * scale, *weights])
        shared *= (denominator * scale).leading_coefficient()
        factor = denominator * scale / shared
        sign = region.strict_sign(factor)
        factor, weights = sign * factor, [sign * weight / shared for weight in weights]
        parts = [(-weight, reader.form(summand.value)) for weight, summand in zip(weights, summands, strict=True)]
        rest = self._equations.reduced(Row(reader, ZERO, combination((factor, reader.form(gap(self._goal))), *parts)))
        if rest.form:
            raise Stuck("the multipliers do not add up")
        witnesses = []
        for weight, summand in zip(weights, summands, strict=True):
            shown = region.shown(weight) if summand.is_signed else reader.term(weight)
            if shown is None:
                raise Stuck("the sign of a multiplier is not shown")
            witnesses.append(times(shown, summand.witness))
        witness = total([times(region.scale_of(rest), total(witnesses or [ZERO])), *rest.removed])
        return self._without_factor(factor * rest.scale, times(region.positive(factor), region.scale_of(rest)), witness)

    def _without_factor(self, factor: Polynomial, positive: Term, witness: Term) -> Fact:
        if factor.is_constant():
            return combined(self._goal, times(number(1 / fraction(factor.leading_coefficient())), witness))
        rule = self._scope.theorem("positive_factor", self._reader.term(factor), gap(self._goal))
        first, second = rule.formula.args[0].args
        shown = rule.applied(combined(first, positive), combined(second, witness))
        return combined(self._goal, shown.gap)
