"""The axioms that define Gaussian and Rademacher symbols, by their expectations."""

from fractions import Fraction
from functools import cache
from math import comb, factorial

from proofcheck.core.elaboration import Need, conditions, translated
from proofcheck.core.kernel.axioms import _schema
from proofcheck.core.kernel.chance_axioms import rule
from proofcheck.core.kernel.formulas import eq, for_all
from proofcheck.core.meaning.arithmetic import eye, hadamard, ones_like, zeros_like
from proofcheck.core.meaning.chance import NOTHING, converges, expectation
from proofcheck.core.meaning.derivatives import derivative
from proofcheck.core.meaning.expectation import degree, expect, exponential_of, is_polynomial
from proofcheck.core.meaning.indexed import over_entries
from proofcheck.core.signature import columns, is_scalar, lower, rows, shape
from proofcheck.core.terms import ONE, Term, apart, bind, instantiate, require, substitute

_HIGHEST_DEGREE = 12
LAWS = ("gaussian", "standard_normal", "rademacher")


@_schema("the moments of the distribution", "statement var:matrix")
def _moments(law: Term, function: Term) -> Term:
    """At a Gaussian vector, a fixed function has the expectation that `Expect(e, x, mean, cov)` gives, where that has
    a closed form. At independent standard normals or fair signs, a polynomial has the one that their cumulants give;
    at one fair sign, any function has the mean of its two values."""
    require(law.op in LAWS, "a statement names no distribution")
    outcome, value = apart(law.args[0], function)
    require(shape(function.args[0]) == shape(value), "a function does not take the random quantity")
    require((degree(*function.args[::-1]) or 0) <= _HIGHEST_DEGREE, "a polynomial has too high a degree")
    if law.op == "gaussian":
        closed = lower(expect(function, *law.args[1:]))
    elif law.op == "standard_normal" and columns(value) is ONE:
        closed = lower(expect(function, zeros_like(value), eye(rows(value))))
    elif law.op == "rademacher" and is_scalar(value):
        closed = (instantiate(lower(function), ONE) + instantiate(lower(function), -ONE)) / 2
    else:
        closed = _by_cumulants(lower(function), is_normal=law.op == "standard_normal")
    integrand = bind(outcome, instantiate(function, value))
    return rule(
        [law, *conditions(closed, Need.SUFFICIENT)],
        converges(integrand, NOTHING),
        eq(expectation(integrand, NOTHING), translated(closed)),
    )


@_schema("signs", "statement")
def _signs(law: Term) -> Term:
    """Under `rademacher`, each entry has the square 1."""
    require(law.op == "rademacher", "a statement says nothing of signs")
    outcome, value = law.args[0].args
    return rule([law], for_all(bind(outcome, eq(hadamard(value, value), ones_like(value)))))


@cache
def _cumulant_of_a_sign(order: int) -> int:
    """For an even order, from the moments, which are all 1."""
    return 1 - sum(comb(order - 1, lower - 1) * _cumulant_of_a_sign(lower) for lower in range(2, order, 2))


def _by_cumulants(function: Term, is_normal: bool) -> Term:
    """E p(x) is exp(sum of c_r D^r / r! over the entries and the orders r) p, at 0, for the cumulants c_r."""
    x, polynomial = function.args
    require(is_polynomial(polynomial, x), "only a polynomial has known moments")
    highest = degree(polynomial, x) or 0
    # A normal variable has no cumulant beyond the second, which is 1 as for a sign.
    for order in range(2, (2 if is_normal else highest) + 1, 2):

        def in_each_entry(term: Term, order: int = order) -> Term:
            def repeatedly(basis: Term) -> Term:
                result = term
                for _ in range(order):
                    result = derivative(result, x, basis)
                return result

            return over_entries(x, repeatedly, term)

        weight = Fraction(_cumulant_of_a_sign(order), factorial(order))
        polynomial = exponential_of(in_each_entry, weight, highest // order, polynomial)
    return substitute(polynomial, {x: zeros_like(x)})
