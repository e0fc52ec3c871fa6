"""The links of a paper as plain data, and the status that a link gets from the verdicts of its readings."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from proofcheck.language.claims import Claim
from proofcheck.language.latex import formulas
from proofcheck.language.latex.model import Display, Document, Token
from proofcheck.language.spans import Span


class Examiner(Protocol):
    """It checks each claim once, however often it is asked."""

    def __call__(self, claim: Claim, hints: bool = True) -> Any: ...


@dataclass(frozen=True)
class Used:
    """A piece of context, as the author wrote it."""

    text: str
    span: Span


@dataclass(frozen=True, eq=False)
class Link:
    sign: Token
    """The very token of the row or formula, by which the report marks it."""
    claims: tuple[Claim, ...]
    """Its readings, the likeliest first."""
    used: tuple[Used, ...] = ()
    is_strict: bool = False


@dataclass(frozen=True)
class Taken:
    """A display that is context."""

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


@dataclass(frozen=True)
class Outcome:
    status: Literal["pass", "fail", "open"]
    claim: Claim
    """The reading that decides."""
    result: Any
    """What the examiner gave for it."""
    reason: str = ""
    mend: str = ""
    """In the author's LaTeX."""
    comment: str = ""
    """What would settle it, after `% proofcheck:`."""


def find_links(document: Document) -> Paper:
    """Each display is read by itself, without context."""
    paper = Paper()
    for display in document.displays():
        links, reason = _links_of(display)
        paper.links += links
        if not links:
            paper.unread.append(NotRead(display.span, display.problem or reason))
    return paper


def _links_of(display: Display) -> tuple[list[Link], str]:
    links, reason = [], "it states nothing"
    for chain in formulas.chains_of(display):
        for relation, sign in zip(chain.links(), chain.signs, strict=True):
            found = formulas.read(relation)
            if isinstance(found, formulas.Unread):
                reason = found.reason
            else:
                links.append(Link(sign.token, tuple(Claim(x.goal, sign.token.span, parts=x.parts) for x in found)))
    return links, reason


def judge_link(link: Link, examine: Examiner) -> Outcome:
    """Without context, a refutation shows no slip."""
    for claim in link.claims:
        if (result := examine(claim, hints=False)).passed:
            return Outcome("pass", claim, result)
    return Outcome("open", link.claims[0], examine(link.claims[0], hints=False), "it does not pass without context")
