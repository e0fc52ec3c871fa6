"""Claims whose hypotheses are linear in inner products, which random draws never meet."""

from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from flint import fmpq

import proofcheck as pc
from proofcheck import check, for_all, inner, norm
from proofcheck.search.gram.problem import CONSTANT, Bound, Constraint, Problem, combined, inner_product, unknown
from proofcheck.search.gram.program import Program
from proofcheck.search.gram.rounding import Rounder

n, T = pc.dims("n T")
t = pc.Index("t", 1, T)
L, eta = pc.Scalar("L"), pc.Scalar("eta")
start = pc.Vector("start", n)


def hunted(statement, given, **options):
    return check(statement, given, engines="test", hints=False, **options)


def two_steps(smoothness=1, step=1):
    """The last value of gradient descent on a smooth convex function with its minimum 0 at 0, and what is known."""
    x, points = start, [(pc.zeros(n, 1), pc.zeros(n, 1), 0)]
    for number in range(3):
        points.append((x, pc.Vector(f"g{number}", n), pc.Scalar(f"f{number}")))
        x = x - step * points[-1][1]
    return points[-1][2], [
        f >= other + inner(slope, x - y) + norm(g - slope) ** 2 / (2 * smoothness)
        for (x, g, f), (y, slope, other) in permutations(points, 2)
    ]


@pytest.mark.parametrize("seed", range(2))
def test_a_rate_one_percent_too_good_is_refuted_by_a_table_that_checks_by_hand(seed):
    last, known = two_steps()
    found = hunted(last <= 0.099 * norm(start) ** 2, known, seed=seed).counterexample["values"]
    value = {name: np.array([Fraction(row[0]) for row in rows]) for name, rows in found.items()}
    x, points = value["start"], [(0 * value["start"], 0 * value["start"], 0)]
    for number in range(3):
        points.append((x, value[f"g{number}"], value[f"f{number}"][0]))
        x = x - points[-1][1]
    for (x, g, f), (y, slope, other) in permutations(points, 2):
        assert f >= other + slope @ (x - y) + (g - slope) @ (g - slope) / 2
    assert points[-1][2] > Fraction(99, 1000) * (value["start"] @ value["start"])


def test_the_sharp_rate_is_tested_on_instances_that_say_something():
    last, known = two_steps()
    result = hunted(last <= norm(start) ** 2 / 10, known)
    assert result.verdict == "tested"
    assert result.instances["nontrivial"] >= 16


def test_the_step_size_is_searched_too():
    last, known = two_steps(L, eta)
    bound = last <= L * norm(start) ** 2 / (8 * L * eta + 2)
    assert hunted(bound, [*known, L > 0, eta > 0, eta < 2 / L]).verdict == "refuted"


def test_an_equation_between_inner_products_holds_exactly():
    last, known = two_steps()
    found = hunted(last <= 0.29, [*known, norm(start) ** 2 == 3]).counterexample["values"]
    assert sum(Fraction(row[0]) ** 2 for row in found["start"]) == 3


def test_a_bound_that_first_fails_at_a_long_horizon():
    X, G, F = pc.Family("X", T + 1, n, 1), pc.Family("G", T + 1, n, 1), pc.Family("F", T + 1, 1, 1)
    run = [
        for_all(t, X[t + 1] == X[t] - G[t] / 2),
        for_all(t, F[t + 1] <= F[t] - norm(G[t]) ** 2 / 4),
        for_all(t, F[t] <= inner(G[t], X[t])),
    ]
    assert hunted(T**2 * F[T + 1] <= 6 * norm(X[1]) ** 2, run).counterexample["sizes"]["T"] > 8


@pytest.mark.parametrize("seed", range(6))
def test_a_random_problem_around_a_known_point_is_solved_exactly(seed):
    rng, names = np.random.default_rng(seed), "uvw"
    known = dict(zip(names, rng.integers(-3, 4, (3, 3)), strict=True))

    def random_form(slack):
        left, right = rng.integers(-2, 3, (2, 3)).tolist()
        value = np.dot(left, list(known.values())) @ np.dot(right, list(known.values()))
        sides = [combined(zip(factors, map(unknown, names), strict=True)) for factors in (left, right)]
        return combined([(1, inner_product(*sides)), (slack - int(value), {CONSTANT: fmpq(1)})])

    constraints = [Constraint(random_form(1), ">=") for _ in range(6)]
    constraints.append(Constraint(combined([(1, random_form(0)), (1, unknown("s"))]), "=="))
    step = combined([(1, unknown("z")), (-1, unknown("u")), (fmpq(1, 3), unknown("v"))])
    program, bound = Program(Problem([*names, "z"], ["s"], [step], constraints)), Bound(random_form(1), {})
    point = next(program.violating(bound))
    solution = Rounder(program.problem, [bound.violation(), *program.constraints])(point, np.inf)
    vectors = {name: np.array(vector) for name, vector in solution.vectors.items()}
    values = {(a, b): vectors[a] @ vectors[b] for a in names for b in names} | {(): 1, ("s",): solution.scalars["s"]}
    assert all(constraint.holds(values) for constraint in [*constraints, bound.violation()])
    assert (vectors["z"] == vectors["u"] - vectors["v"] / 3).all()


def test_a_run_that_outgrows_floats_is_still_tested():
    r, step, b, c = pc.Sequence("r", T), pc.Index("t", 0, T - 1), pc.Scalar("b"), pc.Scalar("c")
    unrolled = r[T] == c**T * r[0] + pc.Sum(c ** (T - step - 1) * b, step)
    assert hunted(unrolled, [for_all(step, r[step + 1] == c * r[step] + b)], seed=1).verdict == "tested"
