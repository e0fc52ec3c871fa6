"""Claims about random quantities are proved for all distributions, and their near misses are not."""

import pytest

from proofcheck import (
    Claim,
    Cov,
    Expect,
    Family,
    Function,
    Index,
    Matrix,
    Max,
    Mean,
    Prob,
    Scalar,
    Sequence,
    Sum,
    Var,
    Vector,
    check,
    convex,
    dims,
    exists,
    exp,
    eye,
    for_all,
    gaussian,
    iid,
    implies,
    independent,
    log,
    minimizer,
    norm,
    prox,
    rademacher,
    smooth,
    sqrt,
    strongly_convex,
    trace,
)
from proofcheck.judge.proving import Proofs, tasks

n, m, k, T = dims("n m k T")
i, t = Index("i", 1, k), Index("t", 0, T - 1)
a, c, s, q, var, eta, L, mu, G = map(Scalar, ["a", "c", "s", "q", "var", "eta", "L", "mu", "G"])
u, start, best, A = Vector("u", n), Vector("start", n), Vector("best", n), Matrix("A", n, n)
f = Function("f", n)
X, Y, Z = (Scalar(name, random=True) for name in "XYZ")
x, y, W = Vector("x", n, random=True), Vector("y", n, random=True), Matrix("W", m, n, random=True)
terms, g = Family("terms", k, random=True), Family("g", k, n, random=True)
M, D = Sequence("M", T, random=True), Sequence("D", T, random=True)
w, v = Sequence("w", T, n, random=True), Sequence("v", T, n, random=True)

differences = for_all(t, Expect(D[t + 1], given=[D.upto(t)]) == 0)
light_tails = for_all(i, for_all(s, Expect(exp(s * (terms[i] - mu))) <= exp(s**2 * var / 2)))
unbiased = for_all(t, Expect(v[t], given=[w.upto(t)]) == f.grad(w[t]))
noise = for_all(t, Expect(norm(v[t] - f.grad(w[t])) ** 2, given=[w.upto(t)]) <= var)
sgd = [w[0] == start, for_all(t, w[t + 1] == w[t] - eta * v[t]), eta > 0, minimizer(best, f)]
distance = norm(start - best) ** 2

# The first hypothesis of each is needed: without it the claim is false.
MOMENTS = {
    "product of means": (Expect(X * Y) == Expect(X) * Expect(Y), [independent(X, Y)]),
    "bias and variance": (Expect(norm(x - u) ** 2) == trace(Cov(x)), [Expect(x) == u]),
    "minibatch": (Cov(Mean(g[i], i)) == Cov(g[1]) / k, [iid(g)]),
    "tower": (Expect(X * Y) == 0, [Expect(X, given=[Y, Z]) == 0]),
    "gaussian matrix": (Expect(W @ A @ W.T) == trace(A) * eye(m), [gaussian(W)]),
    "matrix of signs": (Expect(W.T @ W @ W.T @ W) == m * (m + n - 1) * eye(n), [rademacher(W)]),
    "jensen": (f(Expect(x)) <= Expect(f(x)), [convex(f)]),
    "markov": (Prob(X >= a) <= Expect(X) / a, [X >= 0, a > 0]),
    "chebyshev": (Prob(abs(X) >= a) <= Var(X) / a**2, [Expect(X) == 0, a > 0]),
    "chord": (Expect(exp(s * X)) <= 1 + (exp(s) - 1) * Expect(X), [X <= 1, X >= 0]),
    "mean length": (
        Expect(norm(Mean(g[i], i))) <= G / sqrt(k),
        [iid(g), Expect(g[1]) == 0, for_all(i, norm(g[i]) <= G)],
    ),
    "two values": (Expect(exp(s * X)) == 1 + (exp(s) - 1) * Expect(X), [X**2 == X]),
}
EXPONENTIALS = {
    "light tails": (
        Prob(Mean(terms[i], i) - mu >= a) <= exp(-k * a**2 / (2 * var)),
        [independent(terms), light_tails, a > 0, var > 0],
    ),
    "azuma": (
        Prob(Sum(D[t + 1], t) >= a) <= exp(-(a**2) / (2 * T)),
        [for_all(s, for_all(t, Expect(exp(s * D[t + 1]), given=[D.upto(t)]) <= exp(s**2 / 2))), a > 0],
    ),
    "largest": (Expect(Max(terms[i], i)) <= mu + log(k) / a + a * var / 2, [light_tails, a > 0]),
    "union": (Prob(Max(terms[i], i) >= mu + a) <= k * exp(-(a**2) / (2 * var)), [light_tails, a > 0, var > 0]),
}
PROCESSES = {
    "martingale differences": (Expect(Sum(D[t + 1], t) ** 2) == Sum(Expect(D[t + 1] ** 2), t), [differences]),
    "autoregression": (
        Expect(M[T] ** 2) == var * Sum(q ** (2 * t), t),
        [iid(D), M[0] == 0, for_all(t, M[t + 1] == q * M[t] + D[t]), Expect(D[0]) == 0, Expect(D[0] ** 2) == var],
    ),
    # The random symbol has the name that the proof likes to give to a point of its own.
    "proximal step": (
        Expect(norm(prox(f, u - y, 1) - prox(f, u, 1)) ** 2) <= var,
        [Expect(norm(y) ** 2) <= var, convex(f)],
    ),
    "convex sgd": (
        Expect(f(Mean(w[t], t))) - f(best) <= distance / (2 * eta * T) + eta * G**2 / 2,
        [unbiased, convex(f), *sgd, for_all(t, Expect(norm(v[t]) ** 2) <= G**2)],
    ),
    "strongly convex sgd": (
        Expect(norm(w[T] - best) ** 2) <= (1 - eta * mu) ** T * distance + eta * var / mu,
        [unbiased, strongly_convex(f, mu), smooth(f, L), mu > 0, *sgd, noise, eta * L <= 1],
    ),
}


def proof_of(statement, given=()):
    """The prover's proof once the kernel has replayed it. `check` would also search for an instance."""
    return Proofs().attempt(*tasks(Claim(statement, given=given))).proof


@pytest.mark.parametrize("name", [*MOMENTS, *PROCESSES])
def test_it_is_proved(name):
    assert check(*(MOMENTS | PROCESSES)[name], engines="prove", hints=False).verdict == "proved"


@pytest.mark.parametrize("name", EXPONENTIALS)
def test_a_bound_on_exponential_moments_gives_its_consequence(name):
    assert proof_of(*EXPONENTIALS[name])


@pytest.mark.parametrize("name", ["product of means", "tower", "markov", "azuma", "martingale differences"])
def test_without_its_first_hypothesis_it_is_not(name):
    statement, given = (MOMENTS | EXPONENTIALS | PROCESSES)[name]
    assert not proof_of(statement, given[1:])


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        # Only a positive value that doubles without end keeps these tails: X is 2 ** j with probability 2 ** -j.
        (X <= 0, [for_all(c, implies(c > 0, Prob(X > c) <= 4 * Prob(X > 2 * c)))]),
        # No value has a positive probability. No finite distribution meets that, and a uniform one does.
        (Expect(X) == 0, [for_all(c, Prob(X == c) == 0)]),
        # Of finitely many values one is the largest. A Gaussian has none.
        (exists(c, Prob(X > c) == 0), []),
        # A finite X has a variance, and here that would be at most c. With heavy tails it diverges.
        (exists(c, for_all(a, implies(a > 0, Prob(abs(X) >= a) <= c / a**2))), [Expect(X) == 0]),
    ],
)
def test_what_holds_only_for_finite_or_bounded_support_is_not_proved(statement, given):
    assert not proof_of(statement, given)


def test_a_derivation_shows_the_argument_and_not_the_bookkeeping():
    lines = proof_of(exp(Expect(X)) <= Expect(exp(X)))["lines"]
    assert [line["text"] for line in lines[-2:]] == [
        "exp(Expect(X)) + exp(Expect(X)) * (X - Expect(X)) <= exp(X)",
        "exp(Expect(X)) <= Expect(exp(X))",
    ]
    assert lines[-1]["why"].startswith("taking expectations")


def test_a_derivation_names_the_hypotheses_that_hold_at_every_outcome():
    proof = proof_of(
        Expect(M[T]) == c, [M[0] == c, for_all(t, M[t + 1] == M[t] + D[t]), for_all(t, Expect(D[t]) == 0), a > 0]
    )
    assert proof["hypotheses"] == ["M[0] == c", "for_all(t, M[t + 1] == M[t] + D[t])", "for_all(t, Expect(D[t]) == 0)"]
    assert not [line for line in proof["lines"] if "converges" in line["text"] or "moment" in line["text"]]


def test_a_derivation_tells_a_partial_sum_from_the_whole():
    lines = proof_of(*EXPONENTIALS["azuma"])["lines"]
    assert any(line["why"].startswith("induction") for line in lines)
    assert not [line for line in lines if 'Index("t", ' in line["text"]]
