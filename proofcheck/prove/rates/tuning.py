"""Bounds for a step size that is tuned to the horizon, or to an accuracy.

Such a bound holds at the horizon only. The reserve at the start is taken off it, and what is left is an allowance for
each step, which stays the same while time moves.
"""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.formulas import RELATIONS
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.terms import ONE, ZERO, Term, node, substitute
from proofcheck.prove.notation import fro, power
from proofcheck.prove.polynomials import same_shape
from proofcheck.prove.rates.sharper import Sharper, anchors_of, descent_of, has_roots_of_time, is_total
from proofcheck.prove.rates.steps import show_sign
from proofcheck.prove.rates.timeline import Timeline


def tuned_bounds(timeline: Timeline, loss: Term, bound: Term) -> Iterator[Sharper]:
    """The bound itself, written as a reserve at the start and an allowance for each step."""
    descent = descent_of(timeline)
    if descent is None or descent.counter in descent.step.free or not _is_tuned(timeline, descent.step, bound):
        return
    index, point, step = descent
    low, high = index.args
    positive = show_sign(timeline.around(ZERO, step), step, strict=True)
    if positive is None:
        return
    timeline.facts.append(positive)
    count = canonical(high - low + 1)
    scale, so_far = (ONE, ONE) if is_total(timeline, loss) else (count, timeline.now)
    for potential in _potentials(timeline, loss, point):
        first, present = (substitute(potential, {index: canonical(low + time)}) / step for time in (ZERO, timeline.now))
        allowance = (scale * bound - first) / count
        timeline.summaries += [allowance, step]
        yield Sharper((first + count * allowance) / scale, present / so_far)


def _is_tuned(timeline: Timeline, step: Term, bound: Term) -> bool:
    """Whether the step, or a hypothesis that is about more than sizes, has the horizon."""
    relations = [fact.formula for fact in timeline.facts if fact.formula.op in RELATIONS]
    terms = [step, *[formula for formula in relations if not all(map(is_size, formula.args))]]
    return has_roots_of_time(bound) or any(_has_size(term, timeline.horizon) for term in terms)


def _has_size(term: Term, size: Term) -> bool:
    """Whether the size stands in the term as a number, and not as a length or a position."""
    return term is size or (
        term.op not in ("member", "bind") and not term.data and any(_has_size(arg, size) for arg in term.args)
    )


def _potentials(timeline: Timeline, loss: Term, point: Term) -> Iterator[Term]:
    """Times the step: the excess over a lower bound, for a loss in gradients; and the squared distance, for another."""
    formulas = [fact.formula for fact in timeline.facts]
    if not anchors_of(timeline, loss):
        for formula in [formula.args[0] for formula in formulas if formula.op == "for_all"]:
            variable, body = formula.args
            if (
                body.op == "le"
                and body.args[1].op == "call"
                and body.args[1].args[1:] == (variable,)
                and variable not in body.args[0].free
            ):
                yield 2 * (node("call", body.args[1].args[0], point) - body.args[0])
    for anchor in anchors_of(timeline, loss)[:1]:
        if same_shape(timeline.scope.algebra, point, anchor):
            yield from (power(fro(point - anchor), 2) / 2, power(fro(point - anchor), 2))
