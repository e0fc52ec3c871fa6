"""The code that decides verdicts here: ours, and the libraries'."""

from __future__ import annotations

import os
import platform
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

LIBRARIES = ("sympy", "numpy", "mpmath", "python-flint", "scipy", "clarabel")
"""Those that the engines compute with."""
_SOURCES = (".py", ".json", ".tex")


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


@cache
def code_digest() -> str:
    """With the stored lemmas. Two checkouts can share a version number and differ in their verdicts."""
    package, digest = Path(__file__).parents[1], blake2b(digest_size=16)
    for folder, inner, names in os.walk(package):
        inner[:] = sorted(set(inner) - {"__pycache__", "library"})
        for name in sorted(names):
            if name.endswith(_SOURCES):
                with open(os.path.join(folder, name), "rb") as file:
                    digest.update(name.encode() + b"\0" + file.read().replace(b"\r\n", b"\n") + b"\0")
    return digest.hexdigest()
