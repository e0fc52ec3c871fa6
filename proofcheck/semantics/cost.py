"""An estimate of the work in one evaluation, so that budgets can be counts and not seconds."""

from __future__ import annotations

from collections import Counter
from math import prod
from typing import NamedTuple

from proofcheck.core.conditions import AT_ZERO
from proofcheck.core.signature import lower, shape, unfold
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, Term
from proofcheck.ops import IMPLEMENTATIONS, computed_by_definition
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.semantics.indexwise import can_batch


class Cost(NamedTuple):
    calls: int
    """Operations, each of which serves a whole batch."""
    entries: int
    """Entries computed for each instance."""


class _Generous(dict[str, int]):
    """A bound index, or a width that one picks, counts as large as any size."""

    def __missing__(self, name: str) -> int:
        widths = [value for key, value in self.items() if "(" in key]
        return max(widths if "(" in name else self.values(), default=1)


def _extent(symbol: Term) -> Term:
    """How many values a bound index takes, or about how many entries a bound matrix has."""
    if symbol.op == "outcome":
        return ONE  # The search for distributions counts their cells itself.
    return symbol.args[1] - symbol.args[0] + 1 if symbol.op == "index" else symbol.args[0] * symbol.args[-1]


class CostModel:
    def __init__(self, *terms: Term, batched: bool = False) -> None:
        """If `batched`, a sum that is evaluated at all positions at once counts as one call of each operation."""
        self._batched = batched
        self._nodes: Counter[tuple[tuple[Term, ...], tuple[Term, ...], tuple[Term, ...]]] = Counter()
        self._seen: set[tuple[Term, tuple[Term, ...]]] = set()
        self._known: dict[tuple[tuple[str, int], ...], Cost] = {}
        for term in terms:
            self._visit(term, ())

    def _visit(self, term: Term, bound: tuple[Term, ...], at_once: frozenset[Term] = frozenset()) -> None:
        while bound and bound[-1] not in term.free:
            bound = bound[:-1]
        if (term, bound) in self._seen or is_size(term):
            return
        self._seen.add((term, bound))
        if term.op == "bind":
            symbol, body = term.args
            if symbol.op == "index" and (is_size(body) or symbol not in body.free):
                self._count(
                    body, (*bound, symbol), at_once
                )  # It costs nothing to compute, but each position is joined.
            self._visit(body, (*bound, symbol), at_once)
            return
        if term.op in AT_ZERO:
            self._visit(term.args[0], bound, at_once)  # The function itself is looked at only at a kink.
            return
        if computed_by_definition(term.op):
            self._visit(lower(unfold(term)), bound, at_once)
            return
        own_loops = IMPLEMENTATIONS[term.op].loops
        self._count(term, bound, at_once, *(own_loops(*term.args) if own_loops else ()))
        if self._batched and can_batch(term):
            at_once |= {term.args[0].args[0]}
        for arg in term.args:
            self._visit(arg, bound, at_once)

    def _count(self, term: Term, bound: tuple[Term, ...], at_once: frozenset[Term], *own_loops: Term) -> None:
        loops = [*(_extent(symbol) for symbol in bound if symbol not in at_once), *own_loops]
        positions = tuple(_extent(symbol) for symbol in bound if symbol in at_once)
        self._nodes[tuple(filter(is_size, loops)), positions, shape(term)] += 1

    def __call__(self, sizes: Sizes) -> Cost:
        key = tuple(sizes.items())
        return self._known.get(key) or self._known.setdefault(key, self._cost(sizes))

    def _cost(self, sizes: Sizes) -> Cost:
        known, calls, entries = _Generous(sizes), 0, 0
        for (loops, positions, sides), count in self._nodes.items():
            repeats = count * prod(max(size_value(loop, known), 1) for loop in loops)
            calls += repeats
            entries += repeats * prod(max(size_value(side, known), 1) for side in (*positions, *sides))
        return Cost(calls, max(entries, 1))
