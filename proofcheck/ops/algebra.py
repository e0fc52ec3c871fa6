"""Inverses, determinants, ranks and integer powers."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from math import comb, floor
from typing import Any

from flint import fmpq

from proofcheck.numbers.system import System, Unable, entrywise, largest
from proofcheck.numbers.values import Array, Value
from proofcheck.ops.arithmetic import eye, inner, matmul, zeros_like
from proofcheck.ops.indexed import over, sum_
from proofcheck.ops.logic import cases, implies, where
from proofcheck.ops.registry import (
    Evaluation,
    Op,
    columns,
    flipped,
    is_scalar,
    like_first,
    rows,
    scalar,
    scalars,
    shape,
    square,
)
from proofcheck.ops.relations import eq, ge, lt
from proofcheck.terms import ONE, ZERO, Term, canonical, known_nonnegative, node

LARGEST_EXPONENT = 100_000
_LENGTHS = ("fro", "abs")


def _inverse_magnitude(result: Array, a: Value) -> Any:
    size = largest(result)
    return size * size * a.scale


def _det_magnitude(result: Array, a: Value) -> Any:
    """Hadamard's bound, with the largest entry of each row for its length."""
    return abs(a.data).max(axis=2, initial=0).prod(axis=1)


def _adjugate_slope(system: System, a: Array, *directions: Array) -> Array:
    """The adjugate has degree n - 1, so a forward difference formula on n points is exact."""
    if not directions:
        return system.adjugate_and_det(a)[0]
    degree = a.shape[1] - 1
    weights = [Fraction((-1) ** (k + 1) * comb(degree, k), k) for k in range(1, degree + 1)]
    samples = [
        system.scalar(weight) * _adjugate_slope(system, a + system.scalar(k) * directions[0], *directions[1:])
        for k, weight in enumerate([-sum(weights, Fraction()), *weights])
    ]
    return reduce(lambda first, second: first + second, samples)


def _pinv_change(change: Term, a: Term) -> Term:
    p = where(pinv(a), full_rank(a))
    outside_columns, outside_rows = eye(rows(a)) - a @ p, eye(columns(a)) - p @ a
    return -(p @ change @ p) + p @ p.T @ change.T @ outside_columns + outside_rows @ change.T @ p.T @ p


def _power(evaluate: Evaluation, term: Term) -> Value:
    base, exponent = term.args[0], evaluate.size(term.args[1])
    if abs(exponent) > LARGEST_EXPONENT:
        raise Unable(f"a power above {LARGEST_EXPONENT}")
    if exponent == 0:
        return evaluate(node("after", eye(rows(base)), base))
    if exponent % 2 == 0 and base.op == "fro":
        base, exponent = inner(base.args[0], base.args[0]), exponent // 2
    factor = result = evaluate(base if exponent > 0 else inv(base))
    for bit in f"{abs(exponent):b}"[1:]:
        result = evaluate.apply(term, matmul, [result, result])
        if bit == "1":
            result = evaluate.apply(term, matmul, [result, factor])
    return result


def _power_change(change: Term, a: Term, exponent: Term) -> Term:
    def rising(base: Term, slope: Term, count: Term) -> Term:
        if count is ZERO or count is ONE:
            return slope if count is ONE else zeros_like(base)
        if is_scalar(base):
            scaled = count * ((base if count.data == 2 else power(base, canonical(count - 1))) * slope)
            return scaled if known_nonnegative(count - 1) else cases(eq(count, 0), ZERO, scaled)
        if count.op == "number" and 0 < count.data <= 8:
            factors = [[base] * k + [slope] + [base] * int(count.data - k - 1) for k in range(int(count.data))]
            return reduce(Term.__add__, [reduce(Term.__matmul__, word) for word in factors])

        def summand(j: Term) -> Term:
            return power(base, j - 1) @ slope @ power(base, count - j)

        return sum_(over("j", ONE, count, summand, base, slope))

    if known_nonnegative(exponent):
        return rising(a, change, exponent)
    falling = rising(inv(a), -(inv(a) @ change @ inv(a)), canonical(-exponent))
    return falling if known_nonnegative(-exponent) else cases(ge(exponent, 0), rising(a, change, exponent), falling)


def _power_domain(a: Term, exponent: Term) -> list[Term]:
    if known_nonnegative(exponent):
        return []
    return [invertible(a) if exponent.op == "number" else implies(lt(exponent, 0), invertible(a))]


def _fraction_part(system: System, a: Array) -> Array:
    try:
        return a - system.lift(entrywise(lambda entry: fmpq(floor(entry)), a))
    except (TypeError, ValueError, OverflowError) as error:
        raise Unable("the integer part of an irrational number") from error


def smoothed(term: Term) -> Term:
    """A power of a length, rewritten so that the chain rule does not pass through the kink of the length at 0."""
    if term.op == "mul" and term.args[0] is term.args[1]:
        term = power(term.args[0], 2)
    if term.op != "power" or term.args[1].op != "number" or term.args[1].data < 2:
        return term
    length, exponent = term.args[0], int(term.args[1].data)
    if length.op not in _LENGTHS or not is_scalar(length):
        return term
    squared = inner(length.args[0], length.args[0])
    if exponent % 2:
        return node("root_power", squared, term.args[1])
    return squared if exponent == 2 else power(squared, exponent // 2)


rank = Op(
    "rank",
    shape=scalar,
    value=lambda system, a: system.integers(system.rank(a))[:, None, None],
    derivative={0: lambda change, a: inner(where(zeros_like(a), full_rank(a)), change)},
    numpy="np.linalg.matrix_rank(<0:L>, tol=TOL)",
)

full_rank = Op(
    "full_rank",
    latex=r"r;<0:s> \text{ has full rank}",
    kind="statement",
    define=lambda a: eq(rank(a), canonical(node("minimum", *shape(a)))),
)

invertible = Op(
    "invertible",
    latex=r"r;<0:s> \text{ is invertible}",
    kind="statement",
    fits=square,
    define=lambda a: node("ne", a, ZERO) if is_scalar(a) else eq(rank(a), rows(a)),
)

inv = Op(
    "inv",
    latex="e;<0:a>^{-1}",
    shape=like_first,
    fits=square,
    domain=lambda a: [invertible(a)],
    value=lambda system, a: system.solve(a, system.eye(a.shape[1])),
    magnitude=_inverse_magnitude,
    derivative={0: lambda change, a: -(inv(a) @ change @ inv(a))},
    numpy="np.linalg.inv(<0:L>)",
)

pinv = Op(
    "pinv",
    latex="e;<0:a>^{+}",
    shape=flipped,
    value=lambda system, a: system.pinv(a),
    magnitude=_inverse_magnitude,
    derivative={0: _pinv_change},
    numpy="""def pinv(a):
    return np.linalg.pinv(np.where(abs(a) > TOL, a, 0), rcond=TOL)""",
)

det = Op(
    "det",
    latex=r"\det\left(<0>\right)",
    shape=scalar,
    fits=square,
    value=lambda system, a: system.det(a),
    magnitude=_det_magnitude,
    derivative={0: lambda change, a: inner(adjugate(a).T, change)},
    numpy="np.linalg.det(<0:L>)",
)

_MOST_DIRECTIONS = 8

adjugate = Op(
    "adjugate",
    latex=r"\operatorname{adj}\left(<0>\right)",
    shape=like_first,
    fits=square,
    value=_adjugate_slope,
    loops=lambda a, *directions: [rows(a)] * (1 + len(directions)),
    magnitude=lambda result, *values: largest(result) + sum(value.scale for value in values) ** (result.shape[1] - 1),
    linear=tuple(range(1, _MOST_DIRECTIONS)),
    derivative={0: lambda change, *args: adjugate(*args, change)},
    adjoint={
        k: lambda gradient, *args, k=k: adjugate(*args[:k], gradient.T, *args[k + 1 :]).T
        for k in range(1, _MOST_DIRECTIONS)
    },
    numpy="""def adjugate(a, *directions):
    if directions:  # its derivative, by Cauchy's formula
        circle = np.exp(2j * np.pi * np.arange(len(a) + 1) / (len(a) + 1))
        slope = sum(adjugate(a + z * directions[0], *directions[1:]) / z for z in circle) / len(circle)
        return slope if np.iscomplexobj(a) else slope.real
    minors = [[np.delete(np.delete(a, i, 0), j, 1) for i in range(len(a))] for j in range(len(a))]
    return np.linalg.det(np.array(minors)) * (-1) ** np.indices(a.shape).sum(axis=0)""",
)
"""With further arguments, its derivative in those directions."""

power = Op(
    "power",
    "e;<0:a> ** <1:u>",
    "e;<0:a>^{<1>}",
    shape=like_first,
    fits=square,
    domain=_power_domain,
    evaluate=_power,
    derivative={0: _power_change},
    numpy="np.linalg.matrix_power(<0:L>, <1>)",
)
"""The exponent is a size, of any sign."""

Op(
    "alternating",
    "e;(-1) ** <0:u>",
    "e;(-1)^{<0>}",
    numpy="e;(-1.0) ** np.rint(<0>)",
    shape=scalar,
    fits=scalars,
    domain=lambda exponent: [eq(node("fraction_part", exponent), 0)],
    value=lambda system, exponent: (
        system.scalar(1) - system.scalar(4) * _fraction_part(system, exponent / system.scalar(2))
    ),
)
"""Minus one to a power that is an integer but no size, such as n (n - 1) / 2 or a rank."""

Op("fraction_part", latex=r"\left\{<0>\right\}", numpy="p;<0:p> % 1", shape=like_first, value=_fraction_part)

Op(
    "root_power",
    "e;sqrt(<0>) ** <1>",
    "e;<0:a>^{<1>/2}",
    define=lambda a, exponent: power(node("sqrt", a), exponent),
    derivative={
        0: lambda change, a, exponent: (exponent / 2) * (node("root_power", a, canonical(exponent - 2)) * change)
    },
)
"""An odd power of the root of a sum of squares."""
