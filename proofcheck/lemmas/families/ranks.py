"""Ranks, as traces of projectors."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, invertible, le
from proofcheck.core.terms import Term
from proofcheck.lemmas.notation import (
    A,
    Im,
    In,
    M,
    N,
    U,
    V,
    W,
    X,
    above,
    beside,
    block,
    both_ways,
    eye,
    hadamard,
    index,
    inner,
    inv,
    kron,
    m,
    n,
    over,
    p,
    pinv,
    q,
    rank,
    t,
    trace,
    unit,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import assumed, supposing


@lemma("the rank by a generalised inverse", eq(M @ U @ M, M), eq(rank(M), trace(U @ M)))
def rank_by_inverse(we: Proof) -> Reasons:
    given, penrose = assumed(eq(M @ U @ M, M)), we.use("penrose", M).part(0)
    return we.use("rank_trace", M), trace(pinv(M) @ given.gap), trace(U @ penrose.gap)


@lemma("the rank of an idempotent", eq(A @ A, A), eq(rank(A), trace(A)))
def rank_idempotent(we: Proof) -> Reasons:
    return we.use("rank_by_inverse", A, In)


def _length(a: Term) -> Term:
    return inner(a, a)


def _projector(a: Term) -> Term:
    """On the columns."""
    return a @ pinv(a)


@lemma("the rank that a product loses", eq(rank(M) - rank(M @ V), _length(_projector(M) - _projector(M @ V))))
def rank_lost(we: Proof) -> Reasons:
    """The difference of the two projectors is a projector."""
    large, small = _projector(M), _projector(M @ V)
    of_large, of_small = we.use("penrose", M), we.use("penrose", M @ V)
    within = trace(of_large.part(0).gap @ V @ pinv(M @ V))
    idempotent = trace(of_large.part(0).gap @ pinv(M)), trace(of_small.part(0).gap @ pinv(M @ V))
    symmetries = [trace(a.part(2).gap @ b) for a in (of_large, of_small) for b in (large, small)]
    return we.use("rank_trace", M), we.use("rank_trace", M @ V), within, *idempotent, *symmetries


@lemma("the rank of a product", all_of(le(rank(M @ V), rank(M)), le(rank(M @ V), rank(V))))
def rank_product(we: Proof) -> Reasons:
    return [[we.use("rank_lost", a, b), we.length(_projector(a) - _projector(a @ b))] for a, b in ((M, V), (V.T, M.T))]


@lemma("a product that keeps the rank", le(rank(M), rank(M @ V)), eq(M @ V @ pinv(M @ V), M @ pinv(M)))
def rank_kept(we: Proof) -> Reasons:
    return we.use("length_zero", _projector(M) - _projector(M @ V), by=we.use("rank_lost", M, V))


@lemma("the rank of a product", eq(X, M @ V @ W), le(rank(X), rank(V)))
def rank_between(we: Proof) -> Reasons:
    return we.under(rank, X, M @ V @ W), we.use("rank_product", M @ V, W), we.use("rank_product", M, V)


@lemma("the rank that a matrix lacks", eq(n - rank(M), _length(In - pinv(M) @ M)))
def nullity(we: Proof) -> Reasons:
    penrose = we.use("penrose", M)
    return we.use("rank_trace", M), trace(pinv(M) @ penrose.part(0).gap), trace(penrose.part(3).gap @ pinv(M) @ M)


@lemma("the rank is at most each side", all_of(le(0, rank(M)), le(rank(M), m), le(rank(M), n)))
def rank_sides(we: Proof) -> Reasons:
    rows, columns = pinv(M) @ M, pinv(M.T) @ M.T
    lengths = we.length(rows), we.length(In - rows), we.length(Im - columns)
    return we.use("nullity", M), we.use("nullity", M.T), we.use("rank_trace", M), *lengths


@lemma("the rank of a multiple", le(rank(t * M), rank(M)))
def rank_scaled(we: Proof) -> Reasons:
    return we.use("rank_product", M, t * In)


@lemma("the rank of a Gram matrix", eq(rank(M.T @ M), rank(M)))
def rank_gram(we: Proof) -> Reasons:
    penrose = we.use("penrose", M)
    recovered = we.use("rank_between", pinv(M).T, M.T @ M, In, M, by=[penrose.part(0), penrose.part(2).gap @ M])
    return we.use("antisymmetry", *we.goal.args, by=[recovered, we.use("rank_product", M.T, M)])


@lemma("full column rank", both_ways(le(n, rank(M)), invertible(M.T @ M)))
def rank_full(we: Proof) -> Reasons:
    gram, full = M.T @ M, le(n, rank(M))
    same_rank = we.use("rank_gram", M)
    given = we.assuming(full)
    no_null = given.use("length_zero", In - pinv(gram) @ gram, by=[given.use("nullity", gram), same_rank])
    regular = supposing(full, given.use("injective", gram, by=no_null))

    given = we.assuming(invertible(gram))
    inverse = given.use("inverse", gram).part(0)
    by_inverse = given.use("rank_by_inverse", gram, inv(gram), by=gram @ inverse.gap)
    return regular, supposing(invertible(gram), given.have(full, by_inverse, trace(inverse.gap), same_rank))


def _diagonal(first: Term, second: Term, we: Proof) -> Term:
    (top, left), (bottom, right) = we.algebra.shape(first), we.algebra.shape(second)
    return block(first, zeros(top, right), zeros(bottom, left), second)


@lemma("the rank of a block diagonal", eq(rank(block(M, zeros(m, q), zeros(p, n), W)), rank(M) + rank(W)))
def rank_block(we: Proof) -> Reasons:
    penrose = [we.use("penrose", a).part(0) for a in (M, W)]
    whole = we.use("rank_by_inverse", _diagonal(M, W, we), _diagonal(pinv(M), pinv(W), we), by=penrose)
    return whole, we.use("rank_trace", M), we.use("rank_trace", W)


@lemma("rank is subadditive", le(rank(M + N), rank(M) + rank(N)))
def rank_sum(we: Proof) -> Reasons:
    return we.use("rank_between", beside(Im, Im), _diagonal(M, N, we), above(In, In), M + N), we.use("rank_block", M, N)


@lemma("the rank of a block triangle", le(rank(M) + rank(W), rank(block(M, X, zeros(p, n), W))))
def rank_triangle(we: Proof) -> Reasons:
    """What would be its inverse has the rank of the diagonal, and is a multiple of the triangle."""
    triangle = block(M, X, zeros(p, n), W)
    inverse = block(pinv(M), -(pinv(M) @ X @ pinv(W)), zeros(q, m), pinv(W))
    penrose = [we.use("penrose", a).part(1) for a in (M, W)]
    outer = we.have(eq(inverse @ triangle @ inverse, inverse), penrose)
    return (
        we.use("rank_by_inverse", inverse, triangle, by=outer),
        we.use("rank_between", inverse, triangle, inverse, inverse, by=outer),
        we.use("rank_trace", M),
        we.use("rank_trace", W),
    )


@lemma("Frobenius' rank inequality", le(rank(M @ V) + rank(V @ W), rank(V) + rank(M @ V @ W)))
def rank_frobenius(we: Proof) -> Reasons:
    """Row and column operations turn a block diagonal into a block triangle."""
    on_rows, on_columns = block(zeros(n, m), In, -Im, M), block(eye(q), zeros(q, p), W, eye(p))
    triangle = block(V @ W, V, zeros(m, q), M @ V)
    return (
        we.use("rank_triangle", V @ W, M @ V, V),
        we.use("rank_between", on_rows, _diagonal(M @ V @ W, V, we), on_columns, triangle),
        we.use("rank_block", M @ V @ W, V),
    )


@lemma("the rank of a Kronecker product", eq(rank(kron(M, W)), rank(M) * rank(W)))
def rank_kron(we: Proof) -> Reasons:
    first, second = (we.use("penrose", a).part(0) for a in (M, W))
    factors = [
        we.under(lambda a: kron(a, second.formula.args[0]), *first.formula.args, first),
        we.under(lambda a: kron(M, a), *second.formula.args, second),
    ]
    whole = we.use("rank_by_inverse", kron(M, W), kron(pinv(M), pinv(W)), by=factors)
    return whole, we.use("rank_trace", M), we.use("rank_trace", W)


@lemma("the rank of an entrywise product", le(rank(hadamard(M, N)), rank(M) * rank(N)))
def rank_hadamard(we: Proof) -> Reasons:
    """It is a submatrix of the Kronecker product."""

    def selection(size: Term) -> Term:
        place = index("place", size)
        return over(place, kron(unit(size, place), unit(size, place)) @ unit(size, place).T)

    return we.use("rank_between", selection(m).T, kron(M, N), selection(n), hadamard(M, N)), we.use("rank_kron", M, N)
