"""What the form of a hypothesis about all points suggests of the functions that meet it. These are only guesses."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.terms import Term, free_symbols, subterms
from proofcheck.semantics.models.quadratic import quantified_matrices

UNKNOWN = ("function", "nth_function")


def unknowns_in(statement: Term) -> list[Term]:
    return [part for part in subterms(statement) if part.op in UNKNOWN and part.free <= statement.free]


def reference_point(statement: Term) -> Term | None:
    """A fixed point at which it calls a function or from which it measures, as `x_star` in quadratic growth."""
    (y, *_), body = quantified_matrices(statement)
    points = [symbol for symbol in free_symbols(statement) if symbol.op == "var" and shape(symbol) == shape(y)]
    uses = [part for part in subterms(body) if part.op in ("call", "neg")]
    return next((part.args[-1] for part in uses if part.args[-1] in points), None)


def moduli(statement: Term) -> list[Term]:
    """The scalars that stand on the lower side alone, as `mu` does in gradient dominance."""
    scalars = [symbol for symbol in free_symbols(statement) if symbol.op == "var" and is_scalar(symbol)]
    scalars = [symbol for symbol in scalars if symbol is not reference_point(statement)]
    return [symbol for low, high in _sides(statement) for symbol in scalars if symbol in low.free - high.free]


def bounded_above(statement: Term) -> Term | None:
    """The function in `for_all(y, f(y) <= B)`, or in the same with an absolute value or a bound below."""
    for low, high in _sides(statement):
        value = low.args[0] if low.op in ("abs", "fro") else low
        if value.op == "call" and value.args[0] in unknowns_in(statement) and high.free <= statement.free:
            return value.args[0]
    return None


def _sides(statement: Term) -> list[tuple[Term, ...]]:
    """Of each inequality in its body, the lower first."""
    parts = conjuncts(quantified_matrices(statement)[1])
    return [part.args if part.op == "le" else part.args[::-1] for part in parts if part.op in ("le", "ge")]
