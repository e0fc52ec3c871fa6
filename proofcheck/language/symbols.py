"""The symbols of a paper's set-up section."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from proofcheck.core import symbols
from proofcheck.core.meaning.chance import drawn, nth_random, upto
from proofcheck.core.printing import text
from proofcheck.core.symbols import OUTCOME
from proofcheck.core.terms import Term, node
from proofcheck.language.expressions import Expr, Wrapped, kind_word, position_term, size_term, term_of
from proofcheck.language.slips import LARGEST_SIZE, Slip, written


def symbol_name(name: Any) -> str:
    if not isinstance(name, str) or not name.strip():
        raise Slip(f'a symbol\'s first argument is its name, as in Matrix("A", m, n), not {name!r}')
    return name


def side(value: Any, role: str, least: int = 1) -> Term:
    return size_term(value, role, least, LARGEST_SIZE)


_AS_HYPOTHESES = {
    "positive": "{} > 0",
    "nonnegative": "{} >= 0",
    "negative": "{} < 0",
    "nonzero": "{} != 0",
    "symmetric": "symmetric({})",
    "psd": "psd({})",
    "pd": "pd({})",
    "orthogonal": "orthogonal({})",
    "invertible": "invertible({})",
}


def _refuse_properties(name: str, properties: dict[str, Any]) -> None:
    """SymPy and CVXPY declare these with the symbol."""
    for word in properties:
        if word in _AS_HYPOTHESES:
            raise Slip(f"{word}= is a hypothesis of the claim; write given=[{_AS_HYPOTHESES[word].format(name)}]")
        raise Slip(f"a symbol has a name and sizes, and no {word}=; all are real, and the rest goes in given=[...]")


def _is_set(random: Any) -> bool:
    if not isinstance(random, bool):
        raise Slip(f"random= is True or False, not {random!r}; a distribution is a hypothesis, such as gaussian(x)")
    return random


@written('dims("m n")')
def dims(names: str) -> Any:
    """Sizes, which are integers from 1: `m, n = dims("m n")`, or `n = dims("n")`."""
    sizes = tuple(Expr(node("dim", data=name)) for name in symbol_name(names).replace(",", " ").split())
    return sizes[0] if len(sizes) == 1 else sizes


# These are functions, not subclasses: Python would ask a subclass on the right first, and so swap the sides of `==`.


@written('Matrix("A", m, n)')
def Matrix(name: str, rows: Any, columns: Any, *, random: bool = False, **properties: Any) -> Expr:
    """A real matrix, which is fixed unless it is declared `random`."""
    name = symbol_name(name)
    _refuse_properties(name, properties)
    shape = side(rows, f"the rows of {name}"), side(columns, f"the columns of {name}")
    return Expr(drawn(node("random", *shape, data=name), OUTCOME) if _is_set(random) else symbols.var(name, *shape))


@written('Vector("x", n)')
def Vector(name: str, size: Any, **properties: Any) -> Expr:
    """A column."""
    return Matrix(name, size, 1, **properties)


@written('Scalar("eta")')
def Scalar(name: str, **properties: Any) -> Expr:
    """A real number."""
    return Matrix(name, 1, 1, **properties)


@written('Index("i", 1, n), with both ends')
def Index(name: str, low: Any, high: Any) -> Expr:
    """An integer from `low` to `high`, both included."""
    name = symbol_name(name)
    return Expr(symbols.index(name, *[size_term(bound, f"a bound of {name}") for bound in (low, high)]))


class History(Wrapped):
    """The first members of a random family or sequence. It stands in `given=`, and is no value."""

    def _no_arithmetic(self, other: Any = None) -> Term:
        return term_of(self)

    __add__ = __sub__ = __mul__ = __matmul__ = __truediv__ = __pow__ = __getitem__ = _no_arithmetic


class Collection(Wrapped):
    def __getitem__(self, position: Any) -> Expr:
        if isinstance(position, tuple):
            raise Slip(f"a member of {self} has one index; an entry of it is {self}[i][j, k]")
        place = position_term(position, self, symbols.kind_of(self.term).first)
        if symbols.is_random(self.term):
            return Expr(drawn(nth_random(self.term, place), OUTCOME))
        return Expr(symbols.member(self.term, place))

    @written("x.upto(t)")
    def upto(self, position: Any) -> History:
        """For `given=`: the members from the first up to that one, with it."""
        if not symbols.is_random(self.term):
            raise Slip(f"{self} is not random, so there is nothing to condition on; declare it with random=True")
        before_the_first = symbols.kind_of(self.term).first - 1
        return History(upto(self.term, size_term(position, f"the last index in {self}.upto", before_the_first)))

    def __call__(self, *args: Any) -> Expr:
        raise Slip(f"{self} is no function; a member of it is {self}[i], in square brackets")

    def _no_arithmetic(self, other: Any = None) -> Expr:
        raise Slip(f"{self} is a whole {kind_word(self.term)}; take one of its members, as in {self}[i]")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _no_arithmetic
    __matmul__ = __pow__ = __neg__ = __abs__ = __le__ = __lt__ = __ge__ = __gt__ = _no_arithmetic

    def __iter__(self) -> Iterator[Expr]:
        count = symbols.depth_of(self.term)
        if count.op != "number":
            raise Slip(f"Python cannot loop over {self}, whose length is free; write Sum({self}[i], i) with an Index")
        return (self[position] for position in range(symbols.kind_of(self.term).first, int(count.data) + 1))


def _members(kind: str, name: str, last: Any, rows: Any, columns: Any, properties: dict[str, Any]) -> Term:
    name = symbol_name(name)
    kind = f"random_{kind}" if _is_set(properties.pop("random", False)) else kind
    _refuse_properties(f"{name}[i]", properties)
    shape = side(rows, f"the rows of {name}"), side(columns, f"the columns of {name}")
    return node(kind, size_term(last, f"the length of {name}", symbols.KINDS[kind].first), *shape, data=name)


class Family(Collection):
    """`count` scalars, vectors or matrices of one shape, numbered from 1."""

    @written('Family("a", k), Family("x", k, n) or Family("P", k, m, n)')
    def __init__(self, name: str, count: Any, rows: Any = 1, columns: Any = 1, **properties: Any) -> None:
        super().__init__(_members("family", name, count, rows, columns, properties))


class Sequence(Collection):
    """Scalars, vectors or matrices of one shape, numbered from 0 to `last`."""

    @written('Sequence("a", T), Sequence("x", T, n) or Sequence("P", T, m, n)')
    def __init__(self, name: str, last: Any, rows: Any = 1, columns: Any = 1, **properties: Any) -> None:
        super().__init__(_members("sequence", name, last, rows, columns, properties))


class Chain(Collection):
    """Layers `W[1]` to `W[depth]`: of any widths, all of one `width`, or `like` another chain."""

    def __init__(self, name: str, depth: Any, width: Any = None, like: Chain | None = None) -> None:
        name = symbol_name(name)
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


def refuse_random(term: Term, role: str, mend: str) -> None:
    if OUTCOME in term.free or symbols.is_random(term):
        raise Slip(f"{role} must be fixed, and {text(term)} is random; {mend}")


def variable_term(value: Any, function: str) -> Term:
    if isinstance(value, Expr):
        mend = f"take it in a fixed symbol z, and put {value} in afterwards with .subs({{z: {value}}})"
        refuse_random(value.term, f"the variable of {function}", mend)
    if not isinstance(value, Expr) or value.term.op not in ("var", "member"):
        raise Slip(f"{function} is taken in a symbol or a member such as W[i], not in {value!r}")
    return value.term
