"""Keeping LAPACK's complaints about overflowed floats, which it prints by itself, off the caller's terminal."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


@cache
def _streams() -> tuple[ctypes.c_void_p, int | None, int | None] | None:
    """C's variable `stdout`, its value, and a stream to nowhere. Only glibc promises that it may be set."""
    if sys.platform != "linux" or not hasattr(libc := ctypes.CDLL(None), "gnu_get_libc_version"):
        return None
    libc.fopen.restype = ctypes.c_void_p
    variable, nowhere = ctypes.c_void_p.in_dll(libc, "stdout"), libc.fopen(os.devnull.encode(), b"we")
    return (variable, variable.value, nowhere) if nowhere else None


@contextmanager
def native_output_dropped() -> Iterator[None]:
    """Drops what C code prints. Python does not print through C, so the caller's own output goes where it did."""
    if (streams := _streams()) is None or streams[0].value != streams[1]:
        yield
        return
    variable, usual, nowhere = streams
    variable.value = nowhere
    try:
        yield
    finally:
        variable.value = usual
