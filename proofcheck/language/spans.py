"""Where something is written."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    """Lines count from 1, and both ends are included."""

    file: str
    first_line: int
    last_line: int

    def contains(self, other: Span) -> bool:
        return self.file == other.file and self.first_line <= other.first_line <= self.last_line

    def __str__(self) -> str:
        return f"{self.file}:{self.first_line}"
