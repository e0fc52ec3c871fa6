"""Bounding a norm by first writing its matrix anew, as a sum of products of matrices whose norms the claim takes.

That is how `U @ U.T - X @ X.T` becomes `U @ (U - X).T + (U - X) @ X.T`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, permutations

from proofcheck.budgets.spectra import NormSums
from proofcheck.core.kernel.formulas import eq, le
from proofcheck.core.kernel.sums import letters_of
from proofcheck.core.kernel.words import SCALAR, Monomial, Number, Poly
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.prove.facts import Fact, both, combined, inside, supposing, total
from proofcheck.prove.notation import eye
from proofcheck.prove.polynomials import is_scalar, product_of, same_shape, scaled
from proofcheck.prove.reductions.norms import norm_bound
from proofcheck.prove.scope import Scope
from proofcheck.prove.squares.semidefinite import solutions
from proofcheck.prove.theories.norms import as_atom
from proofcheck.prove.theories.rotations import orthonormal_words

Factors = tuple[Term, ...]
_LONG = ("inv", "power")


def gather_norm_sums(scope: Scope, goal: Poly) -> None:
    """For the norms in the conclusion whose matrices have the longest words."""
    if not scope.claim.mentions("fro", "sigma") or not scope.first_time("norm sums"):
        return
    if not scope.claim.mentions("sigma") and not orthonormal_words(scope):
        return
    norms = [norm for norm in scope.claim.terms("fro", "sigma", "abs") if _is_norm(scope, norm)]
    concluded = set(subterms(*scope.claim.targets))
    sizes = {norm: _size(scope.algebra.normal(norm.args[0])) for norm in norms if norm in concluded}
    for norm in sorted(sizes, key=sizes.__getitem__, reverse=True)[: NormSums.TARGETS]:
        others = [other for other in norms if other.args[0] is not norm.args[0] and other.op != "abs"]
        if others and sizes[norm] > (1, 1):
            scope.with_share(NormSums.SHARE, partial(_bound, scope, goal, norm, others))


def _is_norm(scope: Scope, term: Term) -> bool:
    return is_scalar(scope.algebra, term) and term.args[1:] in ((), (ONE,))


def _size(poly: Poly) -> tuple[int, int]:
    """The length of its longest word, and their number. An inverse or a power stands for a product."""
    lengths = [sum(1 + (letter.op in _LONG) for letter in letters_of(monomial)) for monomial in poly.terms]
    return max(lengths, default=0), len(poly.terms)


def _bound(scope: Scope, goal: Poly, norm: Term, others: list[Term]) -> None:
    """The products that the goal itself has go first. Then those with a difference in them, which is likely small."""
    algebra, matrix = scope.algebra, norm.args[0]
    poly = scope.simplify(algebra.normal(matrix)).poly
    measured = [*dict.fromkeys(other.args[0] for other in others), *orthonormal_words(scope)]
    letters = dict.fromkeys(letter for monomial in poly.terms for letter in monomial.word)
    measured += [letter for letter in letters if letter.op == "power"]
    inverses = [letter for letter in letters if letter.op == "inv"]
    resolvents: list[Factors] = [
        (a, b, c) for a, c in permutations(inverses, 2) for b in measured if same_shape(algebra, a, b)
    ]
    fitting = _products(scope, poly, measured, partial(_fits_the_words, scope, poly))
    with_sums = [factors for factors in fitting if any(_is_sum(scope, factor) for factor in factors)]
    for products in (_products_in_goal(scope, goal, poly, others), resolvents, with_sums, [*fitting, ()]):
        written = _as_sum(scope, poly, products)
        same = None if written is None else scope.show(eq(matrix, written))
        if written and same and (bound := _by_parts(scope, norm.with_args(written, *norm.args[1:]))):
            equal = inside(lambda a: norm.with_args(a, *norm.args[1:]), same, poly.shape)
            _add_with_square(scope, norm, bound.formula.args[1], bound.gap - equal.gap)
            return


def _by_parts(scope: Scope, norm: Term) -> Fact | None:
    """A bound on a norm as it is written. It is assumed meanwhile that orthonormal columns have the norm 1 at most."""
    contractions = [columns for columns in orthonormal_words(scope) if columns in subterms(norm)]
    facts = [fact for columns in contractions if (fact := scope.conclude("sigma_at_most", columns, ONE))]
    if not facts:
        return norm_bound(scope, norm)
    short = both(*facts)
    bound = norm_bound(scope.assuming(short.formula), norm)
    return bound and supposing(short.formula, bound).applied(short)


def _is_sum(scope: Scope, matrix: Term) -> bool:
    return len(scope.algebra.normal(matrix).terms) > 1


def _add_with_square(scope: Scope, norm: Term, bound: Term, room: Term) -> None:
    scope.add(combined(le(norm, bound), room))
    if sign := scope.show(le(0, norm)):
        scope.add(combined(le(norm * norm, bound * bound), room * (room + 2 * sign.gap)))


def _products(scope: Scope, poly: Poly, matrices: list[Term], may_begin: Callable[[Factors], bool]) -> list[Factors]:
    """Of the matrices and their transposes, with the shape of the polynomial."""
    algebra = scope.algebra
    forms = list({algebra.tidy(form): form for form in [*[a.T for a in matrices], *matrices]}.values())

    def extended(factors: Factors, columns: Term) -> Iterator[Factors]:
        if factors and columns is poly.columns:
            yield factors
        for form in forms if len(factors) < NormSums.FACTORS else ():
            scope.spend(1)
            if algebra.shape(form)[0] is columns and may_begin((*factors, form)):
                yield from extended((*factors, form), algebra.shape(form)[1])

    return list(islice(extended((), poly.rows), NormSums.PRODUCTS))


def _fits_the_words(scope: Scope, poly: Poly, factors: Factors) -> bool:
    """Whether the product has a word whose every letter stands at the same place in a word of the polynomial."""
    if poly.shape == SCALAR:
        return len(factors) < NormSums.FACTORS and all(scope.algebra.shape(each)[0] is not ONE for each in factors[1:])
    placed = {pair for monomial in poly.terms for pair in enumerate(monomial.word)}
    words = [monomial.word for monomial in scope.algebra.normal(product_of(factors)).terms]
    return any(word and placed.issuperset(enumerate(word)) for word in words)


def _products_in_goal(scope: Scope, goal: Poly, poly: Poly, norms: list[Term]) -> list[Factors]:
    """Those whose norms the goal multiplies, on its larger side."""
    by_atom = {as_atom(scope, norm): norm.args[0] for norm in norms}
    found: list[Factors] = []
    for monomial in [monomial for monomial, value in goal.terms.items() if value > 0]:
        counts = {by_atom[atom]: exponent for atom, exponent in monomial.scalars if atom in by_atom}
        products = _products(scope, poly, list(counts), partial(_uses_no_more, counts))
        found += [factors for factors in products if len(factors) == sum(counts.values())]
    return found[: NormSums.PRODUCTS]


def _uses_no_more(counts: dict[Term, Number], factors: Factors) -> bool:
    return all(sum(factor in (a, a.T) for factor in factors) <= count for a, count in counts.items())


def _as_sum(scope: Scope, poly: Poly, products: list[Factors]) -> Term | None:
    """The polynomial as a sum of few of the products, each with one of its own scalars and a number."""
    algebra = scope.algebra
    scalars = dict.fromkeys(
        [ONE, *[algebra.monomial_term(Monomial((), m.scalars), ONE) for m in poly.terms if not m.bound]]
    )
    wholes = [product_of(factors) if factors else eye(poly.rows) for factors in products]
    wholes = [whole for whole in wholes if algebra.shape(whole) == poly.shape]
    parts = [whole if scalar is ONE else scalar * whole for scalar in scalars for whole in wholes]
    parts += [-part for part in parts]
    values = [scope.rewriter.reduce(algebra.normal(part)).poly.terms for part in parts]
    for solution in solutions([[[value]] for value in values], poly.terms, scope.search.meter) if parts else ():
        used = [scaled(squares[0].coefficient, part) for squares, part in zip(solution, parts, strict=True) if squares]
        return total(used) if used else None
    return None
