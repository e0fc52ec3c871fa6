"""The expectations that a claim writes. They suggest which inequalities between moments to take."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import gap
from proofcheck.core.kernel.words import UNIT
from proofcheck.core.meaning.chance import NOTHING
from proofcheck.core.terms import Term, free_symbols, instantiate, substitute
from proofcheck.prove.chance.expansion import value_of
from proofcheck.prove.chance.linear import averaged
from proofcheck.prove.chance.schemas import generalised_over
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral, atoms_in, blurred, kinds_of_atoms
from proofcheck.prove.facts import Fact
from proofcheck.prove.kinds import is_index


class Written:
    def __init__(self, chance: Chance, goal: Term) -> None:
        self.chance, self.goal = chance, goal
        terms = atoms_in(goal, *[fact.formula for fact in chance.facts])
        self.outcome = chance.new_outcome(*terms)
        usable = [term for term in terms if all(_may_stay_free(chance, symbol) for symbol in term.free)]
        sure = [fact.formula for fact in chance.at_outcome(self.outcome) if fact.formula.op in ("le", "lt")]
        sides = [Integral(self.outcome, side, NOTHING) for formula in sure for side in formula.args]
        usable += [side.term for side in sides if side.varies(side.body) and chance.converges(side)]
        self.integrals = self._opened(usable)
        """As they are written, those of the goal first; then the sides of what holds at every outcome."""
        atoms = atoms_in(*[chance.algebra.tidy(value_of(chance, each.term)) for each in self.integrals])
        self.atoms = self._opened(atoms)
        self._present = kinds_of_atoms(chance.algebra, *[each.term for each in self.atoms])
        self.facts: list[Fact] = []
        """The inequalities between moments that have been found."""

    def facts_from(self, source: Source) -> list[Fact]:
        """Take in what the source gives, for all indices and outcomes, and return that."""
        chance, before = self.chance, len(self.facts)
        assumed = [symbol for assumption in chance.scope.context.assumptions for symbol in assumption.free]
        fixed = {symbol for symbol in self.goal.free | chance.scope.symbols if symbol.op != "outcome"}.union(assumed)
        for fact in source(self):
            self.facts.append(generalised_over(fact.formula.free - fixed, fact))
        return self.facts[before:]

    def _opened(self, terms: Iterable[Term]) -> list[Integral]:
        distinct: dict[Term, Integral] = {}
        for term in terms:
            with self.chance.scope.tentatively():
                body = instantiate(term.args[0], self.outcome)
                distinct.setdefault(self.chance.algebra.tidy(term), Integral(self.outcome, body, term.args[1]))
        return list(distinct.values())[: Moments.MOST_WRITTEN]

    def exponents(self, like: Integral) -> list[Term]:
        """Of the exponentials under the same information. Those of any member are taken at the member that it has."""
        symbols = self.chance.scope.symbols

        def indices(term: Term) -> list[Term]:
            return [symbol for symbol in free_symbols(term) if is_index(symbol) and symbol not in symbols]

        found = [each.body.args[0] for each in self.integrals if each.body.op == "exp" and each.known is like.known]
        return [substitute(each, dict(zip(indices(each), indices(like.body), strict=False))) for each in found]

    def is_relevant(self, integral: Integral) -> bool:
        """Whether it converges, and expands into atoms that the claim has, or into plain means."""
        if not self.chance.converges(integral):
            return False
        atoms = atoms_in(self.chance.algebra.tidy(value_of(self.chance, integral.term)))
        return all(blurred(atom.args[0]) in self._present or atom.args[0].args[1].op == "drawn" for atom in atoms)

    def wants(self, integral: Integral) -> int:
        """1 if the goal gains from a larger expectation, -1 if from a smaller one, and 0 if that is not evident."""
        algebra = self.chance.algebra
        if self.goal.op not in ("le", "lt"):
            return 0
        goal, own = (algebra.normal(value_of(self.chance, term)).terms for term in (gap(self.goal), integral.term))
        signs = {goal[monomial] * value > 0 for monomial, value in own.items() if monomial in goal and monomial != UNIT}
        return 0 if len(signs) != 1 else 1 if True in signs else -1

    def mean_of(self, integral: Integral, relation: Fact | None) -> list[Fact]:
        """The relation between the expectations, if there is one at the outcome and they converge."""
        fact = relation and averaged(self.chance, integral, relation)
        return [] if fact is None else [fact]

    def within_share(self, attempt: Callable[[], list[Fact]]) -> list[Fact]:
        return self.chance.scope.with_share(Moments.SHARE_OF_A_FACT, attempt) or []


Source = Callable[[Written], Iterable[Fact]]


def _may_stay_free(chance: Chance, symbol: Term) -> bool:
    """Facts about an expectation are made general in its indices and outcomes, and not in a quantified matrix."""
    return symbol in chance.scope.symbols or symbol.op in ("index", "outcome")
