"""Expressions, statements and subspaces: terms with Python's operators."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

from proofcheck.core.meaning.arithmetic import zeros, zeros_like
from proofcheck.core.printing import Printer, text
from proofcheck.core.signature import OPS, columns, is_scalar, rows, shape, sort_of
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.symbols import OUTCOME, has_members, has_model, is_random
from proofcheck.core.terms import ONE, ZERO, Term, node, number
from proofcheck.display.latex import latex
from proofcheck.language.literals import exact, is_number
from proofcheck.language.slips import DEEPEST_NESTING, LARGEST_COUNT, LARGEST_EXPONENT, Slip

# Long sums are kept wide, so that Python's `sum` of thousands of terms does not nest thousands deep.
_FLATTEN_FROM_DEPTH, _WIDEST_SUM = 24, 128


class Wrapped:
    __array_ufunc__ = None

    def __init__(self, term: Term) -> None:
        if term.depth > DEEPEST_NESTING:
            raise Slip(f"an expression may nest at most {DEEPEST_NESTING} deep; use Sum, Product or a power")
        self.term = term

    def __hash__(self) -> int:
        return hash(self.term)

    def __repr__(self) -> str:
        return text(self.term)

    def _repr_latex_(self) -> str:
        return f"${latex(self.term)}$"

    def subs(self, replacements: Mapping[Any, Any]) -> Any:
        """The same with each symbol, or member such as `W[i]`, replaced by its value, all at once."""
        if not isinstance(replacements, Mapping):
            raise Slip("subs takes a dictionary, as in expr.subs({X: value})")
        pairs = [part for old, new in replacements.items() for part in _replacement(old, new)]
        if not pairs:
            return self
        kind = Statement if isinstance(self, Statement) else Subspace if isinstance(self, Subspace) else Expr
        return kind(node("subs", self.term, *pairs))


def _replacement(old: Any, new: Any) -> tuple[Term, Term]:
    target = old.term if isinstance(old, Wrapped) else ZERO
    if target.op in ("var", "member"):
        return target, shaped_like(new, target)
    if target.op == "drawn":
        if target.args[0].op != "random":
            raise Slip(
                f"subs replaces a whole random symbol, and not the one member {old}; write the value in its place"
            )
        return target.args[0], shaped_like(new, target)
    if target.op in ("dim", "index"):
        return target, size_term(new, f"the value of {old}")
    if (has_members(target) or is_random(target)) and isinstance(new, Wrapped) and new.term.op == target.op:
        return target, new.term
    if has_model(target) and isinstance(new, Wrapped) and sort_of(new.term) == sort_of(target):
        return target, new.term
    raise Slip(f"subs replaces a symbol, or a member such as W[i], by a value of its kind; not {old!r} by {new!r}")


def kind_word(collection: Term) -> str:
    return collection.op.removeprefix("random_")


def term_of(value: Any) -> Term:
    if isinstance(value, Expr):
        return value.term
    if is_number(value):
        return number(exact(value))
    if isinstance(value, Statement | bool):
        raise Slip(f"{value} is a statement where an expression is needed; put each side of & and | in brackets")
    if isinstance(value, Inexact):
        raise Slip(f"{value} is only added to a side of an equation, as in a == b + O(eps ** 2); multiply it out")
    if isinstance(value, Subspace):
        raise Slip(f"{value} is a subspace where a matrix is needed; compare subspaces with == and <=")
    if isinstance(value, Wrapped) and sort_of(value.term) in ("function", "functions"):
        raise Slip(f"{value} is a function where a value is needed; apply it, as in {value}(x)")
    if isinstance(value, Wrapped) and sort_of(value.term) == "set":
        raise Slip(f"{value} is a set where a value is needed; write {value}.contains(x) or {value}.project(x)")
    if isinstance(value, Wrapped) and value.term.op == "upto":
        raise Slip(f"{value} is no value; it stands in given=, as in Expect(e, given=[{value}])")
    if isinstance(value, Wrapped):
        raise Slip(f"{value} is a whole {kind_word(value.term)}; take one of its members, as in {value}[i]")
    if getattr(value, "ndim", 0) in (1, 2) and type(value).__module__ == "numpy":
        return constant_term(value.tolist())
    if isinstance(value, list):
        raise Slip("a list is no matrix; write constant([[1, 2], [3, 4]]) or block([[A, B]])")
    raise Slip(f"{value!r} is no expression; build expressions from the symbols and functions of proofcheck")


def constant_term(entries: Any) -> Term:
    lines = [line if isinstance(line, list | tuple) else [line] for line in entries]
    if not lines or not lines[0] or any(len(line) != len(lines[0]) for line in lines):
        raise Slip("a constant matrix is a list of rows of one length, as in constant([[1, 2], [3, 4]])")
    grid = [[entry.term if isinstance(entry, Expr) else number(exact(entry)) for entry in line] for line in lines]
    return node("above", *[node("beside", *line) for line in grid])


def shaped_like(value: Any, model: Term) -> Term:
    """A plain 0 takes the model's shape."""
    term = term_of(value)
    return zeros_like(model) if term is ZERO else term


def size_term(value: Any, role: str, least: int | None = None, most: int = LARGEST_COUNT) -> Term:
    term = term_of(value)
    if OUTCOME in term.free:
        raise Slip(
            f"{role} must be fixed, and {text(term)} is random; to pick a member at random, "
            "write Sum(d[i] * a[i], i) with random weights d[i] that are 0 or 1"
        )
    if not is_size(term):
        raise Slip(f"{role} must be an integer made of sizes and indices with + - *, not {text(term)}")
    term = canonical(term)
    if term.op == "number" and least is not None and term.data < least:
        raise Slip(f"{role} must be at least {least}, not {term.data}")
    if term.op == "number" and abs(term.data) > most:
        raise Slip(f"{role} may be at most {most}, not {term.data}")
    return term


def position_term(value: Any, owner: Wrapped, first: int = 1) -> Term:
    if isinstance(value, slice):
        raise Slip(f"{owner} takes no slices; write rows(A, i, j) or columns(A, i, j)")
    term = size_term(value, f"an index of {owner}")
    if term.op == "number" and term.data < first == 0:
        raise Slip(f"{owner} has no index {term.data}; the first is 0, and the last is {text(owner.term.args[0])}")
    if term.op == "number" and term.data < first:
        raise Slip(f"indices count from 1, as in papers, so {owner} has no index {term.data}; the first is 1")
    return term


def _plus(left: Term, right: Term) -> Term:
    if left is ZERO or right is ZERO:
        return right if left is ZERO else left
    for plain, other in ((left, right), (right, left)):
        if plain.op == "number" and not is_scalar(other):
            raise Slip(
                f"a number cannot be added to the matrix {text(other)}; "
                f"write {abs(plain.data)} * eye(n), or {abs(plain.data)} * ones(m, n) for every entry"
            )
    if left.op == "add" and left.depth >= _FLATTEN_FROM_DEPTH and len(left.args) < _WIDEST_SUM:
        return node("add", *left.args, right)
    return left + right


def _times(left: Term, right: Term) -> Term:
    if not is_scalar(left) and not is_scalar(right):
        if columns(left) is columns(right) is ONE:
            sides = f"{text(left)}, {text(right)}"
            raise Slip(f"* multiplies by a scalar; write hadamard({sides}) entry by entry, or inner({sides})")
        raise Slip(f"* multiplies by a scalar; write {text(left @ right)}, or hadamard(A, B) for the entrywise product")
    return left * right if is_scalar(left) else right * left


def _over(left: Term, right: Term) -> Term:
    if not is_scalar(right) and columns(right) is ONE:
        inverse = f"inv(diag({text(right)}))"
        quotient = f"{inverse} @ {Printer()(left, 'u')}" if not is_scalar(left) else f"diagonal({inverse})"
        scaled = f"{Printer()(left, 'p')} * {quotient}" if is_scalar(left) and left is not ONE else quotient
        raise Slip(f"/ divides by a scalar, and {text(right)} is a vector; entry by entry, write {scaled}")
    if not is_scalar(right):
        raise Slip(f"/ divides by a scalar, and {text(right)} is a matrix; write @ inv({text(right)})")
    return left / right


def _raised(base: Term, exponent: Term) -> Term:
    if not is_scalar(exponent):
        raise Slip(f"an exponent is a scalar, and {text(exponent)} is a matrix; write expm or exp")
    if is_size(exponent):
        return node("power", base, size_term(Expr(exponent), "an exponent", most=LARGEST_EXPONENT))
    return node("real_power" if exponent.op == "number" else "any_power", base, exponent)


def relation(name: str, left: Any, right: Any) -> Statement:
    for side in (left, right):
        if isinstance(side, Inexact):
            return side.related(name, left, right)
    if isinstance(left, Subspace) or isinstance(right, Subspace):
        return _between_subspaces(name, left, right)
    first, second = term_of(left), term_of(right)
    if name in ("eq", "ne"):
        return Statement(node(name, shaped_like(left, second), shaped_like(right, first)))
    if not (is_scalar(first) and is_scalar(second)):
        low, high = (first, second) if name in ("le", "lt") else (second, first)
        gap = high if low is ZERO else -low if high is ZERO else high - low
        order = f"{'psd' if name in ('le', 'ge') else 'pd'}({text(gap)})"
        raise Slip(f"<= and its kin compare scalars; write {order} for the Loewner order, or for_all over the entries")
    return Statement(node(name, first, second))


def _between_subspaces(name: str, left: Any, right: Any) -> Statement:
    model = left if isinstance(left, Subspace) else right
    origin = Subspace(node("col", zeros(rows(model.term), 1)))
    first, second = (origin if is_number(side) and side == 0 else side for side in (left, right))
    if not (isinstance(first, Subspace) and isinstance(second, Subspace)) or name in ("lt", "gt"):
        raise Slip("a subspace is compared with another, such as col(A), by == or by <= (contained in)")
    if name == "ge":
        first, second = second, first
    statement = Statement(node("same_space" if name in ("eq", "ne") else "within", first.term, second.term))
    return ~statement if name == "ne" else statement


class Compared(Wrapped):
    __hash__ = Wrapped.__hash__

    def __eq__(self, other: Any) -> Statement:  # type: ignore[override]
        return relation("eq", self, other)

    def __ne__(self, other: Any) -> Statement:  # type: ignore[override]
        return relation("ne", self, other)

    def __le__(self, other: Any) -> Statement:
        return relation("le", self, other)

    def __lt__(self, other: Any) -> Statement:
        return relation("lt", self, other)

    def __ge__(self, other: Any) -> Statement:
        return relation("ge", self, other)

    def __gt__(self, other: Any) -> Statement:
        return relation("gt", self, other)

    def __bool__(self) -> NoReturn:
        raise Slip(f"{self} has no truth value in Python; compare it with something, inside a Claim")

    def __and__(self, other: Any) -> NoReturn:
        raise Slip("& and | bind more tightly than comparisons; write (a == b) & (c == d), with the brackets")

    __rand__ = __or__ = __ror__ = __and__


class Subspace(Compared):
    """A subspace, to compare with `==` and `<=`."""


class Inexact(Compared):
    """An expression with a remainder `O(...)`. It takes over the operators of an expression beside it."""

    def related(self, name: str, left: Any, right: Any) -> Statement:
        raise NotImplementedError


class Expr(Compared):
    """A real matrix. A vector is n x 1, and a scalar 1 x 1."""

    @property
    def T(self) -> Expr:
        return Expr(node("transpose", self.term))

    @property
    def shape(self) -> tuple[Any, Any]:
        height, width = (int(side.data) if side.op == "number" else Expr(side) for side in shape(self.term))
        return height, width

    def __add__(self, other: Any) -> Expr:
        return NotImplemented if isinstance(other, Inexact) else Expr(_plus(self.term, term_of(other)))

    def __radd__(self, other: Any) -> Expr:
        return Expr(_plus(term_of(other), self.term))

    def __sub__(self, other: Any) -> Expr:
        return NotImplemented if isinstance(other, Inexact) else Expr(_plus(self.term, -term_of(other)))

    def __rsub__(self, other: Any) -> Expr:
        return Expr(_plus(term_of(other), -self.term))

    def __neg__(self) -> Expr:
        return Expr(-self.term)

    def __pos__(self) -> Expr:
        return self

    def __mul__(self, other: Any) -> Expr:
        return Expr(_times(self.term, term_of(other)))

    def __rmul__(self, other: Any) -> Expr:
        return Expr(_times(term_of(other), self.term))

    def __truediv__(self, other: Any) -> Expr:
        return Expr(_over(self.term, term_of(other)))

    def __rtruediv__(self, other: Any) -> Expr:
        return Expr(_over(term_of(other), self.term))

    def __matmul__(self, other: Any) -> Expr:
        return Expr(self.term @ term_of(other))

    def __rmatmul__(self, other: Any) -> Expr:
        return Expr(term_of(other) @ self.term)

    def __pow__(self, other: Any) -> Expr:
        return Expr(_raised(self.term, term_of(other)))

    def __rpow__(self, other: Any) -> Expr:
        return Expr(_raised(term_of(other), self.term))

    def __abs__(self) -> Expr:
        return Expr(OPS["abs"](self.term))

    def __call__(self, *args: Any) -> NoReturn:
        operator = "*" if is_scalar(self.term) else "@"
        name = str(self) if str(self).isidentifier() else f"({self})"
        raise Slip(f'{name} is no function; write {name} {operator} (...) for a product, or declare Function("f", n)')

    def __xor__(self, other: Any) -> NoReturn:
        raise Slip("^ is not a power in Python; write A ** 2, A.T for a transpose, and inv(A) for an inverse")

    __rxor__ = __xor__

    def __getitem__(self, key: Any) -> Expr:
        positions = [position_term(part, self) for part in (key if isinstance(key, tuple) else (key,))]
        if len(positions) == 1 and ONE in shape(self.term):
            positions.insert(int(columns(self.term) is ONE), ONE)
        if len(positions) != 2:
            raise Slip(f"an entry of the matrix {self} has two indices, as in A[i, j]; a row is rows(A, i, i)")
        return Expr(node("entry", self.term, *positions))

    def __iter__(self) -> Iterator[Expr]:
        raise Slip(f"Python cannot loop over {self}; write Sum(x[i], i) with an Index")

    def __float__(self) -> float:
        raise Slip(f"{self} is no Python number; use sqrt, exp and log from proofcheck, not those of math or NumPy")

    def __index__(self) -> int:
        raise Slip(f"{self} is no Python integer; write Sum or for_all with an Index in place of a loop")


def statement_term(value: Any, role: str = "this") -> Term:
    if isinstance(value, Statement):
        return value.term
    if isinstance(value, bool) or type(value).__name__ == "bool":
        raise Slip(
            f"{role} is the Python value {value}, computed before proofcheck saw it; "
            "make one side an expression, as in constant([[2]]) > 1, and compare with ==, not `is`"
        )
    if hasattr(value, "statement"):
        raise Slip(f"{role} is a Claim where a statement is needed; name the claims that a proof rests on in uses=")
    raise Slip(f"{role} must be a statement, such as A == B or psd(A), not {value!r}")


class Statement(Wrapped):
    """Something that holds or fails."""

    __hash__ = Wrapped.__hash__

    def __and__(self, other: Any) -> Statement:
        return self._joined("and", other)

    def __or__(self, other: Any) -> Statement:
        return self._joined("or", other)

    def _joined(self, name: str, other: Any) -> Statement:
        if isinstance(other, Compared):
            other.__and__(self)
        return Statement(node(name, self.term, statement_term(other, f"the right side of {name!r}")))

    def __rand__(self, other: Any) -> NoReturn:
        statement_term(other, "the left side of & or |")
        raise AssertionError

    __ror__ = __rand__

    def __invert__(self) -> Statement:
        return Statement(node("not", self.term))

    def __eq__(self, other: Any) -> NoReturn:
        raise Slip("statements are not compared with ==; write iff(p, q)")

    def __bool__(self) -> bool:
        # A dictionary compares keys of equal hash, such as two spellings of W[i].
        if self.term.op == "eq" and self.term.args[0] is self.term.args[1]:
            return True
        raise Slip(
            f"Python asks whether {self} is true, as `and`, `or`, `not`, `if`, `min`, `max` and a <= b <= c do; "
            "write p & q, p | q, ~p, minimum(a, b), (a <= b) & (b <= c) or Steps(a, '<=', b, '<=', c)"
        )
