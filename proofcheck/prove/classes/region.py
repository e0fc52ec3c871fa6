"""What is known of the parameters: bounds, and equations that are solved for one of them. It proves signs."""

from __future__ import annotations

from functools import reduce

import numpy as np

from proofcheck.core.kernel.formulas import FALSE, eq, gap, is_negation, le, lt, nonzero
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, ZERO, Term, node, number
from proofcheck.prove.classes.positivity import Bound
from proofcheck.prove.classes.rows import (
    CONSTANT,
    NOUGHT,
    UNITY,
    Elimination,
    Key,
    Polynomial,
    Reader,
    Row,
    Stuck,
    by_powers,
    divided_out,
    fraction,
    times,
    variables_of,
)
from proofcheck.prove.classes.sampling import Samples, drawn, with_solved
from proofcheck.prove.classes.signs import Signs, square_root
from proofcheck.prove.facts import Fact, assumed, by_contradiction, by_sizes, combined, supposing, total
from proofcheck.prove.notation import inv
from proofcheck.prove.scope import Scope


class NeedsCase(Exception):
    """The proof goes another way where this formula holds than where it fails."""

    def __init__(self, case: Term) -> None:
        super().__init__()
        self.case = case


class Contradictory(Exception):
    """No values of the parameters meet the assumptions."""

    def __init__(self, fact: Fact) -> None:
        super().__init__()
        self.fact = fact


class Region:
    """Any method may raise `NeedsCase`, `Contradictory` or `Stuck`."""

    def __init__(self, scope: Scope, reader: Reader, direction: int) -> None:
        self.scope, self.reader = scope, reader
        self.bounds: list[Bound] = []
        self.has_loose_equation = False
        """Whether an equation is linear in no parameter. It counts as an inequality, in the given direction."""
        self.laws: list[Fact] = []
        """The equations that tie a parameter, such as a norm that divides, to the unknowns."""
        self._direction = direction
        self._signs = Signs(self)
        self._solved: list[tuple[int, Row]] = []
        self._nonzeros: list[tuple[Row, Fact]] = []
        self._equations: list[Fact] = []
        self._described = 0
        self._tightened_at: int | None = None
        self._samples: Samples | None = None
        self._shown: dict[tuple[str, bool], Term] = {}
        self._failed: set[tuple[str, bool]] = set()

    # Taking facts in.

    def take(self, fact: Fact) -> bool:
        """Take in a relation or a denied equation, if it is about parameters alone. Call `settle` after the last."""
        relation = fact.formula.args[0] if is_negation(fact.formula) else fact.formula
        if self.reader.polynomial(gap(relation)) is None or self.scope.algebra.shape(gap(relation)) != SCALAR:
            return False
        if relation is not fact.formula:
            self._nonzeros.append((self.row(gap(relation), assumed(relation).gap), fact))
            self._changed()
        elif relation.op == "eq":
            self._equations.append(fact)
        else:
            self._add_bound(self.row(gap(relation), fact.gap), strict=relation.op in ("lt", "pd"))
        return True

    def settle(self) -> None:
        """Take in what defines each new parameter, inner ones first, and solve the equations."""
        self._describe_new()
        while self._equations:
            equation = self._equations.pop(0)
            self._solve(self.row(gap(equation.formula), equation.gap))

    def _describe_new(self) -> None:
        parameters = self.reader.parameters
        while self._described < len(parameters):
            new, self._described = parameters[self._described :], len(parameters)
            for atom in sorted(new, key=lambda atom: atom.depth):
                self._describe(atom)

    def _describe(self, atom: Term) -> None:
        scope = self.scope
        if is_size(atom):
            ranges = [le(atom.args[0], atom), le(atom, atom.args[1])] if atom.op == "index" else [le(1, atom)]
            for bound in filter(scope.sizes.decide, ranges):
                self.take(by_sizes(bound))
        elif atom.op in ("inv", "sqrt", "abs", "power"):
            inner = self.reader.polynomial(atom.args[0])
            self._describe_new()
            if inner is not None:
                getattr(self, f"_describe_{atom.op}")(atom, inner)
            elif atom.op == "sqrt" and (root := scope.conclude("sqrt", atom.args[0])):
                self.take(root.part(1))
                self.laws.append(root.part(0))
        elif atom.op == "exp":
            self.take(scope.theorem("exp", atom.args[0]).part(0))
        elif fact := scope.show(lt(0, atom)) or scope.show(le(0, atom)):
            self.take(fact)

    def _describe_inv(self, atom: Term, below: Polynomial) -> None:
        for sign in (1, -1):
            if witness := self.shown(sign * below, strict=True):
                law = self._cancelling(sign * atom.args[0], witness)
                row = self.row(atom * atom.args[0] - 1, law.gap)
                self._define(self.reader.parameters.index(atom), row if sign > 0 else _negated(row))
                return
        cleared = self.cleared(self._constant(below)).form.get(CONSTANT, NOUGHT)
        if cleared and all(self._denial(factor) for factor, _ in cleared.factor()[1]):
            self.strict_sign(cleared)

    def _describe_sqrt(self, atom: Term, square: Polynomial) -> None:
        if witness := self.shown(square):
            root = self.scope.theorem("sqrt", atom.args[0]).applied(combined(le(0, atom.args[0]), witness))
            self.take(root.part(1))
            self._solve(self.row(gap(root.part(0).formula), root.part(0).gap))

    def _describe_abs(self, atom: Term, inner: Polynomial) -> None:
        for sign in (1, -1):
            if witness := self.shown(sign * inner):
                equation = absolute_value(self.scope, atom, combined(le(0, sign * atom.args[0]), witness))
                self._define(self.reader.parameters.index(atom), self.row(gap(equation.formula), equation.gap))
                return
        raise NeedsCase(le(0, atom.args[0]))

    def _describe_power(self, atom: Term, base: Polynomial) -> None:
        for other in self.reader.parameters[: self._described]:
            if other.op == "power" and other.args[0] is atom.args[0]:
                self._relate_powers(atom, other)
                self._relate_powers(other, atom)
        for name, strict in (("power_pd", True), ("power_psd", False)):
            if witness := self.shown(base, strict=strict):
                rule = self.scope.theorem(name, *atom.args)
                self.take(rule.applied(combined(rule.formula.args[0], witness)))
                return

    def _relate_powers(self, lower: Term, higher: Term) -> None:
        """The normal form may leave both `q ** (t - 2)` and `q ** (t - 1)`."""
        if self.scope.sizes.canonical(higher.args[1] - lower.args[1]) is ONE:
            law = self.scope.conclude("power_sum", *lower.args, ONE)
            if law and law not in self._equations:
                self.take(law)

    def _solve(self, equation: Row) -> None:
        """For a parameter in which it is linear, with the simplest coefficient that has a sign."""
        poly = equation.form.get(CONSTANT, NOUGHT)
        if poly.is_constant():
            for row in (equation, _negated(equation)):
                self._add_bound(row, strict=False)
            return
        if root := square_root(poly):
            term, factor = self.reader.term(root), 1 / fraction(poly.leading_coefficient())
            rule = self.scope.theorem("square_zero", term)
            self._solve(
                self.row(term, rule.applied(combined(rule.formula.args[0], times(number(-factor), equation.zero))).gap)
            )
            return
        slopes = {v: by_powers(poly, v)[1] for v in variables_of(poly) if poly.degrees()[v] == 1}
        # A size keeps its own variable, since its bounds are best sampled as they stand.
        order = sorted(slopes, key=lambda v: (slopes[v].total_degree(), is_size(self.reader.parameters[v])))
        choices = [(variable, sign) for variable in order for sign in (1, -1)]
        if self._tightened_at == len(self._solved):
            # There are no samples until this is solved, so only a slope that is a bound has a sign.
            choices.sort(key=lambda choice: not self._is_strict_bound(choice[1] * slopes[choice[0]]))
        for variable, sign in choices:
            if self.shown(sign * slopes[variable], strict=True):
                self._define(variable, equation if sign > 0 else _negated(equation))
                return
        if order:
            self.strict_sign(slopes[order[0]])
        self.has_loose_equation = True
        self._add_bound(equation if self._direction > 0 else _negated(equation), strict=False)

    def _is_strict_bound(self, poly: Polynomial) -> bool:
        return any(bound.strict and bound.poly * abs(poly.leading_coefficient()) == poly for bound in self.bounds)

    def _define(self, variable: int, equation: Row) -> None:
        """The variable's coefficient in the equation is positive."""
        self.positive(by_powers(equation.form[CONSTANT], variable)[1])
        self._solved.append((variable, equation))
        self._nonzeros = [(self.cleared(row), fact) for row, fact in self._nonzeros]
        bounds, self.bounds = self.bounds, []
        for bound in bounds:
            self._add_bound(self.cleared(self._constant(bound.poly, bound.witness)), strict=bound.strict)
        self._changed()

    def _add_bound(self, row: Row, *, strict: bool) -> None:
        poly, witness = row.form.get(CONSTANT, NOUGHT), row.witness(self.scale_of(row))
        if poly.is_constant():
            value = fraction(poly.leading_coefficient())
            if value < 0 or (strict and not value):
                raise Contradictory(combined(FALSE, total([witness, number(-value)])))
            return
        for known in [bound for bound in self.bounds if bound.strict]:
            quotient, remainder = divmod(poly, known.poly)
            if not remainder:
                shown = self.divided(witness, known, self.reader.term(quotient))
                self._add_bound(self._constant(quotient, shown), strict=strict)
                return
        size = abs(poly.leading_coefficient())
        poly, witness = poly / size, times(number(1 / fraction(size)), witness)
        if not any(bound.poly == poly and bound.strict >= strict for bound in self.bounds):
            self.bounds = [bound for bound in self.bounds if bound.poly != poly] + [Bound(poly, witness, strict)]
            self._changed()

    def _changed(self) -> None:
        self._samples = None
        self._failed.clear()
        for row, fact in self._nonzeros:
            if not row.form:
                equation = fact.formula.args[0]
                raise Contradictory(fact.applied(combined(equation, self.vanishing(row, gap(equation)))))
        self.bounds = [self.sharpened(bound) for bound in self.bounds]

    # Removing the solved parameters.

    def row(self, term: Term, witness: Term = ZERO) -> Row:
        """The term, which is the value of the witness, without the solved parameters."""
        return self.cleared(Row(self.reader, witness, self.reader.form(term)))

    def _constant(self, poly: Polynomial, witness: Term = ZERO) -> Row:
        return Row(self.reader, witness, {CONSTANT: poly} if poly else {})

    def cleared(self, row: Row) -> Row:
        for variable, equation in self._solved:
            degree = int(max((value.degrees()[variable] for value in row.form.values()), default=0))
            if degree <= 0:
                continue
            slope = equation.form[CONSTANT].derivative(variable)
            form, multiple = {}, {}
            for key, value in row.form.items():
                _, form[key] = divided_out(value, equation.form[CONSTANT], variable, degree)
                multiple[key] = (slope**degree * value - form[key]) / equation.form[CONSTANT]
            self._shown.setdefault((str(slope**degree), True), reduce(times, [self.positive(slope)] * degree))
            row = row.after(Elimination(slope**degree, _without_zeros(multiple), equation), _without_zeros(form))
        return row

    def scale_of(self, row: Row) -> Term:
        """The witness that the scale of a row is positive."""
        return reduce(times, [self.positive(step.scale) for step in row.steps], ONE)

    def vanishing(self, row: Row, value: Term) -> Term:
        """The witness that a term is zero, where nothing is left of its row."""
        zero = total(row.removed) if row.steps else times(ZERO, value)
        return self.divided(zero, Bound(row.scale, self.scale_of(row), True), value)

    def divided(self, witness: Term, divisor: Bound, quotient: Term) -> Term:
        """A witness for the quotient, with the sign of one for its product with a positive divisor."""
        if divisor.poly.is_constant():
            return times(number(1 / fraction(divisor.poly.leading_coefficient())), witness)
        term = self.reader.term(divisor.poly)
        rule = self.scope.theorem("pd_det", term)
        reciprocal = rule.applied(combined(rule.formula.args[0], divisor.witness)).part(1)
        law = self._cancelling(term, divisor.witness)
        return total([times(reciprocal.gap, witness), times(node("neg", law.gap), quotient)])

    def _cancelling(self, term: Term, positive: Term) -> Fact:
        """That `inv(term) * term == 1`."""
        rule = self.scope.theorem("inverse", term)
        vanishes = rule.formula.args[0].args[0]
        law = rule.applied(supposing(vanishes, combined(FALSE, total([positive, -assumed(vanishes).gap])))).part(0)
        return combined(eq(inv(term) * term, 1), law.gap)

    # Signs.

    @property
    def samples(self) -> Samples:
        """There is at least one. Bounds that leave no room between them are made equations."""
        while self._samples is None:
            found = drawn([bound.poly for bound in self.bounds], self._solutions())
            if len(found):
                self._samples = found
            elif self._tightened_at == len(self._solved):
                raise Stuck("no values of the parameters are found")
            else:
                # Solving an equation asks for signs, and so for samples again.
                self._tightened_at = len(self._solved)
                self._tighten()
        return self._samples

    def samples_with(self, count: int, values: dict[Term, list[int]]) -> Samples:
        """So many samples at most, in which these parameters take these values in turn."""
        points = self.samples.points[:count].copy()
        for atom, own in values.items():
            if atom in self.reader.parameters:
                points[:, self.reader.parameters.index(atom)] = np.resize(own, len(points))
        return with_solved(points, self._solutions())

    def _solutions(self) -> list[tuple[int, Polynomial]]:
        return [(variable, equation.form[CONSTANT]) for variable, equation in self._solved]

    def _tighten(self) -> None:
        for bound in self.bounds:
            if opposite := self._signs.as_square(-bound.poly) or self._signs.by_products(-bound.poly, strict=False):
                if bound.strict:
                    raise Contradictory(combined(FALSE, total([bound.witness, opposite])))
                term, before = self.reader.term(bound.poly), len(self._solved)
                sides = combined(le(term, 0), opposite), combined(le(0, term), bound.witness)
                self._solve(self.row(term, self.scope.theorem("antisymmetry", term, ZERO).applied(*sides).gap))
                if len(self._solved) > before:
                    return
        raise Stuck("no values of the parameters are found")

    def holds(self, relation: Term) -> Fact | None:
        """A proof of a comparison of parameters."""
        poly = self.reader.polynomial(gap(relation))
        self.settle()
        witness = None if poly is None else self.shown(poly, strict=relation.op == "lt")
        return None if witness is None else combined(relation, witness)

    def positive(self, poly: Polynomial) -> Term:
        """The witness for a polynomial that is positive at the samples."""
        if witness := self.shown(poly, strict=True):
            return witness
        self.strict_sign(poly)
        raise Stuck("a sign is not shown")

    def strict_sign(self, poly: Polynomial) -> int:
        """The sign of a polynomial. Where a factor may vanish or change its sign, it asks for a case."""
        for factor, _ in self.cleared(self._constant(poly)).form.get(CONSTANT, NOUGHT).factor()[1]:
            sign, term = self.samples.sign(factor), self.reader.term(factor)
            if not sign:
                raise NeedsCase(le(0, term))
            if not self.shown(sign * factor, strict=True):
                if not self.shown(sign * factor):
                    raise Stuck("a sign is not shown")
                raise NeedsCase(eq(term, 0))
        if not (sign := self.samples.sign(poly)):
            raise Stuck("a sign is not shown")
        return sign

    def shown(self, poly: Polynomial, *, strict: bool = False) -> Term | None:
        """The witness that a polynomial is nonnegative, or positive, if one is found without cases."""
        if poly.is_constant():
            value = fraction(poly.leading_coefficient())
            return number(value) if value > 0 or not (value or strict) else None
        key, size = (str(poly), strict), abs(poly.leading_coefficient())
        if key not in self._shown and size != 1:
            monic = self.shown(poly / size, strict=strict)
            return monic and times(number(fraction(size)), monic)
        if key not in self._shown and key not in self._failed:
            # A proof must not rest on itself.
            self._failed.add(key)
            if witness := self._show(poly, strict):
                relation = (lt if strict else le)(0, self.reader.term(poly))
                self._shown[key] = witness if witness.op in ("fact", "mul") else combined(relation, witness).gap
        return self._shown.get(key)

    def _show(self, poly: Polynomial, strict: bool) -> Term | None:
        row = self.cleared(self._constant(poly))
        if row.steps:
            inner = self.shown(row.form.get(CONSTANT, NOUGHT), strict=strict)
            scale = Bound(row.scale, self.scale_of(row), True)
            return inner and self.divided(total([inner, *row.removed]), scale, self.reader.term(poly))
        for bound in self.bounds:
            if bound.poly == poly and bound.strict >= strict:
                return bound.witness
        solved = len(self._solved)
        if self.samples.sign(poly) < 1:
            return None
        if len(self._solved) > solved:
            return self._show(poly, strict)
        if witness := self._signs.by_factors(poly, strict) or self._signs.as_factor_of_bound(poly, strict):
            return witness
        if not strict:
            return self._signs.nonnegative(poly)
        if (weak := self.shown(poly)) and (bound := self.sharpened(Bound(poly, weak, False))).strict:
            return bound.witness
        return weak and self._signs.by_products(poly, strict=True)

    def sharpened(self, bound: Bound) -> Bound:
        """Strict, if it divides what is not zero."""
        denial = None if bound.strict else self._denial(bound.poly)
        if denial is None:
            return bound
        term = self.reader.term(bound.poly)
        below = self.scope.theorem("not_lt", ZERO, term).applied(assumed(node("implies", lt(0, term), FALSE)))
        zero = self.scope.theorem("antisymmetry", term, ZERO).applied(below, combined(le(0, term), bound.witness))
        return Bound(bound.poly, by_contradiction(lt(0, term), denial.applied(zero)).gap, True)

    def _denial(self, poly: Polynomial) -> Fact | None:
        """That a polynomial is not zero, if it divides one that is not."""
        for row, fact in self._nonzeros:
            quotient, remainder = divmod(row.form.get(CONSTANT, UNITY), poly)
            if not remainder:
                term, equation = self.reader.term(poly), fact.formula.args[0]
                multiple = total([times(self.reader.term(quotient), assumed(eq(term, 0)).gap), *row.removed])
                zero = self.divided(multiple, Bound(row.scale, self.scale_of(row), True), gap(equation))
                return Fact(nonzero(term), supposing(eq(term, 0), fact.applied(combined(equation, zero))).proof)
        return None


def absolute_value(scope: Scope, atom: Term, sign: Fact) -> Fact:
    """That an absolute value equals what the fact shows to be nonnegative: its argument, or the negative of that."""
    rule = scope.theorem("abs_unique", sign.formula.args[1], atom.args[0])
    return rule.applied(sign, combined(rule.formula.args[0].args[1], ZERO))


def _negated(equation: Row) -> Row:
    return Row(equation.reader, node("neg", equation.zero), {key: -value for key, value in equation.form.items()})


def _without_zeros(form: dict[Key, Polynomial]) -> dict[Key, Polynomial]:
    return {key: value for key, value in form.items() if value}
