"""Closed convex sets with a formula for the projection."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from proofcheck.core.meaning.arithmetic import inner, total
from proofcheck.core.meaning.entrywise import fro, maximum
from proofcheck.core.meaning.logic import entries_nonnegative, le, lt, orthogonal
from proofcheck.core.meaning.structure import above
from proofcheck.core.terms import Term
from proofcheck.numbers.values import Array
from proofcheck.semantics.models.formulas import affine, exactly, squared
from proofcheck.semantics.models.model import Model, clipped


class Box(Model):
    """It reaches `ahead` of the anchor and `behind` it along orthonormal axes, and may be flat or a single point."""

    kind = "box"
    anchor: Term

    def __init__(self, symbol: Term, position: Term | None = None, **options: Any) -> None:
        super().__init__(symbol, position, **options)
        size = self.inputs
        self.anchor, self.axes = self.parameter("anchor", size), self.parameter("axes", size, size)
        self.ahead, self.behind = self.parameter("ahead", size), self.parameter("behind", size)

    def parameters(self) -> list[Term]:
        return [self.anchor, self.axes, self.ahead, self.behind]

    def conditions(self) -> list[Term]:
        return [orthogonal(self.axes), entries_nonnegative(self.ahead), entries_nonnegative(self.behind)]

    def project(self, u: Term) -> Term:
        return self.anchor + self.axes @ clipped(self.axes.T @ (u - self.anchor), -self.behind, self.ahead)

    def contains(self, u: Term) -> Term:
        along = self.axes.T @ (u - self.anchor)
        return entries_nonnegative(above(self.ahead - along, along + self.behind))

    def breakpoints(self) -> list[Term]:
        return [self.anchor + self.axes @ self.ahead, self.anchor - self.axes @ self.behind]

    def formulas(self, numbers: Mapping[str, Array], u: list[Term]) -> list[Term]:
        sides = []
        for axis, ahead, behind in zip(numbers["axes"].T, numbers["ahead"].flat, numbers["behind"].flat, strict=True):
            if next(entry for entry in axis if entry) < 0:
                axis, ahead, behind = -axis, behind, ahead
            middle, along = axis @ numbers["anchor"][:, 0], affine(axis, u, 0)
            sides += [le(exactly(middle - behind), along), le(along, exactly(middle + ahead))]
        return sides


class Ball(Model):
    kind = "ball"
    anchor: Term

    def __init__(self, symbol: Term, position: Term | None = None, **options: Any) -> None:
        super().__init__(symbol, position, **options)
        self.anchor, self.radius = self.parameter("anchor", self.inputs), self.parameter("radius", 1)

    def parameters(self) -> list[Term]:
        return [self.anchor, self.radius]

    def conditions(self) -> list[Term]:
        return [lt(0, self.radius)]

    def project(self, u: Term) -> Term:
        return self.anchor + (self.radius / maximum(fro(u - self.anchor), self.radius)) * (u - self.anchor)

    def contains(self, u: Term) -> Term:
        return le(inner(u - self.anchor, u - self.anchor), self.radius * self.radius)

    def formulas(self, numbers: Mapping[str, Array], u: list[Term]) -> list[Term]:
        parts = [
            squared(affine([1], [entry], -centre)) for entry, centre in zip(u, numbers["anchor"].flat, strict=True)
        ]
        return [le(total(parts), exactly(numbers["radius"][0, 0] ** 2))]
