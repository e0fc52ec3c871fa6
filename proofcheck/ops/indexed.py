"""Sums, products, means and extremes over an index."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

from proofcheck.numbers.values import Value
from proofcheck.ops.arithmetic import add, eye, matmul, unit, zeros_like
from proofcheck.ops.logic import where
from proofcheck.ops.registry import OPS, Evaluation, Op, like_first, rows, scalar, scalars, shape, square
from proofcheck.ops.relations import eq, le
from proofcheck.ops.symbols import index
from proofcheck.terms import ONE, Term, apart, bind, canonical, fresh, instantiate, node


def over(name: str, low: Term, high: Term, body: Callable[[Term], Term], *avoid: Term) -> Term:
    """A binder with a new index, whose name is free in none of the terms to avoid."""
    position = fresh(index(name, low, high), *avoid)
    return bind(position, body(position))


def along(binder: Term, name: str, body: Callable[[Term], Term], *avoid: Term) -> Term:
    """As `over`, on the range of another binder."""
    low, high = binder.args[0].args
    return over(name, low, high, body, binder, *avoid)


def over_entries(model: Term, body: Callable[[Term], Term], *avoid: Term) -> Term:
    """The sum of the body over the basis matrices of the model's shape."""
    height, width = shape(model)

    def along_row(a: Term) -> Term:
        return sum_(over("b", ONE, width, lambda b: body(unit(height, a) @ unit(width, b).T), a, model, *avoid))

    return sum_(over("a", ONE, height, along_row, model, *avoid))


def _nonempty(binder: Term) -> list[Term]:
    return [le(*binder.args[0].args)]


def _folded(step: Callable[[], Op], empty: Callable[[Term], Term]) -> Callable[[Evaluation, Term], Value]:
    def evaluate_all(evaluate: Evaluation, term: Term) -> Value:
        position, body = term.args[0].args
        values = [inner(body) for inner in evaluate.over(position)]
        if not values:
            return evaluate(empty(body))
        return reduce(lambda low, high: evaluate.apply(term, step(), [high, low]), values)

    return evaluate_all


def _pull_sum(pull: Callable[[Term, Term], Term], gradient: Term, binder: Term) -> Term:
    position, body = apart(binder, gradient, binder)
    return sum_(bind(position, pull(body, gradient)))


def _product_change(change: Term, binder: Term) -> Term:
    low, high = binder.args[0].args

    def factors(first: Term, last: Term, changed: Term) -> Term:
        return product(over("k", first, last, lambda k: instantiate(binder, k), binder, changed))

    def summand(j: Term) -> Term:
        return factors(j + 1, high, j) @ instantiate(change, j) @ factors(low, j - 1, j)

    return sum_(along(binder, "j", summand, change))


def _mean(binder: Term) -> Term:
    low, high = binder.args[0].args
    return where(sum_(binder), *_nonempty(binder)) / canonical(high - low + 1)


def _max_change(change: Term, binder: Term) -> Term:
    def weighted(factor: Callable[[Term], Term]) -> Term:
        def summand(j: Term) -> Term:
            return node("attains", binder, j) * factor(j)

        return sum_(along(binder, "j", summand, change))

    return where(weighted(lambda j: instantiate(change, j)), eq(weighted(lambda j: ONE), 1))


def _attains(binder: Term, position: Term) -> Term:
    """1 if no other term is larger, else 0. It never compares a term with itself, which balls could not settle."""

    def no_larger(k: Term) -> Term:
        sign = node("sign", instantiate(binder, k) - instantiate(binder, position))
        return node("cases", eq(k, position), ONE, 1 - node("relu", sign))

    return product(along(binder, "k", no_larger, position))


def _big(name: str, word: str, latex: str, **rules: Any) -> Op:
    notation = rf"s;{latex}_{{<0.0>=<0.0.0>}}^{{<0.0.1>}} <0.1:p>"
    return Op(name, f"{word}(<0.1>, <0.0>)", notation, **rules)


sum_ = _big(
    "sum",
    "Sum",
    r"\sum",
    shape=like_first,
    evaluate=_folded(lambda: add, zeros_like),
    linear=(0,),
    pull=_pull_sum,
)

product = _big(
    "product",
    "Product",
    r"\prod",
    shape=like_first,
    fits=square,
    evaluate=_folded(lambda: matmul, lambda body: eye(rows(body))),
    derivative={0: _product_change},
)
"""The highest index is on the left."""

mean = _big("mean", "Mean", r"\operatorname*{mean}", define=_mean)

max_ = _big(
    "max",
    "Max",
    r"\max",
    shape=scalar,
    fits=scalars,
    domain=_nonempty,
    evaluate=_folded(lambda: OPS["maximum"], zeros_like),
    derivative={0: _max_change},
)

min_ = _big("min", "Min", r"\min", define=lambda binder: -max_(bind(binder.args[0], -binder.args[1])))

# Locally constant wherever the largest term is the only one, which `_max_change` demands.
Op("attains", shape=scalar, define=_attains, derivative={0: lambda change, binder, position: node("zeros", ONE, ONE)})
