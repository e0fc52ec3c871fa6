"""Deciding a goal at instances: exactly where possible, else in balls, and at last with SymPy."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from proofcheck.budgets.evidence import Certifying
from proofcheck.budgets.functions import Runs
from proofcheck.core.terms import Term
from proofcheck.numbers import values as truth
from proofcheck.numbers.certified import Certified, certified, midpoint
from proofcheck.numbers.meter import within
from proofcheck.numbers.multiprecision import Multiprecision, multiprecision
from proofcheck.numbers.system import System, Unable, entrywise
from proofcheck.numbers.values import Array, Open, Value
from proofcheck.ops.irrational.point import depends_on_a_choice
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.indexwise import IndexwiseEvaluator
from proofcheck.semantics.instance import Instance
from proofcheck.semantics.irrational import IrrationalEvaluator
from proofcheck.semantics.outcomes.evaluation import OutcomeEvaluator
from proofcheck.semantics.recurrences import Rolled, rolled
from proofcheck.semantics.tables.evaluation import TableEvaluator

_LONGEST_LOOP = 32
"""Up to this size the plain evaluator decides, so that most verdicts rest on less code."""


class Ruling(Enum):
    """What a goal comes to at one instance."""

    UNMET = auto()
    """The hypotheses fail, or could not be confirmed."""
    HOLDS = auto()
    """The statement holds, or its two sides agree to all digits and it allows them to."""
    FAILS = auto()
    """The hypotheses certainly hold, and the statement is certainly false."""
    UNDEFINED = auto()
    """A side condition of the statement fails."""
    MALFORMED = auto()
    """Something fails that the statement needs in order to mean anything, such as an index being in range."""
    TIED = auto()
    """The two sides agree to all digits, and the statement says that they differ."""
    UNKNOWN = auto()
    """A value could not be computed, or not closely enough."""
    OPEN = auto()
    """A statement about all or nearby points was neither shown nor refuted, and more digits would not help."""


_RULINGS = {
    truth.TRUE: Ruling.HOLDS,
    truth.TIE_TRUE: Ruling.HOLDS,
    truth.FALSE: Ruling.FAILS,
    truth.TIE_FALSE: Ruling.TIED,
    truth.UNKNOWN: Ruling.UNKNOWN,
    truth.UNDEFINED: Ruling.UNDEFINED,
    truth.MALFORMED: Ruling.MALFORMED,
}


class Decision(NamedTuple):
    ruling: Ruling
    settled: bool = True
    """Whether more digits would change nothing."""
    cause: Any = None
    """Why the statement has no value, or no known one."""
    ranks: tuple[tuple[Term, int], ...] = ()
    """Those that were computed on the way, for mpmath to check."""
    by_sympy: bool = False
    """Whether balls left a tie, which SymPy settled."""


class _SecondEvaluator(Evaluator):
    """FLINT has settled what is invertible or stable. Those spectra would cost far more than the solves behind them."""

    def condition(self, statement: Term) -> Value:
        settled = statement.op == "invertible" or statement.args[0].op == "spectral_radius"
        return Value(np.array([truth.TRUE])) if settled else self(statement)


def evaluator_for(system: System, instances: Sequence[Instance]) -> Evaluator:
    """The instances share their sizes. Raises `Unable` if an irrational one is not proved to exist."""
    first = instances[0]
    if first.tables:
        assert len(instances) == 1 and isinstance(system, Certified), "tables are decided exactly, one at a time"
        return TableEvaluator(system, first.sizes, first.as_batch(), first.tables)
    if len(instances) == 1 and first.irrational is not None and isinstance(system, Certified):
        return IrrationalEvaluator(system, first.sizes, first.as_batch(), first.irrational)
    entries = [_entries_for(system, instance) for instance in instances]
    values = {slot: system.lift(np.array([one[slot] for one in entries])) for slot in first.values}
    if first.layout is not None:
        assert all(instance.layout is first.layout for instance in instances), "a batch has one layout"
        return OutcomeEvaluator(system, first.sizes, values, first.layout)
    if isinstance(system, Certified) and max(first.sizes.values(), default=0) > _LONGEST_LOOP:
        return IndexwiseEvaluator(system, first.sizes, values)
    return (Evaluator if system.noise is None else _SecondEvaluator)(system, first.sizes, values)


def _entries_for(system: System, instance: Instance) -> dict[str, Array]:
    """An irrational entry is a ball for FLINT, and for a rounded system a rational that is as near as it can tell."""
    if instance.irrational is None or system.dtype is float:
        return instance.values
    if isinstance(system, Certified):
        return {slot: balls[0] for slot, balls in evaluator_for(system, [instance]).values.items()}
    if not isinstance(system, Multiprecision):
        raise Unable("an irrational instance")
    with certified(system.mp.dps) as balls:
        return {slot: entrywise(midpoint, matrix) for slot, matrix in _entries_for(balls, instance).items()}


def _ranks(evaluate: Evaluator, row: int) -> tuple[tuple[Term, int], ...]:
    ranks = [(term, value) for term, value in evaluate.cache.items() if term.op == "rank" and value.state is None]
    return tuple((term, int(value.data[row % len(value.data), 0, 0])) for term, value in ranks)


def rolled_forward(system: System, goal: Goal, instances: Sequence[Instance]) -> Rolled:
    """An evaluator at the instances, with the values that the goal's recurrences define where fractions fail."""
    evaluate = evaluator_for(system, instances)
    are_plain = not any(instance.irrational or instance.tables or instance.layout for instance in instances)
    return (rolled(goal.recurrences, evaluate) if are_plain else None) or Rolled(evaluate, {})


def certified_at(goal: Goal, instance: Instance, digits: int) -> AbstractContextManager[Certified]:
    """With the bits to spare that a long run will lose."""
    return certified(digits, Runs.BITS_LOST_IN_A_STEP * goal.recurrences.long_run(instance.sizes))


def _decide(system: System, goal: Goal, instances: Sequence[Instance], assuming: bool = False) -> list[Decision]:
    """The conclusion is evaluated only where every hypothesis is certainly true, unless it is `assuming` them.

    A hypothesis that has no value is false.
    """
    evaluate, defined = rolled_forward(system, goal, instances)
    met = np.full(len(instances), truth.TRUE)
    for hypothesis in () if assuming else goal.recurrences.other_hypotheses if defined else goal.hypotheses:
        outcome = evaluate(hypothesis).outcome()
        met = np.minimum(met, np.where(outcome > truth.TRUE, truth.FALSE, outcome))
        if not met.any():
            break
    decisions = [Decision(Ruling.UNMET, settled=bool(level == truth.FALSE)) for level in met]
    rows = np.flatnonzero(met == truth.TRUE).tolist()
    if not rows:
        return decisions
    if len(rows) < len(instances):
        evaluate = rolled_forward(system, goal, [instances[row] for row in rows]).evaluate
    value = evaluate(goal.conclusion)
    for place, (row, outcome) in enumerate(zip(rows, np.broadcast_to(value.outcome(), len(rows)), strict=True)):
        ruling = _RULINGS[outcome]
        if ruling is Ruling.UNKNOWN and isinstance(value.cause, Open):
            ruling = Ruling.OPEN
        # In a batch, the cause that makes a ruling OPEN may be that of another row.
        settled = ruling not in (Ruling.UNKNOWN, Ruling.TIED) and (ruling is not Ruling.OPEN or len(rows) == 1)
        decisions[row] = Decision(ruling, settled, value.cause, _ranks(evaluate, place))
    return decisions


def decide(goal: Goal, instances: Sequence[Instance], digits: int) -> list[Decision]:
    """One pass in FLINT over instances of one size."""
    with certified_at(goal, instances[0], digits) as system:
        if any(instance.irrational for instance in instances):
            return [_decide_alone(system, goal, instance) for instance in instances]
        return _decide(system, goal, instances)


def _decide_alone(system: Certified, goal: Goal, instance: Instance) -> Decision:
    if instance.irrational is not None and depends_on_a_choice(goal.conclusion, *goal.hypotheses):
        return Decision(Ruling.UNMET)
    try:
        return _decide(system, goal, [instance])[0]
    except Unable as error:  # There may be no such point.
        return Decision(Ruling.UNMET, cause=str(error))


def settle(goal: Goal, instance: Instance, digits: int, exactly: bool = True) -> Decision:
    """As `decide`, with more digits while the answer is open, and then SymPy if the instance is plain enough."""
    for factor in within(Certifying.RETRY_WORK, (1, *Certifying.MORE_DIGITS)):
        (decision,) = decide(goal, [instance], digits * factor)
        if decision.settled:
            return decision
    if exactly and is_plain(instance):
        from proofcheck.numbers.symbolic import Symbolic  # SymPy is slow to load, and seldom needed.

        (last,) = _decide(Symbolic(), goal, [instance])
        if last.settled:
            return last._replace(by_sympy=True)
    return decision


def is_plain(instance: Instance) -> bool:
    """Whether it is rational, and small enough for SymPy."""
    if instance.irrational is not None or instance.tables:
        return False
    entries = [entry for matrix in instance.values.values() for entry in matrix.flat]
    if len(entries) > Certifying.SYMPY_ENTRIES:
        return False
    return all(entry.height_bits() <= Certifying.SYMPY_BITS for entry in entries)


def second_opinion(goal: Goal, instances: Sequence[Instance], first: Sequence[Decision], digits: int) -> list[Ruling]:
    """What mpmath makes of statements that hold. A mismatch, in a rank too, means more digits."""

    def agrees(mine: Decision, other: Decision) -> bool:
        ranks = dict(other.ranks)
        return mine.ruling is other.ruling and all(ranks.get(term, rank) == rank for term, rank in mine.ranks)

    rulings = []
    batch = _decide(multiprecision(digits), goal, instances, assuming=True)
    for instance, certain, rounded in zip(instances, first, batch, strict=True):
        for retries, factor in enumerate(Certifying.MORE_DIGITS):
            # What mpmath is unable to compute gets only one more try.
            if agrees(rounded, certain) or (rounded.ruling is Ruling.UNKNOWN and retries):
                break
            (rounded,) = _decide(multiprecision(digits * factor, digits * factor // 2), goal, [instance], assuming=True)
        mismatch = rounded.ruling is certain.ruling and not agrees(rounded, certain)
        rulings.append(Ruling.UNKNOWN if mismatch else rounded.ruling)
    return rulings
