"""A derivative has its ordinary meaning also where one of the function's operations has a kink."""

from fractions import Fraction

import numpy as np
import pytest

from proofcheck import (
    Index,
    Matrix,
    Max,
    Min,
    Scalar,
    Sum,
    Vector,
    check,
    constant,
    critical,
    diff,
    dims,
    eigenvalue,
    exp,
    eye,
    fro,
    grad,
    hadamard,
    hessian,
    jacobian,
    lambda_max,
    lambda_min,
    maximum,
    minimum,
    norm,
    orthogonal,
    pinv,
    rank,
    relu,
    sigma,
    sigma_max,
    sign,
    sqrt,
    trace,
)
from proofcheck.core.signature import lower
from proofcheck.numbers.certified import certified
from proofcheck.numbers.floats import FLOATS
from proofcheck.numbers.multiprecision import multiprecision
from proofcheck.numbers.values import SOUND, UNABLE, UNDEFINED
from proofcheck.semantics.evaluator import Evaluator

m, n = dims("m n")
t, s = Scalar("t"), Scalar("s")
v, X, i = Vector("v", 2), Matrix("X", 2, 2), Index("i", 1, 2)
ZERO, EYE, TURN = (
    constant([[0], [0]]),
    eye(2),
    constant([[Fraction(3, 5), Fraction(-4, 5)], [Fraction(4, 5), Fraction(3, 5)]]),
)
HUBER = t**2 / 2 - relu(abs(t) - 1) ** 2 / 2


def value(expression, system=None):
    """Of an expression without free symbols: a matrix of floats, UNDEFINED or UNABLE."""
    with certified(30) as exact, np.errstate(all="ignore"):
        found = Evaluator(system or exact, {}, {})(lower(expression.term))
    state = SOUND if found.state is None else found.state[0]
    return found.data[0].astype(float) if state == SOUND else state


@pytest.mark.parametrize(
    ("derivative", "point", "expected"),
    [
        (diff(t * abs(t), t), {t: 0}, 0),
        (diff(relu(t) - relu(-t), t), {t: 0}, 1),
        (diff(relu(3 * t - 7) ** 2 + t, t), {t: Fraction(7, 3)}, 1),
        (diff(HUBER, t), {t: -1}, -1),
        (diff(sign(t) * t**2 + exp(1 + t), t), {t: 0}, np.e),
        (diff(sqrt(t**4), t), {t: 0}, 0),
        (diff(abs(t) * sqrt(abs(t)), t), {t: 0}, 0),
        (diff(abs(t), t), {t: 0}, None),
        (diff(sign(t) ** 2, t), {t: 0}, None),
        (diff(sign(t) * sqrt(abs(t)), t), {t: 0}, None),
        (diff(t * sqrt(t), t), {t: 0}, None),
        (diff(relu(s * t), t), {s: 0, t: 5}, 0),
        (diff(relu(t) ** 3 + exp(1 + t), t, order=2), {t: 0}, np.e),
        (diff(relu(t) ** 2 + relu(-t) ** 2, t, order=2), {t: 0}, 2),
        (diff(diff(relu(t) ** 2 + relu(-t) ** 2, t), t), {t: 0}, 2),
        (diff(relu(t) ** 2, t, order=2), {t: 0}, None),
        (diff(diff(t * abs(t), t), t), {t: 0}, None),
        (diff(abs(t), t, order=2), {t: 0}, None),
        (diff(HUBER, t, order=2), {t: 1}, None),
        (diff(relu(t) ** 3, t, order=3), {t: 0}, None),
        (diff(norm(v, 1), v, constant([[0], [1]])), {v: constant([[0], [2]])}, None),
        (diff(norm(relu(v)), v, constant([[3], [5]])), {v: constant([[0], [2]])}, 5),
        (diff(norm(relu(v)) + v[1] ** 2, v, constant([[1], [0]]), order=2), {v: constant([[-1], [-2]])}, 2),
        (diff(abs(t), t, s), {t: 0, s: 0}, None),
        (diff(lambda_max(X), X, EYE), {X: EYE}, None),
        (diff(lambda_max(X) + lambda_min(X), X, EYE), {X: EYE}, 2),
        (grad(norm(relu(v)) ** 2, v), {v: constant([[0], [2]])}, [[0], [4]]),
        (grad(norm(relu(v)), v), {v: constant([[0], [2]])}, [[0], [1]]),
        (grad(norm(relu(v)), v), {v: constant([[-1], [-2]])}, [[0], [0]]),
        (grad(norm(relu(v)), v), {v: ZERO}, None),
        (grad(norm(v), v), {v: ZERO}, None),
        (grad(norm(v) * v[1] + v[2], v), {v: ZERO}, [[0], [1]]),
        (grad(v[1] * sqrt(v.T @ (EYE + TURN) @ v), v), {v: ZERO}, [[0], [0]]),
        (jacobian(norm(v) * v + TURN @ v, v), {v: ZERO}, [[0.6, -0.8], [0.8, 0.6]]),
        (jacobian(relu(TURN @ X) - relu(-TURN @ X), X), {X: 0 * EYE}, np.kron(np.eye(2), [[0.6, -0.8], [0.8, 0.6]])),
        (jacobian(relu(v), v), {v: constant([[0], [2]])}, None),
        (grad(Max(v[i], i) + Min(v[i], i), v), {v: constant([[3], [3]])}, [[1], [1]]),
        (grad(Max(v[i], i), v), {v: constant([[3], [3]])}, None),
        (grad(maximum(minimum(v[1], v[2]), minimum(maximum(v[1], v[2]), 0)), v), {v: ZERO}, None),
        (grad(Sum(sigma(X, i) ** 2, i), X), {X: TURN}, [[1.2, -1.6], [1.6, 1.2]]),
        (grad(sigma(X, 1) * sigma(X, 2), X), {X: 2 * EYE}, [[2, 0], [0, 2]]),
        (grad(sigma(X, 1) + sigma(X, 2), X), {X: constant([[1, -1], [1, 1]])}, np.array([[1, -1], [1, 1]]) / 2**0.5),
        (grad(Sum(sigma(X, i) ** 2, i), X), {X: constant([[1, 2], [2, 4]])}, [[2, 4], [4, 8]]),
        (grad(sigma_max(X) ** 2, X), {X: 0 * EYE}, [[0, 0], [0, 0]]),
        (grad(sigma_max(X), X), {X: EYE}, None),
        (grad(norm(X, "nuc"), X), {X: constant([[1, 2], [2, 4]])}, None),
        (grad(Sum(exp(eigenvalue(X, i)), i), X, symmetric=True), {X: EYE}, np.e * np.eye(2)),
        (grad(lambda_max(X) - lambda_min(X), X, symmetric=True), {X: EYE}, None),
        (grad(trace(pinv(X)), X), {X: constant([[1, 2], [2, 4]])}, None),
        (grad(rank(X), X), {X: 0 * EYE}, None),
        (hessian(norm(relu(v)) ** 2, v), {v: constant([[0], [2]])}, None),
    ],
    ids=lambda part: str(part).replace("\n", ""),
)
def test_each_system_gives_the_derivative_or_none(derivative, point, expected):
    for system in (None, multiprecision(30), FLOATS):
        found = value(derivative.subs(point), system)
        if expected is not None:
            assert found == pytest.approx(np.reshape(expected, np.shape(found)), abs=1e-6), system
        elif system is not FLOATS:
            assert np.isscalar(found) and found == UNDEFINED, system


def test_what_the_rules_cannot_tell_is_unknown():
    same = abs(v[1] + v[2]) + abs(v[1] - v[2]) - 2 * maximum(abs(v[1]), abs(v[2]))
    assert value(grad(same, v).subs({v: ZERO})) == UNABLE


def verdict(statement, given=()):
    found = check(statement, given, engines="test", hints=False, instances=8)
    assert "broke" not in found.reason and "disagree" not in found.reason, found.reason
    return found.verdict


x, y, W, B = Vector("x", n), Vector("y", m), Matrix("W", m, n), Matrix("B", n, n)
j = Index("j", 1, n)


@pytest.mark.parametrize(
    ("statement", "given", "expected"),
    [
        (t > 2, [critical(relu(2 - t) ** 2, t)], "refuted"),
        (t > Fraction(7, 3), [critical(relu(7 - 3 * t) ** 2, t)], "refuted"),
        (t >= 2, [critical(relu(2 - t) ** 2, t)], "tested"),
        (diff(t * abs(t), t) > 0, [], "refuted"),
        (diff(relu(t) - relu(-t), t) == sign(t) ** 2, [], "refuted"),
        (diff(HUBER.subs({t: 5 * t - 1}), t) != 5, [t <= 0.4], "refuted"),
        (diff(abs(t), t) == sign(t), [], "tested"),
        (diff(HUBER, t) == maximum(minimum(t, 1), -1), [], "tested"),
        (grad(norm(x) * norm(x, 1), x) != 0, [], "refuted"),
        (grad(norm(relu(W @ x)) ** 2, x) == 2 * W.T @ relu(W @ x), [], "tested"),
        (grad(y.T @ relu(W @ x), W) == hadamard(y, sign(relu(W @ x))) @ x.T, [], "tested"),
        (grad(Sum(sigma(B, j) ** 2, j), B) == 2 * B, [orthogonal(B), n <= 3], "tested"),
        (grad(Sum(sigma(B, j) ** 2, j), B) == B * fro(B) ** 2, [orthogonal(B), n <= 3], "refuted"),
    ],
    ids=str,
)
def test_in_hypotheses_and_in_statements(statement, given, expected):
    assert verdict(statement, given) == expected


def random_function(rng, depth, a, b, magnitude, length):
    """Of a and b, on terms or on floats. Small integers put many kinks at the origin, and let some cancel."""

    def part():
        return random_function(rng, depth - 1, a, b, magnitude, length)

    if not depth:
        return int(rng.integers(-1, 2)) * a + int(rng.integers(-1, 2)) * b + int(rng.random() < 0.2)
    first, second, kind = part(), part(), rng.integers(7)
    if kind < 4:
        return [first + second, first * magnitude(second), magnitude(first) - second, length(first, second)][kind]
    if kind == 4:
        return (first + magnitude(first)) ** 2 + second
    return magnitude(first - second) - magnitude(2 * second - 2 * first) / 2 + first if kind == 5 else first * second


def test_random_gradients_agree_with_difference_quotients():
    angles, step, outcomes = np.arange(24) * np.pi / 12 + 0.1, 2.0**-24, []
    directions = np.array([np.cos(angles), np.sin(angles)])
    for seed in range(80):
        term = random_function(np.random.default_rng(seed), 2, v[1], v[2], abs, lambda a, b: sqrt(a**2 + b**2))
        found = value(grad(term, v).subs({v: ZERO}))
        here, near = (
            random_function(np.random.default_rng(seed), 2, *at, abs, np.hypot)
            for at in (np.zeros(2), step * directions)
        )
        slopes = (near - here) / step
        fitted = np.linalg.lstsq(directions.T, slopes)[0]
        is_linear = np.allclose(fitted @ directions, slopes, atol=1e-5)
        if np.isscalar(found):
            assert found == UNABLE or not is_linear, term
        else:
            assert is_linear and found.ravel() == pytest.approx(fitted, abs=1e-5), term
        outcomes.append(found if np.isscalar(found) else SOUND)
    assert min(outcomes.count(SOUND), outcomes.count(UNDEFINED)) > 12 and outcomes.count(UNABLE) < 6
