"""Unknown functions and convex sets, and what can be said of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn

from proofcheck.core.meaning import functions
from proofcheck.core.meaning.functions import argument_shapes
from proofcheck.core.meaning.structure import row_range, unvec
from proofcheck.core.signature import Shape, is_scalar
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import var
from proofcheck.core.terms import ONE, ZERO, Term, bind, fresh, node
from proofcheck.language.expressions import Expr, Statement, Wrapped, position_term, shaped_like, size_term, term_of
from proofcheck.language.slips import MissingWord, Slip, written
from proofcheck.language.symbols import refuse_random, side, symbol_name


def _shape(value: Any, role: str) -> Shape:
    """A size for a vector, or a pair of sizes for a matrix."""
    sides = tuple(value) if isinstance(value, tuple | list) else (value, 1)
    if len(sides) != 2:
        raise Slip(f"{role} is a size n for a vector, or a pair (m, n) for a matrix, not {value!r}")
    return side(sides[0], role), side(sides[1], role)


def _point(value: Any, sides: Shape) -> Term:
    return shaped_like(value, var("point", *sides))


_OF_A_FUNCTION = {
    "{f}.grad(x)": ("grad", "gradient", "nabla", "d", "diff", "derivative", "deriv"),
    "{f}.hessian(x)": ("hess", "hessian"),
    "{f}.jacobian(x)": ("jac", "jacobian"),
    "{f}(x)": ("value", "eval", "at"),
    "prox({f}, x, eta)": ("prox", "proximal"),
    "subgradient(g, {f}, x) among the hypotheses, for a vector g": ("subgradient", "subgrad", "subdifferential"),
    "minimizer(x_star, {f}) among the hypotheses": (
        "argmin",
        "min",
        "minimum",
        "minimizer",
        "star",
        "stationary_point",
    ),
}
_OF_A_SET = {
    "{f}.project(x)": ("proj", "projection", "prox"),
    "{f}.contains(x)": ("has", "contain", "member", "includes"),
    "for_all([x, y], implies({f}.contains(x) & {f}.contains(y), norm(x - y) <= D))": ("diameter", "diam"),
}
"""What to write, and the words that other libraries have for it."""


class _Unknown(Wrapped):
    def _refuse_word(self, word: str) -> NoReturn:
        is_a_set = isinstance(self, ConvexSet)
        known = _OF_A_SET if is_a_set else _OF_A_FUNCTION
        usual = "{f}.project(x) or {f}.contains(x)" if is_a_set else "{f}(x), {f}.grad(x) or {f}.hessian(x)"
        mend = next((mend for mend, words in known.items() if word.lower() in words), usual)
        raise MissingWord(
            f"{self} has no .{word}; write {mend.format(f=f'{self}[i]' if isinstance(self, Maps) else self)}"
        )

    if not TYPE_CHECKING:  # mypy would accept any attribute.

        def __getattr__(self, word):
            if word.startswith("_") or word == "term":
                raise AttributeError(word)
            self._refuse_word(word)


class Map(_Unknown):
    """A function: one that is unknown, a member of a family of them, or one that is written out."""

    @written("f(x), without keywords")
    def __call__(self, *points: Any) -> Expr:
        shapes = argument_shapes(self.term)
        if len(points) != len(shapes):
            count = "one argument" if len(shapes) == 1 else f"{len(shapes)} arguments"
            raise Slip(f'{self} takes {count}, not {len(points)}; a function of two vectors is Function("g", n, m)')
        args = [_point(point, sides) for point, sides in zip(points, shapes, strict=True)]
        on_entries = shapes == [(ONE, ONE)] and is_scalar(self.term) and not is_scalar(args[0])
        return Expr((functions.applied_on_entries if on_entries else functions.applied)(self.term, *args))

    @property
    def grad(self) -> Map:
        """`f.grad(y)` is the gradient at y, shaped like y."""
        if not is_scalar(self._of_one_argument("grad")):
            raise Slip(f"the values of {self} are no scalars, so it has no gradient; write {self}.jacobian(x)")
        return Map(functions.gradient_of(self.term, 1))

    @property
    def prime(self) -> Map:
        """`phi.prime(Z)` is the derivative of a function of one scalar, at each entry."""
        if argument_shapes(self.term) != [(ONE, ONE)]:
            raise Slip(f".prime is for a function of one scalar; write {self}.grad(x)")
        return self.grad if is_scalar(self.term) else self.jacobian

    @property
    def jacobian(self) -> Map:
        """`F.jacobian(y)` is d vec F / d (vec y)^T at y."""
        return Map(functions.jacobian_of(self._of_one_argument("jacobian"), 1))

    @property
    def hessian(self) -> Map:
        """`f.hessian(y)` is the Jacobian of the gradient at y."""
        return self.grad.jacobian

    def _of_one_argument(self, word: str) -> Term:
        if len(argument_shapes(self.term)) > 1:
            raise Slip(f".{word} is for a function of one argument; write {word}({self}(x, y), x)")
        return self.term

    def _no_arithmetic(self, other: Any = None) -> Expr:
        raise Slip(f"{self} is a function; apply it, as in {self}(x), or write function_of(x, {self}(x) + ...)")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _no_arithmetic
    __matmul__ = __rmatmul__ = __pow__ = __neg__ = __abs__ = __le__ = __lt__ = __ge__ = __gt__ = _no_arithmetic

    def __getitem__(self, position: Any) -> Map:
        raise Slip(f"{self} is one function; apply it, as in {self}(x), or declare several with count=")


class Maps(_Unknown):
    """Functions of one signature, numbered from 1."""

    def __getitem__(self, position: Any) -> Map:
        return Map(functions.nth_function(self.term, position_term(position, self)))

    def __call__(self, *points: Any) -> Expr:
        raise Slip(f"{self} is a family of functions; apply one of them, as in {self}[i](x)")

    def __iter__(self) -> Iterator[Map]:
        count = self.term.args[0]
        if count.op != "number":
            raise Slip(f"Python cannot loop over {self}, whose length is free; write Sum({self}[i](x), i)")
        return (self[position] for position in range(1, int(count.data) + 1))


@written('Function("f", n)')
def Function(name: str, *arguments: Any, out: Any = 1, count: Any = None, **unknown: Any) -> Any:
    """Any function that is finite on the whole space: of a scalar, or of vectors and matrices of these shapes."""
    name = symbol_name(name)
    for option in unknown:
        raise Slip(f"Function has no argument {option}=; state its class as a hypothesis, as in given=[convex({name})]")
    if len(arguments) > functions.MOST_ARGUMENTS:
        raise Slip(f"a function may have at most {functions.MOST_ARGUMENTS} arguments")
    shapes = [_shape(argument, f"the shape of an argument of {name}") for argument in arguments or (1,)]
    sides = [*_shape(out, f"out= of {name}"), *[size for sides in shapes for size in sides]]
    if count is None:
        return Map(node("function", *sides, data=name))
    return Maps(node("functions", size_term(count, f"count= of {name}", 1), *sides, data=name))


@written("function_of(x, expression)")
def function_of(x: Any, expr: Any) -> Map:
    """The expression as a function of the symbol x."""
    if isinstance(x, Expr):
        refuse_random(x.term, "the variable of function_of", f"use a fixed symbol, and apply the function to {x}")
    if not isinstance(x, Expr) or x.term.op != "var":
        raise Slip(f'function_of takes a symbol first, such as x = Vector("x", n), not {x!r}')
    return Map(functions.function_of(bind(x.term, term_of(expr))))


class ConvexSet(_Unknown):
    """Any closed convex set that is not empty, of vectors of that size or matrices of that shape."""

    @written('ConvexSet("C", n); it is always closed and not empty')
    def __init__(self, name: str, size: Any = 1, width: Any = None) -> None:
        name = symbol_name(name)
        sides = _shape(size if width is None else (size, width), f"the shape of the points of {name}")
        super().__init__(node("set", *sides, data=name))

    @written("C.contains(x)")
    def contains(self, x: Any) -> Statement:
        return Statement(functions.contains(self.term, _point(x, (self.term.args[0], self.term.args[1]))))

    @written("C.project(x)")
    def project(self, x: Any) -> Expr:
        """The point of the set that is nearest to x."""
        return Expr(functions.project(self.term, _point(x, (self.term.args[0], self.term.args[1]))))

    def _no_value(self, *others: Any) -> NoReturn:
        raise Slip(f"{self} is a set; write {self}.project(x), or {self}.contains(x)")

    __call__ = __getitem__ = __add__ = __sub__ = __mul__ = __rmul__ = __le__ = __ge__ = _no_value

    def __contains__(self, x: Any) -> bool:
        raise Slip(f"Python's `in` gives no statement; write {self}.contains({x})")


def _function(value: Any, word: str, real: bool = True) -> Term:
    """The function that a class is said of. Several arguments count as one vector, with their entries stacked."""
    if isinstance(value, Expr) and word.endswith(")"):
        raise Slip(f"{word} takes its arguments in that order, and {value} stands where the function should")
    if isinstance(value, Expr):
        raise Slip(f"{word} is said of a function, and {value} is a value; write {word}(function_of(x, {value}))")
    if isinstance(value, Maps):
        raise Slip(f"{value} is a family of functions; write for_all(i, {word}({value}[i]))")
    if not isinstance(value, Map):
        raise Slip(f'{word} is said of a function, such as f = Function("f", n), not of {value!r}')
    if real and not is_scalar(value.term):
        raise Slip(f"{word} is said of a function with scalar values, and those of {value} are not")
    shapes = argument_shapes(value.term)
    if len(shapes) == 1:
        return value.term
    ends = [ZERO]
    for height, width in shapes:
        ends.append(canonical(ends[-1] + height * width))
    # A claim has one shape for each name, even a bound one, so this name is the function's own.
    (symbol,) = [part for part in (value.term, *value.term.args[:1]) if part.op in ("function", "functions")]
    stacked = fresh(var(f"{symbol.data}_arguments", ends[-1], ONE), value.term)
    pieces = [row_range(stacked, canonical(start + 1), end) for start, end in zip(ends, ends[1:], strict=False)]
    args = [piece if sides[1] is ONE else unvec(piece, *sides) for piece, sides in zip(pieces, shapes, strict=True)]
    return functions.function_of(bind(stacked, functions.applied(value.term, *args)))


def _at(function: Term, value: Any) -> Term:
    return _point(value, argument_shapes(function)[0])


@written("convex(f)")
def convex(f: Any) -> Statement:
    """f lies below its chords."""
    return Statement(functions.convex(_function(f, "convex")))


@written("concave(f)")
def concave(f: Any) -> Statement:
    """-f is convex."""
    return Statement(functions.concave(_function(f, "concave")))


@written("strongly_convex(f, mu)")
def strongly_convex(f: Any, mu: Any) -> Statement:
    """`f - mu / 2 * norm(x) ** 2` is convex, and `mu >= 0`."""
    return Statement(functions.strongly_convex(_function(f, "strongly_convex"), term_of(mu)))


@written("smooth(f, L)")
def smooth(f: Any, L: Any) -> Statement:
    """f is differentiable, and its gradient is L-Lipschitz. It need not be convex."""
    return Statement(functions.smooth(_function(f, "smooth"), term_of(L)))


@written("lipschitz(f, G)")
def lipschitz(F: Any, G: Any) -> Statement:
    """`norm(F(x) - F(y)) <= G * norm(x - y)` for all x and y."""
    return Statement(functions.lipschitz(_function(F, "lipschitz", real=False), term_of(G)))


@written("subgradient(g, f, x)")
def subgradient(g: Any, f: Any, x: Any) -> Statement:
    """`f(y) >= f(x) + inner(g, y - x)` for all y."""
    function = _function(f, "subgradient(g, f, x)")
    return Statement(functions.subgradient(_at(function, g), function, _at(function, x)))


@written("minimizer(x, f), or minimizer(x, f, over=C)")
def minimizer(x: Any, f: Any, over: Any = None) -> Statement:
    """No point has a lower f than x; with `over`, no point of that set, which contains x."""
    function = _function(f, "minimizer(x, f)")
    if over is None:
        return Statement(functions.minimizer(_at(function, x), function))
    if not isinstance(over, ConvexSet):
        raise Slip(f'over= is a set, such as C = ConvexSet("C", n), not {over!r}')
    return Statement(functions.minimizer_over(_at(function, x), function, over.term))


@written("prox(h, x, eta)")
def prox(h: Any, x: Any, eta: Any) -> Expr:
    """The y that minimises `h(y) + norm(y - x) ** 2 / (2 * eta)`, for convex h and `eta > 0`."""
    function = _function(h, "prox(h, x, eta)")
    return Expr(functions.prox(function, _at(function, x), term_of(eta)))
