"""The one-step method as a whole: the forms of a goal, the choices of facts that are tried, and cases."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.budgets.functions import OneStep
from proofcheck.core.kernel.formulas import FALSE, gap, le, lt, not_
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.terms import ONE, ZERO, Term, fresh, instantiate, node, subterms
from proofcheck.prove.classes.atoms import products
from proofcheck.prove.classes.attempt import Attempt
from proofcheck.prove.classes.region import Contradictory, NeedsCase
from proofcheck.prove.classes.rows import Stuck
from proofcheck.prove.facts import Fact, absurd, by_cases, by_contradiction, combined, total
from proofcheck.prove.notation import inner, inv, sum_over
from proofcheck.prove.polynomials import scalar_product, scaled
from proofcheck.prove.scope import Scope


def one_step(scope: Scope, goal: Term, facts: Sequence[Fact] = ()) -> Fact | None:
    """A proof of a scalar comparison or of an equation, from the scope's given facts and these."""
    return _shown(scope, goal, facts, OneStep.DEEPEST_CASES)


def _shown(scope: Scope, goal: Term, facts: Sequence[Fact], cases: int) -> Fact | None:
    with scope.tentatively():
        try:
            return _by_its_form(scope, goal, facts, cases)
        except Stuck:
            return None
        except Contradictory as contradiction:
            return absurd(goal, contradiction.fact)
        except NeedsCase as needed:
            case = needed.case
        if cases and not {case, not_(case)} & set(scope.context.assumptions):
            fails = _shown(scope.assuming(not_(case)), goal, facts, cases - 1)
            holds = fails and _shown(scope.assuming(case), goal, facts, cases - 1)
            return holds and fails and by_cases(case, holds, fails)
    return None


def _by_its_form(scope: Scope, goal: Term, facts: Sequence[Fact], cases: int) -> Fact | None:
    if goal.op == "le":
        return _termwise(scope, goal, facts, cases) or _weak(scope, goal, facts)
    if goal.op == "lt":
        return _strict(scope, goal, facts, cases)
    if goal.op != "eq":
        return None
    if scope.algebra.shape(gap(goal)) != SCALAR:
        short = _weak(scope, le(inner(gap(goal), gap(goal)), 0), facts)
        return short and combined(goal, scope.theorem("length_zero", gap(goal)).applied(short).gap)
    below = _weak(scope, le(*goal.args), facts)
    above = below and _weak(scope, le(*goal.args[::-1]), facts)
    return below and above and scope.theorem("antisymmetry", *goal.args).applied(below, above)


def _termwise(scope: Scope, goal: Term, facts: Sequence[Fact], cases: int) -> Fact | None:
    """A sum over a family of functions, from its terms. Each term gets an equal share of what is in no sum."""
    summands = list(products(scope.algebra, gap(goal)))
    sums = [atom for summand in summands for atom in summand.atoms if atom.op == "sum"]
    if not any(part.op == "nth_function" for part in subterms(*sums)):
        return None
    low, count = sums[0].args[0].args[0].args
    index, terms = fresh(node("index", low, count, data="i"), goal, *scope.symbols), []
    unsummed = [ZERO]
    for coefficient, atoms, _ in summands:
        own = [atom for atom in atoms if atom.op == "sum" and atom.args[0].args[0].args == index.args]
        if not own and count not in atoms:
            unsummed.append(scaled(coefficient, scalar_product([ONE, *atoms.elements()])))
            terms.append(inv(count) * unsummed[-1])
            continue
        term = instantiate(own[0].args[0], index) if own else ONE
        atoms[own[0] if own else count] -= 1
        terms.append(scaled(coefficient, scalar_product([term, *atoms.elements()])))
    # A product of two sums is no sum of terms that hold one by one.
    if any(part.op == "sum" for part in subterms(*terms)) or not (cancels := scope.conclude("inverse", count)):
        return None
    each = _shown(scope.with_symbol(index), le(0, total(terms)), facts, cases)
    return each and combined(goal, sum_over(index, each.gap) - cancels.part(0).gap * total(unsummed))


def _strict(scope: Scope, goal: Term, facts: Sequence[Fact], cases: int) -> Fact | None:
    """By contradiction: where the goal fails, so does something that is known to be strict."""
    attempt = Attempt(scope, goal, facts)
    if fact := attempt.region.holds(goal):
        return fact
    if goal is not FALSE and not _weak(scope, le(*goal.args), facts):
        return None
    opposite = scope if goal is FALSE else scope.assuming(not_(goal))
    unknown = [fact for fact in attempt.hypotheses.denials if attempt.is_about_unknowns(fact.formula.args[0])]
    for denial in unknown:
        if equation := _shown(opposite, denial.formula.args[0], facts, cases):
            return by_contradiction(goal, denial.applied(equation))
    strict = [fact for fact in attempt.hypotheses.relations if fact.formula.op == "lt"]
    strict = [fact for fact in strict if attempt.is_about_unknowns(fact.formula)]
    for fact in [*strict, combined(lt(0, 1), ONE)]:
        if reverse := _shown(opposite, le(*fact.formula.args[::-1]), facts, cases):
            return by_contradiction(goal, combined(FALSE, total([fact.gap, reverse.gap])))
    return None


def _weak(scope: Scope, goal: Term, facts: Sequence[Fact]) -> Fact | None:
    attempt = Attempt(scope, goal, facts)
    fact = attempt.proof()
    if fact is None and attempt.region.has_loose_equation:
        fact = Attempt(scope, goal, facts, -1).proof()
    if fact is None and attempt.open_signs:
        raise NeedsCase(attempt.open_signs[0])
    return fact
