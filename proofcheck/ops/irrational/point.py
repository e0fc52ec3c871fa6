"""A point with irrational coordinates, named exactly: by closed forms, or as the one solution of equations in a box.

A point lists only its irrational entries. The evaluator that comes with it holds the sizes and the other entries,
as a batch of one in a `Certified` system.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from proofcheck.core.terms import Term, subterms
from proofcheck.numbers.certified import Certified, midpoint
from proofcheck.numbers.constants import Constant, Interval
from proofcheck.numbers.exact import Exact
from proofcheck.numbers.reals import Real, ball_of
from proofcheck.numbers.system import Unable
from proofcheck.numbers.values import SOUND, Array
from proofcheck.ops.registry import Evaluation

_SPARE_BITS = 24


class Place(NamedTuple):
    """An entry of a symbol's matrix. Rows and columns count from 0."""

    slot: str
    row: int
    column: int


class Entry(NamedTuple):
    """The offset plus the factor times one of the point's numbers."""

    offset: fmpq
    factor: fmpq
    number: int


class Equation(NamedTuple):
    """That an entry of a lowered term is zero."""

    term: Term
    row: int
    column: int


def depends_on_a_choice(*terms: Term) -> bool:
    """Each number system picks its own basis of singular vectors, and a point is looked at in several."""
    return any(part.op == "top_left" for part in subterms(*terms))


@dataclass(frozen=True, eq=False)
class Point:
    entries: dict[Place, Entry]

    def balls(self, evaluate: Evaluation) -> list[Any]:
        """A ball around each of its numbers. Raises `Unable` unless it is proved that they exist."""
        raise NotImplementedError

    def exactly(self, evaluate: Evaluation) -> Evaluation:
        """An evaluator at this point in an `Exact` system, which knows the equations that define its numbers."""
        raise NotImplementedError

    def in_balls(self, evaluate: Evaluation) -> Evaluation:
        return evaluate.restarted(evaluate.system, self.values(evaluate, self.balls(evaluate)))

    def values(self, evaluate: Evaluation, numbers: Sequence[Any]) -> dict[str, Array]:
        """The evaluator's values, with the point's entries made from these numbers."""
        values = {slot: array.copy() for slot, array in evaluate.values.items()}
        for (slot, row, column), (offset, factor, number) in self.entries.items():
            values[slot][0, row, column] = offset + factor * numbers[number]
        return values

    def _in(self, system: Exact, evaluate: Evaluation, numbers: Sequence[Any]) -> Evaluation:
        values = self.values(evaluate, numbers)
        return evaluate.restarted(system, {slot: system.lift(array) for slot, array in values.items()})


@dataclass(frozen=True, eq=False)
class ClosedPoint(Point):
    constants: tuple[Constant, ...]

    def balls(self, evaluate: Evaluation) -> list[Any]:
        system = _exact_system(evaluate)
        return [ball_of(constant.value(system)) for constant in self.constants]

    def exactly(self, evaluate: Evaluation) -> Evaluation:
        system = _exact_system(evaluate)
        return self._in(system, evaluate, [constant.value(system) for constant in self.constants])


@dataclass(frozen=True, eq=False)
class BoxedPoint(Point):
    box: tuple[Interval, ...]
    equations: tuple[Equation, ...] = ()
    """As many as the box has sides."""
    _balls_by_precision: dict[int, list[arb]] = field(default_factory=dict, init=False)

    def balls(self, evaluate: Evaluation) -> list[Any]:
        """By the interval Newton method: if its step maps a box into itself, the box holds exactly one solution."""
        if ctx.prec not in self._balls_by_precision:
            if len(self.equations) != len(self.box):
                raise Unable("as many equations as unknowns")
            balls = self._newton_step(evaluate, [side.ball() for side in self.box])
            if not all(side.holds(ball) for side, ball in zip(self.box, balls, strict=True)):
                raise Unable("a proof that the box holds a solution")
            while min(ball.rel_accuracy_bits() for ball in balls) < ctx.prec - _SPARE_BITS:
                # Each step holds every solution that the one before held.
                narrower = self._newton_step(evaluate, balls)
                if not all(
                    2 * new.rad() < old.rad() for new, old in zip(narrower, balls, strict=True) if old.rad() > 0
                ):
                    break
                balls = narrower
            self._balls_by_precision[ctx.prec] = balls
        return self._balls_by_precision[ctx.prec]

    def exactly(self, evaluate: Evaluation) -> Evaluation:
        system = _exact_system(evaluate)
        exact = self._in(system, evaluate, [system.generator(ball) for ball in self.balls(evaluate)])
        for residual in self._residuals(exact):
            system.assume_zero(residual)
        return exact

    def over(self, evaluate: Evaluation, balls: Sequence[arb]) -> Evaluation:
        """An evaluator whose numbers are functions on the box with these sides, with their slopes."""
        system, axes = _exact_system(evaluate), np.eye(len(balls), dtype=int).tolist()
        unknowns = [system.generator(ball, arb_mat([axis])) for ball, axis in zip(balls, axes, strict=True)]
        return self._in(system, evaluate, unknowns)

    def _residuals(self, evaluate: Evaluation) -> list[Any]:
        return [defined_value(evaluate, term)[row, column] for term, row, column in self.equations]

    def _newton_step(self, evaluate: Evaluation, balls: Sequence[arb]) -> list[arb]:
        """The centre, minus the inverse of every Jacobian in the box times the residuals at the centre."""
        centre = [midpoint(ball) for ball in balls]
        at_centre = self._residuals(evaluate.restarted(evaluate.system, self.values(evaluate, centre)))
        in_box = self._residuals(self.over(evaluate, balls))
        if any(type(residual) is not Real or residual.slope is None for residual in in_box):
            raise Unable("equations that depend on their unknowns")
        jacobian = arb_mat([residual.slope.entries() for residual in in_box])
        try:
            step = jacobian.solve(arb_mat([[residual] for residual in at_centre]))
        except ZeroDivisionError as error:
            raise Unable("a Jacobian that is invertible throughout the box") from error
        return [middle - move for middle, move in zip(centre, step.entries(), strict=True)]


def defined_value(evaluate: Evaluation, term: Term) -> Array:
    """The matrix at the evaluator's one instance. Raises `Unable` unless it is certainly defined."""
    value = evaluate(term)
    if value.state is not None and value.state.max() > SOUND:
        raise Unable("an equation that is defined throughout its box")
    matrix: Array = value.data[0]
    return matrix


def _exact_system(evaluate: Evaluation) -> Exact:
    assert isinstance(evaluate.system, Certified)
    return Exact(evaluate.system)
