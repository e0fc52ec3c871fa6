"""The method as a whole: erase the expectations, prove the goal on a path, and average the proof."""

from __future__ import annotations

from functools import partial

from proofcheck.budgets.chance import Processes
from proofcheck.core.kernel.formulas import all_of, for_all, gap
from proofcheck.core.meaning.chance import NOTHING, converges
from proofcheck.core.signature import shape
from proofcheck.core.terms import ZERO, Term, bind, subterms
from proofcheck.prove.chance.behind import from_a_mean, mean_behind
from proofcheck.prove.chance.processes.averaging import Averager
from proofcheck.prove.chance.processes.exact import by_exact_moments
from proofcheck.prove.chance.processes.history import PATH, Recurrences, moved, with_value
from proofcheck.prove.chance.processes.hypotheses import COMPARISONS, MeanFact, Path
from proofcheck.prove.chance.processes.integrability import with_bounded, with_runs
from proofcheck.prove.chance.processes.means import Moment, as_expectation
from proofcheck.prove.chance.processes.noise import usable_means
from proofcheck.prove.chance.processes.sums import running_sums
from proofcheck.prove.chance.space import Chance, Method
from proofcheck.prove.classes.hypotheses import has_unknowns
from proofcheck.prove.classes.recognition import recognised
from proofcheck.prove.facts import Fact, assumed, combined, inside
from proofcheck.prove.kinds import has_sequences
from proofcheck.prove.rates.method import by_rate
from proofcheck.prove.rates.steps import show_at, show_step
from proofcheck.prove.rates.timeline import Timeline, horizon_of, members
from proofcheck.prove.scope import Scope


def by_process(chance: Chance, goal: Term, finish: Method) -> Fact | None:
    """A comparison about a stochastic method or a process. `finish` knows the inequalities between moments."""
    if goal.op not in COMPARISONS:
        return None
    scope, methods = chance.scope, list[Method]()
    if has_sequences(goal.free) and (mean := mean_behind(chance, goal)):
        methods.append(partial(_through_a_mean, mean, finish))
    elif has_sequences(goal.free) and not has_unknowns(scope):
        methods += [_exactly, _by_paths] if goal.op == "eq" else [_by_paths, _exactly]
    for method in methods or [_by_paths]:
        if fact := scope.with_share(Processes.SHARE, partial(_checked, method, chance, goal)):
            return fact
    if has_sequences(goal.free):
        # The other methods would only spend the larger budget in vain.
        scope.spend(max(scope.search.meter.left - Processes.WORK_AFTERWARDS, 0))
    return None


def _checked(method: Method, chance: Chance, goal: Term) -> Fact | None:
    """The proof on a path may use a fact in a way that cannot be averaged. Then other methods get their turn."""
    fact = method(chance, goal)
    if fact is not None:
        chance.scope.replay(fact)
    return fact


def _recurrences(chance: Chance) -> Recurrences:
    return Recurrences(chance.at_outcome(PATH), PATH)


def _exactly(chance: Chance, goal: Term) -> Fact | None:
    return by_exact_moments(chance, _recurrences(chance), goal)


def _through_a_mean(mean: Term, finish: Method, chance: Chance, goal: Term) -> Fact | None:
    """The bound on the mean is proved on a path."""
    wiser = with_runs(with_bounded(chance, NOTHING), _recurrences(chance), mean)
    finite = wiser.shown(converges(*mean.args[0].args))
    if finite is None:
        return None
    wiser = chance.with_symbol(PATH)
    wiser.take(finite)
    bound = _by_paths(wiser, mean)
    return bound and from_a_mean(chance, goal, finite, bound, finish)


def _by_paths(chance: Chance, goal: Term) -> Fact | None:
    """From a proof on each path that is linear in what holds only in the mean."""
    path = Path(chance.with_symbol(PATH), goal)
    chance = path.chance
    informations = [part.args[1] for part in subterms(goal) if part.op == "expectation" and part.free <= goal.free]
    known = min(informations, key=lambda each: each is NOTHING, default=NOTHING)
    moment = path.moment(goal) or Moment(goal, known, known)
    wanted, known = moment.on_path(path.outcome), moment.known
    is_sure = known is NOTHING and any(symbol.op == "outcome" for symbol in goal.free)
    path.sure += running_sums(chance, path.stand_ins, wanted, path.outcome)
    means = [] if is_sure else list(usable_means(path, wanted, known))
    scope, assumptions = _on_a_path(path, means, wanted)
    found = _on_this_path(scope, path.erased(wanted))
    if found is None:
        return None
    if is_sure:
        outcome = next(symbol for symbol in goal.free if symbol.op == "outcome")
        return combined(goal, moved(Fact(wanted, path.stand_ins.restored(found.proof)), {path.outcome: outcome}).gap)
    chance = with_bounded(chance, known)
    if known is NOTHING:
        chance = with_runs(chance, path.recurrences, wanted)
    mean = Averager(path, known, chance, scope.context, dict(assumptions)).fact(found.proof)
    if path.outcome not in wanted.free:
        return combined(goal, mean.gap)
    return combined(goal, mean.part(1).gap - as_expectation(chance, path.recurrences, moment).equation.gap)


def _on_a_path(path: Path, means: list[MeanFact], goal: Term) -> tuple[Scope, dict[Term, MeanFact]]:
    """A scope that assumes all facts of the stand-ins, and which of its assumptions hold only in the mean."""
    outer, sure, assumptions = path.chance.scope, list[Term](), dict[Term, MeanFact]()
    for fact in path.sure:
        with outer.tentatively():
            sure.append(path.erased(fact.formula))
            path.stand_ins.assume(sure[-1], fact.proof)
    for mean in means:
        with outer.tentatively():
            formula = path.erased(mean.moment.on_path(path.outcome))
            for index in reversed(mean.indices):
                formula = for_all(bind(index, formula))
            assumptions.setdefault(formula, mean)
    target, formulas = path.erased(goal), [*sure, *assumptions]
    # The random symbols stay for their names, which a proof must not bind.
    symbols = frozenset({*[symbol for symbol in outer.symbols if symbol.op != "outcome"], *path.stand_ins.meanings})
    given = [*path.chance.fixed_facts(), *map(assumed, formulas)]
    return Scope(outer.search, outer.context.assuming(all_of(*formulas)), symbols, given, [target]), assumptions


def _on_this_path(scope: Scope, goal: Term) -> Fact | None:
    if has_unknowns(scope):
        scope.known.given += scope.with_share(Processes.SHARE_OF_RECOGNITION, lambda: recognised(scope, goal)) or []
    horizon = horizon_of(scope, goal) if has_sequences(scope.symbols) else None
    if horizon is None:
        return show_step(scope, goal)
    wanted, difference = goal, ZERO * gap(goal)
    for start in _starts(scope, goal):
        symbol, member = start.formula.args
        scope.known.given[:] = [_at_first_member(fact, start) for fact in scope.known.given]
        difference += inside(partial(with_value, gap(wanted), symbol), start, shape(symbol)).gap
        wanted = with_value(wanted, symbol, member)
    fact = by_rate(scope, wanted) or show_at(Timeline(scope, wanted, horizon), horizon, wanted)
    return fact and combined(goal, fact.gap + difference)


def _at_first_member(fact: Fact, start: Fact) -> Fact:
    """A comparison of fixed scalars, with the first member in the place of its value."""
    formula, (symbol, member) = fact.formula, start.formula.args
    if formula.op not in COMPARISONS or symbol not in formula.free or members(formula):
        return fact
    same = inside(partial(with_value, gap(formula), symbol), start, shape(symbol))
    return combined(with_value(formula, symbol, member), fact.gap - same.gap)


def _starts(scope: Scope, goal: Term) -> list[Fact]:
    """That a symbol of the goal is a first member. A potential is guessed from what the goal says of those."""
    found = []
    for fact in [fact for fact in scope.known.given if fact.formula.op == "eq"]:
        for symbol, member in (fact.formula.args, fact.formula.args[::-1]):
            if symbol.op == "var" and symbol in goal.free and member.op == "member" and member.args[1] is ZERO:
                found.append(
                    combined(
                        fact.formula.with_args(symbol, member),
                        fact.gap if symbol is fact.formula.args[0] else -fact.gap,
                    )
                )
    return found
