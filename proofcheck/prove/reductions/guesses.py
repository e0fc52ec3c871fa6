"""Values for an `exists` that offers none."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.formulas import FALSE, RELATIONS, gap, invertible, is_negation
from proofcheck.core.kernel.words import SCALAR, UNIT, Poly, upright
from proofcheck.core.terms import ONE, ZERO, Term, apart, bind, node, number, substitute, subterms
from proofcheck.prove.facts import Fact, assumed, combined, total
from proofcheck.prove.kinds import is_index, is_matrix_symbol
from proofcheck.prove.logic.quantifiers import refuted_at
from proofcheck.prove.notation import eye, inv, pinv, zeros
from proofcheck.prove.polynomials import is_square, product_of, scalar_factor
from proofcheck.prove.reductions.extremes import where_attained
from proofcheck.prove.reductions.goals import margin
from proofcheck.prove.scope import Effort, Scope


def by_guess(scope: Scope, goal: Term) -> Fact | None:
    """Show `FALSE`, if a universal statement was assumed last and fails at a likely value."""
    assumptions = scope.context.assumptions
    if goal is not FALSE or not assumptions or assumptions[-1].op != "for_all":
        return None
    universal = assumed(assumptions[-1])
    symbol, body = apart(universal.formula.args[0], *scope.symbols)
    if body.op != "implies":
        return None
    if is_index(symbol):
        return refuted_at(scope, universal, _places(scope, symbol)) or _at_best_place(scope, universal, symbol, body)
    if is_matrix_symbol(symbol):
        return refuted_at(scope, universal, list(islice(_matrices(scope, symbol, body), Reductions.MOST_GUESSES)))
    return None


def _places(scope: Scope, index: Term) -> list[Term]:
    """The claim's indices, counted from either end; and the ends."""
    low, high = index.args
    others = sorted(filter(is_index, scope.symbols), key=lambda other: other.data)
    return [*others, *[scope.sizes.canonical(low + high - other) for other in others], low, high]


def _at_best_place(scope: Scope, universal: Fact, index: Term, body: Term) -> Fact | None:
    """An inequality holds somewhere if its largest margin is nonnegative."""
    wanted = body.args[0]
    if not is_negation(body) or wanted.op not in ("le", "lt"):
        return None
    largest = node("max", bind(index, margin(wanted)))
    without = Scope(scope.search, scope.context, scope.symbols, scope.known.given[:-1], [largest], scope.counters)
    enough = without.show(wanted.with_args(ZERO, largest), Effort.ALL)
    if enough is None:
        return None

    def there(_: Scope, place: Term, attained: Fact) -> Fact:
        denial = universal.at(place)
        return denial.applied(combined(denial.formula.args[0], enough.gap - attained.gap))

    return where_attained(scope, FALSE, largest, there)


def _matrices(scope: Scope, symbol: Term, body: Term) -> Iterator[Term]:
    """What solves a relation of the body; zero and the identity; and the other symbols."""
    for relation in subterms(body):
        if relation.op in RELATIONS and symbol in relation.free and relation.free <= scope.symbols | {symbol}:
            with scope.tentatively():
                yield from list(_solutions(scope, symbol, scope.algebra.normal(gap(relation))))
    rows, columns = symbol.args
    yield zeros(rows, columns)
    yield from [eye(rows)] if rows is columns else []
    yield from sorted((other for other in scope.symbols if other.args == symbol.args), key=lambda other: other.data)


def _solutions(scope: Scope, symbol: Term, poly: Poly) -> Iterator[Term]:
    """Where the polynomial is `L @ X @ R + C`, `X @ X.T + C` or the like: values of X that may make it zero."""
    algebra = scope.algebra
    own = {m: value for m, value in poly.terms.items() if symbol in algebra.monomial_term(m, poly.rows).free}
    other_side = algebra.term(Poly({m: -value for m, value in poly.terms.items() if m not in own}, *poly.shape))
    if symbol.args == SCALAR:
        factor = algebra.tidy(substitute(algebra.term(Poly(own, *poly.shape)), {symbol: ONE}))
        if poly.shape == SCALAR:
            yield other_side * inv(factor)
            yield node("sqrt", other_side * inv(factor))
        return
    sides: list[tuple[Term, Term]] = []
    for monomial, value in own.items():
        word, factor = monomial.word, scalar_factor(algebra, monomial, value)
        if monomial.bound or symbol in factor.free:
            return
        if len(own) == 1 and [*map(upright, word)] == [symbol, symbol]:
            root = node("cholesky", square := algebra.tidy(inv(factor) * other_side))
            yield from (root if word[0] is symbol else root.T, node("sqrtm", square))
        if word.count(symbol) != 1:
            return
        place = word.index(symbol)
        sides.append((factor * product_of(word[:place], poly.rows), product_of(word[place + 1 :], poly.columns)))
    lefts, rights = zip(*sides, strict=True) if sides else ((), ())
    if len(set(rights)) == 1:
        left, right = algebra.tidy(total(list(lefts))), rights[0]
        yield _undoing(scope, left) @ other_side @ _undoing(scope, right)


def _undoing(scope: Scope, matrix: Term) -> Term:
    """Its inverse, where it evidently has one, and else its pseudo-inverse."""
    if not scope.algebra.normal(matrix).terms.keys() - {UNIT}:
        poly = scope.algebra.normal(matrix)
        return inv(number(poly.terms.get(UNIT, 0))) * eye(poly.rows)
    return inv(matrix) if is_square(scope.algebra, matrix) and scope.show(invertible(matrix)) else pinv(matrix)
