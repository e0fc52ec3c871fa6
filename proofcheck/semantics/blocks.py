"""How a matrix is cut into blocks, as far as the way it is written says."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from proofcheck.core.signature import shape, sort_of
from proofcheck.core.sizes import same_size
from proofcheck.core.terms import Term


class Cut(NamedTuple):
    heights: tuple[Term, ...]
    widths: tuple[Term, ...]

    @property
    def has_blocks(self) -> bool:
        return len(self.heights) > 1 or len(self.widths) > 1


def cut_of(matrix: Term) -> Cut:
    """Of a lowered matrix."""

    @cache
    def visit(term: Term) -> Cut:
        op, args, (rows, columns) = term.op, term.args, shape(term)
        if op == "above":
            return Cut(tuple(shape(arg)[0] for arg in args), max((visit(arg).widths for arg in args), key=len))
        if op == "beside":
            return Cut(max((visit(arg).heights for arg in args), key=len), tuple(shape(arg)[1] for arg in args))
        if op in ("transpose", "inv", "pinv"):
            return Cut(*reversed(visit(args[0])))
        if op == "matmul":
            return Cut(visit(args[0]).heights, visit(args[1]).widths)
        alike = [visit(arg) for arg in args if _has_shape(arg, rows, columns)] + [Cut((rows,), (columns,))]
        return Cut(*(max(sides, key=len) for sides in zip(*alike, strict=True)))

    return visit(matrix)


def _has_shape(term: Term, rows: Term, columns: Term) -> bool:
    return sort_of(term) == "matrix" and same_size(shape(term)[0], rows) and same_size(shape(term)[1], columns)
