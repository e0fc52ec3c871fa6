"""The defining facts of powers, roots, exponentials and logarithms of matrices, and of their derivatives."""

from __future__ import annotations

from fractions import Fraction

from proofcheck.budgets.prover import TheoremLimits
from proofcheck.core.kernel.formulas import eq
from proofcheck.core.terms import ONE, Term, number
from proofcheck.prove.facts import combined
from proofcheck.prove.notation import eye, inv, power, trace
from proofcheck.prove.polynomials import is_scalar, multiple_of_identity, only_word, product_of
from proofcheck.prove.scope import Effort, Scope

_HALF = Fraction(1, 2)
_DIFFERENTIATED = {("expm_slope", 2): "expm", ("logm", 2): "logm", ("real_power", 3): "real_power"}
"""The first derivatives, by operation and number of arguments, and their functions. The direction comes last."""


def describe_power(scope: Scope, letter: Term, a: Term, exponent: Term) -> None:
    """A power whose exponent is no number. It keeps the sign of its base."""
    algebra = scope.algebra
    if not scope.sizes.nonnegative(exponent):
        scope.define(letter, scope.conclude("power_negative", a, -exponent))
    elif not algebra.normal(a).terms and scope.sizes.nonnegative(exponent - 1):
        scope.define(letter, scope.conclude("power_sum", a, ONE, exponent - 1))
    elif is_scalar(algebra, a):
        if a.op == "exp":
            scope.define(letter, scope.conclude("exp_power", a.args[0], exponent))
    else:
        # The normal form knows that a power commutes with its base only if that is one letter.
        if a not in algebra.shapes:
            scope.learn("power_through", a, a, a, exponent)
        _undo_similarity(scope, letter, a, exponent)
        if a.op == "inv" and inv(power(a.args[0], exponent)) in scope.letters:
            scope.define(letter, scope.conclude("power_inverse", a.args[0], exponent))
    if not scope.learn("power_pd", a, exponent):
        scope.learn("power_psd", a, exponent)


def _undo_similarity(scope: Scope, letter: Term, a: Term, exponent: Term) -> None:
    """(P E inv(P)) ** k is P E ** k inv(P)."""
    poly = scope.algebra.normal(a)
    word = only_word(poly)
    if len(word) < 3 or not any(end.op == "inv" for end in (word[0], word[-1])):
        return
    first, middle, last = word[0], product_of(word[1:-1]), word[-1]
    cancels = scope.show(eq(first @ last, eye(poly.rows)))
    if cancels and (passes := scope.conclude("power_through", middle, a, first, exponent)):
        value = first @ power(middle, exponent) @ last
        scope.define(letter, combined(eq(letter, value), passes.gap @ last - letter @ cancels.gap))


def describe_root(scope: Scope, letter: Term, a: Term) -> None:
    """It is semidefinite and its square is A, if A is semidefinite."""
    scope.learn("sqrtm", a, effort=Effort.TRY)


def describe_exponential(scope: Scope, letter: Term, a: Term) -> None:
    """Take commuting sums and small multiples apart, undo a logarithm, and relate expm(-A) and expm(A / 2) to it."""
    algebra, poly = scope.algebra, scope.algebra.normal(a)
    if t := multiple_of_identity(algebra, poly):
        scope.define(letter, scope.conclude("expm_zero", t, poly.rows))
        return
    if facts := scope.conclude("expm_symmetric", a):
        scope.add(facts.part(0))
    lead = max(poly.terms, key=scope.rewriter.order)
    coefficient, base = poly.terms[lead], algebra.monomial_term(lead, poly.rows)
    is_logarithm = base.op == "logm" and len(base.args) == 1
    if len(poly.terms) > 1:
        _split_exponential(scope, letter, coefficient * base)
    elif 1 < coefficient <= TheoremLimits.WRITTEN_OUT:
        _split_exponential(scope, letter, base)
    elif coefficient < 0:
        scope.learn("expm_sum", a, -a)
        scope.learn("expm_sum", -a, a)
    elif is_logarithm and coefficient == 1:
        if facts := scope.conclude("logm", *base.args):
            scope.define(letter, facts.part(0))
    elif is_logarithm and coefficient == _HALF:
        scope.define(letter, scope.conclude("real_power_half", *base.args))
    elif coefficient == _HALF:
        scope.learn("expm_sum", a, a)


def _split_exponential(scope: Scope, letter: Term, first: Term) -> None:
    """Into that of one summand and that of the rest, in either order, if they commute."""
    rest = letter.args[0] - first
    if scope.define(letter, scope.conclude("expm_sum", first, rest)):
        scope.learn("expm_sum", rest, first)


def describe_logarithm(scope: Scope, letter: Term, a: Term, *directions: Term) -> None:
    """It undoes the exponential of a symmetric matrix, and its trace is log det."""
    if directions:
        describe_derivative(scope, letter, a, *directions)
    elif a.op == "expm" and (facts := scope.conclude("expm_symmetric", a.args[0])):
        scope.define(letter, facts.part(1))
    elif facts := scope.conclude("logm", a):
        scope.define(trace(letter), facts.part(1))


def describe_real_power(scope: Scope, letter: Term, a: Term, exponent: Term, *directions: Term) -> None:
    """It is expm(t logm(A)), if A is definite."""
    if directions:
        describe_derivative(scope, letter, a, exponent, *directions)
    else:
        scope.define(letter, scope.conclude("real_power", a, exponent))


def describe_derivative(scope: Scope, letter: Term, a: Term, *others: Term) -> None:
    """A first derivative has a closed form in a direction that commutes with its point; a root's, an equation."""
    function = _DIFFERENTIATED.get((letter.op, len(letter.args)))
    if function is None:
        return
    *exponent, direction = others
    closed_form = scope.conclude(f"{function}_along", a, direction, *exponent)
    if not scope.define(letter, closed_form) and exponent == [number(_HALF)]:
        scope.learn("sqrtm_slope", a, direction)


def describe_trace(scope: Scope, letter: Term, *word: Term) -> None:
    """Under a trace, the direction of a derivative may change places with a factor that commutes with its point."""
    for place, factor in enumerate(word):
        function = _DIFFERENTIATED.get((factor.op, len(factor.args)))
        if function is None:
            continue
        a, *exponent, direction = factor.args
        rest = product_of(word[place + 1 :] + word[:place], scope.algebra.shape(a)[0])
        if scope.show(eq(a @ rest, rest @ a)):
            scope.define(letter, scope.conclude(f"{function}_adjoint", a, rest, direction, *exponent))
            return


def describe_lyapunov(scope: Scope, letter: Term, a: Term, q: Term) -> None:
    """It solves its equation, and is semidefinite if Q is."""
    scope.learn("lyapunov", a, q)
    scope.learn("lyapunov_psd", a, q)
