"""Left minus right of an equation, multiplied out and rewritten by the hypotheses. It is a guess until it is proved."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

from proofcheck.budgets.display import Difference
from proofcheck.core.elaboration import formula_of, translated
from proofcheck.core.kernel.formulas import Meter
from proofcheck.core.signature import Unsupported, shape
from proofcheck.core.sizes import canonical
from proofcheck.core.spelling_out import spelled_out
from proofcheck.core.terms import ZERO, Rejected, Term, node
from proofcheck.prove.scope import Scope, Search
from proofcheck.prove.strategy.goals import show
from proofcheck.prove.theories.letters import describe
from proofcheck.semantics.blocks import Cut
from proofcheck.semantics.goal import Goal


def simplified_blocks(goal: Goal, matrix: Term, cut: Cut) -> list[list[Term]] | None:
    """Each block of a lowered matrix in the kernel's words, under all that a proof of the goal may assume."""
    try:
        formula, whole = formula_of(spelled_out(goal)), translated(matrix)
        root = Scope.root(Search(Meter(Difference.WORK), show, describe), formula.free, [whole])
        scope = root.assuming(formula.args[0])
        scope.known.load()
        rows, columns = (_selections(size, sides) for size, sides in zip(shape(matrix), cut, strict=True))
        return [[_simplified(scope, row.T @ whole @ column) for column in columns] for row in rows]
    except (Unsupported, Rejected, RecursionError):
        return None


def _selections(whole: Term, sides: Sequence[Term]) -> list[Term]:
    """For each side, the columns of the identity that pick it."""
    offsets = map(canonical, accumulate(sides[:-1], initial=ZERO))
    return [node("slot", whole, offset, side) for offset, side in zip(offsets, sides, strict=True)]


def _simplified(scope: Scope, matrix: Term) -> Term:
    """Rewriting may also lengthen a term, as when it puts a definition in the place of a name."""
    plain = scope.algebra.normal(matrix)
    shortest = min(plain, scope.simplify(plain).poly, key=lambda poly: sum(len(each.word) + 1 for each in poly.terms))
    return scope.algebra.term(shortest)
