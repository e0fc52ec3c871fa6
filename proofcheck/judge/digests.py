"""Digests of what a result depends on. No name, title or place of a claim goes into them."""

from __future__ import annotations

from proofcheck.core.lowering import Sequent
from proofcheck.core.terms import fingerprint


def goal_digest(goal: Sequent) -> str:
    """It seeds the search, so a claim keeps its instances wherever it stands."""
    return "".join(map(fingerprint, (goal.statement, *goal.given)))
