"""Sizes at an instance: the integers that they stand for, and the matrices that a symbol then needs."""

from __future__ import annotations

from collections.abc import Mapping
from math import prod

from proofcheck.core.symbols import depth_of, kind_of, member
from proofcheck.core.terms import SYMBOLS, Term

Sizes = Mapping[str, int]
"""Values by name: `"n"`, `"i"`, `"W.width(0)"`."""


class NoSuchWidth(KeyError):
    """A width beyond the ends of its chain."""


def size_value(term: Term, sizes: Sizes) -> int:
    """The integer that a size stands for. Raises KeyError if one of its atoms has no value."""
    op, args = term.op, term.args
    if op == "number":
        return int(term.data.numerator)
    if op in SYMBOLS:
        return sizes[term.data]
    if op == "width":
        name = f"{args[0].data}({size_value(args[1], sizes)})"
        try:
            return sizes[name]
        except KeyError:
            raise NoSuchWidth(name) from None
    if op == "min_width":
        depth = size_value(args[0].args[0], sizes)
        return min(sizes[f"{args[0].data}({layer})"] for layer in range(depth + 1))
    values = [size_value(arg, sizes) for arg in args]
    if op == "add":
        return sum(values)
    if op == "neg":
        return -values[0]
    if op == "mul":
        return prod(values)
    if op == "power":
        return int(values[0] ** values[1])
    return min(values) if op == "minimum" else max(values)


def slots_of(symbol: Term, sizes: Sizes) -> dict[str, Term]:
    """The matrices that an instance needs for a symbol, by names such as `"A"` and `"W[2]"`."""
    kind = kind_of(symbol)
    if not kind.has_members:
        return {symbol.data: symbol} if kind.has_matrices else {}
    positions = range(kind.first, size_value(depth_of(symbol), sizes) + 1)
    return {f"{symbol.data}[{k}]": member(symbol, k) for k in positions}
