"""The facts that the one-step method would use for a goal, as numbers at samples of the parameters."""

from __future__ import annotations

import numpy as np

from proofcheck.budgets.functions import OneStep, Templates
from proofcheck.core.kernel.formulas import le
from proofcheck.core.terms import Term
from proofcheck.prove.classes.attempt import Attempt
from proofcheck.prove.classes.certificate import Combiner
from proofcheck.prove.classes.region import Contradictory, NeedsCase
from proofcheck.prove.classes.rows import Form, Stuck
from proofcheck.prove.facts import total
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
        attempt = Attempt(scope, goal)
        region, self._reader = attempt.region, attempt.region.reader
        equations, facts = attempt.without_roots()
        if len(facts) > OneStep.MOST_FACTS or any(self._reader.polynomial(scalar) is None for scalar in scalars):
            raise Stuck("the program would be too large, or not linear")
        region.settle()
        self.relations = [fact.formula for fact in (*attempt.hypotheses.relations, *facts)]
        self.parameters = self._reader.parameters

        combiner = Combiner(region, equations, goal, facts)
        rows, layout = {term: combiner.row(term) for term in terms}, combiner.layout()
        forms = [*layout.columns, *[row.form for row in rows.values()]]
        self._keys = list(dict.fromkeys(key for form in forms for key in form))
        self._samples = region.samples_with(Templates.SAMPLES, times)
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
