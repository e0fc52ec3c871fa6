"""Operations that move entries: entries, blocks, vec, diagonals and Kronecker products."""

from proofcheck.core.meaning.arithmetic import add, at, basis, not_negative, summed_over, total, unit, zeros
from proofcheck.core.meaning.entrywise import is_column
from proofcheck.core.signature import Op, Shape, between, columns, rows, scalar, shape, square
from proofcheck.core.sizes import canonical
from proofcheck.core.terms import ONE, ZERO, Term


def block(*lines: list[Term]) -> Term:
    return above(*[beside(*line) for line in lines])


def _span(sizes: list[Term], position: int) -> Shape:
    """The first and last place that the part at this position takes up."""
    before = total([ZERO, *sizes[:position]])
    return canonical(before + 1), canonical(before + sizes[position])


def listed(separator: str, *parts: Term) -> str:
    """A template that shows each argument."""
    return separator.join(f"<{k}>" for k in range(len(parts)))


def grid(cell: str, line: str, lines: tuple[Term, ...]) -> str:
    """A template that shows each block of each line, with these separators."""
    cells = [
        [f"<{r}.{c}>" for c in range(len(part.args))] if part.op == "beside" else [f"<{r}>"]
        for r, part in enumerate(lines)
    ]
    return line.join(cell.join(row) for row in cells)


def _block_text(*lines: Term) -> str:
    plain = all(cell.op == "number" for line in lines for cell in (line.args or [line]))
    return f"{'constant' if plain else 'block'}([[{grid(', ', '], [', lines)}]])"


def _pair(slow: Term, fast: Term) -> Term:
    """The Kronecker product of the basis vectors at two indices."""
    return unit(slow.args[1] * fast.args[1], digits(slow.args[1], slow, fast.args[1], fast))


def _kron_in_entries(a: Term, b: Term) -> Term:
    def summand(i: Term, j: Term, r: Term, s: Term) -> Term:
        return (at(a, i, j) * at(b, r, s)) * (_pair(i, r) @ _pair(j, s).T)

    return summed_over((*shape(a), *shape(b)), summand, a, b)


def _above_in_entries(*parts: Term) -> Term:
    heights = [rows(part) for part in parts]
    return add(*[slot(add(*heights), add(ZERO, *heights[:k]), heights[k]) @ part for k, part in enumerate(parts)])


digits = Op("digits", "size size size,size*", internal=True, shape=scalar)
"""A position in mixed radix: each base is followed by its digit, which counts from 1."""
slot = Op(
    "slot",
    "size size size",
    internal=True,
    shape=lambda whole, offset, size: (whole, size),
    requires=lambda whole, offset, size: between(0, offset, offset + size, whole),
)
"""That many columns of the identity, after the offset."""

entry = Op(
    "entry",
    "matrix size size",
    lambda a, i, j: "<0:a>[<1>]" if columns(a) is ONE and j is ONE else "<0:a>[<1>, <2>]",
    shape=scalar,
    requires=lambda a, i, j: between(1, i, rows(a)) + between(1, j, columns(a)),
    define=lambda a, i, j: unit(rows(a), i).T @ a @ unit(columns(a), j),
    primitive=True,
    linear=(0,),
    adjoint={0: lambda gradient, a, i, j: gradient * (unit(rows(a), i) @ unit(columns(a), j).T)},
)
beside = Op(
    "beside",
    "matrix matrix*",
    lambda *parts: f"block([[{listed(', ', *parts)}]])",
    shape=lambda *parts: (rows(parts[0]), total([columns(part) for part in parts])),
    fits=lambda *parts: [(rows(parts[0]), rows(part)) for part in parts],
    in_entries=lambda *parts: _above_in_entries(*[part.T for part in parts]).T,
    additive=True,
    adjoint=lambda k, gradient, *parts: column_range(gradient, *_span([columns(part) for part in parts], k)),
)
above = Op(
    "above",
    "matrix matrix*",
    _block_text,
    shape=lambda *parts: (total([rows(part) for part in parts]), columns(parts[0])),
    fits=lambda *parts: [(columns(parts[0]), columns(part)) for part in parts],
    in_entries=_above_in_entries,
    additive=True,
    adjoint=lambda k, gradient, *parts: row_range(gradient, *_span([rows(part) for part in parts], k)),
)
row_range = Op(
    "rows",
    "matrix size size",
    shape=lambda a, first, last: (last - first + 1, columns(a)),
    requires=lambda a, first, last: between(0, first - 1, last, rows(a)),
    in_entries=lambda a, first, last: slot(rows(a), first - 1, last - first + 1).T @ a,
    linear=(0,),
    adjoint={
        0: lambda gradient, a, first, last: above(
            zeros(first - 1, columns(a)), gradient, zeros(rows(a) - last, columns(a))
        )
    },
)
column_range = Op("columns", "matrix size size", define=lambda a, first, last: row_range(a.T, first, last).T)
vec = Op(
    "vec",
    shape=lambda a: (rows(a) * columns(a), ONE),
    in_entries=lambda a: summed_over(shape(a), lambda i, j: at(a, i, j) * _pair(j, i), a),
    linear=(0,),
    adjoint={0: lambda gradient, a: unvec(gradient, rows(a), columns(a))},
)
unvec = Op(
    "unvec",
    "matrix size size",
    shape=lambda x, height, width: (height, width),
    fits=lambda x, height, width: [(rows(x), height * width), (columns(x), ONE)],
    in_entries=lambda x, *sides: summed_over(sides, lambda i, j: (_pair(j, i).T @ x) * (basis(i) @ basis(j).T), x),
    linear=(0,),
    adjoint={0: lambda gradient, x, height, width: vec(gradient)},
)
diag = Op(
    "diag",
    shape=lambda x: (rows(x), rows(x)),
    fits=is_column,
    in_entries=lambda x: summed_over((rows(x),), lambda i: (basis(i).T @ x) * (basis(i) @ basis(i).T), x),
    linear=(0,),
    adjoint={0: lambda gradient, x: diagonal(gradient)},
)
diagonal = Op(
    "diagonal",
    shape=lambda a: (rows(a), ONE),
    fits=square,
    in_entries=lambda a: summed_over((rows(a),), lambda i: at(a, i, i) * basis(i), a),
    linear=(0,),
    adjoint={0: lambda gradient, a: diag(gradient)},
)
kron = Op(
    "kron",
    "matrix matrix",
    shape=lambda a, b: (rows(a) * rows(b), columns(a) * columns(b)),
    in_entries=_kron_in_entries,
    linear=(0, 1),
)
commutation = Op(
    "commutation",
    "size size",
    shape=lambda height, width: (height * width, height * width),
    requires=not_negative,
    in_entries=lambda *sides: summed_over(sides, lambda i, j: _pair(i, j) @ _pair(j, i).T),
)
