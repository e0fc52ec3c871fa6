"""Accepting the prover's certificate: the core replays it, and a derivation is written for the reader."""

from __future__ import annotations

from typing import Any

from proofcheck.core.certificates import decode, replay, spelled_out
from proofcheck.core.lowering import Sequent
from proofcheck.core.terms import require
from proofcheck.display.proofs import derivation


def accept(certificate: dict[str, Any], goal: Sequent) -> dict[str, Any]:
    """The `lines` of the derivation and the `hypotheses` that it uses. Raises `Rejected`."""
    stored = decode(certificate)
    require(stored.goal == spelled_out(goal), "it is the certificate of another claim")
    return derivation(stored.goal, stored.proof, replay(stored))
