"""Norms."""

from __future__ import annotations

from proofcheck.core.signature import columns
from proofcheck.core.terms import ONE
from proofcheck.numbers.system import System
from proofcheck.numbers.values import Array
from proofcheck.ops.entrywise import extreme
from proofcheck.ops.registry import implement, summed
from proofcheck.ops.spellings import Spelling, is_column, is_matrix, is_vector


def _largest_column(system: System, a: Array) -> Array:
    sums = system.function("abs", a).sum(axis=1, keepdims=True)
    while sums.shape[2] > 1:
        half = (sums.shape[2] + 1) // 2
        sums = extreme(1, system, sums[:, :, :half], sums[:, :, -half:])
    return sums


def _bars(subscript: str) -> str:
    return rf"\left\|<0>\right\|{subscript}"


implement(
    "fro",
    lambda a: _bars("" if columns(a) is ONE else "_F"),
    reads=[
        r"\|<0>\|_F",
        r"\|<0>\|_{\mathrm{Fro}}",
        r"\|<0>\|_{\mathrm{HS}}",
        r"\|<0>\|",
        Spelling(r"\|<0>\|", is_matrix, rank=1),
        Spelling(r"\|<0>\|_2", is_column),
        Spelling(r"\|<0>\|_{\ell_2}", is_column),
        Spelling("|<0>|", is_vector, rank=1),
    ],
    numpy="np.linalg.norm(<0>)",
)
implement("norm_1", _bars("_1"), reads=[r"\|<0>\|_{\ell_1}"], value=_largest_column, numpy="np.linalg.norm(<0:L>, 1)")
implement("norm_inf", _bars(r"_\infty"), reads=[r"\|<0>\|_{\ell_\infty}"])
implement(
    "norm_2",
    _bars("_2"),
    reads=[r"\|<0>\|_{\mathrm{op}}", r"\|<0>\|_{\mathrm{sp}}", r"\|<0>\|_{2 \to 2}", Spelling(r"\|<0>\|", is_matrix)],
)
implement(
    "norm_nuclear",
    _bars("_*"),
    reads=[r"\|<0>\|_\star", r"\|<0>\|_{\mathrm{tr}}", r"\|<0>\|_{\mathrm{nuc}}"],
    irrational=True,
    value=lambda system, a: system.singular_values(a).sum(axis=1, keepdims=True),
    magnitude=summed,
    numpy='np.linalg.norm(<0:L>, "nuc")',
)
