"""The horizon of a claim: terms at other times, and the facts about a few neighbouring steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from proofcheck.budgets.functions import Rates
from proofcheck.core.kernel.formulas import RELATIONS, is_negation
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.terms import (
    ZERO,
    Term,
    free_symbols,
    fresh,
    names_in,
    node,
    number,
    rewrite,
    substitute,
    subterms,
    unused,
)
from proofcheck.prove.facts import Fact
from proofcheck.prove.kinds import is_free_size, is_index
from proofcheck.prove.scope import Effort, Scope

FOLDS = ("sum", "product")


def members(*terms: Term) -> list[Term]:
    """The members of sequences and families that the terms mention, but for those that depend on a bound index."""
    free = frozenset[Term]().union(*[term.free for term in terms])
    return [part for part in subterms(*terms) if part.op == "member" and part.free <= free]


def last_index(fold: Term) -> Term:
    """Where a sum, a product or a largest term ends."""
    return fold.args[0].args[0].args[1]


def mentions(size: Term, symbol: Term) -> bool:
    """Whether the value of a size depends on the symbol. The range of an index does not count."""
    return size is symbol or (not is_index(size) and any(mentions(arg, symbol) for arg in size.args))


def horizon_of(scope: Scope, goal: Term) -> Term | None:
    """The size or the index that says how many steps a goal speaks of; or their number, if it is written out."""
    positions = [canonical(member.args[1]) for member in members(goal)]
    ends = [*positions, *[last_index(part) for part in subterms(goal) if part.op in (*FOLDS, "max")]]
    for part in subterms(*ends):
        if is_size(part) and part in scope.symbols and any(mentions(end, part) for end in ends):
            return part
    last = max([position for position in positions if not position.free], key=lambda end: end.data, default=ZERO)
    return last if last.data >= Rates.FEWEST_STEPS else None


def replaced(term: Term, values: dict[Term, Term]) -> Term:
    """The term with other values for some of its subterms, which mention no bound symbol. Outer ones go first."""
    done = dict(values)

    def visit(part: Term) -> Term:
        if part not in done:
            done[part] = part.with_args(*map(visit, part.args))
        return done[part]

    return visit(term)


def tidied(scope: Scope, term: Term, *sources: Term) -> Term:
    """The normal form of a term, in which the norms that it or the sources have are written as norms."""
    algebra = scope.algebra
    lengths = [part for part in subterms(term, *sources) if part.op == "fro" and part.free <= term.free]
    written = {algebra.tidy(length): length for length in lengths}
    return rewrite(algebra.tidy(term), lambda part: written.get(part, part) if part.op == "sqrt" else part)


def placeholders(scope: Scope, terms: list[Term], *avoid: Term) -> dict[Term, Term]:
    """A new symbol of the same shape for each of the terms."""
    names = unused("~h", names_in(*scope.symbols, *terms, *avoid))
    return {term: node("var", *scope.algebra.shape(term), data=next(names)) for term in terms}


class Timeline:
    """The steps from 0 to a horizon. A term *in time* has the index `now` where the goal has the horizon."""

    def __init__(self, scope: Scope, goal: Term, horizon: Term) -> None:
        self.horizon = horizon
        offsets = [offset_of(member.args[1], horizon) for member in members(goal) if horizon.free]
        self.first = -min([0, *filter(None, offsets)])
        """The first time at which the goal has a meaning: 1 if it mentions `x[T - 1]`."""
        self.now = fresh(node("index", number(self.first), horizon, data="~t"), *scope.symbols)
        self.scope = scope
        scope.known.load()
        self.facts = [part for fact in scope.known.given for part in self._opened(scope, fact)]
        """All that is known: the hypotheses and lemmas, and what has been derived about every step."""
        self.summaries = [part for part in subterms(goal) if _is_summary(part) and part.free <= scope.symbols]
        """Best terms, values at an average, tuned steps. They are about the whole run, so time leaves them alone."""
        self.facts += [scope.theorem("largest", *part.args).part(0) for part in self.summaries if part.op == "max"]

    def in_time(self, term: Term) -> Term:
        """The term with `now` for the horizon. The lengths of sequences and the summaries stay."""
        hidden = placeholders(self.scope, self.summaries, term)
        term = replaced(term, hidden)
        if self.horizon.free:
            kept = {symbol: symbol for symbol in term.free if not is_free_size(symbol)}
            term = substitute(term, kept | {self.horizon: self.now})
        else:
            last = [member for member in members(term) if canonical(member.args[1]) is self.horizon]
            term = replaced(term, {member: member.with_args(member.args[0], self.now) for member in last})
        return replaced(term, {symbol: summary for summary, symbol in hidden.items()})

    def at(self, term: Term, time: Term) -> Term:
        """A term in time, at that time."""
        return substitute(term, {self.now: time})

    def from_start(self, term: Term, start: int = 0) -> Term:
        """A term about the members at the start, as a term in time about the present ones."""
        shift = self.now - start
        first = [member for member in members(term) if canonical(member.args[1]).op == "number"]
        moved = {member: member.with_args(member.args[0], canonical(member.args[1] + shift)) for member in first}
        return replaced(term, moved | {summary: summary for summary in self.summaries})

    def tidy(self, term: Term, *sources: Term) -> Term:
        return tidied(self.scope, term, *sources)

    def around(self, time: Term, *terms: Term, earlier: int = 0) -> Scope:
        """A scope that knows what holds from the first to the last member that the terms have at about that time.

        With `earlier` it reaches so many steps further back. Facts about other steps would only enlarge the search.
        """
        outer = self.scope
        offsets = [offset for member in members(*terms) if (offset := offset_of(member.args[1], time)) is not None]
        window = range(min(offsets, default=0) - earlier, max(offsets, default=0) + 1)
        symbols = outer.symbols | time.free | {self.now}
        # No induction starts inside a scope that has a counter.
        scope = Scope(outer.search, outer.context, symbols, [], list(terms), frozenset({self.now}))
        named = set(members(*terms))

        def is_near(fact: Fact) -> bool:
            return all(each in named or offset_of(each.args[1], time) in window for each in members(fact.formula))

        positions = [canonical(time + offset) for offset in range(window.start - 1, window.stop + 1)]
        # An index of the claim's own, such as that of an entry, is no time but may be quantified as well.
        positions += [index for index in free_symbols(*terms) if is_index(index) and index not in time.free]
        found = [each for fact in self.facts for each in self._instances(scope, fact, positions, is_near)]
        scope.known.given += {fact.formula: fact for fact in found}.values()
        return scope

    def _instances(
        self, scope: Scope, fact: Fact, positions: list[Term], is_near: Callable[[Fact], bool]
    ) -> Iterator[Fact]:
        """The fact; or, if it is about all indices, its instances at those positions. Only near ones count."""
        if not is_about_all_steps(fact):
            yield from [fact] if is_near(fact) else []
            return
        low, high = fact.formula.args[0].args[0].args
        for position in positions:
            if scope.sizes.rising(low, position, high):
                for part in self._opened(self.scope, fact.at(position)):
                    yield from self._instances(scope, part, positions, is_near)

    @staticmethod
    def _opened(scope: Scope, fact: Fact) -> Iterator[Fact]:
        """The parts of a conjunction, each without a premise that is soon shown, such as the hypotheses of a lemma."""
        for part in fact.parts():
            has_premise = part.formula.op == "implies" and not is_negation(part.formula)
            conclusion = _discharged(scope, part) if has_premise else None
            yield from Timeline._opened(scope, conclusion) if conclusion else [part]

    def about_each_step(self) -> Iterator[tuple[Term, Fact]]:
        """The relations that hold for all values of an index, each with that index as a free symbol."""
        for fact in filter(is_about_all_steps, list(self.facts)):
            index = fresh(fact.formula.args[0].args[0], *self.scope.symbols)
            for part in self._opened(self.scope, fact.at(index)):
                if part.formula.op in RELATIONS:
                    yield index, part


def _discharged(scope: Scope, implication: Fact) -> Fact | None:
    """A lemma may have side conditions of its own, as that a root is not zero, which take a short search."""
    search = partial(scope.discharged, implication, Effort.TRY)
    return scope.discharged(implication) or scope.with_share(Rates.PREMISE_SHARE, search)


def is_about_all_steps(fact: Fact) -> bool:
    return fact.formula.op == "for_all" and is_index(fact.formula.args[0].args[0])


def _is_summary(term: Term) -> bool:
    return term.op == "max" or (term.op == "call" and any(part.op == "sum" for part in subterms(*term.args[1:])))


def offset_of(position: Term, time: Term) -> int | None:
    """How many steps after the time a position is, if that is a number."""
    difference = canonical(position - time) if is_size(position) else position
    return int(difference.data) if difference.op == "number" else None
