"""Indicators. A relation between them is shown for each way in which their simple events can turn out."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from proofcheck.core.kernel.formulas import FALSE, eq, gap, le, not_
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.meaning.chance import indicator
from proofcheck.core.terms import ONE, ZERO, Term, apart, node
from proofcheck.prove.chance.terms import outside_binders, replaced
from proofcheck.prove.facts import Fact, absurd, assumed, both, by_cases, combined, inside, refuted, supposing, total
from proofcheck.prove.notation import sandwich, sum_over
from proofcheck.prove.polynomials import scalar_product
from proofcheck.prove.scope import Scope

Leaf = Callable[[Term, list[Fact]], Fact | None]
"""Shows a relation without indicators, from how the events have turned out."""


def indicators_in(term: Term) -> list[Term]:
    return outside_binders(term, "indicator")


def simple_events(*events: Term) -> list[Term]:
    """Those that the events are made of by connectives. A strict comparison is the denial of a weak one."""
    found: list[Term] = []
    for event in events:
        if event.op in ("and", "implies"):
            found += simple_events(*event.args)
        elif event is not FALSE:
            found.append(le(*event.args[::-1]) if event.op == "lt" else event)
    return list(dict.fromkeys(found))


def as_polynomial(event: Term) -> Term:
    """The indicator of the event, in those of its simple events."""
    if event.op == "and":
        return scalar_product([as_polynomial(part) for part in event.args])
    if event.op == "implies":
        return 1 - as_polynomial(event.args[0]) * (1 - as_polynomial(event.args[1]))
    if event.op == "lt":
        return ZERO if event is FALSE else 1 - indicator(le(*event.args[::-1]))
    return indicator(event)


def by_truth_table(scope: Scope, relation: Term, leaf: Leaf) -> Fact | None:
    """Split on each simple event under the relation's indicators."""
    events = simple_events(*[each.args[0] for each in indicators_in(relation)])

    def shown(truths: dict[Term, bool]) -> Fact | None:
        if len(truths) == len(events):
            return _in_one_case(scope, relation, truths, leaf)
        event = events[len(truths)]
        holds = shown(truths | {event: True})
        fails = holds and shown(truths | {event: False})
        return holds and fails and by_cases(event, holds, fails)

    return shown({})


def _in_one_case(scope: Scope, relation: Term, truths: dict[Term, bool], leaf: Leaf) -> Fact | None:
    plain, steps = relation, list[Term]()
    for each in indicators_in(relation):
        is_true, fact = _decided(scope, each.args[0], truths)
        value = scope.theorem("indicator", each.args[0]).part(int(not is_true)).applied(fact)
        steps.append(inside(partial(replaced, gap(plain), each), value, SCALAR).gap)
        plain = replaced(plain, each, ONE if is_true else ZERO)
    poly = scope.algebra.normal(gap(plain))
    if not poly.terms and relation.op in ("eq", "le"):
        return combined(relation, total(steps))
    shown = leaf(plain, [assumed(event if is_true else not_(event)) for event, is_true in truths.items()])
    return shown and combined(relation, total([shown.gap, *steps]))


def _decided(scope: Scope, event: Term, truths: dict[Term, bool]) -> tuple[bool, Fact]:
    """Whether the event holds, and a proof of it or of its denial."""
    if event is FALSE:
        return False, supposing(FALSE, assumed(FALSE))
    if event.op == "lt":
        weak = le(*event.args[::-1])
        if truths[weak]:
            return False, refuted(event, assumed(event).gap + assumed(weak).gap)
        return True, scope.theorem("not_le", *weak.args).applied(assumed(not_(weak)))
    if event.op not in ("and", "implies"):
        return truths[event], assumed(event if truths[event] else not_(event))
    values, facts = zip(*[_decided(scope, part, truths) for part in event.args], strict=True)
    if event.op == "and":
        if all(values):
            return True, both(*facts)
        place = values.index(False)
        return False, supposing(event, facts[place].applied(assumed(event).part(place)))
    premise, conclusion = event.args
    if values[1] or not values[0]:
        return True, supposing(
            premise, facts[1] if values[1] else absurd(conclusion, facts[0].applied(assumed(premise)))
        )
    return False, supposing(event, facts[1].applied(assumed(event).applied(facts[0])))


def by_connectives(scope: Scope, relation: Term) -> Fact:
    """A relation that is an identity, or compares two numbers, however the events turn out."""
    fact = by_truth_table(scope, relation, lambda plain, _: combined(plain, scope.algebra.tidy(gap(plain))))
    assert fact is not None
    return fact


def idempotent(scope: Scope, each: Term) -> Fact:
    """An indicator is its own square."""
    return by_connectives(scope, eq(each * each, each))


def between_zero_and_one(own_square: Fact) -> tuple[Fact, Fact]:
    """From `d * d == d`, that `0 <= d` and that `d <= 1`."""
    d = own_square.formula.args[1]
    return (
        combined(le(0, d), sandwich(d, ONE) - own_square.gap),
        combined(le(d, 1), sandwich(1 - d, ONE) - own_square.gap),
    )


def term_below_sum(signs: Fact, *positions: Term) -> Term:
    """From the signs of all terms: a witness for their sum less the terms at these positions, which must differ."""
    index, _ = apart(signs.formula.args[0], *positions)
    left_out = [sandwich(1 - node("delta", index - position), ONE) for position in positions]
    return sum_over(index, scalar_product([*left_out, signs.at(index).gap]))
