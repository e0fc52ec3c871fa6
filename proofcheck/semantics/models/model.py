"""What a function or a set can say of itself. Points and values are columns, with all arguments stacked.

Every answer is a term, so the evaluator computes it in each number system. A list of statements is a sufficient
condition: where they all hold, so does the property. An answer that a model cannot give raises `Unfit`.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from typing import Any, ClassVar, NamedTuple

import numpy as np

from proofcheck.core.meaning.arithmetic import hadamard, ones, total, zeros
from proofcheck.core.meaning.entrywise import maximum, minimum
from proofcheck.core.meaning.functions import argument_shapes
from proofcheck.core.meaning.logic import eq, le
from proofcheck.core.signature import Op, Unsupported, scalar, shape
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import member, var
from proofcheck.core.terms import ONE, ZERO, Operand, Term, node
from proofcheck.numbers.system import System
from proofcheck.numbers.values import TRUE, Array, Value
from proofcheck.ops.entrywise import extreme
from proofcheck.ops.registry import carried, implement

SEPARATOR = "·"
"""Between the name of a function and that of its parameter. A claim with it in a name of its own gets no model."""
MODELS: dict[str, type[Model]] = {}


class Unfit(Unsupported):
    """This model cannot serve in this claim. Another may."""


def is_parameter(name: str) -> bool:
    """Whether a symbol or a slot belongs to a model, and not to the claim."""
    return SEPARATOR in name


class Bound(NamedTuple):
    value: Term
    conditions: tuple[Term, ...] = ()
    """Under which it is one."""


class Lever(NamedTuple):
    """A parameter that shifts a result: adding d to it adds `factor * d`."""

    parameter: Term
    factor: Term = ONE


class Curve:
    """A function that is finite on the whole space. Curvatures and slopes are those of one with scalar values."""

    has_kinks = False
    anchor: Term | None = None
    """A parameter that moves the whole function or set. Its kinks lie there, and its lowest point if it is level."""

    def value(self, u: Term) -> Term:
        raise Unfit("it has no formula")

    def slope(self, u: Term) -> Term:
        """The gradient; at a kink, a subgradient."""
        raise Unfit("its gradient has no formula")

    def is_smooth_at(self, u: Term) -> list[Term]:
        return []

    def least_curvature(self) -> Bound:
        """A number mu for which `f - mu / 2 * norm(u) ** 2` is convex."""
        raise Unfit("its curvature has no known lower bound")

    def greatest_curvature(self) -> Bound:
        """A number L for which `f - L / 2 * norm(u) ** 2` is concave."""
        raise Unfit("its curvature has no known upper bound")

    def bends_at_least(self, mu: Term) -> list[Term]:
        least = self.least_curvature()
        return [*least.conditions, le(mu, least.value)]

    def bends_at_most(self, bound: Term) -> list[Term]:
        greatest = self.greatest_curvature()
        return [*greatest.conditions, le(greatest.value, bound)]

    def secant_bounds(self) -> tuple[Bound, Bound]:
        """In one variable: on the difference quotients of its gradient, or of a map itself."""
        return self.least_curvature(), self.greatest_curvature()

    def twist(self) -> Term:
        """A Lipschitz constant of the Hessian."""
        raise Unfit("its Hessian has no known Lipschitz constant")

    def steepness(self) -> Bound:
        """A Lipschitz constant."""
        raise Unfit("it has no known Lipschitz constant")

    def is_lipschitz(self, constant: Term) -> list[Term]:
        steepness = self.steepness()
        return [*steepness.conditions, le(steepness.value, constant)]

    def nearest_subgradient(self, u: Term, g: Term) -> Term:
        """Some subgradient at u, and g itself if possible. It is a local one unless the function is convex."""
        return self.slope(u)

    def has_subgradient(self, g: Term, u: Term) -> list[Term]:
        return [*self.bends_at_least(ZERO), eq(self.nearest_subgradient(u, g), g)]

    def is_lowest_at(self, u: Term) -> list[Term]:
        """Without relying on convexity, if the model can."""
        return self.has_subgradient(zeros(*shape(u)), u)

    def prox(self, u: Term, step: Term) -> Term:
        """Right if `bends_at_least(0)` holds and the step is positive."""
        raise Unfit("its proximal map has no formula")

    def lever(self) -> Lever | None:
        """One that shifts the gradient everywhere."""
        return None


class Model(Curve):
    """A family of functions or of sets, for one symbol. A subclass with a `kind` of its own is registered under it."""

    kind: ClassVar[str]
    derivatives = 0
    """How many continuous ones its functions are sure to have."""

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            MODELS[cls.kind] = cls

    def __init__(self, symbol: Term, position: Term | None = None, **options: Any) -> None:
        """The position picks one of a family of functions. The options are plain JSON, and are stored."""
        self.symbol, self.position, self.options = symbol, position, options
        shapes = [(symbol.args[0], symbol.args[1])] if symbol.op == "set" else argument_shapes(symbol)
        self.inputs = canonical(total([height * width for height, width in shapes]))
        self.outputs = canonical(Term.__mul__(*shape(symbol)))

    def at(self, position: Term) -> Model:
        return type(self)(self.symbol, position, **self.options)

    def parameter(self, name: str, height: Term | int, width: Term | int = 1) -> Term:
        sides = [canonical(ZERO + side) for side in (height, width)]
        whole = f"{self.symbol.data}{SEPARATOR}{name}"
        if self.symbol.op != "functions":
            return var(whole, *sides)
        return member(node("family", self.symbol.args[0], *sides, data=whole), self.position or ONE)

    def parameters(self) -> list[Term]:
        """All that its terms may mention."""
        raise NotImplementedError

    def conditions(self) -> list[Term]:
        """What the parameters must meet for the other answers to be right."""
        return []

    def breakpoints(self) -> list[Term]:
        """In one variable: columns of the points at which its pieces meet."""
        return []

    def formulas(self, numbers: Mapping[str, Array], u: list[Term]) -> list[Term]:
        """For a reader, from the parameters by name and the entries of the point: a term for each entry of the value,
        or the statements that describe a set."""
        raise NotImplementedError

    # Sets.

    def project(self, u: Term) -> Term:
        raise Unfit("it is no set")

    def contains(self, u: Term) -> Term:
        """Necessary as well as sufficient."""
        return eq(self.project(u), u)


# Small terms that the models share.


def full(value: Operand, like: Term) -> Term:
    return value * ones(*shape(like))


def squares(a: Term) -> Term:
    return hadamard(a, a)


def positive_part(a: Term) -> Term:
    return maximum(a, 0)


def clipped(a: Term, low: Operand, high: Operand) -> Term:
    return minimum(maximum(a, low), high)


def _least_entry(system: System, a: Array) -> Array:
    if a.dtype != object:
        return a.min(axis=1, keepdims=True)
    return reduce(lambda low, row: extreme(-1, system, low, a[:, row : row + 1]), range(1, a.shape[1]), a[:, :1])


least_entry = Op("least_entry", internal=True, shape=scalar)
"""Of a column."""
implement("least_entry", value=_least_entry, magnitude=carried, numpy="np.min(<0>)")


def always_true(name: str) -> Op:
    """A statement whose arguments are only there to be read."""
    op = Op(name, "matrix*", sort="statement", internal=True)
    implement(name, evaluate=lambda evaluate, term: Value(np.array([TRUE])), numpy="True")
    return op


mentions = always_true("mentions")
