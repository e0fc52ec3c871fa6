"""The defining facts of functions of matrices."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from proofcheck.core.kernel.formulas import eq, invertible, le, psd
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Poly, power_term
from proofcheck.core.terms import ONE, ZERO, Term, node, number
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.scope import Effort, Scope, if_available
from proofcheck.prove.strategy.signs import product_of
from proofcheck.prove.theories import determinants

_SLOPES = {"expm_slope": "expm", "logm": "logm", "real_power": "real_power"}
_FEW = 6


def _inverse(scope: Scope, letter: Term, a: Term) -> None:
    fact, poly = scope.axiom("inverse", a), scope.algebra.normal(a)
    entries = node("diagonal", a)
    if (
        poly.shape != SCALAR
        and any(m.bound for m in poly.terms)
        and scope.algebra.normal(node("diag", entries)) == poly
    ):
        inverse = scope.axiom("one_sided", a, node("diag", node("reciprocal", entries)))
        scope.define(letter, inverse and inverse.part(1))
    scope.add(fact)
    if fact and poly.shape == SCALAR:
        # So that negative powers of an exponential are reduced too.
        for monomial in poly.terms:
            if len(monomial.scalars) == 1 and monomial.scalars[0][0].op == "exp" and not monomial.bound:
                back = node("inv", power_term(*monomial.scalars[0]))
                scope.add(combined(eq(back * (letter * a), back), back * fact.part(0).gap))
    if fact and a.op == "power" and poly.shape != SCALAR:
        base = a.args[0]
        witness = fact.part(0).gap @ base @ letter - letter @ base @ fact.part(1).gap
        scope.add(combined(eq(letter @ base, base @ letter), witness))
        if node("power", node("inv", base), a.args[1]) in scope.letters:
            scope.learn("power_inverse", *a.args)
    determinants.inherit_sign(scope, a, 1)


def _pseudo_inverse(scope: Scope, letter: Term, a: Term) -> None:
    if scope.mentions("rank", "det", "pd", "sigma"):
        scope.add(left_inverse(scope, a))
        scope.add(left_inverse(scope, a.T))
    scope.learn("penrose", a)
    determinants.inherit_sign(scope, a, 2)


@if_available
def left_inverse(scope: Scope, a: Term, effort: Effort = Effort.LOOK) -> Fact | None:
    """That the pseudo-inverse undoes a matrix of full column rank."""
    height, width = scope.algebra.shape(a)
    left, gram = node("pinv", a) @ a, a.T @ a
    if height is width and (inverse := scope.axiom("inverse", a)):
        through = node("inv", a)
    else:
        if not scope.show(invertible(gram)) and not scope.sizes.rising(height + 1, width):
            scope.add(
                scope.discharged(scope.theorem("rank_full", a).part(0), effort)
                if scope.mentions("rank", "sigma") and scope.may_cite("rank_full")
                else None
            )
        if not (inverse := scope.axiom("inverse", gram)):
            return None
        through = node("inv", gram) @ a.T
    witness = through @ scope.theorem("penrose", a).part(0).gap - inverse.part(0).gap @ (left - node("eye", width))
    return combined(eq(left, node("eye", width)), witness)


def _rank(scope: Scope, letter: Term, a: Term) -> None:
    poly = scope.algebra.normal(a)
    if not poly.terms or any(
        x.op == "pinv" and a in (x.args[0], scope.algebra.tidy(x.args[0].T)) for x in scope.matrices("pinv")
    ):
        scope.learn("rank_trace", a)
    elif poly.terms.keys() == {UNIT} and poly.terms[UNIT] < 0:
        scope.define(letter, scope.axiom("rank_idempotent", -a))
    elif poly.rows is poly.columns and len(poly.terms) <= _FEW:
        scope.define(letter, scope.axiom("rank_idempotent", a) or scope.axiom("rank_idempotent", -a))


def _matrix_root(scope: Scope, letter: Term, a: Term) -> None:
    scope.learn("sqrtm", a, premises=Effort.TRY)


def _polar(scope: Scope, letter: Term, a: Term) -> None:
    scope.learn("polar", a)


def _nuclear(scope: Scope, letter: Term, a: Term) -> None:
    if scope.algebra.normal(a).terms and scope.named("sqrtm", "polar"):
        scope.define(letter, scope.theorem("polar", a).part(4))


def _singular_vectors(scope: Scope, letter: Term, a: Term, count: Term) -> None:
    scope.learn("top_left", a, count)


def _multiple_of_identity(scope: Scope, a: Term) -> Term | None:
    poly = scope.algebra.normal(a)
    return None if any(monomial.word for monomial in poly.terms) else scope.algebra.term(Poly(poly.terms))


def _matrix_exponential(scope: Scope, letter: Term, a: Term) -> None:
    algebra = scope.algebra
    if (t := _multiple_of_identity(scope, a)) is not None:
        scope.define(letter, scope.axiom("expm_zero", t, algebra.shape(a)[0]))
        return
    if fact := scope.axiom("expm_symmetric", a):
        scope.add(fact.part(0))
    terms = algebra.normal(a).terms
    monomial = max(terms, key=scope.rewriter.order)
    value, base = terms[monomial], algebra.monomial_term(monomial, algebra.shape(a)[0])
    first = value * base if len(terms) > 1 else base if 1 < value <= _FEW else None
    if first is not None:
        if scope.define(letter, scope.axiom("expm_sum", first, a - first)):
            scope.learn("expm_sum", a - first, first)
    elif value < 0:
        scope.learn("expm_sum", a, -a)
        scope.learn("expm_sum", -a, a)
    elif base.op == "logm" and len(base.args) == 1 and value == 1:
        scope.define(letter, (fact := scope.axiom("logm", *base.args)) and fact.part(0))
    elif base.op == "logm" and len(base.args) == 1 and 2 * value == 1:
        scope.define(letter, scope.axiom("real_power_half", *base.args))
    elif 2 * value == 1:
        scope.learn("expm_sum", a, a)


def _matrix_function(scope: Scope, letter: Term, a: Term, *others: Term) -> None:
    exponent, directions = (others[:1], others[1:]) if letter.op == "real_power" else ((), others)
    if len(directions) == 1:
        along = scope.axiom(f"{_SLOPES[letter.op]}_along", a, *directions, *exponent)
        if not scope.define(letter, along) and exponent == (number(Fraction(1, 2)),):
            scope.learn("sqrtm_slope", a, *directions)
    elif letter.op == "real_power" and not directions:
        scope.define(letter, scope.axiom("real_power", a, *exponent))
    elif not directions and a.op == "expm" and (fact := scope.axiom("expm_symmetric", a.args[0])):
        scope.define(letter, fact.part(1))
    elif not directions and (fact := scope.axiom("logm", a)):
        scope.define(node("trace", letter), fact.part(1))


def _trace(scope: Scope, letter: Term, *word: Term) -> None:
    """Under a trace, a derivative may change places with a factor that commutes with its point."""
    for place, slope in enumerate(word):
        if slope.op in _SLOPES and len(slope.args) == 2 + (slope.op == "real_power"):
            a, *exponent, direction = slope.args
            rest = product_of(word[place + 1 :] + word[:place], scope.algebra.shape(a)[0])
            if scope.show(eq(a @ rest, rest @ a)):
                scope.define(letter, scope.axiom(f"{_SLOPES[slope.op]}_adjoint", a, rest, direction, *exponent))
                return


def _adjugate(scope: Scope, letter: Term, a: Term, *directions: Term) -> None:
    if len(directions) > 2:
        return
    fact = scope.theorem(("adjugate", "adjugate_slope", "adjugate_curvature")[len(directions)], a, *directions)
    if inverse := scope.axiom("inverse", a):
        first, back = fact.parts()[0], node("inv", a)
        value = (letter @ a - Term.__sub__(*first.formula.args)) @ back
        scope.define(letter, combined(eq(letter, value), first.gap @ back - letter @ inverse.part(1).gap))
    elif not directions and a.op == "matmul" and len(set(scope.algebra.shape(a.args[0]))) == 1:
        scope.define(letter, scope.axiom("adjugate_product", *a.args))
    else:
        scope.add(fact)


def _lyapunov(scope: Scope, letter: Term, a: Term, q: Term) -> None:
    scope.learn("lyapunov", a, q)
    scope.learn("lyapunov_psd", a, q)


def _power(scope: Scope, letter: Term, a: Term, exponent: Term) -> None:
    if not scope.sizes.nonnegative(exponent):
        scope.define(letter, scope.axiom("power_negative", a, -exponent))
    elif not scope.algebra.normal(a).terms and scope.sizes.nonnegative(exponent - 1):
        scope.define(letter, scope.axiom("power_sum", a, ONE, exponent - 1))
    elif scope.algebra.shape(a) == SCALAR and a.op == "exp":
        scope.define(letter, scope.axiom("exp_power", a.args[0], exponent))
    elif a not in scope.algebra.shapes and scope.algebra.shape(a) != SCALAR:
        scope.learn("power_through", a, a, a, exponent)
    if (
        a.op == "inv"
        and scope.algebra.shape(a) != SCALAR
        and scope.sizes.nonnegative(exponent)
        and node("inv", node("power", a.args[0], exponent)) in scope.letters
    ):
        scope.define(letter, scope.axiom("power_inverse", a.args[0], exponent))
    if not scope.learn("power_pd", a, exponent):
        scope.learn("power_psd", a, exponent)


def _product(scope: Scope, letter: Term, binder: Term) -> None:
    count = binder.args[0].args[1]
    if scope.sizes.nonnegative(-count):
        scope.define(letter, scope.axiom("empty_product", binder, scope.algebra.shape(letter)[0]))
    elif count.op == "number" and count.data <= _FEW:
        scope.define(letter, scope.axiom("last_term", letter))


def _singular_value(scope: Scope, letter: Term, a: Term, place: Term) -> None:
    poly = scope.algebra.normal(a)
    if poly == scope.algebra.transposed(poly):
        scope.define(letter, scope.axiom("sigma_psd", a, place))
    for matrix in (a, a.T):
        if facts := scope.axiom("sigma", matrix, place):
            scope.define(facts.part(0).formula.args[0], facts.part(0))
            scope.add(facts.part(1))
    if a.op == "inv":
        scope.learn("sigma_inverse", a.args[0], place)


def _eigenvalue(scope: Scope, letter: Term, a: Term, place: Term) -> None:
    algebra = scope.algebra
    poly = algebra.normal(a)
    if (t := _multiple_of_identity(scope, a)) is not None:
        scope.define(letter, scope.axiom("eigenvalue_scalar", t, place, poly.rows))
        return
    lead = max(poly.terms, key=scope.rewriter.order)
    factor = algebra.monomial_term(
        Monomial((), lead.scalars if len(poly.terms) == 1 and not lead.bound else ()), ONE, poly.terms[lead]
    )
    if poly.terms[lead] < 0:
        scope.define(letter, scope.axiom("eigenvalue_negated", -a, place))
    elif factor is not ONE and len(poly.terms) == 1 and not lead.bound:
        scope.define(letter, scope.axiom("eigenvalue_scaled", product_of(lead.word, poly.rows), factor, place))
    if a.op == "inv":
        scope.learn("eigenvalue_inverse", a.args[0], place)
    if not scope.learn("eigenvalue_sign", a, place) and (semidefinite := scope.show(psd(a))):
        zero = ZERO * node("eye", poly.rows)
        above = scope.theorem("eigenvalue_monotone", zero, a, ZERO, place)
        above = above.applied(combined(above.formula.args[0], semidefinite.gap))
        scope.add(combined(le(0, letter), above.gap + scope.theorem("eigenvalue_scalar", ZERO, place, poly.rows).gap))


DESCRIBERS: dict[str, Callable[..., None]] = {
    "inv": _inverse,
    "pinv": _pseudo_inverse,
    "rank": _rank,
    "sqrtm": _matrix_root,
    "polar": _polar,
    "norm_nuclear": _nuclear,
    "top_left": _singular_vectors,
    "expm": _matrix_exponential,
    "logm": _matrix_function,
    "real_power": _matrix_function,
    "expm_slope": _matrix_function,
    "loop": _trace,
    "adjugate": _adjugate,
    "lyapunov": _lyapunov,
    "power": _power,
    "product": _product,
    "sigma": _singular_value,
    "eigenvalue": _eigenvalue,
}
