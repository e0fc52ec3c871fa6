"""Sums whose terms are given by a formula: turned round, telescoped, or bounded with room for the terms to come."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product

from proofcheck.budgets.prover import Reductions
from proofcheck.core.kernel.formulas import RELATIONS, eq, gap, le, psd
from proofcheck.core.terms import ONE, Term, instantiate, rewrite, substitute, subterms
from proofcheck.prove.facts import Fact, combined
from proofcheck.prove.kinds import is_free_size, is_index
from proofcheck.prove.logic.induction import by_induction
from proofcheck.prove.notation import inv, sum_over
from proofcheck.prove.polynomials import exchanged
from proofcheck.prove.reductions.goals import briefly, margin, scalars_in
from proofcheck.prove.reductions.sums import lengths_of_sums, opened
from proofcheck.prove.scope import Effort, Scope


def by_tails(scope: Scope, goal: Term) -> Fact | None:
    """For one sum whose length occurs nowhere else and whose terms are given by a formula."""
    sums = scalars_in(scope, margin(goal), "sum") if goal.op == "le" else []
    if len(sums) != 1 or scope.counters:
        return None
    (whole,) = sums
    index, body = whole.args[0].args
    horizon = {symbol for symbol in index.args[1].free if is_free_size(symbol)}
    has_members = any(part.op in ("member", "unit", "entry") for part in subterms(body))
    if not has_members and horizon and horizon.isdisjoint(exchanged(goal, whole, ONE).free):
        for tail in _tails(scope, whole.args[0]):
            attempt = partial(_with_room, scope, goal, exchanged(goal, whole, whole + tail))
            if fact := scope.with_share(Reductions.TAIL_SHARE, attempt):
                return fact
    return None


def _tails(scope: Scope, binder: Term) -> Iterator[Term]:
    """Guesses for the sum of all later terms: exact for (a t + b) q ** t, and as an integral for a power of t."""
    index, body = binder.args
    last = index.args[1]
    powers = [part for part in subterms(body) if part.op == "power" and index in part.args[1].free]
    if len(powers) == 1:
        ratio, first, second = powers[0].args[0], instantiate(binder, last + 1), instantiate(binder, last + 2)
        yield first * inv(1 - ratio) + (second - ratio * first) * inv(1 - ratio) * inv(1 - ratio)
    elif not powers:
        count = scope.sizes.canonical(last - index.args[0] + 1)
        yield from (factor * count * instantiate(binder, last) for factor in (1, 2))


def _with_room(scope: Scope, goal: Term, stronger: Term) -> Fact | None:
    room = briefly(scope, le(margin(stronger), margin(goal)))
    shown = room and by_induction(scope, stronger)
    return combined(goal, shown.gap + room.gap) if room and shown else None


def by_turning(scope: Scope, goal: Term) -> Fact | None:
    """Count a sum such as that of q ** (T - t) from its other end, where its terms no longer mention T."""
    if goal.op not in RELATIONS:
        return None
    for whole in subterms(goal):
        if whole.op != "sum" or not whole.free <= scope.symbols:
            continue
        index, body = whole.args[0].args
        low, high = index.args
        if not _length_in_exponents(body, high):
            continue
        turned = _with_plain_exponents(scope, substitute(body, {index: low + high - index}))
        if not _length_in_exponents(turned, high):
            shown = scope.afresh().show(exchanged(goal, whole, sum_over(index, turned)), Effort.ALL)
            return None if shown is None else combined(goal, shown.gap)
    return None


def _with_plain_exponents(scope: Scope, term: Term) -> Term:
    return rewrite(term, lambda x: x.with_args(x.args[0], scope.sizes.canonical(x.args[1])) if x.op == "power" else x)


def _length_in_exponents(body: Term, high: Term) -> bool:
    """Whether the end of the range is written in an exponent, and not only in the range of the index there."""

    def has(size: Term) -> bool:
        return size in high.free or (not is_index(size) and any(map(has, size.args)))

    return any(part.op == "power" and has(part.args[1]) for part in subterms(body))


def by_telescoping(scope: Scope, goal: Term) -> Fact | None:
    """Cancel the terms of a sum against the next ones. That they leave only the ends is shown by induction."""
    has_power = any(part.op == "power" and part.args[1].op != "number" for part in subterms(goal))
    if goal.op not in ("eq", "psd", "le") or scope.counters or not has_power:
        return None
    algebra, value = scope.algebra, gap(goal)
    for length in lengths_of_sums(scope, value):
        index, summand, _ = opened(scope, value, length)
        poly = algebra.normal(summand)
        for (monomial, factor), step in product(poly.terms.items(), (1, -1)):
            term = algebra.monomial_term(monomial, poly.rows, factor)
            with scope.tentatively():
                later = substitute(term, {index: index + step})
                if len(algebra.normal(summand + later - term).terms) < len(poly.terms) - 1:
                    return _without_neighbours(scope, goal, index, term, step)
    return None


def _without_neighbours(scope: Scope, goal: Term, index: Term, term: Term, step: int) -> Fact | None:
    """The goal, with the sum of f(t + step) - f(t) added, and its value taken away."""
    low, high = index.args
    inside, outside = (low, high + 1) if step > 0 else (high, low - 1)
    ends = substitute(term, {index: outside}) - substitute(term, {index: inside})
    same = by_induction(scope, eq(sum_over(index, substitute(term, {index: index + step}) - term), ends))
    if same is None:
        return None
    rest = scope.algebra.tidy(gap(goal) + gap(same.formula))
    simpler = psd(rest) if goal.op == "psd" else eq(rest, 0 * rest) if goal.op == "eq" else le(0, rest)
    shown = scope.afresh().show(simpler, Effort.ALL)
    return None if shown is None else combined(goal, shown.gap - same.gap)


def by_running_sums(scope: Scope, goal: Term) -> Fact | None:
    """By induction at once, where a term has the sum of those before it, as the steps of AdaGrad do."""
    indices = [part.args[0].args[0] for part in subterms(goal) if part.op == "sum"]
    is_running = any(other in index.args[1].free for index in indices for other in indices)
    return by_induction(scope, goal) if is_running and goal.op == "le" else None


SERIES = (by_turning, by_telescoping, by_tails, by_running_sums)
"""Each gets a scope and a relation."""
