"""Searching for a reserve that no guess gives, such as Nesterov's: a template, fitted to the facts of three moments."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from proofcheck.budgets.functions import Templates
from proofcheck.core.kernel.formulas import lt
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import ONE, ZERO, Term, number, subterms
from proofcheck.prove.facts import total
from proofcheck.prove.kinds import is_index
from proofcheck.prove.rates.fitting import Demand, Fitter
from proofcheck.prove.rates.folds import written_out
from proofcheck.prove.rates.induction import cancelling_factor, later_index
from proofcheck.prove.rates.margins import Margin
from proofcheck.prove.rates.sampled import Sampled, sampled
from proofcheck.prove.rates.templates import Summand, quantities, summands
from proofcheck.prove.rates.timeline import Timeline


class _Moment(NamedTuple):
    """That `known + sum(weight * reserve(time))` is nonnegative, at samples."""

    facts: Sampled
    known: Term
    weights: list[tuple[Term, Term]]
    """Each time with its weight."""


def fitted_reserves(margin: Margin) -> Iterator[Term]:
    """Reserves that work at the samples. Those without a gradient go first, and a later start leaves more room."""
    timeline, offered = margin.timeline, quantities(margin)
    plain = [quantity for quantity in offered if all(part.op != "gradient_of" for part in subterms(quantity))]
    latest = 1 if timeline.scope.sizes.rising(ONE, timeline.horizon) else 0
    templates = dict.fromkeys([(tuple(plain), latest), (tuple(plain), 0), (tuple(offered), 0)] if offered else [])
    for chosen, start in dict.fromkeys((chosen, max(start, timeline.first)) for chosen, start in templates):
        if found := _fitted(margin, list(chosen), start):
            yield found


def _fitted(margin: Margin, offered: list[Term], start: int) -> Term | None:
    timeline, first = margin.timeline, number(start)
    later = later_index(timeline, start)
    old, new = timeline.at(margin.term, later - 1), _opened(margin, later)
    factor = cancelling_factor(timeline, later, old, new)
    if factor is None:
        return None
    step = _moment(timeline, offered, new - factor * old, [(later, -ONE), (later - 1, factor)])
    base = step and _moment(timeline, offered, _opened(margin, first), [(first, -ONE)], earlier=start)
    end = base and _moment(timeline, offered, ZERO, [(timeline.horizon, ONE)])
    if step is None or base is None or end is None:
        return None
    shared = [each for each in step.facts.parameters if each in base.facts.parameters and each in end.facts.parameters]
    scalars = [each for each in shared if each.op == "var"][: Templates.MOST_PARAMETERS]
    template = summands(
        margin, offered, step.facts.relations, scalars, Templates.DEGREE_IN_TIME if factor is ONE else 0
    )
    if not template:
        return None
    steady = [each for each in template if not each.degree]
    for divisor in _complements(step.facts.relations, scalars):
        template += [each._replace(parameters=(*each.parameters, (divisor, -1))) for each in steady]
    # The numbers are simple as multiples of what divides all coefficients of the margin.
    coefficients = timeline.scope.algebra.normal(margin.term).terms.values()
    unit = Fraction(gcd(*[each.numerator for each in coefficients]), lcm(*[each.denominator for each in coefficients]))
    demands = [demand for moment in (base, step, end) for demand in _demands(timeline, moment, template, unit)]
    costs = np.array([1.0 + each.degree + sum(abs(e) for _, e in each.parameters) / 2 for each in template])
    numbers = Fitter(demands, costs, timeline.scope.spend).simple_numbers()
    if numbers is None:
        return None
    pairs = zip(numbers, template, strict=True)
    return total([ZERO, *[(unit * value) * each.term(timeline.now) for value, each in pairs if value]])


def _complements(relations: list[Term], scalars: list[Term]) -> list[Term]:
    """`1 - beta`, where `beta < 1` is assumed. The potentials of methods with momentum divide by it."""
    return [1 - scalar for scalar in scalars if lt(scalar, 1) in relations]


def _opened(margin: Margin, time: Term) -> Term:
    timeline = margin.timeline
    return written_out(timeline.scope, timeline.at(margin.term, time), time, timeline.summaries).formula.args[1]


def _moment(
    timeline: Timeline, offered: list[Term], known: Term, weights: list[tuple[Term, Term]], earlier: int = 0
) -> _Moment | None:
    """The facts are those for a goal that has all that a reserve might have."""
    known = timeline.tidy(known)
    terms = [known, *[timeline.at(quantity, time) for time, _ in weights for quantity in offered]]
    scalars = [each for pair in weights for each in pair]
    scope = timeline.around(weights[0][0], *terms, earlier=earlier)
    time = weights[0][0]
    first = int(canonical(time.args[0]).data) - 1 if is_index(time) and not time.args[0].free else 0
    facts = sampled(scope, terms, scalars, {time: [first + count for count in Templates.TIMES]})
    return None if facts is None else _Moment(facts, known, weights)


def _demands(timeline: Timeline, moment: _Moment, template: list[Summand], unit: Fraction) -> Iterator[Demand]:
    facts = moment.facts
    unknowns = np.zeros((*facts.values[moment.known].shape, len(template)))
    for time, weight in moment.weights:
        for place, (quantity, degree, parameters) in enumerate(template):
            factors = [facts.scalar(weight), facts.scalar(time) ** degree]
            factors += [facts.scalar(parameter) ** exponent for parameter, exponent in parameters]
            unknowns[:, :, place] += np.prod(factors, axis=0)[:, None] * facts.values[timeline.at(quantity, time)]
    for sample in range(len(unknowns)):
        known = facts.inequalities[sample], facts.equations[sample], [gram[sample] for gram in facts.grams]
        yield Demand(facts.values[moment.known][sample], unknowns[sample] * float(unit), *known)
