"""The p-norms: Hoelder's and Minkowski's inequalities, and how the norm moves with p.

The norm of a vector that is not zero is `exp(level)` for the level at which the `share`s of its entries add up to 1.
"""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.core.kernel.formulas import all_of, eq, le, lt, not_
from proofcheck.core.meaning.factors import norm_p
from proofcheck.core.terms import ONE, ZERO, Term, number
from proofcheck.lemmas.families.entry_norms import below_largest, max_norm, modulus_of, sum_norm
from proofcheck.lemmas.families.order import frobenius
from proofcheck.lemmas.families.shares import CONJUGATE, b, positive_exp, reciprocal_of, share, sign_of_share
from proofcheck.lemmas.notation import (
    abs_,
    entry,
    exp,
    fro,
    i,
    inner,
    inv,
    log,
    n,
    real_power,
    s,
    t,
    total,
    unit,
    x,
    y,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed, supposing

_NORM, _NO_VECTOR = norm_p(x, t), zeros(n, 1)


def _shares(vector: Term, exponent: Term, level: Term) -> Term:
    return total(n, lambda r: share(entry(vector, r), exponent, level))


def _other_shares(we: Proof, place: Term, level: Term) -> Term:
    """The witness for all shares of x, less one."""
    return total(
        n, lambda r: we.square(1 - entry(unit(n, place), r)) * sign_of_share(we, entry(x, r), t, level), name="other"
    )


@lemma("a vector without powers", le(_shares(x, t, ZERO), 0), eq(x, _NO_VECTOR))
def shares_zero(we: Proof) -> Reasons:
    def vanishes(place: Term) -> Term:
        value = entry(x, place)

        def if_not_zero(we: Proof) -> Reasons:
            one, exponent = we.use("modulus_exponential", value).part(0).gap, t * log(abs_(value))
            return _other_shares(we, place, ZERO), exp(exponent) * one, positive_exp(we, exponent)

        return we.contradiction(eq(value, 0), if_not_zero).gap * unit(n, place)

    return total(n, vanishes, name="place")


_LEVEL = log(_shares(x, t, ZERO)) / t


@lemma("the p-norm of zero", le(1, t), eq(x, _NO_VECTOR), eq(_NORM, 0))
def norm_p_zero(we: Proof) -> Reasons:
    return we.under(lambda hole: norm_p(hole, t), x, _NO_VECTOR), we.use("norm_p", t, _NO_VECTOR)


@lemma(
    "the p-norm",
    le(1, t),
    not_(eq(x, _NO_VECTOR)),
    all_of(lt(0, _NORM), eq(exp(log(_NORM)), _NORM), eq(_shares(x, t, log(_NORM)), 1)),
)
def norm_p_level(we: Proof) -> Reasons:
    powers = _shares(x, t, ZERO)
    is_zero = supposing(
        le(powers, 0), assumed(not_(eq(x, _NO_VECTOR))).applied(we.assuming(le(powers, 0)).use("shares_zero", t, x))
    )
    positive = we.use("not_le", powers, ZERO, by=is_zero)
    value = we.have(
        eq(_NORM, exp(_LEVEL)), we.use("norm_p", t, x), exp(_LEVEL) * we.use("sign_positive", powers, by=positive).gap
    )
    level = we.under(log, _NORM, exp(_LEVEL), value).gap + we.use("log_exp", _LEVEL).gap
    raised = we.under(exp, -t * log(_NORM), -log(powers), t * level, log(powers) * reciprocal_of(we, t)[1])
    is_positive = we.have(lt(0, _NORM), value, positive_exp(we, _LEVEL))
    return (
        [is_positive, we.use("log", _NORM, by=is_positive)],
        [powers * raised.gap, exp(-log(powers)) * we.use("log", powers, by=positive).gap],
    )


def _by_vector(
    we: Proof,
    vector: Term,
    exponent: Term,
    if_zero: Callable[[Proof, Term], Reasons],
    script: Callable[[Proof, Term, Term, Term], Reasons],
) -> Fact:
    """The goal, for a vector that may be 0. Each case gets the witnesses of `norm_p_zero` or `norm_p_level`."""
    return we.cases(
        eq(vector, _NO_VECTOR),
        lambda we: if_zero(we, we.use("norm_p_zero", exponent, vector).gap),
        lambda we: script(we, *[part.gap for part in we.use("norm_p_level", exponent, vector).parts()]),
    )


def _where_zero(we: Proof, vector: Term, function: Callable[[Term], Term]) -> Fact:
    return we.under(function, vector, _NO_VECTOR)


@lemma("the p-norm is not negative", le(1, t), le(0, _NORM))
def norm_p_sign(we: Proof) -> Reasons:
    return _by_vector(we, x, t, lambda we, zero: zero, lambda we, positive, undone, one: positive)


@lemma("a bound on the p-norm", le(1, t), le(_shares(x, t, b), 1), le(_NORM, exp(b)))
def norm_p_at_most(we: Proof) -> Reasons:
    def if_not_zero(we: Proof, positive: Term, undone: Term, one: Term) -> Reasons:
        room, (reciprocal, cancels) = b - log(_NORM), reciprocal_of(we, t)
        scaled = we.have(le(0, t * room), we.use("exp", -t * room).part(1), exp(-t * room) * one)
        return we.use("exp_rising", log(_NORM), b, by=[reciprocal * scaled.gap, room * cancels]), undone

    return _by_vector(we, x, t, lambda we, zero: [zero, positive_exp(we, b)], if_not_zero)


@lemma("an entry is no larger than the norm", le(1, t), le(abs_(entry(x, i)), _NORM), where=[le(1, i), le(i, n)])
def norm_p_entry(we: Proof) -> Reasons:
    def if_not_zero(we: Proof, positive: Term, undone: Term, one: Term) -> Reasons:
        return we.use(
            "share_at_most_one", log(_NORM), t, entry(x, i), by=[_other_shares(we, i, log(_NORM)), one]
        ), undone

    return _by_vector(we, x, t, lambda we, zero: [zero, _where_zero(we, x, lambda v: abs_(entry(v, i)))], if_not_zero)


@lemma("the p-norms fall", le(1, s), le(s, t), le(_NORM, norm_p(x, s)))
def norm_p_falls(we: Proof) -> Reasons:
    level = log(norm_p(x, s))

    def if_not_zero(we: Proof, positive: Term, undone: Term, one: Term) -> Reasons:
        def falls(r: Term) -> Term:
            return we.use("share_falls", level, s, t, entry(x, r), by=[we.use("norm_p_entry", s, x, r), undone]).gap

        return we.use("norm_p_at_most", level, t, x, by=[total(n, falls, name="place"), one]), undone

    return _by_vector(we, x, s, lambda we, zero: [zero, we.use("norm_p_zero", t, x)], if_not_zero)


@lemma("the p-norm and the largest entry", le(1, t), le(_NORM, real_power(n, ONE / t) * max_norm(x)), where=[le(1, n)])
def norm_p_max(we: Proof) -> Reasons:
    top, spread = max_norm(x), log(n) / t

    def if_positive(we: Proof) -> Reasons:
        undone = we.use("log", top)

        def at_most_one(r: Term) -> Term:
            falls = we.use("share_falls", log(top), ZERO, t, entry(x, r), by=[below_largest(we, top, r), undone])
            return falls.gap + we.use("sign_at_most_one", entry(x, r)).gap

        shrunk = we.under(exp, t * spread, log(n), log(n) * reciprocal_of(we, t)[1]).gap + we.use("log", n).gap
        shares = positive_exp(we, -t * spread) * (total(n, at_most_one, name="place") + shrunk)
        return we.use("norm_p_at_most", log(top) + spread, t, x, by=shares), exp(spread) * undone.gap

    def otherwise(we: Proof) -> Reasons:
        none = we.use("not_lt", ZERO, top).gap
        moduli = total(n, lambda r: below_largest(we, top, r) + none, name="place")
        short = we.use("sum_norm_length", x).part(0), moduli, frobenius(we, x).part(1)
        no_length = fro(x) * we.use("antisymmetry", fro(x), ZERO, by=short).gap, frobenius(we, x).part(0)
        sign = below_largest(we, top, ONE) + modulus_of(we, entry(x, ONE))
        return we.use("norm_p_zero", t, x, by=we.use("length_zero", x, by=no_length)), positive_exp(we, spread) * sign

    return we.cases(lt(0, top), if_positive, otherwise)


@lemma("Hoelder's inequality", le(1, s), le(1, t), CONJUGATE, le(abs_(inner(x, y)), norm_p(x, s) * norm_p(y, t)))
def hoelder(we: Proof) -> Reasons:
    first, second = norm_p(x, s), norm_p(y, t)

    def if_zero(vector: Term, other: Term, norm: Term) -> Callable[[Proof, Term], Reasons]:
        return lambda we, zero: [norm * zero, _where_zero(we, vector, lambda v: abs_(inner(v, other)))]

    def if_x(we: Proof, _: Term, x_undone: Term, x_one: Term) -> Reasons:
        def if_y(we: Proof, _: Term, y_undone: Term, y_one: Term) -> Reasons:
            def young(r: Term) -> Term:
                return we.use("young_powers", log(first), log(second), entry(x, r), s, t, entry(y, r)).gap

            whole = total(n, young, name="place") - inv(s) * x_one - inv(t) * y_one - assumed(CONJUGATE).gap
            return (
                [positive_exp(we, log(first) + log(second)) * whole, we.use("inner_by_moduli", x, y)],
                [exp(log(second)) * x_undone, first * y_undone],
            )

        return _by_vector(we, y, t, if_zero(y, x, first), if_y)

    return _by_vector(we, x, s, if_zero(x, y, second), if_x)


@lemma("Minkowski's inequality", le(1, t), le(norm_p(x + y, t), _NORM + norm_p(y, t)))
def norm_p_sum(we: Proof) -> Reasons:
    first, second, level = _NORM, norm_p(y, t), log(_NORM + norm_p(y, t))
    levels = {x: log(first), y: log(second)}

    def if_zero(vector: Term, other: Term) -> Callable[[Proof, Term], Reasons]:
        return lambda we, zero: [zero, _where_zero(we, vector, lambda v: norm_p(v + other, t))]

    def if_x(we: Proof, x_positive: Term, x_undone: Term, x_one: Term) -> Reasons:
        def if_y(we: Proof, y_positive: Term, y_undone: Term, y_one: Term) -> Reasons:
            undone = we.use("log", first + second, by=[x_positive, y_positive]).gap
            adds_up = undone - x_undone - y_undone

            def convex(r: Term) -> Term:
                return we.use("shares_convex", levels[x], levels[y], level, entry(x, r), t, entry(y, r), by=adds_up).gap

            means = total(n, convex, name="place") - exp(levels[x]) * x_one - exp(levels[y]) * y_one + adds_up
            return we.use("norm_p_at_most", level, t, x + y, by=positive_exp(we, -level) * means), undone

        return _by_vector(we, y, t, if_zero(y, x), if_y)

    return _by_vector(we, x, t, if_zero(x, y), if_x)


@lemma("the p-norms at 1 and 2", all_of(eq(norm_p(x, 1), sum_norm(x, n)), eq(norm_p(x, 2), fro(x))))
def norm_p_usual(we: Proof) -> Reasons:
    def at_one(we: Proof, positive: Term, undone: Term, one: Term) -> Reasons:
        level = log(norm_p(x, 1))
        return exp(level) * (one - total(n, lambda r: we.use("share_plain", level, entry(x, r)).gap)), undone

    def at_two(we: Proof, positive: Term, undone: Term, one: Term) -> Reasons:
        level = log(norm_p(x, 2))
        squares = exp(2 * level) * (one - total(n, lambda r: we.use("share_squared", level, entry(x, r)).gap))
        by = squares, (exp(level) + norm_p(x, 2)) * undone, positive, frobenius(we, x)
        return we.use("equal_squares", norm_p(x, 2), fro(x), by=by)

    first, second = (Proof(we.context, part) for part in we.goal.args)
    return (
        _by_vector(first, x, ONE, lambda we, zero: [zero, _where_zero(we, x, lambda v: sum_norm(v, n))], at_one),
        _by_vector(second, x, number(2), lambda we, zero: [zero, _where_zero(we, x, fro)], at_two),
    )


@lemma(
    "the means of powers",
    le(1, s),
    le(s, t),
    le(norm_p(x, s), real_power(n, ONE / s - ONE / t) * _NORM),
    where=[le(1, n)],
)
def norm_p_means(we: Proof) -> Reasons:
    """At the level where the t-th powers have the mean 1, the s-th powers have a mean of at most 1."""
    level, rising = log(_NORM) - log(n) / t, assumed(le(s, t)).gap

    def below_the_chord(we: Proof, value: Term) -> Term:
        above = log(abs_(value)) - level
        tangents = (1 + assumed(le(1, s)).gap) * we.use("exp", (t - s) * above).part(1).gap
        tangents += rising * we.use("exp", -s * above).part(1).gap
        return sign_of_share(we, value, s, level) * tangents + rising * we.use("sign_at_most_one", value).gap

    def is_size(we: Proof, exponent: Term) -> Term:
        """The witness for `exp(exponent * log(n) / exponent) - n`."""
        cancels = log(n) * reciprocal_of(we, exponent)[1]
        return we.under(exp, exponent * log(n) / exponent, log(n), cancels).gap + we.use("log", n).gap

    def if_not_zero(we: Proof, positive: Term, undone: Term, one: Term) -> Reasons:
        chords = total(n, lambda r: below_the_chord(we, entry(x, r)), name="place")
        chords -= s * (exp(t * log(n) / t) * one + is_size(we, t))
        (reciprocal, cancels), room = reciprocal_of(we, t), n - _shares(x, s, level)
        at_most_one = positive_exp(we, -s * log(n) / s) * (reciprocal * chords - room * cancels + is_size(we, s))
        bound = we.use("norm_p_at_most", level + log(n) / s, s, x, by=at_most_one)
        return bound, exp(log(n) / s - log(n) / t) * undone

    def if_zero(we: Proof, zero: Term) -> Reasons:
        return real_power(n, ONE / s - ONE / t) * zero, we.use("norm_p_zero", s, x)

    return _by_vector(we, x, t, if_zero, if_not_zero)
