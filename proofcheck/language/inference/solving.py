"""Which sizes the operations of some terms need equal, and the most general sizes that make them so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from proofcheck.core.signature import OPS, unfold
from proofcheck.core.sizes import canonical, same_size, size_polynomial
from proofcheck.core.terms import ONE, ZERO, Term, node, substitute, subterms
from proofcheck.semantics.shapes import Misfit

Pair = tuple[Term, Term]


@cache
def unknown_size(place: int) -> Term:
    """No user's name has this form, and sums of sizes, which are sorted by name, keep the order of asking."""
    return node("dim", data=f"?{place:04}")


class Solution:
    """Values for some of the unknown sizes, in terms of the others. It never sets a size to 1.

    A size of 1 makes nearly anything fit, `det(A) == A` too, and is hardly ever what was meant.
    """

    def __init__(self, unknowns: Sequence[Term] = ()) -> None:
        self._unknowns = list(unknowns)
        self._is_unknown = set(unknowns)
        self._values: dict[Term, Term] = {}
        self._put_off: list[Pair] = []
        self.met_size_one = False
        """Whether some pair could have been made equal by a size of 1."""

    def new_unknown(self) -> Term:
        self._unknowns.append(unknown := unknown_size(len(self._unknowns)))
        self._is_unknown.add(unknown)
        return unknown

    @property
    def count(self) -> int:
        """Of the unknowns so far."""
        return len(self._unknowns)

    def is_free(self, size: Term) -> bool:
        return size in self._is_unknown and size not in self._values

    @property
    def still_free(self) -> list[Term]:
        return [unknown for unknown in self._unknowns if unknown not in self._values]

    def assign(self, unknown: Term, value: Term) -> None:
        """For one that is still free."""
        self._values[unknown] = value

    def value_of(self, size: Term) -> Term:
        size = self._followed(size)
        while not size.free.isdisjoint(self._values):
            size = substitute(size, {unknown: self._values[unknown] for unknown in size.free & self._values.keys()})
        return canonical(size)

    def _followed(self, size: Term) -> Term:
        while size in self._values:
            size = self._values[size]
        return size

    def require(self, left: Term, right: Term) -> bool:
        """False if the two cannot be equal. What later pairs may yet make equal is put off until `finish`."""
        left, right = self._followed(left), self._followed(right)
        if left is right:
            return True
        if not left.args and not right.args:
            earlier, later = sorted((left, right), key=lambda size: (self.is_free(size), str(size.data)))
            self.met_size_one |= self.is_free(later) and earlier is ONE
            if self.is_free(later) and earlier is not ONE:
                self._values[later] = earlier
            return later in self._values
        if not self._equate(left, right):
            self._put_off.append((left, right))
            return any(map(self.is_free, self.value_of(left - right).free))
        return True

    def finish(self) -> bool:
        """Whether all that was put off fits."""
        pairs, self._put_off = self._put_off, []
        return self._solve(pairs)

    def fit(self, terms: Sequence[Term]) -> bool:
        """Whether everything fits in these terms, with each index running over all that it can reach."""
        return self._solve([(left, right) for _, left, right in _needs(terms, with_ranges=True)])

    def _solve(self, pairs: list[Pair]) -> bool:
        while pairs:
            still_open = self._equate_all(pairs)
            if len(still_open) == len(pairs):
                # Sums and products, as in blocks and Kronecker products, are matched part by part.
                parts = next(filter(None, (self._matching_parts(*pair) for pair in pairs)), None)
                solved = len(self._values)
                if parts is None or self._equate_all(parts) or len(self._values) == solved:
                    return False
            pairs = still_open
        return True

    def _equate_all(self, pairs: list[Pair]) -> list[Pair]:
        """Returns those that stay unequal."""
        return [pair for pair in pairs if not self._equate(*pair)]

    def _equate(self, left: Term, right: Term) -> bool:
        """Solve for the latest unknown whose value would be a size whatever the others are."""
        gap = self.value_of(left - right)
        if gap is ZERO:
            return True
        for unknown in sorted(gap.free & self._is_unknown, key=lambda size: size.data, reverse=True):
            slope = size_polynomial(gap).get((unknown,), 0)
            if abs(slope) != 1:
                continue
            value = canonical(unknown - slope * gap)
            coefficients = size_polynomial(value).values()
            if value is ONE:
                self.met_size_one = True
            elif unknown not in value.free and min(coefficients, default=0) > 0:
                self._values[unknown] = value
                return True
        return False

    def _matching_parts(self, left: Term, right: Term) -> list[Pair]:
        first, second = self._parts(left), self._parts(right)
        if len(first) == len(second) > 1 and self.value_of(left) is not self.value_of(right):
            return list(zip(first, second, strict=True))
        return []

    def _parts(self, size: Term) -> list[Term]:
        size = self._followed(size)
        return [part for arg in size.args for part in self._parts(arg)] if size.op in ("add", "mul") else [size]


def first_misfit(terms: Sequence[Term]) -> Misfit | None:
    """The innermost part whose sizes are not equal as they are written."""
    needs = _needs(terms, with_ranges=False)
    return next((Misfit(part, left, right) for part, left, right in needs if not same_size(left, right)), None)


def own_needs(term: Term, with_ranges: bool = False) -> list[Pair]:
    """The pairs of sizes that the outermost operation needs equal."""
    op = OPS[term.op]
    pairs = op.fits(*term.args) if op.fits else []
    if op.shape is None and op.fits is None and op.define and not op.lowered:
        return [(left, right) for _, left, right in _needs([unfold(term)], with_ranges)]
    return pairs


def _needs(terms: Sequence[Term], with_ranges: bool) -> Iterator[tuple[Term, Term, Term]]:
    """Each part with two sizes that it needs equal. `with_ranges` makes each index run over all that it can reach."""
    bounds = []
    for part in subterms(*terms):
        if (op := OPS[part.op]).sort == "binder":
            continue
        yield from ((part, left, right) for left, right in own_needs(part, with_ranges))
        if op.requires and with_ranges:
            bounds += [(part, *need.args) for need in op.requires(*part.args) if need.op == "le"]
    for part, position, end in bounds:
        if part.op in ("member", "nth_random", "upto") and part.args[0].op in ("sequence", "random_sequence"):
            yield from ((part, last, end) for last in _horizons(position) if end is part.args[0].args[0])
        elif position.op == "index" and end.op != "index":
            yield part, position.args[1], end


def _horizons(position: Term) -> list[Term]:
    """The size that a position in a sequence runs to: T for `T`, and for `t + 1` with t up to `T - 1`."""
    reach = [symbol.args[1] for symbol in position.free if symbol.op == "index"] or [position]
    return [atoms[0] for size in reach for atoms in size_polynomial(size) if len(atoms) == 1]
