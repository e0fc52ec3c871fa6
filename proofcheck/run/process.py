"""One worker process, which may hang, swell or crash without harm to the run.

It is a plain subprocess that reads pickled requests and writes pickled answers; `serving.py` is the other end.
A process pool would not do: it cannot send a claim to the process that has loaded its file, or limit memory.
"""

from __future__ import annotations

import os
import signal
import sys
import sysconfig
import threading
import time
from contextlib import suppress
from queue import Empty
from subprocess import PIPE
from typing import Any

import psutil

from proofcheck.run.messages import Checked, NoAnswer, Provisional, Stopped, receive_all, send

_SECONDS_BETWEEN_LOOKS = 0.02
_SECONDS_FOR_LAST_WORDS = 5
_ENVIRONMENT = {
    # Claims run side by side, and their matrices are small: more threads only get in each other's way.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    # A claim file that loops over a set of names makes its claims in one order.
    "PYTHONHASHSEED": "0",
}


class Process:
    def __init__(self, megabytes: int, stop: threading.Event) -> None:
        self._megabytes, self._stop = megabytes, stop
        # No `random.py` may hide the standard module, be it in the working folder (-P) or on a path from pytest.
        search_path = os.pathsep.join([sysconfig.get_path("stdlib"), *sys.path])
        self._process = psutil.Popen(
            [sys.executable, "-P", "-m", "proofcheck.run.serving"],
            env=os.environ | _ENVIRONMENT | {"PYTHONPATH": search_path},
            stdin=PIPE,
            stdout=PIPE,
            start_new_session=True,  # Ctrl-C then reaches only the leading process, which ends the workers.
        )
        self._all_read = threading.Event()
        self._answers = receive_all(self._process.stdout, at_end=self._all_read.set)

    def call(self, task: str, *arguments: Any, seconds: float) -> Any:
        """Run a function of `tasks.py`. It goes by name, so that the leading process need not import the engines.

        Raises NoAnswer or Stopped, after which the process is of no more use.
        """
        provisional: Checked | None = None
        deadline = time.monotonic() + seconds
        with suppress(BrokenPipeError):  # The process has ended, and the loop says how.
            send(self._process.stdin, (task, arguments))
        while not self._stop.is_set():
            with suppress(Empty):
                answer = self._answers.get(timeout=_SECONDS_BETWEEN_LOOKS)
                if isinstance(answer, Exception):
                    raise answer
                if not isinstance(answer, Provisional):
                    return answer
                provisional = answer.checked
            if (code := self._process.poll()) is not None:
                # Its last words may still be in the pipe, which a process that it started can hold open.
                self._all_read.wait(_SECONDS_FOR_LAST_WORDS)
                if not self._answers.empty():
                    continue
                raise NoAnswer(_ending(code), provisional)
            if time.monotonic() > deadline:
                raise NoAnswer(f"time ran out after {seconds:g} s; --timeout allows more", provisional)
            if self._resident_megabytes() > self._megabytes:
                raise NoAnswer(f"memory ran out at {self._megabytes} MB; --memory allows more", provisional)
        raise Stopped

    def has_room(self) -> bool:
        """Whether it can take a task: what earlier claims left in memory must not count against the next."""
        return self._process.poll() is None and self._resident_megabytes() < self._megabytes / 2

    def kill(self) -> None:
        """Together with the processes that a claim file has started."""
        started = []
        with suppress(psutil.NoSuchProcess):
            started = self._process.children(recursive=True)
        for process in (*started, self._process):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._process.stdin.close()

    def _resident_megabytes(self) -> float:
        try:
            return self._process.memory_info().rss / 2**20
        except psutil.NoSuchProcess:
            return 0


def _ending(code: int) -> str:
    if code == 0:
        return "the worker process exited"
    how = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
    return f"the worker process crashed ({how})"
