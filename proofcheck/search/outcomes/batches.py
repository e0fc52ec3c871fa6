"""A batch of distributions with one layout, and the steps that make them from random floats."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.search import Planning
from proofcheck.core.terms import Term
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.system import System, Unable, largest
from proofcheck.numbers.values import DOUBTFUL, Array
from proofcheck.search.sampling.batches import Batch, rounded, screen_with
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance
from proofcheck.semantics.models.model import is_parameter
from proofcheck.semantics.outcomes.evaluation import OutcomeEvaluator
from proofcheck.semantics.outcomes.layout import Dice, Layout, table_name
from proofcheck.semantics.outcomes.reach import reach

_CLEAR_SPREAD = 1e-9
"""Values that differ by less than this share may differ by rounding alone."""


class Write(NamedTuple):
    name: str
    shape: tuple[int, int]
    term: Term
    dice: Dice | None = None
    """With these, it writes the table of the term's values at their cells."""


class Assignment(NamedTuple):
    """Its writes happen at once. A row in which a term has no value keeps what it had."""

    writes: Sequence[Write]
    layout: Layout

    def __call__(self, system: System, sizes: dict[str, int], values: dict[str, Array]) -> None:
        evaluate = OutcomeEvaluator(system, sizes, dict(values), self.layout)
        for name, shape, term, dice in self.writes:
            old = values[name] if name in values and values[name].shape[1:] == shape else system.full(*shape)
            data, failed = _computed(evaluate, term, dice)
            if data is not None and data.shape[1:] == shape:
                data = data if system is FLOATS else rounded(data, old, Planning.LONGEST_ENTRY_BITS)
                old = data if failed is None else np.where(failed[:, None, None], old, data)
            values[name] = old


class Projection(NamedTuple):
    """Moves one matrix to the nearest at which terms that are affine in it vanish, at every outcome."""

    name: str
    residuals: Sequence[Term]
    layout: Layout

    def __call__(self, system: System, sizes: dict[str, int], values: dict[str, Array]) -> None:
        count, old = max(map(len, values.values())), values[self.name]
        unknowns = old[0].size
        # Each instance is followed by one copy for each unknown, in which that unknown is larger by 1.
        probes = {name: a if len(a) == 1 else a.repeat(1 + unknowns, axis=0) for name, a in values.items()}
        units = system.integers(np.eye(1 + unknowns, unknowns, -1, dtype=int))
        probes[self.name] = (np.broadcast_to(old.reshape(-1, 1, unknowns), (count, 1, unknowns)) + units).reshape(
            -1, *old.shape[1:]
        )
        evaluate = OutcomeEvaluator(system, sizes, probes, self.layout)
        dice = [self.layout.dice_of(slot for _, slot in reach(term, sizes)) for term in self.residuals]
        tables = [_computed(evaluate, *pair)[0] for pair in zip(self.residuals, dice, strict=True)]
        found = [table.reshape(count, 1 + unknowns, -1) for table in tables if table is not None]
        if found:
            residuals = np.concatenate(found, axis=2).swapaxes(1, 2)
            residuals = np.nan_to_num(residuals) if system is FLOATS else rounded(residuals, residuals, 10**6)
            slopes = residuals[:, :, 1:] - residuals[:, :, :1]
            if system is FLOATS:
                slopes = system.denoised(slopes, largest(residuals))
            values[self.name] = old - system.matmul(system.pinv(slopes), residuals[:, :, :1]).reshape(
                -1, *old.shape[1:]
            )


Step = Assignment | Projection


def _computed(evaluate: OutcomeEvaluator, term: Term, dice: Dice | None) -> tuple[Array | None, Array | None]:
    """The term's value or table, and the instances at which it has none."""
    if dice is None:
        value = evaluate(term)
        return value.data, None if value.state is None else value.state > DOUBTFUL
    try:
        there = evaluate.on_dice(dice)
    except Unable:
        return None, None
    value = there(term)
    if value.data is None:
        return None, None
    cells, count = there.grid.count, there.instances
    table = np.broadcast_to(value.data, (cells * count, *value.data.shape[1:])).reshape(cells, count, -1)
    failed = None if value.state is None else there.over_cells(np.maximum, value.state) > DOUBTFUL
    return table.transpose(1, 2, 0), failed


@dataclass(eq=False)
class OutcomeBatch(Batch):
    layout: Layout = field(default_factory=lambda: Layout((), {}))
    steps: Sequence[Step] = ()
    constants: dict[str, Array] = field(default_factory=dict)
    """Matrices of integers that the steps use, such as the patterns of fair signs."""
    entries_computed: int = 1
    """For one instance, about."""

    def with_raws(self, raws: dict[str, Array], row: int = 0) -> OutcomeBatch:
        fixed = {name: array[[row % len(array)]] for name, array in self.fixed.items()}
        return replace(self, raws=raws, count=len(next(iter(raws.values()))), fixed=fixed, generic=0)

    def _carry_out(self, system: System, values: dict[str, Array]) -> dict[str, Array]:
        values |= {name: system.lift(matrix[None]) for name, matrix in self.constants.items()}
        for step in self.steps:
            step(system, self.sizes, values)
        return {name: values[name] for name in self.names}

    def _built(self) -> OutcomeEvaluator:
        fixed = {name: np.nan_to_num(FLOATS.lift(array)) for name, array in self.fixed.items()}
        self.values = self._carry_out(FLOATS, self.raws | fixed)
        return self.evaluator()

    def screened(self, goal: Goal) -> OutcomeBatch:
        self.screening = screen_with(self._built(), goal, self.count)
        return self

    def cells_evaluated(self, goal: Goal) -> int:
        """The most that one term of the goal needs."""
        evaluate = self._built()
        for statement in (goal.conclusion, *goal.hypotheses):
            evaluate(statement)
        return max(evaluate.grid_sizes, default=1)

    @property
    def own_values(self) -> dict[str, Array]:
        """Those of the fixed symbols."""
        return {name: array for name, array in self.values.items() if not is_parameter(name)}

    def evaluator(self) -> OutcomeEvaluator:
        return OutcomeEvaluator(FLOATS, self.sizes, self.values, self.layout)

    def instances(self, rows: Sequence[int] | Array) -> list[Instance]:
        return [replace(instance, layout=self.layout) for instance in super().instances(rows)]

    def varying(self, slot: str) -> Array:
        """Whether the slot takes more than one value, by row."""
        table = self.values[table_name(slot)]
        return np.broadcast_to(largest(table - table[:, :, :1]) > _CLEAR_SPREAD * largest(table), self.count)

    def nonzero(self) -> Array:
        """Whether no fixed matrix of a row is zero, and something in it is random."""
        is_random = np.any([self.varying(slot) for slot in self.layout.dice], axis=0) if self.layout.faces else True
        return super().nonzero() & is_random
