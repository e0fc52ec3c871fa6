"""The links of a paper, and what became of its other displays."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from proofcheck.language.claims import Claim
from proofcheck.language.latex.context.facts import Fact, Origin
from proofcheck.language.latex.context.setting import Setting
from proofcheck.language.latex.formulas import Node, Reading, Unread, Why
from proofcheck.language.latex.formulas.reading import MOST_READINGS
from proofcheck.language.latex.model import Token
from proofcheck.language.slips import Slip
from proofcheck.language.spans import Span


class Trial(NamedTuple):
    """One reading of a link, ready to be checked."""

    setting: Setting
    reading: Reading
    claim: Claim
    note: str = ""
    """What a pass of it has to add."""

    @property
    def used(self) -> tuple[Origin, ...]:
        return tuple(dict.fromkeys(fact.origin for fact in self.setting.used_by(self.reading)))


def trials_of(formula: Node, setting: Setting, span: Span, most: int = MOST_READINGS) -> list[Trial] | Unread:
    found = setting.read(formula, most=most)
    if isinstance(found, Unread):
        return found
    try:
        return [Trial(setting, reading, Claim(reading.goal, span, parts=reading.parts)) for reading in found]
    except Slip as slip:
        return Unread(Why.BEYOND, slip.cause)


def fits(found: list[Trial] | Unread) -> bool:
    return not isinstance(found, Unread) and not found[0].reading.misfit


@dataclass(eq=False)
class Link:
    sign: Token
    """The very token of the row or formula, by which the report marks it."""
    formula: Node
    setting: Setting
    plain: list[Trial]
    """Its likeliest reading without hypotheses. The other readings are made only if they are needed."""
    is_strict: bool = False
    is_asserted: bool = True
    """False if the words leave open whether it is claimed, or is a condition or a new definition."""
    is_step: bool = False
    """Whether it is one of several in a chain."""
    is_being_proved: bool = False
    """While the paper is read: whether this is inside the proof of the theorem that states it."""
    bridges: list[Node] = field(default_factory=list)
    """The equations that leap over one of its two sides, from the side before that to the side after it."""
    respellings: list[tuple[Node, str, Setting]] = field(default_factory=list)
    """The formula with a letter in another font, that letter's LaTeX and the formula's context, if the text defines the
    letter for this display and the display does not use it."""
    cited: tuple[Link, ...] = ()
    nearby_words: str = ""

    @cached_property
    def trials(self) -> list[Trial]:
        """Its readings under all its context."""
        found = trials_of(self.formula, self.setting, self.sign.span)
        if self.plain[0].setting is self.setting:
            return self.plain if isinstance(found, Unread) or len(found) == 1 else [self.plain[0], *found[1:]]
        if isinstance(found, Unread) or (fits(self.plain) and not fits(found)):
            hypotheses: list[Fact] = [x for x in self.setting.facts if x not in self.plain[0].setting.facts]
            others = trials_of(self.formula, self.plain[0].setting, self.sign.span)
            trials = [self.plain[0], *([] if isinstance(others, Unread) else others[1:])]
            return [trial._replace(setting=self.setting.dropping(hypotheses)) for trial in trials]
        return found

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(trial.claim for trial in self.trials)

    @property
    def used(self) -> tuple[Origin, ...]:
        return self.trials[0].used


@dataclass(frozen=True)
class Taken:
    """A formula of a display that is context."""

    span: Span
    role: Literal["definition", "assumption"]
    reading: str


@dataclass(frozen=True)
class NotRead:
    span: Span
    reason: str


@dataclass
class Paper:
    links: list[Link] = field(default_factory=list)
    context: list[Taken] = field(default_factory=list)
    unread: list[NotRead] = field(default_factory=list)
