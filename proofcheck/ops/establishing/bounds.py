"""Lower bounds that hold everywhere, from the form of a function and the values of its other symbols."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from flint import fmpq

from proofcheck.core.meaning.calculus import direction_like
from proofcheck.core.meaning.logic import eq, le
from proofcheck.core.signature import is_scalar, lower, unfold
from proofcheck.core.terms import Term, rewrite, subterms
from proofcheck.numbers.forms import is_nonnegative, is_rational, negative_direction, quadratic_form
from proofcheck.ops.establishing.instances import holds
from proofcheck.ops.establishing.space import Space

_NORMS = frozenset({"fro", "abs", "norm_1", "norm_inf", "norm_nuclear", "sigma_max"})
_RISING = frozenset({"exp", "log", "sqrt", "tanh", "sigmoid", "relu"})
_PRODUCTS = frozenset({"matmul", "hadamard", "chain_product", "product", "mul", "kron", "power"})
_MOST_CUTS = 3
_MOST_EXPANDED = 12

Property = Callable[[Space, Term, int], bool]
"""Of a sign times a scalar term."""


def _by_summands(has: Property, space: Space, term: Term, sign: int) -> bool:
    """For a property that sums and multiples by constants that are not negative inherit."""
    op, args = term.op, term.args
    if op == "add":
        return all(has(space, arg, sign) for arg in args)
    if op == "neg":
        return has(space, args[0], -sign)
    if op in ("after", "where"):
        return not any(map(space.varies, args[1:])) and has(space, args[0], sign)
    if op == "mean":
        return has(space, lower(unfold(term)), sign)
    if op == "sum":
        position, body = args[0].args
        return all(has(space.inside(inner), body, sign) for inner in space.evaluate.over(position))
    for factor, other in {"mul": [args, args[::-1]], "div": [args[::-1]]}.get(op, []):
        if not space.varies(factor):
            return any(holds(space.evaluate, le(0, k * factor)) and has(space, other, k * sign) for k in (1, -1))
    return False


def never_negative(space: Space, term: Term, sign: int = 1) -> bool:
    """Wherever it is defined."""
    if not space.varies(term):
        return holds(space.evaluate, le(0, sign * term))
    op, args = term.op, term.args
    if sign > 0:
        square = (op in ("inner", "mul") and args[0] is args[1]) or (op in ("matmul",) and args[0].T is args[1])
        if square or op in _NORMS or op in ("exp", "sqrt", "relu", "sigmoid", "sigma", "sigma_min", "real_power"):
            return True
        if op == "power":
            return space.evaluate.size(args[1]) % 2 == 0 or never_negative(space, args[0])
        if op in ("mul", "div") and all(never_negative(space, arg) for arg in args):
            return True
    return _by_summands(never_negative, space, term, sign)


def _convex(space: Space, term: Term, sign: int) -> bool:
    """On a convex domain."""
    if not space.varies(term):
        return True
    quadratic = space.polynomials(term, 2)
    if quadratic is not None and is_rational(quadratic[0]):
        return negative_direction(quadratic_form(quadratic[0], space.count)[1:, 1:] * sign) is None
    op, args = term.op, term.args
    if sign < 0 and op in ("log", "sqrt"):
        return _convex(space, args[0], -1)
    if sign > 0:
        if op in _NORMS or op == "logsumexp":
            return _affine(space, args[0])
        if op in ("exp", "relu", "maximum"):
            return all(_convex(space, arg, 1) for arg in args)
        if op == "log":
            return _sums_exponentials(space, args[0], 1)
        if op == "power" and (exponent := space.evaluate.size(args[1])) > 0:
            even = exponent % 2 == 0 and _affine(space, args[0])
            return even or (never_negative(space, args[0]) and _convex(space, args[0], 1))
    return _by_summands(_convex, space, term, sign)


def _affine(space: Space, term: Term) -> bool:
    return space.polynomials(term, 1) is not None


def _sums_exponentials(space: Space, term: Term, sign: int) -> bool:
    if not space.varies(term):
        return never_negative(space, term, sign)
    if term.op == "exp":
        return sign > 0 and _convex(space, term.args[0], 1)
    return _by_summands(_sums_exponentials, space, term, sign)


def _flat_and_convex(space: Space, term: Term, sign: int) -> bool:
    slope = space.expand(term, 1)
    return slope is not None and slope.order == 1 and not any(map(any, slope.entries[0])) and _convex(space, term, sign)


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
            if cuts == _MOST_CUTS or is_scalar(part):
                break
    return False


def _least_by_form(space: Space, term: Term, sign: int) -> bool:
    if not space.varies(term) or (holds(space.centre, eq(term, 0)) and never_negative(space, term, sign)):
        return True
    if term.op in _RISING or (
        term.op == "power" and space.evaluate.size(term.args[1]) > 0 and never_negative(space, term.args[0])
    ):
        if _least_by_form(space, term.args[0], sign):
            return True
    elif _by_summands(_least_by_form, space, term, sign):
        return True
    return _flat_and_convex(space, term, sign)


def least_at_origin(space: Space, term: Term, sign: int = 1) -> bool:
    """Whether the sign times the term is shown to be nowhere below its value at the origin, where it is defined."""
    if _least_by_form(space, term, sign) or _least_when_relaxed(space, term, sign):
        return True
    if term.op == "div" and space.varies(term.args[1]) and never_negative(space, term.args[1]):
        level = space.centre(term).data.item()
        if type(level) is fmpq:
            return least_at_origin(space, term.args[0] - Fraction(int(level.p), int(level.q)) * term.args[1], sign)
    expanded = space.polynomials(term) if space.count <= _MOST_EXPANDED else None
    return expanded is not None and is_nonnegative({m: sign * c for m, c in expanded[0].items() if any(m)})
