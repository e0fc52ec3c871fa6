"""The program that a worker process runs: it answers the requests of `process.py`, one at a time."""

from __future__ import annotations

import ctypes
import gc
import os
import signal
import sys
from typing import Any

from proofcheck.errors import WrongCall
from proofcheck.judge.checking import working
from proofcheck.run import tasks
from proofcheck.run.messages import NoAnswer, Provisional, receive_all, send

_PR_SET_PDEATHSIG = 1
"""Linux's request for a signal when the thread that started this process ends; see prctl(2)."""


def serve() -> None:
    # The pipes move to other numbers, so that nothing that a claim file prints or reads can mix with a message.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard_stream in (0, 1, 2):
        os.dup2(nowhere, standard_stream)

    # A leading process that is killed takes its workers with it. Only a signal ends a native call.
    waiting = receive_all(requests, at_end=lambda: os._exit(0))
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

    gc.freeze()  # What is imported stays, so the collector need not go through it again.
    with working():
        while True:
            task, arguments = waiting.get()
            if task == "check":
                arguments = (*arguments, lambda checked: send(answers, Provisional(checked)))
            send(answers, _answer(task, arguments))


def _answer(task: str, arguments: tuple[Any, ...]) -> Any:
    """What the task returns, or the exception for the leading process to raise."""
    try:
        return getattr(tasks, task)(*arguments)
    except (NoAnswer, WrongCall) as refusal:
        return refusal
    except MemoryError:
        return NoAnswer("memory ran out")
    except SystemExit:
        return NoAnswer("code in the claim file called exit()")
    except BaseException as error:
        # As text, since the other process cannot rebuild an exception of a class from a claim file.
        return NoAnswer(f"the check broke: {type(error).__name__}: {error}")


if __name__ == "__main__":
    serve()
