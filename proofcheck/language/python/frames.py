"""The user's place in a running Python program. No other part of the language looks at the stack."""

from __future__ import annotations

import sys
from itertools import islice
from traceback import walk_stack
from types import FrameType

from proofcheck.language.spans import Span

MODULE_PREFIX = "claim_file_"
"""How the names of the user's modules start in a run."""
_OUR_MODULES = ("proofcheck.language", "proofcheck.judge.checking")
_BYTES_PER_INSTRUCTION = 2


def caller() -> FrameType:
    """The innermost frame outside the language: the user's line."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OUR_MODULES):
        frame = frame.f_back
    return frame


def span_of(frame: FrameType) -> Span:
    """The lines of the call or the operation that the frame is carrying out."""
    positions = frame.f_code.co_positions()
    _, last_line, _, _ = next(islice(positions, frame.f_lasti // _BYTES_PER_INSTRUCTION, None))
    return Span(frame.f_code.co_filename, frame.f_lineno, last_line or frame.f_lineno)


def module_being_imported() -> str | None:
    """The name of the innermost imported module whose top level is running."""
    for frame, _ in walk_stack(sys._getframe()):
        if frame.f_code.co_name == "<module>" and frame.f_globals.get("__spec__"):
            return frame.f_globals["__name__"]
    return None
