"""Counted work, so that budgets are the same under any load."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from threading import local
from typing import TypeVar


class _Meter(local):
    work = 0
    """The operations evaluated in this thread so far, weighted by their size. About 10 microseconds each."""


METER = _Meter()
T = TypeVar("T")


def within(budget: int, items: Iterable[T]) -> Iterator[T]:
    """The items, until making and using them has taken that much work."""
    limit = METER.work + budget
    for item in items:
        yield item
        if METER.work > limit:
            return
