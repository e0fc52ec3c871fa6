"""Lower bounds that hold everywhere, from the form of a function and the values of its other symbols."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from flint import fmpq

from proofcheck.budgets.analysis import Minima
from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.meaning.calculus import direction_like
from proofcheck.core.meaning.logic import GUARDS, entries_nonnegative, eq
from proofcheck.core.signature import is_scalar, lower, unfold
from proofcheck.core.terms import Term, rewrite, subterms
from proofcheck.numbers.forms import degree, is_nonnegative, is_rational, negative_direction, quadratic_form
from proofcheck.ops.analysis.exact_instances import holds
from proofcheck.ops.analysis.space import Space
from proofcheck.ops.analysis.subgradients import KinkModel

_NORMS = frozenset({"fro", "abs", "norm_1", "norm_inf", "norm_nuclear", "sigma_max"})
# These grow with the magnitude of each entry. The norms by singular values do not.
_MONOTONE_NORMS = _NORMS - {"norm_nuclear", "sigma_max"}
_NEVER_NEGATIVE = _NORMS | {"exp", "sqrt", "relu", "sigmoid", "softmax", "sigma", "sigma_min", "rank"}
_RISING = frozenset({"exp", "log", "sqrt", "tanh", "sigmoid", "relu"})
# Each entry of these is a sum of entries of the first argument.
_REARRANGING = frozenset({"entry", "transpose", "trace", "vec", "unvec", "diag", "diagonal", "rows", "columns"})
_BILINEAR = frozenset({"mul", "matmul", "inner", "hadamard"})
_PRODUCTS = frozenset({"matmul", "hadamard", "chain_product", "product", "mul", "kron", "power"})

Property = Callable[[Space, Term, int], bool]
"""Of every entry of a sign times a term."""


def _summands(space: Space, binder: Term) -> Iterator[tuple[Space, Term]]:
    position, body = binder.args
    return ((space.inside(inner), body) for inner in space.evaluate.over(position))


def _by_summands(has: Property, space: Space, term: Term, sign: int) -> bool:
    """For a property that sums and multiples by constants that are not negative inherit."""
    op, args = term.op, term.args
    if op in ("add", "above", "beside"):
        return all(has(space, arg, sign) for arg in args)
    if op == "neg":
        return has(space, args[0], -sign)
    if op in _REARRANGING:
        return has(space, args[0], sign)
    if op in GUARDS:
        return not any(map(space.varies, args[1:])) and has(space, args[0], sign)
    if op in ("mean", "min"):
        return has(space, lower(unfold(term)), sign)
    if op == "sum":
        return all(has(inner, body, sign) for inner, body in _summands(space, args[0]))
    factors_first = [args, args[::-1]] if op in _BILINEAR else [args[::-1]] if op == "div" else []
    for factor, other in factors_first:
        if not space.varies(factor):
            return any(never_negative(space, factor, side) and has(space, other, side * sign) for side in (1, -1))
    return False


def _is_square(term: Term) -> bool:
    """Whether each entry is a square, or a sum of the squares of the second argument's entries."""
    if term.op == "matmul":
        return is_scalar(term) and term.args[0].T is term.args[1]
    return term.op in ("inner", "mul", "hadamard") and term.args[0] is term.args[1]


def never_negative(space: Space, term: Term, sign: int = 1) -> bool:
    """No entry, wherever it is defined."""
    if not space.varies(term):
        return holds(space.evaluate, entries_nonnegative(sign * term))
    op, args = term.op, term.args
    if op in ("maximum", "minimum"):
        parts = (never_negative(space, arg, sign) for arg in args)
        return any(parts) if (op == "maximum") == (sign > 0) else all(parts)
    if op == "max":
        parts = (never_negative(inner, body, sign) for inner, body in _summands(space, args[0]))
        return any(parts) if sign > 0 else all(parts)
    if sign > 0:
        if op in _NEVER_NEGATIVE or _is_square(term):
            return True
        if op == "power" and is_scalar(term):
            return space.evaluate.size(args[1]) % 2 == 0 or never_negative(space, args[0])
        if op in ("real_power", "any_power") and is_scalar(term) and len(args) == 2:
            # The base of a real power is positive, and that of any power may be negative.
            return op == "real_power" or never_negative(space, args[0])
        if (op in _BILINEAR or op == "div") and all(never_negative(space, arg) for arg in args):
            return True
    return _by_summands(never_negative, space, term, sign)


def is_convex(space: Space, term: Term, sign: int = 1) -> bool:
    """Every entry, on a convex domain."""
    if not space.varies(term):
        return True
    quadratics = space.polynomials(term, 2)
    if quadratics is not None:
        curved = [quadratic for quadratic in quadratics if degree(quadratic) == 2]
        if all(map(is_rational, curved)):
            forms = (quadratic_form(quadratic, space.count)[1:, 1:] * sign for quadratic in curved)
            return all(negative_direction(form) is None for form in forms)
    op, args = term.op, term.args
    if sign < 0 and op in ("log", "sqrt", "minimum"):
        return all(is_convex(space, arg, -1) for arg in args)
    if sign > 0:
        if op in _NORMS or _is_square(term):
            monotone = op in _MONOTONE_NORMS or _is_square(term)
            return _affine(space, args[-1]) or (monotone and _convex_above_zero(space, args[-1]))
        if op in ("exp", "relu", "maximum", "logsumexp"):
            return all(is_convex(space, arg) for arg in args)
        if op == "max":
            return all(is_convex(inner, body) for inner, body in _summands(space, args[0]))
        if op == "log":
            return _sums_exponentials(space, args[0], 1)
        if op == "power" and is_scalar(term) and (exponent := space.evaluate.size(args[1])) > 0:
            return (exponent % 2 == 0 and _affine(space, args[0])) or _convex_above_zero(space, args[0])
        if op == "sqrt" and is_scalar(term):
            return _is_squared_length(space, args[0])
    return _by_summands(is_convex, space, term, sign)


def _convex_above_zero(space: Space, term: Term) -> bool:
    return never_negative(space, term) and is_convex(space, term)


def _is_squared_length(space: Space, term: Term) -> bool:
    """A quadratic that is never negative is that of an affine map."""
    quadratic = space.polynomials(term, 2)
    return quadratic is not None and is_nonnegative(quadratic[0])


def _affine(space: Space, term: Term) -> bool:
    return space.polynomials(term, 1) is not None


def _sums_exponentials(space: Space, term: Term, sign: int) -> bool:
    if not space.varies(term):
        return never_negative(space, term, sign)
    if term.op == "exp":
        return sign > 0 and is_convex(space, term.args[0])
    return _by_summands(_sums_exponentials, space, term, sign)


def _flat_and_convex(space: Space, term: Term, sign: int) -> bool:
    """A convex function is least where zero is its gradient, or at a kink one of its subgradients."""
    slope = space.expand(term, 1)
    if slope is not None:
        return not any(degree(entry) for entry in slope.entries) and is_convex(space, term, sign)
    if not is_scalar(term) or not is_convex(space, term, sign):
        return False
    model = KinkModel.of(space, term, sign, order=1)
    return model is not None and model.has_no_slope_down()


def _least_when_relaxed(space: Space, term: Term, sign: int) -> bool:
    """If the symbols enter through one matrix only, such as a product, let that matrix be anything."""
    cuts = 0
    bound = {part.args[0] for part in subterms(term) if part.op == "bind"}
    for part in subterms(term):
        if part.op not in _PRODUCTS or not space.varies(part) or bound & part.free:
            continue
        stand_in = direction_like(part, term)
        relaxed = rewrite(term, lambda x, old=part, new=stand_in: new if x is old else x)  # type: ignore[misc]
        if not space.varies(relaxed) and (value := space.centre(part)).state is None:
            if _flat_and_convex(Space(space.evaluate, [stand_in], value.data.ravel()), relaxed, sign):
                return True
            cuts += 1
            if cuts == Minima.FREED_PRODUCTS or is_scalar(part):
                break
    return False


def _least_by_form(space: Space, term: Term, sign: int) -> bool:
    if not space.varies(term):
        return True
    if holds(space.centre, eq(term, zeros_like(term))) and never_negative(space, term, sign):
        return True
    if _rises_with_argument(space, term):
        if _least_by_form(space, term.args[0], sign):
            return True
    elif _by_summands(_least_by_form, space, term, sign):
        return True
    return _flat_and_convex(space, term, sign)


def _rises_with_argument(space: Space, term: Term) -> bool:
    if term.op == "power" and is_scalar(term):
        return space.evaluate.size(term.args[1]) > 0 and never_negative(space, term.args[0])
    return term.op in _RISING


def least_at_origin(space: Space, term: Term, sign: int = 1) -> bool:
    """Whether the sign times the term is shown to be nowhere below its value at the origin, where it is defined."""
    if _least_by_form(space, term, sign) or _least_when_relaxed(space, term, sign):
        return True
    if term.op == "div" and space.varies(term.args[1]) and never_negative(space, term.args[1]):
        level = space.centre(term).data.item()
        if type(level) is fmpq:
            return least_at_origin(space, term.args[0] - Fraction(int(level.p), int(level.q)) * term.args[1], sign)
    expanded = space.polynomials(term) if space.count <= Minima.EXPANDED_COORDINATES else None
    return expanded is not None and is_nonnegative({m: sign * c for m, c in expanded[0].items() if any(m)})
