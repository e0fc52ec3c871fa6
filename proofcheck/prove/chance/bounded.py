"""Random quantities whose length is bounded by something fixed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import eq, gap, le
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.terms import ONE, Term
from proofcheck.prove.chance.events import between_zero_and_one
from proofcheck.prove.chance.pointwise import scope_at
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral
from proofcheck.prove.classes.lengths import root_of
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.notation import eye, inner, sandwich, trace
from proofcheck.prove.polynomials import same_value
from proofcheck.prove.scope import Effort, Scope


def square_of(chance: Chance, term: Term) -> Term:
    """The witness that its squared length is nonnegative."""
    return trace(sandwich(term, eye(chance.algebra.shape(term)[0])))


def with_length_squared(scope: Scope, bound: Fact) -> Fact:
    """From `fro(v) <= limit`, that `inner(v, v) <= limit * limit`."""
    length, limit = bound.formula.args
    (vector,) = length.args
    square, sign = root_of(scope, vector).parts()
    return combined(le(inner(vector, vector), limit * limit), bound.gap * (bound.gap + 2 * sign.gap) + square.gap)


def bounded(chance: Chance, integral: Integral) -> Fact | None:
    """That the squared length of the body is at most something that does not depend on the outcome."""

    def compute() -> Fact | None:
        if integral.body.op not in ("indicator", "sin", "cos", "sign") and not chance.surely(
            integral.body, integral.outcome
        ):
            return None
        scope = scope_at(chance, integral)
        return scope.with_share(Moments.SHARE_OF_A_BOUND, lambda: next(_bounds(chance, scope, integral), None))

    return chance.remembered(("bounded", integral.outcome, integral.body), compute)


def _bounds(chance: Chance, scope: Scope, integral: Integral) -> Iterator[Fact]:
    body, length = integral.body, inner(integral.body, integral.body)
    if chance.algebra.shape(body) == SCALAR:
        if own_square := scope.show(eq(body * body, body)):
            yield combined(le(length, 1), between_zero_and_one(own_square)[1].gap - own_square.gap)
        if ends := interval(chance, integral):
            (low, _), (_, high) = ends[0].formula.args, ends[1].formula.args
            witness = 2 * (ends[0].gap * ends[1].gap) + sandwich(low + high - body, ONE)
            yield combined(le(length, low * low + high * high), witness)
    limits = [ONE] if body.op in ("sin", "cos", "sign") else []
    for fact in chance.surely(body, integral.outcome):
        is_scalar_bound = fact.formula.op in ("le", "lt", "eq") and chance.algebra.shape(gap(fact.formula)) == SCALAR
        if is_scalar_bound and not integral.varies(limit := fact.formula.args[1]):
            limits += [limit, limit * limit]
            measure = fact.formula.args[0]
            sign = scope.show(le(0, measure)) if measure.op in ("fro", "abs") and fact.formula.op != "eq" else None
            if sign and (shorter := scope.show(le(length, measure * measure))):
                yield combined(le(length, limit * limit), shorter.gap + fact.gap * (fact.gap + 2 * sign.gap))
    for effort, limit in product((Effort.LOOK, Effort.TRY), limits):
        if shown := scope.with_share(Moments.SHARE_OF_A_BOUND, partial(scope.show, le(length, limit), effort)):
            yield shown


def interval(chance: Chance, integral: Integral) -> tuple[Fact, Fact] | None:
    """That a scalar body is above one fixed value and below another, if hypotheses say so."""
    algebra, body, ends = chance.algebra, integral.body, dict[int, Fact]()
    for fact, sign in product(chance.surely(body, integral.outcome), (1, -1)):
        if fact.formula.op in ("le", "lt"):
            end = algebra.tidy(body - sign * gap(fact.formula))
            if not integral.varies(end):
                ends.setdefault(sign, combined(le(end, body) if sign == 1 else le(body, end), fact.gap))
        elif fact.formula.op == "eq" and same_value(algebra, sign * gap(fact.formula), body * body - body):
            return between_zero_and_one(combined(eq(body * body, body), sign * fact.gap))
    return (ends[1], ends[-1]) if len(ends) == 2 else None
