"""One run, from the files to the records."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from proofcheck.errors import WrongCall
from proofcheck.judge.result import Options
from proofcheck.run.discovery import Found, digest_of
from proofcheck.run.messages import Checked, Entry, Job, Limits, Listing, Record
from proofcheck.run.pool import Pool
from proofcheck.suggestions import suggestion

Checker = Callable[[Sequence[Job]], Iterator[tuple[Job, Checked]]]


@dataclass
class Session:
    found: Found
    options: Options
    limits: Limits
    jobs: int
    stop: threading.Event
    replay: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    listings: dict[Path, Listing] = field(default_factory=dict)
    """In the order of the files."""
    results: dict[Entry, Checked] = field(default_factory=dict)

    def __enter__(self) -> Session:
        self.pool = Pool(self.jobs, self.limits, self.stop)
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.close()

    def load(self) -> None:
        missing = [file for file in self.found.files if file not in self.listings]
        listed = self.listings | dict(self.pool.listings(self.found.root, missing, self.found.boundary))
        self.listings = {file: listed[file] for file in self.found.files if file in listed}

    def forget_changed(self) -> None:
        """Drop what is known of each file that has changed, or that read one that has."""
        digest = cache(digest_of)
        self.listings = {
            file: listing
            for file, listing in self.listings.items()
            if file in self.found.files
            and not listing.error
            and all(digest(path) == known for path, known in listing.sources.items())
        }
        self.results = {entry: self.results[entry] for entry in self.entries if entry in self.results}

    @property
    def sources(self) -> set[Path]:
        return {path for listing in self.listings.values() for path in listing.sources}

    @property
    def entries(self) -> list[Entry]:
        return [entry for listing in self.listings.values() for entry in listing.entries]

    @property
    def errors(self) -> list[Record]:
        return [listing.error for listing in self.listings.values() if listing.error]

    @property
    def papers(self) -> list[dict[str, list[Record]]]:
        return [listing.paper for listing in self.listings.values() if listing.paper]

    def matching(self, text: str | None) -> list[Entry]:
        """The claims with the text in their id or title, whatever its case."""
        entries = self.entries
        if text is None:
            return entries
        chosen = [entry for entry in entries if any(text.casefold() in x.casefold() for x in (entry.id, entry.title))]
        if entries and not chosen and not self.stop.is_set():
            raise WrongCall(f"no claim has {text} in its id or title{suggestion(text, [x.name for x in entries])}")
        return chosen

    def named(self, name: str) -> Entry:
        entries = self.entries
        chosen = [entry for entry in entries if name == entry.id]
        chosen = chosen or [entry for entry in entries if name in (entry.name, entry.key)]
        if len(chosen) > 1:
            raise WrongCall(f"{len(chosen)} claims are named {name}; write one of {', '.join(x.id for x in chosen)}")
        if not chosen:
            nearest = suggestion(name, [entry.id if "::" in name else entry.name for entry in entries])
            raise WrongCall(f"there is no claim {name} in {self.found.origin}{nearest or '; see proofcheck list'}")
        return chosen[0]

    def job(self, entry: Entry) -> Job:
        options = replace(self.options, replay=tuple(self.replay.get(entry.key, ())))
        return Job(self.found.root, entry, options, boundary=self.found.boundary)

    def check(self, entries: Sequence[Entry], checker: Checker | None = None) -> Iterator[tuple[Entry, Checked]]:
        """Those that have no result yet, as they finish."""
        jobs = [self.job(entry) for entry in entries if entry not in self.results]
        for job, checked in (checker or self.pool.checks)(jobs):
            self.results[job.entry] = checked
            yield job.entry, checked
