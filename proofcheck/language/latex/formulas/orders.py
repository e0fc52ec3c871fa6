"""Expansions with a remainder, such as `a = b + O(h^2)`. Orders at infinity have no reading."""

from __future__ import annotations

from proofcheck.core.meaning.calculus import HIGHEST_ORDER
from proofcheck.core.signature import is_scalar
from proofcheck.core.terms import ONE, ZERO, Term, node, number
from proofcheck.language.latex.formulas.attempt import Attempt
from proofcheck.language.latex.formulas.names import INCREMENTS
from proofcheck.language.latex.formulas.operations import like
from proofcheck.language.latex.formulas.survey import REMAINDERS
from proofcheck.language.latex.formulas.syntax import Kind, Node, Unreadable, Why, joined

_LENGTHS = ("fro", "abs", "norm_1", "norm_2", "norm_inf")
_ALWAYS_SMALL = ("epsilon", "h")
_MAY_BE_SMALL = frozenset([*"stuxyz", "alpha", "beta", "eta", "gamma", "lam", "mu", "rho", "sigma", "tau", "theta"])


def expansion(attempt: Attempt, equation: Node) -> Term | None:
    """None if its right side has no remainder."""
    if attempt.problem.survey.stems.isdisjoint(REMAINDERS):
        return None
    (left, earlier), (right, remainders) = (_split(attempt, side) for side in equation.parts)
    if not remainders:
        return None
    beyond = Unreadable(Why.BEYOND, "it has an order of magnitude")
    if attempt.hypothesis is not None or not left or len({x.outline for x in (*earlier, *remainders)}) > 1:
        raise beyond
    mark, brackets = remainders[0].parts
    small, degree = _small_and_degree(attempt.value(brackets.parts[0]))
    if small.op != "var" or not 0 < degree < HIGHEST_ORDER:
        raise beyond
    letter = small.data.partition("_")[0]
    is_change = letter.startswith(INCREMENTS) and letter != "d"
    if is_scalar(small) and letter not in _ALWAYS_SMALL and not is_change:
        if letter not in _MAY_BE_SMALL or not right:
            raise beyond
        attempt.caveats[f"{remainders[0].latex} is taken at 0, and not at infinity"] = None
    a, b = (attempt.value(joined(Kind.SUM, side)) if side else ZERO for side in (left, right))
    if small not in a.free | b.free:
        raise beyond
    if mark.text == "o":
        degree += 1
        attempt.caveats[f"{remainders[0].latex} is read as the next order, which says more"] = None
    length = small if is_scalar(small) else node("fro", small)
    order = length if degree == 1 else node("power", length, number(degree))
    return attempt.make("order_equation", like(a, b), like(b, a), order)


def _split(attempt: Attempt, side: Node) -> tuple[list[Node], list[Node]]:
    """Its summands, and its remainders without their signs."""
    summands, remainders = [], []
    for summand in side.parts if side.kind is Kind.SUM else [side]:
        bare = summand.parts[0] if summand.kind is Kind.NEGATED else summand
        is_call = len(bare.factors) == 2 and bare.parts[1].text in ("()", "[]") and len(bare.parts[1].parts) == 1
        if (
            is_call
            and bare.parts[0].is_letter(*REMAINDERS)
            and bare.parts[0].text not in attempt.problem.survey.uncalled
        ):
            remainders.append(bare)
        else:
            summands.append(summand)
    return summands, remainders


def _small_and_degree(order: Term) -> tuple[Term, int]:
    """Of a power of a length. All norms give the same order."""
    base, exponent = order.args if order.op == "power" else (order, ONE)
    return base.args[0] if base.op in _LENGTHS else base, int(exponent.data) if exponent.op == "number" else 0
