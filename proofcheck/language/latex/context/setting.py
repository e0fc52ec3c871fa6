"""The context of one formula, and the parts of it under which the formula is read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from proofcheck.language.latex.context.facts import Fact, Role
from proofcheck.language.latex.context.mentions import is_recurrence, is_step, keys_in
from proofcheck.language.latex.formulas import Known, Node, Reading, Sort, Unread, Why, read
from proofcheck.language.latex.formulas.reading import MOST_READINGS

_OF_CHANCE = (Role.RANDOM, Role.FIXED, Role.FIXED_START, Role.HISTORY)
_DESCRIBING = (Role.DECLARATION, *_OF_CHANCE)


@dataclass(frozen=True, eq=False)
class Setting:
    facts: tuple[Fact, ...] = ()
    """The declarations, definitions and hypotheses that are in force, in the order in which they were made."""
    letters: frozenset[str] = frozenset()
    """The keys of all letters that the formula reaches through them."""
    inherited: frozenset[Fact] = frozenset()
    """Those that come from another section or from a scope that has ended, and may be of another use of the letter."""
    doubts: tuple[Fact, ...] = ()
    asides: tuple[Fact, ...] = ()
    usual: Mapping[str, Sort] = field(default_factory=dict)
    prime_is_transpose: bool = False

    def read(self, formula: Node, sort: str = "statement", most: int = MOST_READINGS) -> list[Reading] | Unread:
        return read(formula, self._known(), sort, most)

    def _known(self) -> Known:
        facts = self.facts
        of_chance = [fact for fact in facts if fact.role in _OF_CHANCE]
        return Known(
            {fact.name: fact.declared for fact in facts if fact.declared},
            [fact.definition for fact in facts if fact.definition],
            [fact.node for fact in facts if fact.role in (Role.HYPOTHESIS, Role.ASIDE) and not fact.definition],
            self.usual,
            self.prime_is_transpose,
            random=frozenset(name for fact in of_chance if fact.role is Role.RANDOM for name in fact.subjects),
            fixed=frozenset(fact.name for fact in of_chance if fact.role in (Role.FIXED, Role.FIXED_START)),
            history={
                name: fact.node.parts for fact in of_chance if fact.role is Role.HISTORY for name in fact.subjects
            },
            pointwise=frozenset(fact.node for fact in facts if fact.is_pointwise),
        )

    def without_hypotheses(self) -> Setting:
        """An identity is quicker to check so, and its verdict is stronger."""
        kept = [
            fact
            for fact in self.facts
            if not (fact.role is Role.HYPOTHESIS or fact.is_gloss or (fact.definition and is_step(fact.definition)))
        ]
        return self if len(kept) == len(self.facts) else replace(self, facts=tuple(kept))

    def lighter(self, formula: Node) -> Iterator[Setting]:
        """Parts of it that are often enough, the smallest first. A link that passes under one holds under all of it.

        Recurrences are dear to check, and what is inherited may be of another use of a letter.
        """
        recurrences = [fact for fact in self.facts if fact.definition and is_step(fact.definition)]
        stale = [fact for fact in self.facts if fact in self.inherited and fact.definition and fact not in recurrences]
        if recalled := [fact for fact in self.facts if fact.is_recalled]:
            yield self.dropping(recalled)
        if recurrences and not any(is_recurrence(part) for part in formula.walk() if part.parts):
            yield self._reaching(formula, without=recurrences)
        if stale:
            yield self._reaching(formula, without=stale)
        if faulty := self.faulty_definitions():
            yield self._reaching(formula, without=faulty)

    def faulty_definitions(self) -> list[Fact]:
        """Those whose own shapes do not fit. A step that does not need them holds all the same."""
        plain = self.without_hypotheses()
        return [fact for fact in plain.facts if fact.definition and plain._is_misfit(fact.definition.right)]

    def _is_misfit(self, expression: Node) -> bool:
        found = self.read(expression, "matrix", most=1)
        return found.why is Why.MISFIT if isinstance(found, Unread) else bool(found[0].misfit)

    def _reaching(self, formula: Node, without: Sequence[Fact]) -> Setting:
        """Without those facts, and without the hypotheses that only they lead to."""
        letters, waiting = set(keys_in(formula)), [fact for fact in self.facts if fact not in without]
        while reached := [fact for fact in waiting if fact.subjects & letters]:
            letters.update(*[keys_in(fact.node) for fact in reached])
            waiting = [fact for fact in waiting if fact not in reached]
        return self.dropping([*without, *[fact for fact in waiting if fact.role is Role.HYPOTHESIS]])

    def assuming(self, aside: Fact) -> Setting:
        return replace(self, facts=(*self.facts, aside))

    def dropping(self, dropped: Sequence[Fact]) -> Setting:
        """What is dropped is a doubt, since the formula may need it. A shape that did not fit is none."""
        kept = tuple(fact for fact in self.facts if fact not in dropped)
        return replace(self, facts=kept, doubts=(*[fact for fact in dropped if not fact.declared], *self.doubts))

    def retreats(self, is_misfit: bool) -> Iterator[Setting]:
        """Ever less of it, for a formula that has no reading under all of it."""
        definitions = [fact for fact in self.facts if fact.definition]
        inherited = [fact for fact in self.facts if fact in self.inherited and fact.role is not Role.HYPOTHESIS]
        steps = [
            [] if is_misfit else [fact for fact in definitions if not fact.is_readable],
            [fact for fact in inherited if fact.declared],
            [fact for fact in inherited if fact.subjects & self.letters],
            [] if is_misfit else definitions,
        ]
        dropped: list[Fact] = []
        for step in steps:
            if new := [fact for fact in step if fact not in dropped]:
                dropped += new
                yield self.dropping(dropped)

    def used_by(self, reading: Reading) -> list[Fact]:
        return [
            fact
            for fact in self.facts
            if fact.node in reading.hypotheses
            or (fact.definition in reading.definitions)
            or (fact.role in _DESCRIBING and fact.subjects & self.letters)
        ]
