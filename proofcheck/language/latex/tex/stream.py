"""The tokens that are still to be read, unexpanded, and the ways to take an argument from them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from proofcheck.language.latex import limits
from proofcheck.language.latex.limits import Broken, Refusal
from proofcheck.language.latex.model import Source, Token
from proofcheck.language.latex.tex.lexing import COMMENT, PARAGRAPH, Feed

_CALLS_OF_A_SUSPECT = 100
"""A macro that once did not end is stopped sooner, so that a paper that uses it often is still read."""


@dataclass
class _Cost:
    calls: int = 0
    tokens: int = 0


@dataclass
class Level:
    """An open file, or an argument that is read by itself."""

    feed: Feed | None
    file: str = ""
    folder: str = ""
    r"""Where `\import` has said that its inputs are."""
    only_preamble: bool = False
    is_argument: bool = False
    waiting: list[Token] = field(default_factory=list)
    """What comes before the rest of the feed. The last is the next."""


class Stream:
    def __init__(self, first: Level) -> None:
        self.levels = [first]
        self.level = first
        self.in_formula = False
        self.last: Token | None = None
        """The end of the latest argument."""
        self._tokens = 0
        self._costs: defaultdict[tuple[Source, int], _Cost] = defaultdict(_Cost)
        """Of each call in the text, by its place."""
        self._endless: set[str] = set()

    def next(self) -> Token | None:
        """None at the end of the level, which no argument crosses."""
        level = self.level
        if level.waiting:
            return level.waiting.pop()
        return None if level.feed is None else level.feed.next()

    def words(self) -> Token | None:
        level = self.level
        return None if level.waiting or level.feed is None else level.feed.words()

    def put_back(self, tokens: Sequence[Token]) -> None:
        self.level.waiting.extend(reversed(tokens))

    def insert(self, tokens: Sequence[Token], call: Token) -> None:
        """Put the result of a call first. Raises Broken or Refusal if the macros have cost too much."""
        cost = self._costs[call.source, call.start]
        cost.calls += 1
        cost.tokens += len(tokens)
        self.charge(len(tokens) + 1, call)
        most_calls = _CALLS_OF_A_SUSPECT if call.text in self._endless else limits.MOST_CALLS
        if cost.calls > most_calls or cost.tokens > limits.MOST_TOKENS_OF_A_CALL:
            self._endless.add(call.text)
            self._drop_remains(call)
            raise Broken(
                f"the macro {call.text} is recursive or too large: it does not end within "
                f"{limits.MOST_CALLS:,} calls and {limits.MOST_TOKENS_OF_A_CALL:,} tokens"
            )
        self.put_back(tokens)

    def charge(self, tokens: int, call: Token) -> None:
        self._tokens += tokens
        if self._tokens > limits.MOST_TOKENS:
            cause = f"its macros, last of all {call.text}, expand to more than {limits.MOST_TOKENS:,} tokens"
            raise Refusal(cause, call.file, call.line)

    def _drop_remains(self, call: Token) -> None:
        waiting = self.level.waiting
        while waiting and waiting[-1].source is call.source and call.start <= waiting[-1].start < call.end:
            waiting.pop()

    def open(self, level: Level) -> None:
        if len(self.levels) > limits.MOST_NESTING:
            raise Broken(f"inputs or arguments are nested more than {limits.MOST_NESTING} deep")
        self.levels.append(level)
        self.level = level

    def close_file(self) -> bool:
        """Go on with the file that has input this one. False if there is none."""
        if self.level.is_argument or len(self.levels) == 1:
            return False
        self.levels.pop()
        self.level = self.levels[-1]
        return True

    def end_file(self) -> None:
        self.level.feed = None
        self.level.waiting.clear()

    @contextmanager
    def only(self, tokens: Sequence[Token]) -> Iterator[None]:
        """Within this, the stream holds these tokens and no others."""
        depth = len(self.levels)
        self.open(Level(None, folder=self.level.folder, is_argument=True, waiting=list(reversed(tokens))))
        try:
            yield
        finally:
            del self.levels[depth:]
            self.level = self.levels[-1]

    def visible(self) -> Token | None:
        """The next token that is no space."""
        while (token := self.next()) and (token.text == " " or token.text.startswith(COMMENT)):
            pass
        return token

    def take(self, text: str) -> Token | None:
        """The next token after any spaces, if it is this one."""
        seen = []
        while token := self.next():
            if token.text == text:
                self.last = token
                return token
            seen.append(token)
            if token.text != " ":
                break
        self.put_back(seen)
        return None

    def argument(self, call: Token) -> list[Token]:
        """One token, or a group without its braces."""
        token = self.visible()
        if token is None or token.text == "}" or (self.in_formula and token.text in ("\\end", "\\]", "$")):
            self.put_back([token] if token else [])
            raise Broken(f"{call.text} lacks an argument")
        self.last = token
        return self.until(("}",), call) if token.text == "{" else [token]

    def optional(self, call: Token, opening: str = "[", closing: str = "]") -> list[Token] | None:
        return self.until((closing,), call, opening) if self.take(opening) else None

    def until(self, delimiter: Sequence[str], call: Token, nesting: str = "") -> list[Token]:
        """What comes before the delimiter, outside all braces. If it never comes, nothing is taken."""
        tokens: list[Token] = []
        depth, nested, final, length = 0, 0, delimiter[-1], len(delimiter)
        while token := self.next():
            text = token.text
            tokens.append(token)
            if text == "{" and not (final == "{" and depth == 0):
                depth += 1
                continue
            if text == "}" and depth:
                depth -= 1
                if length == 1:
                    continue
            elif text == "}" and final != "}" or text == PARAGRAPH and self.in_formula:
                break
            if depth:
                continue
            if text == nesting:
                nested += 1
            elif text == final and nested:
                nested -= 1
            elif text == final and [last.text for last in tokens[-length:]] == list(delimiter):
                self.last = token
                return tokens[:-length]
        self.put_back(tokens)
        self.charge(len(tokens), call)
        raise Broken(f"an argument of {call.text} is not closed by {''.join(delimiter)}")
