"""Piecewise quadratic functions and piecewise linear maps. All their values are rational, and so is the prox."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from proofcheck.core.meaning.arithmetic import hadamard, inner, total, zeros_like
from proofcheck.core.meaning.entrywise import abs_, fro, maximum, reciprocal, sign
from proofcheck.core.meaning.logic import entries_nonnegative, eq, orthogonal
from proofcheck.core.meaning.structure import above, beside, entry, row_range
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import Term, node
from proofcheck.numbers.values import Array
from proofcheck.semantics.models.formulas import affine, combination, squared
from proofcheck.semantics.models.model import Bound, Lever, Model, clipped, full, least_entry, positive_part, squares
from proofcheck.semantics.models.smooth import Affine


class PiecewiseQuadratic(Model):
    """An affine function, plus a function of the distance along each of the rays that leave the anchor on the axes.

    The first rays point along the axes and the others against them. On a ray the slope starts at its `kink`, and then
    changes at three `curvatures` in turn, the first two over their `widths`. Huber's function and the sum of absolute
    values are of this kind. With the option `kinks=False` it is continuously differentiable. With
    `on_a_line=True` it stands for functions of one variable, whose minima need no convexity to be established.
    """

    kind = "piecewise quadratic"
    anchor: Term

    def __init__(self, symbol: Term, position: Term | None = None, **options: Any) -> None:
        super().__init__(symbol, position, **options)
        size, rays = self.inputs, 2 * self.inputs
        self.has_kinks = bool(options.get("kinks"))
        self.derivatives = 0 if self.has_kinks else 1
        self.anchor, self.axes = self.parameter("anchor", size), self.parameter("axes", size, size)
        self.offset, self.tilt = self.parameter("offset", 1), self.parameter("tilt", size)
        self.curvatures = [self.parameter(f"curvature_{k}", rays) for k in (1, 2, 3)]
        self.widths = [self.parameter(f"width_{k}", rays) for k in (1, 2)]
        self.kinks = [self.parameter("kink", rays)] if self.has_kinks else []
        self._rays = beside(self.axes, -self.axes)

    def parameters(self) -> list[Term]:
        return [self.anchor, self.axes, self.offset, self.tilt, *self.curvatures, *self.widths, *self.kinks]

    def conditions(self) -> list[Term]:
        return [orthogonal(self.axes), *map(entries_nonnegative, (*self.widths, *self.kinks))]

    # Along the rays.

    def _signed_distances(self, u: Term) -> Term:
        return self._rays.T @ (u - self.anchor)

    def _knots(self) -> list[Term]:
        return [self.widths[0], self.widths[0] + self.widths[1]]

    def _bends(self, distances: Term) -> list[tuple[Term, Term]]:
        """Each change of curvature, with the distances beyond the place where it happens."""
        first, second, third = self.curvatures
        beyond = [distances, *[distances - knot for knot in self._knots()]]
        return list(zip((first, second - first, third - second), map(positive_part, beyond), strict=True))

    def _rise(self, distances: Term) -> Term:
        bent = total([hadamard(change, squares(beyond)) for change, beyond in self._bends(distances)]) / 2
        return total([bent, *[hadamard(kink, positive_part(distances)) for kink in self.kinks]])

    def _slopes_at_knots(self) -> list[Term]:
        """Without the kinks."""
        first, second = (hadamard(*pair) for pair in zip(self.curvatures, self.widths, strict=False))
        return [first, first + second]

    def _halves(self, along_rays: Term) -> tuple[Term, Term]:
        size = self.inputs
        return row_range(along_rays, 1, size), row_range(along_rays, canonical(size + 1), canonical(2 * size))

    def _kinks_at(self, u: Term) -> Term:
        """Those that the point lies on, and 0 for the others."""
        signs = sign(self._signed_distances(u))
        return hadamard(self.kinks[0], full(1, signs) - squares(signs))

    # The answers.

    def value(self, u: Term) -> Term:
        rise = self._rise(self._signed_distances(u))
        return self.offset + inner(self.tilt, u - self.anchor) + inner(full(1, rise), rise)

    def slope(self, u: Term) -> Term:
        distances = self._signed_distances(u)
        jumps = [hadamard(kink, positive_part(sign(distances))) for kink in self.kinks]
        return self.tilt + self._rays @ total([*[hadamard(*bend) for bend in self._bends(distances)], *jumps])

    def is_smooth_at(self, u: Term) -> list[Term]:
        return [eq(self._kinks_at(u), zeros_like(kink)) for kink in self.kinks]

    def least_curvature(self) -> Bound:
        return Bound(least_entry(above(*self.curvatures)))

    def greatest_curvature(self) -> Bound:
        no_kinks = tuple(eq(kink, zeros_like(kink)) for kink in self.kinks)
        return Bound(-least_entry(-above(*self.curvatures)), no_kinks)

    def steepness(self) -> Bound:
        """If the last pieces are straight, the slope along an axis is steepest at a knot or beside the anchor."""
        start = total([self._rays.T @ self.tilt, *self.kinks])
        first, second = (abs_(start + gain) for gain in self._slopes_at_knots())
        steepest = maximum(*self._halves(maximum(abs_(start), maximum(first, second))))
        return Bound(fro(steepest), (eq(self.curvatures[-1], zeros_like(start)),))

    def nearest_subgradient(self, u: Term, g: Term) -> Term:
        if not self.has_kinks:
            return self.slope(u)
        along, against = self._halves(self._kinks_at(u))
        return self.slope(u) + self.axes @ clipped(self.axes.T @ (g - self.slope(u)), -against, along)

    def is_lowest_at(self, u: Term) -> list[Term]:
        """No ray falls below its start. The first piece rises. So the second either rises too or is concave, and is
        lowest at an end. The third is a parabola, which falls by its slope squared over twice its curvature."""
        first, _, last = self.curvatures
        height = self._rise(self._knots()[1])
        falling = positive_part(-total([self._slopes_at_knots()[1], *self.kinks]))
        stays_up = [first, last, height, 2 * hadamard(last, height) - squares(falling)]
        level = eq(self.tilt, zeros_like(self.tilt))
        return [level, entries_nonnegative(above(*stays_up)), eq(self.value(u), self.offset)]

    def prox(self, u: Term, step: Term) -> Term:
        """On a ray, the inverse of the piecewise linear map from a distance p to p + step * slope(p)."""
        pulled = self._signed_distances(u - step * self.tilt)
        pulled = total([pulled, *[-(step * kink) for kink in self.kinks]])
        first, second, third = (reciprocal(full(1, pulled) + step * each) for each in self.curvatures)
        images = [knot + step * slope for knot, slope in zip(self._knots(), self._slopes_at_knots(), strict=True)]
        beyond = [pulled, *[pulled - image for image in images]]
        changes = (first, second - first, third - second)
        parts = [hadamard(change, positive_part(each)) for change, each in zip(changes, beyond, strict=True)]
        return self.anchor + self._rays @ total(parts)

    def breakpoints(self) -> list[Term]:
        directions = self._rays.T @ full(1, self.anchor)
        return [self.anchor, *[full(entry(self.anchor, 1, 1), w) + hadamard(directions, w) for w in self._knots()]]

    def lever(self) -> Lever:
        return Lever(self.tilt)

    def formulas(self, numbers: Mapping[str, Array], u: list[Term]) -> list[Term]:
        anchor, axes, tilt = numbers["anchor"][:, 0], numbers["axes"], numbers["tilt"][:, 0]
        parts = []
        for k, axis in enumerate(axes.T):
            sides = [(k, axis), (k + len(u), -axis)]
            first = [numbers["curvature_1"][ray, 0] for ray, _ in sides]
            shared = first[0] if first[0] == first[1] else 0
            parts.append((shared / 2 if shared else 0, squared(affine(axis, u, -axis @ anchor))))
            for ray, direction in sides:
                knot, before = direction @ anchor, shared
                if self.has_kinks:
                    parts.append((numbers["kink"][ray, 0], node("relu", affine(direction, u, -knot))))
                for piece in (1, 2, 3):
                    curvature = numbers[f"curvature_{piece}"][ray, 0]
                    parts.append(((curvature - before) / 2, squared(node("relu", affine(direction, u, -knot)))))
                    knot, before = knot + (numbers[f"width_{piece}"][ray, 0] if piece < 3 else 0), curvature
        return [combination([*parts, *zip(tilt, u, strict=True)], numbers["offset"][0, 0] - tilt @ anchor)]


class Folded(Affine):
    """An affine map after a fold along each axis: beyond the anchor, a coordinate is multiplied by its `fold`."""

    kind = "piecewise linear"
    derivatives = 0
    has_kinks = True

    def __init__(self, symbol: Term, position: Term | None = None, **options: Any) -> None:
        super().__init__(symbol, position, **options)
        self.axes, self.fold = self.parameter("axes", self.inputs, self.inputs), self.parameter("fold", self.inputs)

    def parameters(self) -> list[Term]:
        return [*super().parameters(), self.axes, self.fold]

    def conditions(self) -> list[Term]:
        """So the fold is nonexpansive, and the Lipschitz constant is at most that of the matrix."""
        return [orthogonal(self.axes), entries_nonnegative(full(1, self.fold) - abs_(self.fold))]

    def secant_bounds(self) -> tuple[Bound, Bound]:
        """In either order."""
        plain = entry(self.matrix, 1, 1)
        return Bound(plain), Bound(plain * entry(self.fold, 1, 1))

    def breakpoints(self) -> list[Term]:
        return [self.anchor]

    def value(self, u: Term) -> Term:
        beyond = positive_part(self.axes.T @ (u - self.anchor))
        return super().value(u + self.axes @ hadamard(self.fold - full(1, self.fold), beyond))

    def formulas(self, numbers: Mapping[str, Array], u: list[Term]) -> list[Term]:
        anchor, matrix, axes = numbers["anchor"][:, 0], numbers["matrix"], numbers["axes"]
        folds = [node("relu", affine(axis, u, -axis @ anchor)) for axis in axes.T]
        weights = (matrix @ axes) * (numbers["fold"][:, 0] - 1)
        constants = numbers["offset"][:, 0] - matrix @ anchor
        return [affine([*matrix[k], *weights[k]], [*u, *folds], constants[k]) for k in range(len(matrix))]
