"""The hypotheses of a claim on one path: those that hold there, and those that hold in the mean."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.core.kernel.formulas import eq
from proofcheck.core.meaning.chance import NOTHING
from proofcheck.core.symbols import depth_of, first_of
from proofcheck.core.terms import Term, fresh, instantiate, node, substitute, subterms
from proofcheck.prove.chance.linear import multiplied_out
from proofcheck.prove.chance.processes.consequences import Indexed, at_any_index, at_every_member, of_laws, over_a_batch
from proofcheck.prove.chance.processes.history import PATH, Recurrences, moved
from proofcheck.prove.chance.processes.means import Moment, opened, with_linear_parts
from proofcheck.prove.chance.processes.oracles import at_calls
from proofcheck.prove.chance.processes.standins import StandIns
from proofcheck.prove.chance.schemas import Schema, schemas_of
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import has_expectation, is_about_chance, is_sure
from proofcheck.prove.classes.hypotheses import closed
from proofcheck.prove.facts import Fact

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
        self.outcome = PATH
        self.outer = node("outcome", data="(past)")
        """The outcome at which a conditional expectation among the hypotheses is taken."""
        self.stand_ins = StandIns(chance.scope, self.outcome)
        self.sure: list[Fact] = []
        """What holds at the outcome. The expectations in it are symbols on the path."""
        relations = self._relations(goal)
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
        if is_sure(fact.formula):
            return fact.at(self.outcome).parts()
        return [] if any(symbol.op == "outcome" for symbol in fact.formula.free) else [fact]

    def _relations(self, goal: Term) -> list[Indexed]:
        """The comparisons of expectations at the outcome. The other hypotheses are sure."""
        chance, found, at_points = self.chance, list[Indexed](), list[Schema]()
        for part in [part for fact in chance.facts if is_about_chance(fact.formula) for part in self._parts(fact)]:
            own = [each for each in schemas_of(part) if each.body.op in COMPARISONS and has_expectation(each.body)]
            instances = list(filter(None, [at_any_index(chance, schema) for schema in own]))
            found += instances
            at_points += [schema for schema in own if schema.quantifies("var")]
            self.sure += [] if instances else [part]
        formulas = [goal, *[fact.formula for fact in self.sure if not has_expectation(fact.formula)]]
        found += [each for schema in at_points for each in at_calls(chance, schema, formulas, self.outcome)]
        found = [at_every_member(chance, relation) for relation in (*found, *of_laws(chance))]
        batches = [part.args[0].args[0] for part in subterms(*formulas) if _is_batch(part)]
        return found + [each for relation in found for each in over_a_batch(chance, relation, batches)]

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
        elif meaning.op == "bind" and meaning.args[1].op == "expectation":
            first, last = first_of(symbol), depth_of(symbol)
            for ends in ((first, last), (first, last - 1), (first + 1, last)):
                index = fresh(
                    node("index", *map(self.chance.algebra.sizes.canonical, ends), data="~i"),
                    *self.chance.scope.symbols,
                )
                yield (index,), instantiate(meaning, index)


def _is_batch(term: Term) -> bool:
    return term.op == "sum" and any(symbol.op == "random_family" for symbol in term.free)
