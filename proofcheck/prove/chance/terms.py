"""Small questions about terms with random quantities, and an expectation opened at an outcome."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.core.kernel.words import Monomial, Poly
from proofcheck.core.meaning.chance import converges, expectation
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import is_random
from proofcheck.core.terms import Term, bind, memoised, subterms

LAWS_OF_INDEPENDENCE = ("independent", "independent_members", "iid")
INDEXED = ("nth_random", "upto", "member", "nth_function")
"""Their arguments are a collection and a position in it."""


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


def is_about_chance(term: Term) -> bool:
    """Whether it has a random symbol or an expectation."""
    return bool(random_symbols(term)) or has_expectation(term)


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
        count += sum(outcome in letter.free for letter in letters) * (1 if atom.op == "exp" else int(exponent))
    return count


def highest_degree(poly: Poly, outcome: Term) -> int:
    return max((degree(monomial, outcome) for monomial in poly.terms), default=0)


@memoised
def blurred(term: Term) -> str:
    """Its text without outcomes and positions: a key to sort by that is the same for each member of a family."""
    if is_size(term) or term.op == "outcome":
        return ""
    return str(term.data) if term.data is not None else f"{term.op}({','.join(map(blurred, term.args))})"
