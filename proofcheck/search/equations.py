"""Rational solutions of any equations among the hypotheses: solve in floats, round, and leave the check to FLINT."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

import numpy as np
from flint import fmpq
from numpy.random import Generator

from proofcheck.numbers.certified import certified
from proofcheck.numbers.floats import Floats
from proofcheck.numbers.system import transposed
from proofcheck.numbers.values import Array
from proofcheck.ops import shape
from proofcheck.ops.symbols import member
from proofcheck.search.packing import Packing
from proofcheck.search.plans import reflections, stacked
from proofcheck.search.sizes import SizeSpace
from proofcheck.semantics.cost import within
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.instance import Instance, rationals, slots
from proofcheck.terms import ONE, Sizes, Term, size_value

MOST_UNKNOWNS = 60
_STEP, _SOLVED = 1e-6, 1e-11
_LARGEST_DENOMINATOR, _ROUNDING_WORK = 5000, 12_000


class _Unrounded(Floats):
    """Newton's method needs the small residuals that screening clears away."""

    noise = 0.0


Residual = Callable[[Array], Array]


def _newton(residual: Residual, points: Array, movable: Array, rounds: int) -> tuple[Array, Array, Array]:
    """Damped Gauss-Newton on all points at once. Returns them, which are solved, and their Jacobians."""
    count, size = points.shape
    offsets = np.vstack([np.zeros(size), _STEP * np.eye(size)])
    for step in range(rounds + 1):
        found = residual((points[:, None] + offsets).reshape(-1, size)).reshape(count, size + 1, -1)
        errors, slopes = found[:, 0], (found[:, 1:] - found[:, :1]) / _STEP * movable[:, :, None]
        lengths = abs(errors).max(axis=1)
        if step == rounds or (lengths < _SOLVED * 1e-2).all():
            break
        normal = slopes @ transposed(slopes)
        damping = 0.05 * np.minimum(lengths, 1) ** 2 + 1e-11 * (1 + abs(normal).max(axis=(1, 2)))
        move = np.linalg.solve(normal + damping[:, None, None] * np.eye(size), slopes @ errors[:, :, None])
        points = np.clip(points - move[:, :, 0], -1e4, 1e4)
    return points, lengths < _SOLVED, slopes


class Solver:
    """Names that start with a space are auxiliary: they are solved for, but need not be rational."""

    def __init__(self, vanishing: list[Term], sizes: Sizes, starts: dict[str, Array], rng: Generator) -> None:
        self.term, self.sizes, self.rng = stacked(vanishing), sizes, rng
        self.packing = Packing(starts)
        points = self.packing.pack(starts)
        points, solved, self.slopes = _newton(self._residual, points, np.ones(points.shape, dtype=bool), 30)
        self.points, self.slopes = points[solved], self.slopes[solved]

    def _residual(self, points: Array) -> Array:
        value = Evaluator(_Unrounded(), self.sizes, self.packing.unpack(points))(self.term)
        if value.data is None:
            return np.ones((len(points), 1))
        found = np.broadcast_to(value.data[:, :, 0], (len(points), value.data.shape[1]))
        return np.clip(found if value.state is None else found + 1e3 * value.state[:, None], -1e12, 1e12)

    def solutions(self) -> dict[str, Array]:
        return self.packing.unpack(self.points)

    def rounded(self) -> list[Instance]:
        """Pin one free coordinate after another to a plain value. What is then isolated is often rational."""
        rng, points, slopes = self.rng, self.points.copy(), self.slopes.copy()
        count, size = points.shape
        if not count:
            return []
        wanted = self.packing.pack({name: np.full((1, *s), name[0] != " ") for name, s in self.packing.shapes.items()})
        movable, refused = np.ones(points.shape, dtype=bool), np.zeros(points.shape)
        # Fifths and thirds lie on the small rational circles and spheres.
        rows, grids = np.arange(count), rng.choice([1, 1, 2, 3, 5, 5], count)
        for _ in within(_ROUNDING_WORK, range(size + size // 2)):
            _, values, right = np.linalg.svd(transposed(slopes))
            values = np.pad(values, ((0, 0), (0, size - values.shape[1])))
            freedom = ((values < 1e-4 * (1e-2 + values[:, :1]))[:, :, None] * right**2).sum(axis=1)
            open_ = movable & (freedom > 1e-3) & (refused < 2) & (wanted > 0)
            if not open_.any():
                break
            merit = rng.random(points.shape) + 1.5 * (abs(points - np.rint(points)) < 1e-3) - refused
            chosen = np.where(open_, merit, -np.inf).argmax(axis=1)
            current, again = points[rows, chosen], refused[rows, chosen] > 0
            grid = np.where(again, 5, grids)
            plain = np.rint(current * grid) / grid
            trial, pinned = points.copy(), movable.copy()
            trial[rows, chosen], pinned[rows, chosen] = plain, False
            trial, solved, new_slopes = _newton(self._residual, trial, pinned, 9)
            solved &= open_.any(axis=1)
            points[solved], movable[solved], slopes[solved] = trial[solved], pinned[solved], new_slopes[solved]
            refused[rows, chosen] += ~solved
        return [found for point in points if (found := self._rational(point[None]))]

    def _rational(self, point: Array) -> Instance | None:
        values = {name: array[0] for name, array in self.packing.unpack(point).items() if name[0] != " "}
        plain = {name: np.frompyfunc(plainest, 1, 1)(array) for name, array in values.items()}
        if any(entry is None for array in plain.values() for entry in array.flat):
            return None
        return Instance(dict(self.sizes), {name: rationals(array) for name, array in plain.items()})


def plainest(value: float) -> Fraction | None:
    """A double root is known to half the digits, so a very plain fraction may be further off."""
    for denominator, tolerance in ((12, 2e-5), (_LARGEST_DENOMINATOR, 2e-10)):
        fraction = Fraction(value).limit_denominator(denominator)
        if abs(fraction - value) <= tolerance:
            return fraction
    return None


def direct_sum(first: Instance, second: Instance, space: SizeSpace) -> Instance | None:
    """Two solutions side by side on the diagonal, as a solution at sizes too large to solve at."""
    kept = {*space.depths, *space.indices}
    kept |= {size.data for symbol in space.symbols if symbol.op == "family" for size in symbol.args[0].free}
    if first.sizes.keys() != second.sizes.keys() or first.values.keys() != second.values.keys():
        return None
    sizes = {name: value + second.sizes[name] * (name not in kept) for name, value in first.sizes.items()}
    values = {}
    for name, (height, width) in slots(space.symbols, sizes).items() if space.allows(sizes) else ():
        a, b = first.values[name], second.values[name]
        if height < b.shape[0] or width < b.shape[1]:
            return None
        values[name] = np.full((height, width), fmpq(0))
        values[name][height - b.shape[0] :, width - b.shape[1] :] = b
        values[name][: a.shape[0], : a.shape[1]] = a
    return Instance(sizes, values) if values else None


def disguises(instance: Instance, symbols: list[Term], rng: Generator, count: int) -> list[Instance]:
    """The instance in other bases and at other scales. Many equations survive that, and it makes sparse solutions dense."""
    sides = {symbol.data: shape(symbol) for symbol in symbols if symbol.op == "var"}
    for symbol in symbols:
        if symbol.op in ("family", "chain"):
            layers = range(1, size_value(symbol.args[0], instance.sizes) + 1)
            sides |= {f"{symbol.data}[{k}]": shape(member(symbol, k)) for k in layers}
    found = []
    with certified(20) as system:
        assert reflections.value

        for _ in range(count):
            bases: dict[object, tuple[Array, Array]] = {}
            skew, by_value = rng.random() < 0.35, rng.random() < 0.3
            factor = fmpq(*map(int, rng.choice([(1, 1), (1, 1), (1, 1), (2, 1), (1, 2), (-3, 2), (16, 1), (1, 16)])))
            values = {}
            for name, matrix in instance.values.items():
                keys = [
                    size if by_value or side is ONE else side
                    for side, size in zip(sides[name], matrix.shape, strict=True)
                ]
                for key, size in zip(keys, matrix.shape, strict=True):
                    if key not in bases:
                        integers = rng.integers(-2, 3, (1, size, size)) * (size > 1)
                        if skew:
                            identity = np.eye(size, dtype=int)
                            basis = rationals(
                                ((np.triu(integers, 1) + identity) @ (np.tril(integers, -1) + identity)).tolist()
                            )
                            bases[key] = basis, system.solve(basis, system.eye(size))
                        else:
                            basis = reflections.value(system, rationals(integers[:, :, : 2 + size // 4].tolist()))
                            bases[key] = basis, transposed(basis)
                values[name] = (
                    system.matmul(system.matmul(bases[keys[0]][0], matrix[None]), bases[keys[1]][1])[0] * factor
                )
            found.append(Instance(instance.sizes, values))
    return found
