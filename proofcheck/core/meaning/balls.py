"""What a local extremum means to the kernel: no point of some ball is better."""

from proofcheck.core.meaning.arithmetic import inner, total
from proofcheck.core.meaning.indexed import over, sum_
from proofcheck.core.meaning.landscape import PLACES, at_point, bound_function, for_all_points, point_of
from proofcheck.core.meaning.logic import and_, exists, gt, implies, le, not_, statement
from proofcheck.core.symbols import depth_of, first_of, has_members, member, var
from proofcheck.core.terms import ONE, Term, bind, fresh, rewrite


def _squared_distance(symbol: Term, point: Term) -> Term:
    if not has_members(symbol):
        return inner(symbol - point, symbol - point)
    ends = first_of(symbol), depth_of(symbol)
    return sum_(over("l", *ends, lambda at: _squared_distance(member(symbol, at), member(point, at)), symbol, point))


def _no_lower_point_in_a_ball(value: Term, binder: Term, *places: Term) -> Term:
    symbols, function = bound_function(binder, value, *places)
    radius = fresh(var("r", ONE, ONE), function, value, *symbols, *places)
    distance = total([_squared_distance(*pair) for pair in zip(symbols, map(point_of, places), strict=True)])
    no_lower = for_all_points(symbols, implies(le(distance, radius * radius), le(value, function)))
    return exists(bind(radius, and_(gt(radius, 0), no_lower)))


def _negated(function: Term) -> Term:
    return bind(function.args[0], _negated(function.args[1])) if function.op == "bind" else -function


def by_balls(statement: Term) -> Term:
    """A lowered statement with its local extrema in the kernel's words."""

    def least(binder: Term, *places: Term) -> Term:
        return least_in_a_ball(at_point(binder, *places), binder, *map(point_of, places))

    def opened(part: Term) -> Term:
        if part.op not in ("least_nearby", "greatest_nearby", "no_extremum"):
            return part
        lowest, highest = least(*part.args), least(_negated(part.args[0]), *part.args[1:])
        return {"least_nearby": lowest, "greatest_nearby": highest}.get(part.op, and_(not_(lowest), not_(highest)))

    return rewrite(statement, opened)


least_in_a_ball = statement(
    "least_in_a_ball", f"matrix binders {PLACES}", internal=True, define=_no_lower_point_in_a_ball
)
"""The value at the point, the function and the point. It is undefined where that value is."""
