"""Reasons why a claim that was not refuted still may not pass."""

from __future__ import annotations

from enum import Enum, auto
from textwrap import shorten
from typing import NamedTuple

_LONGEST_QUOTE = 160


class Concern(Enum):
    """The gravest come first."""

    DISAGREEMENT = auto()
    """Two engines contradict each other, so one of them is wrong."""
    THIN_DOMAIN = auto()
    """The statement seems to be defined only where an equation happens to hold."""
    UNCERTIFIED_VIOLATION = auto()
    """The claim seems to fail at an instance, which could not be made a counterexample."""
    OPEN_STATEMENT = auto()
    """The statement was not settled at an instance that meets the hypotheses."""
    HOLLOW = auto()
    """The claim, or a part of it, says nothing at the instances that were tried."""
    TOO_FEW_DRAWS = auto()
    """The draws do not show the share that `probability=` claims."""

    @property
    def outweighs_proof(self) -> bool:
        """The others are gaps in the tests, and a proof closes those."""
        return self in (Concern.DISAGREEMENT, Concern.THIN_DOMAIN)


class Doubt(NamedTuple):
    concern: Concern
    sentence: str
    """For the user. No code reads it."""


def quoted(subject: object) -> str:
    """An instance or a formula, cut to fit in a sentence."""
    return shorten(str(subject), _LONGEST_QUOTE, placeholder=" ...")


def disagreement(sentence: str) -> Doubt:
    return Doubt(Concern.DISAGREEMENT, f"the engines disagree: {sentence}; please report this")
