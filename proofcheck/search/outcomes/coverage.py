"""Whether the distributions that held were more than degenerate. A constant meets much, and tests nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from proofcheck.core.meaning.arithmetic import is_zero, zeros_like
from proofcheck.core.meaning.chance import NOTHING, drawn, expectation, indicator, nth_random
from proofcheck.core.meaning.logic import eq, exists, for_all, gt, not_
from proofcheck.core.printing import text
from proofcheck.core.symbols import OUTCOME, depth_of, first_of, has_matrices, index, is_random
from proofcheck.core.terms import Term, bind, fresh, subterms
from proofcheck.numbers.system import largest
from proofcheck.numbers.values import TRUE, Array
from proofcheck.search.evidence.doubts import quoted
from proofcheck.search.outcomes.batches import OutcomeBatch
from proofcheck.search.outcomes.moments import is_a_square
from proofcheck.search.outcomes.proposals import OutcomeProposer
from proofcheck.search.sampling.sizes import symbol_behind
from proofcheck.semantics.goal import Goal, about_sizes, speaks_of_chance
from proofcheck.semantics.models.model import is_parameter
from proofcheck.semantics.outcomes.layout import slots_of_source
from proofcheck.semantics.outcomes.reach import varies


class Aim(NamedTuple):
    """A kind of instance that a pass needs, unless the hypotheses leave none."""

    instead: str
    """What every instance had instead, such as "X constant"."""
    rows: Callable[[OutcomeBatch], Array]
    denial: Term | None
    """The statement that there is no such instance, for the prover."""
    is_ruled_out: bool = False
    """Whether the hypotheses say so outright."""


def aims(proposer: OutcomeProposer) -> Iterator[Aim]:
    goal = proposer.goal
    for symbol in goal.symbols:
        if is_random(symbol):
            is_fixed = any(_makes_constant(part, symbol) for part in _stated(goal))
            yield Aim(f"{symbol.data} constant", partial(_varies, symbol), _is_constant(symbol), is_fixed)
        elif has_matrices(symbol) and not is_parameter(symbol.data):
            denial = eq(symbol, zeros_like(symbol)) if symbol.op == "var" else None
            is_zero_in_words = any(_makes_zero(part, symbol) for part in _stated(goal))
            yield Aim(f"{symbol.data} = 0", partial(_is_nonzero, symbol.data), denial, is_zero_in_words)
    larger = proposer.sizes(2, 2) or {}
    for name in proposer.space.dims:
        yield Aim(f"{name} = 1", partial(_is_above_one, name), None, larger.get(name, 1) == 1)
    for premise in _premises(goal.conclusion):
        yield Aim(f"{quoted(text(not_(premise)))}", partial(_holds, premise), not_(premise))


def _varies(symbol: Term, batch: OutcomeBatch) -> Array:
    found: Array = np.any([batch.varying(slot) for slot in slots_of_source(symbol, batch.sizes)], axis=0)
    return found


def _is_nonzero(name: str, batch: OutcomeBatch) -> Array:
    arrays = [array for slot, array in batch.own_values.items() if symbol_behind(slot) == name]
    found: Array = np.any([np.broadcast_to(largest(array) > 0, batch.count) for array in arrays], axis=0)
    return found


def _is_above_one(name: str, batch: OutcomeBatch) -> Array:
    return np.array([batch.sizes[name] > 1])


def _holds(statement: Term, batch: OutcomeBatch) -> Array:
    found: Array = batch.evaluator()(statement).outcome() == TRUE
    return found


def _premises(statement: Term) -> Iterator[Term]:
    """For each, that it holds somewhere: at some index, and with a positive probability."""
    op, args = statement.op, statement.args
    if op in ("implies", "or") and not about_sizes(args[0]) and (op == "implies" or args[0].op not in _ORDERS):
        premise = args[0] if op == "implies" else not_(args[0])
        yield gt(expectation(bind(OUTCOME, indicator(premise)), NOTHING), 0) if varies(premise) else premise
    if op in ("and", "implies", "or"):
        yield from (premise for arg in args[op != "and" :] for premise in _premises(arg))
    elif op == "for_all" and (position := args[0].args[0]).op == "index":
        yield from (exists(bind(position, premise)) for premise in _premises(args[0].args[1]))


_ORDERS = ("le", "lt", "ge", "gt")
"""In `(a <= b) | q`, the search for `a > b` is a test of the claim, and may well find nothing."""


def _is_constant(symbol: Term) -> Term:
    position = fresh(index("i", first_of(symbol), depth_of(symbol)), symbol)
    value = drawn(symbol if symbol.op == "random" else nth_random(symbol, position), OUTCOME)
    equation = eq(value, expectation(bind(OUTCOME, value), NOTHING))
    return equation if symbol.op == "random" else for_all(bind(position, equation))


def _stated(goal: Goal) -> Iterator[tuple[Term, Term]]:
    """The sides of each equation, both ways round, and of each bound, the lower first."""
    waiting = list(goal.hypotheses)
    while waiting:
        statement = waiting.pop()
        op, args = statement.op, statement.args
        waiting += args if op == "and" else [args[0].args[1]] if op == "for_all" else []
        yield from [(args[0], args[1])] if op == "eq" or (op == "le" and args[0].op == "expectation") else []
        yield from [(args[1], args[0])] if op == "eq" or (op == "ge" and args[1].op == "expectation") else []


def _makes_constant(sides: tuple[Term, Term], symbol: Term) -> bool:
    """Whether it defines the symbol, which then varies as much as its definition does, or gives it no variance."""
    side, other = sides
    if side.op == "drawn":
        return symbol in side.free and not any(part.op == "expectation" and varies(part) for part in subterms(other))
    side = side.args[0] if side.op == "trace" else side
    is_a_moment = side.op == "expectation" and is_a_square(side.args[0].args[1]) and not varies(side)
    return is_a_moment and is_zero(other) and symbol in side.free


def _makes_zero(sides: tuple[Term, Term], symbol: Term) -> bool:
    """Whether it defines the symbol, as 0 or by something that may be."""
    side, other = sides
    return (side is symbol or symbol in side.args[:1]) and (is_zero(other) or speaks_of_chance(other))
