"""The exact tools behind the quantifiers, against NumPy, SymPy and brute force."""

import sys
from itertools import product

import numpy as np
import pytest
import sympy
from flint import fmpq

from proofcheck import Scalar, local_minimum
from proofcheck.core.signature import lower
from proofcheck.numbers.certified import certified
from proofcheck.numbers.forms import is_nonnegative, negative_direction, null_space, rounded
from proofcheck.numbers.jets.series import Ring
from proofcheck.numbers.jets.system import Jets
from proofcheck.numbers.system import Unable, objects
from proofcheck.numbers.values import FALSE, TRUE
from proofcheck.semantics.evaluator import Evaluator

u, v = sympy.symbols("u v")


@pytest.mark.parametrize("seed", range(60))
def test_a_negative_direction_is_found_if_and_only_if_there_is_one(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(1, 10)
    factor = rng.integers(-2, 3, (size, rng.integers(1, size + 1)))
    matrix = factor * rng.choice([1, -1], factor.shape[1], p=[0.85, 0.15]) @ factor.T
    exact = rounded(matrix)
    direction = negative_direction(exact)
    assert (direction is None) == (np.linalg.eigvalsh(matrix)[0] > -1e-9)
    assert direction is None or direction @ exact @ direction < 0
    basis, pivots = null_space(exact)
    assert len(pivots) == size - len(basis) == np.linalg.matrix_rank(matrix) and not (exact @ basis.T).any()


def coefficients(expression):
    terms = sympy.Poly(expression, u, v).terms()
    return {monomial: fmpq(int(value.p), int(value.q)) for monomial, value in terms if value}


TINY = sympy.Rational(1, 10**20)


@pytest.mark.parametrize(
    "tight",
    [(u - 2 * v + 1) ** 2, (u**2 - 2) ** 2 * (u**2 + u + 1), (u * v - 1) ** 2 * (1 + u**2), u**4 + v**2],
    ids=str,
)
def test_a_certificate_is_lost_with_the_least_shift(tight):
    assert is_nonnegative(coefficients(tight))
    assert not is_nonnegative(coefficients(tight - TINY))


@pytest.mark.parametrize(
    ("name", "function"),
    [(name, getattr(sympy, name)) for name in ("exp", "log", "sin", "cos", "tanh", "sqrt")] + [("abs", lambda x: x)],
)
def test_jets_are_taylor_polynomials(name, function):
    with certified(30) as system:
        ring = Ring(system, 2, 3, spare=16)
        a, b = ring.variables
        found = ring.terms((a * b + fmpq(3, 2) - b * 2 + a).function(name) / (1 + a))
    expression = function(u * v + sympy.Rational(3, 2) - 2 * v + u) / (1 + u)
    for j, k in product(range(4), repeat=2):
        slope = expression.diff(u, j, v, k).subs({u: 0, v: 0}) / sympy.factorial(j) / sympy.factorial(k)
        assert float(found.get((j, k), 0)) == pytest.approx(float(slope) * (j + k <= 3), abs=1e-12)


@pytest.mark.parametrize("name", ["abs", "sqrt"])
def test_no_series_is_invented_at_a_kink(name):
    with certified(30) as system, pytest.raises(Unable):
        Ring(system, 1, 4).variables[0].function(name)


def test_local_minima_of_random_polynomials_agree_with_a_search_near_the_origin():
    x, y = Scalar("x"), Scalar("y")
    rng, seen = np.random.default_rng(0), []
    steps = [fmpq(sign * lead, 64**power) for sign in (1, -1) for lead in (1, 2, 3, 6) for power in range(1, 9)]
    near = np.array([fmpq(0), *[step / 8 for step in steps]], dtype=object)
    for _ in range(60):
        terms = [
            (int(rng.integers(1, 3)), *powers) for powers in ((2 * rng.integers(1, 3), 0), (0, 2 * rng.integers(1, 4)))
        ]
        terms += [(int(rng.integers(-3, 4)), j, k) for j, k in rng.integers(0, 4, (2, 2)) if j + k > 1]
        f = sum(c * x ** int(j) * y ** int(k) for c, j, k in terms)
        with certified(30) as system:
            truth = Evaluator(system, {}, {})(lower(local_minimum(f, [x, y]).subs({x: 0, y: 0}).term)).outcome()[0]
        lowest = sum(c * np.outer(near ** int(j), near ** int(k)) for c, j, k in terms).min()
        assert truth != (TRUE if lowest < 0 else FALSE), f
        seen.append(truth)
    assert min(seen.count(TRUE), seen.count(FALSE)) > 10 and seen.count(TRUE) + seen.count(FALSE) > 55


def test_a_product_of_jets_that_is_refused_halfway_frees_nothing_twice():
    with certified(30) as system:
        ring = Ring(system, 1, 1)
        ring.polynomials_only = True
        (x,) = ring.variables
        # The square of a root is its radicand, so the first entry of the product is a jet that the test holds.
        held, root = x * 2, x * 1
        root.radicand = held
        references = sys.getrefcount(held)
        with pytest.raises(Unable):
            Jets(system).matmul(objects([root, x], 1, 2, 1), objects([root], 1, 1, 1))
        assert sys.getrefcount(held) == references
