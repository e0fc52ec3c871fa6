"""The known bounds in the form that a sum of nonnegative terms takes them, and sums of them alone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.core.kernel.words import SCALAR, UNIT, Poly
from proofcheck.core.terms import ONE, Term, node
from proofcheck.prove.facts import total
from proofcheck.prove.rewriting.rewriter import Reduced, scaled
from proofcheck.prove.scope import Bound, Scope
from proofcheck.prove.squares.semidefinite import solve
from proofcheck.prove.strategy.equations import cleared, denominators


class Weight(NamedTuple):
    """A bound, rewritten."""

    poly: Poly
    strict: bool
    original: Term
    reduced: Reduced

    @property
    def witness(self) -> Term:
        return self.original - self.reduced.witness if self.reduced.steps else self.original


def weights_for(scope: Scope, goal: Poly) -> list[Weight]:
    """Each once, with the traces of the matrices among them; for a goal without matrices, their first entries."""
    plain = not any(atom.op == "loop" for monomial in goal.terms for atom, _ in monomial.scalars)
    found: dict[object, Weight] = {}
    for place, bound in enumerate(list(scope.bounds)):
        if (kind := (place, goal.shape == SCALAR, plain)) not in scope.forms:
            scope.forms[kind] = list(_forms(scope, bound, *kind[1:]))
        for form in scope.forms[kind]:
            reduced = scope.rewriter.reduce(form.poly)
            key = frozenset(reduced.poly.terms.items()), form.poly.rows
            if reduced.poly.terms.keys() - {UNIT} and (key not in found or (form.strict and not found[key].strict)):
                found[key] = Weight(reduced.poly, form.strict, form.witness, reduced)
    return list(found.values())


def _forms(scope: Scope, bound: Bound, scalars: bool, entries: bool) -> Iterator[Bound]:
    algebra, (poly, witness, strict) = scope.algebra, bound
    yield bound
    for reciprocal in denominators(scope, poly)[:1] if len(poly.terms) > 1 else ():
        (divisor,) = reciprocal.args
        sign, inverse = scope.is_positive(divisor), scope.axiom("inverse", divisor)
        if sign and inverse and (found := cleared(scope, poly, reciprocal)):
            one = inverse.part(0).gap
            yield Bound(found[0], sign.gap * witness - divisor * found[1] - one * algebra.term(found[0]), strict)
    if scalars and poly.shape != SCALAR:
        yield Bound(Poly(algebra.trace(poly)), node("trace", witness))
        if entries and scope.sizes.rising(ONE, poly.rows):
            corner = node("unit", poly.rows, ONE)
            yield Bound(algebra.normal(corner.T @ algebra.term(poly) @ corner), node("sandwich", corner, witness))


def linear_witness(scope: Scope, goal: Poly, strict: bool) -> Term | None:
    """A sum of scalar bounds and a number, with nonnegative coefficients."""
    one = Poly({UNIT: 1})
    weights = [w for w in weights_for(scope, goal) if w.poly.shape == SCALAR and not scope.rewriter.loose(w.original)]
    weights.append(Weight(one, True, ONE, Reduced(one, [])))
    for solution in solve([[[weight.poly.terms]] for weight in weights], goal.terms, scope.algebra.meter):
        used = [(squares[0][0], weight) for squares, weight in zip(solution, weights, strict=True) if squares]
        if not strict or any(weight.strict for _, weight in used):
            return total([scaled(factor, weight.witness) for factor, weight in used])
    return None
