"""The top singular directions, and the best approximation of low rank."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, le, lt, psd
from proofcheck.core.terms import ONE, ZERO, Term
from proofcheck.lemmas.notation import (
    Im,
    M,
    N,
    eigenvalue,
    eigenvectors,
    eye,
    inner,
    k,
    m,
    n,
    pinv,
    power,
    rank,
    sigma,
    slot,
    top_left,
    total,
    trace,
    unit,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import assumed

_TOP, _GRAM = top_left(M, k), M @ M.T
_LEADING = eigenvectors(_GRAM) @ slot(m, 0, k)
_BEST = _TOP @ _TOP.T @ M
_KEPT = total(k, lambda r: power(sigma(M, r), 2))
_SQUARES = total(k, lambda r: power(sigma(M, r), 2) * (unit(k, r) @ unit(k, r).T))
_IN_RANGE = [le(1, k), le(k, m), le(k, n)]
_LOW_RANK = le(rank(N), k)


def _squared_length(a: Term) -> Term:
    return inner(a, a)


def _same_projector(we: Proof) -> Term:
    """The witness for the projector onto the top directions, less that onto the leading eigenvectors."""
    same = we.use("top_directions", M, k).gap
    return same @ _TOP.T + _LEADING @ same.T


def _square_of_sigma(we: Proof, place: Term) -> Term:
    """The witness for an eigenvalue of `M @ M.T`, less the square of the singular value."""
    return we.use("sigma", M.T, place).part(0).gap


@lemma("singular vectors are orthonormal", le(k, m), eq(_TOP.T @ _TOP, eye(k)))
def top_left_(we: Proof) -> Reasons:
    same = we.use("top_directions", M, k).gap
    return same.T @ _TOP + _LEADING.T @ same, we.use("leading_eigenvectors", _GRAM, k).part(0)


@lemma(
    "the top singular directions",
    all_of(
        eq(_GRAM @ _TOP, _TOP @ _SQUARES),
        eq(_squared_length(_TOP.T @ M), _KEPT),
        eq(_squared_length(M - _BEST), _squared_length(M) - _KEPT),
    ),
    where=_IN_RANGE,
)
def top_left_spectrum(we: Proof) -> Reasons:
    same, orthonormal = we.use("top_directions", M, k).gap, we.use("top_left", M, k).gap
    squares = total(k, lambda r: _square_of_sigma(we, r) * (unit(k, r) @ unit(k, r).T))
    stretched = _GRAM @ same - same @ _SQUARES + we.use("leading_eigenvectors", _GRAM, k).part(1).gap
    stretched += _LEADING @ squares
    kept = trace(_TOP.T @ stretched + orthonormal @ _SQUARES)
    return stretched, kept, trace(M.T @ _TOP @ orthonormal @ _TOP.T @ M)


@lemma("the rank of the top part", lt(0, sigma(M, k)), eq(rank(_TOP.T @ M), k))
def top_left_rank(we: Proof) -> Reasons:
    """Its Gram matrix is at least the square of the last singular value."""
    part, last = _TOP.T @ M, sigma(M, k)
    gram = _TOP.T @ we.use("top_left_spectrum", M, k).part(0).gap + we.use("top_left", M, k).gap @ _SQUARES
    positive = assumed(lt(0, last)).gap

    def above_the_last(r: Term) -> Term:
        room = we.use("sigma_order", M, r, k).gap
        return (room * (room + 2 * positive)) * we.square(unit(k, r).T)

    regular = we.use("pd_part", part @ part.T, by=[gram, total(k, above_the_last), (positive * positive) * eye(k)])
    full = we.apply(we.cite("rank_full", part.T).part(1), regular)
    return we.use("antisymmetry", *we.goal.args, by=[full, we.use("rank_sides", part)])


@lemma("the error of the top part", le(sigma(M - _BEST, 1), sigma(M, k + 1)), where=[le(1, k)])
def top_left_error(we: Proof) -> Reasons:
    rest, level, error = Im - _TOP @ _TOP.T, eigenvalue(_GRAM, k + 1), M - _BEST
    orthonormal = we.use("top_left", M, k).gap
    idempotent = _TOP @ orthonormal @ _TOP.T
    below = we.have(
        psd((level * Im - _GRAM) @ rest),
        we.use("eigenvalue_cut", _GRAM, k).part(1),
        (level * Im - _GRAM) @ _same_projector(we),
    )
    sign = we.use("eigenvalue_psd", _GRAM, k + 1, by=we.square(M.T))
    bounded = we.form(rest, below), sign.gap * we.square(_TOP.T), rest @ (level * Im - _GRAM) @ idempotent
    by = (
        we.use("eigenvalue_monotone", error @ error.T, ZERO * Im, level, ONE, by=[bounded, level * idempotent]),
        we.use("eigenvalue_scalar", ZERO, ONE, m),
        we.use("sigma", error.T, ONE),
        we.use("sigma", M.T, k + 1),
    )
    return we.use("squares", *we.goal.args, by=by)


_RANGE = N @ pinv(N)
_MISSING = k - trace(_RANGE @ _TOP @ _TOP.T)


def _projects(we: Proof) -> tuple[Term, Term]:
    """The witnesses `P.T @ P - P` and `P.T @ N - N`, for the projector P onto the columns of N."""
    restores, _, symmetric, _ = (part.gap for part in we.use("penrose", N).parts())
    keeps = restores - symmetric @ N
    return keeps @ pinv(N), keeps


@lemma(
    "the Eckart-Young theorem",
    _LOW_RANK,
    all_of(
        le(
            _squared_length(_RANGE @ M - N) + (eigenvalue(_GRAM, k) - eigenvalue(_GRAM, k + 1)) * _MISSING,
            _squared_length(M - N) - _squared_length(M) + _KEPT,
        ),
        le(_squared_length(_RANGE - _TOP @ _TOP.T), 2 * _MISSING),
    ),
    where=_IN_RANGE,
)
def eckart_young_gap(we: Proof) -> Reasons:
    """The error is that of projecting onto the columns of N, which Ky Fan's principle bounds, and the rest."""
    gram, keeps = _projects(we)
    semidefinite = we.square(_RANGE) - gram
    contracts = we.square(Im - _RANGE) - gram.T
    bound = we.use("ky_fan_gap", _GRAM, _RANGE, k, by=[semidefinite, contracts])
    room = assumed(_LOW_RANK).gap + we.use("rank_trace", N).gap
    sign = we.use("eigenvalue_psd", _GRAM, k + 1, by=we.square(M.T))
    orthonormal = we.use("top_left", M, k).gap
    return (
        [bound, sign.gap * room, total(k, lambda r: _square_of_sigma(we, r))],
        [(eigenvalue(_GRAM, k) - eigenvalue(_GRAM, k + 1)) * trace(_RANGE @ _same_projector(we))],
        [trace(_GRAM @ gram), trace(M.T @ keeps)],
        [room, trace(gram), trace(orthonormal @ (_TOP.T @ _TOP + eye(k)))],
    )


@lemma(
    "the Eckart-Young theorem",
    _LOW_RANK,
    all_of(
        le(_squared_length(M) - _KEPT, _squared_length(M - N)), le(_squared_length(M - _BEST), _squared_length(M - N))
    ),
    where=_IN_RANGE,
)
def eckart_young(we: Proof) -> Reasons:
    def with_a_next(we: Proof) -> Reasons:
        bound, distance = we.use("eckart_young_gap", M, N, k).parts()
        missing = distance.gap + we.length(_RANGE - _TOP @ _TOP.T)
        return bound, we.length(_RANGE @ M - N), we.use("eigenvalue_order", _GRAM, k, k + 1).gap * missing

    def at_the_end(we: Proof) -> Reasons:
        return we.use("singular_sums", M).part(1), we.length(M - N)

    bound = we.cases(lt(k, m), with_a_next, at_the_end, goal=we.goal.args[0])
    return bound, we.use("top_left_spectrum", M, k).part(2)


@lemma(
    "the best approximation is unique",
    _LOW_RANK,
    lt(sigma(M, k + 1), sigma(M, k)),
    le(_squared_length(M - N), _squared_length(M - _BEST)),
    eq(N, _BEST),
)
def eckart_young_unique(we: Proof) -> Reasons:
    apart, turned = assumed(lt(sigma(M, k + 1), sigma(M, k))).gap, _RANGE - _TOP @ _TOP.T
    gap = apart * (apart + 2 * we.use("sigma", M, k + 1).part(1).gap)
    gap += _square_of_sigma(we, k) - _square_of_sigma(we, k + 1)
    bound, distance = we.use("eckart_young_gap", M, N, k).parts()
    no_room = bound, we.use("top_left_spectrum", M, k).part(2)

    def if_some_is_missing(we: Proof) -> Reasons:
        return no_room, we.length(_RANGE @ M - N), gap * we.use("not_le", _MISSING, ZERO).gap

    same_range = we.use("length_zero", turned, by=[we.contradiction(le(_MISSING, 0), if_some_is_missing), distance])
    projected = we.use("length_zero", _RANGE @ M - N, by=[no_room, gap * (distance.gap + we.length(turned))])
    return same_range.gap @ M, projected


@lemma("the Eckart-Young theorem", _LOW_RANK, le(sigma(M, k + 1), sigma(M - N, 1)))
def eckart_young_spectral(we: Proof) -> Reasons:
    return we.use("sigma_sum", M - N, N, ONE, k + 1), we.apply(we.cite("sigma_rank", N, k + 1).part(0))
