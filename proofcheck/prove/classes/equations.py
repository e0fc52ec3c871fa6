"""Equations between vectors, such as the step of a method. Each removes one vector from all inner products."""

from __future__ import annotations

from collections.abc import Container, Iterable

from proofcheck.core.kernel.formulas import eq, gap
from proofcheck.core.terms import ZERO, Term
from proofcheck.prove.classes.region import Region
from proofcheck.prove.classes.rows import UNITY, Elimination, Key, Row, combination
from proofcheck.prove.facts import Fact, combined


class Equations:
    """Rows that are zero, in echelon form."""

    def __init__(self, region: Region) -> None:
        self._region = region
        self.pivots: dict[Key, Row] = {}

    def reduced(self, row: Row) -> Row:
        """Without solved parameters and without pivots."""
        row = self._region.cleared(row)
        for key, equation in self.pivots.items():
            if key in row.form:
                pivot, value = equation.form[key], row.form[key]
                shared = pivot if pivot.is_constant() else pivot.gcd(value)
                sign = self._region.samples.sign(pivot / shared)
                shared = sign * shared if sign else self._region.strict_sign(pivot) * UNITY
                scale, multiple = pivot / shared, value / shared
                form = combination((scale, row.form), (-multiple, equation.form))
                row = row.after(Elimination(scale, {Key(): multiple}, equation), form)
        return row

    def row(self, term: Term, witness: Term = ZERO) -> Row:
        return self.reduced(self._region.row(term, witness))

    def add(self, row: Row, preferred: Container[Key], allowed: Container[Key] | None = None) -> Row | None:
        """Solve an equation for a key whose coefficient has a sign. If there is none, give back what is left of it."""
        row = self.reduced(row)
        keys = [key for key in row.form if key != Key() and (allowed is None or key in allowed)]
        for key in sorted(keys, key=lambda key: (row.form[key].total_degree(), key not in preferred)):
            if any(self._region.shown(sign * row.form[key], strict=True) for sign in (UNITY, -UNITY)):
                self.pivots[key] = row
                return None
        return row if row.form else None

    def add_fact(self, fact: Fact) -> None:
        """It is solved for its left side, where that is one vector."""
        left = self._region.reader.form(fact.formula.args[0])
        self.add(self._region.row(gap(fact.formula), fact.gap), left if len(left) == 1 else ())

    def equal(self, first: Term, second: Term) -> Fact | None:
        """That two terms are equal, if the equations make them so."""
        row = self.row(first - second)
        return None if row.form else combined(eq(first, second), self._region.vanishing(row, first - second))

    def first_equal(self, term: Term, others: Iterable[Term]) -> Fact | None:
        return next(filter(None, (self.equal(term, other) for other in others)), None)
