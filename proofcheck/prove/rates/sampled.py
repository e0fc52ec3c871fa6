"""The facts that the one-step method would use for a goal, as numbers at samples of the parameters."""

from __future__ import annotations

import numpy as np

from proofcheck.budgets import Templates
from proofcheck.core.kernel.formulas import le
from proofcheck.core.terms import Term
from proofcheck.prove.classes.certificate import Combiner
from proofcheck.prove.classes.instances import Instances
from proofcheck.prove.classes.region import Contradictory, NeedsCase, Region
from proofcheck.prove.classes.rows import CONSTANT, Form, Stuck, by_powers
from proofcheck.prove.classes.sampling import Samples
from proofcheck.prove.classes.step import _Attempt
from proofcheck.prove.facts import total
from proofcheck.prove.scope import Scope
from proofcheck.prove.squares.floats import Floats


class Sampled:
    """Each array has an axis for the samples, then one for the values and inner products, then one for its columns."""

    def __init__(self, scope: Scope, terms: list[Term], scalars: list[Term], times: dict[Term, list[int]]) -> None:
        # With weights that differ, no term cancels a part of another.
        goal = le(0, total([(place * place + 1) * term for place, term in enumerate([*terms, *scalars])]))
        attempt = _Attempt(scope, goal, (), 1)
        region = attempt.region
        instances = Instances(attempt.hypotheses, region, goal, wide=False)
        facts = [fact for fact in instances.facts.values() if attempt.is_about_unknowns(fact.formula)]
        norms = attempt._norms
        facts = [
            each for fact in facts for each in (norms.squared(fact)[:1] if norms.roots_in(fact.formula) else [fact])
        ]
        region.settle()
        combiner = Combiner(region, instances.equations, goal, facts)
        self.relations = [fact.formula for fact in (*attempt.hypotheses.relations, *facts)]
        rows = {term: combiner._equations.row(term) for term in terms}
        program, _ = combiner._program(rows[terms[0]], [combiner._equations.row(v) for _, v, _ in combiner._sources])
        layout, self._samples, self._reader = program.layout, _at_times(region, times), region.reader
        self._keys = list(
            dict.fromkeys(key for form in (*layout.columns, *[r.form for r in rows.values()]) for key in form)
        )
        self._values = {
            term: self._array(row.form) / self._samples.values(row.scale)[:, None] for term, row in rows.items()
        }

        def columns(places: list[int]) -> Floats:
            arrays = [self._array(layout.columns[place]) for place in places]
            return np.stack(arrays, axis=2) if arrays else np.zeros((len(self._samples), len(self._keys), 0))

        self.inequalities, self.equations = columns(layout.inequalities), columns(layout.equations)
        self.grams = [columns(list(block.values())) for block in layout.blocks]

    def _array(self, form: Form) -> Floats:
        zero = np.zeros(len(self._samples))
        return np.stack([self._samples.values(form[key]) if key in form else zero for key in self._keys], axis=1)

    def value(self, term: Term) -> Floats:
        return self._values[term]

    def scalar(self, term: Term) -> Floats:
        return self._samples.values(self._reader.polynomial(term))


def _at_times(region: Region, times: dict[Term, list[int]]) -> Samples:
    """Some of the region's samples, with these values for an index. Its own are small, and hide how a rate grows."""
    points = region.samples.points[: Templates.SAMPLES].copy()
    for index, values in times.items():
        if index in region.reader.parameters:
            points[:, region.reader.parameters.index(index)] = np.resize(values, len(points))
    for variable, equation in reversed(region._solved):
        rest, slope = map(Samples(points).values, by_powers(equation.form[CONSTANT], variable))
        points[:, variable] = np.divide(-rest, slope, out=np.zeros(len(points)), where=slope != 0)
    return Samples(points)


def sampled(scope: Scope, terms: list[Term], scalars: list[Term], times: dict[Term, list[int]]) -> Sampled | None:
    """None where the parameters need cases, or the method does not apply."""
    try:
        return Sampled(scope, terms, scalars, times)
    except (Stuck, NeedsCase, Contradictory):
        return None
