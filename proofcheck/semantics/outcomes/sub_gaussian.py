"""A bound on a moment generating function at all points, which no evaluation can establish, by Hoeffding's lemma.

If Y has mean 0 and `Y ** 2 <= v`, then `Expect(exp(s * Y)) <= exp(s ** 2 * v / 2)` for all s; and so given anything.
"""

from __future__ import annotations

from proofcheck.core.meaning.algebra import power
from proofcheck.core.meaning.logic import and_, eq, le
from proofcheck.core.signature import is_scalar
from proofcheck.core.symbols import OUTCOME
from proofcheck.core.terms import ONE, Term, bind, number
from proofcheck.semantics.outcomes.reach import varies


def by_boundedness(hypothesis: Term) -> Term:
    """A lowered hypothesis, or a stronger one without its quantifier."""
    if hypothesis.op == "and":
        return hypothesis.with_args(*map(by_boundedness, hypothesis.args))
    if hypothesis.op != "for_all":
        return hypothesis
    symbol, body = hypothesis.args[0].args
    if symbol.op == "index":
        return hypothesis.with_args(bind(symbol, by_boundedness(body)))
    return (_sufficient(body, symbol) if symbol.op == "var" and is_scalar(symbol) else None) or hypothesis


def _sufficient(bound: Term, s: Term) -> Term | None:
    """For the bound at all s."""
    if bound.op == "for_all" and (index := bound.args[0].args[0]).op == "index":
        inside = _sufficient(bound.args[0].args[1], s)
        return None if inside is None else bound.with_args(bind(index, inside))
    if bound.op not in ("le", "ge"):
        return None
    mean, limit = bound.args if bound.op == "le" else bound.args[::-1]
    if mean.op != "expectation" or limit.op != "exp" or not is_scalar(limit) or varies(limit):
        return None
    (outcome, integrand), known = mean.args[0].args, mean.args[1]
    value = _divided(integrand.args[0], s, s) if integrand.op == "exp" else None
    half = _divided(limit.args[0], power(s, 2), s)
    if value is None or half is None or outcome is not OUTCOME:
        return None
    is_halved = half.op == "div" and half.args[1] is number(2)
    variance = half.args[0] if is_halved else 2 * half
    return and_(eq(mean.with_args(bind(outcome, value), known), 0), le(power(value, 2), variance))


def _divided(product: Term, factor: Term, s: Term) -> Term | None:
    """By that factor, if no other mentions s."""
    if product is factor:
        return ONE
    places = [place for place, arg in enumerate(product.args) if s in arg.free]
    if len(places) != 1 or not (product.op in ("mul", "matmul", "neg") or (product.op, places) == ("div", [0])):
        return None
    (place,) = places
    if (rest := _divided(product.args[place], factor, s)) is None:
        return None
    if rest is ONE and product.op in ("mul", "matmul") and len(product.args) == 2:
        return product.args[1 - place]
    return product.with_args(*product.args[:place], rest, *product.args[place + 1 :])
