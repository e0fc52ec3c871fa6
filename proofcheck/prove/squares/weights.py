"""The known bounds in the form that a sum of nonnegative terms takes them, and sums of them alone."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from proofcheck.core.kernel.words import SCALAR, UNIT, Poly
from proofcheck.core.terms import ONE, Term
from proofcheck.prove.facts import total
from proofcheck.prove.notation import sandwich, trace, unit
from proofcheck.prove.polynomials import atoms_of, scaled
from proofcheck.prove.rewriting.denominators import cleared, reciprocals
from proofcheck.prove.rewriting.rewriter import Reduced
from proofcheck.prove.scope import Bound, Scope
from proofcheck.prove.squares.semidefinite import solutions


class Weight(NamedTuple):
    """A bound, rewritten as the goal is."""

    bound: Bound
    reduced: Reduced

    @property
    def poly(self) -> Poly:
        """Its rewritten value."""
        return self.reduced.poly

    @property
    def witness(self) -> Term:
        """A witness with that value."""
        return self.bound.witness - self.reduced.witness if self.reduced.steps else self.bound.witness


def weights_for(scope: Scope, goal: Poly) -> list[Weight]:
    """Each form of each bound that is no mere number, once; strict if it is known to be."""
    for_scalar = goal.shape == SCALAR
    for_entries = not any(atom.op == "loop" for atom in atoms_of(goal))
    found: dict[Hashable, Weight] = {}
    for place, bound in enumerate(list(scope.known.bounds)):
        use = place, for_scalar, for_entries
        if use not in scope.bound_forms:
            scope.bound_forms[use] = list(_forms(scope, bound, for_scalar=for_scalar, for_entries=for_entries))
        for form in scope.bound_forms[use]:
            reduced = scope.rewriter.reduce(form.poly)
            key = frozenset(reduced.poly.terms.items()), form.poly.rows
            is_better = key not in found or (form.strict and not found[key].bound.strict)
            if is_better and reduced.poly.terms.keys() - {UNIT}:
                found[key] = Weight(form, reduced)
    return list(found.values())


def _forms(scope: Scope, bound: Bound, *, for_scalar: bool, for_entries: bool) -> Iterator[Bound]:
    """The bound; its multiple by a denominator; its trace; and for a goal without traces, its first entry."""
    algebra, poly = scope.algebra, bound.poly
    yield bound
    if len(poly.terms) > 1 and (multiple := _times_denominator(scope, bound)):
        yield multiple
    if for_scalar and poly.shape != SCALAR:
        yield Bound(Poly(algebra.trace(poly)), trace(bound.witness))
        if for_entries and scope.sizes.rising(ONE, poly.rows):
            corner = unit(poly.rows, ONE)
            yield Bound(algebra.normal(corner.T @ algebra.term(poly) @ corner), sandwich(corner, bound.witness))


def _times_denominator(scope: Scope, bound: Bound) -> Bound | None:
    """The bound without its first denominator, if that is evidently positive."""
    reciprocal = next(iter(reciprocals(scope, bound.poly)), None)
    if reciprocal is None:
        return None
    (denominator,) = reciprocal.args
    positive, inverse = scope.show_positive(denominator), scope.conclude("inverse", denominator)
    if positive is None or inverse is None:
        return None
    product = cleared(scope, bound.poly, reciprocal)
    if product is None:
        return None
    cancelling = inverse.part(0).gap * scope.algebra.term(product.poly)
    return Bound(
        product.poly, positive.gap * bound.witness - denominator * product.remainder - cancelling, bound.strict
    )


def linear_witness(scope: Scope, goal: Poly, strict: bool) -> Term | None:
    """The goal as a sum of scalar bounds and a number, with nonnegative coefficients: a linear program."""
    one = Poly({UNIT: 1})
    scalars = [weight for weight in weights_for(scope, goal) if weight.poly.shape == SCALAR]
    weights = [weight for weight in scalars if not scope.unbound_indices(weight.bound.witness)]
    weights.append(Weight(Bound(one, ONE, strict=True), Reduced(one, [])))
    # Each coefficient is a Gram matrix of size 1.
    for solution in solutions([[[weight.poly.terms]] for weight in weights], goal.terms, scope.search.meter):
        used = [(squares[0].coefficient, weight) for squares, weight in zip(solution, weights, strict=True) if squares]
        if not strict or any(weight.bound.strict for _, weight in used):
            return total([scaled(coefficient, weight.witness) for coefficient, weight in used])
    return None
