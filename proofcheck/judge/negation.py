"""Refuting an `exists` that no evaluation settles, by a proof of its negation.

There is still a counterexample to show: an instance that meets the hypotheses, at which the proof applies.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from proofcheck.budgets.evidence import Deciding
from proofcheck.core.meaning.logic import and_, implies, not_
from proofcheck.core.meaning.structure import block
from proofcheck.core.signature import is_scalar
from proofcheck.core.terms import ZERO, Term, bind, node, number, rewrite, substitute, subterms
from proofcheck.judge.proving import Proves
from proofcheck.numbers.values import Array
from proofcheck.search.hypotheses.grounding import OutOfReach, ground
from proofcheck.semantics.certifier import Ruling, decide
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance

_OPPOSITES = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "ne": "eq"}
_QUANTIFIERS = ("exists", "for_all", "approached")
_MARGIN = Fraction(1, 64)
"""A supremum is shown to stay below a level by this share of it."""


class Refutation(NamedTuple):
    instance: Instance
    by_proof: bool
    """If not, an evaluation settled it once the witness was left out."""


def refutation(goal: Goal, unsettled: list[Instance], digits: int, proves: Proves) -> Refutation | None:
    """At one of the instances that meet the hypotheses and leave the statement open."""
    statement = rewrite(goal.conclusion, _without_witness)
    if not any(part.op in _QUANTIFIERS and part.args[0].args[0].op != "index" for part in subterms(statement)):
        return None
    plain = Goal(statement, tuple(goal.hypotheses), keeps_quantifiers=True)
    still_open = []
    for instance in sorted(unsettled, key=lambda instance: len(str(instance))):
        ruling = decide(plain, [instance], digits)[0].ruling
        if ruling is Ruling.FAILS:
            return Refutation(instance, by_proof=False)
        if ruling is Ruling.OPEN and _meets_side_conditions(plain, instance, digits):
            still_open.append(instance)

    def is_denied(claimed: Term, given: tuple[Term, ...] = ()) -> bool:
        return any(proves(Goal(denial, given)) for denial in islice(_denials(claimed), Deciding.DENIALS))

    if still_open and is_denied(statement, plain.given):
        return Refutation(still_open[0], by_proof=True)
    # Where a recurrence is irrational, the values of an instance are only nearby.
    for instance in still_open[: Deciding.NEGATIONS] if statement.free and not goal.recurrences.are_irrational else ():
        if (there := _at(statement, instance)) is not None and is_denied(there):
            return Refutation(instance, by_proof=True)
    return None


def _denials(statement: Term) -> Iterator[Term]:
    """Statements that each imply that this one is false, in the direct forms that the prover does best with."""
    op, args = statement.op, statement.args
    if op == "not":
        yield args[0]
    elif op == "exists":
        symbol, body = args[0].args
        yield from (node("for_all", bind(symbol, denial)) for denial in _denials(body))
    elif op == "approached":
        lower_level = args[2] - _MARGIN * node("abs", args[2])
        yield and_(node("ne", args[2], ZERO), node("bounded", args[0], args[1], lower_level))
    elif op == "implies":
        yield from (and_(args[0], denial) for denial in _denials(args[1]))
    elif op == "and":
        yield from (implies(args[0], denial) for denial in _denials(args[1]))
        yield from _denials(args[0])
    elif op in _OPPOSITES:
        yield node(_OPPOSITES[op], *args)
    else:
        yield not_(statement)
        if op == "eq" and is_scalar(args[0]):
            yield from (node("lt", *args), node("gt", *args))


def _without_witness(term: Term) -> Term:
    """A witness that fails says nothing about other values."""
    return node("exists", term.args[0]) if term.op == "witnessed" else term


def _meets_side_conditions(goal: Goal, instance: Instance, digits: int) -> bool:
    """A proof assumes them. Those that mention a bound symbol are part of what its quantifier says."""
    outer = tuple(condition for condition in goal.side_conditions if condition.free <= {*goal.symbols})
    return all(decide(Goal(one, (one,)), [instance], digits)[0].ruling is Ruling.HOLDS for one in outer)


def _at(statement: Term, instance: Instance) -> Term | None:
    """The statement with the sizes and values of the instance written in."""
    try:
        grounded = ground(statement, instance.sizes)
    except OutOfReach:
        return None
    if not all(symbol.data in instance.values for symbol in grounded.free):
        return None
    return substitute(grounded, {symbol: _constant(instance.values[symbol.data]) for symbol in grounded.free})


def _constant(matrix: Array) -> Term:
    rows = [[number(Fraction(int(entry.p), int(entry.q))) for entry in row] for row in matrix]
    return rows[0][0] if matrix.size == 1 else block(*rows)
