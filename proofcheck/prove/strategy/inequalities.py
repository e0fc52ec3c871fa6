"""Showing that a scalar is nonnegative or a matrix semidefinite.

Unless it says otherwise, a method gets a polynomial and returns a witness with that value and the right sign.
"""

from __future__ import annotations

from itertools import product
from math import lcm

from proofcheck.budgets.prover import InequalitySearch, ProofShares, SquareSearch
from proofcheck.core.kernel.formulas import gap, invertible, le, lt, pd, psd
from proofcheck.core.kernel.words import SCALAR, Poly, magnitude
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ONE, ZERO, Term, subterms
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import inner, sandwich, trace, zeros
from proofcheck.prove.polynomials import atoms_of, length, only_word, product_of, ratio
from proofcheck.prove.rewriting.denominators import cleared, reciprocals
from proofcheck.prove.rewriting.rewriter import Reduced
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.squares.choosing import SquareChooser
from proofcheck.prove.squares.weights import linear_witness
from proofcheck.prove.squares.widening import widen
from proofcheck.prove.strategy.consequences import draw_consequences
from proofcheck.prove.strategy.signs import evident_inequality, is_strict
from proofcheck.prove.strategy.spectral_bounds import by_loewner_order
from proofcheck.prove.theories.bounds import gather_bounds
from proofcheck.prove.theories.loewner import gather_commuting_products


def show_inequality(scope: Scope, relation: Term, effort: Effort) -> Fact | None:
    """By a look; then, with the theorems that its terms suggest, as a sum of known bounds; then with squares."""
    fact = evident_inequality(scope, relation)
    if fact or effort is Effort.LOOK:
        return fact
    strict, poly = is_strict(relation), scope.algebra.normal(gap(relation))
    if strict and (fact := _by_congruence(scope, relation, poly, effort)):
        return fact
    if effort is Effort.ALL and scope.first_time("consequences", len(scope.known.given)):
        draw_consequences(scope, poly)
        scope.completion.resolve(InequalitySearch.OVERLAPS)
    gather_bounds(scope, scope.simplify(poly).poly, effort)
    squared = _squared_matrices(scope, relation)
    _add_quadratic_forms(scope, squared)

    reduced = scope.simplify(poly)
    fact = evident_inequality(scope, relation)
    if fact or not reduced.poly.terms:
        return fact
    witness = linear_witness(scope, reduced.poly, strict) if poly.shape == SCALAR else None
    if witness is None and (effort is Effort.ALL or not _only_counts(reduced.poly)):
        witness = _nonlinear(scope, relation, reduced, squared, effort)
    if witness is not None:
        return combined(relation, witness + reduced.witness)
    return _semidefinite_and_invertible(scope, relation.args[0], effort) if relation.op == "pd" else None


def _only_counts(poly: Poly) -> bool:
    """Whether it is a scalar made of ranks and sizes, for which squares are rarely of use."""
    return poly.shape == SCALAR and all(atom.op == "rank" or is_size(atom) for atom in atoms_of(poly))


def _squared_matrices(scope: Scope, relation: Term) -> list[Term]:
    """The matrices whose lengths the relation speaks of."""
    matrices = dict.fromkeys(term.args[0] for term in subterms(relation) if term.op in ("fro", "inner"))
    return [matrix for matrix in matrices if matrix.free <= scope.symbols][: InequalitySearch.MOST_SQUARED]


def _add_quadratic_forms(scope: Scope, matrices: list[Term]) -> None:
    """Take in trace(M' S M) >= 0 for each semidefinite S, where M is a sum that a square might not find whole."""
    algebra = scope.algebra
    for matrix, bound in product(matrices, list(scope.known.bounds)):
        rows = algebra.shape(matrix)[0]
        if bound.poly.rows is not rows or rows is ONE or scope.unbound_indices(bound.witness):
            continue
        form = inner(matrix, algebra.term(bound.poly) @ matrix)
        if length(algebra, matrix) > 1:
            scope.add(combined(le(0, form), trace(sandwich(matrix, bound.witness))))


def _nonlinear(scope: Scope, relation: Term, reduced: Reduced, squared: list[Term], effort: Effort) -> Term | None:
    """A witness for the rewritten gap, by the methods that multiply things; the cheapest first."""
    poly, strict = reduced.poly, is_strict(relation)
    squares = SquareChooser(scope, poly)
    if witness := squares.search(strict, SquareSearch.FIRST):
        return witness
    if not strict and (fact := _by_squaring(scope, relation, poly, effort)):
        return fact.gap - reduced.witness
    if poly.shape == SCALAR:
        products = SquareChooser(scope, poly, only_scalar_bounds=True)
        if witness := products.search(strict, *SquareSearch.PRODUCTS_OF_BOUNDS):
            return witness
    if squared and (witness := _by_stated_squares(scope, poly, strict, squared)):
        return witness
    if witness := squares.search(strict, SquareSearch.DEEPER):
        return witness
    if witness := _without_denominators(scope, poly, strict, effort):
        return witness
    if effort is not Effort.ALL:
        return None
    if not strict:
        if witness := _by_exponentials(scope, poly):
            return witness
        if witness := scope.with_share(ProofShares.SPECTRA, lambda: by_loewner_order(scope, poly)):
            return witness
    return _by_more_squares(scope, squares, strict)


def _by_stated_squares(scope: Scope, poly: Poly, strict: bool, matrices: list[Term]) -> Term | None:
    """Start from the monomials of the matrices that the claim itself squares."""
    squares = SquareChooser(scope, poly)
    squares.start_from(matrices)
    return squares.search(strict, squares.further(SquareSearch.AFTER_STATED))


def _by_more_squares(scope: Scope, earlier: SquareChooser, strict: bool) -> Term | None:
    """The widest search: with products of commuting bounds, with rules under traces, and the claim's own words."""
    goal = earlier.problem.goal
    gather_commuting_products(scope)
    scope.completion.follow_traces(earlier.problem.monomials()[: SquareSearch.MOST_TRACES_FOLLOWED], goal.rows)
    reduced = scope.simplify(goal)
    if not reduced.poly.terms:
        return None if strict else reduced.witness
    squares = SquareChooser(scope, reduced.poly)
    squares.grow(SquareSearch.BEFORE_WIDENING)
    widen(squares.problem)
    witness = squares.witness(strict)
    if witness is None:
        witness = squares.search(strict, squares.further(SquareSearch.AFTER_WIDENING))
    return None if witness is None else witness + reduced.witness


def _by_exponentials(scope: Scope, poly: Poly) -> Term | None:
    """A sum with logarithms is nonnegative if its exponential is at least 1. They get whole coefficients first."""
    coefficients = [
        value
        for monomial, value in poly.terms.items()
        if not monomial.bound and [atom.op for atom, _ in monomial.scalars] == ["log"]
    ]
    if poly.shape != SCALAR or not coefficients:
        return None
    factor = lcm(*[value.denominator for value in coefficients])
    if any(magnitude(factor * value) > InequalitySearch.LARGEST_LOG_COEFFICIENT for value in coefficients):
        return None
    fact = scope.with_share(
        ProofShares.EXPONENTIALS,
        lambda: scope.conclude("exp_monotone", factor * scope.algebra.term(poly), effort=Effort.ALL),
    )
    return None if fact is None else ratio(1, factor) * fact.gap


def _by_congruence(scope: Scope, relation: Term, poly: Poly, effort: Effort) -> Fact | None:
    """The relation, if its gap is W' S W with a definite S and independent columns in W."""
    algebra, whole = scope.algebra, scope.algebra.term(poly)
    word = whole.args if whole.op == "loop" else only_word(poly)
    for size in range(1, (len(word) + 1) // 2):
        outer, middle = product_of(word[-size:]), product_of(word[size:-size])
        if algebra.reversed(word[:size]) == word[-size:] and algebra.normal(outer.T @ middle @ outer) == poly:
            fact = scope.conclude("pd_congruence", middle, outer, effort=effort)
            return None if fact is None else combined(relation, fact.gap)
    return None


def _by_squaring(scope: Scope, relation: Term, poly: Poly, effort: Effort) -> Fact | None:
    """The relation a <= b, if b is nonnegative and its square is the larger. That removes roots from the gap."""
    odd = [atom for monomial in poly.terms for atom, exponent in monomial.scalars if exponent % 2]
    roots = [atom for atom in odd if atom.op in ("sqrt", "abs") and not scope.unbound_indices(atom)]
    for atom in roots:
        if atom.op == "abs":
            scope.progress.suggest_case(le(0, atom.args[0]))
    nesting = sum(1 for goal in scope.progress.active if goal.op == "le")
    if relation.op != "le" or not roots or nesting > InequalitySearch.DEEPEST_SQUARING:
        return None
    whole = scope.algebra.term(poly)
    positive_part = scope.algebra.term(Poly({m: value for m, value in poly.terms.items() if value > 0}))
    smaller, larger = relation.args
    if larger is not ZERO and scope.show(le(0, larger)):
        return scope.conclude("squares", smaller, larger, effort=effort)
    if not scope.show(le(0, positive_part)):
        return None
    fact = scope.conclude("squares", positive_part - whole, positive_part, effort=effort)
    if fact is None:
        return None
    return combined(relation, fact.gap + scope.rewriter.reduce(scope.algebra.normal(gap(relation))).witness)


def _without_denominators(scope: Scope, poly: Poly, strict: bool, effort: Effort) -> Term | None:
    """Multiply by each positive denominator, and by the square of any other; then show the product."""
    # Throughout, the polynomial is `factor * current + remainder`: a nonnegative factor and a zero remainder.
    current, factor, remainder = poly, ONE, zeros(*poly.shape)
    for _ in range(InequalitySearch.MOST_DENOMINATORS):
        reciprocal = next(iter(reciprocals(scope, current)), None)
        if reciprocal is None:
            break
        positive = _positive_reciprocal(scope, reciprocal.args[0])
        once = cleared(scope, current, reciprocal)
        if once is None:
            return None
        if positive is not None:
            remainder += factor * once.remainder
            current, factor = once.poly, factor * positive.gap
        elif twice := cleared(scope, once.poly, reciprocal):
            if strict:
                return None
            remainder += factor * (once.remainder + reciprocal * twice.remainder)
            current, factor = twice.poly, factor * sandwich(reciprocal, ONE)
    if current is poly or reciprocals(scope, scope.simplify(current).poly):
        return None
    fact = scope.show(_has_sign(scope, current, strict), effort)
    return None if fact is None else factor * fact.gap + remainder


def _positive_reciprocal(scope: Scope, scalar: Term) -> Fact | None:
    """That 1 / t is positive, if a short search shows that t is."""
    if not scope.show(lt(0, scalar), Effort.TRY):
        return None
    facts = scope.conclude("pd_det", scalar, effort=Effort.TRY)
    return None if facts is None else facts.part(1)


def _has_sign(scope: Scope, poly: Poly, strict: bool) -> Term:
    """The relation that says that a polynomial is semidefinite, or definite."""
    term = scope.algebra.term(poly)
    if poly.shape == SCALAR:
        return lt(0, term) if strict else le(0, term)
    return pd(term) if strict else psd(term)


def _semidefinite_and_invertible(scope: Scope, matrix: Term, effort: Effort) -> Fact | None:
    """That a matrix is definite, in two steps."""
    if scope.show(invertible(matrix), Effort.TRY) and scope.show(psd(matrix), effort):
        return scope.conclude("pd_invertible", matrix)
    return None
