"""A paper as plain data: a tree of scopes that hold prose, displays and comments, with every macro expanded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from proofcheck.language.spans import Span


@dataclass(frozen=True, eq=False)
class Source:
    """One file as its author wrote it, with plain newlines."""

    file: str
    """Relative to the main file's folder."""
    text: str = field(repr=False)
    lines: tuple[int, ...] = field(default=(), repr=False)
    """For a notebook, whose text is that of its Markdown cells: the line of the file that holds each line of it."""


class Token(NamedTuple):
    r"""One character, or one command with its backslash.

    In a formula, `\begin{bmatrix}` and `\end{bmatrix}` are one token each, a Unicode symbol has become its command,
    and a space is kept only inside `\text{...}` and its like.
    """

    text: str
    source: Source
    line: int
    start: int
    end: int
    """`source.text[start:end]` is what the author wrote for it. For a token of a macro's body, that is the whole call
    with its arguments. A token of an argument keeps its own place."""

    @property
    def file(self) -> str:
        return self.source.file

    @property
    def span(self) -> Span:
        return Span(self.source.file, self.line, self.line)

    def __repr__(self) -> str:
        return f"<{self.text}>"


Tokens = tuple[Token, ...]


def as_written(tokens: Sequence[Token]) -> str:
    """The author's own text for a run of tokens, with its macros unexpanded."""
    if not tokens:
        return ""
    source = tokens[0].source
    own = [token for token in tokens if token.source is source]
    return source.text[min(token.start for token in own) : max(token.end for token in own)]


def as_expanded(tokens: Sequence[Token]) -> str:
    """LaTeX that needs none of the author's macros."""
    pieces: list[str] = []
    for token in tokens:
        if pieces and token.text[0].isalpha() and pieces[-1][0] == "\\" and pieces[-1][-1].isalpha():
            pieces.append(" ")
        pieces.append(token.text)
    return "".join(pieces)


@dataclass(frozen=True, eq=False)
class Words:
    """Running text without its markup. Each run of white space is one space."""

    text: str
    span: Span


@dataclass(frozen=True, eq=False)
class Formula:
    """Mathematics within a line of text."""

    tokens: Tokens
    span: Span


@dataclass(frozen=True, eq=False)
class Reference:
    r"""`\ref`, `\eqref`, `\cref` and their like, in running text. Within a formula they stay tokens."""

    labels: tuple[str, ...]
    span: Span


@dataclass(frozen=True, eq=False)
class Prose:
    """Running text, up to the next blank line, display, comment or scope."""

    pieces: tuple[Words | Formula | Reference, ...]
    span: Span
    opens_paragraph: bool = True
    """False if it goes on from a display or a comment, as "where ..." does."""


@dataclass(frozen=True, eq=False)
class Row:
    r"""One line of a display. It keeps its `&`, and has lost `\\`, `\label`, `\tag` and `\nonumber`."""

    tokens: Tokens
    labels: tuple[str, ...] = ()
    number: str = ""
    r"""What LaTeX prints beside it, without the brackets: its `\tag`, or the count of numbered rows."""
    intertext: Prose | None = None
    """The text between the row above and this one."""


@dataclass(frozen=True, eq=False)
class Display:
    """Displayed mathematics. An `aligned`, `split` or `gathered` at its top level has become its rows."""

    rows: tuple[Row, ...]
    span: Span
    environment: str
    """Without a star, such as `align` or `multline`; `displaymath` for brackets and for double dollars."""
    problem: str = ""
    """Why it cannot be read, if it is broken. It then has no rows."""


@dataclass(frozen=True, eq=False)
class Comment:
    """What follows `% proofcheck:`. One that stands inside a display comes just before that display."""

    text: str
    tokens: Tokens
    """The same text as a formula, with its macros expanded. It keeps all its spaces."""
    span: Span


class ScopeKind(StrEnum):
    DOCUMENT = "document"
    SECTION = "section"
    THEOREM = "theorem"
    """Whatever is set like one: also a definition, an assumption, a remark or an exercise."""
    PROOF = "proof"
    """Also the solution of an exercise."""
    ITEM = "item"


@dataclass(eq=False)
class Scope:
    kind: ScopeKind
    name: str
    """In lower case: `subsection`, `proof`, `item`, or the printed word of a theorem, such as `lemma`."""
    span: Span
    """Where it opens."""
    title: Prose | None = None
    """A section's heading, or what stands in square brackets after the opening of another scope."""
    number: str = ""
    labels: list[str] = field(default_factory=list)
    children: list[Scope | Prose | Display | Comment] = field(default_factory=list)

    def walk(self) -> Iterator[Scope | Prose | Display | Comment]:
        """Everything inside, in reading order. A scope comes before what it holds."""
        for child in self.children:
            yield child
            if isinstance(child, Scope):
                yield from child.walk()


@dataclass(frozen=True)
class Notice:
    """Something outside any display that could not be read, such as a missing input."""

    span: Span
    message: str


@dataclass(frozen=True, eq=False)
class Document:
    root: Scope
    sources: tuple[Source, ...]
    """Every file that was read. The main file is the first."""
    notices: tuple[Notice, ...] = ()

    def displays(self) -> list[Display]:
        return [block for block in self.root.walk() if isinstance(block, Display)]
