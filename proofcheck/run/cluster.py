"""Checking on a Dask cluster. Each thread of a Dask worker leads a `Worker`, as a thread of the local pool does."""

from __future__ import annotations

import logging
import multiprocessing
import os
import threading
import time
import weakref
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from proofcheck.run.messages import Checked, Job, Limits, Stopped, WrongCall
from proofcheck.run.worker import Worker, undecided

_CONNECTING_SECONDS, _PARTING_SECONDS, _POLL_SECONDS = 3, 0.3, 0.02


class Lost(Exception):
    """The scheduler went away during the run."""


@dataclass(frozen=True)
class Parcel:
    """What a worker without our disk needs to load the claims."""

    run: str
    release: str
    limits: Limits
    files: dict[str, bytes]


class Cluster:
    def __init__(self, address: str, limits: Limits) -> None:
        if find_spec("distributed") is None:
            raise WrongCall('--scheduler needs Dask; install proofcheck with its extra, as in pip install ".[dask]"')
        from distributed import Client, Security
        from distributed.comm import get_address_host_port

        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._address, self._limits = address, limits
        try:
            get_address_host_port(address)
        except (ValueError, NotImplementedError):
            raise WrongCall(f"--scheduler takes an address such as tcp://HOST:8786, not {address!r}") from None
        if address.startswith(("tls:", "wss:")) and Security().get_connection_args("client")["ssl_context"] is None:
            raise WrongCall(f"{address} needs TLS certificates; name them in Dask's configuration")
        try:
            self._client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
        except OSError:
            raise WrongCall(f"no Dask scheduler answers at {address}; start one with `dask scheduler`") from None
        except RuntimeError as error:
            raise WrongCall(f"the Dask scheduler at {address} cannot be used: {error}") from None

    def has_workers(self) -> bool:
        return bool(self._client.nthreads())

    def checks(
        self, jobs: Sequence[Job], sources: Collection[Path], stop: threading.Event
    ) -> Iterator[tuple[Job, Checked]]:
        """Each job with its answer, as they finish. It ends early when the run is stopped."""
        from distributed import as_completed

        if not jobs:
            return
        # From above the root, since a file may import its neighbours by the name of their folder.
        top = Path(os.path.commonpath([jobs[0].root.parent, *sources]))
        files = {path.relative_to(top).as_posix(): path.read_bytes() for path in sorted(sources)}
        places = [[path.relative_to(top).as_posix() for path in (job.root, job.entry.path)] for job in jobs]
        run = uuid4().hex
        # A task, where scattered data would be lost for good with the worker that holds it.
        parcel = self._client.submit(_delivered, Parcel(run, release(), self._limits, files), pure=False)
        travelling = [replace(job, root=Path(), entry=replace(job.entry, path=Path())) for job in jobs]
        futures = self._client.map(_check, travelling, places, parcel=parcel, pure=False)
        job_of = {future.key: job for future, job in zip(futures, jobs, strict=True)}
        finished = as_completed(futures, loop=self._client.loop, with_results=True, raise_errors=False)
        try:
            while job_of and not stop.is_set():
                batch = finished.next_batch(block=False)
                for future, answer in batch:
                    job = job_of.pop(future.key)
                    yield job, self._outcome(job, answer)
                if not batch:
                    if self._client.status != "running":
                        raise Lost(f"the scheduler at {self._address} was lost")
                    time.sleep(_POLL_SECONDS)
        finally:
            with suppress(Exception):
                self._client.run(_end, run, on_error="ignore", callback_timeout=_PARTING_SECONDS)

    def close(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=_PARTING_SECONDS)

    def _outcome(self, job: Job, answer: Any) -> Checked:
        from distributed import KilledWorker

        if isinstance(answer, Checked):
            return answer
        error = answer[1] if isinstance(answer, tuple) else answer
        if isinstance(error, KilledWorker):
            return undecided(job.entry, "each Dask worker that took it was lost")
        if isinstance(error, CancelledError):
            raise Lost(f"the scheduler at {self._address} was lost")
        raise Lost(f"the cluster cannot check claims ({error}); it needs this release of proofcheck on every machine")


# The rest runs on the cluster.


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


def _delivered(parcel: Parcel) -> Parcel:
    return parcel


def _check(job: Job, places: list[str], parcel: Parcel) -> Checked:
    with _lock:
        if parcel.run not in _visits:
            _visits[parcel.run] = _Visit(parcel)
        visit = _visits[parcel.run]
    if visit is None:
        raise Stopped
    return visit.check(job, places)


def _end(run: str) -> None:
    with _lock:
        visit, _visits[run] = _visits.get(run), None
    if visit is not None:
        visit.end()
