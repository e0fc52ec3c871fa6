"""Equations, inequalities, and the properties of matrices and subspaces."""

from __future__ import annotations

from typing import Any

import numpy as np

from proofcheck.core.meaning.logic import eq
from proofcheck.core.terms import Term
from proofcheck.numbers.system import NARROW, System, largest, transposed
from proofcheck.numbers.values import FALSE, TIE_FALSE, TIE_TRUE, TRUE, UNKNOWN, Array, Value
from proofcheck.ops.registry import Evaluation, implement

# Truth by sign, indexed by 0, 1, NARROW, WIDE, NOT_NEGATIVE and, from the end, -1.
ZERO_SIGN = np.array([TRUE, FALSE, TIE_TRUE, UNKNOWN, UNKNOWN, FALSE])
NONNEGATIVE = np.array([TRUE, TRUE, TIE_TRUE, UNKNOWN, TRUE, FALSE])
POSITIVE = np.array([FALSE, TRUE, TIE_FALSE, UNKNOWN, UNKNOWN, FALSE])
assert ZERO_SIGN[NARROW] == TIE_TRUE

_TINY = 1e-300


def _truth(system: System, high: Value, low: Value, table: Array) -> Array:
    scale = None if system.noise is None else high.scale + low.scale
    signs = system.compare(high.data, low.data, scale)
    return _least(table[signs], TRUE)


def _least(matrices: Array, initial: float) -> Array:
    flat = matrices.reshape(len(matrices), -1)
    return flat[:, 0] if flat.shape[1] == 1 else np.minimum.reduce(flat, 1, initial=initial)


def _yardstick(left: Value, right: Value) -> Any:
    """What a gap is measured against: the two sides, or their scale where one is plain zero."""
    scale = left.scale + right.scale + _TINY
    if not (np.count_nonzero(left.scale) and np.count_nonzero(right.scale)):
        return scale
    return largest(left.data) + largest(right.data) + 1e-4 * scale


def equal(system: System, left: Value, right: Value) -> tuple[Array, Any]:
    truth = _truth(system, left, right, ZERO_SIGN)
    if not system.measures_margins:
        return truth, None
    if not np.count_nonzero(truth != TRUE):
        return truth, np.ones(len(truth))
    return truth, np.where(truth == TRUE, 1, -largest(left.data - right.data) / _yardstick(left, right))


def ordered(system: System, low: Value, high: Value, table: Array) -> tuple[Array, Any]:
    truth = _truth(system, high, low, table)
    if not system.measures_margins:
        return truth, None
    return truth, _least(high.data - low.data, np.inf) / _yardstick(low, high)


def symmetric_part(system: System, a: Array) -> Array:
    """Rounding and balls break symmetry; an exactly symmetric matrix is returned as it is."""
    if a.dtype == object and (a == transposed(a)).all():
        return a
    return (a + transposed(a)) / system.scalar(2)


def _symmetric(evaluate: Evaluation, term: Term) -> Value:
    (a,) = term.args
    value = evaluate(eq(a, a.T))
    if value.data is not None and (value.data == TIE_TRUE).any() and evaluate.visibly_symmetric(a):
        return Value(np.where(value.data == TIE_TRUE, TRUE, value.data), value.state, cause=value.cause)
    return value


def _zero_beside(system: System, a: Value) -> Value:
    return Value(system.scalar(0), scale=None if a.scale is None else a.scale * 0)


def _of_least_eigenvalue(name: str, table: Array, bound: str) -> None:
    def decide(system: System, a: Value) -> tuple[Array, Any]:
        least = system.eigenvalues(symmetric_part(system, a.data))[:, -1:]
        return ordered(system, _zero_beside(system, a), Value(least, scale=a.scale), table)

    implement(name, decide=decide, numpy=f"r;np.linalg.eigvalsh(<0:L>)[0] {bound}")


def _of_entries(name: str, sign: str, latex: str, table: Array) -> None:
    implement(
        name,
        rf"r;<0:s> {latex} 0 \text{{ entrywise}}",
        decide=lambda system, a: ordered(system, _zero_beside(system, a), a, table),
        numpy=f"np.all(<0:s> {sign} 0)",
    )


implement(
    "eq",
    "r;<0:s> = <1:s>",
    decide=equal,
    numpy="""def equal(a, b):
    return np.allclose(a, b, rtol=TOL, atol=TOL)""",
)
implement(
    "le",
    r"r;<0:s> \le <1:s>",
    decide=lambda system, a, b: ordered(system, a, b, NONNEGATIVE),
    numpy="""def at_most(a, b):
    return bool(a <= b or np.isclose(a, b, rtol=TOL, atol=TOL))""",
)
implement(
    "lt",
    r"r;<0:s> \lt <1:s>",
    decide=lambda system, a, b: ordered(system, a, b, POSITIVE),
    numpy="""def below(a, b):
    return bool(a < b and not np.isclose(a, b, rtol=TOL, atol=TOL))""",
)
implement("ne", r"r;<0:s> \neq <1:s>")
implement("ge", r"r;<0:s> \ge <1:s>")
implement("gt", r"r;<0:s> \gt <1:s>")

implement(
    "symmetric",
    r"r;<0:s> \text{ is symmetric}",
    evaluate=_symmetric,
    numpy="""def is_symmetric(a):
    return np.allclose(a, a.T, rtol=TOL, atol=TOL)""",
)
implement("psd", r"r;<0:s> \succeq 0")
implement("pd", r"r;<0:s> \succ 0")
implement("orthogonal", r"r;<0:s> \text{ is orthogonal}")
_of_least_eigenvalue("psd_form", NONNEGATIVE, ">= -TOL")
_of_least_eigenvalue("pd_form", POSITIVE, "> TOL")
_of_entries("entries_positive", ">", r"\gt", POSITIVE)
_of_entries("entries_nonnegative", ">=", r"\ge", NONNEGATIVE)
_of_entries("entries_nonzero", "!=", r"\neq", TRUE - ZERO_SIGN)

implement("perp", r"e;<0:a>^{\perp}")
implement("within", r"r;<0> \subseteq <1>")
implement("same_space", "r;<0> = <1>")
