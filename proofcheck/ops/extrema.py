"""Suprema, infima and orders."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from proofcheck.core.meaning.extrema import fixed_parts
from proofcheck.core.meaning.logic import statement
from proofcheck.core.signature import lower, unfold
from proofcheck.core.terms import Term, instantiate, substitute
from proofcheck.numbers.values import TIE_TRUE, TRUE, UNKNOWN, Value, worst
from proofcheck.ops.analysis.exact_instances import row_by_row
from proofcheck.ops.analysis.remainders import by_closed_forms, has_order
from proofcheck.ops.analysis.suprema import is_approached, reaching
from proofcheck.ops.registry import Evaluation, implement

along_a_line = statement(
    "along_a_line", "var:matrix var:matrix matrix var:statement", "r;<0.1:s> == O(<1.1>)", internal=True
)
"""`of_order` as the search takes it: with the hypotheses on the small symbol, bound too."""


def _where_defined(value: Value, *parts: Value) -> Value:
    """The statement's value, without the instances at which one of the parts has none."""
    state, cause = worst(*parts)
    if state is None:
        return value
    return Value.of_outcome(np.where(state > TRUE, state, value.outcome()), value.margin, cause)


def _bounded(evaluate: Evaluation, term: Term) -> Value:
    return _where_defined(evaluate(lower(unfold(term))), evaluate(term.args[2]))


def _approached(evaluate: Evaluation, term: Term) -> Value:
    """A witness can only show that the level is reached. Where it does not, another point may."""
    level, (x, reaches) = evaluate(term.args[2]), reaching(term)
    shown = np.array([UNKNOWN])
    for witness in term.args[3:]:
        outcome = evaluate(substitute(reaches, {x: witness})).outcome()
        shown = np.where((outcome == TRUE) | (outcome == TIE_TRUE), outcome, UNKNOWN)
    if evaluate.system.measures_margins or (shown != UNKNOWN).all():
        return _where_defined(Value(shown), level)
    return row_by_row(evaluate, term, is_approached, level)


def _along_a_line(evaluate: Evaluation, term: Term) -> Value:
    remainder, order, point, _ = term.args
    needed = list(map(evaluate, [point, instantiate(order, point), *fixed_parts(remainder.args[1], remainder.args[0])]))
    by_taylor = by_closed_forms(evaluate, term)
    outcome = by_taylor.outcome()
    if evaluate.system.measures_margins or ((outcome == TRUE) | (outcome == TIE_TRUE)).all():
        return _where_defined(Value(np.where(outcome > TRUE, UNKNOWN, outcome), margin=by_taylor.margin), *needed)
    return row_by_row(evaluate, term, has_order, *needed)


def _extremum(sign: str) -> Callable[..., str]:
    def typeset(value: Term, *rest: Term) -> str:
        condition = r" \,:\, <1.1>" if rest and rest[0].op == "bind" else ""
        return rf"s;{sign}_{{<0.0>{condition}}} <0.1:p>"

    return typeset


implement("sup", _extremum(r"\sup"))
implement("inf", _extremum(r"\inf"))
implement("bounded", r"r;\sup_{<0.0> \,:\, <1.1>} <0.1:p> \le <2:s>", evaluate=_bounded)
implement("approached", r"r;\sup_{<0.0> \,:\, <1.1>} <0.1:p> \ge <2:s>", evaluate=_approached)
implement("order_equation", r"r;<0:s> = <1:s> + O\left(<2>\right)")
implement("of_order", r"r;<0.1:s> = O\left(<1.1>\right)")
implement("along_a_line", r"r;<0.1:s> = O\left(<1.1>\right)", evaluate=_along_a_line)
