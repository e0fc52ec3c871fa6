"""What is assumed of the first member and stays true: that the iterates lie in a set, or have a sign."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofcheck.core.kernel.formulas import RELATIONS, le
from proofcheck.core.terms import ZERO, Term
from proofcheck.prove.classes.lengths import root_of
from proofcheck.prove.facts import Fact, combined, generalised
from proofcheck.prove.polynomials import is_scalar
from proofcheck.prove.rates.induction import always, at_start, plain_step
from proofcheck.prove.rates.timeline import Timeline, members


def add_invariants(timeline: Timeline) -> None:
    """Add to the facts each such statement that an induction proves."""
    timeline.facts += filter(None, _signs_of_bounds(timeline))
    for formula in dict.fromkeys(_candidates(timeline)):
        base = at_start(timeline, formula, 0)
        if base and (fact := always(timeline, formula, 0, base, partial(plain_step, timeline))):
            timeline.facts.append(fact)


def _signs_of_bounds(timeline: Timeline) -> Iterator[Fact | None]:
    """That a constant is nonnegative, if it bounds a length at each step. The last member may have no such bound."""
    for index, fact in timeline.about_each_step():
        length, bound = fact.formula.args[0], fact.formula.args[-1]
        is_constant = index not in bound.free and timeline.scope.sizes.rising(*index.args)
        if fact.formula.op == "le" and length.op == "fro" and is_constant and not timeline.scope.show(le(0, bound)):
            witness = fact.gap + root_of(timeline.scope, length.args[0]).part(1).gap
            yield generalised(index, combined(le(0, bound), witness)).at(index.args[0])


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
