"""Hypotheses on the moments of a function at every point, such as a gradient oracle, taken where it is called."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.formulas import gap, le
from proofcheck.core.meaning.chance import NOTHING, as_one
from proofcheck.core.terms import ZERO, Term, free_symbols, fresh, node, substitute, subterms
from proofcheck.prove.chance.bounded import square_of
from proofcheck.prove.chance.convergence import as_power_of_length
from proofcheck.prove.chance.domination import by_form, by_tonelli
from proofcheck.prove.chance.processes.consequences import Indexed
from proofcheck.prove.chance.processes.history import Recurrences
from proofcheck.prove.chance.processes.means import Moment, as_expectation, opened
from proofcheck.prove.chance.schemas import Schema
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral, needed
from proofcheck.prove.facts import Fact, assumed, combined, supposing
from proofcheck.prove.kinds import is_index


def at_calls(chance: Chance, schema: Schema, formulas: list[Term], outcome: Term) -> Iterator[Indexed]:
    """The schema at each point at which the formulas call its function. A random point is that of the outcome."""
    points = [symbol for symbol in schema.symbols if symbol.op == "var"]
    means = [part for part in subterms(schema.body) if part.op == "expectation"]
    own = [part for part in subterms(*means) if part.op == "call" and len(points) == 1 and points[0] in part.args]
    own = [call for call in own if any(symbol.op == "outcome" for symbol in call.free)]
    calls = [part for part in subterms(*formulas) if own and part.op == "call" and part.args[0] is own[0].args[0]]
    for call in dict.fromkeys(_with_own_symbols(chance, call, outcome) for call in calls):
        indices = tuple(
            symbol for symbol in free_symbols(call) if is_index(symbol) and symbol not in chance.scope.symbols
        )
        point = call.args[own[0].args.index(points[0])]
        if point.free <= chance.scope.symbols | {outcome, *indices}:
            for values in schema.matches(chance.algebra, call, {"var": point}):
                if fact := schema.at(chance.algebra, values, chance.shown):
                    yield Indexed(indices, fact)


def _with_own_symbols(chance: Chance, call: Term, outcome: Term) -> Term:
    """At the outcome, and with one name for an index that was bound."""
    values = {symbol: outcome for symbol in call.free if symbol.op == "outcome"}
    for index in [symbol for symbol in free_symbols(call) if is_index(symbol) and symbol not in chance.scope.symbols]:
        values[index] = fresh(node("index", *index.args, data="~i"), *chance.scope.symbols, *values.values())
    return substitute(call, values)


def converges_on_the_path(chance: Chance, recurrences: Recurrences, moment: Moment, bound: Fact) -> Fact | None:
    """From a bound on a mean square at a frozen point: that it converges at the moving one, if the bound does."""
    mean, limit = bound.formula.args
    if bound.formula.op != "le" or mean.op != "expectation" or moment.known is NOTHING:
        return None
    path, past = recurrences.outcome, moment.known.args[0]
    square = moment._replace(inlined=le(ZERO, opened(mean)))
    integral = Integral(path, gap(square.on_path(path)), NOTHING)
    found = as_power_of_length(chance, square.on_path(path).args[1])
    if found is None or found[1] != 2:
        return None
    first = as_expectation(chance, recurrences, square)
    upper = combined(le(first.equation.formula.args[0], limit), bound.gap - first.equation.gap)
    premise, sign = Integral(past, limit, NOTHING).convergence, square_of(chance, found[0])
    whole = needed(by_tonelli(chance, integral, sign, first.convergence, upper, assumed(premise)))
    written = by_form(chance, integral.of(square.on_path(path).args[1]), as_one(integral.body), whole)
    return written and supposing(premise, written)
