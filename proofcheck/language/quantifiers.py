"""Statements about all values, some value, or the points near one."""

from __future__ import annotations

from typing import Any

from proofcheck.language.expressions import Statement, Wrapped, statement_term
from proofcheck.language.slips import Slip
from proofcheck.terms import bind, node


def for_all(symbol: Any, p: Any) -> Statement:
    """The statement holds for every value of an index, a scalar, a matrix, a family or a chain."""
    if not isinstance(symbol, Wrapped) or symbol.term.op not in ("index", "var", "family", "chain"):
        raise Slip(f"for_all runs over an index, a scalar, a matrix, a family or a chain, not over {symbol!r}")
    return Statement(node("for_all", bind(symbol.term, statement_term(p, "the body of for_all"))))
