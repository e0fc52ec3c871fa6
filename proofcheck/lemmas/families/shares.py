"""Real powers of one absolute value, as they stand in a p-norm. They are convex, and Young's inequality holds."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.core.kernel.formulas import all_of, eq, le, lt, nonzero
from proofcheck.core.terms import ONE, ZERO, Term, number
from proofcheck.lemmas.families.entry_norms import modulus_of
from proofcheck.lemmas.notation import (
    abs_,
    exp,
    inv,
    log,
    matrix,
    s,
    sign,
    t,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed

a, b, c, d, w = map(matrix, "abcdw")


def share(value: Term, exponent: Term, level: Term) -> Term:
    """`(abs(value) / exp(level)) ** exponent`, also where the value is 0."""
    return abs_(sign(value)) * exp(exponent * (log(abs_(value)) - level))


def positive_exp(we: Proof, exponent: Term) -> Term:
    """The witness `exp(exponent)`."""
    return we.use("exp", exponent).part(0).gap


def sign_of_share(we: Proof, value: Term, exponent: Term, level: Term) -> Term:
    return modulus_of(we, sign(value)) * positive_exp(we, exponent * (log(abs_(value)) - level))


def reciprocal_of(we: Proof, positive: Term, *reasons: Reasons) -> tuple[Term, Term]:
    """The witnesses `1 / positive`, and `positive / positive - 1`."""
    sign = we.have(lt(0, positive), reasons)
    return we.use("pd_det", positive, by=sign).part(1).gap, we.use("inverse", positive, by=sign).part(0).gap


@lemma("a number that is not zero", nonzero(w), all_of(eq(abs_(sign(w)), 1), eq(exp(log(abs_(w))), abs_(w))))
def modulus_exponential(we: Proof) -> Reasons:
    times, undone = we.use("sign", w).parts()
    squared = we.use("cancel", w, sign(w) * sign(w) - 1, by=[sign(w) * times.gap, undone])
    positive = we.use("exp", log(w)), we.use("log_abs", w)
    return we.use("abs_unique", ONE, sign(w), by=squared), we.use("log", abs_(w), by=positive)


def _by_value(
    we: Proof, value: Term, formula: Term, if_zero: Reasons, script: Callable[[Proof, Term, Term], Reasons]
) -> Fact:
    """A formula about a value that may be 0. Elsewhere the script gets the witnesses of `modulus_exponential`."""
    vanishes = assumed(eq(value, 0))

    def at_zero(we: Proof) -> Reasons:
        return (
            if_zero,
            we.under(abs_, value, ZERO, vanishes),
            we.under(lambda hole: abs_(sign(hole)), value, ZERO, vanishes),
        )

    def elsewhere(we: Proof) -> Reasons:
        return script(we, *[part.gap for part in we.use("modulus_exponential", value).parts()])

    return we.cases(vanishes.formula, at_zero, elsewhere, goal=formula)


@lemma(
    "a power lies above its tangents",
    le(1, t),
    le((1 - t) * exp(t * a) + t * exp((t - 1) * a - b) * abs_(w), share(w, t, b)),
)
def power_tangent(we: Proof) -> Reasons:
    beyond, above = assumed(le(1, t)).gap, log(abs_(w)) - b - a

    def if_not_zero(we: Proof, one: Term, modulus: Term) -> Reasons:
        tangents = we.use("exp", (t - 1) * above).part(1).gap + beyond * we.use("exp", -above).part(1).gap
        return (
            positive_exp(we, t * a + above) * tangents,
            exp(t * (a + above)) * one,
            t * exp((t - 1) * a - b) * modulus,
        )

    return _by_value(we, w, we.goal, beyond * positive_exp(we, t * a), if_not_zero)


@lemma("the size of a sign", le(abs_(sign(w)), 1))
def sign_at_most_one(we: Proof) -> Reasons:
    return _by_value(we, w, we.goal, [], lambda we, one, modulus: one)


@lemma("the first power", eq(share(w, ONE, b), exp(-b) * abs_(w)))
def share_plain(we: Proof) -> Reasons:
    return _by_value(we, w, we.goal, [], lambda we, one, modulus: exp(-b) * (exp(log(abs_(w))) * one + modulus))


@lemma("the second power", eq(share(w, number(2), b), exp(-2 * b) * w * w))
def share_squared(we: Proof) -> Reasons:
    def if_not_zero(we: Proof, one: Term, modulus: Term) -> Reasons:
        size = exp(log(abs_(w)))
        return exp(-2 * b) * (size * size * one + (size + abs_(w)) * modulus + we.use("abs", w).part(0).gap)

    return _by_value(we, w, we.goal, [], if_not_zero)


@lemma("a power of at most 1", lt(0, t), le(share(w, t, b), 1), le(abs_(w), exp(b)))
def share_at_most_one(we: Proof) -> Reasons:
    def if_not_zero(we: Proof, one: Term, modulus: Term) -> Reasons:
        room = b - log(abs_(w))
        (reciprocal, cancels), tangent = reciprocal_of(we, t), we.use("exp", -t * room).part(1)
        scaled = we.have(le(0, t * room), tangent, exp(-t * room) * one)
        return we.use("exp_rising", log(abs_(w)), b, by=[reciprocal * scaled.gap, room * cancels]), modulus

    return _by_value(we, w, we.goal, positive_exp(we, b), if_not_zero)


@lemma("powers of a small number fall", le(s, t), le(abs_(w), exp(b)), le(share(w, t, b), share(w, s, b)))
def share_falls(we: Proof) -> Reasons:
    def if_not_zero(we: Proof, one: Term, modulus: Term) -> Reasons:
        room = b - log(abs_(w))
        small = we.have(le(exp(-room), 1), positive_exp(we, -b) * (assumed(le(abs_(w), exp(b))).gap - modulus))
        sign_of_room = we.have(le(0, room), small, we.use("exp", -room).part(1))
        falls = we.use("exp_rising", -t * room, -s * room, by=assumed(le(s, t)).gap * sign_of_room.gap)
        return modulus_of(we, sign(w)) * falls.gap

    return _by_value(we, w, we.goal, [], if_not_zero)


CONJUGATE = eq(ONE / s + ONE / t, 1)


@lemma(
    "Young's inequality",
    le(1, s),
    le(1, t),
    CONJUGATE,
    le(exp(-a - b) * abs_(d) * abs_(w), share(d, s, a) / s + share(w, t, b) / t),
)
def young_powers(we: Proof) -> Reasons:
    (over_s, cancels_s), (_, cancels_t) = reciprocal_of(we, s), reciprocal_of(we, t)
    conjugate = we.have(eq(s * t, s + t), s * t * assumed(CONJUGATE).gap, t * cancels_s, s * cancels_t).gap

    def if_not_zero(we: Proof, one: Term, modulus: Term) -> Reasons:
        other = log(abs_(w)) - b
        point = (t - 1) * other
        power, slope = (
            we.under(exp, s * point, t * other, other * conjugate),
            we.under(exp, (s - 1) * point, other, other * conjugate),
        )
        return (
            over_s * we.use("power_tangent", point, a, s, d).gap,
            ((1 - s) * inv(s)) * power.gap + (s * inv(s) * exp(-a) * abs_(d)) * slope.gap,
            [exp(t * other) * assumed(CONJUGATE).gap, exp(t * other) * cancels_s, inv(t) * exp(t * other) * one],
            [exp(other - a) * abs_(d) * cancels_s, exp(-a - b) * abs_(d) * modulus],
        )

    return _by_value(we, w, we.goal, over_s * sign_of_share(we, d, s, a), if_not_zero)


@lemma(
    "a power is convex",
    le(1, t),
    le(exp(a) + exp(b), exp(c)),
    le(exp(c) * share(d + w, t, c), exp(a) * share(d, t, a) + exp(b) * share(w, t, b)),
)
def shares_convex(we: Proof) -> Reasons:
    """Both parts lie above the tangent at the sum."""
    parts, point = [(d, a), (w, b)], log(abs_(d + w)) - c

    def if_not_zero(we: Proof, one: Term, modulus: Term) -> Reasons:
        slope = (1 + assumed(le(1, t)).gap) * positive_exp(we, (t - 1) * point)
        return (
            [positive_exp(we, level) * we.use("power_tangent", point, level, t, value).gap for value, level in parts],
            slope * (we.use("modulus_sum", d, w).gap - modulus),
            assumed(le(1, t)).gap * positive_exp(we, t * point) * assumed(le(exp(a) + exp(b), exp(c))).gap,
            exp(c + t * point) * one,
        )

    signs = [positive_exp(we, level) * sign_of_share(we, value, t, level) for value, level in parts]
    return _by_value(we, d + w, we.goal, signs, if_not_zero)
