"""The workers of this machine, and which of them takes which claim."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from typing import TypeVar

import psutil

from proofcheck.run.messages import Checked, Job, Limits, Listing, Stopped
from proofcheck.run.worker import Worker

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_POLL_SECONDS = 0.1


def usable_cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1


class _CallForHelp:
    """Starting a worker takes about a second. That is wasted if the items are quick, as those in the cache are."""

    _SLOW_SECONDS, _SLOW_ITEMS = 0.1, 2
    _MOST_SECONDS = 2

    def __init__(self) -> None:
        self._is_made = threading.Event()
        self._slow = 0

    def note(self, seconds: float) -> None:
        self._slow += seconds > self._SLOW_SECONDS
        if self._slow >= self._SLOW_ITEMS:
            self.make()

    def make(self) -> None:
        self._is_made.set()

    def wait(self) -> None:
        self._is_made.wait(self._MOST_SECONDS)


class Pool:
    """A worker's process starts only when there is work for it."""

    def __init__(self, jobs: int, limits: Limits, stop: threading.Event) -> None:
        self._stop = stop
        self._folder = TemporaryDirectory(prefix="proofcheck-", ignore_cleanup_errors=True)
        """Where the workers agree on which of them proves a lemma."""
        self._workers = [Worker(limits, stop, Path(self._folder.name) if jobs > 1 else None) for _ in range(jobs)]
        self._threads = ThreadPoolExecutor(jobs)

    def listings(self, root: Path, files: Sequence[Path], boundary: Path | None) -> Iterator[tuple[Path, Listing]]:
        waiting = {file: deque([file]) for file in files}
        return self._share(waiting, lambda worker, file: worker.listing(root, file, boundary))

    def checks(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Checked]]:
        by_file: dict[Path, deque[Job]] = {}
        for job in jobs:
            by_file.setdefault(job.entry.path, deque()).append(job)
        return self._share(by_file, Worker.check)

    def worker_for(self, file: Path) -> Worker:
        return max(self._workers, key=lambda worker: file in worker.loaded)

    def release(self) -> None:
        """End the processes. They start again if there is more work."""
        for worker in self._workers:
            worker.close()

    def close(self) -> None:
        self._threads.shutdown()
        self.release()
        self._folder.cleanup()

    def _share(
        self, waiting: dict[Path, deque[Item]], do: Callable[[Worker, Item], Answer]
    ) -> Iterator[tuple[Item, Answer]]:
        """Each item with its answer, as they finish. It ends early when the run is stopped."""
        answers: SimpleQueue[tuple[Item, Answer] | None] = SimpleQueue()
        lock, call_for_help = threading.Lock(), _CallForHelp()
        if not waiting.keys() <= {file for worker in self._workers for file in worker.loaded}:
            call_for_help.make()

        def take(worker: Worker) -> Item | None:
            """From a file that it has loaded, or else from the one that has most left."""
            with lock:
                if not waiting or self._stop.is_set():
                    return None
                file = next((file for file in waiting if file in worker.loaded), None)
                file = file or max(waiting, key=lambda file: len(waiting[file]))
                item = waiting[file].popleft()
                if not waiting[file]:
                    del waiting[file]
                return item

        def serve(worker: Worker) -> None:
            try:
                if not worker.loaded:
                    call_for_help.wait()
                with suppress(Stopped):
                    while (item := take(worker)) is not None:
                        start = time.monotonic()
                        answers.put((item, do(worker, item)))
                        call_for_help.note(time.monotonic() - start)
            finally:
                call_for_help.make()  # Those who wait find that nothing is left.
                answers.put(None)  # This worker has finished.

        ready_first = sorted(self._workers, key=lambda worker: worker.loaded.isdisjoint(waiting))
        serving = [self._threads.submit(serve, worker) for worker in ready_first[: sum(map(len, waiting.values()))]]
        try:
            busy = len(serving)
            while busy:
                with suppress(Empty):  # A wait without end would not hear Ctrl-C on every system.
                    if answer := answers.get(timeout=_POLL_SECONDS):
                        yield answer
                    else:
                        busy -= 1
        except BaseException:
            self._stop.set()
            raise
        for future in serving:
            future.result()  # An error in one of the threads is raised here.
