"""Whether a statement holds at every point of a space: by a certificate, or not, by a point where it fails."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from flint import fmpq

from proofcheck.budgets.analysis import ForAll
from proofcheck.core.meaning.algebra import det
from proofcheck.core.meaning.arithmetic import inner, is_zero
from proofcheck.core.meaning.logic import eq, not_
from proofcheck.core.signature import lower, unfold
from proofcheck.core.symbols import is_size_symbol
from proofcheck.core.terms import Term
from proofcheck.numbers.certified import midpoint
from proofcheck.numbers.forms import (
    Polynomial,
    degree,
    exceeds,
    is_nonnegative,
    is_rational,
    negative_direction,
    null_space,
    quadratic_form,
    rounded,
    zeros,
)
from proofcheck.numbers.system import entrywise
from proofcheck.numbers.values import FALSE, TRUE, Array
from proofcheck.ops.analysis.bounds import never_negative
from proofcheck.ops.analysis.exact_instances import holds
from proofcheck.ops.analysis.space import Space

# These are read through their definitions by "not", "and", "eq", "le", "lt" and "for_all".
_DEFINED = frozenset({"or", "implies", "ne", "ge", "gt", "exists"})
# A direction that reaches its sign only at infinity is followed this far.
_FAR = 2**40


def _plain(statement: Term) -> Term:
    while statement.op in _DEFINED:
        statement = lower(unfold(statement))
    return statement


def _off_origin(space: Space, guard: Term) -> bool:
    """Whether the guard says that the point is not zero."""
    if guard.op not in ("ne", "gt") or not is_zero(guard.args[1]):
        return False
    subject = guard.args[0]
    return [subject.args[0] if subject.op == "fro" else subject] == space.matrices


def always(space: Space, statement: Term, wanted: bool = True, off_origin: bool = False) -> bool:
    """Whether it is shown that the statement has that truth at every point where it is defined."""
    if not space.varies(statement):
        return holds(space.evaluate, statement, TRUE if wanted else FALSE)
    statement = _plain(statement)
    op, args = statement.op, statement.args
    if op == "not":
        return always(space, args[0], not wanted, off_origin)
    if op == "and":
        if wanted:
            return all(always(space, arg, True, off_origin) for arg in args)
        point = _only_solution(space, args[0])
        if point is not None:
            return holds(space.at(space.origin + point[None]), statement, FALSE)
        guarded = off_origin or _off_origin(space, args[0])
        return always(space, args[0], False, off_origin) or always(space, args[1], False, guarded)
    if op == "invertible":
        return always(space, not_(eq(det(args[0]), 0)), wanted, off_origin)
    if op == "for_all":
        symbol, body = args[0].args
        if not is_size_symbol(symbol):
            apart = all(symbol.data != other.data for other in space.symbols)
            return wanted and apart and always(Space(space.evaluate, [*space.symbols, symbol]), body)
        each = (always(space.inside(at), body, wanted, off_origin) for at in space.evaluate.over(symbol))
        return all(each) if wanted else any(each)
    if op == "eq":
        entries = space.polynomials(args[0] - args[1])
        if entries is None:
            return False
        if wanted or not any(entries):
            return wanted and not any(entries)
        if all(degree(entry) <= 1 and is_rational(entry) for entry in entries):
            return _solved(_linear_parts(entries, space.count)) is None
        signed = ({m: sign * c for m, c in entry.items()} for entry in entries for sign in (1, -1))
        return any(_positive(entry, space.count, off_origin) for entry in signed)
    if op not in ("le", "lt"):
        return False
    low, high = args if wanted else args[::-1]
    strict = (op == "lt") == wanted
    if not strict and never_negative(space, high - low):
        return True
    entries = space.polynomials(high - low)
    if entries is None and never_negative(space, high):
        entries = space.polynomials(squared(high) - squared(low))
    if entries is None:
        return False
    return _positive(entries[0], space.count, off_origin) if strict else is_nonnegative(entries[0])


def squared(term: Term) -> Term:
    """Without the roots of norms."""
    if term.op in ("fro", "abs"):
        return inner(term.args[0], term.args[0])
    if term.op in ("mul", "div"):
        return term.with_args(*map(squared, term.args))
    return term * term


def _only_solution(space: Space, guard: Term) -> Array | None:
    equations = space.polynomials(guard.args[0] - guard.args[1], 1) if guard.op == "eq" else None
    if not equations or not all(map(is_rational, equations)):
        return None
    rows = _linear_parts(equations, space.count)
    return None if len(null_space(rows[:, 1:])[0]) else _solved(rows)


def _positive(polynomial: Polynomial, count: int, off_origin: bool) -> bool:
    power = max(degree(polynomial) // 2 * 2, 2)
    axes = {tuple(power if k == place else 0 for k in range(count)): fmpq(1) for place in range(count)}
    return exceeds(polynomial, {(0,) * count: fmpq(1)}) or (off_origin and exceeds(polynomial, axes))


def _solved(rows: Array) -> Array | None:
    """An x with rows @ (1, x) zero."""
    basis = [vector for vector in null_space(np.roll(rows, -1, axis=1))[0] if vector[-1]]
    return basis[-1][:-1] / basis[-1][-1] if basis else None


def _linear_parts(equations: list[Polynomial], count: int) -> Array:
    """A row for each: the constant, and then the slopes."""
    rows = entrywise(midpoint, np.array([quadratic_form(equation, count)[0] for equation in equations]))
    rows[:, 1:] *= 2
    return rows


def _relations(space: Space, statement: Term) -> Iterator[tuple[str, list[Polynomial]]]:
    statement = _plain(statement)
    if not space.varies(statement):
        return
    if statement.op in ("not", "and", "iff"):
        for arg in statement.args:
            yield from _relations(space, arg)
    elif statement.op == "for_all" and is_size_symbol(position := statement.args[0].args[0]):
        for at in space.evaluate.over(position):
            yield from _relations(space.inside(at), statement.args[0].args[1])
    elif statement.op in ("eq", "le", "lt"):
        low, high = statement.args
        series = space.expand(high - low, 2)
        if series is None and statement.op != "eq":
            # Norms have a kink at the origin, and their squares have none.
            series = space.expand(squared(high) - squared(low), 2)
        if series is not None and series.entries:
            yield statement.op, series.entries


def _suggested(space: Space, statement: Term) -> Iterator[Array | None]:
    """Solutions of the linear equations, and points on both sides of each quadratic inequality."""
    relations = list(_relations(space, statement))
    systems = [_linear_parts(entries, space.count) for op, entries in relations if op == "eq"]
    for rows in [np.vstack(systems), *systems[: ForAll.RELATIONS]] if len(systems) > 1 else systems:
        if (point := _solved(rows)) is not None:
            yield from (point, *(point + null_space(rows[:, 1:])[0][:2]))
    for op, entries in relations[: ForAll.RELATIONS]:
        if op != "eq":
            form = entrywise(midpoint, quadratic_form(entries[0], space.count))
            if (point := _solved(form[1:])) is not None:
                # A semidefinite form is as low all along its null space, which a guard such as x != 0 leaves.
                yield from (point, *(point + null_space(form[1:, 1:])[0][:2]))
            for sign in (1, -1):
                direction = negative_direction(form * sign)
                if direction is not None:
                    yield direction[1:] / (direction[0] or fmpq(1, _FAR))


def trial_points(space: Space, statement: Term) -> Array:
    suggested = [point for point in _suggested(space, statement) if point is not None]
    return np.vstack([zeros(0, space.count), *suggested, rounded(space.probes(ForAll.PROBES))]) + space.origin
