"""The order of methods for a claim about random quantities."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from proofcheck.budgets.chance import Moments
from proofcheck.core.kernel.formulas import RELATIONS, is_negation, le
from proofcheck.core.meaning.chance import NOTHING, converges
from proofcheck.core.symbols import OUTCOME, has_model
from proofcheck.core.terms import Term, apart
from proofcheck.prove.chance.behind import from_a_mean, mean_behind
from proofcheck.prove.chance.convergence import chance_of
from proofcheck.prove.chance.definitions import solve_hypotheses
from proofcheck.prove.chance.expansion import expanded_fact
from proofcheck.prove.chance.exponents import at_best_exponents
from proofcheck.prove.chance.finishing import at_one_outcome, by_expanding
from proofcheck.prove.chance.generating import generating_bounds, is_generating
from proofcheck.prove.chance.jensen import defining_bounds, lengths, models, tangents
from proofcheck.prove.chance.lemmas import instances_of
from proofcheck.prove.chance.lifting import by_conditioning, by_lifting, with_moments_for_bounds
from proofcheck.prove.chance.schemas import generalised_over
from proofcheck.prove.chance.space import Chance, Method, PlainLemmas
from proofcheck.prove.chance.squares import (
    geometric_means,
    inner_products,
    members,
    ranges,
    regressions,
    signs,
    variances,
    without_centres,
)
from proofcheck.prove.chance.tails import cells, chernoff, markov, second_moments
from proofcheck.prove.chance.terms import atoms_in, has_expectation, replaced
from proofcheck.prove.chance.unions import maxima, unions
from proofcheck.prove.chance.weights import take_consequences
from proofcheck.prove.chance.written import Source, Written
from proofcheck.prove.facts import Fact, both, generalised, supposing
from proofcheck.prove.kinds import has_sequences
from proofcheck.prove.scope import Effort, Scope


def show_random(scope: Scope, claim: Term, lemmas: Sequence[Fact], plain_lemmas: PlainLemmas) -> Fact | None:
    """A proof of the conclusion of a claim, from the facts that the scope is given and lemmas on random quantities."""
    chance = chance_of(scope)
    chance.plain_lemmas = plain_lemmas
    take_consequences(chance)
    solve_hypotheses(chance)
    for lemma in lemmas:
        for instance in instances_of(chance, lemma, claim):
            premise = scope.with_share(Moments.SHARE_OF_A_TRY, partial(show, chance, instance.formula.args[0]))
            if premise is not None:
                chance.take(
                    generalised_over(instance.formula.free - (scope.symbols - {OUTCOME}), instance.applied(premise))
                )
    if lemmas:
        solve_hypotheses(chance)
    return show(chance, claim.args[1])


def show(chance: Chance, goal: Term) -> Fact | None:
    """Take connectives apart, and try each method on what is left."""
    if fact := chance.as_given(goal):
        return fact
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
    if goal.op == "converges":
        return chance.shown(goal)
    if fact := chance.shown(goal):
        return fact
    if _is_about_a_process(chance, goal):
        # Expanding along a recurrence is dear, and seldom shows an inequality.
        is_expandable = goal.op == "eq" or not has_sequences(goal.free)
        if fact := (_briefly(chance, goal) if is_expandable else None) or _by_process(chance, goal):
            return fact
    return _by_moments(chance, goal)


def _by_moments(chance: Chance, goal: Term) -> Fact | None:
    return next(filter(None, (method(chance, goal) for method in METHODS)), None)


def _is_about_a_process(chance: Chance, goal: Term) -> bool:
    """An exponential bound on a martingale is not linear in what is assumed, so no proof on a path can give it."""
    if any(map(has_model, goal.free)):
        return True
    return any(symbol.op == "random_sequence" for symbol in goal.free) and not any(map(is_generating, chance.schemas))


def _by_process(chance: Chance, goal: Term) -> Fact | None:
    # It is slow to load, and most claims have no use for it.
    from proofcheck.prove.chance.processes.method import by_process

    return by_process(chance, goal, _by_moments)


def _by_atoms(chance: Chance, goal: Term) -> Fact | None:
    """Expanding is enough for most equations. A goal without expectations has no other way."""
    if not has_expectation(goal):
        return at_one_outcome(chance, goal, effort=Effort.ALL)
    if goal.op == "eq":
        return chance.scope.with_share(Moments.SHARE_OF_AN_EQUATION, partial(by_expanding, chance, goal))
    return _briefly(chance, goal)


def _briefly(chance: Chance, goal: Term, facts: Sequence[Fact] = ()) -> Fact | None:
    return chance.scope.with_share(Moments.SHARE_OF_A_TRY, partial(by_expanding, chance, goal, facts, Effort.TRY))


def _written(chance: Chance, goal: Term) -> Written:
    return chance.remembered(("written", goal), partial(Written, chance, goal))


def _by_facts(sources: Sequence[Source], chance: Chance, goal: Term) -> Fact | None:
    """With the inequalities between moments that these sources give, and all that were found before."""
    written, found = _written(chance, goal), list[Fact]()
    for source in sources:
        found += chance.scope.with_share(Moments.SHARE_OF_A_SOURCE, partial(written.facts_from, source)) or []
    return _briefly(chance, goal, written.facts) if found else None


def _in_earnest(chance: Chance, goal: Term) -> Fact | None:
    attempt = partial(by_expanding, chance, goal, _written(chance, goal).facts)
    return chance.scope.with_share(Moments.SHARE_IN_EARNEST, attempt)


def _by_integrands(effort: Effort, chance: Chance, goal: Term) -> Fact | None:
    """As it stands, in two stages, and with moments in the place of their bounds."""
    if goal.op not in RELATIONS:
        return None
    share = Moments.SHARE_OF_LIFTING if effort is Effort.ALL else Moments.SHARE_OF_A_TRY
    for stronger in dict.fromkeys([goal, with_moments_for_bounds(chance, goal)]):
        for lift in (by_lifting, by_conditioning):
            if fact := chance.scope.with_share(share, partial(lift, chance, stronger, partial(_pointwise, effort))):
                return fact if stronger is goal else by_expanding(chance, goal, [fact])
    return None


def _pointwise(effort: Effort, chance: Chance, goal: Term) -> Fact | None:
    """The relation between integrands may have conditional expectations, and then it is a goal like any other."""
    is_nested = any(atom.args[1] is not NOTHING for atom in atoms_in(goal))
    if fact := at_one_outcome(chance, goal, effort=Effort.TRY if is_nested else effort):
        return fact
    return (
        show(chance, goal) if is_nested and effort is Effort.ALL and _depth(chance) < Moments.DEEPEST_LIFTING else None
    )


def _depth(chance: Chance) -> int:
    return sum(symbol.op == "outcome" for symbol in chance.scope.symbols)


def _by_two_sides(chance: Chance, goal: Term) -> Fact | None:
    """A bound on an absolute value is two bounds, each of which may be linear in its expectations."""
    if goal.op != "le" or goal.args[0].op != "abs" or not has_expectation(goal.args[0]):
        return None
    (value,), limit = goal.args[0].args, goal.args[1]
    above = _by_integrands(Effort.ALL, chance, le(value, limit))
    below = above and _by_integrands(Effort.ALL, chance, le(-value, limit))
    return above and below and by_expanding(chance, goal, [above, below])


def _without_centring(chance: Chance, goal: Term) -> Fact | None:
    """A variance is at most the second moment, which is often the simpler to bound."""
    written = _written(chance, goal)
    for mean, uncentred, square in without_centres(written):
        attempt = partial(by_expanding, chance, replaced(goal, mean, uncentred))
        if fact := chance.scope.with_share(Moments.SHARE_WITHOUT_CENTRING, attempt):
            return by_expanding(chance, goal, [fact, square])
    return None


def _through_a_mean(chance: Chance, goal: Term) -> Fact | None:
    """A mean length or a tail, from a mean square, which expands."""
    mean = mean_behind(chance, goal)
    if mean is None or (finite := chance.shown(converges(*mean.args[0].args))) is None:
        return None
    bound = _briefly(chance, mean, list(ranges(_written(chance, mean))))
    return bound and from_a_mean(chance, goal, finite, bound, partial(_by_facts, (signs, variances, markov)))


def _by_each_member(chance: Chance, goal: Term) -> Fact | None:
    """After a union bound, the events of the members are tails in their turn."""
    bounds = list(unions(_written(chance, goal)))
    if not bounds:
        return None
    inner = chance.copy()
    for bound in bounds:
        inner.take(expanded_fact(chance, bound))
    return _by_chernoff(inner, goal) or _by_facts((markov, chernoff), inner, goal)


def _by_chernoff(chance: Chance, goal: Term) -> Fact | None:
    inner = at_best_exponents(_written(chance, goal))
    return None if inner is None else _by_facts((chernoff, maxima), inner, goal)


METHODS: list[Method] = [
    _by_atoms,
    partial(_by_facts, (generating_bounds, maxima)),
    _by_chernoff,
    partial(_by_facts, (signs, variances, ranges, cells, unions, markov, chernoff, lengths, models)),
    partial(_by_integrands, Effort.TRY),
    _by_each_member,
    partial(_by_facts, (inner_products, geometric_means, members, regressions, defining_bounds, second_moments)),
    partial(_by_facts, (tangents,)),
    _through_a_mean,
    _without_centring,
    _in_earnest,
    _by_two_sides,
    partial(_by_integrands, Effort.ALL),
]
