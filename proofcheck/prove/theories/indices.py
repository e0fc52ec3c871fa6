"""Sizes and indices as numbers, and what ranges over an index: products, largest terms, and least widths."""

from __future__ import annotations

from itertools import combinations, product

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import le, lt
from proofcheck.core.kernel.words import Poly
from proofcheck.core.sizes import ATOMS
from proofcheck.core.terms import ONE, ZERO, Term, node
from proofcheck.prove.facts import by_sizes, combined
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import sandwich
from proofcheck.prove.scope import Scope


def describe_product(scope: Scope, letter: Term, binder: Term) -> None:
    """An empty product is the identity, and a short one is written out. Its index runs from 1."""
    count = binder.args[0].args[1]
    scope.known.take_universals_at(count)
    if scope.sizes.nonnegative(-count):
        scope.define(letter, scope.conclude("empty_product", binder, scope.algebra.shape(letter)[0]))
    elif count.op == "number" and count.data <= TheoremLimits.WRITTEN_OUT:
        scope.define(letter, scope.conclude("last_term", letter))


def describe_largest(scope: Scope, letter: Term, binder: Term) -> None:
    """No term is above the largest, and one reaches it."""
    scope.learn("largest", binder)
    scope.known.take_universals_at()


def describe_least_width(scope: Scope, letter: Term, widths: Term) -> None:
    """No width is below the least, among them the first and the last; and one equals it."""
    scope.learn("min_width", widths)
    scope.known.take_universals_at(ZERO, widths.args[0])


def gather_ranges(scope: Scope, goal: Poly) -> None:
    """The ranges of sizes and indices, and that a Kronecker delta lies between 0 and 1."""
    for atom in scope.letters.named(*ATOMS):
        if scope.first_time("range", atom):
            _add_range(scope, atom)
    _bring_in_deltas(scope, goal)
    for delta in scope.letters.named("delta"):
        # It is its own square.
        scope.add(combined(le(0, delta), sandwich(delta, ONE)))
        scope.add(combined(le(delta, 1), sandwich(1 - delta, ONE)))


def _add_range(scope: Scope, atom: Term) -> None:
    """The ends of an index, or the least value of a size; and whether it is positive."""
    if is_index(atom):
        comparisons = [le(atom.args[0], atom), le(atom, atom.args[1]), lt(0, atom)]
    elif scope.sizes.rising(ONE, atom):
        comparisons = [le(1, atom), lt(0, atom)]
    else:
        comparisons = [le(0, atom)]
    for comparison in comparisons:
        if scope.sizes.decide(comparison):
            scope.add(by_sizes(comparison))


def _bring_in_deltas(scope: Scope, goal: Poly) -> None:
    """With 1 - delta(i - j) as a weight, a sum can leave one term out, and a double sum its diagonal."""
    positions = [position for position in scope.known.positions if not scope.unbound_indices(position)]
    for monomial in goal.terms:
        for index, other in [*combinations(monomial.bound, 2), *product(monomial.bound, positions)]:
            if scope.sizes.rising(ONE, other, index.args[1]) and is_index(other):
                scope.letters.meet(scope.algebra.normal(node("delta", index - other)))
