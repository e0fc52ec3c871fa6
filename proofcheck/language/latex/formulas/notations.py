"""The notation in the operations' records, as patterns to read formulas by."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from proofcheck.core.printing import places
from proofcheck.core.signature import FAMILIES, OPS, Op
from proofcheck.core.terms import ONE, SYMBOLS, node
from proofcheck.language.latex.formulas.chains import node_of
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, joined, memoised, scripted
from proofcheck.language.latex.model import Source, Token
from proofcheck.ops import IMPLEMENTATIONS
from proofcheck.ops.spellings import Spelling

Arguments = dict[int, Node]
Head = tuple[Kind, str]

_PLACE = re.compile(r"<(\d)(?::\w)?>")
_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|.")
_SOURCE = Source("<notation>", "")
_READ_BY_HAND = ("norm_p", "indicator", "kl", "normal_density")
"""Their templates would take in more than they mean, or less than papers write."""
_LIKELY: dict[tuple[Kind, str, str], list[Notation]] = {}
"""By a head's kind, text and subscript: the few notations that may fit, of the many for a norm."""
_MOST_HEADS = 1000
CALL_BRACKETS = ("()", "[]", "{}")


@dataclass(frozen=True, eq=False)
class Notation:
    op: Op
    spelling: Spelling
    pattern: Node

    @property
    def operands(self) -> Node | None:
        """What follows the head, if it is written as a call."""
        return self.pattern.parts[1] if self.pattern.kind is Kind.PRODUCT else None

    @property
    def head(self) -> Node:
        return self.pattern.factors[0]


@memoised
def notations_for(head: Node) -> Sequence[Notation]:
    """Those that start with the same word, letter, bracket or sign."""
    kind, text = _head_of(head)
    return _by_head().get((kind, text)) or _by_head().get(
        (kind, text.lower()) if kind is Kind.WORD else (kind, text), ()
    )


def notations_above(superscript: Node) -> Sequence[Notation]:
    r"""Those that are this superscript on their argument, such as `\top`."""
    return _by_head().get((Kind.SCRIPTED, superscript.outline), ())


@memoised
def is_transpose(superscript: Node) -> bool:
    found = notations_above(superscript)
    return bool(found) and all(notation.op.name == "transpose" for notation in found)


def _head_of(head: Node) -> Head:
    base = head.base
    return base.kind, base.text


@cache
def _by_head() -> dict[Head, list[Notation]]:
    found = defaultdict(list)
    for notation in sorted(_all_notations(), key=lambda notation: notation.spelling.rank):
        head = notation.head
        if head.base.kind is not Kind.PLACE:
            found[_head_of(head)].append(notation)
        elif head is notation.pattern and head.below is EMPTY and not _has_places(head.above):
            found[Kind.SCRIPTED, head.above.outline].append(notation)
    return dict(found)


def _has_places(pattern: Node) -> bool:
    return any(part.kind is Kind.PLACE for part in pattern.walk())


def _all_notations() -> Iterator[Notation]:
    for name in dict.fromkeys([*OPS, *" ".join(FAMILIES.values()).split()]):
        op, record = OPS[name], IMPLEMENTATIONS[name]
        if op.internal or name in _READ_BY_HAND or name in SYMBOLS or ":" in op.takes or not (op.takes or record.latex):
            continue
        count = len([sort for sort in op.takes.split() if not sort.endswith("*")])
        as_call = rf"\operatorname{{{name.replace('_', '')}}}({places(node(name, *[ONE] * count))})"
        templates = [record.latex] if record.latex and isinstance(record.latex, str) else []
        for spelling in (*templates, *record.reads, *([as_call] if not record.latex else [])):
            spelling = Spelling(spelling) if isinstance(spelling, str) else spelling
            pattern = _pattern(spelling.template)
            if pattern.kind is not Kind.UNREAD and len(pattern.factors) <= 2:
                yield Notation(op, spelling, pattern)


def _pattern(template: str) -> Node:
    text = _PLACE.sub(r"{#\1}", template[2:] if template[1:2] == ";" else template)
    return node_of(tuple(Token(piece, _SOURCE, 1, 0, 0) for piece in _TOKEN.findall(text)))


@memoised
def notations_headed_by(head: Node) -> list[tuple[Notation, Arguments, Node]]:
    """Those whose head it is, each with the arguments in its scripts and the superscript that is left over."""
    outline = head.base.kind, head.base.text, head.below.outline
    if outline not in _LIKELY and len(_LIKELY) < _MOST_HEADS:
        _LIKELY[outline] = [own for own in notations_for(head) if matches(own.head.below, head.below, {})]
    likely = _LIKELY.get(outline) or notations_for(head)
    return [(own, *match) for own in likely if (match := _match_head(own.head, head))]


def _match_head(pattern: Node, head: Node) -> tuple[Arguments, Node] | None:
    """The arguments, and the superscript that is left to apply to the result, as in a squared norm."""
    left_over = head.above if pattern.above is EMPTY else EMPTY
    found: Arguments = {}
    bare = scripted(head.base, head.below, EMPTY) if left_over is not EMPTY else head
    return (found, left_over) if matches(pattern, bare, found) else None


def matches(pattern: Node, written: Node, found: Arguments) -> bool:
    """Adds to `found` what stands in each place."""
    if pattern.kind is Kind.PLACE:
        found[int(pattern.text)] = written
        return written is not EMPTY
    if pattern.kind is Kind.WORD and written.kind is Kind.PRODUCT:
        return "".join(factor.text for factor in written.parts) == pattern.text  # Such as `op` in italics.
    parts = written.parts
    if pattern.kind is written.kind is Kind.PRODUCT and pattern.parts[0].kind is Kind.PLACE:
        spare = max(len(parts) - len(pattern.parts), 0) + 1
        parts = (joined(Kind.PRODUCT, parts[:spare]), *parts[spare:])
    is_same_word = pattern.kind is Kind.WORD and pattern.text.lower() == written.text.lower()
    if pattern.text != written.text and not is_same_word:
        return False
    if pattern.kind is not written.kind or len(parts) != len(pattern.parts):
        return False
    return all(matches(own, other, found) for own, other in zip(pattern.parts, parts, strict=True))
