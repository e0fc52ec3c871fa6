"""Using what holds for all matrices or for some, and showing that one exists."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofcheck.core.kernel.formulas import FALSE, RELATIONS, is_negation, not_
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, Term, fresh, instantiate, node, subterms
from proofcheck.prove.facts import (
    Fact,
    assumed,
    by_contradiction,
    generalised,
    supposing,
)
from proofcheck.prove.scope import Effort, Scope

_MOST_VALUES = 8


def examples(scope: Scope) -> Iterator[Fact]:
    return (fact for fact in scope.denials if fact.formula.args[0].op == "for_all" and fact.proof.free <= scope.symbols)


def by_example(scope: Scope, formula: Term) -> Fact | None:
    """Where something is known to exist, the goal is shown for each such thing."""
    for fact in examples(scope):
        binder = fact.formula.args[0].args[0]
        if any(
            is_negation(part) and part.args[0] is not FALSE and _is_instance(part.args[0], binder, scope)
            for part in scope.context.assumptions
        ):
            continue
        symbol = fresh(binder.args[0], binder, *scope.symbols)
        body = instantiate(binder, symbol)
        inner = scope.beside(symbol).assuming(not_(body))
        inner.notice(*[symbol] * (symbol.op == "index"))
        if (shown := inner.show(formula, Effort.ALL)) is None:
            return None
        everywhere = generalised(symbol, by_contradiction(body, assumed(not_(formula)).applied(shown)))
        return by_contradiction(formula, fact.applied(everywhere))
    return None


def _is_instance(formula: Term, binder: Term, scope: Scope) -> bool:
    return any(instantiate(binder, symbol) is formula for symbol in formula.free if symbol.op == binder.args[0].op)


def by_witness(scope: Scope, formula: Term) -> Fact | None:
    """A universal statement that was assumed last is refuted at one of the values that the claim offers."""
    if not scope.context.assumptions:
        return None
    universal = assumed(scope.context.assumptions[-1])
    if formula is FALSE and universal.formula.op == "for_all":
        for value in list(_values(scope, universal.formula.args[0].args[0], scope.targets)):
            instance = universal.at(value)
            if refuted := scope.sparing(0.5, partial(_refuted, scope, instance.formula)):
                return refuted.applied(instance)
    return None


def _refuted(scope: Scope, formula: Term) -> Fact | None:
    """The negation of what `exists` is made of: a negation, perhaps under side conditions."""
    if formula.op != "implies":
        return scope.show(not_(formula), Effort.TRY)
    premise, conclusion = formula.args
    holds = scope.show(premise, Effort.ALL)
    if holds is None or conclusion is FALSE:
        return holds and supposing(formula, assumed(formula).applied(holds))
    fails = _refuted(scope, conclusion)
    return fails and supposing(formula, fails.applied(assumed(formula).applied(holds)))


def _values(scope: Scope, symbol: Term, terms: list[Term]) -> Iterator[Term]:
    for term in dict.fromkeys(terms):
        with scope.trying():
            if not term.free <= scope.symbols or term.op in (*RELATIONS, "and", "implies", "for_all"):
                continue
            if symbol.op == "var" and term.op not in ("chain", "family"):
                fits = scope.algebra.shape(term) == tuple(map(scope.sizes.canonical, symbol.args))
            elif symbol.op == "index":
                fits = is_size(term) and scope.sizes.rising(symbol.args[0], term, symbol.args[1])
            else:
                fits = (term.op, term.args) == (symbol.op, symbol.args)
            if fits:
                yield term


def take_values(scope: Scope, formula: Term) -> None:
    """Hypotheses about all matrices, at the matrices that the claim measures, and at its symbols."""
    for universal in scope.universals:
        symbol = universal.formula.args[0].args[0]
        if symbol.op == "index" or not scope.once("values", universal):
            continue
        parts = list(subterms(formula, *[fact.formula for fact in scope.given if fact.formula.op in RELATIONS]))
        measured = [arg for term in parts if term.op in ("fro", "inner", "rank") for arg in term.args]
        plain = sorted((s for s in scope.symbols if s.op in ("var", "chain", "family")), key=lambda s: s.data)
        plain = [node("unit", symbol.args[0], ONE) @ node("unit", symbol.args[1], ONE).T] * (symbol.op == "var") + plain
        values = {
            scope.algebra.tidy(x) if symbol.op == "var" else x: x
            for x in _values(scope, symbol, measured[::-1][:5] + plain + measured)
        }
        for value in list(values.values())[:_MOST_VALUES]:
            scope.add(universal.at(value))
    scope.settle(Effort.LOOK)
    scope.settle(Effort.TRY)
