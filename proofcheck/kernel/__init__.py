"""Checks a proof against a formula, in exact arithmetic and without search. It imports `terms` alone.

Read in this order: `formulas`, `sizes`, `words`, `sums`, `definitions`, `normal`, `rules`, and the table in `axioms`.

Every operation has a value everywhere here (`docs/proofs.md` lists the conventions, such as 1 / 0 = 0), so the normal
form needs no side conditions. The axioms carry them as premises.
"""

from proofcheck.kernel.formulas import Rejected
from proofcheck.kernel.rules import check

__all__ = ["Rejected", "check"]
