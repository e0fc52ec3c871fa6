"""Terms in which some random slots are formulas in independent normal vectors, with those vectors integrated out.

The normal vectors are independent of the dice too. So an expectation is a Gaussian one, which the operation `expect`
gives in closed form, inside one over the dice.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from proofcheck.core.meaning.algebra import pinv
from proofcheck.core.meaning.arithmetic import eye, hadamard, inner, is_zero, matmul, total, zeros, zeros_like
from proofcheck.core.meaning.calculus import jacobian
from proofcheck.core.meaning.chance import (
    NOTHING,
    drawn,
    expectation,
    independent,
    indicator,
    jointly,
    knowing,
    leaves,
    nth_random,
)
from proofcheck.core.meaning.entrywise import maximum
from proofcheck.core.meaning.expectation import degree, expect
from proofcheck.core.meaning.logic import eq, every, le, not_
from proofcheck.core.meaning.structure import above, block, row_range, vec
from proofcheck.core.printing import text
from proofcheck.core.signature import Unsupported, columns, lower, rows, unfold
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import OUTCOME, depth_of, is_random, kind_of, var
from proofcheck.core.terms import ONE, ZERO, Term, bind, fresh, instantiate, number, substitute, subterms
from proofcheck.ops.sizes import Sizes, size_value
from proofcheck.semantics.models.model import SEPARATOR
from proofcheck.semantics.outcomes.reach import varies

LAWS = ("independent", "independent_members", "iid", "gaussian", "standard_normal", "rademacher")
_FOLDS: dict[str, Callable[[list[Term]], Term]] = {
    "sum": total,
    "for_all": every,
    "product": lambda parts: reduce(lambda low, high: matmul(high, low), parts),
    "max": lambda parts: reduce(maximum, parts),
}
_JUMPS = frozenset({"sign", "rank", "indicator", "pinv"})


class Normal(NamedTuple):
    symbol: Term
    """A column."""
    mean: Term
    cov: Term

    @property
    def centred(self) -> Term:
        return self.symbol if is_zero(self.mean) else self.symbol - self.mean

    @property
    def seed(self) -> Term:
        """Any column. It picks the `point`."""
        return var(f"{self.symbol.data}{SEPARATOR}seed", *self.symbol.args)

    @property
    def point(self) -> Term:
        """Any point of its support."""
        return self.mean + self.cov @ self.seed


def as_column(term: Term) -> Term:
    return term if columns(term) is ONE else vec(term)


def members_of(source: Term, sizes: Sizes) -> list[Term]:
    """Symbols and members at numbered positions."""
    if source.op == "jointly":
        return [each for leaf in leaves(source) for each in members_of(leaf, sizes)]
    if source.op in ("random", "nth_random"):
        return [source if source.op == "random" else nth_random(source.args[0], size_value(source.args[1], sizes))]
    family, last = source.args if source.op == "upto" else (source, depth_of(source))
    return [nth_random(family, k) for k in range(kind_of(family).first, size_value(last, sizes) + 1)]


def unrolled(term: Term, sizes: Sizes) -> Term:
    """With each fold over random members written out, and their positions as numbers."""
    if not any(is_random(symbol) and symbol.op != "random" for symbol in term.free):
        return term
    if term.op == "nth_random":
        return members_of(term, sizes)[0]
    if term.args and term.args[0].op == "bind" and (index := term.args[0].args[0]).op == "index":
        if term.op not in _FOLDS:
            return unrolled(lower(unfold(term)), sizes)
        low, high = (size_value(end, sizes) for end in index.args)
        parts = [unrolled(instantiate(term.args[0], number(k)), sizes) for k in range(low, high + 1)]
        empty = le(0, 0) if term.op == "for_all" else eye(rows(term)) if term.op == "product" else zeros_like(term)
        return _FOLDS[term.op](parts) if parts else empty
    return term if is_random(term) else term.with_args(*[unrolled(arg, sizes) for arg in term.args])


class Integrator:
    """`formulas` gives some slots their values, in the normal vectors and in the other slots at `OUTCOME`."""

    def __init__(self, normals: list[Normal], formulas: dict[Term, Term], sizes: Sizes) -> None:
        self.normals, self.formulas, self.sizes = normals, formulas, sizes
        self._done: dict[Term, Term] = {}
        self._slots: dict[Term, list[Term]] = {}

    def thrown(self, normal: Normal, outcome: Term) -> Term:
        """Its symbol for its value at that outcome."""
        symbol = normal.symbol
        return symbol if outcome is OUTCOME else var(f"{symbol.data} at {outcome.data}", *symbol.args)

    def among(self, *terms: Term, outcome: Term = OUTCOME) -> list[Normal]:
        return [normal for normal in self.normals if any(self.thrown(normal, outcome) in term.free for term in terms)]

    def __call__(self, term: Term) -> Term:
        """For an unrolled term. The normal vectors at its free outcomes are left as symbols."""
        if self.formulas.keys().isdisjoint(self.slots_in(term)):
            return term
        if term not in self._done:
            self._done[term] = self._translated(term)
        return self._done[term]

    def slots_in(self, term: Term) -> list[Term]:
        """Those that it draws, conditions on or calls independent."""
        if term not in self._slots:
            is_source = term.op in ("nth_random", "upto") or is_random(term)
            inner = [slot for arg in term.args if not is_source for slot in self.slots_in(arg)]
            self._slots[term] = members_of(term, self.sizes) if is_source else list(dict.fromkeys(inner))
        return self._slots[term]

    def _translated(self, term: Term) -> Term:
        if term.op == "drawn":
            return self._value(*term.args)
        if term.op == "expectation":
            outcome, body = term.args[0].args
            return self._expectation(outcome, body, term.args[1])
        if term.op in LAWS:
            return self._law(term)
        return term.with_args(*map(self, term.args))

    def _value(self, slot: Term, outcome: Term = OUTCOME) -> Term:
        if slot not in self.formulas:
            return drawn(slot, outcome)
        moved = {normal.symbol: self.thrown(normal, outcome) for normal in self.normals} | {OUTCOME: outcome}
        return substitute(self(self.formulas[slot]), moved)

    # Expectations.

    def _expectation(self, outcome: Term, body: Term, known: Term) -> Term:
        sources = [slot for source in known.args[1:] for slot in members_of(source, self.sizes)]
        finite = [slot for slot in sources if slot not in self.formulas]
        seen = [self._value(slot, outcome) for slot in sources if slot in self.formulas]
        if any(part.op == "drawn" and part.args[0] not in finite for part in subterms(*seen)):
            raise Unsupported(f"no exact value is known for an expectation given {text(known)}, a mixture of normals")
        seen = [value for value in seen if self.among(value, outcome=outcome)]
        averaged = self._integrated(self(body), outcome, seen, known.args[0] if known.args else outcome)
        if outcome not in averaged.free:
            return averaged
        return expectation(bind(outcome, averaged), knowing(known.args[0], *finite) if finite else NOTHING)

    def _integrated(
        self, body: Term, outcome: Term = OUTCOME, seen: list[Term] | None = None, at: Term = OUTCOME
    ) -> Term:
        """Over the normal vectors at that outcome, given that the `seen` terms are what they are at the other."""
        revealed, seen = self._revealed(seen or [], outcome)
        held = {self.thrown(normal, outcome): self.thrown(normal, at) for normal in revealed}
        normals = [normal for normal in self.among(body, *seen, outcome=outcome) if normal not in revealed]
        if not [normal for normal in self.among(body, outcome=outcome) if normal not in revealed]:
            return substitute(body, held)
        whole, parts = self._stacked(normals, outcome, body, *seen)
        mean, cov = whole.mean, whole.cov
        if seen:
            observed = substitute(_above(map(as_column, seen)), parts)
            if degree(observed, whole.symbol) != 1:
                raise Unsupported("no exact value is known for an expectation given a normal that is not linear")
            slope = lower(jacobian(observed, whole.symbol))
            slope = substitute(slope, {whole.symbol: mean})
            gain = cov @ slope.T @ pinv(slope @ cov @ slope.T) @ slope
            there = _above(self.thrown(normal, at) for normal in normals)
            mean, cov = mean + gain @ (there - mean), cov - gain @ cov
        try:
            return substitute(lower(expect(bind(whole.symbol, substitute(body, parts)), mean, cov)), held)
        except Unsupported as error:  # The reader knows the vector without the primes that made its name fresh.
            raise Unsupported(str(error).replace(whole.symbol.data, whole.symbol.data.rstrip("'"))) from error

    def _revealed(self, seen: list[Term], outcome: Term) -> tuple[list[Normal], list[Term]]:
        """The normal vectors that are seen as they are, and the terms that say something of the others."""
        revealed = [normal for normal in self.normals if self.thrown(normal, outcome) in map(_symbol_behind, seen)]
        return revealed, [value for value in seen if not set(self.among(value, outcome=outcome)) <= set(revealed)]

    def _stacked(self, normals: list[Normal], outcome: Term, *others: Term) -> tuple[Normal, dict[Term, Term]]:
        """One normal vector, and each of these as a part of it."""
        heights = [rows(normal.symbol) for normal in normals]
        name = " and ".join(normal.symbol.data for normal in normals)
        whole = fresh(var(name, canonical(total(heights)), ONE), *others, *[normal.symbol for normal in self.normals])
        if len(normals) == 1:
            return normals[0]._replace(symbol=whole), {self.thrown(normals[0], outcome): whole}
        ends = [canonical(total([ZERO, *heights[: k + 1]])) for k in range(len(normals))]
        parts = [row_range(whole, canonical(end - height + 1), end) for end, height in zip(ends, heights, strict=True)]
        lines = [[a.cov if a is b else zeros(rows(a.symbol), rows(b.symbol)) for b in normals] for a in normals]
        stacked = Normal(whole, _above(normal.mean for normal in normals), block(*lines))
        return stacked, {self.thrown(normal, outcome): part for normal, part in zip(normals, parts, strict=True)}

    def mean(self, value: Term) -> Term:
        """Of a translated term, over the normal vectors and the dice."""
        averaged = self._integrated(value)
        return expectation(bind(OUTCOME, averaged), NOTHING) if varies(averaged) else averaged

    def covariance(self, first: Term, second: Term, over_dice: bool = True) -> Term:
        mean = self.mean if over_dice else self._integrated
        first, second = as_column(first), as_column(second)
        return mean((first - mean(first)) @ (second - mean(second)).T)

    # Statements.

    def almost_surely(self, statement: Term) -> Term:
        """The same as a translated statement, without a normal vector left in it."""
        if not self.among(statement):
            return statement
        if statement.op == "and":
            return every(map(self.almost_surely, statement.args))
        if statement.op == "eq":
            gap = statement.args[0] - statement.args[1]
            return eq(self.mean(inner(gap, gap)), 0)
        return eq(self.mean(indicator(not_(statement))), 0)

    def at_any_value(self, statement: Term) -> Term | None:
        """For a translated statement that fails on an open set if at all: it, at any point of each support."""
        if statement.op not in ("eq", "le", "ge") or any(
            part.op in _JUMPS and self.among(part) for part in subterms(statement)
        ):
            return None
        return substitute(statement, {normal.symbol: normal.point for normal in self.among(statement)})

    def _law(self, term: Term) -> Term:
        """An equivalent statement."""
        if term.op in ("gaussian", "standard_normal"):
            value = as_column(self(instantiate(term.args[0], OUTCOME)))
            mean, cov = map(self, term.args[1:]) if term.args[1:] else (zeros_like(value), eye(rows(value)))
            self._require_affine(value, term)
            # A finite mixture of normals is normal only if all its parts are the same.
            same = every([eq(self._integrated(value), mean), eq(self.covariance(value, value, over_dice=False), cov)])
            return eq(self.mean(indicator(same)), 1) if varies(same) else same
        if term.op == "rademacher":
            raise Unsupported(f"whether {text(term)} holds is not settled beside Gaussian symbols")
        groups = self.groups(term)
        values = [[self._value(slot) for slot in group if slot in self.formulas] for group in groups]
        for value in (value for group in values for value in group):
            self._require_affine(value, term, or_a_mixture=False)
        normal = [_above(map(as_column, group)) for group in values if group]
        parts = [
            self._uncorrelated(*pair)
            for pair in combinations(normal, 2)
            if set(self.among(pair[0])) & set(self.among(pair[1]))
        ]
        parts += _independent([[slot for slot in group if slot not in self.formulas] for group in groups])
        if term.op == "iid":
            if len(normal) < len(groups):
                raise Unsupported(f"whether {text(term)} holds is not settled where only some members are Gaussian")
            moments = [(self.mean(value), self.covariance(value, value)) for value in normal]
            parts += [eq(a, b) for other in moments[1:] for a, b in zip(moments[0], other, strict=True) if a is not b]
        return every(parts or [le(0, 0)])

    def groups(self, term: Term) -> list[list[Term]]:
        """The slots of each source that a statement calls independent."""
        if term.op == "independent":
            return [members_of(source, self.sizes) for source in term.args]
        return [[slot] for slot in members_of(term.args[0], self.sizes)]

    def _require_affine(self, value: Term, law: Term, or_a_mixture: bool = True) -> None:
        normals = self.among(value)
        whole, parts = self._stacked(normals, OUTCOME, value) if normals else (None, {})
        if (whole and degree(substitute(value, parts), whole.symbol) != 1) or (varies(value) and not or_a_mixture):
            raise Unsupported(f"whether {text(law)} holds is settled only for what is linear in Gaussian symbols")

    def _uncorrelated(self, first: Term, second: Term) -> Term:
        covariance = self.covariance(first, second)
        return eq(covariance, zeros_like(covariance))

    def sufficient_for_independence(self, term: Term) -> Term:
        """That the sources share no normal vector, and that the slots behind them are independent."""
        values = [[self._value(slot) for slot in group] for group in self.groups(term)]
        shared = [normal for group in values for normal in self.among(*group)]
        if term.op == "iid" or len(set(shared)) < len(shared):
            return self(term)
        behind = [[part.args[0] for part in subterms(*group) if part.op == "drawn"] for group in values]
        return every(_independent(behind) or [le(0, 0)])

    def necessary_for(self, term: Term) -> Term:
        """The first moments that a law gives."""
        if term.op in ("gaussian", "standard_normal", "rademacher"):
            value = as_column(self(instantiate(term.args[0], OUTCOME)))
            mean, cov = map(self, term.args[1:]) if term.args[1:] else (zeros_like(value), eye(rows(value)))
            squares = hadamard(value - mean, value - mean)
            fourth = (1 if term.op == "rademacher" else 3) * hadamard(self.mean(squares), self.mean(squares))
            wanted = [(self.mean(value), mean), (self.covariance(value, value), cov)]
            return every([eq(*pair) for pair in [*wanted, (self.mean(hadamard(squares, squares)), fourth)]])
        values = [_above(as_column(self._value(slot)) for slot in group) for group in self.groups(term) if group]
        powers = [above(value, hadamard(value, value)) for value in values]
        return every([self._uncorrelated(*pair) for pair in combinations(powers, 2)] or [le(0, 0)])


def _symbol_behind(value: Term) -> Term:
    return value.args[0] if value.op == "unvec" else value


def _above(parts: Iterable[Term]) -> Term:
    first, *others = parts
    return above(first, *others) if others else first


def _independent(groups: list[list[Term]]) -> list[Term]:
    sources = [group[0] if len(group) == 1 else jointly(*group) for group in groups if group]
    return [independent(*sources)] if len(sources) > 1 else []
