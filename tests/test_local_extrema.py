"""Proofs from and of local minima, maxima and saddles."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck import (
    Function,
    Matrix,
    Scalar,
    Vector,
    check,
    convex,
    critical,
    diff,
    dims,
    fro,
    global_minimum,
    local_maximum,
    local_minimum,
    norm,
    psd,
    saddle,
    symmetric,
)

m, n, k = dims("m n k")
A, B, b = Matrix("A", n, n), Matrix("B", m, n), Vector("b", m)
U, V, Y = Matrix("U", m, k), Matrix("V", k, n), Matrix("Y", m, n)
x, z, f = Vector("x", n), Vector("z", n), Function("f", n)
a, s, t = Scalar("a"), Scalar("s"), Scalar("t")
squares, well, factored = norm(B @ x - b) ** 2, (x.T @ x - 1) ** 2, fro(U @ V - Y) ** 2
ORIGIN = [s == 0, t == 0]


def is_proved(statement, hypotheses):
    return check(statement, given=hypotheses, engines=["prove"], hints=False).verdict == "proved"


@pytest.mark.parametrize(
    ("statement", "hypotheses"),
    [
        (critical(factored, [U, V]), [local_minimum(factored, [U, V])]),
        (global_minimum(squares, x), [local_minimum(squares, x)]),
        (psd(A), [symmetric(A), local_minimum(x.T @ A @ x, x)]),
        (diff(well, x, z, order=2) >= 0, [local_minimum(well, x)]),
        (a == 0, [s == 0, local_minimum(a * s**3, s)]),
        (s == 0, [local_maximum((s**2 - 1) ** 2, s)]),
        (f.grad(x) == 0, [local_minimum(f(x), x)]),
        (f(x) <= f(z), [convex(f), local_minimum(f(x), x)]),
        (~local_minimum(x.T @ A @ x, x), [z.T @ A @ z < 0]),
        (saddle(s * t, [s, t]), ORIGIN),
        (saddle((t - s**2) * (t - 2 * s**2), [s, t], witness=[[1, 0], [0, 1.5]]), ORIGIN),
        (local_minimum(s**2 + t**2 - 5 * s**2 * t, [s, t]), ORIGIN),
        (local_minimum(squares, x), [critical(squares, x)]),
    ],
)
def test_it_is_proved(statement, hypotheses):
    assert is_proved(statement, hypotheses)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.integers(-2, 2), min_size=4, max_size=4).filter(any))
def test_the_lowest_term_of_a_polynomial_says_what_is_proved_at_zero(coefficients):
    polynomial = sum(c * s**order for order, c in enumerate(coefficients, 1))
    order, lowest = next((order, c) for order, c in enumerate(coefficients, 1) if c)
    is_minimum = order % 2 == 0 and lowest > 0
    assert is_proved(local_minimum(polynomial, s), [s == 0]) == is_minimum
    assert is_proved(~local_minimum(polynomial, s), [s == 0]) != is_minimum
