"""A potential that a hypothesis or a lemma gives: an inequality between each step and the next, unrolled."""

from __future__ import annotations

from proofcheck.budgets.functions import Rates
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import ONE, ZERO, Term, number, substitute, subterms
from proofcheck.prove.facts import Fact, total
from proofcheck.prove.notation import power
from proofcheck.prove.polynomials import is_scalar, written_summands
from proofcheck.prove.rates.induction import stays_nonnegative
from proofcheck.prove.rates.steps import add_signs, show_step
from proofcheck.prove.rates.timeline import Timeline, members, mentions, offset_of


def by_given_potential(timeline: Timeline, goal: Term) -> Fact | None:
    """The goal, from how far such a potential has fallen between the first steps and the last."""
    for index, fact in timeline.about_each_step():
        if fact.formula.op != "le":
            continue
        for start in range(Rates.LATEST_START + 1):
            with timeline.scope.tentatively():
                surplus = _surplus(timeline, index, fact.formula, start)
                kept = None if surplus is None else stays_nonnegative(timeline, surplus, start)
                for earlier in (0, 1) if kept else ():
                    if kept and (shown := _from_both_ends(timeline, goal, kept, start, earlier)):
                        return shown
    return None


def _surplus(timeline: Timeline, index: Term, relation: Term, start: int) -> Term | None:
    """If the relation is `P(j + 1) <= factor * P(j) + error`: what that bounds P by, less P, as a term in time."""
    left, right = relation.args
    decrease = right - left
    offsets = {each: offset_of(each.args[1], index) for each in members(decrease)}
    steps = sorted({offset for offset in offsets.values() if offset is not None})
    if len(steps) < 2:
        return None
    newest = [part for part in written_summands(-decrease) if any(offsets[each] == steps[-1] for each in members(part))]
    if {offsets[each] for each in members(left)} - {None} == {steps[-1]}:
        newest = [left]
    low = index.args[0]

    def potential(time: Term) -> Term:
        return substitute(total(newest), {index: canonical(time - 1 + low)})

    algebra, count = timeline.scope.algebra, timeline.now - start
    for factor in [ONE, *_constants(timeline, index, decrease)]:
        error = algebra.tidy(decrease + total(newest) - factor * potential(index - low))
        if factor is ONE and index not in error.free:
            return potential(number(start)) + count * error - potential(timeline.now)
        if error is ZERO and start == 0:
            return power(factor, timeline.now) * potential(ZERO) - potential(timeline.now)
    return None


def _constants(timeline: Timeline, index: Term, term: Term) -> list[Term]:
    """The scalars that multiply something in a term and are the same at each step."""
    factors = [part.args[0] for part in subterms(term) if part.op == "mul" and members(part.args[1])]
    steady = [factor for factor in factors if not mentions(factor, index) and factor.free <= timeline.scope.symbols]
    return [factor for factor in steady if is_scalar(timeline.scope.algebra, factor)]


def _from_both_ends(timeline: Timeline, goal: Term, unrolled: Fact, start: int, earlier: int) -> Fact | None:
    scope = timeline.around(timeline.horizon, goal, unrolled.formula, earlier=earlier)
    first = [each for each in members(unrolled.formula) if canonical(each.args[1]).op == "number"]
    scope.known.given += [*timeline.around(number(start), *first, earlier=start).known.given, unrolled]
    add_signs(timeline, scope, goal)
    return show_step(scope, goal)
