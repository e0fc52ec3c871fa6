"""Using what holds for all matrices or for some, and showing that one exists.

The kernel writes "there is an x with p" as "not for all x, not p".
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofcheck.budgets.prover import ProofShares, Prover
from proofcheck.core.kernel.formulas import FALSE, RELATIONS, is_negation, not_
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import has_matrices, has_members
from proofcheck.core.terms import ONE, Term, fresh, instantiate, subterms
from proofcheck.prove.facts import Fact, assumed, by_contradiction, generalised, supposing
from proofcheck.prove.kinds import is_index, is_matrix_symbol
from proofcheck.prove.notation import unit
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.scope.claim_terms import FORMULAS


def existentials(scope: Scope) -> list[Fact]:
    """The known facts that say that something exists."""
    denials = scope.known.denials
    return [fact for fact in denials if fact.formula.args[0].op == "for_all" and fact.proof.free <= scope.symbols]


def by_example(scope: Scope, goal: Term) -> Fact | None:
    """Where something is known to exist, give it a name and show the goal with its help."""
    for existence in existentials(scope):
        (binder,) = existence.formula.args[0].args
        if _has_example(scope, binder):
            continue
        symbol = fresh(binder.args[0], binder, *scope.symbols)
        body = instantiate(binder, symbol)
        inner = scope.with_symbol(symbol).assuming(not_(body))
        if is_index(symbol):
            inner.known.take_universals_at(symbol)
        shown = inner.show(goal, Effort.ALL)
        if shown is None:
            return None
        everywhere = generalised(symbol, by_contradiction(body, assumed(not_(goal)).applied(shown)))
        return by_contradiction(goal, existence.applied(everywhere))
    return None


def _has_example(scope: Scope, binder: Term) -> bool:
    """Whether the body is assumed to fail at some symbol already."""
    for assumption in scope.context.assumptions:
        if is_negation(assumption) and assumption.args[0] is not FALSE:
            denied = assumption.args[0]
            symbols = [symbol for symbol in denied.free if symbol.op == binder.args[0].op]
            if any(instantiate(binder, symbol) is denied for symbol in symbols):
                return True
    return False


def by_witness(scope: Scope, goal: Term) -> Fact | None:
    """Show `FALSE`, if a universal statement was assumed last and fails at a value that the claim offers."""
    if goal is not FALSE or not scope.context.assumptions or scope.context.assumptions[-1].op != "for_all":
        return None
    return refuted_at(scope, assumed(scope.context.assumptions[-1]), scope.claim.targets)


def refuted_at(scope: Scope, universal: Fact, terms: list[Term]) -> Fact | None:
    """Show `FALSE`, if a universal fact fails at one of the terms."""
    symbol = universal.formula.args[0].args[0]
    for value in list(_values_for(scope, symbol, terms)):
        instance = universal.at(value)
        if denial := scope.with_share(ProofShares.WITNESS, partial(_denied, scope, instance.formula)):
            return denial.applied(instance)
    return None


def _denied(scope: Scope, formula: Term) -> Fact | None:
    """The negation of what `exists` is made of, which is itself a negation, perhaps under side conditions."""
    if formula.op != "implies":
        return scope.show(not_(formula), Effort.TRY)
    premise, conclusion = formula.args
    holds = scope.show(premise, Effort.ALL)
    if holds is None:
        return None
    follows = assumed(formula).applied(holds)
    if conclusion is FALSE:
        return supposing(formula, follows)
    fails = _denied(scope, conclusion)
    return None if fails is None else supposing(formula, fails.applied(follows))


def _values_for(scope: Scope, symbol: Term, terms: list[Term]) -> Iterator[Term]:
    """Those of the terms that can stand for the symbol."""
    for term in dict.fromkeys(terms):
        if term.free <= scope.symbols and term.op not in FORMULAS and _fits(scope, symbol, term):
            yield term


def _fits(scope: Scope, symbol: Term, term: Term) -> bool:
    """Whether a term has the shape of a matrix symbol, lies in the range of an index, or is a like collection."""
    with scope.tentatively():
        if is_matrix_symbol(symbol) and not has_members(term):
            return scope.algebra.shape(term) == tuple(map(scope.sizes.canonical, symbol.args))
        if is_index(symbol):
            return is_size(term) and scope.sizes.rising(symbol.args[0], term, symbol.args[1])
        return (term.op, term.args) == (symbol.op, symbol.args)
    return False


def take_universals_at_matrices(scope: Scope, goal: Term) -> None:
    """Take what is known of all matrices at some likely ones, and draw the conclusions."""
    for universal in scope.known.universals:
        symbol = universal.formula.args[0].args[0]
        if is_index(symbol) or not scope.first_time("values", universal):
            continue
        distinct: dict[Term, Term] = {}
        for value in _values_for(scope, symbol, _likely_values(scope, goal, symbol)):
            distinct[scope.algebra.tidy(value) if is_matrix_symbol(symbol) else value] = value
        for value in list(distinct.values())[: Prover.MOST_VALUES]:
            scope.add(universal.at(value))
    scope.known.draw_conclusions(Effort.LOOK)
    scope.known.draw_conclusions(Effort.TRY)


def _likely_values(scope: Scope, goal: Term, symbol: Term) -> list[Term]:
    """The last matrices whose norm or rank the claim takes; a basis matrix; the symbols; the other measured ones."""
    relations = [fact.formula for fact in scope.known.given if fact.formula.op in RELATIONS]
    measured = [arg for term in subterms(goal, *relations) if term.op in ("fro", "inner", "rank") for arg in term.args]
    values = measured[::-1][: Prover.MEASURED_VALUES_FIRST]
    if is_matrix_symbol(symbol):
        rows, columns = symbol.args
        values.append(unit(rows, ONE) @ unit(columns, ONE).T)
    values += sorted(filter(has_matrices, scope.symbols), key=lambda other: other.data)
    return values + measured
