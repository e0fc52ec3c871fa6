"""The order of strategies for a relation of the claim itself: the cheap ones first, each within its share of work."""

from __future__ import annotations

from proofcheck.budgets.functions import OneStep, Rates
from proofcheck.budgets.prover import ProofShares
from proofcheck.core.kernel.formulas import FALSE, eq
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.prove.classes.hypotheses import has_unknowns
from proofcheck.prove.facts import Fact, absurd, by_sizes, supposing
from proofcheck.prove.kinds import has_sequences
from proofcheck.prove.logic.cases import by_other_cases, may_assume_more, open_alternative, open_comparison, split
from proofcheck.prove.logic.contradiction import contradiction
from proofcheck.prove.logic.induction import by_induction, sizes_to_induct_on
from proofcheck.prove.logic.quantifiers import by_example, by_witness, existentials, take_universals_at_matrices
from proofcheck.prove.reductions.method import by_reduction
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.extremal_points import by_extremal_point
from proofcheck.prove.strategy.relations import show_relation


def show_main_goal(scope: Scope, goal: Term) -> Fact | None:
    """Look; settle what the terms depend on; search briefly; search in earnest.

    A split or a new assumption starts all this again in an inner scope, so its answer is final.
    """
    if scope.sizes.impossible([[]]):
        return absurd(goal, by_sizes(FALSE))
    if fact := by_witness(scope, goal) or by_extremal_point(scope, goal):
        return fact
    scope.known.draw_conclusions(Effort.LOOK)
    if fact := _directly(scope, goal, Effort.LOOK, ProofShares.LOOK):
        return fact

    if has_sequences(scope.symbols) and (fact := _by_horizon(scope, goal)):
        return fact
    if has_unknowns(scope) and (fact := _by_one_step(scope, goal, OneStep.SHARE)):
        return fact
    if case := open_comparison(scope, goal):
        if goal.op == "eq" and (fact := _directly(scope, goal, Effort.TRY, ProofShares.BEFORE_SPLITTING)):
            return fact
        return split(scope, goal, case)
    if may_assume_more(scope):
        if derived := _fact_for_normal_form(scope):
            return _assuming_fact(scope, goal, derived)
        if case := open_alternative(scope):
            return split(scope, goal, case)

    scope.known.draw_conclusions(Effort.TRY)
    scope.with_share(ProofShares.UNIVERSALS, lambda: take_universals_at_matrices(scope, goal))
    if fact := _directly(scope, goal, Effort.TRY, ProofShares.SHORT_SEARCH):
        return fact
    if case := open_comparison(scope, goal):
        return split(scope, goal, case)
    if fact := by_reduction(scope, goal):
        return fact
    if _is_step_size_condition(scope, goal) and (fact := _by_one_step(scope, goal, ProofShares.SHORT_SEARCH)):
        return fact
    return _in_earnest(scope, goal)


def _by_horizon(scope: Scope, goal: Term) -> Fact | None:
    """For a claim about sequences or a series, outside any induction."""
    if scope.counters:
        return None
    # It loads only for such claims.
    from proofcheck.prove.rates.method import by_rate

    return by_rate(scope, goal)


def _is_step_size_condition(scope: Scope, goal: Term) -> bool:
    """Whether it compares scalars under bounds, in a claim about several scalars and nothing else."""
    is_scalar = all(map(_is_scalar_symbol, scope.symbols))
    is_large = len(scope.symbols) >= OneStep.FEWEST_SCALARS
    return (
        goal.op in ("le", "lt")
        and is_scalar
        and is_large
        and bool(scope.known.bounds)
        and scope.may_cite("positive_factor")
    )


def _is_series(scope: Scope, goal: Term) -> bool:
    """Whether it bounds a sum of any length, in a claim about scalars and nothing else."""
    is_scalar = all(is_size(symbol) or _is_scalar_symbol(symbol) for symbol in scope.symbols)
    has_sum = any(part.op == "sum" for part in subterms(goal))
    return goal.op in ("le", "lt") and is_scalar and has_sum and scope.may_cite("positive_factor")


def _is_scalar_symbol(symbol: Term) -> bool:
    return symbol.op == "var" and symbol.args == (ONE, ONE)


def _by_one_step(scope: Scope, goal: Term, share: float) -> Fact | None:
    # It is slow to load, and most claims have no use for it.
    from proofcheck.prove.classes.step import one_step

    return scope.with_share(share, lambda: one_step(scope, goal))


def _in_earnest(scope: Scope, goal: Term) -> Fact | None:
    """A short induction and every direct method; then an example, a long induction, and further cases."""
    share = ProofShares.FULL_SEARCH_AMONG_OTHERS if _has_other_ways(scope, goal) else ProofShares.FULL_SEARCH
    if fact := scope.with_share(ProofShares.SHORT_INDUCTION, lambda: by_induction(scope, goal)):
        return fact
    if _is_series(scope, goal) and (fact := scope.with_share(Rates.SERIES_SHARE, lambda: _by_horizon(scope, goal))):
        return fact
    if fact := _directly(scope, goal, Effort.ALL, share):
        return fact
    if fact := contradiction(scope, Effort.LOOK):
        return absurd(goal, fact)
    if not may_assume_more(scope):
        return None
    if fact := by_example(scope, goal):
        return fact
    if fact := scope.with_share(ProofShares.LONG_INDUCTION, lambda: by_induction(scope, goal)):
        return fact
    return by_other_cases(scope, goal)


def _has_other_ways(scope: Scope, goal: Term) -> bool:
    """Whether work should be kept back for cases, an example or an induction."""
    if not may_assume_more(scope):
        return False
    return bool(scope.progress.open_cases or existentials(scope) or sizes_to_induct_on(scope, goal))


def _directly(scope: Scope, goal: Term, effort: Effort, share: float) -> Fact | None:
    """The direct methods, unless the goal has become known on the way."""
    if goal in scope.known:
        return scope.known.facts[goal]
    return scope.with_share(share, lambda: show_relation(scope, goal, effort))


def _fact_for_normal_form(scope: Scope) -> Fact | None:
    """A comparison of sizes or a symmetry that has been derived. The normal form uses only those that are assumed."""
    for fact in list(scope.known.facts.values()):
        if not clause_of(fact.formula) or not fact.proof.free <= scope.symbols or scope.sizes.decide(fact.formula):
            continue
        # The arithmetic of sizes knows by itself that no width is below the least.
        if not any(part.op == "min_width" for part in subterms(fact.formula)):
            return fact
    for matrix in scope.letters.symbols():
        rows, columns = matrix.args
        may_be_symmetric = rows is columns and rows is not ONE and matrix not in scope.algebra.symmetric
        if may_be_symmetric and (symmetry := scope.show(eq(matrix, matrix.T))):
            return symmetry
    return None


def _assuming_fact(scope: Scope, goal: Term, fact: Fact) -> Fact | None:
    """Show the goal with a fact among the assumptions."""
    shown = scope.assuming(fact.formula).show(goal, Effort.ALL)
    return None if shown is None else supposing(fact.formula, shown).applied(fact)
