"""Meeting hypotheses by changing a fixed symbol that nothing has used: `mu` becomes the mean, and `G` the bound."""

from __future__ import annotations

from collections.abc import Iterable

from proofcheck.core.meaning.entrywise import maximum, minimum
from proofcheck.core.signature import is_scalar, shape
from proofcheck.core.symbols import var
from proofcheck.core.terms import Term, free_symbols, rewrite
from proofcheck.search.hypotheses.isolation import isolate
from proofcheck.search.hypotheses.plans import Planner
from proofcheck.search.large.definitions import solutions
from proofcheck.search.outcomes.plans import DistributionPlan
from proofcheck.semantics.goal import speaks_of_chance
from proofcheck.semantics.models.model import is_parameter
from proofcheck.semantics.outcomes.reach import varies

_SHARE_TIGHT = 0.8
"""Of the plans, those in which a bound is as low as it can be."""


class Constants:
    def __init__(self, plan: DistributionPlan, names: Iterable[str]) -> None:
        self.plan = plan
        self.names = {name for name in names if not is_parameter(name)}
        self._is_tight = plan.happens(_SHARE_TIGHT)
        self._moved: set[Term] = set()

    def unread(self, term: Term) -> set[Term]:
        return {symbol for symbol in term.free if symbol.op == "var" and symbol.data in self.names - self.plan.read}

    def can_meet(self, atom: Term) -> bool:
        """By its look: whether one side is fixed, and has a symbol that only it mentions."""
        if atom.op not in ("eq", "le", "lt"):
            return bool(self.unread(atom))
        if atom.op == "eq":
            return not varies(atom) and bool(self._definitions(atom))
        return any(self.unread(side) - other.free for side, other in (atom.args, atom.args[::-1]))

    def _definitions(self, atom: Term) -> list[tuple[Term, Term]]:
        unread = self.unread(atom)
        pairs = [pair for a, b in (atom.args, atom.args[::-1]) for pair in solutions(a, b, unread.__contains__)]
        return [(symbol, value) for symbol, value in pairs if symbol not in value.free]

    def define(self, atom: Term) -> None:
        """For an equation that it `can_meet`."""
        symbol, value = self.plan.one_of(self._definitions(atom))
        self.plan.assign([(symbol, value)])
        self.plan.read.add(symbol.data)

    def meet(self, atoms: list[Term]) -> None:
        """What it cannot meet is left to luck."""
        for atom in sorted(atoms, key=lambda atom: atom.op != "eq"):
            if atom.op == "eq" and self.can_meet(atom):
                self.define(atom)
            elif atom.op in ("le", "lt"):
                self._bound(atom)
            elif not varies(atom) and self.unread(atom):
                self._by_planner(atom)

    def _bound(self, atom: Term) -> None:
        low, high = atom.args
        moves = [(high, low, True), (low, high, False)]
        for side, other, rises in sorted(moves, key=lambda move: (speaks_of_chance(move[0]), move[0].op != "var")):
            is_plain = side.op == "var" and atom.op == "le"
            edge = other if is_plain else Planner.just_inside(other, is_below=not rises)
            for symbol, value in isolate(side, edge, self.unread(side) - other.free, self.plan.rng)[:1]:
                if varies(value) and not is_scalar(value):
                    continue
                value = self.plan.extreme(value, highest=rises)
                # One symbol may bound many terms, so after the first it only gives way.
                if is_scalar(value) and (symbol in self._moved or not self._is_tight or side.op == "add"):
                    value = (maximum if rises else minimum)(symbol, value)
                was_read = set(self.plan.read)
                self.plan.assign([(symbol, value)])
                self.plan.read = was_read | (self.plan.read - {each.data for each in side.free})
                self._moved.add(symbol)
                return

    def _by_planner(self, atom: Term) -> None:
        """The ordinary one, to which the expectations are constants."""
        inside = {symbol for part in _expectations(atom) for symbol in free_symbols(part)}
        means = {part: var(self.plan.kept(part).data, *shape(part)) for part in _expectations(atom)}
        changeable = {symbol.data for symbol in self.unread(atom) - inside}
        found = Planner(changeable, self.plan.rng)([rewrite(atom, lambda part: means.get(part, part))])
        extras = {name: self.plan.draw(*sides) for name, sides in found.extras.items()}
        for step in found.steps:
            renamed = [
                [rewrite(part, lambda s: extras.get(s.data, s) if s.op == "var" else s) for part in u] for u in step
            ]
            self.plan.assign([(symbol, value) for symbol, value in renamed])


def _expectations(term: Term) -> list[Term]:
    """The outermost."""
    return [term] if term.op == "expectation" else [part for arg in term.args for part in _expectations(arg)]
