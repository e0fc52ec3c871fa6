"""Terms with numbers for coefficients, as a person would write them: no zero terms, and no factors of 1."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from proofcheck.core.meaning.algebra import power
from proofcheck.core.meaning.arithmetic import total
from proofcheck.core.terms import ONE, ZERO, Term, number


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def exactly(value: Any) -> Term:
    return number(_fraction(value))


def squared(term: Term) -> Term:
    return power(term.args[0] if term.op == "neg" else term, 2)


def combination(parts: Iterable[tuple[Any, Term]], constant: Any) -> Term:
    """The sum of the terms times their coefficients, plus the constant."""
    coefficients: dict[Term, Fraction] = defaultdict(Fraction)
    for coefficient, term in [*parts, (constant, ONE)]:
        coefficients[term] += _fraction(coefficient)
    summands = [_multiple(coefficient, term) for term, coefficient in coefficients.items() if coefficient]
    return total(summands) if summands else ZERO


def affine(coefficients: Iterable[Any], terms: Iterable[Term], constant: Any) -> Term:
    return combination(zip(coefficients, terms, strict=True), constant)


def _multiple(coefficient: Fraction, term: Term) -> Term:
    size = number(abs(coefficient))
    if term is ONE or size is ONE:
        product = size if term is ONE else term
    else:
        product = size / term.args[1] if term.op == "div" and term.args[0] is ONE else size * term
    return product if coefficient > 0 else -product
