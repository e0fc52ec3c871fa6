"""Looking in floats for the point at which a value is largest, among those that meet a condition. It only proposes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.analysis import Suprema
from proofcheck.core.meaning.spectra import lambda_min
from proofcheck.core.signature import OPS, lower, unfold
from proofcheck.core.symbols import is_size_symbol
from proofcheck.core.terms import Term
from proofcheck.numbers.values import SOUND, TRUE, Array
from proofcheck.ops.analysis.space import Space

_STEP = 1e-5
_WIDEST_SCALE = 100
"""In powers of 2."""
_JUST_INSIDE = np.array([0, 1e-12, 1e-9])[:, None]


class Best(NamedTuple):
    value: float
    """Minus infinity if no point met the condition."""
    point: Array


class _Constraint(NamedTuple):
    space: Space
    gap: Term
    is_equation: bool


def _constraints(space: Space, condition: Term) -> Iterator[_Constraint]:
    """What must be 0, or not negative, entry by entry. Other parts of the condition are only checked."""
    op, args = condition.op, condition.args
    if not space.varies(condition):
        return
    if op == "and":
        for part in args:
            yield from _constraints(space, part)
    elif op == "for_all" and is_size_symbol(index := args[0].args[0]):
        for at in space.evaluate.over(index):
            yield from _constraints(space.inside(at), args[0].args[1])
    elif op in ("eq", "le", "lt"):
        yield _Constraint(space, args[1] - args[0], op == "eq")
    elif op in ("entries_positive", "entries_nonnegative"):
        yield _Constraint(space, args[0], False)
    elif op in ("psd_form", "pd_form"):
        yield _Constraint(space, lambda_min((args[0] + args[0].T) / 2), False)
    elif op not in ("or", "implies", "ne") and OPS[op].define:
        yield from _constraints(space, lower(unfold(condition)))


def _entries(space: Space, term: Term, points: Array) -> Array:
    """A row for each point; not a number where the term has no value."""
    value = space.at(points)(term)
    if value.data is None:
        return np.full((len(points), 1), np.nan)
    rows = np.broadcast_to(value.data.reshape(len(value.data), -1), (len(points), value.data[0].size))
    return rows if value.state is None else np.where(value.state[:, None] == SOUND, rows, np.nan)


class Maximiser:
    """The space has one matrix, and evaluates in floats."""

    def __init__(self, space: Space, value: Term, condition: Term) -> None:
        self.space, self.value, self.condition = space, value, condition
        self.constraints = list(_constraints(space, condition))
        ((_, self.shape),) = space.blocks.values()
        self.generic = np.random.default_rng(0).random(space.count) / space.count + 0.1

    def best(self, enough: float) -> Best:
        """It stops at a value that is enough."""
        with np.errstate(all="ignore"):
            starts = np.vstack([self.space.probes(Suprema.PROBES), self.generic, *self._usual_suspects()])
            points = np.vstack([starts, *[self._onto(constraint, starts) for constraint in self.constraints[:2]]])
            best = self._best_of(points)
            if self.space.count == 1:
                best = max(best, self._on_finer_grids(), key=lambda b: b.value)
            for start in (best.point, self.generic, -self.generic):
                if best.value < enough:
                    end = self._climbed(start)
                    best = max(best, self._best_of(end + _JUST_INSIDE * (best.point - end)), key=lambda b: b.value)
        return best

    def _on_finer_grids(self) -> Best:
        """For one variable, at every scale."""
        sizes = np.exp2(np.linspace(-_WIDEST_SCALE, _WIDEST_SCALE, 2 * _WIDEST_SCALE + 1))[:, None]
        best = self._best_of(np.vstack([sizes, -sizes]))
        for step in range(Suprema.GRIDS):
            best = self._best_of(best.point * (1 + np.linspace(-1, 1, 33)[:, None] / 16**step))
        return best

    def _best_of(self, points: Array) -> Best:
        points = np.nan_to_num(points, posinf=0, neginf=0)
        allowed = self.space.at(points)(self.condition).outcome() == TRUE
        values = np.where(allowed, np.nan_to_num(_entries(self.space, self.value, points)[:, 0], nan=-np.inf), -np.inf)
        row = int(values.argmax())
        return Best(float(values[row]) if values[row] > np.finfo(float).min else -np.inf, points[row])

    def _slopes(self, function: Callable[[Array], Array], point: Array) -> tuple[Array, Array]:
        """The entries at a point, and their derivatives as rows."""
        steps = _STEP * max(abs(point).max(), _STEP) * np.eye(len(point))
        rows = function(np.vstack([point, point + steps, point - steps]))
        return rows[0], (rows[1 : len(point) + 1] - rows[len(point) + 1 :]).T / (2 * steps[0, 0])

    def _objective(self, points: Array) -> Array:
        return _entries(self.space, self.value, points)

    def _usual_suspects(self) -> Iterator[Array]:
        """Where linear and quadratic functions have their extremes on the balls and spheres of the usual norms."""
        count = self.space.count
        gradient = self._slopes(self._objective, self.generic)[1][0]
        if not np.isfinite(gradient).all():
            return
        left, _, right = np.linalg.svd(gradient.reshape(self.shape), full_matrices=False)
        steepest = np.eye(count)[abs(gradient).argmax()] * np.sign(gradient)
        yield from (gradient, np.sign(gradient), steepest, np.eye(count)[gradient.argmax()])
        yield from ((left @ right).ravel(), np.outer(left[:, 0], right[0]).ravel())
        # An entropy has the same slope in each entry of the uniform distribution.
        tilts = self._slopes(self._objective, np.full(count, 1 / count))[1][0]
        weights = np.maximum(np.exp(tilts - tilts.max()), _STEP**3)
        yield weights / weights.sum()
        # A quadratic is known exactly from its values at 0, at the basis vectors and at their sums.
        basis = np.vstack([np.zeros(count), np.eye(count)])
        values = self._objective((basis[:, None] + basis).reshape(-1, count)).reshape(count + 1, count + 1)
        curvature = values[1:, 1:] - values[0, 1:] - values[1:, :1] + values[0, 0]
        if np.isfinite(curvature).all():
            yield from np.linalg.eigh(curvature)[1].T[[0, -1]]
            stationary = -np.linalg.pinv(curvature) @ (values[0, 1:] - values[0, 0] - curvature.diagonal() / 2)
            left, sizes, right = np.linalg.svd(stationary.reshape(self.shape), full_matrices=False)
            yield from ((left[:, :k] * sizes[:k] @ right[:k]).ravel() for k in range(1, len(sizes) + 1))

    def _onto(self, constraint: _Constraint, points: Array) -> Array:
        """Multiples of the points at which the first entry of the gap is 0, if it is a constant less a power."""
        at_zero, once, twice = (_entries(constraint.space, constraint.gap, k * points)[:, :1] for k in range(3))
        power = np.log2((twice - at_zero) / (once - at_zero))
        scaled: Array = points * (at_zero / (at_zero - once)) ** (1 / power)
        return np.vstack([scaled, scaled * (1 - _JUST_INSIDE[-1])])

    def _climbed(self, start: Array) -> Array:
        from scipy.linalg import qr  # SciPy is slow to load, and seldom needed.
        from scipy.optimize import minimize

        def everything(points: Array) -> Array:
            return np.hstack([-self._objective(points), *[_entries(c.space, c.gap, points) for c in self.constraints]])

        @lru_cache(maxsize=1)
        def at(point: bytes) -> tuple[Array, Array]:
            return self._slopes(everything, np.frombuffer(point))

        def part(rows: Array, kind: str) -> dict[str, object]:
            return {"type": kind, "fun": lambda x: at(x.tobytes())[0][rows], "jac": lambda x: at(x.tobytes())[1][rows]}

        widths = [_entries(c.space, c.gap, self.generic[None]).shape[1] for c in self.constraints]
        kinds = np.repeat([c.is_equation for c in self.constraints], widths).astype(bool)
        values, slopes = at(self.generic.tobytes())
        if len(values) != 1 + len(kinds) or not np.isfinite(slopes[1:]).all():
            return start
        # The solver fails on equations that repeat each other, as those of a symmetric matrix do.
        equations = 1 + np.flatnonzero(kinds)
        if len(equations):
            order = qr(slopes[equations].T, mode="r", pivoting=True)[1]
            rank = np.linalg.matrix_rank(slopes[equations], _STEP * np.linalg.norm(slopes[equations], 2))
            equations = equations[order[:rank]]
        size = np.nan_to_num(abs(slopes[0]).max()) or 1
        try:
            return minimize(
                lambda x: tuple(part[0] / size for part in at(x.tobytes())),
                start,
                jac=True,
                method="SLSQP",
                constraints=[
                    part(rows, kind)
                    for rows, kind in ((equations, "eq"), (1 + np.flatnonzero(~kinds), "ineq"))
                    if len(rows)
                ],
                options={"maxiter": Suprema.STEPS, "ftol": 1e-14},
            ).x
        except IndexError:  # A constraint had no value at any point of a batch.
            return start
