"""A formula as it stands on the page, before anything is known of its letters."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import wraps
from typing import Any, TypeVar

from proofcheck.language.latex.model import Token, Tokens, as_expanded
from proofcheck.language.latex.quick import Enumeration, cached_property

T = TypeVar("T")
LONGEST_PRODUCT = 100


class Why(StrEnum):
    """The kinds of reason for which a formula has no reading."""

    BROKEN = "broken"
    """It does not parse: a bracket is not closed, or an operand is missing."""
    UNKNOWN_WORD = "unknown word"
    """A command or an operator's name that nothing defines."""
    BEYOND = "beyond the language"
    """It is understood, and no claim can say it: an integral, a limit, an expectation, an approximation."""
    NO_STATEMENT = "no statement"
    UNRESOLVED = "unresolved"
    """It needs something from its context, such as how a differentiated letter depends on the variable."""
    MISFIT = "misfit"
    """No shapes make it mean anything."""


class Unreadable(Exception):
    def __init__(self, why: Why, reason: str, culprit: object = None) -> None:
        """`culprit` is a definition, or the name of a declaration, without which there may be a reading."""
        super().__init__(reason)
        self.why, self.reason, self.culprit = why, reason, culprit


class Kind(Enumeration):
    """The kinds of node, with what each has in its `text` and its `parts`."""

    EMPTY = auto()
    """A script, a block or a side that is not there."""
    UNREAD = auto()
    """A side that does not parse. The text says why."""
    NUMBER = auto()
    LETTER = auto()
    """The text is its name, with its accents and its font: `x`, `eta`, `x_hat`, `Q_bf`, `Q_cal`."""
    WORD = auto()
    r"""An upright name, such as `tr` or `det`; or any other command with its backslash, such as `\nabla`."""
    PLACE = auto()
    """In an operation's notation, the place of the argument whose number is the text."""
    SCRIPTED = auto()
    """Base, subscript, superscript. A prime is a superscript."""
    FENCE = auto()
    """The text is the two delimiters, such as `()`, `(]`, `||`, `‖‖` and `⟨⟩`. The parts are what commas divide."""
    FRACTION = auto()
    BINOMIAL = auto()
    ROOT = auto()
    """The radicand, and the degree."""
    GRID = auto()
    """A matrix. Each part is a list of the blocks of one row."""
    CASES = auto()
    """Each part is a list of a value and its condition, which is empty for "otherwise"."""
    BRACED = auto()
    """What stands over or under a brace, and its label."""
    PRODUCT = auto()
    r"""What is written side by side. `\cdot` and `/` stand among the factors, since their reach is ambiguous."""
    LAYERS = auto()
    """A product of matrices with dots: its first factor and its last."""
    TIMES = auto()
    SLASH = auto()
    AT = auto()
    """A bar of evaluation: the expression, and the subscript of the bar."""
    INFIX = auto()
    r"""The text is a command such as `\otimes`."""
    SUM = auto()
    NEGATED = auto()
    LIST = auto()
    RELATION = auto()
    r"""Left and right. The text is the usual spelling of the sign, or words such as `is symmetric`."""
    CONNECTIVE = auto()
    r"""The text is `and`, `or`, `\implies` or `\iff`."""
    QUANTIFIED = auto()
    r"""The text is `\forall` or `\exists`. The parts are the letters or their range, and the statement."""
    CALL = auto()
    """A word of the claim language with its arguments, as `call` makes it. No LaTeX parses to it."""


def memoised(function: Callable[[Node], T]) -> Callable[[Node], T]:
    """Keeps a function's answer on the node. A node is read again for each link that has it in its context."""

    @wraps(function)
    def lookup(node: Node) -> T:
        memo = node.memo
        if function not in memo:
            memo[function] = function(node)
        answer: T = memo[function]
        return answer

    return lookup


class Node:
    """It is never changed. `base` is itself without its scripts, which are `below` and `above`."""

    base: Node
    below: Node
    above: Node

    def __init__(self, kind: Kind, text: str = "", parts: tuple[Node, ...] = (), tokens: Tokens = ()) -> None:
        """`tokens` are those that it was read from."""
        self.kind, self.text, self.parts, self.tokens = kind, text, parts, tokens
        self.memo: dict[object, Any] = {}
        if kind is Kind.SCRIPTED:
            self.base, self.below, self.above = parts
        else:
            self.base = self
            self.below = self.above = self if kind is Kind.EMPTY else EMPTY
        alone = () if kind is Kind.EMPTY else (self,)
        self.factors: tuple[Node, ...] = parts if kind is Kind.PRODUCT else alone
        self.items: tuple[Node, ...] = parts if kind is Kind.LIST else alone

    def __repr__(self) -> str:
        return f"Node({self.kind.name}, {self.text!r}, {list(self.parts)})"

    @cached_property
    def outline(self) -> str:
        """The same for two nodes that differ only in spacing, braces and the size of brackets."""
        return f"{self.kind:d}:{self.text}({','.join([part.outline for part in self.parts])})"

    @cached_property
    def letters(self) -> frozenset[str]:
        """The names of all its letters, without their scripts, and with the letters in those."""
        if self.kind is Kind.LETTER:
            return frozenset([self.text])
        return frozenset().union(*[part.letters for part in self.parts])

    @cached_property
    def latex(self) -> str:
        return as_expanded(self.tokens) or self.text

    def is_word(self, *texts: str) -> bool:
        return self.text in texts and self.kind is Kind.WORD

    def is_letter(self, *names: str) -> bool:
        return self.text in names and self.kind is Kind.LETTER

    def walk(self) -> Iterator[Node]:
        """Itself and all inside it, in reading order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.parts[::-1]


EMPTY: Node = Node(Kind.EMPTY)


def joined(kind: Kind, parts: Sequence[Node], text: str = "") -> Node:
    """A product, a sum or a list of these parts; or the only one.

    This and `scripted` give the same node each time, so that a later attempt finds what is memoised on it.
    """
    if len(parts) <= 1:
        return parts[0] if parts else EMPTY
    memo, key = parts[0].memo, (kind, text, *parts)
    if key not in memo:
        memo[key] = Node(kind, text, tuple(parts), tuple([token for part in parts for token in part.tokens]))
    whole: Node = memo[key]
    return whole


def is_step_from(node: Node, *letters: str) -> bool:
    """As `k + 1` and `k - 2` are from k."""
    is_pair = node.kind is Kind.SUM and len(node.parts) == 2 and node.parts[0].is_letter(*letters)
    return is_pair and all(part.kind in (Kind.NUMBER, Kind.NEGATED) for part in node.parts[1].walk())


def scripted(base: Node, below: Node, above: Node) -> Node:
    if below is above is EMPTY:
        return base
    memo, parts = (below if base is EMPTY else base).memo, (base, below, above)
    if parts not in memo:
        memo[parts] = Node(Kind.SCRIPTED, "", parts)
    whole: Node = memo[parts]
    return whole


def relation(left: Node, sign: str, right: Node) -> Node:
    return Node(Kind.RELATION, sign, (left, right), left.tokens + right.tokens)


def call(word: str, *arguments: Node) -> Node:
    """What prose says in words: `call("smooth", f, L)` is `smooth(f, L)`, and `call("pd", P)` is `pd(P)`."""
    return Node(Kind.CALL, word, arguments)


@dataclass(frozen=True, eq=False)
class Sign:
    text: str
    r"""Its usual spelling: `=`, `:=`, `=:`, `<`, `\le`, `\ne`, `\succeq`, `\in`, `\to`, `:` and so on."""
    token: Token
    row: int
    """Which row of the display it is in, from 0."""
    note: Tokens = ()
    r"""What is set over or under it, such as `(a)` or an `\eqref`."""


@dataclass(eq=False)
class Chain:
    """Sides with a relation sign between each two. An expression on its own is a chain with no sign.

    The first side is `EMPTY` if the formula starts with a sign, and so goes on from an earlier one.
    """

    sides: list[Node] = field(default_factory=list)
    signs: list[Sign] = field(default_factory=list)
    lead: str = ""
    r"""The words or the arrow before it, in lower case: `where`, `and`, `subject to`, `\implies`, `\forall`."""
    conditions: list[Chain] = field(default_factory=list)
    r"""What it is stated under: `\forall x \in C`, `\text{if } t > 0`, `i = 1, \dots, n`."""
    remarks: list[tuple[int, Tokens]] = field(default_factory=list)
    r"""Notes in the margin, such as `\text{by \eqref{step}}`, each with its row."""

    def links(self) -> list[Node]:
        """One relation for each sign."""
        return [relation(self.sides[k], sign.text, self.sides[k + 1]) for k, sign in enumerate(self.signs)]
