"""Models with derivatives of every order: quadratics and affine maps, and both with bumps that make them generic."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from proofcheck.core.meaning.arithmetic import eye, hadamard, inner, ones, zeros_like
from proofcheck.core.meaning.entrywise import abs_, fro, reciprocal, sqrt
from proofcheck.core.meaning.logic import eq, le, orthogonal, psd_form
from proofcheck.core.meaning.spectra import sigma_max
from proofcheck.core.signature import columns
from proofcheck.core.terms import ONE, ZERO, Term
from proofcheck.numbers.values import Array
from proofcheck.semantics.models.formulas import affine, combination, squared
from proofcheck.semantics.models.model import Bound, Lever, Model, Unfit, full, least_entry, squares

_EVERY_ORDER = 1000
_BUMPS = 2
_STEEPEST_BUMP, _SHARPEST_BUMP, _MOST_TWISTED_BUMP = Fraction(2, 3), 2, Fraction(47, 10)
"""Bounds on the size of the first three derivatives of 1 / (1 + w ** 2)."""


class Quadratic(Model):
    """With a `curvature` along each of its orthonormal `axes`."""

    kind = "quadratic"
    anchor: Term
    derivatives = _EVERY_ORDER

    def __init__(self, symbol: Term, position: Term | None = None, **options: Any) -> None:
        super().__init__(symbol, position, **options)
        size = self.inputs
        self.anchor, self.axes = self.parameter("anchor", size), self.parameter("axes", size, size)
        self.offset, self.tilt = self.parameter("offset", 1), self.parameter("tilt", size)
        self.curvature = self.parameter("curvature", size)

    def parameters(self) -> list[Term]:
        return [self.anchor, self.axes, self.offset, self.tilt, self.curvature]

    def conditions(self) -> list[Term]:
        return [orthogonal(self.axes)]

    def value(self, u: Term) -> Term:
        shift = u - self.anchor
        return self.offset + inner(self.tilt, shift) + inner(self.curvature, squares(self.axes.T @ shift)) / 2

    def slope(self, u: Term) -> Term:
        return self.tilt + self.axes @ hadamard(self.curvature, self.axes.T @ (u - self.anchor))

    def least_curvature(self) -> Bound:
        return Bound(least_entry(self.curvature))

    def greatest_curvature(self) -> Bound:
        return Bound(-least_entry(-self.curvature))

    def twist(self) -> Term:
        return ZERO

    def steepness(self) -> Bound:
        return Bound(fro(self.tilt), (eq(self.curvature, zeros_like(self.curvature)),))

    def prox(self, u: Term, step: Term) -> Term:
        shrinking = reciprocal(full(1, self.curvature) + step * self.curvature)
        return self.anchor + self.axes @ hadamard(shrinking, self.axes.T @ (u - self.anchor - step * self.tilt))

    def lever(self) -> Lever:
        return Lever(self.tilt)

    def formulas(self, numbers: Mapping[str, Array], u: list[Term]) -> list[Term]:
        return [combination(*self._summands(numbers, u))]

    def _summands(self, numbers: Mapping[str, Array], u: list[Term]) -> tuple[list[tuple[Any, Term]], Any]:
        anchor, tilt = numbers["anchor"][:, 0], numbers["tilt"][:, 0]
        along = [squared(affine(axis, u, -axis @ anchor)) for axis in numbers["axes"].T]
        parts = [*zip(numbers["curvature"][:, 0] / 2, along, strict=True), *zip(tilt, u, strict=True)]
        return parts, numbers["offset"][0, 0] - tilt @ anchor


class Affine(Model):
    kind = "affine"
    anchor: Term
    derivatives = _EVERY_ORDER

    def __init__(self, symbol: Term, position: Term | None = None, **options: Any) -> None:
        super().__init__(symbol, position, **options)
        self.anchor, self.offset = self.parameter("anchor", self.inputs), self.parameter("offset", self.outputs)
        self.matrix = self.parameter("matrix", self.outputs, self.inputs)

    def parameters(self) -> list[Term]:
        return [self.anchor, self.offset, self.matrix]

    def value(self, u: Term) -> Term:
        return self.offset + self.matrix @ (u - self.anchor)

    def steepness(self) -> Bound:
        return Bound(sigma_max(self.matrix))

    def is_lipschitz(self, constant: Term) -> list[Term]:
        """In rational terms, so that a constant that is attained is decided."""
        room = (constant * constant) * eye(self.inputs) - self.matrix.T @ self.matrix
        return [le(0, constant), psd_form(room)]

    def formulas(self, numbers: Mapping[str, Array], u: list[Term]) -> list[Term]:
        constants = numbers["offset"][:, 0] - numbers["matrix"] @ numbers["anchor"][:, 0]
        return [affine(row, u, constant) for row, constant in zip(numbers["matrix"], constants, strict=True)]


class _Bumps:
    """Multiples of 1 / (1 + w ** 2), for affine functions w. They are rational, and no derivative of them vanishes."""

    def __init__(self, model: Model) -> None:
        self.across = model.parameter("across", _BUMPS, model.inputs)
        self.shifts = model.parameter("shifts", _BUMPS)
        self.heights = model.parameter("heights", model.outputs, _BUMPS)
        self.parameters = [self.across, self.shifts, self.heights]

    def _profile(self, u: Term) -> tuple[Term, Term]:
        w = self.across @ u + self.shifts
        return w, reciprocal(full(1, w) + squares(w))

    def value(self, u: Term) -> Term:
        return self.heights @ self._profile(u)[1]

    def slope(self, u: Term) -> Term:
        w, bump = self._profile(u)
        return self.across.T @ hadamard(self.heights.T, -2 * hadamard(w, squares(bump)))

    def curvature(self) -> Term:
        """A bound on its size."""
        return _SHARPEST_BUMP * inner(abs_(self.heights.T), self._lengths_squared())

    def twist(self) -> Term:
        cubes = hadamard(self._lengths_squared(), sqrt(self._lengths_squared()))
        return _MOST_TWISTED_BUMP * inner(abs_(self.heights.T), cubes)

    def _lengths_squared(self) -> Term:
        return squares(self.across) @ ones(columns(self.across), 1)

    def steepness(self) -> Term:
        return _STEEPEST_BUMP * (fro(self.heights) * fro(self.across))

    @staticmethod
    def written(numbers: Mapping[str, Array], u: list[Term]) -> list[Term]:
        pairs = zip(numbers["across"], numbers["shifts"][:, 0], strict=True)
        return [ONE / (1 + squared(affine(row, u, shift))) for row, shift in pairs]


class Bumpy(Model):
    """The model that follows it among a class's bases, plus bumps."""

    def __init__(self, symbol: Term, position: Term | None = None, **options: Any) -> None:
        super().__init__(symbol, position, **options)
        self.bumps = _Bumps(self)

    def parameters(self) -> list[Term]:
        return [*super().parameters(), *self.bumps.parameters]

    def value(self, u: Term) -> Term:
        return super().value(u) + self.bumps.value(u)

    def steepness(self) -> Bound:
        plain = super().steepness()
        return Bound(plain.value + self.bumps.steepness(), plain.conditions)

    def is_lipschitz(self, constant: Term) -> list[Term]:
        return Model.is_lipschitz(self, constant)


class BumpyQuadratic(Bumpy, Quadratic):
    kind = "quadratic with bumps"

    def slope(self, u: Term) -> Term:
        return super().slope(u) + self.bumps.slope(u)

    def least_curvature(self) -> Bound:
        return Bound(super().least_curvature().value - self.bumps.curvature())

    def greatest_curvature(self) -> Bound:
        return Bound(super().greatest_curvature().value + self.bumps.curvature())

    def twist(self) -> Term:
        return self.bumps.twist()

    def prox(self, u: Term, step: Term) -> Term:
        raise Unfit("its proximal map has no formula")

    def formulas(self, numbers: Mapping[str, Array], u: list[Term]) -> list[Term]:
        parts, constant = self._summands(numbers, u)
        return [combination([*parts, *zip(numbers["heights"][0], _Bumps.written(numbers, u), strict=True)], constant)]


class BumpyAffine(Bumpy, Affine):
    kind = "affine with bumps"

    def formulas(self, numbers: Mapping[str, Array], u: list[Term]) -> list[Term]:
        matrix, heights, bumps = numbers["matrix"], numbers["heights"], _Bumps.written(numbers, u)
        constants = numbers["offset"][:, 0] - matrix @ numbers["anchor"][:, 0]
        return [affine([*matrix[k], *heights[k]], [*u, *bumps], constants[k]) for k in range(len(matrix))]
