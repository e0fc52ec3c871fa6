"""What a refuted equation is off by. It is shown only where it is short, and the kernel accepts a proof of it."""

from __future__ import annotations

from collections.abc import Mapping

from proofcheck.budgets.display import Difference
from proofcheck.core.signature import is_scalar
from proofcheck.core.terms import Term, node, subterms
from proofcheck.display.by_hand import by_hand
from proofcheck.judge.examination import Examination
from proofcheck.language.notation import Formula, Notation
from proofcheck.semantics.blocks import cut_of
from proofcheck.semantics.goal import Goal, needs_outcomes


def difference(failed: Examination, named: Mapping[str, Term]) -> Formula | None:
    goal = failed.goal.assuming_premises()
    if goal.statement.op != "eq" or goal.conclusion.op != "eq" or needs_outcomes(goal):
        return None
    left, right = goal.statement.args
    if is_scalar(left):
        return None
    # The kernel and the prover load only when they are needed.
    from proofcheck.display.kernel_terms import readable
    from proofcheck.prove.difference import simplified_blocks

    lowered = goal.conclusion.args[0] - goal.conclusion.args[1]
    cut = cut_of(lowered)
    blocks = simplified_blocks(goal, lowered, cut)
    if blocks is None or sum(1 for row in blocks for _ in subterms(*row)) > Difference.NODES:
        return None
    written = set(subterms(goal.statement))
    shown = [[by_hand(readable(block), written, nonzero=(), named=()) for block in row] for row in blocks]
    closed = _joined("above", [_joined("beside", row) for row in shown])
    notation = Notation(goal, named)
    formula = notation.formula(closed)
    # Nothing is gained by writing the two sides out again.
    as_written = sum(len(notation.text(side)) for side in (left, right) if side.op != "zeros") - 1
    if len(formula["text"]) > (Difference.CHARACTERS if cut.has_blocks else min(as_written, Difference.CHARACTERS)):
        return None
    return formula if failed.proves(Goal(node("eq", left - right, closed), goal.given)) else None


def _joined(op: str, parts: list[Term]) -> Term:
    return node(op, *parts) if len(parts) > 1 else parts[0]
