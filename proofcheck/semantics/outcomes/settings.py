"""What a claim with random symbols comes to, for one choice of explicit functions and of how its Gaussians depend."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.core.terms import Term, rewrite
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.models.translation import Modelled, lowered
from proofcheck.semantics.outcomes.normals import Integrated
from proofcheck.semantics.outcomes.sub_gaussian import by_boundedness


class Setting(NamedTuple):
    goal: Goal
    """Its random symbols, if it has any, have finitely many outcomes."""
    modelled: Modelled | None = None
    integrated: Integrated | None = None


def for_outcomes(claim: Goal) -> Goal:
    """Lowered, with bounded for sub-Gaussian. The mean of what is not random is that itself."""

    def rule(part: Term) -> Term:
        if part.op != "expectation" or part.args[1].op != "nothing":
            return part
        outcome, body = part.args[0].args
        return part if outcome in body.free else body

    goal = lowered(claim)
    return Goal(rewrite(goal.statement, rule), tuple(rewrite(by_boundedness(each), rule) for each in goal.given))
