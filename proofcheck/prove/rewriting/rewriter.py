"""Equations as rewriting rules. Every rule keeps the proof of its equation."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from proofcheck.budgets.prover import ProofPrices, Rewriting
from proofcheck.core.kernel.formulas import Exhausted, eq, gap
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.kernel.words import SCALAR, Monomial, Number, Poly, Terms, add_to
from proofcheck.core.terms import Rejected, Term
from proofcheck.prove.facts import Fact, combined, total
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import zeros
from proofcheck.prove.polynomials import ratio, scaled, zero_like
from proofcheck.prove.rewriting.matching import Place, places, stems
from proofcheck.prove.rewriting.order import Order


@dataclass(eq=False)
class Rule:
    """A polynomial that is zero. It replaces its leading monomial by the others."""

    poly: Poly
    fact: Fact
    lead: Monomial
    is_definition: bool
    """Whether it applies even where it makes things larger."""
    stems: frozenset[Hashable]
    """Those of the lead."""
    is_alive: bool = True
    """False once a later rule has rewritten its lead."""
    is_backup: bool = False
    """A rule that others have replaced, kept since under a trace they may not reach as far."""


class Step(NamedTuple):
    """A multiple of a rule, in some surroundings."""

    factor: Number
    place: Place
    rule: Rule


class Reduced(NamedTuple):
    """The original is `poly` plus the steps, each of which is zero."""

    poly: Poly
    steps: list[Step]

    @property
    def witness(self) -> Term:
        """The sum of the steps: zero by its form, and by its value the original less `poly`."""
        parts = [scaled(factor, place.around(rule.fact.gap, self.poly.rows)) for factor, place, rule in self.steps]
        return total(parts) if parts else zeros(*self.poly.shape)


class _Move(NamedTuple):
    """A way to rewrite a monomial, which is the largest in the `image` of the rule in that place."""

    place: Place
    rule: Rule
    image: Terms


class Rewriter:
    def __init__(self, algebra: Algebra, symbols: frozenset[Term]) -> None:
        self.algebra, self.order = algebra, Order(algebra)
        self._symbols = symbols
        self.rules: list[Rule] = []
        """It only grows, so its length tells whether anything was learned."""
        self._moves: dict[tuple[Monomial, Term], tuple[int, _Move | None]] = {}
        """For a monomial with so many rows: how many rules have been tried on it, and what they gave."""
        self._stems: dict[Monomial, frozenset[Hashable]] = {}

    def current_rules(self) -> list[Rule]:
        """The rules that no other has replaced."""
        return [rule for rule in self.rules if rule.is_alive and not rule.is_backup]

    def unbound_indices(self, term: Term) -> frozenset[Term]:
        """The indices that only a sum around the term could give a meaning."""
        others = term.free - self._symbols
        return frozenset(filter(is_index, others)) if others else others

    def stems(self, monomial: Monomial) -> frozenset[Hashable]:
        """Those of `matching`, remembered, since a monomial is looked at again after each new rule."""
        found = self._stems.get(monomial)
        if found is None:
            found = self._stems[monomial] = stems(monomial)
        return found

    def reduce(self, poly: Poly) -> Reduced:
        """Apply rules until none applies, to the largest monomials first."""
        terms, steps = dict(poly.terms), list[Step]()
        while self.rules and len(steps) < Rewriting.MOST_STEPS:
            moves = {monomial: move for monomial in terms if (move := self._move(monomial, poly.rows))}
            scanning = len(terms) // ProofPrices.MONOMIALS_SCANNED_PER_UNIT
            self.algebra.meter.spend(1 + ProofPrices.REWRITING_STEP * len(moves) + scanning)
            if not moves:
                break
            for monomial in sorted(moves, key=self.order, reverse=True):
                if monomial in terms:
                    place, rule, image = moves[monomial]
                    factor = ratio(terms[monomial], image[monomial])
                    steps.append(Step(factor, place, rule))
                    add_to(terms, image, -factor)
        return Reduced(Poly(terms, *poly.shape), steps)

    def multiples(self, rule: Rule, pattern: Monomial, target: Monomial, rows: Term) -> Iterator[tuple[Place, Terms]]:
        """The multiples of a rule in which one of its monomials, the pattern, becomes the target."""
        for place in places(self.algebra, pattern, rule.poly.shape, target, rows):
            try:
                image = place.filled(self.algebra, rule.poly)
            except Exhausted:
                raise
            except Rejected:
                # The rule's other monomials are out of range in this place.
                continue
            if target in image:
                yield place, image

    def add(self, fact: Fact, defined: Monomial | None = None) -> None:
        """Take in an equation and its transpose; if it `defined` a monomial, as the rule that removes that."""
        algebra = self.algebra
        poly = algebra.normal(gap(fact.formula))
        if defined is None or defined not in poly.terms or self._move(defined, poly.rows):
            self.absorb(poly, fact.gap, fact)
            return
        self._install(poly, fact, defined, is_definition=True)
        if poly.shape == SCALAR:
            return
        flipped = algebra.transposed(poly)
        (flipped_lead,) = algebra.transposed(Poly({defined: 1}, *poly.shape)).terms
        flipped_fact = self._vanishes(flipped, fact.gap.T)
        if flipped_lead == defined:
            self.absorb(flipped, flipped_fact.gap)
        else:
            self._install(flipped, flipped_fact, flipped_lead, is_definition=True)

    def absorb(self, poly: Poly, witness: Term, fact: Fact | None = None) -> None:
        """Make rules of a polynomial that the witness shows to be zero, and of its transpose.

        A fact that says just this saves a step in the proof.
        """
        added = self._absorb_one(poly, witness, fact)
        if added is not None and poly.shape != SCALAR:
            rest, rest_fact = added
            self._absorb_one(self.algebra.transposed(rest), rest_fact.gap.T, None)

    def _absorb_one(self, poly: Poly, witness: Term, fact: Fact | None) -> tuple[Poly, Fact] | None:
        """Make a rule of what the present rules leave of the polynomial, and return that with its proof."""
        reduced = self.reduce(poly)
        rest = reduced.poly
        if not rest.terms:
            return None
        if reduced.steps:
            fact = self._vanishes(rest, witness - reduced.witness)
        elif fact is None:
            fact = self._vanishes(rest, witness)
        self._install(rest, fact, max(rest.terms, key=self.order), is_definition=False)
        return rest, fact

    def _vanishes(self, poly: Poly, witness: Term) -> Fact:
        """The equation that a witness with this value shows."""
        return combined(eq(self.algebra.term(poly), zero_like(poly)), witness)

    def _install(self, poly: Poly, fact: Fact, lead: Monomial, *, is_definition: bool) -> None:
        """Add a rule, and rewrite the older ones whose leads it applies to."""
        self.algebra.meter.spend(len(self.rules) // ProofPrices.RULES_COMPARED_PER_UNIT)
        # An index that matching the lead does not fix would be left free in the proof.
        if not self.unbound_indices(fact.proof) <= self.algebra.monomial_term(lead, poly.rows).free:
            return
        current = self.current_rules()
        if any(old.poly == poly for old in current):
            return
        rule = Rule(poly, fact, lead, is_definition, stems(lead))
        replaced = [old for old in current if rule.stems <= old.stems and self._move_by(rule, old.lead, old.poly.rows)]
        self.rules.append(rule)
        for old in replaced:
            old.is_alive = False
        for old in replaced:
            self.absorb(old.poly, old.fact.gap)
            if self._is_worth_a_backup(old):
                self.rules.append(replace(old, is_alive=True, is_backup=True))

    def _is_worth_a_backup(self, rule: Rule) -> bool:
        """Whether it is a short rule about a word, which makes every monomial that it applies to lighter."""
        weights = sorted(map(self.order.weight, rule.poly.terms))
        if not rule.lead.word or rule.is_definition or len(weights) > Rewriting.LONGEST_BACKUP:
            return False
        return weights.count(weights[-1]) == 1

    def _move(self, monomial: Monomial, rows: Term) -> _Move | None:
        """How the earliest rule that applies rewrites a monomial. No rule is tried on it twice."""
        tried, move = self._moves.get((monomial, rows), (0, None))
        if move is not None and not move.rule.is_alive:
            tried, move = 0, None
        if move is not None or tried == len(self.rules):
            return move
        present = self.stems(monomial)
        self.algebra.meter.spend(1 + (len(self.rules) - tried) // ProofPrices.RULES_SCANNED_PER_UNIT)
        for rule in self.rules[tried:]:
            if rule.is_alive and rule.stems <= present and (move := self._move_by(rule, monomial, rows)):
                break
        self._moves[monomial, rows] = len(self.rules), move
        return move

    def _move_by(self, rule: Rule, monomial: Monomial, rows: Term) -> _Move | None:
        """How this rule rewrites a monomial, if it is a definition or makes it smaller."""
        self.algebra.meter.spend(1)
        for place, image in self.multiples(rule, rule.lead, monomial, rows):
            if rule.is_definition or max(image, key=self.order) == monomial:
                return _Move(place, rule, image)
        return None
