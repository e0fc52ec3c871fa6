"""Statements about all values, some value, or the points near one."""

from __future__ import annotations

from typing import Any

from proofcheck.core.meaning import isometry, landscape, logic
from proofcheck.core.symbols import has_matrices, has_members, owner
from proofcheck.core.terms import Term, bind, node
from proofcheck.language.expressions import Statement, Wrapped, shaped_like, size_term, statement_term, term_of
from proofcheck.language.slips import Slip, written
from proofcheck.language.symbols import refuse_random


def _binder(word: str, symbol: Any, p: Any) -> Term:
    if isinstance(symbol, Wrapped):
        mend = "a claim speaks of every distribution already, so leave it out, or use a fixed symbol"
        refuse_random(symbol.term, f"the symbol that {word} runs over", mend)
    if not isinstance(symbol, Wrapped) or not (symbol.term.op == "index" or has_matrices(symbol.term)):
        raise Slip(f"{word} runs over an index, a scalar, a matrix, a family or a chain, not over {symbol!r}")
    return bind(symbol.term, statement_term(p, f"the body of {word}"))


def _value_of(symbol: Term, value: Any) -> Term:
    if symbol.op == "index":
        return size_term(value, f"the witness for {symbol.data}")
    if not has_members(symbol):
        return shaped_like(value, symbol)
    if not isinstance(value, Wrapped) or value.term.op != symbol.op:
        raise Slip(f"a witness for the {symbol.op} {symbol.data} is another {symbol.op} of its shape, not {value!r}")
    return value.term


@written("for_all(x, statement), or for_all([x, y], statement)")
def for_all(symbol: Any, p: Any) -> Statement:
    """The statement holds for every value of an index, a scalar, a matrix, a family or a chain.

    A list of symbols quantifies each, and a list of statements says all.
    """
    if isinstance(p, list | tuple) and p:
        p = Statement(logic.every(statement_term(part, "the body of for_all") for part in p))
    for each in reversed(symbol if isinstance(symbol, list | tuple) and symbol else [symbol]):
        p = Statement(logic.for_all(_binder("for_all", each, p)))
    return p


def exists(symbol: Any, p: Any, witness: Any = None) -> Statement:
    """The statement holds for some value of the symbol. The witness is that value, in terms of the other symbols."""
    binder = _binder("exists", symbol, p)
    if witness is None:
        return Statement(logic.exists(binder))
    value = _value_of(symbol.term, witness)
    if symbol.term in value.free:
        raise Slip(f"the witness for {symbol} mentions {symbol} itself; write it in the other symbols")
    # Every value of an index is tried, so it needs no witness.
    return Statement(logic.exists(binder) if symbol.term.op == "index" else logic.witnessed(binder, value))


def _about_point(word: str, f: Any, x: Any, witness: Any = None) -> Statement:
    several = isinstance(x, list | tuple)
    variables = list(x) if several else [x]
    for variable in variables:
        if isinstance(variable, Wrapped):
            mend = f"for a fixed symbol z, write {word}(f, z).subs({{z: {variable}}})"
            refuse_random(variable.term, f"the variable of {word}", mend)
    if not variables or not all(
        isinstance(variable, Wrapped) and has_matrices(owner(variable.term)) for variable in variables
    ):
        raise Slip(
            f"{word} is said of a symbol, a member such as W[i], a family, a chain or a list of these, not of {x!r}; "
            f"for a particular point, write {word}(f, X).subs({{X: point}})"
        )
    function, places = term_of(f), [variable.term for variable in variables]
    for k, place in enumerate(places):
        if any(other in (place, owner(place)) or owner(other) is place for other in places[:k]):
            raise Slip(f"{word} lists {variables[k]} twice")
    if witness is not None:
        is_curve = isinstance(witness, list | tuple) and (not several or isinstance([*witness, 0][0], list | tuple))
        rows = [row if several else [row] for row in (witness if is_curve else [witness])]
        if not rows or not all(isinstance(row, list | tuple) and len(row) == len(places) for row in rows):
            raise Slip(f"the witness of {word} is a direction shaped like {x}, or a list of them for t, t ** 2, ...")
        places = [landscape.path(place, *[_value_of(place, row[k]) for row in rows]) for k, place in enumerate(places)]
    return Statement(node(word, function, *places))


def critical(f: Any, x: Any) -> Statement:
    """The gradient of f is zero at x: a matrix, a member, a whole family or chain, or a list of these."""
    return _about_point("critical", f, x)


def local_minimum(f: Any, x: Any, witness: Any = None) -> Statement:
    """No point near x has a lower f. The witness is a direction, or the terms of a curve, that may show otherwise."""
    return _about_point("local_minimum", f, x, witness)


def local_maximum(f: Any, x: Any, witness: Any = None) -> Statement:
    """No point near x has a higher f."""
    return _about_point("local_maximum", f, x, witness)


def global_minimum(f: Any, x: Any) -> Statement:
    """No point at which f is defined has a lower f than x."""
    return _about_point("global_minimum", f, x)


def saddle(f: Any, x: Any, witness: Any = None) -> Statement:
    """x is critical, and neither a local minimum nor a local maximum."""
    return _about_point("saddle", f, x, witness)


def rip(family: Any, rank: Any, delta: Any) -> Statement:
    """The mean of `inner(A[i], X) ** 2` is within 1 ± delta times `fro(X) ** 2`, for every X of at most that rank."""
    if not isinstance(family, Wrapped) or family.term.op != "family":
        raise Slip(f'rip is said of a whole family, such as A = Family("A", m, n, n), not of {family!r}')
    return Statement(isometry.rip(family.term, size_term(rank, "the rank in rip", 1), term_of(delta)))
