"""Local minima. The ball in which no point is lower has the radius t."""

from __future__ import annotations

from proofcheck.core.kernel.formulas import all_of, eq, for_all, implies, le, lt
from proofcheck.core.meaning.functions import call, convex, differentiable
from proofcheck.core.terms import ONE, ZERO, Term, bind
from proofcheck.lemmas.families.functions import (
    AT_MOST_ONE,
    POSITIVE,
    Y,
    a,
    b,
    c,
    f,
    gradient,
    length,
    r,
    reciprocal,
    use_for_all,
)
from proofcheck.lemmas.notation import M, N, inv, m, n, t, zeros
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons
from proofcheck.prove.facts import Fact, assumed

RADIUS = lt(0, t)


def _scale(squared_length: Term) -> Term:
    """A factor that takes a step of this squared length into the ball."""
    return t * inv(1 + t + squared_length)


@lemma(
    "a step that stays in the ball",
    RADIUS,
    le(0, c),
    all_of(lt(0, _scale(c)), le(_scale(c), 1), le(_scale(c) * _scale(c) * c, t * t)),
)
def small_scale(we: Proof) -> Reasons:
    radius, size = assumed(RADIUS).gap, assumed(le(0, c)).gap
    cancels, positive = reciprocal(we, we.have(lt(0, 1 + t + c)))
    step = radius * positive.gap
    spare = 1 + radius * radius + size * size + 2 * radius + size + 2 * radius * size
    return cancels, step, positive.gap * (1 + size), step * step * spare


def _scaled(we: Proof, squared_length: Term, sign: Term) -> tuple[Fact, Fact, Fact, Term]:
    """The facts of `small_scale`, and a witness that each shorter step r stays in the ball too."""
    positive, short, inside = we.use("small_scale", squared_length, t, by=sign).parts()
    shorter = inside.gap + positive.gap * positive.gap * sign * AT_MOST_ONE.gap * (1 + POSITIVE.gap)
    return positive, short, inside, shorter


_NEAR_ZERO = for_all(bind(r, implies(all_of(lt(0, r), le(r, 1), le(r * r * c, t * t)), le(0, a + r * b))))


@lemma("the lowest term decides near a minimum", RADIUS, le(0, c), _NEAR_ZERO, le(0, a))
def lowest_term(we: Proof) -> Reasons:
    positive, short, _, shorter = _scaled(we, c, assumed(le(0, c)).gap)

    def at_short_step(we: Proof) -> Reasons:
        reasons = positive.gap * POSITIVE.gap, short.gap + positive.gap * AT_MOST_ONE.gap, shorter
        return we.apply(assumed(_NEAR_ZERO).at(_scale(c) * r), reasons).gap * POSITIVE.gap

    return use_for_all(we, we.cite("short_steps", -a, _scale(c) * b), at_short_step)


_LEAST = for_all(bind(N, implies(le(length(N - M), t * t), le(call(f, M), call(f, N)))))


@lemma("the first-order condition", differentiable(f), RADIUS, _LEAST, eq(gradient(M), zeros(m, n)))
def local_flat(we: Proof) -> Reasons:
    slope = gradient(M)
    positive, _, _, shorter = _scaled(we, length(slope), we.length(slope))
    scale = _scale(length(slope))

    def at_short_step(we: Proof) -> Reasons:
        return we.apply(assumed(_LEAST).at(M + r * (-scale * slope)), shorter)

    no_descent = use_for_all(we, we.cite("slope", M, -scale * slope, ZERO, ZERO, ONE, f), at_short_step)
    flat = we.use("positive_factor", scale, -length(slope), by=[positive, no_descent])
    return we.use("length_zero", slope, by=flat)


@lemma("a local minimum of a convex function is global", convex(f), RADIUS, _LEAST, le(call(f, M), call(f, Y)))
def local_global(we: Proof) -> Reasons:
    positive, short, inside, _ = _scaled(we, length(Y - M), we.length(Y - M))
    scale = _scale(length(Y - M))
    between = M + scale * (Y - M)
    to_center, to_end = (we.use("subgradient", between, end, f).gap for end in (M, Y))
    no_lower = we.apply(assumed(_LEAST).at(between), inside)
    rise = no_lower.gap + short.gap * to_center + positive.gap * to_end
    return we.use("positive_factor", scale, call(f, Y) - call(f, M), by=[positive, rise])
