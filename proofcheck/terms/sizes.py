"""Sizes: the integer terms that shapes, ranges and positions are made of."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import reduce
from math import prod

from proofcheck.terms.node import ZERO, Term, memoised, node, number

Sizes = Mapping[str, int]
"""Values by name: `"n"`, `"i"`, `"W.width(0)"`."""

SizePolynomial = dict[tuple[Term, ...], int]
_ATOMS = frozenset({"dim", "integer", "index", "width", "min_width"})
_COMBINATIONS = frozenset({"add", "neg", "mul", "minimum", "maximum"})
_HIGHEST_POWER = 16


class NoSuchWidth(KeyError):
    """A width beyond the ends of its chain."""


@memoised
def is_size(term: Term) -> bool:
    if term.op == "number":
        return bool(term.data.denominator == 1)
    if term.op == "power":
        base, exponent = term.args
        return is_size(base) and exponent.op == "number" and 0 <= exponent.data <= _HIGHEST_POWER
    return term.op in _ATOMS or (term.op in _COMBINATIONS and all([is_size(arg) for arg in term.args]))


def size_value(term: Term, sizes: Sizes) -> int:
    """Raises KeyError for a size that has no value."""
    op, args = term.op, term.args
    if op == "number":
        return int(term.data.numerator)
    if op in ("dim", "integer", "index"):
        return sizes[term.data]
    if op == "width":
        name = f"{args[0].data}({size_value(args[1], sizes)})"
        try:
            return sizes[name]
        except KeyError:
            raise NoSuchWidth(name) from None
    if op == "min_width":
        depth = size_value(args[0].args[0], sizes)
        return min(sizes[f"{args[0].data}({layer})"] for layer in range(depth + 1))
    values = [size_value(arg, sizes) for arg in args]
    if op == "add":
        return sum(values)
    if op == "neg":
        return -values[0]
    if op == "mul":
        return prod(values)
    if op == "power":
        return int(values[0] ** values[1])
    return min(values) if op == "minimum" else max(values)


def _times(left: SizePolynomial, right: SizePolynomial) -> SizePolynomial:
    product: Counter[tuple[Term, ...]] = Counter()
    for first, a in left.items():
        for second, b in right.items():
            product[tuple(sorted(first + second, key=repr))] += a * b
    return product


@memoised
def size_polynomial(term: Term) -> SizePolynomial:
    """The size as a map from sorted products of atoms to their nonzero coefficients."""
    op, args = term.op, term.args
    total: SizePolynomial = Counter()
    if op == "number":
        total = {(): int(term.data)}
    elif op == "add":
        for arg in args:
            for monomial, coefficient in size_polynomial(arg).items():
                total[monomial] += coefficient
    elif op == "neg":
        total = _times({(): -1}, size_polynomial(args[0]))
    elif op in ("mul", "power"):
        factors = args if op == "mul" else [args[0]] * int(args[1].data)
        total = reduce(_times, map(size_polynomial, factors), {(): 1})
    elif op == "width":
        total = {(node(op, args[0], canonical(args[1])),): 1}
    elif op in ("minimum", "maximum"):
        first, second = sorted(map(canonical, args), key=repr)
        for low, high in ((first, second), (second, first)):
            if known_nonnegative(high - low):
                return size_polynomial(low if op == "minimum" else high)
        total = {(node(op, first, second),): 1}
    else:
        total = {(term,): 1}
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _term(polynomial: SizePolynomial) -> Term:
    summands = []
    for monomial in sorted(polynomial, key=lambda atoms: (polynomial[atoms] < 0, not atoms, repr(atoms))):
        coefficient = polynomial[monomial]
        factors = [number(abs(coefficient))] * (abs(coefficient) != 1 or not monomial) + list(monomial)
        summand = reduce(Term.__mul__, factors)
        summands.append(summand if coefficient > 0 else -summand)
    return reduce(Term.__add__, summands) if summands else ZERO


@memoised
def canonical(term: Term) -> Term:
    """One term for all ways to write a size: `H + 1 - 1` is `H`."""
    return _term(size_polynomial(term))


def same_size(left: Term, right: Term) -> bool:
    return left is right or canonical(left) is canonical(right)


def known_nonnegative(term: Term) -> bool:
    """Whether the ranges of its indices, and sizes being at least 1, show that a size is never negative."""
    polynomial = size_polynomial(term)
    indices = [atoms[0] for atoms in polynomial if len(atoms) == 1 and atoms[0].op == "index"]
    if indices:
        # The innermost first, since its bounds may mention the others.
        index = max(indices, key=lambda atom: (len(atom.free), atom.data))
        slope = polynomial[(index,)]
        return known_nonnegative(canonical(term + slope * (index.args[0 if slope > 0 else 1] - index)))
    for atoms, coefficient in polynomial.items():
        if atoms and (coefficient < 0 or any(atom.op not in ("dim", "width", "min_width") for atom in atoms)):
            return False
    return sum(polynomial.values()) >= 0
