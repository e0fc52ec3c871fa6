"""The defining facts of functions of scalars."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations
from math import isqrt

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import eq, le
from proofcheck.core.kernel.words import SCALAR, UNIT, Monomial, Number, Poly, power_term
from proofcheck.core.terms import ONE, ZERO, Term, node, number, subterms
from proofcheck.prove.facts import Fact, combined, inside, total
from proofcheck.prove.notation import abs_, eye, inv, log, power, sandwich, trace
from proofcheck.prove.polynomials import atoms_of, base_and_count, only_monomial, same_value, scalar_product
from proofcheck.prove.scope import Effort, Scope


def describe_root(scope: Scope, letter: Term, t: Term) -> None:
    """Its square is t, if t is nonnegative. The root of an evident square is an absolute value."""
    algebra = scope.algebra
    for length in scope.claim.terms("fro") + scope.claim.further_lengths:
        if same_value(algebra, length, letter):
            # Multiplied out, t no longer shows that it is a square.
            (matrix,) = length.args
            square = trace(sandwich(matrix, eye(algebra.shape(matrix)[0])))
            scope.known.facts.setdefault(le(0, t), combined(le(0, t), square))
    scope.learn("sqrt", t, effort=Effort.TRY)
    if scope.may_cite("sqrt_positive"):
        scope.learn("sqrt_positive", t)
    if root := _root_of_monomial(scope, algebra.normal(t)):
        scope.define(letter, scope.conclude("sqrtm_unique", t, abs_(root)))
    elif any(part.op == "log" for part in subterms(*scope.claim.arguments("exp"))) and scope.show_positive(t):
        # Beside a density or a real power, a root is one more exponential of a logarithm.
        scope.define(letter, scope.conclude("sqrtm_unique", t, node("exp", log(t) / 2), effort=Effort.TRY))


def _root_of_monomial(scope: Scope, poly: Poly) -> Term | None:
    """A monomial whose square it is."""
    monomial = only_monomial(poly)
    if monomial is None or monomial.bound or any(exponent % 2 for _, exponent in monomial.scalars):
        return None
    value = poly.terms[monomial]
    coefficient = Fraction(isqrt(abs(value.numerator)), isqrt(value.denominator))
    if coefficient**2 != value:
        return None
    half = Monomial((), tuple((atom, exponent // 2) for atom, exponent in monomial.scalars))
    return scope.algebra.monomial_term(half, ONE, coefficient)


def describe_absolute(scope: Scope, letter: Term, t: Term) -> None:
    """It is t or -t, where the sign of t is evident. Otherwise it has the square of t, and is above t and -t."""
    facts = scope.theorem("abs", t)
    same_square, above_t, above_minus_t = facts.parts()
    for value, is_above in ((t, above_t), (-t, above_minus_t)):
        if nonnegative := scope.show(le(0, value)):
            squares = scope.theorem("squares", letter, value)
            is_below = squares.applied(nonnegative, combined(squares.formula.args[0].args[1], -same_square.gap))
            scope.define(letter, scope.theorem("antisymmetry", letter, value).applied(is_below, is_above))
            return
    scope.add(facts)
    scope.add(combined(le(0, letter), Fraction(1, 2) * (above_t.gap + above_minus_t.gap)))


def describe_sign(scope: Scope, letter: Term, t: Term) -> None:
    """sign(t) t = |t| and sign(t) |t| = t; so it is |t| / t where t is evidently not zero."""
    facts = scope.theorem("sign", t)
    if inverse := scope.conclude("inverse", t):
        witness = inv(t) * facts.part(0).gap - letter * inverse.part(0).gap
        scope.define(letter, combined(eq(letter, abs_(t) / t), witness))
    scope.add(facts)


def describe_exponential(scope: Scope, letter: Term, t: Term) -> None:
    """It is positive, and undoes a logarithm. The normal form has split it so that t is one monomial."""
    scope.add(scope.theorem("exp", t).part(0))
    ((monomial, value),) = scope.algebra.normal(t).terms.items()
    if len(monomial.scalars) != 1 or monomial.bound:
        return
    logarithm = power_term(*monomial.scalars[0])
    if logarithm.op != "log" or not (undone := scope.conclude("log", logarithm.args[0])):
        return
    sign = 1 if value > 0 else -1
    whole_part = int(value) if int(value) != 0 else sign
    for exponent in dict.fromkeys((sign, whole_part)):
        raised = _raised(undone, exponent)
        scope.define(raised.formula.args[0], raised)


def _raised(equation: Fact, exponent: int) -> Fact:
    """Both sides of an equation between scalars, to a power."""
    return inside(lambda side: power(side, exponent), equation, SCALAR)


def describe_logarithm(scope: Scope, letter: Term, t: Term) -> None:
    """Split the logarithm of a product into those of its factors, and take exponents out."""
    poly = scope.algebra.normal(t)
    if not poly.terms:
        return
    coefficient, factors = _factors(scope, t, poly)
    if len(factors) > 1:
        scope.define(letter, scope.conclude("log_product", factors[0], scalar_product(factors[1:])))
        return
    kind = factors[0].op if factors and coefficient > 0 else None
    # A rule for the product t * s = 1, or for t * t, is turned round into one for t.
    if kind == "inv" or (kind == "number" and t.data.denominator > 1):
        denominator = t.args[0] if t.op == "inv" else number(t.data.denominator)
        scope.define(letter, scope.conclude("log_product", t, denominator))
    elif kind == "sqrt":
        scope.define(letter, scope.conclude("log_product", t, t))
    elif kind == "exp":
        scope.define(letter, scope.conclude("log_exp", factors[0].args[0]))
    elif t.op == "product":
        scope.define(letter, scope.conclude("log_of_product", *t.args))
    elif t.op == "power":
        scope.define(letter, _logarithm_of_power(scope, *t.args))


def _factors(scope: Scope, t: Term, poly: Poly) -> tuple[Number, list[Term]]:
    """The leading coefficient, and factors of the scalar. A whole number loses a small prime."""
    coefficient, common, rest = scope.algebra.content(poly.terms)
    factors: list[Term] = []
    for atom, exponent in common.scalars:
        base, count = base_and_count(atom, exponent)
        factors.extend(base for _ in range(count))
    rest_term = scope.algebra.term(Poly(rest))
    if rest != {UNIT: 1}:
        factors.append(rest_term)
    if abs(coefficient) != 1:
        factors.append(number(abs(coefficient)))
    if coefficient < 0 and len(factors) > 1:
        factors[-1] = -factors[-1]
    if t.op == "number" and t.data.denominator == 1:
        for divisor in range(2, min(TheoremLimits.PRIMES_BELOW, int(t.data))):
            if t.data % divisor == 0:
                return coefficient, [number(divisor), number(t.data / divisor)]
    return coefficient, factors


def _logarithm_of_power(scope: Scope, base: Term, exponent: Term) -> Fact | None:
    """log(t ** k) = k log(t), if t is evidently positive: t ** k is exp(k log(t))."""
    undone = scope.conclude("log", base)
    if undone is None:
        return None
    scope.add(undone)
    raised = scope.conclude("exp_power", log(base), exponent)
    if raised is None:
        return None
    product = exponent * log(base)
    same_base = inside(lambda side: log(power(side, exponent)), undone, SCALAR)
    witness = inside(log, raised, SCALAR).gap + scope.theorem("log_exp", product).gap
    return combined(eq(log(power(base, exponent)), product), witness - same_base.gap)


def describe_sine_or_cosine(scope: Scope, letter: Term, t: Term) -> None:
    """Sums and small multiples of angles are taken apart. For a single angle, sin² + cos² = 1."""
    (monomial, value), *others = scope.algebra.normal(t).terms.items()
    if others:
        first = scope.algebra.monomial_term(monomial, ONE, value)
    elif value.denominator == 1 and 1 < value <= TheoremLimits.WRITTEN_OUT:
        first = scope.algebra.monomial_term(monomial, ONE)
    else:
        scope.learn("circle", t)
        return
    of_sine, of_cosine = scope.theorem("angle_sum", first, t - first).parts()
    scope.define(letter, of_sine if letter.op == "sin" else of_cosine)


def gather_bounded_functions(scope: Scope, goal: Poly) -> None:
    """A sine and a cosine lie between -1 and 1. So does a sign, which shows once its argument is zero or not."""
    for letter in dict.fromkeys(atoms_of(goal)):
        if letter.op == "sign" and not scope.unbound_indices(letter):
            scope.progress.suggest_case(eq(letter.args[0], 0))
        elif letter.op == "sign" and scope.first_time("bounded", letter):
            _bound_sign(scope, letter)
    _gather_logistic(scope)
    for letter in scope.letters.named("sin", "cos"):
        if scope.first_time("bounded", letter) and (circle := scope.conclude("circle", *letter.args)):
            other = node("cos" if letter.op == "sin" else "sin", *letter.args)
            for gap in (1 - letter, 1 + letter):
                squares = sandwich(gap, ONE) + sandwich(other, ONE)
                scope.add(combined(le(0, gap), Fraction(1, 2) * (squares - circle.gap)))


def _bound_sign(scope: Scope, letter: Term) -> None:
    """Under a sum there can be no cases."""
    if below_one := scope.conclude("sign_at_most_one", *letter.args):
        same_square, above, below = scope.theorem("abs", letter).parts()
        square = below_one.gap * (1 + Fraction(1, 2) * (above.gap + below.gap)) + same_square.gap
        scope.add(combined(le(letter * letter, 1), square))


def _gather_logistic(scope: Scope) -> None:
    """The slope of 1 / (1 + exp(t)), and so of `sigmoid` and `tanh`, between each two of its arguments and 0."""
    points = [t for letter in scope.letters.named("inv") if (t := _logistic_argument(scope, letter.args[0]))]
    points = list(dict.fromkeys(points))[: TheoremLimits.LOGISTIC_POINTS]
    for a, b in combinations([*points, ZERO], 2):
        if scope.first_time("logistic", a, b):
            # The normal form may have turned one of them round.
            for other in dict.fromkeys((b, scope.algebra.tidy(-b))):
                scope.learn("logistic_slope", a, other)


def _logistic_argument(scope: Scope, denominator: Term) -> Term | None:
    """The t of which it is a multiple of 1 + exp(t)."""
    terms = scope.algebra.normal(denominator).terms
    is_plain = all(not m.bound and not m.word and all(a.op == "exp" for a, _ in m.scalars) for m in terms)
    if [*terms.values()] != [1, 1] or not is_plain:
        return None
    first, second = (total([ZERO, *[count * atom.args[0] for atom, count in m.scalars]]) for m in terms)
    return scope.algebra.tidy(first - second)


def describe_pi(scope: Scope, letter: Term) -> None:
    """It lies between 3.14 and 3.15."""
    scope.learn("pi")
