"""Certified instances with tables. This is all that the judge asks of this package."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from numpy.random import Generator

from proofcheck.budgets.functions import Tables
from proofcheck.core.meaning.arithmetic import inner
from proofcheck.core.meaning.logic import eq, gt
from proofcheck.core.symbols import is_size_symbol, var
from proofcheck.core.terms import ONE, Term, fresh, rewrite, subterms
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.search.sampling.sizes import SizeSpace
from proofcheck.search.tables.search import TableSearch
from proofcheck.semantics.certifier import Ruling, settle
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance, slots


def search_for(goal: Goal, rng: Generator, effort: int = 1) -> TableSearch:
    """A length that stands outside a square, as R does in `G * R / sqrt(T)`, is made a parameter if that helps."""
    goal = goal.assuming_premises()
    searches = (TableSearch(Proposer(variant, rng), effort) for variant in _with_a_length_fixed(goal))
    plain = TableSearch(Proposer(goal, rng), effort)
    return plain if plain.covers_goal else next((search for search in searches if search.covers_goal), plain)


def _with_a_length_fixed(goal: Goal) -> Iterator[Goal]:
    statements = [goal.conclusion, *goal.hypotheses]
    number = fresh(var("length", ONE, ONE), *statements)
    lengths = [part for part in subterms(*statements) if part.op == "fro" and part.free <= set(goal.symbols)]
    for length in lengths[: Tables.LENGTHS]:

        def named(part: Term, length: Term = length) -> Term:
            return number if part is length else part

        conclusion, *hypotheses = (rewrite(statement, named) for statement in statements)
        yield Goal(conclusion, (*hypotheses, gt(number, 0), eq(inner(*length.args, *length.args), number * number)))


def certified_as(ruling: Ruling, goal: Goal, instances: Iterable[Instance], digits: int) -> Iterator[Instance]:
    """Those with that ruling, without the values of symbols that only the search had."""
    for instance in instances:
        wanted = slots(goal.symbols, instance.sizes)
        if all(slot in instance.values and instance.values[slot].shape == sides for slot, sides in wanted.items()):
            own = replace(instance, values={slot: instance.values[slot] for slot in wanted})
            if settle(goal, own, digits).ruling is ruling:
                yield own


def counterexample(goal: Goal, rng: Generator, digits: int, effort: int = 1) -> Instance | None:
    return next(certified_as(Ruling.FAILS, goal, search_for(goal, rng, effort).violations(), digits), None)


def witnesses(goal: Goal, rng: Generator, digits: int, count: int = Tables.WITNESSES) -> list[Instance]:
    """Distinct instances that meet the hypotheses and the premises, and at which the statement holds."""
    found = search_for(goal, rng).witnesses()
    held: dict[object, Instance] = {}
    for instance in certified_as(Ruling.HOLDS, goal.assuming_premises(), found, digits):
        held[instance.key()] = instance
        if len(held) == count:
            break
    return list(held.values())


def replayed(goal: Goal, stored: Iterable[Mapping[str, Any]], rng: Generator, digits: int) -> Instance | None:
    """The first stored table that still refutes the claim. One that does not fit it is passed over."""
    space = SizeSpace(goal.symbols, goal.hypotheses, rng)
    names = {symbol.data for symbol in goal.symbols if is_size_symbol(symbol)}
    instances = []
    for point in stored:
        try:
            instance = Instance.from_json(point)
        except (AttributeError, KeyError, TypeError, ValueError, ZeroDivisionError):
            continue
        fits = instance.sizes.keys() == names and space.completed(instance.sizes, space.between(1, 1)) == instance.sizes
        if fits and instance.tables and instance.irrational is None:
            instances.append(instance)
    return next(certified_as(Ruling.FAILS, goal, instances, digits), None)
