"""Chernoff's method: a bound on `Expect(exp(s * X))` for all s is taken at the best s for each tail of X."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.terms import ONE, Term, free_symbols, fresh, instantiate, node, substitute
from proofcheck.prove.chance.factors import cancelled
from proofcheck.prove.chance.finishing import by_expanding
from proofcheck.prove.chance.generating import exponent_of, is_generating, of_a_sum
from proofcheck.prove.chance.schemas import Schema
from proofcheck.prove.chance.space import Chance, under_quantifiers
from proofcheck.prove.chance.tails import Tail, is_exponential, one_sided, tails
from proofcheck.prove.chance.terms import outside_binders
from proofcheck.prove.chance.unions import largest_members
from proofcheck.prove.chance.written import Written
from proofcheck.prove.facts import Fact, generalised
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import exp
from proofcheck.prove.polynomials import coefficient_of, same_value
from proofcheck.prove.scope import Effort


def at_best_exponents(written: Written) -> Chance | None:
    """With each hypothesis about all scalars taken at those values; None if there are none."""
    chance = _with_sums(written)
    inner = chance.copy()
    for value in dict.fromkeys(value for schema in chance.schemas for value in _best_exponents(written, schema)):
        for fact in {schema.fact: None for schema in [*chance.convergent, *chance.schemas]}:
            for instance in under_quantifiers(chance, fact, partial(_at_scalar, value)):
                inner.take(instance)
    return inner if len(inner.facts) > len(chance.facts) else None


def _at_scalar(value: Term, chance: Chance, fact: Fact) -> Iterator[Fact]:
    symbol = fact.formula.args[0].args[0] if fact.formula.op == "for_all" else None
    if symbol is not None and symbol.op == "var" and symbol.args == SCALAR:
        yield _discharged(chance, fact.at(value))


def _with_sums(written: Written) -> Chance:
    """With a bound for all s on the mean of `exp(s * S)`, for each tail of a sum S whose terms have one."""
    chance = written.chance.copy()
    s = fresh(node("var", ONE, ONE, data="s"), *chance.scope.symbols)
    for tail in _wanted_tails(written) if is_exponential(written.goal) else ():
        with chance.scope.tentatively():
            for fact in of_a_sum(chance.with_symbol(s), tail.integral.of(exp(s * tail.value))) or ():
                chance.take(generalised(s, fact))
    return chance


def _wanted_tails(written: Written) -> list[Tail]:
    return [side for tail in tails(written) if written.wants(tail.integral) <= 0 for side in one_sided(tail)]


def _discharged(chance: Chance, fact: Fact) -> Fact:
    """Without a premise that a short search shows, such as that the exponent is in its range."""
    premise = by_expanding(chance, fact.formula.args[0], effort=Effort.TRY) if fact.formula.op == "implies" else None
    return fact if premise is None else fact.applied(premise)


def _best_exponents(written: Written, schema: Schema) -> Iterator[Term]:
    """Where `exp(a * s ** 2 + b * s)` bounds the mean of `exp(s * X)`, the tail beyond c has `(c - b) / (2 * a)`."""
    algebra, body = written.chance.algebra, schema.body
    scalars = [symbol for symbol in schema.symbols if not is_index(symbol)]
    if [symbol.op for symbol in scalars] != ["var"] or not is_generating(schema):
        return
    (s,), (mean, bound) = scalars, body.args
    exponent = exponent_of(algebra, bound)
    if exponent is None or s.args != SCALAR:
        return
    quantity = coefficient_of(algebra, instantiate(mean.args[0], written.outcome).args[0], s)
    linear = coefficient_of(algebra, exponent, s)
    quadratic = algebra.tidy(substitute(exponent, {s: ONE}) - linear)
    if not same_value(algebra, exponent, s * s * quadratic + s * linear):
        # No best value is known, so the claim must name the one that it means.
        yield from [
            each
            for part in outside_binders(written.goal, "exp")
            for each in free_symbols(part)
            if each.op == "var" and each.args == SCALAR
        ]
        return
    largest = [Tail(top, top.body.args[0].args[1], level) for top, level in largest_members(written)]
    for divided in [part for tail in largest for part in outside_binders(tail.level, "div")]:
        # A bound such as `log(k) / s + s * var / 2` names its rate.
        yield from [divided.args[1]] * (divided.args[1].op == "var")
    for tail, sign in product([*_wanted_tails(written), *largest], (1, -1)):
        for values in schema.matches(algebra, tail.value, {"var": s}):
            level = algebra.tidy(substitute(quantity, values) - sign * (tail.value - tail.level))
            best = cancelled(algebra, (level - linear) / (2 * quadratic))
            yield from [best] * (best.free <= written.chance.scope.symbols)
