"""Numbers for a template, such that its first step, each later step and its end hold at samples of the parameters.

All of it is one semidefinite program in floats. Its answer is rounded, and only suggests a reserve.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.functions import Templates
from proofcheck.prove.squares.floats import Floats


class Demand(NamedTuple):
    """At one sample: `goal + unknowns @ numbers` is a sum of known inequalities, equations and squares.

    Each array has a row for each value and inner product.
    """

    goal: Floats
    unknowns: Floats
    inequalities: Floats
    equations: Floats
    grams: list[Floats]
    """For each Gram matrix, a column for each entry on or above its diagonal, column by column."""


class Fitter:
    def __init__(self, demands: list[Demand], costs: Floats, spend: Callable[[int], None]) -> None:
        """The costs say how unwelcome each number is."""
        # They are slow to load, and an identity needs neither.
        import clarabel
        from scipy import sparse

        self._spend, self._count = spend, len(costs)
        self._programs_left = Templates.MOST_PROGRAMS
        blocks = [_Block(demand) for demand in demands]
        own = sparse.block_diag([sparse.coo_matrix(block.own) for block in blocks])
        cones = sparse.block_diag([sparse.coo_matrix(block.cone_rows) for block in blocks])
        deficit = np.concatenate([block.deficit for block in blocks])[:, None]
        one = sparse.identity(self._count)
        # The unknowns: the numbers, their sizes, the deficit of the Gram matrices, and each demand's own.
        self._left = sparse.bmat(
            [
                [np.vstack([block.shared for block in blocks]), None, None, own],
                [None, None, deficit, cones],
                [one, -one, None, None],
                [-one, -one, None, None],
                [None, None, [[-1]], None],
            ],
            format="csc",
        )
        self._left.eliminate_zeros()
        goals = np.concatenate([block.goal for block in blocks])
        self._right = np.r_[goals, np.zeros(self._left.shape[0] - len(goals))]
        self._cones = [clarabel.ZeroConeT(len(goals))]
        for block in blocks:
            self._cones += [clarabel.NonnegativeConeT(block.signed), *map(clarabel.PSDTriangleConeT, block.sizes)]
        self._cones.append(clarabel.NonnegativeConeT(2 * self._count + 1))
        self._costs = np.r_[np.zeros(self._count), costs * Templates.WEIGHT_OF_NUMBERS, 1, np.zeros(own.shape[1])]

    def simple_numbers(self) -> list[Fraction] | None:
        """Few and simple numbers that meet all demands. Those that are nearly simple are fixed first."""
        fixed: dict[int, Fraction] = {}
        values = self._solved(fixed)
        while values is not None and len(fixed) < self._count:
            fixed, values = self._fixed_further(fixed, values)
        return [fixed[place] for place in range(self._count)] if len(fixed) == self._count else None

    def _fixed_further(self, fixed: dict[int, Fraction], values: Floats) -> tuple[dict[int, Fraction], Floats | None]:
        """All that are near a half, or any simple number, or 0; or else the one that is nearest, from either side."""
        free = {place: float(values[place]) for place in range(self._count) if place not in fixed}
        near = {place: guess for place, value in free.items() if (guess := _simplest_near(value)) is not None}
        halves = {place: Fraction(round(2 * value), 2) for place, value in free.items()}
        plain = {
            place: half
            for place, half in halves.items()
            if abs(half - free[place]) < Templates.NEAR * min(abs(float(half)) or 1.0, Templates.WIDEST)
        }
        choices = [plain, near, {place: guess for place, guess in near.items() if not guess}]
        doubtful = [place for place in free if near.get(place) != 0]
        for place in sorted(doubtful, key=lambda place: abs(_neighbours(free[place])[0] / free[place] - 1))[:2]:
            choices += [{place: guess} for guess in _neighbours(free[place])[: Templates.MOST_NEIGHBOURS]]
        for choice in [choice for number, choice in enumerate(choices) if choice and choice not in choices[:number]]:
            if (found := self._solved(fixed | choice)) is not None:
                return fixed | choice, found
        return fixed, None

    def _solved(self, fixed: dict[int, Fraction]) -> Floats | None:
        """The least numbers that meet all demands, with some of them given. None too if the programs are used up."""
        import clarabel
        from scipy.sparse import csc_matrix

        if not self._programs_left:
            return None
        self._programs_left -= 1
        numbers = np.zeros(self._left.shape[1])
        numbers[list(fixed)] = [float(value) for value in fixed.values()]
        kept = [column for column in range(len(numbers)) if column not in fixed]
        left, right = self._left[:, kept], self._right - self._left @ numbers
        self._spend(Templates.PRICE_OF_A_PROGRAM + left.nnz // Templates.ENTRIES_PER_UNIT)
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads, settings.max_iter = False, 1, Templates.MOST_ITERATIONS
        square = csc_matrix((len(kept), len(kept)))
        answer = clarabel.DefaultSolver(square, self._costs[kept], left, right, self._cones, settings).solve()
        numbers[kept] = answer.x
        error = np.abs(left @ numbers[kept] + np.array(answer.s) - right).max()
        is_met = error < Templates.TOLERANCE and numbers[2 * self._count] < Templates.TOLERANCE
        return numbers[: self._count] if is_met else None


class _Block:
    """The rows and columns of one demand, with the goal and each known fact brought to one size."""

    def __init__(self, demand: Demand) -> None:
        size = max(np.abs(demand.goal).max(initial=0), np.median(np.abs(demand.unknowns).max(axis=0))) or 1
        signed, free = (facts / np.abs(facts).max(axis=0, initial=np.finfo(float).tiny) for facts in demand[2:4])
        grams = [gram / np.abs(gram).max() for gram in demand.grams]
        self.goal, self.shared = demand.goal / size, -demand.unknowns / size
        self.own = np.hstack([signed, *grams, free])
        self.signed = signed.shape[1]
        self.sizes = [int((2 * gram.shape[1]) ** 0.5) for gram in grams]
        diagonal = np.array([i == j for size in self.sizes for j in range(size) for i in range(j + 1)], dtype=bool)
        # Clarabel holds an entry off the diagonal times the root of 2.
        stretch = np.r_[np.ones(self.signed), np.where(diagonal, 1, 2**0.5)]
        self.cone_rows = -np.eye(len(stretch), self.own.shape[1]) * stretch[:, None]
        self.deficit = np.r_[np.zeros(self.signed), -diagonal.astype(float)]


def _simplest_near(value: float) -> Fraction | None:
    for denominator in Templates.DENOMINATORS:
        guess = Fraction(round(value * denominator), denominator)
        if abs(guess - value) < Templates.NEAR / denominator**2:
            return guess
    return None


def _neighbours(value: float) -> list[Fraction]:
    """The nearest whole numbers, halves and quarters, from both sides."""
    sides = [(np.floor(value * d), np.ceil(value * d), d) for d in Templates.DENOMINATORS[:3]]
    pairs = [
        sorted((Fraction(int(low), d), Fraction(int(high), d)), key=lambda v: abs(v - value)) for low, high, d in sides
    ]
    return list(dict.fromkeys(guess for pair in pairs for guess in pair))
