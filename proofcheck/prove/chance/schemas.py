"""Facts with their quantifiers and premises taken off, so that they can be taken wherever they match a term."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice, product
from typing import NamedTuple

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import is_negation
from proofcheck.core.kernel.normal import Algebra
from proofcheck.core.terms import Term, fingerprint, instantiate, node, subterms
from proofcheck.prove.chance.terms import INDEXED, indexed_parts, random_symbols
from proofcheck.prove.facts import Fact, generalised
from proofcheck.prove.kinds import is_index

Step = Term | int | None
"""A quantified symbol, the place of a part of a conjunction, or None for a premise."""


class Schema(NamedTuple):
    """The body holds at all values of the symbols that meet the premises."""

    fact: Fact
    path: tuple[Step, ...]
    body: Term

    @property
    def symbols(self) -> list[Term]:
        return [step for step in self.path if isinstance(step, Term)]

    def quantifies(self, kind: str) -> bool:
        return any(symbol.op == kind for symbol in self.symbols)

    def at(self, algebra: Algebra, values: Mapping[Term, Term], show: Callable[[Term], Fact | None]) -> Fact | None:
        """The body at these values, if they are in range and the premises can be shown."""
        fact = self.fact
        for step in self.path:
            if isinstance(step, int):
                fact = fact.part(step)
            elif step is not None:
                if not algebra.may_stand_for(fact.formula.args[0].args[0], values[step]):
                    return None
                fact = fact.at(values[step])
            elif premise := show(fact.formula.args[0]):
                fact = fact.applied(premise)
            else:
                return None
        return fact

    def matches(self, algebra: Algebra, term: Term, by_kind: Mapping[str, Term]) -> Iterator[dict[Term, Term]]:
        """Values at which the body has members that the term has. A symbol that is no index gets that of its kind."""
        choices = [
            self._positions(algebra, symbol, term) if is_index(symbol) else [by_kind[symbol.op]]
            for symbol in self.symbols
            if is_index(symbol) or symbol.op in by_kind
        ]
        if len(choices) == len(self.symbols):
            for values in islice(product(*choices), Moments.MOST_MATCHES):
                yield dict(zip(self.symbols, values, strict=True))

    def _positions(self, algebra: Algebra, index: Term, term: Term) -> list[Term]:
        own = [part for part in subterms(self.body) if part.op in INDEXED and index in part.args[1].free]
        if not own:
            return _entry_positions(term) or [index.args[0]]
        found = [
            algebra.sizes.canonical(other.args[1] - (part.args[1] - index))
            for part in own
            for other in indexed_parts(term)
            if other.args[0] is part.args[0] and other.op == part.op
        ]
        return [position for position in dict.fromkeys(found) if position.free.isdisjoint(self.symbols)]


def match_key(term: Term) -> tuple[frozenset[Term], ...]:
    """Terms with one key have the same matches."""
    return random_symbols(term), frozenset(indexed_parts(term)), frozenset(_entry_positions(term))


def _entry_positions(term: Term) -> list[Term]:
    """Its free indices, and the places of the entries that it takes."""
    places = [part.args[1] for part in subterms(term) if part.op == "unit" and part.free <= term.free]
    return list(dict.fromkeys([*sorted(filter(is_index, term.free), key=fingerprint), *places]))


def schemas_of(fact: Fact) -> Iterator[Schema]:
    """One for each part of the fact that is no conjunction, implication or universal statement."""

    def visit(formula: Term, path: tuple[Step, ...]) -> Iterator[Schema]:
        if formula.op == "and":
            for place, part in enumerate(formula.args):
                yield from visit(part, (*path, place))
        elif formula.op == "for_all":
            bound = formula.args[0].args[0]
            symbol = node(bound.op, *bound.args, data=f"?{len(path)}")
            yield from visit(instantiate(formula.args[0], symbol), (*path, symbol))
        elif formula.op == "implies" and not is_negation(formula):
            yield from visit(formula.args[1], (*path, None))
        else:
            yield Schema(fact, path, formula)

    return visit(fact.formula, ())


def generalised_over(symbols: Iterable[Term], fact: Fact) -> Fact:
    """For all values of these indices and outcomes. Outcomes go outermost, as in a hypothesis."""
    for symbol in sorted(symbols, key=lambda symbol: (symbol.op == "outcome", -len(symbol.free), symbol.data)):
        fact = generalised(symbol, fact)
    return fact
