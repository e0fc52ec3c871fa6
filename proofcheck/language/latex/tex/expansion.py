"""Expanding macros and carrying out definitions, so that what comes out is standard LaTeX."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from proofcheck.language.latex import limits
from proofcheck.language.latex.files.folders import Folder
from proofcheck.language.latex.limits import Broken
from proofcheck.language.latex.model import Token
from proofcheck.language.latex.tex.lexing import joined
from proofcheck.language.latex.tex.macros import Macro
from proofcheck.language.latex.tex.numbering import Numbering
from proofcheck.language.latex.tex.stream import Level, Stream

Primitive = Callable[["Expander", Token], Token | None]
"""A command written in Python. It reads its own arguments, and may return a token that is not to be expanded."""


@dataclass(frozen=True)
class Original:
    r"""What `\let` has saved of a standard command, which the author may then redefine."""

    text: str
    primitive: Primitive | None = None


Meaning = Macro | Primitive | Original


class Expander:
    def __init__(self, first: Level, meanings: Mapping[str, Meaning], folder: Folder) -> None:
        self.stream = Stream(first)
        self.meanings = dict(meanings)
        self._standard = meanings
        self.folder = folder
        self.numbering = Numbering()
        self.packages: set[str] = set()
        self.hidden_environments: set[str] = {"@branch"}
        """Their content is left out. `@branch` is what pseudo-code does only if a test holds."""
        self.files_with_class: set[str] = set()
        self.in_preamble = False
        self.next_is_global = False
        self._groups: list[dict[str, Meaning | None]] = []
        """For each open group, what its definitions have replaced."""
        self._depth = 0

    def next(self) -> Token | None:
        """The next token that is no macro. Raises Broken, and can then go on."""
        stream, meanings = self.stream, self.meanings
        while True:
            waiting = stream.level.waiting
            token = waiting.pop() if waiting else stream.next()
            if token is None:
                if not stream.close_file():
                    return None
            elif token.text not in meanings:
                return token
            elif result := self.expand(token):
                return result

    def expand(self, token: Token) -> Token | None:
        """One step. Either its result is first in the stream, or it is the token that is returned."""
        meaning = self.meanings.get(token.text)
        if meaning is None:
            return token
        if isinstance(meaning, Original):
            token, meaning = token._replace(text=meaning.text), meaning.primitive
            if meaning is None:
                return token
        self._depth += 1
        try:
            if self._depth > limits.MOST_NESTING:
                raise Broken(f"{token.text} is recursive, or nested more than {limits.MOST_NESTING} deep")
            if isinstance(meaning, Macro):
                meaning.expand(self.stream, token)
                return None
            return meaning(self, token)
        except Broken as broken:
            broken.place = broken.place or token
            raise
        finally:
            self._depth -= 1

    def expanded(self, tokens: Sequence[Token]) -> list[Token]:
        with self.stream.only(tokens):
            return list(iter(self.next, None))

    def name(self, call: Token) -> str:
        """An argument that spells a name, a label or a file."""
        return joined(self.expanded(self.stream.argument(call)))

    @contextmanager
    def formula(self) -> Iterator[None]:
        before, self.stream.in_formula = self.stream.in_formula, True
        try:
            yield
        finally:
            self.stream.in_formula = before

    def is_authors(self, name: str) -> bool:
        """Whether the paper or one of its packages has defined it."""
        return name in self.meanings and self.meanings[name] is not self._standard.get(name)

    def assign(self, name: str, meaning: Meaning | None, everywhere: bool = False) -> None:
        """Until the end of the group."""
        if everywhere or self.next_is_global:
            for group in self._groups:
                group.pop(name, None)
        elif self._groups:
            self._groups[-1].setdefault(name, self.meanings.get(name))
        self.next_is_global = False
        self._set(name, meaning)

    def open_group(self) -> None:
        self._groups.append({})

    def close_group(self) -> None:
        for name, meaning in self._groups.pop().items() if self._groups else ():
            self._set(name, meaning)

    def _set(self, name: str, meaning: Meaning | None) -> None:
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning
