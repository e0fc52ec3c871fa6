"""Determinants of matrices with a structure, from the product rule and Sylvester's identity."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.core.kernel.formulas import eq
from proofcheck.core.terms import ONE, ZERO, Term, bind, node
from proofcheck.lemmas.notation import (
    A,
    D,
    Im,
    In,
    U,
    block,
    det,
    diag,
    eye,
    index,
    k,
    kron,
    m,
    n,
    over,
    power,
    slot,
    t,
    unit,
    x,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, by_sizes


@lemma("a block triangle", eq(det(block(A, U, zeros(m, n), D)), det(A) * det(D)))
def det_block(we: Proof) -> Reasons:
    """It is a product of three updates of the identity."""
    whole, first, second = eye(n + m), slot(n + m, 0, n), slot(n + m, n, m)
    updates = [(second, (D - Im) @ second.T), (first, U @ second.T), (first, (A - In) @ first.T)]
    lower, corner, upper = (whole + left @ right for left, right in updates)
    factored = we.under(det, block(A, U, zeros(m, n), D), lower @ corner @ upper, we.use("identity_split", n + m, n))
    return (
        factored,
        we.use("det_product", lower @ corner, upper),
        we.use("det_product", lower, corner),
        we.use("det_one", n),
        *[we.use("det_sylvester", left, right) for left, right in updates],
    )


def _layer_by_layer(
    we: Proof,
    count: Term,
    embedding: Callable[[Term], Term],
    layer: Callable[[Term], Term],
    product: Callable[[Term], Term],
    base: Reasons = (),
    step: Callable[[Proof, Term], Reasons] = lambda we, r: (),
) -> Fact:
    """The determinant of a block diagonal, whose r-th block `layer(r)` acts on the columns of `embedding(r)`.

    `product(r)` is the product of the determinants of the first r blocks, for the reasons `base` and `step`.
    """
    size, side = we.algebra.shape(embedding(index("any", count)))

    def change(r: Term) -> Term:
        return (layer(r) - eye(side)) @ embedding(r).T

    def changes(last: Term) -> Term:
        place = index("layer", last)
        return over(place, embedding(place) @ change(place))

    def one_more(we: Proof, r: Term, before: Fact) -> Reasons:
        earlier, update = eye(size) + changes(r - 1), eye(size) + embedding(r) @ change(r)
        return (
            we.under(det, eye(size) + changes(r), earlier @ update, we.use("last_term", changes(r))),
            we.use("det_product", earlier, update),
            det(earlier) * we.use("det_sylvester", embedding(r), change(r)).gap,
            det(layer(r)) * before.gap,
            step(we, r),
        )

    # A sum over no index is a sum of zeros: its index would have to equal 1 and 0.
    nowhere = index("layer", ZERO)
    term = embedding(nowhere) @ change(nowhere)
    empty = over(nowhere, (by_sizes(eq(nowhere, 0)).gap - by_sizes(eq(nowhere, 1)).gap) * term)
    first = we.under(det, eye(size) + changes(ZERO), eye(size), empty), we.use("det_one", size), base
    return we.induction(lambda r: eq(det(eye(size) + changes(r)), product(r)), count, first, one_more)


@lemma("the determinant of a multiple of the identity", eq(det(t * eye(k)), power(t, k)))
def det_identity(we: Proof) -> Reasons:
    return _layer_by_layer(we, k, lambda r: unit(k, r), lambda r: t, lambda r: power(t, r))


def _entries(last: Term) -> Term:
    place = index("~1", last)
    return node("product", bind(place, unit(n, place).T @ x))


@lemma("the determinant of a diagonal matrix", eq(det(diag(x)), _entries(n)))
def det_diagonal(we: Proof) -> Reasons:
    return _layer_by_layer(
        we,
        n,
        lambda r: unit(n, r),
        lambda r: unit(n, r).T @ x,
        _entries,
        base=we.use("empty_product", _entries(ZERO).args[0], ONE),
        step=lambda we, r: we.use("last_term", _entries(r)),
    )


@lemma("equal blocks on a diagonal", eq(det(kron(In, D)), power(det(D), n)))
def det_copies(we: Proof) -> Reasons:
    return _layer_by_layer(we, n, lambda r: kron(unit(n, r), Im), lambda r: D, lambda r: power(det(D), r))


@lemma("the determinant of a Kronecker product", eq(det(kron(A, D)), power(det(A), m) * power(det(D), n)))
def det_kron(we: Proof) -> Reasons:
    """The commutation matrix turns `kron(Im, A)` into `kron(A, Im)`."""
    swap = node("commutation", n, m)
    swapped = we.use("det_sylvester", swap, kron(Im, A - In) @ swap.T)
    of_a = we.have(eq(det(kron(A, Im)), power(det(A), m)), swapped, we.use("det_copies", A, n, m))
    of_d = we.use("det_copies", D, m, n)
    return we.use("det_product", kron(A, Im), kron(In, D)), det(kron(In, D)) * of_a.gap, power(det(A), m) * of_d.gap
