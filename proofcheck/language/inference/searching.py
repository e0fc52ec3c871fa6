"""A search over the choices that a front end makes as it goes: the form of a letter, the meaning of a mark.

The front end runs from the start for each set of choices. Where shapes do not fit it raises `Conflict`, and only the
choices that the conflict rests on are tried otherwise. So the work grows with the number of wrong guesses, and not
with the number of their combinations.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Any, Generic, NamedTuple, TypeVar

T = TypeVar("T")
Option = TypeVar("Option", bound=Hashable)

_MOST_ATTEMPTS = 60
_MOST_ATTEMPTS_FOR_A_DISPENSABLE_PART = 6
_MOST_IDLE_STEPS = 120
"""How many parts may be built by attempts that get no further than an earlier one.

In real papers, a fit that takes more is nearly always a contortion, such as a row for a step size.
"""
_MOST_ATTEMPTS_FOR_A_DOUBT = 4


class Conflict(Exception):
    """The choices so far give no reading. `reason` is called only if someone is to be told."""

    def __init__(self, reason: Callable[[], str]) -> None:
        super().__init__()
        self.reason = reason
        self.blamed: list[Hashable] | None = None
        self.is_final = False
        """Whether no choice could mend it, so that the search ends once an attempt has got that far."""
        self.is_dispensable = False
        """Whether the front end could do without the part that does not fit, which is then worth less of a search."""


class Choice(NamedTuple):
    options: Sequence[Any]
    picked: Any
    doubt: str
    """What is in doubt, if every option that fits is a reading. Without it, the first that fits is the only one."""
    price: int


class Choices:
    def __init__(self, settled: Mapping[Hashable, Any]) -> None:
        self.settled = settled
        self.made: dict[Hashable, Choice] = {}
        self.trail: list[Hashable] = []
        """The choices that the shapes of the parts under construction rest on."""
        self.progress = 0

    def pick(self, key: Hashable, options: Sequence[Option], doubt: str = "", price: int = 1) -> Option:
        """The same for the same key. The likeliest option is first, and each later one costs `price` more."""
        if len(options) == 1:
            return options[0]
        if key not in self.made:
            settled = self.settled.get(key)
            self.made[key] = Choice(options, settled if settled in options else options[0], doubt, price)
        self.trail.append(key)
        picked: Option = self.made[key].picked
        return picked if picked in options else options[0]


@dataclass(frozen=True)
class Failure:
    """The attempt that got furthest."""

    choices: Choices
    conflict: Conflict
    is_exhaustive: bool


class Fit(NamedTuple, Generic[T]):
    result: T
    choices: Choices


def first_fit(
    attempt: Callable[[Choices], T],
    settled: Mapping[Hashable, Any],
    kept: Container[Hashable] = (),
    most: int = _MOST_ATTEMPTS,
) -> Fit[T] | Failure:
    """The cheapest mend of each conflict in turn. It starts from `settled`, and never changes the choices `kept`."""
    queue: list[tuple[int, int, int, Mapping[Hashable, Any]]] = [(0, 0, 0, settled)]
    seen = {frozenset(settled.items())}
    furthest: tuple[Choices, Conflict] | None = None
    stalled = idle_steps = 0
    for _ in range(most):
        if not queue or stalled >= _MOST_ATTEMPTS_FOR_A_DISPENSABLE_PART or idle_steps > _MOST_IDLE_STEPS:
            break
        _, cost, _, tried = heappop(queue)
        choices = Choices(tried)
        try:
            return Fit(attempt(choices), choices)
        except Conflict as conflict:
            conflict.__traceback__ = None  # It leads back to this frame, and would leave the attempt to the collector.
            if furthest is None or choices.progress > furthest[0].progress:
                furthest, stalled, idle_steps = (choices, conflict), 0, 0
                if conflict.is_final:
                    break
            else:
                idle_steps += choices.progress
            stalled += furthest[1].is_dispensable
            blamed = choices.trail if conflict.blamed is None else conflict.blamed
        # The choices that are not blamed are tried last of all, since a wrong blame must never look like a misfit.
        surcharges = dict.fromkeys(reversed(blamed), 0)
        for key in choices.made if not kept and furthest[0] is choices and not furthest[1].is_dispensable else ():
            surcharges.setdefault(key, 2 * LAST_RESORT)
        for key, surcharge in surcharges.items():
            choice = choices.made[key]
            for rank, option in enumerate(choice.options) if key not in kept else ():
                changed = {**tried, key: option}
                if rank and option != choice.picked and (mark := frozenset(changed.items())) not in seen:
                    seen.add(mark)
                    price = cost + rank * choice.price + surcharge
                    if price - cost < LAST_RESORT or not furthest[1].is_dispensable:
                        heappush(queue, (_urgency(choices.progress, price), price, len(seen), changed))
    assert furthest is not None
    return Failure(*furthest, is_exhaustive=not queue)


LAST_RESORT = 20
"""The price of an option that is tried only when all cheaper ones have failed, however far it would get."""
_FAR = 10**9


def _urgency(progress: int, price: int) -> int:
    return price // LAST_RESORT * _FAR - progress


def every_fit(attempt: Callable[[Choices], T], first: Fit[T]) -> Iterator[Fit[T]]:
    """The first, and then those that settle its doubts otherwise, by the number of doubts.

    They keep all its other choices. Otherwise nearly any doubt would fit at the price of making matrices scalars.
    """
    found, seen = [first], {_doubts(first.choices)}
    for fit in found:
        yield fit
        picked = {key: choice.picked for key, choice in fit.choices.made.items()}
        for key, choice in fit.choices.made.items():
            for option in choice.options[choice.options.index(choice.picked) + 1 :] if choice.doubt else ():
                if (wanted := frozenset((dict(_doubts(fit.choices)) | {key: option}).items())) in seen:
                    continue
                seen.add(wanted)
                other = first_fit(attempt, picked | {key: option}, picked, _MOST_ATTEMPTS_FOR_A_DOUBT)
                if isinstance(other, Fit) and _price(other.choices) < _price(first.choices) + LAST_RESORT:
                    found.append(other)


def _doubts(choices: Choices) -> frozenset[tuple[Hashable, Any]]:
    return frozenset((key, choice.picked) for key, choice in choices.made.items() if choice.doubt)


def _price(choices: Choices) -> int:
    return sum(choice.price for choice in choices.made.values() if choice.picked != choice.options[0])
