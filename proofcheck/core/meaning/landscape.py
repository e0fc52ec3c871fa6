"""Critical points, extrema and saddles.

As written, each takes the function and then its variables. Lowered, the function is bound over new symbols and the
variables have become its point, so that substitution moves the point and leaves the function alone.
"""

from collections.abc import Sequence
from functools import reduce

from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.meaning.calculus import grad
from proofcheck.core.meaning.indexed import over
from proofcheck.core.meaning.logic import and_, eq, every, for_all, le, statement
from proofcheck.core.meaning.substitution import subs
from proofcheck.core.signature import Op, Rule, like_first, lower, scalars, shape
from proofcheck.core.symbols import depth_of, first_of, fits_as_value, has_matrices
from proofcheck.core.symbols import has_members, is_value_for, member, owner, var
from proofcheck.core.terms import Term, apart, bind, fresh, substitute

AT_A_POINT = ("critical", "local_minimum", "local_maximum", "global_minimum", "saddle")
PLACES = "matrix|collection|path matrix|collection|path*"


def point_of(place: Term) -> Term:
    return place.args[0] if place.op == "path" else place


def bound_function(binder: Term, *places: Term) -> tuple[list[Term], Term]:
    """The bound symbols, renamed away from those of the point, and the function of them."""
    symbols: list[Term] = []
    while binder.op == "bind":
        symbol, binder = apart(binder, *places, *symbols)
        symbols.append(symbol)
    return symbols, binder


def at_point(binder: Term, *places: Term) -> Term:
    """The value of a bound function at the point."""
    symbols, function = bound_function(binder, *places)
    return substitute(function, dict(zip(symbols, map(point_of, places), strict=False)))


def _stationary(function: Term, *places: Term) -> Term:
    """That the gradient in each variable, or in each of its members, is zero."""

    def flat(matrix: Term) -> Term:
        return eq(grad(function, matrix), zeros_like(matrix))

    def equations(target: Term) -> Term:
        if not has_members(target):
            return flat(target)
        ends = first_of(target), depth_of(target)
        return for_all(over("l", *ends, lambda at: flat(member(target, at)), function, target))

    return every(equations(point_of(place)) for place in places)


def _bound(function: Term, *places: Term) -> Term:
    """The function, lowered and bound over one new symbol for each variable."""
    symbols: list[Term] = []
    for target in map(point_of, places):
        model = var(f"{owner(target).data}'", *shape(target)) if target.op == "member" else target
        symbols.append(fresh(model, function, *places, *symbols))
    pairs = [part for place, symbol in zip(places, symbols, strict=True) for part in (point_of(place), symbol)]
    return reduce(lambda body, symbol: bind(symbol, body), reversed(symbols), lower(subs(function, *pairs)))


def for_all_points(symbols: list[Term], body: Term) -> Term:
    return reduce(lambda inside, symbol: for_all(bind(symbol, inside)), reversed(symbols), body)


def _no_lower_point(*args: Term) -> Term:
    symbols, function = bound_function(*args)
    return for_all_points(symbols, le(at_point(*args), function))


def listed_places(places: Sequence[Term], brackets: str = "[]", part: str = "") -> str:
    """A template that shows the variables, or that part of each."""
    listed = ", ".join(f"<{k}{part}>" for k in range(1, len(places) + 1))
    return listed if len(places) == 1 else brackets[0] + listed + brackets[1]


def _of_function(function: Term, *places: Term) -> list[tuple[Term, Term]]:
    return scalars(function)


def _varies(function: Term, *places: Term) -> bool:
    """Whether each place is a symbol or a member, and all have curves of one length or none has."""
    lengths = {len(place.args) if place.op == "path" else 0 for place in places}
    return len(lengths) == 1 and all(has_matrices(owner(point_of(place))) for place in places)


def _lowered_form(name: str, word: str, define: Rule | None = None) -> Op:
    def text(binder: Term, *places: Term) -> str:
        return f"{word}(<0{'.1' * len(places)}>, {listed_places(places)})"

    return statement(name, f"binders {PLACES}", text, internal=True, fits=_of_function, define=define)


def _written_form(name: str, define: Rule) -> Op:
    def text(function: Term, *places: Term) -> str:
        orders = range(1, len(places[0].args)) if places[0].op == "path" else ()
        rows = [listed_places(places, part=f".{k}") for k in orders]
        curve = "" if not rows else f", witness={rows[0]}" if len(rows) == 1 else f", witness=[{', '.join(rows)}]"
        return f"{name}(<0>, {listed_places(places)}{curve})"

    return statement(name, f"matrix {PLACES}", text, written=_varies, fits=_of_function, define=define, lowered=True)


def _of_bound(op: Op) -> Rule:
    return lambda function, *places: op(_bound(function, *places), *places)


path = Op(
    "path",
    "matrix|collection matrix|collection*",
    "<0:a>",
    sort="path",
    written=lambda point, *terms: all(is_value_for(point, term) for term in terms),
    shape=like_first,
    fits=lambda point, *terms: [pair for term in terms for pair in fits_as_value(point, term)],
)
"""A variable, and then the coefficients of t, t ** 2, ... in a curve from it that is worth trying."""
least_nearby = _lowered_form("least_nearby", "local_minimum")
greatest_nearby = _lowered_form("greatest_nearby", "local_maximum")
no_extremum = _lowered_form("no_extremum", "no_local_extremum")
least_anywhere = _lowered_form("least_anywhere", "global_minimum", _no_lower_point)
critical = _written_form("critical", _stationary)
local_minimum = _written_form("local_minimum", _of_bound(least_nearby))
local_maximum = _written_form("local_maximum", _of_bound(greatest_nearby))
global_minimum = _written_form("global_minimum", _of_bound(least_anywhere))
saddle = _written_form("saddle", lambda *args: and_(critical(*args), _of_bound(no_extremum)(*args)))
