"""Relations that hold in the mean: the expectation of the gap converges, and has the sign that the relation says."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from proofcheck.core.kernel.formulas import all_of, eq, gap
from proofcheck.core.meaning.chance import NOTHING, as_one, expectation
from proofcheck.core.signature import OPS, sort_of
from proofcheck.core.terms import ZERO, Term, bind, instantiate, node, rewrite, substitute, subterms
from proofcheck.prove.chance.domination import Product, by_two_squares
from proofcheck.prove.chance.linear import Evaluated, by_linearity, chained, equal_integrands, sign_of_mean
from proofcheck.prove.chance.processes.history import Recurrences, Settled, moved
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral, has_expectation, needed
from proofcheck.prove.facts import Fact, both, combined
from proofcheck.prove.rates.steps import like

_AVERAGED = node("outcome", data="(averaged)")
"""The outcome of what stood under an expectation, where that must be told from what stood beside it."""


def with_linear_parts(term: Term, replace: Callable[[Term], Term]) -> Term:
    """The term with another in the place of each expectation that it is a linear function of."""
    if term.op == "expectation":
        return replace(term)
    if term.op == "sum":
        index, body = term.args[0].args
        return node("sum", bind(index, with_linear_parts(body, replace)))
    op, places = OPS[term.op], [place for place, arg in enumerate(term.args) if has_expectation(arg)]
    is_linear = op.additive or op.name in ("eq", "le", "lt") or (len(places) == 1 and places[0] in op.linear)
    if not is_linear or any(sort_of(term.args[place]) != "matrix" for place in places):
        return term
    return term.with_args(*[with_linear_parts(arg, replace) for arg in term.args])


def opened(mean: Term) -> Term:
    """The integrand of an expectation, marked as such."""
    return as_one(instantiate(mean.args[0], _AVERAGED))


class Moment(NamedTuple):
    """A relation that is linear in some expectations under one information."""

    inlined: Term
    """The relation with each of them `opened`. What stands beside them is at the outcome of `known`."""
    written: Term
    """That information."""
    known: Term
    """The same; or, under the law, more of which the integrands are independent."""
    law: Fact | None = None

    def on_path(self, outcome: Term) -> Term:
        """The relation at one outcome."""
        outcomes = {symbol: outcome for symbol in self.inlined.free if symbol.op == "outcome"}
        return rewrite(substitute(self.inlined, outcomes), lambda part: part.args[0] if part.op == "as_one" else part)

    def at(self, values: dict[Term, Term]) -> Moment:
        inlined, written, known = (substitute(term, values) for term in self[:3])
        return Moment(inlined, written, known, self.law and moved(self.law, values))


def as_expectation(chance: Chance, recurrences: Recurrences, moment: Moment) -> Evaluated:
    """That the gap on the path converges, and that its expectation is the gap of the relation as it is written."""
    outcome, known = recurrences.outcome, moment.known
    integral = Integral(outcome, substitute(gap(moment.inlined), {_AVERAGED: outcome}), moment.written)
    convergence, equation = needed(by_linearity(chance, integral, integral.body, *_at_frozen_points(chance, integral)))
    integral = integral._replace(known=known)
    if moment.law is not None:
        rule = chance.concluded("irrelevant", moment.law.formula, integral.integrand, known, having=[moment.law])
        unchanged, converges_too, _ = needed(rule).parts()
        convergence, equation = converges_too.applied(convergence), chained(unchanged, equation)
    beside = gap(moment.inlined) if known is NOTHING else substitute(gap(moment.inlined), {known.args[0]: outcome})
    settled = needed(Settled.of(chance, recurrences, known).equation(beside))
    same = combined(eq(gap(moment.on_path(outcome)), integral.body), moved(settled, {_AVERAGED: outcome}).gap)
    equal = equal_integrands(chance, integral, same)
    return Evaluated(equal.back.applied(convergence), chained(equal.equation, equation))


def _at_frozen_points(chance: Chance, integral: Integral) -> Iterator[Fact]:
    """The facts on convergence that are about every point, at the arguments of the body's functions."""
    for call in [part for part in subterms(integral.body) if part.op == "call" and integral.varies(part)]:
        for point in [arg for arg in call.args[1:] if not integral.varies(arg) and arg.free <= integral.body.free]:
            yield from chance.instances([each for each in chance.convergent if each.quantifies("var")], call, var=point)


def in_the_mean(chance: Chance, relation: Term, like_this: Integral) -> Term:
    """The formula that says that a relation holds in the mean."""
    integral = like_this.of(gap(relation))
    return all_of(integral.convergence, like(chance.scope, relation, integral.term))


def mean_fact(chance: Chance, relation: Term, convergence: Fact, witness: Term) -> Fact:
    """That formula, from the convergence of the gap and a witness for its expectation."""
    return both(convergence, combined(like(chance.scope, relation, expectation(*convergence.formula.args)), witness))


def holds_in_the_mean(chance: Chance, recurrences: Recurrences, moment: Moment, fact: Fact, known: Term) -> Fact:
    """From the fact that the moment stands for, its relation on the path in the mean, given what is known."""
    outcome, relation = recurrences.outcome, moment.on_path(recurrences.outcome)
    integral = Integral(outcome, gap(relation), known)
    if moment.known is NOTHING or known is not NOTHING:
        here = {} if moment.known is NOTHING else {moment.known.args[0]: known.args[0]}
        if chance.algebra.tidy_any(substitute(moment.known, here)) is chance.algebra.tidy_any(known):
            convergence, equation = as_expectation(chance, recurrences, moment.at(here)._replace(known=known))
            return mean_fact(chance, relation, convergence, equation.gap + moved(fact, here).gap)
    convergence = needed(_as_two_squares(chance, integral, relation) or chance.converges(integral))
    first = as_expectation(chance, recurrences, moment)
    stages = needed(chance.concluded("tower", integral.integrand, known, *moment.known.args[1:], having=[convergence]))
    second = Integral(moment.known.args[0], first.equation.formula.args[0], known)
    signed = combined(like(chance.scope, relation, second.body), first.equation.gap + fact.gap)
    return mean_fact(
        chance, relation, convergence, stages.part(1).gap + sign_of_mean(chance, second, signed, stages.part(0))
    )


def _as_two_squares(chance: Chance, integral: Integral, relation: Term) -> Fact | None:
    """The product of the noise with a known vector converges if both squares do. Multiplying out would be dearer."""
    if relation.args[0].op != "inner" or relation.args[1] is not ZERO:
        return None
    known, noise = relation.args[0].args
    return by_two_squares(chance, integral, Product(known.T, noise, is_trace=True))
