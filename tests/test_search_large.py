"""Claims that first fail at a large size, a long horizon or an extreme scale."""

from math import inf, log

import numpy as np
import pytest
from flint import arb

import proofcheck as pc
from proofcheck import Product, Sum, check, for_all, fro, norm
from proofcheck.numbers.certified import certified
from proofcheck.numbers.meter import METER
from proofcheck.search.margins.trends import expected_crossing
from proofcheck.semantics.cost import CostModel
from proofcheck.semantics.instance import rationals

m, n, T = pc.dims("m n T")
i, j, t = pc.Index("i", 1, n), pc.Index("j", 1, n), pc.Index("t", 1, T)
A, M, x, s = pc.Matrix("A", n, n), pc.Matrix("M", m, n), pc.Vector("x", n), pc.Scalar("s")
w, a, F = pc.Vector("w", T), pc.Vector("a", T + 1), pc.Family("F", T, n, n)


def hunted(statement, given=(), **options):
    return check(statement, given, engines="test", hints=False, **options)


FIRST_FAILURES = {
    "a power law": (Sum(abs(w[t]) / pc.sqrt(t), t) <= 2.7 * norm(w), [], "T", 823),
    "a Hilbert matrix": (Sum(Sum(x[i] * x[j] / (i + j - 1), j), i) <= 2.2 * norm(x) ** 2, [], "n", 114),
    "a multiple of the identity": (pc.det(A) >= 0.02, [pc.pd(A), pc.lambda_min(A) >= 0.95], "n", 77),
    "a Hadamard matrix": (norm(A, 1) <= 7.5, [pc.orthogonal(A)], "n", 57),
    "one side long": (norm(M, 2) <= 70 * norm(M, 1), [], "n", 4901),
    "a depth": (norm(Product(pc.eye(n) + F[t], t), 2) <= 3, [for_all(t, fro(F[t]) <= 0.002)], "T", 550),
    "a distribution": (-Sum(x[i] * pc.log(x[i]), i) <= 7, [Sum(x[i], i) == 1], "n", 1097),
    "a recurrence": (a[T + 1] <= 6, [a[1] == 0, for_all(t, a[t + 1] - a[t] <= 1 / (t + a[t] ** 2 / 1000))], "T", 227),
    "a gap that widens first": (
        Product(1 + w[t], t) <= 1 + 9 * Sum(w[t], t),
        [for_all(t, (w[t] >= 0) & (w[t] <= 0.01))],
        "T",
        350,
    ),
    "just short of an overflow": (T**55 >= 4**T / 10, [T > 1], "T", 215),
    "sizes alone": (pc.log(T) ** 2 <= 130, [], "T", 89479),
}


@pytest.mark.parametrize("name", FIRST_FAILURES)
def test_a_claim_is_refuted_near_the_size_where_it_first_fails(name):
    statement, given, size, first = FIRST_FAILURES[name]
    assert 0.99 * first <= hunted(statement, given).counterexample["sizes"][size] <= 2 * first


@pytest.mark.parametrize("seed", range(1, 4))
def test_a_flat_margin_is_followed_on_any_seed(seed):
    assert hunted(norm(x, 1) <= 100 * norm(x), seed=seed).counterexample["sizes"] == {"n": 10001}


@pytest.mark.parametrize("seed", range(3))
def test_recipes_that_underflow_do_not_hide_one_that_is_on_course(seed):
    V = pc.Chain("V", T)
    found = hunted(fro(V.product(T, 1)) <= 7, [for_all(t, fro(V[t]) <= 1.025)], seed=seed).counterexample
    assert found["sizes"]["T"] == 79


@pytest.mark.parametrize(
    ("statement", "given"), [(pc.log(1 + norm(x)) <= 80, []), (pc.log(s) <= 900, []), (-pc.log(s) <= 900, [s < 1])]
)
def test_an_extreme_scale_is_reached_even_beyond_floats(statement, given):
    assert hunted(statement, given).verdict == "refuted"


def test_a_sharp_bound_does_not_pay_for_the_dear_sizes():
    start = METER.work
    assert hunted(Sum(1 / t**2, t) <= pc.pi**2 / 6).verdict == "tested"
    assert METER.work - start < 20_000


@pytest.mark.parametrize(
    ("gap", "crossing"),
    [
        (lambda size: log(1000 / size), 1000),
        (lambda size: 1 - size / 5000, 5000),
        (lambda size: 1 / size - 1 / 200, 200),
        (lambda size: 1 / size, inf),
        (lambda size: size, inf),
    ],
)
def test_the_forecast_of_a_gap(gap, crossing):
    sizes = [4, 16, 64]
    assert expected_crossing(sizes, list(map(gap, sizes))) == pytest.approx(crossing, rel=0.2)


@pytest.mark.parametrize("kind", ["diagonal", "identity plus rank one", "dense"])
def test_the_eigenvalues_of_a_large_matrix_are_enclosed(kind):
    rng = np.random.default_rng(0)
    v, square = rng.integers(-3, 4, 48), rng.integers(-9, 10, (48, 48))
    matrix = {
        "diagonal": np.diag(v),
        "identity plus rank one": 2 * np.eye(48, dtype=int) - np.outer(v, v),
        "dense": square + square.T,
    }[kind]
    with certified(30) as system:
        exact = rationals(matrix.tolist())
        found = [arb(value) for value in system.eigenvalues(exact[None]).ravel()]
        assert [float(value) for value in found] == pytest.approx(np.linalg.eigvalsh(matrix)[::-1], abs=1e-9)
        assert sum(value * value for value in found).contains(int((matrix * matrix).sum()))
        assert np.prod(found).contains(system.det(exact[None]).item())
        assert max(value.rad() for value in found) < 1e-9


@pytest.mark.parametrize("statement", [Sum(s, t) == T * s, Sum(t, t) <= T**2, for_all(t, s**2 >= 0)], ids=str)
def test_a_range_is_paid_for_though_its_terms_cost_nothing(statement):
    assert CostModel(statement.term, batched=True)({"T": 10**9}).entries >= 10**9
    assert hunted(statement).verdict == "tested"
