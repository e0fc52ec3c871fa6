"""The rate behind a claim that so many steps reach an accuracy: `gap <= eps` once `T >= C / eps`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from proofcheck.core.kernel.formulas import le
from proofcheck.core.terms import Term, number, subterms
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import exp, power, sqrt
from proofcheck.prove.rates.steps import show_step
from proofcheck.prove.rates.timeline import Timeline, members
from proofcheck.prove.scope import Scope


def rates_behind(timeline: Timeline, bound: Term) -> Iterator[Term]:
    """The values of the bound at which a hypothesis on the horizon is an equation."""
    if members(bound) or timeline.horizon in bound.free or not bound.free:
        return
    for formula in [fact.formula for fact in timeline.facts if fact.formula.op in ("le", "lt")]:
        if timeline.horizon in subterms(*[side for side in formula.args if not members(side)]):
            for side, other in (formula.args, formula.args[::-1]):
                if bound not in subterms(other) and (value := _solved(side, other, bound)):
                    yield value


def without_logarithms(scope: Scope, goal: Term) -> Iterator[Fact]:
    """That `u * exp(v) <= 1`, where a hypothesis gives `log(u) + v <= 0` and the goal has `exp(v)`."""
    parts = [
        part for part in subterms(goal, *[fact.formula for fact in scope.known.given]) if part.free <= scope.symbols
    ]
    logarithms = [part for part in parts if part.op == "log"]
    for logarithm, decay in product(logarithms, [part for part in subterms(goal) if part.op == "exp"]):
        exponent = logarithm + decay.args[0]
        law = scope.conclude("log", *logarithm.args)
        if law and (small := show_step(scope, le(exponent, 0))):
            positive, tangent = scope.theorem("exp", exponent).part(0), scope.theorem("exp", -exponent).part(1)
            witness = positive.gap * (tangent.gap + small.gap) + law.gap * decay
            yield combined(le(logarithm.args[0] * decay, 1), witness)


def _solved(term: Term, value: Term, unknown: Term) -> Term | None:
    """The unknown, if it occurs once in a term that has this value. Signs are not checked: it is only a guess."""
    if term is unknown:
        return value
    places = [place for place, arg in enumerate(term.args) if unknown in subterms(arg)]
    inner = _undone(term, places[0], value) if len(places) == 1 else None
    return inner and _solved(term.args[places[0]], inner, unknown)


def _undone(term: Term, place: int, value: Term) -> Term | None:
    """The argument in that place, for which the term has the value."""
    other = term.args[place - 1]
    match term.op, place:
        case "add", _:
            return value - other
        case "neg", _:
            return -value
        case "mul", _:
            return value / other
        case "div", 0:
            return value * other
        case "div", 1:
            return other * exp(-value.args[0]) if value.op == "exp" else other / value
        case "log", _:
            return exp(value)
        case "sqrt", _:
            return power(value, 2)
        case "power", 0 if other is number(2):
            return _root(value)
    return None


def _root(term: Term) -> Term:
    """The square root, factor by factor."""
    if term.op in ("mul", "div"):
        return term.with_args(*map(_root, term.args))
    return term.args[0] if term.op == "power" and term.args[1] is number(2) else sqrt(term)
