"""The signs that the entries of a term may have, from its form and from known comparisons. Quick, and misses some."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce

from proofcheck.budgets.display import SideConditions
from proofcheck.core.meaning.logic import GUARDS
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.sizes import is_size, known_nonnegative
from proofcheck.core.terms import Term, fingerprint, memoised

Signs = frozenset[int]
POSITIVE, NEGATIVE, NOUGHT = frozenset({1}), frozenset({-1}), frozenset({0})
NONNEGATIVE, NONZERO, ANY = POSITIVE | NOUGHT, POSITIVE | NEGATIVE, POSITIVE | NOUGHT | NEGATIVE

Monomial = tuple[tuple[Term, int], ...]
"""Scalars with their exponents, which may be negative."""
Polynomial = dict[Monomial, Fraction]

_HIGHEST_POWER = 4
_ALWAYS = dict.fromkeys(("exp", "ones", "pi", "sigmoid", "softmax", "erfc"), POSITIVE)
_ALWAYS |= dict.fromkeys(("rank", "sigma", "sigma_max", "sigma_min", "spectral_radius", "relu"), NONNEGATIVE)
_KEEPING = frozenset({"transpose", "reciprocal", "sign", "tanh", "entry", "vec", "rows", "columns", *GUARDS})


class KnownSigns:
    """Its answers hold wherever the facts do and the term is defined."""

    def __init__(self, facts: Iterable[tuple[Term, Signs]]) -> None:
        self._stated: dict[Term, Signs] = {}
        self._done: dict[Term, Signs] = {}
        for term, signs in facts:
            self._stated[term] = self._stated.get(term, ANY) & signs
        self._gaps = [(_polynomial(term), signs) for term, signs in self._stated.items() if is_scalar(term)]
        # Without its denominator, `eta < 1 / L` also speaks of `eta * L`.
        for gap, signs in list(self._gaps):
            if below := _denominator(gap):
                self._gaps.append((_times(gap, below), _product(signs, self._of_sum(below))))
        self._done = {}

    def __call__(self, term: Term) -> Signs:
        if term not in self._done:
            # A fact may lead back to this term, and then finds what is known so far.
            self._done[term] = self._stated.get(term, ANY)
            self._done[term] &= self._by_form(term)
            if len(self._done[term]) > 1 and is_scalar(term):
                self._done[term] &= self._by_facts(_polynomial(term), self._gaps, SideConditions.FACTS_IN_A_ROW)
        return self._done[term]

    def _by_form(self, term: Term) -> Signs:
        op, args = term.op, term.args
        if op == "number":
            return _of_number(term.data)
        if is_size(term) and known_nonnegative(term):
            return POSITIVE if known_nonnegative(term - 1) else NONNEGATIVE
        if op in _KEEPING:
            return self(args[0])
        if op in ("abs", "sqrt"):
            return _size_of(self(args[0]))
        if op == "fro":
            return _total(_size_of(self(args[0])), shape(args[0]))
        if op == "neg":
            return _product(NEGATIVE, self(args[0]))
        if op == "add":
            return reduce(_sum, map(self, args))
        if op in ("mul", "hadamard", "div"):
            return _size_of(self(args[0])) if args[0] is args[1] else _product(*map(self, args))
        if op in ("inner", "matmul") and is_scalar(term):
            is_square = args[1] is (args[0] if op == "inner" else args[0].T)
            return NONNEGATIVE if is_square else _total(_product(*map(self, args)), shape(args[0]))
        if op in ("power", "real_power", "any_power") and is_scalar(term) and len(args) == 2:
            base, exponent = self(args[0]), args[1]
            if exponent.op == "number" and exponent.data.denominator == 1 and exponent.data:
                return base if exponent.data % 2 else _size_of(base)
            return POSITIVE if base == POSITIVE else NONZERO if base <= NONZERO else ANY
        if op in ("sum", "mean"):
            index, summand = args[0].args
            return _total(self(summand), [index.args[1] - index.args[0] + 1])
        if op in ("maximum", "minimum"):
            pick = max if op == "maximum" else min
            return frozenset(pick(a, b) for a in self(args[0]) for b in self(args[1]))
        if op == "log" and is_scalar(term):
            return self(args[0] - 1)
        return self(args[0]) if op == "inv" and is_scalar(term) else _ALWAYS.get(op, ANY)

    def _of_sum(self, polynomial: Polynomial) -> Signs:
        def of_monomial(monomial: Monomial) -> Signs:
            factors = [self(atom) if exponent % 2 else _size_of(self(atom)) for atom, exponent in monomial]
            return reduce(_product, factors, POSITIVE)

        return reduce(_sum, [_product(_of_number(c), of_monomial(each)) for each, c in polynomial.items()], NOUGHT)

    def _by_facts(self, polynomial: Polynomial, gaps: list[tuple[Polynomial, Signs]], more: int) -> Signs:
        """Takes away the multiple of a fact that cancels a monomial, and goes on with what is left."""
        found = self._of_sum(polynomial)
        for place, (gap, signs) in enumerate(gaps[: SideConditions.FACTS] if more else ()):
            shared = next((monomial for monomial in gap if monomial and monomial in polynomial), None)
            if shared is not None and len(found) > 1:
                multiple = polynomial[shared] / gap[shared]
                rest = _plus(polynomial, _times({(): -multiple}, gap))
                others = gaps[:place] + gaps[place + 1 :]
                found &= _sum(_product(_of_number(multiple), signs), self._by_facts(rest, others, more - 1))
        return found


def _of_number(value: Fraction) -> Signs:
    return frozenset({(value > 0) - (value < 0)})


def _size_of(signs: Signs) -> Signs:
    return frozenset(map(abs, signs))


def _product(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


def _sum(first: Signs, second: Signs) -> Signs:
    return frozenset(sign for a in first for b in second for sign in (ANY if a * b < 0 else {a or b}))


def _total(signs: Signs, counts: Iterable[Term]) -> Signs:
    """Of a sum with as many terms as the product of the counts, which may be none."""
    return _sum(signs, signs) | (frozenset() if all(known_nonnegative(count - 1) for count in counts) else NOUGHT)


def _plus(first: Polynomial, second: Polynomial) -> Polynomial:
    total = {monomial: first.get(monomial, 0) + second.get(monomial, Fraction()) for monomial in first | second}
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    def merged(left: Monomial, right: Monomial) -> Monomial:
        exponents = Counter(dict(left))
        exponents.update(dict(right))
        return tuple(sorted([pair for pair in exponents.items() if pair[1]], key=lambda pair: fingerprint(pair[0])))

    return reduce(_plus, [{merged(a, b): first[a] * second[b]} for a in first for b in second], {})


def _denominator(polynomial: Polynomial) -> Polynomial:
    """The monomial that the first quotient in it divides by, if there is one."""
    below = [tuple((atom, -exponent) for atom, exponent in each if exponent < 0) for each in polynomial]
    return {monomial: Fraction(1) for monomial in [each for each in below if each][:1]}


@memoised
def _polynomial(term: Term) -> Polynomial:
    """A scalar multiplied out, as far as it stays short."""
    op, args = term.op, term.args
    whole: Polynomial = {((term, 1),): Fraction(1)}
    if op == "number":
        return {(): term.data} if term.data else {}
    if op == "add":
        found = reduce(_plus, map(_polynomial, args))
    elif op == "neg":
        found = _times({(): Fraction(-1)}, _polynomial(args[0]))
    elif op == "mul":
        found = _times(*map(_polynomial, args))
    elif op == "div" and len(below := _polynomial(args[1])) == 1:
        ((monomial, coefficient),) = below.items()
        found = _times(_polynomial(args[0]), {tuple((atom, -k) for atom, k in monomial): 1 / coefficient})
    elif op == "power" and args[1].op == "number" and 1 <= args[1].data <= _HIGHEST_POWER:
        found = reduce(_times, [_polynomial(args[0])] * int(args[1].data)) if len(_polynomial(args[0])) < 3 else whole
    else:
        return whole
    return found if len(found) <= SideConditions.MONOMIALS else whole
