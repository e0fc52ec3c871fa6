"""Searching for a reserve that no guess gives, such as Nesterov's: a template, fitted to the facts of three moments."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from proofcheck.budgets import Rates, Templates
from proofcheck.core.kernel.formulas import le
from proofcheck.core.terms import ONE, Term, number
from proofcheck.prove.rates.sampled import Sampled, sampled
from proofcheck.prove.facts import total
from proofcheck.prove.rates.fitting import Demand, Fitter
from proofcheck.prove.rates.folds import written_out
from proofcheck.prove.rates.induction import cancelling_factor, later_index
from proofcheck.prove.rates.margins import Margin
from proofcheck.prove.rates.templates import Summand, quantities, summands
from proofcheck.prove.rates.timeline import Timeline


class _Moment(NamedTuple):
    """That `known + sum(weight * reserve(time))` is nonnegative, at samples."""

    facts: Sampled
    known: Term
    weights: list[tuple[Term, Term]]
    """Each time with its weight."""


def fitted_reserves(margin: Margin) -> Iterator[Term]:
    """For an induction from each start, a reserve that works at the samples."""
    timeline, offered = margin.timeline, quantities(margin)
    if not offered:
        return
    later = later_index(timeline, 0)
    old, new = timeline.at(margin.term, later - 1), _opened(margin, later)
    factor = cancelling_factor(timeline, later, old, new)
    if factor is None:
        return
    end = _moment(timeline, offered, number(0), [(timeline.horizon, ONE)])
    for start in range(Rates.LATEST_START + 1):
        if end is None or not timeline.scope.sizes.rising(number(start), timeline.horizon):
            return
        later, time = later_index(timeline, start), number(start)
        rest = _opened(margin, later) - factor * timeline.at(margin.term, later - 1)
        step = _moment(timeline, offered, rest, [(later, -ONE), (later - 1, factor)])
        base = step and _moment(timeline, offered, _opened(margin, time), [(time, -ONE)], earlier=start)
        if step is None or base is None:
            continue
        template = summands(margin, offered, step.facts.relations, Templates.DEGREE_IN_TIME if factor is ONE else 0)
        if not template:
            return
        demands = [demand for moment in (base, step, end) for demand in _demands(timeline, moment, template)]
        costs = np.array([1.0 + each.degree + sum(abs(e) for _, e in each.parameters) / 2 for each in template])
        import os
        if os.environ.get("DBG"): print("template", start, len(template), len(demands))
        if numbers := Fitter(demands, costs, timeline.scope.spend).simple_numbers():
            pairs = zip(numbers, template, strict=True)
            yield total([number(0), *[value * each.term(timeline.now) for value, each in pairs if value]])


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
    facts = sampled(scope, terms, scalars)
    return None if facts is None else _Moment(facts, known, weights)


def _demands(timeline: Timeline, moment: _Moment, template: list[Summand]) -> Iterator[Demand]:
    facts = moment.facts
    unknowns = np.zeros((*facts.value(moment.known).shape, len(template)))
    for time, weight in moment.weights:
        for place, (quantity, degree, parameters) in enumerate(template):
            factors = [facts.scalar(weight), facts.scalar(time) ** degree]
            factors += [facts.scalar(parameter) ** exponent for parameter, exponent in parameters]
            unknowns[:, :, place] += np.prod(factors, axis=0)[:, None] * facts.value(timeline.at(quantity, time))
    for sample in range(min(len(unknowns), Templates.SAMPLES)):
        known = facts.inequalities[sample], facts.equations[sample], [gram[sample] for gram in facts.grams]
        yield Demand(facts.value(moment.known)[sample], unknowns[sample], *known)
