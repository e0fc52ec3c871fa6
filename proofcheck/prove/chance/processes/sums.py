"""A growing sum of random members as a sequence with a recurrence, for a goal that is not linear in it."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.formulas import eq
from proofcheck.core.signature import OPS, shape
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import depth_of
from proofcheck.core.terms import ZERO, Term, fresh, instantiate, node
from proofcheck.prove.chance.processes.standins import StandIns
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.facts import Fact, combined, generalised
from proofcheck.prove.notation import zeros
from proofcheck.prove.rates.folds import written_out


def running_sums(chance: Chance, stand_ins: StandIns, goal: Term, outcome: Term) -> Iterator[Fact]:
    """Gives each such sum a stand-in, and yields its first value and its recurrence."""
    for whole in dict.fromkeys(_multiplied_sums(goal, outcome, is_linear=True)):
        sequence = min((symbol for symbol in whole.free if symbol.op == "random_sequence"), key=lambda each: each.data)
        low, depth = whole.args[0].args[0].args[0], depth_of(sequence)
        for length in (canonical(depth + 1), depth):
            index = fresh(node("index", ZERO, canonical(length - 1), data="~i"), *chance.scope.symbols)
            with chance.scope.tentatively():
                last = chance.algebra.tidy(instantiate(whole.args[0], canonical(low + index)))
                first_terms = stand_ins.name_sum(whole, length)
                empty, before, after = (
                    instantiate(first_terms, count) for count in (ZERO, index, canonical(index + 1))
                )
                start, step = (written_out(chance.scope, *pair, []) for pair in ((empty, ZERO), (after, index)))
                yield combined(eq(empty, zeros(*shape(whole))), start.gap)
                yield generalised(index, combined(eq(after, before + last), step.gap))
                break


def _multiplied_sums(term: Term, outcome: Term, *, is_linear: bool) -> Iterator[Term]:
    """A sum that a function is applied to is an average of points, and stays."""
    if outcome not in term.free or term.op in ("call", "expectation", "drawn"):
        return
    if term.op == "sum" and not is_linear and any(symbol.op == "random_sequence" for symbol in term.free):
        yield term
        return
    op, places = OPS[term.op], [place for place, arg in enumerate(term.args) if outcome in arg.free]
    keeps = op.additive or op.name in ("eq", "le", "lt", "bind") or (len(places) == 1 and places[0] in op.linear)
    for place in places:
        yield from _multiplied_sums(term.args[place], outcome, is_linear=is_linear and keeps)
