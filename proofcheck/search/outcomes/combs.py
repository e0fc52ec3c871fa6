"""Noise at every step of a long run, with a number of outcomes that is only linear in its length.

At each step, a path that has had no noise yet jumps up or down, with a small probability. After its jump it has no
more. A rare large jump has the mean and the variance of a coin, so where few paths have jumped, the second moments
are nearly those of a run with a coin at every step.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from proofcheck.core.meaning.arithmetic import ones
from proofcheck.core.meaning.entrywise import abs_
from proofcheck.core.meaning.structure import beside
from proofcheck.core.terms import ONE, Term
from proofcheck.search.outcomes.plans import DistributionPlan, nonzero

_ODDS = 32
"""Against any jump, times a draw."""


class Comb:
    def __init__(self, plan: DistributionPlan, steps: int) -> None:
        self.plan, self.jumps = plan, 2 * steps

    @cached_property
    def _die(self) -> int:
        """It has a face for each jump, and a last one for none."""
        calm = _ODDS * self.jumps * nonzero(abs_(self.plan.draw(1, 1)))
        return self.plan.new_die(self.jumps + 1, beside(ones(1, self.jumps), calm) / (self.jumps + calm))

    def tooth(self, step: int) -> Term:
        """A slot that is 1 or -1 where the path jumps at that step, and else 0."""
        signs = np.zeros((1, self.jumps + 1), dtype=int)
        signs[0, 2 * step : 2 * step + 2] = 1, -1
        return self.plan.new_slot((ONE, ONE), [self._die], self.plan.constant(signs))
