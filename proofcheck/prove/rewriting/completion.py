"""New rules from old ones: where two rules apply to one monomial, their results are equal (Knuth and Bendix)."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from proofcheck.budgets.prover import Rewriting
from proofcheck.core.kernel.words import SCALAR, Monomial, Number, Poly, Scalars, Terms, add_to, joined, magnitude
from proofcheck.core.terms import Term
from proofcheck.prove.polynomials import ratio
from proofcheck.prove.rewriting.matching import Place, divided, stems
from proofcheck.prove.rewriting.rewriter import Reduced, Rewriter, Rule, Step


class _Overlap(NamedTuple):
    """The leads of two rules, each in its place, are one monomial of this weight."""

    weight: Number
    serial: int
    """Of two overlaps with one weight, the earlier is resolved first."""
    first: Rule
    first_place: Place
    second: Rule
    second_place: Place


class Completion:
    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._overlaps: list[_Overlap] = []
        """A heap of those that are not resolved yet."""
        self._serials = count()
        self._rules_paired = 0
        self._traces_followed: set[Monomial] = set()

    def resolve(self, how_many: int) -> bool:
        """Resolve that many overlaps, the lightest first, and say whether it is worth going on."""
        rules = self._rewriter.rules
        while how_many > 0 and len(rules) < Rewriting.MOST_RULES:
            self._pair_new_rules()
            if not self._overlaps:
                return False
            overlap = heappop(self._overlaps)
            if overlap.first.is_alive and overlap.second.is_alive:
                how_many -= 1
                self._resolve(overlap)
        return len(rules) < Rewriting.MOST_RULES

    def follow_traces(self, monomials: Iterable[Monomial], rows: Term) -> None:
        """Under a trace a rule may apply and make nothing smaller. Make rules of what it gives in these monomials."""
        rewriter = self._rewriter
        for monomial in monomials:
            if monomial.bound or monomial in self._traces_followed:
                continue
            present = stems(monomial)
            for rule in rewriter.current_rules():
                if rule.lead.word and rule.stems <= present and not rewriter.unbound_indices(rule.fact.proof):
                    for place, image in list(rewriter.multiples(rule, rule.lead, monomial, rows)):
                        rewriter.absorb(Poly(image, rows, rows), place.around(rule.fact.gap, rows))
            self._traces_followed.add(monomial)

    def _resolve(self, overlap: _Overlap) -> None:
        """Make a rule of the difference of the two results, unless it is long."""
        rewriter, first, second = self._rewriter, overlap.first, overlap.second
        steps = [
            Step(ratio(1, first.poly.terms[first.lead]), overlap.first_place, first),
            Step(ratio(-1, second.poly.terms[second.lead]), overlap.second_place, second),
        ]
        terms: Terms = {}
        for factor, place, rule in steps:
            add_to(terms, place.filled(rewriter.algebra, rule.poly), factor)
        rightmost = second if overlap.second_place.outer is None else first
        difference = Poly(terms, first.poly.rows, rightmost.poly.columns)
        if 0 < len(rewriter.reduce(difference).poly.terms) <= Rewriting.LONGEST_RULE:
            rewriter.absorb(difference, Reduced(difference, steps).witness)

    def _pair_new_rules(self) -> None:
        """Find the overlaps of each rule that has come since the last call, with itself and all before it."""
        rules = self._rewriter.rules
        while self._rules_paired < len(rules):
            new = rules[self._rules_paired]
            for old in rules[: self._rules_paired + 1]:
                if _may_overlap(new) and _may_overlap(old) and not new.stems.isdisjoint(old.stems):
                    self._note_overlaps(new, old)
                    if old is not new:
                        self._note_overlaps(old, new)
            self._rules_paired += 1

    def _note_overlaps(self, first: Rule, second: Rule) -> None:
        """Put those of the two rules, in this order, on the heap."""
        for monomial, first_place, second_place in _common_multiples(first, second):
            weight = self._rewriter.order.weight(monomial)
            heappush(self._overlaps, _Overlap(weight, next(self._serials), first, first_place, second, second_place))


def _may_overlap(rule: Rule) -> bool:
    """Rules that were replaced, and rules about sums, take no part."""
    return rule.is_alive and not rule.is_backup and not rule.lead.bound


def _common_multiples(first: Rule, second: Rule) -> Iterator[tuple[Monomial, Place, Place]]:
    """The monomials in which the second lead shares a scalar with the first, or begins as the first ends."""
    a, b = first.lead, second.lead
    extra_a, extra_b = _missing(a.scalars, b.scalars), _missing(b.scalars, a.scalars)
    scalars = joined(a.scalars, extra_a)
    if divided(scalars, b.scalars) is None:
        return
    if second.poly.shape == SCALAR and extra_a != b.scalars and first is not second:
        yield Monomial((), scalars, a.word), Place((), extra_a), Place((), extra_b, outer=a.word)
    for shared in range(1, min(len(a.word), len(b.word)) + 1):
        is_trivial = first is second and shared == len(a.word)
        if a.word[-shared:] == b.word[:shared] and not is_trivial:
            whole = Monomial((), scalars, a.word + b.word[shared:])
            yield whole, Place((), extra_a, right=b.word[shared:]), Place((), extra_b, left=a.word[:-shared])


def _missing(present: Scalars, wanted: Scalars) -> Scalars:
    """What the first product of atoms must be multiplied by for the second to divide it."""
    own = dict(present)
    return tuple(
        (atom, exponent - own.get(atom, 0))
        for atom, exponent in wanted
        if magnitude(exponent) > magnitude(own.get(atom, 0))
    )
