"""The coefficients that would make an equation true, and the constant that makes an inequality sharp."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import ceil, factorial, floor, log10
from typing import Any, NamedTuple

import numpy as np
from mpmath import findpoly, mpf
from numpy.random import Generator

from proofcheck.budgets.hints import Edits
from proofcheck.core.meaning.entrywise import sqrt
from proofcheck.core.signature import Op, is_scalar, lower
from proofcheck.core.terms import Term, number
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.system import System, largest
from proofcheck.numbers.values import TRUE, Array, Value
from proofcheck.ops.registry import implement
from proofcheck.search.hunt import Hunt
from proofcheck.search.margins.descents import descents
from proofcheck.search.mends.places import ORDERS
from proofcheck.search.mends.sums import combination, summands, with_coefficient
from proofcheck.search.sampling.batches import Batch
from proofcheck.search.sampling.generators import Draw
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.indexwise import IndexwiseEvaluator

_NOISE = 1e-11
"""Of a side, relative to its scale. It counts against the ratio, so that rounding cannot make a constant."""
_UNBOUNDED = 1e4
"""A ratio beyond this is taken to have no bound."""
_EXACT_FIT = 1e-8
_DIGITS = 30


def _samples(terms: list[Term], batches: Sequence[Batch]) -> Array:
    """The entries of the terms, a column for each, on rows that meet the hypotheses."""
    found = [np.zeros((0, len(terms)))]
    for batch in batches:
        evaluate = IndexwiseEvaluator(FLOATS, batch.sizes, batch.values)
        values = [evaluate(lower(term)) for term in terms]
        rows = np.flatnonzero(batch.informative())[: Edits.ROWS_FITTED]
        if len(rows) and all(value.data is not None for value in values):
            arrays = np.broadcast_arrays(*[value.data[rows % len(value.data)] for value in values])
            size = np.sum([largest(array) for array in arrays], axis=0)[:, None, None] + 1e-300
            found.append(np.stack([(array / size).ravel() for array in arrays], axis=1))
    return np.vstack(found)


def fitted(equation: Term, batches: Sequence[Batch]) -> Iterator[Term]:
    """The equation with other coefficients on one side, changing as few as can be."""
    for fixed, free in ((0, 1), (1, 0)):
        parts, other = summands(equation.args[free]), equation.args[fixed]
        if not 0 < len(parts) <= Edits.SUMMANDS_FITTED:
            continue
        table = _samples([*[part for _, part in parts], other], batches)
        written = np.array([float(coefficient) for coefficient, _ in parts])
        columns, gap = table[:, :-1], table[:, -1] - table[:, :-1] @ written
        places = range(len(parts))
        for changed in [*combinations(places, 1), *combinations(places, 2), tuple(places)] if len(table) else []:
            shift = np.linalg.lstsq(columns[:, changed], gap, rcond=None)[0]
            if abs(columns[:, changed] @ shift - gap).max() < _EXACT_FIT:
                new = list(parts)
                for k, amount in zip(changed, shift, strict=True):
                    new[k] = Fraction(written[k] + amount).limit_denominator(factorial(7)), parts[k][1]
                if any(coefficient for coefficient, _ in new):
                    sides = {fixed: other, free: combination(new)}
                    yield equation.with_args(sides[0], sides[1])
                    return
                break


def _share(system: System, low: Value, high: Value) -> tuple[Array, Any]:
    """Always true. Its margin, high / (low + high), is least where the ratio is largest; noise does not count."""
    truth = np.full(max(len(low.data), len(high.data)), TRUE)
    if not system.measures_margins:
        return truth, None
    small, large = low.data[:, 0, 0] - _NOISE * low.scale, high.data[:, 0, 0] + _NOISE * high.scale
    return truth, np.where((small > 0) & (large > 0), large / (small + large + 1e-300), 1)


_ratio = Op("ratio", "matrix matrix", sort="statement", internal=True)
implement("ratio", decide=_share)


class Constant(NamedTuple):
    written: Fraction
    best: float
    """As far as the search got: the true one is at least as bad."""
    side: int
    """The argument of the inequality that holds it."""
    rest: Term
    is_upper: bool
    """Whether it stands on the larger side."""


def best_constant(goal: Goal, rng: Generator, draw: Draw | None) -> Constant | None:
    """For an inequality between two products; None if there is no such constant, or the ratio seems unbounded."""
    statement = goal.statement
    if constant_for(statement, 1) is None:
        return None
    high = int(statement.op in ("le", "lt"))
    hunt = Hunt(Goal(_ratio(statement.args[1 - high], statement.args[high]), goal.given), rng, _DIGITS)
    if draw is not None:
        hunt.generate(draw, Edits.DRAWS_FOR_A_CONSTANT)
    hunt.survey()
    hunt.reach_hypotheses()
    hunt.examine(descents(hunt.proposer, hunt.findings.batches, hunt.effort))
    margins = [batch.screening.margin[batch.screening.usable].min(initial=1) for batch in hunt.findings.batches]
    return constant_for(statement, 1 / min(margins, default=1) - 1)


def constant_for(statement: Term, ratio: float) -> Constant | None:
    """The constant that makes up for this ratio of the smaller side to the larger."""
    if statement.op not in ORDERS or not is_scalar(statement.args[0]) or not 1 / _UNBOUNDED < ratio < _UNBOUNDED:
        return None
    high = int(statement.op in ("le", "lt"))
    split = [parts[0] if len(parts := summands(side)) == 1 else (Fraction(1), side) for side in statement.args]
    if any(coefficient <= 0 or not summands(side) for coefficient, side in split):
        return None
    side = high if split[high][0] != 1 or split[1 - high][0] == 1 else 1 - high
    written, rest = split[side]
    return Constant(written, float(written) * (ratio if side == high else 1 / ratio), side, rest, side == high)


def closed_forms(value: float) -> Iterator[Term]:
    """A plain fraction or a quadratic irrational that the value is very near."""
    plain = Fraction(value).limit_denominator(36)
    if plain and abs(plain - value) < 3e-5 * value:
        yield number(plain)
    elif (found := findpoly(mpf(value), 2, maxcoeff=40, tol=1e-6)) and len(found) == 3:
        a, b, c = (coefficient if found[0] > 0 else -coefficient for coefficient in found)
        square = max(k for k in range(1, 100) if (b * b - 4 * a * c) % (k * k) == 0)
        root = sqrt((b * b - 4 * a * c) // square**2)
        sign = 1 if 2 * a * value + b > 0 else -1
        yield combination([(Fraction(-b, 2 * a), number(1)), (Fraction(sign * square, 2 * a), root)])


def with_constants(statement: Term, constant: Constant) -> Iterator[Term]:
    """The inequality with the best constant in closed form, and then rounded to the safe side."""
    unit = Fraction(10) ** (floor(log10(constant.best)) - 3)
    outward = ceil(constant.best * (1 + 1e-7) / unit) if constant.is_upper else floor(constant.best * (1 - 1e-7) / unit)
    for coefficient in [*closed_forms(constant.best), number(outward * unit)]:
        sides = list(statement.args)
        sides[constant.side] = constant.rest if coefficient.data == 1 else with_coefficient(coefficient, constant.rest)
        yield Term.with_args(statement, *sides)
