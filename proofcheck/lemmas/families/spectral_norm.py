"""Bounds on the spectral norm, and on one singular value by the norms."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, le, psd
from proofcheck.core.meaning.factors import left_factor, right_factor
from proofcheck.core.terms import ONE, Term
from proofcheck.lemmas.families.eigenvectors import eigenpair_of
from proofcheck.lemmas.families.places import split_sum
from proofcheck.lemmas.families.singular_vectors import LEAST_SIDE, decomposition_of
from proofcheck.lemmas.families.traces import complement_of
from proofcheck.lemmas.notation import (
    A,
    In,
    M,
    W,
    abs_,
    eigenvalue,
    i,
    inner,
    k,
    kron,
    m,
    matrix,
    maximum,
    n,
    nuclear,
    power,
    sigma,
    symmetric,
    t,
    total,
    trace,
    unit,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import assumed


@lemma("a symmetric matrix between two bounds", psd(t * In - A), psd(t * In + A), le(sigma(A, 1), t))
def sigma_between(we: Proof) -> Reasons:
    below, above = assumed(psd(t * In - A)), assumed(psd(t * In + A))
    symmetric = we.use("psd_symmetric", t * In + A)
    product = we.use("psd_commuting", t * In - A, t * In + A)
    sign = we.form(unit(n, ONE), below), we.form(unit(n, ONE), above)
    return we.use("sigma_at_most", A, t, by=[product, symmetric.gap @ A, sign])


@lemma("an eigenvalue is no larger than the norm", le(abs_(eigenvalue(A, i)), sigma(A, 1)))
def eigenvalue_below_norm(we: Proof) -> Reasons:
    pair = eigenpair_of(we, A, i)
    sides = [we.form(pair.vector, we.use("sigma_symmetric", a)) for a in (A, -A)]
    return we.use("modulus_at_most", sigma(A, 1), pair.value, by=[sides, pair.form, sigma(A, 1) * pair.length.gap])


_FIRST, _LAST = eigenvalue(A, 1), eigenvalue(A, n)


@lemma("the norm of a symmetric matrix", symmetric(A), eq(sigma(A, 1), maximum(_FIRST, -_LAST)))
def sigma_by_ends(we: Proof) -> Reasons:
    norm, larger = we.goal.args
    _, *sides = we.use("abs", _FIRST + _LAST).parts()
    below = we.use("sigma_between", A, larger, by=[we.use("rayleigh", A), [side.gap * In for side in sides]])
    ends = [[we.use("eigenvalue_below_norm", A, end), we.use("abs", eigenvalue(A, end))] for end in (ONE, n)]
    above = we.use("modulus_at_most", 2 * norm - _FIRST + _LAST, _FIRST + _LAST, by=ends)
    return we.use("antisymmetry", norm, larger, by=[below, above])


@lemma("a matrix of norm zero", le(sigma(M, 1), 0), eq(M, zeros(m, n)))
def sigma_zero(we: Proof) -> Reasons:
    square = we.use("sigma", M, ONE).part(1).gap * assumed(le(sigma(M, 1), 0)).gap
    return we.use("length_zero", M, by=[trace(we.use("sigma_bound", M).gap), trace(square * In)])


@lemma(
    "a singular value by the norms",
    all_of(le(k * sigma(M, k), nuclear(M)), le(k * power(sigma(M, k), 2), inner(M, M))),
)
def sigma_by_norms(we: Proof) -> Reasons:
    def sign(place: Term) -> Term:
        return we.use("sigma", M, place).part(1).gap

    def room(place: Term) -> Term:
        return we.use("sigma_order", M, place, k).gap

    return (
        we.use("singular_sums", M),
        [total(k, room), total(LEAST_SIDE, sign, first=k + 1), split_sum(we, LEAST_SIDE, k, lambda r: sigma(M, r))],
        total(k, lambda r: room(r) * (sign(r) + sign(k))),
        total(LEAST_SIDE, lambda r: we.square(sigma(M, r)), first=k + 1),
        split_sum(we, LEAST_SIDE, k, lambda r: power(sigma(M, r), 2)),
    )


@lemma(
    "the norms by the largest singular value",
    all_of(le(nuclear(M), LEAST_SIDE * sigma(M, 1)), le(inner(M, M), LEAST_SIDE * power(sigma(M, 1), 2))),
)
def norms_by_sigma(we: Proof) -> Reasons:
    def room(place: Term) -> Term:
        return we.use("sigma_order", M, ONE, place).gap

    squares = total(LEAST_SIDE, lambda r: room(r) * (room(r) + 2 * we.use("sigma", M, r).part(1).gap))
    return we.use("singular_sums", M), total(LEAST_SIDE, room), squares


@lemma("the norm of a Kronecker product", eq(sigma(kron(M, W), 1), sigma(M, 1) * sigma(W, 1)))
def sigma_kron(we: Proof) -> Reasons:
    """The bounds on the two Gram matrices multiply, and the product of the top singular vectors reaches that."""
    whole, product = we.goal.args
    of_m, of_w = we.use("sigma", M, ONE), we.use("sigma", W, ONE)
    rooms = [we.use("sigma_bound", a) for a in (M, W)]
    below = (
        we.use("psd_kron", rooms[0].formula.args[0], W.T @ W, by=[rooms[0], we.square(W)]),
        we.square(sigma(M, 1)) * we.use("psd_kron", In, rooms[1].formula.args[0], by=rooms[1]).gap,
        of_m.part(1).gap * of_w.part(1).gap,
    )
    first, second = eigenpair_of(we, M.T @ M, ONE), eigenpair_of(we, W.T @ W, ONE)
    image, length = inner(W @ second.vector, W @ second.vector), inner(second.vector, second.vector)
    above = (
        we.form(kron(first.vector, second.vector), we.use("sigma_bound", kron(M, W))),
        whole * whole * (length * first.length.gap + second.length.gap),
        image * (first.form.gap + of_m.part(0).gap) + power(sigma(M, 1), 2) * (second.form.gap + of_w.part(0).gap),
        we.use("sigma", kron(M, W), ONE).part(1),
    )
    sides = we.use("sigma_at_most", kron(M, W), product, by=below), we.use("squares", product, whole, by=above)
    return we.use("antisymmetry", whole, product, by=sides)


_GUIDE = matrix("guide", m + n, LEAST_SIDE)


def _triple(place: Term) -> Term:
    basis = unit(LEAST_SIDE, place) @ unit(LEAST_SIDE, place).T
    return sigma(M, place) * (left_factor(M, _GUIDE) @ basis @ right_factor(M, _GUIDE).T)


_TRUNCATED = total(k, _triple)


@lemma(
    "the error of the truncated SVD",
    eq(sigma(M - _TRUNCATED, 1), sigma(M, k + 1)),
    where=[le(1, k), le(k + 1, m), le(k + 1, n)],
)
def truncation_error(we: Proof) -> Reasons:
    left, values, right, of_left, of_right, restored = decomposition_of(we, M, _GUIDE)
    error, level = M - _TRUNCATED, sigma(M, k + 1)

    def basis(place: Term) -> Term:
        return unit(LEAST_SIDE, place) @ unit(LEAST_SIDE, place).T

    def below_the_level(place: Term) -> Term:
        room = we.use("sigma_order", M, k + 1, place).gap
        return (room * (room + 2 * we.use("sigma", M, place).part(1).gap)) * we.square(
            (right @ unit(LEAST_SIDE, place)).T
        )

    tail = total(LEAST_SIDE, lambda r: sigma(M, r) * basis(r), first=k + 1) @ right.T
    is_tail = restored - split_sum(we, LEAST_SIDE, k, _triple)
    unused = complement_of(we, right, of_right) + total(k, lambda r: we.square((right @ unit(LEAST_SIDE, r)).T))
    bounded = (
        error.T @ is_tail + is_tail.T @ left @ tail + tail.T @ of_left @ tail,
        [total(LEAST_SIDE, below_the_level, first=k + 1), we.square(level) * unused],
        level * level * (right @ split_sum(we, LEAST_SIDE, k, basis) @ right.T),
        we.use("sigma", M, k + 1).part(1),
    )
    narrow = total(k, lambda r: unit(LEAST_SIDE, r) @ unit(k, r).T)
    factors = left @ values @ narrow, narrow.T @ right.T
    low_rank = we.use("rank_product", *factors).part(0), we.use("rank_sides", factors[0])
    sides = (
        we.use("sigma_at_most", error, level, by=bounded),
        we.use("eckart_young_spectral", M, _TRUNCATED, k, by=low_rank),
    )
    return we.use("antisymmetry", *we.goal.args, by=sides)
