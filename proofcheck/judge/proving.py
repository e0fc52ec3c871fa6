"""Asking for a proof. The search proposes a certificate, and only the kernel's acceptance makes it one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from time import perf_counter
from typing import Any

from proofcheck.language.claims import Claim
from proofcheck.semantics.goal import Goal


@dataclass(frozen=True)
class Task:
    goal: Goal
    lemmas: tuple[Task, ...] = ()
    """They are never assumed: only the certificates of those that are proved themselves are passed on."""

    @cached_property
    def _hash(self) -> int:
        return hash((self.goal, self.lemmas))

    def __hash__(self) -> int:
        # Each line holds all lines before it, so hashing afresh would double in cost with every line.
        return self._hash


def tasks(claim: Claim, known: dict[Claim, list[Task]] | None = None) -> list[Task]:
    """One for each line of a claim. Each may use the lines before it and the claims named in `uses`."""
    known = {} if known is None else known
    if claim not in known:
        used = [task for lemma in claim.uses for task in tasks(lemma, known)]
        lines: list[Task] = []
        for goal in claim.goal.lines() or [claim.goal]:
            lines.append(Task(goal, (*used, *lines)))
        known[claim] = lines
    return known[claim]


@lru_cache(maxsize=512)
def proof(task: Task) -> dict[str, Any] | None:
    # The prover and its solvers load only when a proof is wanted.
    from proofcheck.certificates import Rejected, accept
    from proofcheck.prove import prove

    start = perf_counter()

    def lemmas() -> Iterator[dict[str, Any]]:
        """They are proved only if the prover asks for them, and their time is their own."""
        nonlocal start
        yield from (found["certificate"] for found in map(proof, task.lemmas) if found)
        start = perf_counter()

    certificate = prove(task.goal, lemmas())
    if certificate is None:
        return None
    try:
        accepted = accept(certificate, task.goal)
    except Rejected:
        return None
    return {"certificate": certificate, **accepted, "seconds": round(perf_counter() - start, 4)}
