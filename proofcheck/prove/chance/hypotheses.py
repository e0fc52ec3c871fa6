"""The hypotheses about random quantities, as facts about atoms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from proofcheck.core.kernel.formulas import RELATIONS, eq
from proofcheck.core.meaning.chance import NOTHING, as_one
from proofcheck.core.terms import Term, fingerprint
from proofcheck.prove.chance.expansion import expanded_fact
from proofcheck.prove.chance.linear import averaged, by_linearity
from proofcheck.prove.chance.schemas import generalised_over
from proofcheck.prove.chance.space import Chance, under_quantifiers
from proofcheck.prove.chance.splitting import is_matrix
from proofcheck.prove.chance.terms import Integral, is_about_chance, is_sure
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import trace
from proofcheck.prove.polynomials import is_square, only_monomial, same_value


def expanded_hypotheses(chance: Chance, goal: Term, more: Sequence[Fact] = ()) -> list[Fact]:
    """With some more facts. What holds at every outcome is averaged, and taken at that of the goal."""
    outcomes = sorted((symbol for symbol in goal.free if symbol.op == "outcome"), key=fingerprint)
    found: list[Fact] = []
    for fact in [*[fact for fact in chance.facts if is_about_chance(fact.formula)], *more]:
        key = "expanded", fact.formula, len(chance.definitions), *outcomes
        found += chance.remembered(key, partial(_expanded_forms, chance, fact, outcomes))
    return found + _of_matrix_atoms(chance, goal)


def _expanded_forms(chance: Chance, fact: Fact, outcomes: list[Term]) -> list[Fact]:
    facts = [fact]
    if is_sure(fact.formula):
        new = chance.new_outcome(*outcomes)
        facts = [fact.at(outcome) for outcome in outcomes]
        facts += under_quantifiers(chance, fact.at(new), partial(_average, new))
    return [expanded_fact(chance, each) for each in facts]


def _average(outcome: Term, chance: Chance, fact: Fact) -> Iterator[Fact]:
    if fact.formula.op in RELATIONS and (mean := averaged(chance, Integral(outcome, fact.formula, NOTHING), fact)):
        yield mean


def _of_matrix_atoms(chance: Chance, goal: Term) -> list[Fact]:
    """For each square one that was expanded: its trace is the mean trace, and it is symmetric if its body is."""
    found: list[Fact] = []
    for term in [term for term in chance.values if term.op == "expectation" and is_matrix(chance.algebra, term)]:
        unbound = term.free - chance.scope.symbols - goal.free
        if is_square(chance.algebra, term) and all(map(is_index, unbound)):
            for fact in chance.remembered(
                ("matrix atom", term, len(chance.definitions)), partial(_laws_of, chance, term)
            ):
                found.append(generalised_over(unbound, fact))
    return found


def _laws_of(chance: Chance, term: Term) -> list[Fact]:
    algebra, integral, found = chance.algebra, chance.opened(*term.args), list[Fact]()
    if algebra.tidy(integral.body) is not integral.body or only_monomial(algebra.normal(integral.body)) is None:
        return []
    whole, scalar = as_one(integral.body), integral.of(algebra.tidy(trace(integral.body)))
    if same_value(algebra, whole, whole.T) and (flipped := by_linearity(chance, integral, whole.T)):
        found.append(combined(eq(term, term.T), flipped.equation.gap))
    is_met = any(each.op == "expectation" and same_value(algebra, each, scalar.term) for each in chance.values)
    if is_met and (traced := by_linearity(chance, scalar, trace(whole))):
        found.append(traced.equation)
    return [expanded_fact(chance, fact) for fact in found]
