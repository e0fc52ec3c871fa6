"""Which words may stand in a square: those of the claim and their products, at half the degree of the goal."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Poly, upright
from proofcheck.core.sizes import ATOMS
from proofcheck.core.terms import ONE, Term
from proofcheck.prove.rewriting.matching import stem
from proofcheck.prove.scope import Scope

_UNGRADED = frozenset({*ATOMS, "unit", "slot", "delta", "chain_product", "member"})
_MOST_WORDS, _MOST_ATOMS = 24, 4


def _degrees(monomial: Monomial) -> defaultdict[Any, float]:
    found: defaultdict[Any, float] = defaultdict(float)
    for factor, exponent in (*monomial.scalars, *[(letter, 1) for letter in monomial.word]):
        for letter in map(upright, factor.args if factor.op == "loop" else (factor,)):
            if letter.op not in _UNGRADED or (letter.op == "member" and letter.args[0].op == "family"):
                found[stem(letter) if letter.op == "member" else letter] += exponent
    return found


class Grading:
    """All the ways to give degrees to the letters that make the polynomials and the rules homogeneous."""

    def __init__(self, scope: Scope, polys: list[Poly]) -> None:
        groups = [[*map(_degrees, poly.terms)] for poly in polys + [rule.poly for rule in scope.rewriter.living()]]
        self.letters = list(dict.fromkeys(letter for group in groups for degrees in group for letter in degrees))
        rows = [[float(degrees[x] - group[0][x]) for x in self.letters] for group in groups for degrees in group]
        matrix = np.array(rows).reshape(len(rows), len(self.letters))
        values, vectors = np.linalg.eigh(matrix.T @ matrix)
        self.basis = vectors[:, values < 1e-8]
        self._known: dict[Monomial, Any] = {}

    def of(self, monomial: Monomial) -> Any:
        if monomial not in self._known:
            degrees = _degrees(monomial)
            own = np.array([float(degrees[letter]) for letter in self.letters]) @ self.basis
            self._known[monomial] = np.r_[own, sum(degrees[x] for x in list(degrees) if x not in self.letters)]
        return self._known[monomial]

    def key(self, degree: Any) -> tuple[int, ...]:
        return tuple(np.rint(degree * 997.3).astype(int).tolist())


def pool(scope: Scope) -> dict[tuple[Term, Term], list[Monomial]]:
    """By shape: the monomials of the claim's subterms, then products of two, then those times a scalar."""
    algebra, order = scope.algebra, scope.rewriter.order
    found: dict[tuple[Monomial, tuple[Term, Term]], int] = {}

    def take(poly: Poly, rank: int) -> None:
        for form in (poly, algebra.transposed(poly)):
            for monomial in scope.rewriter.reduce(form).poly.terms:
                found.setdefault((monomial, form.shape), rank)

    letters = [x for x in scope.letters if x in algebra.shapes and not scope.rewriter.loose(x)]
    for term in [*letters, *scope.matrices()]:
        if len(algebra.normal(term).terms) <= 8:
            take(algebra.normal(term), 0)
    words = sorted((key for key in found if key[0].word and not key[0].scalars), key=lambda key: order(key[0]))
    atoms = [key[0] for key in found if key[1] == SCALAR and len(key[0].scalars) == 1 and not key[0].bound]
    atoms += [Monomial((), ((letter, 1),)) for letter in scope.named("eigenvalue", "sigma", "sqrt")]
    atoms = [m for m in dict.fromkeys(atoms) if m.scalars[0][0].op not in ("loop", *ATOMS) and m.scalars[0][1] == 1]
    for _, shape in words:
        for side in shape:
            found.setdefault((UNIT, (side, side)), 0)
    for first, (rows, middle) in words[:_MOST_WORDS]:
        for second, shape in words[:_MOST_WORDS]:
            if shape[0] is middle and (middle is not ONE or len(first.word + second.word) == 2):
                take(Poly(algebra.times({first: 1}, {second: 1}), rows, shape[1]), 1)
    for vector, (rows, _) in [key for key, rank in found.items() if rank == 1 and key[1][1] is ONE and key[0].word][
        :_MOST_WORDS
    ]:
        for letter, shape in words[:_MOST_WORDS]:
            if len(letter.word) == 1 and shape[1] is rows and shape[0] is not ONE:
                take(Poly(algebra.times({letter: 1}, {vector: 1}), shape[0]), 2)
    for (monomial, shape), rank in list(found.items()):
        for atom in atoms[:_MOST_ATOMS] if len(monomial.word) <= 2 else ():
            for product in algebra.times({atom: 1}, {monomial: 1}):
                found.setdefault((product, shape), rank + 1)
    by_shape: dict[tuple[Term, Term], list[Monomial]] = {}
    for monomial, shape in sorted(found, key=lambda key: (found[key], order(key[0]))):
        by_shape.setdefault(shape, []).append(monomial)
    return by_shape
