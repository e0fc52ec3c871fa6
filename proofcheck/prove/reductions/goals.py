"""What the reductions share: goals as they are written, and the way that a simpler goal is handed on."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.words import SCALAR, Poly, Terms
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, ZERO, Term, fresh, node, subterms
from proofcheck.prove.facts import Fact, both
from proofcheck.prove.polynomials import exchanged
from proofcheck.prove.scope import Effort, Scope

_ARITHMETIC = frozenset({"le", "lt", "eq", "add", "neg", "mul", "div", "power", "log", "exp", "sqrt"})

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


def has_exponential(term: Term) -> bool:
    """Whether it is written with `exp`."""
    return any(part.op == "exp" for part in subterms(term))


def at_index(scope: Scope, index: Term) -> Scope:
    """The scope with one more index, at which the hypotheses are taken. A deeper search finds it again."""
    if index not in scope.inner:
        there = scope.inner[index] = scope.with_symbol(index)
        there.known.load()
        there.known.take_universals_at(index)
    return scope.inner[index]


def in_case(scope: Scope, case: Term) -> Scope:
    """The same for one more assumption."""
    if case not in scope.inner:
        scope.inner[case] = scope.assuming(case)
    return scope.inner[case]


def stated_bounds(scope: Scope, *, signs_too: bool = False) -> list[Term]:
    """The inequalities in the hypotheses. That something is positive is mostly a side condition, unless it is plain."""
    found = [part for part in subterms(*[fact.formula for fact in scope.known.given]) if part.op in ("le", "lt")]
    signs = [part for part in found if part.op == "lt" and part.args[0] is ZERO]
    plain = [sign for sign in signs if signs_too and not has_exponential(sign)]
    return [part for part in found if part not in signs] + plain


def scalars_in(scope: Scope, term: Term, *ops: str) -> list[Term]:
    """The scalar subterms with one of these operations that need no binder around them, the outermost first."""
    found = [part for part in subterms(term) if part.op in ops and part.free <= scope.symbols]
    return [part for part in reversed(found) if scope.algebra.shape(part) == SCALAR]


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
        fact = within(scope, Reductions.SIGN, partial(shortly, scope, formula))
        scope.known.facts |= {formula: fact} if fact else {}
    return fact


def shortly(scope: Scope, formula: Term) -> Fact | None:
    """By a short search in a scope of its own, so that the theorems which it takes in do not slow later ones."""
    trial = scope.afresh()
    trial.known.given = _relevant(scope, formula)
    trial.known.load()
    # A bound on all terms says something of the bound, too.
    trial.known.take_universals_at(*scope.known.positions or [ONE])
    return trial.show(formula, Effort.TRY)


def _relevant(scope: Scope, formula: Term) -> list[Fact]:
    """The hypotheses that are linked with the formula by their matrices, or have none."""
    facts = [part for fact in scope.known.given for part in fact.parts()]
    if not has_exponential(formula):
        # Side conditions such as 0 < 1 + exp(t) would only bring in tangents.
        facts = [fact for fact in facts if fact.formula.op == "le" or not has_exponential(fact.formula)]
    matrices = {fact: {symbol for symbol in fact.formula.free if not is_size(symbol)} for fact in facts}
    linked, count = set(formula.free), 0
    while len(linked) > count:
        count = len(linked)
        # A hypothesis such as log(1 / eps) <= c * T links a size with scalars.
        found = [fact for fact in facts if matrices[fact] & linked or _counts(fact.formula, linked)]
        linked = linked.union(*[fact.formula.free for fact in found])
    return [fact for fact in facts if not matrices[fact] or matrices[fact] & linked]


def _counts(relation: Term, sizes: set[Term]) -> bool:
    """Whether one of the sizes stands in it as a number."""
    return relation in sizes or (relation.op in _ARITHMETIC and any(_counts(arg, sizes) for arg in relation.args))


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
