"""A mean length or a tail probability, from a bound on a mean that a proof on a path can give."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import le
from proofcheck.core.terms import Term
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import has_expectation
from proofcheck.prove.notation import power
from proofcheck.prove.polynomials import same_value
from proofcheck.prove.rates.sharper import squared


def mean_behind(chance: Chance, goal: Term) -> Term | None:
    """The bound on a mean from which Jensen's or Markov's inequality would give the goal."""
    mean, bound = goal.args
    if goal.op != "le" or mean.op != "expectation" or has_expectation(bound):
        return None
    integral = chance.opened(*mean.args)
    body = integral.body
    if body.op in ("fro", "abs"):
        return le(integral.of(power(body, 2)).term, squared(bound))
    if body.op != "indicator" or body.args[0].op not in ("le", "lt") or integral.varies(level := body.args[0].args[0]):
        return None
    value = body.args[0].args[1]
    if value.op in ("fro", "abs"):
        value, level = power(value, 2), power(level, 2)
    is_quotient = bound.op == "div" and same_value(chance.algebra, bound.args[1], level)
    return le(integral.of(value).term, bound.args[0] if is_quotient else level * bound)
