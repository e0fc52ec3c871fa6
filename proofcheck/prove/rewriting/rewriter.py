"""Equations as rewriting rules, and their completion. Every rule keeps the proof of its equation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from proofcheck.core.kernel.formulas import Exhausted, eq, gap
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.words import Monomial, Number, Poly, Scalars, Terms, add_to, joined, magnitude
from proofcheck.core.terms import ONE, ZERO, Rejected, Term, node
from proofcheck.prove.facts import Fact, combined, total
from proofcheck.prove.rewriting.matching import Order, Place, places, stems, without

_MOST_STEPS, _MOST_RULES, _LONGEST_RULE = 3_000, 250, 40


@dataclass(eq=False)
class Rule:
    poly: Poly
    fact: Fact
    lead: Monomial
    forced: bool
    """Whether it applies even where it makes things larger, as a definition does."""
    needs: frozenset[Any]
    alive: bool = True
    spare: bool = False
    """A rule that others have replaced, kept since under a trace they may not reach as far."""


class Step(NamedTuple):
    factor: Number
    place: Place
    rule: Rule


class Reduced(NamedTuple):
    """The original is `poly` plus the steps, each of which is zero."""

    poly: Poly
    steps: list[Step]

    @property
    def witness(self) -> Term:
        parts = [scaled(factor, place.around(rule.fact.gap, self.poly.rows)) for factor, place, rule in self.steps]
        return total(parts) if parts else node("zeros", *self.poly.shape)


def scaled(factor: Number, term: Term) -> Term:
    return term if factor == 1 else factor * term


def ratio(top: Number, bottom: Number) -> Number:
    value = top * bottom if abs(bottom) == 1 else Fraction(top) / bottom
    return value.numerator if value.denominator == 1 else value


def zero_like(poly: Poly) -> Term:
    return ZERO if poly.shape == (ONE, ONE) else node("zeros", *poly.shape)


class Rewriter:
    def __init__(self, algebra: Algebra, symbols: frozenset[Term]) -> None:
        self.algebra, self.symbols, self.order = algebra, symbols, Order(algebra)
        self.rules: list[Rule] = []
        self._steps: dict[tuple[Monomial, Term], tuple[int, tuple[Place, Rule, Terms] | None]] = {}
        self._pairs: list[tuple[Any, int, Place, Rule, Place, Rule]] = []
        self._closed: set[Monomial] = set()
        self._paired, self._serial = 0, count()

    def living(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.alive and not rule.spare]

    def loose(self, term: Term) -> set[Term]:
        """The indices that only a sum around the term could give a meaning."""
        return {symbol for symbol in term.free - self.symbols if symbol.op == "index"}

    def applications(
        self, rule: Rule, pattern: Monomial, target: Monomial, rows: Term
    ) -> Iterator[tuple[Place, Terms]]:
        """The multiples of a rule in which a monomial of it becomes the target."""
        for place in places(self.algebra, pattern, rule.poly.shape, target, rows):
            try:
                image = place.filled(self.algebra, rule.poly)
            except Exhausted:
                raise
            except Rejected:
                continue
            if target in image:
                yield place, image

    def _step(self, monomial: Monomial, rows: Term) -> tuple[Place, Rule, Terms] | None:
        tried, found = self._steps.get((monomial, rows), (0, None))
        if found and not found[1].alive:
            tried, found = 0, None
        if found is None and tried < len(self.rules):
            present = stems(monomial)
            self.algebra.meter.spend(1 + (len(self.rules) - tried) // 32)
            rules = [rule for rule in self.rules[tried:] if rule.alive and rule.needs <= present]
            found = next((step for rule in rules if (step := self._by(rule, monomial, rows))), None)
            self._steps[monomial, rows] = len(self.rules), found
        return found

    def _by(self, rule: Rule, monomial: Monomial, rows: Term) -> tuple[Place, Rule, Terms] | None:
        self.algebra.meter.spend(1)
        for place, image in self.applications(rule, rule.lead, monomial, rows):
            if rule.forced or max(image, key=self.order) == monomial:
                return place, rule, image
        return None

    def reduce(self, poly: Poly) -> Reduced:
        terms, steps = dict(poly.terms), list[Step]()
        while self.rules and len(steps) < _MOST_STEPS:
            moves = [(m, step) for m in terms if (step := self._step(m, poly.rows))]
            self.algebra.meter.spend(1 + 2 * len(moves) + len(terms) // 4)
            if not moves:
                break
            for monomial, (place, rule, image) in sorted(moves, key=lambda move: self.order(move[0]), reverse=True):
                if monomial in terms:
                    steps.append(Step(ratio(terms[monomial], image[monomial]), place, rule))
                    add_to(terms, image, -steps[-1].factor)
        return Reduced(Poly(terms, *poly.shape), steps)

    def add(self, fact: Fact, lead: Monomial | None = None) -> None:
        """An equation, and its transpose. With a lead, it defines that monomial."""
        poly = self.algebra.normal(gap(fact.formula))
        if lead is not None and lead in poly.terms and not self._step(lead, poly.rows):
            self._install(poly, fact, lead, True)
            if poly.shape != (ONE, ONE):
                flipped = self.algebra.transposed(poly)
                (other,) = self.algebra.transposed(Poly({lead: 1}, *poly.shape)).terms
                fact = combined(eq(self.algebra.term(flipped), zero_like(flipped)), fact.gap.T)
                self._absorb(flipped, fact.gap) if other == lead else self._install(flipped, fact, other, True)
        else:
            self._absorb(poly, fact.gap, fact)

    def _absorb(self, poly: Poly, witness: Term, fact: Fact | None = None, transpose: bool = True) -> None:
        reduced = self.reduce(poly)
        rest = reduced.poly
        if not rest.terms:
            return
        if reduced.steps or fact is None:
            witness = witness - reduced.witness if reduced.steps else witness
            fact = combined(eq(self.algebra.term(rest), zero_like(rest)), witness)
        self._install(rest, fact, max(rest.terms, key=self.order), False)
        if transpose and rest.shape != (ONE, ONE):
            self._absorb(self.algebra.transposed(rest), fact.gap.T, transpose=False)

    def _install(self, poly: Poly, fact: Fact, lead: Monomial, forced: bool) -> None:
        self.algebra.meter.spend(len(self.rules) // 4)
        mentioned = self.algebra.monomial_term(lead, poly.rows).free
        if not self.loose(fact.proof) <= mentioned or any(old.poly == poly for old in self.living()):
            return
        rule = Rule(poly, fact, lead, forced, stems(lead))
        older = [old for old in self.living() if rule.needs <= old.needs and self._by(rule, old.lead, old.poly.rows)]
        self.rules.append(rule)
        for old in older:
            old.alive = False
        for old in older:
            self._absorb(old.poly, old.fact.gap)
            weights = sorted(map(self.order.weight, old.poly.terms))
            if old.lead.word and not old.forced and weights.count(weights[-1]) == 1 and len(weights) <= 3:
                self.rules.append(replace(old, alive=True, spare=True))

    def complete(self, rounds: int) -> bool:
        """Resolve that many overlaps, the smallest first. Whether any are left."""
        while rounds > 0 and len(self.rules) < _MOST_RULES:
            while self._paired < len(self.rules):
                self._pair_up(self.rules[self._paired], self.rules[: self._paired + 1])
                self._paired += 1
            if not self._pairs:
                return False
            _, _, here, first, there, second = heappop(self._pairs)
            if first.alive and second.alive:
                rounds -= 1
                self._resolve(here, first, there, second)
        return len(self.rules) < _MOST_RULES

    def _resolve(self, here: Place, first: Rule, there: Place, second: Rule) -> None:
        steps = [Step(ratio(1, first.poly.terms[first.lead]), here, first)]
        steps.append(Step(ratio(-1, second.poly.terms[second.lead]), there, second))
        terms: Terms = {}
        for factor, place, rule in steps:
            add_to(terms, place.filled(self.algebra, rule.poly), factor)
        poly = Poly(terms, first.poly.rows, first.poly.columns if there.outer is not None else second.poly.columns)
        if 0 < len(self.reduce(poly).poly.terms) <= _LONGEST_RULE:
            self._absorb(poly, Reduced(poly, steps).witness)

    def _pair_up(self, new: Rule, rules: list[Rule]) -> None:
        for old in rules:
            if (
                new.alive
                and old.alive
                and not (new.spare or old.spare or new.lead.bound or old.lead.bound)
                and new.needs & old.needs
            ):
                for first, second in dict.fromkeys([(new, old), (old, new)]):
                    for weight, here, there in self._overlaps(first, second):
                        heappush(self._pairs, (weight, next(self._serial), here, first, there, second))

    def _overlaps(self, first: Rule, second: Rule) -> Iterator[tuple[Any, Place, Place]]:
        a, b = first.lead, second.lead
        extra_a, extra_b = _missing(a.scalars, b.scalars), _missing(b.scalars, a.scalars)
        scalars = joined(a.scalars, extra_a)
        if without(scalars, b.scalars) is None:
            return
        if second.poly.shape == (ONE, ONE) and extra_a != b.scalars and first is not second:
            there = Place((), extra_b, outer=a.word)
            yield self.order.weight(Monomial((), scalars, a.word)), Place((), extra_a), there
        for size in range(1, min(len(a.word), len(b.word)) + 1):
            if a.word[-size:] == b.word[:size] and (first is not second or size < len(a.word)):
                here, there = Place((), extra_a, right=b.word[size:]), Place((), extra_b, left=a.word[:-size])
                yield self.order.weight(Monomial((), scalars, a.word + b.word[size:])), here, there

    def close_traces(self, monomials: Iterable[Monomial], rows: Term) -> bool:
        """Under a trace a rule may apply and make nothing smaller. Whether following it gave a new rule."""
        known = len(self.rules)
        for monomial in monomials:
            present = stems(monomial)
            for rule in self.living() if not monomial.bound and monomial not in self._closed else ():
                if rule.lead.word and rule.needs <= present and not self.loose(rule.fact.proof):
                    for place, image in list(self.applications(rule, rule.lead, monomial, rows)):
                        self._absorb(Poly(image, rows, rows), place.around(rule.fact.gap, rows))
            self._closed.add(monomial)
        return len(self.rules) > known

    def spanned(self, poly: Poly, most: int) -> Reduced | None:
        """By linear algebra over the multiples of rules that share a monomial with it, or with each other."""
        basis: dict[Monomial, tuple[Terms, dict[int, Number]]] = {}
        steps: list[tuple[Place, Rule]] = []
        queue, seen = sorted(poly.terms, key=self.order), set()

        def eliminated(terms: Terms, mix: dict[Any, Number]) -> None:
            while pivots := [m for m in terms if m in basis]:
                row, row_mix = basis[pivot := max(pivots, key=self.order)]
                factor = -ratio(terms[pivot], row[pivot])
                self.algebra.meter.spend(1 + (len(row) + len(row_mix) + len(terms)) // 8)
                add_to(terms, row, factor)
                add_to(mix, row_mix, factor)  # type: ignore[arg-type]

        rest, used = dict(poly.terms), dict[Any, Number]()
        for target in queue:
            present = stems(target)
            for rule, pattern in [(r, m) for r in self.living() for m in r.poly.terms if stems(m) <= present]:
                if pattern == Monomial() or not self.loose(rule.fact.proof) <= set(target.bound):
                    continue
                for place, image in self.applications(rule, pattern, target, poly.rows):
                    if (key := frozenset(image.items())) not in seen:
                        seen.add(key)
                        queue += [m for m in image if m not in queue]
                        row, mix = dict(image), {len(steps): 1}
                        steps.append((place, rule))
                        eliminated(row, mix)  # type: ignore[arg-type]
                        if row:
                            basis[max(row, key=self.order)] = row, mix  # type: ignore[assignment]
            eliminated(rest, used)
            if not rest:
                return Reduced(Poly({}, *poly.shape), [Step(-factor, *steps[k]) for k, factor in used.items()])
            if len(steps) > most:
                break
        return None


def _missing(have: Scalars, want: Scalars) -> Scalars:
    own = dict(have)
    return tuple((a, e - own.get(a, 0)) for a, e in want if magnitude(e) > magnitude(own.get(a, 0)))
