"""A "for all" of a quadratic equation or inequality says something of its coefficients alone."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.meaning.arithmetic import inner, total, zeros_like
from proofcheck.core.meaning.calculus import grad, hessian, jacobian
from proofcheck.core.meaning.expectation import degree
from proofcheck.core.meaning.logic import eq, every, le, psd_form
from proofcheck.core.meaning.structure import above, block, row_range, unvec, vec
from proofcheck.core.signature import Shape, columns, is_scalar, lower, rows, shape
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, ZERO, Term, apart, fresh, substitute

_LENGTHS = ("fro", "abs")


def column(*points: Term) -> Term:
    """The entries of all the points in one column."""
    parts = [point if columns(point) is ONE else vec(point) for point in points]
    return above(*parts) if len(parts) > 1 else parts[0]


def split(stacked: Term, *shapes: Shape) -> list[Term]:
    """The points of these shapes that `column` would stack."""
    points, start = [], ZERO
    for height, width in shapes:
        end = canonical(start + height * width)
        part = row_range(stacked, canonical(start + 1), end) if len(shapes) > 1 else stacked
        points.append(part if width is ONE else unvec(part, height, width))
        start = end
    return points


def is_polynomial(term: Term, symbol: Term, highest: int) -> bool:
    found = degree(term, symbol)
    return found is not None and found <= highest


def at_zero(term: Term, symbol: Term) -> Term:
    return substitute(lower(term), {symbol: zeros_like(symbol)})


def quantified_matrices(statement: Term) -> tuple[list[Term], Term]:
    """The matrices of the leading "for all", and its body."""
    symbols: list[Term] = []
    while statement.op == "for_all" and statement.args[0].args[0].op == "var":
        symbol, statement = apart(statement.args[0], *symbols)
        symbols.append(symbol)
    return symbols, statement


def by_coefficients(statement: Term) -> Term | None:
    """For a lowered "for all" over matrices, a statement without it that implies it; None if it has no such form."""
    symbols, body = quantified_matrices(statement)
    size = canonical(total([rows(symbol) * columns(symbol) for symbol in symbols]))
    z = fresh(var("z", size, ONE), statement, *symbols)
    body = substitute(body, dict(zip(symbols, split(z, *map(shape, symbols)), strict=True)))
    parts = [_for_every(z, part) for part in conjuncts(body)]
    return None if None in parts else every(filter(None, parts))


def _for_every(z: Term, statement: Term) -> Term | None:
    if z not in statement.free:
        return statement
    if statement.op not in ("eq", "le", "ge"):
        return None
    low, high = statement.args[::-1] if statement.op == "ge" else statement.args
    signs, low, high = ([], low, high) if statement.op == "eq" else without_lengths(low, high, {z})
    gap = high - low
    if statement.op == "eq" and is_polynomial(gap, z, 1):
        coefficients = at_zero(block([jacobian(gap, z), vec(gap)]), z)
    elif is_scalar(gap) and is_polynomial(gap, z, 2):
        coefficients = at_zero(block([hessian(gap, z), grad(gap, z)], [grad(gap, z).T, 2 * gap]), z)
    else:
        return None
    return (
        eq(coefficients, zeros_like(coefficients)) if statement.op == "eq" else every([*signs, psd_form(coefficients)])
    )


def without_lengths(low: Term, high: Term, variables: set[Term]) -> tuple[list[Term], Term, Term]:
    """The sides squared, with the sign that this needs, if a length is at most a constant or that times a length."""
    if variables.isdisjoint(high.free):
        factor, squared = high, ONE
    else:
        factor, length = high.args if high.op == "mul" else (ONE, high)
        if length.op not in _LENGTHS or not variables.isdisjoint(factor.free):
            return [], low, high
        squared = inner(length.args[0], length.args[0])
    if low.op not in _LENGTHS:
        return [], low, high
    return [le(0, factor)], inner(low.args[0], low.args[0]), (factor * factor) * squared
