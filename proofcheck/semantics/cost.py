"""An estimate of the work in one evaluation, so that budgets can be counts and not seconds."""

from __future__ import annotations

from collections import Counter
from math import prod
from typing import NamedTuple

from proofcheck.core.conditions import AT_ZERO
from proofcheck.core.signature import lower, shape, unfold
from proofcheck.core.sizes import Sizes, is_size, size_value
from proofcheck.core.terms import Term
from proofcheck.ops import IMPLEMENTATIONS, computed_by_definition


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


class CostModel:
    def __init__(self, *terms: Term) -> None:
        self._nodes: Counter[tuple[tuple[Term, ...], tuple[Term, ...]]] = Counter()
        self._seen: set[tuple[Term, tuple[Term, ...]]] = set()
        for term in terms:
            self._visit(term, ())

    def _visit(self, term: Term, bound: tuple[Term, ...]) -> None:
        while bound and bound[-1] not in term.free:
            bound = bound[:-1]
        if (term, bound) in self._seen or is_size(term):
            return
        self._seen.add((term, bound))
        if term.op == "bind":
            self._visit(term.args[1], (*bound, term.args[0]))
            return
        if term.op in AT_ZERO:
            self._visit(term.args[0], bound)  # The function itself is looked at only at a kink.
            return
        if computed_by_definition(term.op):
            self._visit(lower(unfold(term)), bound)
            return
        loops = [s.args[1] - s.args[0] + 1 if s.op == "index" else s.args[0] * s.args[-1] for s in bound]
        own_loops = IMPLEMENTATIONS[term.op].loops
        loops += own_loops(*term.args) if own_loops else []
        self._nodes[tuple(filter(is_size, loops)), shape(term)] += 1
        for arg in term.args:
            self._visit(arg, bound)

    def __call__(self, sizes: Sizes) -> Cost:
        known, calls, entries = _Generous(sizes), 0, 0
        for (loops, sides), count in self._nodes.items():
            repeats = count * prod(max(size_value(loop, known), 1) for loop in loops)
            calls += repeats
            entries += repeats * prod(max(size_value(side, known), 1) for side in sides)
        return Cost(calls, max(entries, 1))
