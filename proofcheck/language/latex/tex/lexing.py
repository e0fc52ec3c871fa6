r"""From the text of a file to tokens, as TeX cuts it. `@` is always a letter, and verbatim text is left out."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import Protocol

from proofcheck.language.latex.model import Source, Token

PARAGRAPH = "\\par"
COMMENT = "%proofcheck:"
"""A comment that is meant for us is one token: this, and then its text."""
UNCLOSED_VERBATIM = "\\proofcheck unclosed"

_VERBATIM = r"[BL]?[vV]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?|pycode|luacode\*?"
_NEXT_LINE = r"[ \t]*(?:\n[ \t]*(?![ \t\n]))?"
_PIECE = re.compile(
    rf"""
      (?P<character>[^\\%\s] | [ ](?!\s))
    | (?P<paragraph>[ \t]*\n(?:[ \t]*\n)+[ \t]*)
    | (?P<space>\s[ \t]*(?:\n[ \t]*(?![ \t\n]))?)
    | \\begin[ ]*\{{(?P<verbatim>{_VERBATIM})\}}
    | (?P<code>\\(?:verb\*?|lstinline(?:\[[^\]\n]{{0,200}}\])?)(?P<mark>[^a-zA-Z\s{{}}\\]).{{0,500}}?(?P=mark)
        | \\(?:url|href|path|lstinline|mintinline\{{\w+\}})\{{[^{{}}\n]{{0,500}}\}})
    | (?P<word>\\[a-zA-Z][a-zA-Z@]*|\\@[a-zA-Z@]*){_NEXT_LINE}
    | (?P<symbol>\\[^\n]?)
    | %+[ \t]*(?i:proofcheck)[ \t]*:(?P<comment>.*)
    | (?P<remark>%.*(?:\n[ \t]*(?![ \t\n]))?)
    """,
    re.VERBOSE,
)
_BY_ITSELF = frozenset(string.digits + string.ascii_letters + string.punctuation) - {"\\", "%"}
_CHARACTERS = re.compile(r"(?:[-+=<>^_()\[\]|/,.;:&'a-zA-Z0-9]|[ ](?!\s))+")
_WORDS = re.compile(r"[^\\%{}$~&\n]+")
new_token: Callable[[tuple[str, Source, int, int, int]], Token] = partial(tuple.__new__, Token)
"""Twice as quick as the constructor."""


class Feed(Protocol):
    """Where tokens come from."""

    def next(self) -> Token | None: ...

    def words(self) -> Token | None:
        """The plain text that comes next on this line, as one token. It saves the time of a token for each letter."""

    def characters(self, special: Container[str]) -> list[Token]:
        """The same in a formula, with a token for each. There are none if one of them is special."""


class Lexer:
    def __init__(self, source: Source, text: str | None = None, start: int = 0, line: int = 1) -> None:
        """`text` stands in the source at `start`, on `line`. By default it is the whole source."""
        self._source, self._start, self._line = source, start, line
        self._text = source.text if text is None else text
        self._position = 0

    def next(self) -> Token | None:
        start = self._position
        if (character := self._text[start : start + 1]) in _BY_ITSELF:  # Most are, and need no pattern.
            self._position = start + 1
            return self._token(character, self._line, start, start + 1)
        while found := _PIECE.match(self._text, self._position):
            kind, (start, end), line = found.lastgroup, found.span(), self._line
            self._position = end
            if kind == "character":
                return self._token(found[0], line, start, end)
            self._line += found[0].count("\n")
            if kind == "word":
                return self._token(found[kind], line, start, found.end(kind))
            if kind == "space" or kind == "code":
                return self._token(" ", line, start, end)
            if kind == "symbol":
                return self._token(found[kind].ljust(2), line, start, end)
            if kind == "paragraph":
                return self._token(PARAGRAPH, line, start, end)
            if kind == "comment":
                return self._token(COMMENT + found[kind], line, found.start(kind), end)
            if kind == "verbatim":
                return self._token(PARAGRAPH if self._skip(found[kind]) else UNCLOSED_VERBATIM, line, start, end)
        return None

    def words(self) -> Token | None:
        found = _WORDS.match(self._text, self._position)
        if found is None:
            return None
        self._position = found.end()
        return self._token(found[0], self._line, *found.span())

    def characters(self, special: Container[str]) -> list[Token]:
        found = _CHARACTERS.match(self._text, self._position)
        if found is None or any(map(special.__contains__, found[0])):
            return []
        self._position = found.end()
        _, source, line, first, _ = self._token("", self._line, found.start(), 0)
        return [new_token((text, source, line, start, start + 1)) for start, text in enumerate(found[0], first)]

    def _token(self, text: str, line: int, start: int, end: int) -> Token:
        source, offset = self._source, self._start
        return new_token((text, source, source.lines[line - 1] if source.lines else line, offset + start, offset + end))

    def _skip(self, environment: str) -> bool:
        """To the end of a verbatim environment, or of the file if it has none."""
        closing = f"\\end{{{environment}}}"
        found = self._text.find(closing, self._position)
        end = len(self._text) if found < 0 else found + len(closing)
        self._line += self._text.count("\n", self._position, end)
        self._position = end
        return found >= 0


def lexed(lexer: Feed) -> list[Token]:
    return list(iter(lexer.next, None))


def texts_of(latex: str) -> tuple[str, ...]:
    return tuple(token.text for token in lexed(Lexer(Source("", latex))))


def placed(texts: Sequence[str], place: Token) -> list[Token]:
    """Tokens that stand where `place` does."""
    _, source, line, start, end = place
    return [new_token((text, source, line, start, end)) for text in texts]


def joined(tokens: Sequence[Token] | None) -> str:
    """A name, a label or a number that the tokens spell."""
    return "".join([token.text for token in tokens or ()]).strip()
