"""What follows for a function that is written out, from what its summands can say of themselves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from proofcheck.core.meaning.algebra import inv
from proofcheck.core.meaning.arithmetic import eye, hadamard, total
from proofcheck.core.meaning.calculus import grad, hessian, jacobian
from proofcheck.core.meaning.entrywise import abs_, fro, maximum, sign, sqrt
from proofcheck.core.meaning.functions import argument_shapes
from proofcheck.core.meaning.indexed import sum_
from proofcheck.core.meaning.logic import eq, for_all, le, psd_form, where
from proofcheck.core.meaning.spectra import sigma_max
from proofcheck.core.meaning.structure import entry
from proofcheck.core.signature import columns, is_scalar, lower, rows, shape, unfold
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import index, var
from proofcheck.core.terms import ONE, ZERO, Term, bind, fresh, instantiate, substitute
from proofcheck.semantics.models.model import SEPARATOR, Bound, Curve, Lever, Unfit, clipped, full, squares
from proofcheck.semantics.models.quadratic import at_zero, column, is_polynomial, split


class _Length(Curve):
    has_kinks = True

    def slope(self, u: Term) -> Term:
        return u / (fro(u) + 1 - sign(fro(u)))

    def nearest_subgradient(self, u: Term, g: Term) -> Term:
        return self.slope(u) + (1 - sign(fro(u))) * (g / maximum(fro(g), 1))

    def least_curvature(self) -> Bound:
        return Bound(ZERO)

    def steepness(self) -> Bound:
        return Bound(ONE)

    def prox(self, u: Term, step: Term) -> Term:
        """Also for a step of 0, as a factor of 0 gives."""
        return maximum(fro(u) - step, 0) * self.slope(u)


@dataclass
class _SumOfSizes(Curve):
    count: Term
    has_kinks = True

    def slope(self, u: Term) -> Term:
        return sign(u)

    def nearest_subgradient(self, u: Term, g: Term) -> Term:
        return sign(u) + hadamard(full(1, u) - squares(sign(u)), clipped(g, -1, 1))

    def least_curvature(self) -> Bound:
        return Bound(ZERO)

    def steepness(self) -> Bound:
        return Bound(sqrt(self.count))

    def prox(self, u: Term, step: Term) -> Term:
        return u - clipped(u, -step, step)


@dataclass
class _Composed(Curve):
    """A function of `matrix @ u + shift`. Without a matrix, of `u + shift`."""

    outer: Curve
    matrix: Term | None
    shift: Term

    def __post_init__(self) -> None:
        self.has_kinks = self.outer.has_kinks

    def _inner(self, u: Term) -> Term:
        return (u if self.matrix is None else self.matrix @ u) + self.shift

    def _stretched(self, bound: Bound) -> Bound:
        if self.matrix is None:
            return bound
        return Bound(maximum(bound.value, 0) * (sigma_max(self.matrix) * sigma_max(self.matrix)), bound.conditions)

    def slope(self, u: Term) -> Term:
        slope = self.outer.slope(self._inner(u))
        return slope if self.matrix is None else self.matrix.T @ slope

    def nearest_subgradient(self, u: Term, g: Term) -> Term:
        return self.outer.nearest_subgradient(self._inner(u), g) if self.matrix is None else self.slope(u)

    def least_curvature(self) -> Bound:
        if self.matrix is None:
            return self.outer.least_curvature()
        return Bound(ZERO, tuple(self.outer.bends_at_least(ZERO)))

    def greatest_curvature(self) -> Bound:
        return self._stretched(self.outer.greatest_curvature())

    def steepness(self) -> Bound:
        bound = self.outer.steepness()
        return bound if self.matrix is None else Bound(bound.value * sigma_max(self.matrix), bound.conditions)

    def prox(self, u: Term, step: Term) -> Term:
        if self.matrix is not None:
            raise Unfit("the proximal map of a function after a matrix has no formula")
        return self.outer.prox(self._inner(u), step) - self.shift

    def lever(self) -> Lever | None:
        return self.outer.lever() if self.matrix is None else None


@dataclass
class _Scaled(Curve):
    """Its bounds need the factor not to be negative. A minus sign is `negated`."""

    curve: Curve
    factor: Term
    negated: bool

    def __post_init__(self) -> None:
        self.has_kinks = self.curve.has_kinks
        self._signed = -self.factor if self.negated else self.factor

    def _times(self, bound: Bound) -> Bound:
        sign_known = self.factor.op == "number" and self.factor.data >= 0
        return Bound(self._signed * bound.value, bound.conditions + (() if sign_known else (le(0, self.factor),)))

    def slope(self, u: Term) -> Term:
        return self._signed * self.curve.slope(u)

    def nearest_subgradient(self, u: Term, g: Term) -> Term:
        divisor = self._signed + 1 - abs_(sign(self.factor))  # Any will do for a factor of 0.
        return self._signed * self.curve.nearest_subgradient(u, g / divisor)

    def least_curvature(self) -> Bound:
        return self._times(self.curve.greatest_curvature() if self.negated else self.curve.least_curvature())

    def greatest_curvature(self) -> Bound:
        return self._times(self.curve.least_curvature() if self.negated else self.curve.greatest_curvature())

    def steepness(self) -> Bound:
        bound = self.curve.steepness()
        return Bound(abs_(self.factor) * bound.value, bound.conditions)

    def prox(self, u: Term, step: Term) -> Term:
        if self.negated:
            raise Unfit("the proximal map of a negated function has no formula")
        return self.curve.prox(u, self.factor * step)

    def lever(self) -> Lever | None:
        lever = self.curve.lever()
        return lever and Lever(lever.parameter, self._signed * lever.factor)


@dataclass
class _OverIndex(Curve):
    """The sum over an index that no other term mentions."""

    curve: Curve
    index: Term

    def _summed(self, bound: Bound) -> Bound:
        conditions = tuple(for_all(bind(self.index, condition)) for condition in bound.conditions)
        return Bound(sum_(bind(self.index, bound.value)), conditions)

    def slope(self, u: Term) -> Term:
        return sum_(bind(self.index, self.curve.slope(u)))

    def least_curvature(self) -> Bound:
        return self._summed(self.curve.least_curvature())

    def greatest_curvature(self) -> Bound:
        return self._summed(self.curve.greatest_curvature())

    def steepness(self) -> Bound:
        return self._summed(self.curve.steepness())

    def lever(self) -> Lever | None:
        lever = self.curve.lever()
        return lever and Lever(*[substitute(part, {self.index: self.index.args[0]}) for part in lever])


class _Sum(Curve):
    """Of curves, and of a polynomial in z of degree at most 2."""

    def __init__(self, curves: list[Curve], polynomial: Term, z: Term) -> None:
        self.curves = sorted(curves, key=lambda curve: curve.has_kinks)
        self.has_kinks = any(curve.has_kinks for curve in curves)
        self.tilt = at_zero(grad(polynomial, z), z)
        self.hessian = None if is_polynomial(polynomial, z, 1) else at_zero(hessian(polynomial, z), z)

    def _polynomial_slope(self, u: Term) -> Term:
        return self.tilt if self.hessian is None else self.hessian @ u + self.tilt

    def _added(self, bounds: list[Bound]) -> Bound:
        conditions = tuple(condition for bound in bounds for condition in bound.conditions)
        return Bound(total([ZERO, *[bound.value for bound in bounds]]), conditions)

    def _without_hessian(self, bounds: list[Bound]) -> Bound:
        if self.hessian is not None:
            raise Unfit("a quadratic inside a sum over an index has no scalar bound")
        return self._added(bounds)

    def slope(self, u: Term) -> Term:
        return total([self._polynomial_slope(u), *[curve.slope(u) for curve in self.curves]])

    def nearest_subgradient(self, u: Term, g: Term) -> Term:
        """The last summand, which has kinks if any has, makes up the difference."""
        others = total([self._polynomial_slope(u), *[curve.slope(u) for curve in self.curves[:-1]]])
        return others + self.curves[-1].nearest_subgradient(u, g - others) if self.curves else others

    def least_curvature(self) -> Bound:
        return self._without_hessian([curve.least_curvature() for curve in self.curves])

    def greatest_curvature(self) -> Bound:
        return self._without_hessian([curve.greatest_curvature() for curve in self.curves])

    def bends_at_least(self, mu: Term) -> list[Term]:
        if self.hessian is None:
            return super().bends_at_least(mu)
        least = self._added([curve.least_curvature() for curve in self.curves])
        return [*least.conditions, psd_form(self.hessian + (least.value - mu) * eye(rows(self.hessian)))]

    def bends_at_most(self, bound: Term) -> list[Term]:
        if self.hessian is None:
            return super().bends_at_most(bound)
        greatest = self._added([curve.greatest_curvature() for curve in self.curves])
        return [*greatest.conditions, psd_form((bound - greatest.value) * eye(rows(self.hessian)) - self.hessian)]

    def steepness(self) -> Bound:
        return self._without_hessian([Bound(fro(self.tilt)), *[curve.steepness() for curve in self.curves]])

    def prox(self, u: Term, step: Term) -> Term:
        pulled = u - step * self.tilt
        if not self.curves:
            return pulled if self.hessian is None else inv(eye(rows(u)) + step * self.hessian) @ pulled
        if len(self.curves) > 1:
            raise Unfit("the proximal map of a sum has no formula")
        if self.hessian is None:
            return self.curves[0].prox(pulled, step)
        # A multiple of the squared norm only shortens the step. With any other quadratic, this has no value.
        modulus = entry(self.hessian, 1, 1)
        shrinking = where(1 + step * modulus, eq(self.hessian, modulus * eye(rows(u))), le(0, modulus))
        return self.curves[0].prox(pulled / shrinking, step / shrinking)

    def lever(self) -> Lever | None:
        return next(filter(None, (curve.lever() for curve in self.curves)), None)


class Calculus:
    """`curve_of` gives the curve of an unknown function or of a member of a family; `opened` puts the models in."""

    def __init__(self, curve_of: Callable[[Term], Curve], opened: Callable[[Term], Term]) -> None:
        self.curve_of, self.opened = curve_of, opened

    def written_out(self, function: Term) -> Curve:
        """For a lowered `function_of` with scalar values. Raises `Unfit` at a summand that no rule covers."""
        (sides,) = argument_shapes(function)
        z = fresh(var(f"{SEPARATOR}z", canonical(sides[0] * sides[1]), ONE), function)
        return self._sum(instantiate(function.args[0], *split(z, sides)), z)

    def _sum(self, body: Term, z: Term) -> Curve:
        curves: list[Curve] = []
        polynomial = [ZERO]
        for factor, negated, core in _summands(body, z):
            factor = self.opened(factor)
            if is_polynomial(core, z, 2) or self._is_a_quadratic_after_a_map(core, z):
                polynomial.append((-factor if negated else factor) * self.opened(core))
            else:
                curves.append(_Scaled(self._curve(core, z), factor, negated))
        return _Sum(curves, total(polynomial), z)

    def _is_a_quadratic_after_a_map(self, term: Term, z: Term) -> bool:
        """Its own Hessian says more than the rule for a composition, which needs the outer function to be convex."""
        return term.op == "call" and not _is_whole(term.args[1:], z) and is_polynomial(self.opened(term), z, 2)

    def _curve(self, term: Term, z: Term) -> Curve:
        op, args = term.op, term.args
        if op == "call" and args[0].op in ("function", "nth_function"):
            return self._composed(self.curve_of(args[0]), args[1:], z)
        if op == "fro":
            return self._composed(_Length(), args, z)
        if op == "abs" or (op == "norm_1" and columns(args[0]) is ONE):
            return self._composed(_SumOfSizes(rows(args[0])), args, z)
        if op == "sum":
            own = index(f"{SEPARATOR}{term.depth}", *args[0].args[0].args)
            return _OverIndex(self._sum(instantiate(args[0], own), z), own)
        if op == "mean":
            return self._sum(lower(unfold(term)), z)
        raise Unfit(f"no rule gives the class of {op}")

    def _composed(self, outer: Curve, points: tuple[Term, ...], z: Term) -> Curve:
        if _is_whole(points, z):
            return outer
        inner = self.opened(column(*points))
        if not is_polynomial(inner, z, 1):
            raise Unfit("no rule gives the class of a function after one that is not affine")
        moving = [part for part in inner.args if z in part.free] if inner.op == "add" else []
        matrix = None if moving == [z] else at_zero(jacobian(inner, z), z)
        return _Composed(outer, matrix, at_zero(inner, z))


def _is_whole(points: tuple[Term, ...], z: Term) -> bool:
    """Whether stacking the points gives z."""
    return list(points) == split(z, *map(shape, points)) and shape(column(*points)) == shape(z)


def _summands(term: Term, z: Term, factor: Term = ONE, negated: bool = False) -> Iterator[tuple[Term, bool, Term]]:
    """Each with its constant factor, and whether it has a minus sign."""
    op, args = term.op, term.args
    if op == "add":
        for arg in args:
            yield from _summands(arg, z, factor, negated)
    elif op == "neg":
        yield from _summands(args[0], z, factor, not negated)
    elif op == "where" and all(z not in condition.free for condition in args[1:]):
        yield from _summands(args[0], z, where(factor, *args[1:]), negated)
    elif op == "div" and z not in args[1].free:
        yield from _summands(args[0], z, factor / args[1], negated)
    elif op == "mul" and is_scalar(args[1]) and (z in args[0].free) != (z in args[1].free):
        constant, rest = args if z in args[1].free else args[::-1]
        is_negative = constant.op == "neg" or (constant.op == "number" and constant.data < 0)
        size = (constant.args[0] if constant.op == "neg" else -constant) if is_negative else constant
        yield from _summands(rest, z, size if factor is ONE else factor * size, negated ^ is_negative)
    else:
        yield factor, negated, term
