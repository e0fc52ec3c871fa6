"""Operations that move entries: entries, blocks, vec, diagonals and Kronecker products."""

from __future__ import annotations

from typing import Any

import numpy as np

from proofcheck.numbers.system import System, transposed
from proofcheck.numbers.values import Array
from proofcheck.ops.arithmetic import total, unit, zeros
from proofcheck.ops.registry import Op, Shape, carried, columns, rows, scalar, scaled, square, summed
from proofcheck.ops.symbols import between
from proofcheck.terms import ONE, ZERO, Term, canonical


def _moving(name: str, **rules: Any) -> Op:
    return Op(name, magnitude=carried, linear=(0,), **rules)


def joined(arrays: list[Array] | tuple[Array, ...], axis: int) -> Array:
    count = max(map(len, arrays))
    return np.concatenate([np.broadcast_to(array, (count, *array.shape[1:])) for array in arrays], axis=axis)


def _span(sizes: list[Term], position: int) -> Shape:
    before = total([ZERO, *sizes[:position]])
    return canonical(before + 1), canonical(before + sizes[position])


def _listed(separator: str, *parts: Term) -> str:
    return separator.join(f"<{k}>" for k in range(len(parts)))


def _grid(cell: str, line: str, lines: tuple[Term, ...]) -> str:
    cells = [
        [f"<{r}.{c}>" for c in range(len(part.args))] if part.op == "beside" else [f"<{r}>"]
        for r, part in enumerate(lines)
    ]
    return line.join(cell.join(row) for row in cells)


def _block_text(*lines: Term) -> str:
    plain = all(cell.op == "number" for line in lines for cell in (line.args or [line]))
    return f"{'constant' if plain else 'block'}([[{_grid(', ', '], [', lines)}]])"


def _kron(system: System, a: Array, b: Array) -> Array:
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


entry = _moving(
    "entry",
    text=lambda a, i, j: "<0:a>[<1>]" if columns(a) is ONE and j is ONE else "<0:a>[<1>, <2>]",
    latex=lambda a, i, j: "<0:a>_{<1>}" if columns(a) is ONE and j is ONE else "<0:a>_{<1>,<2>}",
    shape=scalar,
    requires=lambda a, i, j: between(1, i, rows(a)) + between(1, j, columns(a)),
    define=lambda a, i, j: unit(rows(a), i).T @ a @ unit(columns(a), j),
    sizes=(1, 2),
    value=lambda system, a, i, j: a[:, i - 1 : i, j - 1 : j],
    adjoint={0: lambda gradient, a, i, j: gradient * (unit(rows(a), i) @ unit(columns(a), j).T)},
    numpy="<0:A>[<1:s> - 1, <2:s> - 1]",
)

beside = Op(
    "beside",
    lambda *parts: f"block([[{_listed(', ', *parts)}]])",
    lambda *parts: rf"\begin{{bmatrix}} {_listed(' & ', *parts)} \end{{bmatrix}}",
    shape=lambda *parts: (rows(parts[0]), total([columns(part) for part in parts])),
    fits=lambda *parts: [(rows(parts[0]), rows(part)) for part in parts],
    value=lambda system, *parts: joined(parts, 2),
    magnitude=summed,
    additive=True,
    adjoint=lambda k, gradient, *parts: column_range(gradient, *_span([columns(part) for part in parts], k)),
    numpy=lambda *parts: f"np.hstack([{', '.join(f'<{k}:L>' for k in range(len(parts)))}])",
)

above = Op(
    "above",
    _block_text,
    lambda *lines: r"\begin{bmatrix} " + _grid(" & ", r" \\ ", lines) + r" \end{bmatrix}",
    shape=lambda *parts: (total([rows(part) for part in parts]), columns(parts[0])),
    fits=lambda *parts: [(columns(parts[0]), columns(part)) for part in parts],
    value=lambda system, *parts: joined(parts, 1),
    magnitude=summed,
    additive=True,
    adjoint=lambda k, gradient, *parts: row_range(gradient, *_span([rows(part) for part in parts], k)),
    numpy=lambda *parts: f"np.vstack([{', '.join(f'<{k}:L>' for k in range(len(parts)))}])",
)


def block(*lines: list[Term]) -> Term:
    return above(*[beside(*line) for line in lines])


row_range = _moving(
    "rows",
    latex="<0:a>_{<1>:<2>,\\,:}",
    shape=lambda a, first, last: (last - first + 1, columns(a)),
    requires=lambda a, first, last: between(0, first - 1, last, rows(a)),
    sizes=(1, 2),
    value=lambda system, a, first, last: a[:, first - 1 : last],
    adjoint={
        0: lambda gradient, a, first, last: above(
            zeros(first - 1, columns(a)), gradient, zeros(rows(a) - last, columns(a))
        )
    },
    numpy="<0:A>[<1:s> - 1 : <2>]",
)

column_range = Op(
    "columns",
    latex="<0:a>_{:,\\,<1>:<2>}",
    define=lambda a, first, last: row_range(a.T, first, last).T,
)

vec = _moving(
    "vec",
    shape=lambda a: (rows(a) * columns(a), ONE),
    value=lambda system, a: transposed(a).reshape(len(a), -1, 1),
    adjoint={0: lambda gradient, a: unvec(gradient, rows(a), columns(a))},
    numpy='<0:A>.reshape(-1, 1, order="F")',
)

unvec = _moving(
    "unvec",
    latex=r"\operatorname{vec}^{-1}_{<1> \times <2>}\left(<0>\right)",
    shape=lambda x, height, width: (height, width),
    fits=lambda x, height, width: [(rows(x), height * width), (columns(x), ONE)],
    sizes=(1, 2),
    value=lambda system, x, height, width: transposed(x.reshape(len(x), width, height)),
    adjoint={0: lambda gradient, x, height, width: vec(gradient)},
    numpy='<0:A>.reshape(<1>, <2>, order="F")',
)

diag = _moving(
    "diag",
    shape=lambda x: (rows(x), rows(x)),
    fits=lambda x: [(columns(x), ONE)],
    value=_diag,
    adjoint={0: lambda gradient, x: diagonal(gradient)},
    numpy="np.diagflat(<0:L>)",
)

diagonal = _moving(
    "diagonal",
    shape=lambda a: (rows(a), ONE),
    fits=square,
    value=lambda system, a: a.diagonal(axis1=1, axis2=2)[:, :, None],
    adjoint={0: lambda gradient, a: diag(gradient)},
    numpy="np.diag(<0:L>)[:, None]",
)

kron = Op(
    "kron",
    latex=r"s;<0:u> \otimes <1:u>",
    shape=lambda a, b: (rows(a) * rows(b), columns(a) * columns(b)),
    value=_kron,
    magnitude=scaled,
    linear=(0, 1),
    numpy="np.kron(<0:L>, <1:L>)",
)

commutation = Op(
    "commutation",
    latex="K_{<0>,<1>}",
    shape=lambda height, width: (height * width, height * width),
    requires=lambda height, width: between(0, height) + between(0, width),
    sizes=(0, 1),
    value=_commutation,
    numpy="np.eye(<0:p> * <1:u>)[np.arange(<0:p> * <1:u>).reshape(<1>, <0>).T.ravel()]",
)
