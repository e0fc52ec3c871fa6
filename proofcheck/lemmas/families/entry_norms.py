"""The norms that are sums and maxima of absolute values. The norm infinity is the norm 1 of the transpose."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.core.kernel.formulas import all_of, eq, le, lt, not_
from proofcheck.core.terms import ONE, Term, bind, fresh, instantiate, node
from proofcheck.lemmas.families.eigenvectors import eigenpair_of
from proofcheck.lemmas.families.order import frobenius
from proofcheck.lemmas.families.singular_vectors import NOT_EMPTY
from proofcheck.lemmas.notation import (
    A,
    In,
    M,
    N,
    V,
    abs_,
    each,
    entry,
    fro,
    i,
    index,
    inner,
    j,
    m,
    n,
    over,
    p,
    s,
    sigma,
    sqrt,
    symmetric,
    t,
    total,
    unit,
    x,
    y,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed, by_sizes, generalised


def sum_norm(a: Term, size: Term) -> Term:
    """The norm 1 of a vector."""
    return total(size, lambda row: abs_(entry(a, row)), name="l")


def max_norm(a: Term) -> Term:
    """The norm infinity of a vector of length n."""
    place = index("r", n)
    return node("max", bind(place, abs_(entry(a, place))))


def _norm_one(a: Term, rows: Term, columns: Term) -> Term:
    column = index("r", columns)
    return node("max", bind(column, total(rows, lambda row: abs_(entry(a, row, column)), name="l")))


_ONE_OF_M, _INFINITY_OF_M = _norm_one(M, m, n), _norm_one(M.T, n, m)


def modulus_of(we: Proof, a: Term) -> Term:
    """The witness that `abs(a)` is nonnegative."""
    _, above, above_minus = we.use("abs", a).parts()
    return we.have(le(0, abs_(a)), above, above_minus).gap


def below_largest(we: Proof, top: Term, place: Term) -> Term:
    """The witness for a `Max`, less its term at the place."""
    return we.cite("largest", *top.args).part(0).at(place).gap


def at_the_largest(we: Proof, top: Term, formula: Term, script: Callable[[Proof, Term, Term], Reasons]) -> Fact:
    """A formula, from a script that gets the place of the largest term, and the witness for that term less `top`."""
    (binder,) = top.args
    place = fresh(index("top", binder.args[0].args[1]), top, *we.context.assumptions)
    value = instantiate(binder, place)

    def if_reached(we: Proof) -> Reasons:
        shown = we.have(formula, script(we, place, we.use("not_lt", value, top).gap))
        return assumed(not_(formula)).applied(shown)

    def if_it_fails(we: Proof) -> Reasons:
        reached = we.apply(we.cite("largest", binder).part(1))
        return reached.applied(generalised(place, we.contradiction(lt(value, top), if_reached)))

    return we.contradiction(formula, if_it_fails)


def _product_bounds(we: Proof, a: Term, b: Term) -> tuple[Term, Term]:
    """The witnesses for twice `abs(a) * abs(b) - a * b`, and twice `abs(a) * abs(b) + a * b`."""
    (_, less_a, plus_a), (_, less_b, plus_b) = ([part.gap for part in we.use("abs", c).parts()] for c in (a, b))
    return less_a * plus_b + plus_a * less_b, less_a * less_b + plus_a * plus_b


@lemma("a bound on both sides", le(t, s), le(-t, s), le(abs_(t), s))
def modulus_at_most(we: Proof) -> Reasons:
    return we.use("squares", abs_(t), s, by=[we.use("abs", t), assumed(le(t, s)).gap * assumed(le(-t, s)).gap])


@lemma("the absolute value of a product", eq(abs_(s * t), abs_(s) * abs_(t)))
def modulus_product(we: Proof) -> Reasons:
    by = modulus_of(we, s) * modulus_of(we, t), we.use("abs", s).part(0), we.use("abs", t).part(0)
    return we.use("abs_unique", abs_(s) * abs_(t), s * t, by=by)


@lemma("the triangle inequality", le(abs_(inner(x, y)), total(n, lambda r: abs_(entry(x, r)) * abs_(entry(y, r)))))
def inner_by_moduli(we: Proof) -> Reasons:
    place = index("place", n)
    sides = [over(place, side) for side in _product_bounds(we, entry(x, place), entry(y, place))]
    return we.use("modulus_at_most", we.goal.args[1], inner(x, y), by=sides)


@lemma("Hoelder's inequality", le(abs_(inner(x, y)), sum_norm(x, n) * max_norm(y)))
def hoelder_max(we: Proof) -> Reasons:
    room = total(n, lambda r: modulus_of(we, entry(x, r)) * below_largest(we, max_norm(y), r), name="place")
    return we.use("inner_by_moduli", x, y), room


def _other_entries(we: Proof, a: Term, size: Term, place: Term) -> Term:
    """The witness for the norm 1 of a vector, less the absolute value of one entry."""
    return total(size, lambda r: we.square(1 - entry(unit(size, place), r)) * modulus_of(we, entry(a, r)), name="other")


def _root(we: Proof, size: Term) -> list[Term]:
    """The witnesses for the square of the root of a size, and for its sign."""
    return [part.gap for part in we.use("sqrt", size).parts()]


@lemma("the norms 1 and 2", all_of(le(fro(x), sum_norm(x, n)), le(sum_norm(x, n), sqrt(n) * fro(x))))
def sum_norm_length(we: Proof) -> Reasons:
    row, column = index("row", n), index("column", n)
    (squared, sign), (of_size, size_sign) = (part.gap for part in frobenius(we, x).parts()), _root(we, n)
    squares, signs = over(row, we.use("abs", entry(x, row)).part(0).gap), over(row, modulus_of(we, entry(x, row)))
    crossed = over(row, modulus_of(we, entry(x, row)) * _other_entries(we, x, n, row))
    spread = over(row, over(column, we.square(abs_(entry(x, row)) - abs_(entry(x, column)))))
    above = spread, n * squares, n * squared, fro(x) * fro(x) * of_size, size_sign * sign
    return (
        we.use("squares", fro(x), sum_norm(x, n), by=[crossed, squares, squared, signs]),
        we.use("squares", sum_norm(x, n), sqrt(n) * fro(x), by=above),
    )


@lemma(
    "a column is no longer than the norm",
    all_of(le(fro(M @ unit(n, j)), sigma(M, 1)), le(sum_norm(M @ unit(n, j), m), _ONE_OF_M)),
    where=[le(1, j), le(j, n)],
)
def column_below_norms(we: Proof) -> Reasons:
    return we.use("fro_product", M, unit(n, j)), below_largest(we, _ONE_OF_M, j)


@lemma(
    "an entry is no larger than the norm",
    all_of(le(abs_(entry(M, i, j)), sigma(M, 1)), le(abs_(entry(M, i, j)), _ONE_OF_M)),
    where=[le(1, i), le(i, m), le(1, j), le(j, n)],
)
def entry_below_norms(we: Proof) -> Reasons:
    column, value = M @ unit(n, j), entry(M, i, j)
    by = we.square(column - value * unit(m, i)), frobenius(we, column), we.use("abs", value).part(0)
    in_length = we.use("squares", abs_(value), fro(column), by=by)
    return we.use("column_below_norms", M, j), in_length, _other_entries(we, column, m, i)


def _sign_of_norm(we: Proof, a: Term) -> Term:
    """The witness that the norm 1 of a matrix is nonnegative."""
    return we.use("entry_below_norms", a, ONE, ONE).part(1).gap + modulus_of(we, entry(a, ONE, ONE))


@lemma(
    "the norm 1 and the Euclidean norms",
    all_of(le(0, _ONE_OF_M), le(_ONE_OF_M, sqrt(m) * sigma(M, 1)), le(fro(M), sqrt(n) * _ONE_OF_M)),
)
def norm_one_compared(we: Proof) -> Reasons:
    def by_the_spectral_norm(we: Proof, top: Term, reached: Term) -> Reasons:
        length = _root(we, m)[1] * we.use("column_below_norms", M, top).part(0).gap
        return reached, we.use("sum_norm_length", M @ unit(n, top)).part(1), length

    def squared_column(place: Term) -> Term:
        column = M @ unit(n, place)
        room = we.use("sum_norm_length", column).part(0).gap + below_largest(we, _ONE_OF_M, place)
        squared, sign = frobenius(we, column).parts()
        return room * (room + 2 * sign.gap) + squared.gap

    (of_size, size_sign), sign = _root(we, n), _sign_of_norm(we, M)
    by = total(n, squared_column, name="place"), frobenius(we, M), _ONE_OF_M * _ONE_OF_M * of_size, size_sign * sign
    _, spectral, euclidean = we.goal.args
    return (
        sign,
        at_the_largest(we, _ONE_OF_M, spectral, by_the_spectral_norm),
        we.use("squares", *euclidean.args, by=by),
    )


_BOUNDED = each(m, lambda row: each(n, lambda column: le(abs_(entry(M, row, column)), t), name="l"))


@lemma(
    "norms by the largest entry", _BOUNDED, all_of(le(_ONE_OF_M, m * t), le(fro(M), sqrt(m * n) * t)), where=NOT_EMPTY
)
def norms_by_entries(we: Proof) -> Reasons:
    def room(row: Term, column: Term) -> Term:
        return assumed(_BOUNDED).at(row).at(column).gap

    def squared_entry(row: Term, column: Term) -> Term:
        value = entry(M, row, column)
        return room(row, column) * (room(row, column) + 2 * modulus_of(we, value)) + we.use("abs", value).part(0).gap

    def in_a_column(we: Proof, top: Term, reached: Term) -> Reasons:
        return reached, total(m, lambda row: room(row, top), name="row")

    count = we.use("sqrt", m * n, by=by_sizes(le(0, m)).gap * by_sizes(le(0, n)).gap)
    by = (
        total(m, lambda row: total(n, lambda column: squared_entry(row, column), name="column"), name="row"),
        (frobenius(we, M), t * t * count.part(0).gap),
        count.part(1).gap * (room(ONE, ONE) + modulus_of(we, entry(M, ONE, ONE))),
    )
    return at_the_largest(we, _ONE_OF_M, we.goal.args[0], in_a_column), we.use("squares", *we.goal.args[1].args, by=by)


@lemma("the triangle inequality", le(abs_(s + t), abs_(s) + abs_(t)))
def modulus_sum(we: Proof) -> Reasons:
    return we.use("modulus_at_most", abs_(s) + abs_(t), s + t, by=[we.use("abs", s), we.use("abs", t)])


@lemma("the triangle inequality", le(_norm_one(M + N, m, n), _ONE_OF_M + _norm_one(N, m, n)), where=[le(1, n)])
def norm_one_sum(we: Proof) -> Reasons:
    def in_a_column(we: Proof, top: Term, reached: Term) -> Reasons:
        triangles = total(m, lambda row: we.use("modulus_sum", entry(M, row, top), entry(N, row, top)).gap, name="row")
        return reached, triangles, [below_largest(we, _norm_one(a, m, n), top) for a in (M, N)]

    return at_the_largest(we, we.goal.args[0], we.goal, in_a_column)


@lemma("the norm of a multiple", eq(_norm_one(t * M, m, n), abs_(t) * _ONE_OF_M), where=[le(1, n)])
def norm_one_scaled(we: Proof) -> Reasons:
    whole, scaled = we.goal.args

    def same(top: Term) -> Term:
        return total(m, lambda row: we.use("modulus_product", t, entry(M, row, top)).gap, name="row")

    def below(we: Proof, top: Term, reached: Term) -> Reasons:
        return reached, same(top), modulus_of(we, t) * below_largest(we, _ONE_OF_M, top)

    def above(we: Proof, top: Term, reached: Term) -> Reasons:
        return modulus_of(we, t) * reached, same(top), below_largest(we, whole, top)

    sides = at_the_largest(we, whole, le(whole, scaled), below), at_the_largest(we, _ONE_OF_M, le(scaled, whole), above)
    return we.use("antisymmetry", whole, scaled, by=sides)


@lemma("the norm of an image", le(sum_norm(M @ x, m), _ONE_OF_M * sum_norm(x, n)))
def norm_one_image(we: Proof) -> Reasons:
    return (
        total(m, lambda row: we.use("inner_by_moduli", M.T @ unit(m, row), x).gap, name="row"),
        total(n, lambda column: modulus_of(we, entry(x, column)) * below_largest(we, _ONE_OF_M, column), name="column"),
    )


@lemma(
    "the norm of a product", le(_norm_one(M @ V, m, p), _ONE_OF_M * _norm_one(V, n, p)), where=[*NOT_EMPTY, le(1, p)]
)
def norm_one_product(we: Proof) -> Reasons:
    def in_a_column(we: Proof, top: Term, reached: Term) -> Reasons:
        room = _sign_of_norm(we, M) * below_largest(we, _norm_one(V, n, p), top)
        return reached, we.use("norm_one_image", M, V @ unit(p, top)), room

    return at_the_largest(we, we.goal.args[0], we.goal, in_a_column)


@lemma("Schur's test", le(sigma(M, 1) * sigma(M, 1), _ONE_OF_M * _INFINITY_OF_M))
def schur_test(we: Proof) -> Reasons:
    """Cauchy-Schwarz in each row, with its absolute values as weights, at the top singular vector."""
    top, row, left, right = eigenpair_of(we, M.T @ M, ONE), index("row", m), index("left", n), index("right", n)
    first, second = entry(top.vector, left), entry(top.vector, right)
    less, plus = _product_bounds(we, entry(M, row, left), entry(M, row, right))
    weighted = modulus_of(we, entry(M, row, left)) * we.square(first)
    return (
        over(row, over(left, over(right, less * we.square(first + second) + plus * we.square(first - second)))),
        over(row, over(left, weighted * below_largest(we, _INFINITY_OF_M, row))),
        _sign_of_norm(we, M.T) * over(left, we.square(first) * below_largest(we, _ONE_OF_M, left)),
        [_ONE_OF_M * _INFINITY_OF_M * top.length.gap, top.form, we.use("sigma", M, ONE).part(0)],
    )


@lemma("a matrix of norm zero", le(_ONE_OF_M, 0), eq(M, zeros(m, n)), where=NOT_EMPTY)
def norm_one_zero(we: Proof) -> Reasons:
    squared, sign = frobenius(we, M).parts()
    short = we.use("norm_one_compared", M).part(2).gap + _root(we, n)[1] * assumed(le(_ONE_OF_M, 0)).gap
    return we.use("length_zero", M, by=[squared, sign.gap * short])


@lemma("the norm of the identity", eq(_norm_one(In, n, n), 1), where=[le(1, n)])
def norm_one_identity(we: Proof) -> Reasons:
    def is_one(we: Proof, top: Term, reached: Term) -> Reasons:
        def same(row: Term) -> Term:
            value = entry(In, row, top)
            return we.use("abs_unique", value, value, by=we.square(value)).gap

        by = reached, below_largest(we, _norm_one(In, n, n), top), total(n, same, name="row")
        return we.use("antisymmetry", _norm_one(In, n, n), ONE, by=by)

    return at_the_largest(we, _norm_one(In, n, n), we.goal, is_one)


def _largest_in(column: Term) -> Term:
    row = index("l", m)
    return node("max", bind(row, abs_(entry(M, row, column))))


_LARGEST = node("max", bind(index("r", n), _largest_in(index("r", n))))


@lemma(
    "the largest entry is below the norms",
    all_of(le(_LARGEST, sigma(M, 1)), le(_LARGEST, _ONE_OF_M), le(_LARGEST, _INFINITY_OF_M)),
)
def largest_entry(we: Proof) -> Reasons:
    goal = we.goal

    def in_a_column(we: Proof, column: Term, column_reached: Term) -> Reasons:
        def at_an_entry(we: Proof, row: Term, reached: Term) -> Reasons:
            bounds = we.use("entry_below_norms", M, row, column), we.use("entry_below_norms", M.T, column, row)
            return bounds, column_reached, reached

        return at_the_largest(we, _largest_in(column), goal, at_an_entry)

    return at_the_largest(we, _LARGEST, goal, in_a_column)


@lemma("Gershgorin's bound", symmetric(A), le(sigma(A, 1), _norm_one(A, n, n)))
def gershgorin(we: Proof) -> Reasons:
    return we.use("squares", *we.goal.args, by=[we.use("schur_test", A), _sign_of_norm(we, A)])
