"""The kernel's polynomials as one writes them by hand: with fractions, like terms collected, and squares completed."""

from __future__ import annotations

from collections.abc import Container, Iterator
from fractions import Fraction
from functools import cache, reduce

from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.sizes import canonical, is_size, size_polynomial
from proofcheck.core.terms import ONE, SYMBOLS, ZERO, Term, fingerprint, node, number

Factors = frozenset[tuple[Term, int]]
"""Scalars with their exponents, and at most one matrix."""
Polynomial = dict[Factors, Fraction]


def by_hand(formula: Term, written: Container[Term], nonzero: Container[Term], named: Container[Term]) -> Term:
    """No bracket is multiplied out, what the claim has written stays as it is, and only what is not zero cancels."""

    @cache
    def visit(term: Term) -> Term:
        if term in written or term.op in (*SYMBOLS, "number"):
            return term
        if is_linear_size(term):
            return canonical(term)
        if term.op in ("add", "neg", "mul", "div") or (term.op in ("inv", "matmul") and _is_arithmetic(term)):
            return _as_term(_with_squares(collected(term)), term)
        if term.op in ("eq", "le", "lt") and (moved := without_minus(term)):
            return moved
        return _as_length(term.with_args(*map(visit, term.args)))

    def without_minus(relation: Term) -> Term | None:
        """`b <= a` for `0 <= a - b`."""
        if all(side.op == "neg" for side in relation.args):
            return relation.with_args(*[visit(side.args[0]) for side in relation.args[::-1]])
        for zero, other in (relation.args, relation.args[::-1]):
            if (zero is ZERO or zero.op == "zeros") and other.op == "add" and other not in written:
                terms = _with_squares(collected(other))
                added = {factors: value for factors, value in terms.items() if value > 0}
                taken = {factors: -value for factors, value in terms.items() if value < 0}
                sides = [_as_term(added, other), _as_term(taken, other)]
                return relation.with_args(*(sides if other is relation.args[0] else sides[::-1]))
        return None

    def collected(term: Term) -> Polynomial:
        found: Polynomial = {}
        for sign, summand in _summands(term, 1, named):
            value, powers = Fraction(sign), dict[tuple[Term, bool], int]()
            for base, exponent in _factors(summand, 1, named):
                for factor, count in _factors(visit(base), exponent, named):
                    if factor.op == "zeros" and count > 0:
                        value = Fraction()
                    elif factor.op == "number" and (factor.data or count > 0):
                        value *= Fraction(factor.data) ** count
                    else:
                        key = factor, count > 0 or factor in nonzero
                        powers[key] = powers.get(key, 0) + count
            _add(found, frozenset((factor, count) for (factor, _), count in powers.items() if count), value)
        return found

    return visit(formula)


def is_linear_size(term: Term) -> bool:
    """Only these are shorter in their normal form: `(t + 1) * (t + 3)` is not."""
    return is_size(term) and all(len(atoms) < 2 for atoms in size_polynomial(term))


def factors_of(scalar: Term) -> list[Term]:
    return [factor for factor, _ in _factors(scalar, 1, ())]


def _is_arithmetic(term: Term) -> bool:
    return all(map(is_scalar, term.args))


def _summands(term: Term, sign: int, named: Container[Term]) -> Iterator[tuple[int, Term]]:
    if term in named:
        yield sign, term
    elif term.op == "add":
        yield from (each for arg in term.args for each in _summands(arg, sign, named))
    elif term.op == "neg":
        yield from _summands(term.args[0], -sign, named)
    else:
        yield sign, term


def _factors(term: Term, exponent: int, named: Container[Term]) -> Iterator[tuple[Term, int]]:
    """All but one of them at most are scalars."""
    op, args = term.op, term.args
    signs = {"mul": (1, 1), "matmul": (1, 1), "div": (1, -1), "inv": (-1,), "neg": (1,)}.get(op)
    if term in named:
        yield term, exponent
    elif signs and len(signs) == len(args) and (op in ("mul", "div", "neg") or _is_arithmetic(term)):
        yield from [(number(-1), exponent)] * (op == "neg")
        for arg, sign in zip(args, signs, strict=True):
            yield from _factors(arg, sign * exponent, named)
    elif op == "power" and args[1].op == "number" and args[1].data == int(args[1].data) and is_scalar(term):
        yield from _factors(args[0], exponent * int(args[1].data), named)
    else:
        yield term, exponent


def _add(polynomial: Polynomial, factors: Factors, value: Fraction) -> None:
    polynomial[factors] = polynomial.get(factors, Fraction()) + value
    if not polynomial[factors]:
        del polynomial[factors]


def _as_length(term: Term) -> Term:
    """A row times a column is an inner product, and that of a vector with itself a squared length."""
    if term.op == "matmul" and term.args[0].op == "transpose" and is_scalar(term) and shape(term.args[1])[0] is not ONE:
        term = node("inner", term.args[0].args[0], term.args[1])
    if term.op == "sqrt" and term.args[0].op == "power" and term.args[0].args[0].op == "fro":
        return term.args[0].args[0] if term.args[0].args[1] is number(2) else term
    if term.op == "inner" and term.args[0] is term.args[1]:
        return node("power", term.args[0] if is_scalar(term.args[0]) else node("fro", term.args[0]), number(2))
    return term


def _with_squares(polynomial: Polynomial) -> Polynomial:
    """With `norm(a - b) ** 2 - norm(b) ** 2` for each `norm(a) ** 2 - 2 * inner(a, b)`."""
    for factors in list(polynomial):
        for product in [factor for factor, exponent in factors if factor.op == "inner" and exponent == 1]:
            for a, b in (product.args, product.args[::-1]):
                first, second, whole = (factors - {(product, 1)} | {(node("fro", each), 2)} for each in (a, b, a - b))
                if any((node("fro", each), 2) in factors for each in (a, b, a - b)):
                    continue
                if factors in polynomial and polynomial[factors] == -2 * polynomial.get(first, 0):
                    del polynomial[factors]
                    _add(polynomial, whole, value := polynomial.pop(first))
                    _add(polynomial, second, -value)
    return polynomial


def _as_term(polynomial: Polynomial, like: Term) -> Term:
    """The terms that are added come before those that are taken away."""
    ordered = sorted(polynomial.items(), key=lambda pair: pair[1] < 0)
    terms = [_as_fraction(factors, value) for factors, value in ordered]
    return reduce(Term.__add__, terms) if terms else zeros_like(like)


def _as_fraction(factors: Factors, value: Fraction) -> Term:
    for matrix in (base for base, _ in factors if not is_scalar(base)):
        scale = _as_fraction(factors - {(matrix, 1)}, abs(value))
        scaled = matrix if scale is ONE else scale * matrix
        return scaled if value > 0 else -scaled

    def product(coefficient: int, sign: int) -> Term:
        own = sorted(factors, key=lambda pair: (pair[0].depth, str(pair[0].data), fingerprint(pair[0])))
        counts = [(base, sign * exponent) for base, exponent in own if sign * exponent > 0]
        parts = [base if count == 1 else node("power", base, number(count)) for base, count in counts]
        return reduce(Term.__mul__, parts if coefficient == 1 and parts else [number(coefficient), *parts])

    above, below = product(abs(value.numerator), 1), product(value.denominator, -1)
    size = above if below is ONE else node("div", above, below)
    return size if value > 0 else -size
