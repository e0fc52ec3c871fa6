"""Minima at kinks, jumps and edges of the domain."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from proofcheck import (
    Family,
    Index,
    Matrix,
    Max,
    Scalar,
    Sum,
    Vector,
    check,
    constant,
    cos,
    dims,
    exp,
    for_all,
    fro,
    global_minimum,
    inv,
    lambda_max,
    local_maximum,
    local_minimum,
    log,
    maximum,
    minimum,
    norm,
    ones,
    rank,
    relu,
    sigma_max,
    sign,
    sqrt,
)
from proofcheck.core.signature import lower
from proofcheck.numbers.certified import certified
from proofcheck.numbers.values import FALSE, TRUE, UNDEFINED, UNKNOWN
from proofcheck.semantics.evaluator import Evaluator

x, y, z, s = Scalar("x"), Scalar("y"), Scalar("z"), Scalar("s")
v, X, i = Vector("v", 3), Matrix("X", 2, 2), Index("i", 1, 3)


def column(*entries):
    return constant([[entry] for entry in entries])


def truth(statement):
    """Of a statement without free symbols, in exact arithmetic."""
    with certified(30) as system:
        return Evaluator(system, {}, {})(lower(statement.term)).outcome()[0]


def verdict(statement, given=()):
    found = check(statement, given, engines="test", hints=False, instances=8)
    assert "broke" not in found.reason and "disagree" not in found.reason, found.reason
    return found.verdict


@pytest.mark.parametrize(
    ("f", "expected"),
    [
        ((x - 1) ** 2 + sign(x) ** 2, TRUE),
        (x**2 + sign(x), FALSE),
        (x**2 - sign(x) ** 2, FALSE),
        (exp(x + 1) + sign(x) ** 2, TRUE),
        (abs(x) - sign(relu(x)) / 1000, FALSE),
        (sign(x) * x + sign(x) * x**2, TRUE),
        (x + rank(x * ones(2, 2)), UNKNOWN),
        (x + rank(x * constant([[1, 0], [0, 1]])), TRUE),
        (x**2 - rank(x * constant([[1, 0], [0, 1]])), FALSE),
        (log(1 - sign(x) ** 2 + x**2), UNKNOWN),
        (sqrt(x) - x, TRUE),
        (x - sqrt(x), FALSE),
        (sqrt(abs(x)) - 100 * x, TRUE),
        (sqrt(sqrt(abs(x))) - sqrt(abs(x)), TRUE),
        (x + sqrt(-x) ** 4, FALSE),
        (relu(x) - relu(x - 1) * 3, TRUE),
        (abs(x) * (exp(x) - 1 - x) - abs(x) ** 3, FALSE),
        (sqrt(x**2 + x**12) - abs(x) - x**12, TRUE),
        (sqrt(x**2 + x**14) - abs(x) - x**14, UNKNOWN),
        (sqrt(x**2 + x**10) - abs(x) - x**8, FALSE),
    ],
    ids=str,
)
def test_jumps_edges_and_roots_in_one_variable(f, expected):
    assert truth(local_minimum(f, x).subs({x: 0})) == expected


@pytest.mark.parametrize(
    ("f", "expected"),
    [
        (abs(x) + abs(y) + x / 2 - y / 2 - x**2, TRUE),
        (abs(x) + abs(y) + x * (1 + Fraction(1, 10**12)), FALSE),
        (abs(x) + abs(y) + exp(1 + x) / 3, TRUE),
        (abs(x) + abs(y) + exp(1 + x) / 2, FALSE),
        (abs(x) - x**2 + y**2 - y**3, TRUE),
        (abs(7 * x - 5 * y) - (5 * x + 7 * y) ** 2, FALSE),
        (abs(y - x**2) - x**2 / 2, FALSE),
        (abs(y - x**2) + y - x**2 / 2 + (y - x**2) ** 2 + x**3, TRUE),
        (abs(y - x**2) - y / 2 + x**2 / 4, FALSE),
        (abs(x) + x + x**2 + cos(x) + abs(y), TRUE),
        (abs(x) + x + cos(x) + abs(y), FALSE),
        (2 * abs(x) + 2 * abs(y) - abs(x + y) - x * y, TRUE),
        (abs(x + y) + abs(x - y) - 2 * abs(x), TRUE),
        (abs(x + y) + abs(x - y) - 2.001 * abs(x), FALSE),
        (maximum(maximum(x, y), -x - y) - x**2, TRUE),
        (maximum(maximum(x, y), -x + y) + x**2, FALSE),
        (minimum(x**2 + 2 * y**2, (x - y) ** 2 + x**2 + x**3), TRUE),
        (sqrt(x**2 + y**2) + 0.6 * x + 0.79 * y - x**2, TRUE),
        (sqrt(x**2 + y**2) + 0.6 * x + 0.81 * y + x**2, FALSE),
        ((x - 1) ** 2 + y**2 + sign(x) ** 2, TRUE),
        ((x - 1) ** 2 + (y - 1) ** 2 + sign(x - 3 * y) ** 2, FALSE),
        ((x - 1) ** 2 + (y - 1) ** 2 + sign(x) ** 2 + sign(y) ** 2, TRUE),
        (abs(x) + abs(y) + sign(x) * sign(y), FALSE),
    ],
    ids=str,
)
def test_local_minima_in_two_variables(f, expected):
    assert truth(local_minimum(f, [x, y]).subs({x: 0, y: 0})) == expected
    assert truth(local_maximum(-f, [x, y]).subs({x: 0, y: 0})) == expected


A = constant([[1, 2, 0], [0, 1, 1], [1, 0, 1], [1, 1, 1]])
HINGE = ones(1, 4) @ relu(ones(4, 1) - A @ v)
NEAR, SQUARE = norm(v - column(2, 0.5, -1)) ** 2 / 2, constant([[3, 0], [0, 0.5]])


@pytest.mark.parametrize(
    ("f", "variable", "minimiser", "elsewhere"),
    [
        (norm(v, 1) + NEAR, v, column(1, 0, 0), column(0, 0, 0)),
        (Sum(abs(v[i]), i) * 2 + NEAR, v, column(0, 0, 0), column(0, 0, -0.5)),
        (norm(v) * 3 + NEAR, v, column(0, 0, 0), column(1, 0, 0)),
        (norm(v) * 1.1 + norm(v, 1) + NEAR, v, column(0, 0, 0), column(0.1, 0, 0)),
        (norm(v) * 0.9 + norm(v, 1) + NEAR, v, column(0.1, 0, 0), column(0, 0, 0)),
        (norm(v, "inf") * 2 + NEAR, v, column(0.5, 0.5, -0.5), column(0.25, 0.25, -0.25)),
        (Max(v[i], i) + norm(v) ** 2 / 2, v, -ones(3, 1) / 3, column(0, 0, 0)),
        (norm(A @ v - column(3, 2, 2, 4), 1), v, column(1, 1, 1), column(3, 0, 2)),
        (HINGE + norm(v) ** 2 / 2, v, column(1, 1, 2) / 3, column(1, 1, 1) / 2),
        (norm(relu(v)) ** 2 + norm(v + column(1, 0, 1)) ** 2, v, column(-1, 0, -1), column(0, 0, -1)),
        (norm(X, "nuc") + fro(X - SQUARE) ** 2 / 2, X, constant([[2, 0], [0, 0]]), 0 * SQUARE),
        (sigma_max(X) * 3.5 + fro(X - SQUARE) ** 2 / 2, X, 0 * SQUARE, constant([[0.5, 0], [0, 0.5]])),
    ],
    ids=str,
)
def test_a_convex_function_is_least_where_zero_is_a_subgradient(f, variable, minimiser, elsewhere):
    for word in (global_minimum, local_minimum):
        assert truth(word(f, variable).subs({variable: minimiser})) == TRUE
        assert truth(word(f, variable).subs({variable: elsewhere})) == FALSE


@pytest.mark.parametrize(
    ("f", "point", "expected"),
    [
        (sign(x) ** 2 + (x - 1) ** 2 / 2, 0, TRUE),
        (sign(x) ** 2 + (x - 1.42) ** 2 / 2, 0, FALSE),
        (x**2 / 2 - relu(abs(x) - 1) ** 2 / 2 - x / 2, 0.5, TRUE),
        (minimum(x**2, (x - 1000.3) ** 2 - 1e-9), 0, FALSE),
        (minimum(abs(x), abs(x**2 - 2)), 0, TRUE),
        (abs(x) * sign(x**2 - 2) ** 2 - 1 + sign(x**2 - 2) ** 2, 0, FALSE),
    ],
    ids=str,
)
def test_global_minima_of_piecewise_polynomials(f, point, expected):
    assert truth(global_minimum(f, x).subs({x: point})) == expected


def test_a_power_of_a_negative_base_may_be_negative():
    assert truth(global_minimum(x**s, x).subs({x: 0, s: 3})) == FALSE
    assert truth(global_minimum(x**s, x).subs({x: 0, s: 4})) == TRUE


def test_a_for_all_that_no_probe_reaches_is_open_and_not_unmet():
    assert truth(for_all(x, log(x - 10**9) < x)) == UNKNOWN
    assert truth(for_all(x, x / s >= x).subs({s: 0})) == UNDEFINED
    assert truth(for_all(v, norm(v) / norm(s * v) <= 1).subs({s: 0})) == UNDEFINED
    assert truth(for_all(X, fro(inv(constant([[1, 2], [2, 4]]) @ X)) > 0)) == UNDEFINED


def test_empty_ranges():
    n = dims("n")
    F, j = Family("F", n, 1, 1), Index("j", 1, n - 1)
    assert verdict(global_minimum(Sum(-abs(F[j]), j) + s, F), [n == 1]) == "tested"
    assert verdict(global_minimum(Max(abs(F[j]), j), F), [n == 1]) == "undecided"
    assert verdict(global_minimum(Sum(-abs(F[j]), j) + s, F), [n == 2]) == "refuted"


def test_tied_eigenvalues_have_one_sided_slopes():
    top = lambda_max(constant([[1, 0], [0, -1]]) * x)
    assert truth(local_minimum(top + x / 2, x).subs({x: 0})) == TRUE
    assert truth(local_minimum(top + 2 * x, x).subs({x: 0})) == FALSE


def test_soft_thresholding():
    lasso = global_minimum(abs(x) + (x - s) ** 2 / 2, x)
    assert verdict(x == s - sign(x), [lasso]) == "refuted"
    assert verdict(x == sign(s) * relu(abs(s) - 1), [lasso]) == "tested"
    assert verdict(3 * x != 7, [global_minimum(abs(3 * x - 7) + (x - s) ** 2, x)]) == "refuted"


def test_an_irrational_point_has_a_second_opinion():
    assert verdict(~local_minimum(x**2, x).subs({x: sqrt(2) + s**2})) == "tested"


def random_function(rng):
    """A function of x and y that is 0 at the origin, as a term and on arrays."""

    def linear(a, b):
        return int(rng.integers(-2, 3)) * a + int(rng.integers(-2, 3)) * b

    def build(a, b, magnitude):
        kinks = [magnitude(linear(a, b) + int(rng.integers(-1, 2)) * a * b) for _ in range(rng.integers(1, 4))]
        kinks.append(magnitude(linear(a, b) + linear(kinks[0], kinks[-1])))
        weighted = sum(int(rng.choice([-1, 0, 1, 1, 2, 2])) * kink for kink in kinks)
        return weighted + linear(a, b) / 2 + linear(a * a, b * b) + int(rng.integers(-1, 2)) * a * kinks[0]

    return build


@pytest.mark.parametrize("seed", range(40))
def test_random_kinks_agree_with_a_search_near_the_origin(seed):
    def function(a, b):
        return random_function(np.random.default_rng(seed))(a, b, abs)

    found = truth(local_minimum(function(x, y), [x, y]).subs({x: 0, y: 0}))
    # Lines in every direction that such kinks take, each also bent to follow them.
    step = 2.0**-16
    a, b, bend_a, bend_b = np.array(list(product(range(-12, 13), range(-12, 13), *[range(-36, 37, 6)] * 2))).T / 6
    lowest = function(a * step + bend_a * step**2, b * step + bend_b * step**2).min()
    assert found != (TRUE if lowest < -(step**2) / 1000 else FALSE)
    assert found != UNKNOWN or abs(lowest) < step**2 / 1000
