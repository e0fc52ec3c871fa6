"""The numbers that LaTeX gives to sections, theorems and equations."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

from proofcheck.language.latex import limits


@dataclass(frozen=True)
class Theorem:
    word: str
    counter: str | None
    """None if it has no number."""


class Numbering:
    def __init__(self) -> None:
        self.theorems: dict[str, Theorem] = {}
        """By the name of the environment."""
        self.within = {"subsection": "section", "subsubsection": "subsection"}
        self.values: Counter[str] = Counter()
        self._lettered: str | None = None
        self._subequations: int | None = None

    def step(self, counter: str) -> str:
        if counter == "chapter":
            self.within = {"section": "chapter", "equation": "chapter"} | self.within
        if counter == "equation" and self._subequations is not None:
            self._subequations += 1
            return self._shown(counter) + _letter(self._subequations, ascii_lowercase)
        self.values[counter] += 1
        for inner in self.within:
            if inner != counter and counter in self._chain(inner):
                self.values[inner] = 0
        return self._shown(counter)

    def start_appendix(self) -> None:
        self._lettered = "chapter" if "section" in self.within else "section"
        self.values[self._lettered] = 0

    def start_subequations(self) -> None:
        self.step("equation")
        self._subequations = 0

    def end_subequations(self) -> None:
        self._subequations = None

    def _chain(self, counter: str) -> list[str]:
        """The counters that its number shows, from the outermost."""
        chain = [counter]
        while (outer := self.within.get(chain[0])) and outer not in chain and len(chain) < limits.MOST_NESTING:
            chain.insert(0, outer)
        return chain

    def _shown(self, counter: str) -> str:
        return ".".join(
            _letter(self.values[name], ascii_uppercase) if name == self._lettered else str(self.values[name])
            for name in self._chain(counter)
        )


def _letter(number: int, alphabet: str) -> str:
    return alphabet[number - 1] if 1 <= number <= len(alphabet) else str(number)
