"""Which of scalar, column, row and matrix each part of a formula can be, given its sums and products."""

from __future__ import annotations

from functools import cache

SCALAR, COLUMN, ROW, MATRIX = 1, 2, 4, 8
ANY = SCALAR | COLUMN | ROW | MATRIX
# In `A x^T y`, the product `A x^T` is a matrix that waits for the end of a scalar.
_WAITING_MATRIX, _WAITING_ROW = 16, 32
UNFINISHED = ANY | _WAITING_MATRIX | _WAITING_ROW

Rule = frozenset[tuple[int, ...]]
"""The combinations of sorts that it allows."""
_SORTS = (SCALAR, COLUMN, ROW, MATRIX)
SAME: Rule = frozenset((sort, sort) for sort in _SORTS)
TRANSPOSED: Rule = frozenset([(SCALAR, SCALAR), (COLUMN, ROW), (ROW, COLUMN), (MATRIX, MATRIX)])
TIMES: Rule = frozenset(
    [
        *[(SCALAR, sort, sort) for sort in _SORTS],
        *[(sort, SCALAR, sort) for sort in (*_SORTS, _WAITING_MATRIX, _WAITING_ROW)],
        *[(sort, MATRIX, sort) for sort in (ROW, MATRIX, _WAITING_MATRIX, _WAITING_ROW)],
        (COLUMN, ROW, MATRIX),
        (ROW, COLUMN, SCALAR),
        (MATRIX, COLUMN, COLUMN),
        (MATRIX, ROW, _WAITING_MATRIX),
        (ROW, ROW, _WAITING_ROW),
        (_WAITING_MATRIX, COLUMN, MATRIX),
        (_WAITING_ROW, COLUMN, ROW),
    ]
)
DOT: Rule = TIMES | {(COLUMN, COLUMN, SCALAR)}


class Network:
    """Each part has a set of sorts, as bits. Rules between parts narrow them."""

    def __init__(self) -> None:
        self.sorts: list[int] = []
        self._rules: list[list[tuple[Rule, tuple[int, ...]]]] = []
        self._pending: list[tuple[Rule, tuple[int, ...]]] = []

    def part(self, sorts: int = ANY) -> int:
        self.sorts.append(sorts)
        self._rules.append([])
        return len(self.sorts) - 1

    def require(self, rule: Rule, *parts: int) -> None:
        """It takes effect with the next `settle`."""
        self._pending.append((rule, parts))

    def settle(self) -> bool:
        """Takes in the new rules. If they cannot all be met, it takes in none of them."""
        new, self._pending = self._pending, []
        for rule in new:
            for part in rule[1]:
                self._rules[part].append(rule)
        if self._propagate(list(self.sorts), list(new)):
            return True
        for rule in new:
            for part in rule[1]:
                self._rules[part].pop()
        return False

    def choose(self, part: int, sort: int) -> bool:
        """Gives the part that sort, unless the rules do not allow it."""
        if self.sorts[part] == sort or not self.sorts[part] & sort:
            return self.sorts[part] == sort
        sorts = list(self.sorts)
        sorts[part] = sort
        return self._propagate(sorts, list(self._rules[part]))

    def _propagate(self, sorts: list[int], waiting: list[tuple[Rule, tuple[int, ...]]]) -> bool:
        while waiting:
            rule, parts = waiting.pop()
            for part, left in zip(parts, _narrowed(rule, *[sorts[part] for part in parts]), strict=True):
                if sorts[part] & left != sorts[part]:
                    sorts[part] &= left
                    if not sorts[part]:
                        return False
                    waiting += self._rules[part]
        self.sorts = sorts
        return True


@cache
def _narrowed(rule: Rule, *sets: int) -> tuple[int, ...]:
    allowed = [own for own in rule if all(sort & sorts for sort, sorts in zip(own, sets, strict=True))]
    return tuple(sum({own[place] for own in allowed}) for place in range(len(sets)))
