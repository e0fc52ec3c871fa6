"""Proved claims as lemmas: at their own symbols, and wherever their terms match those of the goal."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.formulas import RELATIONS, conjuncts
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import SYMBOLS, Term, free_symbols, fresh, node, subterms
from proofcheck.prove.facts import Fact, generalised
from proofcheck.prove.scope import Scope

Values = dict[Term, Term]
_MOST_INSTANCES, _MOST_PARTIAL = 6, 60


def instances(scope: Scope, lemma: Fact, goal: Term, matching: bool) -> Iterator[Fact]:
    symbols = free_symbols(lemma.formula)
    closed = lemma
    for symbol in reversed(symbols):
        closed = generalised(symbol, closed)
    closed = Fact(closed.formula, node("closed", closed.proof))
    candidates = [{}, *_matches(scope, lemma.formula, goal)]
    found: dict[Term, Fact] = {}
    most = _MOST_INSTANCES if matching else 1 if lemma.formula.free <= scope.symbols else 2
    for values in candidates:
        with scope.trying():
            if len(found) < most and (fact := _at(scope, closed, symbols, values)):
                scope.context.proves(fact.proof)
                found.setdefault(fact.formula, fact)
    return iter(found.values())


def _at(scope: Scope, closed: Fact, symbols: list[Term], values: Values) -> Fact | None:
    """A symbol without a value stands for itself; an index that the goal lacks stays quantified."""
    fact, quantified = closed, list[Term]()
    for symbol in symbols:
        value = values.get(symbol, symbol)
        if symbol not in values and symbol.op == "index" and symbol not in scope.symbols:
            value = fresh(fact.formula.args[0].args[0], *scope.symbols, *quantified)
            quantified.append(value)
        elif not value.free <= scope.symbols:
            return None
        fact = fact.at(value)
    for index in reversed(quantified):
        fact = generalised(index, fact)
    return fact


def _matches(scope: Scope, lemma: Term, goal: Term) -> list[Values]:
    """Values that make as many of the lemma's larger terms as possible terms of the goal."""
    relations = [part for part in subterms(conjuncts(lemma.args[1])[-1]) if part.op in RELATIONS]
    patterns = [
        term
        for term in subterms(*relations)
        if term.op not in (*SYMBOLS, "bind", "add", "neg", "mul") and not is_size(term) and term.free
    ]
    targets = [term for term in subterms(goal) if term.free <= scope.symbols]
    partial: list[tuple[int, Values]] = [(0, {})]
    hypotheses = [part for part in conjuncts(lemma.args[0]) if part.free]
    for pattern in hypotheses[:8] + sorted(patterns, key=lambda term: -term.depth)[:12]:
        for score, values in list(partial):
            for target in targets:
                scope.algebra.meter.spend(target.op == pattern.op)
                extended = dict(values) if target.op == pattern.op else values
                if target.op == pattern.op and _match(scope, pattern, target, extended):
                    partial.append((score + pattern.depth, extended))
        best: dict[frozenset[tuple[Term, Term]], tuple[int, Values]] = {}
        for score, values in sorted(partial, key=lambda pair: -pair[0]):
            best.setdefault(frozenset(values.items()), (score, values))
        partial = list(best.values())[:_MOST_PARTIAL]
    return [values for score, values in partial if score]


def _match(scope: Scope, pattern: Term, target: Term, values: Values) -> bool:
    if pattern in values:
        return values[pattern] is target or (
            is_size(target) and is_size(values[pattern]) and scope.sizes.canonical(values[pattern] - target).data == 0
        )
    if pattern.op in ("dim", "integer", "index"):
        values[pattern] = target
        return is_size(target)
    if pattern.op == "var":
        values[pattern] = target
        with scope.trying():
            return all(
                side.op not in ("dim", "integer") or _match(scope, side, found, values)
                for side, found in zip(pattern.args, scope.algebra.shape(target), strict=True)
            )
        return False
    if pattern.op == "bind":
        if target.op != "bind" or not all(
            _match(scope, a, b, values) for a, b in zip(pattern.args[0].args, target.args[0].args, strict=False)
        ):
            return False
        inner = values | {pattern.args[0]: target.args[0]}
        matched = _match(scope, pattern.args[1], target.args[1], inner)
        values |= {symbol: value for symbol, value in inner.items() if symbol is not pattern.args[0]}
        return matched
    if (
        pattern.op != target.op
        or len(pattern.args) != len(target.args)
        or (pattern.op == "number" and pattern is not target)
    ):
        return False
    if pattern.op in SYMBOLS:
        values[pattern] = target
    return all(_match(scope, a, b, values) for a, b in zip(pattern.args, target.args, strict=True))
