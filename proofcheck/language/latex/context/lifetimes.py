"""How long something holds that the running text says."""

from __future__ import annotations

import re
from enum import Enum, auto

from proofcheck.language.latex.context.clauses import APPEALING, CONSTRAINING, Cue, Mood
from proofcheck.language.latex.context.conditions import is_sign_bound
from proofcheck.language.latex.context.facts import Fact, Role
from proofcheck.language.latex.context.mentions import is_constant
from proofcheck.language.latex.formulas import Kind


class Lifetime(Enum):
    PARAGRAPH = auto()
    SECTION = auto()
    ONWARDS = auto()


class Heading(Enum):
    """What a section is for, as far as its title tells."""

    NONE = auto()
    """The text before the first section."""
    OTHER = auto()
    SETUP = auto()
    ILLUSTRATION = auto()

    @property
    def sets_up(self) -> bool:
        return self in (Heading.NONE, Heading.SETUP)


_SETUP = re.compile(
    r"\b(?:prelim\w+|set-?ups?|settings?|notations?|problem|background|models?|assumptions?|formulation|framework"
    r"|definitions|conventions)\b|^(?:the |our |proposed )*(?:algorithms?|methods?)$"
)
_ILLUSTRATION = re.compile(r"\b(?:experiment\w*|simulations?|numerical \w+|empirical \w+s|examples?|related work)\b")
_THROUGHOUT = re.compile(
    r"\b(?:throughout|from (?:now|here) on|henceforth|hereafter|in what follows|in the sequel|always|standing"
    r"|(?:this|the) (?:paper|appendix|note|notes|work|chapter)|the (?:rest|remainder))\b"
)
_LAST_SETUP = 4
_POINTS = frozenset(["x", "y", "z", "u", "v", "w"])
_THIS_SECTION = re.compile(r"\b(?:this|the) (?:sub)?section\b")
_FOR_A_WHILE = re.compile(r"\b(?:now|the moment|first|next|special case|further|in addition|additionally)\b")
_EXAMPLE = re.compile(r"\b(?:for (?:example|instance)|as an example|e\.g\.|toy|to illustrate)|^\W*example\b|\?\W*$")


def heading_of(title: str, around: Heading) -> Heading:
    if _ILLUSTRATION.search(title):
        return Heading.ILLUSTRATION
    if around in (Heading.NONE, Heading.OTHER):
        return Heading.SETUP if _SETUP.search(title) else Heading.OTHER
    return around


def is_of_the_setup(words: str, heading: Heading, topic: int) -> bool:
    """Whether it is said for the whole paper. `topic` counts the sections of the highest rank in this chapter."""
    return (heading.sets_up and topic <= _LAST_SETUP) or bool(_THROUGHOUT.search(words))


def lifetime_of(fact: Fact, cue: Cue, words: str, heading: Heading, is_of_new_letter: bool) -> Lifetime:
    """`words` are those of its sentence. A letter is new in the section that first has it, or brings it in again."""
    is_example = bool(_EXAMPLE.search(words))
    if fact.is_special_case or fact.role is Role.ARBITRARY and not fact.is_fresh:
        return Lifetime.PARAGRAPH
    if fact.role is Role.HYPOTHESIS and _is_in_passing(fact, cue, is_example, is_of_new_letter):
        return Lifetime.PARAGRAPH
    is_constraint = fact.role is Role.HYPOTHESIS and cue.word in CONSTRAINING
    if is_example or is_constraint or heading is Heading.ILLUSTRATION:
        return Lifetime.SECTION
    if fact.role not in (Role.HYPOTHESIS, Role.DOUBT, Role.ARBITRARY) and not fact.is_choice:
        return Lifetime.ONWARDS
    if _THIS_SECTION.search(words):
        return Lifetime.SECTION
    if _THROUGHOUT.search(words):
        return Lifetime.ONWARDS
    if fact.definition:
        is_general = heading.sets_up and not is_constant(fact.definition.right)
    elif fact.role is Role.HYPOTHESIS:
        is_general = heading.sets_up or fact.is_naming or is_sign_bound(fact.node)
        is_of_a_point = fact.node.text == r"\in" and not is_sign_bound(fact.node) and fact.subjects <= _POINTS
        is_general |= is_of_new_letter and not (is_of_a_point or _FOR_A_WHILE.search(words))
    else:
        is_general = fact.role is Role.DOUBT and is_of_new_letter
    return Lifetime.ONWARDS if is_general else Lifetime.SECTION


def _is_in_passing(hypothesis: Fact, cue: Cue, is_example: bool, is_of_new_letter: bool) -> bool:
    """ "For a weight w > 0" says what a new letter is, and "if w > 0" only opens a case."""
    if is_of_new_letter and is_sign_bound(hypothesis.node) and (cue.word == "for" or not cue.is_passing):
        return False
    is_only_mentioned = cue.mood is Mood.NONE and hypothesis.node.kind is Kind.RELATION and not is_of_new_letter
    return cue.is_passing or is_example or is_only_mentioned or cue.word in APPEALING
