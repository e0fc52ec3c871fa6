"""Which random slots a term looks at, so that it is evaluated over their dice alone."""

from __future__ import annotations

from proofcheck.core.terms import Term, memoised
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.semantics.outcomes.layout import slots_of_source

Reach = frozenset[tuple[Term, str]]
"""Pairs of a free outcome and a slot that is drawn at it."""

_REMEMBERED = 512


@memoised
def varies(term: Term) -> bool:
    """Whether its value depends on an outcome."""
    return any(symbol.op == "outcome" for symbol in term.free)


@memoised
def _size_names(term: Term) -> list[str]:
    return sorted(symbol.data for symbol in term.free if symbol.op in ("dim", "index"))


def reach(term: Term, sizes: Sizes) -> Reach:
    if not varies(term):
        return frozenset()
    known: dict[tuple[int | None, ...], Reach] = term.memo.setdefault(reach, {})
    key = tuple(map(sizes.get, _size_names(term)))
    if key not in known:
        if len(known) >= _REMEMBERED:
            known.clear()
        known[key] = _reach(term, sizes)
    return known[key]


def _reach(term: Term, sizes: Sizes) -> Reach:
    op, args = term.op, term.args
    if op in ("drawn", "knowing"):
        outcome, *sources = args[::-1] if op == "drawn" else args
        return frozenset((outcome, slot) for source in sources for slot in slots_of_source(source, sizes))
    if op == "bind" and args[0].op == "outcome":
        return frozenset(pair for pair in reach(args[1], sizes) if pair[0] is not args[0])
    if op == "bind" and args[0].op == "index":
        index, body = args
        positions = range(size_value(index.args[0], sizes), size_value(index.args[1], sizes) + 1)
        return frozenset().union(*[reach(body, {**sizes, index.data: position}) for position in positions])
    return frozenset().union(*[reach(arg, sizes) for arg in args])
