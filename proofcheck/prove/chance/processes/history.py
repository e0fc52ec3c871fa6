"""The equations that define random members, and what follows from them by induction: above all, what is known when."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from proofcheck.budgets.chance import Processes
from proofcheck.core.kernel.formulas import all_of, eq
from proofcheck.core.meaning.chance import NOTHING, agrees, drawn, nth_random
from proofcheck.core.signature import shape
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import ZERO, Term, bind, fresh, node, substitute, subterms
from proofcheck.prove.chance.linear import multiplied_out
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.facts import Fact, assumed, both, combined, generalised, inside, total
from proofcheck.prove.logic.induction_rule import inducted
from proofcheck.prove.rates.timeline import is_about_all_steps, offset_of, replaced

PATH = node("outcome", data="(path)")
"""The outcome that a proof on a path is about."""
Property = Callable[[Term], Term]
"""A formula about a draw."""
Prover = Callable[[Chance, Term, dict[Term, Fact]], Fact | None]
"""Shows it of a draw, given that it holds of some others."""


def draws(term: Term, outcome: Term) -> list[Term]:
    """The values of random symbols and members at the outcome, but for those that depend on a bound index."""
    return [
        part for part in subterms(term) if part.op == "drawn" and part.args[1] is outcome and part.free <= term.free
    ]


def position_of(draw: Term) -> Term | None:
    return draw.args[0].args[1] if draw.args[0].op == "nth_random" else None


def at_position(draw: Term, position: Term) -> Term:
    return drawn(nth_random(draw.args[0].args[0], canonical(position)), draw.args[1])


def tidy_draw(draw: Term) -> Term:
    position = position_of(draw)
    return draw if position is None else at_position(draw, position)


def moved(fact: Fact, values: dict[Term, Term]) -> Fact:
    """The fact with other values for some free symbols."""
    return Fact(substitute(fact.formula, values), substitute(fact.proof, values))


def _owner(draw: Term) -> Term:
    return draw.args[0] if position_of(draw) is None else draw.args[0].args[0]


class Recurrences:
    """The hypotheses that give a draw at the outcome in terms of others."""

    def __init__(self, facts: Iterable[Fact], outcome: Term) -> None:
        self.outcome = outcome
        self._equations: list[tuple[Term, Fact]] = []
        """Each with the side that it defines."""
        for fact in facts:
            body = fact.formula.args[0].args[1] if is_about_all_steps(fact) else fact.formula
            if body.op == "eq" and all(part.op != "expectation" for part in subterms(body)):
                self._equations += [(side, fact) for side in body.args if side.op == "drawn"][:1]

    def definitions(self, chance: Chance, draw: Term) -> Iterator[Fact]:
        """Equations with the draw on the left."""
        position = position_of(draw)
        for side, fact in [pair for pair in self._equations if _owner(pair[0]) is _owner(draw)]:
            own = position_of(side)
            if is_about_all_steps(fact):
                index = fact.formula.args[0].args[0]
                offset = None if own is None else offset_of(own, index)
                if (
                    offset is None
                    or position is None
                    or not chance.algebra.sizes.rising(index.args[0], position - offset, index.args[1])
                ):
                    continue
                fact = fact.at(canonical(position - offset))
            elif own is not None and position is not None and offset_of(own, position) != 0:
                continue
            left, right = fact.formula.args
            is_left = left.op == "drawn" and tidy_draw(left) is tidy_draw(draw)
            yield combined(eq(draw, right if is_left else left), fact.gap if is_left else -fact.gap)

    def is_state(self, draw: Term) -> bool:
        return _owner(draw) in map(_owner, self.states())

    def states(self) -> list[Term]:
        """A draw from each sequence whose members are given in terms of earlier ones."""
        found = {}
        for side, fact in self._equations:
            position = position_of(side)
            if position is not None and is_about_all_steps(fact) and _owner(side).op == "random_sequence":
                others = filter(None, map(position_of, draws(fact.formula.args[0].args[1], self.outcome)))
                if any((offset_of(other, position) or 0) < 0 for other in others):
                    found[_owner(side)] = side
        return list(found.values())

    def by_induction(
        self, chance: Chance, states: list[Term], last: Term, holds: Property, show: Prover
    ) -> dict[Term, Fact]:
        """For the states whose first members have the property, that all members up to the last position have it."""
        first = {state: fact for state in states if (fact := show(chance, at_position(state, ZERO), {}))}
        if not first:
            return {}
        later = fresh(node("index", ZERO + 1, last, data="~s"), *chance.scope.symbols)

        def at(position: Term) -> Term:
            return all_of(*[holds(drawn(nth_random(_owner(state), position), self.outcome)) for state in first])

        before, inner = at(later - 1), chance.with_symbol(later)
        inner = inner.assuming(before)
        earlier = {
            at_position(state, later - 1): assumed(holds(drawn(nth_random(_owner(state), later - 1), self.outcome)))
            for state in first
        }
        steps = list(filter(None, [show(inner, at_position(state, later), earlier) for state in first]))
        if len(steps) < len(first):
            return {}
        counter = node("index", ZERO, last, data=later.data)
        whole = inducted(bind(counter, at(counter)), both(*first.values()), later, both(*steps)).at(counter)
        parts = [whole] if len(first) == 1 else [whole.part(place) for place in range(len(first))]
        return {_owner(state): generalised(counter, part) for state, part in zip(first, parts, strict=True)}


class Settled:
    """Shows that terms have one value at all outcomes that agree with what is known.

    The terms are at the outcome of the recurrences, and each proof may assume that this agrees with `known`.
    """

    def __init__(self, chance: Chance, recurrences: Recurrences, known: Term) -> None:
        self._recurrences, self._known, self._outcome = recurrences, known, recurrences.outcome
        self._chance = chance
        self._runs: dict[Term, dict[Term, Fact]] = {}

    @staticmethod
    def of(chance: Chance, recurrences: Recurrences, known: Term) -> Settled:
        """One for each information, so that its inductions are made once."""
        return chance.remembered(("settled", recurrences, known), partial(Settled, chance, recurrences, known))

    def equation(self, term: Term) -> Fact | None:
        """That the term equals itself at the outcome of what is known."""
        return self._of_term(self._chance, term, self._of_any_draw if self._known is not NOTHING else lambda draw: None)

    def _is_settled(self, term: Term) -> Term:
        return eq(term, substitute(term, {self._outcome: self._known.args[0]}))

    def _by_axiom(self, chance: Chance, term: Term) -> Fact | None:
        if self._known is NOTHING:
            return None
        agreement = assumed(agrees(self._outcome, self._known))
        return chance.concluded("known", bind(self._outcome, term), self._outcome, self._known, having=[agreement])

    def _of_term(self, chance: Chance, term: Term, of_draw: Callable[[Term], Fact | None]) -> Fact | None:
        """The draws that are no known sources are moved one by one, and the rest at once."""
        if self._outcome not in term.free:
            return multiplied_out(chance, term, term)
        if fact := self._by_axiom(chance, term):
            return fact
        steps, current = list[Fact](), term
        for draw in [draw for draw in draws(term, self._outcome) if not self._by_axiom(chance, draw)]:
            equation = of_draw(tidy_draw(draw))
            if equation is None:
                return None
            steps.append(inside(partial(with_value, current, draw), equation, shape(draw)))
            current = steps[-1].formula.args[1]
        rest = self._by_axiom(chance, current) if steps else None
        return rest and combined(self._is_settled(term), total([step.gap for step in (*steps, rest)]))

    def _of_draw(
        self, chance: Chance, draw: Term, earlier: dict[Term, Fact], depth: int = Processes.DEEPEST_DEFINITIONS
    ) -> Fact | None:
        if fact := earlier.get(draw) or self._by_axiom(chance, draw):
            return fact
        return (
            self._by_definition(chance, draw, lambda other: self._of_draw(chance, other, earlier, depth - 1))
            if depth
            else None
        )

    def _by_definition(self, chance: Chance, draw: Term, of_draw: Callable[[Term], Fact | None]) -> Fact | None:
        for definition in self._recurrences.definitions(chance, draw):
            if value := self._of_term(chance, definition.formula.args[1], of_draw):
                there = moved(definition, {self._outcome: self._known.args[0]})
                return combined(self._is_settled(draw), definition.gap + value.gap - there.gap)
        return None

    def _of_any_draw(self, draw: Term, depth: int = Processes.DEEPEST_DEFINITIONS) -> Fact | None:
        position = position_of(draw)
        if position is not None and position.free and self._recurrences.is_state(draw):
            if position not in self._runs:
                self._runs[position] = self._recurrences.by_induction(
                    self._chance, self._recurrences.states(), position, self._is_settled, self._of_draw
                )
            if run := self._runs[position].get(_owner(draw)):
                return run.at(position)
        return self._by_definition(self._chance, draw, partial(self._of_any_draw, depth=depth - 1)) if depth else None


def with_value(term: Term, part: Term, value: Term) -> Term:
    """The term with the value in the place of that part."""
    return replaced(term, {part: value})
