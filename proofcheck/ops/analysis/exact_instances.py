"""From a batch in any number system to its exact instances, and from the findings there back to a value."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

import numpy as np
from flint import arb, fmpq

from proofcheck.core.terms import Term
from proofcheck.numbers.certified import Certified, certified, midpoint
from proofcheck.numbers.meter import METER
from proofcheck.numbers.system import Unable, entrywise
from proofcheck.numbers.values import DOUBTFUL, FALSE, TRUE, UNABLE, UNDEFINED, UNKNOWN, Array, Open, Value, worst
from proofcheck.ops.registry import Evaluation

T = TypeVar("T")

# The precision of an exact decision that a rounded system asks for.
_DIGITS = 50
# A plain fraction matches a rounded number by chance once in 2 ** this times.
_SPARE_BITS = 24
# Decisions kept for each term.
_REMEMBERED = 512


class Finding(NamedTuple):
    truth: int
    """TRUE, FALSE or UNKNOWN; UNDEFINED for a statement about all points that is defined at none."""
    why: str = ""
    """For UNKNOWN, a sentence for the user."""
    evidence: Sequence[tuple[Term, Mapping[str, Array]]] = ()
    """Statements that should hold at these values, for a second arithmetic to look at."""


def values_in(evaluate: Evaluation, term: Term) -> dict[str, Array]:
    names = {symbol.data for symbol in term.free}
    return {slot: a for slot, a in evaluate.values.items() if slot in names or slot.rpartition("[")[0] in names}


def holds(evaluate: Evaluation, statement: Term, truth: int = TRUE) -> bool:
    return bool((evaluate(statement).outcome() == truth).all())


def _exact(value: Any) -> Any:
    """A rounded number is the one plain fraction that is far nearer to it than chance allows."""
    if type(value) in (fmpq, arb):
        return value
    if hasattr(value, "_mpf_"):
        negative, mantissa, exponent, length = value._mpf_
        bits = value.context.prec
        number = Fraction(int(-mantissa if negative else mantissa)) * Fraction(2) ** exponent
        if length > bits - _SPARE_BITS:
            plain = number.limit_denominator(2 ** max((bits - _SPARE_BITS - exponent - length) // 2, 0))
            if abs(plain - number) * 2 ** (bits - 2) > abs(number):
                raise Unable("the exact instance behind a rounded one")
            number = plain
        return fmpq(number.numerator, number.denominator)
    if getattr(value, "is_Rational", False):
        return fmpq(int(value.p), int(value.q))
    raise Unable("a statement about all points, away from an exact instance")


def remembered(decide: Callable[[Evaluation, Term], T], exact: Evaluation, term: Term) -> T:
    """Two number systems meet the same instances, and the exact decision is the costly part."""
    entries = tuple((slot, *array.flat) for slot, array in exact.values.items())
    if any(type(entry) is arb for line in entries for entry in line):
        return decide(exact, term)
    known: dict[Any, tuple[T, int]] = term.memo.setdefault(remembered, {})
    key = (tuple(exact.sizes.items()), entries, str(getattr(exact.system, "narrow", "")))
    start = METER.work
    if key not in known:
        if len(known) >= _REMEMBERED:
            known.clear()
        known[key] = decide(exact, term), METER.work - start
    # The work counts every time, or budgets would depend on which claims this process checked before.
    answer, work = known[key]
    METER.work = start + work
    return answer


def batch_size(evaluate: Evaluation, term: Term) -> int:
    return max(map(len, values_in(evaluate, term).values()), default=1)


def at_rows(evaluate: Evaluation, term: Term, rows: Sequence[int] | Array) -> Evaluation:
    """An evaluator of the term for those instances of a batch."""
    values = values_in(evaluate, term)
    return evaluate.restarted(evaluate.system, {slot: a if len(a) == 1 else a[rows] for slot, a in values.items()})


@contextmanager
def exactly(evaluate: Evaluation) -> Iterator[Evaluation]:
    """The same instance in certified arithmetic. Raises `Unable` if it cannot be recovered."""
    system = evaluate.system
    with nullcontext(system) if isinstance(system, Certified) else certified(_DIGITS) as plain:
        yield evaluate.restarted(plain, {slot: entrywise(_exact, array) for slot, array in evaluate.values.items()})


def _finding(evaluate: Evaluation, term: Term, decide: Callable[[Evaluation, Term], Finding]) -> Finding:
    """At one instance. A rounded system checks the evidence for itself."""
    system = evaluate.system
    with exactly(evaluate) as exact:
        finding = remembered(decide, exact, term)
        for statement, near in finding.evidence if system.noise is not None else ():
            # The point may be irrational, and a rational one beside it serves as well to compare arithmetics.
            point = {slot: entrywise(midpoint, array) for slot, array in near.items()}
            there = evaluate.binding({slot: system.lift(array) for slot, array in point.items()})
            if holds(there, statement, FALSE) and holds(exact.binding(point), statement):
                # The two arithmetics disagree, and the judge must hear of it.
                return Finding(TRUE - finding.truth)
    return finding


def row_by_row(evaluate: Evaluation, term: Term, decide: Callable[[Evaluation, Term], Finding], *parts: Value) -> Value:
    """The statement's value from a decision at each instance where its parts are defined."""
    count = batch_size(evaluate, term)
    state, cause = worst(*parts)
    states = np.zeros(count, dtype=int) + (0 if state is None else state)
    truths = np.full(count, UNKNOWN)
    for row in np.flatnonzero(states <= DOUBTFUL):
        try:
            finding = _finding(at_rows(evaluate, term, [int(row)]), term, decide)
        except Unable:
            if count == 1:
                raise
            states[row] = UNABLE
            continue
        if finding.truth == UNDEFINED:
            states[row] = UNDEFINED
            continue
        truths[row] = finding.truth
        if finding.truth == UNKNOWN:
            cause = cause or Open(finding.why)
    return Value(truths, states if states.any() else None, cause=cause)
