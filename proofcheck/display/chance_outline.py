"""A proof about random quantities as one would write it by hand.

Most of such a proof shows that expectations converge, or moves a factor out of one. Those steps get no line. What is
left are the hypotheses, the relation at one outcome, what taking expectations makes of it, and the values of moments.
"""

from __future__ import annotations

from functools import cached_property

from proofcheck.budgets.shown_proofs import ShownProof
from proofcheck.core.symbols import is_random
from proofcheck.core.terms import subterms
from proofcheck.display.kernel_terms import is_bookkeeping
from proofcheck.display.proof_outline import Outline, Support
from proofcheck.display.proof_steps import Kind, Step

_ROUTINE = ("linearity", "known", "indicator", "inverse", "abs", "sqrt", "positive_factor", "last_term")
_RULES = ("averaging", "tower", "factoring", "irrelevant", "identical", "moments")
"""These are named as the reason of the line that uses them."""


class ChanceOutline(Outline):
    @cached_property
    def _averaged(self) -> set[Step]:
        """The relations at one outcome of which expectations are taken."""
        found: set[Step] = set()
        for step in reversed(self.steps):
            if step.theorem == "averaging" or (step in found and step.kind in (Kind.BOTH, Kind.RESTATED)):
                found.update(step.sources)
        return found

    def _is_routine(self, step: Step) -> bool:
        name = step.theorem
        return name in _ROUTINE or (name == "averaging" and step.formula.op == "eq") or super()._is_routine(step)

    def _is_aside(self, step: Step) -> bool:
        return (is_bookkeeping(step.formula) and step not in self._ends) or super()._is_aside(step)

    def _is_worth_opening(self, step: Step) -> bool:
        supposed = [opening.formula for block in step.blocks for opening in block.openings]
        return not any(map(is_bookkeeping, supposed)) and super()._is_worth_opening(step)

    def _support(self, step: Step) -> Support:
        return Support([], []) if is_bookkeeping(step.formula) and step not in self._ends else super()._support(step)

    def _deserves_a_line(self, step: Step, found: Support) -> bool:
        formula = step.formula
        if step.kind is Kind.COMPUTED:
            return step in self.steps[-1].sources and super()._deserves_a_line(step, found)
        if any(part.op == "agrees" for part in subterms(formula)):
            return False
        if step.theorem in _RULES or not (step.kind is Kind.CLAIM or any(map(is_random, formula.free))):
            return False
        if step.kind is Kind.COMBINED and formula is not self._wanted:
            is_derived = any(line.step.kind is not Kind.GIVEN for line in found.lines)
            if step in self._averaged and formula.op != "eq" and self._grain == 1 and is_derived:
                return self._fits(formula, ShownProof.LONGEST_LINE)
            has_rules = any(reason.theorem in _RULES for reason in found.reasons)
            is_moment = formula.op == "eq" and formula.args[0].op == "expectation"
            if not (has_rules and is_moment if formula.op == "eq" else has_rules or step in self._averaged):
                return False
        return super()._deserves_a_line(step, found)
