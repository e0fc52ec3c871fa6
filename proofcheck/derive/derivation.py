"""An identity is derived when SymPy reduces left minus right to zero at several small sizes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from proofcheck.derive.differentiation import Differentiator, Underivable
from proofcheck.derive.display import first_derivative
from proofcheck.derive.fractions import Polynomials, TooLarge
from proofcheck.derive.reduction import vanish
from proofcheck.ops.registry import rows
from proofcheck.semantics.conditions import may_be_irrational
from proofcheck.semantics.goal import Goal, about_sizes
from proofcheck.semantics.instance import slots
from proofcheck.semantics.shapes import holds_at
from proofcheck.terms import Sizes, Term, node, size_value, subterms

_EQUATIONS = frozenset({"eq", "and", "for_all", "implies", "symmetric", "orthogonal", "named_statement"})
_JUMPING = frozenset({"rank", "pinv", "sign"})
"""A field of quotients would give these their generic values."""
_BUDGET, _FIXED_BUDGET, _MOST_ENTRIES, _SPARE = 40_000, 10_000_000, 2_000, 24

Near = Callable[[Callable[[str], int]], dict[str, int] | None]
"""From a value for each name to nearby sizes that meet the hypotheses."""


class _Remainder(Exception):
    """The difference does not reduce to zero."""


def _differences(statement: Term, evaluate: Differentiator, strictly: bool) -> Iterator[Any]:
    """The polynomials that vanish where the statement holds. Strictly, they must be all that it says."""
    op, args = statement.op, statement.args
    if op in ("and", "steps") or op == "named_statement":
        for part in args[:1] if op == "named_statement" else args:
            yield from _differences(part, evaluate, strictly)
    elif op == "for_all" and args[0].args[0].op == "index":
        for inner in evaluate.over(args[0].args[0]):
            yield from _differences(args[0].args[1], inner, strictly)
    elif op in ("eq", "symmetric", "orthogonal") or (op in ("psd", "pd") and not strictly):
        a, identity = args[0], node("eye", rows(args[0]))
        terms = (
            [a - args[1]]
            if op == "eq"
            else [a @ a.T - identity, a.T @ a - identity]
            if op == "orthogonal"
            else [a - a.T]
        )
        for term in terms:
            value = evaluate(term)
            if value.data is not None:
                yield from (entry.top for entry in value.data.flat if entry.top)
            elif strictly:
                raise Underivable
    elif strictly:
        raise Underivable


def _entries(goal: Goal, sizes: Sizes, spare: int, budget: int) -> Differentiator:
    shapes = slots(goal.symbols, sizes)
    if sum(height * width for height, width in shapes.values()) > _MOST_ENTRIES:
        raise TooLarge
    names = [
        name + "".join(f"[{k + 1}]" for k, side in zip(place, shape, strict=True) if side > 1).replace("][", ",")
        for name, shape in shapes.items()
        for place in np.ndindex(*shape)
    ]
    system = Polynomials(names, spare, budget)
    places = iter(range(len(names)))
    positions = {name: np.array([next(places) for _ in range(h * w)]).reshape(h, w) for name, (h, w) in shapes.items()}
    return Differentiator(system, sizes, positions)


def _at(goal: Goal, cases: list[dict[str, int]], spare: int, budget: int) -> list[Differentiator]:
    """The cases differ in their free indices. Where they have the same entries, what mentions no index is shared."""
    assumed = goal.assuming_premises()
    evaluators: list[Differentiator] = []
    indices = [symbol for symbol in goal.symbols if symbol.op == "index"]
    shifting = any(symbol.op != "index" and not symbol.free.isdisjoint(indices) for symbol in goal.symbols)
    for sizes in cases:
        if shifting or not evaluators:
            shared = _entries(goal, sizes, spare, budget // (len(cases) if shifting else 1))
        evaluate = shared.at({index.data: sizes[index.data] for index in indices})
        evaluators.append(evaluate)
        if not all(holds_at(premise, sizes) for premise in assumed.given if about_sizes(premise)):
            continue
        if residuals := list(_differences(assumed.statement, evaluate, strictly=True)):
            facts = [premise for premise in assumed.given if not about_sizes(premise)]
            relations = [found for premise in facts for found in _differences(premise, evaluate, strictly=False)]
            if not vanish(residuals, relations + evaluate.system.relations, evaluate.system):
                raise _Remainder
    return evaluators


def _every_index(goal: Goal, sizes: dict[str, int]) -> Iterator[dict[str, int]]:
    indices = [symbol for symbol in goal.symbols if symbol.op == "index"]

    def assign(current: dict[str, int], rest: list[Term]) -> Iterator[dict[str, int]]:
        if not rest:
            if all(holds_at(hypothesis, current) for hypothesis in goal.hypotheses if about_sizes(hypothesis)):
                yield current
            return
        low, high = (size_value(bound, current) for bound in rest[0].args)
        for position in range(low, high + 1):
            yield from assign(current | {rest[0].data: position}, rest[1:])

    return assign(sizes, indices)


def _candidates(goal: Goal, near: Near) -> list[dict[str, int]]:
    """All 1; all 2; each size alone at 2 and then at 3; widths that alternate; all 3."""
    names = [symbol.data for symbol in goal.symbols if symbol.op in ("dim", "widths")]
    indices = {symbol.data for symbol in goal.symbols if symbol.op == "index"}

    def pick(usual: int, special: str = "", value: int = 0, zigzag: bool = False) -> Callable[[str], int]:
        def size(name: str) -> int:
            stem, _, layer = name.partition("(")
            if zigzag and layer[:-1].isdecimal():
                return 1 + (int(layer[:-1]) + value) % 2
            return value if stem == special else usual

        return size

    picks = [
        pick(1),
        pick(2),
        *[pick(1, name, 2, zigzag=True) for name in names],
        *[pick(1, name, 2) for name in names],
    ]
    picks += [pick(usual, name, 3, zigzag=True) for usual in (1, 2) for name in names] + [pick(3)]
    found = [sizes for choice in picks if (sizes := near(choice)) is not None]
    free = [tuple((name, value) for name, value in sizes.items() if name not in indices) for sizes in found]
    return [dict(items) for items in dict.fromkeys(free)]


def derive(goal: Goal, near: Near, briefly: bool, alone: bool) -> dict[str, Any] | None:
    """Briefly: beside a proof, as a second opinion. Alone: with no tests to fall back on, so worth more work."""
    if goal.statement.op not in _EQUATIONS or any(part.op in _JUMPING for part in subterms(goal.statement)):
        return None
    spare = _SPARE * (may_be_irrational(goal.conclusion) or any(part.op == "abs" for part in subterms(goal.conclusion)))
    candidates = _candidates(goal, near)
    derived: dict[int, list[Differentiator]] = {}
    too_large: list[dict[str, int]] = []
    left = _BUDGET if briefly else 4 * _BUDGET
    for k, free in enumerate(candidates):
        enough = _is_enough([candidates[j] for j in derived], candidates)
        if enough and (left <= 0 or (briefly and len(derived) >= 4)):
            break
        if any(all(free.get(name, 0) >= value for name, value in other.items()) for other in too_large):
            continue
        budget = min(left, _BUDGET) if enough else 3 * _BUDGET if k == 1 or len(candidates) == 1 else _BUDGET
        budget = _FIXED_BUDGET if len(candidates) == 1 and alone and not briefly else budget
        try:
            if evaluators := _at(goal, list(_every_index(goal, free)), spare, budget):
                derived[k] = evaluators
                left -= max(budget - evaluators[0].system.budget, _BUDGET // 8)
        except TooLarge:
            too_large.append(free)
            left -= budget
        except Underivable:
            continue
        except _Remainder:
            return None
    if not derived or not (briefly or _is_enough([candidates[j] for j in derived], candidates)):
        return None
    shown = derived.get(1) or derived[max(derived)]
    example = first_derivative(goal, shown[len(shown) // 2])
    sizes = [dict(evaluate.sizes) for evaluators in derived.values() for evaluate in evaluators]
    return {"sizes": sizes, "residual": "0"} | ({"derivative": example} if example else {})


def _is_enough(seen: list[dict[str, int]], candidates: list[dict[str, int]]) -> bool:
    """Several sets of sizes, with each size above 1 in some, and unequal ones if the hypotheses allow them."""

    def traits(group: list[dict[str, int]]) -> set[str]:
        large = {name.partition("(")[0] for sizes in group for name, value in sizes.items() if value > 1}
        return large | {"" for sizes in group if len(set(sizes.values())) > 1}

    return len(seen) >= min(2, len(candidates)) and traits(seen) == traits(candidates)
