"""The untrusted record of an operation: how it is computed and typeset. Rules take the arguments in order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from proofcheck.core.signature import OPS, Notation, Op
from proofcheck.core.terms import Term
from proofcheck.numbers.system import System
from proofcheck.numbers.values import Array, Value
from proofcheck.ops.sizes import Sizes
from proofcheck.ops.spellings import Spelling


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
        """The operation's `value` on these values, with their states and scales carried along."""

    def visibly_symmetric(self, term: Term) -> bool: ...


@dataclass(frozen=True)
class Implementation:
    """What it leaves out comes from the definition in the trusted record of the same name."""

    latex: Notation = ""
    """A plain template is also how the operation is read from a paper; without one, that is a call of its name."""
    latex_of_a_matrix: str = ""
    """For a function of each entry, whose plain notation on a matrix would mean the matrix function."""
    reads: Sequence[str | Spelling] = ()
    """Other ways in which papers write it."""
    numpy: Notation = ""
    """For the programs that reproduce counterexamples; `report.numpy_source` has the rules. A primitive needs it."""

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


class _Implementations(dict[str, Implementation]):
    def __missing__(self, name: str) -> Implementation:
        return _BY_DEFINITION


_BY_DEFINITION = Implementation()
IMPLEMENTATIONS = _Implementations()


def implement(name: str, latex: Notation = "", **rules: Any) -> None:
    """Registers the untrusted record of an operation that the signature has."""
    IMPLEMENTATIONS[OPS[name].name] = Implementation(latex, **rules)


def computed_by_definition(name: str) -> bool:
    record = IMPLEMENTATIONS[name]
    return OPS[name].define is not None and not (record.value or record.evaluate or record.decide)


# Rules for `magnitude`.


def summed(result: Array, *values: Any) -> Any:
    total = None
    for value in values:
        if type(value) is Value:
            total = value.scale if total is None else total + value.scale
    return total


def carried(result: Array, first: Value, *others: Any) -> Any:
    """For an operation that only moves entries: nothing cancels and nothing overflows."""
    return first.scale


def scaled(result: Array, first: Value, second: Value) -> Any:
    """For a product with no sum in it, in which nothing cancels."""
    return first.scale * second.scale


def multiplied(result: Array, first: Value, second: Value) -> Any:
    """For a sum of products, in which much may cancel."""
    return first.scale * second.scale
