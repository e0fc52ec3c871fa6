"""The order of methods for a claim about random quantities."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from proofcheck.core.kernel.formulas import is_negation
from proofcheck.core.symbols import has_model
from proofcheck.core.terms import Term, apart
from proofcheck.prove.chance.convergence import chance_of
from proofcheck.prove.chance.definitions import solve_hypotheses
from proofcheck.prove.chance.expansion import equivalent, expanded_fact
from proofcheck.prove.chance.hypotheses import expanded_hypotheses
from proofcheck.prove.chance.letters import show_plainly
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.facts import Fact, both, generalised, supposing
from proofcheck.prove.scope import Effort, Scope


def show_random(scope: Scope, goal: Term) -> Fact | None:
    """A proof of the conclusion of a claim, from the facts that the scope is given."""
    chance = chance_of(scope)
    solve_hypotheses(chance)
    return show(chance, goal)


def show(chance: Chance, goal: Term) -> Fact | None:
    """Take connectives apart, and try each method on what is left."""
    if goal.op == "and":
        facts: list[Fact] = []
        for part in goal.args:
            if (fact := show(chance, part)) is None:
                return None
            facts.append(fact)
        return both(*facts)
    if goal.op == "for_all":
        symbol, body = apart(goal.args[0], *chance.scope.symbols)
        fact = show(chance.with_symbol(symbol), body)
        return fact and generalised(symbol, fact)
    if goal.op == "implies" and not is_negation(goal):
        inner = chance.assuming(goal.args[0])
        solve_hypotheses(inner)
        fact = show(inner, goal.args[1])
        return fact and supposing(goal.args[0], fact)
    if fact := chance.shown(goal):
        return fact
    methods = [_by_paths, *METHODS] if _is_about_a_process(goal) else METHODS
    return next(filter(None, (method(chance, goal) for method in methods)), None)


def _is_about_a_process(goal: Term) -> bool:
    return any(symbol.op == "random_sequence" or has_model(symbol) for symbol in goal.free)


def _by_paths(chance: Chance, goal: Term) -> Fact | None:
    # It is slow to load, and most claims have no use for it.
    from proofcheck.prove.chance.processes.method import by_paths

    return by_paths(chance, goal)


def by_expanding(chance: Chance, goal: Term, facts: Sequence[Fact] = (), effort: Effort = Effort.ALL) -> Fact | None:
    """Expand the goal, the hypotheses and these further facts, and leave the rest to the plain prover."""
    wanted = equivalent(chance, goal)
    known = [expanded_fact(chance, fact) for fact in facts]
    fact = show_plainly(chance, wanted.formula, [*expanded_hypotheses(chance, goal), *known], effort)
    return fact and wanted.back(fact)


METHODS: list[Callable[[Chance, Term], Fact | None]] = [by_expanding]
