"""Worst cases over a class, as tables. The engine is called alone, since a formula would often come first."""

import copy
import random
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq

import proofcheck as pc
from proofcheck import convex, for_all, inner, lipschitz, minimizer, norm, smooth, strongly_convex
from proofcheck.judge.checking import working
from proofcheck.report.snippet import snippet
from proofcheck.search.tables import refuting
from proofcheck.semantics.certifier import Ruling, settle
from proofcheck.semantics.counterexample import described
from proofcheck.semantics.instance import Instance
from proofcheck.semantics.tables.interpolation import FunctionTable, Row

n, T = pc.dims("n T")
f, h, F, C = pc.Function("f", n), pc.Function("h", n), pc.Function("F", n, out=n), pc.ConvexSet("C", n)
x, g, t = pc.Sequence("x", T, n), pc.Sequence("g", T, n), pc.Index("t", 0, T - 1)
best, a, y, z = (pc.Vector(name, n) for name in ("best", "a", "y", "z"))
L, mu, eta, G, floor = (pc.Scalar(name) for name in ("L", "mu", "eta", "G", "floor"))
losses, k = pc.Function("loss", n, count=T), pc.Index("k", 1, T)
R, gap, total = norm(x[0] - best), f(x[T]) - f(best), pc.function_of(a, f(a) + h(a))


def iterating(update):
    return for_all(t, x[t + 1] == update)


STEP = iterating(x[t] - f.grad(x[t]) / L)
DESCENT = [convex(f), smooth(f, L), minimizer(best, f), L > 0, STEP]
SUBGRADIENTS = [convex(f), lipschitz(f, G), minimizer(best, f), for_all(t, pc.subgradient(g[t], f, x[t]))]

# Each bound is attained, so that it is true and no smaller multiple of it is.
SHARP = {
    "descent": (gap, L * R**2 / (4 * T + 2), DESCENT),
    "contraction": (
        norm(x[T] - best),
        (1 - mu / L) ** T * R,
        [strongly_convex(f, mu), smooth(f, L), minimizer(best, f), L > 0, STEP],
    ),
    "lower bound": (norm(f.grad(z)) ** 2, 2 * L * (f(z) - floor), [smooth(f, L), for_all(a, f(a) >= floor)]),
    "subgradients": (
        pc.Min(f(x[t]), t) - f(best),
        G * R / pc.sqrt(T),
        [*SUBGRADIENTS, G > 0, eta == R / (G * pc.sqrt(T)), iterating(x[t] - eta * g[t])],
    ),
    "proximal gradient": (
        total(x[T]) - total(best),
        L * R**2 / (4 * T),
        [
            *DESCENT[:2],
            convex(h),
            minimizer(best, total),
            L > 0,
            iterating(pc.prox(h, x[t] - f.grad(x[t]) / L, 1 / L)),
        ],
    ),
    "anchoring": (
        norm(F(x[T]) - x[T]),
        2 * R / (T + 1),
        [lipschitz(F, 1), F(best) == best, iterating((x[0] + (t + 1) * F(x[t])) / (t + 2))],
    ),
    "regret": (
        pc.Sum(losses[k](x[k - 1]) - losses[k](z), k),
        norm(x[0] - z) ** 2 / 2 + T / 2,
        [
            for_all(k, convex(losses[k]) & (norm(losses[k].grad(x[k - 1])) <= 1)),
            C.contains(z),
            for_all(k, x[k] == C.project(x[k - 1] - losses[k].grad(x[k - 1]))),
        ],
    ),
    "nearest point": (
        norm(y - z),
        norm(best - z),
        [C.contains(best), minimizer(y, pc.function_of(a, norm(a - z) ** 2), over=C)],
    ),
}


def goal_of(statement, given):
    return pc.Claim(statement, given=given).goal


def table_against(statement, given):
    goal = goal_of(statement, given)
    with working():
        instance = refuting.counterexample(goal, np.random.default_rng(0), 30)
        return instance and described(goal, instance, 30)


@pytest.mark.parametrize("name", SHARP)
def test_a_bound_that_is_five_percent_too_good_has_a_table_that_numpy_reproduces(name):
    left, right, given = SHARP[name]
    found = table_against(left <= 0.95 * right, given)
    assert found["tables"]
    program = snippet(goal_of(left <= 0.95 * right, given), found, {})
    assert program.reproduces
    assert "One more hypothesis" not in program.source


@pytest.mark.parametrize("name", ["descent", "lower bound", "proximal gradient", "anchoring", "nearest point"])
def test_a_sharp_bound_has_no_table_against_it_but_many_that_meet_its_hypotheses(name):
    left, right, given = SHARP[name]
    assert table_against(left <= right, given) is None
    assert len(refuting.witnesses(goal_of(left <= right, given), np.random.default_rng(0), 30, count=5)) == 5


def test_a_bound_that_first_fails_after_thirty_steps():
    assert min(steps for steps in range(1, 99) if Fraction(33, 4) / (steps + 2) ** 2 < Fraction(1, 4 * steps + 2)) == 30
    found = table_against(gap <= Fraction(33, 4) * L * R**2 / (T + 2) ** 2, DESCENT)
    assert 30 <= found["sizes"]["T"] <= 40


def test_a_bound_for_quadratics_fails_on_the_class():
    """For a quadratic, the gap is at most `L * R**2 / (4 * e * T)`."""
    assert table_against(gap <= L * R**2 / (10 * T), DESCENT)


def test_a_function_that_is_only_convex_gets_a_differentiable_interpolant():
    found = table_against(norm(f.grad(y) - f.grad(z)) <= 3 * norm(y - z), [convex(f)])
    assert Fraction(found["tables"]["f"]["greatest_curvature"]) > 3


def stored(*rows, **bounds):
    """An instance in one variable, with y = 0 and z = 1."""
    table = {"kind": "function", "rows": [{"point": [p], "value": v, "slope": [s]} for p, v, s in rows], **bounds}
    return {"sizes": {"n": 1}, "values": {"y": [["0"]], "z": [["1"]]}, "tables": {"f": table}}


def ruling(point, statement, given):
    return settle(goal_of(statement, given), Instance.from_json(point), 30).ruling


KINK = [("0", "0", "0"), ("1", "0", "1")]
DIP = [("0", "0", "0"), ("1", "3/2", "3")]


@pytest.mark.parametrize(
    ("point", "hypothesis"),
    [
        # These rows lie above each other's tangents, and their slopes differ by 1, but no smooth function has them.
        (stored(*KINK, least_curvature="0", greatest_curvature="1"), smooth(f, 1)),
        (stored(*KINK, least_curvature="0"), smooth(f, 100)),
        (stored(*KINK, least_curvature="0"), f.grad(y) == 0),
        (stored(*KINK, least_curvature="0", lipschitz="1/2"), lipschitz(f, 1)),
        (stored(*KINK, least_curvature="0"), strongly_convex(f, 1)),
        (stored(*KINK, least_curvature="0"), ~convex(f)),
        (stored(*KINK, least_curvature="0"), for_all(a, f(a) <= 5)),
        (stored(*KINK, least_curvature="0"), f(y + 2 * z) >= 0),
        # The first row has the least value and no slope, but the class does not keep the function above it.
        (stored(("0", "0", "0"), ("1", "1/10", "1"), least_curvature="-4", greatest_curvature="4"), minimizer(y, f)),
        (stored(*DIP, least_curvature="-3", greatest_curvature="3"), convex(f)),
        (stored(*DIP, least_curvature="-3", greatest_curvature="3"), pc.subgradient(y, f, y)),
        (stored(*DIP, least_curvature="0", greatest_curvature="3"), f.hessian(y) == 3 * pc.eye(n)),
        (stored(*DIP, least_curvature="0"), minimizer(y, pc.function_of(a, -f(a)))),
        (stored(*DIP, least_curvature="0"), minimizer(y, pc.function_of(a, f(a) - norm(a) ** 2))),
    ],
)
def test_a_table_refutes_nothing_by_what_it_does_not_settle(point, hypothesis):
    assert ruling(point, f(z) + inner(y, z) < f(y), [hypothesis]) is Ruling.UNMET


def test_a_table_that_does_settle_its_hypotheses_refutes():
    point = stored(*DIP, least_curvature="0", greatest_curvature="3")
    assert ruling(point, f(z) + inner(y, z) < f(y), [convex(f), smooth(f, 3), minimizer(y, f)]) is Ruling.FAILS


@pytest.mark.parametrize("seed", range(20))
def test_in_one_variable_the_conditions_admit_just_the_rises_that_some_slope_has(seed):
    """Between two points, a slope whose own slope lies in a range has an integral between those of two broken lines."""
    rng = random.Random(seed)
    low = fmpq(rng.randint(-4, 3))
    high, share = low + rng.randint(1, 5), fmpq(rng.randint(0, 8), 8)
    end = share * high + (1 - share) * low
    most = high * share**2 / 2 + (high * share + end) / 2 * (1 - share)
    least = low * (1 - share) ** 2 / 2 + (low * (1 - share) + end) / 2 * share
    hair = fmpq(1, 10**30)
    for rise, is_possible in ((most, True), (least, True), (most + hair, False), (least - hair, False)):
        rows = Row((fmpq(0),), fmpq(0), (fmpq(0),)), Row((fmpq(1),), rise, (end,))
        assert FunctionTable(rows, low, high).exists == is_possible


def test_a_stored_table_is_checked_anew():
    statement = gap <= L * R**2 / (4 * T + 3)
    found = table_against(statement, DESCENT)

    def replayed(point, statement=statement):
        return refuting.replayed(goal_of(statement, DESCENT), [point], np.random.default_rng(0), 30)

    assert replayed(found)
    assert not replayed(found, gap <= L * R**2 / (4 * T + 2))
    for key, wrong in (("value", "100000000"), ("value", "x"), ("slope", []), ("point", ["1", "2", "3"]), ("point", 3)):
        changed = copy.deepcopy(found)
        changed["tables"]["f"]["rows"][-1][key] = wrong
        assert not replayed(changed)
