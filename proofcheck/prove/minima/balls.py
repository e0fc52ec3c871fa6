"""The formula of a local minimum, taken apart."""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.core.kernel.formulas import is_negation, lt, not_
from proofcheck.core.terms import Term, fresh, instantiate
from proofcheck.prove.facts import Fact, assumed, by_contradiction, generalised, supposing
from proofcheck.prove.kinds import is_matrix_symbol
from proofcheck.prove.scope import Scope


class Ball(NamedTuple):
    """There is a radius within which the function, of the symbols, is never below its value at the point."""

    formula: Term
    radius: Term
    holds: Term
    """That the radius is positive, and that no point within it is lower."""
    symbols: list[Term]
    point: list[Term]
    value: Term
    function: Term

    @property
    def has_radius(self) -> Fact:
        return assumed(self.holds).part(0)

    @property
    def no_lower_point(self) -> Fact:
        return assumed(self.holds).part(1)

    def implying(self, fact: Fact) -> Fact:
        """That the minimum implies a fact, whose proof may assume `holds` and whose formula lacks the radius."""
        no_radius = generalised(self.radius, supposing(self.holds, assumed(not_(fact.formula)).applied(fact)))
        return supposing(self.formula, by_contradiction(fact.formula, assumed(self.formula).applied(no_radius)))


def ball_of(scope: Scope, formula: Term) -> Ball | None:
    """None for any other formula, and for a function of a whole family or one that is not defined everywhere."""
    if not (is_negation(formula) and formula.args[0].op == "for_all"):
        return None
    (binder,) = formula.args[0].args
    radius = fresh(binder.args[0], formula, *scope.symbols)
    denied = instantiate(binder, radius)
    if not (is_negation(denied) and denied.args[0].op == "and" and denied.args[0].args[0] is lt(0, radius)):
        return None
    holds, symbols = denied.args[0], list[Term]()
    body = holds.args[1]
    while body.op == "for_all":
        symbols.append(fresh(body.args[0].args[0], holds, *scope.symbols, *symbols))
        body = instantiate(body.args[0], symbols[-1])
    if body.op != "implies" or any(part.op != "le" for part in body.args) or not all(map(is_matrix_symbol, symbols)):
        return None
    (distance, _), (value, function) = (part.args for part in body.args)
    lengths = distance.args if len(symbols) > 1 else (distance,)
    if len(lengths) != len(symbols) or any(length.op != "inner" for length in lengths):
        return None
    point = [scope.algebra.tidy(symbol - length.args[0]) for symbol, length in zip(symbols, lengths, strict=True)]
    if any(part.free.intersection(symbols) for part in (value, *point)) or radius in function.free | value.free:
        return None
    return Ball(formula, radius, holds, symbols, point, value, function)
