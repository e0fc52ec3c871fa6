"""Roots, absolute values and integer powers of scalars."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, implies, le, lt, nonzero
from proofcheck.core.terms import ONE, ZERO, Term
from proofcheck.lemmas.families.functions import reciprocal
from proofcheck.lemmas.notation import abs_, exp, inv, j, k, log, matrix, power, s, sqrt, t
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed

w = matrix("w")


@lemma("the root of a positive number", lt(0, t), lt(0, sqrt(t)))
def sqrt_positive(we: Proof) -> Reasons:
    root = we.use("sqrt", t)
    return we.contradiction(we.goal, lambda we: [root, root.part(1).gap * we.use("not_lt", ZERO, sqrt(t)).gap])


@lemma("the root lies below its tangents", le(0, s), lt(0, t), le(sqrt(s), (s + t) * inv(sqrt(t)) / 2))
def root_tangent(we: Proof) -> Reasons:
    cancels, positive = reciprocal(we, we.use("sqrt_positive", t))
    return positive.gap * we.square(sqrt(s) - sqrt(t)), cancels, we.use("sqrt", s), we.use("sqrt", t)


@lemma("cancelling one factor of a square", le(0, t), le(s * s, s * t), le(s, t))
def square_cancel(we: Proof) -> Reasons:
    return we.use("squares", s, t, by=we.square(s - t))


@lemma("both signs of an absolute value", le(0, s + w * t), le(0, s - w * t), le(0, s + w * abs_(t)))
def either_sign(we: Proof) -> Reasons:
    return we.cases(
        le(0, t),
        lambda we: we.use("abs_unique", t, t),
        lambda we: we.use("abs_unique", -t, t, by=we.use("not_le", ZERO, t)),
    )


def _one_more(we: Proof, base: Term, r: Term) -> Fact:
    return we.use("power_sum", base, ONE, r - 1)


def _nonnegative(we: Proof, base: Term, exponent: Term) -> Term:
    return we.use("power_psd", base, exponent).gap


@lemma("a power of a number that is not zero", nonzero(t), le(0, k), nonzero(power(t, k)))
def power_nonzero(we: Proof) -> Reasons:
    def step(we: Proof, r: Term, before: Fact) -> Reasons:
        return we.search(we.goal, _one_more(we, t, r), theorems=["inverse", "factor"])

    return we.induction(lambda r: nonzero(power(t, r)), k, [], step)


@lemma("powers keep the order", le(0, s), le(s, t), le(0, k), le(power(s, k), power(t, k)))
def power_monotone(we: Proof) -> Reasons:
    def step(we: Proof, r: Term, before: Fact) -> Reasons:
        grows = assumed(le(0, s)).gap * before.gap + assumed(le(s, t)).gap * _nonnegative(we, t, r - 1)
        return grows, _one_more(we, s, r), _one_more(we, t, r)

    return we.induction(lambda r: le(power(s, r), power(t, r)), k, [], step)


@lemma(
    "a larger exponent",
    le(0, t),
    le(0, j),
    le(j, k),
    all_of(implies(le(t, 1), le(power(t, k), power(t, j))), implies(le(1, t), le(power(t, j), power(t, k)))),
)
def power_order(we: Proof) -> Reasons:
    def compared(formula: Term, low: Term, high: Term) -> Fact:
        inner = we.assuming(formula.args[0])
        scaled = inner.use("power_monotone", low, high, k - j).gap * _nonnegative(inner, t, j)
        return we.have(formula, scaled, inner.use("power_sum", t, j, k - j))

    falling, rising = we.goal.args
    return compared(falling, t, ONE), compared(rising, ONE, t)


@lemma("a power lies below an exponential", le(0, t), le(0, k), le(power(t, k), exp(k * (t - 1))))
def power_below_exp(we: Proof) -> Reasons:
    return we.use("power_monotone", t, exp(t - 1), k, by=we.use("exp", t - 1)), we.use("exp_power", t - 1, k)


@lemma("a power of a positive number", lt(0, t), eq(power(t, k), exp(k * log(t))))
def power_as_exp(we: Proof) -> Reasons:
    return we.under(lambda base: power(base, k), exp(log(t)), t, we.use("log", t)), we.use("exp_power", log(t), k)


@lemma("Bernoulli's inequality", le(0, t), le(0, k), le(1 + k * (t - 1), power(t, k)))
def bernoulli(we: Proof) -> Reasons:
    def step(we: Proof, r: Term, before: Fact) -> Reasons:
        return assumed(le(0, t)).gap * before.gap, we.have(le(1, r)).gap * we.square(t - 1), _one_more(we, t, r)

    return we.induction(lambda r: le(1 + r * (t - 1), power(t, r)), k, [], step)
