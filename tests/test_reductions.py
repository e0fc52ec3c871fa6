"""The kinds of claims that the prover trades for simpler ones. The kernel replays each proof."""

from random import Random

import numpy as np
import pytest
from kernel_oracle import cases

from proofcheck import (
    Claim,
    Family,
    Index,
    Matrix,
    Max,
    Mean,
    Scalar,
    Sum,
    Vector,
    adjugate,
    block,
    check,
    constant,
    det,
    dims,
    exists,
    exp,
    expm,
    eye,
    for_all,
    full_rank,
    iff,
    implies,
    inner,
    inv,
    invertible,
    log,
    logsumexp,
    lyapunov,
    norm,
    ones,
    pd,
    pinv,
    psd,
    rank,
    sigmoid,
    softmax,
    spectral_radius,
    sqrt,
    symmetric,
    trace,
    unit,
)
from proofcheck.certificates.acceptance import accept
from proofcheck.prove.entry import prove

m, n, T = dims("m n T")
i, j, t, below = Index("i", 1, n), Index("j", 1, n), Index("t", 1, T), Index("below", 1, n - 1)
earlier = Index("earlier", 1, t)
a, b, c = Scalar("a"), Scalar("b"), Scalar("c")
x, y, w = (Vector(name, n) for name in "xyw")
A, P, Q = (Matrix(name, n, n) for name in "APQ")
M, E = Matrix("M", m, n), Matrix("E", 2, 2)
g, v = Family("g", T, 1, 1), Family("v", T, n, 1)
weights = [for_all(i, w[i] > 0), Sum(w[i], i) == 1]
stochastic = [for_all(i, for_all(j, P[i, j] >= 0)), P @ ones(n, 1) == ones(n, 1)]
cycle = Sum(unit(n, below + 1) @ unit(n, below).T, below) + unit(n, 1) @ unit(n, n).T

TRUE = {
    "Cayley-Hamilton": Claim(E @ E - trace(E) * E + det(E) * eye(2) == 0),
    "a small inverse": Claim(inv(E) == (trace(E) * eye(2) - E) / det(E)),
    "a small symmetric matrix": Claim(4 * det(E) <= trace(E) ** 2, given=[symmetric(E)]),
    "minors": Claim(psd(block([[a, b], [b, c]])), given=[a > 0, b**2 <= a * c]),
    "a short sum": Claim(Sum(Index("k", 1, 3) * a, Index("k", 1, 3)) == 6 * a),
    "shifted indices": Claim(inv(cycle) == cycle.T),
    "a linear hypothesis": Claim(M == 0, given=[for_all(x, M @ x == 0)]),
    "a quadratic hypothesis": Claim(A.T @ A == eye(n), given=[for_all(x, norm(A @ x) == norm(x))]),
    "a definite form": Claim(iff(pd(A), for_all(x, implies(x != 0, x.T @ A @ x > 0))), given=[symmetric(A)]),
    "a solution": Claim(exists(x, A @ x == y), given=[invertible(A)]),
    "a place below the mean": Claim(exists(t, g[t] <= c), given=[Sum(g[t], t) <= c * T]),
    "a linear rate": Claim((1 - c) ** T <= a, given=[c > 0, c < 1, a > 0, T >= log(1 / a) / c]),
    "a real power": Claim((1 - c) ** a <= 1 - c * a, given=[c > 0, c < 1, a >= 0, a <= 1]),
    "the exponential to second order": Claim(exp(a) <= 1 + a + a**2, given=[a <= 1]),
    "the logarithm to second order": Claim(log(1 + a) >= a - a**2 / 2, given=[a >= 0]),
    "the slope of sigmoid": Claim(abs(sigmoid(a) - sigmoid(b)) <= abs(a - b) / 4),
    "a series": Claim(Sum(1 / t**2, t) <= 2),
    "a sum counted backwards": Claim((1 - c) * Sum(c ** (T - t), t) == 1 - c**T),
    "a running sum": Claim(
        Sum(g[t] / (1 + Sum(g[earlier], earlier)), t) <= log(1 + Sum(g[t], t)), given=[for_all(t, g[t] >= 0)]
    ),
    "logsumexp and the largest term": Claim(logsumexp(x) <= Max(x[i], i) + log(n)),
    "Gibbs' principle": Claim(inner(w, x) - Sum(w[i] * log(w[i]), i) <= logsumexp(x), given=weights),
    "the tangent of logsumexp": Claim(logsumexp(y) >= logsumexp(x) + inner(softmax(x), y - x)),
    "a stochastic matrix": Claim(norm(P.T @ x, 1) <= norm(x, 1), given=stochastic),
    "the norm of a mean": Claim(norm(Mean(v[t], t)) <= c, given=[for_all(t, norm(v[t]) <= c)]),
    "the norm of a power": Claim(norm(A**T @ x) <= c**T * norm(x), given=[norm(A, 2) <= c]),
    "a margin": Claim(x[i] - x[j] <= sqrt(2) * norm(x)),
    "a Lyapunov inequality": Claim(
        psd(P - lyapunov(A, Q)), given=[spectral_radius(A) < 1, symmetric(P), symmetric(Q), psd(P - A @ P @ A.T - Q)]
    ),
    "a rank and its transpose": Claim(trace(pinv(M) @ M) == rank(pinv(M) @ M), given=[full_rank(M)]),
    "a function on a null space": Claim(expm(M @ M.T) - eye(m) == M @ (expm(M.T @ M) - eye(n)) @ pinv(M)),
    "a norm that is not positive": Claim(x == 0, given=[norm(x) <= 0]),
}
FALSE = {
    "a matrix that is not symmetric": Claim(4 * det(E) <= trace(E) ** 2),
    "a form does not see a skew part": Claim(A == 0, given=[for_all(x, x.T @ A @ x == 0)]),
    "a singular system": Claim(exists(x, A @ x == y)),
    "a shift without its corner": Claim((cycle - unit(n, 1) @ unit(n, n).T) @ cycle.T == eye(n)),
}


def is_proved(claim):
    certificate = prove(claim.goal).certificate
    return certificate is not None and bool(accept(certificate, claim.goal)["lines"])


@pytest.mark.parametrize("name", TRUE)
def test_a_claim_of_each_kind_is_proved(name):
    assert is_proved(TRUE[name])


@pytest.mark.parametrize("name", FALSE)
def test_a_near_miss_is_not(name):
    assert not is_proved(FALSE[name])


def test_a_proof_by_entries_is_a_verdict():
    assert check(adjugate(E) == trace(E) * eye(2) - E, hints=False).verdict == "proved"


def test_small_determinants_are_expanded_rightly():
    random = Random(0)
    for _ in range(cases(4)):
        size = random.choice([2, 3])
        rows = [[random.randint(-3, 3) for _ in range(size)] for _ in range(size)]
        minor = round(np.linalg.det(np.array(rows)[1:, 1:]))
        value = round(np.linalg.det(rows)) + a * minor
        matrix = constant(rows) + a * unit(size, 1) @ unit(size, 1).T
        assert is_proved(Claim(det(matrix) == value))
        assert not is_proved(Claim(det(matrix) == value + 1))
