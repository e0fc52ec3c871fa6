"""A macro: how it takes its arguments, and what it becomes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from proofcheck.language.latex.limits import Broken
from proofcheck.language.latex.model import Token
from proofcheck.language.latex.tex.lexing import new_token, placed
from proofcheck.language.latex.tex.stream import Stream

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"
Body = tuple[str | int, ...]
"""The text of each token, and the position of each argument, from 0."""


class Taken(Enum):
    PLAIN = auto()
    DELIMITED = auto()
    """Up to the marks."""
    BRACKETED = auto()
    """Between the two marks, if the first is there."""
    MARKED = auto()
    """After the mark, if it is there, as a subscript is."""
    FLAG = auto()
    """Whether the mark is there, as a star is."""


@dataclass(frozen=True)
class Parameter:
    taken: Taken = Taken.PLAIN
    marks: tuple[str, ...] = ()
    default: tuple[str, ...] = (NO_VALUE,)

    def read(self, stream: Stream, call: Token) -> list[Token] | tuple[str, ...]:
        """The author's tokens, or the text of those that stand in for them."""
        if self.taken is Taken.PLAIN:
            return stream.argument(call)
        if self.taken is Taken.DELIMITED:
            return stream.until(self.marks, call)
        if self.taken is Taken.FLAG:
            return (TRUE if stream.take(self.marks[0]) else FALSE,)
        if not stream.take(self.marks[0]):
            return self.default
        return (
            stream.argument(call) if self.taken is Taken.MARKED else stream.until(self.marks[1:], call, self.marks[0])
        )


STAR = Parameter(Taken.FLAG, ("*",))
OPTIONAL = Parameter(Taken.BRACKETED, ("[", "]"))


@dataclass(frozen=True)
class Macro:
    body: Body
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()
    r"""What must follow its name, as in `\def\a.{...}`."""

    def expand(self, stream: Stream, call: Token) -> None:
        stream.last = call
        for text in self.prefix:
            if not stream.take(text):
                raise Broken(f"{call.text} is not followed by {text}, as its definition asks")
        arguments = [parameter.read(stream, call) for parameter in self.parameters]
        call = whole_call(stream, call)
        _, source, line, start, end = call
        tokens: list[Token] = []
        for part in self.body:
            if isinstance(part, str):
                tokens.append(new_token((part, source, line, start, end)))
            elif part < len(arguments):
                argument = arguments[part]
                tokens += argument if isinstance(argument, list) else placed(argument, call)
                stream.charge(len(argument), call)
        stream.insert(tokens, call)


def whole_call(stream: Stream, call: Token) -> Token:
    """The call, stretched over the arguments that it has just taken."""
    last = stream.last
    return new_token((*call[:4], last.end)) if last and last.source is call.source and last.end > call.end else call


def body_of(tokens: Sequence[Token], first: int = 0) -> Body:
    """`#1` becomes the position `first`."""
    body: list[str | int] = []
    texts = (token.text for token in tokens)
    for text in texts:
        if text != "#":
            body.append(text)
        elif (following := next(texts, "#")) in tuple("123456789"):
            body.append(first + int(following) - 1)
        else:
            body.append(following)
    return tuple(body)


def delimited(pattern: Sequence[Token], body: Body) -> Macro:
    r"""The macro of `\def`, whose pattern is such as `(#1,#2)`."""
    parts: list[list[str]] = [[]]
    for part in body_of(pattern):
        if isinstance(part, int):
            parts.append([])
        elif part != "#":
            parts[-1].append(part)
    prefix, *delimiters = map(tuple, parts)
    return Macro(
        body, tuple(Parameter(Taken.DELIMITED, marks) if marks else Parameter() for marks in delimiters), prefix
    )


def specified(stream: Stream, specification: Sequence[Token], call: Token) -> tuple[Parameter, ...]:
    r"""The parameters of `\NewDocumentCommand`, whose specification is such as `s O{x} m`."""
    with stream.only(specification):
        return tuple(_parameters(stream, call))


def _parameters(stream: Stream, call: Token) -> Iterator[Parameter]:
    def texts() -> tuple[str, ...]:
        return tuple(token.text for token in stream.argument(call))

    def mark() -> str:
        return "".join(texts())

    while token := stream.visible():
        letter = token.text
        if letter in ("m", "v"):
            yield Parameter()
        elif letter in ("s", "t"):
            yield STAR if letter == "s" else Parameter(Taken.FLAG, (mark(),))
        elif letter.lower() in ("o", "g", "d", "r"):
            marks = {"o": ("[", "]"), "g": ("{", "}")}.get(letter.lower()) or (mark(), mark())
            yield Parameter(Taken.BRACKETED, marks, texts() if letter.isupper() else (NO_VALUE,))
        elif letter == "e":
            yield from (Parameter(Taken.MARKED, (text,)) for text in texts() if text not in "{ }")
        elif letter not in ("+", "!"):
            raise Broken(f"{call.text} has an argument of the kind {letter}, which is not read")
