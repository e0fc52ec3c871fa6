"""One process at a time."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """It leaves no file behind, and a process that is killed gives the lock up."""
    # It loads asyncio, which a worker that proves nothing need not wait for.
    from filelock import FileLock

    with FileLock(file):
        try:
            yield
        finally:
            # While it is held: filelock starts over if the file that it has locked is gone.
            with suppress(OSError):
                file.unlink()
