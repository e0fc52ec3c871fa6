"""Explicit functions and sets for the kernel's terms. Their classes are known by construction, not by any axiom."""

from dataclasses import dataclass

import numpy as np
from kernel_oracle import World

from proofcheck.core.kernel.axioms import LATER_AXIOMS
from proofcheck.lemmas.scripts import lemmas

SCALARS = (-1, 0, 0.5, 1, 2)


def is_about_functions(name):
    return name in LATER_AXIOMS["function_axioms"].split() or (
        name in lemmas() and lemmas()[name].family == "functions"
    )


@dataclass
class Separable:
    """The sum over the entries u of `square / 2 * u**2 + tilt * u + kink * abs(u) + bend * huber(u)`."""

    square: float
    tilt: float
    kink: float
    bend: float
    entries: int

    def value(self, u):
        huber = np.where(np.abs(u) <= 1, u**2 / 2, np.abs(u) - 1 / 2)
        return np.sum(self.square / 2 * u**2 + self.tilt * u + self.kink * np.abs(u) + self.bend * huber)

    def smooth_slope(self, u):
        return self.square * u + self.tilt + self.bend * np.clip(u, -1, 1)

    def gradient(self, u):
        return self.smooth_slope(u) if self.differentiable() else 0 * u

    def subgradient(self, u):
        slope = self.smooth_slope(u)
        shortest = np.where(u == 0, slope - np.clip(slope, -self.kink, self.kink), slope + self.kink * np.sign(u))
        return shortest if self.convex() else 0 * u

    def prox(self, u, step):
        """The best of the stationary points of all pieces, and of the kink."""
        if not self.convex() or step <= 0:
            return 0 * u

        def best(v):
            pieces = [(self.square + self.bend, side * self.kink) for side in (1, -1)]
            pieces += [(self.square, side * (self.kink + self.bend)) for side in (1, -1)]
            found = [(v - step * (self.tilt + slope)) / (1 + step * curvature) for curvature, slope in pieces]
            return min([0.0, *found], key=lambda y: self.value(y) + (y - v) ** 2 / (2 * step))

        return np.array([best(v) for v in u.flat]).reshape(u.shape)

    def differentiable(self):
        return not (self.kink and self.entries)

    def convex(self):
        return self.strongly_convex(0)

    def strongly_convex(self, mu):
        return mu >= 0 and (not self.entries or (self.kink >= 0 and min(self.square, self.square + self.bend) >= mu))

    def smooth(self, constant):
        return not self.entries or (not self.kink and max(abs(self.square), abs(self.square + self.bend)) <= constant)

    def lipschitz(self, constant):
        steepest = abs(self.tilt) + max(abs(self.kink), abs(self.kink + self.bend))
        return not self.entries or (not self.square and steepest * self.entries**0.5 <= constant)


@dataclass
class Layer:
    """`weights @ tanh(u)`."""

    weights: np.ndarray

    def value(self, u):
        return self.weights @ np.tanh(u)

    def gradient(self, u):
        return self.weights / np.cosh(u.T) ** 2

    def differentiable(self):
        return True


@dataclass
class Region:
    """A ball or a box about a point with equal entries. It may be that point alone."""

    center: float
    radius: float
    is_ball: bool

    def project(self, u):
        offset = u - self.center
        if self.is_ball and np.linalg.norm(offset) > self.radius:
            return self.center + offset * self.radius / np.linalg.norm(offset)
        return u if self.is_ball else self.center + np.clip(offset, -self.radius, self.radius)


class FunctionWorld(World):
    """A statement about all points is tried at `points`, and one about all scalars at `SCALARS`."""

    def __init__(self, values, points):
        super().__init__(0, values)
        self.points = points

    def with_value(self, symbol, value):
        return FunctionWorld(self.values | {symbol: value}, self.points)

    def compute(self, term):
        if term.op == "call_on_entries":
            return np.vectorize(self.values[term.args[0]].value, otypes=[float])(self(term.args[1]))
        if term.op not in ("call", "project", "prox", "some_subgradient"):
            return super().compute(term)
        owner, point, *step = term.args
        if owner.op in ("gradient_of", "jacobian_of"):
            return self.values[owner.args[0]].gradient(self(point))
        method = {"call": "value", "some_subgradient": "subgradient"}.get(term.op, term.op)
        return getattr(self.values[owner], method)(self(point), *[self(each).item() for each in step])

    def holds(self, formula):
        op, args = formula.op, formula.args
        if op == "lipschitz" and args[0].op == "gradient_of":
            model = self.values[args[0].args[0]]
            return model.smooth(self(args[1]).item()) if model.differentiable() else self(args[1]).item() >= 0
        if op in ("differentiable", "convex", "strongly_convex", "smooth", "lipschitz"):
            return getattr(self.values[args[0]], op)(*[self(constant).item() for constant in args[1:]])
        if op == "for_all":
            symbol, body = args[0].args
            values = SCALARS if symbol.data.startswith(("r", "theta")) else self.points
            return all(self.with_value(symbol, value).holds(body) for value in values)
        return super().holds(formula)
