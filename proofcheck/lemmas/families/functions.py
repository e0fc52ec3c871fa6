"""Convex, smooth and Lipschitz functions, and projections."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from proofcheck.core.kernel.formulas import all_of, eq, for_all, gap, implies, le, lt, psd
from proofcheck.core.meaning.functions import (
    call,
    convex,
    differentiable,
    gradient_of,
    jacobian_of,
    lipschitz,
    project,
    smooth,
    some_subgradient,
    strongly_convex,
)
from proofcheck.core.terms import ONE, ZERO, Term, bind, fresh, instantiate, node
from proofcheck.lemmas.notation import (
    A,
    In,
    M,
    N,
    eigenvalue,
    eigenvectors,
    fro,
    index,
    inner,
    inv,
    m,
    matrix,
    n,
    over,
    p,
    q,
    s,
    symmetric,
    t,
    unit,
    x,
    y,
    zeros,
)
from proofcheck.lemmas.scripts import lemma
from proofcheck.lemmas.tactics import Proof, Reasons, Script
from proofcheck.prove.facts import Fact, assumed, generalised, supposing

f, H = node("function", ONE, ONE, m, n, data="f"), node("function", p, q, m, n, data="H")
S, G, Y = node("set", m, n, data="S"), matrix("G", m, n), matrix("Y", m, n)
a, b, c, r, L, mu = map(matrix, ("a", "b", "c", "r", "L", "mu"))
HALF, CORNER = Fraction(1, 2), unit(m, 1) @ unit(n, 1).T
NOT_EMPTY = (le(1, m), le(1, n))
POSITIVE, AT_MOST_ONE = assumed(lt(0, r)), assumed(le(r, 1))
SHORT = all_of(POSITIVE.formula, AT_MOST_ONE.formula)


def gradient(point: Term) -> Term:
    return call(gradient_of(f, 1), point)


def length(point: Term) -> Term:
    return inner(point, point)


def model(center: Term, slope: Term, curvature: Term, point: Term) -> Term:
    """The quadratic that touches f at the center."""
    return call(f, center) + inner(slope, point - center) + curvature / 2 * length(point - center)


def opened(we: Proof, member: Term) -> Fact:
    """The definition of a class that is assumed."""
    return we.cite("definition", member).part(0).applied(assumed(member))


def everywhere(we: Proof, formula: Term, script: Callable[..., Reasons], *symbols: Term) -> Fact:
    """A formula under its quantifiers and premises. The script gets the proof there, and the new symbols."""
    if formula.op == "for_all":
        symbol = fresh(formula.args[0].args[0], formula, *we.context.assumptions, *symbols)
        return generalised(symbol, everywhere(we, instantiate(formula.args[0], symbol), script, *symbols, symbol))
    if formula.op == "implies":
        premise, conclusion = formula.args
        return supposing(premise, everywhere(we.assuming(premise), conclusion, script, *symbols))
    return we.have(formula, script(we, *symbols))


def use_for_all(we: Proof, rule: Fact, script: Script) -> Fact:
    """The conclusion of a rule whose last premise is about all r; the script gives the reasons for that."""
    premise = rule.formula.args[0]
    *others, last = premise.args if premise.op == "and" else (premise,)
    return rule.applied(*map(we.have, others), everywhere(we, last, lambda we, _: script(we)))


def reciprocal(we: Proof, positive: Fact) -> tuple[Fact, Fact]:
    """That the inverse of a positive scalar cancels it, and is positive."""
    scalar = positive.formula.args[1]
    return we.use("inverse", scalar, by=positive), we.use("pd_det", scalar, by=positive).part(1)


def root(we: Proof, point: Term) -> Fact:
    """That a norm has the right square, and is nonnegative."""
    return we.use("sqrt", length(point), by=we.length(point))


# Scalars.


@lemma("a positive factor", lt(0, s), le(0, s * t), le(0, t))
def positive_factor(we: Proof) -> Reasons:
    cancels, positive = reciprocal(we, assumed(lt(0, s)))
    return cancels, positive.gap * assumed(le(0, s * t)).gap


_SMALL = for_all(bind(r, implies(SHORT, le(r * a, r * r * b))))


@lemma("the limit of short steps", _SMALL, le(a, 0))
def short_steps(we: Proof) -> Reasons:
    def otherwise(we: Proof) -> Reasons:
        above, whole = we.use("not_le", a, ZERO), we.apply(assumed(_SMALL).at(ONE))
        cancels, positive = reciprocal(we, we.have(lt(0, b), above, whole))
        step = HALF * a * inv(b)
        short = we.apply(assumed(_SMALL).at(step), cancels, above.gap * positive.gap, whole.gap * positive.gap)
        return short, cancels, above.gap * above.gap * positive.gap

    return we.contradiction(we.goal, otherwise)


_PARABOLA = for_all(bind(r, le(r * a - r * r * c * a / 2, b)))


@lemma("the top of a parabola", le(0, c), _PARABOLA, le(a, 2 * c * b))
def parabola(we: Proof) -> Reasons:
    def flat(we: Proof) -> Reasons:
        zero = we.use("antisymmetry", c, ZERO)

        def rising(we: Proof) -> Reasons:
            return zero, reciprocal(we, we.use("not_le", a, ZERO))[0], assumed(_PARABOLA).at((b + 1) * inv(a))

        return zero, we.contradiction(le(a, 0), rising)

    def curved(we: Proof) -> Reasons:
        positive = we.use("not_le", c, ZERO)
        return reciprocal(we, positive)[0], positive.gap * assumed(_PARABOLA).at(inv(c)).gap

    return we.cases(le(c, 0), flat, curved)


# Convex functions.


@lemma("convexity", convex(f), strongly_convex(f, ZERO))
def modulus_zero(we: Proof) -> Reasons:
    rule, chords = we.cite("definition", we.goal).part(1), opened(we, convex(f))
    below = everywhere(we, rule.formula.args[0].args[1], lambda we, x, y, w: we.apply(chords.at(x).at(y).at(w)))
    return rule.applied(we.have(le(0, 0)), below)


@lemma("strong convexity", strongly_convex(f, mu), all_of(le(0, mu), convex(f)))
def modulus(we: Proof) -> Reasons:
    rule, (sign, chords) = we.cite("definition", convex(f)).part(1), opened(we, strongly_convex(f, mu)).parts()

    def below(we: Proof, x: Term, y: Term, w: Term) -> Reasons:
        inside = assumed(le(0, w)).gap * assumed(le(w, 1)).gap
        return we.apply(chords.at(x).at(y).at(w)), sign.gap * inside * we.length(x - y)

    return sign, rule.applied(everywhere(we, rule.formula.args[0], below))


_CHORD = call(f, M) + t * (call(f, N) - call(f, M)) - mu / 2 * t * (1 - t) * length(N - M)


@lemma("convexity", strongly_convex(f, mu), le(0, t), le(t, 1), le(call(f, M + t * (N - M)), _CHORD))
def chord(we: Proof) -> Reasons:
    return we.apply(opened(we, strongly_convex(f, mu)).part(1).at(N).at(M).at(t))


@lemma("convexity", strongly_convex(f, mu), differentiable(f), le(model(M, gradient(M), mu, N), call(f, N)))
def lower_model(we: Proof) -> Reasons:
    bend = mu / 2 * length(N - M)
    rule = we.cite("slope", M, N - M, call(f, M) - call(f, N) + bend, bend, -ONE, f, m, n)
    return use_for_all(we, rule, lambda we: we.use("chord", M, N, mu, r, f, m, n))


@lemma("convexity", strongly_convex(f, mu), le(model(M, some_subgradient(f, M), mu, N), call(f, N)))
def subgradient_model(we: Proof) -> Reasons:
    is_convex = we.use("modulus", mu, f, m, n)

    def between(we: Proof) -> Reasons:
        return we.use("chord", M, N, mu, r, f, m, n), we.use("subgradient", M, M + r * (N - M), f, m, n, by=is_convex)

    return use_for_all(we, we.cite("short_steps", Term.__sub__(*we.goal.args), mu / 2 * length(N - M)), between)


# Lipschitz functions.


@lemma("a Lipschitz constant", lipschitz(H, L), le(0, L), where=NOT_EMPTY)
def lipschitz_sign(we: Proof) -> Reasons:
    origin = zeros(m, n)
    return opened(we, lipschitz(H, L)).at(CORNER).at(origin), root(we, call(H, CORNER) - call(H, origin))


def scaled_norm(we: Proof, point: Term) -> Fact:
    """That `norm(r * point) == r * norm(point)` for a short step r."""
    own, scaled = root(we, point), root(we, r * point)
    sides, reasons = (fro(r * point), r * fro(point)), (own, scaled, POSITIVE.gap * own.part(1).gap)
    bounds = [we.use("squares", *pair, by=reasons) for pair in (sides, sides[::-1])]
    return we.use("antisymmetry", *sides, by=bounds)


def rise(we: Proof, point: Term) -> Fact:
    """That an L-Lipschitz f rises by at most `L * norm(point - M)` from M to the point."""
    change = call(f, point) - call(f, M)
    size = we.use("squares", change, fro(change), by=root(we, change))
    return we.have(le(change, L * fro(point - M)), size, opened(we, lipschitz(f, L)).at(point).at(M))


@lemma("a Lipschitz function", lipschitz(f, L), differentiable(f), le(length(gradient(M)), L * L))
def gradient_bound(we: Proof) -> Reasons:
    slope = gradient(M)
    rule = we.cite("slope", M, slope, -L * fro(slope), ZERO, -ONE, f, m, n)
    bound = use_for_all(we, rule, lambda we: [rise(we, M + r * slope), L * scaled_norm(we, slope).gap])
    return bound, root(we, slope), we.square(fro(slope) - L)


_SUPPORTS = for_all(bind(Y, le(c * call(f, M) + inner(G, Y - M), c * call(f, Y))))


@lemma("a Lipschitz function", lipschitz(f, L), le(0, c), _SUPPORTS, le(length(G), c * c * L * L))
def subgradient_bound(we: Proof) -> Reasons:
    bound = assumed(le(0, c)).gap * rise(we, M + G).gap
    return bound, assumed(_SUPPORTS).at(M + G), root(we, G), we.square(fro(G) - c * L)


# Smooth functions.


@lemma("smoothness", smooth(f, L), all_of(differentiable(f), lipschitz(gradient_of(f, 1), L)))
def smooth_gradient(we: Proof) -> Reasons:
    has_gradient, bound = opened(we, smooth(f, L)).parts()
    return has_gradient, we.cite("definition", we.goal.args[1]).part(1).applied(bound)


_BETWEEN = all_of(le(call(f, N), model(M, gradient(M), L, N)), le(model(M, gradient(M), -L, N), call(f, N)))


@lemma("the descent lemma", smooth(f, L), _BETWEEN)
def smooth_model(we: Proof) -> Reasons:
    has_gradient, bound = opened(we, smooth(f, L)).parts()
    step = N - M

    def side(we: Proof, sign: Term) -> Fact:
        def slopes(we: Proof) -> Reasons:
            change, size = gradient(M + r * step) - gradient(M), root(we, step)
            near = bound.at(M + r * step).at(M).gap * size.part(1).gap
            angle = we.use("inner_bound", change, sign * step)
            return near, angle, size, scaled_norm(we, step)

        rule = we.cite("integral", M, step, sign * inner(gradient(M), step), L * length(step), sign, f, m, n)
        return use_for_all(we, rule, slopes)

    return we.granting(has_gradient, lambda we: [side(we, ONE), side(we, -ONE)])


def smooth_sign(we: Proof) -> Fact:
    """That `0 <= L`."""
    return we.use("lipschitz_sign", L, gradient_of(f, 1), m, n, m, n, by=we.use("smooth_gradient", L, f, m, n))


def convex_model(we: Proof, center: Term, point: Term) -> Fact:
    return we.use("lower_model", center, point, mu, f, m, n, by=we.use("smooth_gradient", L, f, m, n))


@lemma("two curvatures", strongly_convex(f, mu), smooth(f, L), le(mu, L), where=NOT_EMPTY)
def modulus_bound(we: Proof) -> Reasons:
    return convex_model(we, zeros(m, n), CORNER), we.use("smooth_model", L, zeros(m, n), CORNER, f, m, n)


def _interpolation(least: Term) -> Term:
    change = gradient(N) - gradient(M) - least * (N - M)
    return le(length(change), 2 * (L - least) * (call(f, N) - model(M, gradient(M), least, N)))


def squeezed(we: Proof, least: Term, ordered: Fact, below: Callable[[Term], Fact]) -> Reasons:
    """The lower model at M is below the upper model at N, all along the line on which they come closest."""
    change = gradient(N) - gradient(M) - least * (N - M)
    point = N - r * change
    rule = we.cite("parabola", length(change), call(f, N) - model(M, gradient(M), least, N), L - least)
    models = [below(point), we.use("smooth_model", L, N, point, f, m, n).part(0)]
    return we.granting(we.have(le(0, L - least), ordered), lambda we: use_for_all(we, rule, lambda _: models))


@lemma("smoothness and convexity", strongly_convex(f, mu), smooth(f, L), _interpolation(mu), where=NOT_EMPTY)
def interpolation(we: Proof) -> Reasons:
    return squeezed(we, mu, we.use("modulus_bound", L, mu, f, m, n), lambda point: convex_model(we, M, point))


@lemma("smoothness", smooth(f, L), _interpolation(-L), where=NOT_EMPTY)
def smooth_interpolation(we: Proof) -> Reasons:
    return squeezed(we, -L, smooth_sign(we), lambda point: we.use("smooth_model", L, M, point, f, m, n).part(1))


_BOUNDED = for_all(bind(Y, le(b, call(f, Y))))
_GAP = le(length(gradient(M)), 2 * L * (call(f, M) - b))


@lemma("a gradient step stays above a lower bound", smooth(f, L), _BOUNDED, _GAP, where=NOT_EMPTY)
def gradient_gap(we: Proof) -> Reasons:
    point, rule = M - r * gradient(M), we.cite("parabola", length(gradient(M)), call(f, M) - b, L)
    reasons = [assumed(_BOUNDED).at(point), we.use("smooth_model", L, M, point, f, m, n).part(0)]
    return we.granting(smooth_sign(we), lambda we: use_for_all(we, rule, lambda _: reasons))


# Classes, from conditions on the gradient.

X = matrix("X", m, n)


def at_all_pairs(relation: Term) -> Term:
    return for_all(bind(X, for_all(bind(Y, relation))))


_ABOVE_MODELS = at_all_pairs(le(model(X, gradient(X), mu, Y), call(f, Y)))


@lemma("the first-order condition", le(0, mu), _ABOVE_MODELS, strongly_convex(f, mu))
def convex_by_models(we: Proof) -> Reasons:
    rule = we.cite("definition", we.goal).part(1)

    def below(we: Proof, x: Term, y: Term, w: Term) -> Reasons:
        models = assumed(_ABOVE_MODELS).at(w * x + (1 - w) * y)
        return assumed(le(0, w)).gap * models.at(x).gap, assumed(le(w, 1)).gap * models.at(y).gap

    return rule.applied(assumed(le(0, mu)), everywhere(we, rule.formula.args[0].args[1], below))


_MONOTONE = at_all_pairs(le(a * length(Y - X), c * inner(gradient(Y) - gradient(X), Y - X)))
_BENDS = le(a / 2 * length(N - M), c * (call(f, N) - model(M, gradient(M), ZERO, N)))


@lemma("a monotone gradient", differentiable(f), _MONOTONE, _BENDS)
def monotone_model(we: Proof) -> Reasons:
    step = N - M

    def slopes(we: Proof) -> Reasons:
        rise = c * inner(gradient(M + r * step) - gradient(M), step) - r * a * length(step)
        return we.use("positive_factor", r, rise, by=assumed(_MONOTONE).at(M).at(M + r * step))

    rule = we.cite("integral", M, step, -c * inner(gradient(M), step), -a * length(step), -c, f, m, n)
    return use_for_all(we, rule, slopes)


_BELOW_MODELS = at_all_pairs(le(call(f, Y), model(X, gradient(X), L, Y)))
_ABOVE_OPPOSITE = at_all_pairs(le(model(X, gradient(X), -L, Y), call(f, Y)))


@lemma("the descent lemma, reversed", differentiable(f), le(0, L), _BELOW_MODELS, _ABOVE_OPPOSITE, smooth(f, L))
def smooth_by_models(we: Proof) -> Reasons:
    def interpolated(we: Proof, first: Term, second: Term) -> Fact:
        change = gradient(second) - gradient(first) + L * (second - first)
        point, excess = second - r * change, call(f, second) - model(first, gradient(first), -L, second)
        models = [assumed(_ABOVE_OPPOSITE).at(first).at(point), assumed(_BELOW_MODELS).at(second).at(point)]
        return use_for_all(we, we.cite("parabola", length(change), excess, 2 * L), lambda _: models)

    def near(we: Proof, x: Term, y: Term) -> Reasons:
        change, step = root(we, gradient(x) - gradient(y)), root(we, x - y)
        reasons = [interpolated(we, x, y), interpolated(we, y, x), change, step]
        sides = fro(gradient(x) - gradient(y)), L * fro(x - y)
        return we.use("squares", *sides, by=[reasons, assumed(le(0, L)).gap * step.part(1).gap])

    rule = we.cite("definition", we.goal).part(1)
    return rule.applied(assumed(differentiable(f)), everywhere(we, rule.formula.args[0].args[1], near))


_FLAT = for_all(bind(Y, le(fro(gradient(Y)), L)))


@lemma("a bounded gradient", differentiable(f), _FLAT, lipschitz(f, L))
def lipschitz_by_gradient(we: Proof) -> Reasons:
    def climb(we: Proof, start: Term, end: Term) -> Fact:
        def slopes(we: Proof) -> Reasons:
            point = start + r * (end - start)
            bound = assumed(_FLAT).at(point).gap * root(we, end - start).part(1).gap
            return bound, we.use("inner_bound", gradient(point), end - start)

        rule = we.cite("integral", start, end - start, L * fro(end - start), ZERO, ONE, f, m, n)
        return use_for_all(we, rule, slopes)

    def near(we: Proof, x: Term, y: Term) -> Reasons:
        up, down, change = climb(we, x, y), climb(we, y, x), call(f, x) - call(f, y)
        return we.use("squares", fro(change), L * fro(x - y), by=[up, down, up.gap * down.gap, root(we, change)])

    rule = we.cite("definition", we.goal).part(1)
    return rule.applied(everywhere(we, rule.formula.args[0], near))


# Functions of one scalar.

phi = node("function", ONE, ONE, ONE, ONE, data="phi")
_STEEP = for_all(bind(b, le(a, c * call(gradient_of(phi, 1), b))))
_RISE = c * (call(phi, t) - call(phi, s)) - a * (t - s)


@lemma("the mean value theorem", differentiable(phi), _STEEP, le(s, t), le(0, _RISE))
def mean_value(we: Proof) -> Reasons:
    rule = we.cite("integral", s, t - s, -a * (t - s), ZERO, -c, phi, ONE, ONE)
    return use_for_all(we, rule, lambda _: assumed(le(s, t)).gap * assumed(_STEEP).at(s + r * (t - s)).gap)


@lemma("the mean value theorem", differentiable(phi), _STEEP, le(0, (t - s) * _RISE))
def mean_slope(we: Proof) -> Reasons:
    def rising(we: Proof, low: Term, high: Term, order: Fact) -> Reasons:
        return order.gap * we.use("mean_value", a, c, low, high, phi, by=order).gap

    return we.cases(
        le(s, t), lambda we: rising(we, s, t, assumed(le(s, t))), lambda we: rising(we, t, s, we.use("not_le", s, t))
    )


_MOVED = node("call_on_entries", phi, M) - node("call_on_entries", phi, N)


@lemma("a Lipschitz function of each entry", lipschitz(phi, L), le(length(_MOVED), L * L * length(M - N)))
def lipschitz_entries(we: Proof) -> Reasons:
    row, column = index("i", m), index("j", n)
    first, second = (node("entry", each, row, column) for each in (M, N))
    near = opened(we, lipschitz(phi, L)).at(first).at(second)
    change, step = root(we, call(phi, first) - call(phi, second)), root(we, first - second)
    squares = near.gap * (near.gap + 2 * change.part(1).gap) + change.part(0).gap - L * L * step.part(0).gap
    return over(row, over(column, squares))


# Hessians.

g = node("function", ONE, ONE, n, ONE, data="g")
SLOPE, SECOND = gradient_of(g, 1), call(jacobian_of(gradient_of(g, 1), 1), x)
_FORMS = for_all(bind(y, le(0, inner(y, A @ y))))


@lemma("a nonnegative form", symmetric(A), _FORMS, psd(A), where=[le(1, n)])
def psd_by_forms(we: Proof) -> Reasons:
    least = assumed(_FORMS).at(eigenvectors(A) @ unit(n, n))
    sign = we.have(le(0, eigenvalue(A, n)), least, we.use("eigenpair", A, n, n))
    return we.use("rayleigh", A).part(1), sign.gap * In


def second_order(we: Proof, sign: Term, least: Term, models: Callable[[Term, Term], Fact]) -> Fact:
    """That `sign * hessian - least * I` is semidefinite, from the models of g between x and a point near it."""
    matrix = sign * SECOND - least * In

    def form(we: Proof, direction: Term) -> Reasons:
        near, value = x + r * direction, least * length(direction)

        def quotient(we: Proof) -> Reasons:
            goal = le(r * value, inner(sign * direction, call(SLOPE, near) - call(SLOPE, x)))
            return we.use("positive_factor", r, gap(goal), by=[models(x, near), models(near, x)])

        return use_for_all(we, we.cite("jacobian_slope", value, sign * direction, direction, x, SLOPE, n, n), quotient)

    rule = we.cite("psd_by_forms", matrix)
    is_symmetric, forms = rule.formula.args[0].args
    return rule.applied(we.have(is_symmetric), everywhere(we, forms, form))


@lemma(
    "convexity",
    strongly_convex(g, mu),
    differentiable(g),
    differentiable(SLOPE),
    psd(SECOND - mu * In),
    where=[le(1, n)],
)
def convex_hessian(we: Proof) -> Reasons:
    return second_order(we, ONE, mu, lambda center, point: we.use("lower_model", center, point, mu, g, n, ONE))


@lemma(
    "smoothness",
    smooth(g, L),
    differentiable(SLOPE),
    all_of(psd(L * In - SECOND), psd(L * In + SECOND)),
    where=[le(1, n)],
)
def smooth_hessian(we: Proof) -> Reasons:
    def models(center: Term, point: Term) -> Fact:
        return we.use("smooth_model", L, center, point, g, n, ONE)

    return [second_order(we, sign, -L, models) for sign in (ONE, -ONE)]


# Convex sets.


def contains(point: Term) -> Term:
    return eq(project(S, point), point)


@lemma("a projection lies in the set", contains(project(S, M)))
def projected(we: Proof) -> Reasons:
    point = project(S, M)
    return we.use("length_zero", project(S, point) - point, by=we.use("projection", point, M, S, m, n))


@lemma("the set is convex", contains(M), contains(N), le(0, t), le(t, 1), contains(M + t * (N - M)))
def segment(we: Proof) -> Reasons:
    point = M + t * (N - M)
    first, second = (we.use("projection", point, end, S, m, n).gap for end in (M, N))
    weighted = assumed(le(t, 1)).gap * first + assumed(le(0, t)).gap * second
    return we.use("length_zero", project(S, point) - point, by=weighted)
