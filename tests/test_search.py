"""The counterexamples that random testing misses, and the true claims that floats get wrong."""

from fractions import Fraction

import numpy as np
import pytest
import sympy

import proofcheck as pc
from proofcheck import Claim, check, eye, for_all, fro, inner, norm, pd, psd, rank, symmetric, trace

m, n, r, H = pc.dims("m n r H")
A, B, P, Q = (pc.Matrix(name, n, n) for name in "ABPQ")
X, Y, x, y = pc.Matrix("X", m, n), pc.Matrix("Y", m, n), pc.Vector("x", n), pc.Vector("y", n)
s, t, i, j = pc.Scalar("s"), pc.Scalar("t"), pc.Index("i", 1, n), pc.Index("j", 1, n)
W, layer, pair = pc.Chain("W", H, width=n), pc.Index("l", 1, H), pc.Index("p", 1, H - 1)
V, u = pc.Chain("V", H), pc.Scalar("u")
upto = pc.Index("h", 1, i)
GOLDEN = (1 + pc.sqrt(5)) / 2
BALANCED = for_all(pair, W[pair + 1].T @ W[pair + 1] == W[pair] @ W[pair].T)
STOCHASTIC = [for_all(i, for_all(j, A[i, j] >= 0)), A @ pc.ones(n, 1) == pc.ones(n, 1)]


def hunted(statement, given=(), **options):
    return check(statement, given, engines="test", hints=False, **options)


TRAPS = {
    "a large size": (pc.logsumexp(x) <= pc.Max(x[i], i) + 3, []),
    "a lone size": (n**2 - 61 * n + 900 != 0, []),
    "a depth": (norm(W.product(H, 1), 2) <= 3, [for_all(layer, norm(W[layer], 2) <= 1.2)]),
    "free widths": (V.product(H, 1) != 0, [V.min_width >= 3, H >= 3, for_all(layer, rank(V[layer]) >= 2)]),
    "a power of a power": ((s**t) ** u == s ** (t * u), []),
    "a low rank": (rank(pc.hadamard(X, Y)) <= 3 * r / 2, [rank(X) <= r, rank(Y) <= r]),
    "one percent": (norm(pc.softmax(x) - pc.softmax(y)) <= 0.495 * norm(x - y), []),
    "1e-12 at an irrational point": (t**2 + 2 * t * s <= (GOLDEN - 1e-12) * (t**2 + s**2), []),
    "1e-25 at an irrational point": (t**2 + 2 * t * s <= (GOLDEN - 1e-25) * (t**2 + s**2), []),
    "an equality case": ((t - 17) ** 2 + (s + 3 / 7) ** 2 > 0, []),
    "an irrational equality case": (trace(pc.expm(A + B)) < trace(pc.expm(A)) * trace(pc.expm(B)), [A != 0, B != 0]),
    "a tiny scale": (pc.log(1 + t) >= t - t**2 / 2 + t**3 / 3, [t > 0, t < 1e-6]),
    "a narrow window": (pc.sin(t) < 1 - 1e-9, [t > 1000, t < 1010]),
    "a drop in rank": (rank(pc.constant([[1, 2], [3, -5]]) + t * pc.constant([[0, 0], [0, 1]])) == 2, []),
    "a thin premise": (pc.implies(t * t == 49, t == 7), []),
    "square zero": (rank(A) <= 2, [A @ A == 0]),
    "a cube root": (A == eye(n), [A @ A @ A == eye(n)]),
    "anticommuting": (A @ B == 0, [A @ B == -B @ A]),
    "projectors": ((P @ Q) ** 2 == P @ Q, [P @ P == P, Q @ Q == Q, symmetric(P), symmetric(Q)]),
    "a Lyapunov equation": (psd(-A - A.T), [A.T @ P + P @ A == -Q, pd(Q), pd(P)]),
    "a balanced chain": (W.product(H, 1) @ W.product(H, 1).T == (W[1] @ W[1].T) ** H, [BALANCED]),
    "a critical point": (A == B @ B.T, [psd(A), pc.grad(fro(B @ B.T - A) ** 2, B) == 0, B != 0]),
    "a stochastic matrix": (norm(A, 2) <= 2, STOCHASTIC),
    "a Pythagorean triple": (n == 1, [x.T @ x + t * t == 1, t != 0, for_all(i, x[i] != 0)]),
    "a margin that falls with the size": (pc.Sum((pc.Sum(x[upto], upto) / i) ** 2, i) <= 2 * norm(x) ** 2, []),
    "a pattern of zeros": (A @ A == 0, [for_all(i, for_all(j, pc.implies(i >= j, A[i, j] == 0)))]),
    "a definition": (s <= 900, [s == norm(x), n >= 2]),
    "a sphere": (fro(pc.inv(A)) <= 10**4, [fro(A) == 1]),
}


@pytest.mark.parametrize("name", TRAPS)
def test_a_trap_is_refuted(name):
    assert hunted(*TRAPS[name]).verdict == "refuted"


SURVIVORS = {
    "a sharp irrational constant": (t**2 + 2 * t * s <= GOLDEN * (t**2 + s**2), []),
    "cancellation": (fro(X + 10**14 * Y) ** 2 - 10**28 * fro(Y) ** 2 - 2 * 10**14 * inner(X, Y) == fro(X) ** 2, []),
    "overflow": (pc.log(pc.exp(2000 * t) + pc.exp(2001 * t)) == 2000 * t + pc.log(1 + pc.exp(t)), []),
    "saturation": (pc.tanh(500 * t) ** 2 < 1, []),
    "underflow": (pc.sigmoid(t) < 1, []),
    "ill-conditioning": (rank((X.T @ X) ** 6 + X.T @ X / 10**40) == rank(X), []),
    "a root of rounding error": (pc.sqrt(fro(t * x) ** 2 - t**2 * fro(x) ** 2) == 0, []),
    "involutions": (abs(pc.det(A)) == 1, [A @ A == eye(n)]),
    "a balanced chain": (fro(W[pair + 1]) == fro(W[pair]), [BALANCED]),
    "a stochastic matrix": (pc.spectral_radius(A) == 1, STOCHASTIC),
    "an irrational definition": (t == pc.log(s / (1 - s)), [s == pc.sigmoid(t)]),
    "an ill-conditioned root": (B == pc.sqrtm(A), [psd(B), B @ B == A]),
    "an ill-conditioned polar factor": (Q == pc.polar(A), [pc.orthogonal(Q), pd(Q.T @ A)]),
    "a sign": (pc.det(pc.commutation(2, n)) == (-1) ** (n * (n - 1) / 2), []),
    "a unit norm": (fro(A) >= 1, [norm(A, 2) == 1]),
}


@pytest.mark.parametrize("name", SURVIVORS)
def test_a_true_claim_survives_with_its_share_of_precise_instances(name):
    result = hunted(*SURVIVORS[name])
    assert result.verdict == "tested"
    assert result.instances["precise"] >= result.instances["mpmath"] >= 32
    assert result.instances["nontrivial"] > 0


@pytest.mark.parametrize("seed", range(3))
def test_a_counterexample_is_the_least_and_checks_by_hand(seed):
    assert hunted(norm(x, 1) <= 4 * norm(x), seed=seed).counterexample["sizes"] == {"n": 17}
    found = hunted(A @ B.T == B.T @ A, [A @ B == B @ A], seed=seed).counterexample
    a, b = (sympy.Matrix(found["values"][name]) for name in "AB")
    assert found["sizes"] == {"n": 2}
    assert {*a, *b} <= {-1, 0, 1}
    assert a * b == b * a
    assert sympy.Matrix(found["sides"]["left"]) == a * b.T != b.T * a


def test_one_seed_gives_one_result():
    first, again, other = (hunted(fro(A @ B) <= fro(A) * fro(B), seed=seed).instances for seed in (5, 5, 6))
    assert first == again != other


def test_the_number_of_instances_is_as_asked_or_all_there_are():
    counts = hunted(rank(A @ B) <= rank(A), instances=200).instances
    assert (counts["precise"], counts["mpmath"]) == (200, 32)
    assert {1, 2, 3} <= set(counts["ranks"]["A"])
    assert counts["sizes"]["n"][1] >= 8
    assert hunted(pc.Index("k", 1, 5) ** 2 <= 25).instances["mpmath"] == 5


def test_a_claim_about_sizes_alone_gets_its_share_of_instances():
    chain = pc.Chain("V", H)
    assert check(chain.min_width <= chain.width(H), [H >= 3], engines="test,prove").instances["mpmath"] == 32


def test_effort_multiplies_the_search():
    plain, more = (hunted(fro(A + B) <= fro(A) + fro(B), effort=effort).instances["screened"] for effort in (1, 3))
    assert more > 2 * plain


POINT = Fraction(123456789012345678901234567, 1000000000000000000000000007)
NEEDLE = t**3 + t != POINT**3 + POINT


def test_a_stored_counterexample_is_tried_first_and_checked_again():
    stored = {"sizes": {}, "values": {"t": [[str(POINT)]]}}
    assert hunted(NEEDLE).verdict != "refuted"
    assert hunted(NEEDLE, replay=(stored,)).verdict == "refuted"
    assert hunted(t**2 >= 0, replay=(stored, {"sizes": {"n": 9}, "values": {"t": [["1", "x"]]}})).verdict == "tested"


def test_a_stored_counterexample_does_not_hide_that_the_claim_is_malformed():
    stored = {"sizes": {"n": 2}, "values": {"x": [["0"], ["1"]]}}
    assert hunted(x[2] <= 0, [n >= 2], replay=(stored,)).verdict == "refuted"
    assert hunted(x[2] <= 0, replay=(stored,)).verdict == "malformed"


def test_a_generator_reaches_what_draws_do_not_and_its_kinds_are_counted():
    def draw(rng):
        u, v = map(int, rng.integers(1000, 2000, 2))
        return {x: [u**7, v**7], s: u * v, "kind": "odd" if u % 2 else "even"}

    given = [n == 2, x[1] * x[2] == s**7, s > 10**5]
    result = hunted(Claim(x[1] + x[2] >= 2 * s**3.5, given, instances=draw))
    assert result.verdict == "tested"
    assert set(result.instances["kinds"]) == {"odd", "even"}


def test_a_generators_points_are_checked_against_the_hypotheses():
    assert hunted(Claim(t >= 0, [t > 0], instances=lambda rng: {t: -1})).verdict == "tested"


@pytest.mark.parametrize(
    ("draw", "reason"),
    [
        (lambda rng: 1 / 0, "ZeroDivisionError"),
        (lambda rng: [1], "dictionary"),
        (lambda rng: {A: [[np.nan]]}, "finite"),
        (lambda rng: {A: [[1, 2]]}, "the shape 1 x 2"),
    ],
)
def test_a_broken_generator_is_named(draw, reason):
    result = hunted(Claim(A == A.T.T, instances=draw))
    assert result.verdict == "undecided"
    assert reason in result.reason


@pytest.mark.parametrize(("share", "verdict"), [(0.8, "tested"), (0.99, "undecided")])
def test_a_share_of_draws_is_tested_and_never_refuted(share, verdict):
    result = check(Claim(abs(t) <= 2, instances=lambda rng: {t: rng.normal()}, probability=share))
    counts = result.instances["probability"]
    assert result.verdict == verdict
    assert 0.9 < counts["held"] / counts["draws"] < 0.99
