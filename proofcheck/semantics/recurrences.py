"""Recurrences with irrational steps, which no rational instance meets.

At an instance of such a goal, each value that an equation defines is computed anew, in balls. The equation then holds
by construction, and the instance's own entry for it was only nearby.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.meaning.logic import eq, for_all, statement
from proofcheck.core.printing import text
from proofcheck.core.terms import Term, bind, subterms
from proofcheck.numbers.values import SOUND, Array
from proofcheck.ops.sizes import Sizes
from proofcheck.semantics.conditions import may_be_irrational
from proofcheck.semantics.evaluator import Evaluator, is_one_matrix, slot_of

fixed_point = statement("fixed_point", "matrix matrix", "r;<0:s> == <1:s>", internal=True, define=lambda a, b: eq(a, b))
"""That a equals b, where b is a projection of a: put in the place of a, it meets the equation."""


class Recurrence(NamedTuple):
    hypothesis: Term
    target: Term
    value: Term
    over: Term | None
    """The index, if the equation is for all its values."""

    def in_words(self) -> str:
        """What the target is."""
        if any(part.op == "fixed_point" for part in subterms(self.hypothesis)):
            return "the subgradient nearest to its decimals"
        return text(self.value)


class Rolled(NamedTuple):
    evaluate: Evaluator
    defined: dict[str, Recurrence]
    """By slot."""


def irrational_recurrences(hypotheses: list[Term]) -> tuple[list[Recurrence], list[Term]]:
    """The equations that define a value, and the other hypotheses; but only if a sequence may be irrational."""
    if not any(symbol.op == "sequence" for hypothesis in hypotheses for symbol in hypothesis.free):
        return [], hypotheses
    parts = [part for hypothesis in hypotheses for part in _split(hypothesis)]
    found = [recurrence for part in parts if (recurrence := _as_recurrence(part))]
    if not any(may_be_irrational(recurrence.value) for recurrence in found):
        return [], hypotheses
    taken = {recurrence.hypothesis for recurrence in found}
    return found, [part for part in parts if part not in taken]


def _split(hypothesis: Term) -> list[Term]:
    if hypothesis.op != "for_all" or hypothesis.args[0].args[0].op != "index":
        return [hypothesis]
    index, body = hypothesis.args[0].args
    return [for_all(bind(index, part)) for part in conjuncts(body)]


def _as_recurrence(hypothesis: Term) -> Recurrence | None:
    index, equation = hypothesis.args[0].args if hypothesis.op == "for_all" else (None, hypothesis)
    if equation.op not in ("eq", "fixed_point") or (index is not None and index.op != "index"):
        return None
    for target, value in (equation.args, equation.args[::-1]) if equation.op == "eq" else (equation.args,):
        is_solved = equation.op == "fixed_point" or target not in subterms(value)
        if is_one_matrix(target) and is_solved and (index is None or index in target.free):
            return Recurrence(hypothesis, target, value, index)
    return None


def _steps(recurrences: list[Recurrence], evaluate: Evaluator) -> Iterator[tuple[int, Recurrence, Sizes]]:
    for recurrence in recurrences:
        if recurrence.over is None:
            yield -1, recurrence, evaluate.sizes
        else:
            yield from ((at.sizes[recurrence.over.data], recurrence, at.sizes) for at in evaluate.over(recurrence.over))


def rolled(recurrences: list[Recurrence], evaluate: Evaluator) -> Rolled | None:
    """None unless each slot is defined once, without a cycle, by a term that surely has a value in every row."""
    steps = sorted(_steps(recurrences, evaluate), key=lambda step: step[0])
    pending = {slot_of(recurrence.target, sizes): (recurrence, sizes) for _, recurrence, sizes in steps}
    if len(pending) < len(steps) or not pending.keys() <= evaluate.values.keys():
        return None
    known = {slot: value for slot, value in evaluate.values.items() if slot not in pending}
    defined: dict[str, Recurrence] = {}
    while len(defined) < len(pending):
        before = len(defined)
        for slot, (recurrence, sizes) in pending.items():
            if slot not in defined and (value := _value(slot, recurrence, sizes, known, evaluate)) is not None:
                known[slot], defined[slot] = value, recurrence
        if len(defined) == before:
            return None
    return Rolled(type(evaluate)(evaluate.system, evaluate.sizes, known), defined)


def _value(slot: str, recurrence: Recurrence, sizes: Sizes, known: Mapping[str, Array], old: Evaluator) -> Array | None:
    """A projection starts from the instance's own entry."""
    values = dict(known)
    if any(part.op == "fixed_point" for part in subterms(recurrence.hypothesis)):
        values[slot] = old.values[slot]
    try:
        value = Evaluator(old.system, sizes, values)(recurrence.value)
    except KeyError:  # It needs a value that a later equation gives.
        return None
    return value.data if value.state is None or (value.state == SOUND).all() else None
