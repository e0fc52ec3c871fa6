"""Between sums and products: dividing by an exponential, and taking logarithms or exponentials of both sides."""

from __future__ import annotations

from proofcheck.budgets.prover import InequalitySearch
from proofcheck.core.kernel.formulas import eq, gap, le
from proofcheck.core.kernel.words import SCALAR, Poly, Terms, magnitude
from proofcheck.core.terms import ONE, ZERO, Term, subterms
from proofcheck.prove.facts import Fact, combined, inside, total
from proofcheck.prove.notation import exp, inv, log
from proofcheck.prove.polynomials import atoms_of, has_sums, length, only_monomial
from proofcheck.prove.reductions.goals import (
    Onward,
    briefly,
    coefficients,
    granted,
    has_exponential,
    margin,
    scalars_in,
    with_margin,
)
from proofcheck.prove.rewriting.denominators import cleared, reciprocals
from proofcheck.prove.scope import Effort, Scope


def by_exponent(scope: Scope, poly: Poly) -> dict[Term, Term]:
    """A scalar as a sum of multiples of exponentials: for each exponent, its factor. Those in a sum stay there."""
    algebra, groups = scope.algebra, dict[Term, Terms]()
    for monomial, value in poly.terms.items():
        outer = [(a, e) for a, e in monomial.scalars if a.op == "exp" and a.free.isdisjoint(monomial.bound)]
        exponent = algebra.tidy(total([ZERO, *[count * atom.args[0] for atom, count in outer]]))
        others = tuple(pair for pair in monomial.scalars if pair not in outer)
        groups.setdefault(exponent, {})[monomial._replace(scalars=others)] = value
    return {exponent: algebra.term(Poly(terms)) for exponent, terms in groups.items()}


def grouped(scope: Scope, term: Term) -> Term:
    """An equal scalar, written with one exponential for each exponent."""
    return _written(by_exponent(scope, scope.algebra.normal(term)), ZERO, scope)


def _written(groups: dict[Term, Term], less: Term, scope: Scope) -> Term:
    """The sum, divided by the exponential of `less`."""
    exponents = [scope.algebra.tidy(exponent - less) for exponent in groups]
    return total([ZERO, *[c if u is ZERO else c * exp(u) for u, c in zip(exponents, groups.values(), strict=True)]])


def by_rewriting(scope: Scope, goal: Term, onward: Onward) -> Fact | None:
    """Write each real power as the exponential that it is, and split the logarithms of products."""
    has_power = any(part.op in ("any_power", "real_power") for part in subterms(goal))
    logarithms = scalars_in(scope, margin(goal), "log")
    if not has_power and not any(_is_product(scope, part.args[0]) for part in logarithms):
        return None
    scope.known.draw_conclusions(Effort.LOOK)
    reduced = scope.simplify(scope.algebra.normal(margin(goal)))
    value = grouped(scope, scope.algebra.term(reduced.poly))
    shown = None if any(part.op == "any_power" for part in subterms(value)) else onward(scope, with_margin(goal, value))
    return None if shown is None else combined(goal, shown.gap + reduced.witness)


def _is_product(scope: Scope, term: Term) -> bool:
    monomial = only_monomial(scope.algebra.normal(term))
    return monomial is not None and len(monomial.scalars) > 1


def by_clearing(scope: Scope, goal: Term, onward: Onward) -> Fact | None:
    """Multiply by the positive denominators that have exponentials, such as that of `softmax`."""
    current, factor, remainder = scope.algebra.normal(margin(goal)), ONE, ZERO
    for _ in range(InequalitySearch.MOST_DENOMINATORS):
        having = [atom for atom in reciprocals(scope, current) if has_exponential(atom)]
        signs = granted(scope, "pd_det", *having[0].args) if having else None
        once = signs and cleared(scope, current, having[0])
        if signs is None or once is None:
            break
        current, factor, remainder = once.poly, factor * signs.part(1).gap, remainder + factor * once.remainder
    shown = None if factor is ONE else onward(scope, with_margin(goal, scope.algebra.term(current)))
    return None if shown is None else combined(goal, factor * shown.gap + remainder)


def by_dividing(scope: Scope, goal: Term, onward: Onward) -> Fact | None:
    """Divide by the one exponential that is subtracted, so that the others are bounded by their tangents there."""
    if not scalars_in(scope, margin(goal), "exp"):
        return None
    groups = by_exponent(scope, scope.algebra.normal(margin(goal)))
    subtracted = [exponent for exponent, factor in groups.items() if not scope.show(le(0, factor))]
    has_sums = any(monomial.bound for monomial in scope.algebra.normal(margin(goal)).terms)
    is_plain = ZERO in groups and len(groups) == 2 and not has_sums
    pivot = subtracted[0] if len(subtracted) == 1 and not is_plain else ZERO
    if pivot is ZERO and len(scalars_in(scope, margin(goal), "exp")) <= len(groups.keys() - {ZERO}):
        return None
    shown = onward(scope, with_margin(goal, _written(groups, pivot, scope)))
    return None if shown is None else combined(goal, scope.theorem("exp", pivot).part(0).gap * shown.gap)


def by_logarithms(scope: Scope, goal: Term, onward: Onward) -> Fact | None:
    """Compare the logarithms of two positive sides, where the margin is the difference of two exponentials."""
    groups = by_exponent(scope, scope.algebra.normal(margin(goal)))
    if len(groups) != 2 or any(monomial.bound for monomial in scope.algebra.normal(margin(goal)).terms):
        return None
    for (u, a), (v, b) in (groups.items(), reversed(groups.items())):
        common = ONE
        if not length(scope.algebra, a + b):
            common, a, b = a, ONE, -ONE
        factor = briefly(scope, with_margin(goal, common))
        if not (factor and scope.show_positive(a) and (positive := scope.show_positive(-b * exp(v)))):
            continue
        tangent = granted(scope, "log_tangent", a * exp(u), -b * exp(v))
        difference = u - v + log(a) - log(scope.algebra.tidy(-b))
        same = scope.show(eq(log(a * exp(u)) - log(-b * exp(v)), difference))
        if tangent and same:
            simple = scope.simplify(scope.algebra.normal(difference))
            shown = onward(scope, with_margin(goal, scope.algebra.term(simple.poly)))
            if shown is not None:
                witness = tangent.gap + positive.gap * (shown.gap + simple.witness + same.gap)
                return combined(goal, factor.gap * witness)
    return None


def by_exponentials(scope: Scope, goal: Term, onward: Onward) -> Fact | None:
    """Solve for the logarithm of a sum, and compare that sum with the exponential of the rest."""
    algebra, value = scope.algebra, margin(goal)
    logarithms = [part for part in scalars_in(scope, value, "log") if _is_sum(scope, part.args[0])]
    for sign, logarithm in [(sign, part) for sign in (-1, 1) for part in logarithms if goal.op == "le"]:
        polynomial = coefficients(scope, value, logarithm)
        if not polynomial or max(polynomial) != 1:
            continue
        rest, factor = (algebra.term(polynomial.get(degree, Poly({}))) for degree in (0, 1))
        if not (positive := scope.show_positive(sign * factor)) or _has_real_power(scope, rest * inv(factor)):
            continue
        bound = algebra.term(scope.simplify(algebra.normal(-rest * inv(factor))).poly)
        laws, same = granted(scope, "log_order", *logarithm.args, bound), scope.show(eq(factor * bound, -rest))
        if laws is None or same is None:
            continue
        law = laws.part(sign > 0)
        simple = scope.simplify(algebra.normal(exp(bound)))
        sides = logarithm.args[0], algebra.term(simple.poly)
        shown = onward(scope, le(*sides) if sign < 0 else le(*sides[::-1]))
        if shown is None:
            return None
        ordered = law.applied(combined(law.formula.args[0], shown.gap - sign * simple.witness))
        return combined(goal, positive.gap * ordered.gap + same.gap)
    return None


def _has_real_power(scope: Scope, exponent: Term) -> bool:
    """Whether its exponential would keep the logarithm of a sum, which is then times more than a whole number."""
    poly = scope.simplify(scope.algebra.normal(exponent)).poly
    with_log = [m for m in poly.terms if any(a.op == "log" and _is_sum(scope, a.args[0]) for a, _ in m.scalars)]
    return any(len(m.scalars) > 1 or poly.terms[m].denominator > 1 for m in with_log)


def _is_sum(scope: Scope, term: Term) -> bool:
    """Whether it is a sum over an index, or one of exponentials."""
    poly = scope.algebra.normal(term)
    return has_sums(poly) or (len(poly.terms) > 1 and any(atom.op == "exp" for atom in atoms_of(poly)))


def by_equal_factors(scope: Scope, goal: Term) -> Fact | None:
    """That a exp(u) = b exp(v), from u = v and a = b. Where these have roots, from their squares."""
    if goal.op != "eq" or scope.algebra.shape(gap(goal)) != SCALAR:
        return None
    if not any(part.op in ("exp", "sqrt") for part in subterms(goal)):
        return None
    reduced = scope.simplify(scope.algebra.normal(gap(goal)))
    groups = by_exponent(scope, reduced.poly)
    if len(groups) == 1:
        ((u, a),) = groups.items()
        shown = _by_squares(scope, a)
        return None if shown is None else combined(goal, exp(u) * shown + reduced.witness)
    if len(groups) != 2:
        return None
    (u, a), (v, b) = groups.items()
    same = scope.afresh().show(eq(u - v, 0), Effort.ALL)
    if same is None:
        return None
    opposite = scope.show(eq(a + b, 0), Effort.TRY)
    factors = opposite.gap if opposite else _by_squares(scope, a + b)
    if factors is None:
        return None
    return combined(goal, exp(v) * (a * inside(exp, same, SCALAR).gap + factors) + reduced.witness)


def _by_squares(scope: Scope, term: Term) -> Term | None:
    """The witness that the difference of two nonnegative monomials with roots is zero."""
    poly = scope.algebra.normal(term)
    has_root = any(part.op == "sqrt" for atom in atoms_of(poly) for part in subterms(atom))
    if len(poly.terms) != 2 or not has_root:
        return None
    first, second = (scope.algebra.monomial_term(m, ONE, magnitude(value)) for m, value in poly.terms.items())
    signs = [value > 0 for value in poly.terms.values()]
    if signs[0] == signs[1]:
        return None
    fact = scope.conclude("equal_squares", first, second, effort=Effort.TRY)
    return None if fact is None else fact.gap if signs[0] else -fact.gap
