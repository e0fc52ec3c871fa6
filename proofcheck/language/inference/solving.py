"""Which sizes the operations of some terms need equal, and the most general sizes that make them so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofcheck.core.signature import OPS, unfold
from proofcheck.core.sizes import canonical, same_size, size_polynomial
from proofcheck.core.terms import ONE, ZERO, Term, substitute, subterms
from proofcheck.semantics.shapes import Misfit

Pair = tuple[Term, Term]


class Solution:
    """Values for some of the unknown sizes, in terms of the others. It never sets a size to 1.

    A size of 1 makes nearly anything fit, `det(A) == A` too, and is hardly ever what was meant.
    """

    def __init__(self, terms: Sequence[Term], unknowns: Sequence[Term]) -> None:
        self._unknowns = unknowns
        self._values: dict[Term, Term] = {}
        self.met_size_one = False
        """Whether some pair could have been made equal by a size of 1."""
        self.is_complete = self._solve([(left, right) for _, left, right in _needs(terms, with_ranges=True)])
        self.still_free = [unknown for unknown in unknowns if unknown not in self._values]

    def value_of(self, size: Term) -> Term:
        while not size.free.isdisjoint(self._values):
            size = substitute(size, self._values)
        return canonical(size)

    def _solve(self, pairs: list[Pair]) -> bool:
        while pairs:
            still_open = self._equate_all(pairs)
            if len(still_open) == len(pairs):
                # Sums and products, as in blocks and Kronecker products, are matched part by part.
                parts = next(filter(None, (self._matching_parts(*pair) for pair in pairs)), None)
                if parts is None or self._equate_all(parts):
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
        for unknown in reversed(self._unknowns):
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
        while size in self._values:
            size = self._values[size]
        return [part for arg in size.args for part in self._parts(arg)] if size.op in ("add", "mul") else [size]


def first_misfit(terms: Sequence[Term]) -> Misfit | None:
    """The innermost part whose sizes are not equal as they are written."""
    needs = _needs(terms, with_ranges=False)
    return next((Misfit(part, left, right) for part, left, right in needs if not same_size(left, right)), None)


def _needs(terms: Sequence[Term], with_ranges: bool) -> Iterator[tuple[Term, Term, Term]]:
    """Each part with two sizes that it needs equal. `with_ranges` makes each index run over all that it can reach."""
    bounds = []
    for part in subterms(*terms):
        if (op := OPS[part.op]).sort == "binder":
            continue
        if op.fits:
            yield from ((part, left, right) for left, right in op.fits(*part.args))
        if op.shape is None and op.define and not op.lowered:
            yield from ((part, left, right) for _, left, right in _needs([unfold(part)], with_ranges))
        if op.requires and with_ranges:
            bounds += [(part, *need.args) for need in op.requires(*part.args) if need.op == "le"]
    for part, position, end in bounds:
        if position.op == "index" and end.op != "index":
            yield part, position.args[1], end
