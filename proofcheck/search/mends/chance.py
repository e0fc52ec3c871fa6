"""What a claim about random quantities may lack: independence, unbiasedness, a sign, or another constant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, combinations, islice

from proofcheck.budgets.hints import ChanceHints
from proofcheck.core.meaning.arithmetic import is_zero, zeros_like
from proofcheck.core.meaning.chance import (
    NOTHING,
    drawn,
    expectation,
    iid,
    independent,
    independent_members,
    knowing,
    nth_random,
    upto,
)
from proofcheck.core.meaning.functions import argument_shapes, call, gradient_of
from proofcheck.core.meaning.logic import eq, ge, le
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import OUTCOME, depth_of, first_of, has_model, index, is_random
from proofcheck.core.terms import ONE, Term, bind, free_symbols, fresh, subterms
from proofcheck.search.mends import assumptions, classes, edits
from proofcheck.search.mends.places import ORDERS
from proofcheck.search.mends.worth import limits_a_size, low_and_high
from proofcheck.semantics.goal import Goal

Hypotheses = list[Term]
"""To be assumed together."""


def missing_laws(goal: Goal) -> Iterator[Hypotheses]:
    """What it may lack of its random symbols, the likeliest slips first."""
    values = _drawn_values(goal)
    signs = ([ge(value, 0)] for value in values if is_scalar(value))
    return _new(goal, _independence(goal), _unbiasedness(goal, values), signs)


def missing_conditions(goal: Goal) -> Iterator[Hypotheses]:
    """What it may lack of its fixed symbols, as any claim may."""
    about_functions = ([new] for new in classes.missing_hypotheses(goal)) if any(map(has_model, goal.symbols)) else ()
    # That a mean of many is right for two members keeps nothing of the result.
    about_matrices = (rung for ladder in assumptions.hypotheses(goal) for rung in ladder if not limits_a_size(rung[0]))
    return _new(goal, about_functions, about_matrices)


def _new(goal: Goal, *kinds: Iterable[Hypotheses]) -> Iterator[Hypotheses]:
    """What speaks of a free index is said of all its values."""
    for found in chain.from_iterable(islice(kind, ChanceHints.CANDIDATES) for kind in kinds):
        closed = [classes.for_all_indices(statement, goal) for statement in found]
        if new := [statement for statement in closed if statement not in (*goal.given, goal.statement)]:
            yield new


def _defined(goal: Goal) -> set[Term]:
    """The random symbols that an equation sets, such as the iterates. Nothing more is assumed of them."""
    equations = [part for part in subterms(*goal.given) if part.op == "eq" and part.args[0].op == "drawn"]
    return {_symbol(equation.args[0]) for equation in equations}


def _stated_means(goal: Goal) -> dict[Term, Term]:
    """By random symbol, the mean that a hypothesis gives it, conditional or not."""
    sides = [part.args for part in subterms(*goal.given) if part.op == "eq" and part.args[0].op == "expectation"]
    return {_symbol(value): mean for left, mean in sides if (value := left.args[0].args[1]).op == "drawn"}


def _symbol(value: Term) -> Term:
    source = value.args[0]
    return source.args[0] if source.op == "nth_random" else source


def _independence(goal: Goal) -> Iterator[Hypotheses]:
    tied = _defined(goal) | {symbol for symbol, mean in _stated_means(goal).items() if OUTCOME in mean.free}
    symbols = [symbol for symbol in filter(is_random, goal.symbols) if symbol not in tied]
    families = [symbol for symbol in symbols if symbol.op != "random"]
    yield from ([independent_members(family)] for family in families if iid(family) not in goal.given)
    yield from ([independent(*pair)] for pair in combinations(symbols, 2))
    if len(symbols) > 2:
        yield [independent(*symbols)]
    yield from ([iid(family)] for family in families)


def _drawn_values(goal: Goal) -> list[Term]:
    """Each random symbol, and each family at the claim's own index if it has one for it."""
    parts = list(subterms(goal.statement, *goal.given))
    values = []
    for symbol in filter(is_random, goal.symbols):
        if symbol.op == "random":
            values.append(drawn(symbol, OUTCOME))
            continue
        members = [part for part in parts if part.op == "nth_random" and part.args[0] is symbol]
        indexed = [member for member in members if [s.op for s in member.args[1].free].count("index") == 1]
        indexed.sort(key=lambda member: member.args[1].op != "index")
        any_member = nth_random(symbol, fresh(index("i", first_of(symbol), depth_of(symbol)), *parts))
        values.append(drawn(indexed[0] if indexed else any_member, OUTCOME))
    return values


def _unbiasedness(goal: Goal, values: list[Term]) -> Iterator[Hypotheses]:
    """That a value has some mean which the claim suggests: plainly first, and then given what came before it."""
    laws = [part.args[0] for part in subterms(*goal.given) if part.op in ("gaussian", "standard_normal", "rademacher")]
    free = [value for value in values if _symbol(value) not in _defined(goal) | set(free_symbols(*laws))]
    found: list[tuple[Term, Term]] = []
    for value in free:
        others = [other for other in values if other is not value and _indices(other) <= _indices(value)]
        points = [symbol for symbol in goal.symbols if symbol.op == "var"]
        gradients = [each for point in (*others, *points) for each in _gradients(goal, point)]
        means = [mean for mean in (*gradients, *points, zeros_like(value), *others) if shape(mean) == shape(value)]
        if (stated := _stated_means(goal).get(_symbol(value))) is not None:
            # Another mean would contradict it, but it may hold given more.
            inside = stated.args[0].args[1] if stated.op == "expectation" else stated
            means = [mean for mean in means if mean is inside or (is_zero(mean) and is_zero(inside))]
        for mean in means:
            sources = [other for other in others if OUTCOME not in mean.free or _symbol(other) in mean.free]
            pasts = [_past(other) for other in sources]
            if OUTCOME not in mean.free:
                pasts = [NOTHING, *pasts, *_own_past(value)]
            found += [(known, eq(expectation(bind(OUTCOME, value), known), mean)) for known in pasts]
    found.sort(key=lambda pair: pair[0] is not NOTHING)
    return ([statement] for _, statement in found)


def _indices(value: Term) -> set[Term]:
    return {symbol for symbol in free_symbols(value) if symbol.op == "index"}


def _gradients(goal: Goal, point: Term) -> Iterator[Term]:
    for function in goal.symbols:
        if function.op == "function" and is_scalar(function) and list(argument_shapes(function)) == [shape(point)]:
            yield call(gradient_of(function, ONE), point)


def _past(value: Term) -> Term:
    """Knowing it; of a sequence, with the members before it."""
    source = value.args[0]
    return knowing(OUTCOME, upto(*source.args) if _symbol(value).op == "random_sequence" else source)


def _own_past(value: Term) -> list[Term]:
    if _symbol(value).op != "random_sequence":
        return []
    sequence, position = value.args[0].args
    return [knowing(OUTCOME, upto(sequence, canonical(position - 1)))]


def other_constants(goal: Goal) -> Iterator[Term]:
    """The statement with another number, count or sign. The least change comes first, as the sharpest mend."""
    statement = goal.statement
    changed = chain(
        edits.counts_changed(goal) if statement.op == "eq" else (),
        edits.nearest_constants(statement),
        edits.counts_changed(goal),
        edits.halved_or_doubled(statement),
        (edit.result for edit in edits.plain(statement) if _words(edit.result) == _words(statement)),
        edits.scalars_exchanged(goal),
    )
    return islice(dict.fromkeys(map(edits.tidied, changed)), ChanceHints.EDITS)


def other_relations(goal: Goal) -> Iterator[Term]:
    """Such as a bound for an equation. It keeps little of the result, so it is the last resort."""
    if all(side.free for side in goal.statement.args):
        yield from (
            edit.result for edit in edits.plain(goal.statement) if _words(edit.result) != _words(goal.statement)
        )


def _words(statement: Term) -> set[str]:
    """Its operations, but for those that a slip of a sign or a transpose changes."""
    return {part.op for part in subterms(statement)} - {"neg", "transpose"}


def with_a_trivial_probability(bound: Term) -> Term | None:
    """For a bound on a probability, the same with the worst that any probability can be. If that holds, it is idle."""
    if bound.op not in ORDERS:
        return None
    low, high = low_and_high(bound)
    return le(1, high) if low.op == "probability" else le(low, 0) if high.op == "probability" else None
