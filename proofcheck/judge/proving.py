"""Asking for a proof. The search proposes a certificate, and only the kernel's acceptance makes it one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import Any

from proofcheck.budgets.prover import Prover
from proofcheck.core.terms import Rejected, Term
from proofcheck.language.claims import Citation, Claim
from proofcheck.language.notation import plain_names
from proofcheck.prove.patience import OutOfPatience, Patience
from proofcheck.search.evidence.doubts import Doubt, disagreement
from proofcheck.semantics.goal import Goal

Proves = Callable[[Goal], bool]
"""Whether the prover finds a certificate of a goal, and the kernel accepts it."""


@dataclass(frozen=True)
class Task:
    goal: Goal
    lemmas: tuple[Task, ...] = ()
    """They are never assumed: only the certificates of those that are proved themselves are passed on."""
    citations: tuple[Citation, ...] = ()
    names: tuple[tuple[Term, str], ...] = ()
    """The author's, in which the proof is shown."""

    @cached_property
    def _hash(self) -> int:
        return hash((self.goal, self.lemmas, self.citations))

    def __hash__(self) -> int:
        # Each line holds all lines before it, so hashing afresh would double in cost with every line.
        return self._hash


def tasks(claim: Claim, known: dict[Claim, list[Task]] | None = None) -> list[Task]:
    """One for each line of a claim. Each may use the lines before it and the claims named in `uses`."""
    known = {} if known is None else known
    if claim not in known:
        used = [task for lemma in claim.uses for task in tasks(lemma, known)]
        lines: list[Task] = []
        names = tuple(plain_names(claim.goal, claim.parts).items())
        for goal in claim.goal.lines() or [claim.goal]:
            lines.append(Task(goal, (*used, *lines), claim.citations, names))
        known[claim] = lines
    return known[claim]


@dataclass(frozen=True)
class Attempt:
    proof: dict[str, Any] | None = None
    """As `Result.proof` describes it."""
    refusals: tuple[Doubt, ...] = ()
    """The kernel's refusals of the prover's own certificates, those of lemmas too. Each is a fault of ours."""
    obstacle: str = ""
    """Why the prover found nothing."""
    premises: tuple[Goal, ...] = ()
    """Those that a conditional proof takes for true."""
    work: int = 0
    """What the prover spent on it."""


class Proofs:
    """The attempts made so far, so that a lemma is proved once. An attempt depends on its task alone."""

    def __init__(self) -> None:
        self._attempts: dict[Task, Attempt] = {}
        self.passing: dict[Claim, bool] = {}
        """The claims that were checked because a conditional proof rests on them."""

    def attempt(self, task: Task) -> Attempt:
        if task not in self._attempts:
            self._attempts[task] = self._attempted(task)
        return self._attempts[task]

    def quick_attempt(self, task: Task, work: int = Prover.QUICK_WORK) -> Attempt | None:
        """The same attempt, if the prover ends within that much work. Its lemmas take what they need."""
        if task not in self._attempts:
            with suppress(OutOfPatience):
                self._attempts[task] = self._attempted(task, work=work)
        attempt = self._attempts.get(task)
        return attempt if attempt is not None and attempt.work <= work else None

    def conditional(self, task: Task, premises: tuple[Task, ...]) -> tuple[dict[str, Any] | None, list[Task]]:
        """A proof that takes some of the premises for true, and those that it takes."""
        attempt = self._attempted(task, tuple(premise.goal for premise in premises))
        used = [premise for premise in premises if premise.goal in attempt.premises]
        return attempt.proof if used else None, used

    def _attempted(self, task: Task, premises: tuple[Goal, ...] = (), work: float = math.inf) -> Attempt:
        # The prover and its solvers load only when a proof is wanted.
        from proofcheck.certificates.acceptance import accept
        from proofcheck.prove.entry import prove

        start = perf_counter()
        refusals: list[Doubt] = []

        def lemmas() -> Iterator[dict[str, Any]]:
            """They are proved only if the prover asks for them, and their time is their own."""
            nonlocal start
            for attempt in map(self.attempt, task.lemmas):
                refusals.extend(doubt for doubt in attempt.refusals if doubt not in refusals)
                if attempt.proof:
                    yield attempt.proof["certificate"]
            start = perf_counter()

        patience = Patience(work)
        outcome = prove(task.goal, lemmas(), task.citations, premises, patience)
        certificate = outcome.certificate
        if certificate is None:
            return Attempt(refusals=tuple(refusals), obstacle=outcome.reason, work=patience.spent)
        try:
            offered = [lemma.goal for lemma in task.lemmas]
            accepted = accept(certificate, task.goal, outcome.premises, offered, dict(task.names))
        except Rejected as error:
            refusals.append(disagreement(f"the kernel refuses the prover's certificate ({error})"))
            return Attempt(refusals=tuple(refusals), work=patience.spent)
        proof = {"certificate": certificate, **accepted, "seconds": round(perf_counter() - start, 4)}
        return Attempt(proof, tuple(refusals), premises=outcome.premises, work=patience.spent)
