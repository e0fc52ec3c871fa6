"""The hypotheses about random quantities, as facts about atoms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from proofcheck.core.kernel.formulas import RELATIONS, eq
from proofcheck.core.meaning.chance import NOTHING, as_one
from proofcheck.core.terms import Term, fingerprint
from proofcheck.prove.chance.expansion import expanded_fact
from proofcheck.prove.chance.linear import averaged, by_linearity
from proofcheck.prove.chance.space import Chance, under_quantifiers
from proofcheck.prove.chance.splitting import is_matrix
from proofcheck.prove.chance.terms import Integral, is_about_chance
from proofcheck.prove.facts import Fact, combined, generalised
from proofcheck.prove.polynomials import same_value


def expanded_hypotheses(chance: Chance, goal: Term, more: Sequence[Fact] = ()) -> list[Fact]:
    """With some more facts. What holds at every outcome is averaged, and taken at that of the goal."""
    outcomes = sorted((symbol for symbol in goal.free if symbol.op == "outcome"), key=fingerprint)
    found: list[Fact] = []
    for fact in [*[fact for fact in chance.facts if is_about_chance(fact.formula)], *more]:
        key = "expanded", fact.formula, len(chance.definitions), *outcomes
        found += chance.remembered(key, partial(_expanded_forms, chance, fact, outcomes))
    return found + _symmetries(chance, goal)


def _expanded_forms(chance: Chance, fact: Fact, outcomes: list[Term]) -> list[Fact]:
    facts = [fact]
    if _is_sure(fact.formula):
        new = chance.new_outcome(*outcomes)
        facts = [fact.at(outcome) for outcome in outcomes]
        facts += under_quantifiers(chance, fact.at(new), partial(_average, new))
    return [expanded_fact(chance, each) for each in facts]


def _is_sure(formula: Term) -> bool:
    return formula.op == "for_all" and formula.args[0].args[0].op == "outcome"


def _average(outcome: Term, chance: Chance, fact: Fact) -> Iterator[Fact]:
    if fact.formula.op in RELATIONS and (mean := averaged(chance, Integral(outcome, fact.formula, NOTHING), fact)):
        yield mean


def _symmetries(chance: Chance, goal: Term) -> list[Fact]:
    """That the mean of a symmetric matrix is symmetric, for each that was expanded."""
    algebra, found = chance.algebra, list[Fact]()
    for term in [term for term in chance.values if term.op == "expectation" and is_matrix(algebra, term)]:
        integral = chance.opened(*term.args)
        if not same_value(algebra, integral.body, integral.body.T) or len(algebra.normal(integral.body).terms) > 1:
            continue
        if flipped := by_linearity(chance, integral, as_one(integral.body).T):
            fact = expanded_fact(chance, combined(eq(term, term.T), flipped.equation.gap))
            unbound = term.free - chance.scope.symbols - goal.free
            for symbol in sorted(unbound, key=lambda symbol: (-len(symbol.free), symbol.data)):
                fact = generalised(symbol, fact)
            found += [fact] * all(symbol.op == "index" for symbol in unbound)
    return found
