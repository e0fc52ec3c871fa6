"""The kinds of symbol, one class each, and the operations that take symbols apart. `meaning` has more.

A symbol is a node with its name in `data` and its shape or range in its arguments. Code that handles any symbol asks
`kind_of(symbol)`, and does not test the kind's name.
"""

from __future__ import annotations

from itertools import zip_longest

from proofcheck.core.signature import Op, Shape, alike, between, scalar, sort_of
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, SYMBOLS, Term, node, number

KINDS: dict[str, Kind] = {}


class Kind:
    """The protocol. Defining a subclass registers it."""

    name: str
    declared: str = ""
    """The word that declares it in a claim file."""
    takes: str = ""
    """The sorts of its arguments."""
    sort: str = "matrix"
    """The sort of the symbol itself, and of a value that may stand for it."""
    is_size = False
    """Whether an instance gives it integers, among its sizes."""
    has_matrices = False
    """Whether an instance gives it matrices, among its values."""
    has_members = False
    """Whether those are numbered, from `first` to its first argument."""
    first = 1
    has_model = False
    """Whether it stands for infinitely many values, so that an instance needs a formula or a table for it."""
    is_random = False
    """Whether its value depends on the outcome, so that an instance needs a distribution for it."""

    def __init_subclass__(cls) -> None:
        kind = KINDS[cls.name] = cls()
        SYMBOLS.add(cls.name)
        Op(cls.name, cls.takes, sort=cls.sort, internal=not cls.declared, shape=kind.shape)

    def shape(self, *args: Term) -> Shape:
        """The shape of the symbol with these arguments."""
        return ONE, ONE

    def declaration(self, symbol: Term) -> str:
        """A template for its arguments after the name, as `verify` prints them."""
        return "".join(f", <{place}>" for place in range(len(symbol.args)))

    def member_shape(self, symbol: Term, position: Term) -> Shape:
        raise NotImplementedError

    def sides(self, symbol: Term) -> tuple[Term, ...]:
        """The sizes that cannot be negative if the symbol has a value."""
        return ()

    def fits(self, symbol: Term, value: Term) -> list[tuple[Term, Term]]:
        """The pairs of arguments or sizes that must be equal for a value of its sort to stand for it."""
        return paired(symbol.args, value.args)

    def range(self, symbol: Term, value: Term) -> list[Term]:
        """The comparisons that such a value must meet too."""
        return []


class Integer(Kind):
    """Any integer. Only axioms and lemmas have one."""

    name, is_size = "integer", True

    def fits(self, symbol: Term, value: Term) -> list[tuple[Term, Term]]:
        return []


class Dim(Integer):
    """An integer from 1."""

    name, declared = "dim", "dims"

    def range(self, symbol: Term, value: Term) -> list[Term]:
        return between(1, value)


class Index(Integer):
    """`index(low, high)`, with both ends included."""

    name, declared, takes = "index", "Index", "size size"

    def range(self, symbol: Term, value: Term) -> list[Term]:
        return between(symbol.args[0], value, symbol.args[1])


class Matrix(Kind):
    """`var(rows, columns)`. A scalar is 1 x 1."""

    name, declared, takes, has_matrices = "var", "Matrix", "size size", True

    def shape(self, *args: Term) -> Shape:
        return args[0], args[1]

    def sides(self, symbol: Term) -> tuple[Term, ...]:
        return symbol.args

    def fits(self, symbol: Term, value: Term) -> list[tuple[Term, Term]]:
        return alike(symbol, value)


class Family(Kind):
    """`family(count, rows, columns)`: matrices of one shape."""

    name, declared, takes, sort = "family", "Family", "size size size", "family"
    has_matrices = has_members = True

    def member_shape(self, symbol: Term, position: Term) -> Shape:
        return symbol.args[1], symbol.args[2]

    def sides(self, symbol: Term) -> tuple[Term, ...]:
        return symbol.args[1:]


class Sequence(Family):
    """`sequence(last, rows, columns)`: the same, numbered from 0."""

    name, declared, sort, first = "sequence", "Sequence", "sequence", 0


class Widths(Kind):
    """`widths(depth)`: the free widths of a chain, numbered from 0. It comes with the chain that is declared."""

    name, declared, takes, sort, is_size = "widths", "Chain", "size", "widths", True


class Chain(Kind):
    """`chain(depth, widths)`: layers that can be multiplied. A size for the widths makes all layers square."""

    name, declared, takes, sort = "chain", "Chain", "size widths|size", "chain"
    has_matrices = has_members = True

    def member_shape(self, symbol: Term, position: Term) -> Shape:
        return width_of(symbol, position), width_of(symbol, position - 1)


class Outcome(Kind):
    """What chance has chosen. `meaning.chance` has the symbols that depend on it."""

    name, declared, sort = "outcome", "outcome", "outcome"


OUTCOME = node("outcome", data="(outcome)")
"""The only one that a written claim has."""


def paired(own: tuple[Term, ...], other: tuple[Term, ...]) -> list[tuple[Term, Term]]:
    """The sizes in the same places that are not the same term; a pair that never fits if their numbers differ."""
    return [(a, b) for a, b in zip_longest(own, other, fillvalue=-ONE) if a is not b]


def kind_of(symbol: Term) -> Kind:
    return KINDS[symbol.op]


def is_size_symbol(term: Term) -> bool:
    return term.op in KINDS and kind_of(term).is_size


def has_matrices(term: Term) -> bool:
    return term.op in KINDS and kind_of(term).has_matrices


def has_members(term: Term) -> bool:
    return term.op in KINDS and kind_of(term).has_members


def has_model(term: Term) -> bool:
    return term.op in KINDS and kind_of(term).has_model


def is_random(term: Term) -> bool:
    return term.op in KINDS and kind_of(term).is_random


def fits_as_value(target: Term, value: Term) -> list[tuple[Term, Term]]:
    """What must be equal for the value to stand for a symbol or a member."""
    return kind_of(target).fits(target, value) if target.op in KINDS else alike(target, value)


def is_value_for(target: Term, value: Term) -> bool:
    """Whether the value has the sort to stand for a symbol or a member that can be given one."""
    if is_size(target):
        return is_size(value)
    if target.op == "random":
        return sort_of(value) == "matrix"
    has_value = has_matrices(owner(target)) or has_model(target) or is_random(target)
    return has_value and sort_of(value) == sort_of(target)


def var(name: str, rows: Term, columns: Term) -> Term:
    return node("var", rows, columns, data=name)


def index(name: str, low: Term, high: Term) -> Term:
    return node("index", low, high, data=name)


def depth_of(collection: Term) -> Term:
    """The position of the last member."""
    return collection.args[0]


def first_of(collection: Term) -> Term:
    """The position of the first member."""
    return number(kind_of(collection).first)


def owner(target: Term) -> Term:
    """The symbol behind a variable, which may be a member such as `W[i]`."""
    return target.args[0] if target.op == "member" else target


def width_of(chain: Term, layer: Term) -> Term:
    """The rows of that layer; at 0, the columns of the first."""
    widths = chain.args[1]
    return width(widths, layer) if widths.op == "widths" else widths


width = Op(
    "width", "widths size", "<0>(<1>)", shape=scalar, requires=lambda widths, layer: between(0, layer, depth_of(widths))
)
min_width = Op("min_width", "widths", shape=scalar)
member = Op(
    "member",
    "collection size",
    "<0>[<1>]",
    shape=lambda collection, position: kind_of(collection).member_shape(collection, position),
    requires=lambda collection, position: between(first_of(collection), position, depth_of(collection)),
)
chain_product = Op(
    "chain_product",
    "chain size size",
    "<0>.product(<1>, <2>)",
    shape=lambda chain, top, bottom: (width_of(chain, top), width_of(chain, bottom - 1)),
    requires=lambda chain, top, bottom: between(0, bottom - 1, top, depth_of(chain)),
)
