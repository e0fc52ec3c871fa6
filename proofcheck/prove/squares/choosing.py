"""Choosing the monomials to square, backwards from the goal.

Each monomial of the goal must come from an entry of some Gram matrix. That entry's row brings its diagonal with it,
whose monomials must be cancelled by further entries, and so on, level by level.
"""

from __future__ import annotations

from collections import deque
from itertools import product
from typing import NamedTuple

from proofcheck.budgets.prover import SquareSearch, Stage
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Poly
from proofcheck.core.terms import ONE, Term, fingerprint
from proofcheck.prove.scope import Scope
from proofcheck.prove.squares.gram import Block, GramProblem
from proofcheck.prove.squares.origins import Origins


class _Need(NamedTuple):
    """A monomial that some entry must supply with this sign; the goal's own are at level 0."""

    monomial: Monomial
    is_positive: bool
    level: int


class SquareChooser:
    def __init__(self, scope: Scope, goal: Poly, *, only_scalar_bounds: bool = False) -> None:
        """With `only_scalar_bounds`, no trace is opened: it looks for products of known scalar bounds."""
        self.problem = GramProblem(scope, goal)
        self._scope = scope
        self._origins = Origins(self.problem, only_scalar_bounds=only_scalar_bounds)
        self._needs = deque(_Need(monomial, value > 0, 0) for monomial, value in goal.terms.items())
        self._asked = {(need.monomial, need.is_positive) for need in self._needs}
        polys = [goal, *[weight.poly for weight in self.problem.weights]]
        heaviest = max(scope.rewriter.order.weight(monomial) for poly in polys for monomial in poly.terms)
        self._weight_limit = heaviest + SquareSearch.EXTRA_WEIGHT

    def search(self, strict: bool, *stages: Stage) -> Term | None:
        """Grow stage by stage, and solve after each that has added anything."""
        solved_size = None
        for stage in stages:
            self.grow(stage)
            is_new = solved_size is None or self.problem.size() > solved_size
            if is_new and (witness := self.witness(strict)):
                return witness
            solved_size = self.problem.size()
        return None

    def further(self, stage: Stage) -> Stage:
        """The stage with its rows counted on top of those that there are."""
        return Stage(stage.levels, self.problem.size() + stage.rows)

    def witness(self, strict: bool) -> Term | None:
        """Solve with what has been chosen. A strict goal needs a strict bound among its summands."""
        if strict:
            self._include_strict_bounds()
        return self.problem.witness(strict)

    def grow(self, stage: Stage) -> None:
        """Meet the needs, lowest level first, within the limits of the stage."""
        while self._needs and self._needs[0].level < stage.levels and self.problem.size() < stage.rows:
            need = self._needs.popleft()
            with self._scope.tentatively():
                for block, row, column, is_positive in list(self._origins.of(need.monomial, need.level)):
                    # Only an entry off the diagonal can take either sign.
                    if row != column or is_positive == need.is_positive:
                        for monomial in (row, column, *self._with_indices_exchanged(block, row)):
                            self._include(block, monomial, need.level)

    def start_from(self, matrices: list[Term]) -> None:
        """Include the monomials of these matrices, alone and with each semidefinite weight."""
        problem, algebra = self.problem, self._scope.algebra
        if problem.goal.shape != SCALAR:
            return
        for matrix in matrices:
            poly = self._scope.rewriter.reduce(algebra.normal(matrix)).poly
            if len(poly.terms) > SquareSearch.LONGEST_STATED:
                continue
            for side in (poly, algebra.transposed(poly)):
                fitting = [
                    place
                    for place, weight in enumerate(problem.weights)
                    if weight.poly.rows is side.rows and side.rows is not ONE and not problem.unbound[place]
                ]
                for inner, monomial in product([None, *fitting[: SquareSearch.MOST_STATED_WEIGHTS]], side.terms):
                    self._include(Block(side.shape, inner), monomial, level=1)

    def _with_indices_exchanged(self, block: Block, monomial: Monomial) -> list[Monomial]:
        """In a double sum over one range, the same with its two indices exchanged."""
        if len(block.bound) != 2 or block.factors:
            return []
        i, j = block.bound
        return list(self._scope.algebra.substituted(monomial, {i: j, j: i})) if i.args == j.args else []

    def _include(self, block: Block, monomial: Monomial, level: int) -> None:
        """Give a block a row, unless it is full or the square too heavy, and ask for its diagonal to be cancelled."""
        problem, (rows, columns) = self.problem, block.shape
        has_matrix_weight = block.inner is not None or block.outer is not None
        # trace(W' W) is also trace(W W'), so one of the two shapes is enough.
        if not has_matrix_weight and problem.goal.shape == SCALAR and fingerprint(rows) < fingerprint(columns):
            block = block._replace(shape=(columns, rows))
            monomial = monomial._replace(word=problem.algebra.reversed(monomial.word))
        basis = problem.bases.get(block, {})
        if monomial in basis or len(basis) >= SquareSearch.WIDEST_BLOCK:
            return
        diagonal = problem.entry(block, monomial, monomial)
        if any(self._scope.rewriter.order.weight(part) > self._weight_limit for part in diagonal):
            return
        problem.bases.setdefault(block, {})[monomial] = None
        for part, value in diagonal.items():
            if (part, value < 0) not in self._asked:
                self._asked.add((part, value < 0))
                self._needs.append(_Need(part, value < 0, level + 1))

    def _include_strict_bounds(self) -> None:
        """Each strict scalar bound, and each strict bound of the goal's shape, as a summand by itself."""
        problem, shape = self.problem, self.problem.goal.shape
        for place, weight in enumerate(problem.weights):
            if not weight.bound.strict or problem.unbound[place]:
                continue
            if weight.poly.shape == SCALAR:
                self._include(Block(shape, factors=(place,)), UNIT, level=0)
            elif weight.poly.shape == shape:
                self._include(Block(shape, inner=place), UNIT, level=0)
