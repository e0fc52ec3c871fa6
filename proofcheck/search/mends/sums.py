"""A term as a sum with coefficients, and back."""

from __future__ import annotations

from fractions import Fraction

from proofcheck.core.meaning.arithmetic import total
from proofcheck.core.terms import ONE, ZERO, Term, number


def summands(term: Term, factor: Fraction = Fraction(1)) -> list[tuple[Fraction, Term]]:
    """The term as a sum, each part with its written coefficient."""
    op, args = term.op, term.args
    if op == "add":
        return [part for arg in args for part in summands(arg, factor)]
    if op == "neg":
        return summands(args[0], -factor)
    if op == "number":
        return [(factor * term.data, ONE)] if term.data else []
    if op == "mul" and args[1].op == "number":
        args = args[::-1]
    if op in ("mul", "matmul", "div") and not (op == "div" and args[1].op == "number"):
        first = summands(args[0])
        if len(first) == 1 and args[0].op != "add":
            coefficient, rest = first[0]
            return [(factor * coefficient, args[1] if rest is ONE and op == "mul" else term.with_args(rest, args[1]))]
    elif op == "div" and args[1].data:
        inner = summands(args[0]) if args[0].op != "add" else [(Fraction(1), args[0])]
        return [(factor * coefficient / args[1].data, part) for coefficient, part in inner]
    return [] if op == "zeros" else [(factor, term)]


def combination(parts: list[tuple[Fraction, Term]]) -> Term:
    def scaled(size: Fraction, part: Term) -> Term:
        if part is ONE or size == 1:
            return number(size) if part is ONE else part
        return part / (1 / size) if size.numerator == 1 else with_coefficient(number(size), part)

    signed = [scaled(size, part) if size > 0 else -scaled(-size, part) for size, part in parts if size]
    return total(signed) if signed else ZERO


def with_coefficient(coefficient: Term, term: Term) -> Term:
    """Written without brackets around a product."""
    if term.op == "matmul" and term.args[0].op == "div":
        return coefficient * term.args[0] @ term.args[1]
    if term.op in ("mul", "matmul", "div"):
        return term.with_args(with_coefficient(coefficient, term.args[0]), term.args[1])
    return coefficient if term is ONE else coefficient * term
