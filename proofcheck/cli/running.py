"""`proofcheck run`, once or on every save."""

from __future__ import annotations

from collections import deque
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
from proofcheck.cli.places import place_of, show_finding, show_for_review
from proofcheck.cli.terminal import Table, counted, load, no_claims, summary
from proofcheck.errors import WrongCall
from proofcheck.judge.result import Options
from proofcheck.language.latex.kinds import is_paper
from proofcheck.report import document, findings
from proofcheck.report.paper_view import PaperView
from proofcheck.run import writing
from proofcheck.run.cluster import Cluster, ClusterLost
from proofcheck.run.discovery import find
from proofcheck.run.messages import Entry, Limits
from proofcheck.run.pool import usable_cores
from proofcheck.run.replay import stored_counterexamples
from proofcheck.run.session import Session

_WATCHED = (".py", ".tex", ".sty", ".cls")
"""While a file does not load, nobody knows which others it reads, and a save of any such file is worth a new try."""


@dataclass
class Run:
    paths: Sequence[Path]
    text: str | None
    out: Path
    jobs: int | None
    replay: Sequence[Path]
    watch: bool
    scheduler: str | None
    boundary: Path | None
    format: str
    options: Options
    limits: Limits

    def carry_out(self) -> int:
        found = find(self.paths, self.boundary)
        if self.watch and self.format != "text":
            raise WrongCall(f"--format {self.format} gives the findings of one run, and does not go with --watch")
        writing.refuse_unfit(self.out)
        replay = stored_counterexamples(self.replay)
        connection = nullcontext() if self.scheduler is None else closing(Cluster(self.scheduler, self.limits))
        with connection as cluster, stop_on_signal() as stop:
            session = Session(found, self.options, self.limits, self.jobs or usable_cores(), stop, replay)
            return self._watch(session, cluster) if self.watch else self._once(session, cluster)

    def _watch(self, session: Session, cluster: Cluster | None) -> int:
        from proofcheck.cli.watching import saves

        def matters(path: Path) -> bool:
            is_ours = path.suffix.lower() in _WATCHED and not path.name.startswith(".")
            is_new_claim_file = is_ours and recursive and path.suffix.lower() == ".py"
            is_named = path in session.sources or path in session.found.files
            return is_named or is_new_claim_file or (is_ours and bool(session.errors))

        def folders() -> set[Path]:
            beside = {path.parent for path in session.sources | {*session.found.paths} if not path.is_dir()}
            beside = {folder for folder in beside if folder.is_dir()}
            return beside | {path for path in session.found.paths if path.is_dir()}

        recursive = any(path.is_dir() for path in session.found.paths)
        with session:
            session.load()
        while not session.stop.is_set():
            watched = folders()
            for _ in saves(watched or {session.found.root}, recursive, matters, session.stop):
                try:
                    session.found = find(self.paths, self.boundary)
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
        self._tell(f"Checking {session.found.origin}: {counted(len(session.found.files), 'file')}")
        with session:
            self._load(session)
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
            results = chain(known, session.check(entries, checker))
            try:
                if self.format == "text":
                    Table(entries, session.found.root).fill(results)
                else:
                    deque(results, maxlen=0)
            except ClusterLost as error:
                cut_short = str(error)
        return self._conclude(session, entries, cut_short)

    def _tell(self, words: str) -> None:
        """In the other formats, the standard output holds the findings alone."""
        say(words, err=self.format != "text")

    def _load(self, session: Session) -> None:
        """The other formats print nothing of the author's unescaped, since GitHub obeys commands in any output."""
        if self.format != "text":
            session.load()
            return
        load(session)
        for paper in session.papers if self.text is None else ():
            for finding in findings.of_reading(paper):
                show_finding(finding, session.found.root)

    def _conclude(self, session: Session, entries: list[Entry], cut_short: str | None) -> int:
        found, errors = session.found, session.errors
        records = [session.results[entry].record for entry in entries if entry in session.results]
        unfinished = len(records) < len(entries) or len(session.listings) < len(found.files)
        reasons = [] if self.text is None else [f"only the claims that match -k {self.text}"]
        if unfinished:
            reasons.append(f"{cut_short or 'interrupted'} after {len(records)} of {counted(len(entries), 'claim')}")
        why_partial = "; ".join(reasons) or None

        self._tell("")
        if records or ((errors or session.papers) and not unfinished):
            report = document.build(
                records, errors, options=self.options, origin=found.origin, partial=why_partial, papers=session.papers
            )
            if self.format != "text":
                show_for_review(report, found.root, self.format)
            try:
                writing.write(self.out, document.files(report))
            except OSError as error:
                cause = error.strerror or error
                raise WrongCall(f"the report could not be written to {self.out}: {cause}") from error
            self._tell(f"Report: {self.out / 'index.html'}")
        elif not unfinished:
            raise WrongCall(no_claims(found))
        else:
            self._tell(f"No claim from {found.origin} was checked, and no report written: {cut_short or 'interrupted'}")
            return COULD_NOT_RUN if cut_short else INTERRUPTED
        notes = [summary(records)]
        if errors:
            notes.append(f"{counted(len(errors), 'file')} did not load")
        if why_partial:
            notes.append(f"partial: {why_partial}")
        noun = "link" if all(map(is_paper, found.files)) else "claim"
        self._tell(f"{counted(len(records), noun)} from {found.origin}: {'; '.join(notes)}")
        if session.papers:
            view = PaperView(report)
            self._tell(view.summary())
            if view.slips and self.format == "text":
                say(f"See {', '.join(dict.fromkeys(place_of(slip, found.root) for slip in view.slips))}")
        if unfinished and not cut_short:
            return INTERRUPTED
        return COULD_NOT_RUN if errors or unfinished else int(any(record["status"] == "fail" for record in records))
