"""Equations that put an instance on a kink of a function that is differentiated or minimised. Draws rarely do."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofcheck.core.conditions import AT_ZERO
from proofcheck.core.meaning.algebra import smoothed
from proofcheck.core.meaning.arithmetic import zeros_like
from proofcheck.core.meaning.calculus import grad
from proofcheck.core.meaning.landscape import bound_function, point_of
from proofcheck.core.meaning.logic import eq, every
from proofcheck.core.meaning.structure import entry
from proofcheck.core.signature import Unsupported, is_scalar, lower, unfold
from proofcheck.core.symbols import has_members
from proofcheck.core.terms import Term, instantiate, rewrite, substitute, subterms
from proofcheck.ops.landscape import EXTREMA

_KINK_AT_ZERO = frozenset({"abs", "sign", "fro", "sqrt", "norm_nuclear"})
_MADE_OF_ABS = frozenset({"relu", "maximum", "minimum", "norm_1", "norm_inf", "min"})


def _spelled_out(variables: list[Term], part: Term) -> Term:
    """A rule that writes each kink that the variables move as an `abs`, a length or a maximum over an index."""
    if part.op not in _MADE_OF_ABS or part.free.isdisjoint(variables):
        return part
    return rewrite(lower(unfold(part)), partial(_spelled_out, variables))


def _arguments(function: Term, variables: list[Term]) -> Iterator[Term]:
    """What is zero at each kink that the variables move."""
    for part in subterms(function):
        if part.free.isdisjoint(variables):
            continue
        if part.op in _KINK_AT_ZERO:
            yield part.args[0]
            if part.op in ("abs", "sign") and not is_scalar(part):
                yield entry(part.args[0], 1, 1)
        elif part.op == "max":
            position, body = part.args[0].args
            yield body - instantiate(part.args[0], position.args[0])


def _on_side(side: int, variables: list[Term], part: Term) -> Term:
    if part.free.isdisjoint(variables):
        return part
    if part.op == "abs":
        return side * part.args[0]
    return zeros_like(part) if part.op == "sign" else part


def _flat_between_kinks(function: Term, variables: list[Term]) -> Iterator[Term]:
    """That the gradient is zero where all arguments of `abs` are positive, and where all are negative."""
    if any(map(has_members, variables)):
        return
    for side in (1, -1):
        piece = rewrite(function, partial(_on_side, side, variables))
        try:
            yield every(eq(lower(grad(piece, variable)), zeros_like(variable)) for variable in variables)
        except Unsupported:  # Some operation has no derivative, so there is no equation to solve.
            return


def kink_equations(*statements: Term) -> list[Term]:
    """For lowered statements. An equation may mention an index that was bound around its kink."""
    found = []
    for part in subterms(*statements):
        if part.op in AT_ZERO:
            variable, function = part.args[1].args
            point = {variable: zeros_like(variable)}
        elif part.op in EXTREMA:
            variables, function = bound_function(*part.args)
            point = dict(zip(variables, map(point_of, part.args[1:]), strict=True))
        else:
            continue
        function = rewrite(rewrite(function, smoothed), partial(_spelled_out, list(point)))
        equations = [eq(argument, zeros_like(argument)) for argument in _arguments(function, list(point))]
        if equations and part.op in EXTREMA:
            equations += _flat_between_kinks(function, list(point))
        found += [substitute(equation, point) for equation in equations]
    return found
