"""Putting a simpler bound in the place of a power, an exponential, a logarithm, or the norm of a sum."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from proofcheck.core.kernel.formulas import eq, le
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.sizes import is_size
from proofcheck.core.terms import ZERO, Term, fresh, instantiate, subterms
from proofcheck.prove.facts import Fact, combined, inside, total
from proofcheck.prove.notation import det, exp, eye, inv, log, power, sum_over, trace
from proofcheck.prove.polynomials import atoms_of, exchanged, same_value
from proofcheck.prove.reductions.goals import (
    Estimate,
    briefly,
    coefficients,
    granted,
    has_sign,
    scalars_in,
    stated_bounds,
)
from proofcheck.prove.reductions.norms import NORMS, bound_by_terms, is_compound, norm_bound, reverse_triangle
from proofcheck.prove.reductions.sums import is_one_sum
from proofcheck.prove.reductions.weights import tangent_of_total
from proofcheck.prove.scope import Scope

Bounds = Callable[[Scope, Term, Term], Iterator[Fact | None]]
"""Inequalities with a subterm as one side. It gets the scope, the subterm, and the whole that it is in."""


def estimates(scope: Scope, value: Term) -> Iterator[Estimate]:
    """Smaller scalars, with a bound in the place of the outermost subterm that has one."""
    for part in estimable(scope, value):
        polynomial = coefficients(scope, value, part)
        if polynomial is None:
            continue
        factors = {degree: scope.algebra.term(poly) for degree, poly in polynomial.items() if degree}
        found = False
        for sign, bounds in zip((-1, 1), _BOUNDS[part.op], strict=True):
            for fact in filter(None, bounds(scope, part, value)) if has_sign(polynomial, sign) else ():
                bound = fact.formula.args[sign < 0]
                if slope := briefly(scope, le(0, sign * _slope(factors, part, bound))):
                    found = True
                    yield Estimate(exchanged(value, part, bound), slope.gap * fact.gap)
        # The order of the estimates does not matter, unless a logarithm is bounded beside another.
        if found and part.op in ("power", "exp"):
            return


def estimable(scope: Scope, value: Term) -> list[Term]:
    """The subterms that have bounds: powers only with a free exponent, and norms only of what has parts."""
    parts = scalars_in(scope, value, *_BOUNDS)
    parts = [part for part in parts if part.op != "power" or part.args[1].op != "number"]
    parts = [part for part in parts if part.op not in NORMS or is_compound(part.args[0])]
    return sorted(parts, key=lambda part: (part.op not in NORMS, part.op != "power"))


def has_unspoken_function(scope: Scope, value: Term) -> bool:
    """Whether it has an exponential, a logarithm or a free power, and no bound among the hypotheses has one."""

    def kinds(*terms: Term) -> set[str]:
        found = [part for part in subterms(*terms) if part.op in ("exp", "log", "power")]
        return {part.op for part in found if part.op != "power" or part.args[1].op != "number"}

    return bool(kinds(scope.algebra.tidy(value)) - kinds(*stated_bounds(scope)))


def _slope(factors: dict[int, Term], a: Term, b: Term) -> Term:
    """The difference quotient of a polynomial with these coefficients."""
    parts = [
        factor * power(a, k) * power(b, degree - 1 - k) for degree, factor in factors.items() for k in range(degree)
    ]
    return factors[1] if factors.keys() == {1} else total(parts)


def _part(fact: Fact | None, place: int) -> Fact | None:
    return None if fact is None else fact.part(place)


def _if_premise(scope: Scope, implication: Fact | None) -> Fact | None:
    premise = implication and briefly(scope, implication.formula.args[0])
    return implication.applied(premise) if implication and premise else None


# Powers.


def _power_above(scope: Scope, part: Term, whole: Term) -> Iterator[Fact | None]:
    yield from _by_other_powers(scope, part, whole, is_above=True)
    yield granted(scope, "power_below_exp", *part.args)


def _power_below(scope: Scope, part: Term, whole: Term) -> Iterator[Fact | None]:
    base, exponent = part.args
    yield from _by_other_powers(scope, part, whole, is_above=False)
    yield granted(scope, "bernoulli", base, exponent)
    if same := granted(scope, "power_as_exp", base, exponent):
        yield combined(le(same.formula.args[1], part), same.gap)
    yield briefly(scope, le(ZERO, part))


def _by_other_powers(scope: Scope, part: Term, whole: Term, *, is_above: bool) -> Iterator[Fact | None]:
    """By a power in the whole that has the same base or the same exponent."""
    for other in scalars_in(scope, whole, "power"):
        (a, j), (b, k) = (part.args, other.args) if is_above else (other.args, part.args)
        if other is part or j.op == k.op == "number":
            continue
        if j is k:
            yield granted(scope, "power_monotone", a, b, k)
        elif a is b and scope.sizes.rising(k, j):
            yield _if_premise(scope, _part(granted(scope, "power_order", a, k, j), 0))
        elif a is b:
            yield _if_premise(scope, _part(granted(scope, "power_order", a, j, k), 1))


# Exponentials and logarithms. The rough bounds come first, since they leave the lower degree.


def _in_range(scope: Scope, name: str, t: Term, whole: Term) -> Fact | None:
    """A bound that holds on an interval."""
    bounded = frozenset[Term]().union(*[bound.free for bound in stated_bounds(scope, signs_too=True)])
    is_bounded = all(is_size(symbol) for symbol in t.free - bounded)
    return granted(scope, name, t) if is_bounded and may_be_sharpened(scope, t, whole) else scope.conclude(name, t)


def may_be_sharpened(scope: Scope, t: Term, whole: Term) -> bool:
    """Whether a search for the range of an argument is worth its cost. For several functions of matrices it is not."""
    is_scalar = all(is_size(symbol) or symbol.args[-2:] == SCALAR for symbol in t.free)
    is_alone = sum(part.op in ("exp", "log") and bool(part.free) for part in subterms(whole)) == 1
    return is_scalar or (is_alone and not any(part.op in ("det", "sum") for part in subterms(t)))


def _of_real_power(scope: Scope, name: str, exponent: Term) -> Fact | None:
    """A bound on s ** t, if the exponent is t log(s)."""
    for logarithm in scalars_in(scope, exponent, "log")[:1]:
        polynomial = coefficients(scope, exponent, logarithm)
        if polynomial and polynomial.keys() == {1}:
            return granted(scope, name, *logarithm.args, scope.algebra.term(polynomial[1]))
    return None


def _exponential_above(scope: Scope, part: Term, whole: Term) -> Iterator[Fact | None]:
    for other in scalars_in(scope, whole, "exp"):
        yield None if other is part else scope.conclude("exp_rising", *part.args, *other.args)
    yield _of_real_power(scope, "power_concave", *part.args)
    for name in ("exp_below_quadratic", "exp_below_taylor", "exp_below_reciprocal", "exp_below_pade"):
        yield _in_range(scope, name, part.args[0], whole)


def _exponential_below(scope: Scope, part: Term, whole: Term) -> Iterator[Fact | None]:
    positive, tangent = scope.theorem("exp", *part.args).parts()
    yield _of_real_power(scope, "power_convex", *part.args)
    yield tangent
    yield _in_range(scope, "exp_above_taylor", part.args[0], whole)
    yield _in_range(scope, "exp_above_pade", part.args[0], whole)
    yield positive


def _logarithm(side: int, scope: Scope, part: Term, whole: Term) -> Iterator[Fact | None]:
    """From below at side 0, and from above at side 1: beside another logarithm, or beside that of 1."""
    (t,) = part.args
    spoken = [other for bound in stated_bounds(scope) for other in scalars_in(scope, bound, "log")]
    for other in [other for other in dict.fromkeys(scalars_in(scope, whole, "log") + spoken) if other is not part]:
        if t.op == "det":
            yield _log_det_above(scope, part, other) if side == 1 else None
        elif is_one_sum(scope, t):
            is_subtracted = not has_sign(coefficients(scope, whole, other) or {}, 1)
            yield tangent_of_total(scope, part, other) if side == 0 and is_subtracted else None
        else:
            if side == 1:
                yield (
                    granted(scope, "log_rising", t, *other.args)
                    if not other.free
                    else scope.conclude("log_rising", t, *other.args)
                )
            yield _beside(scope, *((other, part) if side == 0 else (part, other)), side)
    if not is_one_sum(scope, t) or (side == 1 and len(scalars_in(scope, whole, "log")) == 1):
        yield _part(granted(scope, "log_between", t), side)
    if not is_one_sum(scope, t):
        yield _part(_in_range(scope, "log_from_one", t, whole) or _in_range(scope, "log_up_to_one", t, whole), side)


def _log_det_above(scope: Scope, logarithm: Term, other: Term) -> Fact | None:
    """By the tangent at c I, where the whole has log(c) too. That bounds a determinant by a trace."""
    (matrix,), (c,) = logarithm.args[0].args, other.args
    size = scope.algebra.shape(matrix)[0]
    tangent = None if c.op == "det" else granted(scope, "log_det_tangent", matrix, c * eye(size))
    undone, cancels = granted(scope, "log", c), granted(scope, "inverse", c)
    if not (tangent and undone and cancels):
        return None
    # det(c I) is c ** n, which is exp(n log(c)); and inv(c I) is I / c.
    exponent, theorem = size * other, scope.theorem("one_sided", c * eye(size), inv(c) * eye(size))
    volume = scope.theorem("det_identity", c, size).gap + scope.theorem("exp_power", other, size).gap
    volume -= inside(lambda base: power(base, size), undone, SCALAR).gap
    as_exponential = inside(log, combined(eq(det(c * eye(size)), exp(exponent)), volume), SCALAR)
    inverse = theorem.applied(combined(theorem.formula.args[0], cancels.part(0).gap * eye(size))).part(1)
    same = as_exponential.gap + scope.theorem("log_exp", exponent).gap + trace(inverse.gap @ matrix)
    return combined(le(logarithm, exponent + inv(c) * trace(matrix) - size), tangent.gap - same)


def _beside(scope: Scope, lower: Term, upper: Term, side: int) -> Fact | None:
    """That log(a) <= log(b) + a / b - 1, solved for log(b) at side 0."""
    (a,), (b,) = lower.args, upper.args
    tangent = granted(scope, "log_tangent", a, b)
    signs, law = tangent and granted(scope, "pd_det", b), tangent and granted(scope, "inverse", b)
    if not (tangent and signs and law):
        return None
    witness = signs.part(1).gap * tangent.gap + law.part(0).gap * (lower - upper + 1)
    return combined(le(lower - a / b + 1, upper) if side == 0 else le(lower, upper + a / b - 1), witness)


# Roots, norms and largest terms.


def _root_above(scope: Scope, part: Term, whole: Term) -> Iterator[Fact | None]:
    """By the tangent at a root that the whole divides by."""
    divisors = [atom.args[0] for atom in atoms_of(scope.algebra.normal(whole)) if atom.op == "inv"]
    for other in dict.fromkeys(divisors):
        if other.op == "sqrt" and other.free <= scope.symbols and not same_value(scope.algebra, other, part):
            yield scope.conclude("root_tangent", *part.args, *other.args)


def _norm_above(scope: Scope, part: Term, whole: Term) -> Iterator[Fact | None]:
    yield norm_bound(scope, part)
    yield bound_by_terms(scope, part)


def _norm_below(scope: Scope, part: Term, whole: Term) -> Iterator[Fact | None]:
    yield reverse_triangle(scope, part)


def _largest_below(scope: Scope, part: Term, whole: Term) -> Iterator[Fact | None]:
    """By the mean of the terms, where a hypothesis bounds a sum."""
    if not any(term.op == "sum" for term in subterms(*stated_bounds(scope, signs_too=True))):
        return
    (binder,) = part.args
    low, high = binder.args[0].args
    index, count = fresh(binder.args[0], part, *scope.symbols), high - low + 1
    signs, law = granted(scope, "pd_det", count), granted(scope, "inverse", count)
    if signs and law:
        each = sum_over(index, scope.theorem("largest", binder).part(0).at(index).gap)
        mean = inv(count) * sum_over(index, instantiate(binder, index))
        yield combined(le(mean, part), signs.part(1).gap * each - part * law.part(0).gap)


def _none(scope: Scope, part: Term, whole: Term) -> Iterator[Fact | None]:
    return iter(())


_BOUNDS: dict[str, tuple[Bounds, Bounds]] = {
    "power": (_power_above, _power_below),
    "exp": (_exponential_above, _exponential_below),
    "log": (partial(_logarithm, 1), partial(_logarithm, 0)),
    "fro": (_norm_above, _norm_below),
    "abs": (_norm_above, _none),
    "sigma": (_norm_above, _norm_below),
    "sqrt": (_root_above, _none),
    "max": (_none, _largest_below),
}
"""From above, and from below."""
