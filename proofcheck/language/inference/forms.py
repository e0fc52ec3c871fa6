"""The forms that an undeclared name may have, and the symbols of one choice of forms."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from proofcheck.core.printing import text
from proofcheck.core.terms import Term
from proofcheck.language.expressions import Expr
from proofcheck.language.inference.solving import unknown_size
from proofcheck.language.symbols import Family, Index, Matrix, Scalar, Vector, dims


@dataclass(frozen=True)
class Form:
    sides: int
    """How many sizes its declaration takes."""
    declare: Callable[..., Any]
    """From its name and those sizes."""
    shown: str


MATRIX = Form(2, Matrix, "{0} x {1}")
VECTOR = Form(1, Vector, "{0} x 1")
FAMILY = Form(3, Family, "{0} matrices, each {1} x {2}")
SCALAR = Form(0, Scalar, "scalar")
INDEX = Form(1, lambda name, last: Index(name, 1, last), "index from 1 to {0}")
SIZE = Form(0, dims, "size")
_LISTED_ORDER = (MATRIX, VECTOR, FAMILY, SCALAR, INDEX, SIZE)


class Symbols:
    """What a front end builds its terms from. A size that is neither stated nor in `solved` is an unknown."""

    def __init__(
        self, forms: Mapping[str, Form], stated: Mapping[str, Sequence[Term]], solved: Mapping[Hashable, Term]
    ) -> None:
        self.forms = dict(sorted(forms.items(), key=lambda item: (_LISTED_ORDER.index(item[1]), item[0])))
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
        """Each symbol as in `A: m x n`, but for the sizes that the others show."""
        in_sides = {symbol.data for sides in self._sides.values() for side in sides for symbol in side.free}
        return [
            f"{name}: {form.shown.format(*map(_side_text, self._sides[name]))}"
            for name, form in self.forms.items()
            if form is not SIZE or name not in in_sides
        ]


def without_unknowns(message: str) -> str:
    """A message about terms whose sizes are not solved yet, without the names that those have meanwhile."""
    return re.sub(r"\?\d+", "?", re.sub(r"eye\(\?\d+\)", "I", message))


def _side_text(side: Term) -> str:
    return f"({text(side)})" if side.op in ("add", "mul", "power") else text(side)
