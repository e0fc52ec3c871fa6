"""Finding a formula among the known ones as it is written. Nothing is multiplied out, however large its terms are."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import is_negation, same
from proofcheck.core.kernel.size_solver import clause_of
from proofcheck.core.terms import Term, free_symbols, fresh, instantiate
from proofcheck.prove.facts import Fact, both, by_sizes, combined, generalised, supposing, total
from proofcheck.prove.kinds import is_index
from proofcheck.prove.scope import Scope


def as_written(scope: Scope, formula: Term) -> Fact | None:
    """As it is known; or part by part, down to comparisons of sizes and chains of known equations."""
    if fact := known(scope, formula):
        return fact
    if clause_of(formula):
        return by_sizes(formula) if scope.sizes.decide(formula) else None
    if formula.op == "and":
        facts = []
        for part in formula.args:
            if (fact := as_written(scope, part)) is None:
                return None
            facts.append(fact)
        return both(*facts)
    if formula.op == "implies" and not is_negation(formula):
        fact = as_written(scope, formula.args[1])
        return fact and supposing(formula.args[0], fact)
    if index := quantified_index(scope, formula):
        fact = as_written(scope, instantiate(formula.args[0], index))
        return fact and generalised(index, fact)
    return _by_transitivity(scope, formula) if formula.op == "eq" else None


def quantified_index(scope: Scope, formula: Term) -> Term | None:
    """If the formula is about all values of an index, a name for it that the scope does not have."""
    if formula.op != "for_all" or not is_index(formula.args[0].args[0]):
        return None
    return fresh(formula.args[0].args[0], formula, *scope.symbols)


def known(scope: Scope, formula: Term) -> Fact | None:
    """A fact that differs from the formula in the names of bound symbols at most."""
    return next((fact for fact in _facts_about(scope, formula) if is_same(scope, fact.formula, formula)), None)


def is_same(scope: Scope, first: Term, second: Term) -> bool:
    return first.op == second.op and first.free == second.free and same(first, second, scope.search.meter)


def _facts_about(scope: Scope, formula: Term) -> list[Fact]:
    """What is given or derived of its symbols, with the facts about all indices taken at its own."""
    facts = [*[part for fact in scope.known.given for part in fact.parts()], *scope.known.facts.values()]
    symbols = scope.symbols | formula.free
    facts = [fact for fact in {fact.formula: fact for fact in facts}.values() if fact.proof.free <= symbols]
    for index in filter(is_index, free_symbols(formula)):
        for universal in [fact for fact in facts if fact.formula.op == "for_all"]:
            own = universal.formula.args[0].args[0]
            if (own.op, own.args) == (index.op, index.args):
                facts += universal.at(index).parts()
    return facts


def _by_transitivity(scope: Scope, goal: Term) -> Fact | None:
    equations = [fact for fact in _facts_about(scope, goal) if fact.formula.op == "eq"]
    start, end = goal.args
    reached: list[tuple[Term, list[Term]]] = [(start, [])]
    for term, steps in reached:
        if steps and is_same(scope, term, end):
            return combined(goal, total(steps))
        for fact in list(equations):
            left, right = fact.formula.args
            for near, far, step in ((left, right, fact.gap), (right, left, -fact.gap)):
                if fact in equations and is_same(scope, near, term):
                    reached.append((far, [*steps, step]))
                    equations.remove(fact)
    return None
