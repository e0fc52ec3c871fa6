"""The defining facts of functions of scalars."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from proofcheck.core.kernel.formulas import eq, le
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Poly, power_term
from proofcheck.core.terms import ONE, ZERO, Term, node, number
from proofcheck.prove.facts import combined, inside
from proofcheck.prove.scope import Effort, Scope

_FEW = 6


def _root(scope: Scope, letter: Term, t: Term) -> None:
    for length in scope.matrices("fro") + scope.lengths:
        if scope.algebra.normal(length) == scope.algebra.normal(letter):
            square = node("sandwich", length.args[0], node("eye", scope.algebra.shape(length.args[0])[0]))
            scope.known.setdefault(le(0, t), combined(le(0, t), node("trace", square)))
    scope.learn("sqrt", t, premises=Effort.TRY)
    poly = scope.algebra.normal(t)
    if len(poly.terms) == 1:
        ((monomial, value),) = poly.terms.items()
        top, bottom = (
            round(abs(part) ** 0.5) if abs(part) < 2**50 else 0 for part in (value.numerator, value.denominator)
        )
        if bottom and Fraction(top, bottom) ** 2 == value and all(e % 2 == 0 for _, e in monomial.scalars):
            half = Monomial((), tuple((atom, e // 2) for atom, e in monomial.scalars))
            root = node("abs", scope.algebra.monomial_term(half, ONE, Fraction(top, bottom)))
            scope.define(letter, None if monomial.bound else scope.axiom("sqrtm_unique", t, root))


def _absolute(scope: Scope, letter: Term, t: Term) -> None:
    facts = scope.theorem("abs", t)
    nonnegative = combined(le(0, letter), Fraction(1, 2) * (facts.part(1).gap + facts.part(2).gap))
    for side, value in ((1, t), (2, -t)):
        if known := scope.show(le(0, value)):
            squares = scope.theorem("squares", letter, value)
            above = squares.applied(known, combined(squares.formula.args[0].args[1], -facts.part(0).gap))
            scope.define(letter, scope.theorem("antisymmetry", letter, value).applied(above, facts.part(side)))
            return
    scope.add(facts)
    scope.add(nonnegative)


def _sign(scope: Scope, letter: Term, t: Term) -> None:
    facts, size = scope.theorem("sign", t), node("abs", t)
    if inverse := scope.axiom("inverse", t):
        witness = node("inv", t) * facts.part(0).gap - letter * inverse.part(0).gap
        scope.define(letter, combined(eq(letter, size / t), witness))
    scope.add(facts)


def _exponential(scope: Scope, letter: Term, t: Term) -> None:
    scope.add(scope.theorem("exp", t).part(0))
    ((monomial, value),) = scope.algebra.normal(t).terms.items()
    if len(monomial.scalars) == 1 and not monomial.bound and monomial.scalars[0][0].op == "log":
        logarithm = power_term(*monomial.scalars[0])
        if logarithm.op == "log" and (fact := scope.axiom("log", logarithm.args[0])):
            whole = number(int(value) or (1 if value > 0 else -1))
            for exponent in dict.fromkeys((ONE if value > 0 else -ONE, whole)):
                raised = inside(lambda x: node("power", x, exponent), fact, SCALAR)  # noqa: B023
                scope.define(raised.formula.args[0], raised)


def _logarithm(scope: Scope, letter: Term, t: Term) -> None:
    algebra = scope.algebra
    poly = algebra.normal(t)
    if not poly.terms:
        return
    value, common, rest = algebra.content(poly.terms)
    factors = [
        power_term(a, e) if a.op == "exp" else a
        for a, e in common.scalars
        for _ in range(1 if a.op == "exp" else int(e))
    ]
    factors += [algebra.term(Poly(rest))] * (rest != {UNIT: 1}) + [number(abs(value))] * (abs(value) != 1)
    if value < 0 and len(factors) > 1:
        factors[-1] = -factors[-1]
    if t.op == "number" and t.data > 1 and t.data.denominator == 1:
        prime = next((p for p in range(2, 100) if t.data % p == 0 and p < t.data), None)
        factors = [number(prime), number(t.data / prime)] if prime else factors
    if len(factors) > 1:
        others = factors[1]
        for factor in factors[2:]:
            others *= factor
        scope.define(letter, scope.axiom("log_product", factors[0], others))
    elif (
        factors and value > 0 and (factors[0].op in ("inv", "number") and (t.op != "number" or t.data.denominator > 1))
    ):
        below = t.args[0] if t.op == "inv" else number(t.data.denominator)
        scope.define(letter, scope.axiom("log_product", t, below))
    elif factors and value > 0 and factors[0].op == "exp":
        scope.define(letter, scope.axiom("log_exp", factors[0].args[0]))
    elif factors and value > 0 and factors[0].op == "sqrt":
        scope.define(letter, scope.axiom("log_product", t, t))
    elif t.op == "product":
        scope.define(letter, scope.axiom("log_of_product", *t.args))
    elif t.op == "power" and (base := scope.axiom("log", t.args[0])):
        scope.add(base)
        raised = scope.axiom("exp_power", node("log", t.args[0]), t.args[1])
        back = inside(lambda x: node("log", node("power", x, t.args[1])), base, SCALAR)
        if raised:
            product = t.args[1] * node("log", t.args[0])
            witness = inside(lambda x: node("log", x), raised, SCALAR).gap + scope.theorem("log_exp", product).gap
            scope.define(letter, combined(eq(letter, product), witness - back.gap))


def _circular(scope: Scope, letter: Term, t: Term) -> None:
    terms = scope.algebra.normal(t).terms
    (monomial, value), *others = terms.items()
    if others or (value.denominator == 1 and 1 < value <= _FEW):
        first = scope.algebra.monomial_term(monomial, ONE, value if others else 1)
        scope.define(letter, scope.theorem("angle_sum", first, t - first).part(int(letter.op == "cos")))
    else:
        scope.learn("circle", t)


def _pi(scope: Scope, letter: Term) -> None:
    scope.learn("pi")


def _largest(scope: Scope, letter: Term, binder: Term) -> None:
    scope.learn("largest", binder)
    scope.notice()


def _least_width(scope: Scope, letter: Term, widths: Term) -> None:
    scope.learn("min_width", widths)
    scope.notice(ZERO, widths.args[0])


DESCRIBERS: dict[str, Callable[..., None]] = {
    "sqrt": _root,
    "abs": _absolute,
    "sign": _sign,
    "exp": _exponential,
    "log": _logarithm,
    "sin": _circular,
    "cos": _circular,
    "pi": _pi,
    "max": _largest,
    "min_width": _least_width,
}
