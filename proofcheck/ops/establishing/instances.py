"""From a batch in any number system to its exact instances, and from the findings there back to a value."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from proofcheck.core.terms import Term
from proofcheck.numbers.certified import Certified, certified
from proofcheck.numbers.meter import METER
from proofcheck.numbers.system import Unable, entrywise
from proofcheck.numbers.values import DOUBTFUL, FALSE, TRUE, UNABLE, UNKNOWN, Array, Open, Value, worst
from proofcheck.ops.registry import Evaluation

_DIGITS = 50
_SPARE_BITS = 24
_REMEMBERED = 512


class Finding(NamedTuple):
    truth: int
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


def _remembered(decide: Callable[[Evaluation, Term], Finding], exact: Evaluation, term: Term) -> Finding:
    """Two number systems meet the same instances, and the search for evidence is the costly part."""
    entries = tuple((slot, *array.flat) for slot, array in exact.values.items())
    if any(type(entry) is arb for line in entries for entry in line):
        return decide(exact, term)
    known: dict[Any, tuple[Finding, int]] = term.memo.setdefault(_remembered, {})
    key = (tuple(exact.sizes.items()), entries, str(getattr(exact.system, "narrow", "")))
    start = METER.work
    if key not in known:
        if len(known) >= _REMEMBERED:
            known.clear()
        known[key] = decide(exact, term), METER.work - start
    # The work counts every time, or budgets would depend on which claims this process checked before.
    finding, work = known[key]
    METER.work = start + work
    return finding


def _finding(evaluate: Evaluation, term: Term, decide: Callable[[Evaluation, Term], Finding], row: int) -> Finding:
    system = evaluate.system
    values = {slot: array[row % len(array)][None] for slot, array in values_in(evaluate, term).items()}
    with nullcontext(system) if isinstance(system, Certified) else certified(_DIGITS) as plain:
        exact = evaluate.restarted(plain, {slot: entrywise(_exact, a) for slot, a in values.items()})
        finding = _remembered(decide, exact, term)
        if system.noise is not None:
            own = evaluate.restarted(system, values)
            for statement, point in finding.evidence:
                there = own.binding({slot: system.lift(array) for slot, array in point.items()})
                if holds(there, statement, FALSE) and holds(exact.binding(point), statement):
                    # The two arithmetics disagree, and the judge must hear of it.
                    return Finding(TRUE - finding.truth)
    return finding


def row_by_row(evaluate: Evaluation, term: Term, decide: Callable[[Evaluation, Term], Finding], *parts: Value) -> Value:
    """The statement's value from a decision at each instance where its parts are defined."""
    count = max(map(len, values_in(evaluate, term).values()), default=1)
    state, cause = worst(*parts)
    states = np.zeros(count, dtype=int) + (0 if state is None else state)
    truths = np.full(count, UNKNOWN)
    for row in np.flatnonzero(states <= DOUBTFUL):
        try:
            finding = _finding(evaluate, term, decide, int(row))
        except Unable:
            if count == 1:
                raise
            states[row] = UNABLE
            continue
        truths[row] = finding.truth
        if finding.truth == UNKNOWN:
            cause = cause or Open(finding.why)
    return Value(truths, states if states.any() else None, cause=cause)
