"""An irrational value of bound symbols at which a statement holds, as `exists(t, t ** 2 == 2)` needs."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from proofcheck.budgets.evidence import Irrational
from proofcheck.core.terms import Term
from proofcheck.numbers.system import Unable, entrywise
from proofcheck.numbers.values import TRUE
from proofcheck.ops.irrational.demands import ways
from proofcheck.ops.irrational.point import Point, depends_on_a_choice
from proofcheck.ops.irrational.proposing import proposals
from proofcheck.ops.irrational.solving import Solver
from proofcheck.ops.registry import Evaluation


def has_solution(evaluate: Evaluation, unknown: Mapping[str, tuple[int, ...]], statement: Term) -> bool:
    """True only if values of the unknown matrices were found at which the lowered statement certainly holds.

    The evaluator is certified, and holds one instance of the other symbols.
    """
    if sum(height * width for height, width in unknown.values()) > Irrational.UNKNOWNS or depends_on_a_choice(
        statement
    ):
        return False
    try:
        known = {slot: entrywise(float, array).astype(float) for slot, array in evaluate.values.items()}
    except OverflowError:
        return False
    for demands in ways(evaluate, [statement]):
        solver = Solver(evaluate, known, unknown, demands, np.random.default_rng(0))
        for solution in solver.solutions(Irrational.STARTS_FOR_EXISTS, most=1) if demands.zero else ():
            for values, point in proposals(evaluate, unknown, solution, demands.equations()):
                if _holds(evaluate.restarted(evaluate.system, values), point, statement):
                    return True
    return False


def _holds(rational: Evaluation, point: Point | None, statement: Term) -> bool:
    with suppress(Unable):  # There may be no such point.
        evaluate = rational if point is None else point.exactly(rational)
        return bool(evaluate(statement).outcome()[0] == TRUE)
    return False
