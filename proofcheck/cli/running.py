"""`proofcheck run`, once or on every save."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from threading import Thread

from proofcheck.cli import COULD_NOT_RUN, INTERRUPTED
from proofcheck.cli.interrupts import stop_on_signal
from proofcheck.cli.output import echo, say
from proofcheck.cli.terminal import Table, counted, load, no_claims, summary
from proofcheck.errors import WrongCall
from proofcheck.judge.result import Options
from proofcheck.report import document
from proofcheck.run import writing
from proofcheck.run.cluster import Cluster, ClusterLost
from proofcheck.run.discovery import find
from proofcheck.run.messages import Entry, Limits
from proofcheck.run.pool import usable_cores
from proofcheck.run.replay import stored_counterexamples
from proofcheck.run.session import Session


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
        connection = nullcontext() if self.scheduler is None else closing(Cluster(self.scheduler, self.limits))
        with connection as cluster, stop_on_signal() as stop:
            session = Session(found, self.options, self.limits, self.jobs or usable_cores(), stop, replay)
            return self._watch(session, cluster) if self.watch else self._once(session, cluster)

    def _watch(self, session: Session, cluster: Cluster | None) -> int:
        from proofcheck.cli.watching import saves

        def matters(path: Path) -> bool:
            is_python = path.suffix.lower() == ".py" and not path.name.startswith(".")
            return path in session.sources or (is_python and (recursive or bool(session.errors)))

        def folders() -> set[Path]:
            beside = {path.parent for path in session.sources | {*session.found.paths} if path.is_file()}
            return beside | {path for path in session.found.paths if path.is_dir()}

        recursive = any(path.is_dir() for path in session.found.paths)
        with session:
            session.load()
        while not session.stop.is_set():
            watched = folders()
            for _ in saves(watched or {session.found.root}, recursive, matters, session.stop):
                try:
                    session.found = find(self.paths)
                    session.forget_changed()
                    self._once(session, cluster)
                except (WrongCall, OSError) as error:
                    say(f"Error: {error}", err=True)
                if session.stop.is_set() or not folders() <= watched:
                    break
                echo("Watching for changes; Ctrl-C stops.\n")
        return INTERRUPTED

    def _once(self, session: Session, cluster: Cluster | None) -> int:
        cut_short = None
        say(f"Checking {session.found.origin}: {counted(len(session.found.files), 'file')}")
        with session:
            load(session)
            entries, checker = session.matching(self.text), None
            if cluster is not None:
                session.pool.release()
                checker = partial(cluster.checks, sources=session.sources, stop=session.stop)
                if entries and not cluster.has_workers():
                    say(f"Waiting for a worker; start one with `dask worker {self.scheduler}`", err=True)
            # Loading the templates takes as long as a typical claim, so it is done while the workers are busy.
            blank = document.build([], [], options=self.options, origin="", partial=None)
            Thread(target=document.files, args=[blank]).start()
            known = [(entry, session.results[entry]) for entry in entries if entry in session.results]
            try:
                Table(entries).fill(chain(known, session.check(entries, checker)))
            except ClusterLost as error:
                cut_short = str(error)
        return self._conclude(session, entries, cut_short)

    def _conclude(self, session: Session, entries: list[Entry], cut_short: str | None) -> int:
        found, errors = session.found, session.errors
        records = [session.results[entry].record for entry in entries if entry in session.results]
        unfinished = len(records) < len(entries) or len(session.listings) < len(found.files)
        reasons = [] if self.text is None else [f"only the claims that match -k {self.text}"]
        if unfinished:
            reasons.append(f"{cut_short or 'interrupted'} after {len(records)} of {counted(len(entries), 'claim')}")
        why_partial = "; ".join(reasons) or None

        echo("")
        if records or (errors and not unfinished):
            report = document.build(records, errors, options=self.options, origin=found.origin, partial=why_partial)
            try:
                writing.write(self.out, document.files(report))
            except OSError as error:
                cause = error.strerror or error
                raise WrongCall(f"the report could not be written to {self.out}: {cause}") from error
            say(f"Report: {self.out / 'index.html'}")
        elif not unfinished:
            raise WrongCall(no_claims(found))
        else:
            say(f"No claim from {found.origin} was checked, and no report written: {cut_short or 'interrupted'}")
            return COULD_NOT_RUN if cut_short else INTERRUPTED
        notes = [summary(records)]
        if errors:
            notes.append(f"{counted(len(errors), 'file')} did not load")
        if why_partial:
            notes.append(f"partial: {why_partial}")
        say(f"{counted(len(records), 'claim')} from {found.origin}: {'; '.join(notes)}")
        if unfinished and not cut_short:
            return INTERRUPTED
        return COULD_NOT_RUN if errors or unfinished else int(any(record["status"] == "fail" for record in records))
