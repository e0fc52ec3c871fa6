"""The union bound over a family of events, and the mean of the largest member of a family."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.formulas import for_all, le, lt, not_
from proofcheck.core.meaning.chance import indicator
from proofcheck.core.terms import Term, apart, bind, instantiate
from proofcheck.prove.chance.events import by_connectives, term_below_sum
from proofcheck.prove.chance.factors import rate_between, reciprocal
from proofcheck.prove.chance.finishing import by_expanding
from proofcheck.prove.chance.tails import simple_indicators
from proofcheck.prove.chance.terms import Integral
from proofcheck.prove.chance.written import Written
from proofcheck.prove.facts import Fact, assumed, by_cases, by_contradiction, combined, generalised, supposing
from proofcheck.prove.notation import inv, sum_over
from proofcheck.prove.scope import Effort, Scope


def unions(written: Written) -> Iterator[Fact]:
    """An event that holds if all of a family do, fails no more often than they do together."""
    scope = written.chance.scope
    for integral in simple_indicators(written):
        if rule := _from_all_members(scope, integral.body.args[0]):
            yield from written.mean_of(integral, _union_bound(scope, rule))


def maxima(written: Written) -> Iterator[Fact]:
    """The mean of the largest member, where the claim has the exponential of each. With c the bound of the goal and s
    their rate, each `1 + s * (X - c)` is below its exponential, and so below the sum of those."""
    chance, scope = written.chance, written.chance.scope
    for top, level in largest_members(written):
        index, member = apart(top.body.args[0], level, *scope.symbols)
        for exponent in written.exponents(top.of(member)):
            rate = rate_between(chance.algebra, top.outcome, exponent, member)
            if rate and index not in rate.free and (positive := by_expanding(chance, lt(0, rate), effort=Effort.TRY)):
                yield from written.mean_of(top, _below_exponentials(scope, top.body, level, positive))


def largest_members(written: Written) -> Iterator[tuple[Integral, Term]]:
    """The mean of a `Max`, if the goal bounds it, with the bound."""
    if written.goal.op == "le" and written.goal.args[0].op == "expectation":
        mean, level = written.goal.args
        integral = Integral(written.outcome, instantiate(mean.args[0], written.outcome), mean.args[1])
        yield from [(integral, level)] * (integral.body.op == "max")


def _below_exponentials(scope: Scope, top: Term, level: Term, positive: Fact) -> Fact | None:
    rate = positive.formula.args[1]
    index, member = apart(top.args[0], level, rate, *scope.symbols)
    sign, tangent = scope.theorem("exp", rate * (member - level)).parts()
    whole = sum_over(index, sign.formula.args[1])
    inverse, cancels = reciprocal(scope.context, rate, positive.gap)
    rule = _from_all_members(scope, le(top, level + (whole - 1) * inv(rate)))
    if rule is None:
        return None
    signs = generalised(index, combined(le(0, sign.formula.args[1]), sign.gap))
    witness = inverse * (term_below_sum(signs, index) + tangent.gap) + cancels * (member - level)
    each = instantiate(rule.formula.args[0].args[0], index)
    return rule.applied(generalised(index, combined(each, witness)))


def _from_all_members(scope: Scope, event: Term) -> Fact | None:
    """That a statement about all indices implies the event, or its denial."""
    if event.op == "for_all" and event.args[0].args[0].op == "index":
        return supposing(event, assumed(event))
    if event.op != "le" or [side.op for side in event.args].count("max") != 1:
        return None
    is_upper = event.args[0].op == "max"
    top, level = event.args if is_upper else event.args[::-1]
    index, member = apart(top.args[0], level, *scope.symbols)
    compare = le if is_upper else lt
    each = for_all(bind(index, compare(member, level)))
    reached = scope.discharged(scope.theorem("largest", top.args[0]).part(1))
    if reached is None:
        return None
    goal = compare(top, level)
    beyond = scope.theorem(f"not_{goal.op}", top, level).applied(assumed(not_(goal)))
    none_reaches = generalised(index, combined(lt(member, top), assumed(each).at(index).gap + beyond.gap))
    return supposing(each, by_contradiction(goal, reached.applied(none_reaches)))


def _union_bound(scope: Scope, rule: Fact) -> Fact:
    every, event = rule.formula.args
    index, member = apart(every.args[0], event, *scope.symbols)
    failures = sum_over(index, 1 - indicator(member))
    signs = generalised(index, by_connectives(scope, le(0, 1 - indicator(member))))
    goal, some_fails = le(1 - indicator(event), failures), le(1, failures)
    easy = combined(goal, assumed(some_fails).gap + by_connectives(scope, le(0, indicator(event))).gap)
    is_zero = scope.theorem("indicator", member).part(1).applied(assumed(not_(member)))
    one_fails = combined(some_fails, term_below_sum(signs, index) - is_zero.gap)
    all_hold = generalised(index, by_contradiction(member, assumed(not_(some_fails)).applied(one_fails)))
    is_one = scope.theorem("indicator", event).part(0).applied(rule.applied(all_hold))
    return by_cases(some_fails, easy, combined(goal, sum_over(index, signs.at(index).gap) + is_one.gap))
