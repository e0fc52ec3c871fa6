"""An operation is one record. Its rules take the operation's arguments, in order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import add
from typing import Any, Literal, Protocol

from proofcheck.numbers.system import System
from proofcheck.numbers.values import Array, Value
from proofcheck.terms import ONE, Sizes, Term, canonical, node, term_of
from proofcheck.terms.node import Operand, memoised

Shape = tuple[Term, Term]
Rule = Callable[..., Term]
Notation = str | Callable[..., str]
"""A template, or a function from the arguments to one.

`<0>` is the first argument, and `<0:p>` the same, bracketed unless it binds at least as tightly as a product.
A prefix such as `s;` says how tightly the whole binds; without one it is an atom. From loose to tight:
l (logic), r (relation), s (sum), p (product), u (unary), e (exponent), a (atom).
For a binder, `<0.0>` is its symbol and `<0.1>` its body; `<0.0.1>` is the upper bound of its index.
"""

OPS: dict[str, Op] = {}


class Unsupported(Exception):
    """The claim means something, but no engine here can compute it."""


class Evaluation(Protocol):
    """What an operation that controls its own evaluation may ask of the evaluator."""

    system: System
    sizes: Sizes
    values: Mapping[str, Array]

    def __call__(self, term: Term) -> Value: ...

    def size(self, term: Term) -> int: ...

    def over(self, index: Term) -> Iterator[Evaluation]:
        """One evaluator for each value of the index."""

    def binding(self, values: Mapping[str, Array]) -> Evaluation:
        """An evaluator with other values for the named matrices, such as `"X"` or `"W[2]"`."""

    def restarted(self, system: System, values: Mapping[str, Array]) -> Evaluation:
        """A new evaluator at the same sizes."""

    def apply(self, term: Term, op: Op, values: list[Any]) -> Value:
        """`op.value` on these values, with their states and scales carried along."""

    def visibly_symmetric(self, term: Term) -> bool: ...


@dataclass(frozen=True, eq=False)
class Op:
    name: str
    text: Notation = ""
    """As a user would type it; by default a call of the name."""
    latex: Notation = ""
    kind: Literal["matrix", "statement", "subspace"] = "matrix"
    numpy: Notation = ""
    """For the programs that reproduce counterexamples; `report.numpy_source` has the rules. A primitive needs it."""

    shape: Callable[..., Shape] | None = None
    """By default, the shape of the definition."""
    fits: Callable[..., list[tuple[Term, Term]]] | None = None
    """Pairs of sizes that must be equal. An operation without a shape of its own takes its definition's."""
    requires: Callable[..., list[Term]] | None = None
    """Statements that the hypotheses must imply, or the claim is malformed."""
    domain: Callable[..., list[Term]] | None = None
    """Side conditions, read from the left. Without a `value`, those of the definition hold too."""

    define: Rule | None = None
    """The same in other operations. It stands in for every rule that the record leaves out."""
    lowered: bool = False
    """Whether `lower` replaces it by its definition, as it must where substitution would change the meaning."""

    value: Callable[..., Array] | None = None
    """From the system and the arguments' arrays, which are inside the domain."""
    decide: Callable[..., tuple[Array, Any]] | None = None
    """For a statement: from the system and the arguments' values to truth values and margins."""
    evaluate: Callable[..., Value] | None = None
    """From the evaluator and the term, for an operation that binds a symbol or skips an argument."""
    sizes: tuple[int, ...] = ()
    """The arguments that `value` gets as plain integers."""
    magnitude: Callable[..., Any] | None = None
    """What rounding error is relative to, from the result and the arguments' values; by default the result."""

    irrational: bool = False
    """Whether its value at a rational instance may be irrational."""
    loops: Callable[..., list[Term]] | None = None
    """Sizes whose product says how many times dearer it is than a product of matrices."""
    suggests: Callable[..., tuple[list[Term], Callable[..., dict[str, Array]]]] | None = None
    """For a statement that random values never meet: conditions on sizes under which it is easy to meet, and
    a function from a random generator and an evaluator to floats that meet it, by slot."""

    linear: tuple[int, ...] = ()
    """The arguments that it is linear in, one at a time. The others are constant unless `derivative` has them."""
    additive: bool = False
    """Whether it is linear in all its matrix arguments together."""
    derivative: Mapping[int, Rule] = field(default_factory=dict)
    """By argument: from that argument's change and the arguments to the change of the result."""
    adjoint: Mapping[int, Rule] | Rule = field(default_factory=dict)
    """By linear argument: from the result's gradient and the arguments to that argument's gradient.
    An additive operation has one rule, which gets the position first."""
    pull: Rule | None = None
    """For a gradient that must stay inside a binder or a branch: from the means to pull back, the gradient
    and the arguments to the gradient in the variable."""

    def __post_init__(self) -> None:
        OPS[self.name] = self

    def __call__(self, *args: Operand) -> Term:
        return node(self.name, *map(term_of, args))


@memoised
def shape(term: Term) -> Shape:
    """Rows and columns, if the parts fit; `semantics.shapes` checks that they do."""
    if term.op == "bind":
        return shape(term.args[1])
    op = OPS[term.op]
    if op.kind == "statement":
        return ONE, ONE
    if op.shape is None:
        return shape(unfold(term))
    height, width = op.shape(*term.args)
    return canonical(height), canonical(width)


def rows(term: Term) -> Term:
    return shape(term)[0]


def columns(term: Term) -> Term:
    return shape(term)[1]


def is_scalar(term: Term) -> bool:
    return shape(term) == (ONE, ONE)


@memoised
def unfold(term: Term) -> Term:
    """One step of the definition."""
    define = OPS[term.op].define
    if define is None:
        raise Unsupported(f"{term.op} has no definition in other operations")
    return define(*term.args)


@memoised
def lower(term: Term) -> Term:
    """The same without derivatives, `subs`, `Expect` and notation. Substitution in it is safe."""
    if term.op != "bind" and OPS[term.op].lowered:
        return lower(unfold(term))
    return term.with_args(*[lower(arg) for arg in term.args])


# Rules that many records share.


def scalar(*args: Term) -> Shape:
    return ONE, ONE


def like_first(first: Term, *args: Term) -> Shape:
    return shape(first)


def flipped(first: Term, *args: Term) -> Shape:
    return columns(first), rows(first)


def square(first: Term, *args: Term) -> list[tuple[Term, Term]]:
    return [shape(first)]


def alike(first: Term, *args: Term) -> list[tuple[Term, Term]]:
    return [pair for other in args for pair in zip(shape(first), shape(other), strict=True)]


def scalars(*args: Term) -> list[tuple[Term, Term]]:
    return alike(ONE, *args)


def summed(result: Array, *values: Any) -> Any:
    return reduce(add, [value.scale for value in values if type(value) is Value])


def carried(result: Array, first: Value, *others: Any) -> Any:
    """For an operation that only moves entries: nothing cancels and nothing overflows."""
    return first.scale


def scaled(result: Array, first: Value, second: Value) -> Any:
    """For a product with no sum in it, in which nothing cancels."""
    return first.scale * second.scale


def multiplied(result: Array, first: Value, second: Value) -> Any:
    return scaled(result, first, second)
