"""The margin of a claim: what it says is nonnegative, as a term in time and without the time in a denominator."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.budgets import Rates
from proofcheck.core.kernel.formulas import gap, le, nonzero, pd
from proofcheck.core.kernel.words import Poly, Terms, add_to
from proofcheck.core.terms import ZERO, Term
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.polynomials import atoms_of
from proofcheck.prove.rates.folds import written_out
from proofcheck.prove.rates.steps import add_signs, show_sign
from proofcheck.prove.rates.timeline import Timeline
from proofcheck.prove.rewriting.matching import divided
from proofcheck.prove.scope import Effort, Scope


class _Clearing(NamedTuple):
    """One multiplication by a denominator. The margin before it was `cancelled / denominator + others`."""

    denominator: Term
    others: Term


class Margin:
    def __init__(self, timeline: Timeline, goal: Term) -> None:
        self.timeline, self.goal = timeline, goal
        self._clearings: list[_Clearing] = []
        written = timeline.in_time(gap(goal))
        algebra = timeline.scope.algebra
        poly = algebra.normal(written)
        for _ in range(Rates.MOST_DENOMINATORS):
            reciprocals = [atom for atom in atoms_of(poly) if atom.op == "inv" and self._varies(atom, written)]
            if not reciprocals:
                break
            poly = self._cleared(poly, max(reciprocals, key=lambda atom: atom.depth))
        self.term = timeline.tidy(algebra.term(poly) + (written - written))
        """A term in time. If it is nonnegative at the horizon, the goal holds."""

    def _varies(self, atom: Term, whole: Term) -> bool:
        return self.timeline.now in atom.free and atom.free <= whole.free

    def _cleared(self, poly: Poly, reciprocal: Term) -> Poly:
        algebra = self.timeline.scope.algebra
        cancelled: Terms = {}
        others: Terms = {}
        for monomial, value in poly.terms.items():
            scalars = divided(monomial.scalars, ((reciprocal, 1),))
            if scalars is None:
                add_to(others, {monomial: value})
            else:
                add_to(cancelled, {monomial._replace(scalars=scalars): value})
        self._clearings.append(_Clearing(reciprocal.args[0], algebra.term(Poly(others))))
        return Poly(add_to(cancelled, algebra.times(algebra.normal(reciprocal.args[0]).terms, others)))

    def without_steps(self) -> Term:
        """What the claim says if no step is made, as a term in time about the present members."""
        timeline = self.timeline
        at_start = written_out(timeline.scope, timeline.at(self.term, ZERO), ZERO, timeline.summaries)
        return timeline.from_start(timeline.tidy(at_start.formula.args[1]))

    def concluded(self, nonnegative: Fact) -> Fact | None:
        """The goal, from the fact that the margin is nonnegative at the horizon."""
        timeline, witness = self.timeline, nonnegative.gap
        for clearing in reversed(self._clearings):
            denominator, others = (timeline.at(term, timeline.horizon) for term in clearing)
            scope = timeline.around(timeline.horizon, denominator)
            add_signs(timeline, scope, denominator)
            positive = _show_positive(scope, denominator)
            if positive is None:
                return None
            determinant, reciprocal = scope.theorem("pd_det", denominator).applied(positive).parts()
            scope.add(determinant)
            inverse = scope.conclude("inverse", denominator)
            if inverse is None:
                return None
            witness = reciprocal.gap * witness - inverse.part(0).gap * others
        return combined(self.goal, witness)


def _show_positive(scope: Scope, denominator: Term) -> Fact | None:
    """The formula `pd(denominator)`. The claim says that it is not zero, so it is enough that it is not negative."""
    if scope.show(nonzero(denominator)) and (sign := show_sign(scope, denominator)):
        scope.add(combined(le(0, denominator), sign.gap))
        if definite := scope.conclude("pd_invertible", denominator, effort=Effort.TRY):
            return definite
    positive = show_sign(scope, denominator, strict=True)
    return None if positive is None else combined(pd(denominator), positive.gap)
