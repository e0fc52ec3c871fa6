"""A claim with large fixed sizes as a case of one with free sizes, whose small instances are embedded in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
from flint import fmpq

from proofcheck.budgets.search import FixedSizes
from proofcheck.core.meaning.logic import ge
from proofcheck.core.signature import OPS, has_sorts
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.terms import SYMBOLS, Term, fresh, node, number, rewrite, subterms
from proofcheck.numbers.values import Array
from proofcheck.ops.sizes import Sizes
from proofcheck.search.sampling.sizes import symbol_behind
from proofcheck.semantics.goal import Goal
from proofcheck.semantics.instance import Instance, slots

_OFFSETS = (2, -2, 1, -1)


@dataclass(frozen=True)
class StandIn:
    """Its goal, at these values of its new sizes, says what the claim does."""

    goal: Goal
    sizes: dict[Term, Term]
    """The new sizes, with the numbers that they stand for."""
    generalised: Callable[[Term], Term]
    least: tuple[Term, ...]
    """The hypotheses that keep the new sizes above the claim's small ones."""

    def specialised(self, term: Term) -> Term:
        def at_the_numbers(part: Term) -> Term:
            is_worked_out = part.op in ("add", "mul") and all(arg.op == "number" for arg in part.args) and is_size(part)
            return canonical(part) if is_worked_out and any(map(_is_large, part.args)) else self.sizes.get(part, part)

        return rewrite(term, at_the_numbers)


def stand_ins(goal: Goal) -> Iterator[StandIn]:
    """With the large numbers replaced everywhere, since a factor 100 may be the size; and then only as sizes."""
    terms = (goal.statement, *goal.given)
    symbols = [part for part in subterms(*terms) if part.op in SYMBOLS]
    sides = {int(side.data) for symbol in symbols for side in symbol.args if _is_large(side)}
    if not sides:
        return
    sizes: dict[Term, Term] = {}
    for side in sorted(sides, key=lambda side: (side % 10 > 0, side)):
        if number(side) not in _combinations(sizes):
            sizes[fresh(node("dim", data=f"size_{side}"), *symbols)] = number(side)
    spelled = _combinations(sizes)
    least = tuple(ge(size, floor) for size in sizes) if (floor := _floor(terms, sizes.values())) > 1 else ()
    seen: list[list[Term]] = []
    for rule in (_spelled_anywhere, _spelled_as_sizes):
        generalised = partial(rewrite, rule=partial(rule, spelled))
        statement, *given = general = list(map(generalised, terms))
        if general not in seen and all(has_sorts(part.args, OPS[part.op].takes) for part in subterms(*general)):
            seen.append(general)
            yield StandIn(replace(goal, statement=statement, given=(*given, *least)), sizes, generalised, least)


def _floor(terms: Iterable[Term], large: Iterable[Term]) -> int:
    """A size at which `x[3]` is still in its range, and `n - 2` is still positive."""
    written = {arg for part in subterms(*terms) for arg in _sizes_among(part) if arg.op == "number"}
    below = [-offset for value in large for offset in _OFFSETS if number(value.data + offset) in written]
    return int(max([1, *[size.data for size in written if not _is_large(size)]])) + max([0, *below])


def _is_large(size: Term) -> bool:
    return size.op == "number" and size.data > FixedSizes.LARGEST_SMALL


def _combinations(sizes: dict[Term, Term]) -> dict[Term, Term]:
    """Numbers in terms of the new sizes. Python has worked out `n - 1` and `2 * n` before the claim was made."""
    found: dict[Term, Term] = {}
    for (first, a), (second, b) in combinations_with_replacement(sizes.items(), 2):
        found |= {number(a.data * b.data): first * second, number(a.data + b.data): first + second}
    for offset in _OFFSETS:
        found |= {number(value.data + offset): size + offset for size, value in sizes.items()}
    return found | {value: size for size, value in sizes.items()}


def _sizes_among(term: Term) -> list[Term]:
    return [arg for arg, sort in zip(term.args, OPS[term.op].takes.split(), strict=False) if "size" in sort]


def _spelled_anywhere(spelled: dict[Term, Term], term: Term) -> Term:
    return spelled.get(term, term)


def _spelled_as_sizes(spelled: dict[Term, Term], term: Term) -> Term:
    sizes = _sizes_among(term)
    return term.with_args(*[spelled.get(arg, arg) if arg in sizes else arg for arg in term.args])


def embeddings(small: Instance, goal: Goal, sizes: Sizes) -> Iterator[Instance]:
    """In the top left corner with zeros around it, with an identity below it, and repeated along the diagonal."""
    if small.irrational is not None:
        return
    shapes = slots(goal.symbols, sizes)
    members: dict[str, list[Array]] = {}
    for slot, matrix in small.values.items():
        members.setdefault(symbol_behind(slot), []).append(matrix)
    for fill in (_with_zeros, _with_an_identity, _repeated):
        values = {}
        for place, (slot, shape) in enumerate(shapes.items()):
            alike = members.get(symbol_behind(slot), [])
            is_repeated = fill is _repeated and alike
            corner = small.values.get(slot, alike[place % len(alike)] if is_repeated else np.empty((0, 0), object))
            values[slot] = fill(corner[: shape[0], : shape[1]], shape)
        yield Instance(dict(sizes), values)


def _with_zeros(corner: Array, shape: tuple[int, int]) -> Array:
    whole = np.full(shape, fmpq(0), dtype=object)
    whole[: corner.shape[0], : corner.shape[1]] = corner
    return whole


def _with_an_identity(corner: Array, shape: tuple[int, int]) -> Array:
    whole = _with_zeros(corner, shape)
    np.fill_diagonal(whole[corner.shape[0] :, corner.shape[1] :], fmpq(1))
    return whole


def _repeated(corner: Array, shape: tuple[int, int]) -> Array:
    """A side that is as long as before, as that of a vector is, is not moved along."""
    whole = _with_zeros(corner, shape)
    down, across = (own if own < side else 0 for own, side in zip(corner.shape, shape, strict=True))
    top, left = down, across
    while (down or across) and top < shape[0] and left < shape[1]:
        place = whole[top : top + corner.shape[0], left : left + corner.shape[1]]
        place[:] = corner[: place.shape[0], : place.shape[1]]
        top, left = top + down, left + across
    return whole
