"""Showing a formula by its form: connectives, cases and contradiction."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.core.kernel.formulas import FALSE, RELATIONS, eq, is_negation, le, not_
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.kernel.words import SCALAR, UNIT, said_symmetric
from proofcheck.core.sizes import EXTREMES, is_size
from proofcheck.core.terms import ONE, ZERO, Term, fresh, instantiate, subterms
from proofcheck.prove.facts import (
    Fact,
    absurd,
    assumed,
    both,
    by_cases,
    by_contradiction,
    by_sizes,
    combined,
    generalised,
    supposing,
)
from proofcheck.prove.logic.induction import by_induction, counts_in
from proofcheck.prove.logic.quantifiers import by_example, by_witness, examples, take_values
from proofcheck.prove.rewriting.rewriter import ratio
from proofcheck.prove.scope import Effort, Scope
from proofcheck.prove.strategy.equations import equation
from proofcheck.prove.strategy.inequalities import inequality, nonsingular
from proofcheck.prove.strategy.signs import not_zero

_DEEPEST_CASES, _MOST_ACTIVE = 7, 24


def show(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    scope.load()
    if formula in scope.known:
        return scope.known[formula]
    state = len(scope.known) + len(scope.rewriter.rules)
    tried, then = scope.failed.get(formula, (-1, 0))
    if formula in scope.active or len(scope.active) > _MOST_ACTIVE or (tried >= effort and then == state):
        return None
    outermost = not scope.active
    scope.active.add(formula)
    scope.algebra.meter.spend(3)
    fact = None
    try:
        with scope.trying():
            if formula.op in ("and", "implies", "for_all") and not _is_atomic(formula):
                scope.active.discard(formula)
                fact = _compound(scope, formula, effort)
            else:
                fact = (
                    _outermost(scope, formula)
                    if outermost and effort is Effort.ALL
                    else _atomic(scope, formula, effort)
                )
    finally:
        scope.active.discard(formula)
    if fact is None:
        scope.failed[formula] = effort, len(scope.known) + len(scope.rewriter.rules)
        return None
    fact = Fact(formula, fact.proof)
    if effort > Effort.LOOK and (formula.op in RELATIONS or _is_atomic(formula)) and not outermost:
        scope.known[formula] = fact
    return fact


def _is_atomic(formula: Term) -> bool:
    """That a scalar is not zero."""
    return is_negation(formula) and formula.args[0].op == "eq"


def _conjunction(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    """In the claim itself, each part helps those after it. They assume it, so that no case replays its proof."""
    facts, earlier = list[Fact](), list[Fact]()
    for part in formula.args:
        if (fact := scope.show(part, effort)) is None:
            return None
        for leaf in reversed(earlier):
            fact = (
                supposing(leaf.formula, fact).applied(leaf)
                if assumed(leaf.formula).proof in subterms(fact.proof)
                else fact
            )
        facts.append(fact)
        for leaf in fact.parts() if effort is Effort.ALL and not scope.active else ():
            if not clause_of(leaf.formula) and not said_symmetric(leaf.formula):
                earlier.append(leaf)
                scope.given = [*scope.given, assumed(leaf.formula)]
    return both(*facts)


def _compound(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    if formula.op == "and":
        return _conjunction(scope, formula, effort)
    if formula.op == "for_all":
        symbol = fresh(formula.args[0].args[0], formula, *scope.symbols)
        body = instantiate(formula.args[0], symbol)
        inner = scope if effort is Effort.LOOK else scope.beside(symbol)
        inner.notice(*[symbol] * (symbol.op == "index"))
        inner.targets += [body] * (inner is not scope)
        fact = inner.show(body, effort)
        return fact and generalised(symbol, fact)
    premise, conclusion = formula.args
    if clause_of(formula) and scope.sizes.decide(formula):
        return by_sizes(formula)
    for place, part in enumerate(premise.args) if premise.op == "and" and conclusion is FALSE else ():
        if clause_of(part) and scope.sizes.decide(part) is False:
            return supposing(premise, by_sizes(not_(part)).applied(assumed(premise).part(place)))
    fact = scope.show(conclusion) if conclusion is not FALSE else None
    if fact is None and effort > Effort.LOOK:
        fact = scope.assuming(premise).show(conclusion, effort)
    return fact and supposing(premise, fact)


def _atomic(scope: Scope, formula: Term, effort: Effort) -> Fact | None:
    if clause_of(formula) and scope.sizes.decide(formula):
        return by_sizes(formula)
    if formula is FALSE:
        return _contradiction(scope, effort)
    if formula.op == "eq":
        return equation(scope, formula, effort)
    if formula.op in RELATIONS:
        return inequality(scope, formula, effort)
    if not is_negation(formula):
        return None
    left, right = formula.args[0].args
    fact = not_zero(scope, left) if right is ZERO and scope.algebra.shape(left) == SCALAR else None
    if fact or effort is Effort.LOOK:
        return fact
    return (nonsingular(scope, left.args[0], effort) if left.op == "det" and right is ZERO else None) or _compound(
        scope, formula, effort
    )


def _contradiction(scope: Scope, effort: Effort) -> Fact | None:
    for rule in scope.rewriter.living():
        if rule.poly.shape == SCALAR and rule.poly.terms.keys() == {UNIT} and not scope.rewriter.loose(rule.fact.proof):
            return combined(FALSE, ONE + ratio(-1, rule.poly.terms[UNIT]) * rule.fact.gap)
    for denial in scope.denials[::-1]:
        denied = denial.formula.args[0]
        worth_it = effort is Effort.LOOK or denial.formula in scope.context.parts or denied.op != "eq"
        usable = worth_it and denied.op != "for_all" and not scope.rewriter.loose(denial.proof)
        if usable and (fact := scope.show(denied, min(effort, Effort.TRY))):
            return denial.applied(fact)
    strict = [b for b in scope.bounds if b.strict and b.poly.shape == SCALAR and not scope.rewriter.loose(b.witness)]
    for bound in strict[::-1][:4]:
        if fact := scope.show(le(scope.algebra.term(bound.poly), 0), min(effort, Effort.TRY)):
            return combined(FALSE, bound.witness + fact.gap)
    return None


def _outermost(scope: Scope, formula: Term) -> Fact | None:
    """A goal of the claim itself, which may take every method."""

    def attempt(effort: Effort, share: float) -> Fact | None:
        return scope.known.get(formula) or scope.sparing(share, lambda: _atomic(scope, formula, effort))

    if scope.sizes.impossible([[]]):
        return absurd(formula, by_sizes(FALSE))
    if fact := by_witness(scope, formula):
        return fact
    scope.settle(Effort.LOOK)
    if fact := attempt(Effort.LOOK, 0.9):
        return fact
    if case := _open_size(scope, formula):
        return (attempt(Effort.TRY, 0.02) if formula.op == "eq" else None) or _split(scope, formula, case)
    if len(scope.context.assumptions) <= _DEEPEST_CASES:
        for fact in _for_the_normal_form(scope):
            shown = scope.assuming(fact.formula).show(formula, Effort.ALL)
            return shown and supposing(fact.formula, shown).applied(fact)
        if case := _open_alternative(scope):
            return _split(scope, formula, case)
    scope.settle(Effort.TRY)
    scope.sparing(0.4, lambda: take_values(scope, formula))
    if fact := attempt(Effort.TRY, 0.3):
        return fact
    if case := _open_size(scope, formula):
        return _split(scope, formula, case)
    deep = len(scope.context.assumptions) > _DEEPEST_CASES
    others = not deep and (scope.open_cases or any(examples(scope)) or counts_in(scope, formula))
    fact = scope.sparing(0.1, lambda: by_induction(scope, formula))
    if fact := fact or attempt(Effort.ALL, 0.4 if others else 0.9):
        return fact
    if fact := _contradiction(scope, Effort.LOOK):
        return absurd(formula, fact)
    if deep:
        return None
    return (
        by_example(scope, formula)
        or scope.sparing(0.7, lambda: by_induction(scope, formula))
        or _by_other_cases(scope, formula)
    )


def _for_the_normal_form(scope: Scope) -> Iterator[Fact]:
    """Comparisons of sizes and symmetries that have been derived. The normal form uses only those that are assumed."""
    for fact in list(scope.known.values()):
        if (
            clause_of(fact.formula)
            and fact.proof.free <= scope.symbols
            and scope.sizes.decide(fact.formula) is not True
        ):
            yield from [fact] * (not any(part.op == "min_width" for part in subterms(fact.formula)))
    for matrix in scope.named("var"):
        if matrix not in scope.algebra.symmetric and matrix.args[0] is matrix.args[1] is not ONE:
            yield from filter(None, [scope.show(eq(matrix, matrix.T))])


def _open_alternative(scope: Scope) -> Term | None:
    """The left side of an `or` among the hypotheses."""
    for fact in scope.implications:
        premise, conclusion = fact.formula.args
        stated = fact.formula in scope.context.parts and is_negation(premise) and premise.args[0].op != "eq"
        if stated and conclusion not in scope.known and premise.args[0] not in scope.known:
            return premise.args[0]
    return None


def _open_size(scope: Scope, formula: Term) -> Term | None:
    """A comparison of sizes that some term depends on."""
    terms = subterms(formula, *scope.context.assumptions)
    extremes = [
        le(*term.args) for term in terms if term.op in EXTREMES and is_size(term) and term.free <= scope.symbols
    ]
    for case in [*extremes, *scope.open_cases] if len(scope.context.assumptions) <= _DEEPEST_CASES else ():
        either = case in extremes and scope.sizes.rising(*case.args[::-1])
        if clause_of(case) and scope.sizes.decide(case) is None and not either:
            return case
    return None


def _split(scope: Scope, formula: Term, case: Term) -> Fact | None:
    holds = scope.assuming(case).show(formula, Effort.ALL)
    fails = holds and scope.assuming(not_(case)).show(formula, Effort.ALL)
    return holds and fails and by_cases(case, holds, fails)


def _by_other_cases(scope: Scope, formula: Term) -> Fact | None:
    """On signs, on the premise of a hypothesis, or on the goal itself."""
    taken = scope.context.parts
    pending = [f.formula for f in scope.implications if f.formula in taken and f.formula.args[1] not in scope.known]
    for case in [*scope.open_cases, *[implication.args[0] for implication in pending]]:
        new = case not in taken and not_(case) not in taken and case.free <= scope.symbols
        if new and (not clause_of(case) or scope.sizes.decide(case) is None):
            return _split(scope, formula, case)
    denied = any(fact.formula in taken and fact.formula.args[0].op != "eq" for fact in scope.denials)
    if formula is not FALSE and (formula.op == "lt" or denied):
        fact = scope.assuming(not_(formula)).show(FALSE, Effort.ALL)
        return fact and by_contradiction(formula, fact)
    return None
