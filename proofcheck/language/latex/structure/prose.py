"""Gathering running text."""

from __future__ import annotations

import re
import unicodedata

from proofcheck.language.latex.model import Formula, Prose, Reference, Token, Words
from proofcheck.language.spans import Span

_SPACES = re.compile(r"\s+")
_PRINTED = {"~": " ", "&": " ", "\\dots": "...", "\\ldots": "...", "\\ss": "ß"} | {
    f"\\{sign}": sign for sign in "%&_#${}"
}


def span_of(first: Token, last: Token) -> Span:
    return Span(first.file, first.line, max(first.line, last.line) if last.source is first.source else first.line)


class Gatherer:
    def __init__(self) -> None:
        self.opens_paragraph = True
        self._pieces: list[Words | Formula | Reference] = []
        self._words: list[Token] = []

    def add_text(self, token: Token) -> None:
        """A command that prints no text parts two words."""
        if token.text in _PRINTED or token.text.startswith("\\"):
            token = token._replace(text=_PRINTED.get(token.text, " "))
        self.add_words(token)

    def add_words(self, token: Token) -> None:
        if self._words or self._pieces or not token.text.isspace():
            self._words.append(token)

    def add(self, piece: Formula | Reference) -> None:
        self._close_words()
        self._pieces.append(piece)

    def take(self) -> Prose | None:
        """What has been gathered since the last call."""
        while self._words and self._words[-1].text.isspace():
            self._words.pop()
        self._close_words()
        pieces, self._pieces = tuple(self._pieces), []
        if not pieces:
            return None
        first, last = pieces[0].span, pieces[-1].span
        span = Span(first.file, first.first_line, last.last_line if last.file == first.file else first.last_line)
        opens_paragraph, self.opens_paragraph = self.opens_paragraph, False
        return Prose(pieces, span, opens_paragraph)

    def _close_words(self) -> None:
        if self._words:
            text = unicodedata.normalize("NFC", _SPACES.sub(" ", "".join([token.text for token in self._words])))
            self._pieces.append(Words(text, span_of(self._words[0], self._words[-1])))
            self._words = []
