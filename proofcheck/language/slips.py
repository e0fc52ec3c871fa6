"""Refusals of what cannot be what the user meant, and the limits on input."""

from __future__ import annotations

import sys
from types import FrameType

DEEPEST_NESTING = 1_000
LARGEST_SIZE = 1_000
LARGEST_COUNT = 100_000
LARGEST_EXPONENT = 10_000
HIGHEST_ORDER = 6
MOST_DIGITS = 2_000
_OURS = ("proofcheck.language", "proofcheck.judge.checking")


def caller() -> FrameType:
    """The innermost frame outside the language: the user's line."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OURS):
        frame = frame.f_back
    return frame


class Slip(Exception):
    """Something that a claim cannot say. The message names the file, the line and the mend."""

    def __init__(self, cause: str) -> None:
        frame = caller()
        self.cause, self.file, self.line = cause, frame.f_code.co_filename, frame.f_lineno
        super().__init__(cause)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}"
