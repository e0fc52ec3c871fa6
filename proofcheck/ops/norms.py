"""Norms."""

from __future__ import annotations

from proofcheck.core.signature import columns
from proofcheck.core.terms import ONE
from proofcheck.numbers.system import System
from proofcheck.numbers.values import Array
from proofcheck.ops.entrywise import extreme
from proofcheck.ops.registry import implement, summed


def _largest_column(system: System, a: Array) -> Array:
    sums = system.function("abs", a).sum(axis=1, keepdims=True)
    while sums.shape[2] > 1:
        half = (sums.shape[2] + 1) // 2
        sums = extreme(1, system, sums[:, :, :half], sums[:, :, -half:])
    return sums


def _bars(subscript: str) -> str:
    return rf"\left\|<0>\right\|{subscript}"


implement("fro", lambda a: _bars("" if columns(a) is ONE else "_F"), numpy="np.linalg.norm(<0>)")
implement("norm_1", _bars("_1"), value=_largest_column, numpy="np.linalg.norm(<0:L>, 1)")
implement("norm_inf", _bars(r"_\infty"))
implement("norm_2", _bars("_2"))
implement(
    "norm_nuclear",
    _bars("_*"),
    irrational=True,
    value=lambda system, a: system.singular_values(a).sum(axis=1, keepdims=True),
    magnitude=summed,
    numpy='np.linalg.norm(<0:L>, "nuc")',
)
