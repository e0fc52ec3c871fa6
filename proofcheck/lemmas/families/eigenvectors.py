"""What the spectral theorem says of one eigenvector at a time, and the sums over all of them."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from proofcheck.core.kernel.formulas import all_of, eq, le, lt, pd, psd
from proofcheck.core.terms import ONE, ZERO, Term, bind, node
from proofcheck.lemmas.notation import (
    A,
    B,
    In,
    det,
    diag,
    eigenvalue,
    eigenvectors,
    eye,
    i,
    index,
    inner,
    k,
    n,
    over,
    power,
    sqrtm,
    symmetric,
    t,
    trace,
    unit,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed


def symmetric_part(a: Term) -> Term:
    """The matrix whose eigenvalues and eigenvectors the kernel gives to `a`."""
    return Fraction(1, 2) * (a + a.T)


class Eigenpair(NamedTuple):
    """An eigenvalue and its eigenvector of length 1, with the three parts of the lemma `eigenpair`."""

    place: Term
    value: Term
    vector: Term
    stretched: Fact
    length: Fact
    form: Fact


def eigenpair_of(we: Proof, a: Term, place: Term) -> Eigenpair:
    vector = eigenvectors(a) @ unit(we.algebra.shape(a)[0], place)
    return Eigenpair(place, eigenvalue(a, place), vector, *we.use("eigenpair", a, place).parts())


def on_each_eigenvector(we: Proof, a: Term, matrix: Term, part: Callable[[Eigenpair], Term]) -> Term:
    """A witness for a matrix, from one for `matrix @ vector @ vector.T` at each eigenvector of `a`."""
    place = index("each", we.algebra.shape(a)[0])
    return over(place, part(eigenpair_of(we, a, place))) - matrix @ we.use("spectral", a).part(1).gap


def along(vector: Term, nonnegative: Fact) -> Term:
    """The witness `t * vector @ vector.T`, where the fact says that t is not negative."""
    return node("sandwich", vector.T, nonnegative.gap)


_VECTOR, _VALUE = eigenvectors(A) @ unit(n, i), eigenvalue(A, i)


@lemma(
    "an eigenvector",
    all_of(
        eq(symmetric_part(A) @ _VECTOR, _VALUE * _VECTOR),
        eq(inner(_VECTOR, _VECTOR), 1),
        eq(inner(_VECTOR, A @ _VECTOR), _VALUE),
    ),
)
def eigenpair(we: Proof) -> Reasons:
    orthonormal, _, decomposed = we.use("spectral", A).parts()
    place = index("place", n)
    scaled = over(place, eigenvalue(A, place) * (eigenvectors(A) @ unit(n, place) @ unit(n, place).T))
    stretched = decomposed.gap @ _VECTOR + scaled @ orthonormal.gap @ unit(n, i)
    length = unit(n, i).T @ orthonormal.gap @ unit(n, i)
    return stretched, length, _VECTOR.T @ stretched + _VALUE * length


@lemma("Rayleigh's bounds", symmetric(A), all_of(psd(eigenvalue(A, 1) * In - A), psd(A - eigenvalue(A, n) * In)))
def rayleigh(we: Proof) -> Reasons:
    def below_first(pair: Eigenpair) -> Term:
        order = we.use("eigenvalue_order", A, ONE, pair.place)
        return along(pair.vector, order) - pair.stretched.gap @ pair.vector.T

    def above_last(pair: Eigenpair) -> Term:
        order = we.use("eigenvalue_order", A, pair.place, n)
        return along(pair.vector, order) + pair.stretched.gap @ pair.vector.T

    upper, lower = (part.args[0] for part in we.goal.args)
    return on_each_eigenvector(we, A, upper, below_first), on_each_eigenvector(we, A, lower, above_last)


@lemma("the eigenvalues of a multiple of the identity", eq(eigenvalue(t * eye(k), i), t))
def eigenvalue_scalar(we: Proof) -> Reasons:
    pair = eigenpair_of(we, t * eye(k), i)
    return pair.form, t * pair.length.gap


@lemma("the eigenvalues of a definite matrix", pd(A), lt(0, eigenvalue(A, i)))
def eigenvalue_sign(we: Proof) -> Reasons:
    pair = eigenpair_of(we, A, i)
    return pair.form, we.use("pd_congruence", A, pair.vector, by=pair.length)


@lemma("the eigenvalues of a semidefinite matrix", psd(A), le(0, eigenvalue(A, i)))
def eigenvalue_psd(we: Proof) -> Reasons:
    pair = eigenpair_of(we, A, i)
    return pair.form, we.form(pair.vector, assumed(psd(A)))


@lemma("comparing squares", psd(A), psd(B), psd(A @ A - B @ B), psd(A - B))
def psd_squares(we: Proof) -> Reasons:
    """On an eigenvector of A - B, the form of `A @ A - B @ B` is the eigenvalue times that of A + B."""

    def nonnegative(pair: Eigenpair) -> Term:
        value, vector = pair.value, pair.vector

        def if_negative(we: Proof) -> Reasons:
            negative = we.use("not_le", ZERO, value).gap
            of_squares = we.form(vector, assumed(psd(A @ A - B @ B))) - vector.T @ (A + B) @ pair.stretched.gap
            of_a = negative * we.form(vector, assumed(psd(A)))
            return of_squares, of_a, negative * negative, value * pair.form.gap

        return along(vector, we.contradiction(le(0, value), if_negative)) + pair.stretched.gap @ vector.T

    return on_each_eigenvector(we, A - B, A - B, nonnegative)


@lemma("the Loewner-Heinz inequality", psd(B), psd(A - B), psd(sqrtm(A) - sqrtm(B)))
def sqrtm_monotone(we: Proof) -> Reasons:
    return we.use("psd_squares", sqrtm(A), sqrtm(B), by=[we.use("sqrtm", A), we.use("sqrtm", B)])


def _product(factor: Callable[[Term], Term], last: Term) -> Term:
    """The product of the factors at the places from 1 to the last."""
    place = index("place", last)
    return node("product", bind(place, factor(place)))


@lemma(
    "the determinant by the eigenvalues",
    symmetric(A),
    eq(det(A + t * In), _product(lambda place: eigenvalue(A, place) + t, n)),
)
def det_shifted(we: Proof) -> Reasons:
    vectors, place = eigenvectors(A), index("place", n)
    values = over(place, (eigenvalue(A, place) + t) * unit(n, place))
    _, complete, decomposed = we.use("spectral", A).parts()
    return (
        we.under(det, A + t * In, vectors @ diag(values) @ vectors.T, decomposed, t * complete.gap),
        we.use("det_product", vectors @ diag(values), vectors.T),
        det(vectors) * we.use("det_product", vectors, diag(values)).gap,
        det(diag(values)) * we.use("det_product", vectors, vectors.T).gap,
        det(diag(values)) * we.under(det, vectors @ vectors.T, In, complete).gap,
        det(diag(values)) * we.use("det_one", n).gap,
        we.use("det_diagonal", values),
    )


def _sum_of_powers(degree: int) -> Term:
    place = index("place", n)
    return over(place, power(eigenvalue(A, place), degree))


@lemma(
    "the sum of the eigenvalues",
    symmetric(A),
    all_of(
        eq(trace(A @ In), _sum_of_powers(1)),
        eq(inner(A, A), _sum_of_powers(2)),
        eq(det(A), _product(lambda place: eigenvalue(A, place), n)),
    ),
)
def spectrum(we: Proof) -> Reasons:
    place, value, vector, stretched, length, form = eigenpair_of(we, A, index("place", n))
    complete = we.use("spectral", A).part(1).gap
    image_length = (A @ vector + value * vector).T @ stretched.gap + value * value * length.gap
    return (
        [over(place, form.gap), trace(A @ complete)],
        [over(place, image_length), trace(A @ A @ complete)],
        we.use("det_shifted", A, ZERO),
    )


@lemma("the determinant is superadditive", psd(A), le(1, n), le(det(A) + 1, det(A + In)))
def det_plus_identity(we: Proof) -> Reasons:
    """By induction on the factors of both products of eigenvalues."""

    def products(last: Term) -> tuple[Term, Term]:
        return _product(lambda r: eigenvalue(A, r), last), _product(lambda r: eigenvalue(A, r) + 1, last)

    def claim(r: Term) -> Term:
        plain, shifted = products(r + 1)
        return all_of(le(0, plain), le(plain + 1, shifted))

    def one_more(we: Proof, r: Term, before: Fact) -> Reasons:
        sign = we.use("eigenvalue_psd", A, r + 1)
        factors = [we.use("last_term", product) for product in products(r + 1)]
        return factors, sign, before, [sign.gap * part.gap for part in before.parts()]

    empty = [we.use("empty_product", product.args[0], ONE) for product in products(ZERO)]
    first = empty, [we.use("last_term", product) for product in products(ONE)], we.use("eigenvalue_psd", A, ONE)
    return we.induction(claim, n - 1, first, one_more), [we.use("det_shifted", A, shift) for shift in (ZERO, ONE)]
