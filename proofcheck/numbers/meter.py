"""Counted work, so that budgets are the same under any load."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import local
from typing import TypeVar


class _Meter(local):
    work = 0
    """The operations evaluated in this thread so far, weighted by their size. About 10 microseconds each."""
    limit: float = math.inf


class OutOfWork(BaseException):
    """It is no `Exception`, which an engine would take for a fault of its own."""


METER = _Meter()
T = TypeVar("T")


def spend(work: int) -> None:
    METER.work += work
    if METER.work > METER.limit:
        raise OutOfWork


@contextmanager
def at_most(budget: int) -> Iterator[None]:
    """Within this, the evaluator raises OutOfWork once that much work is done."""
    outer, METER.limit = METER.limit, min(METER.limit, METER.work + budget)
    try:
        yield
    finally:
        METER.limit = outer


def unless_dear(budget: int, compute: Callable[[], T]) -> T | None:
    """The answer, or None if it takes more work than that. The budgets around this one still hold."""
    outer = METER.limit
    try:
        with at_most(budget):
            return compute()
    except OutOfWork:
        if METER.work > outer:
            raise
        return None


def within(budget: int, items: Iterable[T]) -> Iterator[T]:
    """The items, until making and using them has taken that much work."""
    limit = METER.work + budget
    for item in items:
        yield item
        if METER.work > limit:
            return
