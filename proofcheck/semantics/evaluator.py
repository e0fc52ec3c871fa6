"""The one evaluator: a lowered term, in any number system, on a batch of instances of one size."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from proofcheck.core.conditions import Condition, conditions_of
from proofcheck.core.signature import OPS, Op, lower, unfold
from proofcheck.core.symbols import has_matrices, has_members
from proofcheck.core.terms import Term, memoised
from proofcheck.numbers.meter import METER, OutOfWork
from proofcheck.numbers.system import System, Unable
from proofcheck.numbers.values import (
    DOUBTFUL,
    FALSE,
    MALFORMED,
    SOUND,
    TIE_TRUE,
    TRUE,
    UNABLE,
    UNDEFINED,
    UNKNOWN,
    Array,
    Value,
    worst,
)
from proofcheck.ops import IMPLEMENTATIONS
from proofcheck.ops.registry import carried, scaled
from proofcheck.ops.sizes import NoSuchWidth, Sizes, size_value
from proofcheck.semantics.symmetry import visibly_symmetric

# The state of a term by the outcome of one of its conditions.
_BY_DOMAIN = np.array([UNDEFINED, UNABLE, UNABLE, DOUBTFUL, SOUND, UNDEFINED, MALFORMED])
_BY_REQUIREMENT = np.where(np.arange(7) == FALSE, MALFORMED, _BY_DOMAIN)
assert _BY_DOMAIN[TIE_TRUE] == DOUBTFUL


class Cause(NamedTuple):
    """The term that has no value, and the condition that failed or what the system could not do."""

    term: Term
    reason: Term | str
    sizes: Sizes


@memoised
def names_in(term: Term) -> frozenset[str]:
    return frozenset(symbol.data for symbol in term.free)


def is_one_matrix(term: Term) -> bool:
    """Whether an instance gives the term its value: a matrix symbol, or a member of a collection."""
    return term.op == "member" or (has_matrices(term) and not has_members(term))


def slot_of(matrix: Term, sizes: Sizes) -> str:
    """Its name among the values of an instance, such as `"A"` or `"W[2]"`."""
    return f"{matrix.args[0].data}[{size_value(matrix.args[1], sizes)}]" if matrix.op == "member" else str(matrix.data)


class Evaluator:
    def __init__(self, system: System, sizes: Sizes, values: Mapping[str, Array]) -> None:
        self.system, self.sizes, self.values = system, sizes, values
        self.cache: dict[Term, Value] = {}
        self._outer: Evaluator | None = None
        self._bound: frozenset[str] = frozenset()

    def __call__(self, term: Term) -> Value:
        value = self.cache.get(term)
        if value is None:
            if self._outer is not None and self._bound.isdisjoint(names_in(term)):
                value = self._outer(term)
            else:
                value = self.compute(term)
            self.cache[term] = value
        return value

    def size(self, term: Term) -> int:
        return size_value(term, self.sizes)

    def at(self, indices: Sizes) -> Self:
        return self._inside(frozenset(indices), {**self.sizes, **indices}, self.values)

    def over(self, index: Term) -> Iterator[Self]:
        low, high = map(self.size, index.args)
        return (self.at({index.data: position}) for position in range(low, high + 1))

    def binding(self, values: Mapping[str, Array]) -> Evaluator:
        names = frozenset(values) | {name.rpartition("[")[0] for name in values}
        return self._inside(names, self.sizes, {**self.values, **values})

    def restarted(self, system: System, values: Mapping[str, Array]) -> Evaluator:
        return Evaluator(system, self.sizes, values)

    def _inside(self, names: frozenset[str], sizes: Sizes, values: Mapping[str, Array]) -> Self:
        inner = object.__new__(type(self))
        inner.__dict__ = self.__dict__.copy()
        inner.sizes, inner.values, inner.cache, inner._outer, inner._bound = sizes, values, {}, self, names
        return inner

    def visibly_symmetric(self, term: Term) -> bool:
        return visibly_symmetric(term, self)

    def compute(self, term: Term) -> Value:
        op, record = OPS[term.op], IMPLEMENTATIONS[term.op]
        try:
            restriction = self.restriction(term) if op.requires or op.domain else None
            if restriction is not None and restriction.state is not None and restriction.state.min() > DOUBTFUL:
                return restriction
            if record.value is not None or record.decide is not None:
                values: list[Any]
                if record.sizes:
                    values = [self.size(arg) if k in record.sizes else self(arg) for k, arg in enumerate(term.args)]
                else:
                    values = [self(arg) for arg in term.args]
                return self.apply(term, op, values, restriction)
            if record.evaluate is not None:
                value = self.steered(term)
            elif op.define is not None:
                value = self(lower(unfold(term)))
            elif is_one_matrix(term):
                value = Value(self.values[slot_of(term, self.sizes)])
            else:
                raise Unable(f"a value of {term.op}")
        except NoSuchWidth:
            return Value(
                None, np.array([MALFORMED]), cause=Cause(term, "a width beyond the ends of its chain", self.sizes)
            )
        except Unable as error:
            return Value(None, np.array([UNABLE]), cause=Cause(term, str(error), self.sizes))
        if op.sort != "statement" and value.scale is None and value.data is not None:
            value = self.measured(value.data, value.state, value.cause)
        return restricted(value, restriction)

    def steered(self, term: Term) -> Value:
        """The value of an operation that steers its own evaluation, as a binder or a connective does."""
        evaluate = IMPLEMENTATIONS[term.op].evaluate
        assert evaluate is not None
        return evaluate(self, term)

    def restriction(self, term: Term) -> Value | None:
        """Where the term's own conditions fail, or None if they hold throughout."""
        restriction = None
        for condition in conditions_of(term):
            found = self._failure(term, condition)
            if found is not None:
                if restriction is not None and restriction.state is not None and found.state is not None:
                    found.state = np.where(restriction.state > DOUBTFUL, SOUND, found.state)
                state, cause = worst(*filter(None, (restriction, found)))
                restriction = Value(None, state, cause=cause)
                if state is not None and state.min() > DOUBTFUL:
                    break
        return restriction

    def _failure(self, term: Term, condition: Condition) -> Value | None:
        table = _BY_REQUIREMENT if condition.required else _BY_DOMAIN
        if condition.slack is not None:
            if (outcome := self.slack_outcome(condition.slack)) is None:
                return None
        else:
            value = self.condition(condition.statement)
            outcome = value.outcome()
            if not np.count_nonzero(outcome != TRUE):
                return None
            if value.cause or outcome.max() > TRUE:
                return Value(None, table[outcome], cause=value.cause)
        return Value(None, table[outcome], cause=Cause(term, condition.statement, self.sizes))

    def slack_outcome(self, slack: Term) -> Array | None:
        """Whether a size is at least 0, or None if it is throughout."""
        return None if self.size(slack) >= 0 else np.array([FALSE])

    def condition(self, statement: Term) -> Value:
        return self(statement)

    def apply(self, term: Term, op: Op, values: list[Any], restriction: Value | None = None) -> Value:
        is_sound = restriction is None or restriction.state is None
        for value in values:
            is_sound = is_sound and (type(value) is not Value or value.state is None)
        if is_sound:
            try:
                return self._computed(op, values)
            except Unable:
                return self._where_sound(term, op, values, np.array([SOUND]), None)
        given = [value for value in values if type(value) is Value]
        state, cause = worst(*given) if restriction is None else worst(*given, restriction)
        assert state is not None
        if state.min() > DOUBTFUL or any(value.data is None for value in given):
            return Value(None, np.maximum(state, UNABLE), cause=cause)
        return self._where_sound(term, op, values, state, cause)

    def _computed(self, op: Op, values: list[Any]) -> Value:
        record, system = IMPLEMENTATIONS[op.name], self.system
        if record.decide is not None:
            truth, margin = record.decide(system, *values)
            return Value(truth, margin=margin)
        assert record.value is not None
        data = record.value(system, *[value.data if type(value) is Value else value for value in values])
        METER.work = work = METER.work + 1 + data.size // system.entries_per_call
        if work > METER.limit:
            raise OutOfWork
        if system.noise is None:
            return Value(data)
        magnitude = record.magnitude
        if magnitude is None:
            return self.measured(data)
        scale = magnitude(data, *values)
        if magnitude is carried:
            return Value(data, None, scale)
        return self._within_range(Value(data if magnitude is scaled else system.denoised(data, scale), None, scale))

    def measured(self, data: Array, state: Array | None = None, cause: Any = None) -> Value:
        """A value whose rounding error, in a rounded system, is relative to its own largest entry."""
        if self.system.noise is None:
            return Value(data, state, cause=cause)
        return self._within_range(Value(data, state, self.system.magnitudes(data), cause=cause))

    def denoised(self, value: Value) -> Value:
        """In a rounded system, without what is only noise at the value's scale."""
        if self.system.noise is None:
            return value
        value.data = self.system.denoised(value.data, value.scale)
        return self._within_range(value)

    def _within_range(self, value: Value) -> Value:
        """With the instances that have overflowed set aside."""
        lost = self.system.overflowed(value.scale)
        if lost is None:
            return value
        state = np.maximum(np.where(lost, UNABLE, SOUND), SOUND if value.state is None else value.state)
        data, scale = np.where(lost[:, None, None], 0, value.data), np.where(lost, 0, value.scale)
        return Value(data, state, scale, cause=value.cause)

    def _where_sound(self, term: Term, op: Op, values: list[Any], state: Array, cause: Any) -> Value:
        """Compute the sound instances alone, together if the system can and else one by one."""
        count = max([len(state), *[len(value.data) for value in values if type(value) is Value]])
        state = np.broadcast_to(state, count).copy()
        pending, parts = [np.flatnonzero(state <= DOUBTFUL)], []
        while pending:
            rows = pending.pop()
            try:
                parts.append((rows, self._computed(op, [_some(value, rows) for value in values])))
            except Unable as error:
                if len(rows) > 1:
                    pending += [rows[: len(rows) // 2], rows[len(rows) // 2 :]]
                else:
                    state[rows], cause = UNABLE, cause or Cause(term, str(error), self.sizes)
        if not parts:
            return Value(None, state, cause=cause)
        first = parts[0][1]
        blank = UNKNOWN if first.data.ndim == 1 else self.system.number(0)
        whole = Value(np.full((count, *first.data.shape[1:]), blank, dtype=first.data.dtype), state, cause=cause)
        whole.scale = None if first.scale is None else np.zeros(count, dtype=first.scale.dtype)
        whole.margin = None if first.margin is None else np.ones(count)
        for rows, part in parts:
            for field in ("data", "scale", "margin"):
                if getattr(part, field) is not None:
                    getattr(whole, field)[rows] = getattr(part, field)
            if part.state is not None:
                state[rows] = np.maximum(state[rows], part.state)
        return whole


def restricted(value: Value, restriction: Value | None) -> Value:
    """The value, without the instances at which the conditions of its operation fail."""
    if restriction is None:
        return value
    state, cause = worst(restriction, value)
    return Value(value.data, state, value.scale, value.margin, cause)


def _some(value: Any, rows: Array) -> Any:
    if type(value) is not Value:
        return value
    data, scale = (array if array is None or len(array) == 1 else array[rows] for array in (value.data, value.scale))
    return Value(data, scale=scale)
