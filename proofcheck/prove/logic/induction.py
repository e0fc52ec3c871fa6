"""Induction on one size of a claim."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, for_all, implies, le
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, ZERO, Term, bind, node, substitute, subterms
from proofcheck.prove.facts import (
    Fact,
    generalised,
    supposing,
)
from proofcheck.prove.scope import Effort, Scope


def counts_in(scope: Scope, formula: Term) -> list[Term]:
    """The sizes in exponents, at the ends of products and at the tops of chains."""
    if any(symbol.data.startswith("~t") for symbol in scope.symbols):
        return []
    counts: list[Term] = []
    for term in subterms(formula):
        if term.op in ("power", "chain_product"):
            counts.append(term.args[1])
        elif term.op == "product" or (term.op == "sum" and not _only_members(term.args[0])):
            counts.append(term.args[0].args[0].args[1])
    sizes = [
        x for count in counts for x in subterms(count) if x.op in ("dim", "integer", "index") and x in scope.symbols
    ]
    return list(dict.fromkeys(sizes))[:2]


def by_induction(scope: Scope, formula: Term) -> Fact | None:
    for size in counts_in(scope, formula):
        index = node("index", _first_value(scope, size), size, data="~t")
        if not scope.sizes.rising(index.args[0], size):
            continue
        kept = {symbol: symbol for symbol in formula.free if symbol.op not in ("dim", "integer")}
        general = substitute(formula, kept | {size: index})
        later = node("index", index.args[0] + 1, size, data="~t1")
        first = implies(le(index.args[0], size), substitute(general, {index: index.args[0]}))
        step = for_all(
            bind(later, implies(substitute(general, {index: later - 1}), substitute(general, {index: later})))
        )
        inner = scope.beside(index)
        with inner.trying():
            inner.context.typed(general)
            base = inner.show(first.args[1], Effort.ALL)
            stepped = base and _step(inner, later, step.args[0].args[1])
            if base and stepped:
                rule = Fact(
                    implies(all_of(first, step), for_all(bind(index, general))), node("induction", bind(index, general))
                )
                return rule.applied(supposing(first.args[0], base), generalised(later, stepped)).at(size)
    return None


def _first_value(scope: Scope, size: Term) -> Term:
    if size.op == "index":
        return size.args[0]
    return ONE if scope.sizes.rising(ONE, size) else ZERO


def _only_members(binder: Term) -> bool:
    """Whether the index of a sum does nothing but pick members and entries, which needs no induction."""
    index, body = binder.args
    return all(
        term.op in ("member", "entry", "unit")
        for term in subterms(body)
        if any(index in arg.free and is_size(arg) for arg in term.args)
    )


def _step(scope: Scope, index: Term, step: Term) -> Fact | None:
    before, after = step.args
    inner = scope.beside(index).assuming(before)
    inner.targets.append(after)
    inner.load()
    inner.notice(index, index - 1)
    for term in subterms(after):
        if term.op in ("sum", "product") and index in term.args[0].args[0].args[1].free and term.free <= inner.symbols:
            fact = inner.axiom("last_term", term)
            if term.op == "product":
                inner.define(term, fact)
            else:
                inner.add(fact)
    shown = inner.show(after, Effort.ALL)
    return shown and supposing(before, shown)
