"""A statement about all values of one scalar, decided piece by piece if it is made of polynomials, kinks and jumps.

Evaluating it with a polynomial for the scalar shows whose signs its truth depends on. Between the real roots of all
those polynomials no sign changes, so one point of each piece and the roots themselves stand for the whole line.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import prod
from typing import Any

from flint import fmpq, fmpq_poly

from proofcheck.budgets.analysis import ForAll, Series
from proofcheck.core.meaning.entrywise import abs_
from proofcheck.core.meaning.structure import entry
from proofcheck.core.signature import shape
from proofcheck.core.terms import Term, node, rewrite
from proofcheck.numbers.certified import Certified, midpoint
from proofcheck.numbers.exact import Exact
from proofcheck.numbers.jets.series import Jet, NoRoom, Ring
from proofcheck.numbers.system import objects
from proofcheck.numbers.values import FALSE, TRUE, UNDEFINED
from proofcheck.ops.analysis.exact_instances import Finding
from proofcheck.ops.analysis.space import Space

_CERTAIN = (TRUE, FALSE, UNDEFINED)


class _Recording(Ring):
    """Polynomials in the offset from a point. It notes the irreducible factors of each one whose sign is asked for."""

    def __init__(self, system: Certified, point: fmpq, factors: list[fmpq_poly]) -> None:
        super().__init__(system, 1, Series.WHOLE_ORDER)
        self.polynomials_only, self._point, self._factors = True, point, factors

    def before_sign_test(self, jet: Jet) -> None:
        offset = fmpq_poly([-self._point, 1])
        polynomial = sum((value * offset**power for (power,), value in self.terms(jet).items()), fmpq_poly(0))
        self._factors += [factor for factor, _ in polynomial.factor()[1] if factor not in self._factors]


def _real_roots(polynomial: fmpq_poly) -> list[Any]:
    """Disjoint balls, from the left."""
    return sorted((root.real for root, _ in polynomial.complex_roots() if root.imag == 0), key=midpoint)


def _between(roots: list[Any]) -> list[fmpq]:
    """A point in each of the open intervals that the roots leave."""
    if not roots:
        return [fmpq(0)]
    inner = [(_ends(left)[1] + _ends(right)[0]) / 2 for left, right in pairwise(roots)]
    return [_ends(roots[0])[0] - 1, *inner, _ends(roots[-1])[1] + 1]


def _ends(ball: Any) -> tuple[fmpq, fmpq]:
    centre, radius = midpoint(ball), midpoint(ball.rad())
    return centre - radius, centre + radius


def _on_pieces(space: Space, statement: Term, factors: list[fmpq_poly]) -> list[tuple[fmpq, int]]:
    """A point of each open piece and the outcome there, or nothing if they are too many. It adds to the factors."""
    while len(factors) <= ForAll.FACTORS:
        count, pieces = len(factors), []
        for point in _between(_real_roots(prod(factors, start=fmpq_poly(1)))):
            ring = _Recording(space.system, point, factors)
            pieces.append((point, int(space.moved([ring.variables[0] + point])(statement).outcome()[0])))
        if len(factors) == count:
            return pieces
    return []


def _at_irrational_roots(space: Space, statement: Term, factor: fmpq_poly) -> Iterator[int]:
    for ball in _real_roots(factor):
        exact = Exact(space.system)
        values = {slot: exact.lift(array) for slot, array in space.evaluate.values.items()}
        root = space.values(objects([exact.root_of(factor.coeffs(), ball)], 1, 1))
        yield int(space.evaluate.restarted(exact, values | root)(statement).outcome()[0])


def _without_root(space: Space, term: Term) -> Term:
    """The norm of a single entry is its absolute value."""
    if term.op != "fro":
        return term
    sides = shape(term.args[0])
    is_one_entry = all(
        not any(symbol.op == "index" for symbol in side.free) and space.evaluate.size(side) == 1 for side in sides
    )
    return abs_(entry(term.args[0], 1, 1)) if is_one_entry else term


def piece_by_piece(space: Space, statement: Term) -> Finding | None:
    """Whether it holds wherever it is defined, in a space of one coordinate at zero; None if this cannot tell."""
    factors: list[fmpq_poly] = []
    statement = rewrite(statement, partial(_without_root, space))
    try:
        pieces = _on_pieces(space, statement, factors)
    except NoRoom:
        # A coefficient is irrational.
        return None
    if not pieces:
        return None
    for root in [-factor[0] / factor[1] for factor in factors if factor.degree() == 1]:
        pieces.append((root, int(space.at(objects([root], 1, 1))(statement).outcome()[0])))
    for point, outcome in pieces:
        if outcome == FALSE:
            return Finding(FALSE, evidence=[(node("not", statement), space.values(objects([point], 1, 1)))])
    outcomes = [outcome for _, outcome in pieces]
    if not all(outcome in _CERTAIN for outcome in outcomes):
        return None
    outcomes += [
        found for factor in factors if factor.degree() > 1 for found in _at_irrational_roots(space, statement, factor)
    ]
    if FALSE in outcomes:
        return Finding(FALSE)
    return Finding(TRUE) if TRUE in outcomes and all(outcome in _CERTAIN for outcome in outcomes) else None
