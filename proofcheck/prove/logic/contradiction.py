"""Showing `FALSE`: finding that what is known cannot all hold."""

from __future__ import annotations

from proofcheck.budgets.prover import Prover
from proofcheck.core.kernel.formulas import FALSE, conjuncts, le, lt
from proofcheck.core.kernel.words import SCALAR, UNIT
from proofcheck.core.terms import ONE
from proofcheck.prove.facts import Fact, assumed, combined
from proofcheck.prove.polynomials import ratio
from proofcheck.prove.scope import Effort, Scope


def contradiction(scope: Scope, effort: Effort) -> Fact | None:
    """From an equation between two numbers, from something denied, or from a bound."""
    if fact := _from_equation(scope):
        return fact
    if fact := _from_denial(scope, effort):
        return fact
    if fact := _from_strict_bound(scope, effort):
        return fact
    return _from_last_assumption(scope) if effort > Effort.LOOK else None


def _from_equation(scope: Scope) -> Fact | None:
    """Rewriting may have found that a number other than 0 is 0."""
    for rule in scope.rewriter.current_rules():
        is_number = rule.poly.shape == SCALAR and rule.poly.terms.keys() == {UNIT}
        if is_number and not scope.unbound_indices(rule.fact.proof):
            return combined(FALSE, ONE + ratio(-1, rule.poly.terms[UNIT]) * rule.fact.gap)
    return None


def _from_denial(scope: Scope, effort: Effort) -> Fact | None:
    """Show something that is denied, the latest first."""
    for denial in scope.known.denials[::-1]:
        denied = denial.formula.args[0]
        if denied.op == "for_all" or scope.unbound_indices(denial.proof):
            continue
        # Every positive scalar is denied to be zero. Those are too many to search for.
        is_derived_equation = denied.op == "eq" and denial.formula not in scope.context.parts
        if is_derived_equation and effort > Effort.LOOK:
            continue
        if fact := scope.show(denied, min(effort, Effort.TRY)):
            return denial.applied(fact)
    return None


def _from_strict_bound(scope: Scope, effort: Effort) -> Fact | None:
    """Show that a positive scalar is at most 0, the latest first."""
    positive = [bound for bound in scope.known.bounds if bound.strict and bound.poly.shape == SCALAR]
    usable = [bound for bound in positive if not scope.unbound_indices(bound.witness)]
    for bound in usable[::-1][: Prover.MOST_BOUNDS_CONTRADICTED]:
        if fact := scope.show(le(scope.algebra.term(bound.poly), 0), min(effort, Effort.TRY)):
            return combined(FALSE, bound.witness + fact.gap)
    return None


def _from_last_assumption(scope: Scope) -> Fact | None:
    """Show b < a, where a <= b was assumed last, most likely in order to be denied."""
    parts = conjuncts(scope.context.assumptions[-1]) if scope.context.assumptions else []
    for part in [part for part in reversed(parts) if part.op == "le" and part.free][: Prover.MOST_BOUNDS_CONTRADICTED]:
        smaller, larger = part.args
        if opposite := scope.show(lt(larger, smaller), Effort.TRY):
            return combined(FALSE, opposite.gap + assumed(part).gap)
    return None
