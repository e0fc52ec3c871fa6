"""Going through the trials of one claim several times, while each is started only once."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

Trial = TypeVar("Trial")


def each_trial(started: list[Trial], waiting: Iterator[Trial], is_closed: Callable[[], bool]) -> Iterator[Trial]:
    """Each is started when it is first asked for, and none once the claim is refuted or malformed."""
    place = 0
    while not is_closed():
        if place == len(started):
            if (trial := next(waiting, None)) is None:
                return
            started.append(trial)
        if not is_closed():
            yield started[place]
        place += 1
