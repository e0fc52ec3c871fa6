"""Expectations, probabilities, and what can be said of random symbols."""

from __future__ import annotations

from typing import Any

from proofcheck.core.meaning import chance
from proofcheck.core.printing import text
from proofcheck.core.signature import columns, is_scalar, rows
from proofcheck.core.symbols import OUTCOME, has_members, is_random
from proofcheck.core.terms import ONE, Term, bind, node
from proofcheck.language.expressions import Expr, Statement, Wrapped, shaped_like, statement_term, term_of
from proofcheck.language.functions import public
from proofcheck.language.slips import Slip, written
from proofcheck.language.symbols import refuse_random

distribution = public("distribution", "distribution(p) says that a vector has positive entries that sum to 1.")
entropy = public("entropy", "entropy(p) is the entropy of a distribution, in nats.")
kl = public("kl", "kl(p, q) is the Kullback-Leibler divergence of p from q, in nats.", "matrix matrix")
erf = public("erf", "erf(A) is the error function of each entry.")
erfc = public("erfc", "erfc(A) is 1 - erf(a) of each entry.")
normal_cdf = public("normal_cdf", "normal_cdf(A) is the standard normal distribution function of each entry.")


@written("normal_density(x, mean, cov)")
def normal_density(x: Any, mean: Any, cov: Any) -> Expr:
    """The density of a normal distribution at the point x. For a scalar, cov is the variance."""
    point = term_of(x)
    return Expr(node("normal_density", point, shaped_like(mean, point), _covariance_for(point, cov)))


def _covariance_for(vector: Term, cov: Any) -> Term:
    matrix = shaped_like(cov, vector @ vector.T)
    if is_scalar(matrix) and not is_scalar(vector):
        identity = f"eye({text(rows(vector))})"
        scaled = identity if matrix is ONE else f"{Expr(matrix * node('eye', rows(vector)))}"
        raise Slip(f"the covariance of the vector {text(vector)} is a matrix; write {scaled}")
    return matrix


def _source(value: Any, place: str) -> Term:
    """A random symbol, a member, a whole family or its `upto`; or a list of these, taken together."""
    if isinstance(value, list | tuple) and value:
        sources = [_source(each, place) for each in value]
        return chance.jointly(*sources) if len(sources) > 1 else sources[0]
    if isinstance(value, Statement):
        raise Slip(
            f"{place} takes random symbols, not the event {value}; given an event q, write Prob(p & q) / Prob(q)"
        )
    if not isinstance(value, Wrapped):
        raise Slip(f"{place} takes random symbols or members, such as x or x[i], not {value!r}")
    term = value.term
    if term.op == "drawn":
        return term.args[0]
    if is_random(term) or term.op == "upto":
        return term
    if OUTCOME in term.free:
        raise Slip(
            f"{place} takes random symbols or members, and {value} is an expression; declare a random symbol z, "
            f"and add the hypothesis z == {value}"
        )
    declared = term.args[0] if term.op == "member" else term
    mend = f"declare {text(declared)} with random=True, or leave it out" if declared.data else "leave it out"
    raise Slip(f"{place} takes random symbols or members, and {value} is not random; {mend}")


def _known(given: Any) -> Term:
    if isinstance(given, list | tuple) and not given:
        return chance.NOTHING
    return chance.knowing(OUTCOME, *chance.leaves(_source(given, "given=")))


def _integrand(value: Any, word: str) -> Term:
    if isinstance(value, Statement):
        raise Slip(f"{word} takes an expression, and {value} is a statement; write Prob({value})")
    return bind(OUTCOME, term_of(value))


@written("Expect(e), Expect(e, given=[x, y]), or Expect(e, x, mean, cov) over a Gaussian vector x")
def Expect(expr: Any, x: Any = None, mean: Any = None, cov: Any = None, *, given: Any = ()) -> Expr:
    """The expectation, conditional on the random symbols that are given; or that over a fixed symbol x, drawn from a
    normal distribution."""
    known = _known(given)
    if x is None and mean is None and cov is None:
        return Expr(chance.expectation(_integrand(expr, "Expect"), known))
    if mean is None or cov is None or known is not chance.NOTHING:
        raise Slip("write Expect(e, given=[x]) to condition on x, or Expect(e, x, mean, cov) over a Gaussian vector x")
    if isinstance(x, Expr) and x.term.op == "drawn":
        raise Slip(f"{x} is random already; write Expect(e), with the hypothesis gaussian({x}, {mean}, {cov})")
    if not isinstance(x, Expr) or x.term.op != "var":
        raise Slip(f'Expect runs over a vector symbol, such as x = Vector("x", n), not over {x!r}')
    vector = x.term
    return Expr(
        node("expect", bind(vector, term_of(expr)), shaped_like(mean, vector), shaped_like(cov, vector @ vector.T))
    )


@written("Var(e), or Var(e, given=[x, y])")
def Var(expr: Any, *, given: Any = ()) -> Expr:
    """The variance of a scalar."""
    integrand = _integrand(expr, "Var")
    if not is_scalar(integrand):
        raise Slip(f"Var takes a scalar; for a vector, write Cov({expr}), or trace(Cov({expr})) for the total variance")
    return Expr(chance.variance(integrand, _known(given)))


@written("Cov(x), Cov(x, y), or either with given=[z]")
def Cov(x: Any, y: Any = None, *, given: Any = ()) -> Expr:
    """`Expect((x - Expect(x)) @ (y - Expect(y)).T)`, for vectors or scalars. Without y, that of x with itself."""
    first, second = _integrand(x, "Cov"), _integrand(x if y is None else y, "Cov")
    for vector in (first.args[1], second.args[1]):
        if columns(vector) is not ONE:
            raise Slip(f"Cov takes columns, and {text(vector)} is none; write vec({text(vector)})")
    return Expr(chance.covariance_of(first, second, _known(given)))


@written("Prob(p), or Prob(p, given=[x, y])")
def Prob(event: Any, *, given: Any = ()) -> Expr:
    """The probability of a statement."""
    return Expr(chance.probability(bind(OUTCOME, statement_term(event, "the event of Prob")), _known(given)))


@written("indicator(p)")
def indicator(event: Any) -> Expr:
    """1 where the statement holds, and 0 where it fails."""
    return Expr(chance.indicator(statement_term(event, "the event of indicator")))


def _members(value: Any, word: str) -> Term:
    if isinstance(value, Wrapped) and has_members(value.term):
        raise Slip(f"{word} is said of random members; declare {value} with random=True")
    if not (isinstance(value, Wrapped) and is_random(value.term)):
        raise Slip(
            f'{word} is said of a whole family or sequence, such as X = Family("X", k, random=True), not {value!r}'
        )
    return value.term


def independent(*sources: Any) -> Statement:
    """Random symbols or members are mutually independent; of one family or sequence, all its members are.

    A list stands for its symbols together.
    """
    if len(sources) == 1 and isinstance(sources[0], list | tuple):
        sources = tuple(sources[0])
    if len(sources) > 1:
        return Statement(chance.independent(*[_source(source, "independent") for source in sources]))
    if not sources or isinstance(sources[0], Expr):
        raise Slip("independent takes two random symbols or more, as in independent(x, y), or one whole family")
    return Statement(chance.independent_members(_members(sources[0], "independent")))


@written("iid(X), for one family or sequence X")
def iid(members: Any) -> Statement:
    """The members of a family or a sequence are independent and identically distributed."""
    return Statement(chance.iid(_members(members, "iid")))


def _random_value(value: Any, word: str) -> Term:
    if isinstance(value, Wrapped) and is_random(value.term):
        raise Slip(f"{word} is said of one member; write for_all(i, {word}({value}[i])), and independent({value})")
    term = term_of(value)
    if OUTCOME not in term.free:
        raise Slip(f"{word} is said of something random, and {value} is fixed; declare it with random=True")
    return term


@written("gaussian(x, mean, cov), or gaussian(G) for independent standard normal entries")
def gaussian(x: Any, mean: Any = None, cov: Any = None) -> Statement:
    """A vector or a scalar is normal; without a mean and a covariance, its entries are independent standard normals."""
    value = _random_value(x, "gaussian")
    if mean is None and cov is None:
        return Statement(chance.standard_normal(bind(OUTCOME, value)))
    if mean is None or cov is None:
        raise Slip(f"gaussian takes a mean and a covariance, as in gaussian({x}, mean, cov), or neither")
    if columns(value) is not ONE:
        raise Slip(f"a mean and a covariance belong to a column; write gaussian(vec({x}), mean, cov)")
    parameters = shaped_like(mean, value), _covariance_for(value, cov)
    for parameter in parameters:
        refuse_random(
            parameter,
            "a parameter of gaussian",
            f"write {x} == mean + sqrtm(cov) @ z, with gaussian(z) and z independent of the parameters",
        )
    return Statement(chance.gaussian(bind(OUTCOME, value), *parameters))


@written("rademacher(z)")
def rademacher(z: Any) -> Statement:
    """The entries are independent, and each is -1 or 1 with equal probability."""
    return Statement(chance.rademacher(bind(OUTCOME, _random_value(z, "rademacher"))))
