"""Lists files and checks claims in one worker process, and turns its faults into errors and verdicts."""

from __future__ import annotations

import threading
import time
from pathlib import Path
from typing import Any

from proofcheck.report.fields import completed
from proofcheck.run.discovery import label
from proofcheck.run.messages import Checked, Entry, Fault, Job, Limits, Listing
from proofcheck.run.process import Process

# A --timeout that suits the claims may be too short for a file that makes thousands, or imports SciPy.
_LEAST_LOADING_SECONDS = 5


class Worker:
    def __init__(self, limits: Limits, stop: threading.Event | None = None) -> None:
        self._seconds, self._loading_seconds = limits.seconds, max(limits.seconds, _LEAST_LOADING_SECONDS)
        self._process = Process(limits.megabytes, stop or threading.Event())
        self.loaded: set[Path] = set()

    def listing(self, root: Path, file: Path) -> Listing:
        try:
            self._start()
            found: Listing = self._process.call("listing", root, file, seconds=self._loading_seconds)
        except Fault as fault:
            message = f"the file did not finish loading: {fault}"
            return Listing(error={"file": label(file, root), "line": None, "message": message})
        self.loaded.add(file)
        return found

    def check(self, job: Job) -> Checked:
        began = time.monotonic()
        try:
            return self.ask("check", job)
        except Fault as fault:
            reason, seconds = str(fault), time.monotonic() - began
        try:
            return self.ask("give_up", job, reason, seconds)
        except Fault:
            return undecided(job.entry, reason, seconds)

    def ask(self, task: str, job: Job, *arguments: Any) -> Any:
        """Run a task on a claim. Neither starting the process nor loading the file counts against its time."""
        self._start()
        if job.entry.path not in self.loaded:
            self._process.call("load", job, seconds=self._loading_seconds)
            self.loaded.add(job.entry.path)
        return self._process.call(task, job, *arguments, seconds=self._seconds)

    def call(self, task: str, *arguments: Any) -> Any:
        self._start()
        return self._process.call(task, *arguments, seconds=self._loading_seconds)

    def close(self) -> None:
        self._process.close()

    def _start(self) -> None:
        if self._process.start():
            self.loaded.clear()


def undecided(entry: Entry, reason: str, seconds: float = 0.0) -> Checked:
    """For a claim that no worker could even describe."""
    known = {name: getattr(entry, name) for name in ("id", "name", "file", "line", "title", "expect")}
    return Checked(completed(known | {"verdict": "undecided", "status": "fail", "reason": reason, "seconds": seconds}))
