"""Bounds on the exponential and the logarithm that are sharp to the second order.

The axioms give only the tangent, and no integral. The sharper bounds come from Loewner's theorem at size 2, as limits.
"""

from __future__ import annotations

from fractions import Fraction

from proofcheck.core.kernel.formulas import all_of, eq, implies, le, lt, pd, psd
from proofcheck.core.terms import ONE, ZERO, Term, number
from proofcheck.lemmas.families.functions import use_for_all
from proofcheck.lemmas.notation import abs_, exp, eye, inv, log, logm, matrix, s, sqrt, t, unit
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons, Script
from proofcheck.prove.facts import Fact, assumed

r = matrix("r")
HALF = Fraction(1, 2)


def _positive(we: Proof, exponent: Term) -> Term:
    return we.use("exp", exponent).part(0).gap


def _tangent(we: Proof, exponent: Term) -> Term:
    return we.use("exp", exponent).part(1).gap


def _quotient(we: Proof, denominator: Term, *reasons: Reasons) -> tuple[Term, Term]:
    """The witnesses that the reciprocal of a positive scalar is positive, and that it cancels."""
    signs = we.use("pd_det", denominator, by=reasons)
    return signs.part(1).gap, we.use("inverse", denominator, by=signs.part(0)).part(0).gap


@lemma("the logarithm lies below its tangents", lt(0, s), lt(0, t), le(t * (log(s) - log(t)), s - t))
def log_tangent(we: Proof) -> Reasons:
    of_s, of_t = we.use("log", s), we.use("log", t)
    return assumed(lt(0, t)).gap * _tangent(we, log(s) - log(t)), of_s, of_t.gap * exp(log(s) - log(t))


@lemma(
    "the logarithm rises",
    lt(0, s),
    all_of(implies(le(s, exp(t)), le(log(s), t)), implies(le(exp(t), s), le(t, log(s)))),
)
def log_order(we: Proof) -> Reasons:
    def compared(formula: Term, low: Term, high: Term) -> Fact:
        inner, positive = we.assuming(formula.args[0]), we.use("exp", t)
        tangent = inner.use("log_tangent", low, high, by=positive)
        ordered = inner.use("positive_factor", high, log(high) - log(low), by=[tangent, positive])
        return we.have(formula, ordered, we.use("log_exp", t))

    below, above = we.goal.args
    return compared(below, s, exp(t)), compared(above, exp(t), s)


@lemma("the logarithm rises", lt(0, s), le(s, t), le(log(s), log(t)))
def log_rising(we: Proof) -> Reasons:
    return we.use("positive_factor", t, log(t) - log(s), by=we.use("log_tangent", s, t))


def _sinh(a: Term) -> Term:
    return HALF * (exp(a) - exp(-a))


@lemma("Loewner's theorem at size 2", lt(0, s), le(0, t), le(0, r), le(r, 1), le(r * _sinh(t), _sinh(s)), le(r * t, s))
def sinh_ratio(we: Proof) -> Reasons:
    """Turn diag(exp(2 t), 1) by an angle whose sine is r. Times exp(2 s) it is the larger, and so is its logarithm."""
    e, f, c, scale, excess = unit(2, 1), unit(2, 2), sqrt(1 - r * r), exp(2 * s), exp(2 * t) - 1
    p, q, direction = c * e + r * f, c * f - r * e, (1 + r) * e - c * f
    plain, turned = eye(2) + excess * (e @ e.T), scale * (eye(2) + excess * (p @ p.T))
    sine, stretch = assumed(le(0, r)).gap, we.have(le(0, excess), _tangent(we, 2 * t)).gap
    circle = we.use("sqrt", 1 - r * r, by=assumed(le(r, 1)).gap * (1 + sine)).part(0)
    basis = we.use("identity_split", number(2), ONE)
    definite = [
        we.have(pd(plain), stretch * we.square(e.T)),
        we.have(pd(turned), _positive(we, 2 * s) * (eye(2) + stretch * we.square(p.T))),
    ]

    # The difference is semidefinite: its corner is positive, and its determinant is not negative.
    corner = scale - 1 + scale * excess * r * r
    reciprocal, cancels = _quotient(we, corner, _tangent(we, 2 * s), _positive(we, 2 * s) * stretch * we.square(r))
    slack = assumed(le(r * _sinh(t), _sinh(s))).gap
    determinant = 4 * _positive(we, 2 * s + 2 * t) * slack * (slack + sine * stretch * _positive(we, -t))
    multiple = we.square(scale * excess * c * r * e.T + corner * f.T) + determinant * we.square(e.T)
    scaled = we.have(psd(corner * (turned - plain)), multiple, circle, corner * (scale - 1) * basis.gap)
    larger = we.have(psd(turned - plain), reciprocal * scaled.gap, cancels * (turned - plain))

    def along(whole: Term, vector: Term, exponent: Term) -> Fact:
        passes = we.use("logm_through", exp(exponent), whole, vector, by=[circle, _positive(we, exponent), definite])
        return we.have(eq(logm(whole) @ vector, exponent * vector), passes, we.use("log_exp", exponent))

    parts = [(plain, e, 2 * t, 1 + r), (plain, f, ZERO, -c), (turned, p, 2 * s + 2 * t, c), (turned, q, 2 * s, -1 - r)]
    known = [weight * (direction.T @ along(*pair).gap) for *pair, weight in parts]
    form = we.form(direction, we.use("logm_monotone", turned, plain, by=[larger, definite]))
    return we.use("positive_factor", 1 + r, s - r * t, by=[form, *known, circle])


def _in_the_limit(we: Proof, first: Term, second: Term, script: Script) -> Fact:
    """That `first <= 0`, from the reasons for `r * first <= r ** 2 * second` at each r in (0, 1]."""
    return use_for_all(we, we.cite("short_steps", first, second), script)


def _from_positive(we: Proof, script: Script) -> Fact:
    """A bound for t from 0 that is sharp there, from the reasons for it where t is positive."""

    def at_zero(we: Proof) -> Reasons:
        zero = we.use("antisymmetry", t, ZERO, by=we.use("not_lt", ZERO, t))
        return zero, we.under(exp, t, ZERO, zero), we.under(exp, -t, ZERO, zero)

    return we.cases(lt(0, t), script, at_zero)


@lemma("the hyperbolic sine lies above its tangent", le(0, t), le(t, _sinh(t)))
def sinh_above(we: Proof) -> Reasons:
    def step(we: Proof) -> Reasons:
        """The hyperbolic sine of y + y ** 2 is at least y."""
        y, size = r * _sinh(t), we.have(lt(0, _sinh(t)), _positive(we, -t) * _tangent(we, 2 * t), rising(we))
        small = we.have(lt(0, y), assumed(lt(0, r)).gap * size.gap).gap
        grown = we.have(le(0, exp(y + y * y) - 1 - y - y * y), _tangent(we, y + y * y)).gap
        square = grown * (grown + 2 + 2 * we.square(y)) + we.square(y) + we.square(y * y)
        return we.use("sinh_ratio", r, y + y * y, t, by=[small, we.square(y), _positive(we, -y - y * y) * square])

    def rising(we: Proof) -> Term:
        return _positive(we, -t) * assumed(lt(0, t)).gap

    return _from_positive(we, lambda we: _in_the_limit(we, t - _sinh(t), _sinh(t) * _sinh(t), step))


@lemma("the hyperbolic tangent lies below its tangent", le(0, t), le(2 * (exp(t) - 1), t * (exp(t) + 1)))
def tanh_below(we: Proof) -> Reasons:
    half = HALF * t

    def step(we: Proof) -> Reasons:
        """Compare t / 2 with t / 2 + h, where exp(h) is 1 + r."""
        h, undone = log(1 + r), we.use("log", 1 + r)
        far = half + h
        least = we.have(le(r, (1 + r) * h), we.use("log_tangent", ONE, 1 + r))
        later = we.use("positive_factor", 1 + r, h, by=least)
        near = we.have(lt(0, _sinh(half)), we.use("sinh_above", half)).gap
        growth = _positive(we, half) * _tangent(we, h) + _positive(we, -far) * _tangent(we, h)
        growth += (_positive(we, half) + _positive(we, -far)) * later.gap
        reciprocal, cancels = _quotient(we, _sinh(far), near, growth)
        reasons: Reasons = [later, near * reciprocal, growth * reciprocal, cancels, cancels * _sinh(half)]
        ratio = we.use("sinh_ratio", _sinh(half) * inv(_sinh(far)), half, far, by=reasons)
        crossed = we.have(
            le(far * _sinh(half), half * _sinh(far)), (2 * near + growth) * ratio.gap, cancels * far * _sinh(half)
        )
        multiplied = crossed.gap * _positive(we, far)
        return multiplied, least.gap * near * _positive(we, half), undone

    first = exp(t) - 1 - half * (exp(t) + 1)
    return _from_positive(we, lambda we: _in_the_limit(we, first, half * exp(t), step))


# The bounds that the prover puts in the place of an exponential or a logarithm.


@lemma("Taylor's bound on the exponential", le(0, t), le(1 + t + HALF * t * t, exp(t)))
def exp_above_taylor(we: Proof) -> Reasons:
    above = _positive(we, HALF * t) * we.use("sinh_above", HALF * t).gap
    return above, assumed(le(0, t)).gap * _tangent(we, HALF * t)


@lemma("Taylor's bound on the exponential", le(t, 0), le(exp(t), 1 + t + HALF * t * t))
def exp_below_taylor(we: Proof) -> Reasons:
    taylor = HALF * (1 + we.square(1 + t))
    return _positive(we, t) * taylor * we.use("exp_above_taylor", -t).gap, _positive(we, t) * we.square(t * t)


@lemma("the exponential lies above its tangent", lt(t, 1), le(exp(t), inv(1 - t)))
def exp_below_reciprocal(we: Proof) -> Reasons:
    reciprocal, cancels = _quotient(we, 1 - t)
    return reciprocal * _positive(we, t) * _tangent(we, -t), cancels * exp(t)


@lemma("Padé's bound on the exponential", le(0, t), lt(t, 2), le(exp(t), (2 + t) * inv(2 - t)))
def exp_below_pade(we: Proof) -> Reasons:
    reciprocal, cancels = _quotient(we, 2 - t)
    return reciprocal * we.use("tanh_below", t).gap, cancels * exp(t)


@lemma("Padé's bound on the exponential", le(t, 0), le((2 + t) * inv(2 - t), exp(t)))
def exp_above_pade(we: Proof) -> Reasons:
    reciprocal, cancels = _quotient(we, 2 - t)
    return reciprocal * _positive(we, t) * we.use("tanh_below", -t).gap, cancels * exp(t)


@lemma("a quadratic bound on the exponential", le(t, 1), le(exp(t), 1 + t + t * t))
def exp_below_quadratic(we: Proof) -> Reasons:
    def positive(we: Proof) -> Reasons:
        reciprocal, cancels = _quotient(we, 2 - t)
        rest = reciprocal * we.square(t) * assumed(le(t, 1)).gap
        return we.use("exp_below_pade", t), rest, cancels * (1 + t + t * t)

    def negative(we: Proof) -> Reasons:
        return we.use("exp_below_taylor", t, by=we.use("not_le", ZERO, t)), we.square(t)

    return we.cases(le(0, t), positive, negative)


@lemma("the logarithm lies between two tangents", lt(0, t), all_of(le(1 - inv(t), log(t)), le(log(t), t - 1)))
def log_between(we: Proof) -> Reasons:
    reciprocal, cancels = _quotient(we, t)
    below = reciprocal * we.use("log_tangent", ONE, t).gap
    return below, cancels * (log(t) - 1), we.use("log_tangent", t, ONE)


_PADE, _MIDDLE = 2 * (t - 1) * inv(t + 1), HALF * (t - inv(t))


def _both_bounds(we: Proof, sign: int) -> Reasons:
    """From the two hyperbolic bounds at the logarithm of t or of 1 / t, whichever is not negative."""
    undone, tangents = we.use("log", t), we.use("log_between", t)
    (over_t, cancels_t), (reciprocal, cancels) = _quotient(we, t), _quotient(we, t + 1)
    side = assumed(le(1, t) if sign > 0 else le(t, 1)).gap
    size = we.have(le(0, sign * log(t)), tangents, over_t * side, cancels_t)
    of_reciprocal = we.under(inv, exp(log(t)), t, undone)
    hyperbolic = we.use("tanh_below", sign * log(t), by=size).gap * (ONE if sign > 0 else _positive(we, log(t)))
    pade = we.have(we.goal.args[0 if sign > 0 else 1], reciprocal * hyperbolic, undone, cancels * log(t))
    return pade, we.use("sinh_above", sign * log(t), by=size), undone, of_reciprocal


@lemma("two bounds on the logarithm", le(1, t), all_of(le(_PADE, log(t)), le(log(t), _MIDDLE)))
def log_from_one(we: Proof) -> Reasons:
    return _both_bounds(we, 1)


@lemma("two bounds on the logarithm", lt(0, t), le(t, 1), all_of(le(_MIDDLE, log(t)), le(log(t), _PADE)))
def log_up_to_one(we: Proof) -> Reasons:
    return _both_bounds(we, -1)


# Real powers, and the logistic function.


@lemma("a small power is concave", lt(0, s), le(0, t), le(t, 1), le(exp(t * log(s)), 1 + t * (s - 1)))
def power_concave(we: Proof) -> Reasons:
    """The tangents of the exponential at the mean of 0 and log(s)."""
    mean = t * log(s)
    tangents = assumed(le(0, t)).gap * _tangent(we, log(s) - mean) + assumed(le(t, 1)).gap * _tangent(we, -mean)
    return _positive(we, mean) * tangents, t * we.use("log", s).gap


@lemma("a large power is convex", lt(0, s), le(1, t), le(1 + t * (s - 1), exp(t * log(s))))
def power_convex(we: Proof) -> Reasons:
    """The tangents of the exponential at log(s)."""
    tangents = _tangent(we, (t - 1) * log(s)) + assumed(le(1, t)).gap * _tangent(we, -log(s))
    return _positive(we, log(s)) * tangents, t * we.use("log", s).gap


def _falling(a: Term) -> Term:
    return inv(1 + exp(a))


_FALL = _falling(s) - _falling(t)


@lemma("the slope of the logistic function", le(s, t), all_of(le(0, _FALL), le(4 * _FALL, t - s)))
def logistic_fall(we: Proof) -> Reasons:
    """The product of the denominators is at least the square of exp(s / 2) + exp(t / 2)."""
    (over_s, cancels_s), (over_t, cancels_t) = (_quotient(we, 1 + exp(a), _positive(we, a)) for a in (s, t))
    cancels = cancels_s * _falling(t), cancels_t * _falling(s), cancels_s * cancels_t
    step = assumed(le(s, t)).gap
    rising = _positive(we, s) * (_tangent(we, t - s) + step)
    hyperbolic = we.use("tanh_below", HALF * (t - s)).gap * (_positive(we, s) + _positive(we, HALF * (s + t)))
    below = over_s * over_t * (2 * hyperbolic + step * we.square(1 - exp(HALF * (s + t))))
    cancelled = (t - s) * (cancels[2] + cancels_s + cancels_t)
    return over_s * over_t * rising, below, cancels[0] - cancels[1], cancelled


@lemma(
    "the slope of the logistic function",
    all_of(le(0, _FALL * (t - s)), le(4 * abs_(_FALL), abs_(t - s)), le(16 * _FALL * _FALL, (t - s) * (t - s))),
)
def logistic_slope(we: Proof) -> Reasons:
    def ordered(we: Proof, low: Term, high: Term, order: Fact) -> Reasons:
        falls, slowly = we.use("logistic_fall", low, high, by=order).parts()
        sign = 1 if low is s else -1
        sizes = [we.use("abs_unique", sign * each, each, by=[falls, order]) for each in (_FALL, t - s)]
        return falls.gap * order.gap, slowly, slowly.gap * (order.gap + 4 * falls.gap), sizes

    return we.cases(
        le(s, t), lambda we: ordered(we, s, t, assumed(le(s, t))), lambda we: ordered(we, t, s, we.use("not_le", s, t))
    )
