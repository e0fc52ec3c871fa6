"""What is assumed of the first member and stays true: that the iterates lie in a set, or have a sign."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.formulas import RELATIONS, le
from proofcheck.core.terms import ZERO, Term
from proofcheck.prove.facts import Fact
from proofcheck.prove.polynomials import is_scalar
from proofcheck.prove.rates.induction import always
from proofcheck.prove.rates.steps import show_step
from proofcheck.prove.rates.timeline import Timeline, members


def add_invariants(timeline: Timeline) -> bool:
    """Add to the facts each such statement that an induction proves, and say whether there was one."""
    known = len(timeline.facts)
    for formula in dict.fromkeys(_candidates(timeline)):
        if fact := by_plain_induction(timeline, formula):
            timeline.facts.append(fact)
    return len(timeline.facts) > known


def by_plain_induction(timeline: Timeline, formula: Term) -> Fact | None:
    """That a relation in time, without sums, always holds."""

    def step(time: Term, before: Term, after: Term) -> Fact | None:
        return show_step(timeline.around(time, before, after).assuming(before), after)

    with timeline.scope.tentatively():
        first = timeline.at(formula, ZERO)
        base = show_step(timeline.around(ZERO, first), first)
        return None if base is None else always(timeline, formula, 0, base, step)
    return None


def _candidates(timeline: Timeline) -> Iterator[Term]:
    """The hypotheses about first members, at any time. A scalar's first value is tried as a bound from each side."""
    for formula in [fact.formula for fact in timeline.facts if fact.formula.op in RELATIONS]:
        if not members(formula) or any(member.args[1] is not ZERO for member in members(formula)):
            continue
        moved = timeline.from_start(formula)
        if formula.op != "eq" or formula.args[0].op == "project":
            yield moved
        elif is_scalar(timeline.scope.algebra, formula.args[0]):
            yield from (le(*moved.args[::-1]), le(*moved.args))
