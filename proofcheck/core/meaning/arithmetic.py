"""Sums, products, quotients, transposes and constant matrices."""

from collections.abc import Callable

from proofcheck.core.signature import Op, alike, between, columns, flipped, is_scalar, like_first, rows, scalar, scalars
from proofcheck.core.signature import shape, square
from proofcheck.core.symbols import index
from proofcheck.core.terms import ONE, ZERO, Term, bind, names_in, node, unused


def zeros_like(term: Term) -> Term:
    return ZERO if is_scalar(term) else zeros(*shape(term))


def ones_like(term: Term) -> Term:
    return ONE if is_scalar(term) else ones(*shape(term))


def is_zero(term: Term) -> bool:
    return term is ZERO or term.op == "zeros"


def total(terms: list[Term]) -> Term:
    return terms[0] if len(terms) == 1 else add(*terms)


def summed_over(sizes: tuple[Term, ...], summand: Callable[..., Term], *avoid: Term) -> Term:
    """The sum over one index from 1 to each size. The indices are free in none of the terms to avoid."""
    names = unused("%", names_in(*sizes, *avoid))
    indices = [index(next(names), ONE, size) for size in sizes]
    term = summand(*indices)
    for position in reversed(indices):
        term = node("sum", bind(position, term))
    return term


def basis(position: Term) -> Term:
    """The basis vector at an index that runs from 1 to its length."""
    return unit(position.args[1], position)


def at(matrix: Term, i: Term, j: Term) -> Term:
    """The entry at two such indices."""
    return basis(i).T @ matrix @ basis(j)


def entry_by_entry(function: Callable[..., Term], *matrices: Term, avoid: tuple[Term, ...] = ()) -> Term:
    """The matrix of a function of the scalars that stand at one place in each of the matrices."""

    def summand(i: Term, j: Term) -> Term:
        return function(*[at(matrix, i, j) for matrix in matrices]) * (basis(i) @ basis(j).T)

    return summed_over(shape(matrices[0]), summand, *matrices, *avoid)


def summands_notation(first: Term, *others: Term) -> str:
    """Shows `a + -b` as `a - b`."""

    def signed(place: int, term: Term) -> str:
        if term.op == "number" and term.data < 0:
            return f" - {-term.data}"
        return f" - <{place}.0:p>" if term.op == "neg" else f" + <{place}:p>"

    return "s;<0:s>" + "".join(signed(place, term) for place, term in enumerate(others, 1))


Op("number", "", shape=scalar)
pi = Op("pi", "", "pi", shape=scalar)
add = Op(
    "add",
    "matrix matrix*",
    summands_notation,
    shape=like_first,
    fits=alike,
    additive=True,
    adjoint=lambda position, gradient, *args: gradient,
)
neg = Op("neg", "matrix", "u;-<0:u>", shape=like_first, linear=(0,), adjoint={0: lambda gradient, a: -gradient})
mul = Op(
    "mul",
    "matrix matrix",
    "p;<0:p> * <1:u>",
    shape=lambda factor, a: shape(a),
    fits=lambda factor, a: scalars(factor),
    linear=(0, 1),
    adjoint={0: lambda gradient, factor, a: inner(gradient, a), 1: lambda gradient, factor, a: factor * gradient},
)
div = Op(
    "div",
    "matrix matrix",
    "p;<0:p> / <1:u>",
    shape=like_first,
    fits=lambda a, divisor: scalars(divisor),
    domain=lambda a, divisor: [] if divisor.op == "number" and divisor.data else [node("ne", divisor, ZERO)],
    in_entries=lambda a, divisor: node("inv", divisor) * a,
    linear=(0,),
    derivative={1: lambda change, a, divisor: -(change * (a / divisor / divisor))},
    adjoint={0: lambda gradient, a, divisor: gradient / divisor},
)
matmul = Op(
    "matmul",
    "matrix matrix",
    "p;<0:p> @ <1:u>",
    shape=lambda a, b: (rows(a), columns(b)),
    fits=lambda a, b: [(columns(a), rows(b))],
    linear=(0, 1),
    adjoint={0: lambda gradient, a, b: gradient @ b.T, 1: lambda gradient, a, b: a.T @ gradient},
)
transpose = Op(
    "transpose", "matrix", "<0:a>.T", shape=flipped, linear=(0,), adjoint={0: lambda gradient, a: gradient.T}
)
hadamard = Op(
    "hadamard",
    "matrix matrix",
    shape=like_first,
    fits=alike,
    in_entries=lambda a, b: entry_by_entry(mul, a, b),
    linear=(0, 1),
    adjoint={0: lambda gradient, a, b: hadamard(gradient, b), 1: lambda gradient, a, b: hadamard(a, gradient)},
)
trace = Op("trace", shape=scalar, fits=square, linear=(0,), adjoint={0: lambda gradient, a: gradient * eye(rows(a))})
inner = Op(
    "inner",
    "matrix matrix",
    shape=scalar,
    fits=alike,
    define=lambda a, b: trace(a.T @ b),
    primitive=True,
    linear=(0, 1),
    adjoint={0: lambda gradient, a, b: gradient * b, 1: lambda gradient, a, b: gradient * a},
)


def as_given(height: Term, width: Term) -> tuple[Term, Term]:
    return height, width


def not_negative(*sizes: Term) -> list[Term]:
    return [comparison for size in sizes for comparison in between(0, size)]


eye = Op("eye", "size", shape=lambda size: (size, size), requires=not_negative)
zeros = Op("zeros", "size size", shape=as_given, requires=not_negative)
ones = Op(
    "ones",
    "size size",
    shape=as_given,
    requires=not_negative,
    in_entries=lambda *sides: summed_over(sides, lambda i, j: basis(i) @ basis(j).T),
)
unit = Op(
    "unit",
    "size size",
    shape=lambda size, position: (size, ONE),
    requires=lambda size, position: between(1, position, size),
)
