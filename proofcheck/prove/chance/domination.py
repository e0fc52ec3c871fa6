"""Convergence by comparison: products, sums of squares, and conditional means."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product as choices
from typing import NamedTuple

from proofcheck.core.kernel.formulas import gap, le, psd
from proofcheck.core.kernel.words import SCALAR, Monomial
from proofcheck.core.meaning.chance import as_one
from proofcheck.core.terms import ONE, Term, instantiate, node, substitute
from proofcheck.prove.chance.bounded import bounded, square_of
from proofcheck.prove.chance.linear import by_linearity, sign_of_mean
from proofcheck.prove.chance.pointwise import scope_at
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral
from proofcheck.prove.facts import Fact, combined, generalised, total
from proofcheck.prove.notation import eye, inner, power, sandwich, trace
from proofcheck.prove.polynomials import base_and_count, product_of, scalar_product


class Product(NamedTuple):
    """Two factors. A scalar is on the left."""

    left: Term
    right: Term
    is_trace: bool = False


def by_form(chance: Chance, integral: Integral, form: Term, *having: Fact) -> Fact | None:
    """The body multiplies out to a linear form in parts `as_one` that converge."""
    found = by_linearity(chance, integral, form, *having)
    return found and found.convergence


def dominated(chance: Chance, integral: Integral, bound: Fact, witness: Term) -> Fact | None:
    """`bound` says that an integrand converges, and the witness that its squared length exceeds that of the body."""
    larger = chance.opened(*bound.formula.args)
    value = substitute(larger.body, {larger.outcome: integral.outcome})
    shorter = chance.everywhere(
        integral, combined(le(inner(integral.body, integral.body), inner(value, value)), witness)
    )
    arguments = integral.integrand, bound.formula.args[0], integral.known
    return chance.concluded("domination", *arguments, having=[shorter, bound])


def below(chance: Chance, integral: Integral, bound: Fact, nonnegative: Term, slack: Term) -> Fact | None:
    """For a scalar body between 0 and an integrand that converges, from the witnesses of both."""
    return dominated(chance, integral, bound, slack * (slack + 2 * nonnegative))


def by_tonelli(chance: Chance, integral: Integral, sign: Term, first: Fact, upper: Fact, second: Fact) -> Fact | None:
    """For a scalar body that the witness shows to be nonnegative. `first` says that its mean given more converges,
    `upper` bounds that mean or gives its value, and `second` says that the mean of this converges."""
    mean = upper.formula.args[0]
    past, *sources = mean.args[1].args
    nonnegative = combined(le(0, integral.body), sign)
    above_zero = sign_of_mean(chance, integral._replace(known=mean.args[1]), nonnegative, first)
    slack = -upper.gap if upper.formula.op == "eq" else upper.gap
    finite = below(chance, Integral(past, mean, integral.known), second, above_zero, slack)
    having = [generalised(integral.outcome, nonnegative), generalised(past, first)]
    return finite and chance.concluded(
        "tonelli", integral.integrand, integral.known, *sources, having=[*having, finite]
    )


def sum_converges(chance: Chance, integral: Integral, form: Term, *having: Fact) -> Fact | None:
    """That a linear form in parts `as_one` converges."""
    return by_form(chance, integral.of(form), form, *having)


def _product(chance: Chance, left: Term, right: Term) -> tuple[Term, Term]:
    """The product, and a witness that its squared length is at most the product of theirs."""
    algebra = chance.algebra
    if algebra.shape(left) == SCALAR or algebra.shape(left)[1] is ONE:
        return left * right if algebra.shape(left) == SCALAR else left @ right, 0 * ONE
    gram = combined(psd(left.T @ left), sandwich(left, eye(algebra.shape(left)[0])))
    return left @ right, trace(sandwich(right, chance.scope.theorem("psd_trace", left.T @ left).applied(gram).gap))


def _whole(chance: Chance, integral: Integral, factors: Product, value: Term, fact: Fact | None) -> Fact | None:
    form = trace(as_one(value)) if factors.is_trace else as_one(value)
    return fact and by_form(chance, integral, form, fact)


def by_two_squares(chance: Chance, integral: Integral, factors: Product, *having: Fact) -> Fact | None:
    """A product converges if the squared lengths of both factors do. Those at hand are `having`."""
    parts = [as_one(inner(factor, factor)) for factor in factors[:2]]
    bound = sum_converges(chance, integral, parts[0] + parts[1], *having)
    if bound is None:
        return None
    (value, slack), (a, b) = _product(chance, *factors[:2]), (square_of(chance, factor) for factor in factors[:2])
    fact = dominated(chance, integral.of(value), bound, a * a + b * b + a * b + slack)
    return _whole(chance, integral, factors, value, fact)


def by_bounded_factor(chance: Chance, integral: Integral, factors: Product) -> Fact | None:
    """A product converges if one factor is bounded and the other converges."""
    for small, other in (factors[:2], factors[1::-1]):
        limited = bounded(chance, integral.of(small)) if integral.varies(small) else None
        bound = limited and sum_converges(chance, integral, (1 + limited.formula.args[1]) * as_one(other))
        if limited is None or bound is None:
            continue
        (value, slack), limit = _product(chance, *factors[:2]), limited.gap + square_of(chance, small)
        witness = (limited.gap + 1 + limit + limit * limit) * square_of(chance, other) + slack
        return _whole(chance, integral, factors, value, dominated(chance, integral.of(value), bound, witness))
    return None


def products(chance: Chance, monomial: Monomial, rows: Term) -> Iterator[Product]:
    """The ways to write a monomial without sums as a product of two, with 1 as a factor last."""
    powers, word = [base_and_count(*pair) for pair in monomial.scalars], monomial.word
    shares = list(choices(*[range(count + 1) for _, count in powers]))

    def scalars(counts: list[int], rest: Term) -> Term:
        factors = [base for (base, _), count in zip(powers, counts, strict=True) for _ in range(count)]
        return chance.algebra.tidy(scalar_product([*factors, rest]))

    for share in shares:
        own, others = list(share), [count - taken for (_, count), taken in zip(powers, share, strict=True)]
        for cut in range(len(word) or 1):
            if (cut or any(own)) and (word or any(others)):
                yield Product(scalars(own, product_of(word[:cut])), scalars(others, product_of(word[cut:], rows)))
        for place, (loop, _) in enumerate(powers):
            if loop.op == "loop" and others[place] and not word:
                rest = [count - (k == place) for k, count in enumerate(others)]
                for cut in range(1, len(loop.args)):
                    first, second = product_of(loop.args[cut:]), product_of(loop.args[:cut])
                    yield Product(scalars(own, first), scalars(rest, second), is_trace=True)
    yield Product(ONE, chance.algebra.monomial_term(monomial, rows))


def by_minkowski(
    chance: Chance, integral: Integral, vector: Term, near: Term, finite: Fact, exponent: int
) -> Fact | None:
    """The body is the length of the vector to the exponent 2 or 4, and `finite` says that this power converges for a
    vector `near` it. Then it is enough that it does for their difference."""
    rest = chance.algebra.tidy(vector - near)
    lengths = [inner(part, part) if exponent == 2 else power(inner(part, part), 2) for part in (near, rest)]
    bound = sum_converges(chance, integral, 2 ** (exponent - 1) * (as_one(lengths[0]) + as_one(lengths[1])), finite)
    if bound is None:
        return None
    size, slack = square_of(chance, vector), square_of(chance, near - rest)
    if exponent == 4:
        difference = inner(near, near) - inner(rest, rest)
        size, slack = size * size, slack * (slack + 2 * size) + 4 * sandwich(difference, ONE)
    return below(chance, integral, bound, size, slack)


def from_higher_power(chance: Chance, integral: Integral, higher: Fact) -> Fact | None:
    """The body is a power of a scalar, and the next higher one converges. Beside 1, that is the longer."""
    base, exponent = integral.body.args
    bound = sum_converges(
        chance, integral, node("above", ONE, as_one(instantiate(higher.formula.args[0], integral.outcome))), higher
    )
    squares = [sandwich((base * base - 1) * power(base, lower), ONE) for lower in range(int(exponent.data))]
    return bound and dominated(chance, integral, bound, total([*squares, sandwich(base, ONE)]))


def by_equal_length(chance: Chance, integral: Integral, bound: Fact) -> Fact | None:
    """`bound` says that an integrand converges which a look shows to be no shorter than the body."""
    other = instantiate(bound.formula.args[0], integral.outcome)
    relation = le(inner(integral.body, integral.body), inner(other, other))
    shorter = scope_at(chance, integral.of(gap(relation))).show(relation)
    return shorter and dominated(chance, integral, bound, shorter.gap)
