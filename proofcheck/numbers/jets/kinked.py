"""Jets in several variables at a kink. What has no series there, such as |x - y|, becomes one more unknown.

A jet is then a polynomial in the variables and those unknowns. Each unknown is O(|x|) and counts as of degree 1,
except a sign, which is bounded and of degree 0. Where the unknowns cancel, the function is as smooth as the rest says.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from flint import fmpq

from proofcheck.numbers.certified import Certified
from proofcheck.numbers.forms import is_nonnegative
from proofcheck.numbers.jets.series import EXACT, Jet, Ring, error_of
from proofcheck.numbers.system import NOT_NEGATIVE, entrywise, objects
from proofcheck.numbers.values import Array


class Kink(NamedTuple):
    """Unknowns for the greatest singular values of a matrix. An absolute value and a length are such."""

    argument: Array
    """Exact jets that are zero at zero, in the variables and the unknowns of earlier kinks."""
    places: range
    """Of the unknowns in a monomial, with the greatest first."""
    unknowns: list[Any]


class KinkedRing(Ring):
    def __init__(self, system: Certified, count: int, order: int, spare: int = 0) -> None:
        super().__init__(system, count, order, spare)
        self.kinks: list[Kink] = []
        self.jumps: dict[int, Kink] = {}
        """By the place of each sign's unknown: the kink of the absolute value of its argument."""
        self._signs: dict[int, Any] = {}
        """By the place of that absolute value: the unknown of the sign."""

    def _normalised(self, matrix: Array) -> tuple[fmpq, Array]:
        """The known part as a factor and a matrix, which is the same for all its multiples."""
        parts = entrywise(lambda entry: entry.known() if type(entry) is Jet else self.context.constant(0), matrix)
        factor = next((part.leading_coefficient() for part in parts.flat if not part.is_zero()), fmpq(0))
        return factor, entrywise(lambda part: Jet(self, part / (factor or 1), self.order), parts)

    def _kink(self, argument: Array, count: int) -> Kink:
        polynomials = [entry.polynomial for entry in argument.flat]
        for kink in self.kinks:
            alike = kink.argument.shape == argument.shape and len(kink.places) == count
            if alike and [entry.polynomial for entry in kink.argument.flat] == polynomials:
                return kink
        places = range(self.width, self.width + count)
        self.kinks.append(Kink(argument, places, [self.new_unknown() for _ in places]))
        return self.kinks[-1]

    def singular_values(self, matrix: Array, count: int) -> list[Any]:
        # A singular value moves no further than its matrix, so the error of the matrix is its error.
        error = min(map(error_of, matrix.flat))
        factor, argument = self._normalised(matrix)
        if not factor:
            return [self.remainder(error)] * count
        unknowns = self._kink(argument, count).unknowns
        return [Jet(self, self.grade * unknown * abs(factor), 1, error) for unknown in unknowns]

    def sign_near_zero(self, jet: Jet) -> int:
        return NOT_NEGATIVE if jet.error == EXACT and self._never_negative(jet) else super().sign_near_zero(jet)

    def _never_negative(self, jet: Jet) -> bool:
        terms, lengths = self.terms(jet), {place for kink in self.kinks for place in kink.places}
        odd = {place for monomial in terms for place, power in enumerate(monomial) if power % 2}
        return (odd <= lengths and all(coefficient > 0 for coefficient in terms.values())) or is_nonnegative(terms)

    def absolute(self, jet: Jet) -> Any:
        for signed in (jet, -jet):
            if self.sign_near_zero(signed) == NOT_NEGATIVE:
                return signed
        return self.singular_values(objects([jet], 1, 1), 1)[0]

    def root(self, jet: Jet) -> Jet:
        if jet.squares is None:
            return self.remainder(jet.valuation() / 2)
        weights = self.system.function("sqrt", objects([weight for weight, _ in jet.squares], -1))
        entries = [part * weight for (_, part), weight in zip(jet.squares, weights, strict=True) if not part.is_zero()]
        length: Jet = self.singular_values(objects(entries, -1, 1), 1)[0] if entries else self.remainder(EXACT)
        return length

    def jump(self, jet: Jet) -> Jet:
        if jet.error != EXACT:
            # What the jet leaves out may decide the sign.
            return Jet(self, self.new_unknown(), 0)
        factor, argument = self._normalised(objects([jet], 1, 1))
        kink = self._kink(argument, 1)
        if kink.places[0] not in self._signs:
            self.jumps[self.width] = kink
            self._signs[kink.places[0]] = self.new_unknown()
        return Jet(self, self._signs[kink.places[0]] * (1 if factor > 0 else -1), 0)

    def eigenvalue_changes(self, projector: Array, change: Array, count: int) -> list[Any]:
        """Each has a kink, but their sum is smooth."""
        (total,) = super().eigenvalue_changes(projector, change, 1)
        error = min(map(error_of, change.flat))
        others = [Jet(self, self.grade * self.new_unknown(), 1, error) for _ in range(count - 1)]
        return [*others, total - sum(others)]
