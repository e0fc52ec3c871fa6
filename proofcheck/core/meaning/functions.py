"""Unknown functions, their derivatives and classes, and convex sets.

A term of the sort `function` is finite on the whole space, and its `shape` is that of its values. In the kernel, the
derivative of a function that is not continuously differentiable everywhere is 0, and so is an undefined `prox`.
"""

from functools import partial
from typing import Any

from proofcheck.core.conditions import AT_ZERO
from proofcheck.core.elaboration import Need, conditions, translated
from proofcheck.core.kernel.formulas import all_of
from proofcheck.core.meaning.arithmetic import entry_by_entry, hadamard, inner
from proofcheck.core.meaning.entrywise import fro
from proofcheck.core.meaning.logic import and_, eq, for_all, gt, implies, le, statement
from proofcheck.core.meaning.structure import unvec, vec
from proofcheck.core.printing import places
from proofcheck.core.signature import Op, Shape, Unsupported, between, columns, is_scalar, like_first, lower, rows
from proofcheck.core.signature import scalars, shape
from proofcheck.core.symbols import KINDS, Kind, paired, var
from proofcheck.core.terms import ONE, ZERO, Term, apart, bind, fresh, node, substitute, subterms

MOST_ARGUMENTS = 8
CLASSES = ("convex", "strongly_convex", "smooth", "lipschitz")
"""The statements that reach the kernel whole. Its axiom `definition` opens them."""
_DERIVATIVES = ("gradient_of", "jacobian_of")
_MISFIT = (ZERO, ONE)


class Function(Kind):
    """`function(rows, columns, ...)`: the shape of its values, and then that of each argument."""

    name, declared, takes, sort, has_model = "function", "Function", "size size size size size,size*", "function", True

    def shape(self, *args: Term) -> Shape:
        return args[0], args[1]

    def sides(self, symbol: Term) -> tuple[Term, ...]:
        return symbol.args

    def declaration(self, symbol: Term) -> str:
        start = len(symbol.args) % 2
        arguments = "".join(f", (<{place}>, <{place + 1}>)" for place in range(start + 2, len(symbol.args), 2))
        return f"{arguments}, out=(<{start}>, <{start + 1}>){', count=<0>' if start else ''}"

    def fits(self, symbol: Term, value: Term) -> list[tuple[Term, Term]]:
        return paired(symbol.args, tuple(side for sides in (shape(value), *argument_shapes(value)) for side in sides))


class Functions(Function):
    """`functions(count, ...)`: functions with the same shapes, numbered from 1."""

    name, takes, sort = "functions", f"size {Function.takes}", "functions"
    fits = Kind.fits

    def shape(self, *args: Term) -> Shape:
        return args[1], args[2]


class ConvexSet(Kind):
    """`set(rows, columns)`: a closed convex set of matrices of that shape, which is not empty."""

    name, declared, takes, sort, has_model = "set", "ConvexSet", "size size", "set", True

    def sides(self, symbol: Term) -> tuple[Term, ...]:
        return symbol.args


def argument_shapes(function: Term) -> list[Shape]:
    """For a term of the sort `function`. One that is made from another takes what that one takes."""
    if function.op == "function_of":
        return [shape(function.args[0].args[0])]
    if function.op not in KINDS:
        return argument_shapes(function.args[0])
    sides = function.args[len(function.args) % 2 + 2 :]
    return list(zip(sides[::2], sides[1::2], strict=True))


def point_like(function: Term, name: str, *avoid: Term) -> Term:
    """A new symbol at which a function of one argument can be called."""
    return fresh(var(name, *argument_shapes(function)[0]), function, *avoid)


def _takes(function: Term, *points: Term) -> list[tuple[Term, Term]]:
    """The sizes that must be equal for the function to take these arguments."""
    wanted = argument_shapes(function)
    if len(wanted) != len(points):
        return [_MISFIT]
    return [pair for sides, point in zip(wanted, points, strict=True) for pair in zip(sides, shape(point), strict=True)]


def _of_one_argument(function: Term) -> list[tuple[Term, Term]]:
    return [] if len(argument_shapes(function)) == 1 else [_MISFIT]


# Derivatives.


def _varied(function: Term, place: Term) -> Shape:
    """The shape of the argument in that place, which counts from 1."""
    shapes = argument_shapes(function)
    return shapes[int(place.data) - 1] if place.data in range(1, len(shapes) + 1) else (ZERO, ZERO)


def _has_place(function: Term, place: Term) -> list[tuple[Term, Term]]:
    return [] if place.data in range(1, len(argument_shapes(function)) + 1) else [_MISFIT]


def _call_change(place: int, change: Term, function: Term, *points: Term) -> Term:
    """The chain rule, in one argument."""
    if is_scalar(function):
        return inner(call(gradient_of(function, place), *points), change)
    stacked = call(jacobian_of(function, place), *points) @ (change if columns(change) is ONE else vec(change))
    return stacked if columns(function) is ONE else unvec(stacked, *shape(function))


def _derivative_text(word: str, function: Term, place: Term) -> str:
    if len(argument_shapes(function)) > 1:
        return f"<0:a>.{word}_in(<1>)"
    if word == "jacobian" and function.op == "gradient_of":
        return "<0.0:a>.hessian"
    return "<0:a>.prime" if word == "grad" and _varied(function, place) == (ONE, ONE) else f"<0:a>.{word}"


def _derivative(name: str, word: str, **rules: Any) -> Op:
    text = partial(_derivative_text, word)
    return Op(name, "function number", text, "function", domain=lambda f, place: [differentiable(f)], **rules)


# Functions that are written out.


def value_at(function: Term, *points: Term) -> Term:
    """The value of a lowered function at lowered points. One that is written out is opened, and differentiated."""
    derivatives, base = [], function
    while base.op in _DERIVATIVES:
        derivatives.append(base.op)
        base = base.args[0]
    if base.op != "function_of" or len(points) != 1:
        return call(function, *points)
    x, value = apart(base.args[0], *points)
    for op in reversed(derivatives):
        value = lower(node("grad" if op == "gradient_of" else "jacobian", value, x))
    return substitute(value, {x: points[0]})


def _on_entries(function: Term, matrix: Term) -> Term:
    function, matrix = lower(function), lower(matrix)
    if any(part.op == "function_of" for part in subterms(function)):
        return entry_by_entry(lambda entry: value_at(function, entry), matrix, avoid=(function,))
    return call_on_entries(function, matrix)


def _gradient_facts(function: Term) -> list[Term]:
    """If the derivative rules meet no kink and are defined everywhere, they give the gradient, and it is continuous."""
    x = point_like(function, "x")
    try:
        closed = value_at(gradient_of(function, 1), x) if is_scalar(function) else None
    except Unsupported:
        return []
    if closed is None or any(part.op in (*AT_ZERO, "exchanged") for part in subterms(closed)):
        return []
    kernel_function, needed = translated(function), conditions(closed, Need.SUFFICIENT)
    equation = eq(call(gradient_of(kernel_function, 1), x), translated(closed))
    fact = all_of(differentiable(kernel_function), for_all(bind(x, equation)))
    return [implies(for_all(bind(x, all_of(*needed))), fact) if needed else fact]


def _call_text(function: Term, *points: Term) -> str:
    return f"<0:a>({places(node('call', function, *points), 1)})"


function_of = Op(
    "function_of", "var:matrix", "function_of(<0.0>, <0.1>)", "function", shape=like_first, facts=_gradient_facts
)
nth_function = Op(
    "nth_function",
    "functions size",
    "<0>[<1>]",
    "function",
    shape=like_first,
    requires=lambda functions, position: between(1, position, functions.args[0]),
)
gradient_of = _derivative("gradient_of", "grad", shape=_varied, fits=lambda f, place: scalars(f) + _has_place(f, place))
"""Of a function with scalar values, in its argument at that place."""
jacobian_of = _derivative(
    "jacobian_of",
    "jacobian",
    shape=lambda f, place: (rows(f) * columns(f), Term.__mul__(*_varied(f, place))),
    fits=_has_place,
)
applied = Op(
    "applied",
    "function matrix matrix*",
    _call_text,
    shape=like_first,
    fits=_takes,
    order=lambda function, *points: sum(part.op in _DERIVATIVES for part in subterms(function)),
    define=lambda function, *points: value_at(lower(function), *map(lower, points)),
    lowered=True,
)
"""`f(x)` as it is written."""
call = Op(
    "call",
    "function matrix matrix*",
    _call_text,
    internal=True,
    shape=like_first,
    fits=_takes,
    derivative={place: partial(_call_change, place) for place in range(1, 1 + MOST_ARGUMENTS)},
)
applied_on_entries = Op(
    "applied_on_entries",
    "function matrix",
    _call_text,
    shape=lambda function, matrix: shape(matrix),
    fits=lambda function, matrix: scalars(function) + _takes(function, ONE),
    order=applied.order,
    define=_on_entries,
    lowered=True,
)
call_on_entries = Op(
    "call_on_entries",
    "function matrix",
    _call_text,
    internal=True,
    shape=applied_on_entries.shape,
    fits=applied_on_entries.fits,
    in_entries=lambda function, matrix: entry_by_entry(partial(call, function), matrix, avoid=(function,)),
    derivative={1: lambda change, f, matrix: hadamard(call_on_entries(gradient_of(f, 1), matrix), change)},
)


# Classes. The definitions of those in `CLASSES` use the kernel's words alone.


def _at_two_points(function: Term, body: Any, *avoid: Term) -> Term:
    x = point_like(function, "x", *avoid)
    y = point_like(function, "y", x, *avoid)
    return for_all(bind(x, for_all(bind(y, body(x, y)))))


def _below_chords(function: Term, modulus: Term) -> Term:
    """That the function lies below each chord, by as much as modulus / 2 times a squared norm does."""

    def body(x: Term, y: Term) -> Term:
        share = fresh(var("theta", ONE, ONE), function, modulus, x, y)
        chord = share * call(function, x) + (1 - share) * call(function, y)
        if modulus is not ZERO:
            chord -= (modulus / 2 * share * (1 - share)) * inner(x - y, x - y)
        below = le(call(function, share * x + (1 - share) * y), chord)
        return for_all(bind(share, implies(and_(le(0, share), le(share, 1)), below)))

    return _at_two_points(function, body, modulus)


def _lipschitz(function: Term, constant: Term) -> Term:
    def body(x: Term, y: Term) -> Term:
        return le(fro(call(function, x) - call(function, y)), constant * fro(x - y))

    return _at_two_points(function, body, constant)


def _concave(function: Term) -> Term:
    x = point_like(function, "x")
    return convex(function_of(bind(x, -value_at(function, x))))


def _subgradient(slope: Term, function: Term, x: Term) -> Term:
    y = point_like(function, "y", slope, x)
    return for_all(bind(y, le(value_at(function, x) + inner(slope, y - x), value_at(function, y))))


def _minimizer(x: Term, function: Term, *over: Term) -> Term:
    y = point_like(function, "y", x, *over)
    lowest = le(value_at(function, x), value_at(function, y))
    if not over:
        return for_all(bind(y, lowest))
    return and_(contains(over[0], x), for_all(bind(y, implies(contains(over[0], y), lowest))))


def _real_function(function: Term, *constants: Term) -> list[tuple[Term, Term]]:
    return _of_one_argument(function) + scalars(function, *constants)


def _in_space(convex_set: Term, x: Term) -> list[tuple[Term, Term]]:
    return list(zip(convex_set.args, shape(x), strict=True))


def _class(name: str, takes: str, **rules: Any) -> Op:
    return statement(name, takes, primitive=True, **{"fits": _real_function, **rules})


differentiable = statement("differentiable", "function", "r;<0:a> is continuously differentiable", internal=True)
convex = _class("convex", "function", define=lambda f: _below_chords(f, ZERO))
strongly_convex = _class(
    "strongly_convex", "function matrix", define=lambda f, mu: and_(le(0, mu), _below_chords(f, mu))
)
smooth = _class(
    "smooth", "function matrix", define=lambda f, L: and_(differentiable(f), _lipschitz(gradient_of(f, 1), L))
)
lipschitz = _class(
    "lipschitz", "function matrix", fits=lambda f, G: _of_one_argument(f) + scalars(G), define=_lipschitz
)
concave = statement("concave", "function", fits=_real_function, define=_concave)
subgradient = statement(
    "subgradient",
    "matrix function matrix",
    fits=lambda slope, f, x: scalars(f) + _takes(f, slope) + _takes(f, x),
    define=_subgradient,
)
minimizer = statement("minimizer", "matrix function", fits=lambda x, f: scalars(f) + _takes(f, x), define=_minimizer)
minimizer_over = statement(
    "minimizer_over",
    "matrix function set",
    "minimizer(<0>, <1>, over=<2>)",
    fits=lambda x, f, convex_set: scalars(f) + _takes(f, x) + _in_space(convex_set, x),
    define=_minimizer,
)
project = Op("project", "set matrix", "<0>.project(<1>)", shape=lambda convex_set, x: shape(x), fits=_in_space)
contains = statement(
    "contains", "set matrix", "<0>.contains(<1>)", fits=_in_space, define=lambda C, x: eq(project(C, x), x)
)
prox = Op(
    "prox",
    "function matrix matrix",
    shape=lambda h, x, step: shape(x),
    fits=lambda h, x, step: scalars(h, step) + _takes(h, x),
    requires=lambda h, x, step: [convex(h)],
    domain=lambda h, x, step: [gt(step, 0)],
)
some_subgradient = Op(
    "some_subgradient",
    "function matrix",
    internal=True,
    shape=lambda f, x: shape(x),
    fits=lambda f, x: scalars(f) + _takes(f, x),
)
"""The shortest subgradient of a convex function at a point, and 0 for any other function. Only proofs have it."""
