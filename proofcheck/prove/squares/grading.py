"""Degrees of monomials. If the goal and all that is known are homogeneous, only squares of its degree can help."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from proofcheck.core.kernel.words import Monomial, Poly, upright
from proofcheck.core.sizes import ATOMS
from proofcheck.prove.kinds import is_chain
from proofcheck.prove.rewriting.matching import stem

Degree = NDArray[np.float64]
"""One number for each grading, and last the number of letters that the polynomials do not have."""

_UNGRADED = frozenset({*ATOMS, "unit", "slot", "delta", "chain_product"})
_NULL_EIGENVALUE = 1e-8
"""The matrix has small rational entries, so its other eigenvalues are far above this."""
_KEY_SCALE = 997.3
"""Degrees are compared to about three digits. No round number is used, or simple fractions would lie on an edge."""


class Grading:
    """All the ways to give degrees to the letters that make each of some polynomials homogeneous."""

    def __init__(self, polys: list[Poly]) -> None:
        groups = [[_letter_counts(monomial) for monomial in poly.terms] for poly in polys]
        self._letters = list(dict.fromkeys(letter for group in groups for counts in group for letter in counts))
        # Each row says that a monomial has the degree of the first in its polynomial.
        rows = [[counts[x] - group[0][x] for x in self._letters] for group in groups for counts in group]
        matrix = np.array(rows, dtype=float).reshape(len(rows), len(self._letters))
        values, vectors = np.linalg.eigh(matrix.T @ matrix)
        self._gradings = vectors[:, values < _NULL_EIGENVALUE]
        self._degrees: dict[Monomial, Degree] = {}

    def degree(self, monomial: Monomial) -> Degree:
        """Under all gradings at once."""
        if monomial not in self._degrees:
            counts = _letter_counts(monomial)
            graded = np.array([counts[letter] for letter in self._letters]) @ self._gradings
            foreign = sum(count for letter, count in counts.items() if letter not in self._letters)
            self._degrees[monomial] = np.append(graded, foreign)
        return self._degrees[monomial]


def degree_key(degree: Degree) -> tuple[int, ...]:
    """A key that equal degrees share in spite of rounding."""
    return tuple(np.rint(degree * _KEY_SCALE).astype(int).tolist())


def _letter_counts(monomial: Monomial) -> defaultdict[Hashable, float]:
    """How often each letter occurs, also inside traces. The members of a family count as one letter."""
    counts: defaultdict[Hashable, float] = defaultdict(float)
    for factor, exponent in (*monomial.scalars, *[(letter, 1) for letter in monomial.word]):
        for letter in map(upright, factor.args if factor.op == "loop" else (factor,)):
            if letter.op == "member":
                if not is_chain(letter.args[0]):
                    counts[stem(letter)] += exponent
            elif letter.op not in _UNGRADED:
                counts[letter] += exponent
    return counts
