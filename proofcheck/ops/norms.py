"""Norms."""

from __future__ import annotations

from proofcheck.numbers.system import System
from proofcheck.numbers.values import Array
from proofcheck.ops.arithmetic import inner, ones
from proofcheck.ops.entrywise import abs_, maximum, sqrt
from proofcheck.ops.indexed import max_, over, sum_
from proofcheck.ops.registry import Op, columns, rows, scalar, summed
from proofcheck.ops.spectra import least_side, polar, sigma, sigma_max
from proofcheck.ops.structure import entry
from proofcheck.terms import ONE, Term


def _largest_column(a: Term) -> Term:
    sums = ones(1, rows(a)) @ abs_(a)
    return sums if columns(a) is ONE else max_(over("j", ONE, columns(a), lambda j: entry(sums, 1, j), a))


def _largest_column_value(system: System, a: Array) -> Array:
    assert maximum.value
    sums = system.function("abs", a).sum(axis=1, keepdims=True)
    while sums.shape[2] > 1:
        half = (sums.shape[2] + 1) // 2
        sums = maximum.value(system, sums[:, :, :half], sums[:, :, -half:])
    return sums


def _bars(subscript: str) -> str:
    return rf"\left\|<0>\right\|{subscript}"


fro = Op(
    "fro",
    lambda a: "norm(<0>)" if columns(a) is ONE else "fro(<0>)",
    lambda a: _bars("" if columns(a) is ONE else "_F"),
    shape=scalar,
    define=lambda a: sqrt(inner(a, a)),
    derivative={0: lambda change, a: inner(a, change) / fro(a)},
    numpy="np.linalg.norm(<0>)",
)

norm_1 = Op(
    "norm_1",
    "norm(<0>, 1)",
    _bars("_1"),
    shape=scalar,
    define=_largest_column,
    value=_largest_column_value,
    numpy="np.linalg.norm(<0:L>, 1)",
)
norm_inf = Op("norm_inf", 'norm(<0>, "inf")', _bars(r"_\infty"), define=lambda a: norm_1(a.T))

norm_2 = Op(
    "norm_2",
    "norm(<0>, 2)",
    _bars("_2"),
    define=lambda a: fro(a) if columns(a) is ONE else sigma_max(a),
    lowered=True,
)

norm_nuclear = Op(
    "norm_nuclear",
    'norm(<0>, "nuc")',
    _bars("_*"),
    irrational=True,
    shape=scalar,
    define=lambda a: sum_(over("i", ONE, least_side(a), lambda i: sigma(a, i), a)),
    value=lambda system, a: system.singular_values(a).sum(axis=1, keepdims=True),
    magnitude=summed,
    derivative={0: lambda change, a: inner(polar(a), change)},
    numpy='np.linalg.norm(<0:L>, "nuc")',
)
