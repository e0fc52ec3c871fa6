"""Statements about a whole distribution. Each is decided from its values and probabilities, however it was built."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from proofcheck.core.meaning.arithmetic import hadamard, ones_like, zeros_like
from proofcheck.core.meaning.logic import and_, eq
from proofcheck.core.symbols import OUTCOME
from proofcheck.core.terms import Term, instantiate
from proofcheck.numbers.values import FALSE, TRUE, Array, Value
from proofcheck.ops.logic import conjunction
from proofcheck.ops.relations import POSITIVE, equal, ordered
from proofcheck.semantics.outcomes.grids import Classes, combined, labels_of
from proofcheck.semantics.outcomes.layout import die_name, slots_of_source, table_name
from proofcheck.semantics.outcomes.reach import reach

if TYPE_CHECKING:
    from proofcheck.semantics.outcomes.evaluation import OutcomeEvaluator


def _equal(evaluate: OutcomeEvaluator, left: Array, right: Array) -> Value:
    """Whether two lists of probabilities, with the rows of a grid, agree throughout each instance."""
    sides = (evaluate.measured(side.reshape(-1, evaluate.instances).T[:, :, None]) for side in (left, right))
    truth, margin = equal(evaluate.system, *sides)
    return Value(truth, margin=margin)


def _lawful(evaluate: OutcomeEvaluator, _: Term) -> Value:
    system, verdicts = evaluate.system, []
    zero, one = (evaluate.measured(system.scalar(number)) for number in (0, 1))
    dice = [evaluate.values[die_name(die)] for die in range(len(evaluate.layout.faces))]
    for die in {id(die): die for die in dice}.values():
        # Floats may see a rare face, however small its probability is beside the others.
        truth, margin = ordered(system, zero, Value(die, scale=zero.scale), POSITIVE)
        verdicts.append(Value(truth, margin=None if margin is None else np.where(truth == TRUE, 1, margin)))
        truth, margin = equal(system, evaluate.measured(die.sum(axis=2, keepdims=True)), one)
        verdicts.append(Value(truth, margin=margin))
    return conjunction(verdicts, guarded=False)


def _independent_slots(evaluate: OutcomeEvaluator, groups: list[list[str]]) -> Value:
    """Each group must be independent of those before it, together. Groups that share no die with it do not matter."""
    layout, verdicts = evaluate.layout, []
    linked: list[tuple[set[int], list[str]]] = []
    for group in groups:
        dice = set(layout.dice_of(group))
        sharing = [each for each in linked if not dice.isdisjoint(each[0])]
        earlier = [slot for _, slots in sharing for slot in slots]
        if earlier:
            there = evaluate.on_dice(layout.dice_of([*earlier, *group]))
            first, second, both = (there.classes(s).totals(there.weights()) for s in (earlier, group, earlier + group))
            # If the pairs that occur have the product of their probabilities, those sum to 1, and no pair is missing.
            verdicts.append(_equal(evaluate, both, first * second))
            linked = [each for each in linked if dice.isdisjoint(each[0])]
        linked.append((dice.union(*[each[0] for each in sharing]), earlier + group))
    return conjunction(verdicts, guarded=False)


def _independent(evaluate: OutcomeEvaluator, *sources: Term) -> Value:
    return _independent_slots(evaluate, [slots_of_source(source, evaluate.sizes) for source in sources])


def _independent_members(evaluate: OutcomeEvaluator, members: Term) -> Value:
    return _independent_slots(evaluate, [[slot] for slot in slots_of_source(members, evaluate.sizes)])


def are_copies(evaluate: OutcomeEvaluator, first: str, second: str) -> bool:
    """Whether two slots have the same table, over dice with the same probabilities."""

    def arrays(slot: str) -> list[Array]:
        return [evaluate.values[name] for name in (table_name(slot), *map(die_name, evaluate.layout.dice[slot]))]

    ours, theirs = arrays(first), arrays(second)
    return len(ours) == len(theirs) and all(a is b or np.array_equal(a, b) for a, b in zip(ours, theirs, strict=True))


def _same_law(evaluate: OutcomeEvaluator, first: str, second: str) -> Value:
    """With the cells of both in one list, each value has as much mass in those of one as in those of the other."""
    tables = [evaluate.values[table_name(slot)] for slot in (first, second)]
    both = np.concatenate([np.broadcast_to(t, (evaluate.instances, *t.shape[1:])) for t in tables], axis=2)
    classes = Classes(combined([labels_of(both)], both.shape[2], evaluate.instances))
    ours, theirs = (evaluate.on_dice(evaluate.layout.dice[slot]).weights() for slot in (first, second))
    masses = np.concatenate([ours, theirs - theirs]), np.concatenate([ours - ours, theirs])
    return _equal(evaluate, *map(classes.totals, masses))


def _iid(evaluate: OutcomeEvaluator, members: Term) -> Value:
    slots = slots_of_source(members, evaluate.sizes)
    alike = [_same_law(evaluate, slots[0], slot) for slot in slots[1:] if not are_copies(evaluate, slots[0], slot)]
    return conjunction([_independent_members(evaluate, members), *alike], guarded=False)


def _rademacher(evaluate: OutcomeEvaluator, binder: Term) -> Value:
    """The entries are signs, and each pattern that occurs has the share of one among all."""
    signs = instantiate(binder, OUTCOME)
    are_signs = evaluate(eq(hadamard(signs, signs), ones_like(signs)))
    there = evaluate.on(evaluate.axes(reach(signs, evaluate.sizes)))
    value, cells = there(signs), there.grid.count
    if value.data is None:
        return are_signs
    positive = np.broadcast_to(evaluate.system.signs(value.data) == 1, (cells * there.instances, *value.data.shape[1:]))
    patterns = positive.reshape(cells, there.instances, -1).transpose(2, 0, 1)
    masses = Classes(combined(patterns, cells, there.instances)).totals(there.weights())
    share = np.full(len(masses), evaluate.system.number(Fraction(1, 2 ** len(patterns))), dtype=masses.dtype)
    return conjunction([are_signs, _equal(evaluate, masses, share)])


def _gaussian(evaluate: OutcomeEvaluator, binder: Term, mean: Term, cov: Term) -> Value:
    """The only normal distribution with finitely many outcomes is a constant."""
    return evaluate(and_(eq(cov, zeros_like(cov)), eq(instantiate(binder, OUTCOME), mean)))


def _standard_normal(evaluate: OutcomeEvaluator, binder: Term) -> Value:
    value = instantiate(binder, OUTCOME)
    return Value(np.array([FALSE]), evaluate(eq(value, value)).state)


RULES: dict[str, Callable[..., Value]] = {
    "lawful": _lawful,
    "independent": _independent,
    "independent_members": _independent_members,
    "iid": _iid,
    "rademacher": _rademacher,
    "gaussian": _gaussian,
    "standard_normal": _standard_normal,
}
