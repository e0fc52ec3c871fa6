"""The semidefinite program of a goal, at samples of the parameters. It finds the few facts that matter."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.functions import OneStep
from proofcheck.prove.classes.rows import Form, Key, Polynomial
from proofcheck.prove.classes.sampling import Samples
from proofcheck.prove.squares.floats import Floats

RIGHT = -1
"""In a `Condition`, the place of the constant."""
Condition = dict[int, Polynomial]
"""A linear form in the multipliers, by their columns, that is to be zero."""
Entries = dict[tuple[int, int], int]
"""The column of each entry of a Gram matrix, on and above its diagonal."""


class Layout(NamedTuple):
    """The goal is to be a sum of multiples of the columns: of inequalities, of equations, and of inner products."""

    goal: Form
    columns: list[Form]
    inequalities: list[int]
    equations: list[int]
    blocks: list[Entries]


class Program:
    def __init__(self, layout: Layout, samples: Samples, spend: Callable[[int], None]) -> None:
        self.layout, self.samples, self._spend = layout, samples, spend
        forms = [*layout.columns, layout.goal]
        keys: dict[Key, int] = {}
        cells = [(keys.setdefault(key, len(keys)), place) for place, form in enumerate(forms) for key in form]
        self._table = np.zeros((len(samples), len(keys), len(forms)))
        for (row, place), value in zip(cells, (value for form in forms for value in form.values()), strict=True):
            self._table[:, row, place] = samples.values(value)
        self._occurs = np.abs(self._table).max(axis=0) > 0
        # Facts and the goal are brought to one size. The entries of a Gram matrix must keep their proportions.
        self._sizes = np.maximum(np.abs(self._table).max(axis=1, initial=0), np.finfo(float).tiny)
        for block in layout.blocks:
            self._sizes[:, list(block.values())] = self._sizes[:, list(block.values())].max(axis=1, keepdims=True)
        self.found = np.zeros((len(samples), len(forms)))
        """For each sample, the multipliers of the last program that was feasible there."""
        self._order = list(range(len(samples)))
        """The samples, with those first that have refused something."""

    def vectors(self, facts: Sequence[int]) -> list[list[int]]:
        """For each Gram matrix, the vectors whose squares occur in the goal or in these facts."""
        shares_a_key = self._occurs[self._occurs[:, [*facts, RIGHT]].any(axis=1)].any(axis=0)
        return [[i for (i, j), at in block.items() if i == j and shares_a_key[at]] for block in self.layout.blocks]

    def is_feasible(self, facts: Sequence[int], conditions: Sequence[Condition] = (), count: int | None = None) -> bool:
        """Whether these facts give the goal at so many samples, or at all."""
        for sample in self._order[:count]:
            if not self._is_feasible_at(sample, facts, conditions):
                self._order.remove(sample)
                self._order.insert(0, sample)
                return False
        return True

    def pruned(self, facts: Sequence[int]) -> list[int] | None:
        """Facts that give the goal, of which none can be spared. The later ones are dropped first."""
        for count in range(1, OneStep.PRUNINGS + 1):
            if not self.is_feasible(facts, count=count):
                return None
            kept, chunks = list(facts), [list(facts)]
            while chunks:
                chunk = chunks.pop()
                rest = [fact for fact in kept if fact not in chunk]
                if self.is_feasible(rest, count=count):
                    kept = rest
                elif len(chunk) > 1:
                    chunks += [chunk[: len(chunk) // 2], chunk[len(chunk) // 2 :]]
            if self.is_feasible(kept):
                return kept
        return None

    def _is_feasible_at(self, sample: int, facts: Sequence[int], conditions: Sequence[Condition]) -> bool:
        vectors = self.vectors(facts)
        entries = [
            (block[i, j], i == j)
            for block, used in zip(self.layout.blocks, vectors, strict=True)
            for j in used
            for i in used
            if i <= j
        ]
        signed = [fact for fact in facts if fact not in self.layout.equations]
        columns = [*signed, *[column for column, _ in entries], *[fact for fact in facts if fact not in signed], RIGHT]
        table = np.zeros((len(conditions), self._table.shape[2]))
        for row, condition in zip(table, conditions, strict=True):
            for column, value in condition.items():
                row[column] = self.samples.values(-value if column == RIGHT else value)[sample]
        table = (np.vstack([self._table[sample], table]) / self._sizes[sample])[:, columns]
        table = table[table.any(axis=1)]
        self._spend(OneStep.PRICE_OF_A_PROGRAM + table.size // OneStep.ENTRIES_PER_UNIT)
        diagonal = np.array([is_diagonal for _, is_diagonal in entries], dtype=bool)
        values = _solution(table, len(signed), diagonal, [len(used) for used in vectors if used])
        if values is not None:
            self.found[sample, columns[:-1]] = values * self._sizes[sample, RIGHT] / self._sizes[sample, columns[:-1]]
        return values is not None


def _solution(table: Floats, signed: int, diagonal: np.ndarray, sizes: list[int]) -> Floats | None:
    """One with the least deficit, by which multipliers and eigenvalues are below 0, if that is about 0.

    The first unknowns are nonnegative, and the entries of the Gram matrices come next. The right side is last.
    """
    # They are slow to load, and an identity needs neither.
    import clarabel
    from scipy.linalg import qr
    from scipy.sparse import csc_matrix

    table = table / np.abs(table).max(axis=1, keepdims=True, initial=0)
    # Equations that repeat others stall the solver.
    _, triangle, order = qr(table.T, mode="economic", pivoting=True)
    table = table[order[: np.count_nonzero(np.abs(triangle.diagonal()) > OneStep.NEGLIGIBLE)]]
    if len(table) and (
        len(table) >= table.shape[1] or np.linalg.matrix_rank(table[:, :-1], OneStep.NEGLIGIBLE) < len(table)
    ):
        return None
    (height, width), stretch = table.shape, np.r_[np.ones(signed), np.where(diagonal, 1, 2**0.5)]
    # The deficit takes the place of the right side. Below the equations stand its floor, the cap, and the cones.
    left = np.zeros((height + 2 + len(stretch), width))
    left[:height, :-1], left[height, -1] = table[:, :-1], -1
    left[height + 1, :signed] = 1 / OneStep.LARGEST_MULTIPLIERS
    left[height + 2 + np.arange(len(stretch)), np.arange(len(stretch))] = -stretch
    left[height + 2 :, -1] = np.r_[-np.ones(signed), np.where(diagonal, -1, 0)]
    right = np.r_[table[:, -1], OneStep.AMPLE_ROOM, 1, np.zeros(len(stretch))]
    cones = [clarabel.ZeroConeT(height), clarabel.NonnegativeConeT(2 + signed), *map(clarabel.PSDTriangleConeT, sizes)]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, OneStep.MOST_ITERATIONS
    cost = np.r_[np.full(signed, OneStep.COST_OF_A_MULTIPLIER), np.zeros(width - 1 - signed), 1]
    answer = clarabel.DefaultSolver(csc_matrix((width, width)), cost, csc_matrix(left), right, cones, settings).solve()
    error = np.abs(left @ np.array(answer.x) + np.array(answer.s) - right).max()
    return np.array(answer.x[:-1]) if answer.x[-1] < OneStep.TOLERANCE and error < OneStep.LARGEST_RESIDUAL else None
