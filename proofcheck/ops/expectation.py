"""Expectations of polynomials in a Gaussian vector."""

from __future__ import annotations

from fractions import Fraction
from math import factorial

from proofcheck.ops.arithmetic import is_zero, total, unit
from proofcheck.ops.calculus import keeping_domain
from proofcheck.ops.derivatives import degree, derivative
from proofcheck.ops.indexed import over, sum_
from proofcheck.ops.properties import psd, symmetric
from proofcheck.ops.registry import Op, Unsupported, alike, columns, like_first, lower, rows, shape
from proofcheck.terms import ONE, Term, apart, substitute, subterms


def _expect(binder: Term, mean: Term, cov: Term) -> Term:
    """Isserlis' theorem in one line: E f(x) is the sum over k of (tr(cov D^2) / 2)^k f(mean) / k!."""
    mean, cov = lower(mean), lower(cov)
    x, body = apart(lower(binder), mean, cov)
    highest = degree(body, x)
    if highest is None or any(part.op in ("where", "after") and _restricts(part, x) for part in subterms(body)):
        raise Unsupported(
            f"the expectation is exact only for a polynomial of fixed degree in {x.data}, and this is none"
        )
    summands, current, size = [body], body, rows(x)
    for k in range(1, highest // 2 + 1):

        def curvature(a: Term, function: Term = current) -> Term:
            return derivative(derivative(function, x, unit(size, a)), x, cov @ unit(size, a))

        current = sum_(over("a", ONE, size, curvature, current, cov))
        if not is_zero(current.args[0].args[1]):
            summands.append(Fraction(1, 2**k * factorial(k)) * current)
    return keeping_domain(substitute(total(summands), {x: mean}), covariance(cov), mean)


def _restricts(guarded: Term, x: Term) -> bool:
    """Whether it is defined for some x only."""
    if guarded.op == "where":
        return any(x in guard.free for guard in guarded.args[1:])
    return degree(guarded.args[1], x) is None


def _fits(binder: Term, mean: Term, cov: Term) -> list[tuple[Term, Term]]:
    x = binder.args[0]
    return [(columns(x), ONE), *alike(x, mean), *[(side, rows(x)) for side in shape(cov)]]


expect = Op(
    "expect",
    "Expect(<0.1>, <0.0>, <1>, <2>)",
    r"\mathbb{E}_{<0.0> \sim \mathcal{N}(<1>, <2>)}\left[<0.1>\right]",
    shape=like_first,
    fits=_fits,
    define=_expect,
    lowered=True,
)

covariance = Op(
    "covariance",
    shape=like_first,
    requires=lambda cov: [symmetric(cov)],
    domain=lambda cov: [psd(cov)],
    value=lambda system, cov: cov,
    numpy="<0:a>",
)
"""A matrix, defined where it is a covariance."""
