"""Claims with a horizon are proved for every horizon, and their near misses get no certificate."""

from fractions import Fraction

import numpy as np
import pytest

from proofcheck import (
    Claim,
    Function,
    Index,
    Matrix,
    Max,
    Mean,
    Min,
    Product,
    Scalar,
    Sequence,
    Sum,
    Vector,
    constant,
    convex,
    dims,
    exists,
    exp,
    for_all,
    lipschitz,
    log,
    minimizer,
    norm,
    prox,
    psd,
    smooth,
    sqrt,
    strongly_convex,
    subgradient,
)
from proofcheck.certificates.acceptance import accept
from proofcheck.prove.entry import prove

n, T = dims("n T")
t, k, j = Index("t", 0, T - 1), Index("k", 1, T), Index("j", 0, T)
inside = Index("inside", 1, T - 1)
a, d, e = Sequence("a", T), Sequence("d", T), Sequence("e", T)
x, y, g = Sequence("x", T, n), Sequence("y", T, n), Sequence("g", T, n)
P, A = Sequence("P", T, n, n), Matrix("A", n, n)
b, q, L, mu, eta, G, D = map(Scalar, ["b", "q", "L", "mu", "eta", "G", "D"])
f, F, best, z = Function("f", n), Function("F", n, out=n), Vector("best", n), Vector("z", n)

R, gap = norm(x[0] - best), f(x[T]) - f(best)
pays = for_all(t, a[t + 1] + d[t] <= a[t])
shrinks = for_all(t, a[t + 1] <= q * a[t] + e[t])
descent = [smooth(f, L), minimizer(best, f), L > 0, for_all(t, x[t + 1] == x[t] - f.grad(x[t]) / L)]
subgradients = [convex(f), lipschitz(f, G), minimizer(best, f), for_all(t, subgradient(g[t], f, x[t]))]


def certificate(statement, given=(), lemmas=()):
    """The prover's, once the kernel has accepted it. No search for a counterexample runs first."""
    goal = Claim(statement, given=list(given)).goal
    found = prove(goal, lemmas).certificate
    if found:
        accept(found, goal)
    return found


TRUE = {
    "telescoping": (Sum(d[t], t) <= a[0] - a[T], [pays]),
    "least term": (T * Min(d[t], t) <= a[0], [pays, for_all(j, a[j] >= 0)]),
    "convolution": (a[T] <= q**T * a[0] + Sum(q ** (T - 1 - t) * e[t], t), [shrinks, q >= 0]),
    "at each time": (for_all(j, a[j] <= q**j * a[0]), [for_all(t, a[t + 1] <= q * a[t]), q >= 0]),
    "product": (a[T] <= Product(e[t], t) * a[0], [for_all(t, a[t + 1] <= e[t] * a[t]), for_all(t, e[t] >= 0)]),
    "forgotten start": (a[T] <= 4 / (T + 2), [for_all(t, a[t + 1] <= t / (t + 2) * a[t] + 4 / (t + 2) ** 2)]),
    "running mean": (y[T] == Mean(x[t], t), [for_all(t, y[t + 1] == y[t] + (x[t] - y[t]) / (t + 1))]),
    "semidefinite": (psd(P[T]), [psd(P[0]), for_all(t, P[t + 1] == A @ P[t] @ A.T)]),
    "strict": (a[T] < a[0], [for_all(t, a[t + 1] < a[t])]),
    "path": (norm(x[T] - x[0]) <= G * T, [for_all(t, x[t + 1] == x[t] - g[t]), for_all(t, norm(g[t]) <= G)]),
    "bounded start": (gap <= L * D**2 / (2 * T), [convex(f), *descent, R <= D]),
    "exponential": (norm(x[T] - best) ** 2 <= exp(-mu * T / L) * R**2, [strongly_convex(f, mu), *descent]),
    "dominated": (
        gap <= (1 - mu / L) ** T * (f(x[0]) - f(best)),
        [*descent, mu > 0, for_all(z, 2 * mu * (f(z) - f(best)) <= norm(f.grad(z)) ** 2)],
    ),
    "tuned step, averaged": (
        f(Mean(x[t], t)) - f(best) <= D * G / sqrt(T),
        [*subgradients, R <= D, D > 0, G > 0, for_all(t, x[t + 1] == x[t] - D / (G * sqrt(T)) * g[t])],
    ),
    "tight": (gap <= L * R**2 / (4 * T + 2), [convex(f), *descent]),
    "enough steps": (gap <= b, [convex(f), *descent, b > 0, L * R**2 / (2 * b) <= T]),
    "logarithmically many steps": (
        norm(x[T] - best) ** 2 <= b,
        [strongly_convex(f, mu), *descent, mu > 0, b > 0, L / mu * log(R**2 / b) <= T],
    ),
    "some step": (exists(t, d[t] <= a[0] / T), [pays, a[T] >= 0]),
    "least norm": (Min(norm(f.grad(x[t])), t) <= sqrt(2 * L * (f(x[0]) - f(best)) / T), descent),
    "varying weights": (
        Sum((a[t] - a[t + 1]) * e[t], t) <= D * e[T - 1],
        [for_all(j, (a[j] >= 0) & (a[j] <= D) & (e[j] >= 0)), for_all(t, e[t] <= e[t + 1])],
    ),
    "varying steps": (
        gap <= R**2 / (2 * Sum(e[t], t)),
        [convex(f), minimizer(best, f), for_all(t, (e[t] > 0) & (x[t + 1] == prox(f, x[t], e[t])))],
    ),
    "largest term": (Max(a[j], j) <= a[0], [for_all(t, a[t + 1] <= a[t])]),
    "a convolution on the left": (
        Sum(q ** (T - 1 - t) * d[t], t) <= q**T * a[0] - a[T],
        [for_all(t, a[t + 1] <= q * a[t] - d[t]), q >= 0],
    ),
    "a part that uses the one before": ((a[T] <= a[0]) & (Sum(d[t], t) <= a[0] - a[T]), [pays, for_all(t, d[t] >= 0)]),
    "momentum": (
        Sum(norm(y[t + 1]) ** 2, t) <= Sum(norm(g[t]) ** 2, t),
        [y[0] == 0, q >= 0, q < 1, for_all(t, y[t + 1] == q * y[t] + (1 - q) * g[t])],
    ),
    "inexact": (
        norm(x[T] - best) <= G**T * R + b / (1 - G),
        [lipschitz(F, G), G < 1, F(best) == best, for_all(t, (norm(g[t]) <= b) & (x[t + 1] == F(x[t]) + g[t]))],
    ),
    "two steps back": (
        a[T] <= 2**T,
        [a[0] <= 1, a[1] <= 2, for_all(inside, a[inside + 1] <= a[inside] + 2 * a[inside - 1])],
    ),
    "a geometric sum of errors": (
        a[T] <= q**T * a[0] + b * Sum(q**t, t),
        [q >= 0, for_all(t, a[t + 1] <= q * a[t] + b)],
    ),
    "geometric": (Sum(q**t, t) <= 1 / (1 - q), [q >= 0, q < 1]),
    "anchored": (
        norm(F(x[T]) - x[T]) ** 2 <= 4 * R**2 / (T + 1) ** 2,
        [lipschitz(F, 1), F(best) == best, for_all(t, x[t + 1] == (x[0] + (t + 1) * F(x[t])) / (t + 2))],
    ),
}

FALSE = {
    "no sign in the end": (Sum(d[t], t) <= a[0], [pays]),
    "no sign of the factor": (a[T] <= q**T * a[0], [for_all(t, a[t + 1] <= q * a[t])]),
    "one term too many": (Sum(d[j], j) <= a[0] - a[T], [pays]),
    "not at the start": (for_all(j, a[j] <= 1), [for_all(t, a[t + 1] <= 1)]),
    "a negative denominator": (Min(d[t], t) <= a[0] / (T - b), [pays, a[T] >= 0, a[0] >= 0, b >= 0]),
    "no such step": (exists(t, d[t] <= a[0] / (T + 1)), [pays, a[T] >= 0]),
    "too tight": (gap <= L * R**2 / (4 * T + 3), [convex(f), *descent]),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved_for_every_horizon(name):
    assert certificate(*TRUE[name])


@pytest.mark.parametrize("name", FALSE)
def test_a_near_miss_gets_no_certificate(name):
    assert not certificate(*FALSE[name])


def test_the_tight_constant_is_proved_at_a_horizon_that_is_written_out():
    w, i = Sequence("w", 7, n), Index("i", 0, 6)
    given = [convex(f), *descent[:3], for_all(i, w[i + 1] == w[i] - f.grad(w[i]) / L)]
    assert certificate(f(w[7]) - f(best) <= L * norm(w[0] - best) ** 2 / 30, given)


def test_a_potential_is_taken_from_a_lemma():
    given = [for_all(t, a[t + 1] == d[t] / 2), for_all(t, d[t + 1] == a[t] / 2), a[T] >= 0]
    falls = certificate(a[t + 1] + d[t + 1] <= (a[t] + d[t]) * (1 / 2), given)
    assert falls and certificate(d[T] <= (1 / 2) ** T * (a[0] + d[0]), given, [falls])


@pytest.mark.parametrize("seed", range(6))
def test_a_linear_recursion_is_bounded_just_where_its_fixed_point_is(seed):
    rng = np.random.default_rng(seed)
    factor, error = Fraction(int(rng.integers(1, 9)), 9), int(rng.integers(1, 5))
    level = error / (1 - factor) + (1 if seed % 2 else -1) * Fraction(1, 100)
    statement = a[T] <= constant(factor) ** T * a[0] + level
    assert bool(certificate(statement, [for_all(t, a[t + 1] <= factor * a[t] + error)])) == bool(seed % 2)
