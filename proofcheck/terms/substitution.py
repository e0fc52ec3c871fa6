"""Rewriting and simultaneous substitution that never captures a bound symbol."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from proofcheck.terms.node import Term, bind, fresh


def rewrite(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply a rule once at every node, from the leaves up. The rule must not bring in free symbols."""
    done: dict[Term, Term] = {}

    def visit(current: Term) -> Term:
        if current not in done:
            done[current] = rule(current.with_args(*[visit(arg) for arg in current.args]))
        return done[current]

    return visit(term)


def apart(binder: Term, *others: Term) -> tuple[Term, Term]:
    """The symbol and body of a binder, with the symbol renamed away from those free in the other terms."""
    symbol, body = binder.args
    if fresh(symbol, *others) is symbol:
        return symbol, body
    renamed = fresh(symbol, body, *others)
    return renamed, substitute(body, {symbol: renamed})


def instantiate(binder: Term, value: Term) -> Term:
    return substitute(binder.args[1], {binder.args[0]: value})


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace free symbols, all at once. Lower derivatives first: `grad(f, X)` does not bind its X."""
    done = dict(replacements)

    def visit(current: Term) -> Term:
        if current not in done:
            live = {symbol: value for symbol, value in replacements.items() if symbol in current.free}
            if not live:
                return current
            if current.op == "bind":
                symbol, body = apart(current, *live.values())
                moved = symbol.with_args(*[visit(arg) for arg in symbol.args])
                done[current] = bind(moved, substitute(body, live | {symbol: moved}))
            else:
                done[current] = current.with_args(*[visit(arg) for arg in current.args])
        return done[current]

    return visit(term)
