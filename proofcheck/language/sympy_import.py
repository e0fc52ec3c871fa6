"""SymPy's matrix expressions as ours."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.matrices.expressions import DiagMatrix, MatrixSlice
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.terms import ONE
from proofcheck.language import functions, symbols
from proofcheck.language.expressions import Expr, Statement, relation, term_of
from proofcheck.language.slips import Slip
from proofcheck.language.sympy_export import FUNCTIONS, RELATIONS


def _folded(step: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *parts: reduce(step, parts)


def _product(left: Expr, right: Expr) -> Expr:
    return left * right if is_scalar(left.term) or is_scalar(right.term) else left @ right


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent.term.op == "number" and exponent.term.data == Fraction(1, 2):
        return (functions.sqrt if is_scalar(base.term) else functions.sqrtm)(base)
    return base**exponent


_FROM: dict[Any, Callable[..., Any]] = {
    **dict.fromkeys((sympy.Add, sympy.MatAdd), _folded(operator.add)),
    **dict.fromkeys((sympy.Mul, sympy.MatMul), _folded(_product)),
    **dict.fromkeys((sympy.Pow, sympy.MatPow), _power),
    **dict.fromkeys((sympy.Transpose, sympy.Adjoint), lambda a: a.T),
    **{kind: getattr(functions, name, abs) for name, kind in FUNCTIONS.items()},
    **{kind: lambda a, b, name=name: relation(name, a, b) for name, kind in RELATIONS.items()},
    sympy.Inverse: lambda a, *exponent: functions.inv(a),
    sympy.Trace: functions.trace,
    sympy.Determinant: functions.det,
    sympy.HadamardProduct: _folded(functions.hadamard),
    sympy.KroneckerProduct: _folded(functions.kron),
    sympy.Identity: functions.eye,
    sympy.ZeroMatrix: functions.zeros,
    sympy.OneMatrix: functions.ones,
    sympy.Min: _folded(functions.minimum),
    sympy.Max: _folded(functions.maximum),
    DiagMatrix: lambda x: functions.diag(x if shape(x.term)[1] is ONE else x.T),
    MatrixElement: lambda a, i, j: a[i + 1, j + 1],
    type(sympy.pi): lambda: functions.pi,
    type(sympy.E): lambda: functions.exp(1),
}


def imported(expression: Any) -> Expr | Statement:
    if not isinstance(expression, sympy.Basic | sympy.MatrixBase):
        raise Slip(f"from_sympy takes a SymPy expression, not {expression!r}")
    root = sympy.sympify(expression)
    parts = list(sympy.preorder_traversal(root))
    sides = [side for part in parts if isinstance(part, sympy.MatrixExpr) for side in part.shape]
    known = {size: symbols.dims(size.name) for side in sides for size in sympy.sympify(side).free_symbols}

    def convert(part: Any, known: dict[Any, Any]) -> Any:
        def each(parts: Any) -> list[Any]:
            return [convert(inner, known) for inner in parts]

        if part in known:
            return known[part]
        if isinstance(part, sympy.MatrixSymbol):
            return symbols.Matrix(part.name, *each(part.shape))
        if isinstance(part, sympy.Symbol):
            return _symbol(part)
        if isinstance(part, sympy.Rational | sympy.Float):
            return Expr(term_of(Fraction(part.p, part.q) if part.is_Rational else float(part)))
        if isinstance(part, sympy.MatrixBase):
            return functions.block([each(line) for line in part.tolist()])
        if isinstance(part, sympy.BlockMatrix):
            return functions.block([each(line) for line in part.blocks.tolist()])
        if isinstance(part, MatrixSlice) and part.rowslice[2] == part.colslice[2] == 1:
            (top, bottom), (left, right) = each(part.rowslice[:2]), each(part.colslice[:2])
            return functions.columns(functions.rows(convert(part.parent, known), top + 1, bottom), left + 1, right)
        if isinstance(part, ElementwiseApplyFunction):
            for name, function in FUNCTIONS.items():
                if part.function.expr == function(*part.function.variables):
                    return getattr(functions, name, abs)(convert(part.expr, known))
        if isinstance(part, sympy.Sum | sympy.Product):
            variable, low, high = part.limits[-1]
            index = symbols.Index(variable.name, *each((low, high)))
            body = type(part)(part.function, *part.limits[:-1]) if part.limits[:-1] else part.function
            over = functions.Sum if isinstance(part, sympy.Sum) else functions.Product
            return over(convert(body, known | {variable: index}), index)
        if type(part) not in _FROM:
            raise Slip(f"from_sympy cannot convert {part}: proofcheck has no {type(part).__name__}")
        return _FROM[type(part)](*each(part.args))

    return convert(root, known)


def _symbol(symbol: Any) -> Expr:
    if symbol.is_integer and symbol.is_positive:
        return symbols.dims(symbol.name)
    plain = (sympy.Symbol(symbol.name), sympy.Symbol(symbol.name, real=True))
    if symbol not in plain:
        raise Slip(f"from_sympy cannot keep what is assumed of {symbol}; make it a plain Symbol, and use given=")
    return symbols.Scalar(symbol.name)
