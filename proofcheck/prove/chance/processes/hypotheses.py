"""The hypotheses of a claim on one path: those that hold there, and those that hold in the mean."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.core.kernel.formulas import eq
from proofcheck.core.meaning.chance import NOTHING
from proofcheck.core.symbols import depth_of, first_of
from proofcheck.core.terms import Term, fresh, instantiate, node, substitute
from proofcheck.prove.chance.linear import multiplied_out
from proofcheck.prove.chance.processes.history import Recurrences, moved
from proofcheck.prove.chance.processes.means import Moment, opened, with_linear_parts
from proofcheck.prove.chance.processes.standins import StandIns
from proofcheck.prove.chance.schemas import Schema, schemas_of
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import has_expectation, is_about_chance
from proofcheck.prove.classes.hypotheses import closed
from proofcheck.prove.facts import Fact
from proofcheck.prove.kinds import is_index

COMPARISONS = ("eq", "le", "lt")


class MeanFact(NamedTuple):
    """A hypothesis on a moment, or a consequence of one, at each value of the indices."""

    indices: tuple[Term, ...]
    fact: Fact
    moment: Moment


class Path:
    """One outcome, and all that is known about it."""

    def __init__(self, chance: Chance, goal: Term) -> None:
        self.chance = chance
        self.outcome = node("outcome", data="(path)")
        self.outer = node("outcome", data="(past)")
        """The outcome at which a conditional expectation among the hypotheses is taken."""
        self.stand_ins = StandIns(chance.scope, self.outcome)
        self.sure: list[Fact] = []
        """What holds at the outcome. The expectations in it are symbols on the path."""
        relations: list[tuple[tuple[Term, ...], Fact]] = []
        for fact in [fact for fact in chance.facts if is_about_chance(fact.formula)]:
            for part in self._parts(fact):
                own = [each for schema in schemas_of(part) for each in self._instances(schema)]
                relations += own
                self.sure += [] if own else [part]
        self.recurrences = Recurrences(self.sure, self.outcome)
        # An expectation that must be a symbol anywhere is one everywhere, so those are found first.
        for relation in [goal, *[fact.formula for _, fact in relations], *[fact.formula for fact in self.sure]]:
            with chance.scope.tentatively():
                moment = self.moment(relation) if relation.op in COMPARISONS else None
                self.erased(relation if moment is None else moment.on_path(self.outcome))
        self.means: list[MeanFact] = []
        for indices, fact in relations:
            here = moved(fact, {self.outcome: self.outer})
            if moment := self.moment(here.formula):
                self.means.append(MeanFact(indices, here, moment))
            else:
                self.sure.append(closed(indices, fact))
        self.means += self._of_symbols()

    def erased(self, term: Term) -> Term:
        """The term about the stand-ins, whichever outcome it is at."""
        return self.stand_ins.erased(
            substitute(term, {each: self.outcome for each in term.free if each.op == "outcome"})
        )

    def moment(self, relation: Term) -> Moment | None:
        """The relation as a moment, if it is linear in an expectation that is no symbol; a conditional one first."""
        found: list[Term] = []

        def note(mean: Term) -> Term:
            on_path = substitute(mean, {each: self.outcome for each in mean.free if each.op == "outcome"})
            found.extend([] if self.stand_ins.has_symbol(on_path) else [mean])
            return mean

        with_linear_parts(relation, note)
        informations = [mean.args[1] for mean in found if mean.args[1].free <= relation.free]
        if not informations:
            return None
        known = min(informations, key=lambda each: each is NOTHING)
        inlined = with_linear_parts(
            relation, lambda mean: opened(mean) if mean in found and mean.args[1] is known else mean
        )
        return Moment(inlined, known, known)

    def _parts(self, fact: Fact) -> list[Fact]:
        """At the outcome. What is assumed of another outcome alone says nothing of this one."""
        if fact.formula.op == "for_all" and fact.formula.args[0].args[0].op == "outcome":
            return fact.at(self.outcome).parts()
        return [] if any(symbol.op == "outcome" for symbol in fact.formula.free) else [fact]

    def _instances(self, schema: Schema) -> Iterator[tuple[tuple[Term, ...], Fact]]:
        """A comparison of expectations with its indices left free, if it is about no other symbols."""
        if schema.body.op not in COMPARISONS or not has_expectation(schema.body):
            return
        values: dict[Term, Term] = {}
        for symbol in filter(is_index, schema.symbols):
            index = node("index", *[substitute(end, values) for end in symbol.args], data="~i")
            values[symbol] = fresh(index, *self.chance.scope.symbols, *values.values())
        if len(values) == len(schema.symbols) and (fact := schema.at(self.chance.algebra, values, self.chance.shown)):
            yield tuple(values.values()), fact

    def _of_symbols(self) -> Iterator[MeanFact]:
        """An expectation that is a symbol equals its integrand in the mean. That may bring in further symbols."""
        meanings, done = self.stand_ins.meanings, 0
        while done < len(meanings):
            symbol, meaning = list(meanings.items())[done]
            done += 1
            for indices, mean in self._at_each_position(symbol, meaning):
                with self.chance.scope.tentatively():
                    mean = substitute(mean, {self.outcome: self.outer})
                    moment = Moment(eq(opened(mean), mean), mean.args[1], mean.args[1])
                    fact = multiplied_out(self.chance, mean, mean)
                    self.erased(moment.on_path(self.outcome))
                    yield MeanFact(indices, fact, moment)
                    break

    def _at_each_position(self, symbol: Term, meaning: Term) -> Iterator[tuple[tuple[Term, ...], Term]]:
        """The expectation at an index of each range that it may be defined on, the widest first."""
        if meaning.op == "expectation":
            yield (), meaning
        elif meaning.op == "bind":
            first, last = first_of(symbol), depth_of(symbol)
            for ends in ((first, last), (first, last - 1), (first + 1, last)):
                index = fresh(
                    node("index", *map(self.chance.algebra.sizes.canonical, ends), data="~i"),
                    *self.chance.scope.symbols,
                )
                yield (index,), instantiate(meaning, index)
