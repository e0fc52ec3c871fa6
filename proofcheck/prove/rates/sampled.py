"""The facts that the one-step method would use for a goal, as numbers at samples of the parameters."""

from __future__ import annotations

import numpy as np

from proofcheck.budgets import OneStep, Templates
from proofcheck.core.kernel.formulas import le
from proofcheck.core.terms import Term
from proofcheck.prove.classes.certificate import Combiner
from proofcheck.prove.classes.instances import Instances
from proofcheck.prove.classes.region import Contradictory, NeedsCase, Region
from proofcheck.prove.classes.rows import CONSTANT, Form, Stuck, by_powers
from proofcheck.prove.classes.sampling import Samples
from proofcheck.prove.classes.step import _Attempt
from proofcheck.prove.facts import Fact, total
from proofcheck.prove.scope import Scope
from proofcheck.prove.squares.floats import Floats

Times = dict[Term, list[int]]
"""The values that an index or a size is to have in the samples."""


def sampled(scope: Scope, terms: list[Term], scalars: list[Term], times: Times) -> Sampled | None:
    """For a goal that is made of the terms, with such scalars as factors. None where the parameters need cases."""
    try:
        return Sampled(scope, terms, scalars, times)
    except (Stuck, NeedsCase, Contradictory):
        return None


class Sampled:
    """Each array has an axis for the samples, then one for the values and inner products, then one for its columns."""

    def __init__(self, scope: Scope, terms: list[Term], scalars: list[Term], times: Times) -> None:
        # With weights that differ, no term cancels a part of another.
        goal = le(0, total([(place * place + 1) * term for place, term in enumerate([*terms, *scalars])]))
        attempt = _Attempt(scope, goal, (), 1)
        region, self._reader = attempt.region, attempt.region.reader
        instances = Instances(attempt.hypotheses, region, goal, wide=False)
        facts = _without_roots(attempt, instances)
        if len(facts) > OneStep.MOST_FACTS or any(self._reader.polynomial(scalar) is None for scalar in scalars):
            raise Stuck("the program would be too large, or not linear")
        region.settle()
        self.relations = [fact.formula for fact in (*attempt.hypotheses.relations, *facts)]
        self.parameters = self._reader.parameters

        combiner = Combiner(region, instances.equations, goal, facts)
        rows = {term: combiner._equations.row(term) for term in terms}
        known = [combiner._equations.row(value) for _, value, _ in combiner._sources]
        layout = combiner._program(rows[terms[0]], known)[0].layout
        forms = [*layout.columns, *[row.form for row in rows.values()]]
        self._keys = list(dict.fromkeys(key for form in forms for key in form))
        self._samples = _at_times(region, times)
        self.values = {
            term: self._columns([row.form])[:, :, 0] / self._samples.values(row.scale)[:, None]
            for term, row in rows.items()
        }
        self.inequalities = self._columns([layout.columns[place] for place in layout.inequalities])
        self.equations = self._columns([layout.columns[place] for place in layout.equations])
        self.grams = [self._columns([layout.columns[place] for place in block.values()]) for block in layout.blocks]

    def _columns(self, forms: list[Form]) -> Floats:
        table = np.zeros((len(self._samples), len(self._keys), len(forms)))
        for column, form in enumerate(forms):
            for key, coefficient in form.items():
                table[:, self._keys.index(key), column] = self._samples.values(coefficient)
        return table

    def scalar(self, term: Term) -> Floats:
        """The values of a parameter, or of one of the scalars."""
        return self._samples.values(self._reader.polynomial(term))


def _without_roots(attempt: _Attempt, instances: Instances) -> list[Fact]:
    """The facts about unknowns. One that has norms is squared, or left out."""
    norms = attempt._norms
    facts = [fact for fact in instances.facts.values() if attempt.is_about_unknowns(fact.formula)]
    return [each for fact in facts for each in (norms.squared(fact)[:1] if norms.roots_in(fact.formula) else [fact])]


def _at_times(region: Region, times: Times) -> Samples:
    """Some of the region's samples, at those times. Its own are early, and hide how a rate grows."""
    points = region.samples.points[: Templates.SAMPLES].copy()
    for index, values in times.items():
        if index in region.reader.parameters:
            points[:, region.reader.parameters.index(index)] = np.resize(values, len(points))
    for variable, equation in reversed(region._solved):
        rest, slope = map(Samples(points).values, by_powers(equation.form[CONSTANT], variable))
        points[:, variable] = np.divide(-rest, slope, out=np.zeros(len(points)), where=slope != 0)
    return Samples(points)
