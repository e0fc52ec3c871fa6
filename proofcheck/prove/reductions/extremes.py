"""A largest term is one of the terms, and an absolute value is one of two."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.formulas import le, not_
from proofcheck.core.kernel.words import SCALAR, Poly
from proofcheck.core.terms import Term, fresh, instantiate, subterms
from proofcheck.prove.facts import Fact, assumed, by_cases, by_contradiction, combined, generalised, inside
from proofcheck.prove.logic.cases import may_assume_more
from proofcheck.prove.polynomials import exchanged
from proofcheck.prove.reductions.goals import Onward, coefficients, has_sign, in_case, margin, scalars_in
from proofcheck.prove.scope import Scope


def by_extremes(scope: Scope, goal: Term, onward: Onward) -> Fact | None:
    """Take apart the outermost `Max` or `abs` that the goal bounds from above. Nothing is lost by that."""
    part = _extreme(scope, goal)
    if part is None:
        return None
    return (_by_each_term if part.op == "max" else _by_both_signs)(scope, goal, part, onward)


def has_extreme(scope: Scope, goal: Term) -> bool:
    """Whether there is one to take apart that is inside no function."""
    part = _extreme(scope, goal)
    return part is not None and coefficients(scope, margin(goal), part) is not None


def _extreme(scope: Scope, goal: Term) -> Term | None:
    value = margin(goal)
    has_few_signs = goal.op == "le" and len(scalars_in(scope, value, "abs")) <= Reductions.MOST_ABSOLUTE_VALUES
    for part in scalars_in(scope, value, "max", "abs"):
        polynomial = coefficients(scope, value, part)
        if part.op == "max" and may_assume_more(scope) and (polynomial is None or has_sign(polynomial, -1)):
            return part
        if part.op == "abs" and has_few_signs and polynomial and max(polynomial) == 1 and has_sign(polynomial, -1):
            return part
    return None


def where_attained(
    scope: Scope, goal: Term, largest: Term, attempt: Callable[[Scope, Term, Fact], Fact | None]
) -> Fact | None:
    """The goal, from an attempt that gets a place, and the equation between the largest term and the term there."""
    none_above, one_reaches = scope.theorem("largest", *largest.args).parts()
    exists = scope.discharged(one_reaches)
    if exists is None:
        return None
    (binder,) = exists.formula.args[0].args
    place = fresh(binder.args[0], binder, goal, *scope.symbols)
    is_below = instantiate(binder, place)
    there = scope.with_symbol(place).assuming(not_(is_below))
    term = is_below.args[0]
    reaches = there.theorem("not_lt", term, largest).applied(assumed(not_(is_below)))
    shown = attempt(there, place, there.theorem("antisymmetry", largest, term).applied(reaches, none_above.at(place)))
    if shown is None:
        return None
    everywhere = generalised(place, by_contradiction(is_below, assumed(not_(goal)).applied(shown)))
    return by_contradiction(goal, exists.applied(everywhere))


def _by_each_term(scope: Scope, goal: Term, largest: Term, onward: Onward) -> Fact | None:
    def attempt(there: Scope, place: Term, attained: Fact) -> Fact | None:
        # As an entry of a matrix, the term may not show its own absolute value.
        term = attained.formula.args[1]
        simpler = exchanged(goal, largest, there.algebra.tidy(term) if term.op == "entry" else term)
        there.claim.targets.append(simpler)
        there.known.take_universals_at(place)
        shown = onward(there, simpler)
        if shown is None:
            return None
        change = inside(lambda value: exchanged(margin(goal), largest, value), attained, SCALAR)
        return combined(goal, shown.gap + change.gap)

    return where_attained(scope, goal, largest, attempt)


def _by_both_signs(scope: Scope, goal: Term, absolute: Term, onward: Onward) -> Fact | None:
    (inner,), polynomial = absolute.args, coefficients(scope, margin(goal), absolute) or {}
    rest, factor = (scope.algebra.term(polynomial.get(degree, Poly({}))) for degree in (0, 1))
    theorem = scope.theorem("either_sign", rest, inner, factor)
    premises = []
    for premise, signed in zip(theorem.formula.args[0].args, (inner, -inner), strict=True):
        shown = onward(scope, exchanged(goal, absolute, signed))
        if shown is None:
            return None
        premises.append(combined(premise, shown.gap))
    return combined(goal, theorem.applied(*premises).gap)


def by_sign(scope: Scope, goal: Term, onward: Onward) -> Fact | None:
    """Split on the sign of the one absolute value in a goal with exponentials or logarithms."""
    parts = scalars_in(scope, margin(goal), "abs")
    has_function = any(part.op in ("exp", "log") for part in subterms(scope.algebra.tidy(margin(goal))))
    if len(parts) != 1 or not has_function or not may_assume_more(scope):
        return None
    (absolute,), (inner,) = parts, parts[0].args
    shown = []
    for case, value in ((le(0, inner), inner), (not_(le(0, inner)), -inner)):
        there = in_case(scope, case)
        same = there.conclude("abs_unique", value, inner)
        simpler = same and onward(there, exchanged(goal, absolute, value))
        if same is None or simpler is None:
            return None
        change = inside(partial(exchanged, margin(goal), absolute), same, SCALAR)
        shown.append(combined(goal, simpler.gap + change.gap))
    return by_cases(le(0, inner), *shown)
