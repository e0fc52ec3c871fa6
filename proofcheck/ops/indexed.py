"""Sums, products, means and extremes over an index."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from proofcheck.core.meaning.arithmetic import add, eye, matmul, zeros_like
from proofcheck.core.meaning.entrywise import maximum
from proofcheck.core.signature import Op, rows
from proofcheck.core.terms import Term
from proofcheck.numbers.values import Value
from proofcheck.ops.registry import Evaluation, implement


def _folded(step: Op, empty: Callable[[Term], Term]) -> Callable[[Evaluation, Term], Value]:
    def evaluate_all(evaluate: Evaluation, term: Term) -> Value:
        position, body = term.args[0].args
        values = [inner(body) for inner in evaluate.over(position)]
        if not values:
            return evaluate(empty(term))
        return reduce(lambda low, high: evaluate.apply(term, step, [high, low]), values)

    return evaluate_all


def _big(sign: str) -> str:
    return rf"s;{sign}_{{<0.0>=<0.0.0>}}^{{<0.0.1>}} <0.1:p>"


implement("sum", _big(r"\sum"), evaluate=_folded(add, zeros_like))
implement("product", _big(r"\prod"), evaluate=_folded(matmul, lambda term: eye(rows(term))))
implement("mean", _big(r"\operatorname*{mean}"))
implement("max", _big(r"\max"), evaluate=_folded(maximum, zeros_like))
implement("min", _big(r"\min"))
