"""Why a claim file did not load, and at which line."""

from __future__ import annotations

import traceback
from pathlib import Path
from typing import Any

from proofcheck.language.python.causes import cause
from proofcheck.language.python.frames import MODULE_PREFIX
from proofcheck.run.discovery import label


def diagnose(error: BaseException, file: Path, root: Path) -> dict[str, Any]:
    """The error of `file`. If it lies in a neighbour, the message names the place there."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).startswith(MODULE_PREFIX)
    ]
    places = [(Path(frame.f_code.co_filename), line) for frame, line in frames]
    if isinstance(error, SyntaxError) and not (error.filename or "").startswith("<"):
        places.append((Path(error.filename or file), error.lineno or 1))
    message = cause(error, frames[-1][0] if frames else None)
    own = [line for path, line in places if path == file]
    if places and places[-1][0] != file:
        message = f"in {label(places[-1][0], root)}:{places[-1][1]}: {message}"
    return {"file": label(file, root), "line": own[-1] if own else None, "message": message}
