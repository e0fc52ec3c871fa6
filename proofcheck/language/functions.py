"""The functions that make expressions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce, wraps
from inspect import signature
from typing import Any

from proofcheck.core.meaning import structure
from proofcheck.core.meaning.arithmetic import zeros as zeros_term
from proofcheck.core.meaning.calculus import HIGHEST_ORDER
from proofcheck.core.signature import OPS, is_scalar, shape
from proofcheck.core.terms import ONE, ZERO, Term, bind, node
from proofcheck.language.expressions import (
    Expr,
    Statement,
    Subspace,
    constant_term,
    shaped_like,
    size_term,
    term_of,
)
from proofcheck.language.literals import is_number
from proofcheck.language.slips import Slip, written
from proofcheck.language.symbols import index_term, side, variable_term

_NORMS = {None: "fro", "fro": "fro", 1: "norm_1", 2: "norm_2", "inf": "norm_inf", float("inf"): "norm_inf"}
_NORMS["nuc"] = "norm_nuclear"


def _argument(kind: str, value: Any, name: str) -> Term:
    if kind == "matrix":
        return term_of(value)
    if kind == "subspace":
        if not isinstance(value, Subspace):
            raise Slip(f"{name} takes a subspace, such as col(A), not {value!r}")
        return value.term
    if kind == "size":
        return side(value, f"a size in {name}", 0)
    return size_term(value, f"a position in {name} (they count from 1)", 1 if kind == "position" else 0)


def public(name: str, doc: str, kinds: str = "matrix") -> Callable[..., Any]:
    """The function that applies a registered operation to arguments of these kinds."""
    op, expected = OPS[name], kinds.split()
    wrapper = {"matrix": Expr, "statement": Statement, "subspace": Subspace}[op.sort]

    def function(*args: Any) -> Any:
        if len(args) != len(expected):
            noun = "arguments" if len(expected) > 1 else "argument"
            raise Slip(f"{name} takes {len(expected)} {noun}, not {len(args)}: {doc}")
        return wrapper(op(*[_argument(kind, arg, name) for kind, arg in zip(expected, args, strict=True)]))

    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc
    return function


pi = Expr(node("pi"))
eye = public("eye", "eye(n) is the identity.", "size")
zeros = public("zeros", "zeros(m, n) is the zero matrix.", "size size")
ones = public("ones", "ones(m, n) has every entry 1.", "size size")
unit = public("unit", "unit(n, i) is the i-th basis vector of length n.", "size position")
commutation = public("commutation", "commutation(m, n) takes vec(A) to vec(A.T), for A m x n.", "size size")

inv = public("inv", "inv(A) is the inverse.")
pinv = public("pinv", "pinv(A) is the Moore-Penrose pseudo-inverse.")
adjugate = public("adjugate", "adjugate(A) is the transposed matrix of cofactors.")
trace = public("trace", "trace(A) is the sum of the diagonal.")
det = public("det", "det(A) is the determinant.")
rank = public("rank", "rank(A) is the rank.")
inner = public("inner", "inner(A, B) is trace(A.T @ B).", "matrix matrix")
kron = public("kron", "kron(A, B) is the Kronecker product.", "matrix matrix")
hadamard = public("hadamard", "hadamard(A, B) is the entrywise product.", "matrix matrix")
vec = public("vec", "vec(A) stacks the columns.")
unvec = public("unvec", "unvec(x, m, n) is the m x n matrix whose vec is x.", "matrix size size")
diag = public("diag", "diag(x) is the diagonal matrix of a vector.")
diagonal = public("diagonal", "diagonal(A) is the vector of the diagonal.")
rows = public("rows", "rows(A, i, j) is rows i to j, both included.", "matrix position last")
columns = public("columns", "columns(A, i, j) is columns i to j, both included.", "matrix position last")

fro = public("fro", "fro(A) is the Frobenius norm.")
sigma = public("sigma", "sigma(A, i) is the i-th largest singular value.", "matrix position")
sigma_max = public("sigma_max", "sigma_max(A) is the largest singular value.")
sigma_min = public("sigma_min", "sigma_min(A) is the least of the min(m, n) singular values.")
eigenvalue = public("eigenvalue", "eigenvalue(S, i) is the i-th largest, for symmetric S.", "matrix position")
lambda_max = public("lambda_max", "lambda_max(S) is the largest eigenvalue of a symmetric matrix.")
lambda_min = public("lambda_min", "lambda_min(S) is the least eigenvalue of a symmetric matrix.")
spectral_radius = public("spectral_radius", "spectral_radius(A) is the largest modulus of an eigenvalue.")
polar = public("polar", "polar(A) is U V^T, for A = U S V^T of full rank.")
left_singular = public("left_singular", "left_singular(A, k) is a basis of the top k directions.", "matrix position")

sqrtm = public("sqrtm", "sqrtm(S) is the PSD root of a PSD matrix.")
logm = public("logm", "logm(S) is the logarithm of a positive definite matrix.")
expm = public("expm", "expm(A) is the matrix exponential.")
lyapunov = public("lyapunov", "lyapunov(A, Q) is the P with P == Q + A @ P @ A.T.", "matrix matrix")

sqrt = public("sqrt", "sqrt(A) is the root of each entry.")
exp = public("exp", "exp(A) is the exponential of each entry.")
log = public("log", "log(A) is the natural logarithm of each entry.")
sin = public("sin", "sin(A) is the sine of each entry.")
cos = public("cos", "cos(A) is the cosine of each entry.")
tanh = public("tanh", "tanh(A) is the hyperbolic tangent of each entry.")
sigmoid = public("sigmoid", "sigmoid(A) is 1 / (1 + exp(-a)) of each entry.")
relu = public("relu", "relu(A) is maximum(A, 0).")
sign = public("sign", "sign(A) is -1, 0 or 1 for each entry.")
softmax = public("softmax", "softmax(x) is exp(x) over its sum, for a vector.")
logsumexp = public("logsumexp", "logsumexp(x) is the logarithm of the sum of exp(x), for a vector.")

col = public("col", "col(A) is the span of the columns.")
row = public("row", "row(A) is the span of the rows.")
null = public("null", "null(A) is the null space.")
perp = public("perp", "perp(S) is the orthogonal complement of a subspace.", "subspace")


def _extreme(name: str, doc: str) -> Callable[..., Expr]:
    def function(*args: Any) -> Expr:
        values = args[0] if len(args) == 1 and isinstance(args[0], list | tuple | Iterator) else args
        terms = [term_of(value) for value in values]
        if not terms or (len(terms) == 1 and values is args):
            raise Slip(f"{name} takes two values or more; over an index, write {name[:3].capitalize()}(x[i], i)")
        return Expr(reduce(OPS[name], terms))

    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc
    return function


minimum = _extreme("minimum", "minimum(a, b, ...) is the least, entry by entry; any may be a scalar.")
maximum = _extreme("maximum", "maximum(a, b, ...) is the greatest, entry by entry; any may be a scalar.")


def _over_index(name: str, word: str, doc: str) -> Callable[..., Expr]:
    def function(expr: Any, index: Any = None, *ends: Any) -> Expr:
        if ends or isinstance(index, tuple):
            letter, *bounds = index if isinstance(index, tuple) else (index, *ends)
            declared = f'{letter} = Index("{letter}", {", ".join(map(str, bounds))})'
            raise Slip(f"the range belongs to the index; declare {declared}, and write {word}(..., {letter})")
        return Expr(node(name, bind(index_term(index, word), term_of(expr))))

    function.__name__ = function.__qualname__ = word
    function.__doc__ = doc
    return function


Sum = _over_index("sum", "Sum", "The sum over an index; an empty one is zero.")
Product = _over_index("product", "Product", "The product over an index, with the highest index on the left.")
Mean = _over_index("mean", "Mean", "The mean over an index.")
Max = _over_index("max", "Max", "The largest of scalars over an index.")
Min = _over_index("min", "Min", "The least of scalars over an index.")


def constant(entries: Any) -> Expr:
    """A matrix from its rows; a flat list is a column."""
    entries = entries.tolist() if hasattr(entries, "tolist") else entries
    return Expr(constant_term(entries if isinstance(entries, list | tuple) else [entries]))


@written("norm(x), or norm(A, 2)")
def norm(a: Any, ord: Any = None) -> Expr:
    """Euclidean or Frobenius; or with NumPy's meaning for `ord` 1, 2, "inf" and "nuc", and for a vector any p >= 1."""
    matrix = term_of(a)
    if (ord is None or isinstance(ord, str) or is_number(ord)) and ord in _NORMS:
        return Expr(node(_NORMS[ord], matrix))
    is_exponent = (isinstance(ord, Expr) and is_scalar(ord.term)) or (is_number(ord) and ord >= 1)
    if not is_exponent:
        raise Slip(f'the order of a norm is a scalar from 1, "inf", "nuc" or "fro", not {ord!r}')
    if shape(matrix)[1] is not ONE:
        raise Slip(f'a matrix has the norms 1, 2, "inf", "nuc" and "fro"; entry by entry, write norm(vec({a}), {ord})')
    return Expr(node("norm_p", matrix, term_of(ord)))


def block(lines: Any) -> Expr:
    """A matrix from rows of blocks. A plain 0 takes its shape from its row and column."""
    if not isinstance(lines, list | tuple) or not lines or not all(isinstance(x, list | tuple) and x for x in lines):
        raise Slip("block takes a list of rows, as in block([[A, B], [C, D]])")
    grid = [[term_of(part) for part in line] for line in lines]

    def filled(r: int, c: int) -> Term:
        if grid[r][c] is not ZERO:
            return grid[r][c]
        column = [line[c] for line in grid if len(line) == len(grid[r])]
        sides = [next((shape(x)[k] for x in near if x is not ZERO), None) for k, near in enumerate((grid[r], column))]
        # A row or column of nothing but zeros takes its size from the diagonal, as in [[A, 0], [0, 0]].
        mirrors = [[line[r] for line in grid if r < len(line)], grid[c] if c < len(grid) else []]
        for k, mirror in enumerate(mirrors):
            sides[k] = sides[k] or next((shape(x)[1 - k] for x in mirror if x is not ZERO), None)
        if None in sides and not all(is_scalar(part) for line in grid for part in line):
            raise Slip(f"the shape of the 0 in row {r + 1}, column {c + 1} of this block is open; write zeros(m, n)")
        height, width = (found or ONE for found in sides)
        return ZERO if height is width is ONE else zeros_term(height, width)

    return Expr(structure.block(*[[filled(r, c) for c in range(len(line))] for r, line in enumerate(grid)]))


@written("grad(expression, x), or f.grad(x) for a Function")
def grad(f: Any, x: Any, symmetric: bool = False) -> Expr:
    """The gradient of a scalar, shaped like x; with `symmetric`, the gradient among symmetric matrices."""
    return Expr(node("symmetric_grad" if symmetric else "grad", term_of(f), variable_term(x, "grad")))


@written("diff(expression, x), or diff(expression, X, direction)")
def diff(f: Any, x: Any, direction: Any = None, order: int = 1) -> Expr:
    """The `order`-th derivative of f(x + t * direction) at t = 0. A scalar x needs no direction."""
    target = variable_term(x, "diff")
    if direction is None and not is_scalar(target):
        raise Slip(f"diff in the matrix {x} needs a direction, as in diff(F, {x}, Z); or write grad or jacobian")
    if not isinstance(order, int) or not 0 <= order <= HIGHEST_ORDER:
        raise Slip(f"the order of a derivative is a plain integer up to {HIGHEST_ORDER}, not {order!r}")
    along = ONE if direction is None else shaped_like(direction, target)
    return Expr(OPS["diff"](term_of(f), target, along, order))


@written("jacobian(expression, x), or F.jacobian(x) for a Function")
def jacobian(f: Any, x: Any) -> Expr:
    """d vec f / d (vec x)^T."""
    return Expr(node("jacobian", term_of(f), variable_term(x, "jacobian")))


@written("hessian(expression, x), or f.hessian(x) for a Function")
def hessian(f: Any, x: Any) -> Expr:
    """The Jacobian of the gradient."""
    return Expr(node("hessian", term_of(f), variable_term(x, "hessian")))


def operation(function: Callable[..., Any] | None = None, *, latex: str | None = None) -> Any:
    """Make a function of expressions an operation that shows by its name. In `latex`, #1 is the first argument."""
    if function is None:
        return lambda later: operation(later, latex=latex)
    if not callable(function):
        raise Slip('operation decorates a function; give the notation by name, as in @operation(latex="[#1, #2]")')

    @wraps(function)
    def applied(*args: Any, **named: Any) -> Expr | Statement:
        call = signature(function).bind(*args, **named)
        call.apply_defaults()
        shown = [getattr(arg, "term", None) or term_of(arg) for arg in call.args]
        result, data = function(*args, **named), (function.__name__, latex)
        if isinstance(result, Statement):
            return Statement(node("named_statement", result.term, *shown, data=data))
        return Expr(node("named", term_of(result), *shown, data=data))

    return applied
