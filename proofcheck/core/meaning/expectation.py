"""Expectations over a Gaussian vector. `gaussian_integrals` has those that are of no polynomial."""

from collections.abc import Callable
from fractions import Fraction
from math import factorial

from proofcheck.core.meaning.algebra import smoothed
from proofcheck.core.meaning.arithmetic import is_zero, total, unit
from proofcheck.core.meaning.calculus import keeping_domain
from proofcheck.core.meaning.derivatives import derivative, varying_places
from proofcheck.core.meaning.indexed import over, sum_
from proofcheck.core.meaning.logic import guard, psd, symmetric
from proofcheck.core.signature import OPS, Op, alike, columns, like_first, lower, rows, shape, unfold
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.terms import ONE, Term, apart, substitute, subterms


def degree(term: Term, symbol: Term) -> int | None:
    """An upper bound on the degree of a lowered term as a polynomial in the symbol; None if it may be none."""
    done: dict[Term, int | None] = {symbol: 1}

    def visit(current: Term) -> int | None:
        if symbol not in current.free or is_size(current):
            return 0
        if current not in done:
            done[current] = by_rule(smoothed(current))
        return done[current]

    def by_rule(current: Term) -> int | None:
        if current.op in ("bind", "member"):
            return visit(current.args[1] if current.op == "bind" else current.args[0])
        if current.op == "indicator":
            return None
        op, places = OPS[current.op], varying_places(current, symbol)
        factors = _factor_count(current)
        if not (factors is not None or op.additive or all(k in op.linear for k in places)):
            return None if op.define is None else visit(lower(unfold(current)))
        degrees = [found for k in places if (found := visit(current.args[k])) is not None]
        if len(degrees) < len(places):
            return None
        return max(degrees, default=0) if op.additive else sum(degrees) * (1 if factors is None else factors)

    return visit(term)


def _factor_count(term: Term) -> int | None:
    """For a product of a fixed number of like factors, that number."""
    if term.op == "power":
        count = term.args[1]
    elif term.op == "chain_product":
        count = term.args[1] - term.args[2] + 1
    elif term.op == "product":
        low, high = term.args[0].args[0].args
        count = high - low + 1
    elif term.op in ("det", "adjugate"):
        count = rows(term.args[0])
    else:
        return None
    count = canonical(count)
    return int(count.data) if count.op == "number" and count.data >= 0 else None


def is_polynomial(term: Term, x: Term) -> bool:
    return degree(term, x) is not None and not any(_restricts(part, x) for part in subterms(term))


def exponential_of(operator: Callable[[Term], Term], weight: Fraction, steps: int, polynomial: Term) -> Term:
    """exp(weight * operator) on a polynomial, for a sum of derivatives that makes it 0 after that many steps."""
    summands, current = [polynomial], polynomial
    for k in range(1, steps + 1):
        summand = current = operator(current)
        while summand.op == "sum":
            summand = summand.args[0].args[1]
        if not is_zero(summand):
            summands.append(weight**k / factorial(k) * current)
    return total(summands)


def of_polynomial(polynomial: Term, x: Term, mean: Term, cov: Term) -> Term:
    """Isserlis' theorem in one line: E f(x) is the sum over k of (tr(cov D^2) / 2)^k f(mean) / k!."""

    def curvature(function: Term) -> Term:
        def along(a: Term) -> Term:
            return derivative(derivative(function, x, unit(rows(x), a)), x, cov @ unit(rows(x), a))

        return sum_(over("a", ONE, rows(x), along, function, cov))

    series = exponential_of(curvature, Fraction(1, 2), (degree(polynomial, x) or 0) // 2, polynomial)
    return substitute(series, {x: mean})


def _expect(binder: Term, mean: Term, cov: Term) -> Term:
    mean, cov = lower(mean), lower(cov)
    x, body = apart(lower(binder), mean, cov)
    if is_polynomial(body, x):
        return keeping_domain(of_polynomial(body, x, mean, cov), covariance(cov), mean)
    from proofcheck.core.meaning.gaussian_integrals import of_exponential_forms

    return keeping_domain(of_exponential_forms(body, x, mean, cov), substitute(body, {x: mean}), covariance(cov), mean)


def _restricts(term: Term, x: Term) -> bool:
    """Whether it is a guard that leaves its value defined for some x only."""
    if term.op == "where":
        return any(x in condition.free for condition in term.args[1:])
    return term.op == "after" and degree(term.args[1], x) is None


def _fits(binder: Term, mean: Term, cov: Term) -> list[tuple[Term, Term]]:
    x = binder.args[0]
    return [(columns(x), ONE), *alike(x, mean), *[(side, rows(x)) for side in shape(cov)]]


expect = Op(
    "expect",
    "var:matrix matrix matrix",
    "Expect(<0.1>, <0.0>, <1>, <2>)",
    order=lambda binder, mean, cov: degree(*lower(binder).args[::-1]) or 0,
    shape=like_first,
    fits=_fits,
    define=_expect,
    lowered=True,
)
covariance = guard("covariance", requires=lambda cov: [symmetric(cov)], domain=lambda cov: [psd(cov)])
"""A matrix, defined where it is a covariance."""
