"""Choosing a formula to split on, and showing a goal in both cases."""

from __future__ import annotations

from proofcheck.budgets.prover import Prover
from proofcheck.core.kernel.formulas import FALSE, is_negation, le, not_
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.sizes import EXTREMES, is_size
from proofcheck.core.terms import Term, subterms
from proofcheck.prove.facts import Fact, by_cases, by_contradiction
from proofcheck.prove.scope import Effort, Scope


def may_assume_more(scope: Scope) -> bool:
    """Whether the cases are not nested too deeply for one more."""
    return len(scope.context.assumptions) <= Prover.DEEPEST_CASES


def split(scope: Scope, goal: Term, case: Term) -> Fact | None:
    """Show the goal where the case holds, and where it does not."""
    holds = scope.assuming(case).show(goal, Effort.ALL)
    if holds is None:
        return None
    fails = scope.assuming(not_(case)).show(goal, Effort.ALL)
    return None if fails is None else by_cases(case, holds, fails)


def open_comparison(scope: Scope, goal: Term) -> Term | None:
    """A comparison of sizes that the assumptions leave open, and that some term depends on."""
    if not may_assume_more(scope):
        return None
    for term in subterms(goal, *scope.context.assumptions):
        if term.op in EXTREMES and is_size(term) and term.free <= scope.symbols:
            first, second = term.args
            is_settled = scope.sizes.rising(second, first)
            if scope.sizes.decide(le(first, second)) is None and not is_settled:
                return le(first, second)
    for case in scope.progress.open_cases:
        if clause_of(case) and scope.sizes.decide(case) is None:
            return case
    return None


def open_alternative(scope: Scope) -> Term | None:
    """The left side of an `or` among the assumptions, neither side of which is known."""
    for fact in scope.known.implications:
        premise, right = fact.formula.args
        if fact.formula not in scope.context.parts or not is_negation(premise):
            continue
        left = premise.args[0]
        # That something is not zero is mostly the guard of a side condition, and no alternative.
        if left.op != "eq" and left not in scope.known and right not in scope.known:
            return left
    return None


def by_other_cases(scope: Scope, goal: Term) -> Fact | None:
    """The last resort: split on what a method suggested, on the premise of an assumption, or on the goal itself."""
    taken = scope.context.parts
    implications = [fact.formula for fact in scope.known.implications if fact.formula in taken]
    premises = [formula.args[0] for formula in implications if formula.args[1] not in scope.known]
    for case in [*scope.progress.open_cases, *premises]:
        if case in taken or not_(case) in taken or not case.free <= scope.symbols:
            continue
        if not clause_of(case) or scope.sizes.decide(case) is None:
            return split(scope, goal, case)
    has_denial = any(fact.formula in taken and fact.formula.args[0].op != "eq" for fact in scope.known.denials)
    if goal is FALSE or not (goal.op == "lt" or has_denial):
        return None
    absurdity = scope.assuming(not_(goal)).show(FALSE, Effort.ALL)
    return None if absurdity is None else by_contradiction(goal, absurdity)
