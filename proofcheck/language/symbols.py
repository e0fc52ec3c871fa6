"""The symbols of a paper's set-up section."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from proofcheck.core import symbols
from proofcheck.core.terms import Term, node
from proofcheck.language.expressions import Expr, Wrapped, position_term, size_term
from proofcheck.language.slips import LARGEST_SIZE, Slip


def _name(name: Any) -> str:
    if not isinstance(name, str) or not name.strip():
        raise Slip(f'a symbol\'s first argument is its name, as in Matrix("A", m, n), not {name!r}')
    return name


def side(value: Any, role: str, least: int = 1) -> Term:
    return size_term(value, role, least, LARGEST_SIZE)


def dims(names: str) -> Any:
    """Sizes, which are integers from 1: `m, n = dims("m n")`, or `n = dims("n")`."""
    sizes = tuple(Expr(node("dim", data=name)) for name in _name(names).replace(",", " ").split())
    return sizes[0] if len(sizes) == 1 else sizes


# These are functions, not subclasses: Python would ask a subclass on the right first, and so swap the sides of `==`.


def Matrix(name: str, rows: Any, columns: Any) -> Expr:
    """A real matrix."""
    name = _name(name)
    return Expr(symbols.var(name, side(rows, f"the rows of {name}"), side(columns, f"the columns of {name}")))


def Vector(name: str, size: Any) -> Expr:
    """A column."""
    return Matrix(name, size, 1)


def Scalar(name: str) -> Expr:
    """A real number."""
    return Matrix(name, 1, 1)


def Index(name: str, low: Any, high: Any) -> Expr:
    """An integer from `low` to `high`, both included."""
    name = _name(name)
    return Expr(symbols.index(name, *[size_term(bound, f"a bound of {name}") for bound in (low, high)]))


class Collection(Wrapped):
    def __getitem__(self, position: Any) -> Expr:
        if isinstance(position, tuple):
            raise Slip(f"a member of {self} has one index; an entry of it is {self}[i][j, k]")
        return Expr(symbols.member(self.term, position_term(position, self)))

    def __iter__(self) -> Iterator[Expr]:
        count = symbols.depth_of(self.term)
        if count.op != "number":
            raise Slip(f"Python cannot loop over {self}, whose length is free; write Sum({self}[i], i) with an Index")
        return (self[position] for position in range(1, int(count.data) + 1))


class Family(Collection):
    """`count` matrices of one shape, numbered from 1."""

    def __init__(self, name: str, count: Any, rows: Any, columns: Any) -> None:
        name = _name(name)
        shape = side(rows, f"the rows of {name}"), side(columns, f"the columns of {name}")
        super().__init__(node("family", size_term(count, f"the length of {name}", 1), *shape, data=name))


class Chain(Collection):
    """Layers `W[1]` to `W[depth]`: of any widths, all of one `width`, or `like` another chain."""

    def __init__(self, name: str, depth: Any, width: Any = None, like: Chain | None = None) -> None:
        name = _name(name)
        count = size_term(depth, f"the depth of {name}", 1, LARGEST_SIZE)
        if like is not None:
            if not isinstance(like, Chain) or like.term.args[0] is not count or width is not None:
                raise Slip(f"like= takes another chain of the same depth as {name}, and no width= beside it")
            widths = like.term.args[1]
        else:
            widths = node("widths", count, data=f"{name}.width") if width is None else side(width, "a width")
        super().__init__(node("chain", count, widths, data=name))

    def width(self, layer: Any) -> Expr:
        """The rows of `W[layer]`; width 0 is the columns of `W[1]`."""
        return Expr(symbols.width_of(self.term, size_term(layer, f"a layer of {self}", 0)))

    @property
    def min_width(self) -> Expr:
        widths = self.term.args[1]
        return Expr(symbols.min_width(widths) if widths.op == "widths" else widths)

    def product(self, top: Any, bottom: Any) -> Expr:
        """`W[top] @ ... @ W[bottom]`, the identity when `top == bottom - 1`."""
        return Expr(
            symbols.chain_product(self.term, size_term(top, f"a layer of {self}", 0), position_term(bottom, self))
        )


def index_term(value: Any, function: str) -> Term:
    if not isinstance(value, Expr) or value.term.op != "index":
        raise Slip(f'{function} runs over an Index, such as i = Index("i", 1, n), not over {value!r}')
    return value.term


def variable_term(value: Any, function: str) -> Term:
    if not isinstance(value, Expr) or value.term.op not in ("var", "member"):
        raise Slip(f"{function} is taken in a symbol or a member such as W[i], not in {value!r}")
    return value.term
