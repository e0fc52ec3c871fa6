"""Subspaces. The value of one is a matrix whose columns span it."""

from __future__ import annotations

from proofcheck.ops.algebra import pinv, rank
from proofcheck.ops.arithmetic import eye
from proofcheck.ops.logic import and_
from proofcheck.ops.registry import Op, rows
from proofcheck.ops.relations import eq
from proofcheck.ops.structure import beside
from proofcheck.terms import Term


def _same_space(s: Term, t: Term) -> list[tuple[Term, Term]]:
    return [(rows(s), rows(t))]


col = Op("col", kind="subspace", define=lambda a: a)
row = Op("row", kind="subspace", define=lambda a: a.T)
null = Op("null", kind="subspace", define=lambda a: perp(row(a)))
perp = Op("perp", latex=r"e;<0:a>^{\perp}", kind="subspace", define=lambda s: eye(rows(s)) - s @ pinv(s))

within = Op(
    "within",
    "r;<0> <= <1>",
    r"r;<0> \subseteq <1>",
    "statement",
    fits=_same_space,
    define=lambda s, t: eq(rank(beside(s, t)), rank(t)),
)

same_space = Op(
    "same_space",
    "r;<0> == <1>",
    "r;<0> = <1>",
    "statement",
    fits=_same_space,
    define=lambda s, t: and_(within(s, t), eq(rank(s), rank(t))),
)
