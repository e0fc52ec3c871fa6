"""Hypotheses that give one value in terms of others: definitions, initial values and recurrences.

A pattern meets these only by luck, so the value is computed. For an inequality that puts it at the boundary.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from proofcheck.budgets.search import Ladder
from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.meaning.arithmetic import total
from proofcheck.core.signature import is_scalar
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import has_matrices
from proofcheck.core.terms import Term, subterms
from proofcheck.numbers.certified import is_exact, midpoint
from proofcheck.numbers.system import System, Unable, entrywise
from proofcheck.numbers.values import DOUBTFUL, TRUE, Array
from proofcheck.ops.sizes import Sizes
from proofcheck.semantics.evaluator import Evaluator, is_one_matrix, slot_of
from proofcheck.semantics.indexwise import IndexwiseEvaluator
from proofcheck.semantics.instance import rational

_RELATIONS = frozenset({"eq", "le", "lt", "ge", "gt"})
_SHORT_BITS = 40
"""At the boundary of an inequality, a longer value is rounded inward, or its digits would grow with every step."""
_ROUNDING = 1e-11


@dataclass(frozen=True)
class Definition:
    statement: Term
    target: Term
    """A symbol, a member of a family, or an entry of a vector."""
    value: Term
    """What the target is where both sides of the statement are equal."""
    index: Term | None = None
    """If the statement is for all values of an index."""
    lead: int = 0
    """How far the target's position is ahead of that index."""

    @property
    def is_equation(self) -> bool:
        return self.statement.op == "eq"


def definitions_in(hypotheses: list[Term]) -> list[Definition]:
    """At most one for each statement. A sequence, or the target of an equation, has no other."""
    statements: list[tuple[Term, Term | None]] = []
    for hypothesis in hypotheses:
        index, body = hypothesis.args[0].args if hypothesis.op == "for_all" else (None, hypothesis)
        if index is None or index.op == "index":
            statements += [(part, index) for part in conjuncts(body) if part.op in _RELATIONS]
    found: list[Definition] = []
    taken: set[Term] = set()
    for statement, index in sorted(statements, key=lambda pair: pair[0].op != "eq"):
        for definition in sorted(_readings(statement, index), key=lambda reading: -reading.lead):
            owner = definition.target if index is None else definition.target.args[0]
            if owner not in taken:
                found.append(definition)
                if definition.is_equation or index is not None:
                    taken.add(owner)
                break
    return found


def _readings(statement: Term, index: Term | None) -> list[Definition]:
    """The ways to solve the statement for one of its parts."""
    left, right = statement.args
    readings = []
    for side, other in ((left, right), (right, left)):
        for target, value in solutions(side, other):
            others = [part for part in subterms(value) if _is_target(part)]
            if target in others:
                continue
            if index is None:
                readings.append(Definition(statement, target, value))
            elif target.op in ("member", "entry") and (lead := canonical(target.args[1] - index)).op == "number":
                is_recurrence = any(part.op == target.op and part.args[0] is target.args[0] for part in others)
                # A pattern can meet a mere bound on each member, at far less cost.
                if is_recurrence or statement.op == "eq":
                    readings.append(Definition(statement, target, value, index, int(lead.data)))
    return readings


def _is_target(term: Term) -> bool:
    return is_one_matrix(term) or (term.op == "entry" and has_matrices(term.args[0]))


def solutions(side: Term, wanted: Term, is_target: Callable[[Term], bool] = _is_target) -> list[tuple[Term, Term]]:
    """Each target in which the side is plainly linear, with its value where the side is as wanted."""
    op, args = side.op, side.args
    if is_target(side):
        return [(side, wanted)]
    if op == "add":
        rests = [total([*args[:k], *args[k + 1 :]]) for k in range(len(args))]
        return [
            found for part, rest in zip(args, rests, strict=True) for found in solutions(part, wanted - rest, is_target)
        ]
    if op == "neg":
        return solutions(args[0], -wanted, is_target)
    if op == "mul":
        return solutions(args[1], wanted / args[0], is_target)
    return solutions(args[0], args[1] * wanted, is_target) if op == "div" else []


def carry_out(wanted: Mapping[Definition, Array], system: System, sizes: Sizes, values: dict[str, Array]) -> None:
    """Write each definition's value into the rows that want it. Raises `Unable` if exact values grow too long."""
    single = [definition for definition in wanted if definition.index is None]
    steps = sorted((definition for definition in wanted if definition.index is not None), key=lambda step: step.lead)
    for definition in single:
        _write(definition, wanted[definition], IndexwiseEvaluator(system, sizes, values))
    outermost = Evaluator(system, sizes, values)
    turns = sorted(
        (position, k)
        for k, step in enumerate(steps)
        if step.index is not None
        for position in range(outermost.size(step.index.args[0]), outermost.size(step.index.args[1]) + 1)
    )
    for position, k in turns:
        step = steps[k]
        assert step.index is not None
        _write(step, wanted[step], IndexwiseEvaluator(system, {**sizes, step.index.data: position}, values))
    # Some are defined by what the steps or the later ones have just computed.
    for definition in single if len(wanted) > 1 else ():
        _write(definition, wanted[definition], IndexwiseEvaluator(system, sizes, values))


def _write(definition: Definition, rows: Array, evaluate: Evaluator) -> None:
    """A row in which the value is undefined stays as it was."""
    place, value = _place(definition.target, evaluate), evaluate(definition.value)
    if place is None or value.data is None or value.data.shape[1:] != place.shape[1:]:
        return
    if value.state is not None:
        rows = rows & (value.state <= DOUBTFUL)
    place[rows] = np.broadcast_to(value.data, place.shape)[rows]
    if not definition.is_equation and is_scalar(definition.target):
        _move_inside(definition, place, rows, evaluate)
    if place.dtype == object and not (
        is_exact(place) and all(entry.height_bits() <= Ladder.LONGEST_ENTRY_BITS for entry in place.flat)
    ):
        if not definition.is_equation:
            raise Unable("a sequence of short rationals")
        place[:] = entrywise(_nearby, place)


def _nearby(entry: object) -> fmpq:
    """The certifier computes the values of such an equation anew."""
    try:
        return rational(float(midpoint(entry)))
    except OverflowError:
        raise Unable("a number of that magnitude") from None


def _place(target: Term, evaluate: Evaluator) -> Array | None:
    """The part of the values that the target names, as a view; None if it is out of range."""
    if is_one_matrix(target):
        return evaluate.values.get(slot_of(target, evaluate.sizes))
    row, column = map(evaluate.size, target.args[1:])
    place = evaluate.values[target.args[0].data][:, row - 1 : row, column - 1 : column]
    return place if place.size and min(row, column) > 0 else None


def _move_inside(definition: Definition, place: Array, rows: Array, evaluate: Evaluator) -> None:
    """From the boundary of an inequality to a short decimal on the side where it holds, if it is not there yet."""
    is_strict, is_exact_system = definition.statement.op in ("lt", "gt"), place.dtype == object
    if not is_strict and (not is_exact_system or (is_exact(place) and place.item().height_bits() <= _SHORT_BITS)):
        return
    boundary = np.array([[[float(midpoint(place.item()))]]]) if is_exact_system else place.copy()
    if not np.isfinite(boundary).all():
        raise Unable("a number of that magnitude")
    for direction in (-1, 1):
        # Floats must see a strict inequality hold, beside entries that may be much larger.
        moved = boundary + direction * (abs(boundary) * _ROUNDING + is_strict * 1e-9 * (1 + abs(boundary)))
        place[rows] = _short(moved.item()) if is_exact_system else moved[rows]
        fresh = IndexwiseEvaluator(evaluate.system, evaluate.sizes, evaluate.values)
        rows = rows & (fresh(definition.statement).outcome() != TRUE)
        if not rows.any():
            return


def _short(value: float) -> fmpq:
    return rational(f"{value:.13g}")
