"""Means, covariances and variances, met by changing one slot with rational steps.

What is linear in the slot is met first. Then noise is added on new dice, with mean 0: it changes nothing that is
linear, and brings each second moment up to what is asked.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import prod
from typing import NamedTuple

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.meaning.arithmetic import unit
from proofcheck.core.meaning.chance import NOTHING
from proofcheck.core.meaning.entrywise import maximum, sqrt
from proofcheck.core.meaning.logic import le, psd
from proofcheck.core.meaning.structure import entry
from proofcheck.core.signature import columns, is_scalar, rows, shape
from proofcheck.core.terms import ONE, ZERO, Term, memoised, subterms
from proofcheck.search.large.definitions import solutions
from proofcheck.search.outcomes.demands import degree_in, has_expectation, replaced, slots_in
from proofcheck.search.outcomes.plans import DistributionPlan, mean_of, name_of, nonzero
from proofcheck.semantics.goal import speaks_of_chance
from proofcheck.semantics.instance import concrete_shape
from proofcheck.semantics.outcomes.layout import Dice
from proofcheck.semantics.outcomes.reach import varies

_NEARLY_ALL = 1 - Fraction(1, 2**16)
"""Of a bound, so that rounding a root does not cross it."""


class Moment(NamedTuple):
    """A hypothesis with one side that mentions the slot."""

    atom: Term
    side: Term
    wanted: Term
    degree: int | None

    @property
    def is_equation(self) -> bool:
        return self.atom.op == "eq"

    @property
    def is_conditional(self) -> bool:
        return varies(self.side)


def sides_of(atom: Term) -> tuple[Term, Term] | None:
    """The lower side first. `psd(high - low)` has them too."""
    if atom.op in ("eq", "le", "lt"):
        return atom.args[0], atom.args[1]
    matrix = atom.args[0]
    if atom.op == "psd" and matrix.op == "add" and len(matrix.args) == 2 and matrix.args[1].op == "neg":
        return matrix.args[1].args[0], matrix.args[0]
    return None


def as_moment(atom: Term, slot: Term) -> Moment | None:
    sides = sides_of(atom)
    if sides is None or not has_expectation(atom):
        return None
    side, wanted = sides if name_of(slot) in slots_in(sides[0]) else sides[::-1]
    if name_of(slot) in slots_in(wanted):
        side, wanted = side - wanted, ZERO * wanted
    return Moment(atom, side, wanted, degree_in(side, slot))


@memoised
def signs_needed(atom: Term) -> list[Term]:
    """What the fixed side of a hypothesis on a variance or a covariance must meet."""
    for side, other in (sides, sides[::-1]) if (sides := sides_of(atom)) else ():
        if side.op == "expectation" and is_a_square(side.args[0].args[1]) and not speaks_of_chance(other):
            scalar = other if is_scalar(other) else other.args[0] if other.op == "mul" else None
            return [psd(other) if scalar is None else le(0, scalar)] if other.free else []
    return []


def is_a_square(term: Term) -> bool:
    if term.op == "power":
        return bool(term.args[1].data == 2)
    return term.op in ("matmul", "mul", "inner") and term.args[1] in (term.args[0], term.args[0].T)


# What is linear in the slot.


def meet_linear(plan: DistributionPlan, slot: Term, moments: list[Moment]) -> None:
    """A mean is met by a shift, which may bring in the dice of what is known. Anything else is a projection."""
    shifted = next((moment for moment in moments if _shift(plan, slot, moment)), None)
    table = plan.table_of(slot)
    if moments != [shifted] and prod(concrete_shape(table, {})) <= Outcomes.MOST_UNKNOWNS:
        plan.project(table, [moment.side - moment.wanted for moment in moments])


def _shift(plan: DistributionPlan, slot: Term, moment: Moment) -> bool:
    if moment.side.op != "expectation":
        return False
    (_, body), known = moment.side.args[0].args, moment.side.args[1]
    mean = moment.side
    if set(plan.dice_of(body)).isdisjoint(plan.dice_of(known)):
        mean = mean.with_args(mean.args[0], NOTHING)
    for _, change in solutions(_without_others(body, slot), moment.wanted - mean, lambda part: part is slot):
        if slots_in(change) == slots_in(moment.wanted - mean) and not _divides_by_chance(change, mean):
            plan.assign([(slot, slot + change)])
            return True
    return False


def _without_others(term: Term, slot: Term) -> Term:
    """Without the summands that do not mention the slot."""
    if term.op == "add" and len(kept := [arg for arg in term.args if name_of(slot) in slots_in(arg)]) == 1:
        return _without_others(kept[0], slot)
    if term.op == "neg":
        return -_without_others(term.args[0], slot)
    return term.with_args(term.args[0], _without_others(term.args[1], slot)) if term.op == "mul" else term


def _divides_by_chance(change: Term, mean: Term) -> bool:
    own = set(subterms(mean))
    return any(part.op == "div" and part not in own and varies(part.args[1]) for part in subterms(change))


def meet_by_scaling(plan: DistributionPlan, slot: Term, moment: Moment) -> None:
    """It keeps signs, as a shift does not."""
    plan.assign([(slot, (moment.wanted / moment.side) * slot)])


# What is quadratic in it.


class Noise:
    """Adds noise to a slot. Its size may depend on the `gate` dice, which makes it uncorrelated and not independent."""

    def __init__(self, plan: DistributionPlan, slot: Term, gate: Dice, sign: Callable[[], Term] | None) -> None:
        """With a `sign`, that stands for each new coin."""
        self.plan, self.slot, self.gate, self.sign = plan, slot, gate, sign

    def meet(self, moments: list[Moment]) -> list[Moment]:
        """Those that it has met: the first, or else each that is about another entry."""
        first = moments[0]
        if not is_scalar(first.side):
            is_covariance = columns(self.slot) is ONE and shape(first.side) == (rows(self.slot), rows(self.slot))
            return [first] if is_covariance and self._covariance(first) else []
        by_entry = {found: moment for moment in reversed(moments) if (found := self._only_entry(moment.side))}
        for (row, column), moment in by_entry.items():
            along = unit(rows(self.slot), row) @ unit(columns(self.slot), column).T
            self._variance(moment, self._size() * along)
        if by_entry:
            return list(by_entry.values())
        self._variance(first, self.plan.new_slot(shape(self.slot), self.gate) if self.gate else self._direction())
        return [first]

    def _direction(self) -> Term:
        return ONE if is_scalar(self.slot) else self.plan.draw(*concrete_shape(self.slot, {}))

    def _size(self) -> Term:
        return self.plan.new_slot((ONE, ONE), self.gate) if self.gate else ONE

    def _only_entry(self, term: Term) -> tuple[Term, ...] | None:
        users = {part for part in subterms(term) if self.slot in part.args}
        return next(iter(users)).args[1:] if len(users) == 1 and next(iter(users)).op == "entry" else None

    def _variance(self, moment: Moment, direction: Term) -> None:
        plan, slot = self.plan, self.slot
        coin = self.sign() if self.sign else plan.coin()
        gain = replaced(moment.side, {slot: slot + coin * direction}) - moment.side
        wanted = _NEARLY_ALL * moment.wanted if moment.atom.op == "lt" else moment.wanted
        needed = maximum((wanted - moment.side) / nonzero(gain), 0)
        if varies(wanted) or self.sign:
            size = plan.kept(sqrt(needed if moment.is_equation else _NEARLY_ALL * needed))
            plan.assign([(slot, slot + (size * coin) * direction)])
        else:
            plan.weigh(coin, plan.kept(plan.extreme(needed, highest=False)))
            plan.assign([(slot, slot + coin * direction)])

    def _covariance(self, moment: Moment) -> bool:
        """One coin for each column of the factors L D L' of what is missing."""
        plan, slot, size = self.plan, self.slot, self._size()
        missing = plan.kept(mean_of(moment.wanted - moment.side) / nonzero(mean_of(size * size)))
        noise = slot
        for place in range(1, concrete_shape(slot, {})[0] + 1):
            pivot = entry(missing, place, place)
            column = plan.kept(missing @ unit(rows(slot), place) / nonzero(pivot))
            plan.weigh(coin := plan.coin(), pivot)
            noise += (size * coin) * column
            missing = plan.kept(missing - pivot * (column @ column.T))
        plan.assign([(slot, noise)])
        return True
