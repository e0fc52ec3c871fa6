"""Chernoff's method: a bound on `Expect(exp(s * X))` for all s is taken at the best s for each tail of X."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.terms import ONE, Term, instantiate, substitute
from proofcheck.prove.chance.finishing import by_expanding
from proofcheck.prove.chance.schemas import Schema
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.tails import one_sided, tails
from proofcheck.prove.chance.written import Written
from proofcheck.prove.facts import Fact
from proofcheck.prove.polynomials import coefficient_of
from proofcheck.prove.scope import Effort


def at_best_exponents(written: Written) -> Chance | None:
    """With each hypothesis about all scalars taken at those values; None if there are none."""
    chance = written.chance
    values = [value for schema in chance.schemas for value in _best_exponents(written, schema)]
    if not values:
        return None
    inner = chance.copy()
    for fact in {schema.fact: None for schema in [*chance.convergent, *chance.schemas]}:
        formula = fact.formula
        if formula.op == "for_all" and formula.args[0].args[0].op == "var" and formula.args[0].args[0].args == SCALAR:
            for value in dict.fromkeys(values):
                inner.take(_discharged(inner, fact.at(value)))
    return inner


def _discharged(chance: Chance, fact: Fact) -> Fact:
    """Without a premise that a short search shows, such as that the exponent is in its range."""
    premise = by_expanding(chance, fact.formula.args[0], effort=Effort.TRY) if fact.formula.op == "implies" else None
    return fact if premise is None else fact.applied(premise)


def _best_exponents(written: Written, schema: Schema) -> Iterator[Term]:
    """Where `exp(a * s ** 2 + b * s)` bounds the mean of `exp(s * X)`, the tail beyond c has `(c - b) / (2 * a)`."""
    algebra, body = written.chance.algebra, schema.body
    if [symbol.op for symbol in schema.symbols] != ["var"] or body.op != "le":
        return
    (s,), (mean, bound) = schema.symbols, body.args
    if mean.op != "expectation" or bound.op != "exp" or s.args != SCALAR:
        return
    integrand = instantiate(mean.args[0], written.outcome)
    if integrand.op != "exp":
        return
    quantity, linear = (coefficient_of(algebra, each.args[0], s) for each in (integrand, bound))
    quadratic = substitute(bound.args[0], {s: ONE}) - linear
    for tail in [side for each in tails(written) if written.wants(each.integral) <= 0 for side in one_sided(each)]:
        for sign in (1, -1):
            if not tail.integral.varies(level := algebra.tidy(quantity - sign * (tail.value - tail.level))):
                yield algebra.tidy((level - linear) / (2 * algebra.tidy(quadratic)))
