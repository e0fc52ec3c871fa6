"""Instances from a claim's own generator. They are checked against the hypotheses like any others."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Mapping
from functools import lru_cache
from math import factorial
from typing import Any

import numpy as np
from numpy.random import Generator

from proofcheck.budgets.search import Survey
from proofcheck.core.printing import text
from proofcheck.core.signature import shape
from proofcheck.core.sizes import is_size, size_polynomial
from proofcheck.core.symbols import depth_of, has_matrices, has_members, kind_of, member
from proofcheck.core.terms import Term
from proofcheck.language.literals import meant_by
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import Array
from proofcheck.ops.sizes import size_value
from proofcheck.search.sampling.sizes import SizeSpace, symbol_behind
from proofcheck.semantics.instance import Instance, has_alike_members, rational, slots

Draw = Callable[[Generator], Mapping[Any, Any] | None]

_LONGEST_TYPED = 14
"""Characters. A computed float has 16 digits or more."""


class BadGenerator(Exception):
    """The claim's generator failed, or returned what is no instance."""


def drawn(draw: Draw, space: SizeSpace, rng: Generator) -> Instance | None:
    """Perhaps without some symbols; None for a skipped draw, or one whose sizes the hypotheses rule out."""
    try:
        point = draw(rng)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        raise BadGenerator(f"instances= raised {error!r} in {place.name}, line {place.lineno}") from error
    if point is None:
        return None
    if not isinstance(point, Mapping):
        raise BadGenerator(f"instances= must return a dictionary from symbols to values, not {type(point).__name__}")
    return instance_of({key if isinstance(key, str) else _name(key): value for key, value in point.items()}, space)


def _name(key: Any) -> str:
    if not hasattr(key, "term"):
        raise BadGenerator(f"instances= returned the key {key!r}, which is neither a symbol nor a name")
    return text(key.term)


def _entry(value: Any) -> Any:
    """A float that looks typed, or like a plain fraction, stands for that number."""
    if isinstance(value, float):
        looks_meant = len(repr(value)) <= _LONGEST_TYPED or (value * factorial(7)).is_integer()
        return rational((meant_by(value) if looks_meant else None) or value)
    return _stored_entry(value) if isinstance(value, str) else rational(value)


_stored_entry = lru_cache(maxsize=256)(rational)
"""A large counterexample repeats a few entries, and reading one is slow."""


def _matrix(name: str, value: Any) -> Array:
    try:
        array = np.array(value.tolist() if hasattr(value, "tolist") else value, dtype=object)
        if array.ndim > 2 or not array.size:
            raise ValueError
        return entrywise(_entry, array.reshape(-1, 1) if array.ndim < 2 else array)
    except (AttributeError, TypeError, ValueError, OverflowError, ZeroDivisionError):
        raise BadGenerator(f"the value of {name} from instances= is no matrix of finite rational numbers") from None


def instance_of(point: Mapping[str, Any], space: SizeSpace) -> Instance | None:
    """Sizes that the point does not show are picked at random."""
    values: dict[str, Array] = {}
    equations: list[tuple[Term, int]] = []
    for symbol in space.symbols:
        if is_size(symbol) and symbol.data in point:
            equations.append((symbol, int(point[symbol.data])))
        if has_members(symbol) and len(point.get(symbol.data, ())):
            equations.append((depth_of(symbol), kind_of(symbol).first + len(point[symbol.data]) - 1))
        for slot, term, value in _given_matrices(symbol, point):
            values[slot] = _matrix(slot, value)
            equations += zip(shape(term), values[slot].shape, strict=True)
    widths = {key: int(value) for key, value in point.items() if "(" in key and symbol_behind(key) in space.widths}
    known = _solved(equations, widths)
    for _ in range(Survey.SIZE_REPAIRS):
        sizes = space.completed(known, space.between(1, 4))
        if sizes is None or any(sizes.get(name, value) != value for name, value in known.items()):
            continue
        shapes = slots(space.symbols, sizes)
        wrong = [name for name, value in values.items() if shapes.get(name) != value.shape]
        if not wrong and space.allows(sizes):
            kind = point.get("kind", ())
            return Instance(sizes, values, tuple(map(str, kind)) if isinstance(kind, list | tuple) else (str(kind),))
        if wrong and all(name in known for name in sizes):
            given, needed = values[wrong[0]].shape, shapes.get(wrong[0], (0, 0))
            raise BadGenerator(
                f"instances= gave {wrong[0]} the shape {given[0]} x {given[1]}, "
                f"where the other values call for {needed[0]} x {needed[1]}"
            )
    return None


def _given_matrices(symbol: Term, point: Mapping[str, Any]) -> list[tuple[str, Term, Any]]:
    """The slot, a term of its shape, and the value of each matrix that the point gives for a symbol."""
    name = symbol.data
    if not has_members(symbol):
        return [(name, symbol, point[name])] if has_matrices(symbol) and name in point else []
    members = dict(enumerate(point.get(name, ()), kind_of(symbol).first))
    for key, value in point.items():
        if key.startswith(f"{name}[") and (position := key[len(name) + 1 : -1]).isdigit():
            members[int(position)] = value
    typical = member(symbol, 1) if has_alike_members(symbol) else None
    return [(f"{name}[{k}]", typical or member(symbol, k), value) for k, value in members.items()]


def _solved(equations: list[tuple[Term, int]], known: dict[str, int]) -> dict[str, int]:
    """The sizes that the shapes show, one unknown at a time."""
    equations = list(dict.fromkeys(equations))
    # A size that one shape shows may be needed to read the next, as for a block of blocks.
    for _ in range(3):
        for size, value in equations:
            try:
                size_value(size, known)
            except KeyError as missing:
                name = missing.args[0]
                try:
                    start, then = (size_value(size, known | {name: guess}) for guess in (0, 1))
                except KeyError:
                    continue
                linear = all(len(set(atoms)) == len(atoms) for atoms in size_polynomial(size))
                if linear and then != start and (value - start) % (then - start) == 0:
                    known[name] = (value - start) // (then - start)
    return known
