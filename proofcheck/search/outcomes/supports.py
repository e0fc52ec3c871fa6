"""Slots with few possible values: zeros and ones, one-hot vectors, signs, or a choice among given terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import prod

import numpy as np

from proofcheck.budgets.outcomes import Outcomes
from proofcheck.core.meaning.chance import NOTHING
from proofcheck.core.meaning.structure import beside, vec
from proofcheck.core.signature import is_scalar
from proofcheck.core.symbols import has_matrices
from proofcheck.core.terms import Term, memoised, rewrite, subterms
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.values import TRUE, Array
from proofcheck.search.outcomes.demands import degree_in, has_expectation, slots_in, with_symbols
from proofcheck.search.outcomes.plans import DistributionPlan, name_of
from proofcheck.semantics.evaluator import Evaluator
from proofcheck.semantics.instance import concrete_shape
from proofcheck.semantics.outcomes.reach import varies

_ALPHABETS = ((0, 1), (-1, 1), (-1, 0, 1), (1, 2), (0, 2), (-2, 2), (0, 1, 2), (1, 2, 3))
_SHARE_OF_ONE_COUNT, _SHARE_OF_A_FEW, _SHARE_OF_A_SIZE = 0.4, 0.3, 0.7
"""Of the plans, those that keep the patterns with one number of ones, mostly a size; or a few at random."""


@memoised
def is_about_values(atom: Term) -> bool:
    """Whether it restricts the values of slots, and mentions nothing else."""
    return varies(atom) and not has_expectation(atom) and not any(map(has_matrices, atom.free))


def leaves_few_values(atom: Term, slot: Term) -> bool:
    """By its look. Only the patterns will tell."""
    if atom.op == "rademacher":
        return atom.args[0].args[1] is slot
    if not is_about_values(atom) or slots_in(atom) != {name_of(slot)}:
        return False
    if atom.op == "or":
        return all(part.op in ("eq", "or") for part in atom.args)
    return atom.op == "eq" and degree_in(atom.args[0] - atom.args[1], slot) != 1


def choices(atom: Term, slot: Term) -> list[Term] | None:
    """The values in a hypothesis such as `(x == a) | (x == b)`."""
    if atom.op == "or":
        left, right = (choices(part, slot) for part in atom.args)
        return left + right if left and right else None
    values = [side for side in atom.args if side is not slot] if atom.op == "eq" else []
    return values if len(values) == 1 and not varies(values[0]) else None


def among_choices(plan: DistributionPlan, slot: Term, values: list[Term]) -> int:
    die = plan.new_die(len(values))
    plan.tabulate(slot, [die], beside(*[value if is_scalar(value) else vec(value.T) for value in values]))
    return die


@lru_cache(maxsize=256)
def patterns(slots: tuple[Term, ...], atoms: tuple[Term, ...]) -> Array | None:
    """The entries of all the slots side by side, in each way that meets the atoms; None unless there are two ways."""
    widths = [prod(concrete_shape(slot, {})) for slot in slots]
    are_signs = any(atom.op == "rademacher" for atom in atoms)
    best = np.zeros((1, 0), dtype=int)
    for alphabet in [(-1, 1)] if are_signs else _ALPHABETS:
        if len(alphabet) ** sum(widths) > Outcomes.MOST_PATTERNS:
            continue
        found = np.array(list(product(alphabet, repeat=sum(widths))))
        values = {name_of(slot): part.astype(float) for slot, part in _by_slot(slots, found)}
        evaluate = Evaluator(FLOATS, {}, values)
        outcomes = [evaluate(with_symbols(atom)).outcome() for atom in atoms if atom.op != "rademacher"]
        found = found[np.all(np.broadcast_arrays(np.ones(len(found)), *[each == TRUE for each in outcomes]), axis=0)]
        best = found if len(found) > len(best) or (len(found) and not best.size) else best
    return best if best.size else None


def _by_slot(slots: Sequence[Term], rows: Array) -> Iterator[tuple[Term, Array]]:
    start = 0
    for slot in slots:
        sides = concrete_shape(slot, {})
        yield slot, rows[:, start : start + prod(sides)].reshape(-1, *sides)
        start += prod(sides)


def some_of(plan: DistributionPlan, rows: Array, sizes: Sequence[int]) -> Array:
    """A hypothesis on the means may allow no weight on the other patterns, and none may have the probability 0."""
    counts = rows.sum(axis=1)
    if len(rows) > 2 and plan.happens(_SHARE_OF_ONE_COUNT):
        likely = [size for size in sizes if size in counts and size < counts.max()]
        return rows[counts == plan.one_of(likely if likely and plan.happens(_SHARE_OF_A_SIZE) else counts.tolist())]
    if len(rows) > Outcomes.MOST_UNKNOWNS or (len(rows) > 2 and plan.happens(_SHARE_OF_A_FEW)):
        # A pattern and its mirror image, since members that all agree are the plainest that are not independent.
        chosen = {0, len(rows) - 1, *plan.rng.integers(len(rows), size=plan.rng.integers(3)).tolist()}
        return rows[sorted(chosen)]
    return rows


def tabulate_patterns(plan: DistributionPlan, slots: Sequence[Term], rows: Array, die: int) -> None:
    for slot, part in _by_slot(slots, rows):
        plan.tabulate(slot, [die], plan.constant(part.reshape(len(rows), -1).T))


def is_linear_in_probabilities(atom: Term) -> bool:
    means = [part for part in subterms(atom) if part.op == "expectation"]
    return atom.op == "eq" and not any(has_expectation(part.args[0]) for part in means)


def by_probabilities(plan: DistributionPlan, die: int, atoms: list[Term]) -> None:
    """Meet equations between means by weighing the faces of a die, which nothing that is known depends on."""

    def unconditional(part: Term) -> Term:
        return part.with_args(part.args[0], NOTHING) if part.op == "expectation" else part

    total = plan.die(die) @ plan.constant(np.ones((plan.faces[die], 1), dtype=int))
    residuals = [rewrite(atom.args[0] - atom.args[1], unconditional) for atom in atoms]
    plan.project(plan.die(die), [total - 1, *[residual for residual in residuals if not varies(residual)]])
