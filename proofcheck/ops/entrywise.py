"""Functions of scalars, and of each entry of a matrix."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from proofcheck.numbers.system import NARROW, System, largest
from proofcheck.numbers.values import Array
from proofcheck.ops.arithmetic import hadamard, inner, ones_like, zeros_like
from proofcheck.ops.logic import where
from proofcheck.ops.registry import Op, Shape, alike, carried, columns, is_scalar, like_first, shape, summed
from proofcheck.ops.relations import entries_nonnegative, entries_nonzero, entries_positive, ge, gt, ne
from proofcheck.terms import ONE, Term


def times(a: Term, b: Term) -> Term:
    """The entrywise product, written plainly for scalars."""
    return a * b if is_scalar(a) else hadamard(a, b)


def _nonzero(a: Term) -> list[Term]:
    return [ne(a, 0) if is_scalar(a) else entries_nonzero(a)]


def _function(name: str, slope: Callable[[Term], Term], **rules: Any) -> Op:
    rules.setdefault("latex", rf"\{name}\left(<0>\right)")
    rules.setdefault("irrational", name != "abs" and "value" not in rules)
    rules.setdefault("value", lambda system, a: system.function(name, a))
    return Op(name, shape=like_first, derivative={0: lambda change, a: times(slope(a), change)}, **rules)


def _extreme(name: str, side: int) -> Op:
    def value(system: System, a: Array, b: Array) -> Array:
        signs = system.signs(a - b)
        chosen = np.where(signs == side, a, b)
        if (signs < NARROW).all():
            return chosen
        either = (a + b + system.scalar(side) * system.function("abs", a - b)) / system.scalar(2)
        return np.where(signs < NARROW, chosen, either)

    def common_shape(a: Term, b: Term) -> Shape:
        return shape(b if is_scalar(a) else a)

    def define(a: Term, b: Term) -> Term:
        if is_scalar(a) != is_scalar(b):
            a, b = (a * ones_like(b), b) if is_scalar(a) else (a, b * ones_like(a))
        return (a + b + side * abs_(a - b)) / 2

    return Op(
        name,
        latex=rf"\{name[:3]}\left(<0>, <1>\right)",
        shape=common_shape,
        fits=lambda a, b: [] if is_scalar(a) or is_scalar(b) else alike(a, b),
        define=define,
        value=value,
    )


def _vector(x: Term) -> list[tuple[Term, Term]]:
    return [(columns(x), ONE)]


def _exp_total(x: Term) -> Term:
    return inner(ones_like(x), exp(x))


reciprocal = _function(
    "reciprocal",
    lambda a: -times(reciprocal(a), reciprocal(a)),
    text="p;1 / <0:u>",
    latex=r"e;\frac{1}{<0>}",
    domain=_nonzero,
    value=lambda system, a: system.scalar(1) / a,
    numpy="p;1 / <0:u>",
)

sqrt = _function(
    "sqrt",
    lambda a: reciprocal(sqrt(a)) / 2,
    latex=r"e;\sqrt{<0>}",
    domain=lambda a: [ge(a, 0) if is_scalar(a) else entries_nonnegative(a)],
)

log = _function(
    "log",
    lambda a: where(reciprocal(a), *_positive(a)),
    domain=lambda a: _positive(a),
    magnitude=lambda result, a: largest(result) + 1,
)


def _positive(a: Term) -> list[Term]:
    return [gt(a, 0) if is_scalar(a) else entries_positive(a)]


exp = _function("exp", lambda a: exp(a))
sin = _function("sin", lambda a: cos(a), magnitude=summed)
cos = _function("cos", lambda a: -sin(a), magnitude=lambda result, a: a.scale + 1)
tanh = _function("tanh", lambda a: ones_like(a) - times(tanh(a), tanh(a)))
abs_ = _function("abs", lambda a: where(sign(a), *_nonzero(a)), latex=r"\left|<0>\right|", magnitude=carried)
sign = _function("sign", lambda a: where(zeros_like(a), *_nonzero(a)), latex="", value=lambda system, a: system.sign(a))

minimum = _extreme("minimum", -1)
maximum = _extreme("maximum", 1)
relu = Op("relu", define=lambda a: maximum(a, 0))

sigmoid = Op("sigmoid", define=lambda a: reciprocal(ones_like(a) + exp(-a)))
softmax = Op("softmax", shape=like_first, fits=_vector, define=lambda x: exp(x) / _exp_total(x))
logsumexp = Op("logsumexp", fits=_vector, define=lambda x: log(_exp_total(x)))
