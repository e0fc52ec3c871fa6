"""Hypotheses that a claim about matrices may lack."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations, permutations, product

from proofcheck.core.meaning.algebra import full_rank, invertible
from proofcheck.core.meaning.arithmetic import eye, inner, zeros_like
from proofcheck.core.meaning.entrywise import abs_, fro
from proofcheck.core.meaning.logic import eq, ge, gt, le, lt, ne, orthogonal, pd, psd, symmetric
from proofcheck.core.signature import Op, is_scalar, shape
from proofcheck.core.sizes import is_size
from proofcheck.core.symbols import Chain, depth_of, first_of, has_matrices, index, kind_of, member
from proofcheck.core.terms import ONE, Term, bind, fresh, node, subterms
from proofcheck.search.mends.classes import STEP_BOUNDS, step_sizes
from proofcheck.search.mends.places import is_dim, is_matrix_symbol
from proofcheck.semantics.goal import Goal


def _against_zero(relation: Op) -> Callable[[Term], Term]:
    return lambda term: relation(term, zeros_like(term))


def _of_unit_length(relation: Op) -> Callable[[Term], Term]:
    return lambda vector: relation(fro(vector), 1)


def _bounds_on_scalars(goal: Goal, squares: list[Term], far_fetched: bool) -> Iterator[list[list[Term]]]:
    """On a step size, by another scalar or a matrix; on a weight, by 1; and on one scalar by another."""
    scalars = [symbol for symbol in goal.symbols if is_matrix_symbol(symbol) and is_scalar(symbol)]
    steps = [step for step in step_sizes(list(subterms(goal.statement, *goal.given))) if step in scalars]
    curvatures = [node("norm_2", square) for square in squares if is_matrix_symbol(square)]
    stated = [scalar for scalar in scalars if scalar in goal.statement.free]
    pairs = {frozenset((a, b)): (a, b) for a in reversed([*steps, *stated, *scalars]) for b in scalars if a is not b}
    products = sorted(pairs.values(), key=lambda pair: (pair[0] not in steps, pair[1] in steps, repr(pair)))
    products += [(step, curvature) for step in steps or scalars for curvature in curvatures]
    yield from ([[le(step * constant, bound)] for bound in STEP_BOUNDS] for step, constant in products)
    if not far_fetched:
        return
    for scalar in scalars:
        yield from ([[le(scalar, 1)], [lt(scalar, 1)], [le(abs_(scalar), 1)]], [[ge(scalar, 1)]])
    yield from ([[le(a, b)]] for a, b in permutations(scalars, 2))


def hypotheses(goal: Goal, far_fetched: bool = True) -> Iterator[list[list[Term]]]:
    """Ladders of hypotheses, each from weak to strong. A rung is a list of statements to assume together.

    A weight below 1, orthogonal vectors or a small size make up for most lost factors. They count as far-fetched.
    """
    statement, symbols = goal.statement, [symbol for symbol in goal.symbols if symbol in goal.statement.free]
    dims = list(filter(is_dim, symbols))
    for a, b in combinations(dims, 2):
        yield from ([[ge(a, b)]], [[le(a, b)]])
    # Deep chains meet hypotheses on their widths so seldom that a test of one says little.
    depths = {size for symbol in symbols if isinstance(kind_of(symbol), Chain) for size in depth_of(symbol).free}
    yield from ([[ge(size, 2)], [ge(size, 3)]] for size in dims if size not in depths)

    def everywhere(symbol: Term, make: Callable[[Term], Term]) -> Term:
        if is_matrix_symbol(symbol):
            return make(symbol)
        position = fresh(index("i", first_of(symbol), depth_of(symbol)), statement)
        written = [part for part in subterms(statement) if part.op == "index" and part.args == position.args]
        position = written[0] if written else position
        return node("for_all", bind(position, make(member(symbol, position))))

    sides = {symbol: found for symbol in symbols if has_matrices(symbol) and (found := kind_of(symbol).sides(symbol))}
    matrices = list(sides)
    squares = [symbol for symbol in matrices if sides[symbol][0] is sides[symbol][1] is not ONE]
    oblongs = [symbol for symbol in matrices if symbol not in squares and ONE not in sides[symbol]]
    for symbol in matrices:
        if sides[symbol] == (ONE, ONE):
            yield [[everywhere(symbol, _against_zero(sign))] for sign in (ne, ge, gt)]
        elif symbol in squares:
            yield [[everywhere(symbol, make)] for make in (symmetric, psd)]
    yield from _bounds_on_scalars(goal, squares, far_fetched)
    vectors = [symbol for symbol in matrices if symbol not in squares + oblongs and sides[symbol] != (ONE, ONE)]
    for group in [[symbol] for symbol in vectors] + [vectors] * (len(vectors) > 1):
        yield [[everywhere(symbol, _of_unit_length(way)) for symbol in group] for way in (le, eq)]
    for symbol in matrices:
        ladder = (invertible, pd) if symbol in squares else (full_rank if symbol in oblongs else _against_zero(ne),)
        yield [[everywhere(symbol, make)] for make in ladder]
    if len(squares) > 1:
        yield [[everywhere(symbol, invertible) for symbol in squares]]
        yield [[everywhere(symbol, make) for symbol in squares] for make in (symmetric, psd, pd)]
    for symbol in symbols:
        if isinstance(kind_of(symbol), Chain) and not is_size(symbol.args[1]):
            yield [[everywhere(symbol, lambda layer: eq(*shape(layer)))]]
    yield from ([[eq(a, b)]] for a, b in combinations(dims, 2))
    if 0 < len(oblongs) <= 2:
        ranks = [everywhere(symbol, full_rank) for symbol in oblongs]
        for ways in product((ge, le), repeat=len(oblongs)):
            yield [[*ranks, *[way(*sides[symbol]) for way, symbol in zip(ways, oblongs, strict=True)]]]
    for a, b in combinations(filter(is_matrix_symbol, squares + vectors * far_fetched), 2):
        if shape(a) == shape(b):
            yield [[eq(a @ b, b @ a) if a in squares else eq(inner(a, b), 0)]]
    yield from ([[everywhere(symbol, orthogonal)]] for symbol in squares)
    for symbol in oblongs:
        yield [[everywhere(symbol, lambda a: eq(a.T @ a, eye(shape(a)[1])))]]
        yield [[everywhere(symbol, lambda a: eq(a @ a.T, eye(shape(a)[0])))]]
    for size in dims if far_fetched else ():
        yield [[le(size, bound)] for bound in (4, 3, 2)]
