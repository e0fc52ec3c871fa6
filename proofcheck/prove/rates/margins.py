"""The margin of a claim: what it says is nonnegative, as a term in time and without the time in a denominator."""

from __future__ import annotations

from proofcheck.budgets.functions import Rates
from proofcheck.core.kernel.formulas import gap, le, nonzero, pd
from proofcheck.core.terms import Term, number, subterms
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import inner, inv
from proofcheck.prove.polynomials import atoms_of, coefficient_of, has_sums, same_value
from proofcheck.prove.rates.folds import written_out
from proofcheck.prove.rates.steps import add_signs, show_at, show_sign
from proofcheck.prove.rates.timeline import Timeline, members
from proofcheck.prove.rewriting.denominators import times_denominator
from proofcheck.prove.scope import Effort, Scope


class Margin:
    def __init__(self, timeline: Timeline, goal: Term, *, weighted: bool = False) -> None:
        """If it is weighted, it is multiplied by the time too."""
        self.timeline, self.goal = timeline, goal
        self._reciprocals: list[Term] = []
        self._others: list[Term] = []
        """For each multiplication by a denominator, the part of the margin that did not have it."""
        written = timeline.in_time(gap(goal))
        algebra = timeline.scope.algebra
        poly = algebra.normal(written)
        extra = [inv(timeline.now)] if weighted else []
        for _ in range(Rates.MOST_DENOMINATORS):
            reciprocals = [atom for atom in atoms_of(poly) if atom.op == "inv" and atom.free <= written.free]
            varying = [atom for atom in reciprocals if timeline.now in atom.free]
            if has_sums(poly):
                # Multiplied by a member, the earlier terms of a sum would no longer cancel.
                varying = [atom for atom in varying if atom.args[0].op != "member"]
            varying = varying or ([extra.pop()] if extra else [])
            if not varying:
                break
            self._reciprocals.append(max(varying, key=lambda atom: atom.depth))
            poly, others = times_denominator(self.timeline.scope, poly, self._reciprocals[-1])
            self._others.append(algebra.term(others))
        self.has_sums = has_sums(poly)
        self.term = timeline.tidy(algebra.term(poly), written)
        """A term in time. If it has the sign of the goal's gap at the horizon, the goal holds."""

    def scaled(self, term: Term) -> Term:
        """A term in time, multiplied by the same denominators."""
        poly = self.timeline.scope.algebra.normal(term)
        for reciprocal in self._reciprocals:
            poly, _ = times_denominator(self.timeline.scope, poly, reciprocal)
        return self.timeline.scope.algebra.term(poly)

    def without_steps(self) -> Term:
        """What the claim says if no step is made, as a term in time about the present members."""
        timeline = self.timeline
        first = number(timeline.first)
        at_start = written_out(timeline.scope, timeline.at(self.term, first), first, timeline.summaries)
        return timeline.from_start(timeline.tidy(at_start.formula.args[1]), timeline.first)

    def nonnegative_in_the_end(self, reserve: Term) -> Fact | None:
        """Most reserves are a multiple of a squared distance of the goal, which needs no search."""
        timeline, algebra = self.timeline, self.timeline.scope.algebra
        last = timeline.tidy(timeline.at(reserve, timeline.horizon))
        for length in [part for part in subterms(self.goal) if part.op == "fro" and part.free <= self.goal.free]:
            with timeline.scope.tentatively():
                vector = timeline.at(timeline.from_start(length.args[0]), timeline.horizon)
                for member in members(vector)[:1]:
                    square = inner(vector, vector)
                    factor = coefficient_of(algebra, last, algebra.tidy(inner(member, member)))
                    if same_value(algebra, factor * square, last) and (
                        fact := timeline.scope.show(le(0, factor * square))
                    ):
                        return combined(le(0, last), fact.gap)
        return show_at(timeline, timeline.horizon, le(0, last))

    def concluded(self, witness: Term) -> Fact | None:
        """The goal, from a witness for the margin at the horizon."""
        timeline = self.timeline
        for reciprocal, others in zip(self._reciprocals[::-1], self._others[::-1], strict=True):
            denominator = timeline.at(reciprocal.args[0], timeline.horizon)
            scope = timeline.around(timeline.horizon, denominator)
            add_signs(timeline, scope, denominator)
            factor = inv(denominator)
            if self.goal.op != "eq" or not scope.show(nonzero(denominator)):
                positive = _show_positive(scope, denominator)
                if positive is None:
                    return None
                determinant, inverse_positive = scope.theorem("pd_det", denominator).applied(positive).parts()
                scope.add(determinant)
                factor = inverse_positive.gap
            inverse = scope.conclude("inverse", denominator)
            if inverse is None:
                return None
            witness = factor * witness - inverse.part(0).gap * timeline.at(others, timeline.horizon)
        return combined(self.goal, witness)


def _show_positive(scope: Scope, denominator: Term) -> Fact | None:
    """The formula `pd(denominator)`. The claim says that it is not zero, so it is enough that it is not negative."""
    if scope.show(nonzero(denominator)) and (sign := show_sign(scope, denominator)):
        scope.add(combined(le(0, denominator), sign.gap))
        if definite := scope.conclude("pd_invertible", denominator, effort=Effort.TRY):
            return definite
    positive = show_sign(scope, denominator, strict=True)
    return None if positive is None else combined(pd(denominator), positive.gap)
