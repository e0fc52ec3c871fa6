"""The hypotheses at given sizes, sorted by what they ask of each random slot.

The slots are built one after another. A hypothesis is met when the last slot that it depends on is built.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from numpy.random import Generator

from proofcheck.core.meaning.expectation import degree
from proofcheck.core.signature import shape
from proofcheck.core.symbols import OUTCOME, is_random, var
from proofcheck.core.terms import Term, memoised, rewrite, subterms
from proofcheck.search.hypotheses.forms import atoms
from proofcheck.search.large.definitions import solutions
from proofcheck.search.outcomes.plans import name_of, slot_term
from proofcheck.semantics.goal import speaks_of_chance
from proofcheck.semantics.outcomes.layout import slots_of_source
from proofcheck.semantics.outcomes.quantified import quantifies_over_chance
from proofcheck.semantics.outcomes.reach import varies

_INDEPENDENCE = ("independent", "independent_members", "iid")


@memoised
def with_slots(grounded: Term) -> Term:
    """With a symbol for each member, and one outcome throughout."""

    def rule(part: Term) -> Term:
        if part.op == "drawn" and all(symbol.op != "index" for symbol in part.free):
            return slot_term(slots_of_source(part.args[0], {})[0], shape(part))
        return OUTCOME if part.op == "outcome" else part

    return rewrite(grounded, rule)


@memoised
def slots_in(term: Term) -> frozenset[str]:
    """Those that it draws, conditions on or calls independent."""
    if is_random(term) or term.op in ("nth_random", "upto"):
        is_written_out = not any(symbol.op in ("index", "dim") for symbol in term.free)
        return frozenset(slots_of_source(term, {}) if is_written_out else ())
    return frozenset().union(*map(slots_in, term.args)) if speaks_of_chance(term) else frozenset()


@memoised
def has_expectation(term: Term) -> bool:
    return term.op == "expectation" or any([has_expectation(arg) for arg in term.args])


def replaced(term: Term, parts: Mapping[Term, Term]) -> Term:
    """Also under an expectation."""
    return rewrite(term, lambda part: parts.get(part, part))


def as_symbol(slot: Term) -> Term:
    return var(name_of(slot), *shape(slot))


@memoised
def with_symbols(term: Term) -> Term:
    """As if the slots were fixed, for the tools that know nothing of chance."""
    return rewrite(term, lambda part: as_symbol(part) if part.op == "drawn" else part)


@memoised
def _without_expectations(term: Term) -> Term:
    return rewrite(with_symbols(term), lambda part: part.args[0].args[1] if part.op == "expectation" else part)


def degree_in(term: Term, slot: Term) -> int | None:
    """As a polynomial in the slot's values, if it is one."""
    return degree(_without_expectations(term), as_symbol(slot))


def position(slot: str) -> int:
    """Of a member; -1 for any other."""
    return int(slot[slot.rindex("[") + 1 : -1]) if slot.endswith("]") and "[" in slot else -1


class Demands:
    """One random way through the alternatives of the statements."""

    def __init__(self, statements: list[Term], slots: Mapping[str, Term], rng: Generator) -> None:
        self.slots, self.rng = slots, rng
        simple = [atom for each in statements for atom in self._atoms(each)]
        simple = [atom for atom in dict.fromkeys(simple) if slots_in(atom) <= slots.keys()]
        # What is said of all matrices is left to luck, and to the evolution.
        simple = [atom for atom in simple if not any(map(quantifies_over_chance, subterms(atom)))]
        self.fixed = [atom for atom in simple if not speaks_of_chance(atom)]
        self.groups = [self._groups(atom) for atom in simple if atom.op in _INDEPENDENCE]
        """For each hypothesis of independence, the slots of each of its sources."""
        self.alike = [slots_of_source(atom.args[0], {}) for atom in simple if atom.op == "iid"]
        self.others = [atom for atom in simple if speaks_of_chance(atom) and atom.op not in _INDEPENDENCE]
        self.definitions: dict[str, Term] = {}

    def _atoms(self, statement: Term) -> list[Term]:
        """Each outcome may take its own way through the alternatives."""
        return [statement] if statement.op == "or" and varies(statement) else atoms(statement, self.rng)

    @staticmethod
    def _groups(atom: Term) -> list[list[str]]:
        if atom.op == "independent":
            return [slots_of_source(source, {}) for source in atom.args]
        return [[slot] for slot in slots_of_source(atom.args[0], {})]

    # Definitions.

    def take_definitions(self, undefinable: set[str]) -> None:
        """An equation defines its latest member; or else a slot that has no law to meet, and is one of its sides."""
        with_a_law = {slot for groups in self.groups for group in groups for slot in group}
        with_a_law |= {slot for atom in self.others if has_expectation(atom) for slot in slots_in(atom)}
        equations = [atom for atom in self.others if atom.op == "eq" and varies(atom) and not self._is_a_moment(atom)]
        for atom in sorted(equations, key=lambda atom: -len(slots_in(atom))):
            options = [
                ((position(name), target in atom.args, name not in with_a_law, self.rng.random()), name, value)
                for side, other in (atom.args, atom.args[::-1])
                for target, value in solutions(side, other, lambda part: part.op == "drawn")
                if (name := name_of(target)) not in undefinable and name not in self.definitions
                if name not in self.behind(slots_in(value), all_the_way=True)
            ]
            if options:
                _, name, value = max(options, key=lambda option: option[0])
                self.definitions[name] = value
                self.others.remove(atom)

    def _is_a_moment(self, atom: Term) -> bool:
        """Whether each slot outside its expectations is behind one inside, as in `Expect(y, given=[x]) == x`."""
        inside = frozenset[str]().union(*[slots_in(part) for part in subterms(atom) if part.op == "expectation"])
        latest = max(map(position, inside), default=-1)
        return all(slot in inside or 0 <= position(slot) < latest for slot in slots_in(atom))

    def behind(self, slots: Iterable[str], all_the_way: bool = False) -> set[str]:
        """The slots without a definition that these depend on; or all that they do, with themselves."""
        seen: set[str] = set()
        waiting = list(slots)
        while waiting:
            if (slot := waiting.pop()) not in seen:
                seen.add(slot)
                waiting += slots_in(self.definitions[slot]) if slot in self.definitions else ()
        return seen if all_the_way else seen - self.definitions.keys()

    def opened(self, atom: Term, built: Iterable[str]) -> Term:
        """With the definitions of the slots that are not built yet written in."""
        waiting = {name: value for name, value in self.definitions.items() if name not in built}
        while parts := {self.slots[name]: waiting[name] for name in _drawn_in(atom) if name in waiting}:
            atom = replaced(atom, parts)
        return atom

    # Independence and order.

    def strangers(self) -> dict[str, set[str]]:
        """For each slot without a definition, those that it must share no die with."""
        found: dict[str, set[str]] = defaultdict(set)
        for groups in self.groups:
            sources = [self.behind(group) for group in groups]
            everyone = set[str]().union(*sources)
            for source in sources:
                for slot in source:
                    found[slot] |= everyone - source
        return found

    def is_only_pairwise(self) -> bool:
        """Whether a slot is independent of two others, each alone, and nothing says more."""
        if any(len(groups) != 2 or len(groups[0]) + len(groups[1]) > 2 for groups in self.groups) or self.alike:
            return False
        return any(len(others) > 1 for others in self.strangers().values())

    def in_order(self, slots: Iterable[str]) -> list[str]:
        """By position, and each after what it is conditioned on."""
        waiting = sorted(slots, key=lambda slot: (position(slot), self.rng.random()))
        awaited: dict[str, set[str]] = defaultdict(set)
        for later, earlier in self._conditioning():
            awaited[later].add(earlier)
        order: list[str] = []
        while waiting:
            left = set(waiting)
            order.append(next((slot for slot in waiting if awaited[slot].isdisjoint(left)), waiting[0]))
            waiting.remove(order[-1])
        return order

    def _conditioning(self) -> Iterator[tuple[str, str]]:
        for atom in self.others:
            for part in _conditionals(atom):
                known = self.behind(slots_in(part.args[1]))
                yield from product(self.behind(slots_in(part.args[0])) - known, known)


@memoised
def _conditionals(term: Term) -> list[Term]:
    return [part for part in subterms(term) if part.op == "expectation" and part.args[1].op == "knowing"]


@memoised
def _drawn_in(term: Term) -> list[str]:
    return [name_of(part) for part in subterms(term) if part.op == "drawn" and part.args[0].op == "random"]
