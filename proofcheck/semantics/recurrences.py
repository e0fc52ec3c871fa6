"""Recurrences that no short rational instance meets: those with irrational steps, and those that run long.

At an instance of such a goal, each value that an equation defines is computed anew, in balls. The equation then holds
by construction, and the instance's own entry for it was only nearby.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from flint import arb, fmpq

from proofcheck.budgets.functions import Runs
from proofcheck.core.kernel.formulas import conjuncts
from proofcheck.core.meaning.logic import eq, for_all, statement
from proofcheck.core.printing import text
from proofcheck.core.symbols import depth_of, owner
from proofcheck.core.terms import Term, bind, free_symbols, subterms
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import SOUND, Array
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.semantics.conditions import may_be_irrational
from proofcheck.semantics.evaluator import Evaluator, is_one_matrix, slot_of
from proofcheck.semantics.models.model import is_parameter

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


class Recurrences(NamedTuple):
    equations: list[Recurrence]
    """Those that define a value."""
    other_hypotheses: list[Term]
    are_irrational: bool = False
    sequences: tuple[Term, ...] = ()
    longest_exact_run: int = 0

    def long_run(self, sizes: Sizes) -> int:
        """The number of steps, if that is too many for fractions; else 0."""
        steps = max((size_value(depth_of(sequence), sizes) for sequence in self.sequences), default=0)
        return steps if steps > self.longest_exact_run else 0


def recurrences_in(hypotheses: list[Term]) -> Recurrences:
    if not any(symbol.op == "sequence" for hypothesis in hypotheses for symbol in hypothesis.free):
        return Recurrences([], hypotheses)
    parts = [part for hypothesis in hypotheses for part in _split(hypothesis)]
    found = [recurrence for part in parts if (recurrence := _as_recurrence(part))]
    taken = {recurrence.hypothesis for recurrence in found}
    symbols = free_symbols(*[recurrence.hypothesis for recurrence in found])
    return Recurrences(
        found,
        [part for part in parts if part not in taken],
        any(may_be_irrational(recurrence.value) for recurrence in found),
        tuple(symbol for symbol in symbols if symbol.op == "sequence"),
        _longest_exact_run(found, symbols),
    )


def _longest_exact_run(equations: list[Recurrence], symbols: list[Term]) -> int:
    computed = {owner(equation.target) for equation in equations if equation.over is not None}

    def multiplies_digits(part: Term) -> bool:
        moving = [not computed.isdisjoint(arg.free) for arg in part.args]
        if part.op in ("mul", "matmul", "hadamard", "inner"):
            return sum(moving) > 1
        return moving[-1] if part.op == "div" else part.op in ("power", "inv", "reciprocal") and moving[0]

    if any(map(multiplies_digits, subterms(*[equation.value for equation in equations]))):
        return Runs.EXACT_IF_NOT_LINEAR
    return Runs.EXACT_ON_A_MODEL if any(is_parameter(symbol.data) for symbol in symbols) else Runs.EXACT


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


def rolled(recurrences: Recurrences, evaluate: Evaluator) -> Rolled | None:
    """None if fractions serve, and unless each slot is defined once, without a cycle, by a term that surely has a value
    in every row."""
    is_long = recurrences.long_run(evaluate.sizes) > 0
    if not (is_long or recurrences.are_irrational):
        return None
    steps = sorted(_steps(recurrences.equations, evaluate), key=lambda step: step[0])
    pending = {slot_of(recurrence.target, sizes): (recurrence, sizes) for _, recurrence, sizes in steps}
    if len(pending) < len(steps) or not pending.keys() <= evaluate.values.keys():
        return None
    known = {slot: value for slot, value in evaluate.values.items() if slot not in pending}
    defined: dict[str, Recurrence] = {}
    while len(defined) < len(pending):
        before = len(defined)
        for slot, (recurrence, sizes) in pending.items():
            if slot not in defined and (value := _value(slot, recurrence, sizes, known, evaluate)) is not None:
                known[slot], defined[slot] = entrywise(_kept_short, value) if is_long else value, recurrence
        if len(defined) == before:
            return None
    return Rolled(type(evaluate)(evaluate.system, evaluate.sizes, known), defined)


def _kept_short(entry: Any) -> Any:
    return arb(entry) if isinstance(entry, fmpq) and entry.height_bits() > Runs.EXACT_BITS else entry


def _value(slot: str, recurrence: Recurrence, sizes: Sizes, known: Mapping[str, Array], old: Evaluator) -> Array | None:
    """A projection starts from the instance's own entry."""
    is_projection = any(part.op == "fixed_point" for part in subterms(recurrence.hypothesis))
    values = {**known, slot: old.values[slot]} if is_projection else known
    try:
        value = Evaluator(old.system, sizes, values)(recurrence.value)
    except KeyError:  # It needs a value that a later equation gives.
        return None
    return value.data if value.state is None or (value.state == SOUND).all() else None
