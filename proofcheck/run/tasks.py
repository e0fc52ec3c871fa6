"""What a worker process does. It keeps each file that it has loaded."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proofcheck.cache.store import OFF, store_in, users_store
from proofcheck.errors import WrongCall
from proofcheck.judge.checking import examine, status_of
from proofcheck.judge.digests import goal_digest
from proofcheck.judge.proving import Proofs
from proofcheck.judge.result import Result
from proofcheck.language.claims import Claim
from proofcheck.language.latex.kinds import is_paper
from proofcheck.language.latex.limits import Refusal
from proofcheck.language.python.causes import cause
from proofcheck.language.slips import Slip
from proofcheck.language.text.reading import Reading, readings
from proofcheck.report.record import claim_record
from proofcheck.run.diagnosis import diagnose
from proofcheck.run.discovery import label
from proofcheck.run.loading import Loader
from proofcheck.run.locking import locked
from proofcheck.run.messages import Checked, Entry, Job, Listing, NoAnswer, Record, Typed

if TYPE_CHECKING:
    from proofcheck.run.papers import LoadedPaper

_LONGEST_OUTPUT = 4_000
_loader = cache(Loader)
_proofs = Proofs()
"""Many claims use the same lemmas, and a run proves each once."""


def ready(uses_cache: bool, shared: Path | None) -> None:
    """Its answer shows that the process has started. The workers of one run have a `shared` folder."""
    global _proofs
    if not uses_cache:
        os.environ[OFF] = "1"  # A claim file may call `check` itself.
    store = users_store()
    if shared is None:
        _proofs = Proofs(store)
    else:
        _proofs = Proofs(store or store_in(shared), alone=lambda key: locked(shared / key))


def listing(root: Path, file: Path, boundary: Path | None) -> Listing:
    if is_paper(file):
        try:
            return _paper(root, file, boundary).listing()
        except Refusal as refusal:
            place = {"paper": label(file, root), "file": refusal.file} if refusal.file else {"file": label(file, root)}
            return Listing(error=place | {"line": refusal.line, "message": str(refusal)})
    with _captured() as output:
        try:
            claims = _loader(root).claims(file)
            entries = [
                Entry(file, label(file, root), name, claim.line, claim.title, claim.expect, goal_digest(claim.goal))
                for name, claim in claims.items()
            ]
            found = Listing(entries, sources=_loader(root).sources(file))
        except BaseException as error:
            found = Listing(error=diagnose(error, file, root))
    found.printed = output.text()
    return found


def load(job: Job) -> None:
    _claim(job)


def check(job: Job, send_ahead: Callable[[Checked], None]) -> Checked:
    if job.entry.within:
        return _paper_of(job).check(job, _proofs)
    claim = _claim(job)
    with _captured() as output:

        def checked(result: Result) -> Checked:
            return Checked(_record(job, claim, result), output.text())

        result = examine(claim, job.options, _proofs, lambda early: send_ahead(checked(early)))
    return checked(result)


def analyse(job: Job) -> list[str]:
    from proofcheck.judge import analysis

    return analysis.analyse(_claim(job), job.options)


def shapes(typed: Typed) -> list[tuple[list[str], bool, tuple[str, ...]]]:
    """For each reading: the inferred shapes, whether they fit only with a size of 1, and how it takes each doubt."""
    return [(reading.shapes, reading.needs_size_one, reading.doubts) for reading in _readings(typed)]


def give_up(job: Job, reason: str, seconds: float) -> Checked:
    if job.entry.within:
        return _paper_of(job).give_up(job, reason, seconds)
    claim = _claim(job)
    return Checked(_record(job, claim, Result(claim.goal, "undecided", reason, seconds=seconds)))


def _record(job: Job, claim: Claim, result: Result) -> Record:
    entry, status = job.entry, status_of(claim, result)
    ids = _loader(job.root).ids
    return claim_record(claim, result, id=entry.id, name=entry.name, file=entry.file, status=status, ids=ids)


@cache
def _readings(typed: Typed) -> list[Reading]:
    try:
        return readings(typed.statement, typed.given, typed.shapes)
    except Slip as slip:
        raise WrongCall(slip.cause) from None


@cache
def _paper(root: Path, file: Path, boundary: Path | None) -> LoadedPaper:
    from proofcheck.run.papers import LoadedPaper  # A run of claim files need not load the reader.

    return LoadedPaper(root, file, boundary)


def _paper_of(job: Job) -> LoadedPaper:
    try:
        return _paper(job.root, job.entry.path, job.boundary)
    except Refusal as refusal:
        raise NoAnswer(f"the paper could not be read a second time: {refusal}") from refusal


def _claim(job: Job) -> Claim:
    if job.entry.within:
        return _paper_of(job).first_reading(job)
    if job.typed is not None:
        return _readings(job.typed)[job.typed.reading].claim
    try:
        with _captured():
            claims = _loader(job.root).claims(job.entry.path)
    except Exception as error:
        raise NoAnswer(f"its file did not load a second time: {cause(error)}") from error
    named = claims.get(job.entry.name)
    # A loop over a set makes the same claims in another order in each process.
    for claim in chain([named] if named else [], claims.values()):
        if goal_digest(claim.goal) == job.entry.digest:
            return claim
    if named is None:
        raise NoAnswer("its file changed during the run, or makes other claims each time it loads")
    return named


class _FirstBytes(io.BytesIO):
    """Keeps the start of what is written."""

    def write(self, data: Any) -> int:
        super().write(data[: max(0, _LONGEST_OUTPUT - self.tell())])
        return len(data)

    def close(self) -> None:
        """It stays open, to be read."""

    def text(self) -> str:
        return self.getvalue().decode("utf-8", "backslashreplace")


@contextmanager
def _captured() -> Iterator[_FirstBytes]:
    output = _FirstBytes()
    stream = io.TextIOWrapper(output, "utf-8", "backslashreplace", write_through=True)
    with redirect_stdout(stream), redirect_stderr(stream):
        yield output
