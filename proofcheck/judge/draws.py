"""A claim's generator is code, of which no digest can be taken. So a kept result names the points that it rests on."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
from copy import deepcopy
from fractions import Fraction
from numbers import Rational
from typing import Any, NamedTuple

import numpy as np

from proofcheck.judge.digests import digest

Log = list[list[Any]]
"""For each draw, its seed and the digest of its point."""


class _Drawn(NamedTuple):
    seed: int
    point: Any
    error: Exception | None = None


class LoggedDraws:
    """The generator, as the engines call it. Each draw has a random stream of its own, so it can be made again."""

    def __init__(self, draw: Callable[[np.random.Generator], Any]) -> None:
        self._draw = draw
        self.log: Log = []
        self._made_ahead: deque[_Drawn] = deque()

    def __call__(self, rng: np.random.Generator) -> Any:
        seed = int(rng.integers(2**53))
        is_made = self._made_ahead and self._made_ahead[0].seed == seed
        drawn = self._made_ahead.popleft() if is_made else self._drawn(seed)
        self.log.append([seed, _digest(drawn)])
        if drawn.error is not None:
            raise drawn.error
        return drawn.point

    @property
    def can_be_repeated(self) -> bool:
        return all(point is not None for _, point in self.log)

    def repeats(self, log: Log) -> bool:
        """Whether the generator gives those points again.

        If not, the check will get the draws that were made here, since a generator may count its calls.
        """
        for seed, point in log:
            drawn = self._drawn(seed)
            if (found := _digest(drawn)) is not None and isinstance(drawn.point, Mapping):
                # The generator may fill the same arrays anew.
                drawn = drawn._replace(point={key: deepcopy(value) for key, value in drawn.point.items()})
            self._made_ahead.append(drawn)
            if found != point:
                return False
        return True

    def _drawn(self, seed: int) -> _Drawn:
        try:
            return _Drawn(seed, self._draw(np.random.default_rng(seed)))
        except Exception as error:
            return _Drawn(seed, None, error)


def _digest(drawn: _Drawn) -> str | None:
    """None for what is no point, or has a value of a type whose content is not known here."""
    if drawn.error is not None or not isinstance(drawn.point, Mapping | None):
        return None
    try:
        entries = [[getattr(key, "term", key), _content(value)] for key, value in (drawn.point or {}).items()]
        return digest(drawn.point is None, entries)
    except (TypeError, ValueError, RecursionError):
        return None


def _content(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
        return [value.dtype.str, value.tolist()]
    if hasattr(value, "tolist"):
        return [type(value).__name__, _content(value.tolist())]
    if isinstance(value, list | tuple):
        return [type(value).__name__, *map(_content, value)]
    if isinstance(value, int | float | str | None):
        return repr(value)
    if isinstance(value, Rational) or hasattr(value, "denominator"):
        return [type(value).__name__, str(Fraction(int(value.numerator), int(value.denominator)))]
    raise TypeError
