"""The commands that look at claims without writing a report: `try`, `list` and `show`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from proofcheck.cli import COULD_NOT_RUN
from proofcheck.cli.interrupts import stop_on_signal
from proofcheck.cli.output import echo, say
from proofcheck.cli.terminal import counted, load, no_claims, show_printed
from proofcheck.display.printable import printable
from proofcheck.errors import WrongCall
from proofcheck.judge.result import Options
from proofcheck.report.plain import describe
from proofcheck.run.discovery import find
from proofcheck.run.messages import Entry, Job, Limits, NoAnswer, Typed
from proofcheck.run.pool import usable_cores
from proofcheck.run.session import Session
from proofcheck.run.worker import Worker

_TYPED_ENTRY = Entry(Path("try.py"), "try.py", name="claim", line=1, title="", expect=None, digest="")
"""A typed statement is in no file, but its record needs an id."""


def try_statement(
    statement: str, given: tuple[str, ...], shapes: tuple[str, ...], options: Options, limits: Limits
) -> int:
    typed = Typed(statement, given, shapes)
    with stop_on_signal() as stop, closing(Worker(limits, stop)) as worker:
        try:
            readings = worker.read("shapes", typed)
        except NoAnswer as cause:
            raise WrongCall(f"the statement could not be read: {cause}") from None
        records = []
        for place in range(len(readings)):
            records.append(worker.check(Job(Path(), _TYPED_ENTRY, options, replace(typed, reading=place))).record)
            if records[-1]["status"] == "pass":
                break
    # A formula fails only if each of its readings does.
    chosen = min(
        range(len(records)), key=lambda k: (records[k]["status"] != "pass", records[k]["verdict"] != "undecided")
    )
    (inferred, needs_size_one, doubts), record = readings[chosen], records[chosen]
    if inferred:
        say(f"Shapes: {', '.join(inferred)}")
    if needs_size_one:
        say("They fit only if a size is 1. Capitals are matrices and small letters vectors or scalars; see --shape.")
    if len(readings) > 1:
        say(f"Reading {chosen + 1} of {len(readings)}: {'; '.join(doubts)}")
    echo(describe(record | {"name": "", "file": "", "line": None, "symbols": []}))
    return int(record["status"] == "fail")


def list_claims(paths: Sequence[Path], text: str | None, boundary: Path | None) -> int:
    with loaded(paths, boundary, Options(), Limits()) as session:
        entries = session.matching(text)
    is_one_paper = len(session.found.files) == 1 and bool(session.papers)
    names = [printable(entry.name if is_one_paper else entry.id) for entry in entries]
    width = max(map(len, names), default=0)
    for name, entry in zip(names, entries, strict=True):
        known = f" (known to be {'false' if entry.expect == 'refuted' else entry.expect})" if entry.expect else ""
        echo(f"{name.ljust(width)}  {printable(entry.title + known).strip()}".rstrip())
    say(f"{counted(len(entries), 'link' if is_one_paper else 'claim')} in {session.found.origin}", err=True)
    return COULD_NOT_RUN if session.errors else 0


def show(name: str, paths: Sequence[Path], boundary: Path | None, options: Options, limits: Limits) -> int:
    with loaded(paths, boundary, options, limits) as session:
        job = session.job(session.named(name))
        worker = session.pool.worker_for(job.entry.path)
        checked = worker.check(job)
        show_printed(job.entry.id, checked.printed)
        echo(describe(checked.record))
        if checked.record["status"] == "pass" and not job.entry.within:
            try:
                findings = worker.ask("analyse", job)
            except NoAnswer as cause:
                findings = [f"The hypotheses and constants were not examined: {cause}"]
            if findings:
                say("")
            for line in findings:
                say(line)
    return COULD_NOT_RUN if session.errors else int(checked.record["status"] == "fail")


@contextmanager
def loaded(paths: Sequence[Path], boundary: Path | None, options: Options, limits: Limits) -> Iterator[Session]:
    with stop_on_signal() as stop, Session(find(paths, boundary), options, limits, usable_cores(), stop) as session:
        load(session)
        if stop.is_set():
            raise KeyboardInterrupt
        if not session.entries and not session.errors:
            raise WrongCall(no_claims(session.found))
        yield session
