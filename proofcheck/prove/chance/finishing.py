"""The last step of each method: expand a goal and the hypotheses, and hand them to the plain prover."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import FALSE, RELATIONS, le, not_
from proofcheck.core.terms import Term
from proofcheck.prove.chance.events import by_truth_table, indicators_in, simple_events
from proofcheck.prove.chance.expansion import equivalent, expanded_fact
from proofcheck.prove.chance.hypotheses import expanded_hypotheses
from proofcheck.prove.chance.letters import show_plainly, with_letters
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import kinds_of_atoms
from proofcheck.prove.facts import Fact, absurd, by_cases
from proofcheck.prove.scope import Effort, Scope


def by_expanding(chance: Chance, goal: Term, facts: Sequence[Fact] = (), effort: Effort = Effort.ALL) -> Fact | None:
    """From the hypotheses and these further facts."""
    wanted = equivalent(chance, goal)
    known = expanded_hypotheses(chance, goal, facts)
    known += [chance.scope.theorem("indicator", *each.args) for each in indicators_in(wanted.formula)]
    fact = show_plainly(chance, wanted.formula, known, effort)
    return fact and wanted.back(fact)


def at_one_outcome(chance: Chance, goal: Term, facts: Sequence[Fact] = (), effort: Effort = Effort.TRY) -> Fact | None:
    """A formula at an outcome, by cases on its events. Facts about other expectations than its own are left out."""

    def leaf(formula: Term, cases: Sequence[Fact]) -> Fact | None:
        wanted = equivalent(chance, formula)
        known = [expanded_fact(chance, fact) for fact in [*facts, *cases]]
        own = kinds_of_atoms(chance.algebra, wanted.formula, *[fact.formula for fact in known])
        hypotheses = expanded_hypotheses(chance, goal)
        known = [fact for fact in hypotheses if kinds_of_atoms(chance.algebra, fact.formula) <= own] + known

        def method(scope: Scope, plain: Term) -> Fact | None:
            is_absurd = cases and not plain.free and scope.show(plain) is None
            if not is_absurd and (fact := scope.show(plain, effort)):
                return fact
            impossible = _contradiction(scope) if cases else None
            return impossible and absurd(plain, impossible)

        fact = with_letters(chance, wanted.formula, known, method)
        return fact and wanted.back(fact)

    events = simple_events(*[each.args[0] for each in indicators_in(goal)])
    if goal.op in RELATIONS and 0 < len(events) <= Moments.MOST_EVENTS:
        return by_truth_table(chance.scope, goal, leaf)
    return leaf(goal, [])


def _contradiction(scope: Scope) -> Fact | None:
    """Among the assumptions, if need be by cases on the sign of what they take an absolute value of."""
    if fact := scope.show(FALSE, Effort.TRY):
        return fact
    for letter in scope.letters.named("abs")[:1]:
        case = le(0, letter.args[0])
        holds = scope.assuming(case).show(FALSE, Effort.TRY) if case.free <= scope.symbols else None
        if holds and (fails := scope.assuming(not_(case)).show(FALSE, Effort.TRY)):
            return by_cases(case, holds, fails)
    return None
