"""Sums, products, quotients, transposes and constant matrices."""

from __future__ import annotations

from functools import reduce

import numpy as np

from proofcheck.numbers.system import largest, transposed
from proofcheck.numbers.system import trace as trace_of
from proofcheck.ops.registry import (
    Op,
    alike,
    carried,
    columns,
    flipped,
    is_scalar,
    like_first,
    multiplied,
    rows,
    scalar,
    scalars,
    scaled,
    shape,
    square,
    summed,
)
from proofcheck.ops.symbols import between
from proofcheck.terms import ONE, ZERO, Term, node


def _summands(first: Term, *others: Term) -> str:
    def signed(place: int, term: Term) -> str:
        if term.op == "number" and term.data < 0:
            return f" - {-term.data}"
        return f" - <{place}.0:p>" if term.op == "neg" else f" + <{place}:p>"

    return "s;<0:s>" + "".join(signed(place, term) for place, term in enumerate(others, 1))


def zeros_like(term: Term) -> Term:
    return ZERO if is_scalar(term) else zeros(*shape(term))


def ones_like(term: Term) -> Term:
    return ONE if is_scalar(term) else ones(*shape(term))


def is_zero(term: Term) -> bool:
    return term is ZERO or term.op == "zeros"


def total(terms: list[Term]) -> Term:
    return terms[0] if len(terms) == 1 else add(*terms)


add = Op(
    "add",
    _summands,
    _summands,
    shape=like_first,
    fits=alike,
    value=lambda system, *arrays: reduce(np.add, arrays),
    magnitude=summed,
    additive=True,
    adjoint=lambda position, gradient, *args: gradient,
)

neg = Op(
    "neg",
    "u;-<0:u>",
    "s;-<0:p>",
    shape=like_first,
    value=lambda system, a: -a,
    magnitude=carried,
    linear=(0,),
    adjoint={0: lambda gradient, a: -gradient},
)

mul = Op(
    "mul",
    "p;<0:p> * <1:u>",
    r"p;<0:p>\,<1:p>",
    shape=lambda factor, a: shape(a),
    fits=lambda factor, a: scalars(factor),
    value=lambda system, factor, a: factor * a,
    magnitude=scaled,
    linear=(0, 1),
    adjoint={0: lambda gradient, factor, a: inner(gradient, a), 1: lambda gradient, factor, a: factor * gradient},
)

div = Op(
    "div",
    "p;<0:p> / <1:u>",
    r"e;\frac{<0>}{<1>}",
    shape=like_first,
    fits=lambda a, divisor: scalars(divisor),
    domain=lambda a, divisor: [] if divisor.op == "number" and divisor.data else [node("ne", divisor, ZERO)],
    value=lambda system, a, divisor: a / divisor,
    magnitude=lambda result, a, divisor: a.scale / largest(divisor.data),
    linear=(0,),
    derivative={1: lambda change, a, divisor: -(change * (a / divisor / divisor))},
    adjoint={0: lambda gradient, a, divisor: gradient / divisor},
)

matmul = Op(
    "matmul",
    "p;<0:p> @ <1:u>",
    "p;<0:p> <1:p>",
    shape=lambda a, b: (rows(a), columns(b)),
    fits=lambda a, b: [(columns(a), rows(b))],
    value=lambda system, a, b: system.matmul(a, b),
    magnitude=multiplied,
    linear=(0, 1),
    adjoint={0: lambda gradient, a, b: gradient @ b.T, 1: lambda gradient, a, b: a.T @ gradient},
    numpy="p;<0:P> @ <1:U>",
)

transpose = Op(
    "transpose",
    "<0:a>.T",
    r"e;<0:a>^{\top}",
    shape=flipped,
    value=lambda system, a: transposed(a),
    magnitude=carried,
    linear=(0,),
    adjoint={0: lambda gradient, a: gradient.T},
    numpy="<0:A>.T",
)

hadamard = Op(
    "hadamard",
    latex=r"s;<0:u> \odot <1:u>",
    shape=like_first,
    fits=alike,
    value=lambda system, a, b: a * b,
    magnitude=scaled,
    linear=(0, 1),
    adjoint={0: lambda gradient, a, b: hadamard(gradient, b), 1: lambda gradient, a, b: hadamard(a, gradient)},
    numpy="p;<0:p> * <1:u>",
)

trace = Op(
    "trace",
    latex=r"\operatorname{tr}\left(<0>\right)",
    shape=scalar,
    fits=square,
    value=lambda system, a: trace_of(a),
    magnitude=summed,
    linear=(0,),
    adjoint={0: lambda gradient, a: gradient * eye(rows(a))},
    numpy="np.trace(<0:L>)",
)

inner = Op(
    "inner",
    latex=r"\left\langle <0>, <1> \right\rangle",
    shape=scalar,
    fits=alike,
    define=lambda a, b: trace(a.T @ b),
    value=lambda system, a, b: system.matmul(a.reshape(len(a), 1, -1), b.reshape(len(b), -1, 1)),
    magnitude=multiplied,
    linear=(0, 1),
    adjoint={0: lambda gradient, a, b: gradient * b, 1: lambda gradient, a, b: gradient * a},
    numpy="np.vdot(<0>, <1>)",
)

eye = Op(
    "eye",
    latex="I",
    shape=lambda size: (size, size),
    requires=lambda size: between(0, size),
    sizes=(0,),
    value=lambda system, size: system.eye(size),
    numpy="np.eye(<0>)",
)


def _filled(name: str, latex: str, entry: int) -> Op:
    return Op(
        name,
        latex=latex,
        numpy=f"np.{name}((<0>, <1>))",
        shape=lambda height, width: (height, width),
        requires=lambda height, width: between(0, height) + between(0, width),
        sizes=(0, 1),
        value=lambda system, height, width: system.full(height, width, entry),
    )


zeros = _filled("zeros", "0", 0)
ones = _filled("ones", r"\mathbf{1}_{<0> \times <1>}", 1)

unit = Op(
    "unit",
    latex="e_{<1>}",
    shape=lambda size, position: (size, ONE),
    requires=lambda size, position: between(1, position, size),
    sizes=(0, 1),
    value=lambda system, size, position: system.integers(np.arange(1, size + 1)[None, :, None] == position),
    numpy="np.eye(<0>)[:, [<1:s> - 1]]",
)
