"""The functions that make statements."""

from __future__ import annotations

from typing import Any

from proofcheck.core.terms import node
from proofcheck.language.expressions import Expr, Statement, relation, shaped_like, statement_term
from proofcheck.language.functions import public
from proofcheck.language.literals import is_number
from proofcheck.language.slips import Slip
from proofcheck.semantics.goal import overall

_SIGNS = {"==": "eq", "=": "eq", "!=": "ne", "<=": "le", "<": "lt", ">=": "ge", ">": "gt", "≤": "le", "≥": "ge"}

symmetric = public("symmetric", "symmetric(A) says A == A.T.")
psd = public("psd", "psd(A) says that A is symmetric and positive semidefinite.")
pd = public("pd", "pd(A) says that A is symmetric and positive definite.")
orthogonal = public("orthogonal", "orthogonal(Q) says that Q is square and Q.T @ Q is the identity.")
invertible = public("invertible", "invertible(A) says that the square matrix A has an inverse.")
full_rank = public("full_rank", "full_rank(A) says that the rank is the lesser of the two sizes.")


def implies(p: Any, q: Any) -> Statement:
    """If p, then q. The left side guards the right: q need only be defined where p holds."""
    return Statement(
        node("implies", statement_term(p, "the left of implies"), statement_term(q, "the right of implies"))
    )


def iff(p: Any, q: Any) -> Statement:
    """Both hold or neither does."""
    return Statement(node("iff", statement_term(p, "the left of iff"), statement_term(q, "the right of iff")))


def Steps(*parts: Any) -> Statement:
    """A displayed derivation, such as `Steps(a, "==", b, "<=", c)`. Every step gets its own verdict."""
    sides, signs = list(parts[::2]), parts[1::2]
    if len(parts) < 3 or len(parts) % 2 == 0 or not all(isinstance(sign, str) and sign in _SIGNS for sign in signs):
        raise Slip('Steps alternates expressions and relations, as in Steps(a, "==", b, "<=", c)')
    model = next((side.term for side in sides if isinstance(side, Expr)), None)
    if model is not None:
        sides = [Expr(shaped_like(side, model)) if is_number(side) else side for side in sides]
    lines = [relation(_SIGNS[sign], *pair).term for sign, *pair in zip(signs, sides, sides[1:], strict=False)]
    if any(line.op == "order_equation" for line in lines):
        raise Slip("a step with O(...) is a claim of its own; join several with &")
    try:
        overall([line.op for line in lines])
    except ValueError:
        raise Slip("these steps say nothing about their two ends; keep to == with one of <= and >=") from None
    if any(
        line.op == "not" or before.args[1] is not line.args[0] for before, line in zip(lines, lines[1:], strict=False)
    ):
        raise Slip('steps between subspaces go from the smaller to the larger, by "==" and "<="')
    return Statement(node("steps", *lines))
