"""Functions of scalars."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq, le, lt, nonzero
from proofcheck.lemmas.notation import abs_, cos, exp, log, s, sin, t
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import assumed


@lemma("the exponential rises", le(1, exp(t)), le(0, t))
def exp_monotone(we: Proof) -> Reasons:
    opposite = we.use("exp", -t)
    return opposite, opposite.part(0).gap * assumed(le(1, exp(t))).gap


@lemma("the exponential takes no value twice", eq(exp(s), exp(t)), eq(s, t))
def exp_injective(we: Proof) -> Reasons:
    equal = assumed(eq(exp(s), exp(t))).gap
    above = we.use("exp_monotone", s - t, by=exp(-t) * equal)
    below = we.use("exp_monotone", t - s, by=exp(-s) * equal)
    return we.use("antisymmetry", s, t, by=[above, below])


@lemma("the absolute value", le(0, s), eq(s * s, t * t), eq(abs_(t), s))
def abs_unique(we: Proof) -> Reasons:
    size = we.use("abs", t)
    bounds = [we.use("squares", abs_(t), s, by=size), we.use("squares", s, abs_(t), by=size)]
    return we.use("antisymmetry", abs_(t), s, by=bounds)


@lemma("the logarithm", lt(0, t), eq(exp(log(t)), t))
def log_(we: Proof) -> Reasons:
    return we.use("log_abs", t), we.use("abs_unique", t, t)


@lemma("the logarithm", eq(log(exp(t)), t))
def log_exp(we: Proof) -> Reasons:
    return we.use("exp_injective", log(exp(t)), t, by=we.use("log", exp(t), by=we.use("exp", t)))


@lemma("the logarithm of a product", nonzero(s * t), eq(log(s * t), log(s) + log(t)))
def log_product(we: Proof) -> Reasons:
    factors = we.use("factor", s, t)
    sizes = [we.use("abs", each) for each in (s, t)]
    first, second = (we.have(le(0, abs_(each)), sizes) for each in (s, t))
    multiplies = we.use("abs_unique", abs_(s) * abs_(t), s * t, by=[first.gap * second.gap, *sizes])
    logarithms = [we.use("log_abs", each, by=factors) for each in (s, t, s * t)]
    return we.use("exp_injective", *we.goal.args, by=[multiplies, *logarithms])


@lemma("the circle", eq(sin(t) * sin(t) + cos(t) * cos(t), 1))
def circle(we: Proof) -> Reasons:
    return we.use("angle_sum", t, -t)


@lemma("the exponential rises", le(s, t), le(exp(s), exp(t)))
def exp_rising(we: Proof) -> Reasons:
    return we.use("exp", s).part(0).gap * (we.use("exp", t - s).part(1).gap + assumed(le(s, t)).gap)
