"""What the mend of one step of a derivation does to the others."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from proofcheck.judge.result import Result
from proofcheck.judge.verdicts import line_name
from proofcheck.search.mends.places import replaced, with_argument
from proofcheck.search.mends.worth import Mend
from proofcheck.semantics.goal import Goal


class Harm(IntEnum):
    NONE = auto()
    LEAVES_A_FAULT = auto()
    """A neighbour that was wrong stays so."""
    CHANGES_THE_RESULT = auto()
    """It edits the last line, though the two ends are rightly related."""
    BREAKS_A_STEP = auto()
    CHANGES_THE_START = auto()


class Effect(NamedTuple):
    harm: Harm = Harm.NONE
    broken: str = ""
    """The name of a step that held, and no longer does."""


class Step:
    def __init__(self, lines: Sequence[Result], place: int) -> None:
        """The lines are the steps, and last the relation between the two ends."""
        self.lines, self.place = lines, place
        self.steps = lines[:-1] or lines
        self.name = line_name(place + 1, len(lines))

    def effect(self, mend: Mend, holds: Callable[[Goal], bool]) -> Effect:
        if self.place == len(self.steps):
            return Effect()
        harms = [Effect()]
        if not mend.assumed and not mend.redefined:
            left, right = self._changed_sides(mend)
            if left and self.place == 0:
                return Effect(Harm.CHANGES_THE_START)
            if right and self.place == len(self.steps) - 1 and self.lines[-1].passed:
                harms.append(Effect(Harm.CHANGES_THE_RESULT))
        for place, goal in self._changed_steps(mend):
            if not holds(goal):
                broken = Effect(Harm.BREAKS_A_STEP, line_name(place + 1, len(self.lines)))
                harms.append(broken if self.steps[place].passed else Effect(Harm.LEAVES_A_FAULT))
        return max(harms)

    def _changed_sides(self, mend: Mend) -> tuple[bool, bool]:
        old, new = self.lines[self.place].goal.statement.args, mend.goal.statement.args
        return old[0] is not new[0], old[1] is not new[1]

    def _changed_steps(self, mend: Mend) -> Iterator[tuple[int, Goal]]:
        for place, step in enumerate(self.steps):
            statement = step.goal.statement
            if mend.redefined:
                statement = replaced(statement, *mend.redefined)
            elif abs(place - self.place) == 1:
                shared = int(place > self.place)
                statement = with_argument(statement, 1 - shared, mend.goal.statement.args[shared])
            is_changed = statement is not step.goal.statement or mend.dropped or mend.redefined
            if place != self.place and is_changed:
                yield place, Goal(statement, mend.goal.given)
