"""Gaussian expectations beyond polynomials, densities, entropies and divergences."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.integrate import quad

import proofcheck as pc
from proofcheck import Expect, check, distribution, entropy, exp, eye, inner, inv, kl, log, normal_density, pd, pi, sqrt

n = pc.dims("n")
z, s, c, v = map(pc.Scalar, "zscv")
x, u, a, p, q = (pc.Vector(name, n) for name in "xuapq")
S, P = pc.Matrix("S", n, n), pc.Matrix("P", n, n)
both = [distribution(p), distribution(q)]


def density(t, mean, variance):
    return np.exp(-((t - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


INTEGRANDS = {
    "tilted": (z**3 * exp(z / 2 - z**2 / 3), lambda t: t**3 * np.exp(t / 2 - t**2 / 3)),
    "cut": (z**2 * pc.relu(2 * z - 1) ** 2, lambda t: t**2 * max(2 * t - 1, 0) ** 2),
    "both": (abs(1 - z) * exp(z) + pc.sign(z), lambda t: abs(1 - t) * np.exp(t) + np.sign(t)),
    "events": (
        z * pc.indicator(z > 0.5) + 2 * pc.indicator(abs(z) >= 1) + 4 * pc.indicator(~(abs(z) > 0.5)),
        lambda t: t * (t > 0.5) + 2 * (abs(t) >= 1) + 4 * (abs(t) <= 0.5),
    ),
    "root": (sqrt(normal_density(z, 1, 2)) / 2**z, lambda t: np.sqrt(density(t, 1, 2)) / 2**t),
    "log": (log(3 * normal_density(z, 1, 2)) ** 2, lambda t: np.log(3 * density(t, 1, 2)) ** 2),
}


@pytest.mark.parametrize("name", INTEGRANDS)
def test_a_closed_form_agrees_with_quadrature(name):
    ours, plain = INTEGRANDS[name]
    for mean, variance in ((0.25, 1.5), (0.5, 0), (0, 0)):
        value = plain(mean)
        if variance:
            value = quad(lambda t: plain(t) * density(t, mean, variance), -20, 20, points=[-1, -0.5, 0, 0.5, 1])[0]  # noqa: B023
        error = Expect(ours, z, mean, variance) - Fraction(float(value))
        assert check(abs(error) <= 1e-7, engines="test", hints=False).verdict == "tested"


@pytest.mark.parametrize(
    ("left", "right", "near_miss", "given"),
    [
        (
            Expect(exp(inner(a, x)), x, u, S),
            exp(inner(a, u) + a.T @ S @ a / 2),
            exp(inner(a, u) + a.T @ S @ a),
            [pd(S)],
        ),
        (Expect(exp(s * z**2), z, 0, 1), 1 / sqrt(1 - 2 * s), 1 / sqrt(1 - s), [s < 1 / 2]),
        (
            Expect(exp(-x.T @ P @ x / 2), x, 0, S),
            1 / sqrt(pc.det(eye(n) + S @ P)),
            1 / sqrt(pc.det(S @ P)),
            [pd(S), pd(P)],
        ),
        (
            Expect(log(normal_density(x, u, S) / normal_density(x, u, P)), x, u, S),
            (pc.trace(inv(P) @ S) - n + log(pc.det(P) / pc.det(S))) / 2,
            (pc.trace(inv(P) @ S) + log(pc.det(P) / pc.det(S))) / 2,
            [pd(S), pd(P)],
        ),
        (Expect(abs(z), z, 0, v), sqrt(2 * v / pi), sqrt(v / pi), [v >= 0]),
        (Expect(pc.sign(z - c), z, 0, 1), 1 - 2 * pc.normal_cdf(c), -pc.erf(c), []),
        (pc.grad(pc.normal_cdf(c), c), exp(-(c**2) / 2) / sqrt(2 * pi), normal_density(c, 0, 2), []),
        (-inner(p, log(q)), entropy(p) + kl(p, q), entropy(p) + kl(q, p), both),
    ],
)
def test_an_identity_is_proved_and_its_near_miss_refuted(left, right, near_miss, given):
    assert check(left == right, given=given).verdict == "proved"
    assert check(left == near_miss, given=given, hints=False).verdict == "refuted"


def test_the_probability_of_a_half_space():
    chance = Expect(pc.indicator(z >= c), z, c, v)
    assert check(chance == 1 / 2, given=[v > 0]).verdict == "proved"
    assert check(chance == 1 / 2, given=[v >= 0], hints=False).verdict == "refuted"


def test_a_form_without_variance_is_not_passed_over():
    result = check(Expect(pc.sign(s * z) ** 1 + pc.sign(abs(s)), z, 0, 1) == 1, hints=False)
    assert result.verdict == "refuted"


@pytest.mark.parametrize("integrand", [pc.tanh(z), exp(z**3), log(z**2), 1 / z, pc.relu(z) * pc.relu(z - 1)])
def test_what_has_no_exact_value_is_undecided(integrand):
    result = check(Expect(integrand, z, 0, 1) == 0)
    assert result.verdict == "undecided" and "has no exact value" in result.reason


def test_an_expectation_that_diverges_has_no_value():
    assert not check(Expect(exp(z**2), z, 0, 1) ** 2 == -1).passed
    # Twice past the pole, the determinant is positive again.
    y = pc.Vector("y", 2)
    assert not check(Expect(exp(inner(y, y)), y, 0, eye(2)) == 1).passed


def test_inequalities_between_distributions():
    h, i = pc.Vector("h", n), pc.Index("i", 1, n)
    assert check(entropy(p) <= log(n), given=both[:1]).verdict == "proved"
    bound = log(inner(p, h)) >= inner(q, log(h)) - kl(q, p)
    assert check(bound, given=[*both, pc.for_all(i, h[i] > 0)]).verdict == "proved"
    assert check(pc.norm(p - q, 1) <= sqrt(kl(p, q) / 2), given=both, hints=False).verdict == "refuted"


def test_a_divergence_needs_distributions():
    result = check(kl(p, q) >= 0, given=both[:1])
    assert result.verdict == "malformed" and "add the hypothesis distribution(q)" in result.reason
