"""A quadratic inequality for all pairs of points, such as monotonicity, for a function of one variable.

Between two points, a slope changes by c * d and a value by the tangent plus k * d ** 2 / 2, where d is the step and
both c and k lie between the bounds on the curvature. An inequality that is concave in those changes holds if it does
at the bounds.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import product

from proofcheck.core.meaning.arithmetic import inner
from proofcheck.core.meaning.functions import call, gradient_of
from proofcheck.core.meaning.logic import eq, every, for_all, le
from proofcheck.core.signature import columns, is_scalar, rows, shape
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, Term, bind, rewrite, subterms
from proofcheck.semantics.goal import speaks_of_functions
from proofcheck.semantics.models.model import SEPARATOR, Model, Unfit
from proofcheck.semantics.models.quadratic import by_coefficients, quantified_matrices, without_lengths


def by_secants(statement: Term, model_of: Callable[[Term], Model]) -> Term:
    """For a lowered "for all" that mentions one unknown function, a statement that implies it. Raises `Unfit`."""
    points, body = quantified_matrices(statement)
    functions = [part for part in subterms(body) if part.op in ("function", "nth_function")]
    if len(points) != 2 or len(functions) != 1 or body.op not in ("le", "ge") or functions[0].free & {*points}:
        raise Unfit("it is no inequality for one function at two points")
    (x, y), (function,) = points, functions
    if shape(x) != shape(y) or not (is_scalar(function) or shape(function) == shape(x)):
        raise Unfit("its values are not shaped like its points")
    operator = gradient_of(function, 1) if is_scalar(function) else function
    slope, turn, more_turn = (var(SEPARATOR + name, *shape(x)) for name in ("slope", "turn", "more turn"))
    value, rise, more_rise = (var(SEPARATOR + name, ONE, ONE) for name in ("value", "rise", "more rise"))
    low, high = body.args if body.op == "le" else body.args[::-1]
    signs, low, high = without_lengths(low, high, {x, y})

    def gap(turned: Term, risen: Term) -> Term:
        known = {call(function, y): value, call(function, x): value + inner(slope, x - y) + risen}
        known |= {call(operator, y): slope, call(operator, x): slope + turned}
        return rewrite(high - low, lambda part: known.get(part, part))

    bounds = model_of(function).secant_bounds()
    corners = product([bound.value for bound in bounds], repeat=2)
    wanted = [le(0, gap(c * (x - y), (k / 2) * inner(x - y, x - y))) for c, k in corners]
    wanted.append(
        le(gap(turn + more_turn, rise + more_rise) + gap(turn - more_turn, rise - more_rise), 2 * gap(turn, rise))
    )
    variables = (x, y, slope, value, turn, more_turn, rise, more_rise)
    found = [_for_all_values(each, variables) for each in dict.fromkeys(wanted)]
    if any(map(speaks_of_functions, (*signs, *found))):
        raise Unfit("it looks at the function in further points")
    conditions = [condition for bound in bounds for condition in bound.conditions]
    return every([eq(canonical(rows(x) * columns(x)), ONE), *signs, *conditions, *found])


def _for_all_values(statement: Term, variables: tuple[Term, ...]) -> Term:
    quantified = [variable for variable in variables if variable in statement.free]
    whole = reduce(lambda body, variable: for_all(bind(variable, body)), quantified, statement)
    found = by_coefficients(whole) if quantified else statement
    if found is None:
        raise Unfit("it is not quadratic")
    return found
