"""How far unstated indices run and how long unstated sequences are, so that every member and entry exists."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from proofcheck.core.sizes import canonical, known_nonnegative, size_polynomial
from proofcheck.core.symbols import index
from proofcheck.core.terms import ONE, ZERO, Term, node, number, substitute
from proofcheck.language.inference.solving import Solution

_COUNTED_FROM_ZERO = ("k", "t")


class OutOfRange(Exception):
    """Some position exists at no sizes."""


@dataclass
class Ranges:
    """An open index is one whose range is not stated. A collection is built as a sequence, of unknown length."""

    solution: Solution
    needs: list[tuple[Term, Term]] = field(default_factory=list)
    """Pairs of sizes, of which the first may not exceed the second."""
    members: list[tuple[Term, Term]] = field(default_factory=list)
    """Each collection with a position at which it is used."""
    _open: dict[Term, tuple[str, bool]] = field(default_factory=dict)
    _families: set[Term] = field(default_factory=set)
    _unreached: set[Term] = field(default_factory=set)

    def open_index(self, name: str, letter: str, is_of_hypothesis: bool) -> Term:
        """Outside hypotheses, an index runs only as far as they all do that have its letter."""
        symbol = index(name, self.solution.new_unknown(), self.solution.new_unknown())
        self._open[symbol] = letter, is_of_hypothesis
        return symbol

    def is_family(self, collection: Term) -> bool:
        """Whether it is numbered from 1, and no member is tied to its neighbour."""
        return collection in self._families

    def is_unreached(self, symbol: Term) -> bool:
        """Whether an open index picks nothing out, and so is just an integer."""
        return symbol in self._unreached

    def settle(self, is_exactly: Callable[[int], bool]) -> list[Term]:
        """Gives the unknown ends their values, and returns the hypotheses on sizes that are needed beside.

        `is_exactly` says whether something whose only known position is that number has no further ones.
        """
        if not (self.needs or self._open):
            return []
        ends = self._ends_of_open_indices()
        firsts = self._first_positions()
        lower = [(number(firsts[self._end(collection)]), position) for collection, position in self.members]
        for symbol in self._open:
            self._close(symbol, ends, lower + self.needs)
        return self._lengthened([gap for low, high in self.needs if (gap := self._least(high - low))], is_exactly)

    def _end(self, collection: Term) -> Term:
        return self.solution.value_of(collection.args[0])

    def _open_in(self, size: Term) -> tuple[Term, int, Term] | None:
        """The one open index that a size has, its coefficient, and the rest."""
        polynomial = size_polynomial(size)
        found = [atoms[0] for atoms in polynomial if len(atoms) == 1 and atoms[0] in self._open]
        if len(found) != 1:
            return None
        slope = polynomial[(found[0],)]
        return found[0], slope, canonical(size - slope * found[0])

    def _ends_of_open_indices(self) -> dict[Term, list[Term]]:
        """What each may not exceed. All that one index runs through is equally long, where nothing says otherwise."""
        ends = defaultdict(list)
        lengths: dict[Term, Term] = {}
        for low, high in self.needs:
            found = self._open_in(high - low)
            if found and found[1] == -1 and found[2].free.isdisjoint(self._open):
                ends[found[0]].append(found[2])
                length = lengths.setdefault(found[0], high)
                if self.solution.is_free(self.solution.value_of(length)) or self.solution.is_free(
                    self.solution.value_of(high)
                ):
                    self.solution.require(length, high)
        return ends

    def _first_positions(self) -> dict[Term, int]:
        """For the collections of each length: 0 if a member 0 is used, or if nothing tells and the index is a time."""
        stated, by_letter, stepping = defaultdict(list), defaultdict(list), set()
        for collection, position in self.members:
            end = self._end(collection)
            if found := self._open_in(position):
                by_letter[end].append(self._open[found[0]][0] in _COUNTED_FROM_ZERO)
            else:
                stated[end].append(self._least(position - 1) is not None)
            if position.op == "add":
                stepping.add(end)
        firsts = {end: 0 if any(stated.get(end) or by_letter[end]) else 1 for end in {*stated, *by_letter}}
        self._families = {c for c, _ in self.members if firsts[self._end(c)] and self._end(c) not in stepping}
        return firsts

    def _close(self, symbol: Term, ends: dict[Term, list[Term]], needs: list[tuple[Term, Term]]) -> None:
        letter, is_of_hypothesis = self._open[symbol]
        alike = [symbol] if is_of_hypothesis else [other for other, (own, _) in self._open.items() if own == letter]
        starts = [
            -int(found[2].data)
            for low, high in needs
            if (found := self._open_in(high - low)) and found[0] in alike and found[1] == 1 and found[2].op == "number"
        ]
        low, high = symbol.args
        if self.solution.is_free(low):
            self.solution.assign(low, number(max([0, *starts]) if starts else 1))
        candidates = [self.solution.value_of(end) for other in [symbol, *alike] for end in ends.get(other, ())]
        if not candidates:
            self._unreached.add(symbol)
            return
        least = candidates[0]
        for end in candidates:
            least = end if (gap := canonical(least - end)).op == "number" and gap.data > 0 else least
        if self.solution.is_free(high) and high not in least.free:
            self.solution.assign(high, least)

    def _least(self, gap: Term) -> Term | None:
        """The least value of a size over the ranges of its indices, unless that is known not to be negative."""
        gap = self.solution.value_of(gap)
        while indices := [symbol for symbol in gap.free if symbol.op == "index"]:
            inner = max(indices, key=lambda symbol: (len(symbol.free), symbol.data))
            slopes = [c for atoms, c in size_polynomial(gap).items() if inner in atoms]
            gap = canonical(substitute(gap, {inner: inner.args[0] if slopes and min(slopes) > 0 else inner.args[1]}))
        return None if known_nonnegative(gap) else gap

    def _lengthened(self, gaps: list[Term], is_exactly: Callable[[int], bool]) -> list[Term]:
        """Makes each unknown length the furthest position that is used in it."""
        positions = defaultdict(list)
        for gap in gaps:
            lengths = [
                a[0] for a, c in size_polynomial(gap).items() if c == 1 == len(a) and self.solution.is_free(a[0])
            ]
            if lengths:
                positions[lengths[0]].append(canonical(lengths[0] - gap))
        for length, used in positions.items():
            furthest = self.solution.value_of(_beyond_all(used))
            if length not in furthest.free and (furthest.op != "number" or is_exactly(int(furthest.data))):
                self.solution.assign(length, furthest)
        left = dict.fromkeys(filter(None, map(self._least, gaps)))
        if any(gap.op == "number" for gap in left):
            raise OutOfRange
        return [_not_negative(gap) for gap in left]


def _beyond_all(positions: list[Term]) -> Term:
    """The greatest, or else one that none exceeds. A number beside a size is left to a hypothesis."""
    furthest, *others = [position for position in positions if position.op != "number"] or positions
    for position in others:
        if not known_nonnegative(furthest - position):
            furthest = position if known_nonnegative(position - furthest) else node("maximum", furthest, position)
    return furthest


def _not_negative(gap: Term) -> Term:
    """As `k <= n`, and not as `n - k >= 0`."""
    high = ZERO
    for atoms, coefficient in size_polynomial(gap).items():
        summand = number(coefficient) if coefficient > 0 else ZERO
        for atom in atoms or (ONE,):
            summand *= atom
        high += summand
    return node("le", canonical(high - gap), canonical(high))
