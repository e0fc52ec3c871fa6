"""Instances for hypotheses that draws and plans meet only trivially, or not at all."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from proofcheck.budgets.search import Descent, Solving
from proofcheck.core.terms import Term
from proofcheck.numbers.meter import within
from proofcheck.search.hypotheses.equations import EquationSolver
from proofcheck.search.hypotheses.forms import atoms, residuals
from proofcheck.search.hypotheses.similar_solutions import direct_sum, in_other_bases
from proofcheck.search.margins.bfgs import descended
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.proposals import Proposer
from proofcheck.semantics.certifier import Ruling, decide
from proofcheck.semantics.instance import Instance

_SPANS = ((2, 2), (3, 3), (2, 3), (4, 4), (1, 3))
"""The ranges that sizes are picked from, where equations are solved."""
_SCATTER = 0.3
"""Noise on the starts of Newton's method, since a plan may have put them at a singular point."""
_SHARE_WITH_ITSELF = 0.6
"""Of the direct sums. Two different solutions may differ in a scalar, and then their sum is none."""


class HypothesisSolver:
    """Its iterators yield screened batches, and stop when their consumer does."""

    def __init__(self, proposer: Proposer, earlier: list[Batch], digits: int, effort: int) -> None:
        """`earlier` is the search's own list of batches, which grows as the consumer takes those yielded here."""
        self.proposer, self.earlier, self.digits, self.effort = proposer, earlier, digits, effort
        self.goal, self.space, self.rng = proposer.goal, proposer.space, proposer.rng

    def draws_suffice(self) -> bool:
        """Whether Gaussian draws, after their plan, meet the hypotheses where every size is above 1."""
        return any(
            batch.informative()[: batch.generic].any()
            for batch in self.earlier
            if min(self.space.free(batch.sizes).values(), default=2) >= 2
        )

    def small_sizes(self) -> list[dict[str, int]]:
        """Sizes that are cheap to solve at: equal and unequal, with short chains, and each size in turn at 1."""
        space = self.space
        choices = []
        for low, high in _SPANS * self.effort:
            # Narrow chains can afford to be deeper.
            shallowest = 2 if low == 2 else 1
            depths = {name: int(self.rng.integers(shallowest, shallowest + 3)) for name in space.depths}
            choices.append((space.between(low, high), depths))
        if len(space.dims) > 1:
            choices += [(space.between(2, 2), {name: 1}) for name in space.dims[: Solving.SIZES_AT_ONE]]
        found: list[dict[str, int]] = []
        for pick, chosen in choices:
            sizes = space.near(pick, chosen)
            # With no sizes to vary, a second try from other starts is still worth it.
            if sizes is not None and (sizes not in found or (space.is_fixed and len(found) < 2)):
                found.append(sizes)
        return found

    def by_draws_and_descent(self) -> Iterator[Batch]:
        """Many draws of small integers; and, for inequalities alone, a descent on how far they are from holding."""
        if self.draws_suffice():
            return
        for sizes in self.small_sizes():
            yield self.proposer.batch(sizes, 2 * Solving.ROWS_OF_INTEGERS, plain=True)
            # In case the plans take a wrong turn.
            yield self.proposer.batch(sizes, Solving.ROWS_OF_INTEGERS, plain=True, planned=False)
            if not self._has_equations(sizes):
                batch = self.proposer.batch(sizes, Solving.ROWS_BEFORE_A_DESCENT)
                nearest = np.argsort(batch.screening.shortfall[: batch.generic])[: Solving.STARTS_OF_A_DESCENT]
                yield from descended(self.proposer, batch, nearest, Descent.USUAL_SHARE)

    def by_equations(self) -> Iterator[Batch]:
        """Rational solutions of the equations among the hypotheses, and dense and larger ones made from those."""
        if not any(map(self._has_equations, self.small_sizes()[:1])):
            return
        # Floats may find that draws suffice where only rounding meets the equations.
        if self.draws_suffice():
            confirmed = self._confirmed(Solving.DRAWS_CONFIRMED, only_gaussian=True)
            if any(min(self.space.free(instance.sizes).values(), default=2) > 1 for instance in confirmed):
                return
        for sizes in within(Solving.WORK * self.effort, self.small_sizes()):
            yield from self.solved(sizes)
        solutions = self._confirmed(Solving.SOLUTIONS_VARIED * self.effort)
        yield from self.similar_to(solutions + self._direct_sums(solutions))

    def _simple_statements(self, statements: list[Term], sizes: dict[str, int]) -> list[Term]:
        return [atom for part in self.proposer.grounded(statements, sizes) for atom in atoms(part, self.rng)]

    def _has_equations(self, sizes: dict[str, int]) -> bool:
        """Symmetry does not count, since a plan meets it."""
        simple = self._simple_statements(self.proposer.needs, sizes)
        return bool(residuals([atom for atom in simple if atom.op in ("eq", "orthogonal")]))

    def vanishing(self, statements: list[Term], sizes: dict[str, int]) -> list[Term]:
        """What must be zero for the statements to hold."""
        return residuals(self._simple_statements(statements, sizes))

    def solved(
        self, sizes: dict[str, int], further: Sequence[Term] = (), auxiliary: Mapping[str, int] | None = None
    ) -> Iterator[Batch]:
        """Where the hypotheses' equations hold and further terms vanish, with auxiliary vectors of given lengths."""
        drawn = self.proposer.batch(sizes, Solving.ROWS_BEFORE_NEWTON, wishes=[])
        count = min(drawn.generic, Solving.STARTS_OF_NEWTON)
        starts = {
            name: array[:count] + _SCATTER * self.rng.standard_normal((count, *array.shape[1:]))
            for name, array in drawn.values.items()
        }
        starts |= {name: self.rng.standard_normal((count, length, 1)) for name, length in (auxiliary or {}).items()}
        vanishing = [*self.vanishing(self.proposer.needs, sizes), *further]
        unknowns = sum(array[0].size for array in starts.values())
        is_affordable = unknowns <= Solving.MOST_UNKNOWNS and self.proposer.cost(sizes).calls <= Solving.MOST_CALLS
        if vanishing and drawn.values and is_affordable:
            solutions = EquationSolver(vanishing, sizes, starts, self.rng).rounded()
            if solutions:
                yield Batch.of(solutions).screened(self.goal)

    def similar_to(self, solutions: list[Instance]) -> Iterator[Batch]:
        for solution in solutions:
            if solution.values:
                similar = in_other_bases(solution, self.goal.symbols, self.rng, Solving.BASES)
                yield Batch.of([solution, *similar]).screened(self.goal)

    def _direct_sums(self, solutions: list[Instance]) -> list[Instance]:
        """Each of two to four small solutions."""
        small = [one for one in solutions if one.sizes and max(one.sizes.values()) <= Solving.LARGEST_SUMMAND]
        if not small:
            return []
        found = []
        for _ in range(Solving.DIRECT_SUMS * self.effort):
            first = total = small[self.rng.integers(len(small))]
            for _ in range(self.rng.integers(1, 4)):
                other = first if self.rng.random() < _SHARE_WITH_ITSELF else small[self.rng.integers(len(small))]
                if max(total.sizes.values()) <= Solving.LARGEST_PARTIAL_SUM:
                    total = direct_sum(total, other, self.space) or total
            if total is not first:
                found.append(total)
        return found

    def _confirmed(self, count: int, only_gaussian: bool = False) -> list[Instance]:
        """Instances with no zero matrix that meet the hypotheses exactly, from as many batches as can be."""
        batches = [
            batch
            for batch in self.earlier
            if batch.has_a_size_above_one and 0 < batch.entries <= Solving.MOST_ENTRIES_OF_A_SOLUTION
        ]
        shuffled = [batches[k] for k in self.rng.permutation(len(batches))]
        found: list[Instance] = []
        for batch in [*shuffled, *shuffled]:
            rows = np.flatnonzero((batch.screening.met & batch.nonzero())[: batch.generic if only_gaussian else None])
            if len(rows) and len(found) < count:
                tried = batch.instances(self.rng.permutation(rows)[: Solving.ROWS_CONFIRMED])
                decided = zip(tried, decide(self.goal, tried, self.digits), strict=True)
                found += [instance for instance, decision in decided if decision.ruling is not Ruling.UNMET][:1]
        return found
