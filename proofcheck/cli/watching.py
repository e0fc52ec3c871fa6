"""Waiting for a save."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import watchfiles


def saves(
    folders: set[Path], recursive: bool, matters: Callable[[Path], bool], stop: threading.Event
) -> Iterator[None]:
    """Yields at once and then after each save, until stopped. A save made while the caller is busy is not missed."""
    changes = watchfiles.watch(
        *folders,
        recursive=recursive,
        watch_filter=lambda _, path: matters(Path(path)),
        stop_event=stop,
        rust_timeout=100,  # Milliseconds until the first yield, by which time the folders are watched.
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, changed in enumerate(changes):
        if changed or not number:
            yield
