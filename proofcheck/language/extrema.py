"""Suprema, infima and orders."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.meaning.logic import every
from proofcheck.core.meaning.orders import order_equation, small_symbols
from proofcheck.core.printing import text
from proofcheck.core.signature import is_scalar
from proofcheck.core.terms import ZERO, Term, bind, node
from proofcheck.language.expressions import Expr, Inexact, Statement, shaped_like, statement_term, term_of
from proofcheck.language.literals import is_number
from proofcheck.language.slips import Slip, written
from proofcheck.language.symbols import refuse_random


def _extremum(word: str, over_an_index: str, doc: str) -> Callable[..., Expr]:
    @written(f"{word}(e, x), with where=p for a condition on x, and at=w for a point that reaches it")
    def function(expr: Any, x: Any, where: Any = None, at: Any = None) -> Expr:
        if isinstance(x, Expr):
            refuse_random(x.term, f"the symbol that {word} runs over", "use a fixed symbol")
        if not isinstance(x, Expr) or x.term.op != "var":
            raise Slip(
                f"{word} runs over one scalar, vector or matrix, not {x!r}; over an index, write {over_an_index}"
            )
        value, rest = term_of(expr), []
        if not is_scalar(value):
            raise Slip(f"{word} takes a scalar, and {expr} is none")
        demands = where if isinstance(where, list | tuple) else [] if where is None else [where]
        if demands:
            rest.append(bind(x.term, every(statement_term(demand, "where=") for demand in demands)))
        if at is not None:
            rest.append(shaped_like(at, x.term))
            if x.term in rest[-1].free:
                raise Slip(f"at= mentions {x} itself; write it in the other symbols")
        return Expr(node(word.lower(), bind(x.term, value), *rest))

    function.__name__ = function.__qualname__ = word
    function.__doc__ = doc
    return function


Sup = _extremum("Sup", "Max(e, i)", "The supremum over x where the condition holds. `at` is a point that reaches it.")
Inf = _extremum("Inf", "Min(e, i)", "The infimum over x where the condition holds. `at` is a point that reaches it.")


class _WithRemainder(Inexact):
    """An expression plus `O(order)`."""

    def __init__(self, value: Term, order: Term) -> None:
        self.value, self.order = value, order

    def __repr__(self) -> str:
        return f"{'' if self.value is ZERO else f'{text(self.value)} + '}O({text(self.order)})"

    def _value_of(self, other: Any) -> Term:
        if not isinstance(other, _WithRemainder):
            return term_of(other)
        if other.order is not self.order:
            raise Slip(f"a claim has one order, and this has O({text(self.order)}) and O({text(other.order)})")
        return other.value

    def __add__(self, other: Any) -> _WithRemainder:
        return _WithRemainder((Expr(self.value) + Expr(self._value_of(other))).term, self.order)

    def __radd__(self, other: Any) -> _WithRemainder:
        return _WithRemainder((Expr(term_of(other)) + Expr(self.value)).term, self.order)

    def __neg__(self) -> _WithRemainder:
        return _WithRemainder(-self.value, self.order)

    def __sub__(self, other: Any) -> _WithRemainder:
        return self + -other

    def __rsub__(self, other: Any) -> _WithRemainder:
        return (-self).__radd__(other)

    def __mul__(self, other: Any) -> _WithRemainder:
        if not is_number(other) or other == 0:
            self._no_arithmetic()
        return self if self.value is ZERO else _WithRemainder(term_of(other) * self.value, self.order)

    __rmul__ = __mul__

    def _no_arithmetic(self, other: Any = None) -> NoReturn:
        raise Slip(f"multiply {self} out, and write the order of the product, as in a == b + O(eps ** 2)")

    __matmul__ = __rmatmul__ = __truediv__ = __rtruediv__ = __pow__ = __abs__ = _no_arithmetic

    def related(self, name: str, left: Any, right: Any) -> Statement:
        if name != "eq":
            raise Slip("O(...) stands in an equation, as in a == b + O(eps ** 2); for a bound, write maximum(a - b, 0)")
        a, b = map(self._value_of, (left, right) if isinstance(right, Inexact) else (right, left))
        a, b = zeros_like(b) if a is ZERO else a, zeros_like(a) if b is ZERO else b
        return Statement(order_equation(a, b, self.order))


@written("O(eps ** 2), or O(fro(Z) ** 3)")
def O(order: Any) -> Any:  # noqa: E743
    """A remainder that one multiple of the order bounds, for all small values of the order's one symbol."""
    term = term_of(order)
    if not is_scalar(term):
        raise Slip(f"an order is a scalar; write O(fro({order}))")
    symbols = small_symbols(term)
    if not symbols:
        raise Slip(
            f"O({order}) has no symbol that becomes small; an order at infinity cannot be stated, so give a bound"
        )
    if [symbol.op for symbol in symbols] != ["var"]:
        names = " and ".join(sorted(symbol.data for symbol in symbols))
        raise Slip(f"an order has one fixed scalar or matrix, the small one, and this has {names}; leave constants out")
    return _WithRemainder(ZERO, term)
