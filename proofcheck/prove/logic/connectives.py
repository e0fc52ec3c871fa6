"""Showing a conjunction, an implication or a universal statement from its parts."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import FALSE, is_negation, not_
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.kernel.words import said_symmetric
from proofcheck.core.terms import Term, fresh, instantiate, subterms
from proofcheck.prove.facts import Fact, assumed, both, by_sizes, generalised, supposing
from proofcheck.prove.kinds import is_index
from proofcheck.prove.scope import Effort, Scope


def show_conjunction(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    """Part by part. In the claim itself, each part helps those after it.

    They assume it, so that no case of theirs replays its proof.
    """
    facts, earlier = list[Fact](), list[Fact]()
    for part in formula.args:
        fact = scope.show(part, effort)
        if fact is None:
            return None
        for helper in reversed(earlier):
            if assumed(helper.formula).proof in subterms(fact.proof):
                fact = supposing(helper.formula, fact).applied(helper)
        facts.append(fact)
        if effort is Effort.ALL and not scope.progress.active:
            helpers = [leaf for leaf in fact.parts() if not _changes_normal_form(leaf.formula)]
            earlier += helpers
            scope.known.given += [assumed(helper.formula) for helper in helpers]
    return both(*facts)


def _changes_normal_form(formula: Term) -> bool:
    """Whether the kernel computes differently once this is assumed."""
    return clause_of(formula) is not None or said_symmetric(formula) is not None


def show_universal(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    """For a new symbol. A mere look is not worth a scope of its own."""
    (binder,) = formula.args
    symbol = fresh(binder.args[0], formula, *scope.symbols)
    body = instantiate(binder, symbol)
    if effort > Effort.LOOK:
        scope = scope.with_symbol(symbol)
        scope.claim.targets.append(body)
    if is_index(symbol):
        scope.known.take_universals_at(symbol)
    else:
        scope.known.take_universals_at()
    fact = scope.show(body, effort)
    return None if fact is None else generalised(symbol, fact)


def show_implication(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    """By a look at the conclusion alone, or else under the premise. A negation is an implication of `FALSE`."""
    premise, conclusion = formula.args
    if clause_of(formula) and scope.sizes.decide(formula):
        return by_sizes(formula)
    if conclusion is FALSE and is_negation(premise) and premise.args[0].op == "for_all":
        # To show that nothing has a property, show that each thing lacks it.
        everywhere = scope.show(premise.args[0], effort)
        return None if everywhere is None else supposing(premise, assumed(premise).applied(everywhere))
    fact = _contradiction_in_sizes(scope, premise) if conclusion is FALSE else scope.show(conclusion)
    if fact is None and effort > Effort.LOOK:
        fact = scope.assuming(premise).show(conclusion, effort)
    return None if fact is None else supposing(premise, fact)


def _contradiction_in_sizes(scope: Scope, premise: Term) -> Fact | None:
    """`FALSE` from a conjunction, if one of its parts is a false comparison of sizes."""
    if premise.op == "and":
        for place, part in enumerate(premise.args):
            if clause_of(part) and scope.sizes.decide(part) is False:
                false = assumed(premise).part(place)
                # The arithmetic of sizes takes no double negation.
                return (
                    false.applied(by_sizes(part.args[0])) if is_negation(part) else by_sizes(not_(part)).applied(false)
                )
    return None
