"""One thing that a paper says, and how long it holds."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

from proofcheck.language.latex.formulas import EMPTY, Declared, Definition, Node, Unread, Why, read
from proofcheck.language.spans import Span

if TYPE_CHECKING:
    from proofcheck.language.latex.context.paper import Link


class Role(Enum):
    DECLARATION = auto()
    DEFINITION = auto()
    HYPOTHESIS = auto()
    DOUBT = auto()
    """Something is said of these letters that was not understood."""
    ASIDE = auto()
    """A statement that is made and not assumed, such as an earlier link. It can only keep a link from failing."""


@dataclass(eq=False)
class Frame:
    """A stretch of the document: a theorem with its proof, an item, a paragraph, or the running text."""

    is_open: bool = True
    is_running_text: bool = False
    is_assumption: bool = False
    """A numbered assumption holds from there on, except in a theorem that cites other ones."""
    is_public: bool = False
    """What a theorem or a definition defines may be used in later sections, unlike the letters of a proof."""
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
    """What it declares, or the slot that it defines."""
    definition: Definition | None = None
    link: Link | None = None
    is_fresh: bool = False
    """Whether it brings its letter in anew, as "let x be" does, so that what was said of it before ends."""
    is_special_case: bool = False
    """Whether it gives a free letter a value for a moment, as "taking z = x" does."""

    # The memory sets the rest.
    frame: Frame | None = None
    order: int = 0
    paragraph: int = 0
    section: int = 0

    @cached_property
    def is_readable(self) -> bool:
        """False for a definition that no context could give a reading, such as one by an integral."""
        found = read(self.definition.right, sort="matrix", most=1) if self.definition else []
        return not isinstance(found, Unread) or found.why in (Why.MISFIT, Why.UNRESOLVED)
