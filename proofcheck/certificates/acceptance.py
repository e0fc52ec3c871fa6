"""Accepting the prover's certificate: the core replays it, and a derivation is written for the reader."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from proofcheck.core.certificates import decode, replay, spelled_out
from proofcheck.core.lowering import Sequent
from proofcheck.core.terms import require
from proofcheck.display.proofs import derivation


def accept(certificate: dict[str, Any], goal: Sequent, premises: Sequence[Sequent] = ()) -> dict[str, Any]:
    """The `lines` of the derivation and the `hypotheses` that it uses. Raises `Rejected`."""
    stored = decode(certificate)
    require(stored.goal == spelled_out(goal), "it is the certificate of another claim")
    require(stored.premises == tuple(map(spelled_out, premises)), "it rests on other premises")
    context, proof = replay(stored), stored.proof
    if premises:
        require(proof.op == "suppose", "it does not start from its premises")
        context, proof = context.assuming(proof.args[0]), proof.args[1]
    return derivation(stored.goal, proof, context)
