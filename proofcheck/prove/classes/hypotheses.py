"""The assumptions of a scope, sorted by their use, with those about all indices taken where the goal needs them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from proofcheck.budgets.functions import OneStep
from proofcheck.core.kernel.formulas import RELATIONS, gap, is_negation, same
from proofcheck.core.kernel.words import SCALAR
from proofcheck.core.symbols import kind_of
from proofcheck.core.terms import ZERO, Term, fresh, subterms
from proofcheck.prove.facts import Fact, both, generalised, supposing
from proofcheck.prove.kinds import is_index
from proofcheck.prove.scope import Scope

CLASSES = ("convex", "strongly_convex", "smooth", "lipschitz", "differentiable")
_INDEXED = ("member", "nth_function")


def has_unknowns(scope: Scope) -> bool:
    """Whether the claim has an unknown function or set, or speaks of a class."""
    if any(kind_of(symbol).has_model for symbol in scope.symbols):
        return True
    return any(formula.op in CLASSES for formula in scope.known.facts)


def sides_of(function: Term) -> tuple[Term, Term]:
    """The shape of the argument of a function."""
    # The family loads only for claims that have its words.
    from proofcheck.core.meaning.functions import argument_shapes

    return argument_shapes(function)[0]


def opened(universal: Fact, scope: Scope) -> tuple[list[Term], Fact]:
    """New symbols for the points that a fact is about, and the fact at those."""
    points: list[Term] = []
    while universal.formula.op == "for_all" and universal.formula.args[0].args[0].op == "var":
        points.append(fresh(universal.formula.args[0].args[0], universal.formula, *scope.symbols, *points))
        universal = universal.at(points[-1])
    return points, universal


def closed(points: Sequence[Term], fact: Fact) -> Fact:
    """The fact for all values of the points."""
    for point in reversed(points):
        fact = generalised(point, fact)
    return fact


class Hypotheses:
    def __init__(self, scope: Scope, goal: Term, facts: Iterable[Fact]) -> None:
        self.scope = scope
        self.known: dict[Term, Fact] = {}
        self.relations: list[Fact] = []
        self.weights: list[Fact] = []
        """That a matrix is semidefinite."""
        self.denials: list[Fact] = []
        """Of equations."""
        self.universals: list[Fact] = []
        """About all points."""
        self.classes: dict[Term, dict[str, list[Fact]]] = {}
        """By function, and by the word."""
        self.conditionals: list[Fact] = []
        self._indexed: list[Fact] = []
        for fact in facts:
            self.add(fact)
        self._take_indices(goal)
        for conditional in self.conditionals:
            if premise := self.evident(conditional.formula.args[0]):
                self.add(conditional.applied(premise))
        self.universals = list(map(self._without_idle_premise, self.universals))

    def add(self, fact: Fact) -> None:
        formula, scope = fact.formula, self.scope
        if formula in self.known:
            return
        self.known[formula] = fact
        with scope.tentatively():
            if formula.op == "and":
                for part in fact.parts():
                    self.add(part)
            elif formula.op in RELATIONS:
                if scope.algebra.shape(gap(formula)) == SCALAR or formula.op == "eq":
                    self.relations.append(fact)
                else:
                    self.weights.append(fact)
            elif formula.op in CLASSES:
                self._add_class(fact)
            elif formula.op == "for_all":
                (self._indexed if is_index(formula.args[0].args[0]) else self.universals).append(fact)
            elif is_negation(formula) and formula.args[0].op in ("le", "lt"):
                self.add(scope.theorem(f"not_{formula.args[0].op}", *formula.args[0].args).applied(fact))
            elif is_negation(formula) and formula.args[0].op == "eq":
                scope.algebra.normal(gap(formula.args[0]))
                self.denials.append(fact)
            elif formula.op == "implies" and not is_negation(formula):
                self.conditionals.append(fact)

    def _without_idle_premise(self, universal: Fact) -> Fact:
        """If its premise is the same at all points and evident, as that a derivative exists, then its conclusion."""
        points, fact = opened(universal, self.scope)
        if fact.formula.op != "implies" or is_negation(fact.formula):
            return universal
        shown = self._whatever(points, fact.formula.args[0])
        return universal if shown is None else closed(points, fact.applied(shown))

    def _whatever(self, points: list[Term], premise: Term) -> Fact | None:
        if premise.free.isdisjoint(points):
            return self.evident(premise)
        if premise.op == "and":
            parts = list(filter(None, (self._whatever(points, part) for part in premise.args)))
            return both(*parts) if len(parts) == len(premise.args) else None
        conclusion = self._whatever(points, premise.args[1]) if premise.op == "implies" else None
        return conclusion and supposing(premise.args[0], conclusion)

    def _add_class(self, fact: Fact) -> None:
        """With what follows for the constants, and for the gradient."""
        scope, word, (function, *constant) = self.scope, fact.formula.op, fact.formula.args
        own = self.classes.setdefault(scope.algebra.tidy_any(function), {})
        own.setdefault(word, []).append(fact)
        sides = sides_of(function)
        if word == "convex" and "strongly_convex" not in own:
            self.add(scope.theorem("modulus_zero", function, *sides).applied(fact))
        elif word == "strongly_convex":
            self.add(scope.theorem("modulus", *constant, function, *sides).applied(fact))
        elif word == "smooth":
            self.add(scope.theorem("smooth_gradient", *constant, function, *sides).applied(fact))
        elif word == "lipschitz":
            values = scope.algebra.judged_shape(function)
            self.add(scope.theorem("lipschitz_sign", *constant, function, *sides, *values).applied(fact))
        for convex in self.moduli(function) if word in ("smooth", "strongly_convex") else ():
            for smooth in self.having(function, "smooth"):
                if convex.formula.args[0] is smooth.formula.args[0]:
                    constants = smooth.formula.args[1], convex.formula.args[1]
                    self.add(scope.theorem("modulus_bound", *constants, function, *sides).applied(convex, smooth))

    def having(self, function: Term, word: str) -> list[Fact]:
        """The facts that give the function that class."""
        return self.classes.get(self.scope.algebra.tidy_any(function), {}).get(word, [])

    def moduli(self, function: Term) -> list[Fact]:
        """The facts that it is strongly convex; with the modulus 0 only if there is no other."""
        facts = self.having(function, "strongly_convex")
        return [fact for fact in facts if fact.formula.args[1] is not ZERO] or facts

    def evident(self, formula: Term) -> Fact | None:
        if formula in self.known:
            return self.known[formula]
        if formula.op == "and":
            parts = list(filter(None, map(self.evident, formula.args)))
            return both(*parts) if len(parts) == len(formula.args) else None
        return self.scope.show(formula) or self._renamed(formula)

    def _renamed(self, formula: Term) -> Fact | None:
        """A lemma may call its bound symbols by other names than the claim does."""
        alike = [known for known in self.known if known.op == formula.op and known.free == formula.free]
        meter = self.scope.search.meter
        return next((Fact(formula, self.known[each].proof) for each in alike if same(each, formula, meter)), None)

    def _take_indices(self, goal: Term) -> None:
        """Wherever they speak of a member that the goal has. Numbered members lead on to further ones."""
        scope, taken = self.scope, set[tuple[Term, Term]]()
        members = list(self._members(goal))
        for member in members:
            for universal in self._indexed:
                index, body = universal.formula.args[0].args
                for own in subterms(body):
                    if own.op != member.op or own.args[0] is not member.args[0] or index not in own.free:
                        continue
                    place = scope.sizes.canonical(member.args[1] - (own.args[1] - index))
                    is_new = (universal.formula, place) not in taken and len(taken) < OneStep.MOST_INDEX_INSTANCES
                    if is_new and index not in place.free - member.free:
                        taken.add((universal.formula, place))
                        if scope.sizes.rising(index.args[0], place, index.args[1]):
                            self.add(instance := universal.at(place))
                            members += [
                                each
                                for each in self._members(instance.formula)
                                if each not in members and (not place.free or each.args[1] in _places(members))
                            ]

    def _members(self, formula: Term) -> Iterator[Term]:
        for part in subterms(formula):
            if part.op in _INDEXED and part.free <= self.scope.symbols:
                yield part.with_args(part.args[0], self.scope.sizes.canonical(part.args[1]))


def _places(members: list[Term]) -> list[Term]:
    return [member.args[1] for member in members]
