"""Reducing residuals by the polynomials that the hypotheses make vanish."""

from __future__ import annotations

from collections import defaultdict
from enum import Enum, auto
from itertools import combinations
from typing import Any

import sympy
from sympy.polys.groebnertools import spoly
from sympy.polys.rings import PolyRing

from proofcheck.budgets.evidence import Derivation
from proofcheck.derive.fractions import Polynomials


class Reduction(Enum):
    ZERO = auto()
    REMAINDER = auto()
    CONTRADICTION = auto()
    """The relations have no solution, so anything would reduce to zero."""


class _Ideal:
    """Buchberger's algorithm, a round at a time. SymPy's own cannot be stopped, so each step is paid for here."""

    def __init__(self, relations: list[Any], system: Polynomials) -> None:
        self.system = system
        self.places = [
            k for k, degrees in enumerate(zip(*[r.degrees() for r in relations], strict=True)) if any(degrees)
        ]
        self.places.reverse()
        symbols = [system.ring.symbols[k] for k in self.places] or [sympy.Dummy()]
        self.ring = PolyRing(symbols, sympy.QQ, "grevlex")
        self.basis: list[tuple[Any, Any]] = []
        self.paired = 0
        for relation in dict.fromkeys(relations):
            self._extend(*self.coefficients(relation))

    def coefficients(self, polynomial: Any) -> list[Any]:
        """The polynomials in the relations' own variables that multiply each monomial in the others."""
        groups: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = defaultdict(dict)
        for monomial, coefficient in polynomial.items():
            others = list(monomial)
            for k in self.places:
                others[k] = 0
            groups[tuple(others)][tuple(monomial[k] for k in self.places) or (0,)] = coefficient
        self.system.spend(len(polynomial))
        return list(dict.fromkeys(self.ring(group).monic() for group in groups.values()))

    def remainder(self, polynomial: Any) -> Any:
        rest = self.ring.zero
        while polynomial:
            self.system.spend(len(polynomial) + len(self.basis) // 4 + 4)
            lead = polynomial.leading_expv()
            for first, divisor in self.basis:
                if (quotient := self.ring.monomial_div(lead, first)) is not None:
                    polynomial -= divisor.mul_term((quotient, polynomial[lead]))
                    break
            else:
                term = self.ring.term_new(lead, polynomial[lead])
                rest, polynomial = rest + term, polynomial - term
        return rest

    def _extend(self, polynomial: Any) -> None:
        if rest := self.remainder(polynomial):
            self.basis.append((rest.LM, rest.monic()))

    def grow(self) -> bool:
        """Add the S-polynomials of the pairs not yet seen. False if there is nothing more to try."""
        count = len(self.basis)
        for (_, (a, first)), (k, (b, second)) in combinations(enumerate(self.basis[:count]), 2):
            if k >= self.paired and any(x and y for x, y in zip(a, b, strict=True)):
                self._extend(spoly(first, second, self.ring))
        self.paired = count
        return count < len(self.basis) <= Derivation.LARGEST_BASIS


def reduced(residuals: list[Any], relations: list[Any], system: Polynomials) -> Reduction:
    """What the nonzero residuals come to. Reaching zero shows it at any stage, though the basis be incomplete."""
    if not relations:
        return Reduction.REMAINDER
    ideal = _Ideal(relations, system)
    parts = list(dict.fromkeys(part for residual in residuals for part in ideal.coefficients(residual)))
    while parts := [rest for part in parts if (rest := ideal.remainder(part))]:
        if not ideal.grow():
            return Reduction.REMAINDER
    return Reduction.CONTRADICTION if any(member.is_ground for _, member in ideal.basis) else Reduction.ZERO
