"""A batch of proposed instances of one size: screened together in floats, and made exact one row at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from flint import fmpq

from proofcheck.numbers.certified import certified, midpoint
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.system import System, Unable, entrywise, largest
from proofcheck.numbers.values import DOUBTFUL, FALSE, SOUND, TRUE, UNKNOWN, Array, Open
from proofcheck.ops.sizes import Sizes
from proofcheck.search.hypotheses.plans import Plan
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.indexwise import IndexwiseEvaluator
from proofcheck.semantics.instance import Instance, rational
from proofcheck.semantics.models.model import is_parameter

TIE = 1e-9
"""A margin within this of zero is a tie. Ties are in every batch, and say nothing of a trend."""
_LEAST_SHORTFALL = 1e-9
"""So that a strict inequality that is met with equality falls short too."""
_DIGITS = 20
"""To which an irrational step of a plan is computed before it is rounded."""


class _Exactly(dict[float, fmpq]):
    """Draws repeat their entries, and looking one up is quicker than converting it."""

    def __missing__(self, value: float) -> fmpq:
        return self.setdefault(value, rational(value))


@dataclass
class Screening:
    """What floats make of each row of a batch."""

    met: Array
    """Whether the hypotheses hold, or may."""
    outcome: Array
    """Of the conclusion."""
    margin: Array
    """Infinite where the statement has no value."""
    shortfall: Array
    """By how much the hypotheses fail."""

    @property
    def usable(self) -> Array:
        """Whether the hypotheses are met, and the conclusion is neither undefined nor malformed."""
        return self.met & (self.outcome <= TRUE)

    @property
    def failing(self) -> Array:
        return self.met & (self.outcome == FALSE)


def screen(goal: Goal, sizes: Sizes, values: dict[str, Array], count: int) -> Screening:
    return screen_with(IndexwiseEvaluator(FLOATS, sizes, values), goal, count)


def screen_with(evaluate: Evaluator, goal: Goal, count: int) -> Screening:
    met, shortfall = np.ones(count, dtype=bool), np.zeros(count)
    for hypothesis in goal.hypotheses:
        value = evaluate(hypothesis)
        outcome = value.outcome()
        # What floats cannot tell, as at a kink, FLINT may; but not where they overflowed.
        worth_deciding = value.state is None or isinstance(value.cause, Open) or value.state == SOUND
        met &= (outcome == TRUE) | ((outcome == UNKNOWN) & worth_deciding)
        missing = (
            1
            if value.margin is None
            else np.where(outcome == FALSE, np.maximum(-value.margin, 0) + _LEAST_SHORTFALL, 1)
        )
        shortfall += np.where(outcome == TRUE, 0, missing)
    if not met.any() and goal.hypotheses:
        return Screening(met, np.full(count, UNKNOWN), np.full(count, np.inf), shortfall)
    value = evaluate(goal.conclusion)
    outcome = np.broadcast_to(value.outcome(), count)
    margin = np.where(outcome == TRUE, 1.0, -1.0) if value.margin is None else np.nan_to_num(value.margin, nan=1)
    return Screening(met, outcome, np.where((outcome == TRUE) | (outcome == FALSE), margin, np.inf), shortfall)


@dataclass(eq=False)
class Batch:
    sizes: dict[str, int]
    names: list[str]
    """Of the matrices that make an instance."""
    count: int
    """Of rows."""
    raws: dict[str, Array] = field(default_factory=dict)
    """Floats, which the plan turns into values."""
    plan: Plan = field(default_factory=Plan)
    fixed: dict[str, Array] = field(default_factory=dict)
    """Rationals, which the plan leaves alone."""
    generic: int = 0
    """How many of the first rows come from plain Gaussian draws."""
    kind: tuple[str, ...] = ()
    """The labels that a claim's own generator gave it."""
    screening: Screening = field(init=False)
    values: dict[str, Array] = field(init=False)

    @classmethod
    def of(cls, instances: Sequence[Instance]) -> Batch:
        first = instances[0]
        fixed = {name: np.array([one.values[name] for one in instances]) for name in first.values}
        return cls(first.sizes, list(fixed), len(instances), fixed=fixed, kind=first.kind)

    @property
    def variables(self) -> int:
        """How many floats a row has, for a descent to move."""
        return sum(array[0].size for array in self.raws.values())

    @property
    def entries(self) -> int:
        """Of one instance."""
        return sum(array[0].size for array in self.values.values())

    @property
    def has_a_size_above_one(self) -> bool:
        """Also if there are no sizes, since then none is trivial."""
        return max(self.sizes.values(), default=2) > 1

    def informative(self) -> Array:
        """Whether a row is usable and has no zero matrix."""
        return self.screening.usable & self.nonzero()

    def clear_margins(self) -> Array:
        """The margins of the usable rows that hold by more than a tie; infinite for the others."""
        return np.where(self.screening.usable & (self.screening.margin > TIE), self.screening.margin, np.inf)

    @property
    def least_margin(self) -> float:
        return float(self.clear_margins().min(initial=np.inf))

    def with_raws(self, raws: dict[str, Array], row: int = 0) -> Batch:
        """The same plan on other draws, beside the fixed values of one row."""
        fixed = {name: array[[row % len(array)]] for name, array in self.fixed.items()}
        return Batch(self.sizes, self.names, len(next(iter(raws.values()))), raws, self.plan, fixed, kind=self.kind)

    def _carry_out(self, system: System, values: dict[str, Array]) -> dict[str, Array]:
        """A step that has no value in some row leaves that row as it was."""
        for step in self.plan.steps:
            evaluate = Evaluator(system, self.sizes, dict(values))
            for symbol, term in step:
                new, old = evaluate(term), values[symbol.data]
                if new.data is not None and new.data.shape[1:] == old.shape[1:]:
                    kept = False if new.state is None else (new.state > DOUBTFUL)[:, None, None]
                    data = new.data if system is FLOATS else rounded(new.data, old, self.plan.exact_bits)
                    values[symbol.data] = np.where(kept, old, data)
        return {name: values[name] for name in self.names}

    def screened(self, goal: Goal) -> Batch:
        fixed = {name: np.nan_to_num(FLOATS.lift(array)) for name, array in self.fixed.items()}
        self.values = self._carry_out(FLOATS, self.raws | fixed)
        self.screening = screen(goal, self.sizes, self.values, self.count)
        return self

    def instances(self, rows: Sequence[int] | Array) -> list[Instance]:
        exactly = _Exactly().__getitem__
        values = {name: entrywise(exactly, array[list(rows)]) for name, array in self.raws.items()}
        values |= {name: array[np.mod(list(rows), len(array))] for name, array in self.fixed.items()}
        with certified(_DIGITS) as system:
            values = self._carry_out(system, values)
        return [
            Instance(self.sizes, {name: array[k % len(array)] for name, array in values.items()}, self.kind)
            for k in range(len(rows))
        ]

    def nonzero(self) -> Array:
        """Whether no matrix of a row is zero. The parameters of a model may be."""
        result = np.ones(self.count, dtype=bool)
        for name, array in self.values.items():
            result &= is_parameter(name) or largest(array) > 0
        return result

    def roughness(self) -> Array:
        """About how many bits it takes to write each row."""
        total = np.zeros(self.count)
        for array in self.values.values():
            size = abs(array).reshape(len(array), -1)
            is_whole, is_in_quarters = size == np.rint(size), 4 * size == np.rint(4 * size)
            bits = np.log2(1 + size) + np.where(is_whole, 0, np.where(is_in_quarters, 4, 12))
            # A minus sign only breaks ties.
            total += bits.sum(axis=1) + 0.1 * np.count_nonzero(array < 0, axis=(1, 2))
        return total


def rounded(array: Array, otherwise: Array, exact_bits: int) -> Array:
    """An irrational or very long entry gives the nearest float; whether that meets the hypotheses is checked."""

    def is_short(entry: object) -> bool:
        return isinstance(entry, fmpq) and entry.height_bits() <= exact_bits

    if all(map(is_short, array.flat)):
        return array
    try:
        return entrywise(lambda entry: entry if is_short(entry) else rational(float(midpoint(entry))), array)
    except (Unable, OverflowError):
        return otherwise
