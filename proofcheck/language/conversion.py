"""To and from SymPy, which loads only when one of the two is called. What has no counterpart is refused by name."""

from __future__ import annotations

from typing import Any

from proofcheck.language.expressions import Expr, Statement


def to_sympy(expression: Any) -> Any:
    """An expression, equation or inequality in SymPy. Derivatives are carried out; side conditions are not kept."""
    from proofcheck.language.sympy_export import exported

    return exported(expression)


def from_sympy(expression: Any) -> Expr | Statement:
    """A SymPy expression, equation or inequality, over the reals. A symbol in a shape is a size."""
    from proofcheck.language.sympy_import import imported

    return imported(expression)
