"""Goals about the best or the worst step, from what holds at the index where it is reached."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.core.kernel.formulas import FALSE, is_negation, le, not_
from proofcheck.core.terms import ZERO, Term, apart, bind, node, substitute, subterms
from proofcheck.prove.facts import Fact, assumed, by_contradiction, combined, generalised
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import power
from proofcheck.prove.polynomials import same_value
from proofcheck.prove.rates.sharper import squared
from proofcheck.prove.rates.steps import show_sign, show_step
from proofcheck.prove.rates.timeline import Timeline, members, replaced
from proofcheck.prove.scope import Scope

Method = Callable[[Scope, Term], Fact | None]
Conclusion = Callable[[Term, Fact], Fact | None]
"""From an index and a fact about it, the goal."""


def by_best_step(scope: Scope, method: Method) -> Fact | None:
    """`FALSE`, if it was assumed last that no step meets a bound. The method shows that the least term does."""
    denied = scope.context.assumptions[-1] if scope.context.assumptions else FALSE
    if denied.op != "for_all" or not is_index(denied.args[0].args[0]):
        return None
    index, failure = apart(denied.args[0], *scope.symbols)
    if not is_negation(failure) or failure.args[0].op != "le" or not members(failure):
        return None
    relation = failure.args[0]
    loss, bound = relation.args
    if index in bound.free:
        loss, bound = loss - bound, ZERO

    def contradict(step: Term, within: Fact) -> Fact:
        return assumed(denied).at(step).applied(combined(substitute(relation, {index: step}), within.gap))

    return _at_least_term(scope, FALSE, index, le(loss, bound), method, contradict)


def by_each_term(timeline: Timeline, goal: Term, method: Method) -> Fact | None:
    """A bound on a largest term, from the same for the term at any index."""
    scope, (loss, bound) = timeline.scope, goal.args
    found = _only_extreme(timeline, loss, 1)
    if found is None:
        return None
    extreme, index, each = found

    def conclude(step: Term, reaches: Fact) -> Fact | None:
        shown = method(scope.with_symbol(step), le(substitute(each, {index: step}), bound))
        return shown and combined(goal, shown.gap + reaches.gap)

    return _at_largest(scope, goal, extreme.args[0], conclude)


def by_least_square(timeline: Timeline, goal: Term, method: Method) -> Fact | None:
    """A bound on a least term, from that on the least square. Each step pays for the square of a gradient's norm."""
    scope, (loss, bound) = timeline.scope, goal.args
    found = _only_extreme(timeline, loss, -1)
    if found is None:
        return None
    extreme, index, each = found
    if _has_root(squared(bound)) or not (_has_root(bound) or each.op == "fro"):
        return None

    def without_squares(step: Term, within: Fact) -> Fact | None:
        term = substitute(each, {index: step})
        inner = timeline.around(step, term, bound)
        inner.known.given.append(within)
        rule = scope.theorem("squares", term, bound)
        sign = show_sign(inner, bound)
        squares = sign and show_step(inner, rule.formula.args[0].args[1])
        least = scope.theorem("largest", *extreme.args).part(0).at(step)
        return sign and squares and combined(goal, rule.applied(sign, squares).gap + least.gap)

    return _at_least_term(scope, goal, index, le(power(each, 2), squared(bound)), method, without_squares)


def _only_extreme(timeline: Timeline, loss: Term, sign: int) -> tuple[Term, Term, Term] | None:
    """If the loss has one `Max`, with that sign: that, its index, and the loss with one term in its place."""
    extremes = [part for part in subterms(loss) if part.op == "max" and part in timeline.summaries]
    if len(extremes) != 1:
        return None
    index, body = apart(extremes[0].args[0], *timeline.scope.symbols)
    each = timeline.tidy(replaced(loss, {extremes[0]: body}))
    is_summand = same_value(timeline.scope.algebra, loss - each, sign * (extremes[0] - body))
    return (extremes[0], index, each) if is_summand else None


def _has_root(term: Term) -> bool:
    return any(part.op == "sqrt" for part in subterms(term))


def _at_least_term(
    scope: Scope, goal: Term, index: Term, relation: Term, method: Method, conclude: Conclusion
) -> Fact | None:
    """The goal, if it follows from the relation at any one index, and that holds where its left side is least."""
    loss, bound = relation.args
    binder = bind(index, -loss)
    best = method(scope, le(-node("max", binder), bound))
    if best is None:
        return None

    def at_best(step: Term, reaches: Fact) -> Fact | None:
        return conclude(step, combined(substitute(relation, {index: step}), best.gap + reaches.gap))

    return _at_largest(scope, goal, binder, at_best)


def _at_largest(scope: Scope, goal: Term, binder: Term, conclude: Conclusion) -> Fact | None:
    """The goal, if it follows at any index whose term reaches the largest."""
    reached = scope.discharged(scope.theorem("largest", binder).part(1))
    if reached is None:
        return None
    step, below = apart(reached.formula.args[0].args[0], *scope.symbols)
    shown = conclude(step, scope.theorem("not_lt", *below.args).applied(assumed(not_(below))))
    if shown is None:
        return None
    nowhere = generalised(step, by_contradiction(below, assumed(not_(goal)).applied(shown)))
    return by_contradiction(goal, reached.applied(nowhere))
