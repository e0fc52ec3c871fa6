"""Showing an equation. Each method gets a polynomial, and returns a witness with that value which is zero by form."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import combinations
from math import lcm

from proofcheck.budgets.prover import EquationSearch, ProofShares
from proofcheck.core.kernel.formulas import eq, gap, le, psd
from proofcheck.core.kernel.words import SCALAR, Poly, Terms, magnitude, upright
from proofcheck.core.terms import Term, node
from proofcheck.prove.facts import Fact, combined, inside
from proofcheck.prove.notation import exp, eye, inner, inv, log, trace
from proofcheck.prove.polynomials import atoms_of, has_sums, is_scalar, ratio, same_shape, scaled, zero_like
from proofcheck.prove.rewriting.denominators import by_multiplying, multiplications
from proofcheck.prove.rewriting.span import in_span
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.strategy.consequences import draw_consequences
from proofcheck.prove.theories.factors import block_columns, first_block, left_factors
from proofcheck.prove.theories.letters import with_argument

Method = Callable[[Scope, Poly], Term | None]

_KNOWN_BY_BOUNDS = frozenset({"rank", "sigma", "eigenvalue", "abs", "sqrt", "max", "norm_nuclear", "min_width"})
_FUNCTIONS = frozenset({"sqrt", "log", "abs", "det", "rank", "expm", "sqrtm", "logm", "pinv", "power"})
_UNIQUENESS = {"pinv": "penrose_unique", "sqrt": "sqrtm_unique", "sqrtm": "sqrtm_unique", "lyapunov": "lyapunov_unique"}


def show_equation(scope: Scope, relation: Term, effort: Effort) -> Fact | None:
    """By rewriting; then by the methods below on what is left; last, as two inequalities."""
    poly = scope.algebra.normal(gap(relation))
    reduced = scope.simplify(poly)
    if not reduced.poly.terms:
        return combined(relation, reduced.witness)
    if effort is Effort.LOOK:
        return None
    search = _long_search if effort is Effort.ALL else _short_search
    if witness := search(scope, reduced.poly, effort):
        return combined(relation, witness + reduced.witness)
    if effort is not Effort.ALL:
        return None
    if witness := _by_weighted_length(scope, poly):
        return combined(relation, witness)
    return _by_two_bounds(scope, relation, reduced.poly) if poly.shape == SCALAR else None


def _short_search(scope: Scope, poly: Poly, effort: Effort) -> Term | None:
    """Cancel inverses, go block by block, or derive a few rules."""
    if witness := by_multiplying(scope, poly, EquationSearch.FEW_MATRICES):
        return witness
    if witness := _by_blocks(scope, poly, effort):
        return witness
    return _after_completion(scope, poly, EquationSearch.FEW_OVERLAPS)


def _long_search(scope: Scope, poly: Poly, effort: Effort) -> Term | None:
    """The short search, and then every method, the dearest last."""
    # Powers and sums make the short search long, so what is likely to settle them goes before it.
    if scope.letters.named("power"):
        draw_consequences(scope, poly)
    if has_sums(poly) and (witness := _by_uniqueness(scope, poly)):
        return witness
    if witness := _short_search(scope, poly, effort):
        return witness
    draw_consequences(scope, poly)
    methods: list[Method] = [
        _on_the_rest(_by_uniqueness),
        _on_the_rest(_by_equal_arguments),
        _on_the_rest(_by_exponentials),
        _on_the_rest(partial(by_multiplying, most_matrices=EquationSearch.FEW_MATRICES)),
        partial(_after_completion, overlaps=EquationSearch.MORE_OVERLAPS),
        _on_the_rest(_by_span),
        _on_the_rest(partial(by_multiplying, most_matrices=EquationSearch.MOST_MATRICES)),
        _on_the_rest(_by_length),
        partial(_after_completion, overlaps=EquationSearch.MOST_OVERLAPS),
    ]
    for method in methods:
        if witness := method(scope, poly):
            return witness
    return None


def _by_rewriting(scope: Scope, poly: Poly) -> Term | None:
    """With all rules that have come so far."""
    reduced = scope.simplify(poly)
    return None if reduced.poly.terms else reduced.witness


def _on_the_rest(method: Method) -> Method:
    """The method, applied to what rewriting leaves. An earlier method that failed may still have found rules."""

    def attempt(scope: Scope, poly: Poly) -> Term | None:
        reduced = scope.simplify(poly)
        if not reduced.poly.terms:
            return reduced.witness
        witness = method(scope, reduced.poly)
        return None if witness is None else witness + reduced.witness

    return attempt


def _after_completion(scope: Scope, poly: Poly, overlaps: int) -> Term | None:
    """Derive rules from that many overlaps, rewriting now and then; at the end, clear the denominators."""
    for _ in range(overlaps // EquationSearch.OVERLAPS_AT_A_TIME):
        has_more = scope.completion.resolve(EquationSearch.OVERLAPS_AT_A_TIME)
        if witness := _by_rewriting(scope, poly):
            return witness
        if not has_more:
            break
    return _on_the_rest(partial(by_multiplying, most_matrices=0))(scope, poly)


def _by_span(scope: Scope, poly: Poly) -> Term | None:
    """By linear algebra on the polynomial, or on its multiple by a scalar symbol that is not zero."""
    algebra = scope.algebra
    if spanned := in_span(scope.rewriter, poly, EquationSearch.SPAN):
        return spanned.witness
    factors = [t for t in scope.letters.symbols() if is_scalar(algebra, t) and scope.show_nonzero(t)]
    for t in factors[: EquationSearch.MOST_SPAN_FACTORS]:
        term, inverse = algebra.term(poly), scope.conclude("inverse", t)
        if inverse is None:
            continue
        if spanned := in_span(scope.rewriter, algebra.normal(t * term), EquationSearch.SPAN_OF_MULTIPLE):
            return inv(t) * spanned.witness - inverse.part(0).gap * term
    return None


@if_available
def _by_blocks(scope: Scope, poly: Poly, effort: Effort) -> Term | None:
    """Block by block, where the claim cuts rows or columns. An inverse of the whole is multiplied away first."""
    algebra = scope.algebra
    in_rows, in_columns = first_block(scope, poly.rows), first_block(scope, poly.columns)
    first = in_columns if in_rows is None else in_rows
    if first is None:
        return None
    term = algebra.term(poly)
    for product in multiplications(scope, poly, by_matrices=True):
        if not product.by_matrix or _outer_inverses(scope.simplify(product.poly).poly) >= _outer_inverses(poly):
            continue
        if witness := _on_the_rest(partial(_by_blocks, effort=effort))(scope, product.poly):
            return product.undo(witness)

    def turned(matrix: Term) -> Term:
        """Blocks of columns are the blocks of rows of the transpose."""
        return matrix.T if in_rows is None else matrix

    size = poly.columns if in_rows is None else poly.rows
    witness = -(scope.theorem("identity_split", size, first).gap @ turned(term))
    for columns in block_columns(size, first):
        block = turned(columns.T @ turned(term))
        vanishes = scope.show(eq(block, zero_like(algebra.normal(block))), effort)
        if vanishes is None:
            return None
        witness += columns @ turned(vanishes.gap)
    return turned(witness)


def _outer_inverses(poly: Poly) -> int:
    """How many monomials begin or end with an inverse."""
    return sum(1 for m in poly.terms if m.word and "inv" in (m.word[0].op, m.word[-1].op))


def _by_uniqueness(scope: Scope, poly: Poly) -> Term | None:
    """Solve for a function's value, and show that the other side meets the equations that define the function."""
    algebra = scope.algebra
    for monomial, value in poly.terms.items():
        letter = algebra.monomial_term(monomial, poly.rows)
        is_logarithm = letter.op == "logm" and len(letter.args) == 1
        if letter.op not in _UNIQUENESS and not is_logarithm:
            continue
        other = algebra.tidy(letter - ratio(1, value) * algebra.term(poly))
        if is_logarithm:
            same = scope.show(eq(letter.args[0], node("expm", other)), Effort.ALL)
            back = scope.conclude("expm_symmetric", other)
            if same and back:
                return scaled(value, with_argument(scope, letter, 0, same).gap + back.part(1).gap)
        elif fact := scope.conclude(_UNIQUENESS[letter.op], *letter.args, other, effort=Effort.TRY):
            return scaled(value, fact.gap)
    return None


def _by_equal_arguments(scope: Scope, poly: Poly) -> Term | None:
    """Two values of one function are equal if a short search shows that their arguments are."""
    letters = dict.fromkeys(upright(letter) for m in poly.terms for letter in (*m.word, *dict(m.scalars)))
    values = [letter for letter in letters if letter.op in _FUNCTIONS]
    for first, second in list(combinations(values, 2))[: EquationSearch.MOST_PAIRS]:
        a, b = first.args[0], second.args[0]
        is_alike = first.op == second.op and first.args[1:] == second.args[1:] and same_shape(scope.algebra, a, b)
        if is_alike and (same := scope.show(eq(a, b), Effort.TRY)):
            scope.add(with_argument(scope, first, 0, same))
    return _by_rewriting(scope, poly)


@if_available
def _by_exponentials(scope: Scope, poly: Poly) -> Term | None:
    """A sum of logarithms is zero if its exponential is 1. It is scaled to whole coefficients first."""
    if poly.shape != SCALAR or not any(atom.op == "log" for atom in atoms_of(poly)):
        return None
    factor = lcm(*[value.denominator for value in poly.terms.values()])
    term = factor * scope.algebra.term(poly)
    if any(magnitude(factor * value) > EquationSearch.LARGEST_LOG_COEFFICIENT for value in poly.terms.values()):
        return None
    is_one = scope.show(eq(exp(term), 1), Effort.TRY)
    if is_one is None:
        return None
    return ratio(1, factor) * (inside(log, is_one, SCALAR).gap - scope.theorem("log_exp", term).gap)


def _by_length(scope: Scope, poly: Poly) -> Term | None:
    """A short polynomial is zero if its length is."""
    if not _lengths_may_help(scope, poly):
        return None
    transposed = scope.algebra.transposed(poly)
    if len(poly.terms) > EquationSearch.LONGEST_SQUARED:
        return None
    if witness := _in_null_space(scope, eye(poly.rows), poly, use_pseudo_inverses=False):
        return witness
    witness = _in_null_space(scope, eye(poly.columns), transposed, use_pseudo_inverses=False)
    return None if witness is None else witness.T


def _by_weighted_length(scope: Scope, poly: Poly) -> Term | None:
    """The same for a polynomial S V, or its transpose, with the semidefinite S as the weight of the length."""
    if not _lengths_may_help(scope, poly):
        return None
    for side, is_transposed in ((poly, False), (scope.algebra.transposed(poly), True)):
        for weight, rest in list(left_factors(scope, side)):
            if rest.rows is side.rows and (witness := _in_null_space(scope, weight, rest, use_pseudo_inverses=True)):
                return witness.T if is_transposed else witness
    return None


def _lengths_may_help(scope: Scope, poly: Poly) -> bool:
    """For a scalar they do only if some matrix is known to be semidefinite, or a bound subtracts its square."""
    bounds = [bound.poly for bound in scope.known.bounds]
    if any(each.shape != SCALAR for each in (poly, *bounds)):
        return True
    lead: Terms = {max(poly.terms, key=scope.rewriter.order): 1}
    return any(bound.terms.get(square, 0) < 0 for square in scope.algebra.times(lead, lead) for bound in bounds)


def _in_null_space(scope: Scope, weight: Term, poly: Poly, *, use_pseudo_inverses: bool) -> Term | None:
    """The witness S V, which is zero if S is semidefinite and trace(V' S V) <= 0."""
    algebra = scope.algebra
    if not scope.show(psd(weight)):
        return None
    vectors = algebra.term(poly)
    if use_pseudo_inverses:
        # A matrix under a pseudo-inverse is likely to be singular, and its form vanishes on its null space.
        for letter in scope.letters.named("pinv"):
            (other,) = letter.args
            fits = algebra.shape(letter) == (poly.rows, poly.rows)
            if fits and (null := scope.show(eq(other @ vectors, zero_like(poly)))):
                scope.add(combined(eq(inner(vectors, other @ vectors), 0), trace(vectors.T @ null.gap)))
    attempt = partial(scope.conclude, "psd_null", weight, algebra.term(poly), effort=Effort.TRY)
    fact = scope.with_share(ProofShares.ZERO_LENGTH, attempt)
    return None if fact is None else fact.gap


@if_available
def _by_two_bounds(scope: Scope, relation: Term, rest: Poly) -> Fact | None:
    """As two opposite inequalities, where the assumptions or the letters of the `rest` bring any."""
    atoms = atoms_of(rest)
    for atom in atoms:
        if atom.op == "delta" and not scope.unbound_indices(atom):
            scope.progress.suggest_case(eq(atom.args[0], 0))
    has_inequality = any(part.op in ("le", "lt") and part in scope.known for part in scope.context.parts)
    if not has_inequality and not any(atom.op in _KNOWN_BY_BOUNDS for atom in atoms):
        return None
    left, right = relation.args
    below = scope.show(le(left, right), Effort.ALL)
    if below is None:
        return None
    above = scope.show(le(right, left), Effort.ALL)
    return None if above is None else scope.theorem("antisymmetry", left, right).applied(below, above)
