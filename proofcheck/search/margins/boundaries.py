"""Solving for the thin sets where a statement may turn: an equality case, a premise, a drop in rank."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.budgets.search import Solving
from proofcheck.core.meaning.arithmetic import inner
from proofcheck.core.signature import shape
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.search.hypotheses.equations import AUXILIARY
from proofcheck.search.hypotheses.solving import HypothesisSolver
from proofcheck.search.sampling.batches import Batch
from proofcheck.semantics.conditions import evaluated_parts
from proofcheck.semantics.goal import Goal


def on_boundaries(solver: HypothesisSolver) -> Iterator[Batch]:
    proposer, space, effort = solver.proposer, solver.proposer.space, solver.effort
    sums = _sums_whose_rank_matters(proposer.goal)
    if not (proposer.thin or sums):
        return
    for sizes in [space.near(space.between(1, 1)), *solver.small_sizes()[: Solving.SIZES_FOR_BOUNDARIES * effort]]:
        if sizes is None:
            continue
        yield proposer.batch(sizes, Solving.ROWS_OF_INTEGERS, plain=True)
        for statement in proposer.thin[: Solving.BOUNDARIES]:
            if equations := solver.vanishing([statement], sizes):
                yield from solver.solved(sizes, equations)
        if space.is_fixed or max(sizes.values()) <= effort + 1:
            for matrix in proposer.grounded(sums[: Solving.DROPS_IN_RANK * effort], sizes):
                yield from _with_a_null_vector(solver, matrix, sizes)


def _sums_whose_rank_matters(goal: Goal) -> list[Term]:
    """Draws give a symbol or a product a low rank often enough, but hardly ever a sum."""
    matrices = [part.args[0] for part in evaluated_parts(goal.conclusion) if part.op in ("rank", "pinv", "pd_form")]
    return [
        matrix
        for matrix in dict.fromkeys(matrices)
        if matrix.free and matrix.free <= set(goal.symbols) and any(part.op == "add" for part in subterms(matrix))
    ]


def _with_a_null_vector(solver: HypothesisSolver, matrix: Term, sizes: dict[str, int]) -> Iterator[Batch]:
    height, width = shape(matrix)
    tall, length = (matrix, width) if height.data >= width.data else (matrix.T, height)
    null = var(f"{AUXILIARY}null", length, ONE)
    return solver.solved(sizes, [tall @ null, inner(null, null) - 1], {null.data: int(length.data)})
