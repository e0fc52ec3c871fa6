"""The forms that an undeclared name may have, and the symbols of one choice of forms."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from proofcheck.core.printing import text
from proofcheck.core.symbols import is_random
from proofcheck.core.terms import ONE, Term, free_symbols
from proofcheck.language import symbols
from proofcheck.language.expressions import Expr
from proofcheck.language.inference.solving import unknown_size
from proofcheck.language.symbols import Family, Index, Matrix, Scalar, Vector, dims
from proofcheck.language.unknowns import ConvexSet, Function


@dataclass(frozen=True)
class Form:
    sides: int
    """How many sizes its declaration takes."""
    declare: Callable[..., Any]
    """From its name and those sizes."""


MATRIX = Form(2, Matrix)
VECTOR = Form(1, Vector)
FAMILY = Form(3, Family)
SCALAR = Form(0, Scalar)
INDEX = Form(1, lambda name, last: Index(name, 1, last))
SIZE = Form(0, dims)
SEQUENCES = tuple(Form(1 + sides, symbols.Sequence) for sides in range(3))
"""Of scalars, of vectors and of matrices."""
SETS = Form(1, ConvexSet), Form(2, ConvexSet)
_LISTED_FORMS = (MATRIX, VECTOR, FAMILY, SCALAR)
_LISTED_KINDS = ("function", "functions", "set", "matrix", "vector", "family", "sequence", "scalar", "index", "dim")


def function_form(arguments: Sequence[int], values: int = 0, is_family: bool = False) -> Form:
    """Each argument, and the values, by their number of sides: 0 for a scalar, 1 for a vector and 2 for a matrix."""

    def declare(name: str, *sizes: Expr) -> Any:
        remaining = iter(sizes)
        *takes, out = ((*islice(remaining, sides), 1, 1)[:2] for sides in (*arguments, values))
        return Function(name, *takes, out=out, count=next(remaining, None))

    return Form(sum(arguments) + values + is_family, declare)


def time_form(behind: int, ahead: int) -> Form:
    """An index into sequences, which is used up to so many steps behind and ahead."""
    return Form(1, lambda name, last: Index(name, behind, last - ahead))


def _place_of(form: Form) -> int:
    """The sides of the first are named first."""
    return _LISTED_FORMS.index(form) if form in _LISTED_FORMS else len(_LISTED_FORMS)


class Symbols:
    """What a front end builds its terms from. A size that is neither stated nor in `solved` is an unknown."""

    def __init__(
        self, forms: Mapping[str, Form], stated: Mapping[str, Sequence[Term]], solved: Mapping[Hashable, Term]
    ) -> None:
        self.forms = dict(sorted(forms.items(), key=lambda item: (_place_of(item[1]), item[0])))
        self.sizes = dict(solved)
        """By their keys, in the order in which they were first asked for."""
        self._sides = {
            name: stated.get(name) or [self.size((Symbols, name, side)).term for side in range(form.sides)]
            for name, form in self.forms.items()
        }
        self._symbols = {name: form.declare(name, *map(Expr, self._sides[name])) for name, form in self.forms.items()}

    def __getitem__(self, name: str) -> Any:
        """The symbol, as a claim file would have declared it."""
        return self._symbols[name]

    def size(self, key: Hashable) -> Expr:
        """A size to be inferred, such as that of one identity matrix. The same key gives the same size."""
        if key not in self.sizes:
            self.sizes[key] = unknown_size(len(self.sizes))
        return Expr(self.sizes[key])

    def shapes(self) -> list[str]:
        terms = [symbol.term for symbol in self._symbols.values()]
        return _listed([term.args[0] if term.op == "drawn" else term for term in terms])


def shapes_in(*terms: Term) -> list[str]:
    return _listed(free_symbols(*terms))


def _listed(named: list[Term]) -> list[str]:
    """Each symbol as in `A: m x n`, but for the sizes that the others show."""
    in_sides = {size for symbol in named for side in symbol.args for size in side.free}
    listed = [symbol for symbol in named if symbol.op != "dim" or symbol not in in_sides]
    listed.sort(key=lambda symbol: (_LISTED_KINDS.index(_kind(symbol)), symbol.data))
    return [f"{symbol.data}: {_described(symbol)}{', random' * is_random(symbol)}" for symbol in listed]


def _kind(symbol: Term) -> str:
    if symbol.op not in ("var", "random"):
        return symbol.op.removeprefix("random_")
    return "scalar" if symbol.args == (ONE, ONE) else "vector" if symbol.args[1] is ONE else "matrix"


def _described(symbol: Term) -> str:
    sizes = list(map(_side_text, symbol.args))
    shapes = [" x ".join(pair) for pair in zip(sizes[len(sizes) % 2 :: 2], sizes[len(sizes) % 2 + 1 :: 2], strict=True)]
    shapes = ["scalar" if sides == "1 x 1" else sides for sides in shapes]
    match symbol.op.removeprefix("random_"):
        case "var" | "random":
            return shapes[0]
        case "index":
            return f"index from {sizes[0]} to {sizes[1]}"
        case "family":
            return f"{sizes[0]} matrices, each {shapes[0]}"
        case "sequence":
            return f"sequence from 0 to {sizes[0]}, each {shapes[0]}"
        case "set":
            return f"convex set of {shapes[0]}"
        case "function" | "functions":
            count = f"{sizes[0]} functions" if symbol.op == "functions" else "function"
            return f"{count} from {' and '.join(shapes[1:])} to {shapes[0]}"
    return "size"


def without_unknowns(message: str) -> str:
    """A message about terms whose sizes are not solved yet, without the names that those have meanwhile."""
    return re.sub(r"\?\d+", "?", re.sub(r"eye\(\?\d+\)", "I", message))


def _side_text(side: Term) -> str:
    return f"({text(side)})" if side.op in ("add", "mul", "power") else text(side)
