"""What holds at one outcome, and rewriting an integrand by that."""

from __future__ import annotations

from functools import partial

from proofcheck.core.kernel.formulas import eq, not_
from proofcheck.core.kernel.words import SCALAR, Monomial, Poly
from proofcheck.core.meaning.chance import indicator
from proofcheck.core.terms import ONE, ZERO, Term, subterms
from proofcheck.prove.chance.events import as_polynomial, by_connectives, idempotent, simple_events
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral, outside_binders, replaced
from proofcheck.prove.facts import Fact, assumed, by_cases, combined, inside, supposing
from proofcheck.prove.notation import inv
from proofcheck.prove.polynomials import is_scalar, only_monomial
from proofcheck.prove.scope import Scope

_SIMPLER_WHEN_SQUARED = ("sqrt", "abs", "indicator")


def scope_at(chance: Chance, integral: Integral) -> Scope:
    """A scope for the integral's outcome, which knows what holds there of the members in the body."""
    outcome, body, _ = integral
    scope = chance.remembered(("scope", outcome), lambda: chance.plain_scope(symbols=[outcome]))
    scope.known.load()
    scope.claim.targets[:] = [body]
    pending = [body]
    while pending:
        for fact in chance.surely(pending.pop(), outcome):
            if fact.formula not in scope.known and (value := _take(scope, fact)):
                pending.append(value)
    for part in subterms(body):
        if part.op == "indicator" and part.free <= body.free and scope.first_time(part):
            if _is_compound(part):
                scope.define(part, by_connectives(scope, eq(part, as_polynomial(part.args[0]))))
            for event in simple_events(part.args[0]):
                scope.add(idempotent(scope, indicator(event)))
    return scope


def _take(scope: Scope, fact: Fact) -> Term | None:
    """An equation with a lone random symbol on one side defines that. If so, this is its value."""
    sides = fact.formula.args if fact.formula.op == "eq" else ()
    for symbol, value in zip(sides, sides[::-1], strict=True):
        if symbol.op == "drawn" and symbol not in subterms(value):
            scope.known.facts[fact.formula] = fact
            scope.rewriter.add(fact, only_monomial(scope.algebra.normal(symbol)))
            return value
    scope.add(fact)
    return None


def simplified(chance: Chance, integral: Integral) -> Fact | None:
    """That the body equals what the equations at its outcome rewrite it to, if they do."""
    algebra, (outcome, body, _) = chance.algebra, integral
    poly = algebra.normal(body)
    has_equations = any(fact.formula.op == "eq" for fact in chance.surely(body, outcome))
    if not has_equations and not any(_may_shorten(monomial, outcome) for monomial in poly.terms):
        return None
    varying = Poly(
        {m: value for m, value in poly.terms.items() if integral.varies(algebra.monomial_term(m, ONE))}, *poly.shape
    )
    reduced = scope_at(chance, integral).simplify(varying)
    if not reduced.steps:
        return None
    value = algebra.tidy(body - algebra.term(varying) + algebra.term(reduced.poly))
    return combined(eq(body, value), reduced.witness)


def by_two_values(chance: Chance, integral: Integral) -> Fact | None:
    """A function of one quantity that is 0 or 1 is the line through its two values."""
    outcome, body, _ = integral
    if body.op not in ("exp", "log", "call") or not is_scalar(chance.algebra, body):
        return None
    draws = [each for each in outside_binders(body, "drawn") if integral.varies(each)]
    if len(draws) != 1 or not is_scalar(chance.algebra, d := draws[0]) or integral.varies(replaced(body, d, ONE)):
        return None
    has_equations = any(fact.formula.op == "eq" for fact in chance.surely(body, outcome))
    own_square = scope_at(chance, integral).show(eq(d * d, d)) if has_equations else None
    if own_square is None:
        return None
    low, high = replaced(body, d, ZERO), replaced(body, d, ONE)
    line, is_zero = eq(body, low + d * (high - low)), eq(d, ZERO)

    def at(value: Fact) -> Fact:
        return combined(line, inside(partial(replaced, body, d), value, SCALAR).gap - value.gap * (high - low))

    inverse = chance.scope.theorem("inverse", d)
    regular = inverse.formula.args[0]
    vanishes = assumed(regular.args[0])
    law = inverse.applied(supposing(vanishes.formula, assumed(not_(is_zero)).applied(combined(is_zero, vanishes.gap))))
    is_one = combined(eq(d, ONE), inv(d) * own_square.gap - (d - 1) * law.part(0).gap)
    return by_cases(is_zero, at(assumed(is_zero)), at(is_one))


def _may_shorten(monomial: Monomial, outcome: Term) -> bool:
    """Whether it has a squared root or indicator, a compound event, or a denominator beside another factor."""
    varying = [(atom, exponent) for atom, exponent in monomial.scalars if outcome in atom.free]
    if any(atom.op in _SIMPLER_WHEN_SQUARED and exponent > 1 for atom, exponent in varying):
        return True
    return any(_is_compound(atom) or (atom.op == "inv" and len(varying) > 1) for atom, _ in varying)


def _is_compound(atom: Term) -> bool:
    """Whether it is an indicator that is a polynomial in those of simpler events."""
    return atom.op == "indicator" and simple_events(atom.args[0]) != [atom.args[0]]
