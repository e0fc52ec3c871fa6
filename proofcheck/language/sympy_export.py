"""Terms as SymPy's matrix expressions."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import sympy
from sympy.matrices.expressions import DiagMatrix, MatrixSlice

from proofcheck.core.conditions import AT_ZERO
from proofcheck.core.printing import text
from proofcheck.core.signature import OPS, Unsupported, is_scalar, lower, unfold
from proofcheck.core.terms import Term, subterms
from proofcheck.language.expressions import Wrapped, term_of
from proofcheck.language.slips import Slip

FUNCTIONS = {"exp": sympy.exp, "log": sympy.log, "sin": sympy.sin, "cos": sympy.cos, "tanh": sympy.tanh}
FUNCTIONS |= {"sign": sympy.sign, "abs": sympy.Abs, "sqrt": sympy.sqrt, "erfc": sympy.erfc}
RELATIONS = {"eq": sympy.Eq, "ne": sympy.Ne, "le": sympy.Le, "lt": sympy.Lt, "ge": sympy.Ge, "gt": sympy.Gt}
_OF_SCALARS: dict[str, Callable[..., Any]] = {
    "add": sympy.Add,
    "power": sympy.Pow,
    "real_power": sympy.Pow,
    "any_power": sympy.Pow,
    "minimum": sympy.Min,
    "maximum": sympy.Max,
    "pi": lambda: sympy.pi,
    **dict.fromkeys(("matmul", "hadamard", "inner", "kron"), sympy.Mul),
    **dict.fromkeys(("inv", "reciprocal"), lambda a: 1 / a),
    **dict.fromkeys(("transpose", "trace", "det"), lambda a: a),
    **FUNCTIONS,
}
_OF_MATRICES: dict[str, Callable[..., Any]] = {
    "add": sympy.MatAdd,
    "matmul": sympy.MatMul,
    "transpose": sympy.Transpose,
    "inv": sympy.Inverse,
    "trace": sympy.Trace,
    "det": sympy.Determinant,
    "hadamard": sympy.HadamardProduct,
    "kron": sympy.KroneckerProduct,
    "diag": DiagMatrix,
    "sqrtm": lambda a: sympy.MatPow(a, sympy.S.Half),
    **{name: lambda a, function=function: a.applyfunc(function) for name, function in FUNCTIONS.items()},
}
_OF_EITHER: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "mul": operator.mul,
    "div": lambda a, divisor: (1 / divisor) * a,
    "eye": sympy.Identity,
    "zeros": sympy.ZeroMatrix,
    "ones": sympy.OneMatrix,
    "power": sympy.MatPow,
    "entry": lambda a, i, j: _matrix(a)[i - 1, j - 1],
    "rows": lambda a, first, last: MatrixSlice(_matrix(a), (first - 1, last), (0, _matrix(a).cols)),
    **{name: lambda a, b, kind=kind: kind(a, b, evaluate=False) for name, kind in RELATIONS.items()},
}


def exported(expression: Any) -> Any:

    @cache
    def convert(term: Term) -> Any:
        op = term.op
        if op == "number":
            return sympy.Rational(term.data.numerator, term.data.denominator)
        if op in ("dim", "index"):
            return sympy.Symbol(term.data, integer=True, **({"positive": True} if op == "dim" else {}))
        if op == "var" and is_scalar(term):
            return sympy.Symbol(term.data, real=True)
        if op == "var":
            return sympy.MatrixSymbol(term.data, *map(convert, term.args))
        if op in ("where", "after", "through_kinks", *AT_ZERO):
            return convert(term.args[0])
        if op in ("sum", "product") and is_scalar(term):
            index, body = term.args[0].args
            limits = tuple(map(convert, (index, *index.args)))
            return (sympy.Sum if op == "sum" else sympy.Product)(convert(body), limits)
        if op in ("above", "beside"):
            lines = [line.args if line.op == "beside" else [line] for line in (term.args if op == "above" else [term])]
            grid = [[convert(part) for part in line] for line in lines]
            if all(is_scalar(part) for line in lines for part in line):
                return _fitted(term, sympy.ImmutableMatrix(grid))
            return sympy.BlockMatrix([[_matrix(part) for part in line] for line in grid])
        if op in _OF_SCALARS and all(map(is_scalar, term.args)):
            return _OF_SCALARS[op](*map(convert, term.args))
        if op in ("real_power", "any_power") and len(term.args) == 2:
            return sympy.MatPow(*map(convert, term.args))
        if op in _OF_MATRICES:
            return _fitted(term, _OF_MATRICES[op](*[_matrix(convert(arg)) for arg in term.args]))
        if op in _OF_EITHER:
            return _fitted(term, _OF_EITHER[op](*map(convert, term.args)))
        try:
            if OPS[op].define is None:
                raise Unsupported
            return convert(lower(unfold(term)))
        except Unsupported:
            # The innermost refusal that the user's own expression holds is the one to name.
            if term not in written:
                raise
            kind = {"member": "a family or a chain", "chain_product": "a chain", "sum": "a Sum of matrices"}.get(op, op)
            raise Slip(f"to_sympy cannot convert {text(term)}: SymPy's matrix expressions lack {kind}") from None

    root = expression.term if isinstance(expression, Wrapped) else term_of(expression)
    written = set(subterms(root))
    try:
        return convert(root)
    except Slip:
        raise
    except (ValueError, TypeError) as error:
        raise Slip(f"to_sympy cannot convert {text(root)}: SymPy says: {error}") from None


def _matrix(value: Any) -> Any:
    return value if getattr(value, "is_Matrix", False) else sympy.ImmutableMatrix([[value]])


def _fitted(term: Term, value: Any) -> Any:
    """SymPy tells a 1 x 1 matrix from a scalar, and its trace is the shortest way from one to the other."""
    if not (is_scalar(term) and getattr(value, "is_Matrix", False)):
        return value
    return value[0, 0] if isinstance(value, sympy.MatrixBase | sympy.Identity | sympy.OneMatrix) else sympy.Trace(value)
