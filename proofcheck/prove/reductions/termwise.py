"""Inequalities with sums over an index: term by term, or with an estimate of each term."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from proofcheck.core.kernel.formulas import eq, gap, le
from proofcheck.core.kernel.words import Monomial, Poly, Terms, add_to
from proofcheck.core.terms import ONE, Term, subterms
from proofcheck.prove.facts import Fact, combined, total
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import exp, inv, sum_over
from proofcheck.prove.polynomials import only_monomial, ratio, with_value
from proofcheck.prove.reductions.estimates import estimates
from proofcheck.prove.reductions.exponents import grouped
from proofcheck.prove.reductions.goals import Onward, at_index, briefly, margin
from proofcheck.prove.reductions.sums import Opened, is_one_sum, lengths_of_sums, opened
from proofcheck.prove.reductions.weights import Weights, at_most_one, other_terms, stated_totals, weights_of
from proofcheck.prove.rewriting.matching import divided
from proofcheck.prove.scope import Scope


def termwise(scope: Scope, goal: Term, onward: Onward) -> Iterator[Callable[[], Fact | None]]:
    """The attempts. What stands outside the sum is shared out among its terms, by some weights."""
    if goal.op != "le":
        return
    value = margin(goal)
    stated = [length for fact in stated_totals(scope) for length in lengths_of_sums(scope, gap(fact.formula))]
    for length in dict.fromkeys(lengths_of_sums(scope, value) + stated):
        whole = opened(scope, value, length)
        if not scope.algebra.normal(whole.summand).terms:
            continue
        there = at_index(scope, whole.position)
        has_logarithm = any(part.op == "log" for part in subterms(value))
        choices = list(weights_of(scope, whole.position, value))
        for weights in choices[:-1]:
            if there.first_time("weight", weights.weight) and (small := at_most_one(there, whole.position, weights)):
                there.known.given.append(small)
        for weights in choices if has_logarithm else ():
            yield partial(_by_tangents, scope, there, goal, whole, weights, onward)
        if rest := briefly(scope, le(0, whole.rest)):
            yield partial(_by_each_term, there, goal, whole, whole.summand, rest.gap, onward)
        for weights in choices if scope.algebra.normal(whole.rest).terms else ():
            shared = whole.summand + whole.rest * weights.weight
            yield partial(_by_each_term, there, goal, whole, shared, -(whole.rest * weights.excess), onward)
        yield partial(_by_some_terms, scope, there, goal, whole, onward)
        for estimate in estimates(there, grouped(there, whole.summand)):
            smaller = le(0, sum_over(whole.position, estimate.value) + whole.rest)
            yield partial(_from_smaller, scope, goal, smaller, sum_over(whole.position, estimate.witness), onward)


def _by_each_term(there: Scope, goal: Term, whole: Opened, term: Term, outside: Term, onward: Onward) -> Fact | None:
    shown = onward(there, le(0, term))
    return None if shown is None else combined(goal, sum_over(whole.position, shown.gap) + outside)


def _by_some_terms(scope: Scope, there: Scope, goal: Term, whole: Opened, onward: Onward) -> Fact | None:
    """Keep only those terms of a sum of nonnegative ones that are at the claim's own indices."""
    index, sizes, places = whole.position, scope.sizes, list[Term]()
    for place in sorted(filter(is_index, scope.symbols), key=lambda place: (place not in goal.free, place.data)):
        is_new = all(sizes.decide(eq(place, other)) is False for other in places)
        places += [place] if is_new and sizes.rising(ONE, place, index.args[1]) else []
    nonnegative = there.show(le(0, whole.summand)) if places else None
    if nonnegative is None:
        return None
    kept = total([with_value(whole.summand, index, place) for place in places])
    return _from_smaller(scope, goal, le(0, kept + whole.rest), other_terms(scope, index, nonnegative, places), onward)


def _from_smaller(scope: Scope, goal: Term, smaller: Term, witness: Term, onward: Onward) -> Fact | None:
    shown = onward(scope, smaller)
    return None if shown is None else combined(goal, shown.gap + witness)


def _by_tangents(
    scope: Scope, there: Scope, goal: Term, whole: Opened, weights: Weights, onward: Onward
) -> Fact | None:
    """Jensen's inequality: the margin is an average of some L, and each L is at least 1 - exp(-L)."""
    weight, algebra = weights.weight, there.algebra
    averaged = algebra.term(there.simplify(algebra.normal(_quotient(there, whole.summand, weight) + whole.rest)).poly)
    if not _is_logarithm(there, averaged):
        return None
    same = briefly(there, eq(weight * averaged, whole.summand + weight * whole.rest))
    nonnegative = same and briefly(there, le(0, weight))
    if same is None or nonnegative is None:
        return None
    rest = there.simplify(algebra.normal(weight * exp(-averaged)))
    each = nonnegative.gap * there.theorem("exp", -averaged).part(1).gap - same.gap - rest.witness
    witness = sum_over(whole.position, each) + (1 - whole.rest) * weights.excess
    return _from_smaller(scope, goal, le(sum_over(whole.position, algebra.term(rest.poly)), 1), witness, onward)


def _is_logarithm(scope: Scope, term: Term) -> bool:
    """Whether it has logarithms, with numbers as their factors, so that its exponential has none."""
    terms = scope.algebra.normal(term).terms
    having = [m for m in terms if any(atom.op == "log" for atom, _ in m.scalars)]
    is_plain = all(len(monomial.scalars) == 1 and not monomial.bound for monomial in having)
    # A lone logarithm that is subtracted would leave its sum in the numerator, where nothing cancels it.
    return is_plain and (len(having) > 1 or any(terms[m] > 0 or not _is_of_sum(scope, m) for m in having))


def _is_of_sum(scope: Scope, logarithm: Monomial) -> bool:
    return is_one_sum(scope, logarithm.scalars[0][0].args[0])


def _quotient(scope: Scope, term: Term, divisor: Term) -> Term:
    """Monomial by monomial, without a reciprocal where the divisor is a factor, since it may be zero."""
    algebra, quotient = scope.algebra, Terms()
    poly = algebra.normal(divisor)
    factor = only_monomial(poly)
    for monomial, value in algebra.normal(term).terms.items():
        if factor and not monomial.bound and (scalars := divided(monomial.scalars, factor.scalars)) is not None:
            add_to(quotient, {monomial._replace(scalars=scalars): ratio(value, poly.terms[factor])})
        else:
            add_to(quotient, algebra.times(algebra.normal(inv(divisor)).terms, {monomial: value}))
    return algebra.term(Poly(quotient))
