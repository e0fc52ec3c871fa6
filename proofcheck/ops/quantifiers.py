"""Quantifiers. Over an index they are finite; `semantics.goal` frees the others where the logic allows."""

from __future__ import annotations

import numpy as np

from proofcheck.numbers.values import UNKNOWN, Value
from proofcheck.ops.logic import conjunction, not_
from proofcheck.ops.registry import Evaluation, Op
from proofcheck.terms import Term, bind


def _for_all(evaluate: Evaluation, term: Term) -> Value:
    symbol, body = term.args[0].args
    if symbol.op != "index":
        return Value(np.array([UNKNOWN]))
    return conjunction((inner(body) for inner in evaluate.over(symbol)), guarded=False)


for_all = Op("for_all", "for_all(<0.0>, <0.1>)", r"l;\forall <0.0>:\ <0.1:l>", "statement", evaluate=_for_all)

exists = Op(
    "exists",
    "exists(<0.0>, <0.1>)",
    r"l;\exists <0.0>:\ <0.1:l>",
    "statement",
    define=lambda binder: not_(for_all(bind(binder.args[0], not_(binder.args[1])))),
)
