"""The evaluator at instances that have a distribution.

A term that varies with the outcome is evaluated by the ordinary rules, on a batch with a row for each cell of each
instance. All else is computed once for an instance.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property, reduce
from typing import Self

import numpy as np

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.meaning.chance import leaves
from proofcheck.core.meaning.logic import statement
from proofcheck.core.signature import shape
from proofcheck.core.symbols import OUTCOME
from proofcheck.core.terms import Term
from proofcheck.numbers.meter import METER
from proofcheck.numbers.system import System, Unable
from proofcheck.numbers.values import DOUBTFUL, UNABLE, Array, Value
from proofcheck.ops.logic import conjunction
from proofcheck.ops.sizes import Sizes
from proofcheck.semantics.evaluator import Cause, Evaluator, restricted
from proofcheck.semantics.outcomes import laws
from proofcheck.semantics.outcomes.exchange import reduced_grid
from proofcheck.semantics.outcomes.grids import Axis, Classes, Grid, combined, labels_of
from proofcheck.semantics.outcomes.layout import Dice, Layout, die_name, slots_of_source, table_name
from proofcheck.semantics.outcomes.quantified import Sums, quantifies_over_chance
from proofcheck.semantics.outcomes.reach import Reach, reach, varies

LAWFUL = statement("lawful", "matrix", "the probabilities are positive and sum to 1", internal=True)(0)
"""The first hypothesis of each goal that is searched."""

_ROWS_PER_SORT = 150
"""So many rows are put into classes in the time of one operation."""


class OutcomeEvaluator(Evaluator):
    """It takes a statement that varies with the outcome to say that it holds at each."""

    def __init__(self, system: System, sizes: Sizes, values: Mapping[str, Array], layout: Layout) -> None:
        super().__init__(system, sizes, values)
        self.layout = layout
        self.instances = max(map(len, values.values()), default=1)
        self._grids: dict[tuple[Axis, ...], AtOutcomes] = {}
        self._labels: dict[str, Array] = {}
        self.grid_sizes: set[int] = set()
        """Of those that it has used or was refused, under any index."""

    def restarted(self, system: System, values: Mapping[str, Array]) -> Evaluator:
        return OutcomeEvaluator(system, self.sizes, values, self.layout)

    def _inside(self, names: frozenset[str], sizes: Sizes, values: Mapping[str, Array]) -> Self:
        inner = super()._inside(names, sizes, values)
        inner._grids = {}
        if values is not self.values:
            inner.instances = max(map(len, values.values()))
        return inner

    def compute(self, term: Term) -> Value:
        if not (varies(term) or term.op == "expectation" or term.op in laws.RULES or quantifies_over_chance(term)):
            return super().compute(term)
        try:
            if quantifies_over_chance(term):
                sums = Sums(self.layout, self.sizes, self.values)
                written = sums(term)
                return Evaluator(self.system, self.sizes, sums.values)(written)
            if varies(term):
                return self._almost_surely(term)
            return self.averaged(term)[0] if term.op == "expectation" else self._law(term)
        except Unable as error:
            return Value(None, np.array([UNABLE]), cause=Cause(term, str(error), self.sizes))

    def _law(self, term: Term) -> Value:
        restriction = self.restriction(term) if term.op == "gaussian" else self.out_of_range(term.args)
        if restriction is not None and restriction.state is not None and restriction.state.min() > DOUBTFUL:
            return restriction
        return restricted(laws.RULES[term.op](self, *term.args), restriction)

    def out_of_range(self, sources: Iterable[Term]) -> Value | None:
        """The fault, if one of them names a position that its family lacks."""
        positions = (source for source in leaves(*sources) if source.op in ("nth_random", "upto"))
        return next(filter(None, map(self.restriction, positions)), None)

    def axes(self, pairs: Iterable[tuple[Term, str]]) -> tuple[Axis, ...]:
        found = {(outcome, die) for outcome, slot in pairs for die in self.layout.dice.get(slot, ())}
        return tuple(sorted(found, key=lambda axis: (axis[0].data, axis[1])))

    def on(self, axes: tuple[Axis, ...]) -> AtOutcomes:
        """The evaluator at all the cells of those axes."""
        if axes not in self._grids:
            self.grid_sizes.add(self.layout.cells(die for _, die in axes))
            self._grids[axes] = AtOutcomes(self, Grid.full(axes, self.layout))
        return self._grids[axes]

    def _for_all_cells(self, term: Term, outcome: Term, axes: tuple[Axis, ...]) -> AtOutcomes:
        """For a term with one free outcome whose values are only summed or compared, and not looked up by cell."""
        dice = tuple(die for _, die in axes)
        grid = reduced_grid(self, term, outcome, dice) if self.layout.cells(dice) > Outcomes.FEW_CELLS else None
        return self.on(axes) if grid is None else AtOutcomes(self, grid)

    def on_dice(self, dice: Dice) -> AtOutcomes:
        return self.on(tuple((OUTCOME, die) for die in dice))

    def labels(self, slot: str) -> Array:
        """By its own cell and by instance, integers that are equal where the slot's values are."""
        if slot not in self._labels:
            self._labels[slot] = labels_of(self.values[table_name(slot)])
        return self._labels[slot]

    def _almost_surely(self, term: Term) -> Value:
        """The parts of a conjunction have fewer dice. Only the whole says what an undefined part means."""
        is_over_an_index = term.op == "for_all" and term.args[0].args[0].op == "index"
        if term.op == "and" or is_over_an_index:
            binder = term.args[0]
            inside = (at(binder.args[1]) for at in self.over(binder.args[0])) if is_over_an_index else ()
            parts = list(inside if is_over_an_index else map(self, term.args))
            if all(part.state is None for part in parts):
                return conjunction(parts, guarded=False)
        there = self._for_all_cells(term, OUTCOME, self.axes(reach(term, self.sizes)))
        value = there(term)
        truth, margin = (there.over_cells(np.minimum, array) for array in (value.data, value.margin))
        return Value(truth, there.over_cells(np.maximum, value.state), margin=margin, cause=value.cause)

    def averaged(self, term: Term) -> tuple[Value, tuple[Axis, ...]]:
        """An expectation, at the cells of the axes that come with it. There are none if it does not vary."""
        (outcome, body), known = term.args[0].args, term.args[1]
        sources = known.args[1:]
        if fault := self.out_of_range(sources):
            return fault, ()
        slots = [slot for source in sources for slot in slots_of_source(source, self.sizes)]
        looked_at: Reach = reach(body, self.sizes) | {(outcome, slot) for slot in slots}
        axes = self.axes(looked_at)
        there = self.on(axes) if varies(term) else self._for_all_cells(body, outcome, axes)
        value = there(body)
        # It is defined where the integrand is defined at every outcome.
        state = there.over_cells(np.maximum, value.state)
        if value.data is None or not axes:
            return Value(value.data, state, value.scale, cause=value.cause), ()
        weights = there.weights(outcome)
        data = weights[:, None, None] * value.data
        scale = None if value.scale is None else abs(weights) * value.scale
        METER.work += 3 + 2 * data.size // self.system.entries_per_call
        if not varies(term):
            data, scale = there.over_cells(np.add, data), there.over_cells(np.add, scale)
            return self.denoised(Value(data, state, scale, cause=value.cause)), ()
        # Another outcome that the integrand mentions is held fixed, as if it were known.
        others = [there.grid.faces[axis][:, None] for axis in axes if axis[0] is not outcome]
        classes = there.classes(slots, outcome, others)
        mass = classes.totals(weights)
        if (mass == 0).any():
            unable = there.over_cells(np.maximum, (mass == 0) * UNABLE)
            state = unable if state is None else np.maximum(state, unable)
            mass = np.where(mass == 0, self.system.number(1), mass)
        data, scale = (
            classes.totals(data) / mass[:, None, None],
            None if scale is None else classes.totals(scale) / mass,
        )
        return self.denoised(Value(data, there.spread(state), scale, cause=value.cause)), axes


class AtOutcomes(Evaluator):
    """The evaluator on a grid."""

    def __init__(self, root: OutcomeEvaluator, grid: Grid) -> None:
        super().__init__(root.system, root.sizes, {})
        self.root, self.grid, self.layout, self.instances = root, grid, root.layout, root.instances
        root.grid_sizes.add(grid.count)

    def _inside(self, names: frozenset[str], sizes: Sizes, values: Mapping[str, Array]) -> Self:
        if values is not self.values:
            raise Unable("a value for a bound matrix at each outcome")
        inner = super()._inside(names, sizes, values)
        inner.root = self.root._inside(names, sizes, self.root.values)
        return inner

    def compute(self, term: Term) -> Value:
        if not varies(term) or quantifies_over_chance(term):
            value = self.root(term)
            data, state, scale, margin = map(self.spread, (value.data, value.state, value.scale, value.margin))
            return Value(data, state, scale, margin, value.cause)
        if term.op == "drawn":
            return self.root.out_of_range(term.args[:1]) or self._drawn(term)
        if term.op != "expectation":
            return super().compute(term)
        try:
            return self._conditional(term)
        except Unable as error:
            return Value(None, np.array([UNABLE]), cause=Cause(term, str(error), self.sizes))

    def _drawn(self, term: Term) -> Value:
        source, outcome = term.args
        (slot,) = slots_of_source(source, self.sizes)
        table = self.root.values[table_name(slot)]
        columns = table.transpose(2, 0, 1)[self.own_cells(slot, outcome)]
        whole = np.broadcast_to(columns, (self.grid.count, self.instances, table.shape[1]))
        METER.work += 2 + whole.size // (4 * self.system.entries_per_call)
        return self.measured(whole.reshape(self.grid.count * self.instances, *map(self.size, shape(term))))

    def own_cells(self, slot: str, outcome: Term = OUTCOME) -> Array:
        return self.grid.cells_in([(outcome, die) for die in self.layout.dice[slot]], self.layout)

    def _conditional(self, term: Term) -> Value:
        """Its value depends on the dice of what is known alone, so any face will do for the others."""
        value, axes = self.root.averaged(term)
        bound, known = term.args[0].args[0], term.args[1]
        at = known.args[0] if known.args else bound
        cells = self.grid.cells_in([(at if outcome is bound else outcome, die) for outcome, die in axes], self.layout)
        rows = (cells[:, None] * self.instances + np.arange(self.instances)).ravel()
        data, state, scale = (
            a if a is None or len(a) == 1 else a[rows] for a in (value.data, value.state, value.scale)
        )
        return Value(data, state, scale, cause=value.cause)

    def spread(self, array: Array | None) -> Array | None:
        """From a row for each instance to the same at each cell."""
        if array is None or len(array) == 1:
            return array
        return np.tile(array, (self.grid.count, *[1] * (array.ndim - 1)))

    def over_cells(self, operation: np.ufunc, array: Array | None) -> Array:
        """The sum, the least or the greatest, for each instance."""
        if array is None or (len(array) == 1 and operation is not np.add):
            return array  # type: ignore[return-value]
        reduced: Array = operation.reduce(array.reshape(self.grid.count, self.instances, *array.shape[1:]), axis=0)
        return reduced

    def weights(self, outcome: Term = OUTCOME) -> Array:
        """By row, the probability that the dice of that outcome show what they do there."""
        if outcome not in self._weights:
            factors = [
                self.root.values[die_name(die)][:, 0, :].T[faces]
                for (thrown_at, die), faces in self.grid.faces.items()
                if thrown_at is outcome
            ]
            counts = [self.system.number(count) for count in self.grid.multiplicities or [1]]
            product = reduce(np.multiply, factors, np.array(counts, dtype=self.system.dtype)[:, None])
            METER.work += len(factors) * (1 + product.size // self.system.entries_per_call)
            self._weights[outcome] = np.broadcast_to(product, (self.grid.count, self.instances)).ravel()
        return self._weights[outcome]

    @cached_property
    def _weights(self) -> dict[Term, Array]:
        return {}

    def labels(self, slots: Iterable[str], outcome: Term = OUTCOME) -> list[Array]:
        """For each slot that has dice, by cell and instance."""
        return [self.root.labels(slot)[self.own_cells(slot, outcome)] for slot in slots if self.layout.dice[slot]]

    def classes(self, slots: Iterable[str], outcome: Term = OUTCOME, besides: Iterable[Array] = ()) -> Classes:
        """Cells agree if the slots have the same values there, whatever the dice show."""
        labels = [*self.labels(slots, outcome), *besides]
        METER.work += 4 + len(labels) + self.grid.count * self.instances // _ROWS_PER_SORT
        return Classes(combined(labels, self.grid.count, self.instances))
