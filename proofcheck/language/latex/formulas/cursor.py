"""A place in a run of lexemes: looking ahead, taking, and making nodes that know their tokens."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from proofcheck.language.latex.formulas.lexing import Class, Lexeme
from proofcheck.language.latex.formulas.syntax import Kind, Node, Unreadable, Why
from proofcheck.language.latex.model import Token, as_expanded

DEEPEST_BRACKETS = 24
_LONGEST_CONDITION = 60
"""How many lexemes ahead the parser looks for the partner of a bar."""
END = Lexeme(Class.END, "", ())


class Cursor:
    """`pairs_bars` takes `||` for a norm's bar wherever one could open, which `||a| - |b||` does not survive."""

    def __init__(self, lexemes: Sequence[Lexeme], pairs_bars: bool) -> None:
        self._lexemes, self._pairs_bars = [*lexemes, END, END], pairs_bars
        self._place = self._depth = 0
        self._next = self._lexemes[0]
        self._open_bar = ""
        """The bar that would close the innermost fence, if that was opened by one with no direction."""
        tokens: list[Token] = []
        self._offsets = [0]
        for lexeme in self._lexemes:
            tokens += lexeme.tokens
            self._offsets.append(len(tokens))
        self._tokens = tuple(tokens)

    def _take(self) -> Lexeme:
        taken = self._next
        if taken is END:
            raise self._unexpected()
        self._place += 1
        self._next = self._lexemes[self._place]
        return taken

    def _sees(self, *marks: str) -> bool:
        return self._next.text in marks and self._next.kind is Class.MARK

    def _takes(self, *marks: str) -> bool:
        return self._next.text in marks and self._next.kind is Class.MARK and bool(self._take())

    def _node(self, kind: Kind, text: str, parts: Sequence[Node], start: int) -> Node:
        return Node(kind, text, tuple(parts), self._tokens[self._offsets[start] : self._offsets[self._place]])

    def _unexpected(self) -> Unreadable:
        if self._next is END:
            return Unreadable(Why.BROKEN, "it ends before an operand or a closing bracket")
        if self._next.kind is Class.TEXT:
            return Unreadable(Why.BROKEN, "it has text among its symbols")
        return Unreadable(Why.BROKEN, f"{as_expanded(self._next.tokens)} cannot stand where it does")

    def _nested(self, rule: Callable[[], Node], open_bar: str = "") -> Node:
        if self._depth >= DEEPEST_BRACKETS:
            raise Unreadable(Why.BROKEN, f"it nests more than {DEEPEST_BRACKETS} deep")
        outer, self._open_bar, self._depth = self._open_bar, open_bar, self._depth + 1
        node = rule()
        self._open_bar, self._depth = outer, self._depth - 1
        return node

    def _within_braces(self) -> list[Lexeme]:
        """After the opening brace. It takes the closing one too."""
        start, depth = self._place, 0
        while depth or not self._sees("}"):
            depth += self._sees("{") - self._sees("}")
            self._take()
        self._take()
        return self._lexemes[start : self._place - 1]

    def _lone_bars(self) -> int:
        """How many lexemes here make a bar that has no partner within its brackets, as in `P_{k|k-1}` and `D(p||q)`."""
        kind, bar = self._next[:2]
        if kind is not Class.BAR or self._open_bar:
            return 0
        length = 2 if self._lexemes[self._place + 1][:2] == (kind, bar) == (kind, "|") else 1
        depth = 0
        for lexeme in self._lexemes[self._place + length : self._place + _LONGEST_CONDITION]:
            if lexeme.text == bar and lexeme.kind is not Class.OPEN and not depth:
                return 0
            is_mark = lexeme.kind is Class.MARK
            depth += lexeme.kind is Class.OPEN or (is_mark and lexeme.text == "{")
            depth -= lexeme.kind is Class.CLOSE or (is_mark and lexeme.text == "}")
            if depth < 0:
                return length
        return 0

    def _close_brace(self) -> None:
        if not self._takes("}"):
            raise self._unexpected()
