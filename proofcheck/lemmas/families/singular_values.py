"""Singular values, through the eigenvalues of the Gram matrix."""

from __future__ import annotations

from fractions import Fraction

from proofcheck.core.kernel.formulas import eq, invertible, le, lt, pd, psd
from proofcheck.core.terms import ONE, ZERO, Term
from proofcheck.lemmas.families.eigenvalues import congruent, exactly, lower_bound, upper_bound
from proofcheck.lemmas.families.eigenvectors import eigenpair_of
from proofcheck.lemmas.notation import (
    A,
    In,
    M,
    N,
    V,
    both_ways,
    eigenvalue,
    i,
    inv,
    j,
    n,
    pinv,
    rank,
    s,
    sigma,
    t,
    trace,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed, supposing


def _squared(a: Term) -> Term:
    return a * a


@lemma("comparing squares", le(0, s), le(0, t), eq(s * s, t * t), eq(s, t))
def equal_squares(we: Proof) -> Reasons:
    return we.use("antisymmetry", s, t, by=[we.use("squares", s, t), we.use("squares", t, s)])


@lemma("the norm bounds the Gram matrix", psd(_squared(sigma(M, 1)) * In - M.T @ M))
def sigma_bound(we: Proof) -> Reasons:
    return we.use("rayleigh", M.T @ M).part(0), we.use("sigma", M, ONE).part(0).gap * In


@lemma("the norm bounds the symmetric part", psd(2 * sigma(A, 1) * In - A - A.T))
def sigma_symmetric(we: Proof) -> Reasons:
    """The image of the top eigenvector is at least as long as its part along that vector."""
    doubled, norm = A + A.T, sigma(A, 1)
    _, value, vector, _, length, form = eigenpair_of(we, doubled, ONE)
    by = (
        we.square(2 * A @ vector - value * vector),
        we.form(vector, we.use("sigma_bound", A)),
        [_squared(norm) * length.gap, _squared(value) * length.gap, value * form.gap],
        we.use("sigma", A, ONE),
    )
    return we.use("rayleigh", doubled).part(0), we.use("squares", value, 2 * norm, by=by).gap * In


@lemma("the singular values of a semidefinite matrix", psd(A), eq(sigma(A, i), eigenvalue(A, i)))
def sigma_psd(we: Proof) -> Reasons:
    by = we.use("sigma", A, i), we.use("eigenvalue_squared", A, i), we.use("eigenvalue_psd", A, i)
    return we.use("equal_squares", *we.goal.args, by=by)


@lemma("the singular values of an inverse", invertible(A), eq(sigma(inv(A), i) * sigma(A, n + 1 - i), 1))
def sigma_inverse(we: Proof) -> Reasons:
    """Between `inv(A).T` and `inv(A)`, the matrix `t * I - A.T @ A` becomes `t * inv(A).T @ inv(A) - I`."""
    mirrored, gram = n + 1 - i, inv(A).T @ inv(A)
    value, cancels = eigenvalue(A.T @ A, mirrored), we.use("inverse", A).part(1).gap
    upper, lower = (congruent(we, bound(we, A.T @ A, mirrored), inv(A)) for bound in (lower_bound, upper_bound))
    one = exactly(we, value * gram, i, ONE, upper, lower, cancels.T @ A @ inv(A) + cancels)
    scaled = we.use(
        "eigenvalue_scaled", gram, value, i, by=we.use("eigenvalue_psd", A.T @ A, mirrored, by=we.square(A))
    )
    first, second = we.use("sigma", inv(A), i), we.use("sigma", A, mirrored)
    squares = value * first.part(0).gap + _squared(sigma(inv(A), i)) * second.part(0).gap
    return we.use("equal_squares", *we.goal.args, by=[one, scaled, squares, first.part(1).gap * second.part(1).gap])


@lemma("the eigenvalues of an inverse", pd(A), eq(eigenvalue(inv(A), i) * eigenvalue(A, n + 1 - i), 1))
def eigenvalue_inverse(we: Proof) -> Reasons:
    return (
        we.use("sigma_inverse", A, i, by=we.use("pd_part", A)),
        sigma(A, n + 1 - i) * we.use("sigma_psd", inv(A), i, by=we.use("psd_det", A)).gap,
        eigenvalue(inv(A), i) * we.use("sigma_psd", A, n + 1 - i).gap,
    )


@lemma("the null space of a bound on the Gram matrix", psd(A - M.T @ M), eq(M @ pinv(A) @ A, M))
def gram_null(we: Proof) -> Reasons:
    null = In - pinv(A) @ A
    on_null = trace(we.form(null, assumed(psd(A - M.T @ M)))), trace(null.T @ we.use("penrose", A).part(0).gap)
    return we.use("length_zero", M @ null, by=on_null)


@lemma("the rank counts the singular values", both_ways(lt(rank(M), i), eq(sigma(M, i), 0)))
def sigma_rank(we: Proof) -> Reasons:
    gram, value, definition = M.T @ M, sigma(M, i), we.use("sigma", M, i)
    low, vanishes = lt(rank(M), i), eq(value, 0)
    given = we.assuming(low)
    at_most_zero = given.use("eigenvalue_at_most", gram, gram, ZERO, i, by=given.use("rank_product", M.T, M))
    zero = supposing(low, given.use("square_zero", value, by=[at_most_zero, definition]))

    given = we.assuming(vanishes)
    excess = upper_bound(given, gram, i)
    no_eigenvalue = (definition.part(0).gap + value * assumed(vanishes).gap) * In
    factored = given.use("gram_null", excess.change, M, by=[excess.semidefinite, no_eigenvalue])
    no_higher = given.use("rank_between", M @ pinv(excess.change), excess.change, In, M, by=factored)
    return zero, supposing(vanishes, given.have(low, no_higher, excess.low_rank))


def _by_grams(we: Proof, place: Term, smaller: Term, larger: Term, bound: Fact) -> Reasons:
    """The reasons to compare `sigma(M @ V, i)` with `sigma(M, place) * sigma(V, i)`.

    The bound says that `larger - smaller` is semidefinite. One is `M.T @ M`, the other `sigma(M, place) ** 2 * I`.
    """
    factor, of_v = sigma(M, place), we.use("sigma", V, i)
    by = (
        we.use("eigenvalue_monotone", V.T @ smaller @ V, V.T @ larger @ V, ZERO, i, by=we.form(V, bound)),
        we.use("eigenvalue_scaled", V.T @ V, _squared(factor), i, by=we.square(factor)),
        _squared(factor) * of_v.part(0).gap,
        we.use("sigma", M, place).part(1).gap * of_v.part(1).gap,
        we.use("sigma", M @ V, i),
    )
    return we.use("squares", *we.goal.args, by=by)


@lemma("singular values of a product", le(sigma(M @ V, i), sigma(M, 1) * sigma(V, i)))
def sigma_product(we: Proof) -> Reasons:
    return _by_grams(we, ONE, M.T @ M, _squared(sigma(M, 1)) * In, we.use("sigma_bound", M))


@lemma("singular values of a product", le(sigma(M, n) * sigma(V, i), sigma(M @ V, i)))
def sigma_least(we: Proof) -> Reasons:
    least = _squared(sigma(M, n)) * In
    bound = we.have(psd(M.T @ M - least), we.use("rayleigh", M.T @ M), we.use("sigma", M, n).part(0).gap * In)
    return _by_grams(we, n, least, M.T @ M, bound)


@lemma("Weyl's inequality", lt(sigma(M, i), s), lt(sigma(N, j), t), le(sigma(M + N, i + j - 1), s + t))
def sigma_sum_below(we: Proof) -> Reasons:
    """The Gram matrix of the sum is at most `1 + t / s` times that of M plus `1 + s / t` times that of N."""
    place, total = i + j - 1, M + N
    of_m, of_n = we.use("sigma", M, i), we.use("sigma", N, j)
    positive_s, positive_t = we.have(lt(0, s), of_m).gap, we.have(lt(0, t), of_n).gap

    def weighted(a: Term, at: Term, limit: Term, weight: Term, weight_sign: Term) -> Reasons:
        """That `eigenvalue(weight * a.T @ a, at)` is at most the weight times the square of the limit."""
        square, sign = we.use("sigma", a, at).parts()
        room = assumed(lt(sigma(a, at), limit)).gap
        scaled = we.use("eigenvalue_scaled", a.T @ a, weight, at, by=weight_sign)
        return scaled, weight * square.gap, weight_sign * room * (room + 2 * sign.gap)

    both_positive, sum_positive = positive_s * positive_t, positive_s + positive_t
    first, second = (t * (s + t)) * (M.T @ M), (s * (s + t)) * (N.T @ N)
    of_total = we.use("sigma", total, place)
    bound = we.have(
        le(0, (s * t) * (_squared(s + t) - _squared(sigma(total, place)))),
        we.use(
            "eigenvalue_monotone", (s * t) * (total.T @ total), first + second, ZERO, place, by=we.square(t * M - s * N)
        ),
        we.use("eigenvalue_scaled", total.T @ total, s * t, place, by=both_positive),
        (s * t) * of_total.part(0).gap,
        we.use("weyl", first, second, i, j),
        weighted(M, i, s, t * (s + t), positive_t * sum_positive),
        weighted(N, j, t, s * (s + t), positive_s * sum_positive),
    )

    def if_larger(we: Proof) -> Reasons:
        larger = we.use("not_le", sigma(total, place), s + t).gap
        return bound, both_positive * larger * (larger + 2 * sum_positive)

    return we.contradiction(we.goal, if_larger)


@lemma("Weyl's inequality", le(sigma(M + N, i + j - 1), sigma(M, i) + sigma(N, j)))
def sigma_sum(we: Proof) -> Reasons:
    """If it failed, there would be room for a margin above each of the two."""
    whole, parts = we.goal.args
    margin = Fraction(1, 3) * (whole - parts)

    def if_larger(we: Proof) -> Reasons:
        larger = we.use("not_le", whole, parts)
        return larger, we.use("sigma_sum_below", M, N, sigma(M, i) + margin, sigma(N, j) + margin, i, j, by=larger)

    return we.contradiction(we.goal, if_larger)
