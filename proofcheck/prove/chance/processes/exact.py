"""A claim about the moments of a polynomial recurrence, from the exact recurrences of those moments."""

from __future__ import annotations

from proofcheck.budgets.chance import Processes
from proofcheck.core.kernel.formulas import gap
from proofcheck.core.meaning.chance import NOTHING
from proofcheck.core.symbols import depth_of
from proofcheck.core.terms import ZERO, Term, fresh, instantiate, node, rewrite, subterms
from proofcheck.prove.chance.expansion import expanded, value_of
from proofcheck.prove.chance.finishing import by_expanding
from proofcheck.prove.chance.processes.history import Recurrences, at_position, position_of
from proofcheck.prove.chance.processes.integrability import with_runs, without_recurrences
from proofcheck.prove.chance.processes.recursion import one_step_back
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral, atoms_in
from proofcheck.prove.facts import Fact, generalised


def by_exact_moments(chance: Chance, recurrences: Recurrences, goal: Term) -> Fact | None:
    """The moments are then fixed sequences, for the prover of rates."""
    states = recurrences.states()
    if not states or any(mean.args[1] is not NOTHING for mean in atoms_in(goal)):
        return None
    rolled = without_recurrences(with_runs(chance, recurrences, goal), recurrences)
    index = fresh(node("index", ZERO, depth_of(states[0].args[0].args[0]) - 1, data="~i"), *rolled.scope.symbols)
    facts, pending, done = list[Fact](), [value_of(rolled, gap(goal))], set[Term]()
    for term in pending:
        for mean in atoms_in(term):
            first, later = (_at_time(recurrences, mean, time) for time in (ZERO, index + 1))
            if first is None or later is None or rolled.algebra.tidy(later.term) in done:
                continue
            done.add(rolled.algebra.tidy(later.term))
            step = one_step_back(rolled, recurrences, later) if len(done) <= Processes.MOST_MOMENTS else None
            if step is None:
                return None
            facts += [generalised(index, step), *filter(None, [expanded(chance, first.term)])]
            pending.append(step.formula.args[1])
    return by_expanding(rolled, goal, facts) if facts else None


def _at_time(recurrences: Recurrences, mean: Term, time: Term) -> Integral | None:
    """The same moment at that time, if it is one of states at one time."""
    body = instantiate(mean.args[0], recurrences.outcome)
    own = [part for part in subterms(body) if part.op == "drawn"]
    if mean.args[1] is not NOTHING or not all(map(recurrences.is_state, own)) or len(set(map(position_of, own))) != 1:
        return None
    return Integral(
        recurrences.outcome, rewrite(body, lambda part: at_position(part, time) if part in own else part), NOTHING
    )
