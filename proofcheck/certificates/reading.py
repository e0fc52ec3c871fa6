"""Verifying a stored certificate of any format. It runs no claim file."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from proofcheck.core.certificates import decode, verify
from proofcheck.core.kernel.nodes import DEEPEST
from proofcheck.core.terms import Rejected, require

MOST_BYTES = 20_000_000
_FRAMES_A_LEVEL = 12
"""How many calls deep the kernel may go for each level of a term."""


def verify_file(path: str | Path) -> str:
    """The statement that the certificate in a file proves. Raises `Rejected`."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        require(len(content) <= MOST_BYTES, f"it is larger than {MOST_BYTES // 10**6} MB")
        stored = json.loads(content)
    except OSError as error:
        raise Rejected(f"it cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise Rejected(f"it is no JSON: {error}") from None
    return verify_stored(stored)


def verify_stored(stored: Any) -> str:
    """The same for the JSON itself."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _FRAMES_A_LEVEL * DEEPEST))
    try:
        if isinstance(stored, dict) and type(stored.get("format")) is int and stored["format"] == 1:
            from proofcheck.certificates.format_1 import verify_format_1

            return verify_format_1(stored)
        return verify(decode(stored))
    finally:
        sys.setrecursionlimit(limit)
