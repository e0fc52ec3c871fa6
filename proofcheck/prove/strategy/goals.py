"""The one function that every goal and subgoal passes through."""

from __future__ import annotations

from proofcheck.budgets.prover import ProofPrices, Prover
from proofcheck.core.terms import Term
from proofcheck.prove.classes.hypotheses import CLASSES
from proofcheck.prove.classes.membership import show_membership
from proofcheck.prove.facts import Fact
from proofcheck.prove.logic.connectives import show_conjunction, show_implication, show_universal
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.main_goal import show_main_goal
from proofcheck.prove.strategy.relations import is_relation, show_relation

_CONNECTIVES = {"and": show_conjunction, "implies": show_implication, "for_all": show_universal}


def show(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    """A proof of the formula, if this effort finds one. What was found, and what failed, is remembered."""
    scope.known.load()
    if formula in scope.known:
        return scope.known.facts[formula]
    progress = scope.progress
    if formula in progress.active or len(progress.active) > Prover.DEEPEST_SUBGOALS:
        return None
    if progress.would_fail_again(formula, effort, _amount_known(scope)):
        return None
    is_subgoal = bool(progress.active)
    scope.spend(ProofPrices.GOAL)
    found = None
    with scope.tentatively():
        found = _by_its_form(scope, formula, effort)
    if found is None:
        progress.note_failure(formula, effort, _amount_known(scope))
        return None
    fact = Fact(formula, found.proof)
    if is_subgoal and effort > Effort.LOOK and is_relation(formula):
        scope.known.facts[formula] = fact
    return fact


def _by_its_form(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    """Take connectives apart. A relation that serves no other goal may take every strategy; a subgoal may not split."""
    if formula.op in _CONNECTIVES and not is_relation(formula):
        return _CONNECTIVES[formula.op](scope, formula, effort)
    if formula.op in CLASSES:
        return show_membership(scope, formula, effort)
    active = scope.progress.active
    is_main_goal = not active and effort is Effort.ALL
    active.add(formula)
    try:
        return show_main_goal(scope, formula) if is_main_goal else show_relation(scope, formula, effort)
    finally:
        active.discard(formula)


def _amount_known(scope: Scope) -> int:
    """A number that grows whenever the scope learns anything."""
    return len(scope.known.facts) + len(scope.rewriter.rules)
