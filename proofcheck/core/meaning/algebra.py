"""Inverses, determinants, ranks and integer powers."""

from functools import reduce

from proofcheck.core.meaning.arithmetic import eye, inner, zeros_like
from proofcheck.core.meaning.indexed import over, sum_
from proofcheck.core.meaning.logic import cases, eq, ge, implies, lt, ne, statement, where
from proofcheck.core.signature import Kink, Op, alike, columns, flipped, is_scalar, like_first, rough_kink, rows, scalar
from proofcheck.core.signature import shape, square
from proofcheck.core.sizes import canonical, known_nonnegative, settled
from proofcheck.core.terms import ONE, ZERO, Term, node

_LONGEST_WRITTEN_OUT = 8
"""The derivative of a higher power is a sum over an index."""
DIRECTIONS = 7
"""How many directions of a derivative may follow the arguments of a matrix function."""


def least_side(a: Term) -> Term:
    return settled(node("minimum", *shape(a)))


def _pinv_change(change: Term, a: Term) -> Term:
    """Golub and Pereyra's formula, at full rank."""
    p = where(pinv(a), full_rank(a))
    outside_columns, outside_rows = eye(rows(a)) - a @ p, eye(columns(a)) - p @ a
    return -(p @ change @ p) + p @ p.T @ change.T @ outside_columns + outside_rows @ change.T @ p.T @ p


def _natural_power_change(change: Term, base: Term, count: Term) -> Term:
    """For an exponent from 0: each factor in turn changes."""
    if count is ZERO or count is ONE:
        return change if count is ONE else zeros_like(base)
    if is_scalar(base):
        scaled = count * ((base if count.data == 2 else power(base, canonical(count - 1))) * change)
        return scaled if known_nonnegative(count - 1) else cases(eq(count, 0), ZERO, scaled)
    if count.op == "number" and 0 < count.data <= _LONGEST_WRITTEN_OUT:
        words = [[base] * k + [change] + [base] * int(count.data - k - 1) for k in range(int(count.data))]
        return reduce(Term.__add__, [reduce(Term.__matmul__, word) for word in words])
    return sum_(over("j", ONE, count, lambda j: power(base, j - 1) @ change @ power(base, count - j), base, change))


def _power_change(change: Term, a: Term, exponent: Term) -> Term:
    """A negative power is a power of the inverse."""
    if known_nonnegative(exponent):
        return _natural_power_change(change, a, exponent)
    falling = _natural_power_change(-(inv(a) @ change @ inv(a)), inv(a), canonical(-exponent))
    if known_nonnegative(-exponent):
        return falling
    return cases(ge(exponent, 0), _natural_power_change(change, a, exponent), falling)


def _power_domain(a: Term, exponent: Term) -> list[Term]:
    if known_nonnegative(exponent):
        return []
    return [invertible(a) if exponent.op == "number" else implies(lt(exponent, 0), invertible(a))]


def smoothed(term: Term) -> Term:
    """A power of a length, rewritten so that the chain rule does not pass through the kink of the length at 0."""
    if term.op == "mul" and term.args[0] is term.args[1]:
        term = power(term.args[0], 2)
    if term.op != "power" or term.args[1].op != "number" or term.args[1].data < 2:
        return term
    length, exponent = term.args[0], int(term.args[1].data)
    if length.op not in ("fro", "abs") or not is_scalar(length):
        return term
    squared = inner(length.args[0], length.args[0])
    if exponent % 2:
        return root_power(squared, exponent)
    return squared if exponent == 2 else power(squared, exponent // 2)


rank = Op(
    "rank",
    shape=scalar,
    derivative={0: lambda change, a: inner(where(zeros_like(a), full_rank(a)), change)},
    kink=rough_kink,
)
full_rank = statement("full_rank", define=lambda a: eq(rank(a), least_side(a)))
invertible = statement(
    "invertible", fits=square, define=lambda a: ne(a, 0) if is_scalar(a) else eq(rank(a), rows(a)), primitive=True
)
inv = Op(
    "inv",
    shape=like_first,
    fits=square,
    domain=lambda a: [invertible(a)],
    derivative={0: lambda change, a: -(inv(a) @ change @ inv(a))},
)
pinv = Op("pinv", shape=flipped, derivative={0: _pinv_change}, kink=rough_kink)
det = Op("det", shape=scalar, fits=square, derivative={0: lambda change, a: inner(adjugate(a).T, change)})
adjugate = Op(
    "adjugate",
    "matrix matrix*",
    written=lambda a, *directions: not directions,
    shape=like_first,
    fits=lambda a, *directions: square(a) + alike(a, *directions),
    linear=tuple(range(1, 1 + DIRECTIONS)),
    derivative={0: lambda change, *args: adjugate(*args, change)},
    adjoint={
        k: lambda gradient, *args, k=k: adjugate(*args[:k], gradient.T, *args[k + 1 :]).T
        for k in range(1, 1 + DIRECTIONS)
    },
)
"""With further arguments, its derivative in those directions."""
power = Op(
    "power",
    "matrix size",
    "e;<0:a> ** <1:u>",
    shape=like_first,
    fits=square,
    domain=_power_domain,
    derivative={0: _power_change},
)
"""The exponent is a size, of any sign."""
root_power = Op(
    "root_power",
    "matrix number",
    "e;sqrt(<0>) ** <1>",
    internal=True,
    define=lambda a, exponent: power(node("sqrt", a), exponent),
    derivative={0: lambda change, a, exponent: (exponent / 2) * (root_power(a, exponent.data - 2) * change)},
    kink=lambda a, exponent: Kink.EVEN if exponent is ONE else None,
)
"""An odd power of the root of a sum of squares."""
