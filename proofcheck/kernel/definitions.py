"""The operations that the normal form knows by their definitions. Each gets `shape` and then its arguments."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from proofcheck.kernel.formulas import maker, names_in, unused
from proofcheck.terms import ONE, ZERO, Term, bind, node

ShapeOf = Callable[[Term], tuple[Term, Term]]

add, unit, slot, trace, inv, exp, abs_ = map(maker, ("add", "unit", "slot", "trace", "inv", "exp", "abs"))


def _over(sizes: tuple[Term, ...], body: Callable[..., Term], *avoid: Term) -> Term:
    names = unused("%", names_in(*sizes, *avoid))
    indices = [node("index", ONE, size, data=next(names)) for size in sizes]
    term = body(*indices)
    for index in reversed(indices):
        term = node("sum", bind(index, term))
    return term


def _e(index: Term) -> Term:
    return unit(index.args[1], index)


def _pair(slow: Term, fast: Term) -> Term:
    """The Kronecker product of two basis vectors."""
    return unit(slow.args[1] * fast.args[1], node("digits", slow.args[1], slow, fast.args[1], fast))


def _at(matrix: Term, i: Term, j: Term) -> Term:
    return _e(i).T @ matrix @ _e(j)


def _entrywise(function: Callable[..., Term], shape: ShapeOf, *args: Term) -> Term:
    return _over(shape(args[0]), lambda i, j: function(*[_at(a, i, j) for a in args]) * (_e(i) @ _e(j).T), *args)


def _kron(shape: ShapeOf, a: Term, b: Term) -> Term:
    def summand(i: Term, j: Term, r: Term, s: Term) -> Term:
        return (_at(a, i, j) * _at(b, r, s)) * (_pair(i, r) @ _pair(j, s).T)

    return _over((*shape(a), *shape(b)), summand, a, b)


def _above(shape: ShapeOf, *parts: Term) -> Term:
    heights = [shape(part)[0] for part in parts]
    return add(*[slot(add(*heights), add(ZERO, *heights[:k]), heights[k]) @ part for k, part in enumerate(parts)])


def _extreme(side: int, shape: ShapeOf, a: Term, b: Term) -> Term:
    if shape(a) != shape(b):
        a, b = (a * node("ones", *shape(b)), b) if shape(a) == (ONE, ONE) else (a, b * node("ones", *shape(a)))
    return Fraction(1, 2) * (a + b + side * abs_(a - b))


ENTRYWISE: dict[str, Callable[..., Term]] = {
    op: partial(_entrywise, maker(op)) for op in ("sqrt", "exp", "log", "sin", "cos", "abs", "sign")
}

DEFINITIONS: dict[str, Callable[..., Term]] = {
    "div": lambda shape, a, divisor: inv(divisor) * a,
    "inner": lambda shape, a, b: trace(a.T @ b),
    "fro": lambda shape, a: node("sqrt", node("inner", a, a)),
    "entry": lambda shape, a, i, j: unit(shape(a)[0], i).T @ a @ unit(shape(a)[1], j),
    "ones": lambda shape, *sides: _over(sides, lambda i, j: _e(i) @ _e(j).T),
    "hadamard": lambda shape, a, b: _entrywise(Term.__mul__, shape, a, b),
    "reciprocal": lambda shape, a: inv(a) if shape(a) == (ONE, ONE) else _entrywise(inv, shape, a),
    "tanh": lambda shape, a: _entrywise(lambda t: 1 - 2 * inv(exp(2 * t) + 1), shape, a),
    "minimum": partial(_extreme, -1),
    "maximum": partial(_extreme, 1),
    "diag": lambda shape, x: _over(shape(x)[:1], lambda i: (_e(i).T @ x) * (_e(i) @ _e(i).T), x),
    "diagonal": lambda shape, a: _over(shape(a)[:1], lambda i: _at(a, i, i) * _e(i), a),
    "vec": lambda shape, a: _over(shape(a), lambda i, j: _at(a, i, j) * _pair(j, i), a),
    "unvec": lambda shape, x, *sides: _over(sides, lambda i, j: (_pair(j, i).T @ x) * (_e(i) @ _e(j).T), x),
    "commutation": lambda shape, *sides: _over(sides, lambda i, j: _pair(i, j) @ _pair(j, i).T),
    "kron": _kron,
    "above": _above,
    "beside": lambda shape, *parts: _above(shape, *[part.T for part in parts]).T,
    "rows": lambda shape, a, first, last: slot(shape(a)[0], first - 1, last - first + 1).T @ a,
}

OF_SCALARS: dict[str, Callable[..., Term]] = {
    "pinv": inv,
    "det": lambda t: t,
    "expm": exp,
    "sqrtm": maker("sqrt"),
    "logm": maker("log"),
    "real_power": lambda t, p: exp(p * node("log", t)),
}
"""What matrix functions come to on a 1 x 1 matrix."""
