"""To and from SymPy, and from LaTeX. Each loads only when it is called, and refuses by name what it cannot take."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from proofcheck.language.expressions import Expr, Statement, Subspace


def to_sympy(expression: Any) -> Any:
    """An expression, equation or inequality in SymPy. Derivatives are carried out; side conditions are not kept."""
    from proofcheck.language.sympy_export import exported

    return exported(expression)


def from_sympy(expression: Any) -> Expr | Statement:
    """A SymPy expression, equation or inequality, over the reals. A symbol in a shape is a size."""
    from proofcheck.language.sympy_import import imported

    return imported(expression)


def from_latex(text: str, given: Sequence[str] = (), shapes: Sequence[str] = ()) -> Expr | Statement | Subspace:
    """The likeliest reading of a formula. With hypotheses, it is the statement that they imply it.

    Each of `given` is LaTeX or text in the claim language, and `shapes` are written as in `"A: m x n"`.
    """
    from proofcheck.language.latex.formulas.single import likeliest

    return likeliest(text, given, shapes)
