"""Equations and inequalities."""

from __future__ import annotations

from typing import Any

import numpy as np

from proofcheck.numbers.system import NARROW, System, largest
from proofcheck.numbers.values import FALSE, TIE_FALSE, TIE_TRUE, TRUE, UNKNOWN, Array, Value
from proofcheck.ops.registry import Op, alike, scalars
from proofcheck.terms import node

# Truth by sign, indexed by 0, 1, NARROW, WIDE, NOT_NEGATIVE and, from the end, -1.
ZERO_SIGN = np.array([TRUE, FALSE, TIE_TRUE, UNKNOWN, UNKNOWN, FALSE])
NONNEGATIVE = np.array([TRUE, TRUE, TIE_TRUE, UNKNOWN, TRUE, FALSE])
POSITIVE = np.array([FALSE, TRUE, TIE_FALSE, UNKNOWN, UNKNOWN, FALSE])
assert ZERO_SIGN[NARROW] == TIE_TRUE

_TINY = 1e-300

SIGNS = {"eq": "==", "ne": "!=", "le": "<=", "lt": "<", "ge": ">=", "gt": ">"}
"""The comparisons, and how Python writes them."""


def _truth(system: System, high: Value, low: Value, table: Array) -> Array:
    scale = None if system.noise is None else high.scale + low.scale
    signs = system.compare(high.data, low.data, scale)
    truth: Array = table[signs].reshape(len(signs), -1).min(axis=1, initial=TRUE)
    return truth


def _yardstick(left: Value, right: Value) -> Any:
    """What a gap is measured against: the two sides, or their scale where one is plain zero."""
    scale = left.scale + right.scale + _TINY
    if not (left.scale.any() and right.scale.any()):
        return scale
    return largest(left.data) + largest(right.data) + 1e-4 * scale


def equal(system: System, left: Value, right: Value) -> tuple[Array, Any]:
    truth = _truth(system, left, right, ZERO_SIGN)
    if not system.measures_margins:
        return truth, None
    return truth, np.where(truth == TRUE, 1, -largest(left.data - right.data) / _yardstick(left, right))


def ordered(system: System, low: Value, high: Value, table: Array) -> tuple[Array, Any]:
    truth = _truth(system, high, low, table)
    if not system.measures_margins:
        return truth, None
    gap = high.data - low.data
    return truth, gap.reshape(len(gap), -1).min(axis=1, initial=np.inf) / _yardstick(low, high)


def _relation(name: str, latex: str, **rules: Any) -> Op:
    return Op(name, f"r;<0:s> {SIGNS[name]} <1:s>", f"r;<0:s> {latex} <1:s>", "statement", **rules)


eq = _relation(
    "eq",
    "=",
    fits=alike,
    decide=equal,
    numpy="""def equal(a, b):
    return np.allclose(a, b, rtol=TOL, atol=TOL)""",
)
ne = _relation("ne", r"\neq", fits=alike, define=lambda a, b: node("not", eq(a, b)))
le = _relation(
    "le",
    r"\le",
    fits=scalars,
    decide=lambda system, a, b: ordered(system, a, b, NONNEGATIVE),
    numpy="""def at_most(a, b):
    return bool(a <= b or np.isclose(a, b, rtol=TOL, atol=TOL))""",
)
lt = _relation(
    "lt",
    r"\lt",
    fits=scalars,
    decide=lambda system, a, b: ordered(system, a, b, POSITIVE),
    numpy="""def below(a, b):
    return bool(a < b and not np.isclose(a, b, rtol=TOL, atol=TOL))""",
)
ge = _relation("ge", r"\ge", fits=scalars, define=lambda a, b: le(b, a))
gt = _relation("gt", r"\gt", fits=scalars, define=lambda a, b: lt(b, a))

# Side conditions of entrywise functions.


def _of_entries(name: str, sign: str, latex: str, table: Array) -> Op:
    def decide(system: System, a: Value) -> tuple[Array, Any]:
        zero = Value(system.scalar(0), scale=None if a.scale is None else a.scale * 0)
        return ordered(system, zero, a, table)

    return Op(
        name,
        f"r;every entry of <0:a> {sign} 0",
        rf"r;<0:s> {latex} 0 \text{{ entrywise}}",
        "statement",
        decide=decide,
        numpy=f"np.all(<0:s> {sign} 0)",
    )


entries_positive = _of_entries("entries_positive", ">", r"\gt", POSITIVE)
entries_nonnegative = _of_entries("entries_nonnegative", ">=", r"\ge", NONNEGATIVE)
entries_nonzero = _of_entries("entries_nonzero", "!=", r"\neq", TRUE - ZERO_SIGN)
