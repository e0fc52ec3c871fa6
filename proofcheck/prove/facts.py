"""Formulas with their proofs, and the kernel's rules as functions on them. Nothing here is trusted."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from proofcheck.core.kernel.formulas import FALSE, all_of, eq, for_all, implies, not_
from proofcheck.core.terms import Term, bind, instantiate, names_in, node, number, unused


class Fact(NamedTuple):
    formula: Term
    proof: Term

    @property
    def gap(self) -> Term:
        """As a part of a witness."""
        return node("fact", self.proof)

    def part(self, place: int) -> Fact:
        return Fact(self.formula.args[place], node("part", self.proof, number(place)))

    def parts(self) -> list[Fact]:
        if self.formula.op != "and":
            return [self]
        return [leaf for place in range(len(self.formula.args)) for leaf in self.part(place).parts()]

    def applied(self, *premises: Fact) -> Fact:
        return Fact(self.formula.args[1], node("apply", self.proof, both(*premises).proof))

    def at(self, value: Term) -> Fact:
        return Fact(instantiate(self.formula.args[0], value), node("at", self.proof, value))


def assumed(formula: Term) -> Fact:
    return Fact(formula, node("assumed", formula))


def supposing(formula: Term, fact: Fact) -> Fact:
    return Fact(implies(formula, fact.formula), node("suppose", formula, fact.proof))


def both(*facts: Fact) -> Fact:
    if len(facts) == 1:
        return facts[0]
    return Fact(all_of(*[fact.formula for fact in facts]), node("both", *[fact.proof for fact in facts]))


def generalised(symbol: Term, fact: Fact) -> Fact:
    return Fact(for_all(bind(symbol, fact.formula)), node("any", bind(symbol, fact.proof)))


def combined(relation: Term, witness: Term) -> Fact:
    return Fact(relation, node("combine", relation, witness))


def by_sizes(formula: Term) -> Fact:
    return Fact(formula, node("by_sizes", formula))


def absurd(formula: Term, contradiction: Fact) -> Fact:
    return contradiction if formula is FALSE else Fact(formula, node("absurd", formula, contradiction.proof))


def by_cases(case: Term, holds: Fact, fails: Fact) -> Fact:
    return Fact(holds.formula, node("split", supposing(case, holds).proof, supposing(not_(case), fails).proof))


def by_contradiction(formula: Term, contradiction: Fact) -> Fact:
    """The contradiction may assume the negation."""
    return by_cases(formula, assumed(formula), absurd(formula, contradiction))


def inside(function: Callable[[Term], Term], equation: Fact, shape: tuple[Term, Term]) -> Fact:
    """The function of both sides of an equation."""
    left, right = equation.formula.args
    hole = node("var", *shape, data=next(unused("~", names_in(function(left), right))))
    return Fact(eq(function(left), function(right)), node("replace", bind(hole, function(hole)), equation.proof))


def total(terms: list[Term]) -> Term:
    return terms[0] if len(terms) == 1 else node("add", *terms)
