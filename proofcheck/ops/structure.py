"""Operations that move entries: entries, blocks, vec, diagonals and Kronecker products."""

from __future__ import annotations

import numpy as np

from proofcheck.core.meaning.structure import grid, listed
from proofcheck.core.signature import columns
from proofcheck.core.terms import ONE
from proofcheck.numbers.system import System, transposed
from proofcheck.numbers.values import Array
from proofcheck.ops.registry import carried, implement, scaled, summed
from proofcheck.ops.spellings import Spelling, called, is_column


def joined(arrays: list[Array] | tuple[Array, ...], axis: int) -> Array:
    count = max(map(len, arrays))
    return np.concatenate([array if len(array) == count else array.repeat(count, 0) for array in arrays], axis=axis)


def stacked_columns(system: System, a: Array) -> Array:
    return transposed(a).reshape(len(a), -1, 1)


def unstacked(system: System, x: Array, height: int, width: int) -> Array:
    return transposed(x.reshape(len(x), width, height))


def kronecker(system: System, a: Array, b: Array) -> Array:
    product = a[:, :, None, :, None] * b[:, None, :, None, :]
    return product.reshape(len(product), a.shape[1] * b.shape[1], a.shape[2] * b.shape[2])


def _diag(system: System, x: Array) -> Array:
    size = x.shape[1]
    result = system.full(size, size).repeat(len(x), axis=0)
    result[:, range(size), range(size)] = x[:, :, 0]
    return result


def _commutation(system: System, height: int, width: int) -> Array:
    order = np.arange(height * width).reshape(width, height).T.ravel()
    return system.eye(height * width)[:, order]


implement(
    "entry",
    lambda a, i, j: "<0:a>_{<1>}" if columns(a) is ONE and j is ONE else "<0:a>_{<1>,<2>}",
    sizes=(1, 2),
    value=lambda system, a, i, j: a[:, i - 1 : i, j - 1 : j],
    magnitude=carried,
    numpy="<0:A>[<1:s> - 1, <2:s> - 1]",
)
implement(
    "beside",
    lambda *parts: rf"\begin{{bmatrix}} {listed(' & ', *parts)} \end{{bmatrix}}",
    value=lambda system, *parts: joined(parts, 2),
    magnitude=summed,
    numpy=lambda *parts: f"np.hstack([{', '.join(f'<{k}:L>' for k in range(len(parts)))}])",
)
implement(
    "above",
    lambda *lines: r"\begin{bmatrix} " + grid(" & ", r" \\ ", lines) + r" \end{bmatrix}",
    value=lambda system, *parts: joined(parts, 1),
    magnitude=summed,
    numpy=lambda *parts: f"np.vstack([{', '.join(f'<{k}:L>' for k in range(len(parts)))}])",
)
implement(
    "rows",
    r"<0:a>_{<1>:<2>,\,:}",
    sizes=(1, 2),
    value=lambda system, a, first, last: a[:, first - 1 : last],
    magnitude=carried,
    numpy="<0:A>[<1:s> - 1 : <2>]",
)
implement("columns", r"<0:a>_{:,\,<1>:<2>}")
implement("vec", value=stacked_columns, magnitude=carried, numpy='<0:A>.reshape(-1, 1, order="F")')
implement(
    "unvec",
    r"\operatorname{vec}^{-1}_{<1> \times <2>}\left(<0>\right)",
    sizes=(1, 2),
    value=unstacked,
    magnitude=carried,
    numpy='<0:A>.reshape(<1>, <2>, order="F")',
)
implement(
    "diag",
    reads=[Spelling(r"\operatorname{diag}(<0>)", is_column)],
    value=_diag,
    magnitude=carried,
    numpy="np.diagflat(<0:L>)",
)
implement(
    "diagonal",
    reads=called("diag"),
    value=lambda system, a: a.diagonal(axis1=1, axis2=2)[:, :, None],
    magnitude=carried,
    numpy="np.diag(<0:L>)[:, None]",
)
implement("kron", r"s;<0:u> \otimes <1:u>", value=kronecker, magnitude=scaled, numpy="np.kron(<0:L>, <1:L>)")
implement(
    "commutation",
    "K_{<0>,<1>}",
    sizes=(0, 1),
    value=_commutation,
    numpy="np.eye(<0:p> * <1:u>)[np.arange(<0:p> * <1:u>).reshape(<1>, <0>).T.ravel()]",
)
