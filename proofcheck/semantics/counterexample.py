"""A certified counterexample as the JSON that `docs/report-format.md` describes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from proofcheck.core.meaning.logic import SIGNS
from proofcheck.core.printing import text
from proofcheck.core.signature import lower
from proofcheck.core.terms import Term, subterms
from proofcheck.numbers.certified import Certified, is_exact
from proofcheck.numbers.exact import balls_of
from proofcheck.numbers.reals import simplified
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import Array
from proofcheck.ops.irrational.point import BoxedPoint
from proofcheck.semantics.blocks import cut_of
from proofcheck.semantics.certifier import certified_at, rolled_forward
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance, slot_terms
from proofcheck.semantics.irrational import IrrationalEvaluator
from proofcheck.semantics.outcomes.reach import varies

_FACTOR_NAMES = {
    "left_factor": "U of svd({})",
    "right_factor": "V of svd({})",
    "eigenbasis": "Q of eigh({})",
    "matmul": "left_singular of {}",
}


def described(goal: Goal, instance: Instance, digits: int) -> dict[str, Any]:
    """The instance may lack the symbols that `Goal.inlining_definitions` wrote in; their definitions give them."""
    found: dict[str, Any] = instance.to_json() | {"arithmetic": "interval"}
    with certified_at(goal, instance, digits) as system:
        evaluate, rolled = rolled_forward(system, goal, [instance])
        for slot, recurrence in rolled.items():
            found["values"][slot] = _as_text(system, evaluate.values[slot][0])
            if not is_exact(evaluate.values[slot]):
                name = slot if recurrence.over is None else text(recurrence.target)
                found.setdefault("defined", {})[name] = recurrence.in_words()
        for slot in {place.slot for place in instance.irrational.entries} if instance.irrational else ():
            found["values"][slot] = _as_text(system, evaluate.values[slot][0])
        for symbol, definition in _definitions(goal, instance):
            value = _matrix(evaluate, lower(definition))
            assert value is not None, "the search's goal assumes that a definition has a value"
            found["values"][symbol.data] = _as_text(system, value)
            if not is_exact(value):
                found.setdefault("defined", {})[symbol.data] = text(definition)
            evaluate = evaluate.binding({symbol.data: value[None]})
        for slot, name, factor in _chosen_factors(goal):
            if (value := _matrix(evaluate, factor)) is not None:
                found.setdefault("factors", {}).setdefault(slot, {})[name] = _as_text(system, value)
        statement = goal.conclusion
        while statement.op == "implies":
            statement = statement.args[1]
        if statement.op in SIGNS and not varies(statement):
            left, right = (_matrix(evaluate, side) for side in statement.args)
            if left is not None and right is not None:
                relation = SIGNS[statement.op]
                found["sides"] = {
                    "left": _as_text(system, left),
                    "right": _as_text(system, right),
                    "relation": relation,
                }
                if statement.op == "eq" and (blocks := _blocks(evaluate, statement)):
                    found["sides"]["blocks"] = blocks
                if is_exact(left) and is_exact(right) and not isinstance(instance.irrational, BoxedPoint):
                    found["arithmetic"] = "exact"
    return found


def _blocks(evaluate: Evaluator, equation: Term) -> dict[str, list[int]] | None:
    """The heights and widths of the blocks in which one of its sides is written."""
    cut = next((cut for cut in map(cut_of, equation.args) if cut.has_blocks), None)
    if cut is None:
        return None
    heights, widths = ([evaluate.size(side) for side in sides] for sides in cut)
    return {"heights": heights, "widths": widths}


def _chosen_factors(goal: Goal) -> Iterator[tuple[str, str, Term]]:
    """Each factor that is not unique, after the slot of the matrix that picks it and a name for a reader."""
    for part in subterms(goal.conclusion, *goal.hypotheses):
        picker = part.args[-1].args[0] if part.args and part.args[-1].op == "chosen" else None
        if picker is not None and picker.op == "var" and part.free <= set(goal.symbols):
            matrix = part.args[0].args[0] if part.op == "matmul" else part.args[0]
            yield picker.data, _FACTOR_NAMES[part.op].format(text(matrix)), part


def _definitions(goal: Goal, instance: Instance) -> Iterator[tuple[Term, Term]]:
    """For each symbol without a value, a hypothesis's term for it that mentions only symbols that have one by then."""
    missing = {term for slot, term in slot_terms(goal.symbols, instance.sizes).items() if slot not in instance.values}
    equations = [given.args for given in goal.assuming_premises().given if given.op == "eq"]
    pairs = [pair for left, right in equations for pair in ((left, right), (right, left))]
    while ready := [(symbol, term) for symbol, term in pairs if symbol in missing and missing.isdisjoint(term.free)]:
        missing.remove(ready[0][0])
        yield ready[0]


def _matrix(evaluate: Evaluator, term: Term) -> Array | None:
    """The value of a lowered term. At an irrational point, what is proved to be rational is given as that."""
    if isinstance(evaluate, IrrationalEvaluator) and evaluate.is_outermost:
        exact = evaluate.exact(term)
        if exact.state is None:
            return balls_of(entrywise(simplified, exact.data[0]))
    value = evaluate(term)
    return None if value.data is None else value.data[0]


def _as_text(system: Certified, matrix: Array) -> list[list[str]]:
    rows: list[list[str]] = entrywise(system.text, matrix).tolist()
    return rows
