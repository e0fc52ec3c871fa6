"""Accepting the prover's certificate: the core replays it, and a derivation is written for the reader."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from proofcheck.core.certificates import decode, replay
from proofcheck.core.lowering import Sequent
from proofcheck.core.spelling_out import spelled_out
from proofcheck.core.terms import Term, require
from proofcheck.display.proofs import derivation, without_lines


def accept(
    certificate: dict[str, Any],
    goal: Sequent,
    premises: Sequence[Sequent] = (),
    lemmas: Sequence[Sequent] = (),
    names: Mapping[Term, str] | None = None,
) -> dict[str, Any]:
    """The `lines` of the derivation and the `hypotheses` that it uses. Raises `Rejected`.

    The `lemmas` that the prover was offered, and the author's `names` for parts of the goal, only serve the reader.
    """
    stored = decode(certificate)
    require(stored.goal == spelled_out(goal), "it is the certificate of another claim")
    require(stored.premises == tuple(map(spelled_out, premises)), "it rests on other premises")
    context = replay(stored)
    require(not premises or stored.proof.op == "suppose", "it does not start from its premises")
    try:
        return derivation(stored, context, goal, lemmas, names or {})
    except Exception as error:  # The kernel has accepted it, and nothing rests on the lines.
        return without_lines(goal, error)
