"""Iterates that are written like functions of a step, as in `W(t+1) = W(t) - G(t)`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.language.latex.context.mentions import is_name, key
from proofcheck.language.latex.formulas import EMPTY, Chain, Kind, Node
from proofcheck.language.latex.formulas.survey import is_arithmetic, is_brackets
from proofcheck.language.latex.model import Document

_STEP = re.compile(r"&?[^=+()-]{1,40}\(([tkni])\+1\)&?=")
_LONGEST_LEFT_SIDE = 40
_FUNCTIONS = ("f", "O", "o", "O_cal", "Gamma", "Omega", "Theta")


class Timed:
    """It writes them as `W^{(t)}`, in a paper that has such an update."""

    def __init__(self, document: Document) -> None:
        starts = (row.tokens[:_LONGEST_LEFT_SIDE] for display in document.displays() for row in display.rows)
        steps = (_STEP.match("".join(token.text for token in start).replace(" ", "")) for start in starts)
        self._counters = {step[1] for step in steps if step}
        self._sequences: set[str] = set()
        """The keys of the letters that have stood before a lone counter in brackets, which is never a product."""

    def rewritten(self, chains: Sequence[Chain]) -> list[Chain]:
        if not self._counters:
            return list(chains)
        for part in (part for chain in chains for side in chain.sides for part in side.walk()):
            for letter, brackets in zip(part.factors, part.factors[1:], strict=False):
                if _is_applied(letter, brackets) and brackets.base.parts[0].is_letter(*self._counters):
                    self._sequences.add(key(letter))
        return [replace(chain, sides=[self._node(side) for side in chain.sides]) for chain in chains]

    def _node(self, node: Node) -> Node:
        parts: list[Node] = []
        for part in node.parts:
            letter = parts[-1] if parts and node.kind is Kind.PRODUCT else EMPTY
            if _is_applied(letter, part) and key(letter) in self._sequences and _is_a_time(part.base.parts[0]):
                parts[-1] = _member(letter, part)
            else:
                parts.append(self._node(part))
        if len(parts) == len(node.parts) and all(new is old for new, old in zip(parts, node.parts, strict=True)):
            return node
        is_alone = node.kind is Kind.PRODUCT and len(parts) == 1
        return parts[0] if is_alone else Node(node.kind, node.text, tuple(parts), node.tokens)


def _is_applied(letter: Node, brackets: Node) -> bool:
    is_plain = letter.base.kind is Kind.LETTER and letter.above is EMPTY and letter.base.text not in _FUNCTIONS
    return is_plain and is_brackets(brackets) and len(brackets.base.parts) == 1 and is_name(letter)


def _is_a_time(argument: Node) -> bool:
    return is_arithmetic(argument) and argument.letters <= {*"ijknstT", "tau"}


def _member(letter: Node, brackets: Node) -> Node:
    """The scripts of the brackets, such as a transpose, apply to the whole member."""
    scripts = (letter.below, brackets.base)
    if letter.below.kind is Kind.LETTER and key(letter).endswith("_"):
        scripts = (Node(Kind.LIST, "", (letter.below, *brackets.base.parts)), EMPTY)
    member = Node(Kind.SCRIPTED, "", (letter.base, *scripts), letter.tokens + brackets.base.tokens)
    if brackets.kind is not Kind.SCRIPTED:
        return member
    whole = Node(Kind.FENCE, "[]", (member,), member.tokens)  # Round brackets might be those of a function.
    return Node(Kind.SCRIPTED, "", (whole, brackets.below, brackets.above), letter.tokens + brackets.tokens)
