"""Inverses, determinants, ranks and integer powers."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from math import comb
from typing import Any

from proofcheck.core.meaning.algebra import inv
from proofcheck.core.meaning.arithmetic import eye, inner, matmul
from proofcheck.core.signature import rows
from proofcheck.core.terms import Term, node
from proofcheck.numbers.system import System, Unable, largest
from proofcheck.numbers.values import Array, Value
from proofcheck.ops.registry import Evaluation, implement
from proofcheck.ops.spellings import Spelling, called, is_matrix

LARGEST_EXPONENT = 100_000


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


implement(
    "rank",
    reads=called("rk"),
    value=lambda system, a: system.integers(system.rank(a))[:, None, None],
    numpy="np.linalg.matrix_rank(<0:L>, tol=TOL)",
)
implement("full_rank", r"r;<0:s> \text{ has full rank}")
implement("invertible", r"r;<0:s> \text{ is invertible}")
implement(
    "inv",
    "e;<0:a>^{-1}",
    value=lambda system, a: system.solve(a, system.eye(a.shape[1])),
    magnitude=_inverse_magnitude,
    numpy="np.linalg.inv(<0:L>)",
)
implement(
    "pinv",
    "e;<0:a>^{+}",
    reads=[r"<0>^\dagger"],
    value=lambda system, a: system.pinv(a),
    magnitude=_inverse_magnitude,
    numpy="""def pinv(a):
    return np.linalg.pinv(np.where(abs(a) > TOL, a, 0), rcond=TOL)""",
)
implement(
    "det",
    r"\det\left(<0>\right)",
    reads=[Spelling("|<0>|", is_matrix)],
    value=lambda system, a: system.det(a),
    magnitude=_det_magnitude,
    numpy="np.linalg.det(<0:L>)",
)
implement(
    "adjugate",
    r"\operatorname{adj}\left(<0>\right)",
    value=_adjugate_slope,
    loops=lambda a, *directions: [rows(a)] * (1 + len(directions)),
    magnitude=lambda result, *values: largest(result) + sum(value.scale for value in values) ** (result.shape[1] - 1),
    numpy="""def adjugate(a, *directions):
    if directions:  # its derivative, by Cauchy's formula
        circle = np.exp(2j * np.pi * np.arange(len(a) + 1) / (len(a) + 1))
        slope = sum(adjugate(a + z * directions[0], *directions[1:]) / z for z in circle) / len(circle)
        return slope if np.iscomplexobj(a) else slope.real
    minors = [[np.delete(np.delete(a, i, 0), j, 1) for i in range(len(a))] for j in range(len(a))]
    return np.linalg.det(np.array(minors)) * (-1) ** np.indices(a.shape).sum(axis=0)""",
)
implement("power", "e;<0:a>^{<1>}", evaluate=_power, numpy="np.linalg.matrix_power(<0:L>, <1>)")
implement("root_power", "e;<0:a>^{<1>/2}")
