"""What holds at one outcome: rewriting an integrand, and the facts about indicators."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq, le, not_
from proofcheck.core.kernel.words import Monomial, Poly
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral
from proofcheck.prove.facts import Fact, assumed, by_cases, combined
from proofcheck.prove.notation import sandwich
from proofcheck.prove.polynomials import only_monomial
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
            scope.add(idempotent(scope, part))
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


def _may_shorten(monomial: Monomial, outcome: Term) -> bool:
    """Whether it has the square of a root or of an indicator, or a random denominator beside another factor."""
    varying = [(atom, exponent) for atom, exponent in monomial.scalars if outcome in atom.free]
    if any(atom.op in _SIMPLER_WHEN_SQUARED and exponent > 1 for atom, exponent in varying):
        return True
    return len(varying) > 1 and any(atom.op == "inv" for atom, _ in varying)


def idempotent(scope: Scope, indicator: Term) -> Fact:
    """An indicator is its own square."""
    (event,) = indicator.args
    if_true, if_false = scope.theorem("indicator", event).parts()
    goal = eq(indicator * indicator, indicator)
    is_one, is_zero = if_true.applied(assumed(event)), if_false.applied(assumed(not_(event)))
    return by_cases(event, combined(goal, indicator * is_one.gap), combined(goal, (indicator - 1) * is_zero.gap))


def between_zero_and_one(own_square: Fact) -> tuple[Fact, Fact]:
    """From `d * d == d`, that `0 <= d` and that `d <= 1`."""
    d = own_square.formula.args[1]
    return (
        combined(le(0, d), sandwich(d, ONE) - own_square.gap),
        combined(le(d, 1), sandwich(1 - d, ONE) - own_square.gap),
    )
