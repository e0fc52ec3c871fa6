"""Small edits of a formula as it is written.

The search for hints edits the reading. These reach what that cannot: a slip under a derivative, in a matrix of numbers,
or in the argument of a name that is defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from proofcheck.language.latex.formulas import EMPTY, Kind, Node, relation
from proofcheck.language.latex.formulas.survey import is_transposed
from proofcheck.language.latex.formulas.syntax import scripted

Edit = Callable[[Node], Iterator[Node]]


def retouches(formula: Node, is_malformed: bool) -> Iterator[Node]:
    """A relation with one edit each, the likeliest kind first. None makes its two sides the same."""
    left, right = formula.parts
    of_shapes = (other_orders, without_transposes, with_transposes)
    for edit in of_shapes if is_malformed else (other_signs, other_orders, other_numbers, *of_shapes[1:]):
        pairs = [(left, new) for new in edited(right, edit)] + [(new, right) for new in edited(left, edit)]
        yield from (relation(one, formula.text, other) for one, other in pairs if one.outline != other.outline)


def edited(node: Node, edit: Edit) -> Iterator[Node]:
    """With the edit at each place in turn, except in a script."""
    yield from edit(node)
    for place, part in enumerate(node.parts[:1] if node.kind is Kind.SCRIPTED else node.parts):
        yield from (_with_part(node, place, new) for new in edited(part, edit))


def other_signs(node: Node) -> Iterator[Node]:
    if node.kind is Kind.NEGATED:
        yield node.parts[0]
    for place, part in enumerate(node.parts if node.kind in (Kind.SUM, Kind.LIST) else ()):
        if part.kind not in (Kind.NEGATED, Kind.EMPTY) and part.text != "0":
            yield _with_part(node, place, Node(Kind.NEGATED, "", (part,)))


def other_numbers(node: Node) -> Iterator[Node]:
    if node.kind is Kind.NUMBER and node.text.isdecimal():
        old = int(node.text)
        values = dict.fromkeys([Fraction(old, 2), Fraction(2 * old), Fraction(old - 1), Fraction(old + 1)])
        yield from (Node(Kind.NUMBER, str(new)) for new in values if new.denominator == 1 and 0 < new != old)


def without_transposes(node: Node) -> Iterator[Node]:
    if is_transposed(node):
        yield scripted(node.base, node.below, EMPTY)


def with_transposes(node: Node) -> Iterator[Node]:
    for place, factor in enumerate(node.parts if node.kind is Kind.PRODUCT else ()):
        if factor.above is EMPTY and factor.base.kind in (Kind.LETTER, Kind.FENCE):
            yield _with_part(node, place, scripted(factor.base, factor.below, Node(Kind.WORD, r"\top")))


def other_orders(node: Node) -> Iterator[Node]:
    factors = node.parts if node.kind is Kind.PRODUCT else ()
    for place, (first, second) in enumerate(zip(factors, factors[1:], strict=False)):
        if _may_be_a_matrix(first) and _may_be_a_matrix(second) and first.outline != second.outline:
            yield Node(node.kind, node.text, (*factors[:place], second, first, *factors[place + 2 :]))


def _may_be_a_matrix(factor: Node) -> bool:
    return any(letter[0].isupper() for letter in factor.base.letters)


def _with_part(node: Node, place: int, part: Node) -> Node:
    return Node(node.kind, node.text, (*node.parts[:place], part, *node.parts[place + 1 :]))
