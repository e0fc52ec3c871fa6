"""Fixed symbols in the place of random ones, so that the prover for classes and rates can work on one path."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import same
from proofcheck.core.meaning.chance import drawn, nth_random
from proofcheck.core.signature import shape
from proofcheck.core.sizes import canonical
from proofcheck.core.symbols import depth_of
from proofcheck.core.terms import (
    Rejected,
    Term,
    bind,
    instantiate,
    names_in,
    node,
    rewrite,
    substitute,
    subterms,
    unused,
)
from proofcheck.prove.kinds import is_index
from proofcheck.prove.scope import Scope

_FIXED_KINDS = {"random": "var", "random_family": "family", "random_sequence": "sequence"}
_POSITION = node("dim", data="~position")


class StandIns:
    """A random symbol has a fixed one of its shape. An expectation that stays has a symbol too, or a member."""

    def __init__(self, scope: Scope, outcome: Term) -> None:
        self._scope, self._outcome = scope, outcome
        self._names = unused("~r", names_in(*scope.symbols))
        self._symbols: dict[Term, Term] = {}
        self.meanings: dict[Term, Term] = {}
        """For each stand-in, a random symbol; an expectation; or a binder that gives one at each position."""
        self._restored: dict[Term, Term] = {}

    def erased(self, term: Term) -> Term:
        """The term on a path. Raises `Rejected` for an expectation that depends on more than one position."""
        done: dict[Term, Term] = {}

        def visit(part: Term) -> Term:
            if part not in done:
                done[part] = by_form(part)
            return done[part]

        def by_form(part: Term) -> Term:
            if part.op == "expectation":
                return self._for_expectation(part)
            if part.op == "sum" and (symbol := self._known_as(_first_terms(part))):
                low, high = part.args[0].args[0].args
                return node("member", symbol, canonical(high - low + 1))
            if part.op == "as_one":
                return visit(part.args[0])
            if part.op == "drawn":
                source = part.args[0]
                if source.op == "nth_random":
                    return node("member", self._for_symbol(source.args[0]), source.args[1])
                return self._for_symbol(source)
            if part.op in ("outcome", *_FIXED_KINDS):
                raise Rejected("a statement about a distribution says nothing of one path")
            return part.with_args(*map(visit, part.args))

        return visit(term)

    def restored(self, term: Term) -> Term:
        """A term or a proof about stand-ins, about what they stand for at the outcome."""
        if term not in self._restored:
            if term.free.isdisjoint(self.meanings):
                return term
            self._restored[term] = self._by_form(term)
        return self._restored[term]

    def assume(self, assumption: Term, proof: Term) -> None:
        """From now on, restoring puts that proof in the place of the assumption."""
        self._restored[node("assumed", assumption)] = proof

    def is_random(self, term: Term) -> bool:
        """Whether a term about stand-ins depends on the path."""
        return self._outcome in self.restored(term).free

    def name_sum(self, whole: Term, length: Term) -> Term:
        """Let a sequence stand for the sum of its first terms. This is that sum, as a binder over their number."""
        pattern = _first_terms(whole)
        self.meanings[node("sequence", length, *shape(whole), data=next(self._names))] = pattern
        return pattern

    def has_symbol(self, expectation: Term) -> bool:
        return self._known_as(self._pattern(expectation)[0]) is not None

    def _by_form(self, term: Term) -> Term:
        owner = term.args[0] if term.op == "member" else term
        if owner not in self.meanings:
            return term.with_args(*map(self.restored, term.args))
        meaning = self.meanings[owner]
        if meaning.op == "expectation":
            return meaning
        if meaning.op == "bind":
            return instantiate(meaning, term.args[1])
        return drawn(nth_random(meaning, term.args[1]) if term.op == "member" else meaning, self._outcome)

    def _for_symbol(self, symbol: Term) -> Term:
        if symbol not in self._symbols:
            self._symbols[symbol] = node(_FIXED_KINDS[symbol.op], *symbol.args, data=next(self._names))
            self.meanings[self._symbols[symbol]] = symbol
        return self._symbols[symbol]

    def _for_expectation(self, expectation: Term) -> Term:
        pattern, position = self._pattern(expectation)
        if not pattern.free <= self._scope.symbols | {self._outcome}:
            raise Rejected("an expectation depends on a bound symbol")
        symbol = self._known_as(pattern)
        if symbol is None:
            if position is None:
                symbol = node("var", *shape(expectation), data=next(self._names))
            else:
                members = _first_member(expectation).args[0]
                kind = _FIXED_KINDS[members.op]
                symbol = node(kind, depth_of(members), *shape(expectation), data=next(self._names))
            self.meanings[symbol] = pattern
        return symbol if position is None else node("member", symbol, position)

    def _known_as(self, pattern: Term) -> Term | None:
        meter = self._scope.search.meter
        return next((symbol for symbol, meaning in self.meanings.items() if same(meaning, pattern, meter)), None)

    def _pattern(self, expectation: Term) -> tuple[Term, Term | None]:
        """The expectation as a function of its one position, and that position. Without one, itself and None."""
        positions = {part.args[1] for part in subterms(expectation) if part.op == "nth_random"}
        indices = [symbol for symbol in expectation.free if is_index(symbol)]
        if len(positions) == 1 and (position := positions.pop()).free <= expectation.free:
            moved = rewrite(expectation, lambda part: _moved(part, position))
            if not any(map(is_index, moved.free)):
                return bind(_POSITION, moved), position
        if len(indices) == 1 and any(part.op == "nth_random" for part in subterms(expectation)):
            return bind(_POSITION, substitute(expectation, {indices[0]: _POSITION})), indices[0]
        return expectation, None


def _first_terms(whole: Term) -> Term:
    index = whole.args[0].args[0]
    shorter = index.with_args(index.args[0], index.args[0] - 1 + _POSITION)
    return bind(_POSITION, node("sum", bind(shorter, instantiate(whole.args[0], shorter))))


def _moved(part: Term, position: Term) -> Term:
    return part.with_args(part.args[0], _POSITION) if part.op == "nth_random" and part.args[1] is position else part


def _first_member(term: Term) -> Term:
    return next(part for part in subterms(term) if part.op == "nth_random")
