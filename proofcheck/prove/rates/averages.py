"""Jensen's inequality for a convex function at a weighted average of the iterates."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import eq, le
from proofcheck.core.kernel.words import Poly
from proofcheck.core.terms import ONE, Term, apart, node, subterms
from proofcheck.prove.classes.hypotheses import sides_of
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import inner, sum_over
from proofcheck.prove.polynomials import is_scalar
from proofcheck.prove.rates.induction import always_holds
from proofcheck.prove.rates.steps import add_signs, show_sign, show_step
from proofcheck.prove.rates.timeline import Timeline, members, replaced
from proofcheck.prove.scope import Effort


def jensen(timeline: Timeline, value: Term) -> Fact | None:
    """That `f(c * Sum(w * x))` is at most `c * Sum(w * f(x))`. Each `f(x)` lies above the tangent at the average."""
    scope, (function, average) = timeline.scope, value.args
    sums = [part for part in subterms(average) if part.op == "sum" and not is_scalar(scope.algebra, part)]
    if len(sums) != 1:
        return None
    index, body = apart(sums[0].args[0], *scope.symbols)
    points = [member for member in members(body) if not is_scalar(scope.algebra, member)]
    scale = _coefficient(timeline, average, sums[0])
    weight = _coefficient(timeline, body, points[0]) if len(points) == 1 else None
    if scale is None or weight is None:
        return None
    at_end = timeline.around(timeline.horizon, scale)
    add_signs(timeline, at_end, scale)
    signs = show_sign(at_end, scale), show_sign(timeline.around(index, weight), weight)
    convex, whole = _convexity(timeline, function), _adds_up(timeline, scale, sum_over(index, weight))
    if signs[0] is None or signs[1] is None or convex is None or whole is None:
        return None
    above = scope.theorem("subgradient", average, points[0], function, *scope.algebra.shape(average)).applied(convex)
    tangent_at_zero = value - inner(node("some_subgradient", function, average), average)
    witness = signs[0].gap * sum_over(index, signs[1].gap * above.gap) + whole.gap * tangent_at_zero
    return combined(le(value, scale * sum_over(index, weight * node("call", function, points[0]))), witness)


def _coefficient(timeline: Timeline, term: Term, vector: Term) -> Term | None:
    """The scalar c, if the term is c times that subterm."""
    algebra = timeline.scope.algebra
    hole = node("var", *algebra.shape(vector), data="~v")
    terms = algebra.normal(replaced(term, {vector: hole})).terms
    if any(monomial.word != (hole,) for monomial in terms):
        return None
    return algebra.term(Poly({monomial._replace(word=()): value for monomial, value in terms.items()}))


def _convexity(timeline: Timeline, function: Term) -> Fact | None:
    for fact in timeline.facts:
        if fact.formula.op == "convex" and fact.formula.args[0] is function:
            return fact
        if fact.formula.op == "strongly_convex" and fact.formula.args[0] is function:
            rule = timeline.scope.theorem("modulus", fact.formula.args[1], function, *sides_of(function))
            return rule.applied(fact).part(1)
    return None


def _adds_up(timeline: Timeline, scale: Term, weights: Term) -> Fact | None:
    """That the weights, scaled, add up to 1. Weights such as `t + 1` need an induction of their own."""
    goal = eq(scale * weights, ONE)
    scope = timeline.around(timeline.horizon, goal)
    if fact := scope.show(goal, Effort.TRY):
        return fact
    closed = always_holds(timeline, timeline.in_time(eq(weights, node("inv", scale))))
    if closed is None:
        return None
    scope.known.given.append(closed)
    return show_step(scope, goal)
