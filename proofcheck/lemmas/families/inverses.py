"""Adjugates, inverses and pseudo-inverses."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import FALSE, all_of, eq, invertible
from proofcheck.core.terms import ZERO, Term
from proofcheck.lemmas.notation import (
    A,
    B,
    In,
    M,
    U,
    adjugate,
    det,
    index,
    inner,
    inv,
    matrix,
    n,
    over,
    pinv,
    symmetric,
    unit,
    x,
    y,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons, Script
from proofcheck.prove.facts import assumed, generalised, supposing


@lemma("the determinant of the identity", eq(det(In), 1))
def det_one(we: Proof) -> Reasons:
    return we.use("det_sylvester", zeros(n, 1), zeros(1, n))


@lemma("Cramer's rule", all_of(eq(adjugate(A) @ A, det(A) * In), eq(A @ adjugate(A), det(A) * In)))
def adjugate_(we: Proof) -> Reasons:
    def on_the_left(a: Term) -> Term:
        """Entry by entry, since `a + a u v'` is `a` times a matrix of determinant `1 + v' u`."""
        row, column = index("row", n), index("column", n)
        u, v = unit(n, column), unit(n, row)
        update = we.use("det_sylvester", u, v.T)
        entry = we.use("cofactors", a, a @ u, v).gap + we.use("det_product", a, In + u @ v.T).gap + det(a) * update.gap
        return over(row, over(column, entry * (v @ u.T)))

    return on_the_left(A), on_the_left(A.T).T


@lemma("the inverse", invertible(A), all_of(eq(inv(A) @ A, In), eq(A @ inv(A), In)))
def inverse(we: Proof) -> Reasons:
    # The pseudo-inverse of a scalar is its reciprocal.
    reciprocal = we.use("cancel", det(A), inv(det(A)) * det(A) - 1, by=we.use("penrose", det(A)))
    quotient, cramer = we.use("inverse_quotient", A).gap, we.use("adjugate", A)
    products = [inv(det(A)) * side.gap for side in cramer.parts()]
    return quotient @ A, A @ quotient, reciprocal.gap * In, *products


@lemma("a singular matrix has the inverse zero", eq(det(A), 0), eq(inv(A), zeros(n, n)))
def inverse_singular(we: Proof) -> Reasons:
    return we.use("inverse_quotient", A), we.under(inv, det(A), ZERO).gap * adjugate(A)


@lemma("a one-sided inverse of a square matrix", eq(A @ B, In), all_of(invertible(A), eq(inv(A), B)))
def one_sided(we: Proof) -> Reasons:
    product = we.have(
        eq(det(A) * det(B), 1), we.under(det, A @ B, In), we.use("det_product", A, B), we.use("det_one", n)
    )
    regular = we.have(invertible(A), product)
    return regular, we.use("inverse", A, by=regular).part(0).gap @ B, inv(A) @ assumed(eq(A @ B, In)).gap


@lemma("the determinant of an inverse", eq(det(inv(A)), inv(det(A))))
def det_inverse(we: Proof) -> Reasons:
    def singular(we: Proof) -> Reasons:
        zero = zeros(n, n)
        vanishes = we.under(det, inv(A), zero, we.use("inverse_singular", A))
        return (
            vanishes,
            we.use("det_product", zero, A),
            det(zero) * assumed(eq(det(A), 0)).gap,
            we.under(inv, det(A), ZERO),
        )

    def regular(we: Proof) -> Reasons:
        one = we.under(det, A @ inv(A), In, we.use("inverse", A))
        return we.use(
            "one_sided", det(A), det(inv(A)), by=[one, we.use("det_product", A, inv(A)), we.use("det_one", n)]
        )

    return we.cases(eq(det(A), 0), singular, regular)


@lemma("the inverse of a product", eq(inv(A @ B), inv(B) @ inv(A)))
def inverse_product(we: Proof) -> Reasons:
    """It holds for singular factors too, where both sides are zero."""

    def singular(a: Term) -> Script:
        return lambda we: [
            we.use("inverse_singular", a),
            we.use("inverse_singular", A @ B, by=we.use("det_product", A, B)),
        ]

    def regular(we: Proof) -> Reasons:
        return we.use("one_sided", A @ B, inv(B) @ inv(A), by=[we.use("inverse", A), we.use("inverse", B)])

    return we.cases(eq(det(A), 0), singular(A), lambda we: we.cases(eq(det(B), 0), singular(B), regular))


@lemma("a matrix without null vectors", eq(pinv(A) @ A, In), invertible(A))
def injective(we: Proof) -> Reasons:
    return we.use("one_sided", A.T, pinv(A).T)


@lemma(
    "the Penrose equations have one solution",
    eq(M @ U @ M, M),
    eq(U @ M @ U, U),
    symmetric(M @ U),
    symmetric(U @ M),
    eq(pinv(M), U),
)
def penrose_unique(we: Proof) -> Reasons:
    return we.use("penrose", M)


@lemma("the adjugate after an update", eq(adjugate(A + x @ y.T) @ x, adjugate(A) @ x))
def adjugate_update(we: Proof) -> Reasons:
    """`det(A + x y')` is affine in y."""
    row = index("row", n)
    v = unit(n, row)
    entry = (
        we.use("cofactors", A + x @ y.T, x, v).gap
        - we.use("cofactors", A, x, y + v).gap
        + we.use("cofactors", A, x, y).gap
    )
    return over(row, entry * v)


@lemma("the adjugate of a product", invertible(A + x @ y.T), eq(adjugate(A @ B) @ x, adjugate(B) @ adjugate(A) @ x))
def adjugate_product_at(we: Proof) -> Reasons:
    """The update of A changes neither side, and then x is a multiple of the updated matrix."""
    updated, row = A + x @ y.T, index("row", n)
    v, u = unit(n, row), inv(updated) @ x
    solves = we.have(eq(updated @ u, x), we.use("inverse", updated).part(1).gap @ x)
    determinants: Reasons = [
        we.use("cofactors", updated @ B, x, v),
        det(updated) * we.use("cofactors", B, u, v).gap,
        we.use("det_product", updated, B),
        we.use("det_product", updated, B + u @ v.T),
        we.under(det, updated @ (B + u @ v.T), updated @ B + x @ v.T, solves.gap @ v.T),
    ]
    entry = we.have(eq(v.T @ adjugate(updated @ B) @ x, det(updated) * (v.T @ adjugate(B) @ u)), determinants)
    cramer = we.use("adjugate", updated).part(0).gap @ u - adjugate(updated) @ solves.gap
    updates = we.use("adjugate_update", A @ B, x, B.T @ y), adjugate(B) @ we.use("adjugate_update", A, x, y).gap
    return over(row, entry.gap * v), adjugate(B) @ cramer, *updates


_V = matrix("v", n)


@lemma(
    "an update along a null vector",
    invertible(A @ B + x @ _V.T),
    eq(A @ y, zeros(n, 1)),
    eq(det(A + x @ y.T), 0),
    eq(y, zeros(n, 1)),
)
def null_update(we: Proof) -> Reasons:
    """The columns of A and x span everything, so for y other than zero no row is orthogonal to `A + x y'`."""
    updated, spanning = A + x @ y.T, A @ B + x @ _V.T

    def if_not_zero(we: Proof) -> Reasons:
        rows = In - updated @ pinv(updated)
        orthogonal = we.have(eq(rows @ updated, zeros(n, n)), we.use("penrose", updated))
        short = we.assuming(eq(inner(y, y), 0))
        long = supposing(eq(inner(y, y), 0), short.have(FALSE, short.use("length_zero", y)))
        scaled = orthogonal.gap @ y - rows @ assumed(eq(A @ y, zeros(n, 1))).gap
        reciprocal = we.use("inverse", inner(y, y), by=long).part(0)
        to_x = we.have(eq(rows @ x, zeros(n, 1)), inv(inner(y, y)) * scaled, reciprocal.gap * (rows @ x))
        to_all = (orthogonal.gap - to_x.gap @ y.T) @ B + to_x.gap @ _V.T
        none = to_all @ inv(spanning) - rows @ we.use("inverse", spanning).part(1).gap
        return we.use("one_sided", updated, pinv(updated), by=none)

    return we.contradiction(we.goal, if_not_zero)


@lemma("the adjugate of a product", eq(adjugate(A @ B), adjugate(B) @ adjugate(A)))
def adjugate_product(we: Proof) -> Reasons:
    """Column by column. If some `A + u y'` is invertible, `adjugate_product_at` applies; else both sides are zero."""
    row, column, null = index("row", n), index("column", n), index("null", n)
    u, v, z = unit(n, column), unit(n, row), matrix("z", n)
    wanted = eq(adjugate(A @ B) @ u, adjugate(B) @ adjugate(A) @ u)

    def if_different(we: Proof) -> Reasons:
        regular = invertible(A + u @ z.T)
        singular = generalised(
            z, we.contradiction(regular.args[0], lambda we: we.use("adjugate_product_at", A, B, u, z))
        )
        plain = singular.at(zeros(n, 1))
        image = adjugate(A) @ u
        right = we.use("length_zero", image, by=[we.use("cofactors", A, u, image), singular.at(image), plain])

        def if_spanning(we: Proof) -> Reasons:
            vector = (In - pinv(A) @ A) @ unit(n, null)
            zero = we.use("null_update", A, B, v, u, vector, by=[we.use("penrose", A), singular.at(vector)])
            return we.use("injective", A, by=over(null, zero.gap @ unit(n, null).T)), plain

        not_spanning = we.contradiction(eq(det(A @ B + u @ v.T), 0), if_spanning)
        entry = we.have(
            eq(v.T @ adjugate(A @ B) @ u, 0),
            we.use("cofactors", A @ B, u, v),
            not_spanning,
            we.use("det_product", A, B),
            det(B) * plain.gap,
        )
        return we.have(wanted, over(row, entry.gap * v), adjugate(B) @ right.gap)

    return over(column, we.contradiction(wanted, if_different).gap @ u.T)
