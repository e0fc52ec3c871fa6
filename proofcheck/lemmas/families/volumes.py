"""The determinant of a triangle, the inequalities of Hadamard and Minkowski, and the concavity of log det."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, invertible, le, lt, nonzero, pd, psd
from proofcheck.core.terms import ONE, ZERO, Term
from proofcheck.lemmas.notation import (
    A,
    B,
    In,
    cholesky,
    det,
    diag,
    each,
    entry,
    exp,
    index,
    inv,
    log,
    n,
    over,
    power,
    product,
    real_power,
    sign,
    t,
    total,
    trace,
    tril,
    unit,
    vector,
    x,
    y,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons, Script
from proofcheck.prove.facts import Fact, assumed, by_sizes, refuted


def _entries(a: Term, last: Term) -> Term:
    return product(last, lambda r: entry(a, r), name="l")


def _diagonal(last: Term) -> Term:
    return product(last, lambda r: entry(A, r, r), name="l")


_ORDERED = each(n, lambda r: all_of(le(0, entry(x, r)), le(entry(x, r), entry(y, r))))


@lemma("comparing products", _ORDERED, all_of(le(0, _entries(x, n)), le(_entries(x, n), _entries(y, n))))
def product_monotone(we: Proof) -> Reasons:
    def claim(last: Term) -> Term:
        return all_of(le(0, _entries(x, last)), le(_entries(x, last), _entries(y, last)))

    def one_more(we: Proof, r: Term, before: Fact) -> Reasons:
        products = [new.gap * old.gap for new in assumed(_ORDERED).at(r).parts() for old in before.parts()]
        return products, [we.use("last_term", _entries(a, r)) for a in (x, y)]

    return we.induction(claim, n, [we.use("empty_product", *_entries(a, ZERO).args, ONE) for a in (x, y)], one_more)


@lemma("the sign of a positive number", lt(0, t), eq(sign(t), 1))
def sign_positive(we: Proof) -> Reasons:
    return we.use("cancel", t, sign(t) - 1, by=[we.use("sign", t).part(0), we.use("abs_unique", t, t)])


@lemma("the determinant of a triangle", eq(tril(A), A), eq(det(A), _diagonal(n)), where=[le(1, n)])
def det_triangle(we: Proof) -> Reasons:
    """The columns of the identity are exchanged for those of A, one after another."""

    def change(r: Term) -> Term:
        return (A - In) @ unit(n, r) @ unit(n, r).T

    def changes(last: Term) -> Term:
        return total(last, change, name="l")

    def last_factor(we: Proof, r: Term) -> tuple[Term, Term]:
        return we.use("det_sylvester", (A - In) @ unit(n, r), unit(n, r).T).gap, we.use("last_term", _diagonal(r)).gap

    def one_more(we: Proof, r: Term, before: Fact) -> Reasons:
        def above_the_diagonal(row: Term) -> Term:
            weight = we.use("sign_positive", r + 1 - row).gap * entry(A, row, r + 1)
            kept = unit(n, row).T @ assumed(eq(tril(A), A)).gap @ unit(n, r + 1)
            vanishes = we.have(eq(entry(A, row, r + 1), 0), kept, weight)
            return vanishes.gap * ((A - In) @ unit(n, row) @ unit(n, r + 1).T)

        earlier, update, (factor, last) = In + changes(r), In + change(r + 1), last_factor(we, r + 1)
        factored = we.use("last_term", changes(r + 1)), total(r, above_the_diagonal, name="row")
        return (
            we.under(det, In + changes(r + 1), earlier @ update, factored),
            we.use("det_product", earlier, update),
            [det(earlier) * factor, entry(A, r + 1, r + 1) * before.gap, last],
        )

    first = last_factor(we, ONE), entry(A, ONE, ONE) * we.use("empty_product", *_diagonal(ZERO).args, ONE).gap
    return we.induction(lambda r: eq(det(In + changes(r + 1)), _diagonal(r + 1)), n - 1, first, one_more)


@lemma("Hadamard's inequality", psd(A), le(det(A), _diagonal(n)), where=[le(1, n)])
def hadamard_determinant(we: Proof) -> Reasons:
    """A diagonal entry of A is the squared length of a row of its Cholesky factor."""
    diagonal, root = vector(n, lambda r: entry(A, r, r)), cholesky(A)

    def if_singular(we: Proof) -> Reasons:
        signs = [lambda r: we.form(unit(n, r), assumed(psd(A)))]
        return we.use_for_each("product_monotone", diagonal, diagonal, by=signs)

    def if_regular(we: Proof) -> Reasons:
        squared, is_triangle, _ = we.use("cholesky", A, by=we.use("pd_invertible", A)).parts()
        own, squares = vector(n, lambda r: entry(root, r, r)), vector(n, lambda r: power(entry(root, r, r), 2))
        same = we.use("det_triangle", root, by=is_triangle).gap - we.use("det_diagonal", own).gap

        def below(r: Term) -> Reasons:
            rest = root.T @ unit(n, r) - entry(root, r, r) * unit(n, r)
            return we.square(entry(root, r, r)), we.square(rest), unit(n, r).T @ squared.gap @ unit(n, r)

        return (
            [we.under(det, root @ root.T, A, squared), we.use("det_product", root, root.T)],
            (det(root) + det(diag(own))) * same,
            [we.use("det_product", diag(own), diag(own)), we.use("det_diagonal", squares)],
            we.use_for_each("product_monotone", squares, diagonal, by=[below]),
        )

    return we.cases(eq(det(A), 0), if_singular, if_regular)


def _log_det(a: Term) -> Term:
    return log(det(a))


def _cancels(we: Proof, a: Term, definite: Reasons) -> Term:
    """The witness `trace(inv(a) @ a) - n`."""
    return trace(we.use("inverse", a, by=we.use("pd_det", a, by=definite)).part(0).gap)


_BETWEEN = t * A + (1 - t) * B


@lemma(
    "log det is concave",
    pd(A),
    pd(B),
    le(0, t),
    le(t, 1),
    all_of(pd(_BETWEEN), le(t * _log_det(A) + (1 - t) * _log_det(B), _log_det(_BETWEEN))),
)
def log_det_concave(we: Proof) -> Reasons:
    weights, ends = (assumed(le(0, t)).gap, assumed(le(t, 1)).gap), (assumed(pd(A)).gap, assumed(pd(B)).gap)
    definite = we.cases(
        lt(0, t),
        lambda we: [assumed(lt(0, t)).gap * ends[0], weights[1] * ends[1]],
        lambda we: [weights[0] * ends[0], (1 + we.use("not_lt", ZERO, t).gap) * ends[1]],
        goal=pd(_BETWEEN),
    )
    tangents = [we.use("log_det_tangent", a, _BETWEEN, by=definite).gap for a in (A, B)]
    return definite, weights[0] * tangents[0], weights[1] * tangents[1], _cancels(we, _BETWEEN, definite)


def _mean(a: Term) -> Term:
    """The geometric mean of the eigenvalues."""
    return real_power(det(a), ONE / n)


@lemma("the means of the eigenvalues", pd(A), pd(B), le(n * _mean(A), _mean(B) * trace(inv(B) @ A)), where=[le(1, n)])
def det_root_tangent(we: Proof) -> Reasons:
    """It is `log_det_tangent`, once A is scaled to the determinant of B."""
    exponent = (_log_det(B) - _log_det(A)) / n
    scale, volume = exp(exponent), exp(n * exponent)
    powers = we.use("det_identity", scale, n).gap + we.use("exp_power", exponent, n).gap
    regular = we.have(
        nonzero(volume * det(A)), we.use("exp", n * exponent).part(0).gap * we.use("pd_det", A).part(0).gap
    )
    tangent = we.have(
        le(n, scale * trace(inv(B) @ A)),
        we.use("log_det_tangent", scale * A, B, by=we.use("exp", exponent).part(0).gap * assumed(pd(A)).gap),
        we.under(log, det(scale * A), volume * det(A), we.use("det_product", scale * In, A), det(A) * powers),
        [we.use("log_product", volume, det(A), by=regular), we.use("log_exp", n * exponent)],
        (_log_det(B) - _log_det(A)) * we.use("inverse", n, by=by_sizes(lt(0, n))).part(0).gap,
    )
    return we.use("exp", _log_det(A) / n).part(0).gap * tangent.gap


@lemma("Minkowski's determinant inequality", pd(A), pd(B), le(_mean(A) + _mean(B), _mean(A + B)), where=[le(1, n)])
def minkowski_determinant(we: Proof) -> Reasons:
    tangents = [we.use("det_root_tangent", a, A + B) for a in (A, B)]
    smaller, larger = we.goal.args

    def if_larger(we: Proof) -> Reasons:
        excess = we.use("not_le", smaller, larger).gap
        return tangents, larger * _cancels(we, A + B, []), by_sizes(lt(0, n)).gap * excess

    return we.contradiction(we.goal, if_larger)


_ROOT_DIAGONAL = product(n, lambda r: entry(cholesky(A), r, r))


@lemma(
    "the determinant by the Cholesky factor",
    pd(A),
    all_of(
        eq(det(A), _ROOT_DIAGONAL * _ROOT_DIAGONAL),
        eq(_log_det(A), 2 * total(n, lambda r: log(entry(cholesky(A), r, r)))),
    ),
    where=[le(1, n)],
)
def det_cholesky(we: Proof) -> Reasons:
    root, square = cholesky(A), _ROOT_DIAGONAL * _ROOT_DIAGONAL
    squared, is_triangle, _ = we.use("cholesky", A).parts()
    same = we.have(
        eq(det(A), square),
        [we.under(det, root @ root.T, A, squared), we.use("det_product", root, root.T)],
        (det(root) + _ROOT_DIAGONAL) * we.use("det_triangle", root, by=is_triangle).gap,
    )
    regular = we.have(nonzero(square), same, we.use("pd_det", A).part(0))
    return (
        [same, we.under(log, det(A), square, same)],
        we.use("log_product", _ROOT_DIAGONAL, _ROOT_DIAGONAL, by=regular),
        we.use("log_of_product", *_ROOT_DIAGONAL.args, by=we.use("factor", _ROOT_DIAGONAL, _ROOT_DIAGONAL, by=regular)),
    )


@lemma("a triangle is its own", eq(tril(tril(A)), tril(A)))
def tril_twice(we: Proof) -> Reasons:
    row, column = index("row", n), index("column", n)
    side = sign(row - column)
    weight = (1 + side + entry(unit(n, row), column)) / 2

    def by_sign(positive: Term) -> Script:
        return lambda we: we.use("sign_positive", positive)

    def off_the_diagonal(we: Proof) -> Reasons:
        return we.cases(lt(row, column), by_sign(column - row), by_sign(row - column))

    same = we.cases(eq(row, column), lambda we: [], off_the_diagonal, goal=eq(weight * weight, weight))
    return over(row, over(column, same.gap * entry(A, row, column) * (unit(n, row) @ unit(n, column).T)))


@lemma("an invertible diagonal", invertible(diag(x)), each(n, lambda r: nonzero(entry(x, r))))
def diagonal_regular(we: Proof) -> Reasons:
    def is_not_zero(r: Term) -> Reasons:
        cancels = unit(n, r).T @ we.use("inverse", diag(x)).part(0).gap @ unit(n, r)
        vanishes = eq(entry(x, r), 0)
        return refuted(vanishes, ONE + cancels - entry(inv(diag(x)), r, r) * assumed(vanishes).gap)

    return we.for_each(we.goal, is_not_zero)


_AVERAGE = trace(A) / n


@lemma(
    "the means of the eigenvalues",
    pd(A),
    all_of(lt(0, _AVERAGE), le(_log_det(A), n * log(_AVERAGE)), le(det(A), power(_AVERAGE, n))),
    where=[le(1, n)],
)
def det_by_trace(we: Proof) -> Reasons:
    size, exponent = by_sizes(lt(0, n)), _log_det(A) / n
    cancels = we.use("inverse", n, by=size).part(0).gap
    identity = we.use("one_sided", In, In).part(1).gap @ A
    is_one = we.under(lambda a: real_power(a, ONE / n), det(In), ONE, we.use("det_one", n)).gap * trace(inv(In) @ A)
    bound = we.use("det_root_tangent", A, In).gap - is_one - trace(identity)
    means = we.have(le(exp(exponent), _AVERAGE), we.use("pd_det", n).part(1).gap * bound, exp(exponent) * cancels)
    positive = we.have(lt(0, _AVERAGE), means, we.use("exp", exponent).part(0))
    undone = we.use("log", _AVERAGE, by=positive)
    rising = we.use("exp", -exponent).part(0).gap * (means.gap + undone.gap)
    logarithms = size.gap * we.use("exp_monotone", log(_AVERAGE) - exponent, by=rising).gap + _log_det(A) * cancels
    return (
        [positive, logarithms, we.use("exp_rising", _log_det(A), n * log(_AVERAGE), by=logarithms)],
        [we.use("log", det(A), by=we.use("pd_det", A)), we.use("exp_power", log(_AVERAGE), n)],
        we.under(lambda a: power(a, n), exp(log(_AVERAGE)), _AVERAGE, undone),
    )
