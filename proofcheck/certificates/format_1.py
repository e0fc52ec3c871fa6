"""Certificates of format 1. Each is turned into one of today's format, which the core then verifies as any other.

Both formats store their terms alike, but some statements stand for a stronger formula today: `docs/proofs.md` lists
them. The stored proof of such a statement shows the weaker one, and the prover is asked for the rest.
"""

from __future__ import annotations

from typing import Any

from proofcheck.core.certificates import FORMAT, Certificate, decode, verify
from proofcheck.core.kernel.rules import AnotherStatement
from proofcheck.core.lowering import Sequent
from proofcheck.core.meaning.calculus import DERIVATIVES
from proofcheck.core.meaning.landscape import AT_A_POINT
from proofcheck.core.signature import Op, scalar
from proofcheck.core.terms import ONE, Term, node, rewrite, subterms

_CHANGED = frozenset(
    {"and", "or", "implies", "iff", "for_all", "exists", "witnessed", "subs", "minimum", "maximum"}
    | {"any_power", "left_singular", "norm_1", "norm_inf", *DERIVATIVES, *AT_A_POINT}
)
"""A statement with none of these operations stands for the same formula in both formats."""

# Format 1 wrote (-1) ** e, and the condition that e is an integer, with these.
Op("alternating", internal=True, shape=scalar)
Op("fraction_part", internal=True, shape=scalar)


def verify_format_1(stored: dict[str, Any]) -> str:
    """The statement, in today's meaning. Raises `Rejected`."""
    old = decode(stored | {"format": FORMAT})
    statement, *given = (rewrite(part, _power_as_typed) for part in (old.goal.statement, *old.goal.given))
    goal = Sequent(statement, tuple(given))
    try:
        return verify(Certificate(goal, old.proof))
    except AnotherStatement as weaker:
        if _CHANGED.isdisjoint(part.op for part in subterms(statement, *given)):
            raise
        from proofcheck.certificates.strengthening import strengthened

        return verify(strengthened(goal, weaker.shown, old.proof))


def _power_as_typed(term: Term) -> Term:
    """The operation that `s ** e` makes today."""
    if term.op == "alternating":
        return node("any_power", -ONE, *term.args)
    if term.op == "real_power" and len(term.args) == 2 and term.args[1].op != "number":
        return node("any_power", *term.args)
    return term
