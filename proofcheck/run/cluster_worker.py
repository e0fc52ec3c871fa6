"""What runs on a Dask worker. Each of its threads leads a `Worker`, as a thread of the local pool does."""

from __future__ import annotations

import threading
import weakref
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from proofcheck.cache.release import LIBRARIES, code_digest, versions
from proofcheck.run.messages import Checked, Job, Limits, Stopped
from proofcheck.run.worker import Worker


@dataclass(frozen=True)
class RunInput:
    """What a Dask worker without our disk needs to load the claims."""

    run_id: str
    code_digest: str
    versions: dict[str, str]
    limits: Limits
    files: dict[str, bytes]
    """By their paths from one folder that holds them all. The paths of a job start from there too."""


class _Workspace:
    """One run's files and worker processes on one Dask worker."""

    def __init__(self, given: RunInput) -> None:
        if given.code_digest != code_digest():
            raise RuntimeError("a worker has other code than this machine")
        for name in LIBRARIES:
            if (found := versions()[name]) != (wanted := given.versions[name]):
                raise RuntimeError(f"a worker has {name} {found}, and this machine {wanted}")
        self._limits, self._stop = given.limits, threading.Event()
        self._folder = TemporaryDirectory(prefix="proofcheck-")
        self._idle: list[Worker] = []
        for name, content in given.files.items():
            path = self._local(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        # Dask drops the input once nobody waits for the run, even if the run was killed and could not say so.
        weakref.finalize(given, threading.Thread(target=self._close_idle_workers).start).atexit = False

    def check(self, job: Job, root: str, file: str) -> Checked:
        with _lock:
            worker = self._idle.pop() if self._idle else Worker(self._limits, self._stop)
        try:
            entry = replace(job.entry, path=self._local(file))
            boundary = job.boundary and self._local("")
            return worker.check(replace(job, root=self._local(root), entry=entry, boundary=boundary))
        finally:
            with _lock:
                self._idle.append(worker)
            if self._stop.is_set():
                self.end()

    def end(self) -> None:
        self._stop.set()
        self._close_idle_workers()
        self._folder.cleanup()

    def _local(self, name: str) -> Path:
        return Path(self._folder.name, name).resolve()

    def _close_idle_workers(self) -> None:
        with _lock:
            idle, self._idle = self._idle, []
        for worker in idle:
            worker.close()


_lock = threading.Lock()
_workspaces: dict[str, _Workspace | None] = {}
"""By run; None once it has ended, so that a task that is already on its way starts nothing."""


def hold(given: RunInput) -> RunInput:
    """As the result of a task, the input is sent again if the worker that holds it is lost. Scattered data is not."""
    return given


def check(job: Job, root: str, file: str, given: RunInput) -> Checked:
    with _lock:
        if given.run_id not in _workspaces:
            _workspaces[given.run_id] = _Workspace(given)
        workspace = _workspaces[given.run_id]
    if workspace is None:
        raise Stopped
    return workspace.check(job, root, file)


def end(run_id: str) -> None:
    with _lock:
        workspace, _workspaces[run_id] = _workspaces.get(run_id), None
    if workspace is not None:
        workspace.end()
