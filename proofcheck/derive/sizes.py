"""The small sizes at which an identity is derived, and how many of them are enough."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from proofcheck.core.symbols import is_size_symbol
from proofcheck.core.terms import Term
from proofcheck.ops.sizes import size_value
from proofcheck.semantics.goal import Goal, about_sizes
from proofcheck.semantics.shapes import holds_at

Pick = Callable[[str], int]
Near = Callable[[Pick], dict[str, int] | None]
"""From a value for each name to nearby sizes that meet the hypotheses."""


def candidates(goal: Goal, near: Near) -> list[dict[str, int]]:
    """All 1; all 2; each size alone at 2 and then at 3; all 3. They leave out the free indices."""
    names = [symbol.data for symbol in goal.symbols if is_size_symbol(symbol) and symbol.op != "index"]
    indices = {symbol.data for symbol in goal.symbols if symbol.op == "index"}
    picks = [
        _pick(1),
        _pick(2),
        *[_pick(1, name, 2, alternating=True) for name in names],
        *[_pick(1, name, 2) for name in names],
        *[_pick(usual, name, 3, alternating=True) for usual in (1, 2) for name in names],
        _pick(3),
    ]
    found = [sizes for pick in picks if (sizes := near(pick)) is not None]
    free = [tuple((name, value) for name, value in sizes.items() if name not in indices) for sizes in found]
    return [dict(items) for items in dict.fromkeys(free)]


def _pick(usual: int, special: str = "", value: int = 0, alternating: bool = False) -> Pick:
    """One size has its own value. If alternating, the widths of a chain are 1 and 2 in turn."""

    def size(name: str) -> int:
        stem, _, layer = name.removesuffix(")").partition("(")
        if alternating and layer.isdecimal():
            return 1 + (int(layer) + value) % 2
        return value if stem == special else usual

    return size


def with_every_index(goal: Goal, sizes: dict[str, int]) -> Iterator[dict[str, int]]:
    """The sizes with each choice of the free indices that the hypotheses allow."""

    def assign(current: dict[str, int], indices: list[Term]) -> Iterator[dict[str, int]]:
        if not indices:
            if all(holds_at(hypothesis, current) for hypothesis in goal.hypotheses if about_sizes(hypothesis)):
                yield current
            return
        low, high = (size_value(bound, current) for bound in indices[0].args)
        for position in range(low, high + 1):
            yield from assign(current | {indices[0].data: position}, indices[1:])

    return assign(sizes, [symbol for symbol in goal.symbols if symbol.op == "index"])


def are_enough(derived: list[dict[str, int]], offered: list[dict[str, int]]) -> bool:
    """Several sets of sizes, with each size above 1 in some, and unequal ones if the hypotheses allow them."""
    return (
        len(derived) >= min(2, len(offered))
        and _above_one(derived) == _above_one(offered)
        and _has_unequal(derived) == _has_unequal(offered)
    )


def _above_one(group: list[dict[str, int]]) -> set[str]:
    return {name.partition("(")[0] for sizes in group for name, value in sizes.items() if value > 1}


def _has_unequal(group: list[dict[str, int]]) -> bool:
    return any(len(set(sizes.values())) > 1 for sizes in group)
