"""What passes between the process that leads a run and its workers."""

from __future__ import annotations

import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from proofcheck.judge.result import Options

Record = dict[str, Any]


class NoAnswer(Exception):
    """A task ended without an answer. The message is the cause."""

    def __init__(self, cause: str, provisional: Checked | None = None) -> None:
        super().__init__(cause)
        self.provisional = provisional


class Stopped(Exception):
    """The run was told to stop."""


@dataclass(frozen=True)
class Limits:
    """What a worker may use."""

    seconds: float = 120
    megabytes: int = 2048
    cache: bool = True


@dataclass(frozen=True)
class Entry:
    """A claim, as it is known outside the worker that loaded it."""

    path: Path
    file: str
    """The path from the run's root."""
    name: str
    line: int
    title: str
    expect: str | None
    digest: str
    within: str | None = None
    """For a link of a paper, the file that holds it, from the folder of the main file."""

    @property
    def id(self) -> str:
        return f"{self.file}::{self.name}"

    @property
    def key(self) -> str:
        return key_of(self.id)


@dataclass(frozen=True)
class Typed:
    """The arguments of `proofcheck try`."""

    statement: str
    given: tuple[str, ...]
    shapes: tuple[str, ...]
    reading: int = 0
    """Which of its readings is meant, since a formula in LaTeX may have several."""


@dataclass(frozen=True)
class Job:
    root: Path
    entry: Entry
    options: Options
    typed: Typed | None = None
    """For a claim that is in no file."""
    boundary: Path | None = None
    """The folder that a paper may read, if it is not its own."""
    as_python: bool = False
    """Whether a link is also wanted as a part of a claim file."""


@dataclass
class Listing:
    """The claims of a file, or why it does not load."""

    entries: list[Entry] = field(default_factory=list)
    error: dict[str, Any] | None = None
    """`file`, `line` and `message`."""
    sources: dict[Path, str] = field(default_factory=dict)
    """A digest of each file that loading it read."""
    printed: str = ""
    paper: dict[str, list[Record]] | None = None
    """For a paper, its share of the report's lists."""


@dataclass
class Checked:
    record: Record
    printed: str = ""
    python: str = ""


@dataclass
class Provisional:
    """A claim's record without its hints. It is sent ahead, and stands if the search for them gives no answer."""

    checked: Checked


def as_link(record: Record, entry: Entry) -> Record:
    """The record of a claim, with the fields that a link adds."""
    place = {"paper": entry.file, "file": entry.within, "line": entry.line, "title": entry.title}
    return record | place | {"reading": "", "context": [], "why": record["reason"], "mend": "", "comment": ""}


def key_of(id: str) -> str:
    """An id without its folders. It is the same from whichever root a claim is run."""
    file, _, name = id.partition("::")
    return f"{file.rpartition('/')[2]}::{name}"


def send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive_all(pipe: IO[bytes], at_end: Callable[[], None] = lambda: None) -> SimpleQueue[Any]:
    """A queue that a thread fills from the pipe, until the other end closes it, even in the middle of a message."""
    messages: SimpleQueue[Any] = SimpleQueue()

    def receive() -> None:
        with pipe, suppress(EOFError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(pipe))
        at_end()

    threading.Thread(target=receive, daemon=True).start()
    return messages
