"""Lists files and checks claims in a worker process, and turns a missing answer into an error or a verdict."""

from __future__ import annotations

import math
import threading
import time
from pathlib import Path
from typing import Any

from proofcheck.language.latex.kinds import is_paper
from proofcheck.report.fields import completed
from proofcheck.run.discovery import label
from proofcheck.run.messages import Checked, Entry, Job, Limits, Listing, NoAnswer, as_link
from proofcheck.run.process import Process

# A --timeout that suits the claims may be too short for a file that makes thousands, or imports SciPy.
_LEAST_LOADING_SECONDS = 5


class Worker:
    """Its process starts with the first task, and is replaced after one that gave no answer."""

    def __init__(self, limits: Limits, stop: threading.Event | None = None, shared: Path | None = None) -> None:
        self._limits, self._stop, self._shared = limits, stop or threading.Event(), shared
        self._loading_seconds = max(limits.seconds, _LEAST_LOADING_SECONDS)
        self._process: Process | None = None
        self.loaded: set[Path] = set()

    def listing(self, root: Path, file: Path, boundary: Path | None = None) -> Listing:
        try:
            self._make_ready()
            found: Listing = self._call("listing", root, file, boundary, seconds=self._seconds_to_load(file))
        except NoAnswer as cause:
            message = f"the file did not finish loading: {cause}"
            return Listing(error={"file": label(file, root), "line": None, "message": message})
        self.loaded.add(file)
        return found

    def check(self, job: Job) -> Checked:
        began = time.monotonic()
        try:
            return self.ask("check", job)
        except NoAnswer as cause:
            reason, seconds = str(cause), time.monotonic() - began
            if (kept := cause.provisional) is not None:
                kept.record["reason"] += f"; the search for a hint was cut short: {reason}"
                kept.record["seconds"] = round(seconds, 4)
                return kept
        try:
            return self.ask("give_up", job, reason, seconds)
        except NoAnswer:
            return undecided(job.entry, reason, seconds)

    def read(self, task: str, *arguments: Any) -> Any:
        """Run a task that reads the user's input, in the time for loading a file."""
        self._make_ready()
        return self._call(task, *arguments, seconds=self._loading_seconds)

    def ask(self, task: str, job: Job, *arguments: Any) -> Any:
        """Run a task on a claim. Neither starting the process nor loading the file counts against its time."""
        self._make_ready()
        if job.entry.path not in self.loaded:
            self._call("load", job, seconds=self._seconds_to_load(job.entry.path))
            self.loaded.add(job.entry.path)
        return self._call(task, job, *arguments, seconds=self._limits.seconds)

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
        self._process, self.loaded = None, set()

    def _seconds_to_load(self, file: Path) -> float:
        """A book takes longer to read than a short --timeout allows for one link."""
        return max(self._loading_seconds, Limits.seconds) if is_paper(file) else self._loading_seconds

    def _make_ready(self) -> None:
        if self._process is None or not self._process.has_room():
            self.close()
            self._process = Process(self._limits.megabytes, self._stop)
            self._call("ready", self._limits.cache, self._shared, seconds=math.inf)

    def _call(self, task: str, *arguments: Any, seconds: float) -> Any:
        assert self._process is not None
        try:
            return self._process.call(task, *arguments, seconds=seconds)
        except BaseException:
            self.close()
            raise


def undecided(entry: Entry, reason: str, seconds: float = 0.0) -> Checked:
    """For a claim that no worker could even describe."""
    known = {name: getattr(entry, name) for name in ("id", "name", "file", "line", "title", "expect")}
    record = completed(known | {"verdict": "undecided", "status": "fail", "reason": reason, "seconds": seconds})
    return Checked(record if entry.within is None else as_link(record, entry) | {"status": "open"})
