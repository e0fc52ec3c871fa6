"""Following the author's guidance: the lemmas in `uses` are taken anew at each relation that the claim comes down to.

By then the claim's quantifiers are open and its cases are assumed, so a lemma can match what they name. Its conclusion
can match the next lemma in turn.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from proofcheck.budgets.guided import Guidance
from proofcheck.core.kernel.formulas import all_of, conjuncts, gap, is_negation, le, lt
from proofcheck.core.kernel.rules import Context
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.symbols import has_members
from proofcheck.core.terms import Term, subterms
from proofcheck.language.claims import Citation
from proofcheck.prove.facts import Fact, assumed, both, combined, generalised, refuted, supposing
from proofcheck.prove.logic.cases import may_assume_more, open_alternative, split
from proofcheck.prove.logic.quantifiers import by_example
from proofcheck.prove.polynomials import zero_like
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.as_written import as_written, known, quantified_index
from proofcheck.prove.strategy.lemmas import Lemma, cited_instances, instances_toward, taken_at
from proofcheck.prove.strategy.relations import is_relation, show_relation
from proofcheck.prove.strategy.skeleton import by_skeleton

Show = Callable[[Scope, Term, Effort], Fact | None]
Source = Callable[[Scope, Term], list[Fact]]
"""The instances of one lemma that match a conjunction, the best first. Its first part is the goal."""
_OPPOSITES = {"le": lt, "lt": le}
_DEAR_SUBJECTS = ({"rank"}, {"sigma", "eigenvalue", "eigenvalues", "singular_values"})


@dataclass
class Guide:
    """It stands in for the function that every goal passes through, and calls that once the lemmas are in."""

    unguided: Show
    sources: Sequence[Source]
    collections: Sequence[Term]
    """Families and chains with some members replaced, at which to take what is assumed of all."""

    symbols: frozenset[Term]
    """The claim's. A method that argues about other symbols gets no guidance."""

    def __call__(self, scope: Scope, goal: Term, effort: Effort) -> Fact | None:
        is_whole = is_relation(goal) or goal.op == "for_all"
        if effort is not Effort.ALL or scope.progress.active or not is_whole or not self.symbols <= scope.symbols:
            return self.unguided(scope, goal, effort)
        if fact := as_written(scope, goal) or (scope.show(goal) if clause_of(goal) else None):
            return fact
        self._take_universals(scope)
        if fact := (
            self._drawing(scope, goal, None)
            or scope.with_share(Guidance.FORM, partial(_by_form, scope, goal))
            or _by_arithmetic(scope, goal, Guidance.FIRST_SKELETON)
            or self._drawing(scope, goal, Effort.LOOK)
            or _by_example(scope, goal)
        ):
            return fact
        if goal.op == "for_all":
            return self.unguided(scope, goal, effort)
        if may_assume_more(scope) and (case := open_alternative(scope) or _open_premise(scope)):
            return split(scope, goal, case)
        return (
            self._drawing(scope, goal, Effort.TRY)
            or _by_example(scope, goal)
            or _by_arithmetic(scope, goal, Guidance.SKELETON)
            or scope.with_share(Guidance.WITHOUT_SPECTRA, partial(_without_spectra, scope, goal))
            or scope.with_share(Guidance.SHORT_SEARCH, partial(scope.show, goal, Effort.TRY))
            or self.unguided(scope, goal, effort)
        )

    def _take_universals(self, scope: Scope) -> None:
        for universal in [part for fact in scope.known.given for part in fact.parts() if part.formula.op == "for_all"]:
            for value in self.collections if has_members(universal.formula.args[0].args[0]) else ():
                with scope.tentatively():
                    _keep(scope, taken_at(scope, universal, value))

    def _drawing(self, scope: Scope, goal: Term, effort: Effort | None) -> Fact | None:
        return scope.with_share(Guidance.DRAWING, partial(self._by_conclusions, scope, goal, effort))

    def _by_conclusions(self, scope: Scope, goal: Term, effort: Effort | None) -> Fact | None:
        """Draw conclusions, round by round, until they show the goal. Without an effort, all is taken as written."""
        room = [Guidance.MOST_CONCLUSIONS for _ in self.sources]
        _detach(scope, effort)
        for _ in range(Guidance.ROUNDS):
            before = len(scope.known.given)
            for place, source in enumerate(self.sources):
                instances = source(scope, all_of(goal, *[fact.formula for fact in scope.known.given]))
                for order, instance in enumerate(instances):
                    is_long_shot = effort is Effort.TRY and order >= Guidance.INSTANCES_SEARCHED
                    if room[place] and (fact := _concluded(scope, instance, Effort.LOOK if is_long_shot else effort)):
                        room[place] -= 1
                        _keep(scope, fact)
                        if shown := as_written(scope, goal):
                            return shown
            _detach(scope, effort)
            if shown := as_written(scope, goal) or (None if effort is None else scope.show(goal)):
                return shown
            if len(scope.known.given) == before:
                break
        return None


def sources_of(lemmas: Sequence[Lemma], citations: Sequence[Citation]) -> list[Source]:
    sources: list[Source] = [partial(instances_toward, lemma=lemma) for lemma in lemmas]
    return sources + [partial(cited_instances, citation=citation) for citation in citations]


def _by_form(scope: Scope, goal: Term) -> Fact | None:
    """An equation whose sides multiply out alike needs no lemma."""
    if goal.op != "eq" or (difference := scope.algebra.normal(gap(goal))).terms:
        return None
    return combined(goal, zero_like(difference))


def _by_arithmetic(scope: Scope, goal: Term, share: float) -> Fact | None:
    return scope.with_share(share, partial(by_skeleton, scope, goal)) if is_relation(goal) else None


def _keep(scope: Scope, fact: Fact) -> None:
    """For the inner scopes too. It is looked into only when a goal is."""
    if not known(scope, fact.formula):
        scope.known.given.append(fact)


def _detach(scope: Scope, effort: Effort | None) -> None:
    """Take in the conclusions of the known implications whose premises show."""
    for implication in [part for fact in scope.known.given for part in fact.parts()]:
        is_conditional = implication.formula.op == "implies" and not is_negation(implication.formula)
        if is_conditional and (fact := _concluded(scope, implication, None) or _denied_premise(scope, implication)):
            _keep(scope, fact)
    if effort is None:
        return
    scope.known.draw_conclusions(Effort.LOOK)
    for implication in list(scope.known.implications):
        if denial := _by_opposite(scope, implication.formula.args[0]):
            scope.add(implication.applied(denial))


def _denied_premise(scope: Scope, implication: Fact) -> Fact | None:
    """If it concludes the denial of what is known."""
    premise, conclusion = implication.formula.args
    truth = known(scope, conclusion.args[0]) if is_negation(conclusion) else None
    return truth and supposing(premise, implication.applied(assumed(premise)).applied(truth))


def _concluded(scope: Scope, instance: Fact, effort: Effort | None) -> Fact | None:
    """Its conclusion, if the premises show. At all values of an index, they must show at all values."""
    formula = instance.formula
    if index := quantified_index(scope, formula):
        at_index = _concluded(scope, instance.at(index), effort)
        return at_index and generalised(index, at_index)
    if formula.op != "implies" or is_negation(formula):
        return instance
    premise, conclusion = formula.args
    if fact := known(scope, conclusion):
        return fact
    shown = as_written(scope, premise) if effort is None else _premise(scope, premise, effort)
    return shown and instance.applied(shown)


def _premise(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    """As it is written, by a look, or else with that effort. The comparisons of sizes go first, being cheap."""
    if fact := as_written(scope, formula):
        return fact
    if formula.op == "and":
        if any(clause_of(part) and not as_written(scope, part) for part in formula.args):
            return None
        facts = []
        for part in formula.args:
            if (fact := _premise(scope, part, effort)) is None:
                return None
            facts.append(fact)
        return both(*facts)
    scope.known.load()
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
