"""Index arithmetic: an equation between matrices that shift or select basis vectors, at any one entry."""

from __future__ import annotations

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.formulas import FALSE, eq, gap, le, not_
from proofcheck.core.kernel.words import SCALAR, Poly
from proofcheck.core.sizes import size_term
from proofcheck.core.terms import ONE, ZERO, Term, fresh, node, subterms
from proofcheck.prove.facts import Fact, absurd, by_cases, by_sizes, combined
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import sum_over, unit
from proofcheck.prove.polynomials import ratio, scaled
from proofcheck.prove.scope import Effort, Scope


def by_any_entry(scope: Scope, goal: Term) -> Fact | None:
    """Split on where the row and the column lie, until each Kronecker delta is settled."""
    if goal.op != "eq" or not _has_shifts(scope, gap(goal)):
        return None
    poly = scope.algebra.normal(gap(goal))
    if fact := _by_product(scope, goal, poly):
        return fact
    entry, places, inner = gap(goal), list[Term](), scope
    vectors = []
    for size, name in zip(poly.shape, ("~i", "~j"), strict=True):
        place = ONE if size is ONE else fresh(node("index", ONE, size, data=name), *scope.symbols)
        vectors.append(unit(size, place))
        if place is not ONE:
            places.append(place)
            inner = inner.with_symbol(place)
    row, column = vectors
    shown = _by_positions(inner, eq(row.T @ entry @ column, 0), places, Reductions.DEEPEST_INDEX_CASES)
    if shown is None:
        return None
    witness = shown.gap * (row @ column.T)
    for place in places:
        witness = sum_over(place, witness)
    return combined(goal, witness)


def _has_shifts(scope: Scope, term: Term) -> bool:
    """Whether it has a delta, or a basis vector that a sum does not take over its whole range."""
    for part in subterms(scope.algebra.tidy(term)):
        if part.op == "delta":
            return True
        if part.op == "unit" and scope.unbound_indices(part) and part.args[1].op != "digits":
            size, place = part.args
            if not is_index(place) or place.args != (ONE, size):
                return True
    return False


def _by_product(scope: Scope, goal: Term, poly: Poly) -> Fact | None:
    """That inv(A) is B, from A B = I."""
    for monomial, value in poly.terms.items():
        letter = scope.algebra.monomial_term(monomial, poly.rows)
        if letter.op == "inv" and poly.shape != SCALAR:
            other = scope.algebra.tidy(letter - ratio(1, value) * scope.algebra.term(poly))
            theorem = scope.theorem("one_sided", letter.args[0], other)
            if letter not in subterms(other) and (product := by_any_entry(scope, theorem.formula.args[0])):
                return combined(goal, scaled(value, theorem.applied(product).part(1).gap))
    return None


def _by_positions(scope: Scope, goal: Term, places: list[Term], depth: int) -> Fact | None:
    if scope.sizes.impossible([[]]):
        return absurd(goal, by_sizes(FALSE))
    scope.known.load()
    scope.known.take_universals_at(*places)
    scope.known.draw_conclusions(Effort.LOOK)
    if fact := scope.show(goal):
        return fact
    case = _open_case(scope, scope.simplify(scope.algebra.normal(gap(goal))).poly)
    if case is None or depth == 0:
        return scope.show(goal, Effort.TRY)
    holds = _by_positions(scope.assuming(case), goal, places, depth - 1)
    fails = holds and _by_positions(scope.assuming(not_(case)), goal, places, depth - 1)
    return by_cases(case, holds, fails) if holds and fails else None


def _open_case(scope: Scope, poly: Poly) -> Term | None:
    """Whether the one term that a delta leaves of a sum is in its range; or else whether a delta is 1."""
    cases, sizes = list[Term](), scope.sizes
    for monomial in poly.terms:
        for delta in [atom for atom, _ in monomial.scalars if atom.op == "delta"]:
            zero = sizes.expanded(delta.args[0])
            for index in [index for index in monomial.bound if abs(zero.get((index,), 0)) == 1]:
                value = size_term({atoms: -zero[(index,)] * each for atoms, each in zero.items() if atoms != (index,)})
                cases = [le(index.args[0], value), le(value, index.args[1]), *cases]
            cases.append(eq(delta.args[0], ZERO))
    return next((case for case in cases if case.free <= scope.symbols and sizes.decide(case) is None), None)
