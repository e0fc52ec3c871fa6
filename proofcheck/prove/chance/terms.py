"""Small questions about terms with random quantities, and an expectation opened at an outcome."""

from __future__ import annotations

from fractions import Fraction
from math import ceil
from typing import NamedTuple, TypeVar

from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.words import Monomial, Poly
from proofcheck.core.meaning.chance import converges, expectation
from proofcheck.core.symbols import is_random
from proofcheck.core.terms import Rejected, Term, bind, memoised, subterms

LAWS_OF_INDEPENDENCE = ("independent", "independent_members", "iid")
INDEXED = ("nth_random", "upto", "member", "nth_function")
"""Their arguments are a collection and a position in it."""


Value = TypeVar("Value")


def needed(found: Value | None) -> Value:
    """A step without which the attempt cannot go on."""
    if found is None:
        raise Rejected("a step is not shown")
    return found


class Integral(NamedTuple):
    """The expectation of the body over the outcome, given what is known."""

    outcome: Term
    body: Term
    known: Term

    @property
    def integrand(self) -> Term:
        return bind(self.outcome, self.body)

    @property
    def term(self) -> Term:
        return expectation(self.integrand, self.known)

    @property
    def convergence(self) -> Term:
        """The formula that says that it converges."""
        return converges(self.integrand, self.known)

    def of(self, body: Term) -> Integral:
        """That of another body, over the same outcome."""
        return self._replace(body=body)

    def varies(self, term: Term) -> bool:
        return self.outcome in term.free


def random_symbols(term: Term) -> frozenset[Term]:
    return frozenset(filter(is_random, term.free))


@memoised
def has_expectation(term: Term) -> bool:
    return term.op == "expectation" or any(map(has_expectation, term.args))


def is_sure(formula: Term) -> bool:
    """Whether it says something of every outcome."""
    return formula.op == "for_all" and formula.args[0].args[0].op == "outcome"


def is_about_chance(term: Term) -> bool:
    """Whether it has a random symbol or an expectation."""
    return bool(random_symbols(term)) or has_expectation(term)


@memoised
def indexed_parts(term: Term) -> list[Term]:
    """The members that it names at positions which no binder of its own gives."""
    return [part for part in subterms(term) if part.op in INDEXED and part.args[1].free <= term.free]


def drawn_sources(term: Term, outcome: Term) -> list[Term]:
    """What it draws from, or is conditional on, at this outcome."""
    found: list[Term] = []
    for part in subterms(term):
        if part.op == "drawn" and part.args[1] is outcome:
            found.append(part.args[0])
        elif part.op == "knowing" and part.args[0] is outcome:
            found += part.args[1:]
    return list(dict.fromkeys(found))


def degree(monomial: Monomial, outcome: Term) -> int:
    """How many of its letters depend on the outcome, with repeats."""
    count = sum(outcome in letter.free for letter in monomial.word)
    for atom, exponent in monomial.scalars:
        letters = atom.args if atom.op == "loop" else (atom,)
        count += sum(outcome in letter.free for letter in letters) * ceil(abs(Fraction(exponent)))
    return count


def highest_degree(poly: Poly, outcome: Term) -> int:
    return max((degree(monomial, outcome) for monomial in poly.terms), default=0)


@memoised
def blurred(term: Term) -> str:
    """Its text without outcomes and positions: a key to sort by that is the same for each member of a family."""
    if term.op in ("index", "outcome"):
        return ""
    args = term.args[:1] if term.op in (*INDEXED, "unit") else term.args
    return str(term.data) if term.data is not None else f"{term.op}({','.join(map(blurred, args))})"


def outside_binders(term: Term, *ops: str) -> list[Term]:
    """The outermost parts with one of these operations that are under no binder."""
    found: dict[Term, None] = {}
    seen: set[Term] = set()

    def visit(part: Term) -> None:
        if part.op in ops:
            found[part] = None
        elif part.op != "bind" and part not in seen:
            seen.add(part)
            for arg in part.args:
                visit(arg)

    visit(term)
    return list(found)


def replaced(term: Term, old: Term, new: Term) -> Term:
    """With the new term wherever the old one is under no binder."""
    done = {old: new}

    def visit(part: Term) -> Term:
        if part not in done:
            is_out_of_reach = part.op == "bind" or part.depth <= old.depth
            done[part] = part if is_out_of_reach else part.with_args(*map(visit, part.args))
        return done[part]

    return visit(term)


def atoms_in(*terms: Term) -> list[Term]:
    """The expectations, also those under binders and inside others."""
    return [part for part in subterms(*terms) if part.op == "expectation"]


def kinds_of_atoms(algebra: Algebra, *terms: Term) -> set[str]:
    """Which expectations the terms have, whatever their positions and what is known, and however they are written."""
    return {blurred(algebra.tidy_any(atom.args[0])) for atom in atoms_in(*terms)}
