"""A clause as the readers of its words see it: marks for formulas, and the letters that those present."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofcheck.language.latex.context.clauses import Clause
from proofcheck.language.latex.context.conditions import definition
from proofcheck.language.latex.context.facts import Fact, Role
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.mentions import head_of, is_name, key, keys_in, members_of
from proofcheck.language.latex.formulas import EMPTY, Declared, Kind, Node, Sort, name_of
from proofcheck.language.latex.formulas.survey import is_transposed
from proofcheck.language.latex.formulas.syntax import scripted

DENIAL = re.compile(r"\b(?:not|no|never|nothing|neither|necessarily|whether)\b|n't")
IS = r",? (?:is |be |denotes? |for )?"
NAMED = r"(?:\bdenote by #(?P<by>\d+)|\bwrite #(?P<for>\d+) for|#(?P<X>\d+),? (?:is|be|denotes?|stands? for))"
"""The words that present a letter before its description."""
Found = Iterator[tuple[int, Fact]]
"""Each fact with the place of its phrase."""


@dataclass(frozen=True)
class Said:
    fact: Fact
    place: int
    """Where its subject stands in the clause."""
    is_predicate: bool = False
    """Whether it is stated with a verb, and so may be a conclusion."""


class Sentence:
    def __init__(self, clause: Clause, memory: Memory, last_function: Node) -> None:
        self.clause, self.memory, self.text = clause, memory, clause.text
        self.last_function = last_function
        """What "it" and "the minimiser" refer to."""
        self.explained: set[str] = set()
        """The letters whose description was understood, so that it leaves no doubt."""

    def letters(self, number: str | None) -> list[Node]:
        r"""Those that a formula presents: both of `x, y \in C`, the middle of `0 < t \le 1`, and `\{x_i\}`."""
        found = []
        for chain in self.clause.chains[int(number)][:1] if number else ():
            if any(sign.text == r"\mapsto" for sign in chain.signs[:1]):
                break  # It presents a function, and not its variable.
            side = next((side for side in chain.sides if keys_in(side)), EMPTY)
            for item in members_of(side):
                item = scripted(item.base, item.below, EMPTY) if is_transposed(item) else head_of(item)
                found += [item] if is_name(item) else []
        return found

    def value(self, number: str) -> Node:
        """The `L` of `L > 0`, or a whole expression."""
        sides = [side for chain in self.clause.chains[int(number)][:1] for side in chain.sides]
        return next((side for side in sides if keys_in(side)), sides[0]) if sides else EMPTY

    def is_equation(self, number: str) -> bool:
        return any(sign.text in ("=", ":=") for chain in self.clause.chains[int(number)] for sign in chain.signs)

    def undefined(self, number: str) -> list[Node]:
        """The one letter that a formula presents, unless an equation says what it is."""
        letters, memory = self.letters(number), self.memory
        if len(letters) != 1 or self.is_equation(number) or len(self.value(number).factors) > 1:
            return []
        return [] if any(memory.is_near(x) and not x.is_gloss for x in memory.definitions(key(letters[0]))) else letters

    def gloss(self, letter: Node, value: Node) -> Fact:
        self.explained.add(key(letter))
        return replace(definition(letter, value, self.clause.origin), is_gloss=True)

    def hypothesis(self, statement: Node, subject: Node, is_naming: bool = False) -> Fact:
        subjects = keys_in(subject) - subject.below.letters
        return Fact(Role.HYPOTHESIS, subjects, self.clause.origin, statement, is_naming=is_naming)

    def about(self, letter: Node, role: Role) -> Fact:
        return Fact(role, frozenset([key(letter)]), self.clause.origin)

    def declarations(self, letter: Node, declared: Declared) -> Iterator[Fact]:
        """A numbered letter speaks for all members."""
        own = key(letter)
        for name in dict.fromkeys([name_of(letter) or own, own]):
            if name != own or letter.below.kind is not Kind.NUMBER or declared.sort in (Sort.ROWS, Sort.COLUMNS):
                yield Fact(Role.DECLARATION, frozenset([own]), self.clause.origin, declared=declared, name=name)


def matches(sentence: Sentence, *patterns: re.Pattern[str]) -> Iterator[re.Match[str]]:
    return (match for pattern in patterns for match in pattern.finditer(sentence.text) if not DENIAL.search(match[0]))


def subject_of(match: re.Match[str]) -> str:
    """The number of the formula that `NAMED` or a group `X` has found."""
    return next(number for name in ("X", "by", "for", "are") if (number := match.groupdict().get(name)))
