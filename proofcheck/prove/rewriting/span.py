"""Showing that a polynomial is zero by linear algebra, where rewriting would have to go uphill first."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.budgets.prover import ProofPrices
from proofcheck.core.kernel.words import UNIT, Monomial, Number, Poly, Terms, add_to
from proofcheck.core.terms import Term
from proofcheck.prove.polynomials import ratio
from proofcheck.prove.rewriting.matching import Place, stems
from proofcheck.prove.rewriting.rewriter import Reduced, Rewriter, Rule, Step


class _Row(NamedTuple):
    """A polynomial during Gaussian elimination."""

    terms: Terms
    mixture: dict[int, Number]
    """How much of each multiple of a rule has gone into it, by the multiple's number."""


def in_span(rewriter: Rewriter, poly: Poly, most_multiples: int) -> Reduced | None:
    """The polynomial reduced to zero, by the multiples of rules that share a monomial with it, or with each other."""
    echelon: dict[Monomial, _Row] = {}
    multiples: list[tuple[Place, Rule]] = []
    seen: set[frozenset[tuple[Monomial, Number]]] = set()
    rest = _Row(dict(poly.terms), {})
    queue = sorted(poly.terms, key=rewriter.order)
    for target in queue:
        for rule, place, image in _multiples_with(rewriter, target, poly.rows):
            if (key := frozenset(image.items())) in seen:
                continue
            seen.add(key)
            queue += [monomial for monomial in image if monomial not in queue]
            row = _Row(dict(image), {len(multiples): 1})
            multiples.append((place, rule))
            _eliminate(rewriter, row, echelon)
            if row.terms:
                echelon[max(row.terms, key=rewriter.order)] = row
        _eliminate(rewriter, rest, echelon)
        if not rest.terms:
            steps = [Step(-factor, *multiples[which]) for which, factor in rest.mixture.items()]
            return Reduced(Poly({}, *poly.shape), steps)
        if len(multiples) > most_multiples:
            break
    return None


def _multiples_with(rewriter: Rewriter, target: Monomial, rows: Term) -> Iterator[tuple[Rule, Place, Terms]]:
    """The multiples of rules in which any of their monomials, not just the lead, becomes the target."""
    present = stems(target)
    for rule in rewriter.current_rules():
        if not rewriter.unbound_indices(rule.fact.proof) <= set(target.bound):
            continue
        for pattern in rule.poly.terms:
            if pattern != UNIT and stems(pattern) <= present:
                for place, image in rewriter.multiples(rule, pattern, target, rows):
                    yield rule, place, image


def _eliminate(rewriter: Rewriter, row: _Row, echelon: dict[Monomial, _Row]) -> None:
    """Subtract rows of the echelon form from this one, in place, until it has none of their pivots."""
    while pivots := [monomial for monomial in row.terms if monomial in echelon]:
        pivot = max(pivots, key=rewriter.order)
        other = echelon[pivot]
        factor = -ratio(row.terms[pivot], other.terms[pivot])
        entries = len(other.terms) + len(other.mixture) + len(row.terms)
        rewriter.algebra.meter.spend(1 + entries // ProofPrices.ROW_ENTRIES_PER_UNIT)
        add_to(row.terms, other.terms, factor)
        for which, amount in other.mixture.items():
            row.mixture[which] = row.mixture.get(which, 0) + factor * amount
            if not row.mixture[which]:
                del row.mixture[which]
