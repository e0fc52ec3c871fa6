"""The union bound over a family of events."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.formulas import for_all, le, lt, not_
from proofcheck.core.meaning.chance import indicator
from proofcheck.core.terms import Term, apart, bind
from proofcheck.prove.chance.events import by_connectives, term_below_sum
from proofcheck.prove.chance.tails import simple_indicators
from proofcheck.prove.chance.written import Written
from proofcheck.prove.facts import Fact, assumed, by_cases, by_contradiction, combined, generalised, supposing
from proofcheck.prove.notation import sum_over
from proofcheck.prove.scope import Scope


def unions(written: Written) -> Iterator[Fact]:
    """An event that holds if all of a family do, fails no more often than they do together."""
    scope = written.chance.scope
    for integral in simple_indicators(written):
        if rule := _from_all_members(scope, integral.body.args[0]):
            yield from written.mean_of(integral, _union_bound(scope, rule))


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
