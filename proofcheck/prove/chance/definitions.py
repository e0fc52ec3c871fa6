"""Solving the equations among the hypotheses for atoms, so that expanding removes those."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.formulas import eq, extent, gap
from proofcheck.core.kernel.words import Poly, upright
from proofcheck.core.terms import Term, subterms
from proofcheck.prove.chance.expansion import expanded_fact
from proofcheck.prove.chance.schemas import schemas_of
from proofcheck.prove.chance.space import Chance, under_quantifiers
from proofcheck.prove.chance.terms import blurred, has_expectation, highest_degree
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.polynomials import ratio, scaled


def solve_hypotheses(chance: Chance) -> None:
    """The shortest first, since a variance is written with a mean."""
    equations = [fact for fact in chance.facts if has_expectation(fact.formula)]
    for fact in sorted(equations, key=lambda fact: extent(fact.formula)):
        with chance.scope.tentatively():
            for definition in under_quantifiers(chance, fact, _solved):
                chance.definitions += schemas_of(definition)
                chance.values.clear()


def _solved(chance: Chance, fact: Fact) -> Iterator[Fact]:
    is_equation = fact.formula.op == "eq" and has_expectation(fact.formula)
    if is_equation and (definition := _for_highest_atom(chance, expanded_fact(chance, fact))):
        yield definition


def _for_highest_atom(chance: Chance, equation: Fact) -> Fact | None:
    """It must stand alone, once, with a number as its coefficient."""
    algebra, poly = chance.algebra, chance.algebra.normal(gap(equation.formula))
    whole = algebra.term(poly)
    atoms = [part for part in subterms(whole) if part.op == "expectation"]

    def height(atom: Term) -> tuple[int, int]:
        integral = chance.opened(*atom.args)
        return highest_degree(algebra.normal(integral.body), integral.outcome), atom.depth

    for monomial, value in poly.terms.items():
        letter = algebra.monomial_term(monomial, poly.rows)
        atom = upright(letter)
        if atom.op != "expectation" or any(height(other) > height(atom) for other in atoms):
            continue
        rest = algebra.term(Poly({m: ratio(-c, value) for m, c in poly.terms.items() if m != monomial}, *poly.shape))
        others = [part for part in subterms(rest) if part.op == "expectation"]
        # A recurrence between members is no definition: it would be unrolled.
        if (
            all(blurred(other) != blurred(atom) for other in others)
            and _indices(rest) <= _indices(atom) | chance.scope.symbols
        ):
            witness = scaled(ratio(1, value), equation.gap)
            return combined(eq(atom, rest), witness) if letter is atom else combined(eq(atom, rest.T), witness.T)
    return None


def _indices(term: Term) -> frozenset[Term]:
    return frozenset(symbol for symbol in term.free if symbol.op in ("index", "outcome"))
