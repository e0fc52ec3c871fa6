"""Refusals of what cannot be what the user meant, and the limits on input."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import ParamSpec, TypeVar

from proofcheck.language.python.frames import caller, span_of
from proofcheck.language.spans import Span

DEEPEST_NESTING = 1_000
LARGEST_SIZE = 1_000
LARGEST_COUNT = 100_000
LARGEST_EXPONENT = 10_000
MOST_DIGITS = 2_000

P = ParamSpec("P")
T = TypeVar("T")


class Slip(Exception):
    """Something that a claim cannot say. The message names the file, the line and the mend.

    Without a span it is placed at the user's line of Python. Another front end catches a slip that the language's
    functions raise, and raises `Slip(slip.cause, span)` with its own.
    """

    def __init__(self, cause: str, span: Span | None = None) -> None:
        super().__init__(cause)
        self.cause, self.span = cause, span or span_of(caller())

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def line(self) -> int:
        return self.span.first_line

    def __str__(self) -> str:
        return f"{self.span}: {self.cause}"


class MissingWord(Slip, AttributeError):
    """An attribute that does not exist. `hasattr` must still be able to ask for one."""


def written(usage: str) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """A call with the wrong arguments is a slip that shows this usage, and not Python's TypeError."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        parameters = signature(function)

        @wraps(function)
        def checked(*args: P.args, **keywords: P.kwargs) -> T:
            try:
                parameters.bind(*args, **keywords)
            except TypeError as error:
                raise Slip(f"{error}; write {usage}") from None
            return function(*args, **keywords)

        return checked

    return decorate
