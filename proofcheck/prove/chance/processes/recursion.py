"""Recurrences that are polynomial in the noise: the moments of one member in terms of those of the one before."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from proofcheck.budgets.chance import Processes
from proofcheck.core.meaning.chance import NOTHING, knowing
from proofcheck.core.signature import shape
from proofcheck.core.terms import Term, node
from proofcheck.prove.chance.bounded import square_of
from proofcheck.prove.chance.domination import by_tonelli
from proofcheck.prove.chance.expansion import expanded, informations
from proofcheck.prove.chance.independence import pasts
from proofcheck.prove.chance.linear import Evaluated, chained, equal_integrands, multiplied_out
from proofcheck.prove.chance.processes.history import (
    Recurrences,
    Settled,
    draws,
    position_of,
    tidy_draw,
    with_value,
)
from proofcheck.prove.chance.space import Chance
from proofcheck.prove.chance.terms import Integral
from proofcheck.prove.facts import Fact, inside
from proofcheck.prove.notation import inner

_PAST = node("outcome", data="(before the step)")


class Stage(NamedTuple):
    """An expectation given the past of the newest noise, which is known at the outcome `_PAST`."""

    sources: tuple[Term, ...]
    first: Evaluated

    @property
    def second(self) -> Integral:
        return Integral(_PAST, self.first.equation.formula.args[0], NOTHING)


def last_step(chance: Chance, recurrences: Recurrences, integral: Integral) -> Stage | None:
    """For an integrand in states at one time, at the outcome of the recurrences: the mean over the last noise alone."""
    unrolled = _unrolled(chance, recurrences, integral.body)
    body = unrolled.formula.args[1]
    earlier = [draw for draw in draws(body, integral.outcome) if recurrences.is_state(draw)]
    noise = [draw.args[0] for draw in draws(body, integral.outcome) if draw not in earlier]
    for sources in [*informations(chance, body), *[tuple(past) for _, past in pasts(chance, body, noise)]]:
        known = knowing(_PAST, *sources)
        settled, steps = Settled.of(chance, recurrences, known), [unrolled]
        for draw in earlier:
            if same := settled.equation(draw):
                steps.append(inside(partial(with_value, steps[-1].formula.args[1], draw), same, shape(draw)))
        frozen = Integral(integral.outcome, steps[-1].formula.args[1], known)
        if len(steps) > len(earlier) and (finite := chance.converges(frozen)):
            equal, value = equal_integrands(chance, frozen, chained(*steps)), expanded(chance, frozen.term)
            return Stage(
                sources, Evaluated(equal.back.applied(finite), chained(equal.equation, *filter(None, [value])))
            )
    return None


def _unrolled(chance: Chance, recurrences: Recurrences, body: Term) -> Fact:
    """That the body equals one in which the latest states, and the members that only name a value, are put in."""
    steps, latest = (
        [multiplied_out(chance, body, body)],
        set(map(position_of, map(tidy_draw, draws(body, recurrences.outcome)))),
    )
    for _ in range(Processes.DEEPEST_DEFINITIONS):
        for draw in draws(steps[-1].formula.args[1], recurrences.outcome):
            is_due = position_of(tidy_draw(draw)) in latest or not recurrences.is_state(draw)
            if is_due and (definition := next(recurrences.definitions(chance, draw), None)):
                steps.append(inside(partial(with_value, steps[-1].formula.args[1], draw), definition, shape(draw)))
    return chained(*steps)


def square_converges(chance: Chance, recurrences: Recurrences, draw: Term) -> Fact | None:
    """By Tonelli's theorem, where the noise multiplies the state before."""
    integral = Integral(recurrences.outcome, inner(draw, draw), NOTHING)
    stage = last_step(chance, recurrences, integral)
    finite = stage and chance.converges(stage.second.of(stage.first.value))
    if stage is None or finite is None:
        return None
    return by_tonelli(chance, integral, square_of(chance, draw), *stage.first, finite)


def one_step_back(chance: Chance, recurrences: Recurrences, integral: Integral) -> Fact | None:
    """The expectation of such an integrand, in atoms of the time before."""
    stage = last_step(chance, recurrences, integral)
    if stage is None:
        plain = equal_integrands(chance, integral, _unrolled(chance, recurrences, integral.body)).equation
    elif stages := chance.concluded("tower", integral.integrand, NOTHING, *stage.sources):
        plain = chained(stages.part(1), equal_integrands(chance, stage.second, stage.first.equation).equation)
    else:
        return None
    return chained(plain, *filter(None, [expanded(chance, plain.formula.args[1])]))
