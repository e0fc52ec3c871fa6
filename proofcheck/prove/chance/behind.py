"""A mean length or a tail probability, from the bound on a mean that lies behind it."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.formulas import le
from proofcheck.core.meaning.chance import SOME_OUTCOME
from proofcheck.core.terms import Term
from proofcheck.prove.chance.convergence import chance_of
from proofcheck.prove.chance.space import Chance, Method
from proofcheck.prove.chance.terms import has_expectation, is_about_chance
from proofcheck.prove.classes.lengths import root_of
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import power
from proofcheck.prove.polynomials import same_value
from proofcheck.prove.rates.sharper import squared
from proofcheck.prove.scope import Scope


def mean_behind(chance: Chance, goal: Term) -> Term | None:
    """The bound on a mean from which Jensen's or Markov's inequality would give the goal."""
    mean, bound = goal.args
    if goal.op != "le" or mean.op != "expectation" or has_expectation(bound):
        return None
    integral = chance.opened(*mean.args)
    body = integral.body
    if body.op in ("fro", "abs"):
        return le(integral.of(power(body, 2)).term, squared(bound))
    if body.op != "indicator" or body.args[0].op not in ("le", "lt") or integral.varies(level := body.args[0].args[0]):
        return None
    value = body.args[0].args[1]
    if value.op in ("fro", "abs"):
        value, level = power(value, 2), power(level, 2)
    is_quotient = bound.op == "div" and same_value(chance.algebra, bound.args[1], level)
    return le(integral.of(value).term, bound.args[0] if is_quotient else level * bound)


def from_a_mean(chance: Chance, goal: Term, finite: Fact, bound: Fact, finish: Method) -> Fact | None:
    """The goal, from that bound and from the hypotheses that are not about chance. The others would only distract."""
    scope = chance.scope
    written = [schema.fact for schema in chance.convergent if schema.body.args[0].free <= goal.free]
    given = [*chance.fixed_facts(), *written, finite, bound, *_signs_of_limits(chance)]
    return finish(chance_of(Scope(scope.search, scope.context, scope.symbols, given, [])), goal)


def _signs_of_limits(chance: Chance) -> Iterator[Fact]:
    """What bounds a length at every outcome is nonnegative. A bound on a square has lost that."""
    for schema in [each for each in chance.schemas if each.body.op == "le" and each.body.args[0].op == "fro"]:
        first = {each: each.args[0] if is_index(each) else SOME_OUTCOME for each in schema.symbols}
        is_usable = not is_about_chance(schema.body.args[1]) and not schema.quantifies("var")
        if is_usable and (fact := schema.at(chance.algebra, first, chance.shown)):
            length, limit = fact.formula.args
            yield combined(le(0, limit), fact.gap + root_of(chance.scope, length.args[0]).part(1).gap)
