"""Bounds on probabilities: Markov's inequality for functions that the claim suggests, and the second moment method."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import gap, le
from proofcheck.core.kernel.law_axioms import LAWS
from proofcheck.core.meaning.chance import indicator
from proofcheck.core.terms import ONE, ZERO, Term, fresh, node, subterms
from proofcheck.prove.chance.convergence import chance_of
from proofcheck.prove.chance.events import by_connectives, by_truth_table, indicators_in, simple_events
from proofcheck.prove.chance.expansion import value_of
from proofcheck.prove.chance.factors import rate_between
from proofcheck.prove.chance.finishing import at_one_outcome, by_expanding
from proofcheck.prove.chance.generating import by_hypothesis, in_lowest_terms
from proofcheck.prove.chance.linear import averaged
from proofcheck.prove.chance.squares import by_cauchy_schwarz, signs
from proofcheck.prove.chance.terms import Integral, replaced
from proofcheck.prove.chance.written import Written
from proofcheck.prove.facts import Fact, combined, generalised
from proofcheck.prove.notation import exp, power, sandwich
from proofcheck.prove.polynomials import is_scalar, scalar_product
from proofcheck.prove.scope import Effort, Scope


class Tail(NamedTuple):
    """An event on which a random value is at least a fixed level. The integral's body is its indicator."""

    integral: Integral
    value: Term
    level: Term


def simple_indicators(written: Written) -> list[Integral]:
    """Those of the simple events that the claim's events are made of."""
    indicators = [each for each in written.integrals if each.body.op == "indicator"]
    found = [each.of(indicator(event)) for each in indicators for event in simple_events(each.body.args[0])]
    return list(dict.fromkeys(found))


def cells(written: Written) -> Iterator[Fact]:
    """Each way in which the simple events can turn out has a probability, which is 0 if they cannot."""
    chance, events = written.chance, simple_indicators(written)
    for known in dict.fromkeys(each.known for each in events):
        own = [each for each in events if each.known is known][: Moments.MOST_EVENTS]
        for factors in product(*[(each.body, 1 - each.body) for each in own]):
            cell = scalar_product(factors)
            yield from written.mean_of(own[0], by_connectives(chance.scope, le(0, cell)))
            if len(own) > 1 or chance.surely(cell, written.outcome):
                yield from written.within_share(partial(_averaged_if_sure, written, own[0], le(cell, 0)))


def _averaged_if_sure(written: Written, integral: Integral, relation: Term, *facts: Fact) -> list[Fact]:
    return written.mean_of(integral, at_one_outcome(written.chance, relation, facts))


def tails(written: Written) -> Iterator[Tail]:
    """Each comparison with a fixed side, and its denial."""
    for integral in simple_indicators(written):
        event = integral.body.args[0]
        if event.op not in ("le", "eq") or not is_scalar(written.chance.algebra, event.args[0]):
            continue
        low, high = event.args
        if integral.varies(low) and integral.varies(high):
            low, high = ZERO, high - low
        otherwise = integral.of(integral.body if event.op == "eq" else 1 - integral.body)
        if integral.varies(high):
            yield from (Tail(integral, high, low), Tail(otherwise, -high, -low))
        else:
            yield from (Tail(otherwise, low, high), Tail(integral, -low, -high))


def one_sided(tail: Tail) -> list[Tail]:
    """The tail of an absolute value lies within the two of its argument. Any other is left as it is."""
    if tail.value.op != "abs":
        return [tail]
    (value,), level = tail.value.args, tail.level
    return [Tail(tail.integral.of(indicator(le(level, side))), side, level) for side in (value, -value)]


def is_exponential(goal: Term) -> bool:
    """Whether it may bound a tail by an exponential, or give the level at which such a bound is small."""
    return any(part.op in ("exp", "log") for part in subterms(goal))


def chernoff(written: Written) -> Iterator[Fact]:
    """Markov's inequality for each exponential that the claim writes, or that a known distribution suggests."""
    has_exponentials = any(each.body.op == "exp" for each in written.integrals)
    has_law = any(schema.body.op in LAWS for schema in written.chance.schemas)
    is_wanted = has_law and is_exponential(written.goal)
    for tail in tails(written) if has_exponentials or is_wanted else ():
        if written.wants(tail.integral) > 0:
            continue
        sides = one_sided(tail)
        for side, exponent in product(dict.fromkeys([*sides, tail]), written.exponents(tail.integral)):
            yield from written.within_share(partial(_by_exponential, written, side, exponent))
        for side in sides if is_wanted else ():
            yield from written.within_share(partial(_by_exponential, written, side, _gaussian_exponent(written, side)))
        if len(sides) > 1:
            yield from written.within_share(partial(_within_its_sides, written, tail))


def _within_its_sides(written: Written, tail: Tail) -> list[Fact]:
    """It is shown for any value and level, and without the hypotheses, which would only make the search longer."""
    scope, (event,) = written.chance.scope, simple_events(*indicators_in(tail.integral.body)[0].args)
    value, level = (fresh(node("var", ONE, ONE, data=name), *scope.symbols) for name in ("value", "level"))
    size = node("abs", value)
    beyond = replaced(
        tail.integral.body, event, event.with_args(*[size if side is tail.value else level for side in event.args])
    )
    first, second = one_sided(Tail(tail.integral, size, level))
    general = le(beyond, first.integral.body + second.integral.body)
    bare = chance_of(Scope(scope.search, scope.context, scope.symbols | {value, level}, [], []))
    fact = at_one_outcome(bare, general)
    fact = fact and generalised(value, generalised(level, fact)).at(tail.value.args[0]).at(tail.level)
    return written.mean_of(tail.integral, fact)


def _gaussian_exponent(written: Written, tail: Tail) -> Term:
    """The best one, if the value is Gaussian."""
    mean = tail.integral.of(tail.value).term
    variance = tail.integral.of(power(tail.value - mean, 2)).term
    return written.chance.algebra.tidy(value_of(written.chance, (tail.level - mean) / variance)) * tail.value


def _by_exponential(written: Written, tail: Tail, exponent: Term) -> list[Fact]:
    """If the exponent is a nonnegative multiple of the value, up to something fixed."""
    chance, algebra, event = written.chance, written.chance.algebra, tail.integral
    rate = rate_between(algebra, event.outcome, exponent, tail.value)
    if rate is None:
        return []
    excess = rate * (tail.value - tail.level)
    if event.varies(algebra.tidy(excess - exponent)) or chance.shown(le(rate, 0)):
        return []
    sign = chance.shown(le(0, rate)) or by_expanding(chance, le(0, rate), effort=Effort.TRY)
    if sign is None:
        return []
    positive, tangent = chance.scope.theorem("exp", excess).parts()

    def leaf(relation: Term, cases: list[Fact]) -> Fact | None:
        if not algebra.normal(relation.args[0]).terms:
            return combined(relation, positive.gap)
        beyond = at_one_outcome(chance, le(tail.level, tail.value), cases, Effort.LOOK)
        return beyond and combined(relation, tangent.gap + sign.gap * beyond.gap)

    found = written.mean_of(event, by_truth_table(chance.scope, le(event.body, exp(excess)), leaf))
    known = by_hypothesis(chance, event.of(exp(excess))) if found else None
    if known is None:
        return found
    return [in_lowest_terms(chance, combined(le(event.term, known.limit), found[0].gap + known.bound.gap))]


def markov(written: Written) -> Iterator[Fact]:
    """If a nonnegative integrand is above a level on an event, its mean is above the level times the probability."""
    chance = written.chance
    for tail in tails(written):
        seen = set[Term]()
        for function, level in _functions(written, tail) if written.wants(tail.integral) <= 0 else ():
            integral = tail.integral.of(function)
            if integral.varies(level) or not written.is_relevant(integral):
                continue
            if (key := chance.algebra.tidy(value_of(chance, integral.term) - level)) not in seen:
                seen.add(key)
                yield from written.within_share(
                    partial(_averaged_if_sure, written, integral, le(level * tail.integral.body, function))
                )


def _functions(written: Written, tail: Tail) -> Iterator[tuple[Term, Term]]:
    """Functions of the value, each with what it comes to at the level."""
    chance, (integral, value, level) = written.chance, tail
    is_length = value.op in ("abs", "fro")
    if value.op == "neg" and value.args[0].op in ("abs", "fro"):
        return
    for other in written.integrals:
        if (
            other.known is integral.known
            and other.body.op not in ("indicator", "exp")
            and is_scalar(chance.algebra, other.body)
        ):
            yield other.body, replaced(other.body, value, level)
    shifts = [ZERO]
    if not is_length and chance.converges(integral.of(value)):
        shifts.append(-integral.of(value).term)
    for fact in chance.surely(value, integral.outcome):
        if fact.formula.op in ("le", "lt") and not integral.varies(
            shift := chance.algebra.tidy(gap(fact.formula) - value)
        ):
            shifts.append(shift)
    for shift, exponent in product(shifts, (1, 2, 4)):
        shifted = value if shift is ZERO else value + shift
        if shifted.op == "abs" and exponent > 1:
            shifted = shifted.args[0]
        yield (shifted, level + shift) if exponent == 1 else (power(shifted, exponent), power(level + shift, exponent))


def second_moments(written: Written) -> Iterator[Fact]:
    """An excess over the level has a positive mean only if the event is likely enough: by Cauchy-Schwarz, the square
    of its mean on the event is at most its second moment times the probability."""
    for tail in tails(written):
        excess = tail.value - tail.level
        if written.wants(tail.integral) >= 0 and written.is_relevant(tail.integral.of(excess * excess)):
            yield from written.within_share(partial(_second_moment, written, tail.integral, excess))


def _second_moment(written: Written, event: Integral, excess: Term) -> list[Fact]:
    chance, on_event = written.chance, event.of(excess * event.body)
    scope, mean = chance.scope, event.of(excess).term
    moments = [*signs(written)]
    nonnegative = by_expanding(chance, le(0, mean), moments, Effort.TRY)
    above = nonnegative and at_one_outcome(chance, le(excess, on_event.body))
    larger = above and averaged(chance, event, above)
    if nonnegative is None or larger is None:
        return []
    square = combined(le(0, excess * excess), sandwich(excess, ONE))
    pointwise = by_connectives(scope, le(on_event.body * on_event.body, (excess * excess) * event.body))
    bound = by_cauchy_schwarz(chance, on_event, square, by_connectives(scope, le(0, event.body)), pointwise)
    if bound is None:
        return []
    witness = bound.gap + larger.gap * (larger.gap + 2 * nonnegative.gap)
    return [combined(le(mean * mean, bound.formula.args[1]), witness)]
