"""One worker process, which may hang, swell or crash without harm to the run."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from multiprocessing import resource_tracker
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any

import pebble
import psutil

from proofcheck.run.messages import Fault, Stopped, WrongCall

_POLL_SECONDS, _GRACE_SECONDS = 0.02, 0.5
_ENVIRONMENT = {
    # Claims run side by side, and their matrices are small: more threads only get in each other's way.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    # A claim file that loops over a set of names makes its claims in one order.
    "PYTHONHASHSEED": "0",
    # Otherwise a `random.py` in the working folder is imported while the process starts.
    "PYTHONSAFEPATH": "1",
}
_starting = threading.Lock()
pebble.CONSTS.sleep_unit = _POLL_SECONDS


class Process:
    """Starts on the first call, and again after a fault.

    Each has a pool of its own. A shared pool has shared locks, which a process that is killed may take with it, and
    it cannot send a claim to the process that has already loaded its file.
    """

    def __init__(self, megabytes: int, stop: threading.Event) -> None:
        self._megabytes, self._stop = megabytes, stop
        self._pool: pebble.ProcessPool | None = None
        self._process: psutil.Process | None = None

    def start(self) -> bool:
        """Make sure that it runs, and say whether it is a new one."""
        if self._pool is not None and self._pool.active and 0 < self._resident_megabytes() < self._megabytes / 2:
            return False
        self.close()  # What earlier claims left in memory must not count against the next.
        if os.name == "posix":
            with _fit_to_start():
                resource_tracker.ensure_running()
        self._context = _Context()
        self._pool = pebble.ProcessPool(1, initializer=_settle, context=self._context)
        with suppress(psutil.NoSuchProcess):
            self._process = psutil.Process(self._context.started[0].pid) if self._pool.active else None
        self.call("prepare", seconds=None)
        return True

    def call(self, task: str, *arguments: Any, seconds: float | None) -> Any:
        """Run a function of `tasks`, which is named so that this process need not import the engines."""
        assert self._pool is not None
        with ExitStack() as on_fault:
            on_fault.callback(self.close)
            try:
                future = self._pool.schedule(_perform, (task, arguments), timeout=seconds)
                while not wait([future], _POLL_SECONDS).done and not self._stop.is_set():
                    if self._resident_megabytes() > self._megabytes:
                        raise Fault(f"memory ran out at {self._megabytes} MB; --memory allows more")
                    # pebble does not report a process that ends with exit code 0.
                    if self._has_ended() and not wait([future], _GRACE_SECONDS).done:
                        raise Fault(self._ending())
                if self._stop.is_set() and (not future.done() or future.exception()):
                    raise Stopped
                answer = future.result()
            except TimeoutError:
                raise Fault(f"time ran out after {seconds:g} s; --timeout allows more") from None
            except (pebble.ProcessExpired, RuntimeError) as error:
                raise Fault(self._ending()) from error
            on_fault.pop_all()
        return answer

    def close(self) -> None:
        pool, process = self._pool, self._process
        self._pool = self._process = None
        if pool is not None:
            pool.stop()  # type: ignore[no-untyped-call]
            with suppress(psutil.Error):
                for member in [*process.children(recursive=True), process] if process else []:
                    member.kill()
            pool.join()

    def _ending(self) -> str:
        """From the process itself: pebble has no exit code for one that died the moment it took its task."""
        code = self._context.started[0].exitcode
        if not code:
            return "the worker process exited"
        how = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
        return f"the worker process crashed ({how})"

    def _has_ended(self) -> bool:
        return self._process is None or not self._process.is_running()

    def _resident_megabytes(self) -> float:
        try:
            return self._process.memory_info().rss / 2**20 if self._process else 0
        except psutil.Error:
            return 0


@contextmanager
def _fit_to_start() -> Iterator[None]:
    """A new process inherits the environment and the blocked signals of the thread that starts it."""
    with _starting:
        before = {name: os.environ.get(name) for name in _ENVIRONMENT}
        os.environ.update(_ENVIRONMENT)
        # Ctrl-C reaches every process of the terminal, and one that is still starting would print a traceback.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT]) if os.name == "posix" else None
        try:
            yield
        finally:
            if mask is not None:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            for name, value in before.items():
                if value is None:
                    del os.environ[name]
                else:
                    os.environ[name] = value


class _Spawned(SpawnProcess):
    def start(self) -> None:
        with _fit_to_start():
            super().start()


class _Context(SpawnContext):
    def __init__(self) -> None:
        self.started: list[_Spawned] = []

    def Process(self, **arguments: Any) -> _Spawned:  # type: ignore[override]
        self.started.append(_Spawned(**arguments))
        return self.started[-1]


def _settle() -> None:
    # A handler written in Python, as pebble's is, does not run until a native call returns.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform == "linux":
        import fcntl

        # The pipe from the parent then sends a fatal signal when it closes, which ends a native call too.
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
    parent.join()
    os._exit(1)


def _perform(task: str, arguments: tuple[Any, ...]) -> Any:
    try:
        return getattr(import_module("proofcheck.run.tasks"), task)(*arguments)
    except (Fault, WrongCall):
        raise
    except MemoryError:
        raise Fault("memory ran out") from None
    except SystemExit:
        raise Fault("code in the claim file called exit()") from None
    except BaseException as error:
        # As text, since the other process cannot rebuild an exception of a class from a claim file.
        raise Fault(f"the check broke: {type(error).__name__}: {error}") from None
