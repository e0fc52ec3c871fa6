"""Induction over the steps. Its step is one inequality without the past, wherever the past can be cancelled."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple

from proofcheck.budgets.functions import Rates
from proofcheck.core.kernel.formulas import all_of, gap, le
from proofcheck.core.kernel.words import Monomial, Poly
from proofcheck.core.terms import ONE, Term, bind, fresh, node, number, substitute, subterms
from proofcheck.prove.classes.atoms import products
from proofcheck.prove.facts import Fact, assumed, both, combined
from proofcheck.prove.logic.induction_rule import inducted
from proofcheck.prove.polynomials import scalar_product
from proofcheck.prove.rates.folds import written_out
from proofcheck.prove.rates.steps import like, show_at, show_sign, show_step, sign_of_sum
from proofcheck.prove.rates.timeline import FOLDS, Timeline, last_index, members, mentions, offset_of

Step = Callable[[Term, Term, Term], Fact | None]
"""From an index, a formula one step before it and the formula at it: a proof of the last that may assume the other."""


class _Past(NamedTuple):
    """How many monomials of a term depend on more than the last few steps, in each of three ways."""

    folds: int = 0
    first_members: int = 0
    powers: int = 0


def always(timeline: Timeline, formula: Term, start: int, base: Fact, step: Step) -> Fact | None:
    """That a formula in time holds at every time from the start to the horizon."""
    first, horizon = number(start), timeline.horizon
    later = later_index(timeline, start)
    before, after = timeline.at(formula, later - 1), timeline.at(formula, later)
    shown = step(later, before, after)
    if shown is None:
        return None
    counter = node("index", first, horizon, data=timeline.now.data)
    return inducted(bind(counter, timeline.at(formula, counter)), base, later, shown)


def later_index(timeline: Timeline, start: int) -> Term:
    """An index for each time after the start."""
    return fresh(node("index", number(start) + 1, timeline.horizon, data="~k"), *timeline.scope.symbols)


def stays_nonnegative(timeline: Timeline, margin: Term, earliest: int = 0) -> Fact | None:
    """That a scalar in time is nonnegative at the horizon."""
    return _at_horizon(timeline, le(0, margin), partial(_step, timeline), earliest)


def always_holds(timeline: Timeline, relation: Term) -> Fact | None:
    """That any relation in time holds at the horizon, by an induction on it as it stands."""
    return _at_horizon(timeline, relation, partial(plain_step, timeline), 0)


def by_two_steps(timeline: Timeline, goal: Term) -> Fact | None:
    """For a recurrence that looks two steps back: an induction on the goal at two times in a row."""
    spans = [
        {offset_of(member.args[1], index) for member in members(fact.formula)} - {None}
        for index, fact in timeline.about_each_step()
    ]
    if timeline.first or not timeline.scope.sizes.rising(ONE, timeline.horizon) or max(map(len, spans), default=0) < 3:
        return None
    relation = timeline.in_time(goal)
    first = at_start(timeline, relation, 0)
    second = first and at_start(timeline, relation, 1)
    if first is None or second is None:
        return None

    def step(time: Term, before: Term, after: Term) -> Fact | None:
        shown = plain_step(timeline, time, before, after.args[1])
        return shown and both(combined(after.args[0], assumed(before).part(1).gap), shown)

    pair = all_of(timeline.at(relation, timeline.now - 1), relation)
    base = both(combined(timeline.at(pair, ONE).args[0], first.gap), second)
    fact = always(timeline, pair, 1, base, step)
    return fact and combined(goal, fact.at(timeline.horizon).part(1).gap)


def _at_horizon(timeline: Timeline, relation: Term, step: Step, earliest: int) -> Fact | None:
    """The first steps may need arguments of their own, so a later start is tried too."""
    for start in range(max(earliest, timeline.first), max(Rates.LATEST_START, timeline.first) + 1):
        if not timeline.scope.sizes.rising(number(start), timeline.horizon):
            return None
        if (base := at_start(timeline, relation, start)) and (fact := always(timeline, relation, start, base, step)):
            return fact.at(timeline.horizon)
    return None


def at_start(timeline: Timeline, relation: Term, start: int) -> Fact | None:
    """A relation in time after so many steps."""
    time = number(start)
    with timeline.scope.tentatively():
        first = timeline.at(relation, time)
        return _as_written_out(timeline, time, first, lambda goal: show_at(timeline, time, goal, earlier=start))
    return None


def plain_step(timeline: Timeline, time: Term, before: Term, after: Term) -> Fact | None:
    """A relation from the same one step before."""
    scope = timeline.around(time, before, after).assuming(before)
    attempt = partial(_as_written_out, timeline, time, after, partial(show_step, scope))
    is_geometric = any(_has_powers(part, part.args[0].args[0]) for part in subterms(after) if part.op == "sum")
    return (attempt(mirrored=True) if is_geometric and after.op == "eq" else None) or attempt()


def _has_powers(term: Term, time: Term) -> bool:
    return any(part.op == "power" and mentions(part.args[1], time) for part in subterms(term))


def _as_written_out(
    timeline: Timeline, time: Term, relation: Term, show: Callable[[Term], Fact | None], *, mirrored: bool = False
) -> Fact | None:
    """A relation, from the same with the last terms of its sums split off."""
    if not any(part.op in FOLDS for part in subterms(relation)):
        return show(relation)
    opened = written_out(timeline.scope, gap(relation), time, timeline.summaries, mirrored=mirrored)
    shown = show(like(timeline.scope, relation, timeline.tidy(opened.formula.args[1])))
    return None if shown is None else combined(relation, shown.gap + opened.gap)


def _step(timeline: Timeline, time: Term, before: Term, after: Term) -> Fact | None:
    """The margin is at least a multiple of the one before; or else it follows with that one as a hypothesis."""
    opened = _opened_margin(timeline, time, before.args[1], after.args[1])
    old, new = before.args[1], opened.formula.args[1]
    has_past = any(_past(timeline, time, new))
    factor = cancelling_factor(timeline, time, old, new) if has_past else None
    shown = None if factor is None else _by_cancelling(timeline, time, old, new, factor)
    # Where all the past has cancelled, no other multiple of the hypothesis would do.
    is_settled = factor is not None and not any(_past(timeline, time, new - factor * old))
    if has_past and factor is None:
        shown = _by_sums_as_weights(timeline, time, old, new)
    if shown is None and not is_settled:
        goal = le(0, timeline.tidy(new))
        shown = show_step(timeline.around(time, old, new).assuming(before), goal)
    return None if shown is None else combined(after, shown.gap + opened.gap)


def _opened_margin(timeline: Timeline, time: Term, old: Term, new: Term) -> Fact:
    """The new margin with its sums split. A geometric one is a multiple of the one before, but for its first term."""
    plain = written_out(timeline.scope, new, time, timeline.summaries)
    if not _has_powers(new, time):
        return plain

    def past_left(opened: Fact) -> _Past:
        return min(_past(timeline, time, opened.formula.args[1] - factor * old) for factor in _factors(time, old))

    mirrored = written_out(timeline.scope, new, time, timeline.summaries, mirrored=True)
    return plain if mirrored.formula is plain.formula else min(plain, mirrored, key=past_left)


def _by_sums_as_weights(timeline: Timeline, time: Term, old: Term, new: Term) -> Fact | None:
    """That the margin grows, where the sums that do not cancel are nonnegative factors, as a sum of step sizes is."""
    algebra, growth = timeline.scope.algebra, timeline.tidy(new - old)
    sums = {atom: None for summand in products(algebra, growth) for atom in summand.atoms if atom.op == "sum"}
    signs = [sign for whole in sums if (sign := sign_of_sum(timeline, whole))]
    if len(signs) != 1 or len(sums) != 1:
        return None
    scope = timeline.around(time, growth)
    scope.known.given += signs
    shown = show_step(scope, le(0, growth))
    return shown and combined(le(0, new), assumed(le(0, old)).gap + shown.gap)


def cancelling_factor(timeline: Timeline, time: Term, old: Term, new: Term) -> Term | None:
    """The multiple of the old margin that leaves least of the past in the new one. It must leave no long sum."""
    factor = min(_factors(time, old), key=lambda factor: _past(timeline, time, new - factor * old))
    return None if _past(timeline, time, new - factor * old).folds else factor


def _by_cancelling(timeline: Timeline, time: Term, old: Term, new: Term, factor: Term) -> Fact | None:
    """That the new margin is nonnegative, since it is at least that multiple of the old one."""
    common, rest = _without_common_powers(timeline, time, timeline.tidy(new - factor * old))
    recent = [member for member in members(old, new) if mentions(member.args[1], time)]
    scope = timeline.around(time, rest, *recent)
    shown = show_step(scope, le(0, rest))
    if shown and (factor_sign := show_sign(scope, factor)) and (common_sign := show_sign(scope, common)):
        return combined(le(0, new), factor_sign.gap * assumed(le(0, old)).gap + common_sign.gap * shown.gap)
    return None


def _factors(time: Term, old: Term) -> Iterator[Term]:
    """What the powers, products and exponentials in a margin grow by in one step, alone and in pairs; and 1."""
    growths: dict[Term, None] = {}
    for part in subterms(old):
        if part.op == "power" and mentions(part.args[1], time) and part.args[0].free <= old.free:
            growths[part.args[0]] = None
        elif part.op == "product" and mentions(last_index(part), time):
            index, body = part.args[0].args
            growths[substitute(body, {index: index.args[1] + 1})] = None
        elif part.op == "exp" and time in part.free and part.free <= old.free:
            growths[node("exp", substitute(part.args[0], {time: time + 1}) - part.args[0])] = None
    yield ONE
    yield from growths
    yield from (growth * growth for growth in growths)
    yield from map(scalar_product, combinations(growths, 2))


def _past(timeline: Timeline, time: Term, term: Term) -> _Past:
    algebra = timeline.scope.algebra
    summarised = set(subterms(*map(algebra.tidy, timeline.summaries)))
    folds = first_members = powers = 0
    for monomial in algebra.normal(term).terms:
        parts = [part for part in subterms(algebra.monomial_term(monomial, ONE)) if part not in summarised]
        folds += any(part.op in FOLDS and mentions(last_index(part), time) for part in parts)
        first_members += any(part.op == "member" and part.args[1].op == "number" for part in parts)
        powers += any(_grows(atom, time) for atom, _ in monomial.scalars)
    return _Past(folds, first_members, powers)


def _without_common_powers(timeline: Timeline, time: Term, term: Term) -> tuple[Term, Term]:
    """The term as a product of powers whose exponents grow with time, and the rest."""
    algebra = timeline.scope.algebra
    terms = algebra.normal(term).terms
    if not terms or any(monomial.bound for monomial in terms):
        return ONE, term
    shared = set.intersection(*[set(monomial.scalars) for monomial in terms])
    powers = tuple(pair for pair in next(iter(terms)).scalars if pair in shared and _grows(pair[0], time))
    if not powers:
        return ONE, term
    rest = {m._replace(scalars=tuple(p for p in m.scalars if p not in powers)): value for m, value in terms.items()}
    return algebra.monomial_term(Monomial((), powers), ONE), algebra.term(Poly(rest))


def _grows(atom: Term, time: Term) -> bool:
    return atom.op in ("power", "exp") and mentions(atom.args[-1], time)
