"""`proofcheck run`, once or on every save."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from proofcheck.cli.interrupts import INTERRUPTED, stop_on_signal
from proofcheck.cli.terminal import Table, counted, echo, from_here, say, show_error, show_printed, summary
from proofcheck.judge.result import Options
from proofcheck.report import document
from proofcheck.run import writing
from proofcheck.run.discovery import Found, find, label
from proofcheck.run.messages import Entry, Limits, WrongCall
from proofcheck.run.pool import usable_cores
from proofcheck.run.replay import stored_counterexamples
from proofcheck.run.session import Session

_MOST_NAMED = 5


@dataclass
class Run:
    paths: Sequence[Path]
    text: str | None
    out: Path
    jobs: int | None
    replay: Sequence[Path]
    watch: bool
    scheduler: str | None
    options: Options
    limits: Limits

    def carry_out(self) -> int:
        found = find(self.paths)
        writing.refuse_unfit(self.out)
        replay = stored_counterexamples(self.replay)
        with stop_on_signal() as stop:
            session = Session(found, self.options, self.limits, self.jobs or usable_cores(), stop, replay)
            return self._once(session)

    def _once(self, session: Session) -> int:
        found, cut_short = session.found, None
        with ExitStack() as stack:
            checker = None
            say(f"Checking {found.origin}: {counted(len(found.files), 'file')}")
            stack.enter_context(session)
            load(session)
            entries = session.matching(self.text)
            known = [(entry, session.results[entry]) for entry in entries if entry in session.results]
            Table(entries).fill(chain(known, session.check(entries, checker)))
        return self._conclude(session, entries, cut_short)

    def _conclude(self, session: Session, entries: list[Entry], cut_short: str | None) -> int:
        found, errors = session.found, session.errors
        records = [session.results[entry].record for entry in entries if entry in session.results]
        unfinished = len(records) < len(entries) or len(session.listings) < len(found.files)
        reasons = [f"only the claims that match -k {self.text}"] * (self.text is not None)
        reasons += [
            f"{cut_short or 'interrupted'} after {len(records)} of {counted(len(entries), 'claim')}"
        ] * unfinished
        partial = "; ".join(reasons) or None

        echo("")
        if records or (errors and not unfinished):
            report = document.build(records, errors, options=self.options, origin=found.origin, partial=partial)
            try:
                writing.write(self.out, document.files(report))
            except OSError as error:
                cause = error.strerror or error
                raise WrongCall(f"the report could not be written to {self.out}: {cause}") from error
            say(f"Report: {self.out / 'index.html'}")
        elif not unfinished:
            raise WrongCall(no_claims(found))
        notes = [summary(records), *[f"{counted(len(errors), 'file')} did not load"] * bool(errors)]
        notes += [f"partial: {partial}"] * bool(partial)
        say(f"{counted(len(records), 'claim')} from {found.origin}: {'; '.join(notes)}")
        if unfinished and not cut_short:
            return INTERRUPTED
        return 2 if errors or unfinished else int(any(record["status"] == "fail" for record in records))


def load(session: Session) -> None:
    """Load the files, and tell what happened on the way."""
    found = session.found
    if found.passed_over:
        names = [label(file, found.root) for file in found.passed_over[:_MOST_NAMED]]
        names += [f"{len(found.passed_over) - _MOST_NAMED} more"] * (len(found.passed_over) > _MOST_NAMED)
        say(f"Not run, since they do not import proofcheck: {', '.join(names)}")
    session.load()
    for file, listing in session.listings.items():
        show_printed(from_here(file), listing.printed)
        if listing.error:
            show_error(listing.error, found.root)


def no_claims(found: Found) -> str:
    return f"there are no claims in {found.origin}; `proofcheck new NAME` writes a first claim file"
