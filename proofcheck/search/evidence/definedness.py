"""Whether a statement has a value only where an equation happens to hold, between sizes or between entries."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.evidence import Coverage
from proofcheck.core.terms import Term, bind, free_symbols, node, subterms
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.system import largest
from proofcheck.numbers.values import FALSE, TRUE, UNDEFINED, Array
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.search.sampling.sizes import symbol_behind
from proofcheck.semantics.certifier import Ruling, decide
from proofcheck.semantics.goal import Goal, about_sizes
from proofcheck.semantics.indexwise import IndexwiseEvaluator
from proofcheck.semantics.instance import Instance

_CLEARLY_DEFINED = 0.6
"""Rounding error does not give a value at more than this share of a batch's rows."""
_CLEAR_MARGIN = 1e-6
_NUDGE = 2.0**-12
"""The relative size of a step off an instance. Its square is still far above rounding error."""

_CLOSED = frozenset({"ge", "psd", "entries_nonnegative", "distribution"})
"""Side conditions that may hold on a thin set. That an exponent is an integer is no hidden equation."""
_OPEN = frozenset({"gt", "lt", "ne", "pd", "invertible", "full_rank", "entries_positive", "entries_nonzero"})
_JUMPING = frozenset({"sign", "rank"})
"""With one of these functions in it, so may an open condition."""


class ThinDomain(NamedTuple):
    condition: Term
    """A side condition that held only at its boundary."""
    inside: list[Instance]
    """Instances at which the statement has a value."""
    outside: list[Instance]
    """Instances close to those, which meet the hypotheses and at which it has none."""


def for_every_index(statement: Term, known: list[Term]) -> Term | None:
    """The statement for all values of the indices that were bound around it. None if a matrix was bound too."""
    bound = [symbol for symbol in free_symbols(statement) if symbol not in known]
    if any(symbol.op != "index" for symbol in bound):
        return None
    for index in reversed(bound):
        statement = node("for_all", bind(index, statement))
    return statement


def thin_domain(proposer: Proposer, batches: list[Batch], digits: int) -> ThinDomain | None:
    """A side condition that never holds with room to spare, and that no small random step survives."""
    goal = proposer.goal
    usable = [batch for batch in batches if batch.screening.usable.any()]
    for condition in goal.side_conditions:
        jumps = any(part.op in _JUMPING for part in subterms(condition))
        if about_sizes(condition) or not (condition.op in _CLOSED or (jumps and condition.op in _OPEN)):
            continue
        whole = for_every_index(condition, goal.symbols)
        if whole is None or (not jumps and any(_has_room(whole, batch) for batch in usable)):
            continue
        if found := _instances_across(proposer, whole, usable, digits):
            return ThinDomain(condition, *found)
    return None


def shows_free_sizes(proposer: Proposer, batches: list[Batch], digits: int, are_varied: bool) -> bool:
    """Whether these batches already show that the side conditions hide no equation between sizes.

    If they `are_varied`, sizes that were equal in all of them are taken to be so by the hypotheses.
    """
    if not proposer.goal.side_conditions and not _has_undefined_rows(batches):
        return True
    seen = _SizesSeen(proposer, batches, digits)
    sizes = [batch.sizes for batch in seen.met if seen.has_values(batch)]
    if are_varied and len(sizes) == len(seen.met):
        return True
    pairs = combinations(seen.names, 2)
    return all(len({one[name] for one in sizes}) > 1 for name in seen.names) and all(
        any(one[first] != one[second] for one in sizes) for first, second in pairs
    )


def _has_undefined_rows(batches: list[Batch]) -> bool:
    return any((batch.screening.met & (batch.screening.outcome == UNDEFINED)).any() for batch in batches)


def _has_room(condition: Term, batch: Batch) -> bool:
    value = IndexwiseEvaluator(FLOATS, batch.sizes, batch.values)(condition)
    # The margin of a distribution is that of its entries, and says nothing of their sum.
    if value.margin is None or any(part.op == "distribution" for part in subterms(condition)):
        return False
    return bool((batch.screening.usable & (value.outcome() == TRUE) & (value.margin > _CLEAR_MARGIN)).any())


def _instances_across(
    proposer: Proposer, condition: Term, batches: list[Batch], digits: int
) -> tuple[list[Instance], list[Instance]] | None:
    """Instances with a value and nudged ones without, unless some nudged one keeps its value where others lose it."""
    inside: list[Instance] = []
    outside: list[Instance] = []
    cheapest = sorted(batches, key=lambda batch: proposer.cost(batch.sizes).entries)[: Coverage.NUDGED_BATCHES]
    if not any(_failing(condition, batch).any() for batch in batches):
        cheapest = cheapest[-Coverage.NUDGED_IF_NEVER_FAILING :]
    for batch in cheapest:
        nudged = _nudged(proposer, batch, condition)
        failing = _failing(condition, nudged)
        if not (failing.any() or _failing(condition, batch).any()):
            # At these sizes it may be no restriction at all, as `x[1] == x[n]` is none at n = 1.
            continue
        if _decided(proposer.goal, nudged, nudged.screening.usable, digits, defined=True):
            return None
        if found := _decided(proposer.goal, batch, batch.screening.usable, digits, defined=True):
            inside += found
            outside += _decided(proposer.goal, nudged, failing, digits, defined=False)
    return (inside, outside) if outside else None


def _failing(condition: Term, batch: Batch) -> Array:
    rows: Array = batch.screening.met & (
        IndexwiseEvaluator(FLOATS, batch.sizes, batch.values)(condition).outcome() == FALSE
    )
    return rows


def _nudged(proposer: Proposer, batch: Batch, condition: Term) -> Batch:
    """The usable rows, with the condition's symbols moved a little, and then back onto the hypotheses if need be."""
    rng, count = proposer.rng, Coverage.NUDGES
    rows = rng.choice(np.flatnonzero(batch.screening.usable), count)
    moving = {symbol.data for symbol in condition.free}
    values = {}
    for slot, array in batch.values.items():
        values[slot] = array[rows % len(array)]
        if symbol_behind(slot) in moving:
            scale = largest(values[slot])[:, None, None]
            values[slot] += _NUDGE * np.where(scale > 0, scale, 1) * rng.standard_normal(values[slot].shape)
    nudged = Batch(batch.sizes, batch.names, count, values).screened(proposer.goal)
    if nudged.screening.met.any():
        return nudged
    planned = proposer.batch(batch.sizes, count, wishes=[], plain=True)
    return planned.with_raws(planned.raws | {s: a[: planned.count] for s, a in values.items()}).screened(proposer.goal)


def _decided(goal: Goal, batch: Batch, mask: Array, digits: int, defined: bool) -> list[Instance]:
    """Of a few of these rows, those that meet the hypotheses exactly and have a value, or have none."""
    rows = np.flatnonzero(mask)
    rows = rows[np.argsort(batch.roughness()[rows], kind="stable")[: Coverage.ROWS_OF_A_BATCH]]
    instances = batch.instances(rows) if len(rows) else []
    wanted = (Ruling.HOLDS, Ruling.FAILS, Ruling.TIED, Ruling.OPEN) if defined else (Ruling.UNDEFINED,)
    return [instance for instance in instances if decide(goal, [instance], digits)[0].ruling in wanted]


def equal_sizes(proposer: Proposer, batches: list[Batch], digits: int) -> tuple[str, str] | None:
    """Two sizes that are equal wherever the statement has a value, if it is exactly undefined beside that."""
    seen = _SizesSeen(proposer, batches, digits)
    for first, second in combinations(seen.names, 2):
        equal = [batch for batch in seen.met if batch.sizes[first] == batch.sizes[second]]
        if seen.has_values_only_in(equal):
            bases = (batch for batch in equal if batch.sizes[first] > 1 and seen.has_values(batch))
            if seen.is_undefined_beside(bases, [first, second]):
                return first, second
    return None


def pinned_size(proposer: Proposer, batches: list[Batch], digits: int) -> tuple[str, int] | None:
    """A size and the one value of it at which the statement has a value, if it is exactly undefined beside that."""
    if not _has_undefined_rows(batches):
        return None
    seen = _SizesSeen(proposer, batches, digits)
    for name in seen.names:
        value = next((batch.sizes[name] for batch in seen.met if seen.has_values(batch)), None)
        alike = [batch for batch in seen.met if batch.sizes[name] == value]
        if value is None or not seen.has_values_only_in(alike):
            continue
        if seen.is_undefined_beside(filter(seen.has_values, alike), [name]):
            return name, value
    return None


class _SizesSeen:
    """The batches that met the hypotheses, by whether the statement has a value at their sizes."""

    def __init__(self, proposer: Proposer, batches: list[Batch], digits: int) -> None:
        self.proposer, self.digits = proposer, digits
        self.met = [batch for batch in batches if batch.screening.met.any()]
        free = proposer.space.free(self.met[0].sizes) if self.met else {}
        self.names = [name for name in free if all(name in batch.sizes for batch in self.met)]
        self.has_values = cache(self._has_values)

    def _has_values(self, batch: Batch) -> bool:
        """Floats find some in rounding error, as in the logarithm of a singular determinant."""
        rows = np.flatnonzero(batch.screening.usable)
        if not len(rows) or len(rows) > _CLEARLY_DEFINED * batch.screening.met.sum():
            return bool(len(rows))
        spread = rows[:: 1 + len(rows) // Coverage.ROWS_OF_A_BATCH]
        decisions = decide(self.proposer.goal, batch.instances(spread), self.digits)
        return any(decision.ruling not in (Ruling.UNDEFINED, Ruling.UNMET) for decision in decisions)

    def has_values_only_in(self, some: list[Batch]) -> bool:
        others = [batch for batch in self.met if batch not in some]
        return bool(others) and not any(map(self.has_values, others))

    def is_undefined_beside(self, bases: Iterator[Batch], names: list[str]) -> bool:
        """Whether it has no value when one of these sizes moves by 1 from those of the first few batches."""
        free = [self.proposer.space.free(batch.sizes) for batch in islice(bases, Coverage.ROWS_OF_A_BATCH)]
        beside = [base | {name: base[name] + step} for base in free for name in names for step in (1, -1)]
        rulings = {ruling for sizes in beside if min(sizes.values()) > 0 for ruling in self._rulings_at(sizes)}
        return rulings - {Ruling.UNMET} == {Ruling.UNDEFINED}

    def _rulings_at(self, chosen: dict[str, int]) -> list[Ruling]:
        """At the rows most likely to have a value."""
        proposer, space = self.proposer, self.proposer.space
        sizes = space.completed(chosen, space.between(2, 2))
        if sizes is None or not space.allows(sizes):
            return []
        batch = proposer.batch(sizes, Coverage.NUDGES, proposer.domain)
        met_and_defined_first = np.lexsort((batch.screening.outcome == UNDEFINED, ~batch.screening.met))
        rows = met_and_defined_first[: Coverage.ROWS_OF_A_BATCH + 1]
        return [decision.ruling for decision in decide(proposer.goal, batch.instances(rows), self.digits)]
