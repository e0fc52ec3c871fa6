"""Handing a relation to the methods for its kind."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import FALSE, RELATIONS, is_negation
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.terms import ZERO, Term
from proofcheck.prove.facts import Fact, assumed, by_sizes, combined, supposing
from proofcheck.prove.logic.connectives import show_implication
from proofcheck.prove.logic.contradiction import contradiction
from proofcheck.prove.polynomials import is_scalar
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.equations import show_equation
from proofcheck.prove.strategy.inequalities import show_inequality
from proofcheck.prove.strategy.nonzero import evidently_nonzero, nonsingular


def is_relation(formula: Term) -> bool:
    """Whether it is an equation, an inequality, or the denial of an equation."""
    return formula.op in RELATIONS or (is_negation(formula) and formula.args[0].op == "eq")


def show_relation(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    """Directly: without cases or induction. Anything but a relation is a statement that the kernel has no word for."""
    if not is_relation(formula):
        return None
    if clause_of(formula) and scope.sizes.decide(formula):
        return by_sizes(formula)
    if formula is FALSE:
        return contradiction(scope, effort)
    if formula.op == "eq":
        return show_equation(scope, formula, effort)
    if formula.op in RELATIONS:
        return show_inequality(scope, formula, effort)
    return _show_unequal(scope, formula, effort)


def _show_unequal(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    """By the methods for a scalar that is not zero, or else by assuming the equation."""
    left, right = formula.args[0].args
    if is_scalar(scope.algebra, left) and (fact := _evidently_unequal(scope, formula.args[0])):
        return fact
    if effort is Effort.LOOK:
        return None
    if right is ZERO and left.op == "det" and (fact := nonsingular(scope, left.args[0], effort)):
        return fact
    return show_implication(scope, formula, effort)


def _evidently_unequal(scope: Scope, equation: Term) -> Fact | None:
    """The denial of an equation between scalars, if their difference is evidently not zero."""
    left, right = equation.args
    if right is ZERO:
        return evidently_nonzero(scope, left)
    differ = scope.show_nonzero(left - right)
    if differ is None:
        return None
    return supposing(equation, differ.applied(combined(differ.formula.args[0], assumed(equation).gap)))
