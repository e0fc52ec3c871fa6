"""Asking for a proof. The search proposes a certificate, and only the kernel's acceptance makes it one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import Any

from proofcheck.cache.store import Store
from proofcheck.core.terms import Rejected, Term
from proofcheck.judge.digests import digest, goal_digest
from proofcheck.judge.keeping import keep
from proofcheck.language.claims import Citation, Claim
from proofcheck.language.notation import plain_names
from proofcheck.search.evidence.doubts import Doubt, disagreement
from proofcheck.semantics.goal import Goal

Turn = AbstractContextManager[object]
Proves = Callable[[Goal], bool]
"""Whether the prover finds a certificate of a goal, and the kernel accepts it."""


@dataclass(frozen=True, eq=False)
class Task:
    goal: Goal
    lemmas: tuple[Task, ...] = ()
    """They are never assumed: only the certificates of those that are proved themselves are passed on."""
    citations: tuple[Citation, ...] = ()
    names: tuple[tuple[Term, str], ...] = ()
    """The author's, in which the proof is shown."""
    general: tuple[Task, ...] = ()
    """Lemmas that the author did not write, and that the proof does not name: the same claim with free sizes."""

    @cached_property
    def digest(self) -> str:
        """Each line holds all lines before it, so comparing two tasks part by part would double with every line."""
        citations = [(citation.name, citation.values) for citation in self.citations]
        lemmas = [[lemma.digest for lemma in some] for some in (self.lemmas, self.general)]
        return digest(goal_digest(self.goal), self.goal.keeps_quantifiers, lemmas, citations, self.names)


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
    premises: tuple[int, ...] = ()
    """Of those that were offered, the places of the ones that a conditional proof takes for true."""
    work: int = 0
    """In the prover's units."""


class Proofs:
    """The attempts made so far, so that a lemma is proved once. An attempt depends on its task alone.

    Processes share them through the `store`. Within `alone(key)`, no other process of the run makes that attempt.
    """

    def __init__(
        self, store: Store | None = None, alone: Callable[[str], Turn] = nullcontext, share: float = 1
    ) -> None:
        self.store, self._alone, self.share = store, alone, share
        self._attempts: dict[str, Attempt] = {}
        self.passing: dict[Claim, bool] = {}
        """The claims that were checked because a conditional proof rests on them."""

    def with_a_share(self, share: float) -> Proofs:
        """Of the prover's usual budget."""
        return Proofs(self.store, self._alone, share)

    def attempt(self, task: Task, premises: tuple[Task, ...] = ()) -> Attempt:
        key = digest(task.digest, [premise.digest for premise in premises], self.share)
        if (known := self._known(key)) is not None:
            return known
        with self._alone(key):
            return self._known(key) or self._remembered(key, self._attempted(task, premises))

    def conditional(self, task: Task, premises: tuple[Task, ...]) -> tuple[dict[str, Any] | None, list[Task]]:
        """A proof that takes some of the premises for true, and those that it takes."""
        attempt = self.attempt(task, premises)
        return attempt.proof if attempt.premises else None, [premises[place] for place in attempt.premises]

    def _known(self, key: str) -> Attempt | None:
        if key not in self._attempts and self.store is not None and (kept := self.store.get(key)) is not None:
            self._attempts[key] = Attempt(**kept | {"premises": tuple(kept["premises"]), "refusals": ()})
        return self._attempts.get(key)

    def _remembered(self, key: str, attempt: Attempt) -> Attempt:
        self._attempts[key] = attempt
        if self.store is not None and not attempt.refusals:
            keep(self.store, key, vars(attempt))
        return attempt

    def _attempted(self, task: Task, premises: tuple[Task, ...]) -> Attempt:
        # The prover and its solvers load only when a proof is wanted.
        from proofcheck.certificates.acceptance import accept
        from proofcheck.prove.entry import prove

        start = perf_counter()
        refusals: list[Doubt] = []

        def lemmas() -> Iterator[dict[str, Any]]:
            """They are proved only if the prover asks for them, and their time is their own."""
            nonlocal start
            for attempt in map(self.attempt, (*task.lemmas, *task.general)):
                refusals.extend(doubt for doubt in attempt.refusals if doubt not in refusals)
                if attempt.proof:
                    yield attempt.proof["certificate"]
            start = perf_counter()

        outcome = prove(task.goal, lemmas(), task.citations, [premise.goal for premise in premises], self.share)
        certificate = outcome.certificate
        if certificate is None:
            return Attempt(refusals=tuple(refusals), obstacle=outcome.reason, work=outcome.work)
        try:
            offered = [lemma.goal for lemma in task.lemmas]
            accepted = accept(certificate, task.goal, outcome.premises, offered, dict(task.names))
        except Rejected as error:
            refusals.append(disagreement(f"the kernel refuses the prover's certificate ({error})"))
            return Attempt(refusals=tuple(refusals))
        proof = {"certificate": certificate, **accepted, "seconds": round(perf_counter() - start, 4)}
        used = tuple(place for place, premise in enumerate(premises) if premise.goal in outcome.premises)
        return Attempt(proof, tuple(refusals), premises=used, work=outcome.work)
