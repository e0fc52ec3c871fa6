"""How far eigenvalues, eigenvectors and roots move with their matrix."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, invertible, le, lt, psd
from proofcheck.core.terms import ONE, ZERO, Term, node
from proofcheck.lemmas.families.eigenvectors import Eigenpair, along, eigenpair_of, on_each_eigenvector
from proofcheck.lemmas.families.entry_norms import modulus_of
from proofcheck.lemmas.notation import (
    A,
    B,
    In,
    abs_,
    eigenvalue,
    i,
    inner,
    inv,
    n,
    nuclear,
    polar,
    power,
    s,
    sigma,
    sqrt,
    sqrtm,
    symmetric,
    t,
    trace,
    x,
    y,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed, both

_DISTANCE = sigma(A - B, 1)


@lemma(
    "Weyl's inequality",
    symmetric(A),
    symmetric(B),
    all_of(le(eigenvalue(A, i), eigenvalue(B, i) + _DISTANCE), le(eigenvalue(B, i), eigenvalue(A, i) + _DISTANCE)),
)
def eigenvalue_perturbed(we: Proof) -> Reasons:
    return [
        we.use("eigenvalue_monotone", a, b, _DISTANCE, i, by=we.use("sigma_symmetric", a - b))
        for a, b in ((A, B), (B, A))
    ]


_FIRST, _SECOND = eigenvalue(A, 1), eigenvalue(A, 2)
_GAP, _LEADS = _FIRST - _SECOND, [symmetric(A), eq(x.T @ x, 1), le(_FIRST, x.T @ A @ x)]


@lemma("the gap below a top eigenvector", *_LEADS, psd(_SECOND * In + _GAP * (x @ x.T) - A))
def eigenvector_gap(we: Proof) -> Reasons:
    def with_a_gap(we: Proof) -> Reasons:
        top = eigenpair_of(we, A, ONE)
        same = we.use("ky_fan_unique", A, x, n, ONE)
        return we.use("eigenvalue_cut", A, ONE).part(1), top.stretched.gap @ top.vector.T, _GAP * same.gap

    def without(we: Proof) -> Reasons:
        tied = we.use("not_lt", _SECOND, _FIRST), we.use("eigenvalue_order", A, ONE, ONE + 1)
        return we.use("rayleigh", A).part(0), we.use("antisymmetry", _FIRST, _SECOND, by=tied).gap * (In - x @ x.T)

    return we.cases(lt(_SECOND, _FIRST), with_a_gap, without)


_SINE = 1 - power(inner(x, y), 2)
"""The square of the sine of the angle between two vectors of length 1."""


@lemma(
    "the Davis-Kahan theorem",
    *_LEADS,
    eq(y.T @ y, 1),
    le(x.T @ B @ x, y.T @ B @ y),
    symmetric(B),
    le(_GAP * _GAP * _SINE, 4 * _DISTANCE * _DISTANCE),
)
def davis_kahan(we: Proof) -> Reasons:
    """The gap times the square of the sine is at most `(y - x).T @ (B - A) @ (y + x)`."""
    of_x, of_y = assumed(eq(x.T @ x, 1)).gap, assumed(eq(y.T @ y, 1)).gap
    near, far, cosine = y - x, y + x, inner(x, y)
    moved, order = inner(near, (B - A) @ far), we.use("eigenvalue_order", A, ONE, ONE + 1).gap
    below = we.have(le(_GAP * _SINE, moved), we.form(y, we.use("eigenvector_gap", A, x)), _SECOND * of_y).gap
    bound = we.use("cauchy_schwarz", In, near, (B - A) @ far).gap + we.length(near) * we.form(
        far, we.use("sigma_bound", A - B)
    )
    lengths = (of_x + of_y) * (inner(far, far) + 2 - 2 * cosine)

    def if_larger(we: Proof) -> Reasons:
        excess = we.use("not_le", _GAP * _GAP * _SINE, 4 * _DISTANCE * _DISTANCE).gap
        sine = we.contradiction(
            lt(0, _SINE), lambda we: [excess, we.square(_DISTANCE), we.square(_GAP) * we.use("not_lt", ZERO, _SINE).gap]
        ).gap
        return excess * sine, below * (below + 2 * (order * sine)), bound, _DISTANCE * _DISTANCE * lengths

    return we.contradiction(we.goal, if_larger)


@lemma("the modulus of a symmetric matrix", symmetric(A), psd(sqrtm(A @ A) - A))
def modulus_above(we: Proof) -> Reasons:
    def is_above(pair: Eigenpair) -> Term:
        value, vector, stretched = pair.value, pair.vector, pair.stretched.gap
        by = A @ stretched + value * stretched, we.square(A), we.square(value)
        passes = we.use("sqrtm_through", value * value, A @ A, vector, by=by)
        larger = we.use("squares", value, sqrtm(value * value), by=we.use("sqrtm", value * value, by=we.square(value)))
        return along(vector, larger) + (passes.gap - stretched) @ vector.T

    return on_each_eigenvector(we, A, sqrtm(A @ A) - A, is_above)


@lemma("the Powers-Stormer inequality", psd(A), psd(B), le(inner(A - B, A - B), nuclear(A @ A - B @ B)))
def powers_stormer(we: Proof) -> Reasons:
    """The polar factor of the difference turns it into its modulus, which is above it and its negative."""
    change, factor = A - B, polar(A - B)
    gives_modulus = we.use("polar", change).part(1).gap

    def above(signed: Term) -> Term:
        return we.use("modulus_above", signed).gap

    return (
        we.use("nuclear_bound", A @ A - B @ B, factor, ONE, by=we.use("polar_contracts", change)),
        [node("pairing", above(change), assumed(psd(A)).gap), node("pairing", above(-change), assumed(psd(B)).gap)],
        trace((A + B) @ gives_modulus),
    )


_ROOTS_APART = sqrtm(A) - sqrtm(B)


@lemma(
    "the square root moves slowly",
    le(0, s),
    le(0, t),
    psd(A - s * In),
    psd(B - t * In),
    le((sqrt(s) + sqrt(t)) * sigma(_ROOTS_APART, 1), _DISTANCE),
)
def sqrtm_perturbed(we: Proof) -> Reasons:
    """On an eigenvector of the difference of the roots, the form of A - B is its eigenvalue times that of their sum."""
    weight, norm = sqrt(s) + sqrt(t), sigma(_ROOTS_APART, 1)

    def root_above(we: Proof, a: Term, level: Term) -> tuple[Term, Term]:
        """The witnesses for `sqrtm(a) - sqrt(level) * I`, and for the square of the root less `a`."""
        sign, (squared, root_sign) = assumed(le(0, level)).gap, we.use("sqrt", level).parts()
        of_level = we.use("sqrtm_unique", level * In, sqrt(level) * In, by=[squared.gap * In, root_sign.gap * In])
        above = we.use("sqrtm_monotone", a, level * In, by=sign * In)
        return above.gap + of_level.gap, we.use("sqrtm", a, by=sign * In).part(0).gap

    def at_an_end(we: Proof, end: Term) -> Reasons:
        (first, of_a), (second, of_b) = root_above(we, A, s), root_above(we, B, t)
        pair = eigenpair_of(we, _ROOTS_APART, end)
        vector, size = pair.vector, abs_(pair.value)
        excess = node("sandwich", vector, first + second) + weight * pair.length.gap
        form = inner(vector, (sqrtm(A) + sqrtm(B)) @ vector)
        crossed = vector.T @ (sqrtm(A) + sqrtm(B)) @ pair.stretched.gap, vector.T @ (of_a - of_b) @ vector
        sides = [we.form(vector, we.use("sigma_symmetric", a)) for a in (A - B, B - A)], _DISTANCE * pair.length.gap
        signs = [we.use("sqrt", level).part(1) for level in (s, t)]
        return (
            we.use("modulus_at_most", _DISTANCE, pair.value * form, by=[crossed, sides]),
            [
                we.use("modulus_product", pair.value, form),
                size * we.use("abs_unique", form, form, by=[excess, signs]).gap,
            ],
            modulus_of(we, pair.value) * excess,
        )

    def if_it_is(we: Proof, end: Term, modulus: Fact) -> Reasons:
        value = eigenvalue(_ROOTS_APART, end)
        reached = we.have(le(norm, abs_(value)), we.use("sigma_by_ends", _ROOTS_APART), modulus, we.use("abs", value))
        return at_an_end(we, end), [we.use("sqrt", level).part(1).gap * reached.gap for level in (s, t)]

    def by_the_larger_end(we: Proof) -> Reasons:
        ends = eigenvalue(_ROOTS_APART, 1) + eigenvalue(_ROOTS_APART, n)
        return we.cases(
            le(0, ends),
            lambda we: if_it_is(we, ONE, we.use("abs_unique", ends, ends)),
            lambda we: if_it_is(we, n, we.use("abs_unique", -ends, ends, by=we.use("not_le", ZERO, ends))),
        )

    symmetries = [we.have(psd(a), assumed(le(0, level)).gap * In) for a, level in ((A, s), (B, t))]
    return we.granting(both(*symmetries), by_the_larger_end)


@lemma(
    "inverses reverse the order",
    lt(0, s),
    le(0, t),
    psd(B),
    psd(s * A - t * B),
    symmetric(A),
    invertible(A),
    invertible(B),
    psd(s * inv(B) - t * inv(A)),
)
def inverse_order_scaled(we: Proof) -> Reasons:
    whole = s * inv(B) - t * inv(A)
    (left_a, _), (left_b, right_b) = ([part.gap for part in we.use("inverse", a).parts()] for a in (A, B))
    squares = we.form(whole, assumed(psd(B))), assumed(le(0, t)).gap * we.form(inv(A), assumed(psd(s * A - t * B)))
    cancelling = s * left_b @ whole - (s * t) * (inv(A) @ right_b) + (s * t) * (left_a @ inv(A))
    scaled = we.have(psd(s * whole), squares, cancelling)
    return we.use("pd_det", s).part(1).gap * scaled.gap, we.use("inverse", s).part(0).gap * whole
