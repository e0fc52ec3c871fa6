"""The evaluator on symbolic entries. SymPy differentiates entry by entry, as a second opinion on our own rules."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import Self

import numpy as np

from proofcheck.core.meaning.calculus import DERIVATIVES
from proofcheck.core.signature import OPS, lower, unfold
from proofcheck.core.terms import Term, node
from proofcheck.derive.fractions import Polynomials, Quotient
from proofcheck.derive.unknowns import partials
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import TRUE, UNABLE, Array, Value
from proofcheck.ops import computed_by_definition
from proofcheck.ops.sizes import Sizes
from proofcheck.semantics.evaluator import Evaluator, slot_of
from proofcheck.semantics.goal import about_sizes
from proofcheck.semantics.models.translation import underived

_CALLS = ("applied", "applied_on_entries", "call", "call_on_entries")


class Underivable(Exception):
    """The statement is no identity between quotients of polynomials, or has no value at these sizes."""


def _partial(matrix: Array, place: int) -> Array:
    return entrywise(lambda entry: entry.diff(place), matrix)


class Differentiator(Evaluator):
    system: Polynomials

    def __init__(self, system: Polynomials, sizes: Sizes, positions: dict[str, Array], positive_bases: bool) -> None:
        """Each entry of each matrix is the generator at its position.

        With `positive_bases`, the hypotheses make the base of every power with a varying exponent positive.
        """
        self.positions, self.positive_bases = positions, positive_bases
        values = {name: entrywise(system.generator, places)[None] for name, places in positions.items()}
        super().__init__(system, sizes, values)
        self.empty_ranges: set[Term] = set()
        self.filled_ranges: set[Term] = set()
        """The bound indices that were met with an empty range, and with one that is not."""

    def over(self, index: Term) -> Iterator[Self]:
        low, high = map(self.size, index.args)
        (self.filled_ranges if low <= high else self.empty_ranges).add(index)
        return super().over(index)

    def at_outcomes(self, term: Term) -> Iterator[Self]:
        """An evaluator for each outcome that the term's value depends on."""
        yield self

    def condition(self, statement: Term) -> Value:
        """An identity of quotients holds wherever they are defined, so only conditions on sizes matter."""
        if about_sizes(statement):
            return Evaluator(FLOATS, self.sizes, {})(statement)
        return Value(np.array([TRUE]))

    def compute(self, term: Term) -> Value:
        op = OPS[term.op]
        if op.sort == "statement":
            return self.condition(term)
        if term.op == "indicator":
            return Value(None, np.array([UNABLE]))
        if term.op == "power" and term.args[0].op == "norm_2":
            return self(term.with_args(unfold(term.args[0]), term.args[1]))
        if term.op == "any_power" and self.positive_bases:
            return self(node("real_power", *term.args))
        if term.op in ("named", "hessian", "norm_2"):
            return self(unfold(term))
        if term.op in DERIVATIVES:
            values = [self(arg) for arg in term.args]
            if any(value.data is None for value in values):
                raise Underivable
            return Value(self._derivative(term, *[value.data[0] for value in values])[None])
        if term.op in _CALLS and underived(term.args[0])[0].op != "function_of":
            return Value(self._called(term)[None])
        if op.lowered:
            return self(lower(term))
        if computed_by_definition(term.op):
            return self(unfold(term))
        return super().compute(term)

    def _called(self, term: Term) -> Array:
        function, values = term.args[0], [self(point) for point in term.args[1:]]
        if any(value.data is None for value in values):
            raise Underivable
        entries = partials(function, self._name(underived(function)[0]), self.size)
        if term.op.endswith("on_entries"):
            return entrywise(lambda entry: self.system.unknown(entries[0, 0], [entry]), values[0].data[0])
        point = [entry for value in values for entry in value.data[0].T.flat]
        return entrywise(lambda partial: self.system.unknown(partial, point), entries)

    def _name(self, function: Term) -> str:
        if function.op != "nth_function":
            return str(function.data)
        family, position = function.args[0], self.size(function.args[1])
        if not 1 <= position <= self.size(family.args[0]):
            raise Underivable
        return f"{family.data}[{position}]"

    def _derivative(self, term: Term, function: Array, point: Array, *rest: Array) -> Array:
        places = self.positions[slot_of(term.args[1], self.sizes)]
        if term.op == "diff":
            return self._along(function, places.ravel(), rest[0].ravel(), int(term.args[3].data))
        if term.op == "jacobian":
            return np.stack([_partial(function, place).T.ravel() for place in places.T.ravel()], axis=1)
        gradient = entrywise(function[0, 0].diff, places)
        return gradient if term.op == "grad" else (gradient + gradient.T) / self.system.scalar(2)[0]

    def _along(self, function: Array, places: Array, direction: Array, order: int) -> Array:
        """All derivatives are taken before any product with the direction, which is thus held fixed."""

        def contracted(current: Array, left: int, first: int, repeats: int, weight: int) -> Array:
            # Partials commute, so only rising sequences of entries are visited, each with its multiplicity.
            if not left:
                return current * self.system.scalar(weight)[0]
            parts = [current * self.system.scalar(0)[0]]
            for k in range(first, len(places)):
                slope = _partial(current, places[k]) if direction[k].top else parts[0]
                if any(entry.top for entry in slope.flat):
                    again = repeats + 1 if k == first else 1
                    inner = contracted(slope, left - 1, k, again, weight * (order - left + 1) // again)
                    parts.append(entrywise(Quotient.__mul__, inner, direction[k : k + 1]))
            return reduce(np.add, parts)

        return contracted(function, order, 0, 0, 1)
