"""A run's visit to a Dask worker. Each of its threads leads a `Worker`, as a thread of the local pool does."""

from __future__ import annotations

import multiprocessing
import threading
import weakref
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory

from proofcheck.run.messages import Checked, Job, Limits, Stopped
from proofcheck.run.worker import Worker


@dataclass(frozen=True)
class Parcel:
    """What a worker without our disk needs to load the claims."""

    run: str
    release: str
    limits: Limits
    files: dict[str, bytes]


class _Visit:
    """One run's files and worker processes on one Dask worker."""

    def __init__(self, parcel: Parcel) -> None:
        if parcel.release != release():
            raise RuntimeError("a worker has other code than this machine")
        self._limits, self._stop = parcel.limits, threading.Event()
        self._folder = TemporaryDirectory(prefix="proofcheck-")
        self._idle: list[Worker] = []
        for name, content in parcel.files.items():
            path = Path(self._folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        # Dask starts its workers as daemons, which Python does not let start processes.
        multiprocessing.current_process().daemon = False
        # Dask drops the parcel once nobody waits for the run, even if the run was killed and could not say so.
        weakref.finalize(parcel, threading.Thread(target=self.rest).start).atexit = False

    def check(self, job: Job, places: list[str]) -> Checked:
        root, file = (Path(self._folder.name, place).resolve() for place in places)
        with _lock:
            worker = self._idle.pop() if self._idle else Worker(self._limits, self._stop)
        try:
            return worker.check(Job(root, replace(job.entry, path=file), job.options))
        finally:
            with _lock:
                self._idle.append(worker)
            if self._stop.is_set():
                self.end()

    def end(self) -> None:
        self._stop.set()
        self.rest()
        self._folder.cleanup()

    def rest(self) -> None:
        with _lock:
            idle, self._idle = self._idle, []
        for worker in idle:
            worker.close()


_lock = threading.Lock()
_visits: dict[str, _Visit | None] = {}
"""By run; None once it has ended, so that a task that is already on its way starts nothing."""


def release() -> str:
    """A digest of our own code, since two checkouts can share a version number and differ in their verdicts."""
    package = Path(__file__).parents[1]
    files = [file for file in package.rglob("*.py") if not file.is_relative_to(package / "library")]
    code = b"".join(file.read_bytes().replace(b"\r\n", b"\n") for file in sorted(files, key=Path.as_posix))
    return blake2b(code, digest_size=4).hexdigest()


def delivered(parcel: Parcel) -> Parcel:
    return parcel


def check(job: Job, places: list[str], parcel: Parcel) -> Checked:
    with _lock:
        if parcel.run not in _visits:
            _visits[parcel.run] = _Visit(parcel)
        visit = _visits[parcel.run]
    if visit is None:
        raise Stopped
    return visit.check(job, places)


def end(run: str) -> None:
    with _lock:
        visit, _visits[run] = _visits.get(run), None
    if visit is not None:
        visit.end()
