"""Functions of scalars and of each entry of a matrix, and the length of a matrix."""

from collections.abc import Callable
from typing import Any

from proofcheck.core.meaning.arithmetic import entry_by_entry, hadamard, inner, ones_like, zeros_like
from proofcheck.core.meaning.logic import entries_nonnegative, entries_nonzero, entries_positive, ge, gt, ne, where
from proofcheck.core.signature import Op, alike, columns, even_kink, is_scalar, like_first, rough_kink, scalar, shape
from proofcheck.core.terms import ONE, Term, node, number


def times(a: Term, b: Term) -> Term:
    """The entrywise product, written plainly for scalars."""
    return a * b if is_scalar(a) else hadamard(a, b)


def _nonzero(a: Term) -> list[Term]:
    return [ne(a, 0) if is_scalar(a) else entries_nonzero(a)]


def _positive(a: Term) -> list[Term]:
    return [gt(a, 0) if is_scalar(a) else entries_positive(a)]


def _function(name: str, slope: Callable[[Term], Term], of_scalar: Any = None, **rules: Any) -> Op:
    """A function with that derivative. The kernel knows it on scalars by its name, or else as `of_scalar` has it."""
    of_scalar = of_scalar or (lambda t: node(name, t))
    return Op(
        name,
        shape=like_first,
        in_entries=lambda a: of_scalar(a) if is_scalar(a) else entry_by_entry(of_scalar, a),
        derivative={0: lambda change, a: times(slope(a), change)},
        **rules,
    )


def _extreme(name: str, side: int) -> Op:
    """The mean of two, plus or minus half their distance. A scalar stands for a matrix full of it."""

    def define(a: Term, b: Term) -> Term:
        if is_scalar(a) != is_scalar(b):
            a, b = (a * ones_like(b), b) if is_scalar(a) else (a, b * ones_like(a))
        return (a + b + side * abs_(a - b)) / 2

    return Op(
        name,
        "matrix matrix",
        shape=lambda a, b: shape(b if is_scalar(a) else a),
        fits=lambda a, b: [] if is_scalar(a) or is_scalar(b) else alike(a, b),
        define=define,
        primitive=True,
    )


def is_column(x: Term, *args: Term) -> list[tuple[Term, Term]]:
    return [(columns(x), ONE)]


def _exp_total(x: Term) -> Term:
    return inner(ones_like(x), exp(x))


reciprocal = _function(
    "reciprocal",
    lambda a: -times(reciprocal(a), reciprocal(a)),
    of_scalar=lambda t: node("inv", t),
    text="p;1 / <0:u>",
    internal=True,
    domain=_nonzero,
)
sqrt = _function(
    "sqrt",
    lambda a: reciprocal(sqrt(a)) / 2,
    domain=lambda a: [ge(a, 0) if is_scalar(a) else entries_nonnegative(a)],
    # Where a smooth argument touches 0 from above, its root bends as the root of a quadratic form does.
    kink=even_kink,
)
log = _function("log", lambda a: where(reciprocal(a), *_positive(a)), domain=_positive)
exp = _function("exp", lambda a: exp(a))
sin = _function("sin", lambda a: cos(a))
cos = _function("cos", lambda a: -sin(a))
tanh = _function(
    "tanh", lambda a: ones_like(a) - times(tanh(a), tanh(a)), of_scalar=lambda t: 1 - 2 * node("inv", exp(2 * t) + 1)
)
erfc = _function("erfc", lambda a: (number(-2) / sqrt(node("pi"))) * exp(-times(a, a)))
abs_ = _function("abs", lambda a: where(sign(a), *_nonzero(a)), kink=even_kink)
sign = _function("sign", lambda a: where(zeros_like(a), *_nonzero(a)), kink=rough_kink)
minimum = _extreme("minimum", -1)
maximum = _extreme("maximum", 1)
fro = Op(
    "fro",
    text=lambda a: "norm(<0>)" if columns(a) is ONE else "fro(<0>)",
    shape=scalar,
    define=lambda a: sqrt(inner(a, a)),
    primitive=True,
    derivative={0: lambda change, a: inner(a, change) / fro(a)},
    kink=even_kink,
)
relu = Op("relu", define=lambda a: maximum(a, 0))
sigmoid = Op("sigmoid", define=lambda a: reciprocal(ones_like(a) + exp(-a)))
softmax = Op("softmax", shape=like_first, fits=is_column, define=lambda x: exp(x) / _exp_total(x))
logsumexp = Op("logsumexp", fits=is_column, define=lambda x: log(_exp_total(x)))
