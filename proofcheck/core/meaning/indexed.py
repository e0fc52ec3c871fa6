"""Sums, products, means and extremes over an index."""

from collections.abc import Callable
from typing import Any

from proofcheck.core.meaning.arithmetic import unit
from proofcheck.core.meaning.logic import cases, eq, le, where
from proofcheck.core.signature import Op, like_first, rough_kink, scalar, scalars, shape, square
from proofcheck.core.sizes import settled
from proofcheck.core.symbols import index
from proofcheck.core.terms import ONE, Term, apart, bind, fresh, instantiate, node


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


def _pull_sum(pull: Callable[[Term, Term], Term], gradient: Term, binder: Term) -> Term:
    """The gradient of a sum is the sum of the gradients."""
    position, body = apart(binder, gradient, binder)
    return sum_(bind(position, pull(body, gradient)))


def _product_change(change: Term, binder: Term) -> Term:
    """Leibniz' rule: each factor in turn changes."""
    low, high = binder.args[0].args

    def factors(first: Term, last: Term, changed: Term) -> Term:
        return product(over("k", first, last, lambda k: instantiate(binder, k), binder, changed))

    def summand(j: Term) -> Term:
        return factors(j + 1, high, j) @ instantiate(change, j) @ factors(low, j - 1, j)

    return sum_(along(binder, "j", summand, change))


def _mean(binder: Term) -> Term:
    low, high = binder.args[0].args
    return where(sum_(binder), *_nonempty(binder)) / settled(high - low + 1)


def _max_change(change: Term, binder: Term) -> Term:
    """The change of the largest term, where there is only one."""

    def weighted(factor: Callable[[Term], Term]) -> Term:
        return sum_(along(binder, "j", lambda j: attains(binder, j) * factor(j), change))

    return where(weighted(lambda j: instantiate(change, j)), eq(weighted(lambda j: ONE), 1))


def _attains(binder: Term, position: Term) -> Term:
    """1 if no other term is larger, else 0. It never compares a term with itself, which balls could not settle."""

    def no_larger(k: Term) -> Term:
        sign = node("sign", instantiate(binder, k) - instantiate(binder, position))
        return cases(eq(k, position), ONE, 1 - node("relu", sign))

    return product(along(binder, "k", no_larger, position))


def _big(name: str, **rules: Any) -> Op:
    return Op(name, "index:matrix", f"{name.capitalize()}(<0.1>, <0.0>)", **rules)


sum_ = _big("sum", shape=like_first, linear=(0,), pull=_pull_sum)
product = _big("product", shape=like_first, fits=square, derivative={0: _product_change})
"""The highest index is on the left."""
mean = _big("mean", define=_mean)
max_ = _big("max", shape=scalar, fits=scalars, domain=_nonempty, derivative={0: _max_change}, kink=rough_kink)
min_ = _big("min", define=lambda binder: -max_(bind(binder.args[0], -binder.args[1])))
attains = Op(
    "attains",
    "index:matrix size",
    internal=True,
    shape=scalar,
    define=_attains,
    # It is locally constant wherever the largest term is the only one, which `_max_change` demands.
    derivative={0: lambda change, binder, position: node("zeros", ONE, ONE)},
)
