"""Functions of scalars, and of each entry of a matrix."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from proofcheck.numbers.system import NARROW, System, largest
from proofcheck.numbers.values import Array
from proofcheck.ops.registry import carried, implement, summed
from proofcheck.ops.spellings import Spelling, called, is_array, is_column, is_matrix


def _function(name: str, latex: str = "", irrational: bool = True, **rules: Any) -> None:
    """One that each number system has by this name."""
    latex = latex or rf"\{name}\left(<0>\right)"
    implement(name, latex, irrational=irrational, value=lambda system, a: system.function(name, a), **rules)


def _with_a_matrix_twin(name: str, latex: str, of_a_matrix: str, reads: list[str | Spelling], **rules: Any) -> None:
    """On a matrix it is marked with the circle of the Hadamard power."""
    _function(name, latex, latex_of_a_matrix=of_a_matrix, reads=[*reads, of_a_matrix], **rules)


def extreme(side: int, system: System, a: Array, b: Array) -> Array:
    """The maximum for side 1, and the minimum for -1. Where the order is unsure, a formula that needs none."""
    signs = system.signs(a - b)
    chosen = np.where(signs == side, a, b)
    if (signs < NARROW).all():
        return chosen
    either = (a + b + system.scalar(side) * system.function("abs", a - b)) / system.scalar(2)
    return np.where(signs < NARROW, chosen, either)


_with_a_matrix_twin("sqrt", r"e;\sqrt{<0>}", r"e;<0:a>^{\circ 1/2}", [Spelling(r"\sqrt{<0>}", is_matrix, rank=1)])
_with_a_matrix_twin(
    "log",
    r"\log\left(<0>\right)",
    r"\log^{\circ}\left(<0>\right)",
    [*called("ln"), Spelling(r"\log(<0>)", is_matrix, rank=1)],
    magnitude=lambda result, a: largest(result) + 1,
)
_with_a_matrix_twin(
    "exp",
    r"\exp\left(<0>\right)",
    r"\exp^{\circ}\left(<0>\right)",
    [Spelling("e^{<0>}", is_column), Spelling(r"\exp(<0>)", is_matrix, rank=1)],
)
_function("sin", magnitude=summed)
_function("cos", magnitude=lambda result, a: a.scale + 1)
_function("tanh")
_function(
    "erfc",
    r"\operatorname{erfc}\left(<0>\right)",
    numpy="def erfc(a):\n    import math\n    return np.vectorize(math.erfc)(a)",
)
_function("abs", r"\left|<0>\right|", reads=[Spelling("|<0>|", is_array, rank=2)], irrational=False, magnitude=carried)
implement("reciprocal", r"e;\frac{1}{<0>}", value=lambda system, a: system.scalar(1) / a, numpy="p;1 / <0:u>")
implement("sign", reads=called("sgn"), value=lambda system, a: system.sign(a))
implement("minimum", r"\min\left(<0>, <1>\right)", value=partial(extreme, -1))
implement("maximum", r"\max\left(<0>, <1>\right)", value=partial(extreme, 1))
