"""What the reductions share: goals as they are written, and the way that a simpler goal is handed on."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.words import SCALAR, Poly, Terms
from proofcheck.core.terms import ONE, ZERO, Term, fresh, node, subterms
from proofcheck.prove.facts import Fact, both
from proofcheck.prove.scope import Effort, Scope

Onward = Callable[[Scope, Term], Fact | None]
"""Looks for a proof of a simpler goal."""


class Estimate(NamedTuple):
    """A scalar is this value plus the witness, which is nonnegative by its form."""

    value: Term
    witness: Term


def margin(goal: Term) -> Term:
    """What an inequality between scalars says is nonnegative, as it is written."""
    smaller, larger = goal.args
    return larger - smaller


def with_margin(goal: Term, value: Term) -> Term:
    """An inequality that is as strict as the goal."""
    return goal.with_args(ZERO, value)


def scalars_in(scope: Scope, term: Term, *ops: str) -> list[Term]:
    """The scalar subterms with one of these operations that need no binder around them, the outermost first."""
    found = [part for part in subterms(term) if part.op in ops and part.free <= scope.symbols]
    return [part for part in reversed(found) if scope.algebra.shape(part) == SCALAR]


def exchanged(term: Term, part: Term, value: Term) -> Term:
    """The term with a value in the place of a subterm, except under a binder of one of their symbols."""
    done, symbols = {part: value}, part.free | value.free

    def visit(current: Term) -> Term:
        if current not in done:
            is_hidden = current.op == "bind" and current.args[0] in symbols
            done[current] = current if is_hidden else current.with_args(*map(visit, current.args))
        return done[current]

    return visit(term)


def coefficients(scope: Scope, term: Term, part: Term) -> dict[int, Poly] | None:
    """A scalar as a polynomial in a subterm, by degree; None if the subterm is inside a function."""
    hole = fresh(node("var", ONE, ONE, data="~h"), term, *scope.symbols)
    found: dict[int, Terms] = {}
    for monomial, value in scope.algebra.normal(exchanged(term, part, hole)).terms.items():
        others = tuple(pair for pair in monomial.scalars if pair[0] is not hole)
        if any(hole in atom.free for atom, _ in others):
            return None
        degree = int(dict(monomial.scalars).get(hole, 0))
        found.setdefault(degree, {})[monomial._replace(scalars=others)] = value
    return {degree: Poly(terms) for degree, terms in found.items()}


def has_sign(polynomial: dict[int, Poly], sign: int) -> bool:
    """Whether some monomial with the subterm has that sign."""
    return any(value * sign > 0 for degree, poly in polynomial.items() if degree for value in poly.terms.values())


def briefly(scope: Scope, formula: Term) -> Fact | None:
    """A premise or a sign, by a look or a very short search."""
    fact = scope.show(formula)
    if fact is None and formula.op == "and":
        parts = list(takewhile(bool, (briefly(scope, part) for part in formula.args)))
        return both(*filter(None, parts)) if len(parts) == len(formula.args) else None
    if fact is None and scope.first_time("briefly", formula):
        # In a scope of its own, so that the theorems which the search takes in do not slow later ones.
        fact = within(scope, Reductions.SIGN, partial(scope.afresh().show, formula, Effort.TRY))
        scope.known.facts |= {formula: fact} if fact else {}
    return fact


def granted(scope: Scope, name: str, *args: Term) -> Fact | None:
    """The conclusion of a theorem whose premises are shown briefly."""
    with scope.tentatively():
        theorem = scope.theorem(name, *args)
        if theorem.formula.op != "implies":
            return theorem
        premise = briefly(scope, theorem.formula.args[0])
        return None if premise is None else theorem.applied(premise)
    return None


def within(scope: Scope, work: int, attempt: Callable[[], Fact | None]) -> Fact | None:
    """Make an attempt that may use only so much work."""
    return scope.with_share(min(1, work / max(scope.search.meter.left, 1)), attempt)
