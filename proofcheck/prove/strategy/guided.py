"""Following the author's guidance: the lemmas in `uses` are taken anew at each relation that the claim comes down to.

By then the claim's quantifiers are open and its cases are assumed, so a lemma can match what they name. Its conclusion
can match the next lemma in turn.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from proofcheck.budgets.guided import Guidance
from proofcheck.core.kernel.formulas import all_of, conjuncts, is_negation, le, lt, same
from proofcheck.core.kernel.rules import Context
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.symbols import has_members
from proofcheck.core.terms import Term, fresh, subterms
from proofcheck.language.claims import Citation
from proofcheck.prove.facts import Fact, assumed, both, generalised, refuted
from proofcheck.prove.kinds import is_index
from proofcheck.prove.logic.cases import may_assume_more, open_alternative, split
from proofcheck.prove.logic.quantifiers import by_example
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.lemmas import Lemma, cited_instances, instances_at_any_index, taken_at
from proofcheck.prove.strategy.relations import is_relation, show_relation
from proofcheck.prove.strategy.skeleton import by_skeleton

Show = Callable[[Scope, Term, Effort], Fact | None]
Source = Callable[[Scope, Term], list[Fact]]
"""The instances of one lemma that match a formula, the best first."""
_OPPOSITES = {"le": lt, "lt": le}
_DEAR_SUBJECTS = ({"rank"}, {"sigma", "eigenvalue", "eigenvalues", "singular_values"})


@dataclass
class Guide:
    """It stands in for the function that every goal passes through, and calls that once the lemmas are in."""

    unguided: Show
    sources: Sequence[Source]
    collections: Sequence[Term]
    """Families and chains with some members replaced, at which to take what is assumed of all."""

    @staticmethod
    def of(
        unguided: Show, lemmas: Sequence[Lemma], citations: Sequence[Citation], collections: Sequence[Term]
    ) -> Guide:
        sources: list[Source] = [partial(instances_at_any_index, lemma=lemma) for lemma in lemmas]
        sources += [partial(cited_instances, citation=citation) for citation in citations]
        return Guide(unguided, sources, collections)

    def __call__(self, scope: Scope, formula: Term, effort: Effort) -> Fact | None:
        is_whole = is_relation(formula) or formula.op == "for_all"
        if effort is not Effort.ALL or scope.progress.active or not is_whole:
            return self.unguided(scope, formula, effort)
        if clause_of(formula) and (fact := scope.show(formula)):
            return fact
        scope.known.draw_conclusions(Effort.LOOK)
        self._take_universals(scope)
        if fact := self._drawing(scope, formula, Effort.LOOK) or _by_example(scope, formula):
            return fact
        if formula.op == "for_all":
            return self.unguided(scope, formula, effort)
        if may_assume_more(scope) and (case := open_alternative(scope) or _open_premise(scope)):
            return split(scope, formula, case)
        return (
            self._drawing(scope, formula, Effort.TRY)
            or _by_example(scope, formula)
            or scope.with_share(Guidance.SKELETON, partial(by_skeleton, scope, formula))
            or scope.with_share(Guidance.WITHOUT_SPECTRA, partial(_without_spectra, scope, formula))
            or scope.with_share(Guidance.SHORT_SEARCH, partial(scope.show, formula, Effort.TRY))
            or self.unguided(scope, formula, effort)
        )

    def _drawing(self, scope: Scope, goal: Term, effort: Effort) -> Fact | None:
        return scope.with_share(Guidance.DRAWING, partial(self._by_conclusions, scope, goal, effort))

    def _take_universals(self, scope: Scope) -> None:
        for universal in list(scope.known.universals):
            for value in self.collections if has_members(universal.formula.args[0].args[0]) else ():
                with scope.tentatively():
                    _keep(scope, taken_at(scope, universal, value))

    def _by_conclusions(self, scope: Scope, goal: Term, effort: Effort) -> Fact | None:
        """Draw conclusions, round by round, until a look shows the goal."""
        room = [Guidance.MOST_CONCLUSIONS for _ in self.sources]
        for _ in range(Guidance.ROUNDS):
            before = len(scope.known.given)
            for place, source in enumerate(self.sources):
                instances = source(scope, all_of(goal, *[fact.formula for fact in scope.known.given]))
                for order, instance in enumerate(instances):
                    own = effort if order < Guidance.INSTANCES_SEARCHED else Effort.LOOK
                    if room[place] and (conclusion := _concluded(scope, instance, own)):
                        room[place] -= 1
                        _keep(scope, conclusion)
                if fact := _known(scope, goal):
                    return fact
            scope.known.draw_conclusions(Effort.LOOK)
            for implication in list(scope.known.implications):
                if denial := _by_opposite(scope, implication.formula.args[0]):
                    scope.add(implication.applied(denial))
            if fact := _known(scope, goal) or scope.show(goal):
                return fact
            if len(scope.known.given) == before:
                break
        return None


def _keep(scope: Scope, fact: Fact) -> None:
    """Take a fact in, for the inner scopes too."""
    if fact.formula not in scope.known:
        scope.known.given.append(fact)
        scope.known.load()


def _concluded(scope: Scope, instance: Fact, effort: Effort) -> Fact | None:
    """Its conclusion, if the premises show. At all values of an index, they must show at all values."""
    formula = instance.formula
    if formula.op == "for_all" and is_index(formula.args[0].args[0]):
        index = fresh(formula.args[0].args[0], formula, *scope.symbols)
        conclusion = _concluded(scope, instance.at(index), effort)
        whole = conclusion and generalised(index, conclusion)
        return whole and (_known(scope, whole.formula) or whole)
    if formula.op != "implies" or is_negation(formula):
        return instance
    premise, conclusion = formula.args
    if known := _known(scope, conclusion):
        return known
    shown = _premise(scope, premise, effort)
    return shown and instance.applied(shown)


def _premise(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    """As it is known; or else by a look; or else with that effort, once every other part has been looked at."""
    if fact := _known(scope, formula):
        return fact
    if formula.op == "and":
        if any(clause_of(part) and part not in scope.known and not scope.sizes.decide(part) for part in formula.args):
            return None
        facts = []
        for part in formula.args:
            if (fact := _premise(scope, part, effort)) is None:
                return None
            facts.append(fact)
        return both(*facts)
    scope.known.take_universals_at(*scope.unbound_indices(formula))
    fact = scope.show(formula)
    if fact is None and effort > Effort.LOOK and not scope.unbound_indices(formula):
        return scope.with_share(Guidance.PREMISE, partial(scope.show, formula, effort))
    return fact


def _by_opposite(scope: Scope, formula: Term) -> Fact | None:
    """The denial of an inequality, as on the left of an `or`, if a look shows the opposite one."""
    if not is_negation(formula) or formula.args[0].op not in _OPPOSITES or not formula.free <= scope.symbols:
        return None
    denied = formula.args[0]
    opposite = scope.show(_OPPOSITES[denied.op](*reversed(denied.args)))
    return opposite and refuted(denied, opposite.gap + assumed(denied).gap)


def _known(scope: Scope, formula: Term) -> Fact | None:
    """A fact that differs from it in names at most, or one about all indices that does at an index of the formula."""
    if formula in scope.known:
        return scope.known.facts[formula]
    candidates = [fact for fact in scope.known.facts.values() if fact.formula.free == formula.free]
    for index in filter(is_index, formula.free):
        for universal in scope.known.universals:
            binder = universal.formula.args[0]
            if (binder.args[0].op, binder.args[0].args) == (index.op, index.args):
                candidates += universal.at(index).parts()
    for fact in candidates:
        if same(fact.formula, formula, scope.search.meter):
            return fact
    return None


def _by_example(scope: Scope, goal: Term) -> Fact | None:
    """Name what an assumption or a lemma says to exist, once in a scope."""
    stated = [part for fact in scope.known.given for part in conjuncts(fact.formula)]
    existence = [part for part in stated if is_negation(part) and part.args[0].op == "for_all"]
    if not existence or not may_assume_more(scope) or not scope.first_time("named", *existence):
        return None
    return scope.with_share(Guidance.EXAMPLE, partial(by_example, scope, goal))


def _without_spectra(scope: Scope, goal: Term) -> Fact | None:
    """By the direct methods, without what is known of ranks or of spectra, if the goal has none.

    Such facts have mostly done their work as premises of the lemmas, and each brings in many theorems.
    """
    own = {term.op for term in subterms(goal)}
    foreign = {op for subject in _DEAR_SUBJECTS if own.isdisjoint(subject) for op in subject}

    def is_kept(formula: Term) -> bool:
        return all(term.op not in foreign for term in subterms(formula))

    stated = [fact.formula for fact in scope.known.given] + [fact.formula.args[1] for fact in scope.known.implications]
    parts = dict.fromkeys(part for formula in stated for part in conjuncts(formula) if part in scope.known)
    facts = [fact for part in parts if (fact := scope.known.facts[part]).proof.free <= scope.symbols]
    kept = [fact for fact in facts if is_kept(fact.formula)]
    if len(kept) == len(facts):
        return None
    assumptions = [part for whole in scope.context.assumptions for part in conjuncts(whole) if is_kept(part)]
    narrow = Scope(scope.search, Context(assumptions, scope.algebra), scope.symbols, kept, [goal], scope.counters)
    narrow.known.draw_conclusions(Effort.LOOK)
    narrow.progress.active.add(goal)
    return show_relation(narrow, goal, Effort.TRY) or show_relation(narrow, goal, Effort.ALL)


def _open_premise(scope: Scope) -> Term | None:
    """A comparison of two indices, or of two sides, that is left open and under which a lemma says more."""
    for implication in scope.known.implications:
        premise = implication.formula.args[0]
        if not clause_of(premise) or implication.proof.op == "assumed" or not premise.free <= scope.symbols:
            continue
        kinds = {side.op for side in premise.args}
        if (kinds == {"index"} or kinds <= {"dim", "width"}) and scope.sizes.decide(premise) is None:
            return premise
    return None
