"""Expressions to and from SymPy's matrix expressions. What has no counterpart is refused by name."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import sympy
from sympy.matrices.expressions import DiagMatrix, MatrixSlice
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from proofcheck.language import functions, symbols
from proofcheck.language.expressions import Expr, Statement, Wrapped, relation, term_of
from proofcheck.language.slips import Slip
from proofcheck.ops import OPS, Unsupported, is_scalar, lower, shape, unfold
from proofcheck.semantics.printing import text
from proofcheck.terms import ONE, Term, subterms

_FUNCTIONS = {"exp": sympy.exp, "log": sympy.log, "sin": sympy.sin, "cos": sympy.cos, "tanh": sympy.tanh}
_FUNCTIONS |= {"sign": sympy.sign, "abs": sympy.Abs, "sqrt": sympy.sqrt}
_RELATIONS = {"eq": sympy.Eq, "ne": sympy.Ne, "le": sympy.Le, "lt": sympy.Lt, "ge": sympy.Ge, "gt": sympy.Gt}
_OF_SCALARS: dict[str, Callable[..., Any]] = {
    "add": sympy.Add,
    "power": sympy.Pow,
    "real_power": sympy.Pow,
    "minimum": sympy.Min,
    "maximum": sympy.Max,
    "pi": lambda: sympy.pi,
    **dict.fromkeys(("matmul", "hadamard", "inner", "kron"), sympy.Mul),
    **dict.fromkeys(("inv", "reciprocal"), lambda a: 1 / a),
    **dict.fromkeys(("transpose", "trace", "det"), lambda a: a),
    **_FUNCTIONS,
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
    **{name: lambda a, function=function: a.applyfunc(function) for name, function in _FUNCTIONS.items()},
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
    **{name: lambda a, b, kind=kind: kind(a, b, evaluate=False) for name, kind in _RELATIONS.items()},
}


def to_sympy(expression: Any) -> Any:
    """An expression, equation or inequality in SymPy. Derivatives are carried out; side conditions are not kept."""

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
        if op in ("where", "after"):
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
        if op == "real_power" and len(term.args) == 2:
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
    **{kind: getattr(functions, name, abs) for name, kind in _FUNCTIONS.items()},
    **{kind: lambda a, b, name=name: relation(name, a, b) for name, kind in _RELATIONS.items()},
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


def from_sympy(expression: Any) -> Expr | Statement:
    """A SymPy expression, equation or inequality, over the reals. A symbol in a shape is a size."""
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
            for name, function in _FUNCTIONS.items():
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
