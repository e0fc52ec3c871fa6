"""Symmetric, semidefinite and orthogonal matrices."""

from __future__ import annotations

from typing import Any

import numpy as np

from proofcheck.numbers.system import System, transposed
from proofcheck.numbers.values import TIE_TRUE, TRUE, Array, Value
from proofcheck.ops.arithmetic import eye
from proofcheck.ops.logic import and_
from proofcheck.ops.registry import Evaluation, Op, columns, square
from proofcheck.ops.relations import NONNEGATIVE, POSITIVE, eq, ordered
from proofcheck.terms import Term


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


def _definite(name: str, latex: str, table: Array) -> Op:
    def decide(system: System, a: Value) -> tuple[Array, Any]:
        least = system.eigenvalues(symmetric_part(system, a.data))[:, -1:]
        zero = Value(system.scalar(0), scale=None if a.scale is None else a.scale * 0)
        return ordered(system, zero, Value(least, scale=a.scale), table)

    bound = ">= -TOL" if table is NONNEGATIVE else "> TOL"
    form = Op(f"{name}_form", kind="statement", decide=decide, numpy=f"r;np.linalg.eigvalsh(<0:L>)[0] {bound}")
    return Op(
        name, latex=rf"r;<0:s> {latex} 0", kind="statement", fits=square, define=lambda a: and_(symmetric(a), form(a))
    )


symmetric = Op(
    "symmetric",
    latex=r"r;<0:s> \text{ is symmetric}",
    kind="statement",
    fits=square,
    evaluate=_symmetric,
    numpy="""def is_symmetric(a):
    return np.allclose(a, a.T, rtol=TOL, atol=TOL)""",
)
psd = _definite("psd", r"\succeq", NONNEGATIVE)
pd = _definite("pd", r"\succ", POSITIVE)

orthogonal = Op(
    "orthogonal",
    latex=r"r;<0:s> \text{ is orthogonal}",
    kind="statement",
    fits=square,
    define=lambda a: eq(a.T @ a, eye(columns(a))),
)
