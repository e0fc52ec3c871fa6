"""What is known of the random quantities under some assumptions. Every tactic of this package works on it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import FALSE, RELATIONS, Exhausted, is_negation, same
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.meaning.chance import NOTHING, agrees
from proofcheck.core.terms import Term, apart, instantiate, names_in, node, unused
from proofcheck.prove.chance.schemas import Schema, generalised_over, schemas_of
from proofcheck.prove.chance.terms import (
    LAWS_OF_INDEPENDENCE,
    Integral,
    has_expectation,
    is_about_chance,
    is_sure,
    random_symbols,
)
from proofcheck.prove.facts import Fact, absurd, assumed, both, by_sizes, generalised, supposing
from proofcheck.prove.scope import Scope

Result = TypeVar("Result")
PlainLemmas = Callable[[Scope, Term], list[Fact]]
"""Gives what a claim names in `uses` that is not about chance, at the terms of a formula that is not either."""


class Chance:
    """The search for convergence is passed in, since it calls the tactics that call it."""

    def __init__(self, scope: Scope, search: Callable[[Chance, Integral], Fact | None]) -> None:
        self.scope, self.algebra, self._search = scope, scope.algebra, search
        self.facts: list[Fact] = []
        """The hypotheses, without those on convergence."""
        self.schemas: list[Schema] = []
        """Their parts that are about random quantities."""
        self.convergent: list[Schema] = []
        self.definitions: list[Schema] = []
        """Equations that are solved for an atom."""
        self.values: dict[Term, Fact | None] = {}
        """What `expansion` has made of each expectation. A new definition clears it."""
        self.plain_lemmas: PlainLemmas = lambda scope, formula: []
        self._memo: dict[Hashable, Any] = {}
        self._converging: dict[Integral, Fact] = {}
        self._waiting = 0
        self._failed: dict[Integral, bool] = {}
        """In their order, each with whether it was asked for again."""
        self._failures_stand_for = 0
        """The length of `convergent` when they failed."""

    def take(self, fact: Fact) -> None:
        """Take in a hypothesis."""
        for part in fact.parts():
            found = list(schemas_of(part))
            self.convergent += [schema for schema in found if schema.body.op == "converges"]
            if others := [schema for schema in found if schema.body.op != "converges"]:
                self.facts.append(part)
                self.schemas += [schema for schema in others if is_about_chance(schema.body)]

    def assuming(self, formula: Term) -> Chance:
        """With one more assumption, which must not be about the outcome of an integral."""

        def made() -> Chance:
            inner = self.copy(self.scope.assuming(formula))
            inner.take(assumed(formula))
            return inner

        return self.remembered(("assuming", formula, len(self.definitions), len(self.facts)), made)

    def with_symbol(self, symbol: Term) -> Chance:
        return self.copy(self.scope.with_symbol(symbol))

    def copy(self, scope: Scope | None = None) -> Chance:
        inner = Chance(scope or self.scope, self._search)
        inner.facts, inner.schemas, inner.plain_lemmas = self.facts[:], self.schemas[:], self.plain_lemmas
        inner.convergent, inner.definitions = self.convergent[:], self.definitions[:]
        return inner

    def remembered(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if key not in self._memo:
            self._memo[key] = compute()
        found: Result = self._memo[key]
        return found

    # Outcomes.

    def new_outcome(self, *avoid: Term) -> Term:
        """One that neither the assumptions nor these terms are about."""
        taken = names_in(*avoid, *self.scope.context.assumptions, *self.scope.symbols)
        return node("outcome", data=next(unused("outcome ", taken)))

    def opened(self, integrand: Term, known: Term = NOTHING) -> Integral:
        """`opened(*term.args)` opens an expectation, or the statement that it converges."""
        outcome = self.new_outcome(integrand, known)
        return Integral(outcome, instantiate(integrand, outcome), known)

    def at_outcome(self, outcome: Term) -> list[Fact]:
        """The hypotheses that hold at every outcome, at this one."""
        return [part for fact in self.facts if is_sure(fact.formula) for part in fact.at(outcome).parts()]

    def everywhere(self, integral: Integral, fact: Fact) -> Fact:
        """The fact at each outcome that agrees with what is known. Its proof may assume that this one does."""
        outcome, _, known = integral
        return generalised(outcome, fact if known is NOTHING else supposing(agrees(outcome, known), fact))

    # Hypotheses.

    def fixed_facts(self) -> list[Fact]:
        """The hypotheses that have nothing to do with chance."""
        return [fact for fact in self.facts if not is_about_chance(fact.formula)]

    def plain_scope(self, facts: Iterable[Fact] = (), symbols: Iterable[Term] = ()) -> Scope:
        """A scope that knows only those, and these facts."""
        scope, given = self.scope, [*self.fixed_facts(), *facts]
        return Scope(scope.search, scope.context, scope.symbols | set(symbols), given, [])

    def instances(self, schemas: Iterable[Schema], term: Term, **by_kind: Term) -> Iterator[Fact]:
        """The schemas that share a random symbol with the term, at its members. `outcome=` and `information=` give
        the values for those kinds of symbol."""
        symbols = random_symbols(term)
        for schema in list(schemas):
            if symbols.isdisjoint(schema.body.free):
                continue
            for values in schema.matches(self.algebra, term, by_kind):
                self.scope.spend(1)
                if fact := schema.at(self.algebra, values, self.shown):
                    yield fact

    def laws(self, term: Term) -> list[Fact]:
        """The hypotheses of independence about the term's symbols."""
        return list(self.instances([each for each in self.schemas if each.body.op in LAWS_OF_INDEPENDENCE], term))

    def surely(self, term: Term, outcome: Term) -> list[Fact]:
        """The relations without expectations that hold of the term's symbols at the outcome."""
        relations = [each for each in self.schemas if each.body.op in RELATIONS and not has_expectation(each.body)]
        return list(self.instances(relations, term, outcome=outcome))

    # Premises.

    def converges(self, integral: Integral) -> Fact | None:
        """A proof that it converges. One that is being looked for counts as a failure meanwhile."""
        if integral in self._converging or self._waiting > Moments.DEEPEST_CONVERGENCE:
            return self._converging.get(integral)
        if self._failures_stand_for != len(self.convergent) and not self._waiting:
            self._failures_stand_for, self._failed = len(self.convergent), {}
        if integral in self._failed:
            self._failed[integral] = True
            return None
        earlier, fact = len(self._failed), None
        self._failed[integral] = False
        self._waiting += 1
        try:
            with self.scope.tentatively():
                fact = self._search(self, integral)
        except Exhausted:
            self._failed = dict(islice(self._failed.items(), earlier))
            raise
        finally:
            self._waiting -= 1
        if fact is not None:
            self._converging[integral] = fact
            if self._failed.pop(integral):
                # What failed in the meantime may have failed for want of this.
                self._failed = dict(islice(self._failed.items(), earlier))
        return fact

    def note(self, convergence: Fact) -> None:
        """Take in that an expectation converges, as if the claim had written it."""
        fact = generalised_over(convergence.formula.free - self.scope.symbols, convergence)
        if fact.proof.free <= self.scope.symbols and self.scope.first_time("noted", fact.formula):
            self.convergent += schemas_of(fact)

    def shown(self, formula: Term) -> Fact | None:
        """A premise of an axiom or a hypothesis: convergence, a comparison of sizes, or what a look shows."""
        if formula.op == "converges":
            return self.converges(self.opened(*formula.args))
        if formula in self.scope.context.parts:
            return assumed(formula)
        if clause_of(formula):
            return by_sizes(formula) if self.algebra.sizes.decide(formula) else None
        if formula.op == "and":
            parts: list[Fact] = []
            for part in formula.args:
                if (fact := self.shown(part)) is None:
                    return None
                parts.append(fact)
            return both(*parts)
        if formula.op == "for_all":
            symbol, body = apart(formula.args[0], *self.scope.context.assumptions)
            fact = self.shown(body)
            return fact and generalised(symbol, fact)
        if formula.op == "implies" and formula.args[1] is not FALSE:
            return self._either(*formula.args)
        known = self.as_given(formula)
        if known or is_about_chance(formula):
            return known
        return self.remembered("plain scope", self.plain_scope).show(formula)

    def as_given(self, formula: Term) -> Fact | None:
        facts = [*self.facts, *[schema.fact for schema in self.convergent]]
        return next((fact for fact in facts if fact.formula is formula), None)

    def _either(self, premise: Term, conclusion: Term) -> Fact | None:
        if fact := self.shown(conclusion):
            return supposing(premise, fact)
        other = self.shown(premise.args[0]) if is_negation(premise) else None
        return other and supposing(premise, absurd(conclusion, assumed(premise).applied(other)))

    def concluded(self, name: str, *args: Term, having: Iterable[Fact] = ()) -> Fact | None:
        """The conclusion of an axiom, if the arguments fit it and its premises are at hand or can be shown."""
        with self.scope.tentatively():
            rule, at_hand = self.scope.theorem(name, *args), list(having)
            if rule.formula.op != "implies":
                return rule
            premise, premises = rule.formula.args[0], list[Fact]()
            for part in premise.args if premise.op == "and" else [premise]:
                fact = next((each for each in at_hand if same(each.formula, part, self.algebra.meter)), None)
                if (fact := fact or self.shown(part)) is None:
                    return None
                premises.append(fact)
            return rule.applied(*premises)
        return None


Method = Callable[[Chance, Term], Fact | None]
"""Looks for a proof of a goal."""


def under_quantifiers(chance: Chance, fact: Fact, method: Callable[[Chance, Fact], Iterable[Fact]]) -> Iterator[Fact]:
    """What the method makes of each part of a fact, for all its indices and outcomes, and under its fixed premises."""
    formula = fact.formula
    if formula.op == "and":
        for part in fact.parts():
            yield from under_quantifiers(chance, part, method)
    elif formula.op == "for_all" and formula.args[0].args[0].op in ("index", "outcome"):
        symbol, _ = apart(formula.args[0], *chance.scope.context.assumptions, *chance.scope.symbols)
        yield from (generalised(symbol, each) for each in under_quantifiers(chance, fact.at(symbol), method))
    elif formula.op == "implies" and not is_negation(formula) and not is_about_chance(premise := formula.args[0]):
        found = under_quantifiers(chance.assuming(premise), fact.applied(assumed(premise)), method)
        yield from (supposing(premise, each) for each in found)
    else:
        yield from method(chance, fact)
