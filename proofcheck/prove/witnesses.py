"""The values that a claim offers for its `exists`. They only guide the prover."""

from __future__ import annotations

from proofcheck.core.elaboration import translated
from proofcheck.core.lowering import Sequent, completed
from proofcheck.core.signature import lower
from proofcheck.core.terms import Term, subterms


def witnesses(goal: Sequent) -> list[Term]:
    """Those of the conclusion, in the kernel's words."""
    conclusion, _ = completed(lower(goal.statement), [lower(hypothesis) for hypothesis in goal.given])
    return [translated(part.args[1]) for part in subterms(conclusion) if part.op == "witnessed"]
