"""How a search for a proof ended."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import Any

from proofcheck.prove.facts import Fact
from proofcheck.semantics.goal import Goal


class Status(Enum):
    FOUND = "found"
    """There is a proof, which the kernel has still to accept."""
    OUT_OF_BUDGET = "out of budget"
    """The work ran out, for the whole search or for one of its methods."""
    NOTHING_FOUND = "nothing found"
    """Every method ran to its end. More work would not help, but a lemma might."""
    UNSUPPORTED = "unsupported"
    """The claim cannot be put in the kernel's words, so nothing was tried."""


@dataclass(frozen=True)
class Outcome:
    """A fault in the prover is no outcome: it is raised."""

    status: Status
    reason: str = ""
    """Why there is no proof, as a phrase for people."""
    work: int = 0
    """The units of the budget that were used."""
    fact: Fact | None = None
    """The formula with its proof, if one was found."""
    certificate: dict[str, Any] | None = None
    """The stored form of that proof, if a claim was asked for and not a bare formula."""
    premises: tuple[Goal, ...] = ()
    """The claims that the certificate takes for true."""
