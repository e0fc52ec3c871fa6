"""A counterexample with few outcomes and plain numbers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.budgets.search import Shrinking
from proofcheck.numbers.meter import within
from proofcheck.numbers.values import Array
from proofcheck.search.evidence.shrinking import Shrinker, bulk
from proofcheck.search.outcomes.batches import OutcomeBatch
from proofcheck.search.outcomes.evolution import evolved
from proofcheck.search.outcomes.proposals import OutcomeProposer
from proofcheck.search.sampling.batches import Batch
from proofcheck.semantics.instance import Instance

_FEW_CELLS = (2, 2, 4, 2, 4, 8)
_PLAIN_DRAWS = (0.0, 1.0, -1.0, 2.0)


class OutcomeShrinker(Shrinker):
    proposer: OutcomeProposer

    def __call__(self, instance: Instance, origin: Batch | None = None, row: int = 0) -> Instance:
        """Other plans may need fewer outcomes. Then the draws are made plain, and last the values themselves."""
        assert isinstance(origin, OutcomeBatch)
        best = instance
        for batch in within(Outcomes.SHRINKING_WORK, self._smaller_plans(origin)):
            if (found := self._best_of(batch, best)) is not best:
                rows = np.flatnonzero(batch.screening.failing)
                best, origin, row = found, batch, int(rows[batch.roughness()[rows].argmin()])
        if origin.raws and bulk(best).extra_characters:
            best = self._best_of(self._plainer_draws(origin, row), best)
        return self._polished(best) if origin.entries <= Shrinking.LARGEST_BUILT else best

    def _smaller_plans(self, origin: OutcomeBatch) -> Iterator[OutcomeBatch]:
        proposer = self.proposer
        smaller = [proposer.sizes(length, width) for length, width in ((1, 1), (2, 1), (1, 2), (2, 2), (3, 1))]
        choices = [sizes for sizes in smaller if sizes and sum(sizes.values()) < sum(origin.sizes.values())]
        plans = zip(cycle([*choices, origin.sizes]), islice(cycle(_FEW_CELLS), Outcomes.SHRINKING_PLANS))
        for turn, (sizes, cells) in enumerate(plans):
            batch = proposer.batch(sizes, wishes=proposer.domain, plain=True, most_cells=cells)
            if batch is not None and batch.entries < origin.entries and turn < len(_FEW_CELLS) and origin.generic == 0:
                # The first counterexample took an evolution, so a smaller one may need one too.
                yield evolved(proposer.goal, batch, self.rng)
            elif batch is not None:
                yield batch

    def _plainer_draws(self, origin: OutcomeBatch, row: int) -> Batch:
        """Rounded together, and then one at a time. Changed before the plan, they keep to the hypotheses."""
        batch, goal = origin, self.proposer.goal
        for turn in within(Outcomes.SHRINKING_WORK, range(Outcomes.SHRINKING_PLANS)):
            following = (
                self._rounded_draws(batch, row)
                if not turn
                else batch.with_raws(_varied(batch, row), row).screened(goal)
            )
            assert isinstance(following, OutcomeBatch)
            costs = np.where(following.screening.failing, _length(following), np.inf)
            if costs.min() < _length(batch)[row]:
                batch, row = following, int(costs.argmin())
            elif turn:
                break
        return batch.with_raws({name: array[[row]] for name, array in batch.raws.items()}, row).screened(goal)

    def _among(self, instances: list[Instance], best: Instance) -> Instance:
        if not instances or best.layout is None:
            return best
        batch = replace(OutcomeBatch.of(instances), layout=best.layout)  # type: ignore[call-arg]
        return self._best_of(batch.screened(self.proposer.goal), best)


def _length(batch: Batch) -> Array:
    """About how many bits it takes to write the draws of each row."""
    draws = np.hstack([array.reshape(len(array), -1) for array in batch.raws.values()])
    mantissas, exponents = np.frexp(abs(draws))
    digits = sum((np.ldexp(mantissas, bits) % 1 > 0).astype(int) for bits in range(1, 12))
    total: Array = np.where(draws == 0, 0, 1 + 2 * digits + abs(exponents - 1) + 0.1 * (draws < 0)).sum(axis=1)
    return total


def _varied(batch: OutcomeBatch, row: int) -> dict[str, Array]:
    """The draws of that row, with one entry or one whole matrix made plainer in each row."""
    changes = []
    for name, array in batch.raws.items():
        matrix = array[row]
        mantissas, exponents = np.frexp(matrix)
        short = [np.ldexp(np.rint(np.ldexp(mantissas, bits)), exponents - bits) for bits in (1, 2, 4, 6)]
        options = [
            *[np.full_like(matrix, plain) for plain in _PLAIN_DRAWS],
            np.sign(matrix),
            matrix / 2,
            2 * matrix,
            *short,
        ]
        changes += [(name, option) for option in options]
        for place in np.ndindex(*matrix.shape) if matrix.size > 1 else ():
            only = np.zeros(matrix.shape, dtype=bool)
            only[place] = True
            changes += [(name, np.where(only, option, matrix)) for option in options if option[place] != matrix[place]]
    changes = changes[: max(1, Outcomes.ENTRIES_PER_BATCH // batch.entries_computed)]
    raws = {name: array[[row]].repeat(len(changes), axis=0) for name, array in batch.raws.items()}
    for k, (name, matrix) in enumerate(changes):
        raws[name][k] = matrix
    return raws
