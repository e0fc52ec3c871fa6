"""Sizes at an instance: the integers that they stand for, and the matrices that a symbol then needs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial, reduce
from operator import add, itemgetter, mul

from proofcheck.core.symbols import depth_of, kind_of, member
from proofcheck.core.terms import SYMBOLS, Term, memoised

Sizes = Mapping[str, int]
"""Values by name: `"n"`, `"i"`, `"W.width(0)"`."""
_JOINS: dict[str, Callable[[int, int], int]] = {"add": add, "mul": mul, "power": lambda a, b: int(a**b), "minimum": min}


class NoSuchWidth(KeyError):
    """A width beyond the ends of its chain."""


def size_value(term: Term, sizes: Sizes) -> int:
    """The integer that a size stands for. Raises KeyError if one of its atoms has no value."""
    return _compiled(term)(sizes)


@memoised
def _compiled(term: Term) -> Callable[[Sizes], int]:
    """Every index and every condition on a range is evaluated through this, so the term is walked only once."""
    op, args = term.op, term.args
    if op == "number":
        value = int(term.data.numerator)
        return lambda sizes: value
    if op in SYMBOLS:
        return itemgetter(term.data)
    if op == "width":
        return partial(_width, args[0].data, _compiled(args[1]))
    if op == "min_width":
        name, depth = args[0].data, _compiled(args[0].args[0])
        return lambda sizes: min(sizes[f"{name}({layer})"] for layer in range(depth(sizes) + 1))
    first, *others = parts = list(map(_compiled, args))
    if op == "neg":
        return lambda sizes: -first(sizes)
    join = _JOINS.get(op, max)
    if len(others) == 1:
        (second,) = others
        return lambda sizes: join(first(sizes), second(sizes))
    return lambda sizes: reduce(join, [part(sizes) for part in parts])


def _width(widths: str, layer: Callable[[Sizes], int], sizes: Sizes) -> int:
    name = f"{widths}({layer(sizes)})"
    try:
        return sizes[name]
    except KeyError:
        raise NoSuchWidth(name) from None


def slots_of(symbol: Term, sizes: Sizes) -> dict[str, Term]:
    """The matrices that an instance needs for a symbol, by names such as `"A"` and `"W[2]"`."""
    kind = kind_of(symbol)
    if not kind.has_members:
        return {symbol.data: symbol} if kind.has_matrices else {}
    positions = range(kind.first, size_value(depth_of(symbol), sizes) + 1)
    return {f"{symbol.data}[{k}]": member(symbol, k) for k in positions}
