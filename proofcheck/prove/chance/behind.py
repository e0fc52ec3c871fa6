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
    if goal.op != "le":
        return None
    mean, bound = goal.args
    is_likely = bound.op == "expectation"
    if is_likely:
        # That an event is likely says that its denial is not.
        mean, bound = bound, chance.algebra.tidy(1 - mean)
    if mean.op != "expectation" or has_expectation(bound):
        return None
    integral = chance.opened(*mean.args)
    body = integral.body
    if body.op in ("fro", "abs") and not is_likely:
        return le(integral.of(power(body, 2)).term, squared(bound))
    if body.op != "indicator" or body.args[0].op not in ("le", "lt"):
        return None
    level, value = body.args[0].args[:: -1 if is_likely else 1]
    if integral.varies(level):
        return None
    if value.op in ("fro", "abs"):
        value, level = power(value, 2), squared(level)
    return le(integral.of(value).term, _product(chance, bound, level))


def _product(chance: Chance, first: Term, second: Term) -> Term:
    """If one is a quotient by the other, its numerator as it is written: a potential is guessed from that form."""
    for quotient, other in ((first, second), (second, first)):
        if quotient.op == "div" and same_value(chance.algebra, quotient.args[1], other):
            return quotient.args[0]
    return first * second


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
