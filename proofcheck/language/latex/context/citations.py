"""The numbered things of a paper, and what a reference to one of them brings into force."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from proofcheck.language.latex.context.facts import Fact, Frame, Role
from proofcheck.language.latex.context.memory import Memory
from proofcheck.language.latex.context.paper import Link
from proofcheck.language.latex.model import Scope

_NUMBER = r"[a-z]?\.?\d+(?:\.\d+)*"
_BY_NUMBER = re.compile(
    rf"\b(theorem|lemma|proposition|corollary|assumption|algorithm)s? ({_NUMBER}(?:\W{{1,3}}(?:and )?{_NUMBER})*)"
)
_RANGE = re.compile(r"[@\d]\)? ?(?:-+|–|—|to|through) ?\(?[@\d]")
_SAME_HYPOTHESES = re.compile(
    r"\b(?:assumptions?|conditions?|hypothes[ei]s|setting|set-?up|notation|as) (?:of|in|from|as in) \w* ?[@\d]"
)
_SAME_AS_BEFORE = re.compile(
    r"\b(?:same (?:assumptions|conditions|hypotheses|setting|set-?up)(?! as in \w* ?[@\d])"
    r"|(?:of|in) the (?:previous|preceding|above|last) (?:lemma|theorem|proposition))"
)
_THE_LAST_RESULT = re.compile(r"\b(?:this|the|above|previous|preceding|last) (?:lemma|theorem|proposition)\b(?! [@\d])")


@dataclass(eq=False)
class Theorem:
    """Whatever is set like one: also an assumption, a definition or an algorithm."""

    frame: Frame
    name: str = ""
    assumptions: set[Frame] = field(default_factory=set)
    """Those that it cites."""
    section: int = 0
    sentence: int = 0
    """Its last one."""
    links: list[Link] = field(default_factory=list)
    context: list[Fact] = field(default_factory=list)
    """What held of its letters at its end, also from the text before it."""


class Citations:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._theorems: dict[str, Theorem] = {}
        self._assumptions: list[Theorem] = []
        self._latest: Theorem | None = None
        self.equations: dict[str, list[Fact]] = defaultdict(list)
        """What each labelled display has given."""

    def add(self, theorem: Theorem, scope: Scope) -> None:
        self._theorems |= dict.fromkeys([*scope.labels, f"{scope.name} {scope.number.lower()}"], theorem)
        if theorem.frame.is_assumption:
            self._assumptions.append(theorem)
        elif theorem.context:
            self._latest = theorem

    def theorems(self, labels: Sequence[str], words: str) -> list[Theorem]:
        """By a label or by a typed number. A range of assumptions has those between its ends too."""
        found = [self._theorems[label] for label in (*labels, *_typed(words)) if label in self._theorems]
        places = [self._assumptions.index(theorem) for theorem in found if theorem.frame.is_assumption]
        return found + (self._assumptions[min(places) + 1 : max(places)] if places and _RANGE.search(words) else [])

    def cite(self, labels: Sequence[str], words: str, frame: Frame, in_theorem: bool) -> None:
        """What a theorem cites holds in it and its proof. Elsewhere it holds for the paragraph."""
        memory = self._memory
        facts = [fact for label in labels for fact in self.equations.get(label, ())]
        is_implicit = self._latest is not None and (_SAME_AS_BEFORE if in_theorem else _THE_LAST_RESULT).search(words)
        for theorem in [*self.theorems(labels, words), *([self._latest] if self._latest and is_implicit else [])]:
            if theorem.frame.is_assumption and in_theorem:
                memory.assumptions_cited.add(theorem.frame)
            elif theorem.frame.is_assumption or theorem.name in ("algorithm", "definition"):
                facts += memory.said_in(theorem.frame)
            elif _SAME_HYPOTHESES.search(words) or (in_theorem and is_implicit):
                memory.repeat(theorem.context, frame)
                memory.assumptions_cited |= theorem.assumptions if in_theorem else set()
            else:
                # A proof has to meet the hypotheses of what it cites. The running text goes on under them.
                facts += [fact for fact in memory.said_in(theorem.frame) if fact.link or frame.is_running_text]
        memory.cited.update(dict.fromkeys(facts))
        if in_theorem:
            memory.repeat([fact for fact in facts if fact.role is not Role.ASIDE], frame)


def _typed(words: str) -> Iterator[str]:
    for name, numbers in _BY_NUMBER.findall(words):
        yield from (f"{name} {number}" for number in re.findall(_NUMBER, numbers))
