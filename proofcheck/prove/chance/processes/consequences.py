"""Relations between expectations that the hypotheses give without stating them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from proofcheck.core.kernel.formulas import eq, gap
from proofcheck.core.kernel.law_axioms import LAWS
from proofcheck.core.meaning.chance import NOTHING, expectation
from proofcheck.core.signature import shape
from proofcheck.core.symbols import depth_of, first_of
from proofcheck.core.terms import Term, bind, fresh, instantiate, node, substitute, subterms
from proofcheck.prove.chance.finishing import by_expanding
from proofcheck.prove.chance.independence import between_members, identical_member
from proofcheck.prove.chance.processes.history import with_value
from proofcheck.prove.chance.processes.means import with_linear_parts
from proofcheck.prove.chance.schemas import Schema
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import has_expectation
from proofcheck.prove.classes.hypotheses import closed
from proofcheck.prove.facts import Fact, combined, inside, total
from proofcheck.prove.kinds import is_index
from proofcheck.prove.notation import fro, inner, power, sum_over
from proofcheck.prove.scope import Effort


class Indexed(NamedTuple):
    """A fact that holds at all values of some free indices."""

    indices: tuple[Term, ...]
    fact: Fact


def at_any_index(chance: Chance, schema: Schema) -> Indexed | None:
    """The body of a schema whose symbols are all indices."""
    values: dict[Term, Term] = {}
    for symbol in filter(is_index, schema.symbols):
        index = node("index", *[substitute(end, values) for end in symbol.args], data="~i")
        values[symbol] = fresh(index, *chance.scope.symbols, *values.values())
    fact = schema.at(chance.algebra, values, chance.shown) if len(values) == len(schema.symbols) else None
    return fact and Indexed(tuple(values.values()), fact)


def of_laws(chance: Chance) -> Iterator[Indexed]:
    """The mean of each Gaussian or Rademacher quantity, and its mean squared distance from that."""
    for indices, law in filter(None, [at_any_index(chance, each) for each in chance.schemas if each.body.op in LAWS]):
        value = node("var", *shape(law.formula.args[0]), data="(value)")
        spread = value - law.formula.args[1] if law.formula.op == "gaussian" else value
        for function in (value, inner(spread, spread)):
            if moment := chance.concluded("moments", law.formula, bind(value, function), having=[law]):
                chance.take(closed(indices, moment.part(0)))
                mean, closed_form = moment.part(1).formula.args
                yield Indexed(indices, combined(eq(mean, chance.algebra.tidy(closed_form)), moment.part(1).gap))


def at_every_member(chance: Chance, relation: Indexed) -> Indexed:
    """Under `iid`, what is said of the expectations of one member holds of all."""
    formula = relation.fact.formula
    named = list(dict.fromkeys(part for part in subterms(formula) if part.op == "nth_random"))
    if relation.indices or len(named) != 1:
        return relation
    members, position = named[0].args
    index = fresh(node("index", first_of(members), depth_of(members), data="~i"), *chance.scope.symbols)
    steps, current = list[Fact](), formula
    while means := [each for each in _outermost_expectations(current) if named[0] in subterms(each)]:
        integral = chance.opened(*means[0].args)
        step = between_members(chance, integral, position, index) if identical_member(chance, integral) else None
        if step is None:
            return relation
        steps.append(inside(partial(with_value, gap(current), means[0]), step.part(0), shape(means[0])))
        current = with_value(current, means[0], step.part(0).formula.args[1])
    witness = relation.fact.gap - total([step.gap for step in steps]) if steps else None
    return Indexed((index,), combined(current, witness)) if witness else relation


def _outermost_expectations(term: Term) -> Iterator[Term]:
    if term.op == "expectation":
        yield term
    else:
        yield from (mean for arg in term.args for mean in _outermost_expectations(arg))


def over_a_batch(chance: Chance, relation: Indexed, ranges: list[Term]) -> Iterator[Indexed]:
    """A relation about each member, summed over the range of an index. Independent deviations add in the square."""
    if len(relation.indices) != 1:
        return
    (own,), formula = relation.indices, relation.fact.formula
    for ends in dict.fromkeys(index.args for index in ranges):
        index = own.with_args(*ends)
        if formula.op == "lt" or not chance.algebra.may_stand_for(own, index):
            continue
        each = closed([own], relation.fact).at(index)
        sides = [sum_over(index, side) for side in each.formula.args]
        yield Indexed((), combined(formula.with_args(*sides), sum_over(index, each.gap)))
        if formula.op == "eq" and (deviation := _deviation(each.formula)):
            outcome, vector = deviation.args
            whole, part = (
                expectation(bind(outcome, power(fro(term), 2)), NOTHING) for term in (sum_over(index, vector), vector)
            )
            if fact := by_expanding(chance, eq(whole, sum_over(index, part)), effort=Effort.TRY):
                yield Indexed((), fact)


def _deviation(equation: Term) -> Term | None:
    """If it gives the mean of a member: the integrand less that mean."""
    outcome = node("outcome", data="(deviation)")
    means = [part for part in subterms(equation) if part.op == "expectation"]
    body = with_linear_parts(gap(equation), lambda mean: instantiate(mean.args[0], outcome))
    is_square = any(part.op in ("power", "inner") and outcome in part.free for part in subterms(body))
    return (
        None
        if len(means) != 1 or means[0].args[1] is not NOTHING or has_expectation(body) or is_square
        else bind(outcome, body)
    )
