"""`a == b + O(order)`: one multiple of the order bounds `a - b` at all small values of the order's one symbol that
meet the hypotheses, all else fixed. So it is about the hypotheses too, and stands only in a conclusion."""

from fractions import Fraction
from math import ceil

from proofcheck.core.meaning.arithmetic import is_zero, zeros_like
from proofcheck.core.meaning.calculus import HIGHEST_ORDER, derivative_at_zero, direction_like, keeping_domain
from proofcheck.core.meaning.derivatives import derivative
from proofcheck.core.meaning.extrema import fixed_parts
from proofcheck.core.meaning.logic import eq, every, statement
from proofcheck.core.signature import Unsupported, alike, is_scalar, lower, scalars
from proofcheck.core.symbols import has_matrices, has_model, is_random
from proofcheck.core.terms import Term, bind, instantiate, substitute

_NORMS = ("fro", "abs", "norm_1", "norm_inf", "norm_nuclear", "sigma_max")


def small_symbols(order: Term) -> list[Term]:
    """Those that could be the small one. A claim's order has one, a scalar or a matrix."""
    return [symbol for symbol in order.free if has_matrices(symbol) or has_model(symbol) or is_random(symbol)]


def exponent_of(order: Term, small: Term) -> Fraction | None:
    """The k for which a lowered order lies between two multiples of the k-th power of the symbol's length."""
    op, args = order.op, order.args
    if (order is small and is_scalar(small)) or (op in _NORMS and args[0] is small):
        return Fraction(1)
    if op == "number" or args == (small, small) and op == "inner":
        return Fraction(2) if args else Fraction(0) if order.data else None
    if op in ("power", "real_power", "mul", "div") and None not in (inner := [exponent_of(arg, small) for arg in args]):
        first, second = (Fraction(each or 0) for each in inner)
        if op in ("mul", "div"):
            return first + second if op == "mul" else first - second
        return first * args[1].data if args[1].op == "number" else None
    return None


def taylor_coefficients(statement: Term) -> list[Term]:
    """For `of_order`: closed forms that are all defined and 0 only if it holds. Raises `Unsupported`.

    By Taylor's theorem, a remainder with k continuous derivatives at 0 has the order k in the directions in which the
    lower ones vanish.
    """
    remainder, order, small = statement.args[:3]
    is_free = small.op == "var" and small not in remainder.free | order.free
    exponent = exponent_of(instantiate(order, small), small) if is_free else None
    if exponent is None or not 0 < exponent <= HIGHEST_ORDER:
        raise Unsupported(f"the kernel knows the orders that are a power of a length, up to {HIGHEST_ORDER}")
    derivatives = [instantiate(remainder, small)]
    direction = direction_like(small, *derivatives)
    for _ in range(ceil(exponent)):
        derivatives.append(keeping_domain(derivative(derivatives[-1], small, direction), derivatives[-1]))
    derivatives[-1] = keeping_domain(zeros_like(remainder), derivatives[-1])
    return [substitute(each, {small: zeros_like(small), direction: small}) for each in derivatives]


def by_taylor(conclusion: Term) -> Term:
    """A lowered conclusion that implies this one. Raises `Unsupported`."""
    if conclusion.op == "and":
        return conclusion.with_args(*map(by_taylor, conclusion.args))
    if conclusion.op != "of_order":
        return conclusion
    remainder = conclusion.args[0]
    zero = keeping_domain(zeros_like(remainder), *dict.fromkeys(fixed_parts(remainder.args[1], remainder.args[0])))
    # As for a derivative at a kink, that a closed form is defined must be shown, and is not assumed.
    return every(
        eq(derivative_at_zero(each, remainder, k), zero) for k, each in enumerate(taylor_coefficients(conclusion))
    )


def _has_one_symbol(a: Term, b: Term, order: Term) -> bool:
    return [symbol.op for symbol in small_symbols(order)] == ["var"]


def _of_order(a: Term, b: Term, order: Term) -> Term:
    if not _has_one_symbol(a, b, order):
        raise Unsupported("an order has one scalar or matrix symbol, which is the small one")
    (small,) = small_symbols(order)
    return of_order(bind(small, lower(a if is_zero(b) else a - b)), bind(small, lower(order)), small)


order_equation = statement(
    "order_equation",
    "matrix matrix matrix",
    "r;<0:s> == <1:s> + O(<2>)",
    written=_has_one_symbol,
    order=lambda a, b, order: HIGHEST_ORDER,
    fits=lambda a, b, order: alike(a, b) + scalars(order),
    define=_of_order,
    lowered=True,
)
of_order = statement("of_order", "var:matrix var:matrix matrix", "r;<0.1:s> == O(<1.1>)", internal=True)
"""The bound remainder, the bound order, and the small symbol as the hypotheses have it."""
