"""Sums, products, extremes and `for_all` over an index, with all positions of the index in one batch.

The plain evaluator loops over an index, which costs a Python call for each position and operation. Here the body is
evaluated once, on a batch with a row for each position and instance, and the rows are then folded. The answers are
those of the loop, which takes over wherever this does not apply.
"""

from __future__ import annotations

import numpy as np

from proofcheck.core.conditions import conditions_of
from proofcheck.core.meaning.algebra import inv
from proofcheck.core.meaning.arithmetic import add, eye, matmul, zeros_like
from proofcheck.core.meaning.entrywise import maximum
from proofcheck.core.signature import OPS, lower, shape, unfold
from proofcheck.core.symbols import depth_of, kind_of
from proofcheck.core.terms import Term, memoised
from proofcheck.numbers.certified import is_exact
from proofcheck.numbers.meter import METER
from proofcheck.numbers.system import objects
from proofcheck.numbers.values import DOUBTFUL, FALSE, MALFORMED, SOUND, TRUE, UNABLE, Array, Value, worst
from proofcheck.ops import IMPLEMENTATIONS, computed_by_definition
from proofcheck.ops.algebra import LARGEST_EXPONENT
from proofcheck.ops.logic import conjunction
from proofcheck.ops.sizes import size_value
from proofcheck.semantics.evaluator import Cause, Evaluator, names_in, restricted

_SHORTEST_RANGE = 4
"""Below this, gathering and folding cost more than the loop."""
_MOST_ENTRIES = 2_000_000
"""In one array, to bound the memory."""
_LARGEST_POSITION = 2**30
"""So that the product of two positions fits in 64 bits."""

_FOLDS = frozenset({"sum", "product", "max", "for_all"})
_POSITIONS = {"entry": (1, 2), "rows": (1, 2), "unit": (1,), "member": (1,), "power": (1,)}
"""The operations that take an integer which may differ from row to row, and the arguments where they do."""
_ROW_BY_ROW = frozenset({"not", "and", "iff", "symmetric", "eigenvalue", "sigma"})
"""Operations that steer their own evaluation, yet treat each row apart from the others."""
_INTEGER_ARITHMETIC = {"add": np.add, "mul": np.multiply, "minimum": np.minimum, "maximum": np.maximum}


class _TooLarge(Exception):
    """An array or an integer would be too large for one batch."""


def _is_fold(term: Term) -> bool:
    return term.op in _FOLDS and term.args[0].args[0].op == "index"


@memoised
def can_batch(term: Term) -> bool:
    """Whether the term folds over an index, and every part of its body keeps its shape and can take all positions."""
    seen: set[tuple[Term, frozenset[str]]] = set()

    def is_integer(part: Term, indices: frozenset[str]) -> bool:
        if part.op == "index" or indices.isdisjoint(names_in(part)):
            return True
        return part.op in ("neg", *_INTEGER_ARITHMETIC) and all(is_integer(arg, indices) for arg in part.args)

    def can_fold(part: Term, indices: frozenset[str]) -> bool:
        index, body = part.args[0].args
        return all(is_integer(end, indices) for end in index.args) and can_evaluate(body, indices | {index.data})

    def can_evaluate(part: Term, indices: frozenset[str]) -> bool:
        if part.op == "index" or indices.isdisjoint(names_in(part)) or (part, indices) in seen:
            return True
        seen.add((part, indices))
        if part.op == "bind" or any(not indices.isdisjoint(names_in(side)) for side in shape(part)):
            return False
        for condition in conditions_of(part):
            if not can_evaluate(condition.statement, indices):
                return False
            if condition.slack is not None and not is_integer(condition.slack, indices):
                return False
        record = IMPLEMENTATIONS[part.op]
        if _is_fold(part):
            return can_fold(part, indices)
        if part.op in _POSITIONS:
            positions = [part.args[k] for k in _POSITIONS[part.op]]
            return all(is_integer(arg, indices) for arg in positions) and can_evaluate(part.args[0], indices)
        if record.value or record.decide or part.op in _ROW_BY_ROW:
            integers_are_fixed = all(indices.isdisjoint(names_in(part.args[k])) for k in record.sizes)
            return integers_are_fixed and all(can_evaluate(arg, indices) for arg in part.args)
        return computed_by_definition(part.op) and can_evaluate(lower(unfold(part)), indices)

    return _is_fold(term) and can_fold(term, frozenset())


class IndexwiseEvaluator(Evaluator):
    """For number systems whose batches are plain arrays of numbers: floats and FLINT."""

    def steered(self, term: Term) -> Value:
        if term.op in _FOLDS and can_batch(term):
            first, last = map(self.size, term.args[0].args[0].args)
            is_suitable = last - first + 1 >= _SHORTEST_RANGE and max(-first, last) <= _LARGEST_POSITION
            if is_suitable and (value := self._at_once(term, first, last)) is not None:
                return value
        return super().steered(term)

    def _at_once(self, term: Term, first: int, last: int) -> Value | None:
        names = names_in(term)
        instances = max(
            (len(array) for slot, array in self.values.items() if slot in names or slot.rpartition("[")[0] in names),
            default=1,
        )
        try:
            value = _Positions(self, instances).folded_in_parts(term, first, last)
        except _TooLarge:
            return None
        # The message for a malformed claim names the position at fault, which only the loop knows.
        return None if value.state is not None and value.state.max() == MALFORMED else value


class _Positions(Evaluator):
    """The evaluator inside some binders. Row `p * instances + k` of its values is instance k at position p.

    Each binder adds a level. The outermost level has one position and no index, and asks the root for everything.
    """

    def __init__(self, root: Evaluator, instances: int) -> None:
        super().__init__(root.system, root.sizes, root.values)
        self.root, self.instances = root, instances
        self.count = 1
        self.indices: dict[str, Array] = {}
        """The value of each bound index at each position."""
        self.own_index = ""
        self.parent: _Positions | None = None
        self.parents: Array = np.zeros(1, dtype=int)
        """The parent's position that each position here lies under."""

    def __call__(self, term: Term) -> Value:
        if self.parent is None:
            return self.root(term)
        if term not in self.cache:
            if self.own_index in names_in(term):
                self._check_room(term)
                self.cache[term] = self.compute(term)
            else:
                value, rows = self._where_computed(term)
                if value.data is not None and len(value.data) > 1:
                    self._check_room(term)
                self.cache[term] = _taken(value, rows)
        return self.cache[term]

    def _check_room(self, term: Term) -> None:
        height, width = map(self.size, shape(term))
        if self.count * self.instances * height * width > _MOST_ENTRIES:
            raise _TooLarge

    def _where_computed(self, term: Term) -> tuple[Value, Array]:
        """The term's value at the outermost level that can compute it, and the row there of each row here."""
        level, positions = self, np.arange(self.count)
        while level.parent is not None and level.own_index not in names_in(term):
            level, positions = level.parent, level.parents[positions]
        return level(term), self._rows(positions)

    def _rows(self, positions: Array) -> Array:
        return (positions[:, None] * self.instances + np.arange(self.instances)).ravel()

    def _integers(self, term: Term) -> Array:
        """The value of a size at each position."""
        if self.indices.keys().isdisjoint(names_in(term)):
            value = size_value(term, self.sizes)
            if abs(value) > _LARGEST_POSITION:
                raise _TooLarge
            return np.full(self.count, value)
        if term.op == "index":
            return self.indices[term.data]
        found, *others = map(self._integers, term.args)
        for other in others:
            found = _INTEGER_ARITHMETIC[term.op](found, other)
            if abs(found).max() > _LARGEST_POSITION:
                raise _TooLarge
        return -found if term.op == "neg" else found

    def _by_row(self, term: Term) -> Array:
        return self._integers(term).repeat(self.instances)

    def _offsets(self, position: Term, length: int) -> Array:
        """A position counted from 0. One that is out of range is clipped; the term's conditions mark its row."""
        return np.minimum(np.maximum(self._by_row(position) - 1, 0), max(length - 1, 0))

    def slack_outcome(self, slack: Term) -> Array | None:
        short = self._integers(slack) < 0
        return np.where(short, FALSE, TRUE).repeat(self.instances) if short.any() else None

    def compute(self, term: Term) -> Value:
        if term.op == "index":
            return self._numbers(self._by_row(term))
        moving = [term.args[k] for k in _POSITIONS.get(term.op, ()) if self.indices.keys() & names_in(term.args[k])]
        if not moving:
            return super().compute(term)
        restriction = self.restriction(term)
        if restriction is not None and restriction.state is not None and restriction.state.min() > DOUBTFUL:
            return restriction
        rules = {"unit": self._unit, "member": self._member, "power": self._power}
        value = rules.get(term.op, self._slice)(term)
        if value.data is not None:
            METER.work += 2 + value.data.size // self.system.entries_per_call
        return restricted(value, restriction)

    def _numbers(self, integers: Array) -> Value:
        if self.system.dtype is float:
            data = integers.astype(float)
        else:
            data = objects([self.system.number(k) for k in integers.tolist()], -1)
        return self.measured(data[:, None, None])

    def _unit(self, term: Term) -> Value:
        size = self.size(term.args[0])
        is_one = np.arange(size)[:, None] == self._offsets(term.args[1], size)[:, None, None]
        return self.measured(self.system.integers(is_one))

    def _slice(self, term: Term) -> Value:
        """An entry or some rows, taken from the matrix where it was computed and without copying the rest."""
        whole, rows = self._where_computed(term.args[0])
        value = _taken(Value(None, whole.state, whole.scale, cause=whole.cause), rows)
        if whole.data is not None:
            _, height, width = whole.data.shape
            rows = rows % len(whole.data)
            if term.op == "entry":
                row, column = self._offsets(term.args[1], height), self._offsets(term.args[2], width)
                value.data = whole.data[rows, row, column][:, None, None]
            else:
                length = self.size(shape(term)[0])
                first = self._offsets(term.args[1], height - length + 1)
                value.data = whole.data[rows[:, None], first[:, None] + np.arange(length)]
        return value

    def _member(self, term: Term) -> Value:
        collection, position = term.args
        first = kind_of(collection).first
        count = self.size(depth_of(collection)) - first + 1
        members = np.empty((count, self.instances, *map(self.size, shape(term))), dtype=self.system.dtype)
        for k in range(count):
            members[k] = self.values[f"{collection.data}[{k + first}]"]
        instance = np.tile(np.arange(self.instances), self.count)
        return self.measured(members[self._offsets(position + (1 - first), count), instance])

    def _power(self, term: Term) -> Value:
        """By repeated squaring, in which each row takes the factors that its own exponent calls for."""
        base, exponents = term.args[0], self._by_row(term.args[1])
        highest = int(abs(exponents).max())
        if highest > LARGEST_EXPONENT:
            return Value(None, np.array([UNABLE]), cause=Cause(term, f"a power above {LARGEST_EXPONENT}", self.sizes))
        factor = _chosen(exponents < 0, self(inv(base)), self(base)) if exponents.min() < 0 else self(base)
        if factor.data is not None and factor.data.shape[1:] == (1, 1) and _has_no_balls(factor.data):
            return self._scalar_power(factor, abs(exponents))
        result = self(OPS["after"](eye(shape(base)[0]), base))
        for bit in reversed(range(highest.bit_length())):
            result = self.apply(term, matmul, [result, result])
            result = _chosen(abs(exponents) // 2**bit % 2 == 1, self.apply(term, matmul, [result, factor]), result)
        return result

    def _scalar_power(self, base: Value, exponents: Array) -> Value:
        """Of floats or rationals. A ball around zero has no power in FLINT, only products."""
        data = base.data ** exponents.astype(self.system.dtype)[:, None, None]
        scale = None if base.scale is None else base.scale**exponents
        return self.denoised(Value(data, base.state, scale, cause=base.cause))

    def steered(self, term: Term) -> Value:
        if _is_fold(term):
            return self._folded(term, *map(self._integers, term.args[0].args[0].args))
        return super().steered(term)

    def folded_in_parts(self, term: Term, first: int, last: int) -> Value:
        """Over that range, which is halved for as long as it does not fit in one batch."""
        try:
            return self._folded(term, np.array([first]), np.array([last]))
        except _TooLarge:
            if last - first < _SHORTEST_RANGE:
                raise
        middle = (first + last) // 2
        return self._join(term, self.folded_in_parts(term, first, middle), self.folded_in_parts(term, middle + 1, last))

    def _folded(self, term: Term, first: Array, last: Array) -> Value:
        index, body = term.args[0].args
        lengths = np.maximum(last - first + 1, 0)
        filled = lengths > 0
        if not filled.any():
            return self._empty(term)
        value = self._joined(term, self._inside_binder(index, first, lengths)(body), lengths[filled])
        if filled.all():
            return value
        value = _taken(value, self._rows(np.maximum(filled.cumsum() - 1, 0)))
        return _chosen(filled.repeat(self.instances), value, self._empty(term))

    def _inside_binder(self, index: Term, first: Array, lengths: Array) -> _Positions:
        inner = _Positions(self.root, self.instances)
        inner.count, inner.parent, inner.own_index = int(lengths.sum()), self, index.data
        if inner.count * self.instances > _MOST_ENTRIES:
            raise _TooLarge
        inner.parents = np.arange(self.count).repeat(lengths)
        inner.indices = {name: values[inner.parents] for name, values in self.indices.items()}
        inner.indices[index.data] = first[inner.parents] + _places(lengths)
        return inner

    def _empty(self, term: Term) -> Value:
        if term.op == "for_all":
            return conjunction([])
        return self(eye(shape(term)[0]) if term.op == "product" else zeros_like(term))

    def _joined(self, term: Term, value: Value, lengths: Array) -> Value:
        """One value for each run of positions. The runs have these lengths."""

        def reduced(operation: np.ufunc, array: Array) -> Array:
            whole = np.broadcast_to(array, (lengths.sum() * self.instances, *array.shape[1:]))
            runs = operation.reduceat(whole.reshape(-1, self.instances, *array.shape[1:]), lengths.cumsum() - lengths)
            METER.work += 2 + whole.size // self.system.entries_per_call
            return runs.reshape(-1, *array.shape[1:])

        if term.op == "for_all" and value.state is None:
            margin = None if value.margin is None else reduced(np.minimum, value.margin)
            return Value(reduced(np.minimum, value.data), margin=margin, cause=value.cause)
        if term.op == "sum" and value.data is not None and value.data.size:
            scale = None if value.scale is None else reduced(np.add, value.scale)
            state = None if value.state is None else reduced(np.maximum, value.state)
            return self.denoised(Value(reduced(np.add, value.data), state, scale, cause=value.cause))
        return self._in_pairs(term, value, lengths)

    def _join(self, term: Term, low: Value, high: Value) -> Value:
        """The fold over two neighbouring ranges, from that over each."""
        if term.op == "for_all":
            return conjunction([low, high], guarded=False)
        return self.apply(term, {"sum": add, "product": matmul, "max": maximum}[term.op], [high, low])

    def _in_pairs(self, term: Term, value: Value, lengths: Array) -> Value:
        """Join neighbours, which halves every run and keeps the order of factors, until each run is one value."""
        while lengths.max() > 1:
            places = _places(lengths)
            lows = np.flatnonzero(places % 2 == 0)
            has_partner = (places + 1 < lengths.repeat(lengths))[lows]
            low, high = _taken(value, self._rows(lows)), _taken(value, self._rows(lows + has_partner))
            value = self._join(term, low, high)
            if not has_partner.all():
                value = _chosen(has_partner.repeat(self.instances), value, low)
            lengths = (lengths + 1) // 2
            METER.work += 4
        return value


def _has_no_balls(array: Array) -> bool:
    return array.dtype != object or is_exact(array)


def _places(lengths: Array) -> Array:
    """0, 1, 2 and so on, starting again with each run."""
    places: Array = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
    return places


def _taken(value: Value, rows: Array) -> Value:
    def take(array: Array | None) -> Array | None:
        return array if array is None or len(array) == 1 else array[rows]

    state = take(value.state)
    if state is not None and not state.any():
        return Value(take(value.data), None, take(value.scale), take(value.margin))
    return Value(take(value.data), state, take(value.scale), take(value.margin), value.cause)


def _chosen(mask: Array, then: Value, otherwise: Value) -> Value:
    """Row by row, one of two values."""

    def choose(first: Array | None, second: Array | None, default: float | None = None) -> Array | None:
        known = second if first is None else first
        if known is None:
            return None
        # Data and scales are missing only from a value with no sound row, where any will do.
        stand_in = known if default is None else default
        by_row = mask.reshape(-1, *[1] * (known.ndim - 1))
        return np.where(by_row, stand_in if first is None else first, stand_in if second is None else second)

    state = choose(then.state, otherwise.state, SOUND)
    return Value(
        choose(then.data, otherwise.data),
        state if state is not None and state.any() else None,
        choose(then.scale, otherwise.scale),
        choose(then.margin, otherwise.margin, 1.0),
        worst(then, otherwise)[1] or then.cause or otherwise.cause,
    )
