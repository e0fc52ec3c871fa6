"""Inequalities between eigenvalues, by Courant and Fischer's principle.

It is stated with ranks: the i-th eigenvalue is the least t for which `t * I - A` becomes semidefinite after a change of
rank below i. Likewise it is the largest t for which `A - t * I` does after a change of rank at most n - i.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from proofcheck.core.kernel.formulas import all_of, eq, le, lt, psd
from proofcheck.core.terms import ZERO, Term, node
from proofcheck.lemmas.families.eigenvectors import along, eigenpair_of, symmetric_part
from proofcheck.lemmas.notation import (
    A,
    B,
    In,
    V,
    eigenvalue,
    eigenvectors,
    eye,
    i,
    index,
    j,
    n,
    over,
    p,
    pinv,
    rank,
    slot,
    sqrtm,
    t,
    trace,
    unit,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed


def _excess(a: Term, place: Term, size: Term) -> Term:
    """What `a` has above one of its eigenvalues, on the eigenvectors before it."""
    earlier = eigenvectors(a) @ slot(size, 0, place - 1)
    return (symmetric_part(a) - eigenvalue(a, place) * eye(size)) @ earlier @ earlier.T


def _deficit(a: Term, place: Term, size: Term) -> Term:
    """What `a` lacks below one of its eigenvalues, on the eigenvectors after it."""
    later = eigenvectors(a) @ slot(size, place, size - place)
    return (eigenvalue(a, place) * eye(size) - symmetric_part(a)) @ later @ later.T


class Bound(NamedTuple):
    """A matrix that is semidefinite after a change of low rank."""

    change: Term
    semidefinite: Term
    """The witness for the matrix plus the change."""
    low_rank: Reasons


def upper_bound(we: Proof, a: Term, place: Term) -> Bound:
    """For `eigenvalue(a, place) * I - a`, with a rank below the place."""
    semidefinite, low_rank = we.use("eigenvalue_excess", a, place).parts()
    return Bound(_excess(a, place, we.algebra.shape(a)[0]), semidefinite.gap, low_rank)


def lower_bound(we: Proof, a: Term, place: Term) -> Bound:
    """For `a - eigenvalue(a, place) * I`, with a rank of at most the size less the place."""
    semidefinite, low_rank = we.use("eigenvalue_deficit", a, place).parts()
    return Bound(_deficit(a, place, we.algebra.shape(a)[0]), semidefinite.gap, low_rank)


def congruent(we: Proof, bound: Bound, outer: Term) -> Bound:
    """The bound between `outer.T` and `outer`."""
    change = outer.T @ bound.change @ outer
    no_higher = we.use("rank_between", outer.T, bound.change, outer, change)
    return Bound(change, node("sandwich", outer, bound.semidefinite), [bound.low_rank, no_higher])


def at_most(we: Proof, a: Term, place: Term, value: Term, bound: Bound, *reasons: Reasons) -> Fact:
    """`eigenvalue(a, place) <= value`, where with the reasons the bound is one for `value * I - a`."""
    by = bound.semidefinite, bound.low_rank, reasons
    return we.use("eigenvalue_at_most", a, bound.change, value, place, by=by)


def at_least(we: Proof, a: Term, place: Term, value: Term, bound: Bound, *reasons: Reasons) -> Fact:
    """`value <= eigenvalue(a, place)`, where with the reasons the bound is one for `a - value * I`."""
    by = bound.semidefinite, bound.low_rank, reasons
    return we.use("eigenvalue_at_least", a, bound.change, value, place, by=by)


def exactly(we: Proof, a: Term, place: Term, value: Term, upper: Bound, lower: Bound, *reasons: Reasons) -> Fact:
    """`eigenvalue(a, place) == value`, by `at_most` and `at_least`."""
    sides = at_most(we, a, place, value, upper, reasons), at_least(we, a, place, value, lower, reasons)
    return we.use("antisymmetry", eigenvalue(a, place), value, by=sides)


def _semidefinite_beyond(
    we: Proof,
    shifted: Term,
    columns: Term,
    split: Fact,
    is_chosen: Callable[[Term], Term],
    order: Callable[[Proof, Term], Fact],
) -> Reasons:
    """That A, shifted by an eigenvalue, is semidefinite but for a part of low rank on some chosen eigenvectors.

    They are at these columns of the identity, which `split` sets apart from the others. At each other place, `order`
    says that the shifted eigenvalue is not negative.
    """
    vectors, pair = eigenvectors(A), eigenpair_of(we, A, index("place", n))
    chosen, others = vectors @ columns, In - columns @ columns.T
    at_place = shifted @ pair.vector @ unit(n, pair.place).T
    part = we.cases(
        is_chosen(pair.place),
        lambda we: at_place @ split.gap @ vectors.T,
        lambda we: [along(pair.vector, order(we, pair.place)), pair.stretched.gap @ pair.vector.T],
        goal=psd(at_place @ others @ vectors.T),
    )
    return (
        over(pair.place, part.gap),
        shifted @ we.use("spectral", A).part(1).gap,
        we.use("rank_product", shifted @ chosen, chosen.T),
        we.use("rank_sides", shifted @ chosen),
    )


@lemma(
    "the eigenvalues above one",
    all_of(psd(eigenvalue(A, i) * In - symmetric_part(A) + _excess(A, i, n)), le(rank(_excess(A, i, n)), i - 1)),
)
def eigenvalue_excess(we: Proof) -> Reasons:
    return _semidefinite_beyond(
        we,
        eigenvalue(A, i) * In - symmetric_part(A),
        slot(n, 0, i - 1),
        split=we.use("identity_split", n, i - 1),
        is_chosen=lambda place: lt(place, i),
        order=lambda we, place: we.use("eigenvalue_order", A, i, place),
    )


@lemma(
    "the eigenvalues below one",
    all_of(psd(symmetric_part(A) - eigenvalue(A, i) * In + _deficit(A, i, n)), le(rank(_deficit(A, i, n)), n - i)),
)
def eigenvalue_deficit(we: Proof) -> Reasons:
    return _semidefinite_beyond(
        we,
        symmetric_part(A) - eigenvalue(A, i) * In,
        slot(n, i, n - i),
        split=we.use("identity_split", n, i),
        is_chosen=lambda place: lt(i, place),
        order=lambda we, place: we.use("eigenvalue_order", A, place, i),
    )


@lemma("a singular change leaves a direction alone", psd(t * In + A), lt(rank(A), n), le(0, t))
def singular_change(we: Proof) -> Reasons:
    null = In - pinv(A) @ A
    on_null = trace(we.form(null, assumed(psd(t * In + A)))) + trace(null.T @ we.use("penrose", A).part(0).gap)

    def if_negative(we: Proof) -> Reasons:
        return on_null, t * we.use("nullity", A).gap, we.use("not_le", ZERO, t).gap * assumed(lt(rank(A), n)).gap

    return we.contradiction(we.goal, if_negative)


def _against(we: Proof, opposite: Bound, difference: Term) -> Reasons:
    """With the premise's change B, the opposite bound leaves only a multiple of the identity."""
    by = opposite.semidefinite, opposite.low_rank, we.use("rank_sum", B, opposite.change)
    return we.use("singular_change", B + opposite.change, difference, by=by)


@lemma("Courant-Fischer", psd(t * In - symmetric_part(A) + B), lt(rank(B), i), le(eigenvalue(A, i), t))
def eigenvalue_at_most(we: Proof) -> Reasons:
    return _against(we, lower_bound(we, A, i), t - eigenvalue(A, i))


@lemma("Courant-Fischer", psd(symmetric_part(A) - t * In + B), le(rank(B), n - i), le(t, eigenvalue(A, i)))
def eigenvalue_at_least(we: Proof) -> Reasons:
    return _against(we, upper_bound(we, A, i), eigenvalue(A, i) - t)


@lemma("Weyl's monotonicity", psd(B + t * In - A), le(eigenvalue(A, i), eigenvalue(B, i) + t))
def eigenvalue_monotone(we: Proof) -> Reasons:
    given = assumed(psd(B + t * In - A)).gap
    return at_most(we, A, i, eigenvalue(B, i) + t, upper_bound(we, B, i), given, given.T)


@lemma("the eigenvalues of a multiple", le(0, t), eq(eigenvalue(t * A, i), t * eigenvalue(A, i)))
def eigenvalue_scaled(we: Proof) -> Reasons:
    def scaled(bound: Bound) -> Bound:
        no_higher = we.use("rank_scaled", bound.change, t)
        return Bound(t * bound.change, assumed(le(0, t)).gap * bound.semidefinite, [bound.low_rank, no_higher])

    return exactly(we, t * A, i, t * eigenvalue(A, i), scaled(upper_bound(we, A, i)), scaled(lower_bound(we, A, i)))


@lemma("the eigenvalues of the negative", eq(eigenvalue(-A, i), -eigenvalue(A, n + 1 - i)))
def eigenvalue_negated(we: Proof) -> Reasons:
    mirrored = n + 1 - i
    return exactly(we, -A, i, -eigenvalue(A, mirrored), lower_bound(we, A, mirrored), upper_bound(we, A, mirrored))


@lemma("Weyl's inequality", le(eigenvalue(A + B, i + j - 1), eigenvalue(A, i) + eigenvalue(B, j)))
def weyl(we: Proof) -> Reasons:
    first, second = upper_bound(we, A, i), upper_bound(we, B, j)
    ranks = first.low_rank, second.low_rank, we.use("rank_sum", first.change, second.change)
    joined = Bound(first.change + second.change, first.semidefinite + second.semidefinite, ranks)
    return at_most(we, A + B, i + j - 1, eigenvalue(A, i) + eigenvalue(B, j), joined)


@lemma(
    "Cauchy's interlacing",
    eq(V.T @ V, eye(p)),
    all_of(le(eigenvalue(V.T @ A @ V, i), eigenvalue(A, i)), le(eigenvalue(A, i + n - p), eigenvalue(V.T @ A @ V, i))),
)
def interlacing(we: Proof) -> Reasons:
    orthonormal = assumed(eq(V.T @ V, eye(p))).gap
    high, low = eigenvalue(A, i), eigenvalue(A, i + n - p)
    return (
        at_most(we, V.T @ A @ V, i, high, congruent(we, upper_bound(we, A, i), V), high * orthonormal),
        at_least(we, V.T @ A @ V, i, low, congruent(we, lower_bound(we, A, i + n - p), V), low * orthonormal),
    )


@lemma("the eigenvalues of a square", psd(A), eq(eigenvalue(A @ A, i), eigenvalue(A, i) * eigenvalue(A, i)))
def eigenvalue_squared(we: Proof) -> Reasons:
    """With the eigenvalue t, the root of `A + t * I` turns `A - t * I` into the difference of the squares."""
    value, sign = eigenvalue(A, i), we.use("eigenvalue_psd", A, i)
    shifted = A + value * In
    root, semidefinite = sqrtm(shifted), we.have(psd(shifted), sign.gap * In)
    commutes = we.use("sqrtm_through", shifted, shifted, A, by=semidefinite).gap @ root
    squared = (A - value * In) @ we.use("sqrtm", shifted, by=semidefinite).part(0).gap
    upper, lower = (congruent(we, bound(we, A, i), root) for bound in (upper_bound, lower_bound))
    return exactly(we, A @ A, i, value * value, upper, lower, commutes + squared)
