"""One thing that a paper says, and the stretch of the document in which it holds."""

from __future__ import annotations

from dataclasses import dataclass
from enum import auto
from typing import TYPE_CHECKING

from proofcheck.language.latex.formulas import EMPTY, Declared, Definition, Node, Unread, Why, read
from proofcheck.language.latex.quick import Enumeration, cached_property
from proofcheck.language.spans import Span

if TYPE_CHECKING:
    from proofcheck.language.latex.context.paper import Link


class Role(Enumeration):
    DECLARATION = auto()
    DEFINITION = auto()
    HYPOTHESIS = auto()
    DOUBT = auto()
    """Something is said of these letters that was not understood."""
    ASIDE = auto()
    """A statement that is made and not assumed, such as an earlier link. It can only keep a link from failing."""
    ARBITRARY = auto()
    """The letter may be anything, as after "for all"."""
    LEAST_VALUE = auto()
    """The node names the least value of the function that is the subject."""
    LEAST_POINT = auto()
    """The node says which point minimises the function that is the subject."""
    MEMBERS = auto()
    """The node lists what holds of each member of the set that is the subject."""
    RANDOM = auto()
    FIXED = auto()
    FIXED_START = auto()
    """One member of a sequence is deterministic."""
    HISTORY = auto()
    """What `E_t` or a filtration is conditional on. The node lists the letter that numbers it, and then that."""


@dataclass(eq=False)
class Frame:
    """A stretch of the document: a theorem with its proof, an item, a paragraph, a section, or all that follows."""

    is_open: bool = True
    is_running_text: bool = False
    is_assumption: bool = False
    """A numbered assumption holds from there on, except in a theorem that cites other ones."""
    is_public: bool = False
    """What a theorem or a definition defines may be used in later sections, unlike the letters of a proof."""
    is_example: bool = False
    """Nothing of it is inherited."""
    is_binding: bool = False
    """What comments say ends with it, and is never inherited."""


@dataclass(frozen=True)
class Origin:
    text: str
    """As the author wrote it."""
    span: Span


@dataclass(eq=False)
class Fact:
    role: Role
    subjects: frozenset[str]
    """The keys of the letters that it is about."""
    origin: Origin
    node: Node = EMPTY
    """The statement; for a definition, the equation."""
    declared: Declared | None = None
    name: str = ""
    """What it declares or calls deterministic, or the slot that it defines."""
    definition: Definition | None = None
    link: Link | None = None
    source: Fact | None = None
    """The hypothesis that it follows from, beside which it is not needed."""
    is_fresh: bool = False
    """Whether it brings its letter in anew, as "let x be" does, so that what was said of it before ends."""
    is_choice: bool = False
    """Whether it gives a value to a letter that was free, as "with step size 1/L" does, and so names nothing."""
    is_special_case: bool = False
    """Whether it holds only for a moment, as after "taking z = x" or "if t > 1"."""
    is_naming: bool = False
    """Whether a hypothesis or a doubt says what its letter stands for, and so lasts as a definition does."""
    is_gloss: bool = False
    """Whether it is a definition by words, such as "the inverse of A". Most steps hold without it."""
    is_recalled: bool = False
    """Whether it is the reason for a step, as after "since". It often follows from the other hypotheses."""
    is_of_the_setup: bool = False
    """Whether it is said for the whole paper, as in an early section on the setting."""
    is_pointwise: bool = False
    """Whether a hypothesis is about one value of its index, as that of an induction is."""

    # The memory sets the rest.
    frame: Frame | None = None
    order: int = 0
    sentence: int = 0
    paragraph: int = 0
    section: int = 0
    topic: int = 0
    """The section of the highest rank."""

    @cached_property
    def is_readable(self) -> bool:
        """False for a definition that no context could give a reading, such as one by an integral."""
        found = read(self.definition.right, sort="matrix", most=1) if self.definition else []
        return not isinstance(found, Unread) or found.why in (Why.MISFIT, Why.UNRESOLVED)
