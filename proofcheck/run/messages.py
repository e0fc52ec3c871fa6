"""What passes between the process that leads a run and its workers."""

from __future__ import annotations

from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterable

    from proofcheck.judge.result import Options

Record = dict[str, Any]


class WrongCall(Exception):
    """The command cannot be carried out as given. The message says what to change."""


class Fault(Exception):
    """A task ended without an answer. The message is the cause."""


class Stopped(Exception):
    """The run was told to stop."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 120
    megabytes: int = 2048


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

    @property
    def id(self) -> str:
        return f"{self.file}::{self.name}"

    @property
    def key(self) -> str:
        return key_of(self.id)


@dataclass(frozen=True)
class Job:
    root: Path
    entry: Entry
    options: Options


@dataclass
class Listing:
    """The claims of a file, or why it does not load."""

    entries: list[Entry] = field(default_factory=list)
    error: dict[str, Any] | None = None
    """`file`, `line` and `message`."""
    sources: dict[Path, str] = field(default_factory=dict)
    """A digest of each file that loading it read."""
    printed: str = ""


@dataclass
class Checked:
    record: Record
    printed: str = ""


@dataclass(frozen=True)
class Inferred:
    source: str
    """A claim file."""
    shapes: list[str]
    forced_to_one: bool


def key_of(id: str) -> str:
    """An id without its folders. It seeds the search, which is then the same from whichever root a claim is run."""
    file, _, name = id.partition("::")
    return f"{file.rpartition('/')[2]}::{name}"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message that offers the nearest choice, or nothing if none is near."""
    by_lower = {choice.lower(): choice for choice in sorted(choices, reverse=True) if choice != word}
    nearest = get_close_matches(word.lower(), by_lower, 1)
    return f"; did you mean {by_lower[nearest[0]]}?" if nearest else ""
