r"""What dots leave out, where the terms on their two sides tell: `x_1 + \dots + x_n` and `W_H \cdots W_1`."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.language.latex.formulas.names import is_capital
from proofcheck.language.latex.formulas.syntax import EMPTY, Kind, Node, is_step_from, relation, scripted
from proofcheck.language.latex.formulas.vocabulary import DOTS

_SPARE_LETTERS = "ijlk"
_USUAL_STARTS, _USUAL_ENDS = frozenset("ijk"), frozenset("dmnprKNT")
_COUNTS = _USUAL_ENDS | {"k", "t"}


def filled_in(kind: Kind, parts: list[Node]) -> list[Node]:
    """The summands or factors, with each run that dots abbreviate as one of them. Other dots stay."""
    for place in range(1, len(parts) - 1):
        is_subtracted = parts[place - 1].kind is parts[place].kind is Kind.NEGATED
        dots = parts[place].parts[0] if is_subtracted else parts[place]
        if dots.is_word(DOTS) and (run := _run(kind, *parts[place - 1 : place + 2])):
            if place > 1 and not _leads_up(parts[place - 2], parts[place - 1]):
                return parts
            return [*parts[: place - 1], run, *filled_in(kind, parts[place + 2 :])]
    return parts


def _run(kind: Kind, first: Node, dots: Node, last: Node) -> Node | None:
    letter = next((x for x in _SPARE_LETTERS if x not in first.letters | last.letters), None)
    ends: dict[tuple[str, str], tuple[Node, Node]] = {}
    general = letter and _generalised(first, last, Node(Kind.LETTER, letter), ends)
    if not letter or not general or len(ends) != 1:
        return None
    ((start, end),) = ends.values()
    if start.kind is end.kind is Kind.NUMBER and not first.letters:
        return None  # Nothing tells the step of `2 + ... + 64`.
    tokens = first.tokens + dots.tokens + last.tokens
    is_rising = _is_below(start, end)
    if kind is Kind.PRODUCT and first.base.kind is Kind.LETTER and is_capital(first.base.text):
        return Node(Kind.LAYERS, "", (first, last), tokens) if not is_rising and first.above is EMPTY else None
    if not is_rising and not _is_below(end, start):
        return None
    low, high = (start, end) if is_rising else (end, start)
    word = Node(Kind.WORD, r"\sum" if kind is Kind.SUM else r"\prod")
    operator = scripted(word, relation(Node(Kind.LETTER, letter), "=", low), high)
    return Node(Kind.FENCE, "[]", (Node(Kind.PRODUCT, "", (operator, Node(Kind.FENCE, "[]", (general,)))),), tokens)


def _is_below(low: Node, high: Node) -> bool:
    """A number is below a letter, and `k + 1` or `i` is below `n`."""
    if low.kind is Kind.NUMBER:
        return high.kind is not Kind.NUMBER or float(low.text) < float(high.text)
    is_start = low.is_letter(*_USUAL_STARTS) or (is_step_from(low, *low.letters) and low.parts[1].kind is Kind.NUMBER)
    is_end = len(high.letters) == 1 and high.letters <= _USUAL_ENDS and not is_step_from(high, *low.letters)
    return is_start and is_end and high.letters != low.letters


def _generalised(first: Node, last: Node, index: Node, ends: dict[tuple[str, str], tuple[Node, Node]]) -> Node | None:
    """The two as one, with the index in each subscript or for each count in which they differ.

    `ends` gets what stood there.
    """
    if first.outline == last.outline:
        return first
    is_count = last.kind is Kind.NUMBER or last.is_letter(*_COUNTS) or is_step_from(last, *_COUNTS)
    if first.kind is Kind.NUMBER and is_count:
        ends[first.outline, last.outline] = first, last
        return index
    if last.kind is Kind.SCRIPTED and first.outline == scripted(last.base, last.below, EMPTY).outline:
        first = scripted(last.base, last.below, Node(Kind.NUMBER, "1"))
    if (first.kind, first.text, len(first.parts)) != (last.kind, last.text, len(last.parts)):
        return None
    parts = []
    for own, other in zip(first.parts, last.parts, strict=True):
        is_pair = own.kind is other.kind and own.kind in (Kind.LIST, Kind.PRODUCT)
        if own is first.below and own.outline != other.outline and EMPTY not in (own, other) and not is_pair:
            ends[own.outline, other.outline] = own, other
            parts.append(index)
        elif general := _generalised(own, other, index, ends):
            parts.append(general)
        else:
            return None
    return Node(first.kind, first.text, tuple(parts))


def _leads_up(before: Node, first: Node) -> bool:
    r"""False for `x_1 + x_3 + \dots`, whose step is not 1."""
    ends: dict[tuple[str, str], tuple[Node, Node]] = {}
    if not _generalised(before, first, EMPTY, ends):
        return True
    numbers = [pair for pair in ends.values() if all(end.kind is Kind.NUMBER for end in pair)]
    return all(abs(float(own.text) - float(other.text)) == 1 for own, other in numbers)


def general_item(items: Sequence[Node]) -> tuple[str, Node, Node] | None:
    r"""For `a_1, \dots, a_n`: a spare letter, the item that it numbers, and the last number."""
    if len(items) < 3 or not items[-2].is_word(DOTS) or len(items) > 4:
        return None
    letter = next((x for x in _SPARE_LETTERS if x not in items[0].letters | items[-1].letters), "")
    ends: dict[tuple[str, str], tuple[Node, Node]] = {}
    general = letter and _generalised(items[0], items[-1], Node(Kind.LETTER, letter), ends)
    if not general or len(ends) != 1 or (len(items) == 4 and not _leads_up(items[0], items[1])):
        return None
    ((start, end),) = ends.values()
    return (letter, general, end) if start.text == "1" else None
