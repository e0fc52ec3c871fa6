"""The first- and second-order conditions of an assumed minimum, and showing that a point is a minimum or is none."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from proofcheck.budgets.minima import Extrema
from proofcheck.core.elaboration import translated
from proofcheck.core.kernel.formulas import FALSE, eq, is_negation, le, lt, nonzero
from proofcheck.core.lowering import Sequent, resized
from proofcheck.core.meaning.calculus import grad, hessian
from proofcheck.core.signature import lower
from proofcheck.core.terms import ONE, Term, instantiate, node, number, substitute, subterms
from proofcheck.prove.facts import Fact, assumed, combined, generalised, supposing
from proofcheck.prove.minima.balls import Ball, ball_of
from proofcheck.prove.minima.curves import Curve, Moves
from proofcheck.prove.notation import inner, unit, zeros
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.goals import show


class WithMinima:
    """Stands for `goals.show` in a claim about local extrema."""

    def __init__(self, goal: Sequent) -> None:
        self._offered = list(_offered_curves(goal))
        self._conditions: dict[Term, list[Fact]] = {}

    def __call__(self, scope: Scope, formula: Term, effort: Effort) -> Fact | None:
        if effort is not Effort.ALL or scope.progress.active:
            return show(scope, formula, effort)
        self._take_conditions(scope)
        if ball := ball_of(scope, formula):
            return _by_radius(scope, ball) if formula not in scope.context.parts else assumed(formula)
        if is_negation(formula) and (ball := ball_of(scope, formula.args[0])):
            for moves in self._curves(ball):
                if fact := scope.with_share(Extrema.SHARE_OF_A_CURVE, partial(_descent, scope, ball, moves)):
                    return fact
            absurdity = scope.assuming(ball.formula).show(FALSE, effort)
            return None if absurdity is None else supposing(ball.formula, absurdity)
        return show(scope, formula, effort)

    def _take_conditions(self, scope: Scope) -> None:
        for formula in [part.formula for fact in scope.known.given for part in fact.parts()]:
            if formula not in self._conditions and formula in scope.context.parts and (ball := ball_of(scope, formula)):
                self._conditions[formula] = []
                methods = [partial(_of_unknown, scope, ball), partial(_two_orders, scope, ball)]
                methods += [partial(_flat_start, scope, ball, moves) for moves in self._curves(ball)]
                for method in methods:
                    facts = scope.with_share(Extrema.SHARE_OF_CONDITIONS, method) or []
                    self._conditions[formula] += [ball.implying(fact).applied(assumed(formula)) for fact in facts]
            scope.known.given += [fact for fact in self._conditions.get(formula, []) if fact not in scope.known.given]

    def _curves(self, ball: Ball) -> list[Moves]:
        """Those that the claim offers, and lines along one scalar variable or two."""
        offered = [moves for moves in self._offered if len(moves) == len(ball.symbols)]
        scalars = [symbol for symbol in ball.symbols if symbol.args == (ONE, ONE)]
        lines = [{symbol: 1} for symbol in scalars]
        lines += [{first: 1, second: sign} for first, second in combinations(scalars, 2) for sign in (1, -1)]
        moves = [[[line.get(symbol, 0) * _corner(symbol)] for symbol in ball.symbols] for line in lines]
        return [*offered, *moves[: Extrema.MOST_LINES]]


def _corner(symbol: Term) -> Term:
    rows, columns = symbol.args
    return ONE if rows is columns is ONE else unit(rows, ONE) @ unit(columns, ONE).T


def _offered_curves(goal: Sequent) -> Iterator[Moves]:
    for statement in subterms(*[lower(resized(part)) for part in (goal.statement, *goal.given)]):
        if paths := [arg for arg in statement.args if arg.op == "path"]:
            yield [[translated(term) for term in path.args[1:]] for path in paths]


def _two_orders(scope: Scope, ball: Ball) -> list[Fact]:
    """For a polynomial: each gradient is zero, and the curvature in no direction is negative."""
    line = Curve(scope, ball, [[symbol] for symbol in ball.symbols])
    flat = line.condition([])
    facts, at_point = [], dict(zip(ball.symbols, ball.point, strict=True))
    for varied in ball.symbols:
        slope = substitute(translated(lower(grad(ball.function, varied))), at_point)
        along_slope = _for_all_directions(ball, flat)
        for symbol in ball.symbols:
            along_slope = along_slope.at(slope if symbol is varied else zeros(*symbol.args))
        no_length = combined(le(inner(slope, slope), 0), -along_slope.gap)
        facts.append(scope.theorem("length_zero", slope).applied(no_length))
    curvature = _for_all_directions(ball, line.condition([flat]))
    return [*facts, curvature, *_semidefinite_hessian(scope, ball, curvature)]


def _semidefinite_hessian(scope: Scope, ball: Ball, curvature: Fact) -> list[Fact]:
    """The second-order condition as one matrix, for a function of one vector."""
    vector, *others = ball.symbols
    if others or vector.args[1] is not ONE or vector.args[0] is ONE:
        return []
    matrix = scope.algebra.tidy(substitute(translated(lower(hessian(ball.function, vector))), {vector: ball.point[0]}))
    rule = scope.theorem("psd_by_forms", matrix)
    is_symmetric, forms = rule.formula.args[0].args
    form = combined(instantiate(forms.args[0], vector), 2 * curvature.at(vector).gap)
    symmetry = scope.show(is_symmetric)
    return [rule.applied(symmetry, generalised(vector, form))] if symmetry else []


def _for_all_directions(ball: Ball, fact: Fact) -> Fact:
    for symbol in reversed(ball.symbols):
        fact = generalised(symbol, fact)
    return fact


def _of_unknown(scope: Scope, ball: Ball) -> list[Fact]:
    """For an unknown function of the variable: its gradient is zero, and if it is convex the minimum is global."""
    if ball.function.op != "call" or list(ball.function.args[1:]) != ball.symbols:
        return []
    function, point, other = ball.function.args[0], ball.value.args[1], ball.symbols[0]
    facts = []
    if member := scope.show(node("differentiable", function), Effort.TRY):
        rule = scope.theorem("local_flat", point, ball.radius, function)
        facts.append(rule.applied(member, ball.has_radius, ball.no_lower_point))
    if member := scope.show(node("convex", function), Effort.TRY):
        rule = scope.theorem("local_global", point, other, ball.radius, function)
        facts.append(generalised(other, rule.applied(member, ball.has_radius, ball.no_lower_point)))
    return facts


def _lowest_term(scope: Scope, ball: Ball, moves: Moves) -> tuple[Term, Fact] | None:
    """The first coefficient along a curve that is not seen to be 0, and the condition on it."""
    curve, vanishing = Curve(scope, ball, moves), list[Fact]()
    for coefficient in curve.coefficients[1:]:
        zero = scope.show(eq(coefficient, 0), Effort.TRY)
        if zero is None:
            return coefficient, curve.condition(vanishing)
        vanishing.append(zero)
    return None


def _flat_start(scope: Scope, ball: Ball, moves: Moves) -> list[Fact]:
    """The condition of a higher order, where the hypotheses make the lower ones empty."""
    found = _lowest_term(scope, ball, moves)
    return [found[1]] if found else []


def _descent(scope: Scope, ball: Ball, moves: Moves) -> Fact | None:
    """That the point is no minimum, since the function falls along the curve."""
    if (found := _lowest_term(scope, ball, moves)) is None:
        return None
    coefficient, condition = found
    if condition.formula.op == "eq":
        slopes = scope.show(nonzero(coefficient), Effort.ALL)
        absurdity = slopes and slopes.applied(condition)
    else:
        falls = scope.show(lt(coefficient, 0), Effort.ALL)
        absurdity = falls and combined(FALSE, falls.gap + condition.gap)
    return ball.implying(absurdity) if absurdity else None


def _by_radius(scope: Scope, ball: Ball) -> Fact | None:
    """That the point is a minimum: everywhere, or in one of a few balls."""
    no_radius = assumed(ball.formula.args[0])
    for radius in map(number, Extrema.RADII):
        holds = no_radius.at(radius)
        if fact := scope.with_share(Extrema.SHARE_OF_A_RADIUS, partial(scope.show, holds.formula.args[0], Effort.ALL)):
            return supposing(no_radius.formula, holds.applied(fact))
    return None
