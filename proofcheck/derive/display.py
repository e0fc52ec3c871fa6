"""A derivative as SymPy found it, cut down to what a report can show."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import sympy

from proofcheck.core.meaning.calculus import DERIVATIVES
from proofcheck.core.printing import text
from proofcheck.core.terms import Term, memoised, subterms
from proofcheck.derive.differentiation import Differentiator
from proofcheck.derive.fractions import Quotient
from proofcheck.display.latex import latex
from proofcheck.display.lettering import lettered
from proofcheck.semantics.goal import Goal

_MOST_TERMS, _CORNER = 60, 4
"""A matrix with no more terms shows that many rows and columns, and any other its first entry."""
_WHOLE_ENTRY, _FIRST_TERMS = 15, 6
"""An entry with more terms than the one is cut to the other."""


def first_derivative(goal: Goal, evaluate: Differentiator) -> dict[str, Any] | None:
    """The first one outside any binder. The evaluator has computed it already."""
    for part in subterms(goal.statement):
        if part in _outside_binders(goal.statement) and evaluate(part).data is not None:
            matrix = evaluate(part).data[0]
            side = _CORNER if sum(len(entry.top) for entry in matrix.flat) <= _MOST_TERMS else 1
            corner = [[_abridged(entry) for entry in row] for row in matrix[:side, :side]]
            return {
                "of": text(part),
                "of_latex": latex(part),
                "sizes": dict(evaluate.sizes),
                "shape": list(matrix.shape),
                "terms": len(matrix[0, 0].top),
                "entries": _printed(corner, sympy.sstr, " + ..."),
                "latex": _printed(corner, _latex, r" + \cdots"),
            }
    return None


@memoised
def _outside_binders(term: Term) -> frozenset[Term]:
    inner = () if term.op in ("bind", "subs") else [_outside_binders(arg) for arg in term.args]
    return frozenset([term] if term.op in DERIVATIVES else []).union(*inner)


def _abridged(entry: Quotient) -> tuple[Any, bool]:
    if len(entry.top) <= _WHOLE_ENTRY:
        return entry.expression(), False
    first = entry.top.ring(dict(entry.top.terms()[:_FIRST_TERMS]))
    return Quotient(entry.field, first, entry.scale, entry.below).expression(), True


def _printed(corner: list[list[tuple[Any, bool]]], printer: Callable[[Any], str], dots: str) -> list[list[str]]:
    return [[printer(expression) + (dots if is_cut else "") for expression, is_cut in row] for row in corner]


def _latex(expression: Any) -> str:
    def name(symbol: Any) -> str:
        stem, *places = symbol.name.replace("]", "").split("[")
        letter = lettered(stem)
        return str(letter._replace(below=(*letter.below, *filter(_is_position, places))))

    return str(sympy.latex(expression, symbol_names={symbol: name(symbol) for symbol in expression.free_symbols}))


def _is_position(place: str) -> bool:
    return place.replace(",", "").isdecimal()
