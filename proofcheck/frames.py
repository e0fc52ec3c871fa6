"""Room for deep recursion, which CPython otherwise pays for with system calls."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_SLOTS = 70_000
"""Just over half a megabyte. The block for it is rounded up to a whole one."""


def with_room(work: Callable[[], T]) -> T:
    """CPython keeps frames in blocks of 16 KB, and maps and unmaps one whenever a call crosses the end of a block.

    That takes a seventh of a long proof's time. This frame is declared so large that its block has room to spare.
    """
    return work()


with_room.__code__ = with_room.__code__.replace(co_stacksize=_SLOTS)
