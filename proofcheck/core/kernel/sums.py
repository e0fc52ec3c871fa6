"""Sums over indices: one form for all ways to name them, with deltas and basis vectors summed away."""

from abc import ABC
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice, permutations, product
from typing import Any

from proofcheck.core.kernel.formulas import Meter, extent
from proofcheck.core.kernel.words import UNIT, Monomial, Poly, Terms, Word, Words, add_to, digits_of, power_term
from proofcheck.core.kernel.words import spelling, upright
from proofcheck.core.sizes import size_term
from proofcheck.core.terms import ONE, Term, fingerprint, names_in, node, require, substitute, unused

# Past these, two equal sums may keep different forms. That loses a proof and no more.
_MOST_NAMINGS, _MOST_TURNED = 240, 3


def letters_of(monomial: Monomial) -> list[Term]:
    """The letters and atoms, with loops opened. A square counts twice, a higher power at least three times."""
    found = list(monomial.word)
    for atom, exponent in monomial.scalars:
        found += (atom.args if atom.op == "loop" else (atom,)) * (int(exponent) if exponent in (1, 2) else 3)
    return found


class Sums(Words, ABC):
    """Each result is equal to what it replaces, also where a range is empty."""

    def __init__(self, assumptions: Sequence[Term], meter: Meter) -> None:
        super().__init__(assumptions, meter)
        self._closed: dict[Monomial, Terms] = {}
        self._substituted: dict[tuple[Any, ...], Terms] = {}
        self._products: dict[tuple[Monomial, Monomial], Terms] = {}

    def substituted(self, monomial: Monomial, values: Mapping[Term, Term]) -> Terms:
        """The body of a monomial, with values for indices."""
        total: Terms = {UNIT: 1}
        for factor in (*[power_term(*pair) for pair in monomial.scalars], *monomial.word):
            pairs = tuple(pair for pair in values.items() if pair[0] in factor.free and pair[0] is not pair[1])
            if (factor, pairs) not in self._substituted:
                self.meter.spend(extent(factor) // 4 if pairs else 0)
                self._substituted[factor, pairs] = self.normal(substitute(factor, dict(pairs))).terms
            total = self.times(total, self._substituted[factor, pairs])
        return total

    def renaming(self, indices: Iterable[Term], names: Iterator[str]) -> dict[Term, Term]:
        """Indices come after those that their ranges mention."""
        values: dict[Term, Term] = {}
        for index in indices:
            bounds = [self.sizes.canonical(substitute(bound, values)) for bound in index.args]
            values[index] = node("index", *bounds, data=next(names))
        return values

    def opened(self, monomial: Monomial, taken: set[str]) -> tuple[tuple[Term, ...], Terms]:
        """The indices of a monomial, with none of these names, and its body."""
        if not any(index.data in taken for index in monomial.bound):
            return monomial.bound, {Monomial((), monomial.scalars, monomial.word): 1}
        values = self.renaming(monomial.bound, unused("%", taken | self.taken | names_of(monomial)))
        return tuple(values.values()), self.substituted(monomial, values)

    def bound_product(self, left: Monomial, right: Monomial) -> Terms:
        """The product of two sums is one sum over the indices of both, renamed apart."""
        if (left, right) not in self._products:
            free = names_of(right) - {index.data for index in right.bound}
            outer, first = self.opened(left, free)
            inner, second = self.opened(right, names_of(left) | names_in(*outer))
            self._products[left, right] = self.summed(outer + inner, self.times(first, second))
        return self._products[left, right]

    def summed(self, indices: tuple[Term, ...], terms: Terms) -> Terms:
        """The sum of a polynomial over indices that each run from 1."""
        if not indices:
            return terms
        total: Terms = {}
        for monomial, value in terms.items():
            inner, body = self.opened(monomial, names_in(*indices))
            for (nested, scalars, word), factor in body.items():
                require(not nested, "renaming an index changed a letter into a sum")
                whole = Monomial(indices + inner, scalars, word)
                if whole not in self._closed:
                    self.meter.spend(4)
                    self._closed[whole] = self._close(whole)
                add_to(total, self._closed[whole], value * factor)
        return total

    def _close(self, monomial: Monomial) -> Terms:
        """Carries out one sum, if its index is unused, pinned by a delta or in a pair of basis vectors."""
        bound, letters = monomial.bound, letters_of(monomial)
        last = [index for index in bound if sum(index in other.free for other in bound) == 1]
        uses = {index: [letter for letter in letters if index in letter.free] for index in last}
        for index in last:
            rest = tuple(other for other in bound if other is not index)
            if not uses[index] and self.sizes.nonnegative(index.args[1]):
                body: Terms = {monomial._replace(bound=()): 1}
                return self.summed(rest, self.times(self.normal(index.args[1]).terms, body))
            for atom, _ in monomial.scalars:
                if index in atom.free and (value := self.pinned(index, atom)):
                    return self.summed(rest, self.substituted(monomial, {index: value}))
        for unit in dict.fromkeys(upright(letter) for letter in letters if upright(letter).op == "unit"):
            places = [place for _, place in digits_of(unit)]
            whole = all(place in uses and place.args == (ONE, size) for size, place in digits_of(unit))
            if whole and len(set(places)) == len(places):
                alone = all([*map(upright, uses[place])] == [unit, unit] for place in places)
                if alone and not set(places) & unit.args[0].free:
                    rest = tuple(index for index in bound if index not in places)
                    return self.summed(rest, self._contracted(monomial, unit))
        return self._named(monomial, last)

    def pinned(self, index: Term, atom: Term) -> Term | None:
        """The one value of the index, inside its range, at which a delta is not zero."""
        if atom.op == "loop" and len(atom.args) == 2 and all(upright(arg).op == "unit" for arg in atom.args):
            for own, other in permutations(map(upright, atom.args)):
                if own.args[1] is index and index.args == (ONE, own.args[0]) and index not in other.free:
                    return other.args[1]
        if atom.op != "delta":
            return None
        zero = self.sizes.expanded(atom.args[0])
        slope = zero.get((index,), 0)
        value = size_term({atoms: -slope * factor for atoms, factor in zero.items() if atoms != (index,)})
        if abs(slope) == 1 and index not in value.free and self.sizes.rising(index.args[0], value, index.args[1]):
            return value
        return None

    def _contracted(self, monomial: Monomial, unit: Term) -> Terms:
        """The sum of e e' over a basis is the identity. Each e ends a column: a scalar, or a half of the word."""
        word = monomial.word
        cut = next((k for k, letter in enumerate(word, 1) if self.shapes[letter][1] is ONE), 0)
        left, right = word[:cut], word[cut:]
        if not cut and word and self.shapes[word[0]][0] is not ONE:
            left, right = word, ()
        in_left, in_right = left[-1:] == (unit,), right[:1] == (unit.T,)
        others: Terms = {Monomial((), tuple(pair for pair in monomial.scalars if not _ends_in(pair[0], unit))): 1}
        columns: list[Word] = [
            atom.args if atom.args[-1] is unit else self.reversed(atom.args)
            for atom, exponent in monomial.scalars
            if _ends_in(atom, unit)
            for _ in range(int(exponent))
        ]
        if in_left and in_right:
            return self.times(others, self.word(left[:-1] + right[1:]))
        if in_left:
            return self.times(others, self.word(left[:-1] + self.reversed(columns[0][:-1]) + right))
        if in_right:
            return self.times(others, self.word(left + columns[0][:-1] + right[1:]))
        if len(columns) == 2:
            closed = self.word(columns[0][:-1] + self.reversed(columns[1][:-1]))
        else:
            closed = self.trace(Poly(self.word(columns[0][1:-1]), unit.args[0], unit.args[0]))
        return self.times(self.times(others, closed), {Monomial(word=word): 1})

    def _named(self, monomial: Monomial, last: list[Term]) -> Terms:
        """The least of the forms that renaming the indices gives, and counting those in exponents backwards."""
        bound = monomial.bound
        taken = self.taken | (names_of(monomial) - {index.data for index in bound})
        roles = {index: _role(index, monomial) for index in bound}
        groups = [list(group) for _, group in groupby(sorted(bound, key=roles.__getitem__), roles.__getitem__)]
        powers = [letter for letter in letters_of(monomial) if letter.op == "power"]
        turnable = [index for index in last if any(index in letter.args[1].free for letter in powers)][:_MOST_TURNED]
        forms = []
        for order in islice(product(*[islice(permutations(group), _MOST_NAMINGS) for group in groups]), _MOST_NAMINGS):
            names = self.renaming([index for group in order for index in group], unused("#", taken))
            for turns in product((False, True), repeat=len(turnable)):
                backwards = {i: names[i].args[1] + 1 - names[i] for i, t in zip(turnable, turns, strict=True) if t}
                body = self.substituted(monomial, names | backwards)
                require(not any(part.bound for part in body), "renaming an index changed a letter into a sum")
                forms.append({part._replace(bound=tuple(names.values())): value for part, value in body.items()})
        return min(forms, key=lambda form: sorted(map(spelling, form)))


def names_of(monomial: Monomial) -> set[str]:
    """The names of its free and bound symbols."""
    return names_in(*monomial.bound, *monomial.word, *[atom for atom, _ in monomial.scalars])


def _ends_in(atom: Term, unit: Term) -> bool:
    """Whether the atom is a product of vectors and matrices with that basis vector at one end."""
    return atom.op == "loop" and (atom.args[-1] is unit or atom.args[0] is unit.T)


def _role(index: Term, monomial: Monomial) -> tuple[int, str]:
    """How an index is used, whatever the names. It only saves trying every order."""
    bound = set(monomial.bound)

    def mark(letter: Term) -> str:
        core = upright(letter)
        if core.op == "unit":
            return str([place is index for _, place in digits_of(core)])
        return fingerprint(core) if core.op == "var" else f"{core.op}{index in core.free}"

    scalars = [
        (str(exponent), sorted(map(mark, atom.args)) if atom.op == "loop" else [atom.op])
        for atom, exponent in monomial.scalars
        if index in atom.free
    ]
    depth = len(index.free & bound)
    return depth, str([depth > 1 or fingerprint(index.args[1]), sorted(scalars), [*map(mark, monomial.word)]])
