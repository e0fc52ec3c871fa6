"""Formulas with their proofs, and the kernel's rules as functions on them. Nothing here is trusted.

Most steps are `combined` from a witness: a term that is zero, or semidefinite, by its form. It is built from the `gap`
of proved relations by sums, products, `sandwich` and `pairing`. The kernel multiplies it out and compares.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from proofcheck.core.kernel.axioms import theorem
from proofcheck.core.kernel.formulas import FALSE, all_of, eq, for_all, implies, not_
from proofcheck.core.kernel.rules import Context
from proofcheck.core.terms import Term, bind, instantiate, names_in, node, number, unused


class Fact(NamedTuple):
    """A formula, and a proof of it under the assumptions of the place where it is used."""

    formula: Term
    proof: Term

    @property
    def gap(self) -> Term:
        """For a relation, the witness whose value is the difference that it says is zero or has a sign."""
        return node("fact", self.proof)

    def part(self, place: int) -> Fact:
        """One part of a conjunction, counted from 0."""
        return Fact(self.formula.args[place], node("part", self.proof, number(place)))

    def parts(self) -> list[Fact]:
        """The parts of nested conjunctions; for any other formula, the fact itself."""
        return [*_leaves(self)] if self.formula.op == "and" else [self]

    def applied(self, *premises: Fact) -> Fact:
        """The conclusion of an implication, from the parts of its premise."""
        return Fact(self.formula.args[1], node("apply", self.proof, both(*premises).proof))

    def at(self, value: Term) -> Fact:
        """A universal statement at one value."""
        return Fact(instantiate(self.formula.args[0], value), node("at", self.proof, value))


@lru_cache(maxsize=4096)
def _leaves(conjunction: Fact) -> list[Fact]:
    return [leaf for place in range(len(conjunction.formula.args)) for leaf in conjunction.part(place).parts()]


def cited(context: Context, name: str, *args: Term) -> Fact:
    """An axiom or a lemma at these arguments. The sizes that are left out at the end are read off the matrices."""
    if isinstance(theorem(name).statement, Term):
        parameters, sizes = theorem(name).parameters, dict[Term, Term]()
        for symbol, value in zip(parameters, args, strict=False):
            if symbol.op == "var":
                sizes |= zip(symbol.args, context.algebra.shape(value), strict=True)
        args += tuple(sizes[size] for size in parameters[len(args) :])
    proof = node("axiom", *args, data=name)
    return Fact(context.proves(proof), proof)


def assumed(formula: Term) -> Fact:
    """An assumption, or a part of one, as a fact."""
    return Fact(formula, node("assumed", formula))


def supposing(formula: Term, fact: Fact) -> Fact:
    """That the formula implies the fact, whose proof may assume it."""
    return Fact(implies(formula, fact.formula), node("suppose", formula, fact.proof))


def both(*facts: Fact) -> Fact:
    """The conjunction."""
    if len(facts) == 1:
        return facts[0]
    return Fact(all_of(*[fact.formula for fact in facts]), node("both", *[fact.proof for fact in facts]))


def generalised(symbol: Term, fact: Fact) -> Fact:
    """The fact for all values of a symbol that no assumption is about."""
    return Fact(for_all(bind(symbol, fact.formula)), node("any", bind(symbol, fact.proof)))


def combined(relation: Term, witness: Term) -> Fact:
    """A relation whose gap has the normal form of the witness, which has the right sign by its form."""
    return Fact(relation, node("combine", relation, witness))


def by_sizes(formula: Term) -> Fact:
    """A comparison of sizes that follows from the assumptions on sizes."""
    return Fact(formula, node("by_sizes", formula))


def absurd(formula: Term, contradiction: Fact) -> Fact:
    """Any formula, from a proof of `FALSE`."""
    return contradiction if formula is FALSE else Fact(formula, node("absurd", formula, contradiction.proof))


def by_cases(case: Term, holds: Fact, fails: Fact) -> Fact:
    """One formula, from a proof that may assume the case and a proof that may assume its negation."""
    return Fact(holds.formula, node("split", supposing(case, holds).proof, supposing(not_(case), fails).proof))


def by_contradiction(formula: Term, contradiction: Fact) -> Fact:
    """A formula, from a proof of `FALSE` that may assume its negation."""
    return by_cases(formula, assumed(formula), absurd(formula, contradiction))


def refuted(formula: Term, witness: Term) -> Fact:
    """The negation of a formula, from a witness that may assume it, and is positive by its form but 0 by its value."""
    return supposing(formula, combined(FALSE, witness))


def inside(function: Callable[[Term], Term], equation: Fact, shape: tuple[Term, Term]) -> Fact:
    """The function of both sides of an equation between matrices of that shape."""
    left, right = equation.formula.args
    hole = node("var", *shape, data=next(unused("~", names_in(function(left), right))))
    return Fact(eq(function(left), function(right)), node("replace", bind(hole, function(hole)), equation.proof))


def total(terms: list[Term]) -> Term:
    """The sum of at least one term."""
    return terms[0] if len(terms) == 1 else node("add", *terms)
